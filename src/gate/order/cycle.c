#include "gate/order/cycle.h"

enum { NO_TOKEN = -1 };

/* A load, a store or an update, as the source has it. */
typedef struct {
    unsigned thread;
    unsigned step;
    /* Of the first call; and if so, its action. */
    bool is_own;
    uint8_t action;
    unsigned location;
    int read;
    int written;
} Access;

typedef struct {
    const Context *context;
    /* Of Access, thread by thread in program order. */
    GArray *accesses;
    /* By token: how many writes come before its own in co. */
    unsigned ranks[UINT8_MAX + 1];
    unsigned call_step;
    /* The walk starts at the thread of `entry`, which is where it must end. */
    const Access *entry;
    const Access *exit;
    Family best;
    int best_score;
} Finder;

static const Access *accesses_end(const Finder *finder)
{
    return &g_array_index(finder->accesses, Access, finder->accesses->len);
}

static const Access *accesses_begin(const Finder *finder)
{
    return (const Access *)finder->accesses->data;
}

static int token_seen(const Context *context, unsigned thread, unsigned step, unsigned action)
{
    for (const Slot *slot = context->slots; slot < context->slots + context->slot_count; slot++) {
        if (!slot->is_final && slot->thread == thread && slot->step == step &&
            slot->action == action)
            return slot->token;
    }
    return NO_TOKEN;
}

static void add_accesses(Finder *finder, const Skeleton *function, unsigned thread, unsigned index)
{
    const Context *context = finder->context;
    const ContextStep *step = &context->threads[thread].steps[index];
    Access access = {thread,
                     index,
                     step->is_call && !step->is_second,
                     0,
                     step->location,
                     token_seen(context, thread, index, 0),
                     step->token ? step->token : NO_TOKEN};
    finder->call_step = access.is_own ? index : finder->call_step;
    if (!step->is_call && step->operation.kind != OPERATION_FENCE)
        g_array_append_val(finder->accesses, access);
    const Skeleton *call = context_call(context, step, function);
    for (; step->is_call && access.action < call->sides[SIDE_SOURCE].count; access.action++) {
        const Action *action = &call->sides[SIDE_SOURCE].actions[access.action];
        if (action->kind == EVENT_FENCE || action->shares_instruction)
            continue;
        const Action *write = access_write(call, access.action);
        access.location = action->location;
        access.read = token_seen(context, thread, index, access.action);
        access.written = write && write->token ? write->token : NO_TOKEN;
        g_array_append_val(finder->accesses, access);
    }
}

static void rank_tokens(Finder *finder, const Execution *execution)
{
    const Graph *graph = execution->graph;
    for (unsigned write = graph->location_count; write < graph->event_count; write++) {
        if (graph->events[write].kind != EVENT_WRITE ||
            !term_is_constant(graph->terms, graph->events[write].value))
            continue;
        unsigned *rank = &finder->ranks[(uint8_t)execution->values[graph->events[write].value]];
        for (unsigned earlier = *rank = 0; earlier < graph->event_count; earlier++)
            *rank += matrix_has(execution->co, earlier, write);
    }
}

static bool is_older(const Finder *finder, int token, int other)
{
    return token != NO_TOKEN && other != NO_TOKEN && finder->ranks[token] < finder->ranks[other];
}

static const Access *writer_of(const Finder *finder, int token)
{
    for (const Access *access = accesses_begin(finder); access < accesses_end(finder); access++) {
        if (token != NO_TOKEN && access->written == token)
            return access;
    }
    return NULL;
}

static bool has_edge(const Finder *finder, const Access *from, const Access *to, EdgeKind kind)
{
    const EdgeRow *row = &edge_rows[kind];
    int start = row->from == EVENT_READ ? from->read : from->written;
    int end = row->to == EVENT_READ ? to->read : to->written;
    if (from->location != to->location || start == NO_TOKEN)
        return false;
    if (kind == EDGE_RF_RF)
        return writer_of(finder, end) && writer_of(finder, end)->read == start;
    return kind == EDGE_RF ? start == end : is_older(finder, start, end);
}

/* The cycle that passes through the most threads is the one that the context is there for. */
static void offer(Finder *finder, Family family)
{
    const Access *entry = finder->entry;
    const Access *exit = finder->exit;
    if (family.place != PLACE_RELAYS) {
        if (entry->thread != 0 || entry->step > finder->call_step || exit->step < finder->call_step)
            return;
        family.place = entry->is_own ? (exit->is_own ? PLACE_SPANS : PLACE_ENTERS)
                                     : (exit->is_own ? PLACE_LEAVES : PLACE_BETWEEN);
        family.entering = entry->action;
        family.leaving = exit->action;
    }
    int score = 4 * family.thread_count + 2 * !family_needs_seq_cst(&family) +
                (family.place != PLACE_BETWEEN);
    if (family.edge_count >= 2 && score > finder->best_score) {
        finder->best = family;
        finder->best_score = score;
    }
}

static void walk_from(Finder *finder, const Access *from, unsigned threads, Family family);

static void walk_through(Finder *finder, const Access *entry, unsigned threads, Family family)
{
    if (threads & 1U << entry->thread) {
        if (entry == finder->entry)
            offer(finder, family);
        return;
    }
    family.thread_count++;
    for (const Access *exit = entry + 1;
         exit < accesses_end(finder) && exit->thread == entry->thread; exit++) {
        if (exit->location != entry->location)
            walk_from(finder, exit, threads | 1U << entry->thread, family);
    }
}

/* `threads` has a bit for each that the walk has met. */
static void walk_from(Finder *finder, const Access *from, unsigned threads, Family family)
{
    for (const Access *to = accesses_begin(finder); to < accesses_end(finder); to++) {
        for (EdgeKind kind = 0; to->thread != from->thread && kind < EDGE_KIND_COUNT; kind++) {
            const Access *relay = edge_rows[kind].is_relayed ? writer_of(finder, to->read) : NULL;
            if (!has_edge(finder, from, to, kind) ||
                (relay && (threads & 1U << relay->thread || relay->thread == to->thread)))
                continue;
            Family longer = family;
            if (relay && relay->is_own && family.edge_count == 0) {
                longer.place = PLACE_RELAYS;
                longer.leaving = relay->action;
            }
            longer.edges[longer.edge_count++] = (uint8_t)kind;
            longer.thread_count += relay != NULL;
            walk_through(finder, to, threads | (relay ? 1U << relay->thread : 0), longer);
        }
    }
}

/* "W+RR", with X for an update. */
static const char *spell_accesses(const Finder *finder)
{
    g_autoptr(GString) name = g_string_new(NULL);
    for (const Access *access = accesses_begin(finder); access < accesses_end(finder); access++) {
        if (name->len && access->thread != access[-1].thread)
            g_string_append_c(name, '+');
        g_string_append_c(name, access->written == NO_TOKEN ? 'R'
                                : access->read == NO_TOKEN  ? 'W'
                                                            : 'X');
    }
    return g_intern_string(name->str);
}

/* The generated contexts find the races that a lost atomicity gives, so another is one of order. */
static Family family_without_cycle(const Finder *finder, bool is_race)
{
    Family family = {PLACE_BETWEEN};
    bool has_one_location = !is_race;
    for (const Access *access = accesses_begin(finder); access < accesses_end(finder); access++)
        has_one_location &= access->location == accesses_begin(finder)->location;
    for (const Access *access = accesses_end(finder);
         has_one_location && access-- > accesses_begin(finder);) {
        if (access->is_own)
            family = (Family){PLACE_ONE_LOCATION, access->action};
    }
    return family;
}

void classify_context(OrderFault *fault, const Skeleton *function, const Execution *execution)
{
    const Context *context = &fault->context;
    g_autoptr(GArray) accesses = g_array_sized_new(FALSE, FALSE, sizeof(Access), 1);
    Finder finder = {context, accesses};
    for (unsigned thread = 0; thread < context->thread_count; thread++) {
        for (unsigned i = 0; i < context->threads[thread].count; i++)
            add_accesses(&finder, function, thread, i);
    }
    rank_tokens(&finder, execution);
    for (finder.entry = accesses_begin(&finder); finder.entry < accesses_end(&finder);
         finder.entry++) {
        for (finder.exit = finder.entry + 1;
             finder.exit < accesses_end(&finder) && finder.exit->thread == finder.entry->thread;
             finder.exit++) {
            if (finder.exit->location != finder.entry->location)
                walk_from(&finder, finder.exit, 1U << finder.entry->thread,
                          (Family){.thread_count = 1});
        }
    }
    fault->family =
        finder.best_score ? finder.best : family_without_cycle(&finder, fault->race != NULL);
    fault->name = finder.best_score ? NULL : spell_accesses(&finder);
    fault->family.thread_count = (uint8_t)context->thread_count;
    fault->family.level = context->thread_count > 1 ? SCOPE_SINGLETHREAD : SCOPE_SYSTEM;
    for (unsigned thread = 1; thread < context->thread_count; thread++)
        fault->family.level =
            MAX(fault->family.level, placement_meet(&context->threads[0].placement,
                                                    &context->threads[thread].placement));
}
