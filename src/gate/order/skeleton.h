/* skeleton.h: the actions of one explained run. One answer to the order question serves all
 * functions with that skeleton. */
#pragma once

#include "gate/values/match.h"
#include "synthesis/actions.h"

typedef enum {
    SKELETON_WHOLE,
    /* Without the lowering's reads that nothing shows, and RMWs that change nothing: the rounds
     * of a loop that failed. They can only add order, so if the core is sound, the whole is. */
    SKELETON_CORE,
} SkeletonExtent;

/* `match` is a piece of a run. The caller frees the result with g_free. */
Skeleton *skeleton_new(const Pair *pair, const Match *match, SkeletonExtent extent, GError **error);

/* Equal for equal skeletons or, up to SIDE_SOURCE, for those that get the same contexts. */
GByteArray *skeleton_key(const Skeleton *skeleton, SideKind last_side);
/* Equal for those that give every context the same events and slots on the target's side. */
GByteArray *skeleton_lowering_key(const Skeleton *skeleton);
bool skeleton_equal(const Skeleton *left, const Skeleton *right);
/* Whether `stronger` is `weaker` with nothing but fences and dependencies added to its lowering. */
bool skeleton_implies(const Skeleton *weaker, const Skeleton *stronger);

/* A signal handler is within every scope of the thread that it interrupts, so a context puts a
 * thread in its place and gives the function the scope of the whole system. */
void skeleton_widen_scopes(Skeleton *skeleton);
