#include "lang/x86/decoder.h"

static bool has_trait(const X86Insn *insn, X86Trait trait)
{
    return insn->row->traits & trait;
}

/* A copy, which the instruction's own writes leave alone. */
static const Expr *source(const X86Insn *insn)
{
    return emit_snapshot(insn->thread, insn->position,
                         x86_read(insn, &insn->operands[1], insn->width));
}

static void write_result(const X86Insn *insn, const Expr *value)
{
    x86_write(insn, &insn->operands[0], value);
}

void x86_lift_move(X86Insn *insn)
{
    write_result(insn, x86_read(insn, &insn->operands[1], insn->width));
}

static const Expr *extend(const X86Insn *insn, const X86Operand *operand)
{
    const Expr *value = x86_read(insn, operand, insn->row->source_width);
    return has_trait(insn, X86_SIGNED) ? expr_resize_signed(value, insn->width)
                                       : expr_resize(value, insn->width);
}

void x86_lift_extend(X86Insn *insn)
{
    write_result(insn, extend(insn, &insn->operands[1]));
}

void x86_lift_widen_accumulator(X86Insn *insn)
{
    X86Operand accumulator = x86_general(insn->machine, X86_RAX, insn->width);
    x86_write(insn, &accumulator, extend(insn, &accumulator));
}

void x86_lift_sign_to_rdx(X86Insn *insn)
{
    X86Operand accumulator = x86_general(insn->machine, X86_RAX, insn->width);
    X86Operand high = x86_general(insn->machine, X86_RDX, insn->width);
    const Expr *value = x86_read(insn, &accumulator, insn->width);
    x86_write(insn, &high, expr_with_constant(OP_ASHR, value, insn->width - 1));
}

void x86_lift_address(X86Insn *insn)
{
    write_result(insn, expr_resize(insn->operands[1].value, insn->width));
}

/* Returns the old value. */
static const Expr *combine(const X86Insn *insn, Operator op, const Expr *right, bool keeps_carry)
{
    const Expr *carry = has_trait(insn, X86_CARRIES)
                            ? machine_snapshot(insn->machine, x86_flags(insn->machine).carry)
                            : NULL;
    const Expr *old = x86_begin_update(insn);
    const Expr *result = expr_binary(op, old, right);
    if (carry)
        result = expr_binary(op, result, expr_resize(carry, insn->width));
    if (!has_trait(insn, X86_DISCARDS))
        x86_end_update(insn, old, result, NULL);

    X86Flags flags = op == OP_ADD || op == OP_SUB ? x86_flags_after(op, old, right, carry, result)
                                                  : x86_flags_of(result);
    if (keeps_carry)
        flags.carry = NULL;
    x86_set_flags(insn, flags, NULL);
    return old;
}

void x86_lift_binary(X86Insn *insn)
{
    combine(insn, insn->row->op, source(insn), false);
}

void x86_lift_step(X86Insn *insn)
{
    combine(insn, insn->row->op, thread_constant(insn->thread, insn->width, 1), true);
}

void x86_lift_exchange_add(X86Insn *insn)
{
    const Expr *old = combine(insn, OP_ADD, source(insn), false);
    const X86Operand *operands = insn->operands;
    bool is_one_register = operands[0].kind == X86_GENERAL &&
                           expr_equal(operands[0].value, operands[1].value) &&
                           operands[0].low_bit == operands[1].low_bit;
    if (!is_one_register)
        x86_write(insn, &operands[1], old);
}

void x86_lift_negate(X86Insn *insn)
{
    const Expr *old = x86_begin_update(insn);
    const Expr *zero = expr_constant_like(old, 0);
    const Expr *result = expr_binary(OP_SUB, zero, old);
    x86_end_update(insn, old, result, NULL);
    x86_set_flags(insn, x86_flags_after(OP_SUB, zero, old, NULL, result), NULL);
}

void x86_lift_not(X86Insn *insn)
{
    const Expr *old = x86_begin_update(insn);
    x86_end_update(insn, old, expr_not(old), NULL);
}

/* The product has overflowed unless dividing it gives the factor back; -1 times the least number
 * is the one case in which the division overflows too. */
void x86_lift_multiply(X86Insn *insn)
{
    const Expr *left = source(insn);
    const X86Operand *other = &insn->operands[insn->operand_count == 3 ? 2 : 0];
    const Expr *right = machine_snapshot(insn->machine, x86_read(insn, other, insn->width));
    const Expr *product = expr_binary(OP_MUL, left, right);
    const Expr *overflows = expr_select(
        expr_with_constant(OP_EQ, left, UINT64_MAX),
        expr_with_constant(OP_EQ, right, UINT64_C(1) << (insn->width - 1)),
        expr_binary(OP_AND, expr_is_nonzero(left),
                    expr_not(expr_binary(OP_EQ, expr_binary(OP_SDIV, product, left), right))));
    write_result(insn, product);
    x86_set_flags(insn,
                  (X86Flags){overflows, machine_undefined(insn->machine, 1),
                             machine_undefined(insn->machine, 1), overflows,
                             machine_undefined(insn->machine, 8)},
                  NULL);
}

static const Expr *top_bit(const Expr *value)
{
    return expr_with_constant(OP_SLT, value, 0);
}

static const Expr *shift_count(const X86Insn *insn)
{
    const Expr *count = insn->operand_count == 2 ? x86_read(insn, &insn->operands[1], 8)
                                                 : thread_constant(insn->thread, 8, 1);
    count = expr_with_constant(OP_AND, count, insn->width == 64 ? 63 : 31);
    return machine_snapshot(insn->machine, expr_resize(count, insn->width));
}

/* A count of zero leaves the flags alone. The overflow flag is defined for a count of one. */
void x86_lift_shift(X86Insn *insn)
{
    Operator op = insn->row->op;
    const Expr *count = shift_count(insn);
    const Expr *old = x86_begin_update(insn);
    const Expr *result = expr_binary(op, old, count);
    x86_end_update(insn, old, result, NULL);

    const Expr *one_short = expr_binary(op, old, expr_with_constant(OP_SUB, count, 1));
    X86Flags flags = x86_flags_of(result);
    flags.carry = op == OP_SHL ? top_bit(one_short) : expr_resize(one_short, 1);
    flags.overflow = expr_binary(OP_XOR, top_bit(one_short), flags.sign);
    x86_set_flags(insn, flags, expr_is_nonzero(count));
}

void x86_lift_rotate(X86Insn *insn)
{
    bool is_left = insn->row->op == OP_SHL;
    const Expr *count = shift_count(insn);
    const Expr *turn = expr_with_constant(OP_AND, count, insn->width - 1);
    const Expr *rest = expr_binary(OP_SUB, expr_constant_like(turn, insn->width), turn);
    const Expr *old = x86_begin_update(insn);
    const Expr *result = expr_binary(OP_OR, expr_binary(OP_SHL, old, is_left ? turn : rest),
                                     expr_binary(OP_LSHR, old, is_left ? rest : turn));
    x86_end_update(insn, old, result, NULL);
    x86_set_flags(insn,
                  (X86Flags){.carry = is_left ? expr_resize(result, 1) : top_bit(result),
                             .overflow = expr_binary(OP_XOR, top_bit(old), top_bit(result))},
                  expr_is_nonzero(count));
}

/* A bit number in a register is signed, and may reach far beyond an operand in memory. */
void x86_lift_bit_test(X86Insn *insn)
{
    const Expr *number = source(insn);
    X86Operand *subject = &insn->operands[0];
    if (subject->kind == X86_MEMORY && insn->operands[1].kind == X86_GENERAL) {
        const Expr *bytes = expr_with_constant(OP_ASHR, expr_resize_signed(number, 64), 3);
        subject->value =
            expr_binary(OP_ADD, subject->value,
                        expr_with_constant(OP_AND, bytes, -(uint64_t)(insn->width / 8)));
    }
    const Expr *mask = expr_binary(OP_SHL, expr_constant_like(number, 1),
                                   expr_with_constant(OP_AND, number, insn->width - 1));
    const Expr *old = x86_begin_update(insn);
    const Expr *change = has_trait(insn, X86_INVERTS) ? expr_not(mask) : mask;
    if (!has_trait(insn, X86_DISCARDS))
        x86_end_update(insn, old, expr_binary(insn->row->op, old, change), NULL);
    x86_set_flags(insn, (X86Flags){.carry = expr_is_nonzero(expr_binary(OP_AND, old, mask))}, NULL);
}

void x86_lift_exchange(X86Insn *insn)
{
    if (insn->operands[1].kind == X86_MEMORY) {
        X86Operand memory = insn->operands[1];
        insn->operands[1] = insn->operands[0];
        insn->operands[0] = memory;
    }
    insn->is_locked = insn->operands[0].kind == X86_MEMORY;
    const Expr *value = source(insn);
    const Expr *old = x86_begin_update(insn);
    x86_end_update(insn, old, value, NULL);
    x86_write(insn, &insn->operands[1], old);
}

/* On a match the accumulator is not written, so even EAX keeps the upper half of RAX. */
void x86_lift_compare_exchange(X86Insn *insn)
{
    X86Operand accumulator = x86_general(insn->machine, X86_RAX, insn->width);
    const Expr *before = machine_snapshot(insn->machine, accumulator.value);
    const Expr *expected = expr_resize(before, insn->width);
    const Expr *value = source(insn);
    const Expr *old = x86_begin_update(insn);
    const Expr *matches = expr_binary(OP_EQ, expected, old);
    x86_end_update(insn, old, value, matches);
    x86_set_flags(insn,
                  x86_flags_after(OP_SUB, expected, old, NULL, expr_binary(OP_SUB, expected, old)),
                  NULL);

    const Expr *rest = before;
    if (insn->width == 32)
        rest = expr_select(matches, before, expr_constant_like(before, 0));
    machine_assign(insn->machine, accumulator.value, expr_insert(rest, old, 0));
}

void x86_lift_set(X86Insn *insn)
{
    write_result(insn, expr_resize(insn->condition, 8));
}

void x86_lift_conditional_move(X86Insn *insn)
{
    const Expr *value = source(insn);
    write_result(
        insn, expr_select(insn->condition, value, x86_read(insn, &insn->operands[0], insn->width)));
}
