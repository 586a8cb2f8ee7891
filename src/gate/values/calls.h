/* calls.h: the calls of unknown functions in a run. See lang/callees.h.
 *
 * A callee may read, write, acquire and release anything. So both sides must make the same calls,
 * and the calls cut a run into pieces that no access may leave. Contexts try each piece as a
 * function of its own, and what their caller does round it stands for the callees. */
#pragma once

#include "gate/values/matcher.h"
#include "lang/callees.h"

static inline bool step_is_of_call(const Step *step)
{
    return step->instr->kind == INSTR_CALL || step->instr->kind == INSTR_ARGUMENT;
}

/* The next step from `index` on that is of a call and happens, or NO_STEP. */
unsigned side_next_call_step(const Side *side, Sample *sample, unsigned index);
/* Whether the lowering's step is of the same call as the source's, and has its value. */
bool call_steps_correspond(const Step *source, const Step *lowered);
Term call_step_agrees(const Pair *pair, StatedValue source, const Step *lowered);

/* Whether a call lies between a step of the source and one of the lowering. The match need only
 * have got as far as the former. */
bool calls_separate(const Pair *pair, const Match *match, unsigned source, unsigned lowered);

/* An access of the source that the lowering moves, merges or forwards across a call. */
typedef struct {
    unsigned access;
    unsigned call;
} Crossing;

/* `access` is NO_STEP for a write that the lowering adds. */
bool find_crossing(const Pair *pair, const Match *match, Crossing *crossing);
/* For a match that is complete. */
bool check_calls(Matcher *matcher);

/* Of Match: the pieces of the run, in which the other steps are absent. They borrow its sample. */
void match_add_pieces(const Pair *pair, const Match *match, GPtrArray *pieces);
