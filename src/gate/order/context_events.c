#include "gate/order/context_events.h"

#include "lang/llvm/llvm.h"

typedef struct {
    /* NULL for a barrier of the context's. */
    const Skeleton *skeleton;
    unsigned first;
} Placed;

typedef struct {
    ContextEvents *listed;
    const Skeleton *function;
    uint64_t used_locations;
    /* The thread at hand. */
    uint8_t thread;
} Lister;

G_STATIC_ASSERT(MAX_CONTEXT_LOCATIONS <= 64);

TagSet context_object_tags(const Target *target, SideKind side, MemoryKind memory)
{
    if (side == SIDE_TARGET && target->vocabulary != &source_vocabulary)
        return tags_of(target->object_tags[memory]);
    return tags_of(memory == MEMORY_LOCAL ? "LOCAL" : "GLOBAL");
}

bool action_orders_only_meeting(const Action *action)
{
    return action->extent != SCOPE_NONE && action->scope <= action->extent;
}

static bool list_has_tag(const ActionList *list, const char *name)
{
    Tag tag = g_quark_try_string(name);
    for (unsigned i = 0; tag && i < list->count; i++) {
        if (tags_have_tag(&list->actions[i].tags, tag))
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

ContextEvents *context_events_new(const OrderSetup *setup)
{
    ContextEvents *listed = g_new(ContextEvents, 1);
    *listed = (ContextEvents){setup, .barrier_tags = tags_of("BARRIER"),
                              .expanded_fence_tags = tags_of(EXPANDED_FENCE_TAGS)};
    for (SideKind side = SIDE_SOURCE; side <= SIDE_TARGET; side++) {
        for (MemoryKind memory = 0; memory < MEMORY_KIND_COUNT; memory++)
            listed->location_tags[side][memory] = context_object_tags(setup->target, side, memory);
    }
    return listed;
}

void context_events_free(ContextEvents *listed)
{
    g_free(listed->events);
    g_free(listed->edges);
    g_free(listed);
}

static void use_location(Lister *lister, uint8_t location)
{
    if (!(lister->used_locations >> location & 1))
        lister->listed->locations[lister->listed->location_count++] = location;
    lister->used_locations |= UINT64_C(1) << location;
}

static ContextEvent *add_event(Lister *lister, EventKind kind, const TagSet *tags, Scope scope)
{
    ContextEvents *listed = lister->listed;
    if (listed->event_count == listed->event_room) {
        listed->event_room = 2 * listed->event_room + MAX_ACTIONS;
        listed->events = g_renew(ContextEvent, listed->events, listed->event_room);
    }
    ContextEvent *event = &listed->events[listed->event_count++];
    *event = (ContextEvent){tags, kind, scope, lister->thread};
    return event;
}

static void add_edge(ContextEvents *listed, Primitive relation, unsigned from, unsigned to)
{
    if (listed->edge_count == listed->edge_room) {
        listed->edge_room = 2 * listed->edge_room + MAX_ACTIONS;
        listed->edges = g_renew(ContextEdge, listed->edges, listed->edge_room);
    }
    listed->edges[listed->edge_count++] = (ContextEdge){relation, from, to};
}

/* To each event from `begin` up to, but without, `end`. */
static void add_dependencies(ContextEvents *listed, const ActionSet *dependencies, unsigned first,
                             unsigned begin, unsigned end)
{
    for (unsigned dependency = 0; dependency < DEPENDENCY_COUNT; dependency++) {
        for (ActionSet from = dependencies[dependency]; from; from &= from - 1) {
            for (unsigned to = begin; to < end; to++)
                add_edge(listed, PRIMITIVE_RMW + dependency, first + action_set_first(from), to);
        }
    }
}

/* A write that repeats a value gets the token, or the read, from which that first came. */
static void give_value(ContextEvents *listed, const Action *action, const ContextStep *step,
                       unsigned first)
{
    unsigned index = listed->event_count - 1;
    ContextEvent *write = &listed->events[index];
    if (action->token) {
        write->token = step->is_call ? action->token : step->token;
        return;
    }
    const ContextEvent *origin = &listed->events[first + action->origin];
    write->token = origin->token;
    write->origin = origin->kind == EVENT_READ ? first + action->origin : origin->origin;
    if (!write->token)
        add_edge(listed, PRIMITIVE_SDEP, write->origin, index);
}

/* A signal handler is within every scope of the thread that it interrupts, and cannot come between
 * the two accesses of one statement. */
static void add_actions(Lister *lister, const ActionList *list, const ContextStep *step)
{
    static const TagSet no_tags;
    ContextEvents *listed = lister->listed;
    bool is_interrupted = step->is_call && listed->context->has_handler;
    bool misses_meeting = listed->side == SIDE_SOURCE && !listed->context->has_meeting;
    unsigned first = listed->event_count;
    for (unsigned i = 0; i < list->count; i++) {
        const Action *action = &list->actions[i];
        Scope scope = is_interrupted && action->scope != SCOPE_NONE ? SCOPE_SYSTEM : action->scope;
        bool is_void =
            misses_meeting && action_orders_only_meeting(action) && scope <= action->extent;
        ContextEvent *event =
            add_event(lister, action->kind, is_void ? &no_tags : &action->tags, scope);
        event->shares_instruction = action->shares_instruction;
        if (action->kind != EVENT_FENCE) {
            event->location = step->is_call ? action->location : step->location;
            use_location(lister, event->location);
        }
        if (action->kind == EVENT_WRITE)
            give_value(listed, action, step, first);
        add_dependencies(listed, action->dependencies, first, first + i, first + i + 1);
        if (is_interrupted && action->shares_statement)
            add_edge(listed, PRIMITIVE_RMW, first + i - 1, first + i);
        if (action->shares_instruction) {
            add_edge(listed, PRIMITIVE_SAME_INSTANCE, first + i - 1, first + i);
            add_edge(listed, PRIMITIVE_SAME_INSTANCE, first + i, first + i - 1);
        }
    }
}

static void add_expanded_fence(Lister *lister, const ContextStep *step, bool is_leading)
{
    const ContextEvents *listed = lister->listed;
    if (!step->is_call && operation_has_expanded_fence(
                              &step->operation, &lister->function->sides[listed->side], is_leading))
        add_event(lister, EVENT_FENCE, &listed->expanded_fence_tags, SCOPE_SYSTEM);
}

static bool add_step(Lister *lister, const ContextStep *step, Placed *placed, GError **error)
{
    ContextEvents *listed = lister->listed;
    if (step->waits_for || step->arrives_for) {
        *placed = (Placed){NULL, listed->event_count};
        add_event(lister, EVENT_FENCE, &listed->barrier_tags, step->operation.scope);
        return true;
    }
    const Skeleton *skeleton = context_call(listed->context, step, lister->function);
    if (!step->is_call) {
        const Partner *partner = partners_get(listed->setup->partners, &step->operation, error);
        if (!partner)
            return false;
        skeleton = partner->skeleton;
    } else if (!step->is_second) {
        listed->call_event = listed->event_count;
    }
    add_expanded_fence(lister, step, true);
    *placed = (Placed){skeleton, listed->event_count};
    add_actions(lister, &skeleton->sides[listed->side], step);
    add_expanded_fence(lister, step, false);
    return true;
}

static void link_meeting(const Lister *lister, const ContextStep *step, unsigned event)
{
    ContextEvents *listed = lister->listed;
    const ActionList *list = &lister->function->sides[listed->side];
    unsigned own = 0;
    for (unsigned left = step->waits_for + step->arrives_for;; own++) {
        left -= step->waits_for ? list->actions[own].arrives : list->actions[own].waits;
        if (left == 0)
            break;
    }
    own += listed->call_event;
    add_edge(listed, PRIMITIVE_SYNCBAR, step->waits_for ? own : event,
             step->waits_for ? event : own);
}

/* The function is in the first thread wherever threads meet, so its events are known by then. */
static bool add_thread(Lister *lister, Placed *placed, GError **error)
{
    ContextEvents *listed = lister->listed;
    const ContextThread *thread = &listed->context->threads[lister->thread];
    for (unsigned i = 0; i < thread->count; i++) {
        if (!add_step(lister, &thread->steps[i], &placed[i], error))
            return false;
    }
    for (unsigned i = 0; i < thread->count; i++) {
        const ActionList *list =
            placed[i].skeleton ? &placed[i].skeleton->sides[listed->side] : NULL;
        if (list)
            add_dependencies(listed, list->exit_dependencies, placed[i].first,
                             placed[i].first + list->count, listed->event_count);
        else
            link_meeting(lister, &thread->steps[i], placed[i].first);
    }
    return true;
}

static SlotReads find_slot_reads(const Placed *placed, SideKind side, unsigned shown)
{
    const ActionList *list = &placed->skeleton->sides[side];
    SlotReads reads = {placed->first, 0, placed->skeleton->sides[SIDE_SOURCE].actions[shown].token};
    for (unsigned i = 0; i < list->count; i++) {
        if (list->actions[i].shows & action_set_of(shown))
            reads.offsets |= action_set_of(i);
    }
    return reads;
}

bool context_events_list(ContextEvents *listed, const Skeleton *skeleton, const Context *context,
                         SideKind side, GError **error)
{
    const OrderSetup *setup = listed->setup;
    listed->context = context;
    listed->side = side;
    listed->model =
        context->has_handler && side == SIDE_TARGET ? setup->handler_model : setup->models[side];
    listed->event_count = listed->edge_count = listed->location_count = 0;
    Lister lister = {listed, skeleton};
    Placed placed[MAX_CONTEXT_THREADS][MAX_CONTEXT_STEPS];
    for (; lister.thread < context->thread_count; lister.thread++) {
        if (!add_thread(&lister, placed[lister.thread], error))
            return false;
    }
    for (unsigned i = 0; i < context->slot_count; i++) {
        const Slot *slot = &context->slots[i];
        listed->slots[i] = (SlotReads){0};
        if (slot->is_final)
            use_location(&lister, slot->location);
        else
            listed->slots[i] =
                find_slot_reads(&placed[slot->thread][slot->step], side, slot->action);
    }
    return true;
}
