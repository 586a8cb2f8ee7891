/* retries.h: what a proof of values says of the runs that go past the bound on loops. */
#pragma once

#include "gate/values/proof.h"

/* From the best to the worst. */
typedef enum {
    /* No run goes past the bound. */
    RETRIES_NONE,
    /* Every such run is a proved one, with rounds added that change nothing. */
    RETRIES_PROVED,
    /* The source has a loop. Both sides' rounds start from states that the proof has met, but they
     * write or call, and nothing shows that the two stay in step. */
    RETRIES_BOUNDED,
    /* A loop of the source carries state that the proof does not cover. */
    RETRIES_COUNTED,
    /* One of the lowering does, and the source gives no reason for it. */
    RETRIES_UNCOVERED,
} RetryCoverage;

typedef struct {
    RetryCoverage coverage;
    /* For the last two: the loop; the bound; and a higher one to try, or 0 if that costs too much.
     */
    Position position;
    unsigned unroll;
    unsigned deeper;
} Retries;

/* The proof's status is VALUES_PROVED. */
Retries retries_examine(const ProofRequest *request, const ValueProof *proof, GError **error);
/* Sets the error for one of the last two. */
void fail_uncovered(GError **error, const Retries *retries);
