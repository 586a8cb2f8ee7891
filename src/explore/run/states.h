/* states.h: the states in which a program's threads pause, and the steps between them.
 *
 * What a thread does next depends only on its state and on the value that it reads. So each step is
 * interpreted once and remembered, equal states are one pointer, and going back is free. One
 * StateCache serves one thread of the host. */
#pragma once

#include "explore/run/action.h"

#define NO_UNROLL UINT32_MAX

typedef struct {
    const Bytecode *code;
    /* How often a loop with an atomic operation in it may go round again. */
    unsigned unroll;
    /* On the monotonic clock. */
    gint64 deadline;
    /* Of BufferingRace, or NULL. A thread may put off their reads until after its later writes. */
    const GArray *postponable;
} RunOptions;

typedef struct ThreadState ThreadState;

typedef struct StateStep {
    struct StateStep *sibling;
    ThreadState *next;
    unsigned variant;
    Datum answer;
} StateStep;

struct ThreadState {
    Action action;
    /* The same state, but for the rounds that bounded loops have made. Often itself. */
    ThreadState *core;
    /* For the caller: how many events of the execution in hand start from a state with this core.
     */
    unsigned uses;
    unsigned thread;
    StateStep *steps;
    /* One of the program's own loops that went round on the way here, or NULL. */
    const CodeOp *loop;
    bool is_marked;
    uint64_t hash;
    unsigned word_count;
    uint64_t words[];
};

/* The first thread, run up to its first action. Several caches may start from one. */
typedef struct Prologue Prologue;

/* Borrows both. The registry has just been restarted. */
Prologue *prologue_run(const RunOptions *options, Registry *registry);
void prologue_free(Prologue *prologue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prologue, prologue_free)

typedef struct StateCache StateCache;

StateCache *state_cache_new(const Prologue *prologue);
void state_cache_free(StateCache *cache);

ThreadState *state_first(StateCache *cache, const ThreadIdentity *thread);
ThreadState *state_interpret(StateCache *cache, ThreadState *state, const Datum *answer,
                             unsigned variant);

/* The state after the action. `answer` is what a read finds, and NULL for any other action. */
static inline ThreadState *state_after(StateCache *cache, ThreadState *state, const Datum *answer,
                                       unsigned variant)
{
    for (StateStep *step = state->steps; step; step = step->sibling) {
        if (step->variant == variant && (!answer || datum_equal(&step->answer, answer)))
            return step->next;
    }
    return state_interpret(cache, state, answer, variant);
}

size_t state_cache_bytes(const StateCache *cache);
/* Forgets every step, and frees the states that were not marked since the last time. */
void state_mark(ThreadState *state);
void state_cache_sweep(StateCache *cache);

typedef struct {
    const char *function;
    CodeLine line;
} StackLine;

/* Of StackLine, innermost first. The caller owns it. */
GArray *state_stack(StateCache *cache, const ThreadState *state);
