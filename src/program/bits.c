#include "program/bits.h"

const Expr *expr_swap_bytes(const Expr *value)
{
    const Expr *swapped = expr_extract(value, 0, 8);
    for (unsigned bit = 8; bit < value->width; bit += 8)
        swapped = expr_concat(swapped, expr_extract(value, bit, 8));
    return swapped;
}

const Expr *expr_count_ones(const Expr *value)
{
    const Expr *count = expr_constant_like(value, 0);
    for (unsigned bit = 0; bit < value->width; bit++)
        count = expr_binary(OP_ADD, count, expr_resize(expr_extract(value, bit, 1), value->width));
    return count;
}

static const Expr *count_zeros(const Expr *value, bool from_top)
{
    const Expr *count = expr_constant_like(value, value->width);
    for (unsigned zeros = value->width; zeros-- > 0;)
        count = expr_select(expr_extract(value, from_top ? value->width - 1 - zeros : zeros, 1),
                            expr_constant_like(value, zeros), count);
    return count;
}

const Expr *expr_leading_zeros(const Expr *value)
{
    return count_zeros(value, true);
}

const Expr *expr_trailing_zeros(const Expr *value)
{
    return count_zeros(value, false);
}

const Expr *expr_rotate_left(const Expr *value, const Expr *amount)
{
    const Expr *left =
        expr_with_constant(OP_AND, expr_resize(amount, value->width), value->width - 1);
    const Expr *right = expr_binary(OP_SUB, expr_constant_like(left, value->width), left);
    return expr_binary(OP_OR, expr_binary(OP_SHL, value, left), expr_binary(OP_LSHR, value, right));
}

static const Expr *low_half(const Expr *value)
{
    return expr_with_constant(OP_AND, value, width_mask(value->width / 2));
}

static const Expr *high_half(const Expr *value)
{
    return expr_with_constant(OP_LSHR, value, value->width / 2);
}

static const Expr *multiply_add(const Expr *left, const Expr *right, const Expr *addend)
{
    return expr_binary(OP_ADD, expr_binary(OP_MUL, left, right), addend);
}

/* Read as unsigned, a negative factor adds the other to the upper half. */
static const Expr *excess(const Expr *factor, const Expr *other)
{
    return expr_binary(OP_AND, expr_with_constant(OP_ASHR, factor, factor->width - 1), other);
}

/* Long multiplication in halves, where no step can overflow. */
const Expr *expr_high_product(const Expr *left, const Expr *right, bool is_signed)
{
    const Expr *lowest = expr_binary(OP_MUL, low_half(left), low_half(right));
    const Expr *first = multiply_add(high_half(left), low_half(right), high_half(lowest));
    const Expr *second = multiply_add(low_half(left), high_half(right), low_half(first));
    const Expr *high = multiply_add(high_half(left), high_half(right),
                                    expr_binary(OP_ADD, high_half(first), high_half(second)));
    if (!is_signed)
        return high;
    return expr_binary(OP_SUB, high, expr_binary(OP_ADD, excess(left, right), excess(right, left)));
}

const Expr *expr_sum_wraps(const Expr *left, const Expr *right, Operator op, bool is_signed)
{
    const Expr *sum = expr_binary(op, left, right);
    const Expr *has_fallen = expr_binary(is_signed ? OP_SLT : OP_ULT, op == OP_ADD ? sum : left,
                                         op == OP_ADD ? left : sum);
    return is_signed ? expr_binary(OP_XOR, has_fallen, expr_with_constant(OP_SLT, right, 0))
                     : has_fallen;
}

/* Comparing with the bounds for a constant factor spares the prover a wider multiplier. */
const Expr *expr_product_wraps(const Expr *left, const Expr *right, bool is_signed)
{
    unsigned width = left->width;
    if (right->op == OP_CONSTANT && signed_bits(right->value, width) > 0) {
        Bits most = width_mask(width - is_signed) / right->value;
        Bits below = is_signed ? sign_bit_of(width) / right->value : 0;
        return expr_binary(OP_ULT, expr_constant_like(left, most + below),
                           expr_with_constant(OP_ADD, left, below));
    }
    const Expr *(*extend)(const Expr *, unsigned) = is_signed ? expr_resize_signed : expr_resize;
    const Expr *product = expr_binary(OP_MUL, left, right);
    if (width <= 32)
        return expr_differ(expr_binary(OP_MUL, extend(left, 2 * width), extend(right, 2 * width)),
                           extend(product, 2 * width));
    unsigned word = width <= 64 ? 64 : MAX_WIDTH;
    left = extend(left, word);
    right = extend(right, word);
    product = extend(product, word);
    const Expr *high =
        is_signed ? expr_with_constant(OP_ASHR, product, word - 1) : expr_constant_like(product, 0);
    return expr_binary(OP_OR, expr_differ(expr_high_product(left, right, is_signed), high),
                       expr_differ(expr_binary(OP_MUL, left, right), product));
}
