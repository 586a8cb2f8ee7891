/* prover.h: the order question for all contexts of a size, which the solver searches. */
#pragma once

#include "gate/order/example.h"

/* Keeps every answer. Any number of threads may use it at once. */
typedef struct OrderProver OrderProver;

/* Borrows `setup`. */
OrderProver *order_prover_new(const OrderSetup *setup);
void order_prover_free(OrderProver *prover);

/* About the contexts with exactly `size` accesses and fences beside a call. One of those may be a
 * second call, and each call takes any of the paths. */
typedef struct {
    const Skeleton *const *paths;
    unsigned path_count;
    unsigned size;
} ProofQuestion;

/* The prover owns `*fault`, which is NULL if there is none. Its second call may have the steps of
 * another function with that skeleton. */
bool order_prover_ask(OrderProver *prover, const ProofQuestion *question, gint64 deadline,
                      const ExampleFault **fault, GError **error);
/* A bit for each scope at which the solver places threads. */
unsigned proof_levels(const Target *target, const ProofQuestion *question);
/* Whether any context can tell what the function does. */
bool proof_observes(const ProofQuestion *question);
