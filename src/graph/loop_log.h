/* loop_log.h: where the rounds of a thread's loops begin in its trace, and in what state. */
#pragma once

#include "graph/liveness.h"
#include "graph/trace.h"

typedef struct {
    /* The thread gets here; and the assumptions so far hold. */
    Term guard;
    Term assumed;
    /* How many of each the trace had. */
    unsigned steps;
    unsigned havocs;
    /* NULL if no path gets here, as when a jump leads into the middle of the loop. */
    Path *path;
} RoundStart;

/* One pass through a loop. An inner loop has one for each round of the outer. */
typedef struct {
    unsigned head;
    Position position;
    /* The terms before this one are older than the pass. */
    Term first_term;
    /* Of RoundStart. */
    GArray *starts;
    /* The last round is not run, since it lies past the bound. */
    bool is_cut;
    unsigned end_step;
    /* The index of the pass that it lies in, or NO_PASS; and which round of that, from 0. */
    unsigned outer;
    unsigned outer_round;
} LoopPass;

#define NO_PASS UINT32_MAX

struct LoopLog {
    /* Of LoopPass, in the order in which they begin. */
    GArray *passes;

    /* The rest belongs to the functions below. */
    Machine *machine;
    Flow flow;
    Liveness *liveness;
    /* By node. */
    bool *has_run;
    bool is_solved;
    unsigned innermost;
};

/* Takes the machine, in whose arena the flow lives. */
LoopLog *loop_log_new(const Program *program, Machine *machine, Flow flow);
void loop_log_free(LoopLog *log);

static inline LoopPass *loop_log_pass(const LoopLog *log, unsigned index)
{
    return &g_array_index(log->passes, LoopPass, index);
}

static inline const RoundStart *loop_pass_start(const LoopPass *pass, unsigned round)
{
    return &g_array_index(pass->starts, RoundStart, round);
}

/* Of Term: what can still affect the thread's events or its results, at the start of that round.
 * The caller frees it. */
GArray *loop_log_state(LoopLog *log, const LoopPass *pass, const RoundStart *start);

/* The rest is for the unroller. */

void loop_log_enter(LoopLog *log, unsigned head, Matrix body);
/* Copies `path`, which may be NULL. */
void loop_log_start_round(LoopLog *log, const Trace *trace, Path *path, bool is_cut);
void loop_log_leave(LoopLog *log, const Trace *trace);
/* After each run of a node. */
void loop_log_note_run(LoopLog *log, unsigned node, bool made_event);
