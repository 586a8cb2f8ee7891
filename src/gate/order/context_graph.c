/* Each action becomes one instruction with all its tags, so the threads have no branches and their
 * events come out in a known order. The dependencies are then written into the graph. */
#include "gate/order/context_graph.h"

#include "lang/llvm/llvm.h"
#include "synthesis/synthesis.h"

#include <string.h>

enum { TOKEN_WIDTH = 8 };

typedef struct {
    const Skeleton *skeleton;
    /* Among the events of all threads. */
    unsigned first;
} Placed;

typedef struct {
    const OrderSetup *setup;
    const Skeleton *function;
    SideKind side;
    ContextGraph *check;
    Object *objects[MAX_CONTEXT_LOCATIONS];
    Placed placed[MAX_CONTEXT_THREADS][MAX_CONTEXT_STEPS];
    unsigned thread_ends[MAX_CONTEXT_THREADS];
    unsigned event_count;
    /* By call, and by action of the source: one more than the index of an observable for it, if it
     * has one. */
    unsigned choices[MAX_CALLS][MAX_ACTIONS];
    /* Of the thread at hand, if the context is guarded. */
    Label end;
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

TagSet context_object_tags(const Target *target, SideKind side, MemoryKind memory)
{
    if (side == SIDE_TARGET && target->vocabulary != &source_vocabulary)
        return tags_of(target->object_tags[memory]);
    return tags_of(memory == MEMORY_LOCAL ? "LOCAL" : "GLOBAL");
}

static const Object *object_for(Builder *builder, unsigned location)
{
    if (builder->objects[location])
        return builder->objects[location];
    const Context *context = builder->check->context;
    Program *program = builder->check->program;
    const char *name = context_location_name(program->arena, builder->function, location);
    Object *object = program_add_object(program, name, TOKEN_WIDTH / 8, (Position){0}, NULL);
    object->tags =
        context_object_tags(builder->setup->target, builder->side, context->memories[location]);
    return builder->objects[location] = object;
}

/* Where several reads stand for one of the source's, any of them may be the one that is seen. */
static void observe_repeated_reads(Builder *builder, Thread *thread, const ContextStep *step,
                                   const Expr *const *values)
{
    const Skeleton *skeleton = context_call(builder->check->context, step, builder->function);
    const ActionList *list = &skeleton->sides[builder->side];
    for (unsigned shown = 0; shown < skeleton->sides[SIDE_SOURCE].count; shown++) {
        const Expr *seen = NULL;
        bool is_repeated = false;
        for (unsigned i = 0; i < list->count; i++) {
            if (!(list->actions[i].shows & action_set_of(shown)))
                continue;
            is_repeated = seen != NULL;
            seen = seen ? expr_select(emit_havoc(thread, (Position){0}, 1), seen, values[i])
                        : values[i];
        }
        Program *program = builder->check->program;
        if (is_repeated)
            builder->choices[step->is_second][shown] =
                1 + program_observe(
                        program, &(Observable){arena_printf(program->arena, "read %u",
                                                            shown + MAX_ACTIONS * step->is_second),
                                               .value = seen, .thread = thread->index,
                                               .format = FORMAT_UNSIGNED});
    }
}

bool action_orders_only_meeting(const Action *action)
{
    return action->extent != SCOPE_NONE && action->scope <= action->extent;
}

static void emit_guard(const Builder *builder, Thread *thread, const ContextStep *step,
                       unsigned action, const Expr *const *values)
{
    const Context *context = builder->check->context;
    for (const Slot *slot = context->slots; slot < context->slots + context->slot_count; slot++) {
        if (!slot->is_final && &context->threads[slot->thread].steps[slot->step] == step &&
            slot->action == action)
            emit_branch(
                thread, (Position){0},
                expr_differ(values[action], expr_constant_like(values[action], slot->token)),
                builder->end);
    }
}

static void emit_actions(Builder *builder, Thread *thread, const ActionList *list,
                         const ContextStep *step)
{
    const Expr *values[MAX_ACTIONS];
    for (unsigned i = 0; i < list->count; i++) {
        const Action *action = &list->actions[i];
        Instr *instr = NULL;
        if (action->kind == EVENT_FENCE) {
            instr = emit_fence(thread, (Position){0}, NULL);
        } else {
            unsigned location = step->is_call ? action->location : step->location;
            const Expr *address = object_address(object_for(builder, location), thread, 64);
            if (action->kind == EVENT_READ)
                values[i] = thread_temporary(thread, TOKEN_WIDTH);
            else if (action->token)
                values[i] = thread_constant(thread, TOKEN_WIDTH,
                                            step->is_call ? action->token : step->token);
            else
                values[i] = values[action->origin];
            instr = action->kind == EVENT_READ
                        ? emit_load(thread, (Position){0}, values[i], address)
                        : emit_store(thread, (Position){0}, address, values[i]);
        }
        bool is_void = builder->side == SIDE_SOURCE && !builder->check->context->has_meeting &&
                       action_orders_only_meeting(action);
        instr->tags = is_void ? (TagSet){0} : action->tags;
        instr->scope = action->scope;
        if (builder->check->context->is_guarded &&
            !(i + 1 < list->count && action[1].shares_instruction))
            emit_guard(builder, thread, step, i - action->shares_instruction, values);
    }
    if (step->is_call)
        observe_repeated_reads(builder, thread, step, values);
    builder->event_count += list->count;
}

static bool list_has_tag(const ActionList *list, const char *tag)
{
    for (unsigned i = 0; i < list->count; i++) {
        if (tags_have(&list->actions[i].tags, tag))
            return true;
    }
    return false;
}

bool operation_has_expanded_fence(const Operation *operation, const ActionList *function,
                                  bool is_leading)
{
    return operation->ordering == ORDER_SEQ_CST && operation->kind != OPERATION_FENCE &&
           ((is_leading && list_has_tag(function, LEADING_FENCES_TAG)) ||
            (!(is_leading && operation->kind == OPERATION_LOAD) &&
             list_has_tag(function, TRAILING_FENCES_TAG)));
}

static void emit_expanded_fence(Builder *builder, Thread *thread, const ContextStep *step,
                                bool is_leading)
{
    if (!step->is_call &&
        operation_has_expanded_fence(&step->operation, &builder->function->sides[builder->side],
                                     is_leading)) {
        emit_fence(thread, (Position){0}, EXPANDED_FENCE_TAGS)->scope = SCOPE_SYSTEM;
        builder->event_count++;
    }
}

static bool emit_threads(Builder *builder, GError **error)
{
    const Context *context = builder->check->context;
    for (unsigned t = 0; t < context->thread_count; t++) {
        Thread *thread = program_add_thread(builder->check->program, (Position){0}, NULL);
        thread->placement = context->threads[t].placement;
        builder->end = context->is_guarded ? thread_new_label(thread) : 0;
        for (unsigned m = 0; m < context->threads[t].count; m++) {
            const ContextStep *step = &context->threads[t].steps[m];
            const Skeleton *skeleton = context_call(context, step, builder->function);
            if (step->waits_for || step->arrives_for) {
                emit_fence(thread, (Position){0}, "BARRIER")->scope = step->operation.scope;
                builder->placed[t][m] = (Placed){NULL, builder->event_count++};
                continue;
            }
            if (!step->is_call) {
                const Partner *partner =
                    partners_get(builder->setup->partners, &step->operation, error);
                if (!partner)
                    return false;
                skeleton = partner->skeleton;
            }
            emit_expanded_fence(builder, thread, step, true);
            builder->placed[t][m] = (Placed){skeleton, builder->event_count};
            emit_actions(builder, thread, &skeleton->sides[builder->side], step);
            emit_expanded_fence(builder, thread, step, false);
        }
        if (context->is_guarded)
            emit_label(thread, builder->end);
        builder->thread_ends[t] = builder->event_count;
    }
    return true;
}

static void add_dependencies(const Graph *graph, const ActionSet *dependencies, unsigned first,
                             unsigned to)
{
    for (unsigned dependency = 0; dependency < DEPENDENCY_COUNT; dependency++) {
        for (ActionSet from = dependencies[dependency]; from; from &= from - 1)
            matrix_add(graph->primitives[PRIMITIVE_RMW + dependency].always,
                       first + action_set_first(from), to);
    }
}

static void link_actions(const Graph *graph, const ActionList *list, unsigned first,
                         unsigned thread_end)
{
    for (unsigned i = 0; i < list->count; i++) {
        unsigned event = first + i;
        add_dependencies(graph, list->actions[i].dependencies, first, event);
        if (!list->actions[i].shares_instruction)
            continue;
        matrix_add(graph->primitives[PRIMITIVE_SAME_INSTANCE].always, event - 1, event);
        matrix_add(graph->primitives[PRIMITIVE_SAME_INSTANCE].always, event, event - 1);
    }
    for (unsigned later = first + list->count; later < thread_end; later++)
        add_dependencies(graph, list->exit_dependencies, first, later);
}

static void link_meeting(const Builder *builder, const ContextStep *step, unsigned event)
{
    const ActionList *list = &builder->function->sides[builder->side];
    unsigned own = 0;
    for (unsigned left = step->waits_for + step->arrives_for;; own++) {
        left -= step->waits_for ? list->actions[own].arrives : list->actions[own].waits;
        if (left == 0)
            break;
    }
    own += builder->check->call_event;
    matrix_add(builder->check->graph->primitives[PRIMITIVE_SYNCBAR].always,
               step->waits_for ? own : event, step->waits_for ? event : own);
}

static void link_threads(const Builder *builder)
{
    const Context *context = builder->check->context;
    Graph *graph = builder->check->graph;
    matrix_clear(graph->primitives[PRIMITIVE_DATA].always);
    for (unsigned t = 0; t < context->thread_count; t++) {
        graph->twin[t] = t;
        for (unsigned m = 0; m < context->threads[t].count; m++) {
            const Placed *placed = &builder->placed[t][m];
            unsigned first = graph->location_count + placed->first;
            if (placed->skeleton)
                link_actions(graph, &placed->skeleton->sides[builder->side], first,
                             graph->location_count + builder->thread_ends[t]);
            else
                link_meeting(builder, &context->threads[t].steps[m], first);
            if (context->threads[t].steps[m].is_call && !context->threads[t].steps[m].is_second)
                builder->check->call_event = first;
        }
    }
}

static Term slot_value(const Builder *builder, const Slot *slot)
{
    const Graph *graph = builder->check->graph;
    for (unsigned i = 0; slot->is_final && i < graph->location_count; i++) {
        if (graph->locations[i].object == builder->objects[slot->location])
            return graph->locations[i].final_value;
    }
    const Placed *placed = &builder->placed[slot->thread][slot->step];
    const ActionList *list = &placed->skeleton->sides[builder->side];
    const ContextStep *step = &builder->check->context->threads[slot->thread].steps[slot->step];
    if (step->is_call && builder->choices[step->is_second][slot->action])
        return graph->observed[builder->choices[step->is_second][slot->action] - 1];
    for (unsigned i = 0; i < list->count; i++) {
        if (list->actions[i].shows & action_set_of(slot->action))
            return graph->events[graph->location_count + placed->first + i].value;
    }
    return term_constant(graph->terms, TOKEN_WIDTH,
                         placed->skeleton->sides[SIDE_SOURCE].actions[slot->action].token);
}

static Skeleton *as_interrupted(const Skeleton *skeleton)
{
    Skeleton *copy = g_memdup2(skeleton, sizeof(Skeleton));
    skeleton_widen_scopes(copy);
    ActionList *list = &copy->sides[SIDE_TARGET];
    for (unsigned i = 0; i < list->count; i++) {
        if (list->actions[i].shares_statement)
            list->actions[i].dependencies[DEPENDENCY_RMW] = action_set_of(i - 1);
    }
    return copy;
}

ContextGraph *context_graph_new(const OrderSetup *setup, const Skeleton *skeleton,
                                const Context *context, SideKind side, gint64 deadline,
                                GError **error)
{
    g_autoptr(ContextGraph) check = g_new(ContextGraph, 1);
    *check = (ContextGraph){
        context,
        context->has_handler && side == SIDE_TARGET ? setup->handler_model : setup->models[side],
        program_new(NULL, side == SIDE_SOURCE ? &source_vocabulary : setup->target->vocabulary),
        .premises = TERM_TRUE,
        .deadline = deadline,
        .error = error};
    g_autofree Skeleton *interrupted = context->has_handler ? as_interrupted(skeleton) : NULL;
    Builder builder = {setup, interrupted ? interrupted : skeleton, side, check};
    if (*error || !emit_threads(&builder, error))
        return NULL;
    for (const Slot *slot = context->slots; slot < context->slots + context->slot_count; slot++) {
        const Object *object = slot->is_final ? object_for(&builder, slot->location) : NULL;
        if (object)
            program_observe(check->program, &(Observable){object->name, .object = object});
    }
    check->graph = graph_build(check->program, &(GraphOptions){0}, error);
    if (!check->graph)
        return NULL;
    link_threads(&builder);

    TermPool *terms = check->graph->terms;
    check->is_critical = TERM_TRUE;
    for (unsigned i = 0; i < context->slot_count; i++) {
        check->slots[i] = slot_value(&builder, &context->slots[i]);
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
