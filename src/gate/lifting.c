#include "gate/lifting.h"

#include "gate/finding/describe.h"
#include "gate/finding/fault_list.h"
#include "gate/values/calls.h"
#include "gate/values/rules.h"

/* The contexts of a function grow with the square of its accesses, on each of its paths. Past these
 * numbers of places in a cycle, they get three threads, and then two. */
enum { PLACES_FOR_FOUR_THREADS = 32, PLACES_FOR_THREE_THREADS = 160 };
/* How often the runs are explained anew because an explanation did not stand up in a context. */
enum { MAX_PROOF_ROUNDS = 16 };
/* How many other explanations of a faulty run are tried: enough to pair one access with each event
 * in turn. Those of several accesses multiply, and may be too many to try. */
enum { MAX_OTHER_EXPLANATIONS = MAX_ACTIONS };

/* One explained run, or a piece of one between calls. */
typedef struct {
    const Match *match;
    /* Its core, unless a list says otherwise. */
    Skeleton *skeleton;
} Run;

static bool is_rejected(const Lifting *lifting, const Match *piece)
{
    g_autofree Skeleton *skeleton = skeleton_new(lifting->pair, piece, SKELETON_WHOLE, NULL);
    for (unsigned i = 0; skeleton && i < lifting->rejected->len; i++) {
        if (skeleton_equal(skeleton, lifting->rejected->pdata[i]))
            return true;
    }
    return false;
}

static bool is_not_rejected(const Match *match, void *context)
{
    const Lifting *lifting = context;
    g_autoptr(GPtrArray) pieces = g_ptr_array_new_with_free_func(g_free);
    if (lifting->rejected->len > 0)
        match_add_pieces(lifting->pair, match, pieces);
    for (unsigned i = 0; i < pieces->len; i++) {
        if (is_rejected(lifting, pieces->pdata[i]))
            return false;
    }
    return true;
}

static void run_clear(void *run)
{
    g_free(((Run *)run)->skeleton);
}

static GArray *runs_new(void)
{
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(Run));
    g_array_set_clear_func(runs, run_clear);
    return runs;
}

static int compare_runs(const void *left, const void *right)
{
    return (int)((const Run *)left)->skeleton->sides[SIDE_TARGET].count -
           (int)((const Run *)right)->skeleton->sides[SIDE_TARGET].count;
}

/* The shortest first, since it may vouch for the others. */
static GArray *list_runs(const Lifting *lifting, const ValueProof *proof)
{
    g_autoptr(GArray) runs = runs_new();
    for (unsigned i = 0; i < proof->pieces->len; i++) {
        Run run = {proof->pieces->pdata[i]};
        run.skeleton = skeleton_new(lifting->pair, run.match, SKELETON_CORE, lifting->error);
        if (!run.skeleton)
            return NULL;
        g_array_append_val(runs, run);
    }
    g_array_sort(runs, compare_runs);
    return g_steal_pointer(&runs);
}

static bool is_implied(const GPtrArray *skeletons, const Skeleton *skeleton)
{
    for (unsigned i = 0; i < skeletons->len; i++) {
        if (skeleton_implies(skeletons->pdata[i], skeleton))
            return true;
    }
    return false;
}

static unsigned affordable_threads(const GArray *runs)
{
    g_autoptr(GPtrArray) distinct = g_ptr_array_new();
    unsigned places = 0;
    for (unsigned i = 0; i < runs->len && places <= PLACES_FOR_THREE_THREADS; i++) {
        Skeleton *core = g_array_index(runs, Run, i).skeleton;
        if (!is_implied(distinct, core)) {
            g_ptr_array_add(distinct, core);
            places += skeleton_place_count(core);
        }
    }
    return places <= PLACES_FOR_FOUR_THREADS ? 4 : places <= PLACES_FOR_THREE_THREADS ? 3 : 2;
}

static unsigned size_of(const Context *context)
{
    unsigned steps = 0;
    for (unsigned i = 0; i < context->thread_count; i++)
        steps += context->threads[i].count;
    return steps - 1;
}

/* The generated contexts. Under a proof, those of its size are a quicker way to most faults that
 * the solver would find, and larger ones count only if they are of a kind that it leaves out. */
static bool ask(Lifting *lifting, const Skeleton *skeleton, OrderAnswer *answer)
{
    Judge *judge = lifting->judge;
    const JudgeOptions *options = &judge->options;
    unsigned passed = 0;
    if (!options->proves_unaided) {
        if (!order_ask(judge->order, skeleton, lifting->max_threads, lifting->deadline, answer,
                       lifting->error))
            return false;
        if (!options->prove || !answer->fault || size_of(&answer->fault->context) <= options->prove)
            return true;
        lifting->has_larger_fault = true;
        passed = answer->contexts - 1;
    }
    bool is_answered = order_ask(judge->order_beside_proof, skeleton, lifting->max_threads,
                                 lifting->deadline, answer, lifting->error);
    answer->contexts += passed;
    return is_answered;
}

/* Whether it fails in those, or in the solver's as far as the proof has got. */
static bool fails(Lifting *lifting, const Skeleton *skeleton)
{
    OrderAnswer answer = {0};
    const ExampleFault *found = NULL;
    ask(lifting, skeleton, &answer);
    for (unsigned size = 0; lifting->judge->options.prove && size <= lifting->size &&
                            !answer.fault && !found && !*lifting->error;
         size++)
        order_prover_ask(lifting->judge->prover, &(ProofQuestion){&skeleton, 1, size},
                         lifting->deadline, &found, lifting->error);
    return answer.fault || found;
}

static void count_answer(Lifting *lifting, const OrderAnswer *answer)
{
    lifting->judgement->contexts += answer->contexts;
    lifting->levels |= answer->levels;
    if (answer->has_doubt)
        judgement_add_note(lifting->judgement,
                           "the documentation leaves open a chain that changes scope on its way");
}

typedef enum { RUNS_SOUND, RUNS_SETTLED, RUNS_TO_EXPLAIN_AGAIN } RunsStatus;

/* A pairing that was not tried could be sound. */
static void give_up_on_pairings(const Lifting *lifting)
{
    fail_in(lifting->error, ERROR_LIMIT, NULL,
            "there are too many ways to pair the source's accesses with the lowering's");
}

typedef enum { OTHERS_FAIL, OTHER_PASSES, OTHERS_REMAIN } OthersStatus;

/* NULL if there is none, or on an error. */
static Skeleton *find_failing_piece(Lifting *lifting, const Match *match)
{
    g_autoptr(GPtrArray) pieces = g_ptr_array_new_with_free_func(g_free);
    match_add_pieces(lifting->pair, match, pieces);
    for (unsigned i = 0; i < pieces->len; i++) {
        g_autofree Skeleton *skeleton =
            skeleton_new(lifting->pair, pieces->pdata[i], SKELETON_WHOLE, lifting->error);
        bool is_failing = skeleton && fails(lifting, skeleton);
        if (*lifting->error)
            return NULL;
        if (is_failing)
            return g_steal_pointer(&skeleton);
    }
    return NULL;
}

static OthersStatus try_other_explanations(Lifting *lifting, Sample *sample, bool skips_idle_rounds)
{
    MatchRequest request = {lifting->pair, is_not_rejected, lifting,
                            .skips_idle_rounds = skips_idle_rounds};
    for (unsigned round = 0; round < MAX_OTHER_EXPLANATIONS; round++) {
        bool gave_up = false;
        g_autoptr(Match) other = match_find(&request, sample, &gave_up);
        if (gave_up)
            break;
        if (!other || other->is_provisional)
            return OTHERS_FAIL;
        Skeleton *failing = other->is_unconstrained ? NULL : find_failing_piece(lifting, other);
        if (!failing)
            return *lifting->error ? OTHERS_FAIL : OTHER_PASSES;
        g_ptr_array_add(lifting->rejected, failing);
    }
    return OTHERS_REMAIN;
}

/* The source's run without an idle round forbids no more than that with it, so if the first fails,
 * the second is no better. But the first may not be there to try: a read of the lowering that could
 * trap needs one of the source's to justify it. */
static bool needs_no_idle_round(const Pair *pair, Sample *sample)
{
    bool gave_up = false;
    g_autoptr(Match) match =
        match_find(&(MatchRequest){pair, .skips_idle_rounds = true}, sample, &gave_up);
    return match && !match->is_unconstrained;
}

/* `second` is this function's skeleton for the fault's second call, or NULL. */
static void keep_counterexample(const Lifting *lifting, const Match *match, const Skeleton *whole,
                                const Skeleton *second, const OrderFault *fault)
{
    Judgement *judgement = lifting->judgement;
    Counterexample *kept = ARENA_NEW(judgement->arena, Counterexample, 1);
    *kept = (Counterexample){lifting->pair->options, *whole, *fault};
    if (second) {
        kept->second_call = *fault->context.second_call;
        kept->fault.context.second_call = &kept->second_call;
        for (unsigned i = 0; i < second->sides[SIDE_SOURCE].count; i++)
            kept->second_call.sides[SIDE_SOURCE].actions[i].step =
                second->sides[SIDE_SOURCE].actions[i].step;
    }
    describe_order_fault(judgement, lifting->pair, match, whole, &kept->fault);
    judgement->counterexample = kept;
    if (fault->family.has_handler)
        skeleton_widen_scopes(&kept->skeleton);
}

/* Equal values can make a run fit an explanation that is not the compiler's. So a fault counts only
 * if no other explanation of the run stands up. */
static RunsStatus reject(Lifting *lifting, const ValueProof *proof, const Match *match,
                         Skeleton *whole, const Skeleton *second, const OrderFault *fault)
{
    if (!lifting->judgement->counterexample)
        keep_counterexample(lifting, match, whole, second, fault);
    g_ptr_array_add(lifting->rejected, whole);
    OthersStatus status = try_other_explanations(lifting, match->sample, false);
    if (status == OTHERS_REMAIN) {
        g_autoptr(Sample) distinct = value_proof_distinct_run(proof, lifting->pair, match);
        status =
            try_other_explanations(lifting, distinct, needs_no_idle_round(lifting->pair, distinct));
    }
    if (status == OTHERS_REMAIN)
        give_up_on_pairings(lifting);
    return status == OTHER_PASSES ? RUNS_TO_EXPLAIN_AGAIN : RUNS_SETTLED;
}

/* `passed` receives the runs that vouch for all, each with the skeleton that passed. */
static RunsStatus check_runs(Lifting *lifting, const ValueProof *proof, const GArray *runs,
                             GArray *passed)
{
    g_autoptr(GPtrArray) sound = g_ptr_array_new();
    for (unsigned i = 0; i < runs->len; i++) {
        const Run *run = &g_array_index(runs, Run, i);
        if (is_implied(sound, run->skeleton))
            continue;
        g_autofree Skeleton *skeleton = g_memdup2(run->skeleton, sizeof(Skeleton));
        OrderAnswer answer;
        if (!ask(lifting, skeleton, &answer))
            return RUNS_SETTLED;
        if (answer.fault) {
            g_free(skeleton);
            skeleton = skeleton_new(lifting->pair, run->match, SKELETON_WHOLE, lifting->error);
            if (skeleton && is_implied(sound, skeleton))
                continue;
            if (!skeleton || !ask(lifting, skeleton, &answer))
                return RUNS_SETTLED;
        }
        count_answer(lifting, &answer);
        if (answer.fault)
            return reject(lifting, proof, run->match, g_steal_pointer(&skeleton), NULL,
                          answer.fault);
        g_ptr_array_add(sound, skeleton);
        g_array_append_vals(passed, &(Run){run->match, g_steal_pointer(&skeleton)}, 1);
    }
    return RUNS_SOUND;
}

/* Of Run: those that no other vouches for, with their whole skeletons. */
static GArray *list_whole_runs(const Lifting *lifting, const GArray *runs)
{
    GArray *distinct = runs_new();
    g_autoptr(GPtrArray) skeletons = g_ptr_array_new();
    for (unsigned i = 0; i < runs->len && !*lifting->error; i++) {
        const Match *match = g_array_index(runs, Run, i).match;
        g_autofree Skeleton *whole =
            skeleton_new(lifting->pair, match, SKELETON_WHOLE, lifting->error);
        if (!whole || is_implied(skeletons, whole))
            continue;
        g_ptr_array_add(skeletons, whole);
        g_array_append_vals(distinct, &(Run){match, g_steal_pointer(&whole)}, 1);
    }
    return distinct;
}

/* Goes on from the size at hand, and stops at the first that has a fault. NULL if none has, or on
 * an error. */
static const ExampleFault *search_contexts(Lifting *lifting, const GArray *runs)
{
    g_autofree const Skeleton **paths = g_new(const Skeleton *, runs->len);
    for (unsigned i = 0; i < runs->len; i++)
        paths[i] = g_array_index(runs, Run, i).skeleton;
    ProofQuestion question = {paths, runs->len};
    const ExampleFault *found = NULL;
    for (; lifting->size <= lifting->judge->options.prove; lifting->finished = lifting->size++) {
        question.size = lifting->size;
        if (*lifting->error ||
            !order_prover_ask(lifting->judge->prover, &question, lifting->deadline, &found,
                              lifting->error) ||
            found)
            return found;
    }
    lifting->levels |= proof_levels(lifting->pair->target, &question);
    lifting->is_proved = proof_observes(&question);
    return NULL;
}

/* A proof of a small size must not hide what the gate would find without it. */
static void note_larger_fault(const Lifting *lifting, const GArray *wholes)
{
    OrderAnswer answer = {0};
    for (unsigned i = 0; i < wholes->len && !answer.fault && !*lifting->error; i++)
        order_ask(lifting->judge->order, g_array_index(wholes, Run, i).skeleton,
                  lifting->max_threads, lifting->deadline, &answer, lifting->error);
    if (answer.fault)
        judgement_add_note(lifting->judgement,
                           "a generated context that is larger than the proof's fails; "
                           "gate it without --prove, or with a larger N");
}

static RunsStatus check_order(Lifting *lifting, const ValueProof *proof, const GArray *runs)
{
    lifting->size = lifting->finished = 0;
    g_autoptr(GArray) passed = runs_new();
    RunsStatus status = check_runs(lifting, proof, runs, passed);
    if (status != RUNS_SOUND || !lifting->judge->options.prove)
        return status;
    bool has_fault = search_contexts(lifting, passed) != NULL;
    if (!has_fault && !lifting->has_larger_fault)
        return *lifting->error ? RUNS_SETTLED : RUNS_SOUND;
    g_autoptr(GArray) wholes = list_whole_runs(lifting, runs);
    const ExampleFault *found = has_fault ? search_contexts(lifting, wholes) : NULL;
    if (!found && lifting->has_larger_fault)
        note_larger_fault(lifting, wholes);
    if (!found)
        return *lifting->error ? RUNS_SETTLED : RUNS_SOUND;
    const Run *first = &g_array_index(wholes, Run, found->paths[0]);
    return reject(lifting, proof, first->match, g_memdup2(first->skeleton, sizeof(Skeleton)),
                  found->fault.context.second_call
                      ? g_array_index(wholes, Run, found->paths[1]).skeleton
                      : NULL,
                  &found->fault);
}

static void note_weak_first_loads(const Lifting *lifting, const ValueProof *proof)
{
    const Pair *pair = lifting->pair;
    const Match *match = proof->matches->pdata[0];
    for (unsigned i = 0; i < side_step_count(&pair->lowered); i++) {
        const Step *step = side_step(&pair->lowered, i);
        bool is_plain =
            step->instr->ordering == ORDER_NON_ATOMIC || tags_have(&step->instr->tags, "WEAK");
        if (step->kind != EVENT_READ || !is_plain)
            continue;
        for (unsigned j = 0; j < side_step_count(&pair->source); j++) {
            const StepMatch *matched = &match->steps[j];
            if (matched->kind == MATCH_PERFORMED && matched->partner > i &&
                side_step(&pair->source, j)->instr->kind == INSTR_RMW &&
                side_step(&pair->lowered, matched->partner)->address == step->address)
                judgement_add_note(lifting->judgement,
                                   "a compare-and-swap loop starts with a load that is "
                                   "not atomic, which adds no outcome");
        }
    }
}

/* Each run counts with the explanation that was found first, which is the same from run to run. */
static bool list_order_faults(const Lifting *lifting, const ValueProof *proof)
{
    for (unsigned i = 0; i < proof->pieces->len; i++) {
        g_autofree Skeleton *skeleton =
            skeleton_new(lifting->pair, proof->pieces->pdata[i], SKELETON_WHOLE, NULL);
        g_autofree Skeleton *core =
            skeleton_new(lifting->pair, proof->pieces->pdata[i], SKELETON_CORE, NULL);
        g_autoptr(GArray) in_core =
            core ? order_failing_families(lifting->judge->order, core, lifting->max_threads,
                                          lifting->deadline)
                 : NULL;
        if (in_core && in_core->len == 0)
            continue;
        g_autoptr(GArray) failing =
            skeleton ? order_failing_families(lifting->judge->order, skeleton, lifting->max_threads,
                                              lifting->deadline)
                     : NULL;
        if (!failing)
            return false;
        for (unsigned j = 0; j < failing->len; j++)
            list_order_fault(lifting->judgement, lifting->pair, skeleton,
                             &g_array_index(failing, Family, j));
    }
    return true;
}

static RunsStatus examine(Lifting *lifting)
{
    Judge *judge = lifting->judge;
    const Pair *pair = lifting->pair;
    ProofRequest request = {pair, judge->proof_cache, lifting->deadline, is_not_rejected, lifting};
    g_autoptr(ValueProof) proof = value_proof_new(&request, lifting->error);
    if (!proof)
        return RUNS_SETTLED;
    if (proof->status != VALUES_PROVED) {
        /* After a rejection, it is the rejected explanation that this run would need. */
        if (lifting->rejected->len == 0)
            describe_mismatch(lifting->judgement, pair, proof);
        else if (proof->gave_up)
            give_up_on_pairings(lifting);
        return RUNS_SETTLED;
    }
    /* The runs that remain have been tried in contexts already. */
    if (pair->options.loads_poison)
        return RUNS_SOUND;
    if (proof->matches->len == 0) {
        fail_at(lifting->error, ERROR_UNSUPPORTED, pair->subject->function->position,
                "no run of the function is defined and returns within the bound on loops");
        return RUNS_SETTLED;
    }
    judgement_forget_fault(lifting->judgement);
    g_autoptr(GArray) runs = list_runs(lifting, proof);
    RuleCheck rules = {
        pair, proof, judge->proof_cache, lifting->deadline, lifting->judgement, lifting->error};
    if (!runs || !rule_can_succeed(&rules) || !rule_promises_hold(&rules))
        return RUNS_SETTLED;
    lifting->max_threads = MIN(lifting->max_threads, affordable_threads(runs));
    note_weak_first_loads(lifting, proof);
    RunsStatus status = check_order(lifting, proof, runs);
    if (status == RUNS_SETTLED && !*lifting->error && lifting->judgement->faults)
        lifting->has_listed_faults = list_order_faults(lifting, proof);
    if (status == RUNS_SOUND || lifting->has_listed_faults) {
        lifting->has_listed_faults = true;
        rule_accesses_reach(&rules);
    }
    if (status == RUNS_SOUND && !*lifting->error && lifting->judgement->verdict == VERDICT_SOUND)
        lifting->retries = retries_examine(&request, proof, lifting->error);
    return status;
}

void lifting_judge(Lifting *lifting)
{
    lifting->rejected = g_ptr_array_new_with_free_func(g_free);
    RunsStatus status = RUNS_TO_EXPLAIN_AGAIN;
    for (unsigned round = 0; status == RUNS_TO_EXPLAIN_AGAIN && round < MAX_PROOF_ROUNDS; round++)
        status = examine(lifting);
    if (status == RUNS_TO_EXPLAIN_AGAIN)
        give_up_on_pairings(lifting);
    g_clear_pointer(&lifting->rejected, g_ptr_array_unref);
}
