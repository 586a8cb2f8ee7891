/* explain.h: why a model forbids the outcome that a test asks about. */
#pragma once

#include "check/outcomes.h"
#include "check/violation.h"

/* One execution that has the outcome, and how it fails. */
typedef struct {
    Execution *execution;
    const Violation *violation;
    /* NULL-terminated: the other axioms that this execution breaks. */
    const char *const *also_breaks;
} Reason;

typedef enum {
    /* Every execution with the outcome fails for one of the reasons, and each reason is needed. If
     * there is none, no choice of writes for the reads gives the outcome, whatever the model. */
    EXPLANATION_COMPLETE,
    /* The reasons name all the axioms needed, but further executions break them in other ways. */
    EXPLANATION_ABRIDGED,
    EXPLANATION_TIMED_OUT,
} ExplanationStatus;

typedef struct {
    Arena *arena;
    Graph *graph;
    const Model *model;
    ExplanationStatus status;
    /* Of Reason, in the order of the model's axioms. */
    GArray *reasons;
} Explanation;

/* Whether the search found no allowed execution with the outcome in question: one that satisfies
 * the condition of `exists` or `~exists`, or one that violates that of `forall`. */
bool outcome_is_forbidden(const Outcomes *outcomes);
/* An allowed execution with that outcome, if one was kept. */
const Execution *outcome_witness(const Outcomes *outcomes);

/* The outcome must be forbidden. `choices` is as for enumerator_run, and `options` gives the engine
 * and the time. The caller owns the result, which borrows the program and the model. */
Explanation *explain(const Outcomes *outcomes, const unsigned *choices, const CheckOptions *options,
                     GError **error);
void explanation_free(Explanation *explanation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explanation, explanation_free)
