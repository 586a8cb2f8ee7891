#include "eval/guess.h"

/* These are decided all at once, so that the values are propagated once for them. */
static bool decide_as_before(Partial *partial, const Execution *last)
{
    const Graph *graph = partial->graph;
    Dataflow *flow = &partial->flow;
    FOR_EACH_MEMBER (write, graph->primitives[PRIMITIVE_WRITES].always) {
        const Event *event = &graph->events[write];
        FOR_EACH_MEMBER (read, matrix_row(last->rf, write)) {
            if (partial->decisions->sources[read] == NO_EVENT && event->reach_count == 1 &&
                graph->events[read].reach_count == 1 && partial_may_supply(partial, write, read) &&
                !partial_set_source(partial, read, write, event->reaches))
                return false;
        }
    }
    for (unsigned i = 0; i < flow->variable_count; i++) {
        Term variable = flow->open_terms[flow->variables[i]];
        if (term_width(graph->terms, variable) == 1 &&
            !candidate_knows(&partial->candidate, variable))
            dataflow_assume(flow, variable, last->values[variable] != 0);
    }
    return partial_propagate(partial);
}

static bool take_first_source(Partial *partial, unsigned consumer)
{
    const Graph *graph = partial->graph;
    unsigned location = candidate_reach(&partial->candidate, consumer)->location;
    FOR_EACH_MEMBER (write, graph->locations[location].writes) {
        if (partial_may_supply(partial, write, consumer) && partial_is_at(partial, write, location))
            return partial_set_source(partial, consumer, write,
                                      candidate_reach(&partial->candidate, write));
    }
    return false;
}

static bool meet(Partial *partial, Need need, const Execution *last)
{
    if (need.kind == NEED_SOURCE)
        return take_first_source(partial, need.index);
    return need.kind == NEED_GUESS &&
           dataflow_assume(&partial->flow, need.index, !last || last->values[need.index]);
}

/* Where the last execution lacked one of the two events, they keep the order of their numbers. */
static bool had_edge(const Partial *partial, const Execution *last, const OpenEdge *edge)
{
    if (!last || !set_has(last->executed, edge->from) || !set_has(last->executed, edge->to))
        return true;
    Matrix order = last->co;
    for (unsigned i = 0; i < last->order_count; i++) {
        if (edge->order.at[LOWER].bits == partial->candidate.orders[i].at[LOWER].bits)
            order = last->orders[i];
    }
    return matrix_has(order, edge->from, edge->to);
}

bool guess_completion(Partial *partial, const Execution *last)
{
    Need need = partial_need_of_completion(partial);
    if (last && need.kind != NEED_NOTHING) {
        if (!decide_as_before(partial, last))
            return false;
        need = partial_need_of_completion(partial);
    }
    for (; need.kind != NEED_NOTHING; need = partial_need_of_completion(partial)) {
        if (!meet(partial, need, last) || !partial_propagate(partial))
            return false;
    }
    for (OpenEdge edge; partial_find_open_edge(partial, &edge);) {
        if (!open_edge_settle(&edge, had_edge(partial, last, &edge)))
            return false;
    }
    return partial_may_be_allowed(partial);
}
