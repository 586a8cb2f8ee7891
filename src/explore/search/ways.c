/* The ways in which one event can be added: the writes that a read may take, and the places in
 * coherence that a write may have. The latest always comes first, and needs no check. */
#include "explore/search/searcher.h"

static bool is_allowed(Searcher *searcher, const HistoryEvent *event, Edges edges)
{
    history_try(searcher->history, event);
    bool is_allowed = checker_allows_top(searcher->checker, edges);
    history_pop(searcher->history);
    return is_allowed;
}

/* A read that blocks on an old write can never be revisited or deleted, so all that lies beyond it
 * is blocked and is no hang. Only its own race could be new. */
static void inspect_vain_read(Searcher *searcher, const HistoryEvent *event)
{
    if (searcher->is_over || searcher->facts.defers_axioms || event->variant ||
        !may_race(searcher, event))
        return;
    history_push(searcher->history, event);
    if (checker_allows_top(searcher->checker, EDGES_ALL))
        inspect_top(searcher);
    history_pop(searcher->history);
}

/* A compare-exchange has one class if it succeeds and another if it fails. */
static bool is_too_old(Searcher *searcher, const HistoryEvent *event)
{
    const Action *action = &event->before->action;
    if (is_allowed(searcher, event, EDGES_OUTWARD))
        return false;
    HistoryEvent other = *event;
    other.class = event->class == action->class ? action->load_class : action->class;
    return action->op->kind != CODE_COMPARE_EXCHANGE ||
           !is_allowed(searcher, &other, EDGES_OUTWARD);
}

/* Returns false if neither this write nor any before it can be read. `age` is how many writes
 * follow it. The last but one is often too old, so that is asked first; an earlier one that is
 * reached is more often allowed, which settles both questions. */
static bool try_source(Searcher *searcher, const ThreadHistory *thread, uint32_t source,
                       uint32_t age)
{
    bool is_latest = !age, is_initial = !searcher->history->events[source].position;
    bool asks_age_first = age == 1 && !is_initial;
    if (thread->elder != NO_INDEX && !symmetry_allows_source(searcher->history, thread, source))
        return true;
    for (unsigned variant = 0, variants = 1; variant < variants; variant++) {
        HistoryEvent event;
        event_prepare(searcher, thread, source, variant, &event);
        if (!variant && thread->state->action.may_be_spurious && event.after->action.is_update)
            variants += may_fail_spuriously(searcher->history, thread);
        if (event_blocks(&event) && (variant || !is_latest)) {
            inspect_vain_read(searcher, &event);
            continue;
        }
        if (asks_age_first && !variant && is_too_old(searcher, &event))
            return false;
        if (is_latest || is_allowed(searcher, &event, EDGES_ALL))
            *event_stack_grow(&searcher->pending) = event;
        else if (!asks_age_first && !is_initial && !variant && is_too_old(searcher, &event))
            return false;
    }
    return true;
}

void list_source(Searcher *searcher, const ThreadHistory *thread, uint32_t source)
{
    const HistoryEvent *write = &searcher->history->events[source];
    try_source(searcher, thread, source,
               history_at(searcher->history, write->location)->write_count - 1 - write->position);
}

void list_sources(Searcher *searcher, const ThreadHistory *thread)
{
    const Action *action = &thread->state->action;
    const LocationHistory *here = history_at(searcher->history, action->location);
    uint32_t first = action->purpose >= PURPOSE_START ? here->write_count - 1 : 0;
    for (uint32_t position = here->write_count; position-- > first;) {
        if (!try_source(searcher, thread, here->writes[position], here->write_count - 1 - position))
            break;
    }
}

/* Whether the write at that place is an update of the one before it. */
static bool splits_update(const History *history, const LocationHistory *here, uint32_t position)
{
    if (position == here->write_count)
        return false;
    const HistoryEvent *write = &history->events[here->writes[position]];
    return event_is_update_write(write) &&
           history->events[write->previous].source == here->writes[position - 1];
}

void list_places(Searcher *searcher, const ThreadHistory *thread)
{
    const History *history = searcher->history;
    const Action *action = &thread->state->action;
    const LocationHistory *here = history_at(history, action->location);
    bool is_atomic = searcher->facts.updates_are_atomic || action->purpose == PURPOSE_BARRIER;
    uint32_t natural = here->write_count;
    if (action->is_update)
        natural = history->events[history->events[thread->last].source].position + 1;
    HistoryEvent event;
    event_prepare(searcher, thread, NO_INDEX, 0, &event);
    bool is_fixed = is_atomic && action->is_update;
    uint32_t first = is_fixed ? natural : symmetry_first_place(history, thread);
    for (event.position = is_fixed ? natural : here->write_count; event.position >= first;
         event.position--) {
        bool is_latest = event.position == natural && natural == here->write_count;
        if (is_atomic && splits_update(history, here, event.position))
            continue;
        bool may_be_too_old = !is_latest && event.position > first;
        bool asks_age_first = may_be_too_old && event.position + 1 == here->write_count;
        if (asks_age_first && !is_allowed(searcher, &event, EDGES_OUTWARD))
            break;
        if (is_latest || is_allowed(searcher, &event, EDGES_ALL))
            *event_stack_grow(&searcher->pending) = event;
        else if (may_be_too_old && !asks_age_first && !is_allowed(searcher, &event, EDGES_OUTWARD))
            break;
    }
}
