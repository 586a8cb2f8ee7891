#include "eval/dataflow.h"

#include <string.h>

/* TERM_FALSE if the event is no consumer. */
static Term consumed_by(const Graph *graph, unsigned consumer)
{
    if (consumer < graph->location_count)
        return graph->locations[consumer].final_value;
    bool is_read = consumer < graph->event_count && graph->events[consumer].kind == EVENT_READ;
    return is_read ? graph->events[consumer].value : TERM_FALSE;
}

static void mark_event_terms(const Graph *graph, bool *marked)
{
    for (const Event *event = graph->events; event < graph->events + graph->event_count; event++) {
        marked[event->guard] = marked[event->value] = true;
        for (unsigned i = 0; i < event->reach_count; i++)
            marked[event->reaches[i].condition] = marked[event->reaches[i].happens] = true;
        for (unsigned i = 0; i < event->tag_count; i++)
            marked[event->tags[i].condition] = true;
    }
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; primitive++) {
        for (unsigned i = 0; i < graph->primitives[primitive].guarded_count; i++)
            marked[graph->primitives[primitive].guarded[i].condition] = true;
    }
    for (unsigned i = 0; i < graph->joined_reads->len; i++)
        marked[g_array_index(graph->joined_reads, JoinedRead, i).pieces] = true;
    marked[graph->assumed] = true;
}

void dataflow_focus(Dataflow *flow, Term goal, const Term *terms, unsigned count)
{
    const TermPool *pool = flow->candidate->graph->terms;
    bool *is_followed = memcpy(flow->is_followed, flow->shapes_events, pool->count);
    is_followed[goal] = true;
    for (unsigned i = 0; i < count; i++)
        is_followed[terms[i]] = true;
    term_mark_operands(pool, is_followed);
    flow->open_count = flow->variable_count = 0;
    for (Term term = 0; term < pool->count; term++) {
        Operator op = term_node(pool, term)->op;
        if (op == OP_VARIABLE)
            flow->variables[flow->variable_count++] = flow->open_count;
        if (op == OP_VARIABLE || (op != OP_CONSTANT && is_followed[term]))
            flow->open_terms[flow->open_count++] = term;
    }
}

Dataflow dataflow_new(Arena *arena, Candidate *candidate, unsigned *sources)
{
    const Graph *graph = candidate->graph;
    unsigned count = graph->terms->count;
    Dataflow flow = {candidate,
                     sources,
                     ARENA_NEW(arena, unsigned, count),
                     ARENA_NEW(arena, bool, count),
                     ARENA_NEW(arena, bool, count),
                     ARENA_NEW(arena, Term, count),
                     .variables = ARENA_NEW(arena, unsigned, graph->terms->variable_count),
                     .pieces = ARENA_NEW(arena, Term, count),
                     .visited_in = ARENA_NEW(arena, unsigned, count)};
    for (Term term = 0; term < count; term++)
        flow.consumer[term] = NO_EVENT;
    mark_event_terms(graph, flow.shapes_events);
    dataflow_focus(&flow, TERM_TRUE, NULL, 0);
    for (unsigned event = 0; event < graph->event_count; event++) {
        sources[event] = NO_EVENT;
        if (consumed_by(graph, event) != TERM_FALSE)
            flow.consumer[consumed_by(graph, event)] = event;
    }
    for (unsigned i = 0; i < graph->joined_reads->len; i++) {
        JoinedRead joined = g_array_index(graph->joined_reads, JoinedRead, i);
        flow.pieces[joined.variable] = joined.pieces;
    }
    return flow;
}

bool dataflow_assume(const Dataflow *flow, Term truth, bool value)
{
    Candidate *candidate = flow->candidate;
    if (candidate_knows(candidate, truth))
        return candidate->values[truth] == value;
    const TermNode *node = term_node(candidate->graph->terms, truth);
    candidate->values[truth] = value;
    candidate->knowledge[truth] = node->op == OP_VARIABLE ? TERM_KNOWN : TERM_ASSUMED;
    if (node->op == (value ? OP_AND : OP_OR))
        return dataflow_assume(flow, node->operands[0], value) &&
               dataflow_assume(flow, node->operands[1], value);
    if (node->op == OP_XOR && node->operands[1] == TERM_TRUE)
        return dataflow_assume(flow, node->operands[0], !value);
    return true;
}

/* The value of a read that does not happen is never used, so zero will do. */
static bool compute_variable(const Dataflow *flow, Term variable, Bits *value)
{
    const Graph *graph = flow->candidate->graph;
    unsigned consumer = flow->consumer[variable];
    Term supplied = flow->pieces[variable];
    if (consumer == NO_EVENT && supplied == TERM_FALSE)
        return term_width(graph->terms, variable) > 1;
    if (consumer != NO_EVENT) {
        if (!candidate_holds(flow->candidate, graph->events[consumer].guard, UPPER))
            return true;
        if (flow->sources[consumer] == NO_EVENT)
            return false;
        supplied = graph->events[flow->sources[consumer]].value;
    }
    *value = flow->candidate->values[supplied];
    return candidate_knows(flow->candidate, supplied);
}

/* An operand without which the node has no value yet, or TERM_FALSE. */
static Term missing_operand(const Candidate *candidate, const TermNode *node)
{
    const Term *operands = node->operands;
    if (!candidate_knows(candidate, operands[0]))
        return operands[0];
    Term other =
        node->op == OP_SELECT && !candidate->values[operands[0]] ? operands[2] : operands[1];
    return candidate_knows(candidate, other) ? TERM_FALSE : other;
}

static bool compute(const Dataflow *flow, Term term, Bits *value)
{
    const Candidate *candidate = flow->candidate;
    const TermNode *node = term_node(candidate->graph->terms, term);
    if (node->op == OP_VARIABLE)
        return compute_variable(flow, term, value);
    if (missing_operand(candidate, node) == TERM_FALSE) {
        *value = term_apply(candidate->graph->terms, node, candidate->values);
        return true;
    }
    if (node->width > 1 || (node->op != OP_AND && node->op != OP_OR))
        return false;
    *value = node->op == OP_OR;
    return (candidate_knows(candidate, node->operands[0]) &&
            candidate->values[node->operands[0]] == *value) ||
           (candidate_knows(candidate, node->operands[1]) &&
            candidate->values[node->operands[1]] == *value);
}

/* Only a variable can depend on a later term, so another pass starts at the first one that has come
 * to have a value. Returns its place among the open terms, or their count. */
static unsigned first_new_variable(const Dataflow *flow)
{
    for (unsigned i = 0; i < flow->variable_count; i++) {
        Term variable = flow->open_terms[flow->variables[i]];
        Bits value = 0;
        if (flow->candidate->knowledge[variable] != TERM_KNOWN &&
            compute_variable(flow, variable, &value))
            return flow->variables[i];
    }
    return flow->open_count;
}

/* Assumptions may have an event happen and yet rule out each of its locations. */
static bool all_have_reaches(const Candidate *candidate)
{
    FOR_EACH_MEMBER (event, candidate->graph->movable) {
        const Event *access = &candidate->graph->events[event];
        bool has_one = !set_has(candidate->executed.at[LOWER], event);
        for (unsigned i = 0; !has_one && i < access->reach_count; i++)
            has_one = candidate_holds(candidate, access->reaches[i].condition, UPPER);
        if (!has_one)
            return false;
    }
    return true;
}

bool dataflow_propagate(const Dataflow *flow)
{
    Candidate *candidate = flow->candidate;
    for (unsigned first = 0; first < flow->open_count; first = first_new_variable(flow)) {
        for (unsigned i = first; i < flow->open_count; i++) {
            Term term = flow->open_terms[i];
            Bits value = 0;
            if (candidate->knowledge[term] == TERM_KNOWN || !compute(flow, term, &value))
                continue;
            if (candidate->knowledge[term] == TERM_ASSUMED && candidate->values[term] != value)
                return false;
            candidate->knowledge[term] = TERM_KNOWN;
            candidate->values[term] = value;
        }
    }
    /* Once the two agree, every guard is known. */
    Interval executed = candidate->executed;
    if (!candidate->may_reach && executed.at[LOWER].words == 1 &&
        executed.at[LOWER].bits[0] == executed.at[UPPER].bits[0])
        return true;
    candidate_update_executed(candidate);
    return all_have_reaches(candidate);
}

/* For an event that happens, but not yet at a known location: what would tell. Propagation has
 * failed unless there is something. */
static Term open_reach(const Candidate *candidate, const Event *event)
{
    for (unsigned i = 0; i < event->reach_count; i++) {
        if (!candidate_knows(candidate, event->reaches[i].condition))
            return event->reaches[i].condition;
    }
    g_assert_not_reached();
}

/* Follows one chain of missing inputs. If it runs in a circle, only a guess can break in, and only
 * truth values may be guessed. */
Need dataflow_need(Dataflow *flow, Term term)
{
    const Candidate *candidate = flow->candidate;
    const Graph *graph = candidate->graph;
    if (candidate->knowledge[term] == TERM_KNOWN)
        return (Need){NEED_NOTHING};
    Need guess = {NEED_IMPOSSIBLE};
    for (flow->walk++; flow->visited_in[term] != flow->walk;) {
        flow->visited_in[term] = flow->walk;
        const TermNode *node = term_node(graph->terms, term);
        if (node->width == 1 && !candidate_knows(candidate, term))
            guess = (Need){NEED_GUESS, term};
        if (node->op != OP_VARIABLE) {
            term = missing_operand(candidate, node);
            continue;
        }
        if (node->width == 1)
            return guess;
        unsigned consumer = flow->consumer[term];
        if (consumer == NO_EVENT)
            term = flow->pieces[term];
        else if (!candidate_knows(candidate, graph->events[consumer].guard))
            term = graph->events[consumer].guard;
        else if (!candidate_reach(candidate, consumer))
            term = open_reach(candidate, &graph->events[consumer]);
        else if (flow->sources[consumer] == NO_EVENT)
            return (Need){NEED_SOURCE, consumer};
        else
            term = graph->events[flow->sources[consumer]].value;
    }
    return guess;
}
