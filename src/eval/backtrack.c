#include "eval/backtrack.h"

#include "eval/guess.h"
#include "eval/probe.h"

/* A pass without pruning may make a decision for each event and each tuple found, about
 * what pruning would cost, and starts as if it had found a few. */
enum { FREE_TUPLES = 4 };

typedef struct {
    Backtracker *owner;
    Partial *partial;
    bool prunes;
    unsigned enough;
    uint64_t decisions;
} Pass;

static PassResult explore(Pass *pass, bool is_completing);

static bool goes_on(PassResult result, bool is_completing)
{
    return result == PASS_FOUND_NOTHING || (result == PASS_FOUND && !is_completing);
}

static PassResult branch_on_source(Pass *pass, unsigned consumer, bool is_completing)
{
    Partial *partial = pass->partial;
    unsigned location = candidate_reach(&partial->candidate, consumer)->location;
    PassResult result = PASS_FOUND_NOTHING;
    partial_name_thread(partial, consumer);
    partial_save(partial);
    FOR_EACH_MEMBER (write, partial->graph->locations[location].writes) {
        if (!partial_may_supply(partial, write, consumer) ||
            partial_has_earlier_twin(partial, write))
            continue;
        const Event *event = &partial->graph->events[write];
        for (const Reach *reach = event->reaches;
             reach < event->reaches + event->reach_count && goes_on(result, is_completing);
             reach++) {
            if (reach->location != location)
                continue;
            pass->decisions++;
            if (partial_set_source(partial, consumer, write, reach) &&
                (is_completing || pass->prunes
                     ? partial_is_viable(partial) && probe_after_source(partial, consumer, location)
                     : partial_propagate(partial)))
                result = explore(pass, is_completing);
            partial_restore(partial);
        }
        if (!goes_on(result, is_completing))
            break;
    }
    partial_forget(partial);
    return result;
}

/* On the open edge if there is one, and otherwise on the truth value. */
static PassResult branch_both_ways(Pass *pass, const OpenEdge *edge, Term truth, bool is_completing)
{
    Partial *partial = pass->partial;
    PassResult result = PASS_FOUND_NOTHING;
    partial->decisions->named_threads = UINT64_MAX;
    partial_save(partial);
    for (int way = 1; way >= 0 && goes_on(result, is_completing); way--) {
        if (way == 0)
            partial_restore(partial);
        pass->decisions++;
        bool is_possible =
            edge ? open_edge_settle(edge, way)
                 : dataflow_assume(&partial->flow, truth, way) && partial_propagate(partial);
        if (is_possible && (!(is_completing || pass->prunes) || partial_may_be_allowed(partial)))
            result = explore(pass, is_completing);
    }
    partial_forget(partial);
    return result;
}

static PassResult report(const Pass *pass)
{
    Backtracker *owner = pass->owner;
    const Query *query = pass->partial->query;
    partial_to_execution(pass->partial, owner->execution);
    owner->has_execution = true;
    owner->last_success = pass->partial->steps;
    return found_report(owner->found, query, owner->execution) ? PASS_FOUND : PASS_STOPPED;
}

/* The tuple is known, and new. */
static PassResult complete(Pass *pass)
{
    Partial *partial = pass->partial;
    const Backtracker *owner = pass->owner;
    if (g_hash_table_size(owner->found) >= pass->enough)
        return PASS_GAVE_UP;
    if (pass->prunes)
        return explore(pass, true);
    /* Where nothing is left to guess, one evaluation settles the tuple. */
    OpenEdge edge;
    if (partial_need_of_completion(partial).kind == NEED_NOTHING &&
        !partial_find_open_edge(partial, &edge))
        return partial_may_be_allowed(partial) ? report(pass) : PASS_FOUND_NOTHING;
    partial_save(partial);
    bool is_guessed = guess_completion(partial, owner->has_execution ? owner->execution : NULL);
    PassResult result = is_guessed ? report(pass) : PASS_FOUND_NOTHING;
    partial_restore(partial);
    partial_forget(partial);
    return !is_guessed && partial_may_be_allowed(partial) ? explore(pass, true) : result;
}

static bool has_run_out(const Pass *pass)
{
    Backtracker *owner = pass->owner;
    Partial *partial = pass->partial;
    if (owner->patience && partial->steps - owner->last_success > owner->patience->steps) {
        owner->last_success = partial->steps;
        partial->is_late |= !owner->patience->pause(owner->patience->context);
    }
    return partial->is_late;
}

static bool needs_pruning(const Pass *pass)
{
    uint64_t tuples = g_hash_table_size(pass->owner->found) + FREE_TUPLES;
    return pass->decisions > tuples * pass->partial->graph->event_count;
}

/* Telling the query of a cycle brings in Z3, so a pass that has not pruned leaves that to one that
 * has, in which the model may have forbidden the cycle. */
static PassResult meet_value_cycle(const Pass *pass)
{
    if (!pass->prunes)
        return partial_may_be_allowed(pass->partial) ? PASS_GAVE_UP : PASS_FOUND_NOTHING;
    if (pass->partial->query->met_value_cycle)
        *pass->partial->query->met_value_cycle = true;
    return PASS_FOUND_NOTHING;
}

static PassResult explore(Pass *pass, bool is_completing)
{
    Partial *partial = pass->partial;
    const Query *query = partial->query;
    if (has_run_out(pass))
        return PASS_STOPPED;
    if (!pass->prunes && needs_pruning(pass))
        return PASS_GAVE_UP;
    Need need = is_completing ? partial_need_of_completion(partial)
                              : partial_first_need(partial, query->distinct, query->distinct_count);
    if (need.kind == NEED_SOURCE)
        return branch_on_source(pass, need.index, is_completing);
    if (need.kind == NEED_GUESS)
        return branch_both_ways(pass, NULL, need.index, is_completing);
    if (need.kind == NEED_IMPOSSIBLE)
        return meet_value_cycle(pass);
    if (!is_completing)
        return found_has(pass->owner->found, query, partial->candidate.values) ? PASS_FOUND_NOTHING
                                                                               : complete(pass);
    OpenEdge edge;
    return partial_find_open_edge(partial, &edge) ? branch_both_ways(pass, &edge, TERM_FALSE, true)
                                                  : report(pass);
}

static PassResult run(Backtracker *backtracker, bool prunes, unsigned enough, bool is_completing)
{
    Partial *partial = backtracker->partial;
    Pass pass = {backtracker, partial, prunes, enough};
    partial_save(partial);
    PassResult result = explore(&pass, is_completing);
    partial_restore(partial);
    partial_forget(partial);
    return partial->is_late ? PASS_STOPPED : result;
}

PassResult backtrack_complete(Backtracker *backtracker)
{
    return run(backtracker, true, 0, true);
}

PassResult backtrack_with_pruning(Backtracker *backtracker, unsigned enough)
{
    return run(backtracker, true, enough, false);
}

PassResult backtrack_without_pruning(Backtracker *backtracker, unsigned enough)
{
    return run(backtracker, false, enough, false);
}
