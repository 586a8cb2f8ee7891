/* context_events.h: the events of one side of one context, with each operation lowered. */
#pragma once

#include "cat/model.h"
#include "gate/order/context.h"
#include "gate/order/partners.h"

typedef struct {
    /* By slot. */
    uint8_t tokens[MAX_SLOTS];
} Outcome;

/* What all contexts of a run share. */
typedef struct {
    const Target *target;
    /* By SideKind. */
    const Model *models[2];
    Partners *partners;
    /* For the target's side of a context with a signal handler. A thread sees its own accesses in
     * order, so on a processor this is `sc`. */
    const Model *handler_model;
    /* Only the families that the solver's contexts leave out are tried. */
    bool is_beside_proof;
} OrderSetup;

typedef struct {
    const TagSet *tags;
    EventKind kind;
    Scope scope;
    uint8_t thread;
    uint8_t location;
    /* What a write stores; or 0, if it stores the value of the event `origin`. */
    uint8_t token;
    bool shares_instruction;
    unsigned origin;
} ContextEvent;

typedef struct {
    Primitive relation;
    unsigned from;
    unsigned to;
} ContextEdge;

/* A slot that is not final shows the value of any one of these reads, or `token` if there is none.
 */
typedef struct {
    /* The event of its operation's first action, from which the reads are counted. */
    unsigned first;
    ActionSet offsets;
    uint8_t token;
} SlotReads;

/* It serves for one context after another. */
typedef struct {
    const OrderSetup *setup;
    const Context *context;
    SideKind side;
    const Model *model;
    /* Thread by thread, in program order. */
    ContextEvent *events;
    unsigned event_count;
    /* All but those that follow from the events' threads and locations. */
    ContextEdge *edges;
    unsigned edge_count;
    /* Those that are used, in the order in which they are met. */
    uint8_t locations[MAX_CONTEXT_LOCATIONS];
    unsigned location_count;
    SlotReads slots[MAX_SLOTS];
    /* The event of the function's first action. */
    unsigned call_event;

    unsigned event_room;
    unsigned edge_room;
    TagSet location_tags[2][MEMORY_KIND_COUNT];
    TagSet barrier_tags;
    TagSet expanded_fence_tags;
} ContextEvents;

/* Borrows `setup`. */
ContextEvents *context_events_new(const OrderSetup *setup);
void context_events_free(ContextEvents *listed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ContextEvents, context_events_free)

/* The events borrow `skeleton` and `context`. */
bool context_events_list(ContextEvents *listed, const Skeleton *skeleton, const Context *context,
                         SideKind side, GError **error);

/* Those of each access to the location, and of its initial write. */
static inline const TagSet *context_events_location_tags(const ContextEvents *listed,
                                                         unsigned location)
{
    return &listed->location_tags[listed->side][listed->context->memories[location]];
}

TagSet context_object_tags(const Target *target, SideKind side, MemoryKind memory);
/* A barrier that is a fence for no more threads than meet at it may work through the meeting alone,
 * as PTX's does. So in the source it promises nothing to a thread that does not come. */
bool action_orders_only_meeting(const Action *action);
/* Where the function's IR has a processor's fences, a seq_cst access has that processor's too,
 * before or after it. They have the system's scope. */
bool operation_has_expanded_fence(const Operation *operation, const ActionList *function,
                                  bool is_leading);
#define EXPANDED_FENCE_TAGS "A SC"
