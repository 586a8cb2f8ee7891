/* liveness.h: the part of a thread's state that can still affect what it does or what the test
 * observes. A counter that only feeds itself is no part of it. */
#pragma once

#include "graph/flow.h"
#include "graph/path.h"

typedef struct Liveness Liveness;

/* Borrows all three. */
Liveness *liveness_new(const Program *program, const Thread *thread, const Flow *flow);
void liveness_free(Liveness *liveness);

/* The addresses of local variables are known only as the thread runs, so call this before each run
 * of a node. Returns whether the run makes an event. */
bool liveness_note_run(Liveness *liveness, unsigned node, const Path *path);
/* In place of that, each says one thing that a run of the node has done. */
void liveness_note_cell(Liveness *liveness, unsigned node, const Cell *cell);
void liveness_note_event(Liveness *liveness, unsigned node);
/* No path has come to the node, so none is followed through it. */
void liveness_note_unreached(Liveness *liveness, unsigned node);
/* The expression's value at the end is observed too. It may be NULL. */
void liveness_note_result(Liveness *liveness, const Expr *result);
/* The register is never counted as live. */
void liveness_ignore(Liveness *liveness, const Expr *reg);

typedef enum {
    LIVE_TO_THE_END,
    /* For a thread that never leaves the outermost loop that it is in. */
    LIVE_WITHIN_LOOP,
} Horizon;

/* Call it after the last run. It replaces any earlier solution. */
void liveness_solve(Liveness *liveness, Horizon horizon);
/* Of Term: all that is live on entry to `node`, which lies in a loop. The caller frees it. */
GArray *liveness_state(const Liveness *liveness, unsigned node, Path *path);
/* When two states on entry to `node` agree on all that is live there. */
Term liveness_same_state(const Liveness *liveness, unsigned node, Path *one, Path *other);
