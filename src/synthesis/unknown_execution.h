/* unknown_execution.h: an execution of one side of an unknown program. */
#pragma once

#include "smt/choices.h"
#include "smt/relations.h"
#include "synthesis/unknown_events.h"

typedef enum {
    /* Read `to` reads from write `from`. */
    DECISION_SOURCE,
    /* Read `to` reads from its location's initial write. */
    DECISION_INITIAL,
    /* If the two writes have one location, `from` is before `to` in co. */
    DECISION_COHERENCE,
    /* If both exist, `from` is before `to` in one of the model's chosen orders. */
    DECISION_ORDER,
} DecisionKind;

typedef struct {
    DecisionKind kind;
    unsigned from;
    unsigned to;
    unsigned order;
    Formula formula;
    /* It makes a difference. */
    Formula matters;
} Decision;

/* Gives a decision its formula. `index` counts the decisions, which come in one order for all
 * executions of one side of a space. */
typedef Formula Decider(void *context, const Decision *decision, unsigned index);

typedef struct {
    const UnknownEvents *events;
    const Model *model;
    /* Of Decision. */
    GArray *decisions;
    /* Of Formula: all hold just if the decisions make an execution. */
    GPtrArray *conditions;
    /* By event. */
    Formula *reads_initial;
    FormulaTable rf;
    FormulaTable co;
    FormulaTable *orders;
    Bounds bounds;
    Relations *relations;
} UnknownExecution;

/* An edge of one of the execution's tables, which may have none there. */
Formula unknown_execution_edge(const UnknownExecution *execution, FormulaTable table, unsigned from,
                               unsigned to);

/* If `decide` is NULL, each decision is a new variable, and the conditions are required. Otherwise
 * it adds no constraint that could not be met. Borrows `events`. */
UnknownExecution *unknown_execution_new(const UnknownEvents *events, Decider *decide,
                                        void *context);
void unknown_execution_free(UnknownExecution *execution);

void unknown_execution_require_allowed(UnknownExecution *execution);
/* No outcome tells where an update reads from if its read shows nothing, nor where it stands in co
 * if it writes back. So for any outcome those can be chosen to make it atomic. */
void unknown_execution_require_hidden_updates_atomic(const UnknownExecution *execution);
void unknown_execution_require_no_race(UnknownExecution *execution, Formula premise);
/* A formula that holds only if some axiom fails; and only if there is a race. `holds` is
 * NULL, or says by axiom that it is known not to fail. */
Formula unknown_execution_is_forbidden(UnknownExecution *execution, const bool *holds);
Formula unknown_execution_has_race(UnknownExecution *execution);
