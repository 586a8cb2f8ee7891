#include "check/search.h"

#include "eval/direct.h"
#include "smt/engine.h"

/* The direct engine hands over to Z3 once it has found nothing for about as long as Z3 takes to
 * start. The measure is steps, so the choice is the same on every machine; a step's cost grows
 * with the number of events. */
enum { PATIENCE_IN_EVENT_STEPS = 1000000 };

struct Search {
    const Graph *graph;
    const Model *model;
    Engine engine;
    DirectEngine *direct;
    SmtEngine *smt;
};

Search *search_new(const Graph *graph, const Model *model, Engine engine)
{
    Search *search = g_new(Search, 1);
    *search = (Search){graph, model,
                       engine == ENGINE_AUTO && !direct_can_search(graph) ? ENGINE_SMT : engine};
    return search;
}

void search_free(Search *search)
{
    if (!search)
        return;
    direct_free(search->direct);
    smt_engine_free(search->smt);
    g_free(search);
}

static SearchStatus run_direct(Search *search, const Query *query, Found *found, GError **error)
{
    const Graph *graph = search->graph;
    if (!direct_can_search(graph)) {
        fail_in(
            error, ERROR_LIMIT, graph->program->source ? graph->program->source->path : NULL,
            "the direct engine takes at most %d events, and no arbitrary values; use --engine auto",
            DIRECT_MAX_EVENTS);
        return SEARCH_FAILED;
    }
    if (!search->direct)
        search->direct = direct_new(graph, search->model);
    uint64_t patience = search->engine == ENGINE_AUTO
                            ? PATIENCE_IN_EVENT_STEPS / (graph->event_count + 1)
                            : UINT64_MAX;
    return direct_run(search->direct, query, found, patience);
}

SearchStatus search_run(Search *search, const Query *query, GError **error)
{
    if (query->goal == TERM_FALSE)
        return SEARCH_COMPLETE;
    g_autoptr(GHashTable) found = found_new();
    if (search->engine != ENGINE_SMT && !query->admits_value_cycles) {
        SearchStatus status = run_direct(search, query, found, error);
        if (status != SEARCH_TIMED_OUT || search->engine == ENGINE_DIRECT ||
            g_get_monotonic_time() > query->deadline)
            return status;
    }
    if (!search->smt)
        search->smt = smt_engine_new(search->graph, search->model);
    return smt_engine_run(search->smt, query, found, error);
}
