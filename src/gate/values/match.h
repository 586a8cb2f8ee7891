/* match.h: explains one run of a lowering as a run of the source.
 *
 * The source is given the values that the lowering read. It must then return what the lowering
 * returns and write what it writes. Whether the reads and writes also happen in a permitted order,
 * and atomically, is left to the contexts. */
#pragma once

#include "gate/values/equivalence.h"
#include "gate/values/pair.h"

enum { MAX_REPEATS = 3 };

typedef enum {
    /* The source's run does not reach the step; or it is a plain store for which the value that is
     * there already will do: one of undef, of poison, or of what it has just read there. */
    MATCH_ABSENT,
    /* A fence, or a read whose value does not matter. */
    MATCH_UNSEEN,
    /* Step `partner` of the lowering reads or writes these bytes; or, of a load, those that
     * matter. */
    MATCH_PERFORMED,
    /* A read that takes the value of step `partner` of the source, its own thread's write. */
    MATCH_FORWARDED,
    /* A write that the lowering leaves out. It would store what its read `partner` saw... */
    MATCH_UNCHANGED,
    /* ...or a later write of the function replaces it. */
    MATCH_OVERWRITTEN,
} MatchKind;

typedef struct {
    MatchKind kind;
    unsigned partner;
    /* In terms of the lowering's reads. Only a read that is performed or forwarded has a value. */
    Term address;
    Term value;
    /* Further steps of the lowering that perform a plain access. */
    unsigned repeats[MAX_REPEATS];
    unsigned repeat_count;
} StepMatch;

typedef struct {
    /* The run that was explained. */
    Sample *sample;
    /* Holds of every run that has the same events and the same explanation. */
    Term formula;
    /* The source's behaviour is undefined, or past the bound on its loops: anything will do. */
    bool is_unconstrained;
    /* If so, it is the second of those. */
    bool is_cut;
    /* It is so only by merging, forwarding or reordering reads before source step `end`. That
     * counts only if some other run, which is put to the order question, pairs those reads alike.
     */
    bool is_provisional;
    unsigned end;
    /* In a piece of a run: the lowering's first step, and the call or the return that ends it. */
    unsigned first_lowered;
    unsigned last_lowered;
    /* By source step. */
    StepMatch steps[];
} Match;

typedef bool (*MatchFilter)(const Match *match, void *context);

typedef struct {
    const Pair *pair;
    /* May be NULL. */
    MatchFilter filter;
    void *context;
    /* Of Match: the runs explained so far, which may confirm a provisional match. May be NULL. */
    const GPtrArray *explained;
    /* Leaves out the source's runs that have an idle round. */
    bool skips_idle_rounds;
    /* These serve to tell why a run has no explanation: volatile accesses may change as others do,
     * accesses may trap, and callees touch no memory. */
    bool ignores_volatile;
    bool ignores_traps;
    bool ignores_calls;
} MatchRequest;

/* The most direct explanation that the filter takes. Returns NULL if it finds none, and then says
 * whether that is because there were too many to try. */
Match *match_find(const MatchRequest *request, Sample *sample, bool *gave_up);
void match_free(Match *match);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Match, match_free)

/* Whether one of `explained` pairs the reads as the provisional match does. */
bool match_is_confirmed(const Pair *pair, const Match *provisional, const GPtrArray *explained);

/* For a write of the lowering that performs nothing: the access whose value it must repeat. That is
 * its own read if it is an RMW's, or else the last access to its address; or NO_STEP. */
unsigned write_origin(const Pair *pair, Sample *sample, unsigned write);

/* Whether the lowering performs two source steps in the opposite order, or as one. */
bool match_reverses(const Match *match, unsigned earlier, unsigned later);

/* Whether the lowering's result agrees with `source`, a value of that part of the source's. */
Term result_agrees(const Pair *pair, unsigned part, StatedValue source);
/* Whether a step of the lowering performs a step of the source. */
bool match_performs(const Match *match, unsigned lowered, unsigned source);
