#include "verify/relevance.h"

/* Causes are followed back until there are this many events, and so many reads at each step. */
enum { ENOUGH_EVENTS = 10, READS_OF_FAILURE = 3, READS_OF_WRITE = 1, EVENTS_OF_LIVELOCK = 24 };

typedef struct {
    const Finding *finding;
    bool *is_chosen;
    /* Of uint32_t, in the order in which they were chosen. */
    GArray *chosen;
} Selection;

bool *events_all(const Finding *finding)
{
    bool *all = g_new(bool, finding->events->len + 1);
    for (uint32_t index = 0; index < finding->events->len; index++)
        all[index] = true;
    return all;
}

static void choose_one(Selection *selection, uint32_t index)
{
    if (index != NO_INDEX && !selection->is_chosen[index]) {
        selection->is_chosen[index] = true;
        g_array_append_val(selection->chosen, index);
    }
}

/* With the other half of an update, and the source of a read. */
static void choose(Selection *selection, uint32_t index)
{
    while (index != NO_INDEX && !selection->is_chosen[index]) {
        const FoundEvent *event = found_event(selection->finding, index);
        choose_one(selection, index);
        choose_one(selection, found_update_write(selection->finding, index));
        index = event->action.is_update ? event->previous : event->source;
    }
}

static void choose_faulty(Selection *selection)
{
    const Finding *finding = selection->finding;
    if (finding->thread == NO_INDEX) {
        choose(selection, finding->first);
        choose(selection, finding->second);
    }
}

bool *events_that_synchronise(const Finding *finding)
{
    g_autoptr(GArray) chosen = g_array_new(false, false, sizeof(uint32_t));
    Selection selection = {finding, g_new0(bool, finding->events->len + 1), chosen};
    const MemoryLocation *read = NULL;
    for (uint32_t index = finding->first; index != NO_INDEX && !read;
         index = found_event(finding, index)->previous) {
        const Action *action = &found_event(finding, index)->action;
        read = finding->thread == NO_INDEX || action->kind == ACTION_READ ? action->location : NULL;
    }
    choose_faulty(&selection);
    for (uint32_t index = 0; index < finding->events->len; index++) {
        const FoundEvent *event = found_event(finding, index);
        if (ordering_is_atomic(event->class.ordering) || event->action.location == read)
            choose(&selection, index);
    }
    return selection.is_chosen;
}

static bool is_programs_own(const FoundEvent *event)
{
    return event->thread != NO_INDEX && event->action.purpose < PURPOSE_SPAWN;
}

/* The last reads from `index` back that took another thread's write, or missed one. */
static void choose_reads(Selection *selection, uint32_t index, unsigned count)
{
    const Finding *finding = selection->finding;
    for (; index != NO_INDEX && count > 0; index = found_event(finding, index)->previous) {
        const FoundEvent *read = found_event(finding, index);
        if (read->action.kind != ACTION_READ || !is_programs_own(read))
            continue;
        const FoundEvent *source = found_event(finding, read->source);
        uint32_t missed = NO_INDEX;
        for (uint32_t other = 0; other < finding->events->len; other++) {
            const FoundEvent *write = found_event(finding, other);
            if (write->action.kind == ACTION_WRITE &&
                write->action.location == read->action.location &&
                write->position == source->position + 1 && write->thread != read->thread)
                missed = other;
        }
        if (missed == NO_INDEX && (source->thread == read->thread || source->thread == NO_INDEX))
            continue;
        choose(selection, index);
        choose(selection, missed);
        count--;
    }
}

/* The reads-from edges on a way from one event to another that has the fewest of them. Returns
 * false if there is none. */
static bool choose_way(Selection *selection, uint32_t from, uint32_t to)
{
    const Finding *finding = selection->finding;
    g_autofree uint32_t *costs = g_new(uint32_t, to + 1);
    for (uint32_t index = 0; index <= to; index++) {
        const FoundEvent *event = found_event(finding, index);
        uint32_t along = event->previous == NO_INDEX ? NO_INDEX : costs[event->previous];
        uint32_t across = event->source == NO_INDEX ? NO_INDEX : costs[event->source];
        costs[index] = index == from ? 0 : across < along ? MIN(across + 1, along) : along;
    }
    for (uint32_t index = to; costs[to] != NO_INDEX && index != from;) {
        const FoundEvent *event = found_event(finding, index);
        bool goes_along = event->previous != NO_INDEX && costs[event->previous] == costs[index];
        if (!goes_along)
            choose(selection, index);
        index = goes_along ? event->previous : event->source;
    }
    return costs[to] != NO_INDEX;
}

/* For each site, its last event that is a fence, or an end of an edge between threads. */
static void choose_at_sites(Selection *selection, const GArray *missing)
{
    const Finding *finding = selection->finding;
    for (unsigned i = 0; i < missing->len; i++) {
        const LineSite *site = g_array_index(missing, Rewriting, i).site;
        uint32_t best = NO_INDEX, any = NO_INDEX;
        bool is_shown = false;
        for (uint32_t index = 0; index < finding->events->len; index++) {
            const FoundEvent *event = found_event(finding, index);
            const FoundEvent *source =
                event->source == NO_INDEX ? NULL : found_event(finding, event->source);
            is_shown |= event->action.site == site && selection->is_chosen[index];
            any = event->action.site == site ? index : any;
            if (source && source->thread != event->thread && source->thread != NO_INDEX &&
                (event->action.site == site || source->action.site == site))
                best = index;
        }
        if (!is_shown)
            choose(selection, best == NO_INDEX ? any : best);
    }
}

static void choose_rounds(Selection *selection)
{
    const Finding *finding = selection->finding;
    for (uint32_t number = 0; number < finding->threads->len; number++) {
        const FoundThread *thread = found_thread(finding, number);
        for (uint32_t index = thread->last; index != NO_INDEX && index >= thread->round_start;
             index = found_event(finding, index)->previous)
            choose(selection, index);
    }
    for (uint32_t index = finding->first;
         index < finding->events->len && index - finding->first < EVENTS_OF_LIVELOCK; index++)
        choose(selection, index);
}

bool *events_that_matter(const Finding *finding, const GArray *missing)
{
    g_autoptr(GArray) chosen = g_array_new(false, false, sizeof(uint32_t));
    Selection selection = {finding, g_new0(bool, finding->events->len + 1), chosen};
    choose_faulty(&selection);
    bool is_explained =
        finding->second != NO_INDEX && choose_way(&selection, MIN(finding->first, finding->second),
                                                  MAX(finding->first, finding->second));
    if (finding->kind == FINDING_HANG || finding->kind == FINDING_LIVELOCK)
        choose_rounds(&selection);
    else if (!is_explained)
        choose_reads(&selection, finding->first,
                     finding->second == NO_INDEX ? READS_OF_FAILURE : 1);
    if (!is_explained && finding->second != NO_INDEX)
        choose_reads(&selection, finding->second, 1);
    choose_at_sites(&selection, missing);
    for (uint32_t index = 0; index < finding->events->len; index++) {
        const FoundEvent *event = found_event(finding, index);
        if (event->action.is_postponed && event->action.kind == ACTION_READ) {
            choose(&selection, index);
            choose(&selection, found_event(finding, event->previous)->previous);
        }
    }
    for (unsigned i = 0; !is_explained && i < chosen->len && chosen->len < ENOUGH_EVENTS; i++) {
        const FoundEvent *event = found_event(finding, g_array_index(chosen, uint32_t, i));
        if (event->action.kind == ACTION_WRITE && !event->action.is_update)
            choose_reads(&selection, event->previous, READS_OF_WRITE);
    }
    return selection.is_chosen;
}
