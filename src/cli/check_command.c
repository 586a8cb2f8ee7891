#include "cli/check.h"

static ExitStatus run_check(char **arguments)
{
    g_auto(GStrv) models = NULL;
    g_autofree char *progress = NULL;
    gboolean verdict_only = false;
    gboolean follows_expectations = false;
    gboolean shows_only_differences = false;
    g_auto(IllustratorOptions) illustrations = {0};
    const GOptionEntry entries[] = {
        {"model", 'm', 0, G_OPTION_ARG_FILENAME_ARRAY, &models,
         "A built-in model or a .cat file; repeat it for a table", "MODEL"},
        {"expected", 0, 0, G_OPTION_ARG_NONE, &follows_expectations,
         "Run each test under every model that its expect lines name", NULL},
        {"differences", 0, 0, G_OPTION_ARG_NONE, &shows_only_differences,
         "Report only the tests on which the models differ", NULL},
        {"verdict", 0, 0, G_OPTION_ARG_NONE, &verdict_only,
         "Decide the condition and the race, and list no states", NULL},
        progress_entry(&progress, "Look for a hang under this scheduler"),
        {"explain", 0, 0, G_OPTION_ARG_NONE, &illustrations.explains,
         "Say which axiom forbids the outcome, and by which cycle", NULL},
        {"draw", 0, 0, G_OPTION_ARG_FILENAME, &illustrations.folder,
         "Draw the witness, a race, or what --explain finds, into DIR", "DIR"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &illustrations.format,
         "Draw as svg (the default), png or dot", "FORMAT"},
        {"each-state", 0, 0, G_OPTION_ARG_NONE, &illustrations.draws_each_state,
         "Draw an execution for each state as well", NULL},
        {"html", 0, 0, G_OPTION_ARG_FILENAME, &illustrations.page,
         "Write one page with all states, pictures and explanations", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(CommonOptions) common = {0};
    if (!cli_parse(&check_command, entries, arguments, &common))
        return EXIT_BAD_INPUT;
    if (!common.operands)
        return cli_usage_error("check needs a file, a folder, an @list, or - for standard input");
    if (shows_only_differences && !(models && models[1]))
        return cli_usage_error("--differences compares models, so give -m at least twice");
    g_autoptr(GError) error = NULL;
    Scheduler scheduler;
    if (!progress_read(progress, &scheduler, &error))
        return cli_report_error(error);
    for (char **model = models; model && *model; model++) {
        if (!model_library_family(common.models, *model, &error))
            return cli_report_error(error);
    }
    CheckRequest request = {
        .common = &common,
        .models = (const char *const *)models,
        .follows_expectations = follows_expectations,
        .shows_only_differences = shows_only_differences,
        .options = {common.engine, common.unroll, common.timeout_seconds, verdict_only,
                    .finds_hangs = progress != NULL, .scheduler = scheduler},
        .illustrations = &illustrations,
    };
    return check_run(&request);
}

const Command check_command = {
    .name = "check",
    .operands = "INPUT...",
    .summary = "List every outcome that a memory model allows for each test",
    .examples = "  fenceline check mp.ll\n"
                "  fenceline check --explain --draw pictures --format png mp.ll\n"
                "  fenceline check --progress fair --draw pictures lock.litmus\n"
                "  fenceline check -m rc11 -m ptx -m hsa sb.litmus\n"
                "  fenceline check -m mine.cat --json tests/ @more\n",
    .run = run_check,
    .reads_litmus_tests = true,
};
