/* instruction.h: one PTX instruction while it is decoded. Private to this folder.
 *
 * A lifter takes the qualifiers that it understands, and any that is left over is refused. After a
 * failure the readers return harmless values of the right width, so lifters need not check. */
#pragma once

#include "lang/ptx/decode.h"
#include "program/rmw.h"

typedef enum { TYPE_BITS, TYPE_UNSIGNED, TYPE_SIGNED, TYPE_FLOAT } TypeKind;

typedef struct {
    /* NULL for an instruction written without a type, as Dartagnan's are. */
    const char *name;
    TypeKind kind;
    unsigned width;
    bool is_bfloat;
} PtxType;

static inline const Expr *ptx_combine(PtxType type, RmwOperation operation, const Expr *left,
                                      const Expr *right)
{
    return (type.is_bfloat ? rmw_apply_to_bfloats : rmw_apply)(operation, left, right);
}

typedef struct {
    const PtxHost *host;
    PtxRemarks *remarks;
    /* Of Expr: the declared registers that the code uses. */
    GPtrArray *registers;
    /* Of Declaration, innermost last. */
    GArray *declarations;
    unsigned block_depth;
    /* From a register to the PtxSpace, plus one, of the pointer last seen in it. */
    GHashTable *pointer_spaces;
    /* From a name that the code declares to its PtxParameter, and to the address of its .local
     * variable. The latest declaration counts. */
    GHashTable *parameters;
    GHashTable *locals;
    /* The carry flag, once the code has used it. */
    const Expr *carry;
} Decoder;

typedef struct Row Row;

typedef struct {
    Decoder *decoder;
    Statement *statement;
    Scanner *operands;
    Thread *thread;
    Position position;
    const Row *row;
    /* Of char *: those not yet taken, without their dots. */
    GPtrArray *qualifiers;
    unsigned operands_read;
    bool writes_b128;
    /* Of the pointers among the sources, as in Decoder.pointer_spaces, unless they differ. */
    unsigned pointer_space;
    bool mixes_spaces;
} Instruction;

struct Row {
    const char *mnemonic;
    void (*lift)(Instruction *instruction);
    /* Arithmetic: what unsigned and bit types, signed types and floats do. 0 if it has no such
     * form. */
    Operator on_unsigned, on_signed, on_float;
    /* Accesses: the proxy's tag. Branches: the comparison. */
    const char *detail;
    /* Its result is no pointer, even if its sources are. */
    bool drops_pointer;
    /* It may have the type .b128, which has no arithmetic. */
    bool moves_b128;
    bool takes_carry;
    /* It may have the type .bf16. */
    bool has_bfloats;
};

/* qualifier.c */
bool ptx_take(Instruction *instruction, const char *qualifier);
/* The row for the first qualifier that has one, or NULL. Rows start with their name. */
#define PTX_TAKE_ROW(instruction, rows)                                                            \
    ptx_take_row(instruction, rows, G_N_ELEMENTS(rows), sizeof *(rows))
const void *ptx_take_row(Instruction *instruction, const void *rows, size_t count,
                         size_t row_bytes);
/* Without one, a nameless signed type of 64 bits. */
PtxType ptx_take_type(Instruction *instruction);
const PtxSemantics *ptx_take_semantics(Instruction *instruction, const char *fallback);
PtxSpace ptx_take_space(Instruction *instruction);
/* SCOPE_NONE if there is none. */
Scope ptx_take_scope(Instruction *instruction);
/* Fails with ERROR_UNSUPPORTED if a qualifier is left. Reading an operand does so too. */
void ptx_refuse_other_qualifiers(Instruction *instruction);
/* Fails with ERROR_INPUT: "'MNEMONIC' COMPLAINT". */
void ptx_malformed(Instruction *instruction, const char *complaint);
/* Fails with ERROR_UNSUPPORTED. */
void ptx_unsupported_form(Instruction *instruction);

/* register.c */
typedef struct {
    const char *name;
    /* It declares `name` followed by any number. */
    bool is_numbered;
    unsigned width;
    unsigned block_depth;
    /* From a name to its register, made on first use. */
    GHashTable *registers;
} Declaration;

void declaration_clear(void *declaration);
void ptx_lift_declaration(Instruction *instruction);
void ptx_lift_open_block(Instruction *instruction);
void ptx_lift_close_block(Instruction *instruction);
/* A name with its '%', if it has one; NULL if no name is next. */
const char *ptx_accept_name(Scanner *scanner);
/* NULL if the name is not a register's. */
const Expr *ptx_find_register(Instruction *instruction, const char *name, bool is_written);

/* variable.c */
void ptx_lift_parameter_declaration(Instruction *instruction);
void ptx_lift_local_declaration(Instruction *instruction);
void ptx_lift_shared_declaration(Instruction *instruction);
void ptx_lift_call(Instruction *instruction);
/* NULL if there is none, or `name` is NULL. */
const PtxParameter *ptx_find_parameter(const Instruction *instruction, const char *name);

/* operand.c. Each reader passes the comma before its operand. */
void ptx_next_operand(Instruction *instruction);
const Expr *ptx_read_destination(Instruction *instruction);
const Expr *ptx_read_source(Instruction *instruction, PtxType type);
const Expr *ptx_read_bits(Instruction *instruction, unsigned width);
/* With an optional '!'. */
const Expr *ptx_read_predicate(Instruction *instruction);
/* "[BASE+OFFSET]", or a bare name. Settles the width of a nameless `type`. */
const Expr *ptx_read_address(Instruction *instruction, PtxSpace space, PtxType *type);
/* "[NAME+OFFSET]", for an access of `bytes` there. NULL after a failure. */
const PtxParameter *ptx_read_parameter(Instruction *instruction, unsigned bytes, unsigned *offset);
/* These bracket the operands of a vector, "{A, B}". */
void ptx_open_vector(Instruction *instruction);
void ptx_close_vector(Instruction *instruction);
/* A wider register receives the value extended as its type says. */
void ptx_write(Instruction *instruction, const Expr *destination, const Expr *value, PtxType type);

/* arithmetic.c */
void ptx_lift_binary(Instruction *instruction);
void ptx_lift_sum(Instruction *instruction);
void ptx_lift_multiply(Instruction *instruction);
void ptx_lift_multiply_add(Instruction *instruction);
void ptx_lift_shift(Instruction *instruction);
void ptx_lift_fused_multiply_add(Instruction *instruction);
void ptx_lift_minimum(Instruction *instruction);
void ptx_lift_maximum(Instruction *instruction);
void ptx_lift_negate(Instruction *instruction);
void ptx_lift_absolute(Instruction *instruction);
void ptx_lift_not(Instruction *instruction);
void ptx_lift_select(Instruction *instruction);

/* bits.c */
void ptx_lift_move(Instruction *instruction);
void ptx_lift_convert(Instruction *instruction);
void ptx_lift_convert_address(Instruction *instruction);
void ptx_lift_extract_field(Instruction *instruction);
void ptx_lift_insert_field(Instruction *instruction);
void ptx_lift_permute(Instruction *instruction);

/* control.c */
void ptx_lift_compare(Instruction *instruction);
void ptx_lift_compare_and_branch(Instruction *instruction);
void ptx_lift_branch(Instruction *instruction);
void ptx_lift_return(Instruction *instruction);

/* memory.c */
void ptx_lift_load(Instruction *instruction);
void ptx_lift_store(Instruction *instruction);
void ptx_lift_atomic(Instruction *instruction);
void ptx_lift_reduction(Instruction *instruction);

/* launched.c. NULL if the mnemonic means no more there than elsewhere. */
const Row *ptx_find_launched_row(const char *mnemonic);

/* fence.c */
void ptx_lift_fence(Instruction *instruction);
void ptx_lift_membar(Instruction *instruction);
void ptx_lift_barrier(Instruction *instruction);
