/* alone.h: runs that no other thread disturbs.
 *
 * A disturbance is a read that sees another thread's write, or a store-conditional that fails. */
#pragma once

#include "gate/values/pair.h"

typedef struct {
    Term none;
    Term at_most_one;
} Disturbances;

/* Of the lowering. */
Disturbances count_disturbances(const Pair *pair);
/* Changes the lowering's run into one with none. */
void remove_disturbances(const Pair *pair, Sample *sample);
/* The same, on that memory. */
void run_lowering_alone(const Pair *pair, Sample *sample, const GArray *initial);
/* When the lowering and that side of the source each run undisturbed, from the same memory. The
 * coarse formula holds of more runs, since it compares only accesses to just the same bytes. It is
 * far easier to refute. */
Term both_run_alone(const Pair *pair, const Side *source, bool is_coarse);
/* When that side of the source runs undisturbed, from what the lowering's first reads find. */
Term source_runs_alone(const Pair *pair, const Side *source);

/* The memory that the lowering's run finds before it writes. The caller frees it. */
GArray *initial_memory(const Pair *pair, Sample *sample);

/* When `side`, which is the source's, is disturbed just once, by the coarse measure. */
Term is_disturbed_once(const Pair *pair, const Side *side);
/* For such a run: adds the memory that it starts with to `initial`, and returns the bytes that the
 * other thread writes. The caller frees them. */
GArray *find_foreign_write(const Pair *pair, const Side *side, Sample *sample, GArray *initial);

/* One write of another thread. It comes before that read, counted from 0, or else once the run has
 * begun to repeat itself. */
typedef struct {
    const GArray *bytes;
    unsigned read;
} ForeignWrite;

typedef enum { RUN_ENDS, RUN_REPEATS, RUN_GOES_ON } RunEnd;

/* Runs the side alone, with no bound on its loops, on the arguments in `sample` and on `memory`, in
 * which missing bytes are 0. RUN_REPEATS means that it returns to a state that it was in, whichever
 * way its choices fall, and so never ends. `write` may be NULL. */
RunEnd run_alone_to_end(const Pair *pair, const Side *side, Sample *sample, const GArray *memory,
                        const ForeignWrite *write);
