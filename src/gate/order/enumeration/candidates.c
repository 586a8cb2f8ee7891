/* candidates.c: tries the candidate executions of the context that is loaded.
 *
 * A candidate is a source for each read, then a coherence order for each location, and then the
 * order that the model chooses, if it has one. */
#include "gate/order/enumeration/enumerator_state.h"

#include <string.h>

/* With more, an engine that prunes is quicker. */
enum { MAX_CANDIDATES = 4096, MAX_PARTIAL_ORDERS = 2048 };

/* A step of the search that returns false ends it, and `status` has its result. */

static bool stop(ContextEnumerator *enumerator, Enumeration status)
{
    enumerator->status = status;
    return false;
}

/* Sets `is_hopeless` if a check fails whatever is chosen, as a race does where all is atomic. */
static bool passes_checks(ContextEnumerator *enumerator, bool *is_hopeless)
{
    const Evaluator *evaluator = enumerator->evaluator;
    unsigned choices = 0;
    bool passes =
        enumerator->goal.flag == NO_FLAG ||
        small_valuation_holds(evaluator->valuation, (unsigned)enumerator->goal.flag, &choices);
    for (unsigned i = 0; passes && i < evaluator->model->axiom_count; i++)
        passes = small_valuation_holds(evaluator->valuation, i, &choices);
    *is_hopeless = !passes && choices == 0;
    return passes;
}

/* Only an event between two accesses can order them, so those show a conflict soonest. */
static unsigned next_to_order(const ContextEnumerator *enumerator, EventSet open)
{
    FOR_EACH_IN_WORD (event, open & ~enumerator->initial) {
        EventSet accesses = enumerator->of_thread[enumerator->events[event].thread] &
                            ~enumerator->of_kind[EVENT_FENCE];
        if (accesses & events_after(event) && accesses & (event_set_of(event) - 1))
            return (unsigned)event;
    }
    return (unsigned)__builtin_ctzll(open);
}

/* Inserts the events of `open` one by one. The order's edges only forbid, or the model would not be
 * supported, so a part of it that fails a check cannot be completed. */
static bool complete_order(ContextEnumerator *enumerator, EventSet open)
{
    if (!open)
        return true;
    uint8_t *ordered = enumerator->ordered;
    unsigned event = next_to_order(enumerator, open);
    unsigned count = enumerator->ordered_count++;
    bool is_complete = false;
    for (unsigned place = count + 1; place-- > 0 && !is_complete;) {
        if (place < count)
            ordered[place + 1] = ordered[place];
        ordered[place] = (uint8_t)event;
        small_valuation_change(enumerator->evaluator->valuation, CHOICE_ORDER);
        bool is_hopeless = false;
        is_complete = ++enumerator->partial_orders <= MAX_PARTIAL_ORDERS &&
                      passes_checks(enumerator, &is_hopeless) &&
                      complete_order(enumerator, open & ~event_set_of(event));
    }
    /* A search that fails leaves the event first. One that succeeds is not resumed. */
    memmove(ordered, ordered + 1, count);
    enumerator->ordered_count = count;
    return is_complete;
}

static bool judge_candidate(ContextEnumerator *enumerator, bool *is_allowed)
{
    const Evaluator *evaluator = enumerator->evaluator;
    bool is_hopeless = false;
    *is_allowed = passes_checks(enumerator, &is_hopeless);
    if (*is_allowed && evaluator->chosen_order) {
        *is_allowed = complete_order(
            enumerator, small_valuation_set(evaluator->valuation, evaluator->chosen_order->left));
        small_valuation_change(evaluator->valuation, CHOICE_ORDER);
    }
    if (enumerator->partial_orders > MAX_PARTIAL_ORDERS)
        return stop(enumerator, ENUMERATION_DECLINED);
    return !is_hopeless;
}

static bool is_pinned(const ContextEnumerator *enumerator, const Slot *slot)
{
    return enumerator->goal.pins_all_slots || slot->is_premise;
}

static EventSet last_writes(const ContextEnumerator *enumerator, unsigned location)
{
    EventSet last = 0;
    FOR_EACH_IN_WORD (write, enumerator->accesses[location] & enumerator->of_kind[EVENT_WRITE])
        last |= enumerator->co[write] ? 0 : event_set_of(write);
    return last;
}

static bool take_outcome(ContextEnumerator *enumerator, const Outcome *outcome)
{
    GArray *known = enumerator->goal.known;
    for (unsigned i = 0; known && i < known->len; i++) {
        if (memcmp(&g_array_index(known, Outcome, i), outcome, sizeof *outcome) == 0)
            return true;
    }
    bool is_allowed = false;
    if (!judge_candidate(enumerator, &is_allowed))
        return false;
    if (is_allowed && enumerator->goal.adds_outcomes)
        g_array_append_vals(known, outcome, 1);
    return !is_allowed || enumerator->goal.adds_outcomes || stop(enumerator, ENUMERATION_FOUND);
}

/* A candidate has several outcomes if a read is repeated, or if several writes are last. */
static bool choose_outcome(ContextEnumerator *enumerator, Outcome *outcome, unsigned index)
{
    const Context *context = enumerator->listed->context;
    if (index == context->slot_count)
        return take_outcome(enumerator, outcome);
    const Slot *slot = &context->slots[index];
    const SlotReads *reads = &enumerator->listed->slots[index];
    EventSet shown = slot->is_final   ? last_writes(enumerator, slot->location)
                     : reads->offsets ? reads->offsets << reads->first
                                      : 0;
    do {
        outcome->tokens[index] = shown ? enumerator->values[__builtin_ctzll(shown)] : reads->token;
        if ((!is_pinned(enumerator, slot) || outcome->tokens[index] == slot->token) &&
            !choose_outcome(enumerator, outcome, index + 1))
            return false;
        shown &= shown - 1;
    } while (shown);
    return true;
}

static bool choose_coherence(ContextEnumerator *enumerator, EventSet open);

/* Puts a write after those of `before` and before those of `after`, and goes on to the rest. */
static bool insert_write(ContextEnumerator *enumerator, unsigned write, EventSet before,
                         EventSet after, EventSet open)
{
    if (before & enumerator->must_be_last ||
        (after && event_set_of(write) & enumerator->must_be_last))
        return true;
    EventSet *co = enumerator->co;
    co[write] = after;
    FOR_EACH_IN_WORD (earlier, before)
        co[earlier] |= event_set_of(write);
    bool goes_on = choose_coherence(enumerator, open);
    FOR_EACH_IN_WORD (earlier, before)
        co[earlier] &= ~event_set_of(write);
    return goes_on;
}

/* Whether no edge of co leads from one set into the other. */
static bool never_precedes(const ContextEnumerator *enumerator, EventSet from, EventSet to)
{
    EventSet reached = 0;
    FOR_EACH_IN_WORD (write, from)
        reached |= enumerator->co[write];
    return !(reached & to);
}

/* Each strict partial order is met once: a new write follows a set that is closed downwards, and
 * precedes one that is closed upwards and follows all of the first. */
static bool insert_partially(ContextEnumerator *enumerator, unsigned write, EventSet placed,
                             EventSet open)
{
    EventSet before = 0;
    do {
        EventSet bound = placed & ~before;
        FOR_EACH_IN_WORD (earlier, before)
            bound &= enumerator->co[earlier];
        bool is_closed = never_precedes(enumerator, placed & ~before, before);
        for (EventSet after = bound; is_closed; after = (after - 1) & bound) {
            if (never_precedes(enumerator, after, placed & ~after) &&
                !insert_write(enumerator, write, before, after, open))
                return false;
            if (!after)
                break;
        }
        before = (before - placed) & placed;
    } while (before);
    return true;
}

static bool choose_coherence(ContextEnumerator *enumerator, EventSet open)
{
    if (!open) {
        small_valuation_change(enumerator->evaluator->valuation, CHOICE_CO);
        return choose_outcome(enumerator, &(Outcome){0}, 0);
    }
    unsigned write = (unsigned)__builtin_ctzll(open);
    EventSet placed = writes_beside(enumerator, write) & ~open & ~enumerator->initial;
    open &= open - 1;
    if (enumerator->evaluator->model->has_partial_coherence)
        return insert_partially(enumerator, write, placed, open);
    FOR_EACH_IN_WORD (previous, placed) {
        EventSet after = enumerator->co[previous];
        if (!insert_write(enumerator, write, placed & ~after, after, open))
            return false;
    }
    return insert_write(enumerator, write, 0, placed, open);
}

/* False if some value would come only from itself, which no engine takes for an execution. */
static bool find_values(ContextEnumerator *enumerator)
{
    FOR_EACH_IN_WORD (access, all_events(enumerator) & ~enumerator->of_kind[EVENT_FENCE]) {
        uint64_t origin = access;
        for (unsigned steps = 0; enumerator->constants[origin] == NO_TOKEN; steps++) {
            if (steps == MAX_SMALL_EVENTS)
                return false;
            const ContextEvent *event = &enumerator->events[origin];
            origin = event->kind == EVENT_READ ? enumerator->sources[origin] : event->origin;
        }
        enumerator->values[access] = (uint8_t)enumerator->constants[origin];
    }
    return true;
}

static bool choose_sources(ContextEnumerator *enumerator, EventSet open)
{
    if (!open) {
        small_valuation_change(enumerator->evaluator->valuation, CHOICE_RF);
        return !find_values(enumerator) ||
               choose_coherence(enumerator,
                                enumerator->of_kind[EVENT_WRITE] & ~enumerator->initial);
    }
    unsigned read = (unsigned)__builtin_ctzll(open);
    FOR_EACH_IN_WORD (write, enumerator->possible_sources[read]) {
        enumerator->sources[read] = (uint8_t)write;
        if (!choose_sources(enumerator, open & (open - 1)))
            return false;
    }
    return true;
}

static EventSet may_store(const ContextEnumerator *enumerator, EventSet writes, uint8_t token)
{
    FOR_EACH_IN_WORD (write, writes) {
        if (enumerator->constants[write] != NO_TOKEN && enumerator->constants[write] != token)
            writes &= ~event_set_of(write);
    }
    return writes;
}

static void find_possible_sources(ContextEnumerator *enumerator)
{
    const ContextEvents *listed = enumerator->listed;
    EventSet *possible = enumerator->possible_sources;
    FOR_EACH_IN_WORD (read, enumerator->of_kind[EVENT_READ])
        possible[read] = writes_beside(enumerator, read);
    for (const ContextEdge *edge = listed->edges; edge < listed->edges + listed->edge_count;
         edge++) {
        if (edge->relation == PRIMITIVE_SAME_INSTANCE)
            possible[edge->from] &= ~event_set_of(edge->to);
    }
    for (unsigned i = 0; i < listed->context->slot_count; i++) {
        const Slot *slot = &listed->context->slots[i];
        ActionSet offsets = listed->slots[i].offsets;
        if (!is_pinned(enumerator, slot) || !offsets || offsets & (offsets - 1))
            continue;
        unsigned read = listed->slots[i].first + action_set_first(offsets);
        possible[read] = may_store(enumerator, possible[read], slot->token);
    }
}

static void find_last_writes(ContextEnumerator *enumerator)
{
    const Context *context = enumerator->listed->context;
    enumerator->must_be_last = 0;
    for (const Slot *slot = context->slots; slot < context->slots + context->slot_count; slot++) {
        if (!slot->is_final || !is_pinned(enumerator, slot))
            continue;
        EventSet writes = may_store(
            enumerator, enumerator->accesses[slot->location] & enumerator->of_kind[EVENT_WRITE],
            slot->token);
        enumerator->must_be_last |= writes & (writes - 1) ? 0 : writes;
    }
}

static bool has_few_candidates(const ContextEnumerator *enumerator)
{
    /* By the number of writes after the initial one: the total orders, and the partial ones. */
    static const double orders[2][7] = {{1, 1, 2, 6, 24, 120, 720},
                                        {1, 1, 3, 19, 219, 4231, 130023}};
    double count = 1;
    FOR_EACH_IN_WORD (read, enumerator->of_kind[EVENT_READ])
        count *= __builtin_popcountll(enumerator->possible_sources[read]);
    FOR_EACH_IN_WORD (initial, enumerator->initial) {
        unsigned writes = (unsigned)__builtin_popcountll(writes_beside(enumerator, initial)) - 1;
        if (writes >= G_N_ELEMENTS(orders[0]))
            return false;
        count *= orders[enumerator->evaluator->model->has_partial_coherence][writes];
    }
    return count <= MAX_CANDIDATES;
}

static Enumeration search(ContextEnumerator *enumerator, Goal goal)
{
    if (!enumerator->evaluator)
        return ENUMERATION_DECLINED;
    enumerator->goal = goal;
    enumerator->status = ENUMERATION_NONE;
    enumerator->partial_orders = 0;
    find_possible_sources(enumerator);
    find_last_writes(enumerator);
    if (!has_few_candidates(enumerator))
        return ENUMERATION_DECLINED;
    FOR_EACH_IN_WORD (read, enumerator->of_kind[EVENT_READ]) {
        if (!enumerator->possible_sources[read])
            return ENUMERATION_NONE;
    }
    FOR_EACH_IN_WORD (initial, enumerator->initial)
        enumerator->co[initial] = writes_beside(enumerator, initial) & ~enumerator->initial;
    choose_sources(enumerator, enumerator->of_kind[EVENT_READ]);
    return enumerator->status;
}

Enumeration context_enumerator_find_critical(ContextEnumerator *enumerator)
{
    return search(enumerator, (Goal){true, NO_FLAG});
}

Enumeration context_enumerator_find_race(ContextEnumerator *enumerator)
{
    const Model *model = enumerator->listed->model;
    Enumeration status = ENUMERATION_NONE;
    for (unsigned i = 0; i < model->flag_count && status == ENUMERATION_NONE; i++) {
        if (model->flags[i].is_race)
            status = search(enumerator, (Goal){false, (int)(model->axiom_count + i)});
    }
    return status;
}

Enumeration context_enumerator_find_other(ContextEnumerator *enumerator, GArray *known)
{
    return search(enumerator, (Goal){false, NO_FLAG, known});
}

bool context_enumerator_add_outcomes(ContextEnumerator *enumerator, GArray *known)
{
    return search(enumerator, (Goal){false, NO_FLAG, known, true}) != ENUMERATION_DECLINED;
}
