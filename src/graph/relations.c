/* The primitive sets and relations that the program alone determines. */
#include "graph/builder.h"

#include <string.h>

static Matrix always(const Graph *graph, Primitive primitive)
{
    return graph->primitives[primitive].always;
}

static void add_sets(Graph *graph)
{
    static const Primitive set_of_kind[] = {[EVENT_READ] = PRIMITIVE_READS,
                                            [EVENT_WRITE] = PRIMITIVE_WRITES,
                                            [EVENT_FENCE] = PRIMITIVE_FENCES};
    graph->movable = set_new(graph->arena, graph->event_count);
    for (unsigned i = 0; i < graph->location_count; i++) {
        graph->locations[i].accesses = set_new(graph->arena, graph->event_count);
        graph->locations[i].writes = set_new(graph->arena, graph->event_count);
        set_add(always(graph, PRIMITIVE_INITIAL), i);
    }
    for (unsigned i = 0; i < graph->event_count; i++) {
        const Event *event = &graph->events[i];
        set_add(always(graph, PRIMITIVE_ALL), i);
        set_add(always(graph, set_of_kind[event->kind]), i);
        if (event->reach_count > 1)
            set_add(graph->movable, i);
        for (unsigned j = 0; j < event->reach_count; j++) {
            const Location *location = &graph->locations[event->reaches[j].location];
            set_add(location->accesses, i);
            if (event->kind == EVENT_WRITE)
                set_add(location->writes, i);
        }
    }
}

static void relate_within_thread(const Graph *graph, unsigned from, unsigned to)
{
    const Event *one = &graph->events[from];
    const Event *other = &graph->events[to];
    bool is_same_instance = one->instance == other->instance;
    matrix_add(always(graph, PRIMITIVE_INT), from, to);
    if (is_same_instance)
        matrix_add(always(graph, PRIMITIVE_SAME_INSTANCE), from, to);
    if (is_same_instance && one->kind == other->kind && one->kind != EVENT_FENCE && from != to)
        matrix_add(always(graph, PRIMITIVE_SAME_ACCESS), from, to);
    else if (from < to)
        matrix_add(always(graph, PRIMITIVE_PO), from, to);
}

static Matrix same_scope(const Graph *graph, Scope scope)
{
    return always(graph, PRIMITIVE_SAME_WAVEFRONT + (scope - SCOPE_WAVEFRONT));
}

/* An initial write is in no thread, and so is related only to itself. */
static void relate_initial_writes(const Graph *graph)
{
    for (unsigned write = 0; write < graph->location_count; write++) {
        relate_within_thread(graph, write, write);
        for (Scope scope = SCOPE_WAVEFRONT; scope < SCOPE_SYSTEM; scope++)
            matrix_add(same_scope(graph, scope), write, write);
    }
}

static void relate_threads(const Graph *graph)
{
    const Program *program = graph->program;
    unsigned count = program->threads->len;
    /* A row for each thread. */
    unsigned words = graph->movable.words;
    Matrix events = {ARENA_NEW(graph->arena, uint64_t, count * words), count, words};
    for (unsigned event = graph->location_count; event < graph->event_count; event++)
        matrix_add(events, graph->events[event].thread, event);
    for (unsigned one = 0; one < count; one++) {
        Matrix own = matrix_row(events, one);
        unsigned first = set_next(own, 0);
        for (unsigned other = 0; first != SET_END && other < count; other++) {
            Scope meet = placement_meet(&program_thread(program, one)->placement,
                                        &program_thread(program, other)->placement);
            for (Scope scope = MAX(meet, SCOPE_WAVEFRONT); scope < SCOPE_SYSTEM; scope++) {
                for (unsigned word = 0; word < words; word++)
                    matrix_row(same_scope(graph, scope), first).bits[word] |=
                        matrix_row(events, other).bits[word];
            }
        }
        FOR_EACH_MEMBER (from, own) {
            for (Scope scope = SCOPE_WAVEFRONT; scope < SCOPE_SYSTEM; scope++) {
                for (unsigned word = 0; word < words; word++)
                    matrix_row(same_scope(graph, scope), from).bits[word] =
                        matrix_row(same_scope(graph, scope), first).bits[word];
            }
            FOR_EACH_MEMBER (to, own)
                relate_within_thread(graph, from, to);
        }
    }
}

/* Of GuardedEdge, by primitive; NULL while there are none. */
typedef GArray *GuardedEdges[PRIMITIVE_COUNT];

static void add_edge(const Graph *graph, GuardedEdges guarded, Primitive primitive,
                     GuardedEdge edge)
{
    if (edge.condition == TERM_TRUE) {
        matrix_add(always(graph, primitive), edge.from, edge.to);
        return;
    }
    if (edge.condition == TERM_FALSE)
        return;
    if (!guarded[primitive])
        guarded[primitive] = g_array_new(FALSE, FALSE, sizeof(GuardedEdge));
    g_array_append_val(guarded[primitive], edge);
}

/* When the event goes to one of its reaches, given that it happens. */
static Term goes_to(const Event *event, const Reach *reach)
{
    return event->reach_count == 1 ? TERM_TRUE : reach->condition;
}

static Term share_location(TermPool *terms, const Event *one, const Event *other, bool has_aliases)
{
    if (one->reach_count > 1 && other->reach_count > 1 && !has_aliases)
        return term_equal(terms, one->address, other->address);
    Term shares = TERM_FALSE;
    for (const Reach *left = one->reaches; left < one->reaches + one->reach_count; left++) {
        for (const Reach *right = other->reaches; right < other->reaches + other->reach_count;
             right++) {
            if (left->location == right->location)
                shares = term_or(terms, shares,
                                 term_and(terms, goes_to(one, left), goes_to(other, right)));
        }
    }
    return shares;
}

/* The address with every name that shares another's virtual address replaced by that one. */
static Term virtual_address(const Graph *graph, Term address)
{
    TermPool *terms = graph->terms;
    Term result = address;
    for (unsigned i = 0; i < graph->program->objects->len; i++) {
        const Object *name = graph->program->objects->pdata[i];
        const Object *object = name;
        while (object->alias_of && object->shares_virtual_address)
            object = object->alias_of;
        Term offset = term_binary(terms, OP_SUB, address, term_constant(terms, 64, name->address));
        result = term_select(
            terms, term_binary(terms, OP_ULT, offset, term_constant(terms, 64, name->bytes)),
            term_binary(terms, OP_ADD, offset, term_constant(terms, 64, object->address)), result);
    }
    return result;
}

static void relate_accesses(const Graph *graph, GuardedEdges guarded)
{
    TermPool *terms = graph->terms;
    bool has_aliases = false;
    for (unsigned i = 0; i < graph->program->objects->len; i++)
        has_aliases |= ((const Object *)graph->program->objects->pdata[i])->alias_of != NULL;
    Matrix near = set_new(graph->arena, graph->event_count);
    Term *addresses = ARENA_NEW(graph->arena, Term, graph->event_count);
    for (unsigned i = 0; has_aliases && i < graph->event_count; i++) {
        if (graph->events[i].kind != EVENT_FENCE)
            addresses[i] = virtual_address(graph, graph->events[i].address);
    }
    for (unsigned from = 0; from < graph->event_count; from++) {
        const Event *one = &graph->events[from];
        matrix_clear(near);
        for (unsigned i = 0; i < one->reach_count; i++)
            matrix_union(near, near, graph->locations[one->reaches[i].location].accesses);
        FOR_EACH_MEMBER (to, near) {
            GuardedEdge edge = {from, to, TERM_TRUE};
            if (from != to)
                edge.condition = share_location(terms, one, &graph->events[to], has_aliases);
            add_edge(graph, guarded, PRIMITIVE_LOC, edge);
            if (has_aliases)
                edge.condition = term_equal(terms, addresses[from], addresses[to]);
            add_edge(graph, guarded, PRIMITIVE_VLOC, edge);
        }
    }
}

static void compare_values(const Graph *graph, GuardedEdges guarded)
{
    TermPool *terms = graph->terms;
    for (unsigned from = graph->location_count; from < graph->event_count; from++) {
        const Event *one = &graph->events[from];
        for (unsigned to = graph->location_count;
             one->instr->is_compared && to < graph->event_count; to++) {
            const Event *other = &graph->events[to];
            if (!other->instr->is_compared)
                continue;
            Term same = term_equal(terms, term_resize(terms, one->value, 64, false),
                                   term_resize(terms, other->value, 64, false));
            add_edge(graph, guarded, PRIMITIVE_OTHER_VALUE,
                     (GuardedEdge){from, to, term_not(terms, same)});
        }
    }
}

static void add_step_edge(const Builder *builder, GuardedEdges guarded, unsigned thread,
                          const StepEdge *edge)
{
    const Graph *graph = builder->graph;
    const PlacedStep *from = &builder->steps[builder->first_step[thread] + edge->from];
    const PlacedStep *to = &builder->steps[builder->first_step[thread] + edge->to];
    bool pairs_pieces =
        (edge->relation == PRIMITIVE_RMW || edge->relation == PRIMITIVE_REWRITTEN_BY) &&
        from->cuts == to->cuts;
    for (unsigned one = from->first_event; one < from->first_event + from->event_count; one++) {
        for (unsigned other = to->first_event; other < to->first_event + to->event_count; other++) {
            if (!pairs_pieces || one - from->first_event == other - to->first_event)
                add_edge(graph, guarded, edge->relation,
                         (GuardedEdge){one, other, edge->condition});
        }
    }
}

static void add_semantic_dependencies(const Builder *builder)
{
    const Graph *graph = builder->graph;
    const TermPool *terms = graph->terms;
    Matrix dependencies = always(graph, PRIMITIVE_SDEP);
    g_autofree uint64_t *bits = g_new0(uint64_t, (size_t)terms->count * dependencies.words);
    Matrix reads_in = {bits, terms->count, dependencies.words};
    for (const PlacedStep *placed = builder->steps; placed < builder->steps + builder->step_count;
         placed++) {
        for (unsigned i = 0; placed->step->kind == EVENT_READ && i < placed->event_count; i++)
            matrix_add(reads_in, placed->step->value, placed->first_event + i);
    }
    for (Term term = 0; term < terms->count; term++) {
        const TermNode *node = term_node(terms, term);
        for (unsigned i = 0; i < operator_arity(node->op); i++)
            matrix_union(matrix_row(reads_in, term), matrix_row(reads_in, term),
                         matrix_row(reads_in, node->operands[i]));
    }
    FOR_EACH_MEMBER (write, always(graph, PRIMITIVE_WRITES)) {
        const Event *event = &graph->events[write];
        const Term inputs[] = {event->value, event->address, event->guard};
        for (size_t i = 0; event->instr && i < G_N_ELEMENTS(inputs); i++) {
            FOR_EACH_MEMBER (read, matrix_row(reads_in, inputs[i]))
                matrix_add(dependencies, read, write);
        }
    }
}

static void add_guarded_relations(const Builder *builder)
{
    Graph *graph = builder->graph;
    GuardedEdges guarded = {0};
    for (unsigned thread = 0; thread < builder->traces->len; thread++) {
        const GArray *edges = ((Trace *)builder->traces->pdata[thread])->edges;
        for (unsigned i = 0; i < edges->len; i++)
            add_step_edge(builder, guarded, thread, &g_array_index(edges, StepEdge, i));
    }
    relate_accesses(graph, guarded);
    compare_values(graph, guarded);
    g_autoptr(GArray) meetings = match_barriers(graph);
    for (unsigned i = 0; i < meetings->len; i++)
        add_edge(graph, guarded, PRIMITIVE_SYNCBAR, g_array_index(meetings, GuardedEdge, i));
    if (builder->options->finds_hangs) {
        guarded[PRIMITIVE_REPEATS] = find_repeated_events(builder);
        guarded[PRIMITIVE_DIFFERS_FROM] = find_differing_values(graph, guarded[PRIMITIVE_REPEATS]);
    }

    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; primitive++) {
        g_autoptr(GArray) edges = guarded[primitive];
        if (!edges || edges->len == 0)
            continue;
        graph->primitives[primitive].guarded_count = edges->len;
        graph->primitives[primitive].guarded =
            memcpy(ARENA_NEW(graph->arena, GuardedEdge, edges->len), edges->data,
                   edges->len * sizeof(GuardedEdge));
    }
}

void add_relations(Builder *builder)
{
    Graph *graph = builder->graph;
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; primitive++)
        graph->primitives[primitive].always =
            (primitive_is_set(primitive) ? set_new : matrix_new)(graph->arena, graph->event_count);
    add_sets(graph);
    relate_initial_writes(graph);
    relate_threads(graph);
    add_semantic_dependencies(builder);
    add_guarded_relations(builder);
}
