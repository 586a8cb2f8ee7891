/* The scalar part of SSE, which floating-point atomics are computed with. */
#include "lang/x86/decoder.h"

static const Expr *scalar(const X86Insn *insn, unsigned index)
{
    return x86_read(insn, &insn->operands[index], insn->width);
}

void x86_fold_vex_source(X86Insn *insn)
{
    X86Operand *operands = insn->operands;
    for (unsigned i = 2; i < insn->operand_count; i++) {
        if (operands[i].kind != X86_XMM)
            continue;
        operands[i].value = machine_snapshot(insn->machine, operands[i].value);
        operands[i].high = machine_snapshot(insn->machine, operands[i].high);
    }
    machine_assign(insn->machine, operands[0].value, operands[1].value);
    machine_assign(insn->machine, operands[0].high, operands[1].high);
    insn->operand_count--;
    for (unsigned i = 1; i < insn->operand_count; i++)
        operands[i] = operands[i + 1];
}

/* Clears the rest of an XMM register. */
static void write_alone(const X86Insn *insn, const Expr *value)
{
    const X86Operand *destination = &insn->operands[0];
    if (destination->kind != X86_XMM) {
        x86_write(insn, destination, value);
        return;
    }
    machine_assign(insn->machine, destination->value, expr_resize(value, 64));
    machine_assign(insn->machine, destination->high, thread_constant(insn->thread, 64, 0));
}

/* MOVD and MOVQ. Assemblers take either name with a 64-bit general register. */
void x86_lift_move_bits(X86Insn *insn)
{
    unsigned width = insn->width;
    for (unsigned i = 0; i < 2; i++)
        width = MAX(width, MIN(insn->operands[i].width, 64));
    for (unsigned i = 0; i < 2; i++) {
        const X86Operand *operand = &insn->operands[i];
        if (operand->kind == X86_GENERAL ? operand->width != width
                                         : i == 0 && operand->kind == X86_IMMEDIATE) {
            scanner_fail_at(&insn->machine->statement->operands, ERROR_INPUT, insn->position,
                            "expected a %u-bit register, or memory", width);
            return;
        }
    }
    write_alone(insn, x86_read(insn, &insn->operands[1], width));
}

void x86_lift_move_scalar(X86Insn *insn)
{
    if (insn->operands[1].kind == X86_MEMORY)
        write_alone(insn, scalar(insn, 1));
    else
        x86_write(insn, &insn->operands[0], scalar(insn, 1));
}

void x86_lift_float_binary(X86Insn *insn)
{
    x86_write(insn, &insn->operands[0],
              expr_binary(insn->row->op, scalar(insn, 0), scalar(insn, 1)));
}

/* Unlike fmin and fmax, these give the source whenever the comparison is false: for two zeros, and
 * for a NaN on either side. */
void x86_lift_float_extreme(X86Insn *insn)
{
    const Expr *own = scalar(insn, 0);
    const Expr *other = scalar(insn, 1);
    const Expr *keeps = insn->row->traits & X86_INVERTS ? expr_binary(OP_FLT, other, own)
                                                        : expr_binary(OP_FLT, own, other);
    x86_write(insn, &insn->operands[0], expr_select(keeps, own, other));
}

static const Expr *are_unordered(const Expr *left, const Expr *right)
{
    return expr_binary(OP_OR, expr_is_nan(left), expr_is_nan(right));
}

/* A row without an operator tests for NaN. */
void x86_lift_float_mask(X86Insn *insn)
{
    const Expr *left = scalar(insn, 0);
    const Expr *right = scalar(insn, 1);
    const Expr *holds = operator_is_comparison(insn->row->op)
                            ? expr_binary(insn->row->op, left, right)
                            : are_unordered(left, right);
    if (insn->row->traits & X86_INVERTS)
        holds = expr_not(holds);
    x86_write(insn, &insn->operands[0], expr_resize_signed(holds, insn->width));
}

X86Flags x86_float_flags(const Expr *left, const Expr *right)
{
    const Expr *unordered = are_unordered(left, right);
    const Expr *clear = expr_constant_like(unordered, 0);
    return (X86Flags){expr_binary(OP_OR, unordered, expr_binary(OP_FLT, left, right)),
                      expr_binary(OP_OR, unordered, expr_binary(OP_FEQ, left, right)), clear, clear,
                      expr_resize(expr_not(unordered), 8)};
}

void x86_lift_float_compare(X86Insn *insn)
{
    const Expr *left = scalar(insn, 0);
    x86_set_flags(insn, x86_float_flags(left, scalar(insn, 1)), NULL);
}

void x86_lift_float_convert(X86Insn *insn)
{
    const Expr *value = x86_read(insn, &insn->operands[1], insn->row->source_width);
    x86_write(insn, &insn->operands[0], expr_float_convert(value, insn->width));
}

/* Exceptions are ignored, so their flags may be anything, and their masks do not matter. */
enum { MXCSR_FLAGS = 0x3f, MXCSR_MASKS = 0x1f80 };

static const Expr *mxcsr(const X86Insn *insn)
{
    return machine_register(insn->machine, "mxcsr", 32);
}

void x86_lift_store_mxcsr(X86Insn *insn)
{
    const Expr *flags =
        expr_with_constant(OP_AND, machine_undefined(insn->machine, 32), MXCSR_FLAGS);
    x86_write(insn, &insn->operands[0], expr_binary(OP_XOR, mxcsr(insn), flags));
}

void x86_lift_load_mxcsr(X86Insn *insn)
{
    const Expr *value = x86_read(insn, &insn->operands[0], 32);
    const Expr *changed = expr_with_constant(OP_AND, expr_binary(OP_XOR, value, mxcsr(insn)),
                                             ~(Bits)(MXCSR_FLAGS | MXCSR_MASKS));
    x86_unsupported_if(insn->machine, expr_is_nonzero(changed),
                       "a change to the rounding of floats is not modelled");
    machine_assign(insn->machine, mxcsr(insn), value);
}
