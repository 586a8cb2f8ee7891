/* skeleton.h: one explained run, with its arithmetic taken out.
 *
 * What is left are the events of both sides, here called actions, and which values must agree. A
 * value written is a token, equal on both sides and unlike any other. No context can learn more
 * from real values than from tokens, so one answer to the order question serves all functions with
 * that skeleton. */
#pragma once

#include "gate/values/match.h"

enum { MAX_ACTIONS = 64, MAX_FUNCTION_LOCATIONS = 24 };
/* rmw and the syntactic dependencies, from PRIMITIVE_RMW on. */
enum { DEPENDENCY_COUNT = PRIMITIVE_PICK_CTRL - PRIMITIVE_RMW + 1, DEPENDENCY_RMW = 0 };

/* A set of actions of one side. */
typedef uint64_t ActionSet;

typedef struct {
    EventKind kind;
    /* All the event's own, its ordering's among them. */
    TagSet tags;
    Scope scope;
    /* It is the write of the instruction whose read comes just before. */
    bool shares_instruction;
    /* The same, for an instruction that is not atomic. No signal can come between the two. */
    bool shares_statement;
    /* A barrier does one or both, with the threads of `extent`. */
    bool arrives;
    bool waits;
    Scope extent;
    uint8_t location;
    /* What a write stores, counted from 1; or 0 if it stores the value of `origin`. For a read of
     * the source, the token that the lowering takes without reading, or 0. */
    uint8_t token;
    uint8_t origin;
    /* The source's reads whose value this read supplies, so that a context can observe them through
     * it. On the source's side that is itself, unless its value is unused. */
    ActionSet shows;
    /* By relation: the earlier actions that it depends on, or is atomic with. */
    ActionSet dependencies[DEPENDENCY_COUNT];

    /* For descriptions, and no part of the skeleton's identity. */
    Ordering ordering;
    unsigned step;
} Action;

typedef struct {
    Action actions[MAX_ACTIONS];
    unsigned count;
    /* What everything after the function depends on. */
    ActionSet exit_dependencies[DEPENDENCY_COUNT];
} ActionList;

typedef enum { SIDE_SOURCE, SIDE_TARGET } SideKind;

typedef struct {
    ActionList sides[2];
    /* The source's locations come first. */
    MemoryKind memories[MAX_FUNCTION_LOCATIONS];
    unsigned location_count;
    unsigned token_count;
    bool starts_thread;
    bool ends_thread;
    /* As in Call. */
    bool doubts_mixed_scopes;
    bool needs_relayed_release;
} Skeleton;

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
bool skeleton_equal(const Skeleton *left, const Skeleton *right);
/* Whether `stronger` is `weaker` with nothing but fences and dependencies added to its lowering. */
bool skeleton_implies(const Skeleton *weaker, const Skeleton *stronger);

/* A signal handler is within every scope of the thread that it interrupts, so a context puts a
 * thread in its place and gives the function the scope of the whole system. */
void skeleton_widen_scopes(Skeleton *skeleton);

static inline ActionSet action_set_of(unsigned index)
{
    return UINT64_C(1) << index;
}

/* The set is not empty. */
static inline unsigned action_set_first(ActionSet set)
{
    return (unsigned)__builtin_ctzll(set);
}
