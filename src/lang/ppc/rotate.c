/* rotate.c: shifts, and rotations under a mask. The ISA counts bits from the most significant. */
#include "lang/ppc/decoder.h"

#include "program/bits.h"

enum {
    /* The operands that follow the two registers, in this order. */
    AMOUNT = 1 << 0,
    AMOUNT_IN_REGISTER = 1 << 1,
    MASK_BEGIN = 1 << 2,
    MASK_END = 1 << 3,
    /* The mask ends where the bits that were rotated round begin. */
    ENDS_AT_AMOUNT = 1 << 4,
    /* The operand counts the bits that are cleared on the right. */
    END_FROM_RIGHT = 1 << 5,
    INSERTS = 1 << 6,
};

/* Of a register of `bits` in the low end of 64. It wraps round if `begin` is after `end`. */
static uint64_t mask_between(unsigned bits, unsigned begin, unsigned end)
{
    uint64_t from_begin = width_mask(bits - begin);
    uint64_t to_end = ~width_mask(bits - 1 - end);
    return begin <= end ? from_begin & to_end : from_begin | to_end;
}

/* A word rotates within itself, and appears in both halves. */
static const Expr *rotated(const Expr *source, unsigned bits, const Expr *amount)
{
    const Expr *result = expr_rotate_left(expr_resize(source, bits), amount);
    return bits == 32 ? expr_concat(result, result) : result;
}

typedef struct {
    unsigned begin;
    unsigned end;
} MaskEnds;

/* GCC writes a word's mask as one number. */
static MaskEnds read_whole_mask(Machine *machine)
{
    Scanner *operands = machine_next_operand(machine);
    Position position = scanner_position(operands);
    uint32_t mask = (uint32_t)machine_scan_number(machine, INT32_MIN, UINT32_MAX);
    for (MaskEnds ends = {0}; ends.begin < 32; ends.begin++) {
        for (ends.end = 0; ends.end < 32; ends.end++) {
            if ((uint32_t)mask_between(32, ends.begin, ends.end) != mask)
                continue;
            machine_spell(machine, "%u,%u", ends.begin, ends.end);
            return ends;
        }
    }
    scanner_fail_at(operands, ERROR_INPUT, position, "a mask must be one run of ones");
    return (MaskEnds){0};
}

static MaskEnds read_mask_ends(Machine *machine, const PpcRow *row, unsigned count)
{
    unsigned last = row->bits - 1;
    if (row->flags & MASK_BEGIN && row->flags & MASK_END && machine_operands_left(machine) == 1)
        return read_whole_mask(machine);
    unsigned begin = row->flags & MASK_BEGIN ? machine_read_below(machine, row->bits) : 0;
    unsigned end = row->flags & MASK_END ? machine_read_below(machine, row->bits) : last;
    if (row->flags & (ENDS_AT_AMOUNT | END_FROM_RIGHT))
        end = last - (row->flags & ENDS_AT_AMOUNT ? count : end);
    return (MaskEnds){begin, end};
}

static void lift_rotate(Machine *machine, const PpcRow *row)
{
    const Expr *target = ppc_read_gpr(machine);
    const Expr *source = ppc_read_gpr(machine);
    unsigned count = row->flags & AMOUNT ? machine_read_below(machine, row->bits) : 0;
    const Expr *amount =
        row->flags & AMOUNT_IN_REGISTER ? ppc_read_gpr(machine) : machine_constant(machine, count);
    MaskEnds ends = read_mask_ends(machine, row, count);
    uint64_t mask = mask_between(row->bits, ends.begin, ends.end);
    const Expr *result = expr_with_constant(OP_AND, rotated(source, row->bits, amount), mask);
    if (row->flags & INSERTS)
        result = expr_binary(OP_OR, result, expr_with_constant(OP_AND, target, ~mask));
    ppc_write(machine, target, result);
}

/* The carry says whether a negative number lost a one. */
static const Expr *shift_algebraic(Machine *machine, const Expr *value, const Expr *amount)
{
    const Expr *result = machine_snapshot(machine, expr_binary(OP_ASHR, value, amount));
    const Expr *is_exact = expr_binary(OP_EQ, expr_binary(OP_SHL, result, amount), value);
    machine_assign(machine, machine_register(machine, "xer.ca", 1),
                   expr_binary(OP_AND, expr_with_constant(OP_SLT, value, 0), expr_not(is_exact)));
    return expr_resize_signed(result, 64);
}

/* An amount in a register has one bit more than the width needs, so it can shift everything out. */
static void lift_shift(Machine *machine, const PpcRow *row)
{
    const Expr *target = ppc_read_gpr(machine);
    const Expr *value = expr_resize(ppc_read_gpr(machine), row->bits);
    const Expr *amount = row->flags & AMOUNT
                             ? machine_constant(machine, machine_read_below(machine, row->bits))
                             : expr_with_constant(OP_AND, ppc_read_gpr(machine), 2 * row->bits - 1);
    amount = expr_resize(amount, row->bits);
    ppc_write(machine, target,
              row->op == OP_ASHR ? shift_algebraic(machine, value, amount)
                                 : expr_resize(expr_binary(row->op, value, amount), 64));
}

static void lift_extend_and_shift(Machine *machine, const PpcRow *row G_GNUC_UNUSED)
{
    const Expr *target = ppc_read_gpr(machine);
    const Expr *value = expr_resize_signed(expr_resize(ppc_read_gpr(machine), 32), 64);
    ppc_write(machine, target, expr_with_constant(OP_SHL, value, machine_read_below(machine, 64)));
}

static const PpcRow rows[] = {
    {"slw", lift_shift, OP_SHL, .bits = 32},
    {"sld", lift_shift, OP_SHL, .bits = 64},
    {"srw", lift_shift, OP_LSHR, .bits = 32},
    {"srd", lift_shift, OP_LSHR, .bits = 64},
    {"sraw", lift_shift, OP_ASHR, .bits = 32},
    {"srad", lift_shift, OP_ASHR, .bits = 64},
    {"slwi", lift_shift, OP_SHL, 32, .flags = AMOUNT},
    {"sldi", lift_shift, OP_SHL, 64, .flags = AMOUNT},
    {"srwi", lift_shift, OP_LSHR, 32, .flags = AMOUNT},
    {"srdi", lift_shift, OP_LSHR, 64, .flags = AMOUNT},
    {"srawi", lift_shift, OP_ASHR, 32, .flags = AMOUNT},
    {"sradi", lift_shift, OP_ASHR, 64, .flags = AMOUNT},
    {"extswsli", .lift = lift_extend_and_shift},

    {"rlwinm", lift_rotate, .bits = 32, .flags = AMOUNT | MASK_BEGIN | MASK_END},
    {"rlwimi", lift_rotate, .bits = 32, .flags = AMOUNT | MASK_BEGIN | MASK_END | INSERTS},
    {"rlwnm", lift_rotate, .bits = 32, .flags = AMOUNT_IN_REGISTER | MASK_BEGIN | MASK_END},
    {"rotlwi", lift_rotate, .bits = 32, .flags = AMOUNT},
    {"rotlw", lift_rotate, .bits = 32, .flags = AMOUNT_IN_REGISTER},
    {"clrlwi", lift_rotate, .bits = 32, .flags = MASK_BEGIN},
    {"clrrwi", lift_rotate, .bits = 32, .flags = MASK_END | END_FROM_RIGHT},
    {"rldicl", lift_rotate, .bits = 64, .flags = AMOUNT | MASK_BEGIN},
    {"rldicr", lift_rotate, .bits = 64, .flags = AMOUNT | MASK_END},
    {"rldic", lift_rotate, .bits = 64, .flags = AMOUNT | MASK_BEGIN | ENDS_AT_AMOUNT},
    {"rldimi", lift_rotate, .bits = 64, .flags = AMOUNT | MASK_BEGIN | ENDS_AT_AMOUNT | INSERTS},
    {"rldcl", lift_rotate, .bits = 64, .flags = AMOUNT_IN_REGISTER | MASK_BEGIN},
    {"rotldi", lift_rotate, .bits = 64, .flags = AMOUNT},
    {"rotld", lift_rotate, .bits = 64, .flags = AMOUNT_IN_REGISTER},
    {"clrldi", lift_rotate, .bits = 64, .flags = MASK_BEGIN},
    {"clrrdi", lift_rotate, .bits = 64, .flags = MASK_END | END_FROM_RIGHT},
};

const PpcRow *ppc_rotate_row(const char *mnemonic)
{
    return ASM_FIND_ROW(rows, mnemonic);
}
