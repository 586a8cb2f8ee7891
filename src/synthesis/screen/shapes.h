/* shapes.h: parts of executions, in which only the form of each step is known. */
#pragma once

#include "synthesis/screen/forms.h"

enum {
    MAX_SHAPE_VERTICES = MAX_CHOSEN_STEPS + MAX_CALLS * MAX_VERTICES,
    UNKNOWN_SOURCE = UINT8_MAX
};

typedef struct {
    bool reads;
    bool writes;
    uint8_t location;
    uint8_t thread;
    /* Its write's place in co among the shape's, from 1. */
    uint8_t rank;
    /* The rank of the write that it reads from, or 0 for one before all of them. */
    uint8_t source;
    /* As in Vertex. */
    bool writes_back;
    bool is_unread;
} ShapeVertex;

typedef struct {
    const Form *form;
    unsigned thread;
    unsigned first_vertex;
} ShapeStep;

typedef struct {
    /* Both go thread by thread, in program order. */
    ShapeStep steps[MAX_EXAMPLE_STEPS];
    unsigned step_count;
    ShapeVertex vertices[MAX_SHAPE_VERTICES];
    unsigned vertex_count;
    /* Grows from shape to shape, and stays the same while only ranks and sources change. */
    uint64_t program;
    /* It stands only for executions whose threads meet each location's writes in the order of co.
     */
    bool keeps_thread_order;
} Shape;

/* Returns whether to go on. */
typedef bool ShapeVisitor(const Shape *shape, void *context);

/* These return false if they were stopped, by the visitor or the deadline. They may give a shape
 * again with its threads in another order. */

/* Every shape of `size` steps that is coherent, and is strongly connected by po, rf, co and fr. In
 * a coherent one, each thread meets a location's writes in the order of co, and each update reads
 * from the write just before its own. `*program` is where to start, and becomes where to go on. */
bool shapes_visit_cyclic(const Forms *forms, unsigned size, uint64_t *program, gint64 deadline,
                         ShapeVisitor *visit, void *context);
/* Every coherent way to place the shape's updates that write back, and to choose among the writes
 * of one value, that leaves the values read and the order of the other writes as they are. */
bool shapes_visit_variants(const Shape *shape, ShapeVisitor *visit, void *context);
/* The source of a read, but for any updates in between that write back. */
unsigned shape_origin(const Shape *shape, const ShapeVertex *read);
/* Every least way not to be coherent. Only these have reads of unknown source, and in
 * these nothing writes back. */
bool shapes_visit_incoherent(const Forms *forms, ShapeVisitor *visit, void *context);
