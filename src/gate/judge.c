#include "gate/finding/describe.h"
#include "gate/finding/fault_list.h"
#include "gate/judge_state.h"
#include "gate/values/calls.h"
#include "gate/values/proof_cache.h"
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
    Skeleton *core;
} Run;

/* The state of judging one function under one set of PairOptions. */
typedef struct {
    Judge *judge;
    Judgement *judgement;
    const Pair *pair;
    gint64 deadline;
    unsigned max_threads;
    unsigned levels;
    /* Of Skeleton: whole ones that some context has shown to be unsound. */
    GPtrArray *rejected;
    GError **error;
    /* The judgement's list has every fault of this lifting. */
    bool has_listed_faults;
} Lifting;

const char *verdict_name(Verdict verdict)
{
    return (const char *const[]){"sound", "unsound", "unknown", "refused"}[verdict];
}

const char *fault_kind_name(FaultKind kind)
{
    return (const char *const[]){"order", "scope", "atomicity", "value"}[kind];
}

Judge *judge_new(const JudgeOptions *options, ModelLibrary *models, GError **error)
{
    const Target *target = options->target;
    const Model *source = model_library_get(
        models, options->source_model ? options->source_model : "llvm", &source_vocabulary, error);
    bool shares_model = options->source_model && g_str_equal(target->model, "llvm");
    const Model *lowered = !source || shares_model ? source
                                                   : model_library_get(models, target->model,
                                                                       target->vocabulary, error);
    const Model *handler = !lowered || target->vocabulary == &source_vocabulary
                               ? lowered
                               : model_library_get(models, "sc", target->vocabulary, error);
    if (!handler)
        return NULL;
    Judge *judge = g_new(Judge, 1);
    *judge = (Judge){*options, models, .proof_cache = proof_cache_new()};
    if (options->max_threads == 0)
        judge->options.max_threads = MAX_CONTEXT_THREADS;
    judge->setup = (OrderSetup){target, {source, lowered}, partners_new(&judge->options), handler};
    judge->order = order_new(&judge->setup);
    return judge;
}

void judge_free(Judge *judge)
{
    if (!judge)
        return;
    order_free(judge->order);
    partners_free(judge->setup.partners);
    memo_free(judge->proof_cache);
    g_free(judge);
}

static Judgement *judgement_new(const Judge *judge)
{
    Arena *arena = arena_new();
    Judgement *judgement = ARENA_NEW(arena, Judgement, 1);
    *judgement = (Judgement){arena, VERDICT_SOUND, .notes = g_ptr_array_new(),
                             .faults = judge->options.lists_faults ? g_ptr_array_new() : NULL};
    return judgement;
}

void judgement_free(Judgement *judgement)
{
    if (!judgement)
        return;
    g_ptr_array_unref(judgement->notes);
    g_clear_pointer(&judgement->faults, g_ptr_array_unref);
    arena_free(judgement->arena);
}

void judgement_add_note(Judgement *judgement, const char *note)
{
    if (!g_ptr_array_find_with_equal_func(judgement->notes, note, g_str_equal, NULL))
        g_ptr_array_add(judgement->notes, (void *)arena_strdup(judgement->arena, note));
}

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
    g_free(((Run *)run)->core);
}

static int compare_runs(const void *left, const void *right)
{
    return (int)((const Run *)left)->core->sides[SIDE_TARGET].count -
           (int)((const Run *)right)->core->sides[SIDE_TARGET].count;
}

/* The shortest first, since it may vouch for the others. */
static GArray *list_runs(const Lifting *lifting, const ValueProof *proof)
{
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(Run));
    g_array_set_clear_func(runs, run_clear);
    for (unsigned i = 0; i < proof->pieces->len; i++) {
        Run run = {proof->pieces->pdata[i]};
        run.core = skeleton_new(lifting->pair, run.match, SKELETON_CORE, lifting->error);
        if (!run.core)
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
        Skeleton *core = g_array_index(runs, Run, i).core;
        if (!is_implied(distinct, core)) {
            g_ptr_array_add(distinct, core);
            places += skeleton_place_count(core);
        }
    }
    return places <= PLACES_FOR_FOUR_THREADS ? 4 : places <= PLACES_FOR_THREE_THREADS ? 3 : 2;
}

static bool ask(Lifting *lifting, const Skeleton *skeleton, OrderAnswer *answer)
{
    return order_ask(lifting->judge->order, skeleton, lifting->max_threads, lifting->deadline,
                     answer, lifting->error);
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
        OrderAnswer answer = {0};
        if (!skeleton || !ask(lifting, skeleton, &answer))
            return NULL;
        if (answer.fault)
            return g_steal_pointer(&skeleton);
    }
    return NULL;
}

static OthersStatus try_other_explanations(Lifting *lifting, Sample *sample)
{
    MatchRequest request = {lifting->pair, is_not_rejected, lifting};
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

/* Equal values can make a run fit an explanation that is not the compiler's. So a fault counts only
 * if no other explanation of the run stands up. */
static RunsStatus reject(Lifting *lifting, const ValueProof *proof, const Match *match,
                         Skeleton *whole, const OrderFault *fault)
{
    Judgement *judgement = lifting->judgement;
    if (!judgement->counterexample) {
        describe_order_fault(judgement, lifting->pair, match, whole, fault);
        judgement->counterexample = ARENA_NEW(judgement->arena, Counterexample, 1);
        *judgement->counterexample = (Counterexample){lifting->pair->options, *whole, *fault};
        if (fault->family.has_handler)
            skeleton_widen_scopes(&judgement->counterexample->skeleton);
    }
    g_ptr_array_add(lifting->rejected, whole);
    OthersStatus status = try_other_explanations(lifting, match->sample);
    if (status == OTHERS_REMAIN) {
        g_autoptr(Sample) distinct = value_proof_distinct_run(proof, lifting->pair, match);
        status = try_other_explanations(lifting, distinct);
    }
    if (status == OTHERS_REMAIN)
        give_up_on_pairings(lifting);
    return status == OTHER_PASSES ? RUNS_TO_EXPLAIN_AGAIN : RUNS_SETTLED;
}

static RunsStatus check_order(Lifting *lifting, const ValueProof *proof, const GArray *runs)
{
    g_autoptr(GPtrArray) sound = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < runs->len; i++) {
        const Run *run = &g_array_index(runs, Run, i);
        if (is_implied(sound, run->core))
            continue;
        g_autofree Skeleton *skeleton = g_memdup2(run->core, sizeof(Skeleton));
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
            return reject(lifting, proof, run->match, g_steal_pointer(&skeleton), answer.fault);
        g_ptr_array_add(sound, g_steal_pointer(&skeleton));
    }
    return RUNS_SOUND;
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

static void forget_fault(Judgement *judgement)
{
    *judgement = (Judgement){judgement->arena, VERDICT_SOUND, .notes = judgement->notes,
                             .faults = judgement->faults};
    if (judgement->faults)
        g_ptr_array_set_size(judgement->faults, 0);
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
    forget_fault(lifting->judgement);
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
    return status;
}

static void quote_function(Judgement *judgement, const Pair *pair)
{
    g_autoptr(GString) operations = g_string_new(NULL);
    g_autoptr(GHashTable) quoted = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        Position position = side_step(&pair->source, i)->instr->position;
        if (g_hash_table_add(quoted, GSIZE_TO_POINTER(position.offset)))
            g_string_append_printf(operations, "%s\n",
                                   describe_source_line(judgement, pair, position));
    }
    judgement->source_operations = arena_strdup(judgement->arena, operations->str);
    g_autofree char *emitted = pair->target->function_text(pair->subject->lowered->file,
                                                           pair->subject->function->signature.name);
    judgement->emitted = arena_strdup(judgement->arena, emitted ? emitted : "");
}

static void measure_lowering(Judgement *judgement, const Pair *pair)
{
    const GPtrArray *instructions = pair->lowered.thread->instructions;
    judgement->first_offset = SIZE_MAX;
    for (unsigned i = 0; i < instructions->len; i++) {
        Position position = ((const Instr *)instructions->pdata[i])->position;
        if (position.source == pair->subject->lowered->source) {
            judgement->first_offset = MIN(judgement->first_offset, position.offset);
            judgement->last_offset = MAX(judgement->last_offset, position.offset);
        }
    }
}

/* What holds of the function over all its liftings. */
typedef struct {
    unsigned contexts;
    unsigned max_threads;
    unsigned levels;
    bool has_generic_pointer;
    /* The bound on loops, or -1 if the lowering has none. */
    int retries;
    bool has_plain_load_of_ir;
    const char *assumption;
    const char *other_abi;
    const char *feature;
    bool is_unobserved;
} Tally;

static void note_feature(Judgement *judgement, const Call *call)
{
    if (call->feature && judgement->verdict == VERDICT_UNSOUND)
        judgement_add_note(
            judgement,
            arena_printf(judgement->arena,
                         call->has_feature
                             ? "the processor is taken to have %s"
                             : "the processor is taken to lack %s, which would make a wide access "
                               "atomic; if it has that, say so with --features",
                         call->feature));
}

/* Whether a loop of the source ends, or reads again, cannot be told without going round once. */
static Pair *lift(const Subject *subject, PairOptions options, GError **error)
{
    Pair *pair = pair_new(subject, &options, error);
    if (!pair || options.unroll > 0 || pair->source.trace->cut == TERM_FALSE)
        return pair;
    pair_free(pair);
    options.unroll = 1;
    return pair_new(subject, &options, error);
}

static void judge_lifting(Judge *judge, const Subject *subject, const PairOptions *options,
                          gint64 deadline, Judgement *judgement, Tally *tally)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Pair) pair = lift(subject, *options, &error);
    g_autoptr(GPtrArray) rejected = g_ptr_array_new_with_free_func(g_free);
    Lifting lifting = {judge, judgement, pair, deadline, tally->max_threads, 0, rejected, &error};
    RunsStatus status = pair ? RUNS_TO_EXPLAIN_AGAIN : RUNS_SETTLED;
    for (unsigned round = 0; status == RUNS_TO_EXPLAIN_AGAIN && round < MAX_PROOF_ROUNDS; round++)
        status = examine(&lifting);
    if (status == RUNS_TO_EXPLAIN_AGAIN)
        give_up_on_pairings(&lifting);
    tally->contexts += judgement->contexts;
    if (error) {
        forget_fault(judgement);
        judgement_give_up(judgement, error);
        return;
    }
    if (judgement->verdict == VERDICT_UNSOUND)
        quote_function(judgement, pair);
    if (judgement->verdict == VERDICT_UNSOUND && judgement->faults &&
        (!lifting.has_listed_faults || judgement->faults->len == 0))
        list_masking_fault(judgement, pair);
    measure_lowering(judgement, pair);
    tally->other_abi = pair->call.other_abi;
    tally->feature = pair->call.has_feature ? pair->call.feature : NULL;
    note_feature(judgement, &pair->call);
    for (unsigned i = 0; pair->call.notes && i < pair->call.notes->len; i++)
        judgement_add_note(judgement, pair->call.notes->pdata[i]);
    tally->max_threads = lifting.max_threads;
    tally->levels |= lifting.levels;
    tally->has_generic_pointer = pair->has_generic_pointer;
    if (pair->lowered.trace->cut != TERM_FALSE)
        tally->retries = MAX(tally->retries, (int)pair->options.unroll);
    for (unsigned i = 0; pair->lowered.module && i < side_step_count(&pair->lowered); i++) {
        const Instr *instr = side_step(&pair->lowered, i)->instr;
        tally->has_plain_load_of_ir |=
            instr->kind == INSTR_LOAD && instr->ordering == ORDER_NON_ATOMIC;
    }
    if (pair->call.assumption)
        tally->assumption = pair->call.assumption;
}

static const char *describe_bounds(const Judge *judge, Judgement *judgement, const Tally *tally)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "up to %u threads", tally->max_threads);
    if (tally->retries >= 0)
        g_string_append_printf(text, ", %d %s", tally->retries,
                               tally->retries == 1 ? "retry" : "retries");
    bool is_scoped = judge->options.target->scopes[SCOPE_WORKGROUP] != NULL ||
                     (tally->levels & ~(1U << SCOPE_SYSTEM));
    const char *separator = "; placed across ";
    for (Scope level = SCOPE_WAVEFRONT; is_scoped && level < SCOPE_COUNT; level++) {
        if (tally->levels & 1U << level) {
            g_string_append_printf(text, "%s%s", separator, scope_name(level));
            separator = ", ";
        }
    }
    if (tally->feature)
        g_string_append_printf(text, "; assuming %s", tally->feature);
    return arena_strdup(judgement->arena, text->str);
}

/* With generic pointers in one memory. */
static void judge_in_memory(Judge *judge, const Subject *subject, PairOptions options,
                            gint64 deadline, Judgement *judgement, Tally *tally)
{
    judge_lifting(judge, subject, &options, deadline, judgement, tally);
    if (judgement->verdict != VERDICT_SOUND || !tally->has_plain_load_of_ir)
        return;
    options.loads_poison = true;
    judgement->contexts = 0;
    judge_lifting(judge, subject, &options, deadline, judgement, tally);
}

static Judgement *judge_liftings(Judge *judge, const Subject *subject, PairOptions options,
                                 gint64 deadline, Tally *tally)
{
    Judgement *judgement = judgement_new(judge);
    *tally = (Tally){.max_threads = judge->options.max_threads, .retries = -1};
    judge_in_memory(judge, subject, options, deadline, judgement, tally);
    options.generic_memory = MEMORY_LOCAL;
    if (judgement->verdict == VERDICT_SOUND && tally->has_generic_pointer) {
        judgement->contexts = 0;
        judge_in_memory(judge, subject, options, deadline, judgement, tally);
    } else if (judgement->verdict == VERDICT_UNSOUND && judgement->faults &&
               tally->has_generic_pointer) {
        g_autoptr(Judgement) local = judgement_new(judge);
        Tally own = {.max_threads = tally->max_threads};
        judge_in_memory(judge, subject, options, deadline, local, &own);
        for (unsigned i = 0; i < local->faults->len; i++)
            g_ptr_array_add(judgement->faults,
                            (void *)arena_printf(judgement->arena, "%s in local memory",
                                                 (const char *)local->faults->pdata[i]));
    }
    judgement->contexts = tally->contexts;
    judgement->feature = tally->feature;
    judgement->bounds = describe_bounds(judge, judgement, tally);
    if (judgement->verdict == VERDICT_SOUND && judgement->contexts == 0) {
        tally->is_unobserved = true;
        judgement->verdict = VERDICT_UNKNOWN;
        judgement->reason = "the source forbids nothing in any context of this function";
    }
    return judgement;
}

gint64 judge_deadline(const Judge *judge)
{
    return g_get_monotonic_time() + (gint64)(judge->options.timeout_seconds * G_USEC_PER_SEC);
}

/* No context can watch a kernel that is a lone fence. If its code would serve with more round it,
 * it has been put to a test all the same. A fault there need not be one of the kernel. */
static Judgement *judge_as_embedded(Judge *judge, const Subject *subject, PairOptions options,
                                    gint64 deadline, Judgement *alone)
{
    Tally tally;
    options.is_embedded = true;
    Judgement *embedded = judge_liftings(judge, subject, options, deadline, &tally);
    bool is_sound = embedded->verdict == VERDICT_SOUND;
    if (is_sound)
        judgement_add_note(embedded, "nothing can observe this entry point alone, so the contexts "
                                     "put code before and after it");
    if (embedded->verdict == VERDICT_UNSOUND)
        alone->reason = arena_printf(
            alone->arena, "%s, and with code round it %s; gate it as a callable function",
            alone->reason, embedded->cause);
    judgement_free(is_sound ? alone : embedded);
    return is_sound ? embedded : alone;
}

Judgement *judge_function(Judge *judge, const Subject *subject)
{
    gint64 deadline = judge_deadline(judge);
    Tally tally;
    PairOptions options = {judge->options.unroll, MEMORY_GLOBAL, .partners = judge->setup.partners};
    Judgement *judgement = judge_liftings(judge, subject, options, deadline, &tally);
    if (tally.is_unobserved && subject->function->signature.convention != CONVENTION_C)
        return judge_as_embedded(judge, subject, options, deadline, judgement);
    const char *assumption = tally.assumption;
    if (judgement->verdict == VERDICT_SOUND && assumption) {
        options.is_strict = true;
        g_autoptr(Judgement) strict = judge_liftings(judge, subject, options, deadline, &tally);
        if (strict->verdict != VERDICT_SOUND)
            judgement_add_note(judgement, assumption);
    } else if (judgement->verdict == VERDICT_UNSOUND && tally.other_abi) {
        options.abi = tally.other_abi;
        g_autoptr(Judgement) other = judge_liftings(judge, subject, options, deadline, &tally);
        if (other->verdict == VERDICT_SOUND) {
            forget_fault(judgement);
            judgement->verdict = VERDICT_UNKNOWN;
            judgement->bounds = arena_strdup(judgement->arena, other->bounds);
            judgement->reason =
                arena_printf(judgement->arena,
                             "nothing names the ABI, and the function is sound only under '%s'; "
                             "if that is the compiler's, give --abi %s",
                             options.abi, options.abi);
        }
    }
    return judgement;
}
