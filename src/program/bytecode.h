/* bytecode.h: a whole program, as compact operations over registers, for running it concretely.
 *
 * It is immutable once compiled, so threads may share it. What the compiler does not model is a
 * CODE_REFUSE, which is an error only when an execution reaches it. */
#pragma once

#include "program/expr.h"
#include "program/launch.h"
#include "program/ordering.h"
#include "program/scope.h"

/* A scalar. Where `undefined` has a bit, nothing has been written, and `bits` has 0. */
typedef struct {
    Bits bits;
    Bits undefined;
} Datum;

static inline bool datum_equal(const Datum *left, const Datum *right)
{
    return left->bits == right->bits && left->undefined == right->undefined;
}

/* A register of the frame, or CODE_CONSTANT plus an index into the program's constants. A value of
 * an aggregate type takes a register for each of its scalars. */
typedef uint32_t CodeOperand;
#define CODE_CONSTANT 0x80000000U
#define CODE_NONE UINT32_MAX

typedef enum {
    /* The program's own text. */
    ORIGIN_PROGRAM,
    /* A system header that only passes on the orderings that the program gives it. */
    ORIGIN_ATOMIC_HEADER,
    ORIGIN_LIBRARY,
} CodeOrigin;

/* How the names of runtime/device's headers begin. */
#define DEVICE_HEADERS "<device>/"

typedef struct {
    /* Equal names are one pointer. */
    const char *file;
    unsigned number;
    CodeOrigin origin;
} CodeLine;

static inline bool code_line_equal(CodeLine left, CodeLine right)
{
    return left.file == right.file && left.number == right.number;
}

typedef enum {
    DEBUG_SIGNED,
    DEBUG_UNSIGNED,
    DEBUG_FLOAT,
    DEBUG_POINTER,
    DEBUG_STRUCT,
    DEBUG_ARRAY,
} DebugKind;

/* A type as the source declares it, for naming the parts of an object. */
typedef struct DebugType DebugType;

typedef struct {
    /* "" for a base class, an anonymous member, or what a library wraps. */
    const char *name;
    uint64_t offset;
    const DebugType *type;
} DebugMember;

struct DebugType {
    DebugKind kind;
    uint64_t bytes;
    /* Of an array. */
    const DebugType *element;
    const DebugMember *members;
    unsigned member_count;
};

/* Either may be NULL. For memory from the heap, this is a variable that first points to it, and the
 * type is what that points to. */
typedef struct {
    const char *name;
    const DebugType *type;
} DebugVariable;

/* Operands are a, b and c. */
typedef enum {
    CODE_MOVE, /* result = a */
    CODE_OPERATE, /* result = a `operator` b, or `operator` a */
    CODE_FORMULA, /* result = `formula`, whose variables 0, 1 and 2 are the operands */
    CODE_SELECT, /* result = a ? b : c */
    CODE_MATH, /* result = math_functions[`target`] of a, or of a and b */
    CODE_TO_FLOAT,
    CODE_FROM_FLOAT,
    CODE_THREAD_LOCAL, /* result = this thread's copy of `global` */

    CODE_JUMP,
    CODE_BRANCH, /* to `target` if a, and otherwise onwards */
    /* The loop goes round again. Register `result` counts the rounds. */
    CODE_LOOP,
    CODE_CALL, /* result... = a(arguments) */
    CODE_RETURN, /* of the arguments */
    CODE_VARIADIC, /* result = the address of the call's further arguments, eight bytes each */

    CODE_ALLOCA, /* result = a bytes of the frame, aligned to b */
    CODE_MALLOC, /* the same on the heap */
    CODE_FREE,
    CODE_SIZE_OF, /* result = the size of the allocation at a */
    CODE_END_VARIABLE, /* the block of the variable at a is left */
    CODE_LOAD, /* result = *a */
    CODE_STORE, /* *a = b */
    CODE_UPDATE, /* result = *a; *a = `formula` of that and b */
    CODE_COMPARE_EXCHANGE, /* result = *a; result + 1 = whether that was b, and *a is now c */
    CODE_FENCE,
    CODE_COPY, /* c bytes from b to a, which may overlap */
    CODE_FILL, /* c bytes at a become b */

    CODE_NEW_THREAD, /* result = the handle of the thread that CODE_SPAWN will start */
    CODE_SPAWN, /* thread a runs b(c) */
    CODE_JOIN, /* result = what thread a returns */
    CODE_SELF,
    CODE_END_THREAD, /* with the result a */
    CODE_EXIT_STATUS, /* the process is to end with the status a */
    CODE_END_PROCESS,
    CODE_ASSUME,
    CODE_CHOOSE, /* result = any number below a */
    /* result = 0, or 1 by a chance that is never the only way on, such as a spurious wake-up. */
    CODE_SPURIOUS,
    /* result = the address of a zeroed word that is kept aside for the pair of a and b. */
    CODE_SIDE_WORD,
    /* result = the set of the threads that come here with a, in any execution, as a mask. */
    CODE_VISITORS,
    /* The threads of the scope, and in a wavefront only those of the mask a, meet at barrier number
     * c. result = the sum of their b. With CODE_SHUFFLES, c has the number in its high half and a
     * lane in its low half, and result = the b of that lane. */
    CODE_BARRIER,
    CODE_SHARED_OF, /* result = the address in group b's shared memory that a is in each group's own
                     */
    CODE_FAIL, /* with `text`, and the string at a if there is one */
    CODE_REFUSE, /* with `text` */
} CodeKind;

typedef enum {
    CODE_IS_VOLATILE = 1 << 0,
    CODE_IS_WEAK = 1 << 1,
    CODE_IS_SIGNED = 1 << 2,
    /* A load that is a fault if it finds nothing written. Others carry that along in the Datum. */
    CODE_NEEDS_VALUE = 1 << 3,
    /* Of CODE_MALLOC; and of CODE_MOVE, which then takes undefined bits for zeroes. */
    CODE_ZEROES = 1 << 4,
    /* The access by which the library takes a mutex, and that by which it gives it back. */
    CODE_LOCKS = 1 << 5,
    CODE_UNLOCKS = 1 << 6,
    /* An attempt to take one, whose failure the caller hears of. */
    CODE_TRIES = 1 << 15,
    /* CODE_END_VARIABLE ends the frame's later variables as well. */
    CODE_ENDS_LATER = 1 << 14,
    /* CODE_BARRIER. The first needs all its threads to come to the same place in the code. */
    CODE_IS_ALIGNED = 1 << 8,
    CODE_SHUFFLES = 1 << 9,
    /* It only passes values, so that not even fences on both sides of it order memory. */
    CODE_EXCHANGES = 1 << 10,
    /* What it reads, nothing in the kernel may write. */
    CODE_IS_READ_ONLY = 1 << 11,
    /* CODE_FROM_FLOAT gives the nearest integer to a number out of range, and 0 for a NaN. */
    CODE_SATURATES = 1 << 12,
    /* A store of padding, whose value may well be undefined. */
    CODE_IS_PADDING = 1 << 13,
} CodeFlag;

/* Where a kernel's access must lie. */
typedef enum { IN_ANY_MEMORY, IN_GLOBAL_MEMORY, IN_SHARED_MEMORY, IN_GLOBAL_OR_SHARED } MemorySpace;

/* What a model sees of an operation besides its ordering and scope. Without the second, it lies in
 * global memory or orders that. Each of the others is a tag. */
typedef enum {
    MARK_LOCAL = 1 << 0,
    MARK_NOT_GLOBAL = 1 << 1,
    MARK_ONE_AS = 1 << 2,
    MARK_OPENCL = 1 << 3,
    MARK_REDUCTION = 1 << 4,
    MARK_COMPARES = 1 << 5,
} EventMark;

typedef struct CodeGlobal {
    DebugVariable variable;
    uint64_t address;
    uint64_t bytes;
    unsigned alignment;
    /* NULL if it is all zeroes. */
    const uint8_t *initial;
    bool is_constant;
    bool is_thread_local;
    /* It is declared and not defined, so only its address is known. */
    bool is_external;
    /* It lies in a group's shared memory, which starts with nothing written. The program has the
     * address of a window, through which each group reaches its own copy. */
    bool is_local;
    const struct CodeGlobal *const *copies;
    const struct CodeGlobal *window;
    unsigned group;
    /* The host is to give it its contents, and the user has not said which. */
    bool is_unset;
} CodeGlobal;

typedef struct {
    CodeKind kind;
    /* Of CodeFlag. */
    unsigned flags;
    CodeOperand a, b, c;
    /* The first register written, or CODE_NONE; and how many are. */
    uint32_t result;
    uint32_t result_count;
    /* In bits: of the result or of the access, and of the operands. */
    unsigned width;
    unsigned operand_width;
    Operator operator;
    uint32_t target;
    Ordering ordering;
    Ordering failure_ordering;
    Scope scope;
    /* Of EventMark. */
    unsigned marks;
    /* Only a kernel is held to these. The alignments are of a, and of a copy's b; 0 is any. */
    MemorySpace space;
    unsigned alignments[2];
    /* Of the function's loops that have an aligned barrier in them, by their counters: those that
     * enclose the operation; or for CODE_LOOP, its own and those within that. */
    uint64_t barrier_loops;
    const Expr *formula;
    const CodeOperand *arguments;
    unsigned argument_count;
    /* The registers whose values may still matter: after a call, and before any other operation at
     * which a thread can pause. */
    unsigned live_count;
    const uint32_t *live;
    const CodeGlobal *global;
    const char *text;
    DebugVariable variable;
    CodeLine line;
} CodeOp;

typedef struct {
    /* As the source has it. */
    const char *name;
    /* NULL if it is declared and not defined. */
    CodeOp *ops;
    unsigned op_count;
    /* The parameters come first, then the counters of the loops. */
    unsigned register_count;
    unsigned parameter_count;
    unsigned loop_count;
    bool is_variadic;
} CodeFunction;

enum {
    FIRST_FUNCTION_ADDRESS = 0x400000,
    FIRST_GLOBAL_ADDRESS = 0x10000000,
    GLOBAL_ADDRESS_BITS = 33,
    FUNCTION_SPACING = 16
};

typedef struct {
    Arena *arena;
    /* Of CodeFunction, by address; of CodeGlobal, in the order of addresses; of Datum. */
    GPtrArray *functions;
    GPtrArray *globals;
    GArray *constants;
    /* What the first thread runs, and what any other does. The latter takes a function and its
     * argument. */
    const CodeFunction *process_entry;
    const CodeFunction *thread_entry;

    /* NULL unless it is a kernel. */
    Launch *launch;
    /* What the user should know of how it was read, or NULL. */
    const char *warning;
} Bytecode;

Bytecode *bytecode_new(void);
void bytecode_free(Bytecode *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bytecode, bytecode_free)

/* NULL if none is there. */
const CodeFunction *bytecode_function_at(const Bytecode *code, Bits address);

/* Sets each operation's live registers. A value that only feeds itself, such as a count of spins
 * that nothing reads, is not live. */
void bytecode_find_live_registers(Arena *arena, CodeFunction *function);

/* The bytes past which the next object starts, so that a small overrun reaches no other. */
static inline uint64_t object_spacing(uint64_t bytes)
{
    return 2 * bytes + 256;
}

static inline uint64_t align_up(uint64_t address, uint64_t alignment)
{
    return (address + alignment - 1) / alignment * alignment;
}
