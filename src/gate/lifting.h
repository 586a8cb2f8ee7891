/* lifting.h: judges one lifting of a function. It proves the values, and then tries each run that
 * the proof explains in contexts. */
#pragma once

#include "gate/judge_state.h"
#include "gate/values/retries.h"

/* The state of judging one function under one set of PairOptions. */
typedef struct {
    Judge *judge;
    Judgement *judgement;
    const Pair *pair;
    gint64 deadline;
    GError **error;
    /* Lowered, if the function has too many accesses and paths for it. */
    unsigned max_threads;
    /* A bit for each scope across which a context was placed. */
    unsigned levels;
    /* Of Skeleton: whole ones that some context has shown to be unsound. */
    GPtrArray *rejected;
    /* The judgement's list has every fault of this lifting. */
    bool has_listed_faults;
    /* For a proof: the size of the contexts at hand, and the largest that all runs have passed. */
    unsigned size;
    unsigned finished;
    bool is_proved;
    /* Some generated context fails that is larger than the proof's. */
    bool has_larger_fault;
    /* Set if the lifting is sound within the bound on loops. */
    Retries retries;
} Lifting;

/* The caller sets the fields up to `max_threads`. The answer is in the judgement, or the error. */
void lifting_judge(Lifting *lifting);
