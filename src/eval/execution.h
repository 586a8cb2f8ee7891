/* execution.h: one candidate execution of a graph, and what a model makes of it. */
#pragma once

#include "cat/model.h"
#include "graph/graph.h"

typedef struct {
    Arena *arena;
    const Graph *graph;
    /* By term. */
    Bits *values;
    Matrix executed;
    /* These relate executed events only. */
    Matrix rf;
    Matrix co;
    Matrix *orders;
    unsigned order_count;
} Execution;

/* Empty. Borrows `graph`. */
Execution *execution_new(const Graph *graph, unsigned order_count);
Execution *execution_copy(const Execution *original);
void execution_free(Execution *execution);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Execution, execution_free)

/* Given the variables' values, works out the other terms and the events executed, and drops the
 * other events from co and the chosen orders. */
void execution_complete(Execution *execution);

/* The reach that an executed access takes. */
const Reach *execution_reach(const Execution *execution, unsigned event);
/* What it accesses, by the name that it uses. The result lives in `arena`, or in the program. */
const char *execution_place_name(Arena *arena, const Execution *execution, unsigned event);
/* The write that a read takes its value from, or NO_EVENT. */
unsigned execution_source(const Execution *execution, unsigned read);
bool execution_has_tag(const Execution *execution, unsigned event, Tag tag);
Scope execution_scope(const Execution *execution, unsigned event);

/* The value of every node of a model in one execution. */
typedef struct Valuation Valuation;

/* Borrows both. The execution has at least the model's chosen orders. */
Valuation *valuation_new(const Model *model, const Execution *execution);
void valuation_free(Valuation *valuation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Valuation, valuation_free)

Matrix valuation_of(const Valuation *valuation, const Node *node);
bool valuation_holds(const Valuation *valuation, const Check *check);
