/* Labels, and the statements that go to them. */
#include "lang/c/parser.h"

typedef struct {
    Label label;
    bool is_defined;
    Position first_use;
} NamedLabel;

typedef struct {
    const Expr *matches;
    Label label;
} Case;

struct Switch {
    Operand subject;
    /* Of Case. */
    GArray *cases;
    bool has_default;
    Label otherwise;
};

static void finish_jump(CParser *parser, Position position, const Label *label, const char *where)
{
    if (label)
        emit_branch(parser->thread, position, NULL, *label);
    else
        c_fail(parser, ERROR_INPUT, position, "this is not inside %s", where);
    scanner_expect(parser->scanner, ";");
}

void c_read_break(CParser *parser, Position position)
{
    finish_jump(parser, position, parser->frame->enclosure.on_break, "a loop or a switch");
}

void c_read_continue(CParser *parser, Position position)
{
    finish_jump(parser, position, parser->frame->enclosure.on_continue, "a loop");
}

void c_read_return(CParser *parser, Position position)
{
    const Frame *frame = parser->frame;
    if (frame->result)
        emit_assign(parser->thread, position, frame->result,
                    c_convert(parser, c_read_expression(parser), frame->result_type));
    else if (!scanner_sees(parser->scanner, ";"))
        c_read_for_effect(parser);
    finish_jump(parser, position, &frame->exit, "a function");
}

static NamedLabel *find_label(CParser *parser, const char *name, Position position)
{
    NamedLabel *named = g_hash_table_lookup(parser->frame->labels, name);
    if (!named) {
        named = ARENA_NEW(parser->thread->arena, NamedLabel, 1);
        *named = (NamedLabel){thread_new_label(parser->thread), .first_use = position};
        g_hash_table_insert(parser->frame->labels, (char *)name, named);
    }
    return named;
}

void c_read_goto(CParser *parser, Position position)
{
    const char *name = scanner_expect_name(parser->scanner, "a label");
    finish_jump(parser, position, &find_label(parser, name, position)->label, "a function");
}

void c_check_labels(CParser *parser)
{
    GHashTableIter iterator;
    void *name = NULL;
    void *value = NULL;
    g_hash_table_iter_init(&iterator, parser->frame->labels);
    while (g_hash_table_iter_next(&iterator, &name, &value)) {
        const NamedLabel *named = value;
        if (!named->is_defined)
            c_fail(parser, ERROR_INPUT, named->first_use, "there is no label '%s'",
                   (const char *)name);
    }
}

/* The tests go before the body, since a branch backwards would count as a loop. */
void c_read_switch(CParser *parser, Position position)
{
    Thread *thread = parser->thread;
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(Case));
    Label done = thread_new_label(thread);
    Switch own = {c_rvalue(parser, c_read_parenthesised(parser)), cases, .otherwise = done};
    unsigned begin = thread->instructions->len;
    Enclosure outer = parser->frame->enclosure;
    parser->frame->enclosure = (Enclosure){&done, outer.on_continue, &own};
    c_read_statement(parser);
    parser->frame->enclosure = outer;

    g_autoptr(GPtrArray) body = c_cut_instructions(thread, begin);
    for (unsigned i = 0; i < cases->len; i++) {
        const Case *each = &g_array_index(cases, Case, i);
        emit_branch(thread, position, each->matches, each->label);
    }
    emit_branch(thread, position, NULL, own.otherwise);
    g_ptr_array_extend(thread->instructions, body, NULL, NULL);
    emit_label(thread, done);
}

static void read_case(CParser *parser, Switch *own, Position position, bool is_default)
{
    Label label = thread_new_label(parser->thread);
    if (is_default && own->has_default) {
        c_fail(parser, ERROR_INPUT, position, "the switch has two defaults");
    } else if (is_default) {
        own->has_default = true;
        own->otherwise = label;
    } else {
        Operand value = c_rvalue(parser, c_read_assignment(parser));
        if (value.expr->op != OP_CONSTANT)
            c_fail(parser, ERROR_INPUT, value.position, "a case needs a number");
        Case added = {c_apply_binary(parser, c_binary_operator("=="), own->subject, value).expr,
                      label};
        g_array_append_val(own->cases, added);
    }
    scanner_expect(parser->scanner, ":");
    emit_label(parser->thread, label);
}

static bool accept_named_label(CParser *parser, Position position)
{
    Scanner ahead = *parser->scanner;
    const char *name = scanner_accept_name(&ahead);
    if (!name || scanner_sees(&ahead, "::") || !scanner_accept(&ahead, ":"))
        return false;
    *parser->scanner = ahead;
    NamedLabel *named = find_label(parser, name, position);
    if (named->is_defined)
        c_fail(parser, ERROR_INPUT, position, "the label '%s' is defined twice", name);
    named->is_defined = true;
    emit_label(parser->thread, named->label);
    parser->statement_label = name;
    return true;
}

void c_read_labels(CParser *parser)
{
    Scanner *scanner = parser->scanner;
    Switch *own = parser->frame->enclosure.cases;
    parser->statement_label = NULL;
    while (c_has_room(parser)) {
        Position position = scanner_position(scanner);
        bool is_default = scanner_accept(scanner, "default");
        if (!is_default && !scanner_accept(scanner, "case")) {
            if (!accept_named_label(parser, position))
                return;
        } else if (own) {
            read_case(parser, own, position, is_default);
        } else {
            c_fail(parser, ERROR_INPUT, position, "this is not directly inside a switch");
        }
    }
}
