#include "lang/x86/decoder.h"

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
    unsigned width = insn->row->source_width ? insn->row->source_width : operand->width;
    if (!width || width > 32)
        scanner_fail(&insn->machine->statement->operands,
                     "the source must be a byte, a word or a dword");
    const Expr *value = x86_read(insn, operand, CLAMP(width, 8, 32));
    return x86_has_trait(insn, X86_SIGNED) ? expr_resize_signed(value, insn->width)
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
    const Expr *carry = x86_has_trait(insn, X86_CARRIES)
                            ? machine_snapshot(insn->machine, x86_flags(insn->machine).carry)
                            : NULL;
    const Expr *old = x86_begin_update(insn);
    const Expr *result = expr_binary(op, old, right);
    if (carry)
        result = expr_binary(op, result, expr_resize(carry, insn->width));
    if (!x86_has_trait(insn, X86_DISCARDS))
        x86_end_update(insn, old, result, NULL);

    X86Flags flags = op == OP_ADD || op == OP_SUB ? x86_flags_after(op, old, right, carry, result)
                                                  : x86_flags_of(result);
    if (keeps_carry)
        flags.carry = NULL;
    x86_set_flags(insn, flags, NULL);
    return old;
}

/* The low bits of the stack pointer are known, so rounding it down is a subtraction, and what is
 * then addressed by it can be followed. */
static bool realigns_stack(const X86Insn *insn)
{
    Machine *machine = insn->machine;
    const X86Operand *operands = insn->operands;
    if (!machine->call || insn->row->op != OP_AND || x86_has_trait(insn, X86_DISCARDS) ||
        insn->width != machine_word_bits(machine) || operands[0].kind != X86_GENERAL ||
        operands[0].value != thread_find_register(insn->thread, machine->stack_pointer) ||
        operands[1].value->op != OP_CONSTANT || operands[1].kind != X86_IMMEDIATE)
        return false;
    Bits cleared = ~operands[1].value->value & width_mask(insn->width);
    if (cleared >= machine->abi->stack_alignment)
        return false;
    const Expr *offset = expr_with_constant(
        OP_SUB, machine_stack_offset(machine, operands[0].value), machine->abi->pushed_bytes);
    write_result(
        insn, expr_binary(OP_SUB, operands[0].value, expr_with_constant(OP_AND, offset, cleared)));
    x86_set_flags(insn, x86_flags_of(operands[0].value), NULL);
    return true;
}

void x86_lift_binary(X86Insn *insn)
{
    if (!realigns_stack(insn))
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
    if (insn->width == 32 && before->width > 32)
        rest = expr_select(matches, before, expr_constant_like(before, 0));
    machine_assign(insn->machine, accumulator.value,
                   expr_insert(rest, expr_resize(old, MIN(old->width, rest->width)), 0));
}

static const Expr *read_pair(const X86Insn *insn, X86Register high, X86Register low)
{
    X86Operand halves[] = {x86_general(insn->machine, high, insn->width / 2),
                           x86_general(insn->machine, low, insn->width / 2)};
    return machine_snapshot(insn->machine,
                            expr_concat(x86_read(insn, &halves[0], insn->width / 2),
                                        x86_read(insn, &halves[1], insn->width / 2)));
}

/* CMPXCHG8B and CMPXCHG16B, which change only the zero flag. */
void x86_lift_compare_exchange_pair(X86Insn *insn)
{
    unsigned half = insn->width / 2;
    if (half == 64)
        x86_require_alignment(insn, insn->operands[0].value, insn->width / 8);
    const Expr *expected = read_pair(insn, X86_RDX, X86_RAX);
    const Expr *value = read_pair(insn, X86_RCX, X86_RBX);
    const Expr *old = x86_begin_update(insn);
    const Expr *matches = expr_binary(OP_EQ, expected, old);
    x86_end_update(insn, old, value, matches);
    x86_set_flags(insn, (X86Flags){.zero = matches}, NULL);
    for (unsigned i = 0; i < 2; i++) {
        const Expr *reg = x86_word(insn->machine, i ? X86_RDX : X86_RAX);
        const Expr *found = expr_resize(expr_extract(old, i * half, half), reg->width);
        machine_assign(insn->machine, reg,
                       reg->width > half ? expr_select(matches, reg, found) : found);
    }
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
