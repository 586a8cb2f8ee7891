#include "gate/driver/compile.h"

#include "gate/driver/suspicion.h"

#include <stdlib.h>
#include <string.h>

enum {
    FUNCTIONS_PER_TIMEOUT = 256,
    /* After a failure, a run takes so many of the likeliest functions, so that each further failure
     * is cheap. After a success it takes that many times more. */
    WINDOW_AFTER_FAILURE = 6,
    WINDOW_GROWTH = 10,
    /* After so many functions in a row have failed alone, the next is tried alone at once. Halving
     * would take two runs for each. */
    FAILURES_IN_A_STREAK = 2,
    /* A shorter start of a line, such as "}", says nothing about the function that holds it. */
    MIN_TELLING_PREFIX = 8,
};

typedef struct {
    const CompileJob *job;
    GArray *results;
    /* For the runs after the first, which is the only one if all goes well. */
    ToolSeries *series;
    bool has_run;
    bool has_tried_empty_module;
    unsigned streak;
    /* NULL until a run has failed. */
    Suspicion *suspicion;
    /* The compiler's complaint, once it is known to fail whatever it is given. */
    char *hopeless;
    GError **error;
} Isolation;

/* One run, on some of the job's functions. */
typedef struct {
    const unsigned *members;
    unsigned count;
    GBytes *input;
    ToolRun *run;
} Attempt;

static void attempt_clear(Attempt *attempt)
{
    g_clear_pointer(&attempt->input, g_bytes_unref);
    g_clear_pointer(&attempt->run, tool_run_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Attempt, attempt_clear)

void compiled_clear(Compiled *compiled)
{
    g_clear_pointer(&compiled->output, source_unref);
    g_free(compiled->refusal);
}

static GArray *results_new(unsigned count)
{
    GArray *results = g_array_sized_new(false, true, sizeof(Compiled), count);
    g_array_set_clear_func(results, (GDestroyNotify)compiled_clear);
    return g_array_set_size(results, count);
}

Compiled compiled_by(const Tool *compiler, const ToolRun *run)
{
    return run->output ? (Compiled){.output = source_ref(run->output)}
                       : (Compiled){.refusal = tool_run_complaint(compiler, run)};
}

GArray *compiled_alone(const Compiled *original)
{
    GArray *results = results_new(1);
    g_array_index(results, Compiled, 0) = (Compiled){
        .output = original->output ? source_ref(original->output) : NULL,
        .refusal = g_strdup(original->refusal),
    };
    return results;
}

static GBytes *extract(const CompileJob *job, const unsigned *members, unsigned count)
{
    g_autofree const IrFunction **functions = g_new(const IrFunction *, count + 1);
    for (unsigned i = 0; i < count; i++)
        functions[i] = job->functions[members[i]];
    char *text = ir_module_extract(job->module, functions, count);
    return g_bytes_new_take(text, strlen(text));
}

static bool attempt_run(Isolation *isolation, Attempt *attempt)
{
    const CompileJob *job = isolation->job;
    const Source *whole = isolation->has_run ? NULL : job->whole;
    bool is_bitcode = whole && !source_require_text(whole, NULL);
    attempt->input = is_bitcode ? g_bytes_ref(whole->bytes)
                     : whole    ? g_bytes_new(whole->text, whole->length)
                                : extract(job, attempt->members, attempt->count);
    unsigned timeouts = 1 + attempt->count / FUNCTIONS_PER_TIMEOUT;
    g_autofree char *output_name = g_strconcat("output", job->output_suffix, NULL);
    ToolJob run = {
        .path = ir_module_source(job->module)->path,
        .contents = attempt->input,
        .input_suffix = is_bitcode ? ".bc" : ".ll",
        .output_suffix = job->output_suffix,
        .output_name = output_name,
        .timeout_seconds = job->timeout_seconds * timeouts,
    };
    attempt->run = isolation->has_run ? tool_series_run(isolation->series, &run, isolation->error)
                                      : tool_run(job->compiler, &run, isolation->error);
    isolation->has_run = true;
    return attempt->run != NULL;
}

static void settle(Isolation *isolation, unsigned member, const ToolRun *run)
{
    g_array_index(isolation->results, Compiled, member) =
        compiled_by(isolation->job->compiler, run);
    if (isolation->suspicion)
        suspicion_learn(isolation->suspicion, member, !run->output);
}

/* The names in LLVM's stack dumps, instruction selection errors and diagnostics. */
static void blame_by_name(const Isolation *isolation, const Attempt *attempt, bool *blamed)
{
    g_autoptr(GRegex) mention =
        g_regex_new("^(?!.*(?:warning|remark|note):).*?(?:on function ['\"]@?|[Ii]n function: |"
                    "in function '?)\"?([^'\"\\s)]+)",
                    G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(mention, attempt->run->printed, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        for (unsigned i = 0; i < attempt->count; i++)
            blamed[i] |=
                !strcmp(isolation->job->functions[attempt->members[i]]->signature.name, name);
    }
}

/* A compiler that predates an operation fails to parse it. Its message quotes the line, with a
 * caret, and every function with a line that reads the same up to there would fail alike. */
static void blame_by_syntax(const Isolation *isolation, const Attempt *attempt, bool *blamed)
{
    g_autoptr(GRegex) quotation =
        g_regex_new(":\\d+:\\d+: error: (expected )?.*\\n(.*)\\n( *)\\^", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(quotation, attempt->run->printed, 0, &match))
        return;
    g_autofree char *expected = g_match_info_fetch(match, 1);
    g_autofree char *line = g_match_info_fetch(match, 2);
    g_autofree char *indent = g_match_info_fetch(match, 3);
    size_t column = MIN(strlen(indent), strlen(line));
    size_t token_end = column + strcspn(line + column, " ");
    if (*expected && line[token_end])
        line[token_end + 1] = '\0';
    for (unsigned i = 0; i < attempt->count && strlen(line) >= MIN_TELLING_PREFIX; i++)
        blamed[i] |= strstr(isolation->job->functions[attempt->members[i]]->text, line) != NULL;
}

static bool compile_members(Isolation *isolation, const unsigned *members, unsigned count);

/* The message names no function. Halving finds the culprits, unless there are none to find. */
static bool bisect(Isolation *isolation, const Attempt *failed)
{
    if (!isolation->has_tried_empty_module) {
        g_auto(Attempt) empty = {0};
        if (!attempt_run(isolation, &empty))
            return false;
        isolation->has_tried_empty_module = true;
        const Tool *compiler = isolation->job->compiler;
        g_autofree char *before = tool_run_complaint(compiler, failed->run);
        g_autofree char *now = empty.run->output ? NULL : tool_run_complaint(compiler, empty.run);
        if (!g_strcmp0(before, now) || (empty.run->timed_out && failed->run->timed_out))
            isolation->hopeless = g_steal_pointer(&now);
    }
    unsigned half = failed->count / 2;
    return compile_members(isolation, failed->members, half) &&
           compile_members(isolation, failed->members + half, failed->count - half);
}

/* Settles the functions that a failed run names, and sets aside in `cleared` those before the last
 * of them. `*done` is how many of the attempt's members that deals with. */
static bool isolate(Isolation *isolation, const Attempt *failed, GArray *cleared, unsigned *done)
{
    g_autofree bool *blamed = g_new0(bool, failed->count);
    blame_by_name(isolation, failed, blamed);
    blame_by_syntax(isolation, failed, blamed);
    *done = failed->count;
    while (*done > 0 && !blamed[*done - 1])
        --*done;
    if (*done == 0) {
        *done = failed->count;
        return bisect(isolation, failed);
    }
    for (unsigned i = 0; i < *done; i++) {
        if (!blamed[i]) {
            g_array_append_val(cleared, failed->members[i]);
            suspicion_learn(isolation->suspicion, failed->members[i], false);
        } else if (!failed->run->timed_out) {
            settle(isolation, failed->members[i], failed->run);
            /* The time may have gone into the functions before it. */
        } else if (!compile_members(isolation, &failed->members[i], 1)) {
            return false;
        }
    }
    return true;
}

static int compare_members(const void *left, const void *right)
{
    return (int)*(const unsigned *)left - (int)*(const unsigned *)right;
}

/* One pass over `pending`, which leaves in `cleared` what still needs a run. */
static bool sweep(Isolation *isolation, GArray *pending, GArray *cleared)
{
    unsigned window = pending->len;
    for (unsigned at = 0, done; at < pending->len; at += done) {
        unsigned *members = &g_array_index(pending, unsigned, at);
        done = MIN(window, pending->len - at);
        if (isolation->hopeless) {
            for (unsigned i = 0; i < done; i++)
                g_array_index(isolation->results, Compiled, members[i]).refusal =
                    g_strdup(isolation->hopeless);
            continue;
        }
        done = isolation->streak >= FAILURES_IN_A_STREAK ? 1 : done;
        /* The compiler meets them in the module's order. */
        qsort(members, done, sizeof *members, compare_members);
        g_auto(Attempt) attempt = {.members = members, .count = done};
        if (!attempt_run(isolation, &attempt))
            return false;
        isolation->streak = attempt.run->output ? 0 : isolation->streak + (done == 1);
        if (attempt.run->output || done == 1) {
            for (unsigned i = 0; i < done; i++)
                settle(isolation, members[i], attempt.run);
            window = MIN(WINDOW_GROWTH * window, pending->len);
            continue;
        }
        const CompileJob *job = isolation->job;
        if (!isolation->suspicion)
            isolation->suspicion = suspicion_new(job->functions, job->function_count);
        if (!isolate(isolation, &attempt, cleared, &done))
            return false;
        suspicion_sort(isolation->suspicion, members + done, pending->len - at - done);
        window = WINDOW_AFTER_FAILURE;
    }
    return true;
}

static bool compile_members(Isolation *isolation, const unsigned *members, unsigned count)
{
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(unsigned));
    g_array_append_vals(pending, members, count);
    while (pending->len > 0) {
        g_autoptr(GArray) current = g_steal_pointer(&pending);
        pending = g_array_new(false, false, sizeof(unsigned));
        if (!sweep(isolation, current, pending))
            return false;
    }
    return true;
}

GArray *compile_functions(const CompileJob *job, GError **error)
{
    g_autoptr(GArray) results = results_new(job->function_count);
    g_autofree unsigned *all = g_new(unsigned, job->function_count);
    for (unsigned i = 0; i < job->function_count; i++)
        all[i] = i;
    g_autoptr(ToolSeries) series = tool_series_new(job->compiler);
    Isolation isolation = {.job = job, .results = results, .series = series, .error = error};
    bool ran = compile_members(&isolation, all, job->function_count);
    g_free(isolation.hopeless);
    g_clear_pointer(&isolation.suspicion, suspicion_free);
    return ran ? g_steal_pointer(&results) : NULL;
}
