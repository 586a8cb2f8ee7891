/* family.h: the shapes of contexts for one skeleton, before their orderings are chosen.
 *
 * Most are critical cycles. Such a cycle passes through each of its threads in program order, from
 * one location to another, and from thread to thread by communication on one location. */
#pragma once

#include "gate/order/skeleton.h"

/* Those that are generated have fewer than the solver may choose. */
enum { MAX_GENERATED_THREADS = 4, MAX_CONTEXT_THREADS = MAX_PROVED_SIZE + 1 };

typedef enum {
    EDGE_RF,
    EDGE_FR,
    EDGE_CO,
    /* These pass through one more thread, which only writes: a store or, last, an exchange. */
    EDGE_FR_RF,
    EDGE_CO_RF,
    EDGE_RF_RF,
    EDGE_KIND_COUNT,
} EdgeKind;

typedef struct {
    const char *name;
    /* What the access at each end does. */
    EventKind from;
    EventKind to;
    bool is_relayed;
    /* A release at its start can synchronise with an acquire at its end. */
    bool synchronises;
} EdgeRow;

extern const EdgeRow edge_rows[EDGE_KIND_COUNT];

/* Where the function stands. Edge i leaves thread i, and the last edge enters thread 0. */
typedef enum {
    /* No cycle: its accesses to one location meet a few others there, and all outcomes count. */
    PLACE_ONE_LOCATION,
    /* In thread 0, it makes the access by which the cycle enters; leaves; both; neither. */
    PLACE_ENTERS,
    PLACE_LEAVES,
    PLACE_SPANS,
    PLACE_BETWEEN,
    /* It is the write that edge 0 passes through. */
    PLACE_RELAYS,
    /* No cycle: the other thread acquires from its write `leaving`, uses the location of its access
     * `data`, and releases to its later read `entering`. All outcomes count. */
    PLACE_ROUND_TRIP,
    /* No cycle: the other thread makes one access between two meetings at barriers. It is to the
     * location of the access `data`, or to one that the caller uses. All outcomes count. */
    PLACE_MEETS,
} Place;

typedef enum {
    VARIANT_PLAIN,
    /* The other thread uses an exchange on the function's locations. */
    VARIANT_PARTNER_EXCHANGES,
    /* The function's caller uses exchanges. */
    VARIANT_CALLER_EXCHANGES,
    /* The context's own locations lie in local memory. */
    VARIANT_LOCAL,
    /* Only that of edge 0 does, or only the other: a fence must also order one memory with the
     * other. */
    VARIANT_FIRST_LOCAL,
    VARIANT_SECOND_LOCAL,
    /* The other thread has, in place of a fence, an exchange on a location of the function's. */
    VARIANT_EXCHANGE_AS_FENCE,
    /* The caller takes the flag with an exchange, and does not use its result. */
    VARIANT_RESULT_UNUSED,
} Variant;

/* What else happens at the location, for a place with no cycle: in the caller before and after the
 * call, and in the other thread. Each letter is one access: 'R' for a load, 'W' for a store and 'X'
 * for an exchange. */
typedef struct {
    const char *before;
    const char *after;
    const char *partner;
} OtherAccesses;

typedef struct {
    Place place;
    /* Actions of the source. An RMW is named by its read. */
    uint8_t entering;
    uint8_t leaving;
    uint8_t data;
    uint8_t edge_count;
    uint8_t edges[MAX_CONTEXT_THREADS];
    const OtherAccesses *others;
    Variant variant;
    /* The narrowest scope that holds all threads. */
    Scope level;
    /* If set, thread `near_thread` and the next one round the cycle share this narrower scope. */
    Scope near_level;
    uint8_t near_thread;
    uint8_t thread_count;
    /* The other thread stands for a signal handler in the function's thread. */
    bool has_handler;
    /* Where threads meet: the function's arrival that the other thread waits for, and its wait for
     * that thread. Each is counted from 1, and is 0 if there is none. */
    uint8_t arrival;
    uint8_t wait;
} Family;

/* Of Family, those with fewer threads first. */
GArray *families_of(const Skeleton *skeleton, const Target *target, unsigned max_threads);
/* How many places the function can take in a cycle. */
unsigned skeleton_place_count(const Skeleton *skeleton);

/* Whether the edge's location, unless it is the function's, lies in local memory. */
static inline bool family_edge_is_local(const Family *family, unsigned edge)
{
    return family->variant == VARIANT_LOCAL ||
           family->variant == (edge == 0 ? VARIANT_FIRST_LOCAL : VARIANT_SECOND_LOCAL);
}

/* Whether the threads that meet use a location of the caller's. */
static inline bool family_meets_caller(const Family *family)
{
    return *family->others->before || *family->others->after;
}

/* Whether those members of the family name actions. */
bool family_uses_entering(const Family *family);
bool family_uses_leaving(const Family *family);

bool skeleton_has_seq_cst(const Skeleton *skeleton);

/* The solver's contexts have no signal handlers and no barriers, and mix no scopes where the target
 * doubts that. */
static inline bool family_is_within_proof(const Family *family, const Skeleton *skeleton)
{
    return !family->has_handler && family->place != PLACE_MEETS &&
           !(family->near_level != SCOPE_NONE && skeleton->doubts_mixed_scopes);
}

/* Release and acquire are not enough to forbid the cycle. */
bool family_needs_seq_cst(const Family *family);
/* "SB", "ISA2", "CoRR". The caller frees it. */
char *family_name(const Family *family, const Skeleton *skeleton);

/* The write of the access that starts at that action, or NULL. */
const Action *access_write(const Skeleton *skeleton, unsigned first);
