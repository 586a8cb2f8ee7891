/* actions.h: an operation with its arithmetic taken out, as each of two models sees it.
 *
 * What is left are the events of both sides, here called actions, and which values must agree. A
 * value written is a token, equal on both sides and unlike any other. No program can learn more
 * from real values than from tokens. */
#pragma once

#include "graph/trace.h"
#include "lang/call.h"

enum { MAX_ACTIONS = 64, MAX_FUNCTION_LOCATIONS = 24, EVENT_KINDS = EVENT_FENCE + 1 };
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

static inline ActionSet action_set_of(unsigned index)
{
    return UINT64_C(1) << index;
}

/* The set is not empty. */
static inline unsigned action_set_first(ActionSet set)
{
    return (unsigned)__builtin_ctzll(set);
}

/* The dependencies that the solver may put between two steps. One of ctrl reaches all later steps
 * too. */
typedef enum { LINK_ADDR, LINK_DATA, LINK_CTRL, LINK_KIND_COUNT } LinkKind;

/* Whether a link is an edge of the primitive to an event of that kind. Each is one of sdep if it
 * ends at a write. */
bool link_gives_edge(LinkKind link, Primitive primitive, EventKind to);
/* For a primitive that is a set. */
bool primitive_holds_event(Primitive primitive, EventKind kind, bool is_initial);

/* Its own, or that of its scope. */
bool action_has_tag(const Action *action, Tag tag);
/* Whether a primitive other than po, loc and the scopes relates two different actions of the list.
 */
bool actions_are_related(const ActionList *list, const Action *from, const Action *to,
                         Primitive primitive);
/* Whether the primitive leads from the action to every event of a later operation. */
bool action_leads_out(const ActionList *list, const Action *action, Primitive primitive);

/* Operations that may take one another's place share a row of events, of which each has some, in
 * order. `row` holds numbers that stand for kinds of event, and becomes a shortest row that holds
 * both itself and `kinds`. */
void row_of_events_extend(GArray *row, const unsigned *kinds, unsigned count);
