/* library_calls.h: what a call of libatomic does, in the events of the target's model. */
#pragma once

#include "gate/order/skeleton.h"

/* Replaces each of a processor's actions that has an Ordering by what the reference mapping makes
 * of that operation. A library must work beside code that follows the mapping, and owes no more. */
bool skeleton_lower_library_calls(Skeleton *skeleton, const Pair *pair, GError **error);
