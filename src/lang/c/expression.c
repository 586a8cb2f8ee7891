#include "lang/c/linux/kernel.h"

#include "program/arithmetic.h"

#include <string.h>

/* The longest operator that is next, or "". */
static const char *peek_operator(CParser *parser)
{
    static const char *const operators[] = {
        "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--",
        "->",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "+",  "-",  "*",
        "/",   "%",   "&",  "|",  "^",  "<",  ">",  "=",  "!",  "~",
    };
    char next = scanner_peek(parser->scanner);
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
        if (operators[i][0] == next && scanner_sees(parser->scanner, operators[i]))
            return operators[i];
    }
    return "";
}

static bool accept_operator(CParser *parser, const char *text)
{
    return strcmp(peek_operator(parser), text) == 0 && scanner_accept(parser->scanner, text);
}

static Operand literal_operand(CParser *parser, const Literal *literal, Position position)
{
    if (literal->is_float) {
        ValueType type = {literal->is_single ? 32 : 64, FORMAT_FLOAT};
        return c_constant(parser, type, float_to_bits(literal_as_double(literal), type.bits),
                          position);
    }
    /* The first type that holds it; a decimal literal is unsigned only if it says so. */
    bool may_be_unsigned = literal->is_unsigned || !literal->is_decimal;
    bool is_narrow =
        !literal->is_long && literal->bits <= (may_be_unsigned ? UINT32_MAX : (uint32_t)INT32_MAX);
    ValueType type = {is_narrow ? 32 : 64, FORMAT_SIGNED};
    if (literal->is_unsigned || literal->bits >> (type.bits - 1))
        type.format = FORMAT_UNSIGNED;
    return c_constant(parser, type, literal->bits, position);
}

static Operand read_name(CParser *parser, Position position)
{
    static const struct {
        const char *name;
        ValueType type;
        uint64_t value;
    } constants[] = {
        {"true", {1, FORMAT_UNSIGNED}, 1},
        {"false", {1, FORMAT_UNSIGNED}, 0},
        {"NULL", {.pointer_depth = 1}, 0},
        {"INT_MAX", {32, FORMAT_SIGNED}, INT32_MAX},
        {"INT_MIN", {32, FORMAT_SIGNED}, (uint64_t)INT32_MIN},
        {"UINT_MAX", {32, FORMAT_UNSIGNED}, UINT32_MAX},
    };
    const char *name = scanner_expect_name(parser->scanner, "an expression");
    Operand result;
    if (parser->test->kernel && linux_accept_name(parser, name, position, &result))
        return result;
    if (scanner_accept(parser->scanner, "("))
        return c_read_call(parser, name, position);
    for (size_t i = 0; i < G_N_ELEMENTS(constants); i++) {
        if (strcmp(constants[i].name, name) == 0)
            return c_constant(parser, constants[i].type, constants[i].value, position);
    }
    return c_resolve_name(parser, name, position);
}

static Operand read_primary(CParser *parser)
{
    Scanner *scanner = parser->scanner;
    Position position = scanner_position(scanner);
    Literal literal;
    if (literal_accept(scanner, &literal))
        return literal_operand(parser, &literal, position);
    if (!scanner_accept(scanner, "("))
        return read_name(parser, position);
    Operand inner = c_read_expression(parser);
    scanner_expect(scanner, ")");
    return inner;
}

static bool accept_step(CParser *parser, const BinaryOperator **step)
{
    *step = c_binary_operator(scanner_peek(parser->scanner) == '+' ? "+" : "-");
    return accept_operator(parser, "++") || accept_operator(parser, "--");
}

static Operand read_postfix(CParser *parser)
{
    Operand operand = read_primary(parser);
    for (const BinaryOperator *step = NULL;;) {
        if (scanner_accept(parser->scanner, "[")) {
            Operand base = c_rvalue(parser, operand);
            Operand index = c_rvalue(parser, c_read_expression(parser));
            scanner_expect(parser->scanner, "]");
            Operand address = c_apply_binary(parser, c_binary_operator("+"), base, index);
            operand = address.type.pointer_depth > 0
                          ? c_dereference(parser, address)
                          : c_fail(parser, ERROR_INPUT, base.position, "this is not a pointer");
        } else if (accept_step(parser, &step)) {
            operand = c_update(parser, step, operand,
                               c_constant(parser, c_int, 1, operand.position), true);
        } else if (scanner_sees(parser->scanner, "->") || scanner_sees(parser->scanner, ".")) {
            return c_fail(parser, ERROR_UNSUPPORTED, scanner_position(parser->scanner),
                          "structures and C++ methods are not supported");
        } else {
            return operand;
        }
    }
}

static Operand take_address(CParser *parser, Operand place)
{
    if (place.kind != OPERAND_MEMORY)
        return c_fail(parser, ERROR_INPUT, place.position, "this has no address");
    place.kind = OPERAND_VALUE;
    place.type.pointer_depth++;
    return place;
}

static bool accept_cast(CParser *parser, ValueType *type)
{
    Scanner ahead = *parser->scanner;
    if (!scanner_accept(&ahead, "(") || !litmus_accept_type(parser->litmus, &ahead, type))
        return false;
    *type = type_read_stars(&ahead, *type);
    scanner_expect(&ahead, ")");
    *parser->scanner = ahead;
    return true;
}

/* An access happens even if nothing uses its value. */
static void discard(CParser *parser, Operand operand)
{
    if (operand.kind == OPERAND_MEMORY)
        c_rvalue(parser, operand);
}

static Operand cast(CParser *parser, ValueType type, Operand operand)
{
    if (type_width(type) > 0)
        return c_value(type, c_convert(parser, operand, type), operand.position);
    discard(parser, operand);
    return c_constant(parser, c_void, 0, operand.position);
}

static Operand read_unary(CParser *parser)
{
    Scanner *scanner = parser->scanner;
    Position position = linux_position_in_test(parser, scanner_position(scanner));
    if (!c_has_room(parser) || !scanner_enter(scanner))
        return c_constant(parser, c_int, 0, position);
    const char *symbol = peek_operator(parser);
    const BinaryOperator *step = NULL;
    ValueType type;
    Operand result;
    if (accept_step(parser, &step))
        result = c_update(parser, step, read_unary(parser), c_constant(parser, c_int, 1, position),
                          false);
    else if (accept_operator(parser, "*"))
        result = c_dereference(parser, read_unary(parser));
    else if (accept_operator(parser, "&"))
        result = take_address(parser, read_unary(parser));
    else if (strlen(symbol) == 1 && strchr("+-~!", symbol[0]) && scanner_accept(scanner, symbol))
        result = c_apply_unary(parser, symbol[0], read_unary(parser));
    else if (accept_cast(parser, &type))
        result = cast(parser, type, read_unary(parser));
    else
        result = read_postfix(parser);
    scanner_leave(scanner);
    result.position = position;
    return result;
}

/* An operand, and the operator before it. */
typedef struct {
    const BinaryOperator *binary;
    Operand value;
} Link;

static Operand fold_links(CParser *parser, const GArray *links, unsigned *next, unsigned precedence)
{
    Operand left = g_array_index(links, Link, (*next)++).value;
    while (*next < links->len) {
        const BinaryOperator *binary = g_array_index(links, Link, *next).binary;
        if (c_precedence(binary) < precedence)
            break;
        left = c_apply_binary(parser, binary, left,
                              fold_links(parser, links, next, c_precedence(binary) + 1));
    }
    return left;
}

/* Operands joined by operators that do not sequence them. All are evaluated, in any order, before
 * any operator is applied. */
static Operand read_unsequenced(CParser *parser)
{
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(Link));
    g_autoptr(GArray) evaluations = g_array_new(FALSE, FALSE, sizeof(Evaluation));
    Position position = scanner_position(parser->scanner);
    const BinaryOperator *binary = NULL;
    do {
        Evaluation evaluation = c_begin_evaluation(parser);
        Link link = {binary, read_unary(parser)};
        const char *symbol = peek_operator(parser);
        binary = c_binary_operator(symbol);
        if (!binary && links->len == 0)
            return link.value;
        if (binary)
            scanner_accept(parser->scanner, symbol);
        link.value = c_rvalue(parser, link.value);
        evaluation = c_end_evaluation(parser, evaluation);
        g_array_append_val(links, link);
        g_array_append_val(evaluations, evaluation);
    } while (binary);
    c_unsequence(parser, &g_array_index(evaluations, Evaluation, 0), evaluations->len, position);
    unsigned next = 0;
    return fold_links(parser, links, &next, 0);
}

static Operand read_logical(CParser *parser, bool is_or)
{
    Operand operand = is_or ? read_logical(parser, false) : read_unsequenced(parser);
    const char *symbol = is_or ? "||" : "&&";
    if (!scanner_sees(parser->scanner, symbol))
        return operand;
    Thread *thread = parser->thread;
    Position position = operand.position;
    Label decided = thread_new_label(thread);
    const Expr *truth = emit_snapshot(thread, position, c_convert(parser, operand, c_bool));
    while (scanner_accept(parser->scanner, symbol)) {
        emit_branch(thread, position, is_or ? truth : expr_not(truth), decided);
        operand = is_or ? read_logical(parser, false) : read_unsequenced(parser);
        const Expr *last = c_convert(parser, operand, c_bool);
        /* The kernel's model ends a control dependency here, so the value must carry it on. */
        if (parser->test->kernel)
            last = expr_binary(is_or ? OP_OR : OP_AND, truth, last);
        emit_assign(thread, position, truth, last);
    }
    emit_label(thread, decided);
    return c_value(c_bool, truth, position);
}

static Operand read_arm(CParser *parser, Operand (*read)(CParser *))
{
    Operand arm = read(parser);
    return type_width(arm.type) == 0 ? arm : c_rvalue(parser, arm);
}

static Operand read_conditional(CParser *parser)
{
    Operand condition = read_logical(parser, true);
    if (!scanner_accept(parser->scanner, "?"))
        return condition;
    Thread *thread = parser->thread;
    Position position = condition.position;
    Label otherwise = thread_new_label(thread);
    Label done = thread_new_label(thread);
    emit_branch(thread, position, expr_not(c_convert(parser, condition, c_bool)), otherwise);
    Operand first = read_arm(parser, c_read_expression);
    /* Completed below, since the type depends on both arms. */
    Instr *take_first = emit_instr(thread, INSTR_ASSIGN, position);
    emit_branch(thread, position, NULL, done);
    emit_label(thread, otherwise);
    scanner_expect(parser->scanner, ":");
    Operand second = read_arm(parser, c_read_assignment);

    bool is_void = type_width(first.type) == 0 && type_width(second.type) == 0;
    if (is_void)
        first = second = c_constant(parser, c_int, 0, position);
    ValueType type = c_common_type(first.type, second.type);
    take_first->result = thread_temporary(thread, type_width(type));
    take_first->value = c_convert(parser, first, type);
    emit_assign(thread, position, take_first->result, c_convert(parser, second, type));
    emit_label(thread, done);
    return is_void ? c_constant(parser, c_void, 0, position)
                   : c_value(type, take_first->result, position);
}

static Operand read_assignment(CParser *parser)
{
    Evaluation begun = c_begin_evaluation(parser);
    Operand target = read_conditional(parser);
    const char *symbol = peek_operator(parser);
    if (!g_str_has_suffix(symbol, "=") || !scanner_accept(parser->scanner, symbol))
        return target;
    Operand source = c_read_unsequenced_with(parser, begun);
    g_autofree char *stem = g_strndup(symbol, strlen(symbol) - 1);
    const BinaryOperator *binary = c_binary_operator(stem);
    return binary ? c_update(parser, binary, target, source, false)
                  : c_assign(parser, target, source);
}

Operand c_read_assignment(CParser *parser)
{
    if (!scanner_enter(parser->scanner))
        return c_constant(parser, c_int, 0, scanner_position(parser->scanner));
    Operand result = read_assignment(parser);
    scanner_leave(parser->scanner);
    return result;
}

Operand c_read_expression(CParser *parser)
{
    Operand operand = c_read_assignment(parser);
    while (scanner_accept(parser->scanner, ",")) {
        discard(parser, operand);
        operand = c_read_assignment(parser);
    }
    return operand;
}

void c_read_for_effect(CParser *parser)
{
    discard(parser, c_read_expression(parser));
}
