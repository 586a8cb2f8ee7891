#include "program/expr.h"

#include "base/limits.h"

Digits bits_digits(Bits bits, unsigned base)
{
    Digits digits = {0};
    for (char *next = digits.text; bits > 0 || next == digits.text; bits /= base)
        *next++ = "0123456789abcdef"[bits % base];
    g_strreverse(digits.text);
    return digits;
}

Digits signed_digits(SignedBits number)
{
    Digits digits = {"-"};
    if (number >= 0)
        return bits_digits((Bits)number, 10);
    g_strlcat(digits.text, bits_digits(-(Bits)number, 10).text, sizeof digits.text);
    return digits;
}

unsigned operator_arity(Operator op)
{
    if (op <= OP_SYMBOL)
        return 0;
    if (op >= OP_SELECT)
        return 3;
    return op >= OP_ZEXT ? 1 : 2;
}

bool operator_is_comparison(Operator op)
{
    return op >= OP_EQ && op <= OP_FLT;
}

bool operator_is_floating(Operator op)
{
    return (op >= OP_FADD && op <= OP_FDIV) || op == OP_FEQ || op == OP_FLT || op == OP_FCONVERT;
}

static const Expr *make(Expr fields)
{
    g_assert(fields.width >= 1 && fields.width <= MAX_WIDTH);
    fields.size = 1;
    for (unsigned i = 0; i < operator_arity(fields.op); i++)
        fields.size += fields.operands[i]->size;
    fields.size = MIN(fields.size, MAX_EXPRESSION_SIZE + 1);
    if (!fields.arena)
        fields.arena = fields.operands[0]->arena;
    Expr *expr = ARENA_NEW(fields.arena, Expr, 1);
    *expr = fields;
    return expr;
}

const Expr *expr_constant(Arena *arena, unsigned width, Bits value)
{
    return make((Expr){OP_CONSTANT, width, value & width_mask(width), .arena = arena});
}

const Expr *expr_symbol(Arena *arena, unsigned width, uint64_t identity)
{
    return make((Expr){OP_SYMBOL, width, identity, .arena = arena});
}

const Expr *expr_constant_like(const Expr *model, Bits value)
{
    return expr_constant(model->arena, model->width, value);
}

const Expr *expr_register(Arena *arena, unsigned width, unsigned index)
{
    return make((Expr){OP_VARIABLE, width, index, .arena = arena});
}

static bool is_float_width(unsigned width)
{
    return width == 16 || width == 32 || width == 64;
}

const Expr *expr_binary(Operator op, const Expr *left, const Expr *right)
{
    g_assert(operator_arity(op) == 2 && left->width == right->width);
    g_assert(!operator_is_floating(op) || is_float_width(left->width));
    return make(
        (Expr){op, operator_is_comparison(op) ? 1 : left->width, .operands = {left, right}});
}

const Expr *expr_with_constant(Operator op, const Expr *left, Bits right)
{
    return expr_binary(op, left, expr_constant_like(left, right));
}

static const Expr *choose(Operator op, const Expr *condition, const Expr *if_true,
                          const Expr *if_false)
{
    g_assert(condition->width == 1 && if_true->width == if_false->width);
    return make((Expr){op, if_true->width, .operands = {condition, if_true, if_false}});
}

const Expr *expr_select(const Expr *condition, const Expr *if_true, const Expr *if_false)
{
    return choose(OP_SELECT, condition, if_true, if_false);
}

const Expr *expr_pick(const Expr *condition, const Expr *if_true, const Expr *if_false)
{
    return choose(OP_PICK, condition, if_true, if_false);
}

static const Expr *convert(Operator op, const Expr *value, unsigned width)
{
    return width == value->width ? value : make((Expr){op, width, .operands = {value}});
}

const Expr *expr_resize(const Expr *value, unsigned width)
{
    return convert(width < value->width ? OP_TRUNC : OP_ZEXT, value, width);
}

const Expr *expr_resize_signed(const Expr *value, unsigned width)
{
    return convert(width < value->width ? OP_TRUNC : OP_SEXT, value, width);
}

const Expr *expr_float_convert(const Expr *value, unsigned width)
{
    g_assert(is_float_width(value->width) && is_float_width(width));
    return convert(OP_FCONVERT, value, width);
}

const Expr *expr_not(const Expr *value)
{
    return expr_with_constant(OP_XOR, value, ALL_ONES);
}

const Expr *expr_differ(const Expr *left, const Expr *right)
{
    return expr_not(expr_binary(OP_EQ, left, right));
}

const Expr *expr_is_zero(const Expr *value)
{
    return expr_with_constant(OP_EQ, value, 0);
}

const Expr *expr_is_nonzero(const Expr *value)
{
    return value->width == 1 ? value : expr_not(expr_is_zero(value));
}

const Expr *expr_is_nan(const Expr *value)
{
    return expr_not(expr_binary(OP_FEQ, value, value));
}

const Expr *expr_extract(const Expr *value, unsigned low_bit, unsigned width)
{
    return expr_resize(low_bit > 0 ? expr_with_constant(OP_LSHR, value, low_bit) : value, width);
}

const Expr *expr_insert(const Expr *whole, const Expr *part, unsigned low_bit)
{
    g_assert(low_bit + part->width <= whole->width);
    if (part->width == whole->width)
        return part;
    const Expr *kept = expr_with_constant(OP_AND, whole, ~(width_mask(part->width) << low_bit));
    return expr_binary(OP_OR, kept,
                       expr_with_constant(OP_SHL, expr_resize(part, whole->width), low_bit));
}

const Expr *expr_concat(const Expr *high, const Expr *low)
{
    unsigned width = high->width + low->width;
    return expr_binary(OP_OR, expr_with_constant(OP_SHL, expr_resize(high, width), low->width),
                       expr_resize(low, width));
}

bool expr_equal(const Expr *left, const Expr *right)
{
    if (!left || !right || left == right)
        return left == right;
    if (left->op != right->op || left->width != right->width || left->value != right->value)
        return false;
    for (unsigned i = 0; i < operator_arity(left->op); i++) {
        if (!expr_equal(left->operands[i], right->operands[i]))
            return false;
    }
    return true;
}

bool operator_is_commutative(Operator op)
{
    return op == OP_ADD || op == OP_MUL || op == OP_AND || op == OP_OR || op == OP_XOR ||
           op == OP_EQ || op == OP_FADD || op == OP_FMUL || op == OP_FEQ;
}
