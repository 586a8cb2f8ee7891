/* cycle.h: finds the critical cycle of a context that the solver chose, so that its fault gets the
 * name and the cause that a generated context would give it. */
#pragma once

#include "gate/order/order.h"

/* Sets the fault's family, or else its name, from its context. `execution` is the target's, and the
 * context has a slot for each read that shows. */
void classify_context(OrderFault *fault, const Skeleton *function, const Execution *execution);
