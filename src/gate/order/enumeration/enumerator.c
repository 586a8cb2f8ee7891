/* A candidate is a source for each read, then a coherence order for each location, and then the
 * order that the model chooses, if it has one. The events are numbered as in ContextEvents, and the
 * initial writes follow them. */
#include "gate/order/enumeration/enumerator.h"

#include "gate/order/enumeration/small_valuation.h"

#include <string.h>

/* With more, an engine that prunes is quicker. */
enum { MAX_CANDIDATES = 4096, MAX_PARTIAL_ORDERS = 2048 };
enum { NO_TOKEN = -1, NO_FLAG = -1 };

/* What is kept for one model from context to context. */
typedef struct {
    const Model *model;
    SmallValuation *valuation;
    /* NULL if it chooses none. */
    const Node *chosen_order;
    bool is_supported;
    /* By tag, up to the greatest that the model names: the events that have it. */
    EventSet *tagged;
    Tag tag_end;
    /* Of Tag: those that it names. */
    GArray *tags;
} Evaluator;

typedef struct {
    bool pins_all_slots;
    /* An index for small_valuation_holds, or NO_FLAG. */
    int flag;
    /* Of Outcome, which are of no interest. May be NULL. */
    GArray *known;
    bool adds_outcomes;
} Goal;

struct ContextEnumerator {
    ContextEvents *listed;
    /* Of Evaluator. */
    GPtrArray *evaluators;
    Tag scope_tags[SCOPE_COUNT];

    /* The context at hand. `evaluator` is NULL if it is declined. */
    Evaluator *evaluator;
    const ContextEvent *events;
    EventSet of_kind[EVENT_FENCE + 1];
    EventSet initial;
    EventSet of_thread[MAX_CONTEXT_THREADS];
    /* By location of the context. */
    EventSet accesses[MAX_CONTEXT_LOCATIONS];
    uint8_t location_of[MAX_SMALL_EVENTS];
    /* The token that a write is sure to store, or NO_TOKEN. */
    int16_t constants[MAX_SMALL_EVENTS];

    /* The search at hand. */
    Goal goal;
    Enumeration status;
    unsigned partial_orders;
    /* By read, the writes that the goal lets it see. */
    EventSet possible_sources[MAX_SMALL_EVENTS];
    /* The writes that alone can leave the final value that the goal asks for. */
    EventSet must_be_last;

    /* The candidate at hand. */
    uint8_t sources[MAX_SMALL_EVENTS];
    uint8_t values[MAX_SMALL_EVENTS];
    EventSet co[MAX_SMALL_EVENTS];
    uint8_t ordered[MAX_SMALL_EVENTS];
    unsigned ordered_count;
};

static EventSet all_events(const ContextEnumerator *enumerator)
{
    const EventSet *of_kind = enumerator->of_kind;
    return of_kind[EVENT_READ] | of_kind[EVENT_WRITE] | of_kind[EVENT_FENCE];
}

static EventSet events_after(uint64_t event)
{
    return ~UINT64_C(1) << event;
}

static EventSet writes_beside(const ContextEnumerator *enumerator, uint64_t access)
{
    return enumerator->accesses[enumerator->location_of[access]] & enumerator->of_kind[EVENT_WRITE];
}

/* An initial write is in no thread, and shares each scope only with itself. */
static void load_same_scope(const ContextEnumerator *enumerator, Scope scope, EventSet *rows)
{
    const Context *context = enumerator->listed->context;
    for (unsigned one = 0; one < context->thread_count; one++) {
        EventSet near = enumerator->of_thread[one];
        for (unsigned other = 0; scope > SCOPE_SINGLETHREAD && other < context->thread_count;
             other++) {
            if (other != one && placement_meet(&context->threads[one].placement,
                                               &context->threads[other].placement) <= scope)
                near |= enumerator->of_thread[other];
        }
        FOR_EACH_IN_WORD (event, enumerator->of_thread[one])
            rows[event] = near;
    }
    FOR_EACH_IN_WORD (event, enumerator->initial)
        rows[event] = event_set_of(event);
}

static void load_edges(const ContextEnumerator *enumerator, Primitive primitive, EventSet *rows)
{
    const ContextEvents *listed = enumerator->listed;
    for (const ContextEdge *edge = listed->edges; edge < listed->edges + listed->edge_count;
         edge++) {
        if (edge->relation == primitive)
            rows[edge->from] |= event_set_of(edge->to);
    }
}

/* The primitives mean what they do in the context's graph: see graph/relations.c. */
static void load_relation(const ContextEnumerator *enumerator, Primitive primitive, EventSet *rows)
{
    EventSet all = all_events(enumerator);
    switch (primitive) {
    case PRIMITIVE_PO:
        FOR_EACH_IN_WORD (event, all & ~enumerator->initial)
            rows[event] =
                enumerator->of_thread[enumerator->events[event].thread] & events_after(event);
        break;
    case PRIMITIVE_RF:
        FOR_EACH_IN_WORD (read, enumerator->of_kind[EVENT_READ])
            rows[enumerator->sources[read]] |= event_set_of(read);
        break;
    case PRIMITIVE_CO:
        FOR_EACH_IN_WORD (write, enumerator->of_kind[EVENT_WRITE])
            rows[write] = enumerator->co[write];
        break;
    case PRIMITIVE_LOC:
    case PRIMITIVE_VLOC:
        FOR_EACH_IN_WORD (access, all & ~enumerator->of_kind[EVENT_FENCE])
            rows[access] = enumerator->accesses[enumerator->location_of[access]];
        break;
    case PRIMITIVE_INT:
        load_same_scope(enumerator, SCOPE_SINGLETHREAD, rows);
        break;
    case PRIMITIVE_SAME_WAVEFRONT:
    case PRIMITIVE_SAME_WORKGROUP:
    case PRIMITIVE_SAME_CLUSTER:
    case PRIMITIVE_SAME_AGENT:
        load_same_scope(enumerator, SCOPE_WAVEFRONT + (primitive - PRIMITIVE_SAME_WAVEFRONT), rows);
        break;
    case PRIMITIVE_SAME_INSTANCE:
        FOR_EACH_IN_WORD (event, all)
            rows[event] = event_set_of(event);
        load_edges(enumerator, primitive, rows);
        break;
    default:
        load_edges(enumerator, primitive, rows);
    }
}

static void load_leaf(const Node *leaf, EventSet *rows, void *context)
{
    const ContextEnumerator *enumerator = context;
    if (leaf->kind == NODE_TAG) {
        *rows = enumerator->evaluator->tagged[leaf->tag];
    } else if (leaf->kind == NODE_CHOSEN_ORDER) {
        EventSet later = 0;
        for (unsigned i = enumerator->ordered_count; i-- > 0;) {
            rows[enumerator->ordered[i]] = later;
            later |= event_set_of(enumerator->ordered[i]);
        }
    } else if (leaf->kind == NODE_PRIMITIVE && leaf->is_set) {
        const EventSet sets[] = {[PRIMITIVE_ALL] = all_events(enumerator),
                                 [PRIMITIVE_READS] = enumerator->of_kind[EVENT_READ],
                                 [PRIMITIVE_WRITES] = enumerator->of_kind[EVENT_WRITE],
                                 [PRIMITIVE_FENCES] = enumerator->of_kind[EVENT_FENCE],
                                 [PRIMITIVE_INITIAL] = enumerator->initial};
        *rows = sets[leaf->primitive];
    } else if (leaf->kind == NODE_PRIMITIVE) {
        load_relation(enumerator, leaf->primitive, rows);
    }
}

static void evaluator_free(void *data)
{
    Evaluator *evaluator = data;
    small_valuation_free(evaluator->valuation);
    g_array_unref(evaluator->tags);
    g_free(evaluator->tagged);
    g_free(evaluator);
}

static Evaluator *evaluator_for(ContextEnumerator *enumerator, const Model *model)
{
    for (unsigned i = 0; i < enumerator->evaluators->len; i++) {
        Evaluator *known = enumerator->evaluators->pdata[i];
        if (known->model == model)
            return known;
    }
    Evaluator *evaluator = g_new(Evaluator, 1);
    *evaluator = (Evaluator){model, small_valuation_new(model, load_leaf, enumerator),
                             .tags = g_array_new(FALSE, FALSE, sizeof(Tag))};
    for (unsigned id = 0; id < model->node_count; id++) {
        const Node *node = model->nodes[id];
        if (node->kind == NODE_CHOSEN_ORDER)
            evaluator->chosen_order = node;
        if (node->kind == NODE_TAG) {
            g_array_append_val(evaluator->tags, node->tag);
            evaluator->tag_end = MAX(evaluator->tag_end, node->tag + 1);
        }
    }
    evaluator->tagged = g_new0(EventSet, evaluator->tag_end);
    evaluator->is_supported =
        model->order_count <= 1 &&
        !(evaluator->chosen_order && evaluator->chosen_order->polarity & POLARITY_ALLOWS);
    g_ptr_array_add(enumerator->evaluators, evaluator);
    return evaluator;
}

ContextEnumerator *context_enumerator_new(const OrderSetup *setup)
{
    ContextEnumerator *enumerator = g_new0(ContextEnumerator, 1);
    enumerator->listed = context_events_new(setup);
    enumerator->evaluators = g_ptr_array_new_with_free_func(evaluator_free);
    for (Scope scope = SCOPE_NONE + 1; scope < SCOPE_COUNT; scope++)
        enumerator->scope_tags[scope] = g_quark_from_static_string(scope_tag_name(scope));
    return enumerator;
}

void context_enumerator_free(ContextEnumerator *enumerator)
{
    context_events_free(enumerator->listed);
    g_ptr_array_unref(enumerator->evaluators);
    g_free(enumerator);
}

static void add_tags(const Evaluator *evaluator, const Tag *tags, unsigned count, EventSet events)
{
    for (unsigned i = 0; i < count; i++) {
        if (tags[i] < evaluator->tag_end)
            evaluator->tagged[tags[i]] |= events;
    }
}

static void index_events(ContextEnumerator *enumerator)
{
    const ContextEvents *listed = enumerator->listed;
    const Evaluator *evaluator = enumerator->evaluator;
    memset(enumerator->of_kind, 0, sizeof enumerator->of_kind);
    memset(enumerator->of_thread, 0, sizeof enumerator->of_thread);
    memset(enumerator->accesses, 0, sizeof enumerator->accesses);
    for (unsigned i = 0; i < evaluator->tags->len; i++)
        evaluator->tagged[g_array_index(evaluator->tags, Tag, i)] = 0;
    for (unsigned i = 0; i < listed->event_count; i++) {
        const ContextEvent *event = &listed->events[i];
        enumerator->of_kind[event->kind] |= event_set_of(i);
        enumerator->of_thread[event->thread] |= event_set_of(i);
        enumerator->location_of[i] = event->location;
        enumerator->constants[i] = (int16_t)(event->token ? event->token : NO_TOKEN);
        if (event->kind != EVENT_FENCE)
            enumerator->accesses[event->location] |= event_set_of(i);
        add_tags(evaluator, event->tags->tags, event->tags->count, event_set_of(i));
        add_tags(evaluator, &enumerator->scope_tags[event->scope], 1, event_set_of(i));
    }
    enumerator->initial = 0;
    for (unsigned i = 0; i < listed->location_count; i++) {
        unsigned write = listed->event_count + i;
        uint8_t location = listed->locations[i];
        const TagSet *tags = context_events_location_tags(listed, location);
        enumerator->initial |= event_set_of(write);
        enumerator->accesses[location] |= event_set_of(write);
        enumerator->location_of[write] = location;
        enumerator->constants[write] = 0;
        add_tags(evaluator, tags->tags, tags->count, enumerator->accesses[location]);
    }
    enumerator->of_kind[EVENT_WRITE] |= enumerator->initial;
}

const ContextEvents *context_enumerator_load(ContextEnumerator *enumerator,
                                             const Skeleton *skeleton, const Context *context,
                                             SideKind side, GError **error)
{
    ContextEvents *listed = enumerator->listed;
    if (!context_events_list(listed, skeleton, context, side, error))
        return NULL;
    unsigned count = listed->event_count + listed->location_count;
    Evaluator *evaluator = evaluator_for(enumerator, listed->model);
    bool is_taken = evaluator->is_supported && count <= MAX_SMALL_EVENTS && !context->is_guarded;
    enumerator->evaluator = is_taken ? evaluator : NULL;
    enumerator->events = listed->events;
    if (is_taken) {
        index_events(enumerator);
        small_valuation_start(evaluator->valuation, count);
    }
    return listed;
}

/* From here on, a search that returns false is over, and `status` has its result. */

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
