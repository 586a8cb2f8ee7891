/* The explorer takes an access that was put off to stand where it is performed. That is another
 * program, so each fault is put to the model again with the access back in its place. */
#include "verify/load_buffering.h"

#include "verify/relevance.h"
#include "verify/witness.h"

/* The search gives up after so many reports of its progress, or after replaying so many events. It
 * has one job, so it gives up at the same place on every machine. */
enum { MOST_REPORTS = 200, MOST_REPLAYED_EVENTS = 20000 };

typedef struct {
    ExploreOptions options;
    unsigned reports;
    unsigned replayed_events;
} Attempt;

static void count_report(uint64_t executions, double share, void *context)
{
    Attempt *attempt = context;
    (void)executions, (void)share;
    if (++attempt->reports >= MOST_REPORTS)
        attempt->options.run.deadline = 0;
}

/* Whether all that was put off has been performed, and no write depends on what that read. */
static bool is_whole(const Finding *finding)
{
    for (uint32_t index = 0; index < finding->events->len; index++) {
        const FoundEvent *event = found_event(finding, index);
        if (event->action.kind == ACTION_WRITE && event->value.undefined &&
            event->thread != NO_INDEX && event->action.purpose < PURPOSE_SPAWN)
            return false;
        if (found_postpones(event) && found_next_postponed(finding, index) == NO_INDEX)
            return false;
    }
    return true;
}

/* A misuse of memory may come of the undefined results, and no replay could tell. */
static bool confirm(const Finding *finding, void *context)
{
    Attempt *attempt = context;
    if ((finding->kind != FINDING_FAILURE && finding->kind != FINDING_RACE &&
         finding->kind != FINDING_HANG) ||
        !is_whole(finding))
        return false;
    attempt->replayed_events += finding->events->len;
    if (attempt->replayed_events > MOST_REPLAYED_EVENTS) {
        attempt->options.run.deadline = 0;
        return false;
    }
    g_autofree bool *all = events_all(finding);
    g_autoptr(Witness) witness = witness_new(finding, all, NULL);
    return witness && !witness_objection(witness, attempt->options.model);
}

bool explore_load_buffering(const ExploreOptions *options, Registry *registry, const GArray *races,
                            Exploration *exploration, GError **error)
{
    Attempt attempt = {{options->run, options->model, 1, count_report, .confirm = confirm}};
    attempt.options.context = &attempt;
    attempt.options.run.postponable = races;
    g_auto(Exploration) further = {0};
    if (!explore(&attempt.options, registry, &further, error))
        return false;
    exploration->finding = g_steal_pointer(&further.finding);
    return true;
}
