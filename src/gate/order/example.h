/* example.h: an example from the solver, as a context that the ordinary checker has confirmed. */
#pragma once

#include "gate/order/order.h"
#include "synthesis/synthesis.h"

typedef struct {
    const OrderSetup *setup;
    /* The second may be NULL. */
    const Skeleton *calls[MAX_CALLS];
    /* By ExampleStep.index. */
    const Operation *operations;
    gint64 deadline;
    GError **error;
} ExampleCheck;

typedef struct {
    OrderFault fault;
    /* What the fault's context points to. */
    Skeleton second_call;
} ExampleFault;

/* NULL if the source has a race in that context, or on an error. The caller frees the result with
 * g_free. */
ExampleFault *example_confirm(const ExampleCheck *check, const Example *example);
bool example_fault_has_exchange(const ExampleFault *found);
