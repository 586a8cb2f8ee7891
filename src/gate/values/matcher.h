/* matcher.h: an explanation under construction, and the conditions that it has needed so far. */
#pragma once

#include "gate/values/match.h"

typedef struct {
    const Pair *pair;
    TermPool *pool;
    Sample *sample;
    const MatchRequest *request;
    Match *match;
    /* By source term: what a variable stands for, or itself; and its image as of `stamps`. */
    Term *bindings;
    Term *images;
    unsigned *stamps;
    unsigned now;
    /* Of Term. */
    GArray *conditions;
    unsigned choices;
    bool was_over_budget;
    bool takes_provisional;
    bool has_met_provisional;
    /* The filter has refused an explanation, and those that cross barriers are no likelier. */
    bool keeps_to_barriers;
} Matcher;

/* A term of the source, with the values that its reads and choices have been given. */
Term matcher_image(Matcher *matcher, Term term);
void matcher_bind(Matcher *matcher, Term variable, Term value);
bool matcher_holds(const Matcher *matcher, Term condition);
/* Adds a condition, and returns whether it holds in the sample. */
bool matcher_require(Matcher *matcher, Term condition);
/* Requires the condition to be as it is in the sample, and returns that. */
bool matcher_settle(Matcher *matcher, Term condition);
/* How far up in the lowering's value the source's bytes lie. */
Term matcher_lane_shift(const Matcher *matcher, const Step *lowered, unsigned index);
/* Those bytes of it. */
Term matcher_lane(const Matcher *matcher, const Step *lowered, unsigned index);
bool matcher_is_access(const Matcher *matcher, unsigned index);
/* When two source steps touch the same bytes, unless the source promises that they never do. */
Term matcher_overlap(const Matcher *matcher, unsigned one, unsigned other);
bool matcher_require_apart(Matcher *matcher, unsigned one, unsigned other);
bool matcher_keeps_volatile(const Matcher *matcher, const Step *step);
/* Whether a round of a source loop ends just before that step, and has left no trace: it has only
 * fences and atomic reads, and the next round starts in the same state. */
bool matcher_ends_idle_round(Matcher *matcher, unsigned index);
