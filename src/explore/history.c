#include "explore/history.h"

#include <string.h>

static void start_thread(History *history, const ThreadIdentity *identity, uint32_t elder)
{
    if (identity->id >= history->thread_capacity) {
        uint32_t capacity = 2 * identity->id + 8;
        history->threads = g_renew(ThreadHistory, history->threads, capacity);
        history->started = g_renew(uint32_t, history->started, capacity);
        for (; history->thread_capacity < capacity; history->thread_capacity++)
            history->threads[history->thread_capacity] = (ThreadHistory){.last = NO_INDEX};
    }
    ThreadHistory *thread = &history->threads[identity->id];
    if (!thread->identity) {
        thread->identity = identity;
        thread->state = thread->first = state_first(history->states, identity);
        thread->events = g_new0(uint64_t, HISTORY_WORDS);
    }
    thread->elder = elder;
    uint32_t place = history->started_count++;
    for (; place > 0 && thread_identity_compare(
                            history->threads[history->started[place - 1]].identity, identity) > 0;
         place--)
        history->started[place] = history->started[place - 1];
    history->started[place] = identity->id;
}

static void unstart_thread(History *history, const ThreadIdentity *identity)
{
    uint32_t place = --history->started_count;
    while (history->started[place] != identity->id)
        place--;
    for (; place < history->started_count; place++)
        history->started[place] = history->started[place + 1];
}

/* The tables have their full size from the start, since pages that are not touched cost nothing. */
History *history_new(StateCache *states, const ThreadIdentity *first_thread)
{
    History *history = g_new(History, 1);
    *history = (History){states, g_new(HistoryEvent, HISTORY_CAPACITY),
                         .prefixes = g_new(uint64_t, triangle_offset(HISTORY_CAPACITY))};
    history->dependencies = history->prefixes;
    start_thread(history, first_thread, NO_INDEX);
    return history;
}

void history_free(History *history)
{
    for (uint32_t i = 0; i < history->location_capacity; i++)
        g_free(history->locations[i].writes);
    for (uint32_t i = 0; i < history->thread_capacity; i++)
        g_free(history->threads[i].events);
    g_free(history->locations);
    g_free(history->threads);
    g_free(history->started);
    if (history->dependencies != history->prefixes)
        g_free(history->dependencies);
    g_free(history->prefixes);
    g_free(history->events);
    g_free(history);
}

LocationHistory *history_open_location(History *history, const MemoryLocation *location)
{
    if (location->id >= history->location_capacity) {
        uint32_t capacity = 2 * location->id + 16;
        history->locations = g_renew(LocationHistory, history->locations, capacity);
        for (; history->location_capacity < capacity; history->location_capacity++)
            history->locations[history->location_capacity] = (LocationHistory){.last = NO_INDEX};
    }
    LocationHistory *here = history_at(history, location);
    if (!here->write_count && location->bytes)
        history_push(history, &(HistoryEvent){.location = location,
                                              .value = &location->initial,
                                              .source = NO_INDEX,
                                              .round_start = NO_INDEX,
                                              .kind = ACTION_WRITE,
                                              .class = CLASS_INITIAL});
    return here;
}

static void insert_write(History *history, LocationHistory *here, uint32_t index)
{
    if (here->write_count == here->capacity) {
        here->capacity = 2 * here->capacity + 4;
        here->writes = g_renew(uint32_t, here->writes, here->capacity);
    }
    uint32_t position = here->write_count++;
    for (; position > history->events[index].position; position--) {
        here->writes[position] = here->writes[position - 1];
        history->events[here->writes[position]].position = position;
    }
    here->writes[position] = index;
}

static void remove_write(History *history, LocationHistory *here, uint32_t position)
{
    for (here->write_count--; position < here->write_count; position++) {
        here->writes[position] = here->writes[position + 1];
        history->events[here->writes[position]].position = position;
    }
}

static void find_prefix(uint64_t *table, const HistoryEvent *event, uint32_t index)
{
    uint64_t *prefix = table + triangle_offset(index);
    const uint64_t *own = table + triangle_offset(event->previous + (event->previous == NO_INDEX));
    const uint64_t *read = table + triangle_offset(event->source + (event->source == NO_INDEX));
    uint32_t own_words = event->previous == NO_INDEX ? 0 : event->previous / WORD_BITS + 1;
    uint32_t read_words = event->source == NO_INDEX ? 0 : event->source / WORD_BITS + 1;
    for (uint32_t word = 0; word <= index / WORD_BITS; word++)
        prefix[word] = (word < own_words ? own[word] : 0) | (word < read_words ? read[word] : 0);
    bit_add(prefix, index);
}

/* The event that follows `previous` in the thread, which is its first for NO_INDEX. */
static uint32_t find_successor(const History *history, uint32_t thread, uint32_t previous)
{
    uint32_t later = NO_INDEX;
    for (uint32_t index = history->threads[thread].last; index != previous;
         index = history->events[index].previous)
        later = index;
    return later;
}

uint32_t history_next_twin(const History *history, const ThreadHistory *thread)
{
    if (!thread_is_like_elder(history, thread))
        return NO_INDEX;
    return find_successor(history, thread->elder,
                          thread->last == NO_INDEX ? NO_INDEX : history->events[thread->last].twin);
}

/* An update counts as one event, so that no revisit keeps half of it for the sake of a twin. */
static void find_dependencies(History *history, uint32_t index)
{
    const HistoryEvent *event = &history->events[index];
    find_prefix(history->dependencies, event, index);
    uint32_t twin = event->twin;
    if (twin == NO_INDEX)
        return;
    if (history->events[twin].after->action.is_update)
        twin = find_successor(history, history->events[twin].thread, twin);
    for (uint32_t word = 0; word <= twin / WORD_BITS; word++)
        history->dependencies[triangle_offset(index) + word] |=
            history->dependencies[triangle_offset(twin) + word];
}

static bool is_in_own_memory(const HistoryEvent *event)
{
    return !event->location || event->location->allocation->thread == event->thread;
}

/* No other thread has the address of a twin's own memory before that has written elsewhere. */
static void compare_with_twin(const History *history, HistoryEvent *event, uint32_t index)
{
    const HistoryEvent *events = history->events, *twin = &events[index];
    event->twin = index;
    if (event->variant != twin->variant || event->kind != twin->kind)
        return;
    if (!is_in_own_memory(event) || !is_in_own_memory(twin))
        event->is_like_twin = event->kind == ACTION_READ && event->source == twin->source;
    else
        event->is_like_twin =
            event->kind != ACTION_READ || event->previous == NO_INDEX ||
            events[event->source].twin == (events[twin->source].before ? twin->source : NO_INDEX);
}

static uint32_t find_elder(History *history, const HistoryEvent *spawn)
{
    if (!spawn->starts_twin)
        return NO_INDEX;
    if (history->dependencies == history->prefixes)
        history->dependencies =
            memcpy(g_new(uint64_t, triangle_offset(HISTORY_CAPACITY)), history->prefixes,
                   triangle_offset(history->count) * sizeof(uint64_t));
    return history->events[spawn->previous].before->action.other->id;
}

void history_try(History *history, const HistoryEvent *pushed)
{
    uint32_t index = history->count++;
    HistoryEvent *event = &history->events[index];
    *event = *pushed;
    event->thread = event->previous = event->previous_here = event->twin = NO_INDEX;
    event->is_like_twin = false;
    if (event->before) {
        ThreadHistory *thread = &history->threads[event->before->thread];
        event->thread = event->before->thread;
        event->previous = thread->last;
        if (thread_is_like_elder(history, thread))
            compare_with_twin(history, event, history_next_twin(history, thread));
        thread->last = index;
        thread->state = event->after;
        thread->waits = event->round_start != NO_INDEX;
        if (event->class != CLASS_UNSEEN)
            bit_add(thread->events, index);
        event->before->core->uses++;
        history->open_updates += event->after->action.is_update - event->before->action.is_update;
        if (event->before->action.purpose == PURPOSE_SPAWN)
            start_thread(history, event->before->action.other, find_elder(history, event));
    }
    if (event->location) {
        LocationHistory *here = history_at(history, event->location);
        event->previous_here = here->last;
        here->last = index;
        here->plain_count += history->plain_classes >> event->class & 1;
        if (event->kind == ACTION_WRITE)
            insert_write(history, here, index);
    }
}

void history_push(History *history, const HistoryEvent *pushed)
{
    uint32_t index = history->count;
    history_try(history, pushed);
    find_prefix(history->prefixes, &history->events[index], index);
    if (history->dependencies != history->prefixes)
        find_dependencies(history, index);
}

void history_pop(History *history)
{
    uint32_t index = --history->count;
    const HistoryEvent *event = &history->events[index];
    history->intact = MIN(history->intact, index);
    if (event->before) {
        ThreadHistory *thread = &history->threads[event->thread];
        thread->last = event->previous;
        thread->state = event->before;
        thread->waits = false;
        bit_remove(thread->events, index);
        event->before->core->uses--;
        history->open_updates -= event->after->action.is_update - event->before->action.is_update;
        if (event->before->action.purpose == PURPOSE_SPAWN)
            unstart_thread(history, event->before->action.other);
    }
    if (event->location) {
        LocationHistory *here = history_at(history, event->location);
        here->last = event->previous_here;
        here->plain_count -= history->plain_classes >> event->class & 1;
        if (event->kind == ACTION_WRITE)
            remove_write(history, here, event->position);
    }
}
