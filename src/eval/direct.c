/* The search first decides whatever the distinct terms depend on. From there one completion is
 * enough, and none is needed if the tuple was found before. */
#include "eval/direct.h"

#include "eval/dataflow.h"
#include "eval/plan.h"

#include <string.h>

enum { STEPS_PER_CLOCK_READING = 64, MANY_TUPLES = 256, REUSES_PER_MISS = 16 };

typedef enum {
    PHASE_FEW_TUPLES,
    /* So many were found that the search unwinds, to start again better prepared. */
    PHASE_RESTARTING,
    PHASE_MANY_TUPLES,
} Phase;

/* Saved and restored with the candidate. */
typedef struct {
    /* The threads that some decision has named. */
    uint64_t named_threads;
    unsigned sources[];
} Decisions;

struct DirectEngine {
    Arena *arena;
    const Graph *graph;
    const Model *model;
    Candidate candidate;
    Decisions *decisions;
    Dataflow flow;
    Plan *plan;
    Execution *execution;
    /* Of Term: all that the model can see of the values. */
    GArray *conditions;
    /* Saved copies of the candidate's block; the first is the start of every query. */
    GByteArray *saved;
    Matrix contested;

    const Query *query;
    Found *found;
    const Patience *patience;
    uint64_t steps;
    uint64_t last_success;
    SearchStatus status;
    Phase phase;
    /* While this is above 0, the last completion has mostly served for the next tuple too. */
    int64_t credit;
};

typedef enum { BRANCH_EMPTY, BRANCH_FOUND, BRANCH_STOP } Branch;

/* An edge that is still open in co or in a chosen order. */
typedef struct {
    Interval order;
    bool is_total;
    unsigned from;
    unsigned to;
} OpenEdge;

static void save(DirectEngine *engine)
{
    g_byte_array_append(engine->saved, engine->candidate.block,
                        (unsigned)engine->candidate.block_bytes);
}

static void restore(DirectEngine *engine)
{
    size_t bytes = engine->candidate.block_bytes;
    memcpy(engine->candidate.block, engine->saved->data + engine->saved->len - bytes, bytes);
}

static void forget(DirectEngine *engine)
{
    g_byte_array_set_size(engine->saved,
                          engine->saved->len - (unsigned)engine->candidate.block_bytes);
}

/* A step on a large graph takes far longer than reading the clock. */
static bool is_late(DirectEngine *engine)
{
    if ((engine->graph->event_count > WORD_BITS || engine->steps % STEPS_PER_CLOCK_READING == 0) &&
        g_get_monotonic_time() > engine->query->deadline)
        engine->status = SEARCH_TIMED_OUT;
    return engine->status == SEARCH_TIMED_OUT;
}

/* Once it is late nothing is, which ends the search. */
static bool may_be_allowed(DirectEngine *engine)
{
    engine->steps++;
    return !is_late(engine) && plan_may_allow(engine->plan, engine->query->flag);
}

static bool is_viable(DirectEngine *engine)
{
    return engine->status != SEARCH_TIMED_OUT && dataflow_propagate(&engine->flow) &&
           may_be_allowed(engine);
}

static bool is_open(Interval order, unsigned from, unsigned to)
{
    return matrix_has(order.at[UPPER], from, to) && !matrix_has(order.at[LOWER], from, to);
}

static bool settle(const OpenEdge *edge, bool is_present)
{
    return is_present ? order_include(edge->order, edge->from, edge->to)
                      : order_exclude(edge->order, edge->from, edge->to, edge->is_total);
}

static bool would_be_allowed(DirectEngine *engine, const OpenEdge *edge, bool is_present)
{
    save(engine);
    bool is_allowed = settle(edge, is_present) && may_be_allowed(engine);
    restore(engine);
    forget(engine);
    return is_allowed;
}

static bool is_at(const DirectEngine *engine, unsigned event, unsigned location)
{
    const Reach *reach = candidate_reach(&engine->candidate, event);
    return reach && reach->location == location;
}

/* The writes that the reads so far may have an opinion on: their sources, and their threads' own.
 */
static void find_contested_writes(DirectEngine *engine, unsigned location)
{
    const Graph *graph = engine->graph;
    Matrix contested = engine->contested;
    matrix_clear(contested);
    FOR_EACH_MEMBER (consumer, graph->locations[location].accesses) {
        if (engine->decisions->sources[consumer] == NO_EVENT)
            continue;
        set_add(contested, engine->decisions->sources[consumer]);
        matrix_union(contested, contested,
                     matrix_row(graph->primitives[PRIMITIVE_INT].always, consumer));
    }
    matrix_intersection(contested, contested, graph->locations[location].writes);
    matrix_intersection(contested, contested, engine->candidate.executed.at[LOWER]);
    FOR_EACH_MEMBER (write, graph->movable) {
        if (set_has(contested, write) && !is_at(engine, write, location))
            set_remove(contested, write);
    }
}

/* Tries an edge of co both ways, and settles it if the model forces one. */
static bool probe_coherence(DirectEngine *engine, unsigned from, unsigned to)
{
    OpenEdge edge = {engine->candidate.co, !engine->model->has_partial_coherence, from, to};
    if (!is_open(edge.order, from, to))
        return true;
    bool may_be_present = would_be_allowed(engine, &edge, true);
    if (may_be_present && would_be_allowed(engine, &edge, false))
        return true;
    return settle(&edge, may_be_present) && (may_be_present || may_be_allowed(engine));
}

/* Most bad choices of rf show only once co is known. Probing settles the edges that the model
 * forces, without branching on those that it leaves free. */
static bool infer_coherence(DirectEngine *engine, unsigned consumer, unsigned location)
{
    const Graph *graph = engine->graph;
    /* An RMW's source usually stands where its write does, against every other write. */
    if (!matrix_is_empty(matrix_row(graph->primitives[PRIMITIVE_RMW].always, consumer))) {
        FOR_EACH_MEMBER (other, graph->locations[location].writes) {
            if (set_has(engine->candidate.executed.at[LOWER], other) &&
                is_at(engine, other, location) &&
                !probe_coherence(engine, engine->decisions->sources[consumer], other))
                return false;
        }
    }
    find_contested_writes(engine, location);
    FOR_EACH_MEMBER (from, engine->contested) {
        FOR_EACH_MEMBER (to, engine->contested) {
            if ((engine->model->has_partial_coherence || from < to) &&
                !probe_coherence(engine, from, to))
                return false;
        }
    }
    return true;
}

static void name_thread(DirectEngine *engine, unsigned event)
{
    unsigned thread = engine->graph->events[event].thread;
    if (thread != NO_THREAD)
        engine->decisions->named_threads |= UINT64_C(1) << thread;
}

/* Twins that no decision has named are still interchangeable, so the first stands for all. */
static bool has_earlier_twin(const DirectEngine *engine, unsigned event)
{
    const Graph *graph = engine->graph;
    unsigned thread = graph->events[event].thread;
    uint64_t named = engine->decisions->named_threads;
    if (thread == NO_THREAD || (named >> thread) & 1)
        return false;
    for (unsigned other = graph->twin[thread]; other < thread; other++) {
        if (graph->twin[other] == graph->twin[thread] && !((named >> other) & 1))
            return true;
    }
    return false;
}

/* A write that may yet go elsewhere is only kept from following `last`. If it does come here, the
 * order's being total puts it first. */
static bool make_last(DirectEngine *engine, unsigned location, unsigned last)
{
    FOR_EACH_MEMBER (other, engine->graph->locations[location].writes) {
        const Event *event = &engine->graph->events[other];
        if (other == last)
            continue;
        bool is_here = is_at(engine, other, location);
        bool is_possible = true;
        if (last != location)
            is_possible = order_exclude(engine->candidate.co, last, other,
                                        is_here && !engine->model->has_partial_coherence);
        for (unsigned i = 0; last == location && i < event->reach_count; i++) {
            if (event->reaches[i].location == location)
                is_possible &= dataflow_assume(&engine->flow, event->reaches[i].happens, false);
        }
        if (!is_possible)
            return false;
    }
    return true;
}

static bool set_source(DirectEngine *engine, unsigned consumer, unsigned write, const Reach *reach)
{
    const Graph *graph = engine->graph;
    unsigned location = reach->location;
    Interval rf = engine->candidate.rf;
    engine->decisions->sources[consumer] = write;
    name_thread(engine, write);
    if (!dataflow_assume(&engine->flow, reach->happens, true) || !is_at(engine, write, location))
        return false;
    if (consumer == location)
        return make_last(engine, location, write);

    bool is_possible = matrix_has(rf.at[UPPER], write, consumer);
    FOR_EACH_MEMBER (other, graph->locations[location].writes)
        matrix_remove(rf.at[UPPER], other, consumer);
    matrix_add(rf.at[UPPER], write, consumer);
    matrix_add(rf.at[LOWER], write, consumer);
    return is_possible;
}

static Branch explore(DirectEngine *engine, bool is_completing);

static bool goes_on(Branch branch, bool is_completing)
{
    return branch == BRANCH_EMPTY || (branch == BRANCH_FOUND && !is_completing);
}

static Branch branch_on_source(DirectEngine *engine, unsigned consumer, bool is_completing)
{
    unsigned location = candidate_reach(&engine->candidate, consumer)->location;
    Branch branch = BRANCH_EMPTY;
    name_thread(engine, consumer);
    save(engine);
    FOR_EACH_MEMBER (write, engine->graph->locations[location].writes) {
        if (!set_has(engine->candidate.executed.at[UPPER], write) ||
            (consumer != location &&
             !matrix_has(engine->candidate.rf.at[UPPER], write, consumer)) ||
            has_earlier_twin(engine, write))
            continue;
        const Event *event = &engine->graph->events[write];
        for (const Reach *reach = event->reaches;
             reach < event->reaches + event->reach_count && goes_on(branch, is_completing);
             reach++) {
            if (reach->location != location)
                continue;
            bool prunes = is_completing || engine->credit <= 0;
            if (set_source(engine, consumer, write, reach) &&
                (prunes ? is_viable(engine) && infer_coherence(engine, consumer, location)
                        : dataflow_propagate(&engine->flow)))
                branch = explore(engine, is_completing);
            restore(engine);
        }
        if (!goes_on(branch, is_completing))
            break;
    }
    forget(engine);
    return branch;
}

/* On the open edge if there is one, and otherwise on the truth value. */
static Branch branch_both_ways(DirectEngine *engine, const OpenEdge *edge, Term truth,
                               bool is_completing)
{
    Branch branch = BRANCH_EMPTY;
    engine->decisions->named_threads = UINT64_MAX;
    save(engine);
    for (int way = 1; way >= 0 && goes_on(branch, is_completing); way--) {
        if (way == 0)
            restore(engine);
        if (edge ? settle(edge, way) && may_be_allowed(engine)
                 : dataflow_assume(&engine->flow, truth, way) && is_viable(engine))
            branch = explore(engine, is_completing);
    }
    forget(engine);
    return branch;
}

static Need first_need(DirectEngine *engine, const Term *terms, unsigned count)
{
    Need need = {NEED_NOTHING};
    for (unsigned i = 0; i < count && need.kind == NEED_NOTHING; i++)
        need = dataflow_need(&engine->flow, terms[i]);
    return need;
}

static Need need_of_assumptions(DirectEngine *engine)
{
    const uint8_t *knowledge = engine->candidate.knowledge;
    const uint8_t *assumed = memchr(knowledge, TERM_ASSUMED, engine->graph->terms->count);
    return assumed ? dataflow_need(&engine->flow, (Term)(assumed - knowledge))
                   : (Need){NEED_NOTHING};
}

/* Neighbours first, so that transitivity settles most of the rest. */
static bool find_open_edge_in(const DirectEngine *engine, OpenEdge *edge)
{
    Matrix executed = engine->candidate.executed.at[LOWER];
    Matrix open = engine->contested;
    bool is_found = false;
    FOR_EACH_MEMBER (from, executed) {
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

static bool find_open_edge(const DirectEngine *engine, OpenEdge *edge)
{
    *edge = (OpenEdge){engine->candidate.co, !engine->model->has_partial_coherence};
    for (unsigned i = 0; !find_open_edge_in(engine, edge); i++) {
        if (i == engine->candidate.order_count)
            return false;
        *edge = (OpenEdge){engine->candidate.orders[i], true};
    }
    return true;
}

/* A variable that is still unknown matters to nothing, and keeps its zero. */
static Branch report(DirectEngine *engine)
{
    const Candidate *candidate = &engine->candidate;
    Execution *execution = engine->execution;
    memcpy(execution->values, candidate->values, sizeof(Bits) * engine->graph->terms->count);
    matrix_copy(execution->rf, candidate->rf.at[LOWER]);
    matrix_copy(execution->co, candidate->co.at[LOWER]);
    for (unsigned i = 0; i < candidate->order_count; i++)
        matrix_copy(execution->orders[i], candidate->orders[i].at[LOWER]);
    execution_complete(execution);
    engine->last_success = engine->steps;
    if (found_has(engine->found, engine->query, execution->values))
        return BRANCH_FOUND;
    return found_report(engine->found, engine->query, execution) ? BRANCH_FOUND : BRANCH_STOP;
}

/* Decides the reads and the choices that are still open as the last execution found did. */
static bool read_as_before(DirectEngine *engine)
{
    const Graph *graph = engine->graph;
    const Execution *last = engine->execution;
    FOR_EACH_MEMBER (write, last->executed) {
        const Event *event = &graph->events[write];
        FOR_EACH_MEMBER (read, matrix_row(last->rf, write)) {
            if (engine->decisions->sources[read] != NO_EVENT)
                continue;
            if (event->reach_count > 1 || graph->events[read].reach_count > 1 ||
                !set_source(engine, read, write, event->reaches))
                return false;
        }
    }
    for (Term term = 0; term < graph->terms->count; term++) {
        const TermNode *node = term_node(graph->terms, term);
        if (node->op == OP_VARIABLE && node->width == 1 &&
            !candidate_knows(&engine->candidate, term) &&
            !dataflow_assume(&engine->flow, term, last->values[term] != 0))
            return false;
    }
    return true;
}

static Need need_of_completion(DirectEngine *engine)
{
    Need need = need_of_assumptions(engine);
    return need.kind == NEED_NOTHING
               ? first_need(engine, (const Term *)engine->conditions->data, engine->conditions->len)
               : need;
}

/* Where states are many, most differ from the one before in a read that nothing else depends on.
 * The same completion then serves, and the model is evaluated once in place of at each decision. */
static Branch complete_as_before(DirectEngine *engine)
{
    save(engine);
    const Execution *last = engine->execution;
    bool is_possible = read_as_before(engine) && dataflow_propagate(&engine->flow);
    for (Need need; is_possible && (need = need_of_completion(engine)).kind != NEED_NOTHING;)
        is_possible = need.kind == NEED_GUESS &&
                      dataflow_assume(&engine->flow, need.index, last->values[need.index] != 0) &&
                      dataflow_propagate(&engine->flow);
    for (OpenEdge edge; is_possible && find_open_edge(engine, &edge);)
        is_possible = settle(&edge, matrix_has(last->co, edge.from, edge.to));
    Branch branch = is_possible && may_be_allowed(engine) ? report(engine) : BRANCH_EMPTY;
    restore(engine);
    forget(engine);
    return branch;
}

static Branch complete(DirectEngine *engine)
{
    if (engine->phase == PHASE_FEW_TUPLES && g_hash_table_size(engine->found) >= MANY_TUPLES &&
        engine->graph->cuts->len > 0 && !engine->candidate.order_count) {
        engine->phase = PHASE_RESTARTING;
        return BRANCH_STOP;
    }
    if (engine->credit <= 0)
        return explore(engine, true);
    Branch branch = complete_as_before(engine);
    engine->credit += branch == BRANCH_EMPTY ? -REUSES_PER_MISS : 1;
    return branch == BRANCH_EMPTY && may_be_allowed(engine) ? explore(engine, true) : branch;
}

static bool has_run_out(DirectEngine *engine)
{
    const Patience *patience = engine->patience;
    if (patience && engine->steps - engine->last_success > patience->steps) {
        engine->last_success = engine->steps;
        if (!patience->pause(patience->context))
            engine->status = SEARCH_TIMED_OUT;
    }
    return engine->status == SEARCH_TIMED_OUT;
}

static Branch explore(DirectEngine *engine, bool is_completing)
{
    const Query *query = engine->query;
    if (has_run_out(engine))
        return BRANCH_STOP;
    Need need = first_need(engine, query->distinct, is_completing ? 0 : query->distinct_count);
    if (need.kind == NEED_NOTHING && !is_completing)
        return found_has(engine->found, query, engine->candidate.values) ? BRANCH_EMPTY
                                                                         : complete(engine);
    if (need.kind == NEED_NOTHING)
        need = need_of_completion(engine);

    if (need.kind == NEED_SOURCE)
        return branch_on_source(engine, need.index, is_completing);
    if (need.kind == NEED_GUESS)
        return branch_both_ways(engine, NULL, need.index, is_completing);
    if (need.kind == NEED_IMPOSSIBLE) {
        if (query->met_value_cycle)
            *query->met_value_cycle = true;
        return BRANCH_EMPTY;
    }
    OpenEdge edge;
    return find_open_edge(engine, &edge) ? branch_both_ways(engine, &edge, TERM_FALSE, true)
                                         : report(engine);
}

static void add_condition(DirectEngine *engine, Term term)
{
    if (!term_is_constant(engine->graph->terms, term))
        g_array_append_val(engine->conditions, term);
}

static void list_conditions(DirectEngine *engine)
{
    const Graph *graph = engine->graph;
    for (const Event *event = graph->events; event < graph->events + graph->event_count; event++) {
        add_condition(engine, event->guard);
        if (event->kind == EVENT_READ)
            add_condition(engine, event->value);
        for (unsigned i = 0; event->reach_count > 1 && i < event->reach_count; i++)
            add_condition(engine, event->reaches[i].condition);
        for (unsigned i = 0; i < event->tag_count; i++)
            add_condition(engine, event->tags[i].condition);
    }
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; primitive++) {
        for (unsigned i = 0; i < graph->primitives[primitive].guarded_count; i++)
            add_condition(engine, graph->primitives[primitive].guarded[i].condition);
    }
    for (unsigned i = 0; i < graph->location_count; i++)
        add_condition(engine, graph->locations[i].final_value);
}

bool direct_can_search(const Graph *graph)
{
    return graph->event_count <= DIRECT_MAX_EVENTS && !graph->has_arbitrary_values;
}

DirectEngine *direct_new(const Graph *graph, const Model *model)
{
    Arena *arena = arena_new();
    DirectEngine *engine = ARENA_NEW(arena, DirectEngine, 1);
    *engine =
        (DirectEngine){arena, graph, model,
                       candidate_new(arena, graph, model->order_count,
                                     sizeof(Decisions) + sizeof(unsigned) * graph->event_count)};
    engine->decisions = engine->candidate.extra;
    engine->flow = dataflow_new(arena, &engine->candidate, engine->decisions->sources);
    engine->plan = plan_new(arena, model, &engine->candidate);
    engine->execution = execution_new(graph, model->order_count);
    engine->conditions = g_array_new(FALSE, FALSE, sizeof(Term));
    engine->saved = g_byte_array_new();
    engine->contested = set_new(arena, graph->event_count);
    list_conditions(engine);
    save(engine);
    return engine;
}

void direct_free(DirectEngine *engine)
{
    if (!engine)
        return;
    execution_free(engine->execution);
    g_array_unref(engine->conditions);
    g_byte_array_unref(engine->saved);
    arena_free(engine->arena);
}

/* An event after a wait happens whichever round ends the wait. Once that is assumed, what the event
 * reads can be decided without the rounds, and so no tuple is met again for each of them. */
static bool assume_certain_events(DirectEngine *engine)
{
    const Graph *graph = engine->graph;
    for (const Event *event = graph->events; event < graph->events + graph->event_count; event++) {
        if (candidate_knows(&engine->candidate, event->guard))
            continue;
        save(engine);
        bool may_be_absent =
            dataflow_assume(&engine->flow, event->guard, false) && is_viable(engine);
        Branch branch = may_be_absent ? explore(engine, true) : BRANCH_EMPTY;
        restore(engine);
        forget(engine);
        if (branch == BRANCH_STOP || engine->status == SEARCH_TIMED_OUT ||
            (branch == BRANCH_EMPTY &&
             !(dataflow_assume(&engine->flow, event->guard, true) && is_viable(engine))))
            return false;
    }
    return true;
}

/* Bounds seldom show what a wait guarantees, since it may end in any of its rounds. So a source
 * that no execution has would be refuted by a search for each tuple. Here that is done once. */
static bool drop_impossible_sources(DirectEngine *engine)
{
    const Graph *graph = engine->graph;
    Matrix possible = engine->candidate.rf.at[UPPER];
    FOR_EACH_MEMBER (write, graph->primitives[PRIMITIVE_WRITES].always) {
        const Event *event = &graph->events[write];
        FOR_EACH_MEMBER (read, matrix_row(possible, write)) {
            if (event->reach_count > 1 || graph->events[read].reach_count > 1 ||
                engine->decisions->sources[read] != NO_EVENT)
                continue;
            save(engine);
            name_thread(engine, read);
            bool is_open = dataflow_assume(&engine->flow, graph->events[read].guard, true) &&
                           set_source(engine, read, write, event->reaches) && is_viable(engine);
            Branch branch = is_open ? explore(engine, true) : BRANCH_EMPTY;
            restore(engine);
            forget(engine);
            if (branch == BRANCH_STOP || engine->status == SEARCH_TIMED_OUT)
                return false;
            if (branch == BRANCH_EMPTY)
                matrix_remove(possible, write, read);
        }
    }
    return true;
}

static void list_tuples(DirectEngine *engine)
{
    engine->phase = PHASE_FEW_TUPLES;
    engine->credit = 0;
    save(engine);
    explore(engine, false);
    restore(engine);
    forget(engine);
    if (engine->phase != PHASE_RESTARTING || !assume_certain_events(engine) ||
        !drop_impossible_sources(engine))
        return;
    engine->phase = PHASE_MANY_TUPLES;
    engine->credit = MANY_TUPLES;
    explore(engine, false);
}

SearchStatus direct_run(DirectEngine *engine, const Query *query, Found *found,
                        const Patience *patience)
{
    engine->query = query;
    engine->found = found;
    engine->patience = patience;
    engine->last_success = engine->steps;
    engine->status = g_get_monotonic_time() > query->deadline ? SEARCH_TIMED_OUT : SEARCH_COMPLETE;
    restore(engine);
    for (unsigned i = 0; i < query->binding_count; i++) {
        engine->candidate.knowledge[query->bindings[i].variable] = TERM_KNOWN;
        engine->candidate.values[query->bindings[i].variable] = query->bindings[i].value;
    }
    if (dataflow_assume(&engine->flow, engine->graph->assumed, true) &&
        dataflow_assume(&engine->flow, query->goal, true) && is_viable(engine))
        list_tuples(engine);
    return engine->status;
}
