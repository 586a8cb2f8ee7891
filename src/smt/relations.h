/* relations.h: a formula for each edge of a model's nodes, made only when a check asks for it. */
#pragma once

#include "eval/bounds.h"
#include "smt/solver.h"

/* What the asker needs of the formula. A recursive definition gets only the half that is needed. */
typedef enum {
    /* It is true whenever the edge is there. Enough where edges only forbid. */
    NO_MISSING_EDGE = 1 << 0,
    /* It is true only if the edge is there. */
    NO_SPARE_EDGE = 1 << 1,
} Accuracy;

typedef struct Relations Relations;

/* The formula for an edge of a leaf, which lies between the leaf's bounds. */
typedef Formula LeafEncoder(const void *leaves, const Node *node, unsigned from, unsigned to);

/* For `size` events. Borrows the rest. */
Relations *relations_new(Arena *arena, Solver *solver, const Bounds *bounds, unsigned size,
                         LeafEncoder *encode_leaf, const void *leaves);
void relations_free(Relations *relations);

/* For a set, `from` is 0 and `to` is the member. */
Formula relations_edge(Relations *relations, const Node *node, unsigned from, unsigned to,
                       Accuracy accuracy);
/* Requires the recursive definitions that the formulas so far rest on. False at the deadline; a
 * later call goes on from there. */
bool relations_define(Relations *relations, gint64 deadline);
