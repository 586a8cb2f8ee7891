/* A macro's body is parsed afresh at each call, and an argument wherever the body names it. */
#include "lang/c/linux/kernel.h"

#include "base/limits.h"

struct Expansion {
    const MacroDefinition *macro;
    /* Of Scanner: the text of each argument. */
    const GArray *arguments;
    /* What the names in the arguments mean. */
    const Expansion *caller;
    Position position;
};

Position linux_position_in_test(const CParser *parser, Position position)
{
    return parser->expansion ? parser->expansion->position : position;
}

static Operand read_text(CParser *parser, Scanner text, const Expansion *expansion)
{
    const CParser outer = *parser;
    Position position = scanner_position(&text);
    parser->test->inlined_bytes += text.end - text.at;
    if (parser->test->inlined_bytes > MAX_SCRIPT_BYTES)
        return c_fail(parser, ERROR_LIMIT, position, "the macros expand beyond the limit of %d MiB",
                      MAX_SCRIPT_BYTES >> 20);
    text.depth = outer.scanner->depth;
    parser->scanner = &text;
    parser->expansion = expansion;
    Operand result = c_constant(parser, c_void, 0, linux_position_in_test(parser, position));
    if (scanner_sees(&text, "{"))
        c_read_statement(parser);
    else
        result = c_read_assignment(parser);
    if (!scanner_at_end(&text))
        scanner_fail_expected(&text, "an operator, ',' or ')'");
    parser->scanner = outer.scanner;
    parser->expansion = outer.expansion;
    return result;
}

bool linux_accept_name(CParser *parser, const char *name, Position position, Operand *result)
{
    const Expansion *expansion = parser->expansion;
    for (unsigned i = 0; expansion && expansion->macro->parameters[i]; i++) {
        if (g_str_equal(expansion->macro->parameters[i], name)) {
            *result = read_text(parser, g_array_index(expansion->arguments, Scanner, i),
                                expansion->caller);
            return true;
        }
    }
    return linux_accept_primitive(parser, name, position, result);
}

/* Of Scanner. The caller owns the array. */
static GArray *split_arguments(Scanner *scanner)
{
    GArray *arguments = g_array_new(FALSE, FALSE, sizeof(Scanner));
    if (scanner_accept(scanner, ")"))
        return arguments;
    do {
        size_t begin = scanner_position(scanner).offset;
        for (unsigned depth = 0; !scanner_at_end(scanner); scanner->at++) {
            char next = scanner_peek(scanner);
            if (next == ';' || (depth == 0 && (next == ',' || next == ')')))
                break;
            depth += next == '(';
            depth -= next == ')';
        }
        Scanner argument = scanner_slice(scanner, begin, scanner->at);
        g_array_append_val(arguments, argument);
    } while (scanner_accept(scanner, ","));
    scanner_expect(scanner, ")");
    return arguments;
}

static Operand fail_unknown(CParser *parser, const char *name, Position position)
{
    const LinuxOptions *options = &parser->test->kernel->options;
    if (options->speaks_as_herd)
        return c_fail(parser, ERROR_INPUT, position, "Unknown macro %s (User error)", name);
    if (c_is_builtin(name))
        return c_fail(parser, ERROR_INPUT, position,
                      "%s is C's, and cannot be mixed with the Linux kernel's primitives", name);
    g_autofree char *hint = macros_suggest(options->macros, name);
    return c_fail(parser, ERROR_INPUT, position, "unknown function '%s'%s", name, hint);
}

Operand linux_read_macro_call(CParser *parser, const char *name, Position position)
{
    Kernel *kernel = parser->test->kernel;
    const MacroDefinition *macro = macros_find(kernel->options.macros, name);
    if (!macro)
        return fail_unknown(parser, name, position);
    g_autoptr(GArray) arguments = split_arguments(parser->scanner);
    unsigned wanted = g_strv_length((char **)macro->parameters);
    kernel->calls_macro = true;
    kernel->is_recognised |= !parser->expansion && !c_is_builtin(name);
    if (arguments->len != wanted)
        return c_fail(parser, ERROR_INPUT, position, "%s takes %u argument%s", name, wanted,
                      wanted == 1 ? "" : "s");
    Expansion expansion = {macro, arguments, parser->expansion,
                           linux_position_in_test(parser, position)};
    Scanner body =
        scanner_new(macro->source, parser->scanner->arena, COMMENT_C, parser->scanner->error);
    return read_text(parser, scanner_slice(&body, macro->begin, macro->end), &expansion);
}
