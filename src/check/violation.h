/* violation.h: how one execution breaks one axiom, in steps of po, rf, co, fr and their kin. */
#pragma once

#include "eval/execution.h"

/* The pair (from, to) is in `node`. */
typedef struct {
    const Node *node;
    unsigned from;
    unsigned to;
} Fact;

typedef struct {
    Fact fact;
    /* The path passes along this edge against its direction. */
    bool is_backward;
    /* "po", "rf", "fr" and so on. */
    const char *relation;
    /* The model's names for what the step is part of, outermost first: "hb, sw". May be "". */
    const char *within;
} Link;

typedef struct {
    const Check *axiom;
    /* A path, which is a cycle unless the axiom asks for emptiness. It has no links if a single
     * event breaks the axiom, or if the axiom is negated and so misses something. */
    const Link *links;
    unsigned link_count;
    /* Where the path starts and ends; NO_EVENT if the axiom is negated. */
    unsigned first;
    unsigned last;
    /* For `empty r \ s`, s in cat, which the path's ends should be in; or NULL. */
    const char *missing_from;
    /* The pairs of the axiom's own relation that the links spell out. */
    const Fact *pairs;
    unsigned pair_count;
} Violation;

/* One with the fewest links. `axiom` must fail in `valuation`, which is of `model` and `execution`.
 * The result lives in `arena` and borrows the model. */
const Violation *violation_find(Arena *arena, const Model *model, const Execution *execution,
                                const Valuation *valuation, const Check *axiom);

static inline bool violation_is_cycle(const Violation *violation)
{
    return violation->link_count > 0 && violation->first == violation->last;
}

static inline unsigned link_start(const Link *link)
{
    return link->is_backward ? link->fact.to : link->fact.from;
}

static inline unsigned link_end(const Link *link)
{
    return link->is_backward ? link->fact.from : link->fact.to;
}
