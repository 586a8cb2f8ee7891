#include "lang/c/linux/kernel.h"

#include <string.h>

/* Of parentheses. It keeps the look ahead from reading the same text again and again. */
enum { MAX_COMMENT_DEPTH = 8 };

static void branch_unless(CParser *parser, Operand condition, Label label)
{
    emit_branch(parser->thread, condition.position, expr_not(c_convert(parser, condition, c_bool)),
                label);
}

Operand c_read_parenthesised(CParser *parser)
{
    scanner_expect(parser->scanner, "(");
    Operand operand = c_read_expression(parser);
    scanner_expect(parser->scanner, ")");
    return operand;
}

static void read_array_initialiser(CParser *parser, const Variable *array, Position position)
{
    Scanner *scanner = parser->scanner;
    Operand base = c_variable_operand(parser, array, position);
    unsigned length = array->object->bytes / array->object->element_bytes;
    scanner_expect(scanner, "{");
    for (unsigned i = 0; i < length && !scanner_failed(scanner); i++) {
        Operand address = c_apply_binary(parser, c_binary_operator("+"), base,
                                         c_constant(parser, c_int, i, position));
        Operand value = scanner_sees(scanner, "}") ? c_constant(parser, c_int, 0, position)
                                                   : c_read_assignment(parser);
        c_assign(parser, c_dereference(parser, address), value);
        if (!scanner_sees(scanner, "}"))
            scanner_expect(scanner, ",");
    }
    scanner_expect(scanner, "}");
}

static void read_declarator(CParser *parser, ValueType base)
{
    Scanner *scanner = parser->scanner;
    ValueType type = type_read_stars(scanner, base);
    Position position = scanner_position(scanner);
    const char *name = scanner_expect_name(scanner, "the name of a variable");
    if (type.pointer_depth == 0 && (type.qualifiers & (QUALIFIER_GLOBAL | QUALIFIER_LOCAL)))
        c_fail(parser, ERROR_UNSUPPORTED, position, "shared memory must come in as a parameter");
    uint64_t length = 0;
    if (scanner_accept(scanner, "[")) {
        length = scanner_expect_integer(scanner, "the array's length");
        if (length == 0)
            c_fail(parser, ERROR_INPUT, position, "an array cannot be empty");
        scanner_expect(scanner, "]");
    }
    const Variable *variable = c_declare(parser, name, type, length, position);
    if (!variable || !scanner_accept(scanner, "="))
        return;
    if (variable->is_array)
        read_array_initialiser(parser, variable, position);
    else
        c_assign(parser, c_variable_operand(parser, variable, position), c_read_assignment(parser));
}

/* herd lets "r0 = ..." declare r0. It takes the type of its first value, promoted. */
static bool accept_implicit_declaration(CParser *parser)
{
    Scanner ahead = *parser->scanner;
    Position position = scanner_position(&ahead);
    const char *name = scanner_accept_name(&ahead);
    if (!name || parser->expansion || scanner_sees(&ahead, "==") || !scanner_accept(&ahead, "=") ||
        c_find_variable(parser->frame, name) ||
        g_hash_table_contains(parser->litmus->locations, name))
        return false;
    *parser->scanner = ahead;
    Operand value = c_rvalue(parser, c_read_assignment(parser));
    ValueType type = parser->test->kernel ? linux_word : c_common_type(value.type, c_int);
    const Variable *variable = c_declare(parser, name, type, 0, position);
    if (variable)
        c_assign(parser, c_variable_operand(parser, variable, position), value);
    return true;
}

static void refuse_unknown_type(CParser *parser)
{
    Scanner ahead = *parser->scanner;
    Position position = scanner_position(&ahead);
    const char *name = scanner_accept_name(&ahead);
    if (name && !c_find_variable(parser->frame, name) && scanner_accept_name(&ahead))
        c_fail(parser, ERROR_INPUT, position, "unknown type '%s'", name);
}

/* A declaration, an expression or nothing, and its ';'. */
static void read_simple_statement(CParser *parser)
{
    Scanner *scanner = parser->scanner;
    ValueType type;
    if (litmus_accept_type(parser->litmus, scanner, &type)) {
        do
            read_declarator(parser, type);
        while (scanner_accept(scanner, ","));
    } else if (!scanner_sees(scanner, ";") && !accept_implicit_declaration(parser)) {
        refuse_unknown_type(parser);
        c_read_for_effect(parser);
    }
    scanner_expect(scanner, ";");
}

static void read_if(CParser *parser, Position position)
{
    Thread *thread = parser->thread;
    Label otherwise = thread_new_label(thread);
    branch_unless(parser, c_read_parenthesised(parser), otherwise);
    c_read_statement(parser);
    if (!scanner_accept(parser->scanner, "else")) {
        emit_label(thread, otherwise);
        return;
    }
    Label done = thread_new_label(thread);
    emit_branch(thread, position, NULL, done);
    emit_label(thread, otherwise);
    c_read_statement(parser);
    emit_label(thread, done);
}

typedef struct {
    Label break_label;
    Label continue_label;
} Loop;

static Loop new_loop(CParser *parser)
{
    return (Loop){thread_new_label(parser->thread), thread_new_label(parser->thread)};
}

static Label emit_new_label(CParser *parser)
{
    Label label = thread_new_label(parser->thread);
    emit_label(parser->thread, label);
    return label;
}

/* `continue` goes forwards, so that a loop has one backward branch. */
static void read_loop_body(CParser *parser, const Loop *loop)
{
    Enclosure outer = parser->frame->enclosure;
    parser->frame->enclosure = (Enclosure){&loop->break_label, &loop->continue_label};
    c_read_statement(parser);
    parser->frame->enclosure = outer;
    emit_label(parser->thread, loop->continue_label);
}

static void read_while(CParser *parser, Position position)
{
    Loop loop = new_loop(parser);
    Label top = emit_new_label(parser);
    branch_unless(parser, c_read_parenthesised(parser), loop.break_label);
    read_loop_body(parser, &loop);
    emit_branch(parser->thread, position, NULL, top);
    emit_label(parser->thread, loop.break_label);
}

static void read_do(CParser *parser, Position position)
{
    Loop loop = new_loop(parser);
    Label top = emit_new_label(parser);
    read_loop_body(parser, &loop);
    scanner_expect(parser->scanner, "while");
    emit_branch(parser->thread, position, c_convert(parser, c_read_parenthesised(parser), c_bool),
                top);
    scanner_expect(parser->scanner, ";");
    emit_label(parser->thread, loop.break_label);
}

static void read_for(CParser *parser, Position position)
{
    Scanner *scanner = parser->scanner;
    Thread *thread = parser->thread;
    Loop loop = new_loop(parser);
    c_open_block(parser);
    scanner_expect(scanner, "(");
    read_simple_statement(parser);
    Label top = emit_new_label(parser);
    if (!scanner_sees(scanner, ";"))
        branch_unless(parser, c_read_expression(parser), loop.break_label);
    scanner_expect(scanner, ";");

    unsigned step_begin = thread->instructions->len;
    if (!scanner_sees(scanner, ")"))
        c_read_for_effect(parser);
    scanner_expect(scanner, ")");
    g_autoptr(GPtrArray) step = c_cut_instructions(thread, step_begin);
    read_loop_body(parser, &loop);
    g_ptr_array_extend(thread->instructions, step, NULL, NULL);
    emit_branch(thread, position, NULL, top);
    emit_label(thread, loop.break_label);
    c_close_block(parser);
}

static const struct {
    const char *keyword;
    /* NULL for what is not supported. */
    void (*read)(CParser *parser, Position position);
} keywords[] = {
    {"if", read_if},
    {"while", read_while},
    {"do", read_do},
    {"for", read_for},
    {"break", c_read_break},
    {"continue", c_read_continue},
    {"return", c_read_return},
    {"switch", c_read_switch},
    {"goto", c_read_goto},
    {"struct", NULL},
    {"typedef", NULL},
    {"static", NULL},
    {"enum", NULL},
    {"union", NULL},
    {"asm", NULL},
    {"__asm__", NULL},
};

static bool accept_keyword_statement(CParser *parser)
{
    Position position = scanner_position(parser->scanner);
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++) {
        /* herd has no `continue`, so a test may have a register of that name. */
        Scanner ahead = *parser->scanner;
        if (!scanner_accept(&ahead, keywords[i].keyword) ||
            (parser->test->kernel && scanner_sees(&ahead, "=")))
            continue;
        *parser->scanner = ahead;
        if (keywords[i].read)
            keywords[i].read(parser, position);
        else
            c_fail(parser, ERROR_UNSUPPORTED, position, "'%s' is not supported",
                   keywords[i].keyword);
        return true;
    }
    return false;
}

void c_read_statement(CParser *parser)
{
    if (!scanner_enter(parser->scanner))
        return;
    c_read_labels(parser);
    if (scanner_sees(parser->scanner, "{")) {
        c_open_block(parser);
        c_read_block(parser);
        c_close_block(parser);
    } else if (scanner_sees(parser->scanner, "else")) {
        scanner_fail(parser->scanner, "this 'else' has no 'if'");
    } else if (!accept_keyword_statement(parser)) {
        read_simple_statement(parser);
    }
    scanner_leave(parser->scanner);
}

/* In C, "(*" follows a pointer. It opens one of herd's comments only between statements, and if a
 * blank comes next and the matching ')' has a '*' before it. */
bool c_accept_herd_comment(Scanner *scanner)
{
    const char *text = scanner->source->text;
    if (!scanner_sees(scanner, "(*") || !g_ascii_isspace(text[scanner->at + 2]))
        return false;
    size_t depth = 0;
    for (size_t at = scanner->at; at < scanner->end; at++) {
        depth += text[at] == '(';
        if (depth > MAX_COMMENT_DEPTH)
            return false;
        if (text[at] != ')' || --depth > 0)
            continue;
        if (text[at - 1] != '*')
            return false;
        scanner->at = at + 1;
        return true;
    }
    return false;
}

void c_read_block(CParser *parser)
{
    Scanner *scanner = parser->scanner;
    Position position = scanner_position(scanner);
    scanner_expect(scanner, "{");
    while (!scanner_accept(scanner, "}")) {
        if (scanner_at_end(scanner)) {
            c_fail(parser, ERROR_INPUT, position, "this '{' is never closed");
            return;
        }
        if (!c_accept_herd_comment(scanner))
            c_read_statement(parser);
    }
}
