#include "lang/c/linux/kernel.h"

#include "base/limits.h"

#include <string.h>

typedef enum {
    SWAPS = 1 << 0,
    NEGATES = 1 << 1,
    /* The result is also true for equal floats; NEGATES would be wrong for a NaN. */
    OR_EQUAL = 1 << 2,
} OperatorFlag;

/* Stands for an operator that floats do not have. */
#define OP_NONE OP_CONSTANT

struct BinaryOperator {
    const char *text;
    unsigned precedence;
    Operator if_signed;
    Operator if_unsigned;
    Operator if_float;
    unsigned flags;
};

static const BinaryOperator binary_operators[] = {
    {"|", 1, OP_OR, OP_OR, OP_NONE},
    {"^", 2, OP_XOR, OP_XOR, OP_NONE},
    {"&", 3, OP_AND, OP_AND, OP_NONE},
    {"==", 4, OP_EQ, OP_EQ, OP_FEQ},
    {"!=", 4, OP_EQ, OP_EQ, OP_FEQ, NEGATES},
    {"<", 5, OP_SLT, OP_ULT, OP_FLT},
    {">", 5, OP_SLT, OP_ULT, OP_FLT, SWAPS},
    {"<=", 5, OP_SLT, OP_ULT, OP_FLT, OR_EQUAL},
    {">=", 5, OP_SLT, OP_ULT, OP_FLT, SWAPS | OR_EQUAL},
    {"<<", 6, OP_SHL, OP_SHL, OP_NONE},
    {">>", 6, OP_ASHR, OP_LSHR, OP_NONE},
    {"+", 7, OP_ADD, OP_ADD, OP_FADD},
    {"-", 7, OP_SUB, OP_SUB, OP_FSUB},
    {"*", 8, OP_MUL, OP_MUL, OP_FMUL},
    {"/", 8, OP_SDIV, OP_UDIV, OP_FDIV},
    {"%", 8, OP_SREM, OP_UREM, OP_NONE},
};

static const ValueType c_ptrdiff = {.bits = POINTER_BITS, .format = FORMAT_SIGNED};

const BinaryOperator *c_binary_operator(const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(binary_operators); i++) {
        if (strcmp(binary_operators[i].text, text) == 0)
            return &binary_operators[i];
    }
    return NULL;
}

unsigned c_precedence(const BinaryOperator *binary)
{
    return binary->precedence;
}

static ValueType promote(ValueType type)
{
    if (type.pointer_depth > 0)
        return type;
    return type.bits < c_int.bits ? c_int : (ValueType){type.bits, type.format};
}

ValueType c_common_type(ValueType left, ValueType right)
{
    if (left.pointer_depth > 0 && (right.pointer_depth == 0 || left.bits > 0))
        return left;
    if (right.pointer_depth > 0)
        return right;
    left = promote(left);
    right = promote(right);
    if ((left.format == FORMAT_FLOAT) != (right.format == FORMAT_FLOAT))
        return left.format == FORMAT_FLOAT ? left : right;
    if (left.bits != right.bits)
        return left.bits > right.bits ? left : right;
    return left.format == FORMAT_UNSIGNED ? left : right;
}

static void fault_if(CParser *parser, const Expr *condition, Position position, const char *message)
{
    Instr *fault = emit_instr(parser->thread, INSTR_FAULT, position);
    fault->condition = condition;
    fault->message = message;
}

static uint64_t element_bytes(ValueType pointer)
{
    pointer.pointer_depth--;
    return MAX(type_bytes(pointer), 1);
}

static Operand apply_to_pointer(CParser *parser, Operator op, Operand left, Operand right)
{
    bool is_difference = op == OP_SUB && left.type.pointer_depth && right.type.pointer_depth;
    if (is_difference) {
        const Expr *bytes = expr_binary(OP_SUB, left.expr, right.expr);
        return c_value(c_ptrdiff, expr_with_constant(OP_SDIV, bytes, element_bytes(left.type)),
                       left.position);
    }
    Operand pointer = left.type.pointer_depth ? left : right;
    Operand index = left.type.pointer_depth ? right : left;
    if (index.type.pointer_depth || (op != OP_ADD && (op != OP_SUB || !left.type.pointer_depth)))
        return c_fail(parser, ERROR_INPUT, pointer.position,
                      "this operator does not apply to a pointer; is a '*' missing?");
    if (parser->test->kernel)
        parser->test->kernel->has_offsets = true;
    const Expr *offset = expr_with_constant(OP_MUL, c_convert(parser, index, c_ptrdiff),
                                            element_bytes(pointer.type));
    pointer.expr = expr_binary(op, pointer.expr, offset);
    pointer.position = left.position;
    return pointer;
}

static const Expr *compare(const BinaryOperator *binary, Operator op, const Expr *left,
                           const Expr *right)
{
    const Expr *lesser = binary->flags & SWAPS ? right : left;
    const Expr *greater = binary->flags & SWAPS ? left : right;
    const Expr *result = expr_binary(op, lesser, greater);
    if (binary->flags & OR_EQUAL)
        return op == OP_FLT ? expr_binary(OP_OR, result, expr_binary(OP_FEQ, left, right))
                            : expr_not(expr_binary(op, greater, lesser));
    return binary->flags & NEGATES ? expr_not(result) : result;
}

static const Expr *shift_count(CParser *parser, Operand count, ValueType type)
{
    const Expr *wide = c_convert(parser, count, c_ptrdiff);
    if (wide->op != OP_CONSTANT || wide->value >= type.bits)
        fault_if(parser, expr_not(expr_with_constant(OP_ULT, wide, type.bits)), count.position,
                 "the shift count is out of range");
    return expr_resize(wide, type.bits);
}

static Operand apply_to_numbers(CParser *parser, const BinaryOperator *binary, Operand left,
                                Operand right)
{
    bool is_shift = binary->if_unsigned == OP_SHL || binary->if_unsigned == OP_LSHR;
    ValueType type = is_shift ? promote(left.type) : c_common_type(left.type, right.type);
    Operator op = type_format(type) == FORMAT_FLOAT    ? binary->if_float
                  : type_format(type) == FORMAT_SIGNED ? binary->if_signed
                                                       : binary->if_unsigned;
    if (op == OP_NONE)
        return c_fail(parser, ERROR_INPUT, left.position, "'%s' needs integers", binary->text);
    const Expr *first = c_convert(parser, left, type);
    const Expr *second =
        is_shift ? shift_count(parser, right, type) : c_convert(parser, right, type);
    if (operator_is_comparison(op))
        return c_value(c_bool, compare(binary, op, first, second), left.position);

    bool divides = op == OP_SDIV || op == OP_UDIV || op == OP_SREM || op == OP_UREM;
    if (divides && (second->op != OP_CONSTANT || second->value == 0))
        fault_if(parser, expr_is_zero(second), right.position, "division by zero");
    return c_value(type, expr_binary(op, first, second), left.position);
}

/* Keeps a long chain of operators within the size of one instruction. */
static Operand keep_small(CParser *parser, Operand value)
{
    if (value.expr->size > MAX_EXPRESSION_SIZE / 8)
        value.expr = emit_snapshot(parser->thread, value.position, value.expr);
    return value;
}

static Operand apply(CParser *parser, const BinaryOperator *binary, Operand left, Operand right)
{
    /* herd lets a test make a dependency by any arithmetic on a pointer. */
    if (parser->test->kernel && binary->if_signed != OP_ADD && binary->if_signed != OP_SUB) {
        left.type = left.type.pointer_depth ? linux_word : left.type;
        right.type = right.type.pointer_depth ? linux_word : right.type;
    }
    if ((left.type.pointer_depth || right.type.pointer_depth) &&
        !operator_is_comparison(binary->if_signed))
        return apply_to_pointer(parser, binary->if_signed, left, right);
    return apply_to_numbers(parser, binary, left, right);
}

Operand c_apply_binary(CParser *parser, const BinaryOperator *binary, Operand left, Operand right)
{
    return keep_small(parser, apply(parser, binary, left, right));
}

Operand c_apply_unary(CParser *parser, char symbol, Operand operand)
{
    Operand value = c_rvalue(parser, operand);
    if (symbol == '!')
        return keep_small(
            parser, c_value(c_bool, expr_not(c_convert(parser, value, c_bool)), value.position));
    ValueType type = promote(value.type);
    if (type.pointer_depth > 0 || (symbol == '~' && type.format == FORMAT_FLOAT))
        return c_fail(parser, ERROR_INPUT, value.position, "'%c' does not apply to this", symbol);
    const Expr *expr = c_convert(parser, value, type);
    if (symbol == '~')
        expr = expr_not(expr);
    else if (symbol == '-' && type.format == FORMAT_FLOAT)
        expr = expr_with_constant(OP_XOR, expr, UINT64_C(1) << (type.bits - 1));
    else if (symbol == '-' && expr->op == OP_CONSTANT)
        expr = expr_constant_like(expr, 0 - expr->value);
    else if (symbol == '-')
        expr = expr_binary(OP_SUB, expr_constant_like(expr, 0), expr);
    return keep_small(parser, c_value(type, expr, value.position));
}

/* herd has no compound assignment, so on an atomic object it means what it does in C. */
static Operand update_atomically(CParser *parser, const BinaryOperator *binary, Operand target,
                                 Operand source, bool yields_old)
{
    const Expr *loaded = c_memory_temporary(parser, target.type);
    Operand old = c_value(target.type, c_from_memory(loaded, target.type), target.position);
    const Expr *updated = c_convert(parser, apply(parser, binary, old, source), target.type);
    Instr *rmw = emit_rmw(parser->thread, target.position, loaded, target.expr,
                          c_to_memory(updated, target.type));
    c_mark_atomic(parser, rmw, ORDER_SEQ_CST, ++parser->site_count);
    return yields_old ? old : c_value(target.type, updated, target.position);
}

Operand c_update(CParser *parser, const BinaryOperator *binary, Operand target, Operand source,
                 bool yields_old)
{
    source = c_rvalue(parser, source);
    if (target.kind == OPERAND_MEMORY && c_is_atomic(target.type) && !target.is_private)
        return keep_small(parser, update_atomically(parser, binary, target, source, yields_old));
    Operand old = c_rvalue(parser, target);
    if (yields_old && target.kind == OPERAND_REGISTER)
        old.expr = emit_snapshot(parser->thread, old.position, old.expr);
    Operand updated = c_assign(parser, target, c_apply_binary(parser, binary, old, source));
    return yields_old ? old : updated;
}
