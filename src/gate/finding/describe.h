/* describe.h: puts faults into words. Each function makes the judgement unsound or unknown. */
#pragma once

#include "gate/order/order.h"
#include "gate/values/proof.h"

/* `proof` has a failure. */
void describe_mismatch(Judgement *judgement, const Pair *pair, const ValueProof *proof);
/* `skeleton` is the whole one of `match`. */
void describe_order_fault(Judgement *judgement, const Pair *pair, const Match *match,
                          const Skeleton *skeleton, const OrderFault *fault);

/* The run is undefined or traps in the lowering, where the source's is not. `effect` says how. */
void describe_undefined_run(Judgement *judgement, const Pair *pair, Sample *sample,
                            Position position, const char *cause, const char *effect);

/* Static: "failing cmpxchg", for the access that starts at that action of the source. */
const char *describe_access(const Pair *pair, const Skeleton *skeleton, unsigned first);
/* "store of i32 at 0x10000". It lives in the judgement's arena. */
const char *describe_step(Judgement *judgement, const Pair *pair, Sample *sample, const Step *step);
/* These live in the judgement's arena. An instruction's line without its indentation; and
 * "atomicrmw umax" or "cmpxchg", for that step of the source, or if it is NULL for the first that
 * is atomic. */
const char *describe_line(Judgement *judgement, Position position);
/* A line of the source's IR, and after it the line of C that it came from, if that is known. */
const char *describe_source_line(Judgement *judgement, const Pair *pair, Position position);
const char *describe_operation(Judgement *judgement, const Pair *pair, const Step *step);
void judgement_fail(Judgement *judgement, FaultKind kind, const char *cause, const char *reason);
void judgement_give_up(Judgement *judgement, const GError *error);

/* Gathers names and values in a judgement's arena. */
void named_values_add(Judgement *judgement, NamedValues *values, const char *name,
                      const char *value);
