#include "gate/order/example.h"

#include "gate/order/cycle.h"

#include <string.h>

typedef struct {
    const ExampleCheck *check;
    const Example *example;
    ExampleFault *found;
    /* The context's numbers for the example's. The first call's keep their own. */
    uint8_t locations[MAX_EXAMPLE_LOCATIONS];
    uint8_t tokens[UINT8_MAX + 1];
    bool is_too_large;
} Builder;

/* It is in the first thread. */
static const ExampleStep *first_call_of(const Example *example)
{
    const ExampleStep *step = example->steps;
    while (!step->is_call)
        step++;
    return step;
}

static void renumber(Builder *builder)
{
    const Example *example = builder->example;
    Context *context = &builder->found->fault.context;
    context->location_count = MAX_FUNCTION_LOCATIONS;
    context->token_count = builder->check->function->token_count;
    memset(builder->locations, UINT8_MAX, sizeof builder->locations);
    for (const ExampleStep *step = example->steps; step < example->steps + example->step_count;
         step++) {
        for (uint8_t i = 0; step == first_call_of(example) && i < step->skeleton->location_count;
             i++)
            builder->locations[step->locations[i]] = i;
        for (unsigned i = 1; i <= step->skeleton->token_count; i++)
            builder->tokens[step->token_base + i] =
                (uint8_t)(step == first_call_of(example) ? i : ++context->token_count);
    }
    for (unsigned i = 0; i < example->location_count; i++) {
        if (builder->locations[i] == UINT8_MAX)
            builder->locations[i] = (uint8_t)context->location_count++;
        builder->is_too_large |= builder->locations[i] >= MAX_CONTEXT_LOCATIONS;
        if (!builder->is_too_large)
            context->memories[builder->locations[i]] = example->memories[i];
    }
}

static void add_slot(Builder *builder, Slot slot)
{
    Context *context = &builder->found->fault.context;
    builder->is_too_large |= context->slot_count == MAX_SLOTS;
    slot.is_premise = builder->example->is_race && !slot.is_final;
    if (!builder->is_too_large)
        context->slots[context->slot_count++] = slot;
}

static void place_second_call(const Builder *builder, const ExampleStep *step)
{
    Skeleton *call = &builder->found->second_call;
    *call = *builder->check->paths[step->index];
    builder->found->paths[1] = step->index;
    builder->found->fault.context.second_call = call;
    for (ActionList *list = call->sides; list < call->sides + G_N_ELEMENTS(call->sides); list++) {
        for (Action *action = list->actions; action < list->actions + list->count; action++) {
            if (action->kind != EVENT_FENCE)
                action->location = builder->locations[step->locations[action->location]];
            if (action->token)
                action->token = builder->tokens[step->token_base + action->token];
        }
    }
}

static void add_step(Builder *builder, const ExampleStep *step)
{
    ContextThread *thread = &builder->found->fault.context.threads[step->thread];
    ContextStep *added = &thread->steps[thread->count];
    *added = (ContextStep){step->is_call, step->is_call && step != first_call_of(builder->example)};
    if (added->is_second)
        place_second_call(builder, step);
    if (!step->is_call) {
        added->operation = builder->check->operations[step->index];
        added->location =
            step->skeleton->location_count ? builder->locations[step->locations[0]] : 0;
        added->token = step->skeleton->token_count ? builder->tokens[step->token_base + 1] : 0;
    }
    const ActionList *source = &step->skeleton->sides[SIDE_SOURCE];
    for (const Action *action = source->actions; action < source->actions + source->count;
         action++) {
        if (!action->shows)
            continue;
        uint8_t shown = (uint8_t)action_set_first(action->shows);
        add_slot(builder, (Slot){false, builder->locations[step->locations[action->location]],
                                 (uint8_t)step->thread, (uint8_t)thread->count, shown,
                                 builder->tokens[step->seen[shown]]});
    }
    thread->placement = builder->example->placements[step->thread];
    thread->count++;
}

static bool build_context(const ExampleCheck *check, const Example *example, ExampleFault *found)
{
    Builder builder = {check, example, found};
    found->fault.context.thread_count = example->thread_count;
    renumber(&builder);
    for (unsigned i = 0; i < example->step_count; i++)
        add_step(&builder, &example->steps[i]);
    for (unsigned i = 0; i < example->location_count; i++)
        add_slot(&builder,
                 (Slot){true, builder.locations[i], .token = builder.tokens[example->finals[i]]});
    return !builder.is_too_large ||
           fail_in(check->error, ERROR_LIMIT, NULL,
                   "a context that may show a fault has more than %d values to observe, or more "
                   "than %d locations beside the function's",
                   MAX_SLOTS, MAX_CONTEXT_LOCATIONS - MAX_FUNCTION_LOCATIONS);
}

static ContextGraph *build_side(const ExampleCheck *check, const Context *context, SideKind side)
{
    return context_graph_new(check->setup, check->function, context, side, check->deadline,
                             check->error);
}

static bool allows(const ExampleCheck *check, const Context *context, SideKind side)
{
    g_autoptr(ContextGraph) graph = build_side(check, context, side);
    return graph && context_graph_allows(graph, graph->is_critical);
}

/* A program touches plain data only once it has seen the flag, so each read is taken to guard what
 * follows it. */
static bool source_races(const ExampleCheck *check, const Context *context)
{
    Context guarded = *context;
    guarded.is_guarded = true;
    for (unsigned i = 0; i < guarded.slot_count; i++)
        guarded.slots[i].is_premise = false;
    g_autoptr(ContextGraph) graph = build_side(check, &guarded, SIDE_SOURCE);
    return graph && context_graph_race(graph);
}

static const Check *target_race(const ExampleCheck *check, const Context *context)
{
    g_autoptr(ContextGraph) graph = build_side(check, context, SIDE_TARGET);
    const Model *model = check->setup->models[SIDE_TARGET];
    for (const Check *flag = model->flags; graph && flag < model->flags + model->flag_count;
         flag++) {
        g_autoptr(Execution) execution =
            flag->is_race ? context_graph_find(graph, graph->is_critical, flag) : NULL;
        if (execution)
            return flag;
    }
    return NULL;
}

static bool differs(const ExampleCheck *check, const Context *context, bool is_race)
{
    return is_race ? target_race(check, context) != NULL
                   : allows(check, context, SIDE_TARGET) && !allows(check, context, SIDE_SOURCE);
}

static bool shows_fault(const ExampleCheck *check, const Context *context, bool is_race)
{
    return differs(check, context, is_race) && !source_races(check, context) && !*check->error;
}

static void remove_slot(Context *context, unsigned index)
{
    memmove(&context->slots[index], &context->slots[index + 1],
            (--context->slot_count - index) * sizeof(Slot));
}

static void weaken_step(const ExampleCheck *check, Context *context, Operation *operation,
                        bool is_race)
{
    Ordering given = operation->ordering;
    for (Ordering weaker = ORDER_MONOTONIC; weaker < given; weaker++) {
        operation->ordering = weaker;
        if (ordering_at_least(given, weaker) && operation_is_legal(operation) &&
            shows_fault(check, context, is_race))
            return;
    }
    operation->ordering = given;
}

/* The solver's orderings are arbitrary, and it observes everything. */
static void simplify(const ExampleCheck *check, Context *context, bool is_race)
{
    for (ContextThread *thread = context->threads;
         thread < context->threads + context->thread_count; thread++) {
        for (ContextStep *step = thread->steps; step < thread->steps + thread->count; step++) {
            if (!step->is_call && !step->operation.discards_result)
                weaken_step(check, context, &step->operation, is_race);
        }
    }
    for (unsigned i = context->slot_count; i-- > 0 && context->slot_count > 1;) {
        Context smaller = *context;
        remove_slot(&smaller, i);
        if (shows_fault(check, &smaller, is_race))
            *context = smaller;
    }
}

static bool is_token_of_call(const Context *context, uint8_t token)
{
    for (const ContextThread *thread = context->threads;
         thread < context->threads + context->thread_count; thread++) {
        for (unsigned i = 0; i < thread->count; i++) {
            if (!thread->steps[i].is_call && thread->steps[i].token == token)
                return false;
        }
    }
    return token != 0;
}

/* The calls are replaced by those of a function that does nothing. */
static bool fails_without_calls(const ExampleCheck *check, const Context *context, bool is_race)
{
    g_autofree Skeleton *nothing = g_new0(Skeleton, 1);
    nothing->location_count = check->function->location_count;
    ExampleCheck bare = *check;
    bare.function = nothing;
    Context rest = *context;
    rest.second_call = nothing;
    for (unsigned i = rest.slot_count; i-- > 0;) {
        const Slot *slot = &rest.slots[i];
        if (is_token_of_call(context, slot->token) ||
            (!slot->is_final && rest.threads[slot->thread].steps[slot->step].is_call))
            remove_slot(&rest, i);
    }
    return check->function->sides[SIDE_SOURCE].count + check->function->sides[SIDE_TARGET].count >
               0 &&
           shows_fault(&bare, &rest, is_race);
}

ExampleFault *example_confirm(ExampleCheck *check, const Example *example)
{
    g_autofree ExampleFault *found = g_new0(ExampleFault, 1);
    OrderFault *fault = &found->fault;
    found->paths[0] = first_call_of(example)->index;
    check->function = check->paths[found->paths[0]];
    if (!build_context(check, example, found))
        return NULL;
    if (!differs(check, &fault->context, example->is_race) && !*check->error)
        fail_in(check->error, ERROR_INTERNAL, NULL,
                "the checker does not confirm a context that the solver chose");
    if (source_races(check, &fault->context) || *check->error)
        return NULL;
    if (fails_without_calls(check, &fault->context, example->is_race))
        fail_in(check->error, ERROR_UNSUPPORTED, NULL,
                "the other operations of a context gain an outcome without the function, so their "
                "mapping is unsound; 'fenceline compare' shows such a test");
    g_autoptr(ContextGraph) target = build_side(check, &fault->context, SIDE_TARGET);
    g_autoptr(Execution) execution =
        target ? context_graph_find(target, target->is_critical, NULL) : NULL;
    if (!execution)
        return NULL;
    fault->race = example->is_race ? target_race(check, &fault->context) : NULL;
    classify_context(fault, check->function, execution);
    simplify(check, &fault->context, example->is_race);
    fault->outcome = critical_outcome(&fault->context);
    order_fault_explain(check->setup, check->function, fault, check->deadline, check->error);
    return *check->error ? NULL : g_steal_pointer(&found);
}
