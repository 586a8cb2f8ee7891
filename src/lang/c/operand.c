#include "lang/c/linux/kernel.h"

#include "base/limits.h"
#include "program/arithmetic.h"

const ValueType c_int = {.bits = 32, .format = FORMAT_SIGNED};
const ValueType c_bool = {.bits = 1, .format = FORMAT_UNSIGNED};
const ValueType c_void = {.bits = 0, .format = FORMAT_UNSIGNED};

Operand c_value(ValueType type, const Expr *expr, Position position)
{
    return (Operand){OPERAND_VALUE, type, expr, position};
}

Operand c_constant(CParser *parser, ValueType type, uint64_t value, Position position)
{
    unsigned width = MAX(type_width(type), 1);
    return c_value(type, thread_constant(parser->thread, width, value), position);
}

Operand c_fail(CParser *parser, ErrorCode code, Position position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_at_va(parser->scanner->error, code, position, format, arguments);
    va_end(arguments);
    return c_constant(parser, c_int, 0, position);
}

bool c_has_room(CParser *parser)
{
    const Thread *thread = parser->thread;
    if (thread->instructions->len > MAX_STEPS)
        c_fail(parser, ERROR_LIMIT, scanner_position(parser->scanner),
               "the thread is longer than the limit of %d instructions", MAX_STEPS);
    return !scanner_failed(parser->scanner);
}

bool c_is_atomic(ValueType type)
{
    return type.pointer_depth == 0 && (type.qualifiers & QUALIFIER_ATOMIC);
}

const Expr *c_to_memory(const Expr *value, ValueType type)
{
    unsigned width = 8 * MAX(type_bytes(type), 1);
    bool is_signed = type_format(type) == FORMAT_SIGNED;
    return is_signed ? expr_resize_signed(value, width) : expr_resize(value, width);
}

const Expr *c_from_memory(const Expr *bytes, ValueType type)
{
    return type_width(type) == 1 ? expr_is_nonzero(bytes) : expr_resize(bytes, type_width(type));
}

const Expr *c_memory_temporary(CParser *parser, ValueType type)
{
    return thread_temporary(parser->thread, 8 * type_bytes(type));
}

void c_mark_atomic(CParser *parser, Instr *instr, Ordering ordering, unsigned site)
{
    if (parser->test->kernel)
        c_fail(parser, ERROR_INPUT, instr->position,
               "this is an atomic access of C's, and cannot be mixed with the Linux kernel's "
               "primitives and types");
    instr->ordering = ordering;
    instr->scope = parser->test->is_opencl ? SCOPE_AGENT : SCOPE_SYSTEM;
    instr->site = site;
    parser->access_count++;
    parser->atomic_count++;
}

/* herd reads "*x" as non-atomic whatever x points to, and published tests rely on that. An atomic
 * variable used by name is not herd's, and means what it does in C. */
static void mark_plain_access(CParser *parser, Instr *instr, const Operand *place)
{
    if (place->is_named && c_is_atomic(place->type)) {
        c_mark_atomic(parser, instr, ORDER_SEQ_CST, ++parser->site_count);
        return;
    }
    instr->ordering = ORDER_NON_ATOMIC;
    parser->access_count += !place->is_private;
}

Operand c_rvalue(CParser *parser, Operand operand)
{
    if (type_width(operand.type) == 0)
        return c_fail(parser, ERROR_INPUT, operand.position, "this has no value");
    if (operand.kind != OPERAND_MEMORY) {
        operand.kind = OPERAND_VALUE;
        return operand;
    }
    const Expr *loaded = c_memory_temporary(parser, operand.type);
    mark_plain_access(parser, emit_load(parser->thread, operand.position, loaded, operand.expr),
                      &operand);
    return c_value(operand.type, c_from_memory(loaded, operand.type), operand.position);
}

static const Expr *integer_to_float(CParser *parser, Operand value, unsigned width)
{
    const Expr *expr = value.expr;
    if (expr->op != OP_CONSTANT) {
        c_fail(parser, ERROR_UNSUPPORTED, value.position,
               "only a constant can be converted from integer to floating point");
        return expr_resize(expr, width);
    }
    double number = type_format(value.type) == FORMAT_SIGNED
                        ? (double)signed_bits(expr->value, expr->width)
                        : (double)expr->value;
    return thread_constant(parser->thread, width, float_to_bits(number, width));
}

const Expr *c_convert(CParser *parser, Operand operand, ValueType type)
{
    Operand value = c_rvalue(parser, operand);
    const Expr *expr = value.expr;
    unsigned width = type_width(type);
    bool from_float = type_format(value.type) == FORMAT_FLOAT;
    if (width == 1 && from_float)
        return expr_not(expr_with_constant(OP_FEQ, expr, 0));
    if (width == 1)
        return expr->width == 1 ? expr : expr_is_nonzero(expr);
    if (type_format(type) == FORMAT_FLOAT && !from_float)
        return integer_to_float(parser, value, width);
    if (type_format(type) == FORMAT_FLOAT)
        return width == expr->width ? expr : expr_float_convert(expr, width);
    if (from_float)
        c_fail(parser, ERROR_UNSUPPORTED, value.position,
               "conversion from floating point to integer is not supported");

    if (value.type.pointer_depth > 0 && type.pointer_depth == 0)
        parser->litmus->has_addresses = true;
    bool is_signed = type_format(value.type) == FORMAT_SIGNED;
    if (expr->op == OP_CONSTANT)
        return thread_constant(parser->thread, width,
                               is_signed ? (Bits)signed_bits(expr->value, expr->width)
                                         : expr->value);
    return is_signed ? expr_resize_signed(expr, width) : expr_resize(expr, width);
}

Operand c_dereference(CParser *parser, Operand pointer)
{
    Operand place = c_rvalue(parser, pointer);
    if (place.type.pointer_depth > 0) {
        place.type.pointer_depth--;
    } else if (place.type.format != FORMAT_FLOAT && place.type.bits >= c_int.bits &&
               place.expr->op != OP_CONSTANT) {
        /* herd has no types, so its tests keep addresses in ints. They fit. */
        place.type = parser->test->kernel ? linux_word : c_int;
    } else {
        return c_fail(parser, ERROR_INPUT, pointer.position, "this is not a pointer");
    }
    if (type_width(place.type) == 0 && parser->test->kernel)
        place.type = linux_word;
    if (type_width(place.type) == 0)
        return c_fail(parser, ERROR_INPUT, pointer.position, "a void pointer cannot be followed");
    place.kind = OPERAND_MEMORY;
    place.is_named = false;
    place.expr = expr_resize(place.expr, POINTER_BITS);
    return place;
}

Operand c_assign(CParser *parser, Operand target, Operand source)
{
    if (target.kind == OPERAND_VALUE)
        return c_fail(parser, ERROR_INPUT, target.position, "this cannot be assigned");
    const Expr *value = c_convert(parser, source, target.type);
    if (target.kind == OPERAND_REGISTER) {
        emit_assign(parser->thread, target.position, target.expr, value);
        return c_value(target.type, target.expr, target.position);
    }
    mark_plain_access(
        parser,
        emit_store(parser->thread, target.position, target.expr, c_to_memory(value, target.type)),
        &target);
    return c_value(target.type, value, target.position);
}
