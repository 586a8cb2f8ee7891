/* trace.h: one thread, unrolled and run symbolically. Every path is in the one trace.
 *
 * Each value read is a fresh variable, and addresses are left symbolic: the event graph ties them
 * to locations, and the gate's proofs to a memory of their own. */
#pragma once

#include "graph/term.h"
#include "program/program.h"
#include "program/scheduler.h"

typedef enum { EVENT_READ, EVENT_WRITE, EVENT_FENCE } EventKind;

typedef struct {
    EventKind kind;
    const Instr *instr;
    /* Counts runs of instructions: the two halves of an RMW share it. */
    unsigned instance;
    /* Whether the step happens. */
    Term guard;
    /* 64 bits wide; unused for a fence. */
    Term address;
    /* A read's variable, the value written, or a barrier's resource. */
    Term value;
    /* On the read of an RMW: whether the write follows. */
    Term writes;
    /* On a barrier: a variable for whether the thread stays there, or else TERM_FALSE. */
    Term blocks;
    /* On a write whose instruction has one: the state of the value. Otherwise TERM_FALSE. */
    Term state;
} Step;

/* An edge of rmw, or of one of the syntactic dependencies, between steps. */
typedef struct {
    Primitive relation;
    unsigned from;
    unsigned to;
    /* Given that both steps happen. */
    Term condition;
} StepEdge;

/* Something that is an error if an allowed execution does it. */
typedef struct {
    Term guard;
    Position position;
    const char *message;
} Fault;

/* A variable that one run of an instruction made: an INSTR_HAVOC's result, whether an exclusive
 * store may succeed, or what private memory holds by chance. */
typedef struct {
    const Instr *instr;
    Term guard;
    Term variable;
} Havoc;

/* One place at which the thread may stop at the unroll bound. */
typedef struct {
    Term guard;
    /* It stops there, and not merely because it waits: see rounds.c. */
    Term hides;
    /* It begins the last round that the bound allows, and no round so far was idle. */
    Term is_busy;
    Position position;
    /* The loop seemed to be counting its rounds, and was cut because it passed a limit. */
    bool is_too_long;
} Cut;

/* The steps from `begin` up to, but without, `end`, as what the thread does again and again. */
typedef struct {
    /* A variable. If it holds, the thread stops after those steps, and is not cut. */
    Term chosen;
    /* The thread gets there, in the state in which it began them. */
    Term closes;
    unsigned begin;
    unsigned end;
    /* They are the last round before the unroll bound. */
    bool is_last_round;
    Position position;
} Lasso;

/* A place at which an unfair scheduler may leave the thread for ever. */
typedef struct {
    /* A variable. If it holds, the thread gets there and does nothing more. */
    Term chosen;
    Position position;
} Suspension;

typedef struct LoopLog LoopLog;

typedef struct {
    /* Of Step, in program order. */
    GArray *steps;
    /* Of StepEdge, Fault and Havoc. */
    GArray *edges;
    GArray *faults;
    GArray *havocs;
    /* All its assumptions hold. */
    Term assumed;
    /* It stopped at the unroll bound. */
    Term cut;
    /* Of Cut, Lasso and Suspension. Only trace_test_thread fills them. */
    GArray *cuts;
    GArray *lassos;
    GArray *suspensions;
    /* By register index; meaningful if it neither was cut nor faulted. */
    Term *final_registers;
    /* Only trace_thread sets it, and only if the thread may loop. */
    LoopLog *loops;
} Trace;

/* With no steps, and room for so many final registers. */
Trace *trace_new(unsigned register_count);

/* A register's value on entry, in place of zero. */
typedef struct {
    const Expr *target;
    Term value;
} RegisterInput;

/* Each loop jumps back at most `unroll` times. Its first 64 rounds are not counted if no run could
 * leave them, as in `for (i = 0; i < 4; i++)`. The trace borrows the thread's instructions. */
Trace *trace_thread(TermPool *pool, const Program *program, const Thread *thread, unsigned unroll,
                    const RegisterInput *inputs, unsigned input_count, GError **error);

typedef struct {
    unsigned unroll;
    /* Give each barrier its `blocks`. */
    bool may_block;
    bool has_lassos;
    /* If not 0, every loop is cut from this time on, since nothing will be decided anyway. */
    gint64 deadline;
    /* A counted loop is cut if it would take the thread past this many events. */
    unsigned event_share;
    Scheduler scheduler;
} TraceOptions;

/* For a thread of a test. A loop whose count is known runs to its end, if that is within the
 * limits. Any other is cut at the first event of a round, so it can still be left by a test at its
 * top. */
Trace *trace_test_thread(TermPool *pool, const Program *program, const Thread *thread,
                         const TraceOptions *options, GError **error);
void trace_free(Trace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)

/* An expression's value over the final registers. */
Term trace_final_value(const Trace *trace, TermPool *pool, const Expr *expr);
