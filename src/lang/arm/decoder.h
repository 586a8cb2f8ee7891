/* decoder.h: what the files of the decoder for Arm and Thumb-2 share.
 *
 * The two instruction sets have one syntax, in which each instruction spells its own condition and
 * whether it sets the flags. instructions.c finds a mnemonic's row, and the row's lifter reads the
 * operands and emits what the instruction does. */
#pragma once

#include "lang/aarch64/flags.h"

enum { ARM_WORD = 32, ARM_SP = 13, ARM_LR = 14, ARM_PC = 15, ARM_UNNUMBERED = 16 };

typedef struct {
    /* NULL for the PC. A litmus test's symbolic registers are wider than a word. */
    const Expr *whole;
    unsigned number;
} ArmRegister;

/* The Machine of a call. */
typedef struct {
    Machine machine;
    /* Set within a conditional epilogue: the branch that skips it, and its condition. */
    Instr *epilogue;
    char condition[3];
} ArmCallMachine;

typedef struct ArmRow ArmRow;

typedef struct {
    Machine *machine;
    Statement *statement;
    Scanner *operands;
    Thread *thread;
    Position position;
    const ArmRow *row;
    bool sets_flags;
    /* What follows the mnemonic's first dot, as "f32"; "" if nothing does. */
    const char *type;
    /* Whether the instruction's condition holds; NULL if it has none. */
    const Expr *holds;
    /* The branch that arm_skip_unless_condition has emitted, or NULL. */
    Instr *skip;
    unsigned operands_read;
} ArmInsn;

typedef enum {
    /* It takes the suffix "s". */
    ARM_MAY_SET_FLAGS = 1 << 0,
    /* It only sets the flags, and has no destination. */
    ARM_COMPARES = 1 << 1,
    /* The last operand is complemented, or negated if it is a product; a branch has the opposite
     * sense. */
    ARM_INVERTS = 1 << 2,
    /* The two operands change places. */
    ARM_REVERSES = 1 << 3,
    ARM_USES_CARRY = 1 << 4,
    ARM_SIGNED = 1 << 5,
    ARM_ACCUMULATES = 1 << 6,
    /* Of a multiple access: it goes down from the base; it leaves out the base's own word; its base
     * is the stack pointer, which it updates. */
    ARM_DESCENDS = 1 << 7,
    ARM_BEFORE = 1 << 8,
    ARM_ON_STACK = 1 << 9,
    /* Its registers are floating-point ones. */
    ARM_FLOAT = 1 << 10,
} ArmTrait;

typedef void ArmLifter(ArmInsn *insn);

struct ArmRow {
    const char *mnemonic;
    ArmLifter *lift;
    /* Of ArmTrait. */
    unsigned traits;
    Operator op;
    /* The width of an single access, or of the value that is extended or reversed, or of a lane. */
    unsigned bits;
};

static inline bool arm_has(const ArmInsn *insn, ArmTrait trait)
{
    return (insn->row->traits & trait) != 0;
}

extern const AsmSyntax arm_syntax;
extern const Vocabulary arm_vocabulary;

/* instructions.c */

void arm_decode(Machine *machine);
/* The two letters of a mnemonic's condition; "" if it has none. False if it has no row. */
bool arm_condition_of(const char *mnemonic, char condition[3]);

/* operands.c. Each "read" takes a whole operand with the comma before it, and each "scan" a part.
 */

/* `name` is in lower case. */
bool arm_register_number(const char *name, unsigned *number);
ArmRegister arm_register(Machine *machine, unsigned number);
bool arm_sees_register(const ArmInsn *insn, Scanner ahead);
Scanner *arm_next_operand(ArmInsn *insn);
ArmRegister arm_scan_register(ArmInsn *insn);
ArmRegister arm_read_register(ArmInsn *insn);
const Expr *arm_word(const ArmInsn *insn, uint64_t value);
/* Each fails for the PC. A write zero-extends, and does nothing unless the condition holds. */
const Expr *arm_value(const ArmInsn *insn, ArmRegister reg);
const Expr *arm_read_value(ArmInsn *insn);
void arm_write(ArmInsn *insn, ArmRegister reg, const Expr *value);
void arm_assign(const ArmInsn *insn, const Expr *target, const Expr *value);
/* The '#' is optional, as in herd. */
uint64_t arm_scan_immediate(ArmInsn *insn, int64_t least, int64_t most);
unsigned arm_read_immediate(ArmInsn *insn, unsigned least, unsigned most);
/* Passes the word, in either case, if it is next. */
bool arm_accept_word(Scanner *scanner, const char *word);

/* One of coprocessor 15's, whose first opcode is 0. */
typedef struct {
    unsigned primary;
    unsigned secondary;
    unsigned opcode;
} ArmSystemRegister;

/* All the operands of MCR or MRC. */
ArmSystemRegister arm_read_system_register(ArmInsn *insn, ArmRegister *general);

typedef struct {
    const Expr *value;
    /* The last bit shifted out; NULL if the carry flag stays as it is. */
    const Expr *carry;
} ArmShifted;

/* `op` is a shift, or OP_OR for a rotation to the right. Reads the amount. */
ArmShifted arm_scan_shift_amount(ArmInsn *insn, Operator op, const Expr *value);
ArmShifted arm_rotate_with_carry(const ArmInsn *insn, const Expr *value);
/* An immediate, or a register and perhaps a shift. */
ArmShifted arm_scan_flexible(ArmInsn *insn);
/* The first of two sources, which is the destination unless the instruction names both. */
ArmRegister arm_read_first_source(ArmInsn *insn, ArmRegister destination);

/* arithmetic.c */

ArmLifter arm_lift_move, arm_lift_move_wide, arm_lift_move_top, arm_lift_logical, arm_lift_sum,
    arm_lift_negate, arm_lift_shift, arm_lift_rotate_with_carry, arm_lift_multiply,
    arm_lift_multiply_long, arm_lift_divide, arm_lift_extend, arm_lift_extract_field,
    arm_lift_insert_field, arm_lift_clear_field, arm_lift_count_zeros, arm_lift_reverse_bytes,
    arm_lift_reverse_bits, arm_lift_saturate;
/* A flag that is NULL stays as it is. */
void arm_set_flags(const ArmInsn *insn, A64Flags flags);
void arm_set_flags_in(const ArmInsn *insn, A64Flags registers, A64Flags flags);

/* memory.c */

ArmLifter arm_lift_load, arm_lift_store, arm_lift_load_multiple, arm_lift_store_multiple,
    arm_lift_load_exclusive, arm_lift_store_exclusive, arm_lift_clear_exclusive, arm_lift_barrier,
    arm_lift_load_vector, arm_lift_store_vector, arm_lift_write_coprocessor;

/* control.c */

ArmLifter arm_lift_hint, arm_lift_preload, arm_lift_if_then, arm_lift_trap, arm_lift_encoding,
    arm_lift_branch, arm_lift_compare_and_branch, arm_lift_call, arm_lift_branch_to_register;
/* What the instruction emits from here on happens only if its condition holds. */
void arm_skip_unless_condition(ArmInsn *insn);
/* Called before and after the lifter, with the two letters of the instruction's condition. */
void arm_begin_condition(ArmInsn *insn, const char *condition);
void arm_end_condition(const ArmInsn *insn);
/* Each writes the PC. A jump goes through a table, or is a tail call. */
void arm_jump_to(ArmInsn *insn, const Expr *address);
void arm_return_to(ArmInsn *insn, const Expr *address);
/* The instruction is a fault because it has `what`. */
void arm_unpredictable(const ArmInsn *insn, const char *what);

/* literals.c */

/* In compiled code only. */
bool arm_is_thumb(const ArmInsn *insn);
/* In compiled code, the PC is a value too. */
const Expr *arm_value_or_pc(const ArmInsn *insn, ArmRegister reg);
/* Numbers and symbols, added and subtracted. */
const Expr *arm_scan_sum(ArmInsn *insn);
/* Scans a label of a literal pool and an offset, and gives the word that is `index` further on. */
const Expr *arm_scan_literal(ArmInsn *insn, unsigned index);
ArmLifter arm_lift_address, arm_lift_read_coprocessor, arm_lift_table_branch;

/* float.c */

/* An S register is one word of the floating-point registers, a D register two, and a Q register
 * four. */
typedef struct {
    unsigned first;
    unsigned words;
} ArmFloat;

ArmRegister arm_float_word(Machine *machine, unsigned word);
/* `name` is in lower case. */
bool arm_float_named(const char *name, ArmFloat *reg);
ArmFloat arm_scan_vector(ArmInsn *insn);
/* Not a Q register. */
ArmFloat arm_scan_float(ArmInsn *insn);
const Expr *arm_float_value(Machine *machine, ArmFloat reg);
/* Those of FPSCR. */
A64Flags arm_float_flags(Machine *machine);
ArmLifter arm_lift_float_move, arm_lift_float_binary, arm_lift_float_sign, arm_lift_float_convert,
    arm_lift_float_compare, arm_lift_read_float_flags;

/* vector.c */

ArmLifter arm_lift_vector_move, arm_lift_duplicate, arm_lift_lanes;
