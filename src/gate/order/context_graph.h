/* context_graph.h: one side of one context, as an event graph, and the questions put to it. */
#pragma once

#include "check/search.h"
#include "gate/order/context_events.h"

typedef struct {
    const Context *context;
    const Model *model;
    Program *program;
    Graph *graph;
    /* By slot, its value. */
    Term slots[MAX_SLOTS];
    /* The outcome is critical; the premises hold. */
    Term is_critical;
    Term premises;
    /* The event of the function's first action. */
    unsigned call_event;

    Search *search;
    gint64 deadline;
    GError **error;
} ContextGraph;

/* Borrows `context`. The questions below set `error`, and after that all answer no. */
ContextGraph *context_graph_new(const OrderSetup *setup, const Skeleton *skeleton,
                                const Context *context, SideKind side, gint64 deadline,
                                GError **error);
void context_graph_free(ContextGraph *check);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ContextGraph, context_graph_free)

/* Make goals before the first question. */
Term context_graph_has_outcome(const ContextGraph *check, const Outcome *outcome);

/* An allowed execution that satisfies `goal` and raises `flag`, which may be NULL. The caller frees
 * it, before the trial. */
Execution *context_graph_find(ContextGraph *check, Term goal, const Check *flag);
bool context_graph_allows(ContextGraph *check, Term goal);
/* The flag of a race in an execution where the premises hold, or NULL. */
const Check *context_graph_race(ContextGraph *check);
/* Of Outcome: all that are allowed where the premises hold. */
GArray *context_graph_outcomes(ContextGraph *check);
/* Axioms that together forbid `goal`, none of them spare: "coherence", or "coherence and
 * atomicity". The caller frees the result. */
char *context_graph_axioms_against(ContextGraph *check, Term goal);

Outcome context_graph_outcome_of(const ContextGraph *check, const Execution *execution);
Outcome critical_outcome(const Context *context);
/* "x", "y" and so on, the function's first. It lives in `arena`. */
const char *context_location_name(Arena *arena, const Skeleton *skeleton, unsigned location);
