/* describe_function.h: what a judgement says of the function as a whole, whatever its fault. */
#pragma once

#include "gate/values/retries.h"

/* What holds of the function over all its liftings. */
typedef struct {
    unsigned contexts;
    unsigned max_threads;
    unsigned levels;
    bool has_generic_pointer;
    /* The bound on loops, or -1 if the lowering has none. */
    int retries;
    RetryCoverage coverage;
    bool has_plain_load_of_ir;
    const char *assumption;
    const char *other_abi;
    const char *feature;
    bool is_unobserved;
    bool is_proved;
} Tally;

/* Quotes the source's operations and the emitted code, for a finding. */
void quote_function(Judgement *judgement, const Pair *pair);
/* Sets the part of the output that was judged. */
void measure_lowering(Judgement *judgement, const Pair *pair);
/* Tells a finding's reader what was assumed of the processor. */
void note_feature(Judgement *judgement, const Call *call);
/* Says how far a proof got, if `size` is not 0. The judgement has its reason. */
void note_finished_size(Judgement *judgement, unsigned size);
/* For Judgement.bounds. */
const char *describe_bounds(const JudgeOptions *options, Judgement *judgement, const Tally *tally);
