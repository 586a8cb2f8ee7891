/* `verify --join`: the result of a run, from the JSON lines of its shards. */
#include "cli/verify.h"

#include "report/json.h"
#include "report/verify/shards.h"

#include <stdio.h>

static ExitStatus report_joined(const json_t *lines, bool wants_json)
{
    g_autoptr(GError) error = NULL;
    g_auto(JoinedShards) joined = {0};
    if (!shards_join(lines, &joined, &error))
        return cli_report_error(error);
    g_autofree char *json = json_line(joined.line);
    cli_print(wants_json ? json : joined.report);
    fputs(joined.warnings, stderr);
    const char *status = json_string_value(json_object_get(joined.line, "status"));
    if (g_str_equal(status, "error"))
        return EXIT_BAD_INPUT;
    return json_is_object(json_object_get(joined.line, "fault"))          ? EXIT_FINDING
           : g_str_equal(status, verified_status_name(VERIFIED_COMPLETE)) ? EXIT_DECIDED
                                                                          : EXIT_UNDECIDED;
}

ExitStatus verify_join(const CommonOptions *common)
{
    json_auto_t *programs = json_object();
    for (char **path = common->operands; *path; path++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Source) source = source_read(*path, &error);
        if (!source || !shards_read(source, programs, &error))
            return cli_report_error(error);
    }
    if (!json_object_size(programs))
        return cli_usage_error("there is no shard's result to join");
    ExitStatus status = EXIT_DECIDED;
    for (void *entry = json_object_iter(programs); entry;
         entry = json_object_iter_next(programs, entry))
        status =
            exit_status_worst(status, report_joined(json_object_iter_value(entry), common->json));
    return status;
}
