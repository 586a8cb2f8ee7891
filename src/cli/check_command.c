#include "cli/check.h"

static ExitStatus run_check(char **arguments)
{
    g_auto(GStrv) models = NULL;
    gboolean verdict_only = false;
    gboolean follows_expectations = false;
    const GOptionEntry entries[] = {
        {"model", 'm', 0, G_OPTION_ARG_FILENAME_ARRAY, &models,
         "A built-in model or a .cat file; repeat it for a table", "MODEL"},
        {"expected", 0, 0, G_OPTION_ARG_NONE, &follows_expectations,
         "Run each test under every model that its expect lines name", NULL},
        {"verdict", 0, 0, G_OPTION_ARG_NONE, &verdict_only,
         "Decide the condition and the race, and list no states", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(CommonOptions) common = {0};
    if (!cli_parse(&check_command, entries, arguments, &common))
        return EXIT_BAD_INPUT;
    if (!common.operands)
        return cli_usage_error("check needs a file, a folder, an @list, or - for standard input");
    g_autoptr(GError) error = NULL;
    for (char **model = models; model && *model; model++) {
        if (!model_library_family(common.models, *model, &error))
            return cli_report_error(error);
    }
    return check_run(&(CheckRequest){
        .common = &common,
        .models = (const char *const *)models,
        .follows_expectations = follows_expectations,
        .options = {common.engine, common.unroll, common.timeout_seconds, verdict_only},
    });
}

const Command check_command = {
    .name = "check",
    .operands = "INPUT...",
    .summary = "List every outcome that a memory model allows for each test",
    .examples = "  fenceline check mp.ll\n"
                "  fenceline check -m rc11 -m ptx -m hsa sb.litmus\n"
                "  fenceline check -m mine.cat --json tests/ @more\n",
    .run = run_check,
};
