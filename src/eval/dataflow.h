/* dataflow.h: the values of a partial execution, and the choice that each unknown one waits for. */
#pragma once

#include "eval/candidate.h"

/* A consumer takes its value from a write. It is a read, by its event's number, or a location's
 * final value, by the number of the initial write. */
typedef struct {
    Candidate *candidate;
    /* By consumer: the write, or NO_EVENT. It lies in the candidate's block. */
    unsigned *sources;
    /* By term: a variable's consumer, or NO_EVENT. */
    unsigned *consumer;
    /* By term: whether the events are made of it; and scratch space of that size. */
    bool *shapes_events;
    bool *is_followed;
    /* The terms that are followed and are not constants. */
    Term *open_terms;
    unsigned open_count;
    /* The places of the variables among them. */
    unsigned *variables;
    unsigned variable_count;
    /* By term: what the variable of a JoinedRead is made of, or TERM_FALSE. */
    Term *pieces;
    unsigned *visited_in;
    unsigned walk;
} Dataflow;

/* Lives in `arena`. It follows only the terms that the events and their relations are made of: no
 * other may be assumed or asked for, and others stay unknown. */
Dataflow dataflow_new(Arena *arena, Candidate *candidate, unsigned *sources);
/* From now on it follows these too, in place of those that it was last given. */
void dataflow_focus(Dataflow *flow, Term goal, const Term *terms, unsigned count);

/* Both return false on a contradiction. */
bool dataflow_assume(const Dataflow *flow, Term truth, bool value);
bool dataflow_propagate(const Dataflow *flow);

typedef enum {
    NEED_NOTHING,
    NEED_SOURCE, /* of consumer `index` */
    NEED_GUESS, /* of the truth value `index` */
    NEED_IMPOSSIBLE, /* a value is computed from itself */
} NeedKind;

typedef struct {
    NeedKind kind;
    unsigned index;
} Need;

/* What to decide next, after propagation, if the term is to be known and not just assumed. */
Need dataflow_need(Dataflow *flow, Term term);
