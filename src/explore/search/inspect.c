/* What makes an execution faulty. */
#include "explore/search/searcher.h"

static bool report(Searcher *searcher, FindingKind kind, uint32_t first, uint32_t second,
                   const Check *flag)
{
    team_report(searcher, finding_new(searcher, (Finding){kind, NO_INDEX, first, second, flag}));
    return false;
}

bool may_race(const Searcher *searcher, const HistoryEvent *event)
{
    const History *history = searcher->history;
    return !searcher->facts.races_need_plain_access ||
           (event->location && (history->plain_classes >> event->class & 1 ||
                                history_at(history, event->location)->plain_count ||
                                history_lifetime(history, event->location) != NO_INDEX));
}

static bool inspect_races(Searcher *searcher, uint32_t index)
{
    const HistoryEvent *event = &searcher->history->events[index];
    const Check *flag = NULL;
    uint32_t other = event->class != CLASS_UNSEEN && may_race(searcher, event)
                         ? checker_find_race(searcher->checker, index, &flag)
                         : NO_INDEX;
    return other == NO_INDEX ||
           report(searcher, FINDING_RACE, MIN(index, other), MAX(index, other), flag);
}

/* An access that does not lead to the freeing could as well come after it, under any model. */
static bool inspect_lifetime(Searcher *searcher, uint32_t index)
{
    const History *history = searcher->history;
    const HistoryEvent *event = &history->events[index];
    uint32_t end = event->kind == ACTION_FREE ? event->previous_here
                                              : history_lifetime(history, event->location);
    if (end < index && history->events[end].kind == ACTION_FREE)
        return report(searcher, FINDING_FREED, index, end, NULL);
    for (uint32_t other = 0; event->kind == ACTION_FREE && other < index; other++) {
        const HistoryEvent *access = &history->events[other];
        if (access->before && access->location &&
            access->location->allocation == event->location->allocation &&
            !history_reaches(history, other, index))
            return report(searcher, FINDING_FREED, other, index, NULL);
    }
    return true;
}

/* The read of an update is only known to be possible once its write has a place. */
static bool inspect_event(Searcher *searcher, uint32_t index)
{
    const HistoryEvent *events = searcher->history->events, *event = &events[index];
    if (event->location && event->location->allocation->lifetime &&
        !inspect_lifetime(searcher, index))
        return false;
    if (!event->after->action.is_update && !inspect_races(searcher, index))
        return false;
    if (event_is_update_write(event) && !inspect_races(searcher, event->previous))
        return false;
    if (event->value->undefined && event->before->action.needs_value &&
        !events[event->source].before &&
        event->value->undefined == width_mask(8 * event->location->bytes))
        return report(searcher, FINDING_UNINITIALISED, index, NO_INDEX, NULL);
    return true;
}

static bool inspect_stop(Searcher *searcher, uint32_t id)
{
    const ThreadHistory *thread = &searcher->history->threads[id];
    ActionKind kind = thread->state->action.kind;
    if (kind < ACTION_FAILS)
        return true;
    FindingKind found = kind == ACTION_FAILS            ? FINDING_FAILURE
                        : kind == ACTION_MISUSES_MEMORY ? FINDING_MISUSE
                                                        : FINDING_REFUSAL;
    team_report(searcher, finding_new(searcher, (Finding){found, id, thread->last, NO_INDEX}));
    return false;
}

bool inspect_thread(Searcher *searcher, uint32_t thread)
{
    if (searcher->history->threads[thread].state->action.kind == ACTION_ABANDONED)
        team_abandon(searcher);
    return !searcher->is_over && (searcher->facts.defers_axioms || inspect_stop(searcher, thread));
}

bool inspect_top(Searcher *searcher)
{
    uint32_t top = searcher->history->count - 1;
    const HistoryEvent *event = &searcher->history->events[top];
    if (event->kind == ACTION_WRITE ||
        (event->class != event->before->action.class && !event->variant))
        checker_note_buffering(searcher->checker);
    if (event->after->action.purpose == PURPOSE_JOIN &&
        searcher->history->dependencies != searcher->history->prefixes)
        symmetry_inspect_join(searcher, event);
    return (searcher->facts.defers_axioms || inspect_event(searcher, top)) &&
           (event->after->action.kind < ACTION_FAILS || inspect_thread(searcher, event->thread));
}

bool inspect_repetition(Searcher *searcher, const ThreadHistory *thread)
{
    uint32_t first =
        searcher->facts.defers_axioms ? NO_INDEX : history_find_livelock(searcher, thread);
    return first == NO_INDEX || report(searcher, FINDING_LIVELOCK, first, NO_INDEX, NULL);
}

static bool inspect_what_was_deferred(Searcher *searcher)
{
    const History *history = searcher->history;
    for (uint32_t index = 0; searcher->facts.defers_axioms && index < history->count; index++) {
        if (history->events[index].before && !inspect_event(searcher, index))
            return false;
    }
    for (uint32_t i = 0; searcher->facts.defers_axioms && i < history->started_count; i++) {
        if (!inspect_stop(searcher, history->started[i]))
            return false;
    }
    uint32_t events[2];
    const Check *flag = checker_find_late_race(searcher->checker, events);
    return !flag || report(searcher, FINDING_RACE, MIN(events[0], events[1]),
                           MAX(events[0], events[1]), flag);
}

static void count_execution(Searcher *searcher)
{
    const History *history = searcher->history;
    bool is_finished = true, has_exited = false;
    for (uint32_t i = 0; i < history->started_count; i++) {
        const ThreadHistory *thread = &history->threads[history->started[i]];
        const Action *action = &thread->state->action;
        is_finished &= action->kind == ACTION_FINISHED;
        has_exited |= action->kind == ACTION_EXITED;
        if (action->kind == ACTION_CUT)
            team_note_cut(searcher, action);
    }
    const Launch *launch = searcher->options->run.code->launch;
    bool is_partial_launch = is_finished && launch &&
                             history->started_count <= launch_range(launch, 0, SCOPE_AGENT).count;
    if (!is_partial_launch && (is_finished || has_exited)) {
        searcher->task->executions += division_counts_end(searcher);
        searcher->unreported_executions++;
        if (searcher->options->observe)
            searcher->options->observe(history, searcher->options->context);
    } else if (!is_partial_launch && history_hangs(history)) {
        report(searcher, FINDING_HANG, NO_INDEX, NO_INDEX, NULL);
    } else {
        searcher->task->blocked += division_counts_end(searcher);
    }
}

void inspect_end(Searcher *searcher)
{
    if (checker_allows_all(searcher->checker) && inspect_what_was_deferred(searcher) &&
        (!searcher->options->run.code->launch || inspect_kernel(searcher)))
        count_execution(searcher);
    team_note_end(searcher);
}

/* Of the loops that keep going round in the later half of the thread, the outermost does so least.
 * NULL if each is cut already. */
static const CodeOp *find_endless_loop(const Searcher *searcher, const ThreadHistory *thread)
{
    enum { FEWEST_ROUNDS = 4 };
    const HistoryEvent *events = searcher->history->events;
    uint32_t length = 0;
    for (uint32_t index = thread->last; index != NO_INDEX; index = events[index].previous)
        length++;
    g_autoptr(GHashTable) rounds = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) loops = g_ptr_array_new();
    for (uint32_t index = thread->last, taken = 0; taken++ < length / 2;
         index = events[index].previous) {
        CodeOp *loop = (CodeOp *)events[index].after->loop;
        if (!loop || registry_is_cut(searcher->registry, loop))
            continue;
        if (g_hash_table_insert(
                rounds, loop,
                GSIZE_TO_POINTER(GPOINTER_TO_SIZE(g_hash_table_lookup(rounds, loop)) + 1)))
            g_ptr_array_add(loops, loop);
    }
    const CodeOp *outermost = NULL;
    size_t least = SIZE_MAX;
    for (unsigned i = 0; i < loops->len; i++) {
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(rounds, loops->pdata[i]));
        if (count >= FEWEST_ROUNDS && count < least) {
            outermost = loops->pdata[i];
            least = count;
        }
    }
    return outermost;
}

/* Executions of such a length are too many to explore, so the loop is cut much sooner from now on.
 */
void inspect_overflow(Searcher *searcher, const ThreadHistory *thread)
{
    const History *history = searcher->history;
    const CodeOp *loop = find_endless_loop(searcher, thread);
    for (uint32_t i = 0; !loop && i < history->started_count; i++)
        loop = find_endless_loop(searcher, &history->threads[history->started[i]]);
    if (loop) {
        registry_cut_loop(searcher->registry, loop);
        team_abandon(searcher);
        return;
    }
    team_note_cut(searcher, &(Action){ACTION_CUT, .line = thread->state->action.line,
                                      .message = "an execution ran past the limit on events"});
    searcher->task->blocked += division_counts_end(searcher);
    team_note_end(searcher);
}
