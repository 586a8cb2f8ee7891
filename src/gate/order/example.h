/* example.h: an example from the solver, as a context that the ordinary checker has confirmed. */
#pragma once

#include "gate/order/order.h"
#include "synthesis/synthesis.h"

typedef struct {
    const OrderSetup *setup;
    /* Both by ExampleStep.index. */
    const Skeleton *const *paths;
    const Operation *operations;
    gint64 deadline;
    GError **error;
    /* The path of the first call, which example_confirm sets. */
    const Skeleton *function;
} ExampleCheck;

typedef struct {
    OrderFault fault;
    /* By call: the index of its path. */
    unsigned paths[MAX_CALLS];
    /* What the fault's context points to. */
    Skeleton second_call;
} ExampleFault;

/* NULL if the source has a race in that context, or on an error. The caller frees the result with
 * g_free. */
ExampleFault *example_confirm(ExampleCheck *check, const Example *example);
