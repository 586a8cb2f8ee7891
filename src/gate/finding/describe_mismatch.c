/* A run that nothing explains is a fault only if running both sides shows a difference. If that
 * needs another thread, the ways of explaining it must have been exhaustive too. */
#include "gate/finding/describe.h"
#include "gate/finding/describe_barriers.h"
#include "gate/finding/describe_calls.h"
#include "gate/finding/witness.h"
#include "gate/values/alone.h"
#include "gate/values/traps.h"
#include "graph/sum.h"

static void give_up(Judgement *judgement, Position position, const char *message)
{
    g_autoptr(GError) error = NULL;
    fail_at(&error, ERROR_UNSUPPORTED, position, "%s", message);
    judgement_give_up(judgement, error);
}

static void give_up_on(Judgement *judgement, const Pair *pair, const char *message)
{
    give_up(judgement, pair->subject->function->position, message);
}

static void fail_at_line(Judgement *judgement, Position position, const char *cause)
{
    judgement_fail(judgement, FAULT_VALUE, cause,
                   position.source ? arena_printf(judgement->arena, "at '%s': %s",
                                                  describe_line(judgement, position), cause)
                                   : cause);
}

void describe_undefined_run(Judgement *judgement, const Pair *pair, Sample *sample,
                            Position position, const char *cause, const char *effect)
{
    g_auto(Comparison) comparison = comparison_of(pair, sample);
    witness_list_inputs(judgement, &comparison, false);
    witness_contrast(judgement, "run", "is defined", effect);
    fail_at_line(judgement, position, cause);
}

static void describe_fault(Judgement *judgement, const Comparison *comparison)
{
    const Pair *pair = comparison->pair;
    const Fault *fault = &g_array_index(pair->lowered.trace->faults, Fault, 0);
    while (!sample_value(comparison->lowered, fault->guard))
        fault++;
    if (call_is_limit(&pair->call, fault->message)) {
        give_up(judgement, fault->position, fault->message);
    } else if ((pair->lowered.module || comparison_doubt_of_locals(comparison)) &&
               comparison_doubt(comparison)) {
        give_up_on(judgement, pair, comparison_doubt(comparison));
    } else {
        witness_contrast(judgement, "run", "is defined", fault->message);
        fail_at_line(judgement, fault->position, fault->message);
    }
}

/* A C compiler knows that all of a structure exists if one member does, and IR does not say so.
 * Such a load is aligned, and starts at a member that the source does not touch in this run. */
static bool may_load_other_member(const Pair *pair, const Match *match, const Step *load)
{
    bool shares_base = false;
    for (unsigned i = 0; pair->subject->is_from_c && i < side_step_count(&pair->source); i++) {
        uint64_t distance = 0;
        if (match->steps[i].kind == MATCH_ABSENT ||
            side_step(&pair->source, i)->kind == EVENT_FENCE ||
            !sum_distance(pair->pool, load->address, match->steps[i].address, &distance))
            continue;
        if (distance == 0 || distance % step_bytes(pair, load) != 0)
            return false;
        shares_base = true;
    }
    return shares_base;
}

/* Returns false if that step of the lowering does not trap in the match's run. */
static bool describe_trap(Judgement *judgement, const Pair *pair, const Match *match,
                          unsigned index)
{
    static const char *const causes[TRAP_KIND_COUNT] = {
        [TRAP_MISALIGNED] = "an access may be misaligned where the source's is not",
        [TRAP_MISSING_PAGE] =
            "an access reaches memory that the source does not, and which may not exist",
        [TRAP_READ_ONLY_PAGE] =
            "a store reaches memory that the source only reads, and which may be read-only",
    };
    const Step *step = side_step(&pair->lowered, index);
    const Object *object = pair->lowered.accesses[index].object;
    for (TrapKind kind = 0; is_access_in(match->sample, step) && kind < TRAP_KIND_COUNT; kind++) {
        if (!sample_value(match->sample, access_may_trap(pair, match, index, kind)))
            continue;
        if (kind == TRAP_MISSING_PAGE &&
            ((object && object->is_read_only) || may_load_other_member(pair, match, step))) {
            give_up(judgement, step->instr->position,
                    "this reads memory that the source does not, and the gate cannot tell whether "
                    "it exists");
            return true;
        }
        witness_contrast(judgement, "run", "is defined",
                         arena_printf(judgement->arena, "%s at %s",
                                      pair->lowered.module ? "is undefined" : "may trap",
                                      describe_step(judgement, pair, match->sample, step)));
        fail_at_line(judgement, step->instr->position, causes[kind]);
        return true;
    }
    return false;
}

static bool keeps_reading(const Comparison *comparison)
{
    const Side *lowered = &comparison->pair->lowered;
    for (unsigned i = 0; i < side_step_count(lowered); i++) {
        const Step *step = side_step(lowered, i);
        unsigned repeats = 0;
        for (unsigned j = 0; step->kind == EVENT_READ && j <= i; j++) {
            const Step *earlier = side_step(lowered, j);
            repeats += earlier->instr == step->instr &&
                       is_access_in(comparison->lowered, earlier) &&
                       sample_value(comparison->lowered, earlier->address) ==
                           sample_value(comparison->lowered, step->address);
        }
        if (repeats > 2)
            return true;
    }
    return false;
}

/* Any other loop may just be long. */
static bool keeps_trying(const Comparison *comparison)
{
    const GArray *havocs = comparison->pair->lowered.trace->havocs;
    unsigned stores = 0;
    for (unsigned i = 0; i < havocs->len; i++) {
        const Havoc *havoc = &g_array_index(havocs, Havoc, i);
        stores += havoc->instr->is_exclusive && sample_value(comparison->lowered, havoc->guard);
    }
    return stores > 2 || keeps_reading(comparison);
}

static void blame(Judgement *judgement, const Pair *pair, const Step *step, FaultKind kind,
                  const char *what)
{
    const char *cause =
        arena_printf(judgement->arena, "%s %s", describe_operation(judgement, pair, step), what);
    judgement_fail(judgement, kind, cause, cause);
}

static void report(Judgement *judgement, const Pair *pair, FaultKind kind, const char *what)
{
    blame(judgement, pair, NULL, kind, what);
}

static void describe_stuck_run(Judgement *judgement, const Comparison *comparison,
                               bool is_undisturbed)
{
    const Pair *pair = comparison->pair;
    bool is_endless = is_undisturbed ? run_alone_to_end(pair, &pair->lowered, comparison->lowered,
                                                        comparison->initial, NULL) == RUN_REPEATS
                                     : keeps_trying(comparison);
    const Side *source = &pair->source;
    if (!is_undisturbed &&
        sample_value(comparison->source, source_is_undefined(pair, source, false))) {
        give_up_on(judgement, pair, comparison_doubt(comparison));
        return;
    }
    if (!is_endless) {
        give_up_on(judgement, pair, "a loop of the lowering runs past the bound; raise --unroll");
        return;
    }
    witness_contrast(judgement, "run", "finishes",
                     is_undisturbed ? "never finishes" : "keeps retrying");
    report(judgement, pair, is_undisturbed ? FAULT_VALUE : FAULT_ATOMICITY,
           is_undisturbed ? "retries though no other thread interferes"
                          : "keeps retrying once one attempt has failed");
}

/* What another thread could see although the two runs end alike. */
static bool describe_hidden_difference(Judgement *judgement, const Comparison *comparison)
{
    const Pair *pair = comparison->pair;
    const Step *store = comparison_introduced_store(comparison);
    const Step *split = store ? NULL : comparison_split_access(comparison);
    if (store)
        witness_contrast(judgement, "introduced store", "none",
                         arena_printf(judgement->arena, "%s (line %u)",
                                      describe_step(judgement, pair, comparison->lowered, store),
                                      position_line(store->instr->position)));
    if (split)
        witness_contrast(judgement, describe_step(judgement, pair, comparison->source, split),
                         "is one access", "is done in pieces");
    if (store || split)
        blame(judgement, pair, split, FAULT_ATOMICITY,
              "is done in pieces, or writes bytes that the source leaves alone");
    return store || split;
}

static void describe_difference(Judgement *judgement, const Comparison *comparison,
                                const ValueProof *proof, bool has_failed_store)
{
    const Pair *pair = comparison->pair;
    bool is_cut = sample_value(comparison->source, pair->source.trace->cut);
    if (comparison_doubt(comparison)) {
        give_up_on(judgement, pair, comparison_doubt(comparison));
        return;
    }
    if (is_cut && proof->is_undisturbed &&
        run_alone_to_end(pair, &pair->source, comparison->source, comparison->initial, NULL) ==
            RUN_REPEATS) {
        witness_contrast(judgement, "run", "never finishes", "returns");
        report(judgement, pair, FAULT_VALUE, "leaves a loop in which the source stays");
        return;
    }
    if (comparison->differs && proof->is_undisturbed && comparison_calls_differ(comparison)) {
        describe_call_difference(judgement, comparison);
        return;
    }
    if (comparison->differs && proof->is_undisturbed && comparison_barriers_differ(comparison)) {
        describe_barrier_difference(judgement, comparison);
        return;
    }
    witness_list_results(judgement, comparison);
    if (comparison->differs && proof->is_undisturbed)
        blame(judgement, pair, comparison_wrong_write(comparison), FAULT_VALUE,
              comparison_memories_differ(comparison) ? "leaves a wrong value in memory"
                                                     : "returns a wrong value");
    else if (comparison->differs && !proof->gave_up && comparison_has_known_rewritings(comparison))
        report(judgement, pair, FAULT_ATOMICITY,
               has_failed_store ? "goes wrong when a store-conditional fails"
                                : "goes wrong when another thread writes between its accesses");
    else if (is_cut || !proof->is_undisturbed || !describe_hidden_difference(judgement, comparison))
        give_up_on(
            judgement, pair,
            is_cut
                ? "the lowering returns where the source's loop runs past the bound; raise --unroll"
                : "the lowering splits or merges accesses in a way that the gate cannot follow");
}

void describe_mismatch(Judgement *judgement, const Pair *pair, const ValueProof *proof)
{
    g_auto(Comparison) comparison = comparison_of(pair, proof->failure);
    bool has_failed_store = witness_list_inputs(judgement, &comparison, proof->is_undisturbed);
    if (proof->status == VALUES_WAIT_WITHOUT_READING) {
        witness_contrast(judgement, "each round", "reads memory", "reads nothing");
        report(judgement, pair, FAULT_VALUE, "waits in a loop that does not read memory again");
    } else if (proof->status == VALUES_MISS_WRITE) {
        witness_list_foreign_write(judgement, proof->foreign_write);
        witness_contrast(judgement, "run", "finishes", "may never finish");
        report(judgement, pair, FAULT_VALUE,
               "stays in its loop after the write that should end it");
    } else if (proof->status == VALUES_DELAY_WRITE) {
        witness_contrast(judgement, "before it waits",
                         describe_step(judgement, pair, proof->failure, proof->delayed),
                         "no such write");
        blame(judgement, pair, proof->delayed, FAULT_ORDER,
              "is put off until after a wait, which may depend on it");
    } else if (proof->status == VALUES_NEVER_FINISH) {
        describe_stuck_run(judgement, &comparison, proof->is_undisturbed);
    } else if (proof->status == VALUES_TRAP && comparison_doubt_of_calls(&comparison)) {
        give_up_on(judgement, pair, comparison_doubt_of_calls(&comparison));
    } else if (proof->status == VALUES_TRAP) {
        give_up_on(judgement, pair,
                   "the lowering pairs with the source in a way that the gate cannot follow");
        for (unsigned i = 0; i < side_step_count(&pair->lowered) &&
                             !describe_trap(judgement, pair, proof->lenient, i);)
            i++;
    } else if (proof->status == VALUES_CROSS_CALL) {
        describe_crossing(judgement, pair, proof->lenient);
    } else if (proof->status == VALUES_CHANGE_VOLATILE) {
        witness_list_volatile(judgement, &comparison);
        fail_at_line(judgement, (Position){0},
                     "volatile accesses do not keep their number, width and order");
    } else if (sample_value(proof->failure, pair->lowered.faulted)) {
        describe_fault(judgement, &comparison);
    } else {
        describe_difference(judgement, &comparison, proof, has_failed_store);
    }
}
