#include "program/rmw.h"

#include "program/arithmetic.h"

#include <math.h>

static const char *const names[RMW_OPERATION_COUNT] = {
    "xchg",     "add",  "sub",  "and",  "nand",      "or",        "xor",
    "max",      "min",  "umax", "umin", "uinc_wrap", "udec_wrap", "usub_cond",
    "usub_sat", "fadd", "fsub", "fmax", "fmin",      "fmaximum",  "fminimum",
};

const char *rmw_name(RmwOperation operation)
{
    return names[operation];
}

bool rmw_from_name(const char *name, RmwOperation *operation)
{
    for (RmwOperation each = 0; each < RMW_OPERATION_COUNT; each++) {
        if (g_str_equal(name, names[each])) {
            *operation = each;
            return true;
        }
    }
    return false;
}

bool rmw_is_floating(RmwOperation operation)
{
    return operation >= RMW_FADD;
}

static const Expr *extreme(const Expr *is_less, bool is_maximum, const Expr *old,
                           const Expr *operand)
{
    return expr_select(is_less, is_maximum ? operand : old, is_maximum ? old : operand);
}

/* Equal numbers with different bits are the two zeros, and -0 is the less as an integer too. */
static const Expr *float_extreme(bool is_maximum, const Expr *old, const Expr *operand)
{
    const Expr *is_less =
        expr_select(expr_binary(OP_FEQ, old, operand), expr_binary(OP_SLT, old, operand),
                    expr_binary(OP_FLT, old, operand));
    return extreme(is_less, is_maximum, old, operand);
}

static const Expr *ignoring_nan(bool is_maximum, const Expr *old, const Expr *operand)
{
    return expr_select(
        expr_is_nan(old), operand,
        expr_select(expr_is_nan(operand), old, float_extreme(is_maximum, old, operand)));
}

static const Expr *keeping_nan(bool is_maximum, const Expr *old, const Expr *operand)
{
    const Expr *either_is_nan = expr_binary(OP_OR, expr_is_nan(old), expr_is_nan(operand));
    return expr_select(either_is_nan, expr_constant_like(old, float_to_bits(NAN, old->width)),
                       float_extreme(is_maximum, old, operand));
}

const Expr *rmw_apply(RmwOperation operation, const Expr *old, const Expr *operand)
{
    static const Operator plain[RMW_OPERATION_COUNT] = {
        [RMW_ADD] = OP_ADD, [RMW_SUB] = OP_SUB,   [RMW_AND] = OP_AND,   [RMW_OR] = OP_OR,
        [RMW_XOR] = OP_XOR, [RMW_FADD] = OP_FADD, [RMW_FSUB] = OP_FSUB,
    };
    switch (operation) {
    case RMW_XCHG:
        return operand;
    case RMW_NAND:
        return expr_not(expr_binary(OP_AND, old, operand));
    case RMW_MAX:
    case RMW_MIN:
        return extreme(expr_binary(OP_SLT, old, operand), operation == RMW_MAX, old, operand);
    case RMW_UMAX:
    case RMW_UMIN:
        return extreme(expr_binary(OP_ULT, old, operand), operation == RMW_UMAX, old, operand);
    case RMW_UINC_WRAP:
        return expr_select(expr_binary(OP_ULT, old, operand), expr_with_constant(OP_ADD, old, 1),
                           expr_constant_like(old, 0));
    case RMW_UDEC_WRAP:
        return expr_select(expr_binary(OP_OR, expr_is_zero(old), expr_binary(OP_ULT, operand, old)),
                           operand, expr_with_constant(OP_SUB, old, 1));
    case RMW_USUB_COND:
    case RMW_USUB_SAT:
        return expr_select(expr_binary(OP_ULT, old, operand),
                           operation == RMW_USUB_COND ? old : expr_constant_like(old, 0),
                           expr_binary(OP_SUB, old, operand));
    case RMW_FMAX:
    case RMW_FMIN:
        return ignoring_nan(operation == RMW_FMAX, old, operand);
    case RMW_FMAXIMUM:
    case RMW_FMINIMUM:
        return keeping_nan(operation == RMW_FMAXIMUM, old, operand);
    default:
        return expr_binary(plain[operation], old, operand);
    }
}

enum { BFLOAT_SHIFT = 16, BFLOAT_QUIET_NAN = 0x7FC0 };

const Expr *bfloat_to_float(const Expr *value)
{
    return expr_with_constant(OP_SHL, expr_resize(value, 32), BFLOAT_SHIFT);
}

/* A float has more than twice a bfloat's precision, so for one sum, product or quotient, rounding
 * to a float first changes nothing. */
const Expr *float_to_bfloat(const Expr *value)
{
    const Expr *is_odd = expr_resize(expr_extract(value, BFLOAT_SHIFT, 1), 32);
    const Expr *rounded = expr_binary(
        OP_ADD, expr_with_constant(OP_ADD, value, width_mask(BFLOAT_SHIFT - 1)), is_odd);
    return expr_select(expr_is_nan(value), expr_constant(value->arena, 16, BFLOAT_QUIET_NAN),
                       expr_extract(rounded, BFLOAT_SHIFT, 16));
}

const Expr *rmw_apply_to_bfloats(RmwOperation operation, const Expr *old, const Expr *operand)
{
    return float_to_bfloat(rmw_apply(operation, bfloat_to_float(old), bfloat_to_float(operand)));
}
