/* parser.h: what the files of the C front end share.
 *
 * It works in one pass: each rule emits its instructions as it reads. Everything fails through the
 * scanner, and then returns a harmless operand, so that callers need not check. */
#pragma once

#include "syntax/litmus.h"

typedef struct Variable {
    const char *name;
    ValueType type;
    /* If the variable lies in `object`, this receives its value as the thread ends. */
    const Expr *reg;
    /* Set for an array, and for a variable whose address is taken. */
    Object *object;
    bool is_array;
    /* The nesting of the block that declares it, while that block is open. */
    unsigned depth;
    bool is_in_scope;
    /* Another variable of the thread has its name. */
    bool has_namesake;
} Variable;

/* See linux/kernel.h. */
typedef struct Kernel Kernel;
typedef struct Expansion Expansion;

/* What the threads of a test share. */
typedef struct {
    bool is_opencl;
    /* NULL unless the test is read as one of the Linux kernel's. */
    Kernel *kernel;
    /* From a barrier's label to its group. */
    GHashTable *barrier_groups;
    /* From a name to its Helper. */
    GHashTable *helpers;
    /* How much of the helpers' text has been read, counting each call. */
    size_t inlined_bytes;
} CTest;

typedef struct Switch Switch;

/* Where the jumps of the statement being read go. Each may be NULL. */
typedef struct {
    const Label *on_break;
    const Label *on_continue;
    Switch *cases;
} Enclosure;

/* The state of a thread's own function, or of one call to a helper. */
typedef struct {
    /* Of Variable, in order of declaration. */
    GPtrArray *variables;
    /* The names that may follow a unary '&' somewhere in the function. */
    GHashTable *addressed_names;
    /* From a name to its NamedLabel. */
    GHashTable *labels;
    unsigned block_depth;
    Enclosure enclosure;
    Label exit;
    /* NULL unless the value returned is wanted. */
    const Expr *result;
    ValueType result_type;
} Frame;

/* The state of one thread. */
typedef struct {
    Litmus *litmus;
    Scanner *scanner;
    CTest *test;
    Thread *thread;
    Frame *frame;
    /* The label of the statement being read, or NULL. */
    const char *statement_label;
    /* The innermost macro of the kernel's whose body is being read, or NULL. */
    const Expansion *expansion;
    unsigned site_count;
    /* How many accesses to shared memory have been emitted, and how many of them are atomic. */
    unsigned access_count;
    unsigned atomic_count;
} CParser;

typedef enum {
    OPERAND_VALUE,
    /* These two may be assigned. `expr` is the register, or the address. */
    OPERAND_REGISTER,
    OPERAND_MEMORY,
} OperandKind;

typedef struct {
    OperandKind kind;
    ValueType type;
    const Expr *expr;
    Position position;
    /* It is a local variable in memory, or is known to point to one. */
    bool is_private;
    /* It is a shared variable, named without a pointer. */
    bool is_named;
} Operand;

extern const ValueType c_int;
extern const ValueType c_bool;
extern const ValueType c_void;

/* c.c */

/* `kernel` may be NULL. The caller owns the result. */
Program *c_read(const Source *source, bool is_opencl, Kernel *kernel, GError **error);

/* operand.c */

Operand c_value(ValueType type, const Expr *expr, Position position);
Operand c_constant(CParser *parser, ValueType type, uint64_t value, Position position);
Operand c_fail(CParser *parser, ErrorCode code, Position position, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* False after any failure. Fails once the thread is too long, before it can fill memory. */
bool c_has_room(CParser *parser);
bool c_is_atomic(ValueType type);
/* Reads the operand if it is in memory. */
Operand c_rvalue(CParser *parser, Operand operand);
const Expr *c_convert(CParser *parser, Operand operand, ValueType type);
/* What a pointer points to. */
Operand c_dereference(CParser *parser, Operand pointer);
/* Returns the value assigned. */
Operand c_assign(CParser *parser, Operand target, Operand source);
/* A value may take more room in memory than in a register, as a bool does. */
const Expr *c_to_memory(const Expr *value, ValueType type);
const Expr *c_from_memory(const Expr *bytes, ValueType type);
const Expr *c_memory_temporary(CParser *parser, ValueType type);
/* Makes `instr` an atomic operation or fence with the language's default scope. */
void c_mark_atomic(CParser *parser, Instr *instr, Ordering ordering, unsigned site);

/* operator.c */

typedef struct BinaryOperator BinaryOperator;

/* NULL unless `text` is a binary operator other than "&&", "||", "," and the assignments. */
const BinaryOperator *c_binary_operator(const char *text);
unsigned c_precedence(const BinaryOperator *binary);
/* Both operands are values. */
Operand c_apply_binary(CParser *parser, const BinaryOperator *binary, Operand left, Operand right);
/* `symbol` is one of "+-~!". */
Operand c_apply_unary(CParser *parser, char symbol, Operand operand);
/* `target op= source`. Returns the old value if `yields_old`, else the new. */
Operand c_update(CParser *parser, const BinaryOperator *binary, Operand target, Operand source,
                 bool yields_old);
/* The usual arithmetic conversions. */
ValueType c_common_type(ValueType left, ValueType right);

/* variable.c */

/* `function` is at its parameters, and is moved past its body. */
Frame *c_frame_new(Scanner *function);
void c_frame_free(Frame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Frame, c_frame_free)

/* `length` is 0 unless it is an array. NULL after a failure. */
Variable *c_declare(CParser *parser, const char *name, ValueType type, uint64_t length,
                    Position position);
Variable *c_find_variable(const Frame *frame, const char *name);
Operand c_variable_operand(CParser *parser, const Variable *variable, Position position);
/* A variable or a shared location. */
Operand c_resolve_name(CParser *parser, const char *name, Position position);
void c_open_block(CParser *parser);
void c_close_block(CParser *parser);
/* Copies the variables that are in memory to their registers. */
void c_publish_variables(CParser *parser);

/* order.c */

/* The instructions of one operand, from `begin` up to `end`, and the accesses among them. */
typedef struct {
    unsigned begin;
    unsigned end;
    unsigned accesses;
    unsigned atomics;
} Evaluation;

Evaluation c_begin_evaluation(const CParser *parser);
Evaluation c_end_evaluation(const CParser *parser, Evaluation begun);
/* Removes the thread's instructions from `begin` on. The caller owns the array. */
GPtrArray *c_cut_instructions(Thread *thread, unsigned begin);
/* The evaluations are adjacent, and the last that the thread has. Lets them run in any order. */
void c_unsequence(CParser *parser, const Evaluation *evaluations, unsigned count,
                  Position position);
/* Reads a value that may be evaluated before or after all that was read since `begun`. */
Operand c_read_unsequenced_with(CParser *parser, Evaluation begun);

/* expression.c */

Operand c_read_expression(CParser *parser);
Operand c_read_assignment(CParser *parser);
/* Reads an expression whose value is not used. */
void c_read_for_effect(CParser *parser);

/* enumerator.c */

typedef enum { USE_ANY, USE_LOAD, USE_STORE } OrderUse;

Ordering c_read_order(CParser *parser, OrderUse use);
Scope c_read_scope(CParser *parser);
/* The flags of an OpenCL fence or barrier, as tags. */
TagSet c_read_regions(CParser *parser);

/* builtin.c */

bool c_is_builtin(const char *name);
/* Reads the arguments, after the '('. */
Operand c_read_builtin_call(CParser *parser, const char *name, Position position);

/* function.c */

/* Reads a parameter. Returns NULL for the "void" of an empty list. */
const char *c_read_parameter(CParser *parser, ValueType *type, Position *position);
/* Reads from the ')' after the parameters to the end of the function. */
void c_read_body(CParser *parser);
/* Records a function other than a thread, with the scanner after its '('. */
void c_define_helper(CTest *test, Scanner *scanner, const char *name, ValueType result,
                     Position position);
/* Such a function would be skipped unread, and may well be a misnamed thread. */
void c_refuse_unused_helpers(const CTest *test, Scanner *scanner);
/* Reads the arguments of a helper or a builtin, after the '('. */
Operand c_read_call(CParser *parser, const char *name, Position position);

/* statement.c */

void c_read_statement(CParser *parser);
/* Reads from '{' to '}'. */
void c_read_block(CParser *parser);
Operand c_read_parenthesised(CParser *parser);
bool c_accept_herd_comment(Scanner *scanner);

/* jump.c: each rule starts after its keyword, which is at `position`. */

void c_read_break(CParser *parser, Position position);
void c_read_continue(CParser *parser, Position position);
void c_read_return(CParser *parser, Position position);
void c_read_goto(CParser *parser, Position position);
void c_read_switch(CParser *parser, Position position);
/* Reads the labels before a statement, those of a switch included. */
void c_read_labels(CParser *parser);
/* Fails if a goto of the function names a label that it lacks. */
void c_check_labels(CParser *parser);
