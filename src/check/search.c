#include "check/search.h"

#include "eval/direct.h"
#include "smt/engine.h"

/* The direct engine has stalled once it has found nothing for about as long as Z3 takes to start.
 * The measure is steps, so on any machine an easy test gets the same witnesses; a step's cost grows
 * with the number of events. */
enum { PATIENCE_IN_EVENT_STEPS = 1000000, FIRST_TURN_MICROSECONDS = 200000 };

/* While Z3 is ahead, the direct engine's turns are this many times shorter. */
enum { Z3_ADVANTAGE = 8 };

struct Search {
    const Graph *graph;
    const Model *model;
    Engine engine;
    DirectEngine *direct;
    SmtEngine *smt;
    /* When they last took turns, Z3 found more tuples, or it finished the query. */
    bool z3_is_ahead;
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

static SearchStatus run_smt(Search *search, const Query *query, Found *found, GError **error)
{
    if (!search->smt)
        search->smt = smt_engine_new(search->graph, search->model);
    return smt_engine_run(search->smt, query, found, error);
}

/* Neither engine wins on every hard test, and nothing cheap tells which will. So once the direct
 * engine stalls they take turns, of growing length, and share what they find. */
typedef struct {
    Search *search;
    const Query *query;
    Found *found;
    GError **error;
    gint64 turn_began;
    gint64 turn_length;
    /* Z3's latest. */
    SearchStatus status;
    /* How many tuples were known when the direct engine's turn began. */
    unsigned known;
} Turns;

static bool give_z3_a_turn(void *context)
{
    Turns *turns = context;
    gint64 now = g_get_monotonic_time();
    Search *search = turns->search;
    if (now - turns->turn_began < turns->turn_length / (search->z3_is_ahead ? Z3_ADVANTAGE : 1))
        return true;
    unsigned by_direct = g_hash_table_size(turns->found) - turns->known;
    Query limited = *turns->query;
    limited.deadline = MIN(limited.deadline, now + turns->turn_length);
    g_autoptr(GError) error = NULL;
    turns->status = run_smt(search, &limited, turns->found, &error);
    if (g_error_matches(error, FENCELINE_ERROR, ERROR_LIMIT) ||
        g_error_matches(error, FENCELINE_ERROR, ERROR_MEMORY)) {
        turns->status = SEARCH_TIMED_OUT;
        turns->turn_length = G_MAXINT64;
        return true;
    }
    if (error)
        g_propagate_error(turns->error, g_steal_pointer(&error));
    turns->turn_began = g_get_monotonic_time();
    turns->turn_length *= 2;
    unsigned by_z3 = g_hash_table_size(turns->found) - turns->known - by_direct;
    turns->known += by_direct + by_z3;
    if (by_z3 != by_direct || turns->status == SEARCH_COMPLETE)
        search->z3_is_ahead = by_z3 > by_direct || turns->status == SEARCH_COMPLETE;
    return turns->status == SEARCH_TIMED_OUT;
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
    Turns turns = {
        search,          query, found, error, g_get_monotonic_time(), FIRST_TURN_MICROSECONDS,
        SEARCH_TIMED_OUT};
    Patience patience = {PATIENCE_IN_EVENT_STEPS / (graph->event_count + 1), give_z3_a_turn,
                         &turns};
    SearchStatus status =
        direct_run(search->direct, query, found, search->engine == ENGINE_AUTO ? &patience : NULL);
    return status == SEARCH_TIMED_OUT ? turns.status : status;
}

SearchStatus search_run(Search *search, const Query *query, GError **error)
{
    if (query->goal == TERM_FALSE)
        return SEARCH_COMPLETE;
    g_autoptr(GHashTable) found = found_new();
    bool needs_z3 = search->engine == ENGINE_SMT || query->admits_value_cycles;
    return (needs_z3 ? run_smt : run_direct)(search, query, found, error);
}
