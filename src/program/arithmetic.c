#include "program/arithmetic.h"

#include <math.h>

static int fraction_bits(unsigned width)
{
    return width == 16 ? 10 : width == 32 ? 23 : 52;
}

/* All ones in the exponent field: that of infinities and NaNs. */
static int special_exponent(unsigned width)
{
    return (1 << ((int)width - 1 - fraction_bits(width))) - 1;
}

double float_from_bits(uint64_t bits, unsigned width)
{
    int precision = fraction_bits(width);
    int special = special_exponent(width);
    int exponent = (int)(bits >> precision) & special;
    double fraction = (double)(bits & width_mask((unsigned)precision));
    double magnitude = fraction == 0 ? INFINITY : NAN;
    if (exponent != special)
        magnitude = ldexp(exponent > 0 ? fraction + ldexp(1, precision) : fraction,
                          MAX(exponent, 1) - special / 2 - precision);
    return (bits >> (width - 1)) & 1 ? -magnitude : magnitude;
}

uint64_t float_to_bits(double value, unsigned width)
{
    int precision = fraction_bits(width);
    int special = special_exponent(width);
    uint64_t infinity = (uint64_t)special << precision;
    if (isnan(value))
        return infinity | UINT64_C(1) << (precision - 1);
    uint64_t sign = (uint64_t)(signbit(value) != 0) << (width - 1);
    if (value == 0)
        return sign;
    if (isinf(value) || ilogb(value) > special / 2)
        return sign | infinity;

    /* The significand's leading one, and any carry from rounding, add into the exponent field. */
    int exponent = MAX(ilogb(value), 1 - special / 2);
    uint64_t significand = (uint64_t)nearbyint(ldexp(fabs(value), precision - exponent));
    return sign | (((uint64_t)(exponent + special / 2 - 1) << precision) + significand);
}

/* A double has more than twice the precision of the narrower formats, so rounding through it
 * gives the correctly rounded result. */
static uint64_t apply_floating(Operator op, unsigned width, double left, double right)
{
    switch (op) {
    case OP_FADD:
        return float_to_bits(left + right, width);
    case OP_FSUB:
        return float_to_bits(left - right, width);
    case OP_FMUL:
        return float_to_bits(left * right, width);
    case OP_FDIV:
        return float_to_bits(left / right, width);
    case OP_FEQ:
        return left == right;
    case OP_FLT:
        return left < right;
    default:
        return float_to_bits(left, width);
    }
}

static Bits divide_signed(Operator op, SignedBits left, SignedBits right)
{
    if (right == 0)
        return op == OP_SREM ? (Bits)left : left < 0 ? 1 : ALL_ONES;
    if (right == -1)
        return op == OP_SREM ? 0 : 0 - (Bits)left;
    return (Bits)(op == OP_SREM ? left % right : left / right);
}

static Bits apply_integer(Operator op, unsigned width, Bits left, Bits right)
{
    switch (op) {
    case OP_ADD:
        return left + right;
    case OP_SUB:
        return left - right;
    case OP_MUL:
        return left * right;
    case OP_UDIV:
        return right == 0 ? ALL_ONES : left / right;
    case OP_UREM:
        return right == 0 ? left : left % right;
    case OP_SDIV:
    case OP_SREM:
        return divide_signed(op, signed_bits(left, width), signed_bits(right, width));
    case OP_AND:
        return left & right;
    case OP_OR:
        return left | right;
    case OP_XOR:
        return left ^ right;
    case OP_SHL:
        return right >= width ? 0 : left << right;
    case OP_LSHR:
        return right >= width ? 0 : left >> right;
    case OP_ASHR:
        return (Bits)(signed_bits(left, width) >> MIN(right, MAX_WIDTH - 1));
    case OP_EQ:
        return left == right;
    case OP_ULT:
        return left < right;
    case OP_SLT:
        return signed_bits(left, width) < signed_bits(right, width);
    case OP_SEXT:
        return (Bits)signed_bits(left, width);
    default:
        return left;
    }
}

Bits operator_apply(Operator op, unsigned width, unsigned operand_width, Bits left, Bits right)
{
    if (operator_is_floating(op))
        return apply_floating(op, width, float_from_bits(left, operand_width),
                              float_from_bits(right, operand_width));
    return apply_integer(op, operand_width, left, right) & width_mask(width);
}
