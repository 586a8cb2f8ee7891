#include "gate/values/progress.h"

#include "gate/values/addresses.h"
#include "gate/values/alone.h"

/* Another thread's write is tried before each of so many reads. */
enum { MOMENTS_TO_WRITE = 8 };

typedef struct {
    const ProofRequest *request;
    const Pair *pair;
    TermPool *pool;
    ValueProof *proof;
    GError **error;
} ProgressCheck;

static Sample *solve(const ProgressCheck *check, Term formula)
{
    return pair_solve(check->pair, check->request->proof_cache, formula, check->request->deadline,
                      check->error);
}

/* When the instruction, or any if it is NULL, reads for a second time. A plain read of the source
 * need not. */
static Term find_rereading(const Pair *pair, const Side *side, const Instr *instr)
{
    Term rereads = TERM_FALSE;
    for (unsigned i = 0; i < side_step_count(side); i++) {
        const Step *step = side_step(side, i);
        if ((instr && step->instr != instr) ||
            (side != &pair->lowered && step->instr->ordering < ORDER_MONOTONIC &&
             !step_is_volatile(step)))
            continue;
        for (unsigned j = 0; step->kind == EVENT_READ && j < i; j++) {
            const Step *earlier = side_step(side, j);
            if (earlier->instr == step->instr && earlier->kind == EVENT_READ)
                rereads =
                    term_or(pair->pool, rereads, term_and(pair->pool, earlier->guard, step->guard));
        }
    }
    return rereads;
}

/* A source with a loop may well wait for ever. But if it does so only by reading, a lowering that
 * goes round without reading will never see what it waits for. */
static void check_rereading(const ProgressCheck *check)
{
    const Pair *pair = check->pair;
    TermPool *pool = check->pool;
    Term idles[2];
    const Side *sides[] = {&pair->source, &pair->lowered};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        idles[i] = term_and(pool, sides[i]->trace->cut,
                            term_not(pool, find_rereading(pair, sides[i], NULL)));
    g_autoptr(Sample) source_idles = solve(check, idles[0]);
    if (source_idles)
        return;
    check->proof->failure =
        solve(check, term_and(pool, check->proof->has_valid_arguments, idles[1]));
    if (check->proof->failure)
        check->proof->status = VALUES_WAIT_WITHOUT_READING;
}

/* A run that meets `condition` and is cut at the bound. A choice of the lowering, such as a weak
 * cmpxchg's, must keep it going whichever way it falls. */
static Sample *find_stuck_run(const ProgressCheck *check, Term condition)
{
    const Side *lowered = &check->pair->lowered;
    TermPool *pool = check->pool;
    Term is_stuck = term_and(
        pool, term_and(pool, check->proof->has_valid_arguments, lowered->trace->cut), condition);
    Term ways[] = {is_stuck, is_stuck};
    for (unsigned i = 0; i < lowered->trace->havocs->len; i++) {
        const Havoc *havoc = side_havoc(lowered, i);
        if (havoc_kind(check->pair, havoc) == HAVOC_CHOICE) {
            ways[0] = term_and(pool, ways[0], term_not(pool, havoc->variable));
            ways[1] = term_and(pool, ways[1], havoc->variable);
        }
    }
    g_autoptr(Sample) one_way = solve(check, ways[0]);
    return one_way ? solve(check, ways[1]) : NULL;
}

/* When the source is defined and finishes. */
static Term source_finishes(const Pair *pair, const Side *side)
{
    TermPool *pool = pair->pool;
    Term fails = term_or(pool, side->trace->cut, source_is_undefined(pair, side, false));
    Term finishes = term_and(pool, term_not(pool, fails), side->trace->assumed);
    for (unsigned i = 0; i < side->trace->havocs->len; i++) {
        if (havoc_kind(pair, side_havoc(side, i)) == HAVOC_BITS)
            finishes =
                term_and(pool, finishes, term_has_value(pool, side_havoc(side, i)->variable, 0));
    }
    return finishes;
}

/* A run that is cut and meets `condition`, where the lowering and that side of the source each run
 * alone on the same memory. */
static Sample *find_stuck_run_alone(const ProgressCheck *check, const Side *source, Term condition)
{
    g_autoptr(Sample) coarse = find_stuck_run(
        check, term_and(check->pool, condition, both_run_alone(check->pair, source, true)));
    return coarse ? find_stuck_run(check, term_and(check->pool, condition,
                                                   both_run_alone(check->pair, source, false)))
                  : NULL;
}

static void report_stuck(const ProgressCheck *check, Sample *sample, bool is_undisturbed)
{
    if (!sample)
        return;
    sample_free(check->proof->failure);
    check->proof->failure = sample;
    check->proof->status = VALUES_NEVER_FINISH;
    check->proof->is_undisturbed = is_undisturbed;
}

static bool only_source_ends(const Pair *pair, Sample *sample)
{
    g_autoptr(GArray) initial = initial_memory(pair, sample);
    return run_alone_to_end(pair, &pair->lowered, sample, initial, NULL) == RUN_REPEATS &&
           run_alone_to_end(pair, &pair->source, sample, initial, NULL) == RUN_ENDS;
}

/* Beyond the bound nothing is proved, but a few longer runs cost little. */
static void try_long_runs(const ProgressCheck *check, const Sample *stuck)
{
    static const uint64_t counts[] = {9, 17, 40};
    const Pair *pair = check->pair;
    for (size_t i = 0; !check->proof->failure && i <= G_N_ELEMENTS(counts); i++) {
        g_autoptr(Sample) sample = sample_copy(stuck);
        for (unsigned j = 0; i > 0 && j < pair->argument_count; j++) {
            if (pair_argument_type(pair, j).kind == SCALAR_INTEGER &&
                !term_is_constant(pair->pool, pair->arguments[j]))
                sample_set(sample, pair->arguments[j], counts[i - 1]);
        }
        remove_disturbances(pair, sample);
        if (sample_value(sample, check->proof->has_valid_arguments) &&
            only_source_ends(pair, sample))
            report_stuck(check, g_steal_pointer(&sample), true);
    }
}

/* Whether the source finishes whenever the other thread writes, and the lowering may not. */
static bool misses_write(const Pair *pair, Sample *sample, const GArray *initial,
                         const GArray *bytes)
{
    bool may_hang = false;
    for (ForeignWrite write = {bytes}; !may_hang && write.read < MOMENTS_TO_WRITE; write.read++)
        may_hang = run_alone_to_end(pair, &pair->lowered, sample, initial, &write) == RUN_REPEATS;
    for (ForeignWrite write = {bytes}; may_hang && write.read < MOMENTS_TO_WRITE; write.read++)
        may_hang = run_alone_to_end(pair, &pair->source, sample, initial, &write) == RUN_ENDS;
    return may_hang;
}

/* For each read in a loop of the source, one run in which the loop goes round and is then ended by
 * another thread's write. */
static void check_wake_ups(const ProgressCheck *check)
{
    const Pair *pair = check->pair;
    const Side *source = &pair->brief_source;
    TermPool *pool = check->pool;
    Term is_woken = term_and(
        pool, term_and(pool, check->proof->has_valid_arguments, is_disturbed_once(pair, source)),
        source_finishes(pair, source));
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; !check->proof->failure && i < side_step_count(source); i++) {
        const Instr *instr = side_step(source, i)->instr;
        if (!g_hash_table_add(tried, (void *)instr))
            continue;
        g_autoptr(Sample) sample =
            solve(check, term_and(pool, is_woken, find_rereading(pair, source, instr)));
        g_autoptr(GArray) initial = memory_new();
        g_autoptr(GArray) bytes = sample ? find_foreign_write(pair, source, sample, initial) : NULL;
        if (!sample || !misses_write(pair, sample, initial, bytes))
            continue;
        run_lowering_alone(pair, sample, initial);
        report_stuck(check, g_steal_pointer(&sample), true);
        check->proof->status = VALUES_MISS_WRITE;
        check->proof->foreign_write = g_steal_pointer(&bytes);
    }
}

/* When the source's step changes what another thread may wait for, and the lowering has not written
 * there. */
static Term is_write_missing(const Pair *pair, const Step *write)
{
    TermPool *pool = pair->pool;
    if (write->kind != EVENT_WRITE ||
        (write->instr->ordering < ORDER_MONOTONIC && !step_is_volatile(write)))
        return TERM_FALSE;
    Term is_missing = write->guard;
    if (write->instr->kind == INSTR_RMW)
        is_missing = term_and(pool, is_missing,
                              term_not(pool, term_equal(pool, write->value, write[-1].value)));
    for (unsigned i = 0; i < side_step_count(&pair->lowered); i++) {
        const Step *own = side_step(&pair->lowered, i);
        if (own->kind == EVENT_WRITE)
            is_missing = term_and(
                pool, is_missing,
                term_not(pool, term_and(pool, own->guard,
                                        ranges_overlap(pool, own->address, step_bytes(pair, own),
                                                       write->address, step_bytes(pair, write)))));
    }
    return is_missing;
}

/* The thread that is waited for may itself be waiting for a write that the source has made. */
static void check_writes_before_waits(const ProgressCheck *check)
{
    const Pair *pair = check->pair;
    const Side *source = &pair->brief_source;
    TermPool *pool = check->pool;
    Term is_missing = TERM_FALSE;
    for (unsigned i = 0; i < side_step_count(source); i++)
        is_missing = term_or(pool, is_missing, is_write_missing(pair, side_step(source, i)));
    if (is_missing == TERM_FALSE)
        return;
    Term waits = term_and(pool, source->trace->cut,
                          term_not(pool, source_is_undefined(pair, source, false)));
    g_autoptr(Sample) sample =
        find_stuck_run_alone(check, source, term_and(pool, waits, is_missing));
    g_autoptr(GArray) initial = sample ? initial_memory(pair, sample) : NULL;
    if (!sample || run_alone_to_end(pair, &pair->lowered, sample, initial, NULL) != RUN_REPEATS)
        return;
    const Step *write = side_step(source, 0);
    while (!sample_value(sample, is_write_missing(pair, write)))
        write++;
    report_stuck(check, g_steal_pointer(&sample), true);
    check->proof->status = VALUES_DELAY_WRITE;
    check->proof->delayed = write;
}

/* The proof of values says nothing of a run that is cut, so the lowering must not be cut where the
 * brief source finishes. Where the source goes round more often than the bound, nothing is
 * promised, but a few runs are followed to their ends. */
static void check_source_with_loops(const ProgressCheck *check)
{
    const Pair *pair = check->pair;
    /* The brief source finishes only where the whole does. */
    g_autoptr(Sample) sample =
        find_stuck_run_alone(check, &pair->source, source_finishes(pair, &pair->source));
    if (sample)
        report_stuck(check,
                     find_stuck_run_alone(check, &pair->brief_source,
                                          source_finishes(pair, &pair->brief_source)),
                     true);
    if (!check->proof->failure)
        check_rereading(check);
    if (!check->proof->failure)
        check_wake_ups(check);
    if (!check->proof->failure)
        check_writes_before_waits(check);
    if (!check->proof->failure && sample)
        try_long_runs(check, sample);
}

/* It may take one round to learn the value in memory, and one more to get over a disturbance. */
static void check_source_without_loops(const ProgressCheck *check)
{
    const Pair *pair = check->pair;
    Disturbances disturbances = count_disturbances(pair);
    Term is_allowed = pair->options.unroll >= 2 ? disturbances.at_most_one : disturbances.none;
    report_stuck(check, find_stuck_run(check, is_allowed), false);
    if (!check->proof->failure)
        return;
    Sample *alone =
        find_stuck_run_alone(check, &pair->source, source_finishes(pair, &pair->source));
    report_stuck(check, alone, true);
    if (alone || source_is_undefined(pair, &pair->source, false) ==
                     source_is_undefined(pair, &pair->source, true))
        return;
    /* What was read may make the source undefined, and then the lowering need not finish. So only a
     * run counts in which the source is defined on the memory that the lowering first finds. */
    Term is_defined = term_and(check->pool, source_finishes(pair, &pair->source),
                               source_runs_alone(pair, &pair->source));
    g_clear_pointer(&check->proof->failure, sample_free);
    check->proof->status = VALUES_PROVED;
    report_stuck(check, find_stuck_run(check, term_and(check->pool, is_allowed, is_defined)),
                 false);
}

void check_progress(const ProofRequest *request, ValueProof *proof, GError **error)
{
    const Pair *pair = request->pair;
    ProgressCheck check = {request, pair, pair->pool, proof, error};
    if (pair->lowered.trace->cut == TERM_FALSE)
        return;
    if (pair->source.trace->cut == TERM_FALSE)
        check_source_without_loops(&check);
    else
        check_source_with_loops(&check);
}
