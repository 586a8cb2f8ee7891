#include "verify/fault.h"

#include "verify/kernel_fault.h"
#include "verify/names.h"
#include "verify/relevance.h"

#include <inttypes.h>

/* Each trial of an ordering evaluates the model on whole matrices. */
enum { MOST_EVENTS_FOR_ADVICE = 400 };
enum { MOST_THREADS_OF_KERNEL = 4 };

static const char *name_operation(const FoundEvent *event)
{
    static const char *const by_purpose[] = {
        [PURPOSE_UNLOCK] = "unlock", [PURPOSE_SPAWN] = "create",
        [PURPOSE_END] = "finish",    [PURPOSE_START] = "start",
        [PURPOSE_JOIN] = "join",     [PURPOSE_SCHEDULE] = "be suspended"};
    static const char *const by_kind[] = {
        [ACTION_READ] = "read",     [ACTION_WRITE] = "write",       [ACTION_FENCE] = "fence",
        [ACTION_CHOOSE] = "choose", [ACTION_ALLOCATE] = "allocate", [ACTION_FREE] = "free"};
    const Action *action = &event->action;
    bool updates = event->class.role == ROLE_RMW_READ || action->is_update;
    if (action->purpose == PURPOSE_BARRIER)
        return action->op->flags & CODE_SHUFFLES    ? "shuffle"
               : action->op->flags & CODE_EXCHANGES ? "vote"
               : updates                            ? "come to a barrier"
                                                    : "pass the barrier";
    if (action->purpose == PURPOSE_LOCK)
        return updates ? "lock" : "find locked";
    if (action->purpose != PURPOSE_ACCESS)
        return by_purpose[action->purpose];
    if (action->kind == ACTION_FREE && action->location->allocation->storage != STORAGE_HEAP)
        return "end";
    if (action->may_be_spurious && event->variant)
        return action->kind == ACTION_READ ? "fail spuriously on" : "wake spuriously";
    return updates ? "update" : by_kind[action->kind];
}

static TraceStep describe_step(Namer *namer, uint32_t index)
{
    const Finding *finding = namer->finding;
    const FoundEvent *event = found_event(finding, index);
    const Action *action = &event->action;
    TraceStep step = {index,
                      name_thread(namer, event->thread),
                      action->line,
                      name_operation(event),
                      "",
                      "",
                      "",
                      NO_INDEX,
                      action->kind == ACTION_READ};
    if (action->purpose == PURPOSE_SPAWN || action->purpose == PURPOSE_JOIN)
        step.place = name_thread(namer, thread_with_identity(finding, action->other));
    else if (action->location && action->purpose < PURPOSE_SPAWN)
        step.place = name_location(namer, action->location);
    if (action->purpose != PURPOSE_ACCESS)
        return step;
    if (action->kind <= ACTION_WRITE && action->location->allocation->storage == STORAGE_HIDDEN)
        step.place = arena_printf(namer->arena, "(the library's state of %s)", step.place);
    if (action->kind <= ACTION_WRITE)
        step.value = name_value(namer, action->location, event->value);
    uint32_t write = found_update_write(finding, index);
    if (write != NO_INDEX)
        step.value =
            arena_printf(namer->arena, "%s -> %s", step.value,
                         name_value(namer, action->location, found_event(finding, write)->value));
    if (action->kind == ACTION_CHOOSE && !action->may_be_spurious)
        step.value = arena_printf(namer->arena, "%u", event->variant);
    if (ordering_is_atomic(event->class.ordering))
        step.ordering =
            namer->code->launch
                ? arena_printf(namer->arena, "%s@%s", ordering_name_in_c(event->class.ordering),
                               scope_name(event->class.scope))
                : ordering_name_in_c(event->class.ordering);
    return step;
}

static void add_trace(FaultReport *report, Namer *namer, const bool *matters)
{
    const Finding *finding = namer->finding;
    g_autofree uint32_t *steps = g_new(uint32_t, finding->events->len + 1);
    for (uint32_t index = 0; index < finding->events->len; index++) {
        const FoundEvent *event = found_event(finding, index);
        bool is_no_step = event->thread == NO_INDEX || found_is_launching(finding, event) ||
                          event->action.purpose == PURPOSE_POSTPONE ||
                          (event->action.purpose == PURPOSE_SCHEDULE && !event->variant) ||
                          (event->action.kind == ACTION_CHOOSE && event->action.may_be_spurious &&
                           !event->variant);
        steps[index] = is_no_step                ? NO_INDEX
                       : event->action.is_update ? steps[event->previous]
                                                 : report->trace->len;
        if (is_no_step)
            continue;
        if (!event->action.is_update) {
            TraceStep step = describe_step(namer, index);
            step.source = step.reads ? steps[event->source] : NO_INDEX;
            step.matters = matters[index] || (event->variant && event->action.may_be_spurious);
            g_array_append_val(report->trace, step);
        }
        g_array_index(report->trace, TraceStep, steps[index]).is_at_fault |=
            finding->kind >= FINDING_RACE && finding->kind < FINDING_HANG &&
            (index == finding->first || index == finding->second);
    }
}

static void involve(FaultReport *report, uint32_t thread, CodeLine line, const GArray *stack,
                    const char *doing)
{
    Involvement involvement = {
        arena_printf(report->arena, "%s %s", report->thread_titles[thread], doing), line,
        g_array_new(false, false, sizeof(StackLine))};
    for (unsigned i = 0; stack && i < stack->len; i++) {
        if (g_array_index(stack, StackLine, i).line.origin == ORIGIN_PROGRAM)
            g_array_append_val(involvement.stack, g_array_index(stack, StackLine, i));
    }
    g_array_append_val(report->involvements, involvement);
}

static void involve_event(FaultReport *report, Namer *namer, uint32_t index)
{
    const FoundEvent *event = found_event(namer->finding, index);
    const Action *action = &event->action;
    if (event->thread == NO_INDEX)
        return;
    const char *operation = name_operation(event);
    const char *doing =
        action->purpose == PURPOSE_LOCK
            ? arena_printf(report->arena, "locks %s", name_location(namer, action->location))
            : arena_printf(report->arena, "%s%ss %s", action->site ? "atomically " : "",
                           event->variant ? "read" : operation,
                           action->location ? name_location(namer, action->location) : "");
    involve(report, event->thread, action->line, NULL, doing);
}

static const char *describe_origin(Namer *namer, const Allocation *allocation)
{
    const char *line = name_line(namer->arena, allocation->line);
    return *line && allocation->storage == STORAGE_HEAP
               ? arena_printf(namer->arena, "%s (allocated at %s)",
                              name_allocation(namer, allocation), line)
               : name_allocation(namer, allocation);
}

static void describe_stop(FaultReport *report, Namer *namer)
{
    const Finding *finding = namer->finding;
    const FoundThread *thread = found_thread(finding, finding->thread);
    const Action *stop = &thread->next;
    const Allocation *misused = stop->misused;
    report->kind = stop->purpose == PURPOSE_BARRIER   ? "barrier"
                   : finding->kind == FINDING_FAILURE ? "assertion"
                                                      : "memory";
    report->line = stop->line;
    report->message = stop->message;
    if (misused)
        report->message =
            arena_printf(report->arena, "%s %s", stop->message, describe_origin(namer, misused));
    if (misused && stop->value.bits != misused->address)
        report->message = arena_printf(
            report->arena, "%s, at offset %" PRId64 " of %" PRIu64 " bytes", report->message,
            (int64_t)(stop->value.bits - misused->address), misused->bytes);
    involve(report, finding->thread, stop->line, thread->stack, "gets here");
}

static void describe_pair(FaultReport *report, Namer *namer)
{
    const Finding *finding = namer->finding;
    report->kind = "race";
    if (finding->first == NO_INDEX) {
        report->message = arena_printf(report->arena, "the model raises '%s'", finding->flag->name);
        return;
    }
    const Action *first = &found_event(finding, finding->first)->action;
    const Action *second =
        finding->second == NO_INDEX ? first : &found_event(finding, finding->second)->action;
    const Action *access = first->kind == ACTION_ALLOCATE ? second : first;
    const char *place = access->location ? name_location(namer, access->location) : "a fence";
    report->line =
        finding->kind == FINDING_RACE && second->kind != ACTION_FREE ? second->line : first->line;
    if (finding->kind == FINDING_UNINITIALISED) {
        report->message = arena_printf(report->arena, "read of %s, which is uninitialised", place);
    } else if (finding->kind == FINDING_NOT_READ_ONLY) {
        report->message = arena_printf(report->arena,
                                       "%s is written by the kernel, yet read as read-only", place);
    } else if (finding->kind == FINDING_GROUP_NOT_STARTED ||
               finding->kind == FINDING_GROUP_EXITED) {
        report->message = arena_printf(
            report->arena, "access to %s of another group, which may %s", place,
            finding->kind == FINDING_GROUP_EXITED ? "have exited" : "not have started");
    } else if (second->kind == ACTION_FREE && first->kind != ACTION_ALLOCATE) {
        const Allocation *freed = second->location->allocation;
        report->message = arena_printf(report->arena, "%s of %s",
                                       first->kind == ACTION_FREE       ? "double free"
                                       : freed->storage == STORAGE_HEAP ? "use after free"
                                                                        : "use after the end",
                                       describe_origin(namer, freed));
    } else if (first->kind == ACTION_ALLOCATE) {
        report->message = arena_printf(
            report->arena, "%s is used, yet its allocation does not happen before that", place);
    } else {
        report->message = arena_printf(
            report->arena, "%s on %s",
            !finding->flag || g_str_equal(finding->flag->name, "data-race") ? "data race"
                                                                            : finding->flag->name,
            place);
    }
    if (finding->kind != FINDING_RACE || first->kind >= ACTION_ALLOCATE ||
        second->kind >= ACTION_ALLOCATE)
        report->kind = "memory";
    involve_event(report, namer, finding->first);
    if (second != first)
        involve_event(report, namer, finding->second);
}

/* The last read of the idle round that is atomic or volatile, or else its last; or NO_INDEX. */
static uint32_t awaited_read(const Finding *finding, const FoundThread *thread)
{
    uint32_t plain = NO_INDEX;
    for (uint32_t index = thread->last; index != NO_INDEX && index >= thread->round_start;
         index = found_event(finding, index)->previous) {
        const FoundEvent *event = found_event(finding, index);
        if (event->action.kind != ACTION_READ)
            continue;
        if (ordering_is_atomic(event->class.ordering) || event->class.is_volatile)
            return index;
        plain = plain == NO_INDEX ? index : plain;
    }
    return plain;
}

static const char *describe_wait(Namer *namer, const FoundThread *thread)
{
    const Finding *finding = namer->finding;
    if (thread->next.purpose == PURPOSE_BARRIER)
        return "waits at a barrier";
    if (thread->next.kind == ACTION_SUSPENDED)
        return "is suspended";
    if (thread->round_start == NO_INDEX && thread->next.purpose == PURPOSE_JOIN) {
        uint32_t other = thread_with_identity(finding, thread->next.other);
        return arena_printf(namer->arena, "waits to join %s",
                            other == NO_INDEX ? "a thread that never starts"
                                              : name_thread(namer, other));
    }
    uint32_t index = awaited_read(finding, thread);
    if (index == NO_INDEX)
        return "loops for ever";
    const FoundEvent *read = found_event(finding, index);
    const MemoryLocation *location = read->action.location;
    const char *place = name_location(namer, location);
    uint32_t holder = found_event(finding, read->source)->thread;
    if (read->action.purpose == PURPOSE_LOCK && read->class.role == ROLE_LOAD && holder != NO_INDEX)
        return arena_printf(namer->arena, "waits to lock %s, which %s holds", place,
                            name_thread(namer, holder));
    if (location->allocation->storage == STORAGE_HIDDEN)
        return arena_printf(namer->arena, "waits on %s, and is never woken", place);
    return arena_printf(namer->arena, "waits for ever, reading %s = %s", place,
                        name_value(namer, location, read->value));
}

static bool describe_divergence(FaultReport *report, Namer *namer)
{
    uint32_t waiter = 0, other = 0;
    if (!namer->code->launch ||
        !find_divergence(namer->finding, namer->code->launch, &waiter, &other))
        return false;
    const FoundThread *one = found_thread(namer->finding, waiter),
                      *absent = found_thread(namer->finding, other);
    report->kind = "barrier";
    report->message = "the threads do not all come to this barrier";
    report->line = one->next.line;
    involve(report, waiter, one->next.line, one->stack, "waits at the barrier");
    involve(report, other, absent->next.line, absent->stack,
            absent->next.kind == ACTION_FINISHED ? "finishes without it" : "waits at another");
    return true;
}

/* The threads that only wait for others come last. */
static void describe_hang(FaultReport *report, Namer *namer)
{
    const Finding *finding = namer->finding;
    if (describe_divergence(report, namer))
        return;
    unsigned locking = 0;
    for (int joins = 0; joins <= 1; joins++) {
        for (uint32_t number = 0; number < finding->threads->len; number++) {
            const FoundThread *thread = found_thread(finding, number);
            if (thread->next.kind == ACTION_FINISHED ||
                (thread->next.purpose >= PURPOSE_JOIN) != joins ||
                (finding->is_of_kernel && report->involvements->len == MOST_THREADS_OF_KERNEL))
                continue;
            locking += thread->next.purpose == PURPOSE_LOCK;
            involve(report, number, thread->next.line, thread->stack, describe_wait(namer, thread));
        }
    }
    const Involvement *first = &g_array_index(report->involvements, Involvement, 0);
    report->kind = "hang";
    report->line = first->line;
    report->message = arena_printf(
        report->arena, "%s: %s", finding->kind == FINDING_HANG && locking > 1 ? "deadlock" : "hang",
        first->text);
}

static bool replay(FaultReport *report, const Finding *finding, const bool *synchronising,
                   const Model *model, GError **error)
{
    g_autofree bool *all = events_all(finding);
    g_autoptr(Witness) witness = witness_new(finding, all, NULL);
    if (!witness)
        witness = witness_new(finding, synchronising, NULL);
    const char *objection = witness ? witness_objection(witness, model) : NULL;
    report->was_replayed = witness != NULL;
    return !objection ||
           fail_in(
               error, ERROR_INTERNAL, model->name,
               "internal error: the evaluator does not confirm a faulty execution, because of %s",
               objection);
}

static GArray *advise(FaultReport *report, const Finding *finding, const bool *synchronising,
                      const Model *model)
{
    unsigned count = 0;
    bool has_site = false;
    for (uint32_t index = 0; index < finding->events->len; index++) {
        count += synchronising[index] && !found_is_launching(finding, found_event(finding, index));
        has_site |= found_event(finding, index)->action.site != NULL;
    }
    report->sought_orderings = report->was_replayed && count <= MOST_EVENTS_FOR_ADVICE && has_site;
    return report->sought_orderings ? find_missing_orderings(finding, synchronising, model)
                                    : g_array_new(false, false, sizeof(Rewriting));
}

/* NULL unless some access was put off. */
static const char *describe_postponement(Arena *arena, const Finding *finding)
{
    for (uint32_t index = 0; index < finding->events->len; index++) {
        const FoundEvent *event = found_event(finding, index);
        if (event->action.is_postponed && event->action.kind == ACTION_READ)
            return arena_printf(
                arena,
                "The %s at %s takes effect after a later write of its thread (load buffering).",
                name_operation(event), name_line(arena, event->action.line));
    }
    return NULL;
}

static void clear_involvement(void *involvement)
{
    g_array_unref(((Involvement *)involvement)->stack);
}

FaultReport *fault_report_new(const Finding *finding, const Bytecode *code, Registry *registry,
                              const Model *model, GError **error)
{
    Arena *arena = arena_new();
    FaultReport *report = ARENA_NEW(arena, FaultReport, 1);
    *report = (FaultReport){arena, .involvements = g_array_new(false, false, sizeof(Involvement)),
                            .trace = g_array_new(false, false, sizeof(TraceStep)),
                            .thread_titles = ARENA_NEW(arena, const char *, finding->threads->len)};
    g_array_set_clear_func(report->involvements, clear_involvement);
    g_autofree bool *synchronising = events_that_synchronise(finding);
    if (!finding->is_excerpt && !replay(report, finding, synchronising, model, error)) {
        fault_report_free(report);
        return NULL;
    }
    report->missing_orderings = advise(report, finding, synchronising, model);
    report->wider_scopes = code->launch && report->sought_orderings
                               ? find_wider_scopes(finding, synchronising, model, code->launch)
                               : g_array_new(false, false, sizeof(Rewriting));
    report->advice = code->launch ? kernel_advice(arena, finding, code->launch) : NULL;
    if (!report->advice)
        report->advice = describe_postponement(arena, finding);
    if (report->wider_scopes->len)
        g_array_set_size(report->missing_orderings, 0);

    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    Namer namer = {arena, code, registry, finding, blocks};
    for (uint32_t number = 0; number < finding->threads->len; number++) {
        const char *name = name_thread(&namer, number),
                   *function = found_thread(finding, number)->function;
        report->thread_titles[number] =
            number && function && !code->launch
                ? arena_printf(arena, "%s (%s)", name,
                               g_str_equal(function, "operator()") ? "lambda" : function)
                : name;
    }
    if (finding->thread != NO_INDEX)
        describe_stop(report, &namer);
    else if (finding->kind == FINDING_HANG || finding->kind == FINDING_LIVELOCK)
        describe_hang(report, &namer);
    else
        describe_pair(report, &namer);
    g_autofree bool *matters = events_that_matter(
        finding, report->wider_scopes->len ? report->wider_scopes : report->missing_orderings);
    add_trace(report, &namer, matters);
    report->witness = witness_new(finding, matters, NULL);
    if (report->witness && !report->witness->program->threads->len)
        g_clear_pointer(&report->witness, witness_free);
    return report;
}

void fault_report_free(FaultReport *report)
{
    if (!report)
        return;
    witness_free(report->witness);
    g_array_unref(report->involvements);
    g_array_unref(report->trace);
    g_clear_pointer(&report->missing_orderings, g_array_unref);
    g_clear_pointer(&report->wider_scopes, g_array_unref);
    arena_free(report->arena);
}
