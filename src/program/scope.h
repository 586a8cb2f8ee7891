/* scope.h: synchronisation scopes, and where threads stand in the scope tree. */
#pragma once

#include <stdbool.h>

typedef enum {
    /* The event carries no scope tag. */
    SCOPE_NONE,
    SCOPE_SINGLETHREAD,
    SCOPE_WAVEFRONT,
    SCOPE_WORKGROUP,
    SCOPE_CLUSTER,
    SCOPE_AGENT,
    SCOPE_SYSTEM,
    SCOPE_COUNT,
} Scope;

const char *scope_name(Scope scope);
/* The set that holds the scope's events in a model: "SINGLETHREAD" ... "SYSTEM". */
const char *scope_tag_name(Scope scope);
/* Takes every target's synonyms: gpu, device, cta, block, wg, warp, wi, sys and so on. */
bool scope_from_name(const char *name, Scope *scope);
/* NULL-terminated: all that scope_from_name takes. */
const char *const *scope_spellings(void);

/* The scope tree, seen from one thread. Two threads are in one instance of a scope if their
 * numbers agree at that scope or at a narrower one, so numbers are unique across the tree. */
typedef struct {
    unsigned instance[SCOPE_COUNT];
} Placement;

/* Thread number `thread` is alone up to `shared`, which it shares with all that are so placed. */
Placement placement_sharing(unsigned thread, Scope shared);
/* The narrowest scope that holds both. */
Scope placement_meet(const Placement *left, const Placement *right);
