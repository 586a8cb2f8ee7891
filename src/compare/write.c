#include "compare/write.h"

char *write_test(const Writing *writing, GError **error)
{
    switch (writing->language->layout) {
    case LAYOUT_COLUMNS:
        return write_columns(writing, error);
    case LAYOUT_CALLS:
        return write_calls(writing, error);
    default:
        return write_functions(writing);
    }
}

void write_opening(GString *text, const Writing *writing, const char *header)
{
    bool is_ir = writing->language->layout == LAYOUT_IR;
    g_string_append_printf(text, "%s %s\n", header, writing->title);
    for (const char *const *comment = writing->comments; comment && *comment; comment++)
        g_string_append_printf(text, is_ir ? "; %s\n" : "(* %s *)\n", *comment);
}

void write_closing(GString *text, const Writing *writing, GPtrArray *equations)
{
    const Draft *draft = writing->draft;
    const char *prefix = writing->language->layout == LAYOUT_IR ? "; " : "";
    g_autofree char *tree = writing->has_scopes ? draft_scope_tree(draft) : NULL;
    if (tree)
        g_string_append_printf(text, "%sscopes: %s\n", prefix, tree);
    for (unsigned location = 0; location < draft->location_count; location++) {
        if (draft->finals[location])
            g_ptr_array_add(equations, g_strdup_printf("%s=%u", draft_location_name(location),
                                                       draft->finals[location]));
    }
    g_string_append_printf(text, "%sexists (%s", prefix, equations->len ? "" : "true");
    for (unsigned i = 0; i < equations->len; i++)
        g_string_append_printf(text, "%s%s", i ? " /\\ " : "", (const char *)equations->pdata[i]);
    g_string_append(text, ")\n");
}

char *write_table(const Writing *writing, const char *header, const GPtrArray *initial,
                  const GPtrArray *columns, GPtrArray *equations)
{
    GString *text = g_string_new(NULL);
    write_opening(text, writing, header);
    g_string_append_c(text, '{');
    for (unsigned i = 0; i < initial->len; i++)
        g_string_append_printf(text, " %s;", (const char *)initial->pdata[i]);
    g_string_append(text, " }\n");
    listing_append_columns(text, (GPtrArray *const *)columns->pdata, columns->len);
    write_closing(text, writing, equations);
    return g_string_free(text, FALSE);
}
