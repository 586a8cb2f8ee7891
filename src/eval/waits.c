#include "eval/waits.h"

/* Ends a trial that began with partial_save, and then made some decisions. */
static PassResult end_trial(Backtracker *backtracker, bool is_possible)
{
    Partial *partial = backtracker->partial;
    PassResult result = is_possible && partial_is_viable(partial) ? backtrack_complete(backtracker)
                                                                  : PASS_FOUND_NOTHING;
    partial_restore(partial);
    partial_forget(partial);
    return partial->is_late ? PASS_STOPPED : result;
}

/* An event after a wait happens whichever round ends the wait. Once that is assumed, what the event
 * reads can be decided without the rounds, and so no tuple is met again for each of them. */
static bool assume_certain_events(Backtracker *backtracker)
{
    Partial *partial = backtracker->partial;
    for (unsigned event = 0; event < partial->graph->event_count; event++) {
        Term guard = partial->graph->events[event].guard;
        if (candidate_knows(&partial->candidate, guard))
            continue;
        partial_save(partial);
        partial_name_thread(partial, event);
        PassResult absence = end_trial(backtracker, dataflow_assume(&partial->flow, guard, false));
        if (absence == PASS_STOPPED ||
            (absence == PASS_FOUND_NOTHING &&
             !(dataflow_assume(&partial->flow, guard, true) && partial_is_viable(partial))))
            return false;
    }
    return true;
}

/* Bounds seldom show what a wait guarantees, since it may end in any of its rounds. So a source
 * that no execution has would be refuted by a search for each tuple. Here that is done once. */
static bool drop_impossible_sources(Backtracker *backtracker)
{
    Partial *partial = backtracker->partial;
    const Graph *graph = partial->graph;
    Matrix possible = partial->candidate.rf.at[UPPER];
    FOR_EACH_MEMBER (write, graph->primitives[PRIMITIVE_WRITES].always) {
        const Event *event = &graph->events[write];
        FOR_EACH_MEMBER (read, matrix_row(possible, write)) {
            if (event->reach_count > 1 || graph->events[read].reach_count > 1)
                continue;
            partial_save(partial);
            partial_name_thread(partial, read);
            PassResult reading = end_trial(
                backtracker, dataflow_assume(&partial->flow, graph->events[read].guard, true) &&
                                 partial_set_source(partial, read, write, event->reaches));
            if (reading == PASS_STOPPED)
                return false;
            if (reading == PASS_FOUND_NOTHING)
                matrix_remove(possible, write, read);
        }
    }
    return true;
}

/* A fact removes no execution, so twins stay interchangeable though it speaks of only one. */
bool waits_learn(Backtracker *backtracker)
{
    return assume_certain_events(backtracker) && drop_impossible_sources(backtracker);
}
