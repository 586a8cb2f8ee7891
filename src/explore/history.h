/* history.h: the execution in hand, as a stack of events.
 *
 * An event comes after its predecessor in program order and after the write that it reads, so each
 * one that is pushed has no successor in either. Events are numbered from the bottom. */
#pragma once

#include "base/limits.h"
#include "base/matrix.h"
#include "explore/run/states.h"

#define NO_INDEX UINT32_MAX

/* A push may add an initial write, and an update's write is never put off. */
enum { HISTORY_CAPACITY = MAX_EXECUTION_EVENTS + WORD_BITS };
enum { HISTORY_WORDS = 2 * (HISTORY_CAPACITY / (2 * WORD_BITS) + 1) };

typedef struct {
    /* NULL for an initial write. */
    ThreadState *before;
    ThreadState *after;
    const MemoryLocation *location;
    /* What is read or written. */
    const Datum *value;
    /* The write that a read takes its value from. */
    uint32_t source;
    /* A write's place in coherence. Pushing it moves those from that place on up by one. */
    uint32_t position;
    /* The order in which the search added them. It differs from their numbers only for a read that
     * was revisited, which keeps its stamp and moves to after its new source. */
    uint32_t stamp;
    /* If the thread has just ended an idle round of a loop, and so waits: its first event. */
    uint32_t round_start;
    uint8_t kind;
    uint8_t class;
    uint8_t variant;
    bool was_revisited;
    bool has_revisited;
    /* It starts a twin of the thread that the previous event started. symmetry.c has the terms. */
    bool starts_twin;

    /* Pushing sets the rest. The previous event of the thread, and that of the location. */
    uint32_t thread;
    uint32_t previous;
    uint32_t previous_here;
    /* If its thread was like its elder twin so far: that one's event, and whether it still is. */
    uint32_t twin;
    bool is_like_twin;
} HistoryEvent;

typedef struct {
    /* In coherence order, from the initial one. */
    uint32_t *writes;
    uint32_t write_count;
    uint32_t capacity;
    uint32_t last;
    uint32_t plain_count;
} LocationHistory;

typedef struct {
    const ThreadIdentity *identity;
    ThreadState *first;
    /* Where it is now, and whether it waits there. */
    ThreadState *state;
    bool waits;
    uint32_t last;
    /* The set of its events, without its choices. */
    uint64_t *events;
    /* The id of its elder twin, or NO_INDEX. */
    uint32_t elder;
} ThreadHistory;

typedef struct {
    StateCache *states;
    HistoryEvent *events;
    uint32_t count;
    /* By id, and zeroed or empty for those that the execution lacks. */
    LocationHistory *locations;
    uint32_t location_capacity;
    ThreadHistory *threads;
    uint32_t thread_capacity;
    /* The ids of the threads that have been started, in the order of their identities. */
    uint32_t *started;
    uint32_t started_count;
    /* How many threads are between the two halves of an update. */
    uint32_t open_updates;
    /* For each event, the set of those that reach it by program order and reads-from, and itself.
     */
    uint64_t *prefixes;
    /* The same, but also from an event to its younger twin. One table until there are twins. */
    uint64_t *dependencies;
    /* The classes that are not atomic accesses of system scope. The caller keeps it up to date. */
    uint64_t plain_classes;
    /* The least that `count` has been since the checker last looked. */
    uint32_t intact;
} History;

/* Borrows the cache. It starts with no events, and the first thread. */
History *history_new(StateCache *states, const ThreadIdentity *first_thread);
void history_free(History *history);

void history_push(History *history, const HistoryEvent *pushed);
/* The same, for an event that only the checker will look at: it gets no prefix. */
void history_try(History *history, const HistoryEvent *pushed);
void history_pop(History *history);
/* Pushes the initial write, unless the location has one. */
LocationHistory *history_open_location(History *history, const MemoryLocation *location);

static inline void history_pop_to(History *history, uint32_t count)
{
    while (history->count > count)
        history_pop(history);
}

static inline LocationHistory *history_at(const History *history, const MemoryLocation *location)
{
    return &history->locations[location->id];
}

/* The last event at the lifetime of the location's allocation: its making or its freeing. */
static inline uint32_t history_lifetime(const History *history, const MemoryLocation *location)
{
    const MemoryLocation *lifetime = location->allocation->lifetime;
    return lifetime && lifetime->id < history->location_capacity
               ? history_at(history, lifetime)->last
               : NO_INDEX;
}

/* A table with a set for each event holds only events up to that one, so it is a triangle. */
static inline size_t triangle_offset(uint32_t event)
{
    size_t block = event / WORD_BITS;
    return (block + 1) * (WORD_BITS / 2 * block + event % WORD_BITS);
}

static inline bool bit_has(const uint64_t *set, uint32_t member)
{
    return set[member / WORD_BITS] >> member % WORD_BITS & 1;
}

static inline void bit_add(uint64_t *set, uint32_t member)
{
    set[member / WORD_BITS] |= UINT64_C(1) << member % WORD_BITS;
}

static inline void bit_remove(uint64_t *set, uint32_t member)
{
    set[member / WORD_BITS] &= ~(UINT64_C(1) << member % WORD_BITS);
}

static inline bool history_reaches(const History *history, uint32_t from, uint32_t to)
{
    return from <= to && to != NO_INDEX && bit_has(history->prefixes + triangle_offset(to), from);
}

static inline bool history_depends(const History *history, uint32_t event, uint32_t on)
{
    return on <= event && event != NO_INDEX &&
           bit_has(history->dependencies + triangle_offset(event), on);
}

static inline bool thread_is_like_elder(const History *history, const ThreadHistory *thread)
{
    return thread->elder != NO_INDEX &&
           (thread->last == NO_INDEX || history->events[thread->last].is_like_twin);
}

/* What the `twin` of the thread's next event would be. NO_INDEX also if the elder is not so far. */
uint32_t history_next_twin(const History *history, const ThreadHistory *thread);

static inline bool event_is_update_write(const HistoryEvent *event)
{
    return event->before && event->before->action.is_update;
}
