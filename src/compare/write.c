#include "compare/write.h"

char *write_test(const Writing *writing, GError **error)
{
    return writing->language->layout == LAYOUT_COLUMNS ? write_columns(writing, error)
                                                       : write_functions(writing);
}

void write_opening(GString *text, const Writing *writing)
{
    bool is_ir = writing->language->layout == LAYOUT_IR;
    g_string_append_printf(text, "%s %s\n", is_ir ? "; litmus:" : writing->language->header,
                           writing->title);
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
