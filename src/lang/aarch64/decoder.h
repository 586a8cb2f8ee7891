/* decoder.h: what the files of the AArch64 decoder share.
 *
 * instructions.c finds a mnemonic's row, operands.c reads the operands that the row asks for, and
 * the row's lifter, in one of the other files, emits what the instruction does. */
#pragma once

#include "lang/aarch64/flags.h"
#include "program/rmw.h"

/* With a number, this names the part of a vector register that no callee restores. */
#define A64_UPPER_PREFIX "the high half of V"

enum { A64_FIRST_SAVED_FLOAT = 8, A64_LAST_SAVED_FLOAT = 15 };
enum { A64_LINK_REGISTER = 30, A64_MAX_OPERANDS = 4, A64_PAGE_BITS = 12 };

/* The Machine of a litmus thread, the only kind of code that may jump through a register. */
typedef struct {
    Machine machine;
    /* Of Label: the places whose address the code takes. */
    GArray *places;
    /* Once there is such a jump: where it is going, and the code that finds that place. */
    const Expr *jump_target;
    Label dispatch;
    Position first_jump;
} A64LitmusMachine;

typedef struct {
    /* 64 bits wide; NULL for the zero register. Of a vector register it is the low half. */
    const Expr *whole;
    unsigned width;
    bool is_float;
    /* The high half of a vector register, which a write of less than 128 bits clears. */
    const Expr *upper;
} A64Register;

typedef struct {
    A64Register reg;
    /* A register's or an immediate's value, whether a condition holds, or an address. */
    const Expr *value;
    /* Of a pair: the register for the higher address. `value` then holds both. */
    A64Register second;
    /* An address's base register is `reg`, and takes this value afterwards unless it is NULL. */
    const Expr *written_back;
    /* Of an immediate: its bits before any shift, and the shift. */
    uint64_t number;
    unsigned shift;
    Label label;
} A64Operand;

typedef struct A64Row A64Row;

typedef struct {
    Machine *machine;
    Statement *statement;
    Thread *thread;
    Position position;
    const A64Row *row;
    /* From the mnemonic's suffixes. `bytes` is 0 if the register decides; `condition` may be NULL.
     */
    unsigned bytes;
    bool acquires;
    bool releases;
    const Expr *condition;
    /* Of the first operand that may be either a W or an X register. */
    unsigned width;
    A64Operand operands[A64_MAX_OPERANDS];
} A64Insn;

typedef enum {
    A64_SIZE = 1 << 0, /* b, h */
    A64_ACQUIRE = 1 << 1, /* a */
    A64_RELEASE = 1 << 2, /* l */
    A64_CONDITION = 1 << 3, /* eq or .eq */
} A64Suffix;

typedef void A64Lifter(A64Insn *insn);

struct A64Row {
    const char *mnemonic;
    /* A letter for each operand; operands.c has the key. */
    const char *operands;
    A64Lifter *lift;
    /* Of A64Suffix. */
    unsigned suffixes;
    Operator op;
    RmwOperation rmw;
    const Expr *(*count)(const Expr *value);
    const char *tags;
    /* The size of an access, of a value extended, or of the unit within which pieces reverse. */
    unsigned bytes;
    unsigned piece_bits;
    bool is_signed;
    bool sets_flags;
    /* The last operand is complemented; a branch or a subtraction has the opposite sense. */
    bool inverts;
    bool increments;
    /* Each half of the pair acquires or releases, but neither is ordered before the other. */
    bool is_unordered;
};

extern const AsmSyntax a64_syntax, a64_apple_syntax;
extern const Vocabulary a64_vocabulary;

void a64_decode(Machine *machine);

/* operands.c */

const Expr *a64_general_register(Machine *machine, unsigned number);
const Expr *a64_float_register(Machine *machine, unsigned number);
A64Register a64_vector_register(Machine *machine, unsigned number, unsigned width);
/* `name` is in lower case. */
bool a64_register_named(Machine *machine, const char *name, A64Register *reg);
const Expr *a64_register_value(const Thread *thread, A64Register reg);
/* Zero-extends, as every write to a register does. */
void a64_write(const A64Insn *insn, A64Register reg, const Expr *value);
/* The same for a register or a pair. */
void a64_write_operand(const A64Insn *insn, const A64Operand *operand, const Expr *value);
A64Operand a64_read_operand(A64Insn *insn, char letter);
void a64_read_operands(A64Insn *insn);

/* relocations.c */

/* Whether an immediate that names a symbol is next, as ":lo12:x" and "_x@PAGEOFF" do. */
bool a64_sees_relocation(const A64Insn *insn);
const Expr *a64_scan_relocation(const A64Insn *insn);
/* A call through a register, which may be that of a TLS descriptor's function. */
void a64_call_address(const A64Insn *insn, const Expr *target);
A64Lifter a64_lift_page_address, a64_lift_read_system_register;

/* flags.c */

/* No flag of `flags` may mention another flag's register. */
void a64_set_flags(const A64Insn *insn, A64Flags flags);
A64Lifter a64_lift_select, a64_lift_conditional_compare, a64_lift_float_compare;

/* arithmetic.c */

A64Lifter a64_lift_move, a64_lift_move_keep, a64_lift_binary, a64_lift_shift, a64_lift_rotate,
    a64_lift_extract_pair, a64_lift_count, a64_lift_add_with_carry, a64_lift_multiply_high,
    a64_lift_multiply, a64_lift_divide, a64_lift_absolute, a64_lift_extend, a64_lift_reverse,
    a64_lift_bitfield, a64_lift_extract_field, a64_lift_place_field, a64_lift_like_rmw,
    a64_lift_float_convert, a64_lift_bfloat_convert, a64_lift_float_sign;

/* memory.c */

A64Lifter a64_lift_load, a64_lift_store, a64_lift_load_pair, a64_lift_store_pair,
    a64_lift_load_exclusive, a64_lift_store_exclusive, a64_lift_clear_exclusive, a64_lift_atomic,
    a64_lift_compare_and_swap, a64_lift_barrier, a64_lift_isb;

/* vector.c */

/* Decodes the statement if it works on the lanes of a vector, and returns whether it does. */
bool a64_decode_vector(A64Insn *insn);

/* control.c */

A64Lifter a64_lift_hint, a64_lift_numbered_hint, a64_lift_sign_link, a64_lift_trap, a64_lift_branch,
    a64_lift_compare_and_branch, a64_lift_test_and_branch, a64_lift_branch_on_comparison,
    a64_lift_call, a64_lift_jump_to_register, a64_lift_call_register, a64_lift_return,
    a64_lift_address;
/* Emits the code that indirect jumps go through, if there were any. */
void a64_finish_jumps(A64LitmusMachine *litmus);

/* library.c */

/* Changes all that a callee need not restore. */
void a64_clobber_temporaries(Machine *machine);
/* Returns false if the name is not that of an outline atomic. */
bool a64_call_outline_atomic(Machine *machine, const char *name);
