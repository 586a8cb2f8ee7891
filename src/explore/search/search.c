/* The search of Kokologiannakis, Marmanis, Gladstein and Vafeiadis, "Truly stateless, optimal
 * dynamic partial order reduction", POPL 2022. A read takes each write that there is so far. A
 * write takes each place in coherence, and may also revisit an earlier read, which revisit.c does.
 */
#include "explore/search/searcher.h"

/* Of remembered states, for all the searchers together. */
enum { CACHE_BYTES = 64 << 20, LEAST_CACHE_BYTES = 4 << 20 };

/* Every state that a frame of the search holds is also in the history or among the pending events.
 */
static void limit_cache(Searcher *searcher)
{
    if (state_cache_bytes(searcher->states) <
        MAX(CACHE_BYTES / searcher->options->jobs, LEAST_CACHE_BYTES))
        return;
    const History *history = searcher->history;
    for (uint32_t i = 0; i < history->count + searcher->pending.count; i++) {
        const HistoryEvent *event = i < history->count
                                        ? &history->events[i]
                                        : &searcher->pending.events[i - history->count];
        state_mark(event->before);
        state_mark(event->after);
    }
    state_cache_sweep(searcher->states);
}

static void list_choices(Searcher *searcher, const ThreadHistory *thread)
{
    const Action *action = &thread->state->action;
    unsigned count = action->kind == ACTION_CHOOSE ? action->choices : 1;
    count += action->may_be_spurious && may_fail_spuriously(searcher->history, thread);
    for (unsigned variant = 0; variant < count; variant++)
        event_prepare(searcher, thread, NO_INDEX, variant, event_stack_grow(&searcher->pending));
}

static void list_ways(Searcher *searcher, const ThreadHistory *thread)
{
    const Action *action = &thread->state->action;
    if (MAX(action->class, action->load_class) >= searcher->facts.class_count)
        searcher_renew_checker(searcher);
    if (searcher->is_over)
        return;
    if (action->location)
        history_open_location(searcher->history, action->location);
    if (action->kind == ACTION_READ) {
        list_sources(searcher, thread);
    } else if (action->kind == ACTION_WRITE) {
        list_places(searcher, thread);
        list_revisits(searcher, thread);
    } else {
        list_choices(searcher, thread);
    }
}

static bool add(Searcher *searcher, HistoryEvent *event)
{
    event->stamp = searcher->next_stamp++;
    history_push(searcher->history, event);
    return inspect_top(searcher);
}

/* Returns true if there was just one way on, which has then been taken. */
static bool advance(Searcher *searcher, const ThreadHistory *thread)
{
    EventStack *pending = &searcher->pending;
    uint32_t first = pending->count, id = thread->identity->id;
    list_ways(searcher, thread);
    uint32_t count = searcher->is_over ? 0 : pending->count - first;
    if (count == 1 && pending->events[first].before) {
        pending->count = first;
        return add(searcher, &pending->events[first]);
    }
    for (uint32_t i = fork_first(searcher, count); i != NO_INDEX; i = fork_next(searcher, count)) {
        HistoryEvent *way = &pending->events[first + i];
        if (!way->before) {
            revisit(searcher, id, way->source);
            continue;
        }
        if (add(searcher, way))
            search_onwards(searcher);
        history_pop(searcher->history);
        searcher->next_stamp--;
    }
    pending->count = first;
    return false;
}

/* How many of the thread's rounds, from the state that it is in and back to it, read and wrote just
 * what the last one did. A loop whose index lies in shared memory has no two alike. */
static unsigned count_like_rounds(const History *history, const ThreadHistory *thread)
{
    uint64_t hash = 0, last = 0;
    unsigned count = 0;
    for (uint32_t index = thread->last; index != NO_INDEX;
         index = history->events[index].previous) {
        const HistoryEvent *event = &history->events[index];
        hash = hash_step(hash + 1, (uint64_t)event->value->bits);
        if (event->before->core == thread->state->core) {
            last = count ? last : hash;
            count += hash == last;
            hash = 0;
        }
    }
    return count;
}

static bool is_within_limits(Searcher *searcher, const ThreadHistory *thread)
{
    if (thread->state->action.is_update)
        return true;
    /* Each look goes through all the rounds so far, so they become rarer. */
    unsigned uses = searcher->options->run.unroll == NO_UNROLL ? thread->state->core->uses : 0;
    bool looks = uses && (uses <= MAX_REPETITIONS || !(uses & (uses - 1)));
    if (looks && !inspect_repetition(searcher, thread))
        return false;
    if (searcher->history->count < MAX_EXECUTION_EVENTS &&
        !(looks && uses >= MAX_REPETITIONS &&
          count_like_rounds(searcher->history, thread) >= MAX_REPETITIONS / 2))
        return true;
    inspect_overflow(searcher, thread);
    return false;
}

void search_onwards(Searcher *searcher)
{
    uint32_t count = searcher->history->count, stamp = searcher->next_stamp;
    for (bool goes_on = true; goes_on;) {
        limit_cache(searcher);
        const ThreadHistory *thread = schedule(searcher);
        if (!thread)
            inspect_end(searcher);
        goes_on = thread && is_within_limits(searcher, thread) && advance(searcher, thread);
    }
    history_pop_to(searcher->history, count);
    searcher->next_stamp = stamp;
}
