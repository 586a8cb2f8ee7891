/* backtrack.h: one depth-first pass over the completions of a partial execution. It first decides
 * whatever the query's distinct terms depend on. From there one completion is enough, and none is
 * needed if the tuple was found before. Private to this folder. */
#pragma once

#include "eval/direct.h"
#include "eval/partial.h"

typedef struct {
    Partial *partial;
    /* The last one that was found. */
    Execution *execution;
    bool has_execution;
    Found *found;
    const Patience *patience;
    /* The step at which it last found something, or paused. */
    uint64_t last_success;
} Backtracker;

typedef enum {
    PASS_FOUND_NOTHING,
    PASS_FOUND,
    /* The query wants no more, or time is up. */
    PASS_STOPPED,
    /* Tuples may be left, which only another pass will find. */
    PASS_GAVE_UP,
} PassResult;

/* Each of these leaves the partial execution as it was. */

/* Finds one completion. It does not give up. */
PassResult backtrack_complete(Backtracker *backtracker);
/* Finds the tuples, and evaluates the model after each decision to cut off what it forbids. It
 * gives up once the query has `enough` tuples. */
PassResult backtrack_with_pruning(Backtracker *backtracker, unsigned enough);
/* The same, but it evaluates the model only for a whole tuple, with a guess at its completion. That
 * is quicker if most tuples are allowed, and it also gives up if they turn out not to be. */
PassResult backtrack_without_pruning(Backtracker *backtracker, unsigned enough);
