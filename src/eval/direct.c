/* Which passes a query gets. Each is complete unless it gives up, and the last cannot give up, so
 * the choice affects only the time. */
#include "eval/direct.h"

#include "eval/waits.h"

enum { MANY_TUPLES = 256 };

struct DirectEngine {
    Arena *arena;
    Partial *partial;
    Execution *execution;
};

bool direct_can_search(const Graph *graph)
{
    return graph->event_count <= DIRECT_MAX_EVENTS && !graph->has_arbitrary_values;
}

DirectEngine *direct_new(const Graph *graph, const Model *model)
{
    Arena *arena = arena_new();
    DirectEngine *engine = ARENA_NEW(arena, DirectEngine, 1);
    *engine = (DirectEngine){arena, partial_new(arena, graph, model),
                             execution_new(graph, model->order_count)};
    return engine;
}

void direct_free(DirectEngine *engine)
{
    if (!engine)
        return;
    execution_free(engine->execution);
    partial_free(engine->partial);
    arena_free(engine->arena);
}

/* Returns false if it stopped at `enough`. */
static bool list_up_to(Backtracker *backtracker, unsigned enough)
{
    return backtrack_without_pruning(backtracker, enough) != PASS_GAVE_UP ||
           backtrack_with_pruning(backtracker, enough) != PASS_GAVE_UP;
}

static void list_tuples(Backtracker *backtracker)
{
    const Partial *partial = backtracker->partial;
    bool may_wait = partial->graph->cuts->len > 0 && !partial->model->order_count;
    if (!list_up_to(backtracker, may_wait ? MANY_TUPLES : G_MAXUINT) && waits_learn(backtracker))
        list_up_to(backtracker, G_MAXUINT);
}

SearchStatus direct_run(DirectEngine *engine, const Query *query, Found *found,
                        const Patience *patience)
{
    Partial *partial = engine->partial;
    Backtracker backtracker = {partial, engine->execution, false, found, patience, partial->steps};
    bool is_possible = partial_start(partial, query);
    if (is_possible && query->distinct_count > 0)
        list_tuples(&backtracker);
    else if (is_possible)
        backtrack_complete(&backtracker);
    return partial->is_late ? SEARCH_TIMED_OUT : SEARCH_COMPLETE;
}
