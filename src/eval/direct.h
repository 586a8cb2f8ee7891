/* direct.h: the engine that searches rf and co itself, and prunes partial executions with the
 * evaluator. It has no start-up cost, but it learns nothing from a failure. */
#pragma once

#include "eval/query.h"

typedef struct DirectEngine DirectEngine;

enum { DIRECT_MAX_EVENTS = 256 };

/* Whether the graph is small enough, and has no arbitrary value wider than a bit. */
bool direct_can_search(const Graph *graph);

/* Borrows both. */
DirectEngine *direct_new(const Graph *graph, const Model *model);
void direct_free(DirectEngine *engine);

/* Each time the search has gone `steps` without finding anything, it pauses for `pause`, and goes
 * on if that returns true. It may add to `found` meanwhile. */
typedef struct {
    uint64_t steps;
    bool (*pause)(void *context);
    void *context;
} Patience;

/* `patience` may be NULL. A search that a pause ends counts as timed out. */
SearchStatus direct_run(DirectEngine *engine, const Query *query, Found *found,
                        const Patience *patience);
