/* proof.h: the value proof. Explains runs of the lowering until the prover finds no other. */
#pragma once

#include "base/memo.h"
#include "gate/values/match.h"

typedef struct {
    const Pair *pair;
    /* NULL to try only some runs, which proves nothing. */
    Memo *proof_cache;
    gint64 deadline;
    /* May be NULL. */
    MatchFilter filter;
    void *context;
} ProofRequest;

typedef enum {
    /* Every run that returns within the bound is one of `matches`, or has an undefined source. */
    VALUES_PROVED,
    /* Nothing explains the run `failure`. */
    VALUES_DIFFER,
    /* Only a change to the number, the width or the order of volatile accesses would explain it. */
    VALUES_CHANGE_VOLATILE,
    /* `lenient` explains it, but only if callees touch no memory. */
    VALUES_CROSS_CALL,
    /* `lenient` explains it, but has an access that may trap. */
    VALUES_TRAP,
    /* The run `failure` goes round and round though nothing gets in its way any more. */
    VALUES_NEVER_FINISH,
    /* It goes round without reading, which no loop of the source does. */
    VALUES_WAIT_WITHOUT_READING,
    /* It starts as `failure` does, and never finishes once another thread makes `foreign_write`. */
    VALUES_MISS_WRITE,
    /* It waits for ever without having made the source's write `delayed`. */
    VALUES_DELAY_WRITE,
} ValueStatus;

typedef struct {
    ValueStatus status;
    /* The runs that the proof is about: those that end within the bound, on valid arguments. */
    Term is_relevant;
    Term has_valid_arguments;
    /* Of Match; none is unconstrained. */
    GPtrArray *matches;
    /* Of Match: the pieces into which calls cut those. See calls.h. */
    GPtrArray *pieces;
    Sample *failure;
    Match *lenient;
    /* Of MemoryByte. */
    GArray *foreign_write;
    const Step *delayed;
    /* In that run no other thread writes, and no store-conditional fails. */
    bool is_undisturbed;
    /* There were too many ways to explain it for all to be tried. */
    bool gave_up;
    /* Some run is let pass because the source goes past its own bound on loops. */
    bool passes_source_bound;
} ValueProof;

ValueProof *value_proof_new(const ProofRequest *request, GError **error);
void value_proof_free(ValueProof *proof);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ValueProof, value_proof_free)

/* When a run keeps to the bound that nested loops share. The steps that `is_left_out` marks do not
 * count; it may be NULL. */
Term attempts_are_within_bound(const Pair *pair, const bool *is_left_out);

/* A run of the match in which values and addresses coincide only where the match needs them to, so
 * that it has few other explanations. The caller frees it. */
Sample *value_proof_distinct_run(const ValueProof *proof, const Pair *pair, const Match *match);
