/* Shifts, and the instructions that test, count and rearrange bits. */
#include "lang/x86/decoder.h"

#include "program/bits.h"

static const Expr *top_bit(const Expr *value)
{
    return expr_with_constant(OP_SLT, value, 0);
}

static const Expr *shift_count(const X86Insn *insn)
{
    const Expr *count = insn->operand_count > 1
                            ? x86_read(insn, &insn->operands[insn->operand_count - 1], 8)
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

/* SHLX and its kin. */
void x86_lift_quiet_shift(X86Insn *insn)
{
    const Expr *count = expr_with_constant(OP_AND, x86_read(insn, &insn->operands[2], insn->width),
                                           insn->width - 1);
    x86_write(insn, &insn->operands[0], expr_binary(insn->row->op, x86_source(insn), count));
}

/* SHLD and SHRD. GCC leaves out the count if it is CL. */
void x86_lift_double_shift(X86Insn *insn)
{
    Operator op = insn->row->op;
    if (insn->width < 32)
        asm_unsupported(insn->machine->statement, "a double shift of 16 bits is not modelled");
    if (insn->operand_count == 2)
        insn->operands[insn->operand_count++] = x86_general(insn->machine, X86_RCX, 8);
    const Expr *count = shift_count(insn);
    const Expr *rest = expr_binary(OP_SUB, expr_constant_like(count, insn->width), count);
    const Expr *fill = expr_binary(op == OP_SHL ? OP_LSHR : OP_SHL, x86_source(insn), rest);
    const Expr *old = x86_begin_update(insn);
    const Expr *result = expr_binary(OP_OR, expr_binary(op, old, count), fill);
    x86_end_update(insn, old, result, NULL);

    const Expr *one_short = expr_binary(op, old, expr_with_constant(OP_SUB, count, 1));
    X86Flags flags = x86_flags_of(result);
    flags.carry = op == OP_SHL ? top_bit(one_short) : expr_resize(one_short, 1);
    flags.overflow = expr_binary(OP_XOR, top_bit(old), flags.sign);
    x86_set_flags(insn, flags, expr_is_nonzero(count));
}

/* RORX. */
void x86_lift_quiet_rotate(X86Insn *insn)
{
    const Expr *count = shift_count(insn);
    x86_write(insn, &insn->operands[0],
              expr_rotate_left(x86_source(insn),
                               expr_binary(OP_SUB, expr_constant_like(count, 0), count)));
}

void x86_lift_rotate(X86Insn *insn)
{
    bool is_left = insn->row->op == OP_SHL;
    const Expr *count = shift_count(insn);
    const Expr *old = x86_begin_update(insn);
    const Expr *result = expr_rotate_left(
        old, is_left ? count : expr_binary(OP_SUB, expr_constant_like(count, 0), count));
    x86_end_update(insn, old, result, NULL);
    x86_set_flags(insn,
                  (X86Flags){.carry = is_left ? expr_resize(result, 1) : top_bit(result),
                             .overflow = expr_binary(OP_XOR, top_bit(old), top_bit(result))},
                  expr_is_nonzero(count));
}

/* A bit number in a register is signed, and may reach far beyond an operand in memory. */
void x86_lift_bit_test(X86Insn *insn)
{
    const Expr *number = x86_source(insn);
    X86Operand *subject = &insn->operands[0];
    if (subject->kind == X86_MEMORY && insn->operands[1].kind == X86_GENERAL) {
        const Expr *bytes =
            expr_with_constant(OP_ASHR, expr_resize_signed(number, subject->value->width), 3);
        subject->value =
            expr_binary(OP_ADD, subject->value,
                        expr_with_constant(OP_AND, bytes, -(uint64_t)(insn->width / 8)));
    }
    const Expr *mask = expr_binary(OP_SHL, expr_constant_like(number, 1),
                                   expr_with_constant(OP_AND, number, insn->width - 1));
    const Expr *old = x86_begin_update(insn);
    const Expr *change = insn->row->traits & X86_INVERTS ? expr_not(mask) : mask;
    if (!(insn->row->traits & X86_DISCARDS))
        x86_end_update(insn, old, expr_binary(insn->row->op, old, change), NULL);
    x86_set_flags(insn, (X86Flags){.carry = expr_is_nonzero(expr_binary(OP_AND, old, mask))}, NULL);
}

void x86_lift_count(X86Insn *insn)
{
    const Expr *value = x86_source(insn);
    const Expr *count = machine_snapshot(insn->machine, insn->row->count(value));
    X86Flags flags = x86_undefined_flags(insn->machine);
    flags.zero = expr_is_zero(count);
    flags.carry = expr_with_constant(OP_EQ, count, insn->width);
    if (insn->row->count == expr_count_ones)
        flags.carry = thread_constant(insn->thread, 1, 0);
    x86_set_flags(insn, flags, NULL);
    x86_write(insn, &insn->operands[0], count);
}

/* With no bit set, the destination stays as it was; compilers rely on that. "rep bsf" is BSF on
 * some processors and TZCNT on others, so then neither that case nor the flags can be relied on. */
void x86_lift_bit_scan(X86Insn *insn)
{
    const Expr *value = x86_source(insn);
    const Expr *index = insn->row->count(value);
    if (insn->row->count == expr_leading_zeros)
        index = expr_with_constant(OP_XOR, index, insn->width - 1);
    const Expr *otherwise = x86_read(insn, &insn->operands[0], insn->width);
    X86Flags flags = x86_undefined_flags(insn->machine);
    if (insn->machine->statement->prefix)
        otherwise = expr_select(machine_undefined(insn->machine, 1), otherwise, index);
    else
        flags.zero = expr_is_zero(value);
    x86_set_flags(insn, flags, NULL);
    x86_write(insn, &insn->operands[0], expr_select(expr_is_zero(value), otherwise, index));
}

void x86_lift_swap_bytes(X86Insn *insn)
{
    x86_write(insn, &insn->operands[0],
              expr_swap_bytes(x86_read(insn, &insn->operands[0], insn->width)));
}

void x86_lift_and_not(X86Insn *insn)
{
    const Expr *result = expr_binary(OP_AND, expr_not(x86_source(insn)),
                                     x86_read(insn, &insn->operands[2], insn->width));
    x86_set_flags(insn, x86_flags_of(result), NULL);
    x86_write(insn, &insn->operands[0], result);
}

void x86_lift_move_swapped(X86Insn *insn)
{
    x86_write(insn, &insn->operands[0], expr_swap_bytes(x86_source(insn)));
}

/* BLSR and BLSMSK combine a number with one less, and BLSI with the inverse of that. */
void x86_lift_lowest_bit(X86Insn *insn)
{
    const Expr *value = x86_source(insn);
    const Expr *less = expr_with_constant(OP_SUB, value, 1);
    bool isolates = x86_has_trait(insn, X86_INVERTS);
    const Expr *result = expr_binary(insn->row->op, value, isolates ? expr_not(less) : less);
    X86Flags flags = x86_flags_of(result);
    flags.carry = isolates ? expr_is_nonzero(value) : expr_is_zero(value);
    x86_set_flags(insn, flags, NULL);
    x86_write(insn, &insn->operands[0], result);
}

void x86_lift_zero_high_bits(X86Insn *insn)
{
    const Expr *kept = expr_resize(x86_read(insn, &insn->operands[2], 8), insn->width);
    const Expr *high = expr_binary(OP_SHL, expr_constant_like(kept, ALL_ONES), kept);
    const Expr *result = expr_binary(OP_AND, x86_source(insn), expr_not(high));
    X86Flags flags = x86_flags_of(result);
    flags.carry = expr_is_zero(high);
    x86_set_flags(insn, flags, NULL);
    x86_write(insn, &insn->operands[0], result);
}
