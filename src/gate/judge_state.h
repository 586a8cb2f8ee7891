/* judge_state.h: what the parts of judging, and replaying, share. */
#pragma once

#include "base/memo.h"
#include "gate/order/prover.h"

struct Judge {
    JudgeOptions options;
    ModelLibrary *library;
    OrderSetup setup;
    Order *order;
    Memo *proof_cache;
    /* Atomic. It chooses which lifting is tried first, and so bears on no verdict. */
    int has_just_convicted;
    /* For a proof: the solver's contexts, and the generated ones that those leave out. */
    ModelLibrary *proof_library;
    OrderSetup proof_setup;
    OrderProver *prover;
    OrderSetup setup_beside_proof;
    Order *order_beside_proof;
};

struct Counterexample {
    PairOptions options;
    Skeleton skeleton;
    OrderFault fault;
    /* What the fault's context points to. */
    Skeleton second_call;
};

/* For a function that is started now. */
gint64 judge_deadline(const Judge *judge);

/* Sound, until a fault is found. */
Judgement *judgement_new(const Judge *judge);
/* Makes it sound again. Its notes stay. */
void judgement_forget_fault(Judgement *judgement);
