#include "lang/x86/decoder.h"

X86Flags x86_flags(Machine *machine)
{
    return (X86Flags){
        machine_register(machine, "flag C", 1), machine_register(machine, "flag Z", 1),
        machine_register(machine, "flag S", 1), machine_register(machine, "flag O", 1),
        machine_register(machine, "parity byte", 8)};
}

static void set_flag(const X86Insn *insn, const Expr *flag, const Expr *value, const Expr *when)
{
    if (value)
        emit_assign(insn->thread, insn->position, flag,
                    when ? expr_select(when, value, flag) : value);
}

void x86_set_flags(const X86Insn *insn, X86Flags flags, const Expr *when)
{
    X86Flags registers = x86_flags(insn->machine);
    set_flag(insn, registers.carry, flags.carry, when);
    set_flag(insn, registers.zero, flags.zero, when);
    set_flag(insn, registers.sign, flags.sign, when);
    set_flag(insn, registers.overflow, flags.overflow, when);
    set_flag(insn, registers.parity_byte, flags.parity_byte, when);
}

X86Flags x86_undefined_flags(Machine *machine)
{
    const Expr *bits = machine_undefined(machine, 16);
    return (X86Flags){expr_extract(bits, 8, 1), expr_extract(bits, 9, 1), expr_extract(bits, 10, 1),
                      expr_extract(bits, 11, 1), expr_resize(bits, 8)};
}

X86Flags x86_flags_of(const Expr *result)
{
    const Expr *clear = expr_constant(result->arena, 1, 0);
    return (X86Flags){clear, expr_is_zero(result), expr_with_constant(OP_SLT, result, 0), clear,
                      expr_resize(result, 8)};
}

/* Whether `left` is below `right`, or equal to it with a carry. */
static const Expr *is_below(Operator less, const Expr *left, const Expr *right, const Expr *carry)
{
    const Expr *below = expr_binary(less, left, right);
    return carry ? expr_select(expr_binary(OP_EQ, left, right), carry, below) : below;
}

X86Flags x86_flags_after(Operator op, const Expr *left, const Expr *right, const Expr *carry,
                         const Expr *result)
{
    X86Flags flags = x86_flags_of(result);
    if (op == OP_SUB) {
        flags.carry = is_below(OP_ULT, left, right, carry);
        flags.overflow = expr_binary(OP_XOR, flags.sign, is_below(OP_SLT, left, right, carry));
        flags.zero = carry ? flags.zero : expr_binary(OP_EQ, left, right);
    } else {
        flags.carry = is_below(OP_ULT, result, left, carry);
        flags.overflow = expr_binary(OP_XOR, is_below(OP_SLT, result, left, carry),
                                     expr_with_constant(OP_SLT, right, 0));
    }
    return flags;
}

static const Expr *has_even_parity(const Expr *byte)
{
    for (unsigned bits = 4; bits > 0; bits /= 2)
        byte = expr_binary(OP_XOR, expr_extract(byte, bits, bits), expr_resize(byte, bits));
    return expr_not(byte);
}

const Expr *x86_condition(Machine *machine, const char *name)
{
    X86Flags flags = x86_flags(machine);
    const Expr *below_or_equal = expr_binary(OP_OR, flags.carry, flags.zero);
    const Expr *less = expr_binary(OP_XOR, flags.sign, flags.overflow);
    const Expr *less_or_equal = expr_binary(OP_OR, less, flags.zero);
    /* "lt" and "gt" are herd's spellings, and "u" is the x87's. */
    const struct Condition {
        const char *name;
        const Expr *holds;
    } conditions[] = {
        {"e", flags.zero},
        {"z", flags.zero},
        {"b", flags.carry},
        {"c", flags.carry},
        {"ae", expr_not(flags.carry)},
        {"be", below_or_equal},
        {"a", expr_not(below_or_equal)},
        {"l", less},
        {"lt", less},
        {"ge", expr_not(less)},
        {"le", less_or_equal},
        {"g", expr_not(less_or_equal)},
        {"gt", expr_not(less_or_equal)},
        {"s", flags.sign},
        {"o", flags.overflow},
        {"p", has_even_parity(flags.parity_byte)},
        {"u", has_even_parity(flags.parity_byte)},
    };
    bool is_negated = name[0] == 'n';
    const struct Condition *condition = ASM_FIND_ROW(conditions, name + is_negated);
    if (!condition)
        return NULL;
    return is_negated ? expr_not(condition->holds) : condition->holds;
}
