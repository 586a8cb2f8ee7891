/* barriers.h: a lowering must arrive and wait where its source does, or threads would not meet.
 * What the meetings order is left to the contexts. */
#pragma once

#include "gate/values/matcher.h"

/* One half of a barrier's step: its arrival or its wait. `step` is NULL after the last. */
typedef struct {
    const Step *step;
    bool is_wait;
    /* The step to go on from. */
    unsigned next;
} BarrierPhase;

/* The phase after that one, or the first after a zeroed one, in the run that `sample` gives. */
BarrierPhase side_next_phase(const Side *side, Sample *sample, BarrierPhase phase);
/* Whether they are alike, but for the barrier's number. */
bool barrier_phases_correspond(BarrierPhase source, BarrierPhase lowered);
/* Whether a barrier lies between a step of the source and its partner, of that kind. */
bool barriers_separate(const Matcher *matcher, unsigned source, MatchKind kind, unsigned partner);
bool check_barriers(Matcher *matcher);
