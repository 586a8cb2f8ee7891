/* prover.h: the order question for all contexts of a size, which the solver searches. */
#pragma once

#include "gate/order/order.h"

/* Keeps every answer. Any number of threads may use it at once. */
typedef struct OrderProver OrderProver;

/* Borrows `setup`. */
OrderProver *order_prover_new(const OrderSetup *setup);
void order_prover_free(OrderProver *prover);

/* About the contexts with exactly `size` accesses and fences beside a call that takes the path
 * `first`. If `second` is not NULL, one of those is a call that takes that path. */
typedef struct {
    const Skeleton *first;
    const Skeleton *second;
    unsigned size;
} ProofQuestion;

/* Adds to `answer`. A fault's second call may have the steps of another function with its skeleton.
 */
bool order_prover_ask(OrderProver *prover, const ProofQuestion *question, gint64 deadline,
                      OrderAnswer *answer, GError **error);
/* Works out the answer, unless another thread has or is at it. */
void order_prover_prepare(OrderProver *prover, const ProofQuestion *question, gint64 deadline);
