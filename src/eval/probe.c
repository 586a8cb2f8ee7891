#include "eval/probe.h"

static bool is_open(Interval order, unsigned from, unsigned to)
{
    return matrix_has(order.at[UPPER], from, to) && !matrix_has(order.at[LOWER], from, to);
}

static bool would_be_allowed(Partial *partial, const OpenEdge *edge, bool is_present)
{
    partial_save(partial);
    bool is_allowed = open_edge_settle(edge, is_present) && partial_may_be_allowed(partial);
    partial_restore(partial);
    partial_forget(partial);
    return is_allowed;
}

/* The writes that the reads so far may have an opinion on: their sources, and their threads' own.
 */
static void find_contested_writes(Partial *partial, unsigned location)
{
    const Graph *graph = partial->graph;
    Matrix contested = partial->spare_set;
    matrix_clear(contested);
    FOR_EACH_MEMBER (consumer, graph->locations[location].accesses) {
        if (partial->decisions->sources[consumer] == NO_EVENT)
            continue;
        set_add(contested, partial->decisions->sources[consumer]);
        matrix_union(contested, contested,
                     matrix_row(graph->primitives[PRIMITIVE_INT].always, consumer));
    }
    matrix_intersection(contested, contested, graph->locations[location].writes);
    matrix_intersection(contested, contested, partial->candidate.executed.at[LOWER]);
    FOR_EACH_MEMBER (write, graph->movable) {
        if (set_has(contested, write) && !partial_is_at(partial, write, location))
            set_remove(contested, write);
    }
}

/* Tries an edge of co both ways, and settles it if the model forces one. */
static bool probe_coherence(Partial *partial, unsigned from, unsigned to)
{
    OpenEdge edge = {partial->candidate.co, !partial->model->has_partial_coherence, from, to};
    if (!is_open(edge.order, from, to))
        return true;
    bool may_be_present = would_be_allowed(partial, &edge, true);
    if (may_be_present && would_be_allowed(partial, &edge, false))
        return true;
    return open_edge_settle(&edge, may_be_present) &&
           (may_be_present || partial_may_be_allowed(partial));
}

bool probe_after_source(Partial *partial, unsigned consumer, unsigned location)
{
    const Graph *graph = partial->graph;
    /* An RMW's source usually stands where its write does, against every other write. */
    if (!matrix_is_empty(matrix_row(graph->primitives[PRIMITIVE_RMW].always, consumer))) {
        FOR_EACH_MEMBER (other, graph->locations[location].writes) {
            if (set_has(partial->candidate.executed.at[LOWER], other) &&
                partial_is_at(partial, other, location) &&
                !probe_coherence(partial, partial->decisions->sources[consumer], other))
                return false;
        }
    }
    find_contested_writes(partial, location);
    FOR_EACH_MEMBER (from, partial->spare_set) {
        FOR_EACH_MEMBER (to, partial->spare_set) {
            if ((partial->model->has_partial_coherence || from < to) &&
                !probe_coherence(partial, from, to))
                return false;
        }
    }
    return true;
}
