/* explore.h: every execution of a program that a model allows, one at a time, until one is faulty.
 *
 * Executions with a cycle in po | rf are not among them. docs/verify.md has the method. */
#pragma once

#include "cat/model.h"
#include "explore/history.h"

typedef enum {
    /* `first` is the last event of a thread that has stopped at a failure. */
    FINDING_FAILURE,
    FINDING_MISUSE,
    /* `first` and `second` race; or `first` is an access or a freeing that need not come before
     * the freeing `second`; or `first` reads memory that nothing has written. */
    FINDING_RACE,
    FINDING_FREED,
    FINDING_UNINITIALISED,
    /* One of `first` and `second` reads as read-only what the other writes. */
    FINDING_NOT_READ_ONLY,
    /* `first` is to the shared memory of another group, which need not have started, or may have
     * exited. */
    FINDING_GROUP_NOT_STARTED,
    FINDING_GROUP_EXITED,
    /* The threads that have not finished all wait for what will never come; or they can repeat the
     * events from `first` on for ever. */
    FINDING_HANG,
    FINDING_LIVELOCK,
    /* No fault: the thread has come to something that Fenceline does not model. */
    FINDING_REFUSAL,
} FindingKind;

typedef struct {
    /* For an initial write, only the kind and the location are set. */
    Action action;
    Datum value;
    /* An index into the finding's threads, or NO_INDEX for an initial write. */
    uint32_t thread;
    /* As in HistoryEvent. */
    uint32_t previous;
    uint32_t source;
    uint32_t position;
    uint8_t variant;
    EventClass class;
} FoundEvent;

typedef struct {
    const ThreadIdentity *identity;
    /* The outermost of the program's own functions that it runs, or NULL. */
    const char *function;
    /* What it would do next, and from where: of StackLine. */
    Action next;
    GArray *stack;
    uint32_t last;
    /* The first event of the idle round after which it waits, or NO_INDEX. */
    uint32_t round_start;
} FoundThread;

/* A faulty execution, as far as it had got. It borrows from the registry. */
typedef struct {
    FindingKind kind;
    /* The thread that has stopped; and events. NO_INDEX where there is none. */
    uint32_t thread;
    uint32_t first;
    uint32_t second;
    const Check *flag;
    /* Of FoundEvent, in the history's order; and of FoundThread. */
    GArray *events;
    GArray *threads;
    /* It has only the events and the threads at fault, and no flag. */
    bool is_excerpt;
    bool is_of_kernel;
} Finding;

void finding_free(Finding *finding);

/* One of `count` processes that share a search, from 0. A count below 2 stands for the whole. */
typedef struct {
    unsigned index;
    unsigned count;
} Shard;

typedef struct {
    RunOptions run;
    const Model *model;
    unsigned jobs;
    /* Each may be NULL. The first is called now and then, from one thread at a time, with a guess
     * at the share of the work that is done. The second gets each execution that finishes, and NULL
     * whenever the exploration starts again. */
    void (*show_progress)(uint64_t executions, double share, void *context);
    void (*observe)(const History *history, void *context);
    void *context;
    /* If it is set, only finished executions are judged, and a finding counts only if it agrees. */
    bool (*confirm)(const Finding *finding, void *context);
    /* Of the executions that differ only by a permutation of like threads, some are left out. */
    bool uses_symmetry;
    Shard shard;
} ExploreOptions;

/* Apart from a time-out, none of it depends on the number of jobs. */
typedef struct {
    /* Those that finished, and those in which some thread waited, assumed in vain or was cut. */
    uint64_t executions;
    uint64_t blocked;
    /* The first in the order of the search, or NULL. */
    Finding *finding;
    /* The first place at which an execution was cut; its message is NULL if none was. */
    Action cut;
    bool has_timed_out;
    /* Of uint32_t, or NULL: the ways that lead to those two, which put them in the search's order.
     */
    GArray *finding_path;
    GArray *cut_path;
    /* Only the shard's parts were explored. Together, shards with one `division` leave none out. A
     * shard explores the whole if it learns what the others may not have. */
    bool is_partial;
    uint64_t division;
} Exploration;

void exploration_clear(Exploration *exploration);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Exploration, exploration_clear)

/* The registry is for `options->run.code`, and the result is valid until it is used again. Fails if
 * the model needs what an exploration does not provide. */
bool explore(const ExploreOptions *options, Registry *registry, Exploration *exploration,
             GError **error);
