#include "cli/check.h"

#include "base/parallel.h"
#include "check/test.h"
#include "cli/inputs.h"
#include "cli/progress.h"
#include "report/check_report.h"

#include <stdio.h>

typedef struct {
    const CheckRequest *request;
    const Input *inputs;
    size_t count;
    Progress progress;
    ExitStatus status;
} Run;

/* All that one input has to say. */
typedef struct {
    const CheckRequest *request;
    const char *path;
    GString *output;
    GString *diagnostics;
    Portfolio *portfolio;
    ExitStatus status;
} Answer;

ExitStatus check_append_warning(GString *out, const char *path, const char *model,
                                OutcomesStatus status, const CommonOptions *common)
{
    if (status == OUTCOMES_BOUNDED)
        g_string_append_printf(out,
                               "%s: warning: under %s a loop can run past --unroll %u, so states "
                               "may be missing\n",
                               path, model, common->unroll);
    if (status != OUTCOMES_TIMED_OUT)
        return EXIT_DECIDED;
    g_string_append_printf(out, "%s: warning: under %s nothing was decided within --timeout %g\n",
                           path, model, common->timeout_seconds);
    return EXIT_UNDECIDED;
}

static void add_diagnostic(Answer *answer, const GError *error, ExitStatus status)
{
    g_string_append_printf(answer->diagnostics, "%s\n", error->message);
    answer->status = exit_status_worst(answer->status, status);
}

static void add_failure(Answer *answer, const char *test, const char *model, const GError *error)
{
    add_diagnostic(answer, error, EXIT_BAD_INPUT);
    portfolio_add_error(answer->portfolio, answer->path, error);
    if (answer->request->common->json)
        check_append_json_error(answer->output, answer->path, test, model, error);
}

/* Of strings, which it borrows. */
static GPtrArray *models_for(const CheckRequest *request, const Test *test)
{
    GPtrArray *models = g_ptr_array_new();
    for (const char *const *model = request->models; model && *model; model++)
        g_ptr_array_add(models, (char *)*model);
    const GArray *expectations = test->program->expectations;
    for (unsigned i = 0; request->follows_expectations && i < expectations->len; i++) {
        const char *model = g_array_index(expectations, Expectation, i).model;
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

static Outcomes *check_under(Answer *answer, const Test *test, const char *model,
                             bool is_one_of_many)
{
    const CommonOptions *common = answer->request->common;
    g_autoptr(GError) error = NULL;
    Outcomes *outcomes = test_check(test, common->models, model, &answer->request->options, &error);
    if (!outcomes) {
        add_failure(answer, test->program->name, model, error);
        return NULL;
    }
    answer->status =
        exit_status_worst(answer->status, check_append_warning(answer->diagnostics, answer->path,
                                                               model, outcomes->status, common));
    json_auto_t *extra = json_object();
    if (!test_meets_expectations(test, outcomes, &error)) {
        add_diagnostic(answer, error, EXIT_FINDING);
        g_autofree char *message = error_summary(error);
        json_set_text(extra, "unmet", message);
    }
    illustrate(answer, outcomes, is_one_of_many, extra);
    if (common->json) {
        check_append_json(answer->output, answer->path, outcomes, extra);
        portfolio_mark_json_line(answer->portfolio, answer->output);
    }
    return outcomes;
}

static void check_test(Answer *answer, const Test *test)
{
    g_autoptr(GPtrArray) models = models_for(answer->request, test);
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)outcomes_free);
    for (unsigned i = 0; i < models->len; i++) {
        Outcomes *outcomes = check_under(answer, test, models->pdata[i], models->len > 1);
        if (outcomes)
            g_ptr_array_add(results, outcomes);
    }
    if (answer->request->common->json || results->len == 0)
        return;
    if (models->len == 1)
        check_append_text(answer->output, results->pdata[0]);
    else
        check_append_table(answer->output, (const Outcomes *const *)results->pdata, results->len);
    portfolio_append_text(answer->portfolio, answer->output);
    g_string_append_c(answer->output, '\n');
}

static void *answer_input(size_t index, void *context)
{
    const Run *run = context;
    const Input *input = &run->inputs[index];
    Answer *answer = g_new(Answer, 1);
    *answer = (Answer){run->request, input->path, g_string_new(NULL), g_string_new(NULL),
                       portfolio_new(run->request->illustrator, index)};
    g_autoptr(GError) error = input->error ? g_error_copy(input->error) : NULL;
    g_autoptr(Test) test = error ? NULL : test_read(input->path, &run->request->common->ir, &error);
    const char *const *models = run->request->models;
    if (test)
        check_test(answer, test);
    else
        add_failure(answer, NULL, models && !models[1] ? models[0] : NULL, error);
    return answer;
}

static void print_answer(size_t index, void *result, void *context)
{
    Run *run = context;
    g_autofree Answer *answer = result;
    g_autoptr(GError) error = NULL;
    if (!illustrator_take(run->request->illustrator, answer->portfolio, answer->output, &error))
        add_diagnostic(answer, error, EXIT_BAD_INPUT);
    progress_hide(&run->progress);
    cli_print(answer->output->str);
    fputs(answer->diagnostics->str, stderr);
    run->status = exit_status_worst(run->status, answer->status);
    g_string_free(answer->output, TRUE);
    g_string_free(answer->diagnostics, TRUE);
    if (index + 1 < run->count)
        progress_show(&run->progress, "checking", index + 1, run->count);
}

ExitStatus check_run(const CheckRequest *request)
{
    g_autoptr(GArray) inputs = inputs_expand((const char *const *)request->common->operands);
    size_t begin = 0, end = 0;
    cli_shard_range(request->common, inputs->len, &begin, &end);
    Run run = {request, &g_array_index(inputs, Input, begin), end - begin, progress_new()};
    parallel_in_order(run.count, request->common->jobs, answer_input, print_answer, &run);
    g_autoptr(GError) error = NULL;
    return illustrator_finish(request->illustrator, &error) ? run.status : cli_report_error(error);
}
