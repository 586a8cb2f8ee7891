#include "cli/cli.h"

#include "lang/target.h"
#include "report/json.h"

static char *describe(const Target *target, bool as_json)
{
    if (!as_json)
        return g_strdup_printf("%-9s%-9s%s\n", target->name, target->model, target->triple);
    json_auto_t *line = json_pack("{si ss ss ss}", "schema", JSON_SCHEMA, "target", target->name,
                                  "model", target->model, "triple", target->triple);
    return json_line(line);
}

static ExitStatus run_targets(char **arguments)
{
    g_auto(CommonOptions) common = {0};
    if (!cli_parse(&targets_command, (const GOptionEntry[]){G_OPTION_ENTRY_NULL}, arguments,
                   &common))
        return EXIT_BAD_INPUT;
    if (common.operands)
        return cli_usage_error("targets takes no file");
    for (const Target *const *target = target_all(); *target; target++) {
        g_autofree char *line = describe(*target, common.json);
        cli_print(line);
    }
    return EXIT_DECIDED;
}

const Command targets_command = {
    .name = "targets",
    .operands = "",
    .summary = "List the gate's targets, each with its model and its triple",
    .examples = "  fenceline targets\n",
    .run = run_targets,
};
