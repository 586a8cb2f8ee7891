/* enumerator_state.h: a context's events as sets, and the candidate execution at hand.
 *
 * The events are numbered as in ContextEvents, and the initial writes follow them. */
#pragma once

#include "gate/order/enumeration/enumerator.h"
#include "gate/order/enumeration/small_valuation.h"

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

static inline EventSet all_events(const ContextEnumerator *enumerator)
{
    const EventSet *of_kind = enumerator->of_kind;
    return of_kind[EVENT_READ] | of_kind[EVENT_WRITE] | of_kind[EVENT_FENCE];
}

static inline EventSet events_after(uint64_t event)
{
    return ~UINT64_C(1) << event;
}

static inline EventSet writes_beside(const ContextEnumerator *enumerator, uint64_t access)
{
    return enumerator->accesses[enumerator->location_of[access]] & enumerator->of_kind[EVENT_WRITE];
}
