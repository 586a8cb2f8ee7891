/* candidate.h: what is known of an execution so far, as a lower and an upper bound on each part. */
#pragma once

#include "graph/graph.h"

typedef enum { LOWER, UPPER } Bound;

typedef struct {
    Matrix at[2];
} Interval;

typedef enum {
    TERM_UNKNOWN,
    /* A truth value that was guessed or required, and is still to be checked. */
    TERM_ASSUMED,
    TERM_KNOWN,
} Knowledge;

/* The relations count between executed events only. An event has an edge of co's lower bound only
 * once its location is known. */
typedef struct {
    const Graph *graph;
    Interval executed;
    Interval rf;
    Interval co;
    Interval *orders;
    unsigned order_count;
    /* By term. `knowledge` holds a Knowledge, and is NULL if all are known. */
    uint8_t *knowledge;
    Bits *values;
    /* One block holds `extra` and all of the above, with the values last, so that a search can save
     * it in one copy. */
    void *block;
    size_t block_bytes;
    void *extra;
    /* Scratch space if some event is movable: by location, the events that may still reach it. */
    Matrix *may_reach;
} Candidate;

/* Knows only what the program alone settles. Lives in `arena`. */
Candidate candidate_new(Arena *arena, const Graph *graph, unsigned order_count, size_t extra_bytes);

static inline bool candidate_knows(const Candidate *candidate, Term term)
{
    return !candidate->knowledge || candidate->knowledge[term] != TERM_UNKNOWN;
}

/* Whether a truth value must hold, for LOWER, or may, for UPPER. */
static inline bool candidate_holds(const Candidate *candidate, Term term, Bound bound)
{
    return candidate_knows(candidate, term) ? candidate->values[term] != 0 : bound == UPPER;
}

/* The reach that the event is known to take if it happens, or NULL. */
const Reach *candidate_reach(const Candidate *candidate, unsigned event);

/* Sets `executed` from what is known of the guards, and narrows rf and co by what is known of the
 * addresses. */
void candidate_update_executed(Candidate *candidate);

/* Both return false if a strict order with that edge, or without it, is beyond the bounds. In a
 * total order, one that is without it has the opposite edge. */
bool order_include(Interval order, unsigned from, unsigned to);
bool order_exclude(Interval order, unsigned from, unsigned to, bool is_total);
