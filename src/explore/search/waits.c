/* Waits. A thread that comes back to a state, and has changed nothing on the way, has made an idle
 * round. It then waits: any execution in which it goes on is, without that round, another that the
 * model allows. See Kokologiannakis, Ren and Vafeiadis, "Dynamic partial order reductions for
 * spinloops", FMCAD 2021; here the rounds are found as the program runs. */
#include "explore/search/searcher.h"

/* Going back through a round: the mutexes that were given back, and are still to be taken. */
typedef struct {
    const MemoryLocation *mutexes[8];
    unsigned count;
} Released;

/* If no thread tries locks, none can tell that a mutex was held for a while. One that was let go
 * for a while is another matter. */
static bool is_idle(const Searcher *searcher, const Action *action, Released *released)
{
    if (action->kind != ACTION_WRITE)
        return action->kind < ACTION_ALLOCATE;
    if (registry_tries_locks(searcher->registry) || action->purpose == PURPOSE_ACCESS)
        return action->changes_nothing;
    if (action->purpose == PURPOSE_UNLOCK && released->count < G_N_ELEMENTS(released->mutexes)) {
        released->mutexes[released->count++] = action->location;
        return true;
    }
    for (unsigned i = 0; action->purpose == PURPOSE_LOCK && i < released->count; i++) {
        if (released->mutexes[i] == action->location) {
            released->mutexes[i] = released->mutexes[--released->count];
            return true;
        }
    }
    return false;
}

static uint32_t find_round_start(const Searcher *searcher, const ThreadHistory *thread,
                                 const ThreadState *after)
{
    const History *history = searcher->history;
    const ThreadState *state = thread->state;
    if ((!after->core->uses && after->core != state->core) || after->action.is_update)
        return NO_INDEX;
    Released released = {0};
    for (uint32_t index = history->count, previous = thread->last;
         is_idle(searcher, &state->action, &released);
         index = previous, state = history->events[index].before,
                  previous = history->events[index].previous) {
        if (state->core == after->core && !released.count)
            return index;
        if (previous == NO_INDEX)
            break;
    }
    return NO_INDEX;
}

/* A compare-exchange that fails is often used as the load for the next attempt. If an earlier read
 * of the same kind would have led to the same state with this value, all since then is idle too. */
static uint32_t find_superseded_read(Searcher *searcher, const ThreadHistory *thread,
                                     const Datum *found, const ThreadState *after)
{
    const HistoryEvent *events = searcher->history->events;
    const Action *action = &thread->state->action;
    if (action->op->kind != CODE_COMPARE_EXCHANGE || after->action.is_update ||
        action_has_stopped(&after->action))
        return NO_INDEX;
    for (uint32_t index = thread->last; index != NO_INDEX && events[index].kind == ACTION_READ;
         index = events[index].previous) {
        const Action *earlier = &events[index].before->action;
        if (earlier->location == action->location && earlier->load_class == action->load_class &&
            state_after(searcher->states, events[index].before, found, 0)->core == after->core)
            return index;
    }
    return NO_INDEX;
}

/* For an event that takes the thread to `*after`, and finds that value if it reads. The write that
 * ends an idle round is passed over if it changes nothing and cannot race, so that threads which
 * wait by exchanging do not read from one another. */
static uint32_t find_idle_round(Searcher *searcher, const ThreadHistory *thread, const Datum *found,
                                ThreadState **after)
{
    ThreadState *later =
        (*after)->action.cannot_race ? state_after(searcher->states, *after, NULL, 0) : *after;
    uint32_t round_start = find_round_start(searcher, thread, later);
    if (round_start != NO_INDEX)
        *after = later;
    else if (found && thread->state->action.purpose == PURPOSE_ACCESS)
        round_start = find_superseded_read(searcher, thread, found, *after);
    return round_start;
}

void event_prepare(Searcher *searcher, const ThreadHistory *thread, uint32_t source,
                   unsigned variant, HistoryEvent *event)
{
    ThreadState *state = thread->state;
    const Action *action = &state->action;
    const Datum *found = source == NO_INDEX ? NULL : searcher->history->events[source].value;
    ThreadState *after = state_after(searcher->states, state, found, variant);
    uint32_t round_start = find_idle_round(searcher, thread, found, &after);
    *event = (HistoryEvent){
        state,
        after,
        action->location,
        found ? found : &action->value,
        source,
        .round_start = round_start,
        .kind = (uint8_t)action->kind,
        .class = found && !after->action.is_update ? action->load_class : action->class,
        .variant = (uint8_t)variant,
        .starts_twin = action->purpose == PURPOSE_SPAWN && symmetry_starts_twin(searcher, thread)};
}

/* A thread that could fail for ever would have no end of executions, so it fails once from each
 * state. That loses something only if it counts its failures in shared memory. */
bool may_fail_spuriously(const History *history, const ThreadHistory *thread)
{
    unsigned in_a_row = 0;
    bool is_in_row = true;
    for (uint32_t index = thread->last; index != NO_INDEX;
         index = history->events[index].previous) {
        const HistoryEvent *event = &history->events[index];
        if (event->before->action.op != thread->state->action.op ||
            !event->before->action.may_be_spurious)
            continue;
        is_in_row &= event->variant != 0;
        in_a_row += is_in_row;
        if (in_a_row == MAX_SPURIOUS_FAILURES ||
            (event->variant && event->before->core == thread->state->core))
            return false;
    }
    return true;
}

static const LocationHistory *written_location(const History *history,
                                               const MemoryLocation *location)
{
    const LocationHistory *here =
        location->id < history->location_capacity ? history_at(history, location) : NULL;
    return here && here->write_count ? here : NULL;
}

static const Datum *latest_value(const History *history, const MemoryLocation *location)
{
    const LocationHistory *here = written_location(history, location);
    return here ? history->events[here->writes[here->write_count - 1]].value : &location->initial;
}

static bool is_awaiting_writes(const History *history, const Action *action)
{
    const LocationHistory *here =
        action->awaited_writes ? written_location(history, action->location) : NULL;
    return action->awaited_writes && (!here || here->write_count <= action->awaited_writes);
}

static bool can_go_on(const History *history, const ThreadHistory *thread)
{
    const Action *action = &thread->state->action;
    return !thread->waits && !action_has_stopped(action) && !is_awaiting_writes(history, action);
}

/* Whether the thread's next event is a read that blocks if it takes the latest write. */
static bool would_block(Searcher *searcher, const ThreadHistory *thread, uint32_t *round_start)
{
    const Action *action = &thread->state->action;
    if (action->kind != ACTION_READ)
        return false;
    const Datum *found = latest_value(searcher->history, action->location);
    ThreadState *after = state_after(searcher->states, thread->state, found, 0);
    *round_start = find_idle_round(searcher, thread, found, &after);
    return *round_start != NO_INDEX || after->action.kind == ACTION_ASSUMED_FALSE;
}

/* An update is finished at once. A thread that would only wait comes last, which saves revisiting
 * it; and one that repeats itself gives way to the others, so that it cannot starve them. */
const ThreadHistory *schedule(Searcher *searcher)
{
    const History *history = searcher->history;
    const ThreadHistory *best = NULL;
    uint32_t least = UINT32_MAX, round_start = 0;
    for (uint32_t i = 0; i < history->started_count && least; i++) {
        const ThreadHistory *thread = &history->threads[history->started[i]];
        if (history->open_updates ? !thread->state->action.is_update : !can_go_on(history, thread))
            continue;
        if (thread_is_like_elder(history, thread) && symmetry_holds_back(searcher, thread))
            continue;
        uint32_t rank = history->open_updates                         ? 0
                        : would_block(searcher, thread, &round_start) ? UINT32_MAX - 1
                                                                      : thread->state->core->uses;
        if (rank < least) {
            best = thread;
            least = rank;
        }
    }
    return best;
}

/* `changed` is the set of the locations, by their initial writes, that are still being written. */
static bool repeats_read(const History *history, const MemoryLocation *location, const Datum *value,
                         const uint64_t *changed)
{
    const LocationHistory *here = written_location(history, location);
    return datum_equal(value, latest_value(history, location)) &&
           !(changed && here && bit_has(changed, here->writes[0]));
}

/* Any other choice, such as a time-out, can be made the same way for ever. */
static bool is_spurious(const HistoryEvent *event)
{
    return event->variant && (event->before->action.may_be_spurious ||
                              event->before->action.purpose == PURPOSE_SCHEDULE);
}

/* Memory is fair, so in the end a read takes the latest write: Lahav, Namakonov, Oberhauser,
 * Podkopaev and Vafeiadis, "Making weak memory models fair", OOPSLA 2021. */
static bool repeats_round(const History *history, uint32_t last, uint32_t round_start,
                          const uint64_t *changed)
{
    for (uint32_t index = last; index != NO_INDEX && index >= round_start;
         index = history->events[index].previous) {
        const HistoryEvent *event = &history->events[index];
        if (is_spurious(event) || (event->kind == ACTION_READ &&
                                   !repeats_read(history, event->location, event->value, changed)))
            return false;
    }
    return true;
}

/* HSA's scheduler runs the first cluster that has not finished. */
static bool may_stay_suspended(const History *history, const ThreadHistory *suspended)
{
    const uint32_t *first = history->started;
    while (history->threads[*first].state->action.kind == ACTION_FINISHED)
        first++;
    return placement_meet(&history->threads[*first].identity->placement,
                          &suspended->identity->placement) > SCOPE_CLUSTER;
}

static bool stays_for_good(const History *history, const ThreadHistory *thread,
                           const uint64_t *changed)
{
    const Action *action = &thread->state->action;
    if (action->kind == ACTION_SUSPENDED)
        return may_stay_suspended(history, thread);
    if (thread->waits)
        return repeats_round(history, thread->last, history->events[thread->last].round_start,
                             changed);
    return action->kind == ACTION_FINISHED || action->kind == ACTION_SPINS ||
           (!action_has_stopped(action) && is_awaiting_writes(history, action));
}

bool history_hangs(const History *history)
{
    for (uint32_t i = 0; i < history->started_count; i++) {
        if (!stays_for_good(history, &history->threads[history->started[i]], NULL))
            return false;
    }
    return true;
}

/* Whether the events from `first` on, run in order on the latest values, read what they did and
 * leave those values as they were. Sets `changed` to the locations that they write. */
static bool can_run_again(const History *history, uint32_t first, uint64_t *changed)
{
    for (uint32_t index = first; index < history->count; index++) {
        const HistoryEvent *event = &history->events[index];
        if (!event->before)
            continue;
        if (is_spurious(event) || event->kind >= ACTION_ALLOCATE)
            return false;
        if (!event->location)
            continue;
        const LocationHistory *here = history_at(history, event->location);
        uint32_t write = event->kind == ACTION_READ ? event->previous_here : here->last;
        while (write >= first && history->events[write].kind != ACTION_WRITE)
            write = history->events[write].previous_here;
        /* An initial write is pushed at the first access, which may be among these events. */
        bool is_in_round = write >= first && history->events[write].before;
        const Datum *latest = latest_value(history, event->location);
        const Datum *value = is_in_round ? history->events[write].value : latest;
        if (!datum_equal(value, event->kind == ACTION_READ ? event->value : latest))
            return false;
        if (event_is_update_write(event) && event->previous != event->previous_here)
            return false;
        if (event->kind == ACTION_WRITE)
            bit_add(changed, here->writes[0]);
    }
    return true;
}

static bool repeats_from(Searcher *searcher, const ThreadHistory *thread, uint32_t first,
                         const uint64_t *changed)
{
    const History *history = searcher->history;
    const ThreadState *then = NULL;
    for (uint32_t index = thread->last; index != NO_INDEX && index >= first;
         index = history->events[index].previous)
        then = history->events[index].before;
    if (then)
        return then->core == thread->state->core;
    uint32_t round_start = NO_INDEX;
    if (!can_go_on(history, thread))
        return stays_for_good(history, thread, changed);
    const MemoryLocation *location = thread->state->action.location;
    return would_block(searcher, thread, &round_start) && round_start != NO_INDEX &&
           repeats_read(history, location, latest_value(history, location), changed) &&
           repeats_round(history, thread->last, round_start, changed);
}

uint32_t history_find_livelock(Searcher *searcher, const ThreadHistory *thread)
{
    const History *history = searcher->history;
    for (uint32_t first = thread->last; first != NO_INDEX;
         first = history->events[first].previous) {
        if (history->events[first].before->core != thread->state->core)
            continue;
        uint64_t changed[HISTORY_WORDS] = {0};
        bool repeats = can_run_again(history, first, changed);
        for (uint32_t i = 0; repeats && i < history->started_count; i++)
            repeats =
                repeats_from(searcher, &history->threads[history->started[i]], first, changed);
        if (repeats)
            return first;
    }
    return NO_INDEX;
}
