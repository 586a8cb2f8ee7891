/* bits.h: integer operations that several languages have, made of simpler ones. Sharing them gives
 * both sides of a proof the same terms. Each result is as wide as the operands. */
#pragma once

#include "program/expr.h"

const Expr *expr_swap_bytes(const Expr *value);
const Expr *expr_count_ones(const Expr *value);
/* The width, if the value is zero. */
const Expr *expr_leading_zeros(const Expr *value);
const Expr *expr_trailing_zeros(const Expr *value);
/* The width is a power of two, and the amount is taken modulo it. */
const Expr *expr_rotate_left(const Expr *value, const Expr *amount);
/* The upper half of the product of two values of 32, 64 or 128 bits. */
const Expr *expr_high_product(const Expr *left, const Expr *right, bool is_signed);

/* Whether the operation overflows, as a truth value. `op` is OP_ADD or OP_SUB. */
const Expr *expr_sum_wraps(const Expr *left, const Expr *right, Operator op, bool is_signed);
const Expr *expr_product_wraps(const Expr *left, const Expr *right, bool is_signed);
