#include "gate/values/barriers.h"

/* A source's run is given by `match`, if there is one. */
static bool passes_barrier(const Side *side, Sample *sample, const Match *match, unsigned index)
{
    const Step *step = side_step(side, index);
    return step->instr->kind == INSTR_BARRIER &&
           (match ? match->steps[index].kind != MATCH_ABSENT : sample_value(sample, step->guard));
}

static BarrierPhase next_phase(const Side *side, Sample *sample, const Match *match,
                               BarrierPhase phase)
{
    if (phase.step && !phase.is_wait && !phase.step->instr->barrier.arrives_only)
        return (BarrierPhase){phase.step, true, phase.next};
    for (unsigned i = phase.next; i < side_step_count(side); i++) {
        const Step *step = side_step(side, i);
        if (passes_barrier(side, sample, match, i))
            return (BarrierPhase){step, step->instr->barrier.waits_only, i + 1};
    }
    return (BarrierPhase){NULL, false, side_step_count(side)};
}

BarrierPhase side_next_phase(const Side *side, Sample *sample, BarrierPhase phase)
{
    return next_phase(side, sample, NULL, phase);
}

bool barrier_phases_correspond(BarrierPhase source, BarrierPhase lowered)
{
    return source.step && lowered.step && source.is_wait == lowered.is_wait &&
           barrier_extent(&source.step->instr->barrier) ==
               barrier_extent(&lowered.step->instr->barrier);
}

static unsigned phases_before(const Side *side, Sample *sample, const Match *match, unsigned index)
{
    unsigned count = 0;
    for (unsigned i = 0; i < index; i++) {
        const Barrier *barrier = &side_step(side, i)->instr->barrier;
        if (passes_barrier(side, sample, match, i))
            count += !barrier->arrives_only + !barrier->waits_only;
    }
    return count;
}

bool barriers_separate(const Matcher *matcher, unsigned source, MatchKind kind, unsigned partner)
{
    const Pair *pair = matcher->pair;
    if (kind != MATCH_PERFORMED && kind != MATCH_FORWARDED)
        return false;
    return phases_before(&pair->source, NULL, matcher->match, source) !=
           (kind == MATCH_PERFORMED ? phases_before(&pair->lowered, matcher->sample, NULL, partner)
                                    : phases_before(&pair->source, NULL, matcher->match, partner));
}

bool check_barriers(Matcher *matcher)
{
    const Pair *pair = matcher->pair;
    BarrierPhase source = {0};
    BarrierPhase lowered = {0};
    do {
        source = next_phase(&pair->source, NULL, matcher->match, source);
        lowered = side_next_phase(&pair->lowered, matcher->sample, lowered);
    } while (
        barrier_phases_correspond(source, lowered) &&
        matcher_require(matcher, term_equal(pair->pool, matcher_image(matcher, source.step->value),
                                            lowered.step->value)));
    return !source.step && !lowered.step;
}
