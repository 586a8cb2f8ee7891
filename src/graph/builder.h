/* builder.h: the stages of graph_build, in the order in which they run, and what they share. */
#pragma once

#include "graph/graph.h"

/* Some consecutive bytes of an access, which become one event. */
typedef struct {
    unsigned offset;
    unsigned bytes;
    Term address;
    Reach *reaches;
    unsigned reach_count;
} Piece;

typedef struct {
    const Step *step;
    unsigned thread;
    /* The addresses that it may have, if they are few, and otherwise the objects that it may reach.
     * Each lies in shared memory and is as aligned as the instruction needs. */
    const uint64_t *addresses;
    unsigned address_count;
    const Object *const *objects;
    unsigned object_count;
    /* Bit n says that a piece begins at byte n. */
    unsigned cuts;
    Piece *pieces;
    /* It has one of those addresses. */
    Term is_placed;
    Term is_unaligned;
    /* Its events are consecutive: a fence's one, or one for each piece. */
    unsigned first_event;
    unsigned event_count;
} PlacedStep;

/* Some consecutive bytes of a physical object. */
typedef struct {
    const Object *object;
    unsigned offset;
    unsigned bytes;
    /* As in PlacedStep, for an observable. */
    unsigned cuts;
} Extent;

typedef struct {
    Term guard;
    /* In physical memory. */
    Term address;
    /* Only of a computed location: its first value, and the access that it was made for. */
    Term value;
    const PlacedStep *owner;
} InitialWrite;

typedef struct {
    Graph *graph;
    const GraphOptions *options;
    /* Of Trace, by thread. */
    GPtrArray *traces;
    /* The steps of all threads; those of thread t begin at first_step[t]. */
    PlacedStep *steps;
    unsigned step_count;
    unsigned *first_step;
    /* Of Location and of Event, until they are complete. */
    GArray *locations;
    GArray *events;
    /* Of InitialWrite, by location. */
    GArray *initial_writes;
    /* By observable, for those that are memory. */
    Extent *observed;
    /* From an object whose numbers must be turned into big-endian bytes to the size of each. */
    GHashTable *ordered;
    /* As in TraceOptions. */
    unsigned event_share;
    GError **error;
} Builder;

/* Sets each access's `addresses` or `objects`. They may be too many, and miss an address only if it
 * lies in no object that it is computed from. */
void find_possible_addresses(Builder *builder);
/* Sets each access's `cuts`, and the builder's `observed`. */
bool cut_accesses(Builder *builder);
bool place_steps(Builder *builder);
bool add_events(Builder *builder);
void add_relations(Builder *builder);
/* Returns the edges of syncbar, and adds to what the graph assumes. */
GArray *match_barriers(Graph *graph);
/* The edges of PRIMITIVE_REPEATS, and given those, of PRIMITIVE_DIFFERS_FROM. */
GArray *find_repeated_events(const Builder *builder);
GArray *find_differing_values(const Graph *graph, const GArray *repeated);
void add_stops(Builder *builder);
void add_observations(Builder *builder);
void find_twins(Builder *builder);

/* The object whose memory this name stands for. */
const Object *physical_object(const Object *object);
/* When all the bytes of an access lie in the object. */
Term access_lies_in(const Builder *builder, const PlacedStep *placed, const Object *object);
/* What those bytes hold at first, as one access would read them. */
Bits initial_value(const Builder *builder, const Object *object, unsigned offset, unsigned bytes);
/* The same, if the object's elements, of that size, are stored with their most significant bytes
 * first. */
Bits big_endian_initial(Extent extent, unsigned element);
/* How far up in a value of `whole_bytes` a piece of it lies. */
unsigned piece_shift(const Builder *builder, unsigned whole_bytes, unsigned offset, unsigned bytes);
/* `whole`, which has zeros there, with `piece` put in at that shift. */
Term term_with_piece(TermPool *terms, Term whole, Term piece, unsigned shift);

static inline unsigned access_bytes(const Builder *builder, const PlacedStep *placed)
{
    return term_width(builder->graph->terms, placed->step->value) / 8;
}

/* The largest power of two that divides the number. */
static inline unsigned lowest_bit(unsigned number)
{
    return number & -number;
}

/* What the address of an access with no list of addresses must be a multiple of. */
static inline unsigned open_alignment(const Builder *builder, const PlacedStep *placed)
{
    unsigned natural = lowest_bit(access_bytes(builder, placed));
    unsigned stated = placed->step->instr->alignment;
    return stated && placed->step->instr->ordering != ORDER_NONE ? MIN(stated, natural) : natural;
}
