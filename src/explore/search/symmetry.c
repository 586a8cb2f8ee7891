/* Twins are threads that one parent starts, one straight after the other, with the same function
 * and argument. Permuting them turns an execution into another with the same faults, so only some
 * of the orders are explored: see Kokologiannakis, Marmanis and Vafeiadis, "SPORE: combining
 * symmetry and partial order reduction", PLDI 2024.
 *
 * While a thread has done just what its elder twin did, each of its events depends on the elder's.
 * At the first event in which they differ, the younger takes the later place in coherence.
 *
 * Every execution has a permutation of that form. Merge the events in which twins agree, take any
 * order of the result that extends po | rf, and let the twins part in that order: then the new
 * dependencies make no cycle. Swap two neighbours that part against coherence until none can be
 * swapped. Those that cannot are the pairs in which the elder leads to the younger's source, so
 * such a pair is allowed. */
#include "explore/search/searcher.h"

bool symmetry_starts_twin(const Searcher *searcher, const ThreadHistory *parent)
{
    const Action *spawn = &parent->state->action;
    if (!searcher->options->uses_symmetry || !searcher->facts.updates_are_atomic ||
        parent->last == NO_INDEX)
        return false;
    const Action *previous = &searcher->history->events[parent->last].before->action;
    return previous->purpose == PURPOSE_SPAWN && datum_equal(&previous->value, &spawn->value) &&
           registry_assume_anonymous(searcher->registry, previous->other->id) &&
           registry_assume_anonymous(searcher->registry, spawn->other->id);
}

/* The elder's access, if the thread's next one is to the same location; or NULL. */
static const HistoryEvent *rival_twin(const History *history, const ThreadHistory *thread)
{
    uint32_t index = history_next_twin(history, thread);
    const HistoryEvent *twin = index == NO_INDEX ? NULL : &history->events[index];
    return twin && twin->location == thread->state->action.location &&
                   twin->kind == thread->state->action.kind
               ? twin
               : NULL;
}

bool symmetry_allows_source(const History *history, const ThreadHistory *thread, uint32_t source)
{
    const HistoryEvent *events = history->events, *twin = rival_twin(history, thread);
    if (!twin || events[source].position >= events[twin->source].position)
        return true;
    while (twin->is_like_twin)
        twin = &events[twin->twin];
    return history_depends(history, source, (uint32_t)(twin - events));
}

uint32_t symmetry_first_place(const History *history, const ThreadHistory *thread)
{
    const HistoryEvent *twin = rival_twin(history, thread);
    return twin ? twin->position + 1 : 1;
}

bool symmetry_holds_back(Searcher *searcher, const ThreadHistory *thread)
{
    if (history_next_twin(searcher->history, thread) != NO_INDEX)
        return false;
    /* Their addresses need not be aligned alike, so it is checked that the elder will catch up. */
    const ThreadHistory *elder = &searcher->history->threads[thread->elder];
    if (elder->waits || elder->state->action.op != thread->state->action.op ||
        elder->state->action.kind != thread->state->action.kind)
        registry_identify(searcher->registry, thread->identity->id);
    return true;
}

static const ThreadHistory *younger_twin(const History *history, const ThreadHistory *thread)
{
    for (uint32_t i = 0; i < history->started_count; i++) {
        if (history->threads[history->started[i]].elder == thread->identity->id)
            return &history->threads[history->started[i]];
    }
    return NULL;
}

static bool joins(const ThreadState *state, uint32_t thread)
{
    return state->action.purpose == PURPOSE_JOIN && state->action.other->id == thread;
}

/* Whether it goes on to join the eldest and then each of its twins, and ignores their results. */
static bool joins_all(Searcher *searcher, ThreadState *state, const ThreadHistory *eldest)
{
    static const Datum ones = {UINT64_MAX}, unknown = {0, UINT64_MAX};
    for (const ThreadHistory *twin = eldest; twin; twin = younger_twin(searcher->history, twin)) {
        if (!joins(state, twin->identity->id))
            return false;
        ThreadState *after = state_after(searcher->states, state, &ones, 0);
        if (after != state_after(searcher->states, state, &unknown, 0))
            return false;
        state = after;
    }
    return true;
}

/* It looks ahead, because the first join may only be passed in an order that is not explored. */
void symmetry_inspect_join(Searcher *searcher, const HistoryEvent *event)
{
    const History *history = searcher->history;
    const ThreadIdentity *other = event->after->action.other;
    if (other->id >= history->thread_capacity || !history->threads[other->id].identity)
        return;
    const ThreadHistory *joined = &history->threads[other->id];
    bool is_harmless = joined->elder != NO_INDEX ? joins(event->before, joined->elder)
                                                 : !younger_twin(history, joined) ||
                                                       (other->parent->id == event->thread &&
                                                        joins_all(searcher, event->after, joined));
    if (!is_harmless)
        registry_identify(searcher->registry, other->id);
}
