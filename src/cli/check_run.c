#include "cli/check.h"

#include "base/parallel.h"
#include "check/test.h"
#include "cli/inputs.h"
#include "cli/progress.h"
#include "cli/supervisor.h"
#include "report/text/check_report.h"
#include "report/text/hang.h"

#include <stdio.h>

/* What the inputs that have been reported add up to. The supervisor keeps it. */
typedef struct {
    size_t reported;
    ExitStatus status;
    size_t compared;
    size_t differing;
    size_t expectations;
} Totals;

typedef struct {
    const CheckRequest *request;
    Illustrator *illustrator;
    Supervisor *supervisor;
    Totals *totals;
    const Input *inputs;
    size_t count;
    /* The first input of the stretch that is being worked on. */
    size_t first;
    Progress progress;
    /* A mistake in a model comes up again for every test, and once is enough. */
    GString *last_diagnostics;
} Run;

/* All that one input has to say. */
typedef struct {
    const CheckRequest *request;
    const char *path;
    GString *output;
    GString *diagnostics;
    Portfolio *portfolio;
    ExitStatus status;
    /* For --differences: every model gave an answer; they are not known to agree. */
    bool is_compared;
    bool differs;
    unsigned expectations;
} Answer;

static void add_diagnostic(Answer *answer, const GError *error, ExitStatus status)
{
    g_string_append_printf(answer->diagnostics, "%s\n", error->message);
    answer->status = exit_status_worst(answer->status, status);
}

static void add_failure(Answer *answer, const char *test, const char *model, const GError *error)
{
    add_diagnostic(answer, error, exit_status_of(error));
    portfolio_mark(answer->portfolio, RESULT_ERROR);
    if (answer->request->common->json)
        check_append_json_error(answer->output, answer->path, test, model, error);
}

/* Of strings, which it borrows. */
static GPtrArray *models_for(const CheckRequest *request, const Test *test)
{
    GPtrArray *models = g_ptr_array_new();
    for (const char *const *model = request->models; model && *model; model++)
        g_ptr_array_add(models, (char *)*model);
    if (models->len == 0 && request->common->configured_model)
        g_ptr_array_add(models, request->common->configured_model);
    const GArray *expectations = test->program->expectations;
    for (unsigned i = 0; request->follows_expectations && i < expectations->len; i++) {
        const Expectation *expectation = &g_array_index(expectations, Expectation, i);
        const char *model = expectation->model;
        if (expectation->is_result && request->common->configured_model)
            continue;
        if (!g_ptr_array_find_with_equal_func(models, model, g_str_equal, NULL))
            g_ptr_array_add(models, (char *)model);
    }
    if (models->len == 0)
        g_ptr_array_add(models, (char *)test->dialect->models[0]);
    return models;
}

static void illustrate(Answer *answer, const Outcomes *outcomes, bool is_one_of_many, json_t *extra)
{
    g_autoptr(GError) error = NULL;
    if (!portfolio_add(answer->portfolio, outcomes, is_one_of_many, &error))
        add_diagnostic(answer, error, EXIT_BAD_INPUT);
    if (portfolio_timed_out(answer->portfolio))
        answer->status = exit_status_worst(answer->status, EXIT_UNDECIDED);
    if (portfolio_json(answer->portfolio))
        json_object_set(extra, "explanation", portfolio_json(answer->portfolio));
}

static Outcomes *check_under(Answer *answer, const Test *test, const char *model)
{
    const CommonOptions *common = answer->request->common;
    g_autoptr(GError) error = NULL;
    Outcomes *outcomes = test_check(test, common->models, model, &answer->request->options, &error);
    if (!outcomes) {
        add_failure(answer, test->program->name, model, error);
        return NULL;
    }
    bool finds_hangs = answer->request->options.finds_hangs;
    Doubts doubts = {.path = answer->path,
                     .model = model,
                     .status = outcomes->status,
                     .cut = outcomes->cut,
                     .never_finishes =
                         !outcomes->can_finish && !test_deadlocks_as_expected(test, outcomes),
                     .sought_hang = finds_hangs,
                     .was_asked_for_hang = finds_hangs,
                     .hangs = outcomes->hang != NULL,
                     .is_all_filtered = outcomes_are_all_filtered(outcomes)};
    ExitStatus status = check_append_doubts(answer->diagnostics, &doubts, common);
    answer->status = exit_status_worst(answer->status, outcomes->hang ? EXIT_FINDING : status);
    if (!test_meets_expectations(test, outcomes, &error))
        add_diagnostic(answer, error, EXIT_FINDING);
    return outcomes;
}

static void report_one(Answer *answer, const Test *test, const Outcomes *outcomes,
                       bool is_one_of_many)
{
    json_auto_t *extra = json_object();
    g_autoptr(GError) unmet = NULL;
    if (!test_meets_expectations(test, outcomes, &unmet)) {
        g_autofree char *message = error_summary(unmet);
        json_set_text(extra, "unmet", message);
        portfolio_mark(answer->portfolio, RESULT_UNMET);
    }
    hang_set_stalls(extra, outcomes);
    check_json_add_slips(extra, test->program);
    illustrate(answer, outcomes, is_one_of_many, extra);
    if (answer->request->common->json) {
        check_append_json(answer->output, answer->path, outcomes, extra);
        portfolio_mark_json_line(answer->portfolio, answer->output);
    }
}

static void compare(Answer *answer, const GPtrArray *results)
{
    answer->is_compared = true;
    for (unsigned i = 0; i < results->len; i++) {
        const Outcomes *outcomes = results->pdata[i];
        answer->is_compared &= outcomes->status != OUTCOMES_TIMED_OUT;
        answer->differs |= !outcomes_agree(results->pdata[0], outcomes);
    }
}

static void check_test(Answer *answer, Test *test)
{
    bool shows_only_differences = answer->request->shows_only_differences;
    gint64 start = g_get_monotonic_time();
    answer->expectations = test->program->expectations->len;
    g_autoptr(GPtrArray) models = models_for(answer->request, test);
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)outcomes_free);
    test_warn_of_misnamed_models(test, models);
    check_append_slips(answer->diagnostics, test->program);
    for (unsigned i = 0; i < models->len; i++) {
        Outcomes *outcomes = check_under(answer, test, models->pdata[i]);
        if (outcomes)
            g_ptr_array_add(results, outcomes);
        /* So that the lines of failures and of results keep the order of the models. */
        if (outcomes && !shows_only_differences)
            report_one(answer, test, outcomes, models->len > 1);
    }
    if (shows_only_differences) {
        if (results->len == models->len)
            compare(answer, results);
        if (!answer->differs)
            return;
        for (unsigned i = 0; i < results->len; i++)
            report_one(answer, test, results->pdata[i], true);
    }
    portfolio_add_comparison(answer->portfolio, results);
    if (answer->request->common->json || results->len == 0)
        return;
    if (models->len == 1)
        check_append_text(answer->output, results->pdata[0]);
    else
        check_append_table(answer->output, (const Outcomes *const *)results->pdata, results->len);
    if (answer->request->speaks_as_herd)
        g_string_append_printf(answer->output, "Time %s %.2f\n", test->program->name,
                               (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC);
    portfolio_append_text(answer->portfolio, answer->output);
    g_string_append_c(answer->output, '\n');
}

static Test *read_input(const Input *input, const CheckRequest *request, GError **error)
{
    const CommonOptions *common = request->common;
    TestOptions options =
        cli_test_options(common, request->models ? request->models[0] : common->configured_model);
    options.kernel.locks_spin = options.kernel.needs_every_hang = request->options.finds_hangs;
    options.kernel.speaks_as_herd = request->speaks_as_herd;
    if (input->error) {
        *error = g_error_copy(input->error);
        return NULL;
    }
    return input->source ? test_with_options(input->source, &options, error)
                         : test_read(input->path, &options, error);
}

static void *answer_input(size_t offset, void *context)
{
    const Run *run = context;
    size_t index = run->first + offset;
    const Input *input = &run->inputs[index];
    Answer *answer = g_new(Answer, 1);
    *answer = (Answer){run->request, input->path, g_string_sized_new(1000), g_string_new(NULL)};
    answer->portfolio = portfolio_new(run->illustrator, index, input->path, answer->diagnostics);
    g_autoptr(GError) error = NULL;
    g_autoptr(Test) test = supervisor_begin(run->supervisor, index, input->path, &error)
                               ? read_input(input, run->request, &error)
                               : NULL;
    const char *const *models = run->request->models;
    if (test)
        check_test(answer, test);
    else
        add_failure(answer, NULL, models && !models[1] ? models[0] : NULL, error);
    supervisor_end(run->supervisor, index);
    return answer;
}

static void print_answer(Run *run, const Answer *answer)
{
    Totals *totals = run->totals;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker =
        g_mutex_locker_new(supervisor_lock(run->supervisor));
    cli_print(answer->output->str);
    if (!g_string_equal(answer->diagnostics, run->last_diagnostics))
        fputs(answer->diagnostics->str, stderr);
    totals->expectations += answer->expectations;
    totals->compared += answer->is_compared;
    totals->differing += answer->is_compared && answer->differs;
    totals->status = exit_status_worst(totals->status, answer->status);
    totals->reported++;
}

static void take_answer(size_t offset, void *result, void *context)
{
    Run *run = context;
    size_t index = run->first + offset;
    g_autofree Answer *answer = result;
    g_autoptr(GError) error = NULL;
    if (!illustrator_take(run->illustrator, answer->portfolio, answer->output, &error))
        add_diagnostic(answer, error, EXIT_BAD_INPUT);
    progress_hide(&run->progress);
    if (index == run->totals->reported)
        print_answer(run, answer);
    g_string_assign(run->last_diagnostics, answer->diagnostics->str);
    g_string_free(answer->output, TRUE);
    g_string_free(answer->diagnostics, TRUE);
    if (index + 1 < run->count)
        progress_show(&run->progress, "checking", index + 1, run->count);
}

/* After an earlier process has died, this one goes on where that stopped. A page and the names of
 * pictures depend on all the inputs, so for those it starts again, and prints nothing twice. */
static void answer_inputs(Run *run)
{
    const IllustratorOptions *illustrations = run->request->illustrations;
    run->first = illustrations->folder || illustrations->page ? 0 : run->totals->reported;
    for (size_t end; run->first < run->count; run->first = end) {
        end = run->first + 1;
        while (end < run->count && !supervisor_suspects(run->supervisor, run->first) &&
               !supervisor_suspects(run->supervisor, end))
            end++;
        parallel_in_order(end - run->first, run->request->common->jobs, answer_input, take_answer,
                          run);
    }
}

static char *tally(const Totals *totals)
{
    GString *line = g_string_new(NULL);
    g_string_printf(line, "The models differ on %zu of %zu tests", totals->differing,
                    totals->compared);
    if (totals->compared < totals->reported)
        g_string_append_printf(line, "; %zu more could not be compared",
                               totals->reported - totals->compared);
    g_string_append(line, ".\n");
    return g_string_free(line, FALSE);
}

ExitStatus check_run(CheckRequest *request)
{
    g_autoptr(GArray) inputs = inputs_expand((const char *const *)request->common->operands);
    size_t begin = 0, end = 0;
    cli_shard_range(request->common, inputs->len, &begin, &end);
    for (size_t index = begin; index < end; index++)
        input_read_if_stream(&g_array_index(inputs, Input, index));
    Supervisor *supervisor = supervisor_start(end - begin, sizeof(Totals));
    Totals *totals = supervisor_kept(supervisor);
    g_autoptr(GError) error = NULL;
    g_autoptr(Illustrator) illustrator =
        illustrator_new(request->illustrations, &request->options, &error);
    if (!illustrator)
        return cli_report_error(error);

    g_autoptr(GString) last_diagnostics = g_string_new(NULL);
    Run run = {request,
               illustrator,
               supervisor,
               totals,
               &g_array_index(inputs, Input, begin),
               end - begin,
               .progress = progress_new(),
               .last_diagnostics = last_diagnostics};
    answer_inputs(&run);
    if (request->follows_expectations && run.count > 0 && totals->expectations == 0)
        fputs("fenceline: warning: --expected judged nothing, since no test has an expect line\n",
              stderr);
    g_autofree char *summary = request->shows_only_differences ? tally(totals) : NULL;
    if (summary && !request->common->json)
        cli_print(summary);
    return illustrator_finish(illustrator, summary, &error) ? totals->status
                                                            : cli_report_error(error);
}
