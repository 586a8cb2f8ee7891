/* witness.h: a finding as an execution of an ordinary event graph, so that the evaluator can judge
 * it without the explorer's checker, and so that it can be drawn. */
#pragma once

#include "eval/execution.h"
#include "explore/explore.h"

typedef struct {
    const Finding *finding;
    Program *program;
    Graph *graph;
    Execution *execution;
    /* By event of the finding: its event in the graph, or NO_EVENT. By thread of the graph: its
     * thread in the finding. */
    unsigned *events;
    unsigned *threads;
} Witness;

/* Another way to write a site. */
typedef struct {
    const LineSite *site;
    Ordering ordering;
    Ordering failure_ordering;
    /* SCOPE_NONE leaves it as it is. */
    Scope scope;
} Rewriting;

/* Has the events for which `is_wanted` holds, which include the source of each such read and both
 * halves of an update or neither. `rewritings` is of Rewriting, or NULL. Returns NULL if they are
 * more than a graph can have. Borrows the finding. */
Witness *witness_new(const Finding *finding, const bool *is_wanted, const GArray *rewritings);
void witness_free(Witness *witness);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Witness, witness_free)

/* NULL if the model allows the execution and, for a race, flags its two events. Otherwise the name
 * of the check that disagrees. */
const char *witness_objection(const Witness *witness, const Model *model);

static inline const FoundEvent *found_event(const Finding *finding, uint32_t index)
{
    return &g_array_index(finding->events, FoundEvent, index);
}

static inline const FoundThread *found_thread(const Finding *finding, uint32_t index)
{
    return &g_array_index(finding->threads, FoundThread, index);
}

/* Whether the event only starts or ends a thread of a kernel, which orders nothing in it. */
static inline bool found_is_launching(const Finding *finding, const FoundEvent *event)
{
    return finding->is_of_kernel && event->thread != NO_INDEX &&
           (event->action.purpose >= PURPOSE_SPAWN
                ? event->action.purpose != PURPOSE_BARRIER
                : !found_thread(finding, event->thread)->identity->id);
}

/* The write of the update whose read this is, or NO_INDEX. */
uint32_t found_update_write(const Finding *finding, uint32_t read);

/* Whether the event is the choice to put an access off. */
static inline bool found_postpones(const FoundEvent *event)
{
    return event->action.kind == ACTION_CHOOSE && event->action.is_postponed && !event->variant;
}

/* After that choice or an event of that access: the next event of the access, or NO_INDEX. */
uint32_t found_next_postponed(const Finding *finding, uint32_t index);
