/* No compiler runs once anything is printed, so a closed pipe or a full disk on standard output
 * finds nothing to clean up. */
#include "cli/gate.h"

#include "base/parallel.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "gate/driver/chunks.h"
#include "lang/reference.h"

#include <string.h>

typedef struct {
    const GateRequest *request;
    const Workload *workload;
    Judge *judge;
    size_t begin;
    size_t end;
    const size_t *borders;
    Progress progress;
    GateSummary *summary;
    GString *junit_cases;
    Baseline *new_baseline;
} GateRun;

static void show_compiling(size_t done, size_t total, void *progress)
{
    progress_show(progress, "compiling", done, total);
}

static void *judge_chunk(size_t chunk, void *context)
{
    const GateRun *run = context;
    GPtrArray *results = g_ptr_array_new();
    for (size_t i = run->borders[chunk]; i < run->borders[chunk + 1]; i++) {
        CaseResult *result = case_result_new(run->judge, run->workload, i);
        if (run->request->baseline)
            result->baseline_status = baseline_compare(run->request->baseline, result);
        g_ptr_array_add(results, result);
    }
    return results;
}

static void record(GateRun *run, CaseResult *result)
{
    const GateRequest *request = run->request;
    bool is_whole_matrix = !request->workload.inputs && !request->workload.only;
    if (request->common->json || request->is_verbose || !is_whole_matrix) {
        g_autofree char *line =
            request->common->json ? case_result_json(result) : case_result_line(result);
        progress_hide(&run->progress);
        cli_print(line);
    }
    if (request->junit_path)
        junit_append_case(run->junit_cases, result);
    if (request->new_baseline_path)
        baseline_record(run->new_baseline, result);
    gate_summary_add(run->summary, result);
    progress_show(&run->progress, "judging", gate_summary_total(run->summary),
                  run->end - run->begin);
}

static void record_all(size_t chunk G_GNUC_UNUSED, void *result, void *run)
{
    g_autoptr(GPtrArray) results = result;
    for (unsigned i = 0; i < results->len; i++)
        record(run, results->pdata[i]);
}

static bool write_text(const char *path, const char *text, GError **error)
{
    return !path || output_replace(path, text, strlen(text), error);
}

static bool write_files(const GateRun *run, GError **error)
{
    const GateRequest *request = run->request;
    const char *path = request->new_baseline_path;
    g_autoptr(Source) old_text =
        path && g_file_test(path, G_FILE_TEST_IS_REGULAR) ? source_read(path, NULL) : NULL;
    g_autoptr(Baseline) old = old_text ? baseline_read(old_text, NULL) : NULL;
    if (old)
        baseline_inherit(run->new_baseline, old, request->updates_baseline);
    g_autofree char *baseline = baseline_text(run->new_baseline);
    g_autofree char *junit = junit_document(run->summary, run->junit_cases->str);
    return write_text(request->junit_path, junit, error) &&
           write_text(request->new_baseline_path, baseline, error) &&
           (!request->out_folder ||
            gate_write_findings(run->summary, run->judge, request->out_folder, error));
}

static ExitStatus judge_and_report(GateRun *run)
{
    const GateRequest *request = run->request;
    const Target *target = run->workload->target;
    g_autofree char *command = g_strdup_printf("fenceline gate --target %s%s",
                                               target ? target->name : "", request->arguments);
    g_autoptr(GateSummary) summary = gate_summary_new(run->workload, command);
    g_autoptr(GString) junit_cases = g_string_new(NULL);
    g_autoptr(Baseline) new_baseline = baseline_new();
    summary->is_verbose = request->is_verbose;
    run->summary = summary;
    run->junit_cases = junit_cases;
    run->new_baseline = new_baseline;

    unsigned jobs = request->common->jobs;
    g_autoptr(GArray) borders = chunk_borders(run->workload, run->begin, run->end, jobs);
    run->borders = &g_array_index(borders, size_t, 0);
    progress_show(&run->progress, "judging", 0, run->end - run->begin);
    parallel_in_order(borders->len - 1, jobs, judge_chunk, record_all, run);
    progress_hide(&run->progress);

    g_autoptr(GError) error = NULL;
    bool is_written = write_files(run, &error);
    if (!request->common->json) {
        g_autofree char *text = gate_summary_text(summary);
        cli_print(text);
    }
    const unsigned *fresh = summary->new_counts;
    return !is_written                                        ? cli_report_error(error)
           : fresh[VERDICT_UNSOUND]                           ? EXIT_FINDING
           : fresh[VERDICT_UNKNOWN] || fresh[VERDICT_REFUSED] ? EXIT_UNDECIDED
                                                              : EXIT_DECIDED;
}

static void warn_of_gaps(const Workload *workload)
{
    for (unsigned i = 0; i < workload->omitted->len; i++)
        g_printerr("fenceline: warning: the matrix leaves out atomicrmw %s, since Fenceline was "
                   "built with LLVM %s, which predates it\n",
                   (const char *)workload->omitted->pdata[i], FENCELINE_LLVM_MAJOR);
    for (unsigned i = 0; i < workload->unmatched->len; i++)
        g_printerr("fenceline: warning: --only '%s' matches nothing\n",
                   (const char *)workload->unmatched->pdata[i]);
}

/* With files enough, a shard takes whole files, and so compiles only its own. Whether all of a
 * specification is implemented shows only in all of them. */
static bool shares_out_files(const GateRequest *request)
{
    const WorkloadOptions *options = &request->workload;
    return options->inputs && options->inputs->len >= request->common->shard_count &&
           !options->specification_path;
}

ExitStatus gate_run(const GateRequest *request)
{
    GateRun run = {request, .progress = progress_new()};
    WorkloadOptions reading = request->workload;
    reading.progress = show_compiling;
    reading.progress_context = &run.progress;
    reading.input_end = reading.inputs ? reading.inputs->len : 0;
    if (shares_out_files(request))
        cli_shard_range(request->common, reading.input_end, &reading.first_input,
                        &reading.input_end);
    g_autoptr(GError) error = NULL;
    g_autoptr(Workload) workload = workload_new(&reading, &error);
    progress_hide(&run.progress);
    run.workload = workload;
    if (workload && !workload->target)
        return judge_and_report(&run);
    JudgeOptions options = request->judge;
    options.target_options = reading.target_options;
    if (!workload || !reference_mapping_find(workload->target, request->mapping,
                                             &options.target_options.mapping, &error))
        return cli_report_error(error);
    warn_of_gaps(workload);

    g_autoptr(Lowered) partner =
        request->partner ? workload_partner(workload, request->partner, &error) : NULL;
    if (error) {
        ExitStatus status = cli_report_error(error);
        return error->code == ERROR_UNSUPPORTED ? EXIT_UNDECIDED : status;
    }
    options.target = workload->target;
    options.partner = partner;
    g_autoptr(Judge) judge = run.judge = judge_new(&options, request->common->models, &error);
    if (!judge)
        return cli_report_error(error);

    run.end = workload->cases->len;
    if (!shares_out_files(request))
        cli_shard_range(request->common, run.end, &run.begin, &run.end);
    bool is_prepared = workload_prepare(workload, run.begin, run.end, &error);
    progress_hide(&run.progress);
    return is_prepared ? judge_and_report(&run) : cli_report_error(error);
}
