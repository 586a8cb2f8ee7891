#include "cli/cli.h"

#include "base/suggest.h"
#include "lang/dialect.h"
#include "report/json.h"

/* NULL-terminated. The caller frees it. */
static GStrv dialects_under(const char *model)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (const Dialect *const *dialect = dialect_all(); *dialect; dialect++) {
        if (g_strv_contains((*dialect)->models, model))
            g_strv_builder_add(names, (*dialect)->name);
    }
    return g_strv_builder_end(names);
}

static char *describe(const char *model, bool as_json)
{
    g_autofree char *description = model_builtin_description(model);
    if (!as_json)
        return g_strdup_printf("%-9s%s\n", model, description);
    g_auto(GStrv) dialects = dialects_under(model);
    json_t *names = json_array();
    for (char **name = dialects; *name; name++)
        json_array_append_new(names, json_string(*name));
    json_auto_t *line = json_pack("{si ss ss so}", "schema", JSON_SCHEMA, "model", model,
                                  "description", description, "dialects", names);
    return json_line(line);
}

static ExitStatus print_source(const char *model)
{
    const char *text =
        model_builtin_text(model) ? model_builtin_text(model) : model_include_text(model);
    if (text) {
        cli_print(text);
        return EXIT_DECIDED;
    }
    g_autofree char *hint = suggest_nearest(model, model_builtin_names());
    return cli_usage_error("no built-in model is named '%s'%s", model, hint);
}

static ExitStatus run_models(char **arguments)
{
    g_auto(CommonOptions) common = {0};
    if (!cli_parse(&models_command, (const GOptionEntry[]){G_OPTION_ENTRY_NULL}, arguments,
                   &common))
        return EXIT_BAD_INPUT;
    if (common.operands && (common.operands[1] || common.json))
        return cli_usage_error("models prints one model's text, or lists them all");
    if (common.operands)
        return print_source(common.operands[0]);
    for (const char *const *model = model_builtin_names(); *model; model++) {
        g_autofree char *line = describe(*model, common.json);
        cli_print(line);
    }
    return EXIT_DECIDED;
}

const Command models_command = {
    .name = "models",
    .operands = "[MODEL]",
    .summary = "List the built-in models, or print one's cat text",
    .examples = "  fenceline models\n"
                "  fenceline models rc11 > mine.cat\n"
                "  fenceline models c-common.cat > c-common.cat\n",
    .run = run_models,
};
