/* A counterexample is written as two tests, and both are run before they are handed out. So what is
 * filed has been confirmed on the real instructions, with nothing abstracted. */
#include "check/test.h"
#include "gate/finding/instance.h"
#include "gate/values/proof.h"

#include <string.h>

enum { MAX_SEEDS = 2000, MAX_TESTED_INSTANCES = 40 };

typedef struct {
    Judge *judge;
    const Subject *subject;
    const Counterexample *counterexample;
    const char *title;
    gint64 deadline;
    Replay *replay;
} TestWriter;

/* One test, run. */
typedef struct {
    Test *test;
    Outcomes *outcomes;
} Checked;

static void checked_clear(Checked *checked)
{
    outcomes_free(checked->outcomes);
    g_clear_pointer(&checked->test, test_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Checked, checked_clear)

void replay_free(Replay *replay)
{
    if (!replay)
        return;
    g_free(replay->source_test);
    g_free(replay->target_test);
    g_free(replay->omission);
    execution_free(replay->execution);
    graph_free(replay->graph);
    program_free(replay->program);
    g_free(replay);
}

static bool check_text(const TestWriter *writer, const char *text, SideKind side, Checked *checked,
                       GError **error)
{
    const Judge *judge = writer->judge;
    g_autoptr(Source) source =
        source_from_text(side == SIDE_SOURCE ? "source test" : "target test", text);
    CheckOptions options = {.unroll = judge->options.unroll,
                            .timeout_seconds = (double)(writer->deadline - g_get_monotonic_time()) /
                                               G_USEC_PER_SEC,
                            .verdict_only = true,
                            .witnesses = WITNESSES_OF_CONDITION};
    checked->test = test_new(source, error);
    const Model *model = side == SIDE_TARGET && writer->counterexample->fault.family.has_handler
                             ? judge->setup.handler_model
                             : judge->setup.models[side];
    if (checked->test)
        checked->outcomes = test_check(checked->test, judge->library, model->name, &options, error);
    return checked->outcomes && (checked->outcomes->status != OUTCOMES_TIMED_OUT ||
                                 fail_timed_out(error, "running the counterexample"));
}

static bool shows_fault(const TestWriter *writer, const Outcomes *outcomes)
{
    return writer->counterexample->fault.race ? outcomes->has_race : outcomes->can_satisfy;
}

/* The directive goes after the first line. */
static char *with_expectation(const TestWriter *writer, const char *text, const Outcomes *outcomes)
{
    const char *model = outcomes->model->name;
    if (!g_strv_contains(model_builtin_names(), model))
        return g_strdup(text);
    bool is_ir = text[0] == ';';
    const char *race = !writer->counterexample->fault.race ? ""
                       : outcomes->has_race                ? " race"
                                                           : " race-free";
    int first = (int)strcspn(text, "\n") + 1;
    return g_strdup_printf("%.*s%s expect: %s %s%s%s\n%s", first, text, is_ir ? ";" : "(*", model,
                           observation_name(outcomes_observation(outcomes)), race,
                           is_ir ? "" : " *)", text + first);
}

static bool write_source_test(const TestWriter *writer, const Instance *instance, GError **error)
{
    g_autofree char *text = instance_write_ir(instance, SIDE_SOURCE, writer->subject->module,
                                              writer->judge->setup.target, writer->title);
    g_auto(Checked) checked = {0};
    if (!check_text(writer, text, SIDE_SOURCE, &checked, error) ||
        shows_fault(writer, checked.outcomes))
        return false;
    g_free(writer->replay->source_test);
    writer->replay->source_test = with_expectation(writer, text, checked.outcomes);
    return true;
}

/* `text` may be NULL. */
static bool keep_target_test(const TestWriter *writer, const char *text, GError **error)
{
    Replay *replay = writer->replay;
    g_auto(Checked) checked = {0};
    if (!text || !check_text(writer, text, SIDE_TARGET, &checked, error) ||
        !shows_fault(writer, checked.outcomes))
        return false;
    replay->target_test = with_expectation(writer, text, checked.outcomes);
    replay->model = checked.outcomes->model;
    replay->execution =
        writer->counterexample->fault.race
            ? g_steal_pointer(&g_array_index(checked.outcomes->flags, RaisedFlag, 0).witness)
            : g_steal_pointer(&checked.outcomes->satisfying);
    replay->graph = g_steal_pointer(&checked.outcomes->owned_graph);
    replay->program = g_steal_pointer(&checked.test->program);
    return true;
}

static bool write_target_test(const TestWriter *writer, const Instance *instance, GError **error)
{
    const Target *target = writer->judge->setup.target;
    if (!target->list && target->vocabulary != &source_vocabulary)
        return fail_in(error, ERROR_UNSUPPORTED, NULL, "no litmus test is written for %s",
                       target->name);
    g_autofree char *text =
        target->list ? instance_write_table(instance, writer->subject,
                                            writer->judge->setup.partners, writer->title, error)
                     : instance_write_ir(
                           instance, SIDE_TARGET,
                           target->module ? target->module(writer->subject->lowered->file) : NULL,
                           target, writer->title);
    return keep_target_test(writer, text, error);
}

static const Match *find_match(const TestWriter *writer, const Pair *pair, const ValueProof *proof)
{
    for (unsigned i = 0; i < proof->pieces->len; i++) {
        g_autofree Skeleton *skeleton =
            skeleton_new(pair, proof->pieces->pdata[i], SKELETON_WHOLE, NULL);
        const Skeleton *wanted = &writer->counterexample->skeleton;
        bool is_same = skeleton && skeleton_equal(skeleton, wanted);
        for (unsigned j = 0; is_same && j < wanted->sides[SIDE_TARGET].count; j++)
            is_same = skeleton->sides[SIDE_TARGET].actions[j].step ==
                      wanted->sides[SIDE_TARGET].actions[j].step;
        if (is_same)
            return proof->pieces->pdata[i];
    }
    return NULL;
}

/* Looks for numbers with which the function itself shows the fault. */
static void write_tests_that_call(const TestWriter *writer, const ContextGraph *check,
                                  const Execution *execution, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Pair) pair = pair_new(writer->subject, &writer->counterexample->options, error);
    ProofRequest request = {pair, writer->judge->proof_cache, writer->deadline};
    g_autoptr(ValueProof) proof = pair ? value_proof_new(&request, error) : NULL;
    const Match *match = proof ? find_match(writer, pair, proof) : NULL;
    unsigned tested = 0;
    for (uint64_t seed = 0; match && seed < MAX_SEEDS && tested < MAX_TESTED_INSTANCES && !*error;
         seed++) {
        Instance instance;
        instance_of_tokens(&instance, writer->counterexample);
        if (!instance_of_call(&instance, arena, pair, match, check, execution, seed))
            continue;
        tested++;
        if (write_source_test(writer, &instance, error) &&
            write_target_test(writer, &instance, error))
            return;
    }
}

Replay *judge_replay(Judge *judge, const Subject *subject, const Judgement *judgement,
                     GError **error)
{
    const Target *target = judge->setup.target;
    const Counterexample *counterexample = judgement->counterexample;
    const OrderFault *fault = &counterexample->fault;
    g_autoptr(Replay) replay = g_new0(Replay, 1);
    replay->target_suffix = target->list ? ".litmus" : ".ll";
    g_autofree char *title =
        g_strcanon(g_strdup_printf("%s+%s", judgement->context, subject->function->signature.name),
                   G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+.", '_');
    TestWriter writer = {judge, subject, counterexample, title, judge_deadline(judge), replay};

    g_autoptr(GError) failure = NULL;
    g_autoptr(ContextGraph) check =
        context_graph_new(&judge->setup, &counterexample->skeleton, &fault->context, SIDE_TARGET,
                          writer.deadline, &failure);
    g_autoptr(Execution) execution =
        check ? context_graph_find(check, context_graph_has_outcome(check, &fault->outcome),
                                   fault->race)
              : NULL;
    if (execution && !fault->family.has_handler && !fault->context.has_meeting &&
        !fault->context.second_call && (target->list || target->module))
        write_tests_that_call(&writer, check, execution, &failure);
    if (replay->target_test)
        return g_steal_pointer(&replay);

    /* The function's events, written out, make a test whatever its signature. */
    Instance instance;
    instance_of_tokens(&instance, counterexample);
    bool has_ir_events = target->vocabulary == &source_vocabulary;
    if ((has_ir_events || !replay->source_test) && !write_source_test(&writer, &instance, NULL)) {
        g_free(replay->source_test);
        replay->source_test = instance_write_ir(&instance, SIDE_SOURCE, NULL, target, title);
    }
    if (has_ir_events && write_target_test(&writer, &instance, NULL))
        return g_steal_pointer(&replay);
    if (!execution) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    if (target->event_syntax && !fault->context.has_meeting) {
        g_clear_error(&failure);
        g_autofree char *text =
            instance_write_events(&instance, target, execution, title, &failure);
        if (keep_target_test(&writer, text, &failure))
            return g_steal_pointer(&replay);
    }
    replay->omission =
        failure ? error_reason(failure)
        : fault->context.has_meeting
            ? g_strdup("a test cannot make a thread meet the function at its barriers")
        : has_ir_events ? g_strdup("IR cannot say what the lowering does")
        : !target->list ? g_strdup("none is written for this target")
                        : g_strdup("a test cannot give this function the arguments that it needs");
    replay->model = check->model;
    replay->execution = g_steal_pointer(&execution);
    replay->graph = g_steal_pointer(&check->graph);
    replay->program = g_steal_pointer(&check->program);
    return g_steal_pointer(&replay);
}
