/* arithmetic.c: the instructions that compute in general registers. */
#include "lang/arm/decoder.h"

#include "program/bits.h"

enum { HALF = ARM_WORD / 2 };

static const Expr *is_negative(const Expr *value)
{
    return expr_with_constant(OP_SLT, value, 0);
}

void arm_set_flags_in(const ArmInsn *insn, A64Flags registers, A64Flags flags)
{
    const Expr *values[] = {flags.negative, flags.zero, flags.carry, flags.overflow};
    const Expr *targets[] = {registers.negative, registers.zero, registers.carry,
                             registers.overflow};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        values[i] = values[i] ? machine_snapshot(insn->machine, values[i]) : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        if (values[i])
            arm_assign(insn, targets[i], values[i]);
}

void arm_set_flags(const ArmInsn *insn, A64Flags flags)
{
    arm_set_flags_in(insn, a64_flags(insn->machine), flags);
}

/* The result and the flags may each be computed from the registers that hold the other. */
static void deliver(ArmInsn *insn, ArmRegister destination, const Expr *result, A64Flags flags)
{
    if (insn->sets_flags) {
        result = machine_snapshot(insn->machine, result);
        arm_set_flags(insn, flags);
    }
    if (!arm_has(insn, ARM_COMPARES))
        arm_write(insn, destination, result);
}

static void deliver_bits(ArmInsn *insn, ArmRegister destination, ArmShifted result)
{
    deliver(insn, destination, result.value,
            (A64Flags){is_negative(result.value), expr_is_zero(result.value), result.carry});
}

static ArmShifted read_last_source(ArmInsn *insn)
{
    arm_next_operand(insn);
    ArmShifted source = arm_scan_flexible(insn);
    if (arm_has(insn, ARM_INVERTS))
        source.value = expr_not(source.value);
    return source;
}

void arm_lift_move(ArmInsn *insn)
{
    ArmRegister destination = arm_read_register(insn);
    ArmShifted source = read_last_source(insn);
    if (destination.number == ARM_PC && !insn->sets_flags &&
        source.value == arm_register(insn->machine, ARM_LR).whole)
        arm_return_to(insn, source.value);
    else
        deliver_bits(insn, destination, source);
}

/* A number, or half of a sum. The halves are made so that the whole is seen to be their sum. */
static const Expr *read_half(ArmInsn *insn, bool is_top)
{
    scanner_accept(arm_next_operand(insn), "#");
    bool is_upper = scanner_accept(insn->operands, ":upper16:");
    if (!is_upper && !scanner_accept(insn->operands, ":lower16:"))
        return arm_word(insn, arm_scan_immediate(insn, 0, UINT16_MAX) << (is_top ? HALF : 0));
    const Expr *sum = arm_scan_sum(insn);
    if (is_upper && is_top)
        return address_high_part(sum, HALF, false);
    const Expr *half = expr_resize(expr_extract(sum, is_upper ? HALF : 0, HALF), ARM_WORD);
    return is_top ? expr_with_constant(OP_SHL, half, HALF) : half;
}

void arm_lift_move_wide(ArmInsn *insn)
{
    ArmRegister destination = arm_read_register(insn);
    arm_write(insn, destination, read_half(insn, false));
}

void arm_lift_move_top(ArmInsn *insn)
{
    ArmRegister destination = arm_read_register(insn);
    const Expr *bottom = address_low_part(arm_value(insn, destination), HALF, false);
    arm_write(insn, destination, expr_binary(OP_ADD, bottom, read_half(insn, true)));
}

void arm_lift_logical(ArmInsn *insn)
{
    ArmRegister destination = arm_read_register(insn);
    const Expr *left = arm_value(insn, arm_read_first_source(insn, destination));
    ArmShifted right = read_last_source(insn);
    deliver_bits(insn, destination,
                 (ArmShifted){expr_binary(insn->row->op, left, right.value), right.carry});
}

/* A subtraction adds the complement, so its carry is set unless it borrows. */
static void deliver_sum(ArmInsn *insn, ArmRegister destination, const Expr *left, const Expr *right)
{
    Operator op = insn->row->op;
    if (!arm_has(insn, ARM_USES_CARRY)) {
        deliver(insn, destination, expr_binary(op, left, right), a64_flags_after(op, left, right));
        return;
    }
    const Expr *carry = a64_flags(insn->machine).carry;
    right = op == OP_SUB ? expr_not(right) : right;
    const Expr *sum =
        expr_binary(OP_ADD, expr_binary(OP_ADD, left, right), expr_resize(carry, ARM_WORD));
    const Expr *wraps = expr_binary(OP_OR, expr_binary(OP_ULT, sum, left),
                                    expr_binary(OP_AND, carry, expr_binary(OP_EQ, sum, left)));
    const Expr *overflows = is_negative(
        expr_binary(OP_AND, expr_binary(OP_XOR, left, sum), expr_binary(OP_XOR, right, sum)));
    deliver(insn, destination, sum,
            (A64Flags){is_negative(sum), expr_is_zero(sum), wraps, overflows});
}

void arm_lift_sum(ArmInsn *insn)
{
    ArmRegister destination = arm_read_register(insn);
    ArmRegister first = arm_read_first_source(insn, destination);
    Scanner ahead = *insn->operands;
    scanner_accept(&ahead, ",");
    /* With an immediate, Thumb rounds the PC down. */
    const Expr *left =
        arm_sees_register(insn, ahead) ? arm_value_or_pc(insn, first) : arm_value(insn, first);
    const Expr *right = read_last_source(insn).value;
    bool reverses = arm_has(insn, ARM_REVERSES);
    deliver_sum(insn, destination, reverses ? right : left, reverses ? left : right);
}

void arm_lift_negate(ArmInsn *insn)
{
    ArmRegister destination = arm_read_register(insn);
    deliver_sum(insn, destination, arm_word(insn, 0), arm_read_value(insn));
}

void arm_lift_shift(ArmInsn *insn)
{
    ArmRegister destination = arm_read_register(insn);
    const Expr *value = arm_value(insn, arm_read_first_source(insn, destination));
    arm_next_operand(insn);
    deliver_bits(insn, destination, arm_scan_shift_amount(insn, insn->row->op, value));
}

void arm_lift_rotate_with_carry(ArmInsn *insn)
{
    ArmRegister destination = arm_read_register(insn);
    deliver_bits(insn, destination, arm_rotate_with_carry(insn, arm_read_value(insn)));
}

void arm_lift_multiply(ArmInsn *insn)
{
    ArmRegister destination = arm_read_register(insn);
    const Expr *left = arm_value(insn, arm_read_first_source(insn, destination));
    const Expr *result = expr_binary(OP_MUL, left, arm_read_value(insn));
    if (arm_has(insn, ARM_ACCUMULATES))
        result =
            expr_binary(arm_has(insn, ARM_INVERTS) ? OP_SUB : OP_ADD, arm_read_value(insn), result);
    deliver_bits(insn, destination, (ArmShifted){result});
}

static const Expr *extend(const ArmInsn *insn, const Expr *value, unsigned width)
{
    return (arm_has(insn, ARM_SIGNED) ? expr_resize_signed : expr_resize)(value, width);
}

void arm_lift_multiply_long(ArmInsn *insn)
{
    ArmRegister low = arm_read_register(insn);
    ArmRegister high = arm_read_register(insn);
    const Expr *left = extend(insn, arm_read_value(insn), 2 * ARM_WORD);
    const Expr *result =
        expr_binary(OP_MUL, left, extend(insn, arm_read_value(insn), 2 * ARM_WORD));
    if (arm_has(insn, ARM_ACCUMULATES))
        result =
            expr_binary(OP_ADD, result, expr_concat(arm_value(insn, high), arm_value(insn, low)));
    if (low.whole == high.whole)
        arm_unpredictable(insn, "one register for both halves of a result");
    result = machine_snapshot(insn->machine, result);
    arm_write(insn, low, expr_resize(result, ARM_WORD));
    arm_write(insn, high, expr_extract(result, ARM_WORD, ARM_WORD));
}

void arm_lift_divide(ArmInsn *insn)
{
    ArmRegister destination = arm_read_register(insn);
    const Expr *left = arm_value(insn, arm_read_first_source(insn, destination));
    const Expr *right = arm_read_value(insn);
    arm_write(insn, destination,
              expr_select(expr_is_zero(right), right, expr_binary(insn->row->op, left, right)));
}

void arm_lift_extend(ArmInsn *insn)
{
    ArmRegister destination = arm_read_register(insn);
    const Expr *addend = arm_has(insn, ARM_ACCUMULATES)
                             ? arm_value(insn, arm_read_first_source(insn, destination))
                             : NULL;
    const Expr *value =
        extend(insn, expr_resize(read_last_source(insn).value, insn->row->bits), ARM_WORD);
    arm_write(insn, destination, addend ? expr_binary(OP_ADD, addend, value) : value);
}

/* Returns the bits of `value` that the last two operands name. */
static const Expr *read_field(ArmInsn *insn, const Expr *value, unsigned *low_bit)
{
    *low_bit = arm_read_immediate(insn, 0, ARM_WORD - 1);
    return expr_extract(value, *low_bit, arm_read_immediate(insn, 1, ARM_WORD - *low_bit));
}

void arm_lift_extract_field(ArmInsn *insn)
{
    ArmRegister destination = arm_read_register(insn);
    unsigned low_bit = 0;
    const Expr *field = read_field(insn, arm_read_value(insn), &low_bit);
    arm_write(insn, destination, extend(insn, field, ARM_WORD));
}

static void insert_field(ArmInsn *insn, ArmRegister destination, const Expr *source)
{
    const Expr *old = arm_value(insn, destination);
    unsigned low_bit = 0;
    unsigned width = read_field(insn, old, &low_bit)->width;
    arm_write(insn, destination, expr_insert(old, expr_resize(source, width), low_bit));
}

void arm_lift_insert_field(ArmInsn *insn)
{
    ArmRegister destination = arm_read_register(insn);
    insert_field(insn, destination, arm_read_value(insn));
}

void arm_lift_clear_field(ArmInsn *insn)
{
    insert_field(insn, arm_read_register(insn), arm_word(insn, 0));
}

void arm_lift_count_zeros(ArmInsn *insn)
{
    ArmRegister destination = arm_read_register(insn);
    arm_write(insn, destination, expr_leading_zeros(arm_read_value(insn)));
}

void arm_lift_reverse_bytes(ArmInsn *insn)
{
    ArmRegister destination = arm_read_register(insn);
    const Expr *value = arm_read_value(insn);
    const Expr *result = expr_swap_bytes(expr_resize(value, insn->row->bits));
    if (insn->row->bits == HALF && !arm_has(insn, ARM_SIGNED))
        result = expr_concat(expr_swap_bytes(expr_extract(value, HALF, HALF)), result);
    arm_write(insn, destination, extend(insn, result, ARM_WORD));
}

void arm_lift_reverse_bits(ArmInsn *insn)
{
    ArmRegister destination = arm_read_register(insn);
    const Expr *value = arm_read_value(insn);
    const Expr *result = expr_resize(value, 1);
    for (unsigned bit = 1; bit < ARM_WORD; bit++)
        result = expr_concat(result, expr_extract(value, bit, 1));
    arm_write(insn, destination, result);
}

/* Each lane of the register on its own. */
void arm_lift_saturate(ArmInsn *insn)
{
    ArmRegister destination = arm_read_register(insn);
    const Expr *left = arm_value(insn, arm_read_first_source(insn, destination));
    const Expr *right = arm_read_value(insn);
    Operator op = insn->row->op;
    const Expr *result = NULL;
    for (unsigned bit = 0; bit < ARM_WORD; bit += insn->row->bits) {
        const Expr *one = expr_extract(left, bit, insn->row->bits);
        const Expr *other = expr_extract(right, bit, insn->row->bits);
        const Expr *lane = expr_select(expr_sum_wraps(one, other, op, false),
                                       expr_constant_like(one, op == OP_ADD ? UINT64_MAX : 0),
                                       expr_binary(op, one, other));
        result = result ? expr_concat(lane, result) : lane;
    }
    arm_write(insn, destination, result);
}
