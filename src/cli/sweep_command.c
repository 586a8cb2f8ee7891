#include "cli/check.h"

#include "cli/interrupt.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/supervisor.h"
#include "cli/verify.h"
#include "report/html/page.h"
#include "report/text/check_report.h"
#include "report/text/sweep_report.h"

#include <stdio.h>
#include <string.h>

enum { PRINT_AFTER_BYTES = 1 << 16 };

typedef struct {
    const CommonOptions *common;
    const char *path;
    SweepOptions options;
    const char *page;
    gboolean wants_csv;
    gboolean wants_only_weakest;
    bool names_progress;
    /* In case the file is a whole program. */
    VerifyFlags *program;
} SweepRequest;

static void show_progress(size_t done, size_t total, void *progress)
{
    progress_show(progress, "sweeping", done, total);
}

static bool list_cells(Sweep *sweep, const CommonOptions *common, GError **error)
{
    size_t count = 0, begin = 0, end = 0;
    if (!sweep_count_cells(sweep, &count, error))
        return false;
    cli_shard_range(common, count, &begin, &end);
    Progress progress = progress_new();
    bool is_listed = sweep_list(sweep, begin, end, common->jobs, show_progress, &progress, error);
    progress_hide(&progress);
    return is_listed;
}

/* The first shard has the heading and the last the weakest choices, so that they concatenate. */
static bool is_last_shard(const CommonOptions *common)
{
    return common->shard == common->shard_count;
}

static void print_data(const SweepRequest *request, const Sweep *sweep)
{
    g_autoptr(GString) out = g_string_new(NULL);
    if (request->wants_csv && request->common->shard == 1)
        sweep_append_csv_header(out, sweep);
    for (size_t cell = sweep->begin; cell < sweep->end; cell++) {
        if (request->wants_csv)
            sweep_append_csv_cell(out, sweep, cell);
        else
            sweep_append_json_cell(out, request->path, sweep, cell);
        if (out->len > PRINT_AFTER_BYTES) {
            cli_print(out->str);
            g_string_truncate(out, 0);
        }
    }
    if (!request->wants_csv && is_last_shard(request->common))
        sweep_append_json_weakest(out, request->path, sweep);
    else if (request->wants_only_weakest)
        sweep_append_csv_weakest(out, sweep);
    cli_print(out->str);
}

/* `warnings` is what standard error has had. */
static ExitStatus write_page(const SweepRequest *request, const Sweep *sweep, const char *warnings)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Section) section = section_new(0, request->path);
    DrawingTime time = drawing_time_new(request->common->timeout_seconds);
    if (!section_add_sweep(section, sweep, request->common->jobs, &time, &error))
        return cli_report_error(error);
    g_autoptr(GString) diagnostics = g_string_new(warnings);
    if (time.has_run_out)
        illustrator_append_warning(diagnostics, request->path, sweep->model->name,
                                   request->common->timeout_seconds);
    fputs(diagnostics->str + strlen(warnings), stderr);
    section_add_diagnostics(section, diagnostics->str);
    g_autoptr(GPtrArray) sections = g_ptr_array_new();
    g_ptr_array_add(sections, section);
    g_autofree char *html = page_of("Fenceline sweep", NULL, sections);
    if (!output_replace(request->page, html, strlen(html), &error))
        return cli_report_error(error);
    return time.has_run_out ? EXIT_UNDECIDED : EXIT_DECIDED;
}

static ExitStatus report(const SweepRequest *request, const Sweep *sweep)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (request->common->json || request->wants_csv) {
        print_data(request, sweep);
    } else {
        sweep_append_text(text, sweep);
        cli_print(text->str);
        g_string_truncate(text, 0);
    }
    check_append_slips(text, sweep->graph->program);
    if (request->options.sites.varies_scopes && !sweep_model_has_scopes(sweep))
        g_string_append_printf(text, "%s: warning: %s has no scopes, so every scope acts alike\n",
                               request->path, sweep->model->name);
    if (!sweep_can_fail(sweep))
        g_string_append_printf(text,
                               "%s: warning: the test has no condition and %s has no races, so the "
                               "sweep judges nothing\n",
                               request->path, sweep->model->name);
    const Outcomes *written = sweep->as_written;
    Doubts doubts = {.path = request->path,
                     .model = sweep->model->name,
                     .status = sweep->status,
                     .cut = sweep->cut,
                     .never_finishes =
                         sweep->has_unfinished_choice || (written && !written->can_finish),
                     .sought_hang = true,
                     .was_asked_for_hang = request->names_progress,
                     .is_all_filtered = written && outcomes_are_all_filtered(written)};
    ExitStatus status = check_append_doubts(text, &doubts, request->common);
    fputs(text->str, stderr);
    return request->page ? exit_status_worst(status, write_page(request, sweep, text->str))
                         : status;
}

static ExitStatus run_request(const SweepRequest *request)
{
    const CommonOptions *common = request->common;
    g_autoptr(GError) error = NULL;
    Supervisor *supervisor = supervisor_start(1, 0);
    TestOptions reading = cli_test_options(common, request->options.model);
    reading.kernel.locks_spin = true;
    reading.kernel.needs_every_hang = request->names_progress;
    g_autoptr(Test) test = supervisor_begin(supervisor, 0, request->path, &error)
                               ? test_read(request->path, &reading, &error)
                               : NULL;
    ExitStatus status = EXIT_DECIDED;
    if (!test && request->wants_only_weakest && exit_status_of(error) == EXIT_BAD_INPUT &&
        verify_weakest_if_program(request->program, common, &status))
        return status;
    g_autoptr(GError) refusal = NULL;
    if (request->page && !output_check(request->page, &refusal))
        return cli_report_error(refusal);
    if (request->page)
        interrupt_guard();
    g_autoptr(Sweep) sweep =
        test ? sweep_new(test, common->models, &request->options, &error) : NULL;
    if (sweep && (request->wants_only_weakest || list_cells(sweep, common, &error)) &&
        (!is_last_shard(common) || sweep_find_weakest(sweep, &error)))
        return report(request, sweep);
    if (common->json) {
        g_autoptr(GString) line = g_string_new(NULL);
        check_append_json_error(line, request->path, test ? test->program->name : NULL,
                                request->options.model, error);
        cli_print(line->str);
    }
    return cli_report_error(error);
}

/* What is wrong with the choice of options, or NULL. */
static const char *misuse(const SweepRequest *request, char **models)
{
    const CommonOptions *common = request->common;
    if (!common->operands || common->operands[1])
        return "sweep takes one file";
    if (models && models[1])
        return "sweep takes one model";
    if (common->json && request->wants_csv)
        return "give only one of --json and --csv";
    if (common->shard_count > 1 &&
        (request->wants_only_weakest || request->page || !(common->json || request->wants_csv)))
        return "--shard splits the listing of --json or --csv, and nothing else of a sweep";
    return NULL;
}

static ExitStatus run_sweep(char **arguments)
{
    g_auto(VerifyFlags) flags = {0};
    g_auto(GStrv) varied = NULL;
    g_autofree char *progress = NULL;
    gboolean varies_scopes = false;
    gboolean ties_copies = false;
    g_auto(CommonOptions) common = {0};
    SweepRequest request = {&common, .program = &flags};
    const GOptionEntry entries[] = {
        {"model", 'm', 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.models,
         "A built-in model or a .cat file", "MODEL"},
        {"vary", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &varied,
         "A site to vary: P1.0 is thread 1's first atomic (default: all)", "SITE"},
        {"scopes", 0, 0, G_OPTION_ARG_NONE, &varies_scopes, "Vary the scopes too", NULL},
        {"tie", 0, 0, G_OPTION_ARG_NONE, &ties_copies,
         "Vary an atomic as one in all the threads that call its function", NULL},
        {"weakest", 0, 0, G_OPTION_ARG_NONE, &request.wants_only_weakest,
         "Search for the weakest safe choices, and list no others", NULL},
        progress_entry(&progress, "The scheduling under which no choice may hang (default: fair)"),
        {"csv", 0, 0, G_OPTION_ARG_NONE, &request.wants_csv, "Print every cell as CSV", NULL},
        {"html", 0, 0, G_OPTION_ARG_FILENAME, &flags.page,
         "Write a page in which each cell leads to its states and picture", "FILE"},
        VERIFY_ENTRIES(&flags),
        LAUNCH_ENTRIES(&flags),
        G_OPTION_ENTRY_NULL,
    };
    if (!cli_parse(&sweep_command, entries, arguments, &common))
        return EXIT_BAD_INPUT;
    char **models = flags.models;
    request.page = flags.page;
    request.names_progress = progress != NULL;
    if (misuse(&request, models))
        return cli_usage_error("%s", misuse(&request, models));
    g_autoptr(GError) error = NULL;
    Scheduler scheduler;
    if (!progress_read(progress, &scheduler, &error))
        return cli_report_error(error);
    g_autofree char *joined = varied ? g_strjoinv(",", varied) : NULL;
    g_auto(GStrv) sites = joined ? g_strsplit(*joined ? joined : ",", ",", 0) : NULL;
    request.path = common.operands[0];
    request.options = (SweepOptions){
        models ? models[0] : common.configured_model,
        {(const char *const *)sites, varies_scopes, ties_copies},
        {common.engine, common.unroll, common.timeout_seconds, .scheduler = scheduler}};
    flags.scheduler = scheduler;
    flags.has_options_for_tests = varied || request.wants_csv;
    flags.varies_scopes = varies_scopes;
    if (!verify_flags_are_for_program(&flags, &common))
        return run_request(&request);
    if (!request.wants_only_weakest)
        return cli_usage_error("a whole program is swept only with --weakest");
    return verify_weakest(&flags, &common);
}

const Command sweep_command = {
    .name = "sweep",
    .operands = "FILE [-- CLANG-FLAGS]",
    .summary = "Try every choice of orderings, and find the weakest that are safe",
    .examples = "  fenceline sweep --vary P0.1 --vary P1.0 mp-cas.ll\n"
                "  fenceline sweep -m ptx --scopes --weakest spinlock.ll\n"
                "  fenceline sweep -m rc11 --weakest lock.c -- -DTHREADS=3\n"
                "  fenceline sweep -m c11 --csv sb.litmus > cells.csv\n",
    .run = run_sweep,
    .takes_programs = true,
    .reads_litmus_tests = true,
};
