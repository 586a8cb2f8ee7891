#include "lang/x86/decoder.h"

#include "program/bits.h"

static bool is_signed(const X86Insn *insn)
{
    return insn->row->traits & X86_SIGNED;
}

/* The upper half of `low`, once extended to twice its width. */
static const Expr *extension(const X86Insn *insn, const Expr *low)
{
    return is_signed(insn) ? expr_with_constant(OP_ASHR, low, insn->width - 1)
                           : expr_constant_like(low, 0);
}

/* What goes with the accumulator to make a number of twice its width: AH, or else RDX. */
static X86Operand upper_accumulator(const X86Insn *insn)
{
    X86Operand upper =
        x86_general(insn->machine, insn->width == 8 ? X86_RAX : X86_RDX, insn->width);
    upper.low_bit = insn->width == 8 ? 8 : 0;
    return upper;
}

static const Expr *copy_of(const X86Insn *insn, const X86Operand *operand)
{
    return machine_snapshot(insn->machine, x86_read(insn, operand, insn->width));
}

static const Expr *high_product(const X86Insn *insn, const Expr *left, const Expr *right)
{
    if (insn->width == 64)
        return expr_high_product(left, right, is_signed(insn));
    const Expr *(*widen)(const Expr *, unsigned) =
        is_signed(insn) ? expr_resize_signed : expr_resize;
    return expr_extract(expr_binary(OP_MUL, widen(left, 64), widen(right, 64)), insn->width,
                        insn->width);
}

/* With one operand, the accumulator is the other factor and takes the whole product. */
void x86_lift_multiply(X86Insn *insn)
{
    unsigned count = insn->operand_count;
    X86Operand accumulator = x86_general(insn->machine, X86_RAX, insn->width);
    const Expr *left = copy_of(insn, count == 1 ? &accumulator : &insn->operands[count - 2]);
    const Expr *right = copy_of(insn, &insn->operands[count - 1]);
    const Expr *low = expr_binary(OP_MUL, left, right);
    const Expr *high = high_product(insn, left, right);
    x86_write(insn, count == 1 ? &accumulator : &insn->operands[0], low);
    if (count == 1) {
        X86Operand upper = upper_accumulator(insn);
        x86_write(insn, &upper, high);
    }
    X86Flags flags = x86_undefined_flags(insn->machine);
    flags.carry = flags.overflow = expr_not(expr_binary(OP_EQ, high, extension(insn, low)));
    x86_set_flags(insn, flags, NULL);
}

void x86_lift_divide(X86Insn *insn)
{
    X86Operand lower = x86_general(insn->machine, X86_RAX, insn->width);
    X86Operand upper = upper_accumulator(insn);
    const Expr *dividend = copy_of(insn, &lower);
    const Expr *divisor = copy_of(insn, &insn->operands[0]);
    const Expr *is_wide =
        expr_not(expr_binary(OP_EQ, copy_of(insn, &upper), extension(insn, dividend)));
    x86_unsupported_if(insn->machine, is_wide,
                       "a dividend that needs two registers is not modelled");

    x86_fault_if(insn->machine, expr_is_zero(divisor), "a division by zero traps");
    if (is_signed(insn))
        x86_fault_if(
            insn->machine,
            expr_binary(OP_AND, expr_with_constant(OP_EQ, divisor, UINT64_MAX),
                        expr_with_constant(OP_EQ, dividend, UINT64_C(1) << (insn->width - 1))),
            "a division that overflows traps");
    x86_write(insn, &lower, expr_binary(is_signed(insn) ? OP_SDIV : OP_UDIV, dividend, divisor));
    x86_write(insn, &upper, expr_binary(is_signed(insn) ? OP_SREM : OP_UREM, dividend, divisor));
    x86_set_flags(insn, x86_undefined_flags(insn->machine), NULL);
}
