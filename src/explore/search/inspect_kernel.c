/* The faults of a kernel that take a whole execution to see. */
#include "explore/search/searcher.h"

static bool report(Searcher *searcher, FindingKind kind, uint32_t first, uint32_t second)
{
    team_report(searcher, finding_new(searcher, (Finding){kind, NO_INDEX, first, second}));
    return false;
}

/* A group's shared memory is there from when its first thread starts until its last has finished.
 * What is not tied to those by po and rf could as well come before or after them. */
static bool inspect_remote_access(Searcher *searcher, uint32_t access, unsigned group)
{
    const History *history = searcher->history;
    unsigned size = launch_group_size(searcher->options->run.code->launch);
    bool has_started = false, is_awaited = false;
    for (uint32_t index = 0; index < history->count; index++) {
        const HistoryEvent *event = &history->events[index];
        if (!event->before || !event->thread || launch_index_of(event->thread) / size != group)
            continue;
        has_started |= history_reaches(history, index, access);
        is_awaited |= history_reaches(history, access, index) ||
                      history->threads[event->thread].state->action.kind != ACTION_FINISHED;
    }
    return (has_started && is_awaited) ||
           report(searcher, has_started ? FINDING_GROUP_EXITED : FINDING_GROUP_NOT_STARTED, access,
                  NO_INDEX);
}

bool inspect_kernel(Searcher *searcher)
{
    const History *history = searcher->history;
    for (uint32_t index = 0; index < history->count; index++) {
        const HistoryEvent *event = &history->events[index];
        if (!event->before || !event->location)
            continue;
        const Action *action = &event->before->action;
        const LocationHistory *here = history_at(history, event->location);
        if (action_is_read_only(action) && here->write_count > 1)
            return report(searcher, FINDING_NOT_READ_ONLY, index, here->writes[1]);
        const CodeGlobal *remote =
            action_remote_variable(action, searcher->options->run.code->launch, event->thread);
        if (remote && !inspect_remote_access(searcher, index, remote->group))
            return false;
    }
    return true;
}
