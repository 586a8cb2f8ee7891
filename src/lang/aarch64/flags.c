#include "lang/aarch64/decoder.h"

A64Flags a64_flags(Machine *machine)
{
    return (A64Flags){
        machine_register(machine, "flag N", 1), machine_register(machine, "flag Z", 1),
        machine_register(machine, "flag C", 1), machine_register(machine, "flag V", 1)};
}

void a64_set_flags(const A64Insn *insn, A64Flags flags)
{
    A64Flags registers = a64_flags(insn->machine);
    emit_assign(insn->thread, insn->position, registers.negative, flags.negative);
    emit_assign(insn->thread, insn->position, registers.zero, flags.zero);
    emit_assign(insn->thread, insn->position, registers.carry, flags.carry);
    emit_assign(insn->thread, insn->position, registers.overflow, flags.overflow);
}

A64Flags a64_flags_after(Operator op, const Expr *left, const Expr *right)
{
    const Expr *result = expr_binary(op, left, right);
    const Expr *negative = expr_with_constant(OP_SLT, result, 0);
    if (op == OP_SUB)
        return (A64Flags){negative, expr_binary(OP_EQ, left, right),
                          expr_not(expr_binary(OP_ULT, left, right)),
                          expr_binary(OP_XOR, negative, expr_binary(OP_SLT, left, right))};
    if (op == OP_ADD)
        return (A64Flags){negative, expr_is_zero(result), expr_binary(OP_ULT, result, left),
                          expr_binary(OP_XOR, expr_binary(OP_SLT, result, left),
                                      expr_with_constant(OP_SLT, right, 0))};
    /* The flags are one register to the memory model, so even a cleared one has the dependency. */
    const Expr *cleared = expr_binary(OP_XOR, negative, negative);
    return (A64Flags){negative, expr_is_zero(result), cleared, cleared};
}

const Expr *a64_condition(A64Flags flags, const char *name)
{
    const Expr *less = expr_binary(OP_XOR, flags.negative, flags.overflow);
    const struct {
        const char *name;
        const char *opposite;
        const Expr *holds;
    } conditions[] = {
        {"eq", "ne", flags.zero},
        {"cs", "cc", flags.carry},
        {"hs", "lo", flags.carry},
        {"mi", "pl", flags.negative},
        {"vs", "vc", flags.overflow},
        {"hi", "ls", expr_binary(OP_AND, flags.carry, expr_not(flags.zero))},
        {"lt", "ge", less},
        {"le", "gt", expr_binary(OP_OR, less, flags.zero)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(conditions); i++) {
        if (g_str_equal(name, conditions[i].name))
            return conditions[i].holds;
        if (g_str_equal(name, conditions[i].opposite))
            return expr_not(conditions[i].holds);
    }
    return g_str_equal(name, "al") ? expr_constant_like(flags.zero, 1) : NULL;
}

/* An alias such as CSET or CINC changes its operand when the condition holds, and the instruction
 * that it stands for when it does not. */
void a64_lift_select(A64Insn *insn)
{
    const A64Row *row = insn->row;
    const Expr *changed = insn->operands[2].value;
    if (row->inverts)
        changed = expr_not(changed);
    if (row->increments)
        changed = expr_with_constant(OP_ADD, changed, 1);
    bool is_alias = row->operands[2] == '0' || row->operands[2] == '=';
    const Expr *keeps = is_alias ? expr_not(insn->operands[3].value) : insn->operands[3].value;
    a64_write(insn, insn->operands[0].reg, expr_pick(keeps, insn->operands[1].value, changed));
}

void a64_lift_conditional_compare(A64Insn *insn)
{
    const Expr *holds = emit_snapshot(insn->thread, insn->position, insn->operands[3].value);
    A64Flags flags =
        a64_flags_after(insn->row->op, insn->operands[0].value, insn->operands[1].value);
    const Expr **each[] = {&flags.overflow, &flags.carry, &flags.zero, &flags.negative};
    for (unsigned bit = 0; bit < G_N_ELEMENTS(each); bit++) {
        const Expr *otherwise = thread_constant(insn->thread, 1, insn->operands[2].number >> bit);
        *each[bit] = expr_pick(holds, *each[bit], otherwise);
    }
    a64_set_flags(insn, flags);
}

void a64_lift_float_compare(A64Insn *insn)
{
    Scanner *scanner = &insn->statement->operands;
    const Expr *left = insn->operands[0].value;
    const Expr *right = insn->operands[1].value;
    if (right->width != left->width) {
        scanner_fail_at(scanner, ERROR_INPUT, insn->position, "the operands differ in size");
        return;
    }
    const Expr *less = expr_binary(OP_FLT, left, right);
    a64_set_flags(insn, (A64Flags){less, expr_binary(OP_FEQ, left, right), expr_not(less),
                                   expr_binary(OP_OR, expr_is_nan(left), expr_is_nan(right))});
}
