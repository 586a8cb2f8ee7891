/* Arithmetic on values of which some bits may be undefined. Those spread bit by bit through what
 * picks out and puts together fields, and otherwise make all of the result undefined. */
#include "explore/run/interpreter.h"

#include "program/arithmetic.h"
#include "program/math_functions.h"

#include <math.h>

static Datum with_undefined(Bits bits, Bits undefined)
{
    return (Datum){bits & ~undefined, undefined};
}

static Datum operate(Operator op, unsigned width, unsigned operand_width, Datum left, Datum right)
{
    Bits bits = operator_apply(op, width, operand_width, left.bits, right.bits);
    Bits either = left.undefined | right.undefined;
    if (!either)
        return (Datum){bits};
    switch (op) {
    case OP_AND:
        return with_undefined(bits, (left.bits | left.undefined) & (right.bits | right.undefined) &
                                        either);
    case OP_OR:
        return with_undefined(bits, either & ~bits);
    case OP_XOR:
        return with_undefined(bits, either);
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_TRUNC:
        if (!right.undefined)
            return with_undefined(
                bits, operator_apply(op, width, operand_width, left.undefined, right.bits));
        break;
    case OP_EQ:
        if ((left.bits ^ right.bits) & ~either)
            return (Datum){0};
        break;
    default:
        break;
    }
    return (Datum){0, width_mask(width)};
}

static Datum select_from(Datum condition, Datum if_true, Datum if_false, unsigned width)
{
    return condition.undefined ? (Datum){0, width_mask(width)}
           : condition.bits    ? if_true
                               : if_false;
}

Datum compute_formula(const Expr *formula, const Datum *operands)
{
    if (formula->op == OP_CONSTANT)
        return (Datum){formula->value};
    if (formula->op == OP_VARIABLE)
        return operands[(size_t)formula->value];
    Datum values[3] = {0};
    for (unsigned i = 0; i < operator_arity(formula->op); i++)
        values[i] = compute_formula(formula->operands[i], operands);
    if (formula->op == OP_SELECT)
        return select_from(values[0], values[1], values[2], formula->width);
    return operate(formula->op, formula->width, formula->operands[0]->width, values[0], values[1]);
}

static Datum to_float(const CodeOp *op, Bits bits)
{
    SignedBits number = signed_bits(bits, op->operand_width);
    bool is_signed = op->flags & CODE_IS_SIGNED;
    /* Going through a double could round twice. */
    if (op->width == 32)
        return (Datum){float_to_bits(is_signed ? (float)number : (float)bits, op->width)};
    return (Datum){float_to_bits(is_signed ? (double)number : (double)bits, op->width)};
}

static Datum from_float(const CodeOp *op, Bits bits)
{
    double number = trunc(float_from_bits((uint64_t)bits, op->operand_width));
    bool is_signed = op->flags & CODE_IS_SIGNED;
    double limit = ldexp(1, (int)op->width - is_signed);
    if (op->flags & CODE_SATURATES && number >= limit)
        return (Datum){width_mask(op->width - is_signed)};
    if (op->flags & CODE_SATURATES)
        number = isnan(number) ? 0 : MAX(number, is_signed ? -limit : 0);
    if (!(number < limit && number >= (is_signed ? -limit : 0)))
        return (Datum){0, width_mask(op->width)};
    return (Datum){(is_signed ? (Bits)(SignedBits)number : (Bits)number) & width_mask(op->width)};
}

static Datum call_math(const CodeOp *op, const Datum *operands)
{
    const MathFunction *function = &math_functions[op->target];
    if (operands[0].undefined || (function->binary && operands[1].undefined))
        return (Datum){0, width_mask(op->width)};
    double first = float_from_bits((uint64_t)operands[0].bits, op->width);
    double second = float_from_bits((uint64_t)operands[1].bits, op->width);
    return (Datum){float_to_bits(
        function->binary ? function->binary(first, second) : function->unary(first), op->width)};
}

Datum compute_operation(const CodeOp *op, const Datum *operands)
{
    switch (op->kind) {
    case CODE_OPERATE:
        return operate(op->operator, op->width, op->operand_width, operands[0], operands[1]);
    case CODE_FORMULA:
        return compute_formula(op->formula, operands);
    case CODE_SELECT:
        return select_from(operands[0], operands[1], operands[2], op->width);
    case CODE_MATH:
        return call_math(op, operands);
    case CODE_TO_FLOAT:
    case CODE_FROM_FLOAT:
        if (operands[0].undefined)
            return (Datum){0, width_mask(op->width)};
        return (op->kind == CODE_TO_FLOAT ? to_float : from_float)(op, operands[0].bits);
    default:
        return op->flags & CODE_ZEROES ? (Datum){operands[0].bits} : operands[0];
    }
}
