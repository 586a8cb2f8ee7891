#include "gate/finding/describe.h"
#include "gate/finding/describe_function.h"
#include "gate/finding/fault_list.h"
#include "gate/lifting.h"
#include "gate/values/proof_cache.h"

static void prepare_proofs(Judge *judge)
{
    const Target *target = judge->options.target;
    judge->proof_setup = judge->setup_beside_proof = judge->setup;
    if (judge->options.prove && target->proof_variant) {
        const char *variants[] = {target->proof_variant, NULL};
        judge->proof_library = model_library_new(&(ModelOptions){.variants = variants});
        judge->proof_setup.models[SIDE_TARGET] =
            model_library_get(judge->proof_library, target->model, target->vocabulary, NULL);
    }
    judge->prover = order_prover_new(&judge->proof_setup);
    judge->setup_beside_proof.is_beside_proof = true;
    judge->order_beside_proof = order_new(&judge->setup_beside_proof);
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
        judge->options.max_threads = MAX_GENERATED_THREADS;
    judge->setup = (OrderSetup){target, {source, lowered}, partners_new(&judge->options), handler};
    judge->order = order_new(&judge->setup);
    prepare_proofs(judge);
    return judge;
}

void judge_free(Judge *judge)
{
    if (!judge)
        return;
    order_free(judge->order);
    order_free(judge->order_beside_proof);
    order_prover_free(judge->prover);
    g_clear_pointer(&judge->proof_library, model_library_free);
    partners_free(judge->setup.partners);
    memo_free(judge->proof_cache);
    g_free(judge);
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

static Retries judge_lifting(Judge *judge, const Subject *subject, const PairOptions *options,
                             gint64 deadline, Judgement *judgement, Tally *tally)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Pair) pair = lift(subject, *options, &error);
    Lifting lifting = {judge, judgement, pair, deadline, &error, tally->max_threads};
    if (pair)
        lifting_judge(&lifting);
    tally->contexts += judgement->contexts;
    if (error) {
        judgement_forget_fault(judgement);
        judgement_give_up(judgement, error);
        /* A generic pointer's other memory comes second, so until then no size is finished. */
        if (pair && (!pair->has_generic_pointer || options->generic_memory == MEMORY_LOCAL))
            note_finished_size(judgement, lifting.finished);
        return (Retries){RETRIES_NONE};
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
    tally->is_proved |= lifting.is_proved;
    tally->has_generic_pointer = pair->has_generic_pointer;
    if (pair->lowered.trace->cut != TERM_FALSE || lifting.retries.coverage != RETRIES_NONE)
        tally->retries = MAX(tally->retries, (int)pair->options.unroll);
    for (unsigned i = 0; pair->lowered.module && i < side_step_count(&pair->lowered); i++) {
        const Instr *instr = side_step(&pair->lowered, i)->instr;
        tally->has_plain_load_of_ir |=
            instr->kind == INSTR_LOAD && instr->ordering == ORDER_NON_ATOMIC;
    }
    if (pair->call.assumption)
        tally->assumption = pair->call.assumption;
    return lifting.retries;
}

/* Raises the bound in `options` for as long as a loop carries state that the proof does not cover.
 * The state may settle, or its harm may show. */
static void judge_deep_enough(Judge *judge, const Subject *subject, PairOptions *options,
                              gint64 deadline, Judgement *judgement, Tally *tally)
{
    RetryCoverage accepted = judge->options.accepts_bound ? RETRIES_COUNTED : RETRIES_BOUNDED;
    unsigned contexts = tally->contexts;
    Retries retries = judge_lifting(judge, subject, options, deadline, judgement, tally);
    while (retries.coverage > accepted && judgement->verdict == VERDICT_SOUND) {
        Retries uncovered = retries;
        if (uncovered.deeper) {
            options->unroll = uncovered.deeper;
            tally->contexts = contexts;
            judgement->contexts = 0;
            retries = judge_lifting(judge, subject, options, deadline, judgement, tally);
        }
        if (!uncovered.deeper || judgement->verdict == VERDICT_UNKNOWN) {
            g_autoptr(GError) error = NULL;
            fail_uncovered(&error, &uncovered);
            judgement_give_up(judgement, error);
        }
    }
    tally->coverage = MAX(tally->coverage, retries.coverage);
}

/* With generic pointers in one memory. */
static void judge_in_memory(Judge *judge, const Subject *subject, PairOptions options,
                            gint64 deadline, Judgement *judgement, Tally *tally)
{
    judge_deep_enough(judge, subject, &options, deadline, judgement, tally);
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
    judgement->bounds = describe_bounds(&judge->options, judgement, tally);
    if (judgement->verdict == VERDICT_SOUND && judgement->contexts == 0 && !tally->is_proved) {
        tally->is_unobserved = true;
        judgement->verdict = VERDICT_UNKNOWN;
        judgement->reason = "the source forbids nothing in any context of this function";
    }
    if (judgement->verdict == VERDICT_SOUND)
        judgement->finished = judge->options.prove;
    if (judgement->finished && judge->options.target->proof_assumption)
        judgement_add_note(judgement, judge->options.target->proof_assumption);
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

/* More events never allow more outcomes, so a function that is sound without those that a strict
 * lifting drops is sound with them. Most are, and then need only the strict lifting. */
static bool is_best_judged_strictly(const Target *target, const Subject *subject)
{
    return target->strictness_only_drops_events && !subject->is_inline &&
           subject->function->signature.convention == CONVENTION_C;
}

/* A note, or a fault, may be there only for lack of those events. */
static bool settles_function(const Judgement *strict, const Tally *tally, gint64 deadline)
{
    if (strict->verdict == VERDICT_UNKNOWN)
        return g_get_monotonic_time() >= deadline;
    return !tally->assumption || (strict->verdict == VERDICT_SOUND && strict->notes->len == 0);
}

Judgement *judge_function(Judge *judge, const Subject *subject)
{
    gint64 deadline = judge_deadline(judge);
    Tally tally;
    PairOptions options = {judge->options.unroll, MEMORY_GLOBAL, .partners = judge->setup.partners};
    PairOptions strictly = options;
    strictly.is_strict = true;
    bool prefers_strict = is_best_judged_strictly(judge->options.target, subject);
    /* A fault needs no strict lifting, and the function after one with a fault often has it too. */
    Judgement *judgement = prefers_strict && g_atomic_int_get(&judge->has_just_convicted)
                               ? judge_liftings(judge, subject, options, deadline, &tally)
                               : NULL;
    g_autoptr(Judgement) strict = NULL;
    if (prefers_strict && !(judgement && judgement->verdict == VERDICT_UNSOUND)) {
        g_atomic_int_set(&judge->has_just_convicted, false);
        Tally strict_tally;
        deadline = judge_deadline(judge);
        strict = judge_liftings(judge, subject, strictly, deadline, &strict_tally);
        if (settles_function(strict, &strict_tally, deadline)) {
            g_clear_pointer(&judgement, judgement_free);
            return g_steal_pointer(&strict);
        }
        deadline = judge_deadline(judge);
    }
    judgement = judgement ? judgement : judge_liftings(judge, subject, options, deadline, &tally);
    g_atomic_int_set(&judge->has_just_convicted, judgement->verdict == VERDICT_UNSOUND);
    if (tally.is_unobserved && subject->function->signature.convention != CONVENTION_C)
        return judge_as_embedded(judge, subject, options, deadline, judgement);
    const char *assumption = tally.assumption;
    if (judgement->verdict == VERDICT_SOUND && assumption) {
        strict = strict ? strict : judge_liftings(judge, subject, strictly, deadline, &tally);
        if (strict->verdict != VERDICT_SOUND)
            judgement_add_note(judgement, assumption);
    } else if (judgement->verdict == VERDICT_UNSOUND && tally.other_abi) {
        options.abi = tally.other_abi;
        g_autoptr(Judgement) other = judge_liftings(judge, subject, options, deadline, &tally);
        if (other->verdict == VERDICT_SOUND) {
            judgement_forget_fault(judgement);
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
