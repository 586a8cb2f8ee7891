/* bounds.h: the edges that each node of a model must have, and may have, in any execution that
 * completes a candidate. On a complete candidate the two agree. */
#pragma once

#include "cat/model.h"
#include "eval/candidate.h"

typedef struct {
    const Model *model;
    const Candidate *candidate;
    /* By node. */
    Interval *of;
    /* By node: what the graph says of a leaf. */
    Relation *given;
} Bounds;

/* Computes every node. Lives in `arena`, and borrows the rest. Narrows the candidate's chosen
 * orders to the events that the model may order. */
Bounds bounds_new(Arena *arena, const Model *model, const Candidate *candidate);

bool node_is_leaf(const Node *node);
/* Which bound of the right operand gives that bound of the node. */
Bound bound_of_right(const Node *node, Bound bound);

/* What the execution chooses for a leaf, or NULL; and otherwise what the program gives it, which
 * lives in `arena` or in the graph. Neither is restricted to the events executed. */
const Interval *leaf_chosen(const Candidate *candidate, const Node *node);
Relation leaf_given(Arena *arena, const Graph *graph, const Node *node);

/* Recomputes a node that is no leaf from its operands; for a node on a cycle, the whole cycle. */
void bounds_update(const Bounds *bounds, const Node *node, Bound bound);

/* The bound that shows whether a check can still hold. */
Bound bound_for_check(const Check *check);
/* Whether the check holds of that bound. */
bool bounds_pass(const Bounds *bounds, const Check *check, Bound bound);
