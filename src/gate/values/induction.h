/* induction.h: shows that a loop's later rounds start from states that its first few reach.
 *
 * A loop is closed at round n if every run that starts round n can do without some of its earlier
 * rounds: the others, with the same reads, are a run too, and end in the same live state. What
 * follows is then the same as well. So each run shortens to one that never starts round n. */
#pragma once

#include "gate/values/proof.h"
#include "graph/loop_log.h"

typedef enum {
    /* The pass ends within the bound, or lies in a round that no shortest run has. */
    PASS_BOUNDED,
    /* It is closed, and the rounds that go change nothing. */
    PASS_IDLE,
    /* It is closed, but they write, call, or have some other effect. */
    PASS_BUSY,
    /* It is not seen to be closed. */
    PASS_OPEN,
} PassKind;

typedef struct {
    const ProofRequest *request;
    const ValueProof *proof;
    const Side *side;
    GError **error;

    /* The rest is filled in. By index of the side's passes. */
    PassKind *kinds;
    /* By step: no shortest run has it. */
    bool *is_spare;
} Induction;

/* The results live as long as the pair. */
void induction_run(Induction *induction);
