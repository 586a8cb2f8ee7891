/* A write that is added after a read may still be what that read takes. The events that were added
 * between them, and that the write does not depend on, are then deleted. Many histories would give
 * the same result, so it is done only from the one in which all of those are latest. */
#include "explore/search/searcher.h"

/* The events on which the revisiting write depends directly. Each may be NO_INDEX. */
typedef struct {
    uint32_t previous;
    uint32_t twin;
} Causes;

static Causes causes_of_next(const History *history, const ThreadHistory *thread)
{
    return (Causes){thread->last, history_next_twin(history, thread)};
}

static inline bool is_needed(const History *history, uint32_t event, Causes causes)
{
    return history_depends(history, causes.previous, event) ||
           history_depends(history, causes.twin, event);
}

static bool was_there(const History *history, uint32_t event, uint32_t stamp, Causes causes)
{
    return history->events[event].stamp <= stamp || is_needed(history, event, causes);
}

/* Whether the event is as it would be if it were added again, with what the write depends on. */
static bool is_latest(const History *history, uint32_t index, Causes causes)
{
    const HistoryEvent *event = &history->events[index];
    if (event->variant || event->has_revisited)
        return false;
    if (event->kind != ACTION_READ && event->kind != ACTION_WRITE)
        return true;
    uint32_t write = event->kind == ACTION_READ ? event->source : index;
    const LocationHistory *here = history_at(history, event->location);
    for (uint32_t later = history->events[write].position + 1; later < here->write_count; later++) {
        if (was_there(history, here->writes[later], event->stamp, causes))
            return false;
    }
    return was_there(history, write, event->stamp, causes);
}

/* No read with this stamp or a lower one can be revisited. Stamps below `least` do not matter. */
static uint32_t find_barrier(const History *history, Causes causes, uint32_t least)
{
    uint32_t barrier = least - 1;
    for (uint32_t index = history->count; index-- > 0;) {
        const HistoryEvent *event = &history->events[index];
        if (event->stamp <= barrier && event->before && !event->was_revisited)
            break;
        if (event->stamp > barrier && !is_needed(history, index, causes) &&
            !is_latest(history, index, causes))
            barrier = event->stamp;
    }
    return barrier;
}

/* An update that has read the same write as the thread's, and so must be deleted; or NO_INDEX. */
static uint32_t find_rival(const Searcher *searcher, const ThreadHistory *thread)
{
    const History *history = searcher->history;
    if (!thread->state->action.is_update || !searcher->facts.updates_are_atomic)
        return NO_INDEX;
    uint32_t source = history->events[thread->last].source;
    const LocationHistory *here = history_at(history, thread->state->action.location);
    uint32_t position = history->events[source].position + 1;
    const HistoryEvent *next =
        position < here->write_count ? &history->events[here->writes[position]] : NULL;
    return next && event_is_update_write(next) && history->events[next->previous].source == source
               ? here->writes[position]
               : NO_INDEX;
}

void list_revisits(Searcher *searcher, const ThreadHistory *thread)
{
    const History *history = searcher->history;
    EventStack *pending = &searcher->pending;
    Causes causes = causes_of_next(history, thread);
    uint32_t rival = find_rival(searcher, thread);
    if (rival != NO_INDEX && is_needed(history, rival, causes))
        return;
    uint32_t end = rival == NO_INDEX ? UINT32_MAX : history->events[rival].stamp;
    uint32_t first = pending->count, least = UINT32_MAX;
    for (uint32_t index = history_at(history, thread->state->action.location)->last;
         index != NO_INDEX; index = history->events[index].previous_here) {
        const HistoryEvent *read = &history->events[index];
        if (read->kind == ACTION_READ && read->stamp < end && !is_needed(history, index, causes)) {
            *event_stack_grow(pending) = (HistoryEvent){.source = index};
            least = MIN(least, read->stamp);
        }
    }
    uint32_t barrier = pending->count > first ? find_barrier(history, causes, least) : 0;
    uint32_t kept = first;
    for (uint32_t i = first; i < pending->count; i++) {
        if (history->events[pending->events[i].source].stamp > barrier)
            pending->events[kept++].source = pending->events[i].source;
    }
    pending->count = kept;
}

typedef struct {
    uint32_t read;
    uint32_t stamp;
    Causes causes;
    /* The events from `first` up to `end` lie among the pending ones, from `saved` on. */
    uint32_t first;
    uint32_t end;
    uint32_t saved;
} Deletion;

static bool is_kept(const History *history, const Deletion *deletion, uint32_t event)
{
    return event != deletion->read && was_there(history, event, deletion->stamp, deletion->causes);
}

/* The write that a kept one will come just after, among those that are pushed before it. */
static uint32_t find_predecessor(const History *history, const Deletion *deletion, uint32_t index)
{
    const HistoryEvent *write = &history->events[index];
    const uint32_t *earlier = history_at(history, write->location)->writes + write->position - 1;
    while (*earlier > index || !is_kept(history, deletion, *earlier))
        earlier--;
    return *earlier;
}

static uint32_t renumber(const Searcher *searcher, const Deletion *deletion, uint32_t event)
{
    return event == NO_INDEX || event < deletion->first ? event : searcher->renumbered[event];
}

static void delete_events(Searcher *searcher, Deletion *deletion)
{
    History *history = searcher->history;
    EventStack *pending = &searcher->pending;
    deletion->first = deletion->read;
    for (uint32_t index = deletion->read;
         history->events[deletion->read].was_revisited && index-- > 0;)
        deletion->first = is_kept(history, deletion, index) ? deletion->first : index;
    deletion->end = history->count;
    deletion->saved = pending->count;
    for (uint32_t index = deletion->first, next = index; index < deletion->end; index++) {
        const HistoryEvent *event = &history->events[index];
        bool stays = is_kept(history, deletion, index);
        searcher->renumbered[index] = stays ? next++ : NO_INDEX;
        if (stays && event->kind == ACTION_WRITE && event->before)
            searcher->predecessors[index] = find_predecessor(history, deletion, index);
        event_stack_grow(pending);
    }
    HistoryEvent *saved = pending->events + deletion->saved - deletion->first;
    while (history->count > deletion->first) {
        saved[history->count - 1] = history->events[history->count - 1];
        history_pop(history);
    }
    for (uint32_t index = deletion->first; index < deletion->end; index++) {
        if (searcher->renumbered[index] == NO_INDEX)
            continue;
        HistoryEvent event = saved[index];
        event.source = renumber(searcher, deletion, event.source);
        event.round_start = renumber(searcher, deletion, event.round_start);
        if (event.kind == ACTION_WRITE && event.before)
            event.position =
                history->events[renumber(searcher, deletion, searcher->predecessors[index])]
                    .position +
                1;
        history_push(history, &event);
    }
}

static void restore_events(Searcher *searcher, const Deletion *deletion)
{
    history_pop_to(searcher->history, deletion->first);
    for (uint32_t i = 0; i < deletion->end - deletion->first; i++)
        history_push(searcher->history, &searcher->pending.events[deletion->saved + i]);
    searcher->pending.count = deletion->saved;
}

/* For each pending write from `first` on, lists the reads of it. A read's `position` says where its
 * write is. */
static void pair_with_read(Searcher *searcher, uint32_t first, uint32_t reader, uint32_t stamp)
{
    History *history = searcher->history;
    EventStack *pending = &searcher->pending;
    uint32_t end = pending->count;
    for (uint32_t i = first; i < end; i++) {
        pending->events[i].stamp = searcher->next_stamp;
        pending->events[i].has_revisited = true;
        history_push(history, &pending->events[i]);
        uint32_t reads = pending->count;
        list_source(searcher, &history->threads[reader], history->count - 1);
        for (; reads < pending->count; reads++) {
            pending->events[reads].stamp = stamp;
            pending->events[reads].was_revisited = true;
            pending->events[reads].position = i;
        }
        history_pop(history);
    }
}

void revisit(Searcher *searcher, uint32_t writer, uint32_t read)
{
    History *history = searcher->history;
    EventStack *pending = &searcher->pending;
    uint32_t reader = history->events[read].thread;
    Deletion deletion = {read, history->events[read].stamp,
                         causes_of_next(history, &history->threads[writer])};
    delete_events(searcher, &deletion);

    uint32_t first = pending->count, base = history->count;
    list_places(searcher, &history->threads[writer]);
    uint32_t first_read = pending->count;
    pair_with_read(searcher, first, reader, deletion.stamp);
    uint32_t count = searcher->is_over ? 0 : pending->count - first_read;
    searcher->next_stamp++;
    for (uint32_t i = fork_first(searcher, count); i != NO_INDEX; i = fork_next(searcher, count)) {
        uint32_t way = first_read + i;
        history_push(history, &pending->events[pending->events[way].position]);
        if (inspect_top(searcher)) {
            history_push(history, &pending->events[way]);
            if (inspect_top(searcher))
                search_onwards(searcher);
        }
        history_pop_to(history, base);
    }
    searcher->next_stamp--;
    restore_events(searcher, &deletion);
}
