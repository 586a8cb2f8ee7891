/* verification.h: one program under one model: whether it has a fault, and the weakest orderings
 * under which it has none. */
#pragma once

#include "verify/fault.h"
#include "verify/load.h"

typedef struct {
    LoadOptions load;
    const Model *model;
    /* NO_UNROLL and 0 for no bound. */
    unsigned unroll;
    double timeout_seconds;
    unsigned jobs;
    /* As in ExploreOptions. */
    void (*show_progress)(uint64_t executions, double share, void *context);
    void *context;
    bool uses_symmetry;
    Shard shard;
} VerifyOptions;

/* The last is a shard's, in place of the first, unless it has a fault. */
typedef enum {
    VERIFIED_COMPLETE,
    VERIFIED_BOUNDED,
    VERIFIED_TIMED_OUT,
    VERIFIED_PARTIAL
} VerifiedStatus;

typedef struct {
    const char *path;
    Bytecode *code;
    Registry *registry;
    ExploreOptions options;

    /* Of the last run. The status is complete if there is a fault. */
    VerifiedStatus status;
    Exploration exploration;
    FaultReport *fault;
    /* The model may allow executions that were not explored, or some were explored with atomics
     * wider than the program's. */
    bool omits_load_buffering;
    bool widens_atomics;
    /* Of BufferingRace, in the order of the text: where those executions could arise. */
    GArray *buffering_races;
} Verification;

/* Loads the program, and runs nothing yet. Borrows `path` and the model. The time-out counts from
 * here, for all the runs together. */
Verification *verification_new(const char *path, const VerifyOptions *options, GError **error);
void verification_free(Verification *verification);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verification, verification_free)

/* Fails if an execution reaches what Fenceline does not model. */
bool verification_run(Verification *verification, GError **error);
/* The same, but it leaves `fault` NULL, which saves replaying and describing the finding. */
bool verification_explore(Verification *verification, GError **error);
