/* graph.h: all the events that a program may perform, each under a guard.
 *
 * An access is one event, which lists the locations that it may reach. Locations never overlap:
 * where accesses overlap unevenly, they are cut into the coarsest common pieces, each an event. */
#pragma once

#include "base/matrix.h"
#include "graph/trace.h"

#define NO_THREAD UINT32_MAX
#define NO_EVENT UINT32_MAX
#define NO_LOCATION UINT32_MAX

typedef struct {
    Tag tag;
    Term condition;
} GuardedTag;

/* A location that an event may reach. At most one of an event's conditions holds. */
typedef struct {
    unsigned location;
    /* The name used, which may be an alias. NULL if the location is computed. */
    const Object *object;
    Term condition;
    /* The event happens, and there. */
    Term happens;
} Reach;

typedef struct {
    EventKind kind;
    /* NO_THREAD and NULL for an initial write. */
    unsigned thread;
    const Instr *instr;
    unsigned instance;
    Term guard;
    Term value;
    /* Accesses only. The guard implies that it has one of its reaches. */
    Term address;
    const Reach *reaches;
    unsigned reach_count;
    /* The scope's tag is among them. */
    const GuardedTag *tags;
    unsigned tag_count;
    /* As in Step. */
    Term blocks;
} Event;

/* Location number i has event i as its initial write. One with no `object` is computed: it lies
 * wherever an access goes that meets no other location, and exists only if there is one. */
typedef struct {
    const Object *object;
    unsigned offset;
    unsigned bytes;
    /* The events that may reach it, and the writes among them. */
    Matrix accesses;
    Matrix writes;
    /* A variable for the final value if the test observes it, or else TERM_FALSE. */
    Term final_value;
} Location;

typedef struct {
    unsigned from;
    unsigned to;
    Term condition;
} GuardedEdge;

/* The variable of a read that is cut into pieces, and their own variables put together. */
typedef struct {
    Term variable;
    Term pieces;
} JoinedRead;

/* A primitive other than rf and co, before it is restricted to the events executed. */
typedef struct {
    Matrix always;
    const GuardedEdge *guarded;
    unsigned guarded_count;
} Relation;

/* One way to write a site. */
typedef struct {
    Ordering ordering;
    Ordering failure_ordering;
    Scope scope;
} SiteOption;

typedef struct {
    unsigned thread;
    /* As in Instr. */
    unsigned site;
} SitePlace;

typedef struct {
    /* All take the same option. */
    const SitePlace *places;
    unsigned place_count;
    const SiteOption *options;
    unsigned option_count;
} VariedSite;

typedef struct {
    unsigned unroll;
    /* NULL is source_identity_mapping. */
    const SourceMapping *mapping;
    const VariedSite *varied;
    unsigned varied_count;
    bool finds_hangs;
    /* As in TraceOptions. */
    gint64 deadline;
    Scheduler scheduler;
} GraphOptions;

typedef enum {
    STALL_SPINS,
    STALL_AT_BARRIER,
    /* The scheduler leaves it. With no position, it has not started. */
    STALL_SUSPENDED,
} StallKind;

/* A way for a thread to stay where it is for ever. */
typedef struct {
    Term holds;
    unsigned thread;
    Position position;
    StallKind kind;
} Stall;

typedef struct {
    Arena *arena;
    const Program *program;
    /* Make every term that a query needs before the search is made. */
    TermPool *terms;
    /* Initial writes, then each thread's events in program order. */
    Event *events;
    unsigned event_count;
    Location *locations;
    unsigned location_count;
    /* The events that have several reaches. */
    Matrix movable;
    /* Of JoinedRead. `assumed` says that the two terms of each are equal. */
    GArray *joined_reads;
    Relation primitives[PRIMITIVE_COUNT];

    /* Holds in every execution. */
    Term assumed;
    /* Some thread stopped at the unroll bound. */
    Term cut;
    /* Of Cut; and when one of them hides something, and when one is busy. */
    GArray *cuts;
    Term cut_hides;
    Term cut_is_busy;
    /* Every thread runs to its end. */
    Term finishes;
    /* No thread stops for the sake of a lasso or of the scheduler, as none may unless a hang is
     * sought. */
    Term has_no_lasso;
    /* Of Stall. */
    GArray *stalls;
    /* Some threads stall and the others finish. That is a hang if the lassos can be repeated. The
     * second term also has each lasso be its loop's last round, which is enough for waits. */
    Term stalls_for_good;
    Term stalls_in_last_rounds;
    /* Some value wider than a bit is arbitrary. */
    bool has_arbitrary_values;
    /* Of Fault. */
    GArray *faults;
    Term faulted;
    /* For each observable, at least 64 bits wide: extended as its format says, or widened to a
     * double. */
    Term *observed;
    Term condition;
    Term filter;
    /* For each varied site, the variable that holds the index of its option. */
    Term *site_choices;
    unsigned site_count;
    /* For each thread, the first one that it can swap with unnoticed: itself, if none. */
    unsigned *twin;
    /* What it was built with. The pointers are the caller's. */
    GraphOptions options;
} Graph;

/* Borrows `program` for the life of the graph. */
Graph *graph_build(const Program *program, const GraphOptions *options, GError **error);
void graph_free(Graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)

/* An access that is cut into pieces though it may be single-copy atomic, or NULL. Only a model that
 * uses `same-access` can say what that means. */
const Event *graph_cut_atomic(const Graph *graph);

/* Whether some location is within reach of both. */
bool event_may_meet(const Graph *graph, const Event *event, unsigned other);
/* When the event has the tag. */
Term event_tag_condition(const Event *event, Tag tag);
