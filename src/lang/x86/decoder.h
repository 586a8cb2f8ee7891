/* decoder.h: what the files of the x86 decoder share.
 *
 * instructions.c finds a mnemonic's row, operands.c reads the operands in either syntax, and the
 * row's lifter, in one of the other files, emits what the instruction does. A general register is
 * as wide as the machine's word. */
#pragma once

#include "lang/isa/machine.h"
#include "program/rmw.h"

/* As the encoding numbers them. */
typedef enum {
    X86_RAX,
    X86_RCX,
    X86_RDX,
    X86_RBX,
    X86_RSP,
    X86_RBP,
    X86_RSI,
    X86_RDI,
    X86_R8,
    X86_R9,
    X86_R10,
    X86_R11,
    X86_R12,
    X86_R13,
    X86_R14,
    X86_R15,
    X86_REGISTER_COUNT,
} X86Register;

typedef enum { X86_IMMEDIATE, X86_GENERAL, X86_XMM, X86_X87, X86_MEMORY } X86OperandKind;

typedef struct {
    X86OperandKind kind;
    /* The immediate, the whole register, an XMM register's low half, or the address. */
    const Expr *value;
    /* An XMM register's other half. */
    const Expr *high;
    /* The part of a general register that its name means. The width is also 256 for a YMM register,
     * and what Intel's syntax says of memory. */
    unsigned low_bit;
    unsigned width;
    /* The address is relative to the stack or frame pointer. */
    bool is_in_frame;
    /* The address is marked as that of a TLS descriptor which is being called. */
    bool is_tls_call;
    /* Of an XMM or x87 register. */
    unsigned number;
} X86Operand;

enum { X86_XMM_COUNT = 16, X86_X87_COUNT = 8, X86_YMM_BITS = 256, X86_MAX_OPERANDS = 4 };

typedef struct X86Row X86Row;

typedef struct {
    Machine *machine;
    Thread *thread;
    Position position;
    const X86Row *row;
    /* From the row, the mnemonic's suffix or a register operand, in that order; or else 32. */
    unsigned width;
    const Expr *condition;
    bool is_locked;
    /* The AVX form of an SSE instruction: "vaddss". */
    bool is_vex;
    bool is_intel;
    /* The destination comes first, as in Intel's syntax. */
    X86Operand operands[X86_MAX_OPERANDS];
    unsigned operand_count;
} X86Insn;

typedef enum {
    X86_SIZED = 1 << 0, /* the mnemonic may end in b, w, l or q */
    X86_CONDITIONAL = 1 << 1, /* a condition comes before that */
    X86_LOCKABLE = 1 << 2,
    X86_DISCARDS = 1 << 3, /* it only sets flags */
    X86_SIGNED = 1 << 4,
    X86_CARRIES = 1 << 5, /* the carry flag is an input */
    X86_INVERTS = 1 << 6,
    X86_SCALAR = 1 << 7, /* the mnemonic ends in ss or sd */
    X86_PACKED = 1 << 8, /* in ps or pd */
    X86_UNALIGNED = 1 << 9, /* its sixteen bytes of memory need not be aligned */
    X86_WORD = 1 << 10, /* unless something says otherwise, it is as wide as a register */
    X86_REAL = 1 << 11, /* the mnemonic may end in s or l, for a float or a double */
    X86_QUADWORD = 1 << 12, /* in ll or q, for an integer of 64 bits */
    X86_POPS = 1 << 13, /* the x87 stack */
    X86_HIGH = 1 << 14, /* it works on the upper half of a vector */
    X86_LANES = 1 << 15, /* the mnemonic ends in b, w, d or q, for the width of a lane */
} X86Trait;

typedef void X86Lifter(X86Insn *insn);

struct X86Row {
    const char *mnemonic;
    /* A letter for each operand, the destination first; operands.c has the key. */
    const char *operands;
    X86Lifter *lift;
    /* Of X86Trait. */
    unsigned traits;
    Operator op;
    unsigned width;
    /* Of the operand that is extended or converted. */
    unsigned source_width;
    const char *tags;
    const Expr *(*count)(const Expr *value);
};

extern const AsmSyntax x86_syntax;
extern const AsmSyntax x86_apple_syntax;
extern const Vocabulary x86_vocabulary;

void x86_decode(Machine *machine);

/* registers.c */

/* Of its low 8, 16, 32 or 64 bits: "eax". */
const char *x86_part_name(X86Register number, unsigned width);
X86Operand x86_general(Machine *machine, X86Register number, unsigned width);
/* All of a general register. */
const Expr *x86_word(Machine *machine, unsigned number);
X86Operand x86_xmm(Machine *machine, unsigned number);
/* The 128 bits that a YMM register has above its XMM register. */
const Expr *x86_upper_ymm(Machine *machine, unsigned number);
/* `name` is in lower case, without its '%'. Sets the part meant, but not the operand's value. */
bool x86_find_general(const char *name, X86Register *number, X86Operand *part);
/* Reads a register, if one is next. Only Intel's syntax has them without a '%'. */
bool x86_accept_register(const X86Insn *insn, X86Operand *operand);

/* address.c */

/* A sum of numbers and symbols. */
const Expr *x86_read_immediate(const X86Insn *insn);
/* In herd's dialects, a bare number comes back as an immediate. */
X86Operand x86_read_memory(const X86Insn *insn);

/* operands.c */

bool x86_is_intel(const Machine *machine);
X86Operand x86_read_operand(const X86Insn *insn);
void x86_read_operands(X86Insn *insn);

/* access.c */

/* The low bits of the operand. Memory is loaded now, but a register is not copied. */
const Expr *x86_read(const X86Insn *insn, const X86Operand *operand, unsigned width);
/* A copy of the second operand, which the instruction's own writes leave alone. */
const Expr *x86_source(const X86Insn *insn);
/* Writing 32 bits of a general register clears the rest; any other write keeps it. */
void x86_write(const X86Insn *insn, const X86Operand *operand, const Expr *value);
/* An instruction that changes its destination takes the old value from x86_begin_update, and may
 * use it in x86_end_update and afterwards. If it is locked, the two make one atomic access, which
 * writes only if `writes` is true or NULL. */
const Expr *x86_begin_update(const X86Insn *insn);
void x86_end_update(const X86Insn *insn, const Expr *old, const Expr *value, const Expr *writes);
/* `message` is static. With the second, a call is unknown and not at fault. */
void x86_fault_if(Machine *machine, const Expr *condition, const char *message);
void x86_unsupported_if(Machine *machine, const Expr *condition, const char *message);
void x86_require_alignment(const X86Insn *insn, const Expr *address, unsigned bytes);

static inline bool x86_has_trait(const X86Insn *insn, X86Trait trait)
{
    return insn->row->traits & trait;
}

/* flags.c */

/* A flag that is NULL stays as it was. */
typedef struct {
    const Expr *carry;
    const Expr *zero;
    const Expr *sign;
    const Expr *overflow;
    /* The parity flag is set if this byte has an even number of ones. */
    const Expr *parity_byte;
} X86Flags;

X86Flags x86_flags(Machine *machine);
/* No flag of `flags` may mention another flag's register. Does nothing unless `when` is true or
 * NULL. */
void x86_set_flags(const X86Insn *insn, X86Flags flags, const Expr *when);
X86Flags x86_undefined_flags(Machine *machine);
/* Those of a logical operation with this result. */
X86Flags x86_flags_of(const Expr *result);
/* `op` is OP_ADD or OP_SUB, and `carry` may be NULL. */
X86Flags x86_flags_after(Operator op, const Expr *left, const Expr *right, const Expr *carry,
                         const Expr *result);
/* Whether the condition `name`, in lower case, holds; NULL if there is no such condition. */
const Expr *x86_condition(Machine *machine, const char *name);

/* integer.c */

X86Lifter x86_lift_move, x86_lift_extend, x86_lift_widen_accumulator, x86_lift_sign_to_rdx,
    x86_lift_address, x86_lift_binary, x86_lift_step, x86_lift_negate, x86_lift_not,
    x86_lift_exchange, x86_lift_exchange_add, x86_lift_compare_exchange,
    x86_lift_compare_exchange_pair, x86_lift_set, x86_lift_conditional_move;

/* bits.c */

X86Lifter x86_lift_shift, x86_lift_quiet_shift, x86_lift_double_shift, x86_lift_rotate,
    x86_lift_quiet_rotate, x86_lift_bit_test, x86_lift_count, x86_lift_bit_scan,
    x86_lift_swap_bytes, x86_lift_move_swapped, x86_lift_and_not, x86_lift_lowest_bit,
    x86_lift_zero_high_bits;

/* multiply.c */

X86Lifter x86_lift_multiply, x86_lift_divide;

/* control.c */

X86Lifter x86_lift_nothing, x86_lift_padding, x86_lift_trap, x86_lift_fence, x86_lift_jump,
    x86_lift_call, x86_lift_return, x86_lift_push, x86_lift_pop, x86_lift_leave;

/* sse.c */

/* An AVX instruction names its first source apart from its destination. This copies that source
 * there and drops it, which leaves the SSE instruction. */
void x86_fold_vex_source(X86Insn *insn);
/* The flags that UCOMISS and FUCOMI set. */
X86Flags x86_float_flags(const Expr *left, const Expr *right);
X86Lifter x86_lift_move_bits, x86_lift_move_scalar, x86_lift_float_binary, x86_lift_float_extreme,
    x86_lift_float_mask, x86_lift_float_compare, x86_lift_float_convert, x86_lift_store_mxcsr,
    x86_lift_load_mxcsr;

/* vector.c */

X86Lifter x86_lift_move_whole, x86_lift_move_half, x86_lift_zero_upper, x86_lift_lanes,
    x86_lift_shift_lanes, x86_lift_shift_bytes, x86_lift_blend, x86_lift_unpack, x86_lift_shuffle,
    x86_lift_shuffle_two, x86_lift_broadcast, x86_lift_extract_lane, x86_lift_insert_lane,
    x86_lift_sign_mask, x86_lift_test_vector;

/* x87.c */

/* Push and pop a float or a double, as a function returns one. */
void x87_push_float(Machine *machine, const Expr *value);
const Expr *x87_pop_float(Machine *machine, unsigned width);
void x87_require_empty(Machine *machine, Position position);
X86Lifter x87_lift_load, x87_lift_load_constant, x87_lift_store, x87_lift_exchange,
    x87_lift_arithmetic, x87_lift_change_sign, x87_lift_conditional_move, x87_lift_compare,
    x87_lift_store_status, x87_lift_store_environment, x87_lift_load_environment, x86_lift_store_ah;
