#include "lang/c/linux/macros.h"

#include "base/scanner.h"
#include "base/suggest.h"

#include <string.h>

struct Macros {
    Arena *arena;
    Source *source;
    /* From a name to its MacroDefinition. */
    GHashTable *definitions;
    /* NULL-terminated, in the order of the file. */
    GPtrArray *names;
    bool is_legacy;
};

static const char *const *read_parameters(Scanner *scanner)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    scanner_expect(scanner, "(");
    while (!scanner_failed(scanner) && !scanner_accept(scanner, ")")) {
        if (names->len > 0)
            scanner_expect(scanner, ",");
        g_ptr_array_add(names, (char *)scanner_expect_name(scanner, "a parameter"));
    }
    const char **parameters = ARENA_NEW(scanner->arena, const char *, names->len + 1);
    for (unsigned i = 0; i < names->len; i++)
        parameters[i] = names->pdata[i];
    return parameters;
}

/* Nothing marks the end of an expression, but no name can follow a whole operand on a new line. */
static size_t skip_body(Scanner *scanner)
{
    const char *text = scanner->source->text;
    Position begin = scanner_position(scanner);
    bool is_block = scanner_sees(scanner, "{");
    bool follows_operand = false;
    size_t end = begin.offset;
    int depth = 0;
    while (!scanner_at_end(scanner) && depth >= 0 &&
           !(is_block && depth == 0 && end > begin.offset)) {
        Scanner ahead = *scanner;
        bool starts_line = memchr(text + end, '\n', scanner_position(scanner).offset - end) != NULL;
        char next = scanner_peek(scanner);
        bool is_name = scanner_accept_name(&ahead) != NULL;
        if (is_name && depth == 0 && follows_operand && starts_line)
            break;
        end = scanner->at = is_name ? ahead.at : scanner_position(scanner).offset + 1;
        depth += (next == '(' || next == '{') - (next == ')' || next == '}');
        follows_operand = is_name || next == ')' || next == '}' || g_ascii_isdigit(next);
    }
    if (depth != 0)
        scanner_fail_at(scanner, ERROR_INPUT, begin, "the brackets of this macro do not match");
    else if (end == begin.offset)
        scanner_fail_expected(scanner, "the body of the macro");
    return end;
}

Macros *macros_read(const Source *source, bool is_legacy, GError **error)
{
    if (!source_require_script(source, error))
        return NULL;
    g_autoptr(Macros) macros = g_new(Macros, 1);
    *macros = (Macros){arena_new(), source_ref(source), g_hash_table_new(g_str_hash, g_str_equal),
                       g_ptr_array_new(), is_legacy};
    GError *failure = NULL;
    Scanner scanner = scanner_new(source, macros->arena, COMMENT_C, &failure);
    while (!scanner_at_end(&scanner)) {
        char *name = (char *)scanner_expect_name(&scanner, "the name of a macro");
        MacroDefinition *definition = ARENA_NEW(macros->arena, MacroDefinition, 1);
        definition->parameters = read_parameters(&scanner);
        definition->source = source;
        definition->begin = scanner_position(&scanner).offset;
        definition->end = skip_body(&scanner);
        g_hash_table_insert(macros->definitions, name, definition);
        g_ptr_array_add(macros->names, name);
    }
    g_ptr_array_add(macros->names, NULL);
    if (!failure)
        return g_steal_pointer(&macros);
    g_propagate_error(error, failure);
    return NULL;
}

void macros_free(Macros *macros)
{
    if (!macros)
        return;
    g_ptr_array_unref(macros->names);
    g_hash_table_unref(macros->definitions);
    source_unref(macros->source);
    arena_free(macros->arena);
    g_free(macros);
}

const MacroDefinition *macros_find(const Macros *macros, const char *name)
{
    return g_hash_table_lookup(macros->definitions, name);
}

bool macros_are_legacy(const Macros *macros)
{
    return macros->is_legacy;
}

char *macros_suggest(const Macros *macros, const char *typed)
{
    return suggest_nearest(typed, (const char *const *)macros->names->pdata);
}
