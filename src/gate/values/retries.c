#include "gate/values/retries.h"

#include "gate/values/induction.h"

/* Doubling the bound may square the number of paths, so only a proof with few is tried again. */
enum { DEEPEST_BOUND = 8, DEEPEST_NESTED_BOUND = 3, MOST_MATCHES_TO_DEEPEN = 24 };

/* NULL if there is none of that kind or a worse. */
static const LoopPass *find_pass(const Induction *induction, PassKind kind)
{
    const LoopLog *log = induction->side->trace->loops;
    for (unsigned i = log ? log->passes->len : 0; i-- > 0;) {
        if (induction->kinds[i] >= kind)
            return loop_log_pass(log, i);
    }
    return NULL;
}

/* Nested loops share one bound, which a run can pass without being cut. */
static bool shortest_runs_are_proved(const Induction *lowered)
{
    const ProofRequest *request = lowered->request;
    TermPool *pool = request->pair->pool;
    Term is_beyond = term_not(pool, attempts_are_within_bound(request->pair, lowered->is_spare));
    g_autoptr(Sample) sample =
        pair_solve(request->pair, request->proof_cache,
                   term_and(pool, lowered->proof->has_valid_arguments, is_beyond),
                   request->deadline, lowered->error);
    return !sample;
}

static unsigned deepest_bound(const Pair *pair)
{
    const LoopLog *log = pair->lowered.trace->loops;
    for (unsigned i = 0; log && i < log->passes->len; i++) {
        if (loop_log_pass(log, i)->is_cut && loop_log_pass(log, i)->outer != NO_PASS)
            return DEEPEST_NESTED_BOUND;
    }
    return DEEPEST_BOUND;
}

static Retries blame(const Induction *induction, RetryCoverage coverage, const LoopPass *pass)
{
    const Pair *pair = induction->request->pair;
    unsigned unroll = pair->options.unroll;
    unsigned deepest = deepest_bound(pair);
    bool may_deepen = unroll < deepest && induction->proof->matches->len <= MOST_MATCHES_TO_DEEPEN;
    return (Retries){coverage,
                     pass && pass->position.source ? pass->position
                                                   : pair->subject->function->position,
                     unroll, may_deepen ? CLAMP(2 * unroll, 2, deepest) : 0};
}

Retries retries_examine(const ProofRequest *request, const ValueProof *proof, GError **error)
{
    const Pair *pair = request->pair;
    Induction lowered = {request, proof, &pair->lowered, error};
    induction_run(&lowered);
    const LoopPass *unproved = find_pass(&lowered, PASS_BUSY);
    if (!unproved && !proof->passes_source_bound && shortest_runs_are_proved(&lowered))
        return (Retries){pair->lowered.trace->cut != TERM_FALSE ? RETRIES_PROVED : RETRIES_NONE};
    if (pair->source.trace->cut == TERM_FALSE)
        return blame(&lowered, RETRIES_UNCOVERED, unproved);
    Induction source = {request, proof, &pair->source, error};
    induction_run(&source);
    if (find_pass(&source, PASS_OPEN))
        return blame(&source, RETRIES_COUNTED, find_pass(&source, PASS_OPEN));
    if (find_pass(&lowered, PASS_OPEN))
        return blame(&lowered, RETRIES_UNCOVERED, find_pass(&lowered, PASS_OPEN));
    return (Retries){RETRIES_BOUNDED};
}

void fail_uncovered(GError **error, const Retries *retries)
{
    bool is_source = retries->coverage == RETRIES_COUNTED;
    fail_at(error, ERROR_UNSUPPORTED, retries->position,
            "this loop of the %s carries state from round to round, such as a count, so values are "
            "proved only for %u %s; %s",
            is_source ? "source" : "lowering", retries->unroll,
            retries->unroll == 1 ? "retry" : "retries",
            is_source ? "give --unroll to accept a bound"
                      : "if that state settles, raise --unroll");
}
