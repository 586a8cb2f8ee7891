/* distance.h: how long the shortest reason is for each pair in each of a model's relations. */
#pragma once

#include "eval/execution.h"

typedef uint32_t Cost;

/* A link costs so much more than a tie-break that the fewest links always win. */
enum { COST_OF_LINK = 1024 };
/* A path of real edges is better than a filter, however long. */
enum { COST_OF_FILTER = 64 * COST_OF_LINK };
/* The cost of a pair that is not in the relation. */
#define COST_UNREACHED UINT32_MAX

/* A square table. */
typedef struct {
    Cost *costs;
    unsigned size;
} Costs;

static inline Cost cost_at(Costs table, unsigned from, unsigned to)
{
    return table.costs[(size_t)from * table.size + to];
}

Cost cost_sum(Cost first, Cost second);

typedef struct {
    /* By node id. */
    Costs *tables;
    /* The relation can hold between two events that nothing leads from one to the other, as `loc`
     * and `W * R` do. Intersected with another, it selects pairs but does not explain them. */
    bool *is_filter;
} Distances;

/* For `top` and the relations that it is built of. The results live in `arena`. */
Distances distances_measure(Arena *arena, const Model *model, const Execution *execution,
                            const Valuation *valuation, const Node *top);
Costs costs_closure(Arena *arena, Costs steps);

/* Whether the node is `rf^-1; co`. */
bool node_is_from_read(const Node *node);
/* Whether a path names the relation, as it does po and fr, rather than what it is made of. */
bool node_is_one_link(const Node *node);
/* The operand that explains a pair of a union or an intersection. */
const Node *distances_choose(const Distances *distances, const Node *node, unsigned from,
                             unsigned to);
