/* Each event becomes one instruction with all its tags, so the graph's events come out in a known
 * order. The edges between them are then written into the graph. */
#include "gate/order/context_graph.h"

enum { TOKEN_WIDTH = 8 };

typedef struct {
    const ContextEvents *listed;
    Program *program;
    Object *objects[MAX_CONTEXT_LOCATIONS];
    /* By event. */
    const Expr **values;
    /* By slot: one more than the index of an observable for it, if it has one. */
    unsigned choices[MAX_SLOTS];
} Builder;

const char *context_location_name(Arena *arena, const Skeleton *skeleton, unsigned location)
{
    static const char letters[] = "xyzwvu";
    unsigned number = location;
    if (location >= MAX_FUNCTION_LOCATIONS)
        number += skeleton->location_count - MAX_FUNCTION_LOCATIONS;
    return number < sizeof letters - 1 ? arena_strndup(arena, &letters[number], 1)
                                       : arena_printf(arena, "m%u", number);
}

static void add_objects(Builder *builder, const Skeleton *skeleton)
{
    const ContextEvents *listed = builder->listed;
    Program *program = builder->program;
    for (unsigned i = 0; i < listed->location_count; i++) {
        unsigned location = listed->locations[i];
        const char *name = context_location_name(program->arena, skeleton, location);
        Object *object = program_add_object(program, name, TOKEN_WIDTH / 8, (Position){0}, NULL);
        object->tags = *context_events_location_tags(listed, location);
        builder->objects[location] = object;
    }
}

static void emit_event(const Builder *builder, Thread *thread, unsigned index)
{
    const ContextEvent *event = &builder->listed->events[index];
    const Expr **value = &builder->values[index];
    Instr *instr = NULL;
    if (event->kind == EVENT_FENCE) {
        instr = emit_fence(thread, (Position){0}, NULL);
    } else {
        const Expr *address = object_address(builder->objects[event->location], thread, 64);
        *value = event->kind == EVENT_READ ? thread_temporary(thread, TOKEN_WIDTH)
                 : event->token            ? thread_constant(thread, TOKEN_WIDTH, event->token)
                                           : builder->values[event->origin];
        instr = event->kind == EVENT_READ ? emit_load(thread, (Position){0}, *value, address)
                                          : emit_store(thread, (Position){0}, address, *value);
    }
    instr->tags = *event->tags;
    instr->scope = event->scope;
}

static void emit_guard(const Builder *builder, Thread *thread, unsigned read, Label end)
{
    const Context *context = builder->listed->context;
    const Expr *value = builder->values[read];
    for (unsigned i = 0; i < context->slot_count; i++) {
        const Slot *slot = &context->slots[i];
        if (!slot->is_final && builder->listed->slots[i].first + slot->action == read)
            emit_branch(thread, (Position){0},
                        expr_differ(value, expr_constant_like(value, slot->token)), end);
    }
}

/* Where several reads stand for one of the source's, any of them may be the one that is seen. */
static void observe_repeated_reads(Builder *builder, Thread *thread)
{
    const Context *context = builder->listed->context;
    Program *program = builder->program;
    for (unsigned i = 0; i < context->slot_count; i++) {
        const SlotReads *reads = &builder->listed->slots[i];
        if (context->slots[i].thread != thread->index || !(reads->offsets & (reads->offsets - 1)))
            continue;
        const Expr *seen = NULL;
        for (ActionSet rest = reads->offsets; rest; rest &= rest - 1) {
            const Expr *value = builder->values[reads->first + action_set_first(rest)];
            seen = seen ? expr_select(emit_havoc(thread, (Position){0}, 1), seen, value) : value;
        }
        Observable observable = {arena_printf(program->arena, "read %u", i), .value = seen,
                                 .thread = thread->index, .format = FORMAT_UNSIGNED};
        builder->choices[i] = 1 + program_observe(program, &observable);
    }
}

static void emit_threads(Builder *builder)
{
    const ContextEvents *listed = builder->listed;
    const Context *context = listed->context;
    for (unsigned t = 0, i = 0; t < context->thread_count; t++) {
        Thread *thread = program_add_thread(builder->program, (Position){0}, NULL);
        thread->placement = context->threads[t].placement;
        Label end = context->is_guarded ? thread_new_label(thread) : 0;
        for (; i < listed->event_count && listed->events[i].thread == t; i++) {
            emit_event(builder, thread, i);
            if (context->is_guarded &&
                !(i + 1 < listed->event_count && listed->events[i + 1].shares_instruction))
                emit_guard(builder, thread, i - listed->events[i].shares_instruction, end);
        }
        observe_repeated_reads(builder, thread);
        if (context->is_guarded)
            emit_label(thread, end);
    }
}

static void add_edges(const ContextEvents *listed, Graph *graph)
{
    matrix_clear(graph->primitives[PRIMITIVE_DATA].always);
    for (unsigned t = 0; t < listed->context->thread_count; t++)
        graph->twin[t] = t;
    for (const ContextEdge *edge = listed->edges; edge < listed->edges + listed->edge_count; edge++)
        matrix_add(graph->primitives[edge->relation].always, graph->location_count + edge->from,
                   graph->location_count + edge->to);
}

static Term slot_value(const Builder *builder, const Graph *graph, unsigned index)
{
    const Slot *slot = &builder->listed->context->slots[index];
    const SlotReads *reads = &builder->listed->slots[index];
    for (unsigned i = 0; slot->is_final && i < graph->location_count; i++) {
        if (graph->locations[i].object == builder->objects[slot->location])
            return graph->locations[i].final_value;
    }
    if (builder->choices[index])
        return graph->observed[builder->choices[index] - 1];
    if (!reads->offsets)
        return term_constant(graph->terms, TOKEN_WIDTH, reads->token);
    return graph->events[graph->location_count + reads->first + action_set_first(reads->offsets)]
        .value;
}

ContextGraph *context_graph_new(const OrderSetup *setup, const Skeleton *skeleton,
                                const Context *context, SideKind side, gint64 deadline,
                                GError **error)
{
    g_autoptr(ContextEvents) listed = context_events_new(setup);
    if (*error || !context_events_list(listed, skeleton, context, side, error))
        return NULL;
    g_autoptr(ContextGraph) check = g_new(ContextGraph, 1);
    *check = (ContextGraph){
        context,
        listed->model,
        program_new(NULL, side == SIDE_SOURCE ? &source_vocabulary : setup->target->vocabulary),
        .premises = TERM_TRUE,
        .deadline = deadline,
        .error = error};
    g_autofree const Expr **values = g_new(const Expr *, listed->event_count);
    Builder builder = {listed, check->program, .values = values};
    add_objects(&builder, skeleton);
    emit_threads(&builder);
    for (const Slot *slot = context->slots; slot < context->slots + context->slot_count; slot++) {
        const Object *object = slot->is_final ? builder.objects[slot->location] : NULL;
        if (object)
            program_observe(check->program, &(Observable){object->name, .object = object});
    }
    check->graph = graph_build(check->program, &(GraphOptions){0}, error);
    if (!check->graph)
        return NULL;
    add_edges(listed, check->graph);
    check->call_event = check->graph->location_count + listed->call_event;

    TermPool *terms = check->graph->terms;
    check->is_critical = TERM_TRUE;
    for (unsigned i = 0; i < context->slot_count; i++) {
        check->slots[i] = slot_value(&builder, check->graph, i);
        Term is_critical = term_has_value(terms, check->slots[i], context->slots[i].token);
        check->is_critical = term_and(terms, check->is_critical, is_critical);
        if (context->slots[i].is_premise)
            check->premises = term_and(terms, check->premises, is_critical);
    }
    return g_steal_pointer(&check);
}

void context_graph_free(ContextGraph *check)
{
    if (!check)
        return;
    search_free(check->search);
    graph_free(check->graph);
    program_free(check->program);
    g_free(check);
}

Term context_graph_has_outcome(const ContextGraph *check, const Outcome *outcome)
{
    TermPool *terms = check->graph->terms;
    Term all = TERM_TRUE;
    for (unsigned i = 0; i < check->context->slot_count; i++)
        all = term_and(terms, all, term_has_value(terms, check->slots[i], outcome->tokens[i]));
    return all;
}

static void ask(ContextGraph *check, Query query)
{
    if (*check->error)
        return;
    if (!check->search)
        check->search = search_new(check->graph, check->model, ENGINE_AUTO);
    query.deadline = check->deadline;
    if (search_run(check->search, &query, check->error) == SEARCH_TIMED_OUT)
        fail_undecided(check->error, check->deadline, "trying contexts");
}

static bool keep_execution(const Execution *execution, void *kept)
{
    *(Execution **)kept = execution_copy(execution);
    return false;
}

Execution *context_graph_find(ContextGraph *check, Term goal, const Check *flag)
{
    Execution *kept = NULL;
    ask(check, (Query){goal, flag, .found = keep_execution, .context = &kept});
    return kept;
}

static bool note_execution(const Execution *execution G_GNUC_UNUSED, void *is_found)
{
    *(bool *)is_found = true;
    return false;
}

static bool exists(ContextGraph *check, Term goal, const Check *flag)
{
    bool is_found = false;
    ask(check, (Query){goal, flag, .found = note_execution, .context = &is_found});
    return is_found;
}

bool context_graph_allows(ContextGraph *check, Term goal)
{
    return exists(check, goal, NULL);
}

const Check *context_graph_race(ContextGraph *check)
{
    const Model *model = check->model;
    for (const Check *flag = model->flags; flag < model->flags + model->flag_count; flag++) {
        if (flag->is_race && exists(check, check->premises, flag))
            return flag;
    }
    return NULL;
}

Outcome context_graph_outcome_of(const ContextGraph *check, const Execution *execution)
{
    Outcome outcome = {0};
    for (unsigned i = 0; i < check->context->slot_count; i++)
        outcome.tokens[i] = (uint8_t)execution->values[check->slots[i]];
    return outcome;
}

Outcome critical_outcome(const Context *context)
{
    Outcome outcome = {0};
    for (unsigned i = 0; i < context->slot_count; i++)
        outcome.tokens[i] = context->slots[i].token;
    return outcome;
}

typedef struct {
    const ContextGraph *check;
    GArray *outcomes;
} Gathering;

static bool gather_outcome(const Execution *execution, void *context)
{
    Gathering *gathering = context;
    Outcome outcome = context_graph_outcome_of(gathering->check, execution);
    g_array_append_val(gathering->outcomes, outcome);
    return true;
}

GArray *context_graph_outcomes(ContextGraph *check)
{
    Gathering gathering = {check, g_array_new(FALSE, FALSE, sizeof(Outcome))};
    ask(check, (Query){check->premises, NULL, check->slots, check->context->slot_count,
                       .found = gather_outcome, .context = &gathering});
    return gathering.outcomes;
}

char *context_graph_axioms_against(ContextGraph *check, Term goal)
{
    const Model *whole = check->model;
    g_autofree Check *needed = g_memdup2(whole->axioms, whole->axiom_count * sizeof(Check));
    Model part = *whole;
    part.axioms = needed;
    check->model = &part;
    for (unsigned i = whole->axiom_count; i-- > 0;) {
        needed[i] = needed[--part.axiom_count];
        g_clear_pointer(&check->search, search_free);
        if (context_graph_allows(check, goal)) {
            needed[part.axiom_count++] = needed[i];
            needed[i] = whole->axioms[i];
        }
    }
    g_clear_pointer(&check->search, search_free);
    check->model = whole;
    GString *names = g_string_new(NULL);
    for (unsigned i = 0; i < part.axiom_count; i++)
        g_string_append_printf(names, "%s%s", i ? " and " : "", needed[i].name);
    return g_string_free(names, FALSE);
}
