#include "check/test.h"

#include "base/suggest.h"
#include "check/widening.h"
#include "lang/c/c.h"
#include "lang/lisa/lisa.h"
#include "lang/llvm/llvm.h"

#include <string.h>

/* A mistyped name would never be run, and so never fail. */
static bool check_expected_models(const Test *test, GError **error)
{
    const GArray *expectations = test->program->expectations;
    for (unsigned i = 0; i < expectations->len; i++) {
        const Expectation *expectation = &g_array_index(expectations, Expectation, i);
        if (model_builtin_text(expectation->model) || g_str_has_suffix(expectation->model, ".cat"))
            continue;
        g_autofree char *hint = suggest_nearest(expectation->model, model_builtin_names());
        return fail_at(error, ERROR_INPUT, expectation->position,
                       "'%s' is neither a built-in model nor a .cat file%s", expectation->model,
                       hint);
    }
    return true;
}

Test *test_with_options(const Source *source, const TestOptions *options, GError **error)
{
    g_autoptr(Test) test = g_new0(Test, 1);
    test->dialect = dialect_of(source, error);
    if (test->dialect == &lisa_dialect && options && options->has_bell)
        test->dialect = &bell_dialect;
    if (test->dialect == &llvm_dialect)
        test->program = ir_test_read(source, options ? &options->ir : NULL, error);
    else if (test->dialect == &c_dialect)
        test->program =
            linux_or_c_read(source, options ? &options->kernel : NULL, &test->dialect, error);
    else if (test->dialect)
        test->program = test->dialect->read(source, error);
    return test->program && check_expected_models(test, error) ? g_steal_pointer(&test) : NULL;
}

Test *test_new(const Source *source, GError **error)
{
    return test_with_options(source, NULL, error);
}

Test *test_read(const char *path, const TestOptions *options, GError **error)
{
    g_autoptr(Source) source = source_read(path, error);
    return source ? test_with_options(source, options, error) : NULL;
}

void test_free(Test *test)
{
    if (test)
        program_free(test->program);
    g_free(test);
}

static bool has_update(const Program *program)
{
    for (unsigned i = 0; i < program->threads->len; i++) {
        const GPtrArray *instructions = program_thread(program, i)->instructions;
        for (unsigned j = 0; j < instructions->len; j++) {
            if (((const Instr *)instructions->pdata[j])->kind == INSTR_RMW)
                return true;
        }
    }
    return false;
}

bool test_pair(const Test *test, ModelLibrary *library, const char *model, Pairing *pairing,
               GError **error)
{
    if (!dialect_pair(test->dialect, test->program, library, model, pairing, error))
        return false;
    if (pairing->model->update_guess != GUESSED_NOTHING && has_update(test->program))
        model_library_note_updates(library, pairing->model);
    return true;
}

Outcomes *test_check(const Test *test, ModelLibrary *library, const char *model,
                     const CheckOptions *options, GError **error)
{
    Pairing pairing;
    if (!test_pair(test, library, model, &pairing, error))
        return NULL;
    CheckOptions mapped = *options;
    mapped.mapping = pairing.mapping;
    gint64 deadline = check_deadline(options);
    Outcomes *outcomes = outcomes_enumerate(test->program, pairing.model, &mapped, error);
    if (!outcomes)
        return NULL;
    widening_find(outcomes, &mapped, deadline);
    outcomes->seconds_left = (double)(deadline - g_get_monotonic_time()) / G_USEC_PER_SEC;
    return outcomes;
}

static bool is_about(const Expectation *expectation, const char *model)
{
    g_autofree char *expected = g_path_get_basename(expectation->model);
    g_autofree char *actual = g_path_get_basename(model);
    return g_str_equal(expected, actual) || (expectation->is_result && !model_builtin_text(model));
}

/* Two versions of a model often have one name in two folders, and each then has its own line. */
static bool is_about_namesake(const Test *test, const Expectation *expectation, const char *model)
{
    g_autofree char *actual = g_canonicalize_filename(model, NULL);
    const GArray *expectations = test->program->expectations;
    bool has_own = false;
    for (unsigned i = 0; i < expectations->len; i++) {
        const Expectation *each = &g_array_index(expectations, Expectation, i);
        g_autofree char *expected = g_canonicalize_filename(each->model, NULL);
        if (g_str_equal(expected, actual) && each == expectation)
            return false;
        has_own |= g_str_equal(expected, actual);
    }
    return has_own && !expectation->is_result;
}

static char *stem_of(const char *model)
{
    char *name = g_path_get_basename(model);
    if (g_str_has_suffix(name, ".cat"))
        name[strlen(name) - strlen(".cat")] = '\0';
    return name;
}

/* The model of the run that a .cat file which is not there may be a slip for, or NULL. */
static const char *model_meant(const Expectation *expectation, const GPtrArray *models)
{
    if (model_builtin_text(expectation->model) ||
        g_file_test(expectation->model, G_FILE_TEST_EXISTS))
        return NULL;
    g_autofree char *typed = stem_of(expectation->model);
    const char *meant = NULL;
    for (unsigned i = 0; i < models->len; i++) {
        if (is_about(expectation, models->pdata[i]))
            return NULL;
        g_autofree char *stem = stem_of(models->pdata[i]);
        g_autofree char *hint = suggest_nearest(typed, (const char *const[]){stem, NULL});
        meant = *hint ? models->pdata[i] : meant;
    }
    return meant;
}

void test_warn_of_misnamed_models(Test *test, const GPtrArray *models)
{
    const GArray *expectations = test->program->expectations;
    for (unsigned i = 0; i < expectations->len; i++) {
        const Expectation *expectation = &g_array_index(expectations, Expectation, i);
        const char *meant = model_meant(expectation, models);
        if (meant)
            program_warn(test->program, expectation->position,
                         "this is not checked, since '%s' is not run; did you mean '%s'?",
                         expectation->model, meant);
    }
}

/* The kernel's script takes a test with no state for a deadlock, even if a filter is to blame. */
static bool deadlocks_unexpectedly(const Expectation *expectation, const Outcomes *outcomes)
{
    return expectation->is_result && expectation->claim != CLAIMS_DEADLOCK &&
           outcomes->status == OUTCOMES_COMPLETE && !outcomes->can_satisfy &&
           !outcomes->can_violate;
}

static bool is_contradicted(const Expectation *expectation, const Outcomes *outcomes)
{
    if (deadlocks_unexpectedly(expectation, outcomes))
        return true;
    if (expectation->claim == CLAIMS_DEADLOCK)
        return outcomes->can_satisfy || outcomes->can_violate;
    if (expectation->claim == CLAIMS_NOTHING)
        return outcomes->has_race ? expectation->race == RACE_NOT_EXPECTED
                                  : expectation->race == RACE_EXPECTED && outcomes->can_finish &&
                                        outcomes->status != OUTCOMES_TIMED_OUT;
    if (outcomes->status == OUTCOMES_TIMED_OUT)
        return (expectation->observation == OBSERVED_NEVER && outcomes->can_satisfy) ||
               (expectation->observation == OBSERVED_ALWAYS && outcomes->can_violate);
    /* With no final state, the observation is undecided. A race that was found stands. */
    if (!outcomes->can_finish)
        return expectation->race == RACE_NOT_EXPECTED && outcomes->has_race;
    return expectation->observation != outcomes_observation(outcomes) ||
           expectation->race == (outcomes->has_race ? RACE_NOT_EXPECTED : RACE_EXPECTED);
}

bool test_meets_expectations(const Test *test, const Outcomes *outcomes, GError **error)
{
    const GArray *expectations = test->program->expectations;
    for (unsigned i = 0; i < expectations->len; i++) {
        const Expectation *expectation = &g_array_index(expectations, Expectation, i);
        if (!is_about(expectation, outcomes->model->name) ||
            !is_contradicted(expectation, outcomes) ||
            is_about_namesake(test, expectation, outcomes->model->name))
            continue;
        const char *model = expectation->is_result ? outcomes->model->name : expectation->model;
        if (deadlocks_unexpectedly(expectation, outcomes))
            return fail_at(error, ERROR_INPUT, expectation->position,
                           "expected no deadlock under %s, but there is no final state", model);
        if (expectation->claim == CLAIMS_DEADLOCK)
            return fail_at(error, ERROR_INPUT, expectation->position,
                           "expected a deadlock under %s, but some execution finishes", model);
        if (expectation->claim == CLAIMS_NOTHING)
            return fail_at(error, ERROR_INPUT, expectation->position,
                           "expected %s race under %s, but found %s",
                           outcomes->has_race ? "no" : "a", model,
                           outcomes->has_race ? "one" : "none");
        RaceExpectation found = outcomes->has_race                      ? RACE_EXPECTED
                                : expectation->race == RACE_UNSPECIFIED ? RACE_UNSPECIFIED
                                                                        : RACE_NOT_EXPECTED;
        return fail_at(
            error, ERROR_INPUT, expectation->position, "expected %s%s under %s, but found %s%s",
            observation_name(expectation->observation), race_expectation_suffix(expectation->race),
            model, observation_name(outcomes_observation(outcomes)),
            race_expectation_suffix(found));
    }
    return true;
}

bool test_deadlocks_as_expected(const Test *test, const Outcomes *outcomes)
{
    const GArray *expectations = test->program->expectations;
    bool is_expected = false;
    for (unsigned i = 0; i < expectations->len; i++) {
        const Expectation *expectation = &g_array_index(expectations, Expectation, i);
        is_expected |=
            expectation->claim == CLAIMS_DEADLOCK && is_about(expectation, outcomes->model->name);
    }
    return is_expected && !outcomes->can_finish && outcomes->status == OUTCOMES_COMPLETE;
}
