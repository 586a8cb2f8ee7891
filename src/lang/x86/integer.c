#include "lang/x86/decoder.h"

static bool has_trait(const X86Insn *insn, X86Trait trait)
{
    return insn->row->traits & trait;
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
    combine(insn, insn->row->op, x86_source(insn), false);
}

void x86_lift_step(X86Insn *insn)
{
    combine(insn, insn->row->op, thread_constant(insn->thread, insn->width, 1), true);
}

void x86_lift_exchange_add(X86Insn *insn)
{
    const Expr *old = combine(insn, OP_ADD, x86_source(insn), false);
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

void x86_lift_exchange(X86Insn *insn)
{
    if (insn->operands[1].kind == X86_MEMORY) {
        X86Operand memory = insn->operands[1];
        insn->operands[1] = insn->operands[0];
        insn->operands[0] = memory;
    }
    insn->is_locked = insn->operands[0].kind == X86_MEMORY;
    const Expr *value = x86_source(insn);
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
    const Expr *value = x86_source(insn);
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
    const Expr *value = x86_source(insn);
    write_result(
        insn, expr_select(insn->condition, value, x86_read(insn, &insn->operands[0], insn->width)));
}
