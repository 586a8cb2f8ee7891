/* What the program is when it is run under the name herd7, as the Linux kernel's scripts do. */
#include "cli/check.h"

static ExitStatus run_as_herd(char **arguments)
{
    g_autofree char *model = NULL;
    const GOptionEntry entries[] = {
        {"model", 'm', 0, G_OPTION_ARG_FILENAME, &model, "A built-in model or a .cat file",
         "MODEL"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(CommonOptions) common = {0};
    if (!cli_parse(&herd_command, entries, arguments, &common))
        return EXIT_BAD_INPUT;
    if (!common.operands)
        return cli_usage_error("herd7 needs a test");
    if (!common.has_timeout)
        common.timeout_seconds = LONGEST_TIMEOUT_SECONDS;
    CheckRequest request = {
        .common = &common,
        .models = model ? (const char *const[]){model, NULL} : NULL,
        .options = {common.engine, common.unroll, common.timeout_seconds},
        .illustrations = &(IllustratorOptions){0},
        .speaks_as_herd = true,
    };
    /* The scripts judge the log themselves, and take any other status for a failure to run. */
    return check_run(&request) == EXIT_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_DECIDED;
}

const Command herd_command = {
    .name = "check",
    .operands = "INPUT...",
    .summary = "Stand in for herd7, with its spelling of these options",
    .examples = "  herd7 -conf linux-kernel.cfg litmus-tests/SB+poonceonces.litmus\n",
    .run = run_as_herd,
    .reads_litmus_tests = true,
};
