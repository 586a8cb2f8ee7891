/* matching.h: the recursion by which the Linux kernel's bell file pairs each lock with its unlock.
 *
 * It takes away the pairs found so far, so it is not monotone, and means something only because
 * herd computes its names in order, round by round. Private to this folder. */
#pragma once

#include "cat/dag.h"

/* If the names of a `let rec` are that recursion, gives the last a monotone definition with the
 * same result. */
void matching_make_monotone(Dag *dag, Node *const *knots, unsigned count);
