/* Functions. One that is not a thread is a helper, whose text is read afresh at each call. */
#include "lang/c/linux/kernel.h"

#include "base/limits.h"

typedef struct {
    ValueType result;
    Position position;
    /* From its parameters to the end of its body. */
    Scanner text;
    bool is_called;
    bool is_running;
} Helper;

const char *c_read_parameter(CParser *parser, ValueType *type, Position *position)
{
    Scanner *scanner = parser->scanner;
    *type = c_int;
    if (!litmus_accept_type(parser->litmus, scanner, type))
        scanner_fail_expected(scanner, "a type such as 'atomic_int *'");
    *type = type_read_stars(scanner, *type);
    if (type_width(*type) == 0 && scanner_sees(scanner, ")"))
        return NULL;
    *position = scanner_position(scanner);
    const char *name = scanner_expect_name(scanner, "the name of a parameter");
    if (scanner_accept(scanner, "[")) {
        uint64_t length = 0;
        scanner_accept_integer(scanner, &length);
        type->pointer_depth += scanner_expect(scanner, "]");
    }
    return name;
}

void c_read_body(CParser *parser)
{
    Scanner *scanner = parser->scanner;
    scanner_expect(scanner, ")");
    scanner->comments = COMMENT_C | COMMENT_ML;
    scanner_position(scanner);
    scanner->comments = COMMENT_C;
    parser->frame->exit = thread_new_label(parser->thread);
    c_read_block(parser);
    emit_label(parser->thread, parser->frame->exit);
    c_check_labels(parser);
}

void c_define_helper(CTest *test, Scanner *scanner, const char *name, ValueType result,
                     Position position)
{
    Scanner ahead = *scanner;
    scanner_take_until(&ahead, ";{");
    if (scanner_sees(&ahead, ";"))
        scanner_fail_at(scanner, ERROR_UNSUPPORTED, position,
                        "define '%s' before its first call, without a prototype", name);
    Helper *helper = ARENA_NEW(scanner->arena, Helper, 1);
    *helper = (Helper){result, position, *scanner};
    c_frame_free(c_frame_new(scanner));
    helper->text.end = scanner->at;
    helper->text.comments = COMMENT_C;
    if (!g_hash_table_insert(test->helpers, (char *)name, helper))
        scanner_fail_at(scanner, ERROR_INPUT, position, "'%s' is defined twice", name);
}

void c_refuse_unused_helpers(const CTest *test, Scanner *scanner)
{
    GHashTableIter iterator;
    void *name = NULL;
    void *value = NULL;
    g_hash_table_iter_init(&iterator, test->helpers);
    while (g_hash_table_iter_next(&iterator, &name, &value)) {
        const Helper *helper = value;
        if (!helper->is_called)
            scanner_fail_at(scanner, ERROR_INPUT, helper->position,
                            "no thread calls '%s'; the threads are the functions P0, P1, ...",
                            (const char *)name);
    }
}

/* Of Operand. The caller owns the array. */
static GArray *read_arguments(CParser *parser, Position position)
{
    GArray *arguments = g_array_new(FALSE, FALSE, sizeof(Operand));
    if (scanner_accept(parser->scanner, ")"))
        return arguments;
    g_autoptr(GArray) evaluations = g_array_new(FALSE, FALSE, sizeof(Evaluation));
    do {
        Evaluation evaluation = c_begin_evaluation(parser);
        Operand argument = c_rvalue(parser, c_read_assignment(parser));
        evaluation = c_end_evaluation(parser, evaluation);
        g_array_append_val(arguments, argument);
        g_array_append_val(evaluations, evaluation);
    } while (scanner_accept(parser->scanner, ","));
    scanner_expect(parser->scanner, ")");
    c_unsequence(parser, &g_array_index(evaluations, Evaluation, 0), evaluations->len, position);
    return arguments;
}

/* Returns the number of parameters. */
static unsigned bind_parameters(CParser *parser, const GArray *arguments)
{
    unsigned count = 0;
    if (scanner_sees(parser->scanner, ")"))
        return count;
    do {
        ValueType type;
        Position position;
        const char *name = c_read_parameter(parser, &type, &position);
        const Variable *variable = name ? c_declare(parser, name, type, 0, position) : NULL;
        if (variable && count < arguments->len)
            c_assign(parser, c_variable_operand(parser, variable, position),
                     g_array_index(arguments, Operand, count));
        count += name != NULL;
    } while (scanner_accept(parser->scanner, ","));
    return count;
}

static Operand inline_call(CParser *parser, const Helper *helper, const GArray *arguments,
                           Position position)
{
    Scanner text = helper->text;
    Scanner ahead = text;
    g_autoptr(Frame) frame = c_frame_new(&ahead);
    Operand result = c_constant(parser, helper->result, 0, position);
    if (type_width(helper->result) > 0) {
        frame->result_type = helper->result;
        frame->result = result.expr = emit_snapshot(parser->thread, position, result.expr);
    }

    const CParser caller = *parser;
    text.depth = caller.scanner->depth;
    parser->scanner = &text;
    parser->frame = frame;
    parser->expansion = NULL;
    unsigned count = bind_parameters(parser, arguments);
    if (count != arguments->len)
        c_fail(parser, ERROR_INPUT, position, "this function takes %u argument%s", count,
               count == 1 ? "" : "s");
    c_read_body(parser);
    parser->scanner = caller.scanner;
    parser->frame = caller.frame;
    parser->expansion = caller.expansion;
    return result;
}

Operand c_read_call(CParser *parser, const char *name, Position position)
{
    Helper *helper = g_hash_table_lookup(parser->test->helpers, name);
    if (!helper && parser->test->kernel)
        return linux_read_macro_call(parser, name, position);
    if (!helper)
        return c_read_builtin_call(parser, name, position);
    g_autoptr(GArray) arguments = read_arguments(parser, position);
    if (helper->is_running)
        return c_fail(parser, ERROR_UNSUPPORTED, position, "recursion is not supported");
    parser->test->inlined_bytes += helper->text.end - helper->text.at;
    if (parser->test->inlined_bytes > MAX_SCRIPT_BYTES)
        return c_fail(parser, ERROR_LIMIT, position, "the calls expand beyond the limit of %d MiB",
                      MAX_SCRIPT_BYTES >> 20);
    helper->is_called = helper->is_running = true;
    Operand result = inline_call(parser, helper, arguments, position);
    helper->is_running = false;
    return result;
}
