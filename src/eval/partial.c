#include "eval/partial.h"

#include <string.h>

enum { STEPS_PER_CLOCK_READING = 64 };

void partial_save(Partial *partial)
{
    size_t bytes = partial->copy_bytes;
    if (partial->saved_bytes + bytes > partial->saved_capacity) {
        partial->saved_capacity = 2 * partial->saved_capacity + 8 * bytes;
        partial->saved = g_realloc(partial->saved, partial->saved_capacity);
    }
    memcpy(partial->saved + partial->saved_bytes, partial->candidate.block, bytes);
    partial->saved_bytes += bytes;
}

void partial_restore(Partial *partial)
{
    size_t bytes = partial->copy_bytes;
    memcpy(partial->candidate.block, partial->saved + partial->saved_bytes - bytes, bytes);
}

void partial_forget(Partial *partial)
{
    partial->saved_bytes -= partial->copy_bytes;
}

bool partial_propagate(Partial *partial)
{
    return dataflow_propagate(&partial->flow) &&
           coherence_propagate(&partial->coherence, &partial->candidate,
                               partial->decisions->sources);
}

bool partial_may_be_allowed(Partial *partial)
{
    /* A step on a large graph takes far longer than reading the clock. */
    if (++partial->steps % STEPS_PER_CLOCK_READING == 0 || partial->graph->event_count > WORD_BITS)
        partial->is_late |= g_get_monotonic_time() > partial->query->deadline;
    return !partial->is_late && plan_may_allow(partial->plan, partial->query->flag);
}

bool partial_is_viable(Partial *partial)
{
    return !partial->is_late && partial_propagate(partial) && partial_may_be_allowed(partial);
}

void partial_name_thread(Partial *partial, unsigned event)
{
    unsigned thread = partial->graph->events[event].thread;
    if (thread != NO_THREAD)
        partial->decisions->named_threads |= UINT64_C(1) << thread;
}

bool partial_has_earlier_twin(const Partial *partial, unsigned event)
{
    const Graph *graph = partial->graph;
    unsigned thread = graph->events[event].thread;
    uint64_t named = partial->decisions->named_threads;
    if (thread == NO_THREAD || (named >> thread) & 1)
        return false;
    for (unsigned other = graph->twin[thread]; other < thread; other++) {
        if (graph->twin[other] == graph->twin[thread] && !((named >> other) & 1))
            return true;
    }
    return false;
}

bool partial_is_at(const Partial *partial, unsigned event, unsigned location)
{
    const Reach *reach = candidate_reach(&partial->candidate, event);
    return reach && reach->location == location;
}

bool partial_may_supply(const Partial *partial, unsigned write, unsigned consumer)
{
    const Candidate *candidate = &partial->candidate;
    if (!set_has(candidate->executed.at[UPPER], write))
        return false;
    if (consumer >= partial->graph->location_count)
        return matrix_has(candidate->rf.at[UPPER], write, consumer);
    /* A write that is known to be overwritten gives no final value. */
    const uint64_t *later = matrix_row(candidate->co.at[LOWER], write).bits;
    for (unsigned word = 0; word < candidate->co.at[LOWER].words; word++) {
        if (later[word] & candidate->executed.at[LOWER].bits[word])
            return false;
    }
    return true;
}

/* The initial write is last only if no other comes to the location. */
static bool leave_unwritten(Partial *partial, unsigned location)
{
    FOR_EACH_MEMBER (write, partial->graph->locations[location].writes) {
        const Event *event = &partial->graph->events[write];
        for (unsigned i = 0; write != location && i < event->reach_count; i++) {
            if (event->reaches[i].location == location &&
                !dataflow_assume(&partial->flow, event->reaches[i].happens, false))
                return false;
        }
    }
    return true;
}

/* A write that may yet go elsewhere is only kept from following `last`. If it does come here, the
 * order's being total puts it first. */
static bool make_last(Partial *partial, unsigned location, unsigned last)
{
    bool is_total = !partial->model->has_partial_coherence;
    FOR_EACH_MEMBER (other, partial->graph->locations[location].writes) {
        if (other != last && !order_exclude(partial->candidate.co, last, other,
                                            is_total && partial_is_at(partial, other, location)))
            return false;
    }
    return true;
}

bool partial_set_source(Partial *partial, unsigned consumer, unsigned write, const Reach *reach)
{
    const Graph *graph = partial->graph;
    unsigned location = reach->location;
    Interval rf = partial->candidate.rf;
    partial->decisions->sources[consumer] = write;
    partial_name_thread(partial, write);
    if (!dataflow_assume(&partial->flow, reach->happens, true) ||
        !partial_is_at(partial, write, location))
        return false;
    if (consumer == location)
        return write == location ? leave_unwritten(partial, location)
                                 : make_last(partial, location, write);

    bool is_possible = matrix_has(rf.at[UPPER], write, consumer);
    FOR_EACH_MEMBER (other, graph->locations[location].writes)
        matrix_remove(rf.at[UPPER], other, consumer);
    matrix_add(rf.at[UPPER], write, consumer);
    matrix_add(rf.at[LOWER], write, consumer);
    return is_possible;
}

Need partial_first_need(Partial *partial, const Term *terms, unsigned count)
{
    Need need = {NEED_NOTHING};
    for (unsigned i = 0; i < count && need.kind == NEED_NOTHING; i++)
        need = dataflow_need(&partial->flow, terms[i]);
    return need;
}

static Need need_of_assumptions(Partial *partial)
{
    const uint8_t *knowledge = partial->candidate.knowledge;
    const uint8_t *assumed = memchr(knowledge, TERM_ASSUMED, partial->graph->terms->count);
    return assumed ? dataflow_need(&partial->flow, (Term)(assumed - knowledge))
                   : (Need){NEED_NOTHING};
}

Need partial_need_of_completion(Partial *partial)
{
    Need need = need_of_assumptions(partial);
    return need.kind == NEED_NOTHING
               ? partial_first_need(partial, (const Term *)partial->conditions->data,
                                    partial->conditions->len)
               : need;
}

static bool has_open_edge(Interval order, unsigned from, Matrix executed)
{
    const uint64_t *lower = matrix_row(order.at[LOWER], from).bits;
    const uint64_t *upper = matrix_row(order.at[UPPER], from).bits;
    for (unsigned word = 0; word < executed.words; word++) {
        if (upper[word] & ~lower[word] & executed.bits[word])
            return true;
    }
    return false;
}

/* Neighbours first, so that transitivity settles most of the rest. */
static bool find_open_edge_in(const Partial *partial, OpenEdge *edge)
{
    Matrix executed = partial->candidate.executed.at[LOWER];
    Matrix open = partial->spare_set;
    bool is_found = false;
    /* A quick look at all the bits shows that most often no edge is open. */
    if (matrix_equal(edge->order.at[LOWER], edge->order.at[UPPER]))
        return false;
    for (unsigned from = 0; from < partial->graph->event_count; from++) {
        if (!has_open_edge(edge->order, from, executed) || !set_has(executed, from))
            continue;
        matrix_difference(open, matrix_row(edge->order.at[UPPER], from),
                          matrix_row(edge->order.at[LOWER], from));
        matrix_intersection(open, open, executed);
        unsigned to = set_next(open, from);
        if (to != SET_END || (!is_found && (to = set_next(open, 0)) != SET_END)) {
            edge->from = from;
            edge->to = to;
            is_found = true;
        }
    }
    return is_found;
}

bool partial_find_open_edge(const Partial *partial, OpenEdge *edge)
{
    *edge = (OpenEdge){partial->candidate.co, !partial->model->has_partial_coherence};
    for (unsigned i = 0; !find_open_edge_in(partial, edge); i++) {
        if (i == partial->candidate.order_count)
            return false;
        *edge = (OpenEdge){partial->candidate.orders[i], true};
    }
    return true;
}

bool open_edge_settle(const OpenEdge *edge, bool is_present)
{
    return is_present ? order_include(edge->order, edge->from, edge->to)
                      : order_exclude(edge->order, edge->from, edge->to, edge->is_total);
}

static void keep_executed(const Execution *execution, Matrix relation)
{
    matrix_restrict_domain(relation, execution->executed, relation);
    matrix_restrict_range(relation, relation, execution->executed);
}

/* A variable that is still unknown matters to nothing, and keeps its zero. */
void partial_to_execution(const Partial *partial, Execution *execution)
{
    const Candidate *candidate = &partial->candidate;
    const TermPool *terms = partial->graph->terms;
    Bits *values = memcpy(execution->values, candidate->values, sizeof(Bits) * terms->count);
    for (Term term = 0; term < terms->count; term++) {
        if (candidate->knowledge[term] == TERM_KNOWN)
            continue;
        /* Most of these terms are the test's condition, whose three operators are worth a short
         * way. */
        const TermNode *node = term_node(terms, term);
        Bits left = values[node->operands[0]], right = values[node->operands[1]];
        if (node->op == OP_AND)
            values[term] = left & right;
        else if (node->op == OP_OR)
            values[term] = left | right;
        else if (node->op == OP_EQ)
            values[term] = left == right;
        else if (node->op != OP_VARIABLE)
            values[term] = term_apply(terms, node, values);
    }
    matrix_copy(execution->executed, candidate->executed.at[LOWER]);
    matrix_copy(execution->rf, candidate->rf.at[LOWER]);
    matrix_copy(execution->co, candidate->co.at[LOWER]);
    for (unsigned i = 0; i < candidate->order_count; i++)
        matrix_copy(execution->orders[i], candidate->orders[i].at[LOWER]);
    if (!matrix_equal(execution->executed, partial->graph->primitives[PRIMITIVE_ALL].always)) {
        keep_executed(execution, execution->rf);
        keep_executed(execution, execution->co);
        for (unsigned i = 0; i < execution->order_count; i++)
            keep_executed(execution, execution->orders[i]);
    }
}

static void add_condition(Partial *partial, Term term)
{
    if (!term_is_constant(partial->graph->terms, term))
        g_array_append_val(partial->conditions, term);
}

static void list_conditions(Partial *partial)
{
    const Graph *graph = partial->graph;
    for (const Event *event = graph->events; event < graph->events + graph->event_count; event++) {
        add_condition(partial, event->guard);
        if (event->kind == EVENT_READ)
            add_condition(partial, event->value);
        for (unsigned i = 0; event->reach_count > 1 && i < event->reach_count; i++)
            add_condition(partial, event->reaches[i].condition);
        for (unsigned i = 0; i < event->tag_count; i++)
            add_condition(partial, event->tags[i].condition);
    }
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; primitive++) {
        for (unsigned i = 0; i < graph->primitives[primitive].guarded_count; i++)
            add_condition(partial, graph->primitives[primitive].guarded[i].condition);
    }
    for (unsigned i = 0; i < graph->location_count; i++)
        add_condition(partial, graph->locations[i].final_value);
}

Partial *partial_new(Arena *arena, const Graph *graph, const Model *model)
{
    Partial *partial = ARENA_NEW(arena, Partial, 1);
    *partial = (Partial){graph, model,
                         candidate_new(arena, graph, model->order_count,
                                       sizeof(Decisions) + sizeof(unsigned) * graph->event_count)};
    partial->decisions = partial->candidate.extra;
    partial->flow = dataflow_new(arena, &partial->candidate, partial->decisions->sources);
    partial->plan = plan_new(arena, model, &partial->candidate);
    partial->conditions = g_array_sized_new(FALSE, FALSE, sizeof(Term), graph->event_count);
    partial->spare_set = set_new(arena, graph->event_count);
    list_conditions(partial);
    partial->coherence = coherence_new(arena, model, graph);
    size_t bytes = partial->candidate.block_bytes;
    partial->start = memcpy(arena_alloc(arena, bytes), partial->candidate.block, bytes);
    return partial;
}

void partial_free(Partial *partial)
{
    g_array_unref(partial->conditions);
    g_free(partial->saved);
}

bool partial_start(Partial *partial, const Query *query)
{
    partial->query = query;
    partial->is_late = g_get_monotonic_time() > query->deadline;
    Candidate *candidate = &partial->candidate;
    Dataflow *flow = &partial->flow;
    memcpy(candidate->block, partial->start, candidate->block_bytes);
    dataflow_focus(flow, query->goal, query->distinct, query->distinct_count);
    /* The values end the block, and those of the terms that are not followed stay as they are. */
    Term end = flow->open_count > 0 ? flow->open_terms[flow->open_count - 1] + 1 : 0;
    partial->copy_bytes = (size_t)((char *)(candidate->values + end) - (char *)candidate->block);
    for (unsigned i = 0; i < query->binding_count; i++) {
        candidate->knowledge[query->bindings[i].variable] = TERM_KNOWN;
        candidate->values[query->bindings[i].variable] = query->bindings[i].value;
    }
    return dataflow_assume(&partial->flow, partial->graph->assumed, true) &&
           dataflow_assume(&partial->flow, query->goal, true) && partial_is_viable(partial);
}
