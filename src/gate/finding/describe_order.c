#include "gate/finding/describe.h"

typedef struct {
    Judgement *judgement;
    Arena *arena;
    const Pair *pair;
    const Match *match;
    const Skeleton *skeleton;
    const OrderFault *fault;
} Writer;

static const Action *source_action(const Writer *writer, unsigned index)
{
    return &writer->skeleton->sides[SIDE_SOURCE].actions[index];
}

static const char *location_name(const Writer *writer, unsigned location)
{
    return context_location_name(writer->arena, writer->skeleton, location);
}

/* Reads are numbered within their thread. NULL if this one is not observed. */
static const char *register_name(const Writer *writer, unsigned thread, unsigned step,
                                 unsigned action)
{
    const Context *context = &writer->fault->context;
    unsigned number = 0;
    bool is_observed = false;
    for (const Slot *slot = context->slots; slot < context->slots + context->slot_count; slot++) {
        if (slot->is_final || slot->thread != thread)
            continue;
        number += slot->step < step || (slot->step == step && slot->action < action);
        is_observed |= slot->step == step && slot->action == action;
    }
    return is_observed ? arena_printf(writer->arena, "r%u", number) : NULL;
}

static void append_operation(GString *text, const Writer *writer, const char *result,
                             const char *verb, const ContextStep *step)
{
    const Operation *operation = &step->operation;
    if (result)
        g_string_append_printf(text, "%s = ", result);
    g_string_append(text, verb);
    if (ordering_is_atomic(operation->ordering))
        g_string_append_printf(text, " %s", ordering_name(operation->ordering));
    if (operation->scope != SCOPE_NONE && operation->scope != SCOPE_SYSTEM)
        g_string_append_printf(text, "@%s", scope_name(operation->scope));
    if (operation->kind != OPERATION_FENCE)
        g_string_append_printf(text, " %s%s",
                               writer->fault->context.memories[step->location] ? "local " : "",
                               location_name(writer, step->location));
    if (step->token)
        g_string_append_printf(text, ", %u", step->token);
}

const char *describe_access(const Pair *pair, const Skeleton *skeleton, unsigned first)
{
    const Action *action = &skeleton->sides[SIDE_SOURCE].actions[first];
    const Action *write = access_write(skeleton, first);
    if (action->arrives || action->waits)
        return !action->waits ? "barrier arrival" : action->arrives ? "barrier" : "barrier wait";
    if (action->kind != EVENT_READ)
        return action->kind == EVENT_WRITE ? "store" : "fence";
    if (write)
        return write->token ? "read-modify-write" : "value-preserving read-modify-write";
    bool is_load = side_step(&pair->source, action->step)->instr->kind == INSTR_LOAD;
    return is_load ? "load" : "failing cmpxchg";
}

static void append_call(GString *text, const Writer *writer, unsigned thread, unsigned index)
{
    const Context *context = &writer->fault->context;
    const Skeleton *call =
        context_call(context, &context->threads[thread].steps[index], writer->skeleton);
    const ActionList *source = &call->sides[SIDE_SOURCE];
    g_string_append_printf(text, "%s {", writer->pair->subject->function->signature.name);
    for (unsigned i = 0; i < source->count; i++) {
        const Action *action = &source->actions[i];
        if (action->shares_instruction)
            continue;
        const Action *write = action->kind == EVENT_FENCE ? NULL : access_write(call, i);
        ContextStep step = {
            .operation = {action->kind == EVENT_FENCE ? OPERATION_FENCE : OPERATION_LOAD,
                          action->ordering, action->scope},
            action->location,
            write ? write->token : 0};
        g_string_append(text, i ? "; " : " ");
        append_operation(text, writer, register_name(writer, thread, index, i),
                         describe_access(writer->pair, call, i), &step);
    }
    g_string_append(text, " }");
}

static const char *describe_threads(const Writer *writer)
{
    static const char *const verbs[] = {"load", "store", "exchange", "fence"};
    const Context *context = &writer->fault->context;
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned t = 0; t < context->thread_count; t++) {
        g_string_append_printf(text, "P%u: ", t);
        for (unsigned m = 0; m < context->threads[t].count; m++) {
            const ContextStep *step = &context->threads[t].steps[m];
            g_string_append(text, m ? "; " : "");
            if (step->is_call)
                append_call(text, writer, t, m);
            else if (step->waits_for || step->arrives_for)
                g_string_append_printf(text, "barrier %u", step->waits_for + step->arrives_for);
            else
                append_operation(text, writer, register_name(writer, t, m, 0),
                                 verbs[step->operation.kind], step);
        }
        g_string_append_c(text, '\n');
    }
    return arena_strdup(writer->arena, text->str);
}

static const char *describe_level(const Writer *writer, Scope level)
{
    const Target *target = writer->pair->target;
    Scope below = level - 1;
    while (below > SCOPE_SINGLETHREAD && !target->scopes[below])
        below--;
    if (below == SCOPE_SINGLETHREAD)
        return level == SCOPE_SYSTEM
                   ? "any threads"
                   : arena_printf(writer->arena, "threads of one %s", scope_name(level));
    if (level == SCOPE_SYSTEM)
        return arena_printf(writer->arena, "different %ss", scope_name(below));
    return arena_printf(writer->arena, "different %ss of one %s", scope_name(below),
                        scope_name(level));
}

/* The solver may put any two threads closer than the rest. */
static const char *describe_meetings(const Writer *writer)
{
    const Context *context = &writer->fault->context;
    g_autoptr(GString) text = g_string_new(describe_level(writer, writer->fault->family.level));
    for (unsigned one = 0; one < context->thread_count; one++) {
        for (unsigned other = one + 1; other < context->thread_count; other++) {
            Scope meet = placement_meet(&context->threads[one].placement,
                                        &context->threads[other].placement);
            if (meet < writer->fault->family.level)
                g_string_append_printf(text, ", but P%u and P%u share a %s", one, other,
                                       scope_name(meet));
        }
    }
    return arena_strdup(writer->arena, text->str);
}

static const char *describe_placement(const Writer *writer)
{
    const Family *family = &writer->fault->family;
    if (family->has_handler)
        return "P1 is a signal handler that interrupts P0";
    if (family->thread_count == 1)
        return "one thread";
    if (family->near_level == SCOPE_NONE)
        return describe_meetings(writer);
    return arena_printf(writer->arena, "P%u and P%u share a %s, and the third only the %s",
                        family->near_thread, (family->near_thread + 1U) % family->edge_count,
                        scope_name(family->near_level), scope_name(family->level));
}

static void describe_outcome(const Writer *writer)
{
    const Context *context = &writer->fault->context;
    for (unsigned thread = 0; thread <= context->thread_count; thread++) {
        for (unsigned i = 0; i < context->slot_count; i++) {
            const Slot *slot = &context->slots[i];
            if ((slot->is_final ? context->thread_count : slot->thread) != thread)
                continue;
            const char *name =
                slot->is_final
                    ? location_name(writer, slot->location)
                    : arena_printf(writer->arena, "%u:%s", thread,
                                   register_name(writer, thread, slot->step, slot->action));
            named_values_add(writer->judgement, &writer->judgement->outcome, name,
                             arena_printf(writer->arena, "%u", writer->fault->outcome.tokens[i]));
        }
    }
}

static const char *describe_culprit(const Writer *writer)
{
    const Family *family = &writer->fault->family;
    const ActionList *source = &writer->skeleton->sides[SIDE_SOURCE];
    unsigned first = family->place == PLACE_ONE_LOCATION || family->place == PLACE_ENTERS
                         ? family->entering
                         : family->leaving;
    for (unsigned i = 0; family->place == PLACE_BETWEEN && i < source->count; i++)
        first = source->actions[i].kind == EVENT_FENCE ? i : first;
    if (family->place == PLACE_ROUND_TRIP)
        return "a plain access";
    if (family->place == PLACE_MEETS)
        return "a barrier";
    if (source->count == 0)
        return "the function";
    const Action *write = access_write(writer->skeleton, first);
    if (write && writer->match->steps[write->step].kind != MATCH_PERFORMED)
        return source_action(writer, first) == write ? "a store that is left out"
                                                     : "a read-modify-write that skips its write";
    return arena_printf(writer->arena, "a %s",
                        describe_access(writer->pair, writer->skeleton, first));
}

static bool has_invented_write(const Skeleton *skeleton)
{
    const ActionList *list = &skeleton->sides[SIDE_TARGET];
    for (const Action *action = list->actions; action < list->actions + list->count; action++) {
        if (action->kind == EVENT_WRITE && !action->token && !action->dependencies[DEPENDENCY_RMW])
            return true;
    }
    return false;
}

static const char *describe_failing(const Writer *writer)
{
    const OrderFault *fault = writer->fault;
    const Family *family = &fault->family;
    if (family->has_handler)
        return "is not ordered against a signal handler";
    if (fault->kind == FAULT_SCOPE)
        return "has too narrow a scope";
    if (fault->kind == FAULT_ATOMICITY)
        return "is not atomic";
    if (family->place == PLACE_ONE_LOCATION)
        return "is not coherent with other accesses to its location";
    if (family->place == PLACE_ROUND_TRIP)
        return "does not stay on its side of a release and the acquire that answers it";
    if (family->place == PLACE_MEETS)
        return "does not order the accesses of the threads that meet at it";
    if (family->place == PLACE_RELAYS)
        return "does not pass on what other threads order through it";
    if (family_needs_seq_cst(family) && family->variant != VARIANT_EXCHANGE_AS_FENCE)
        return "does not keep the seq_cst order";
    return family->place == PLACE_ENTERS    ? "is not ordered before what follows it"
           : family->place == PLACE_BETWEEN ? "does not order the accesses around it"
                                            : "is not ordered after what precedes it";
}

void describe_order_fault(Judgement *judgement, const Pair *pair, const Match *match,
                          const Skeleton *skeleton, const OrderFault *fault)
{
    Writer writer = {judgement, judgement->arena, pair, match, skeleton, fault};
    g_autofree char *name =
        fault->name ? g_strdup(fault->name) : family_name(&fault->family, skeleton);
    judgement->context = arena_strdup(judgement->arena, name);
    judgement->context_threads = describe_threads(&writer);
    judgement->placement = describe_placement(&writer);
    judgement->axiom = fault->axiom;
    describe_outcome(&writer);

    g_autofree char *cause =
        has_invented_write(skeleton)
            ? g_strdup("a value is written back where the source writes nothing")
            : g_strdup_printf("%s %s", describe_culprit(&writer), describe_failing(&writer));
    g_autofree char *reason = g_strdup_printf(
        fault->race ? "%s: in %s, the lowering has a race that the source has not"
                    : "%s: in %s, the lowering allows an outcome that the source forbids",
        cause, name);
    judgement_fail(judgement, fault->kind, cause, reason);
}
