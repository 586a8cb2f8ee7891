/* shape_events.h: the events of one side of a shape, and when the primitives relate them.
 *
 * "When" is a function of what the shape leaves open: the piece that each step is, the links
 * between steps, and the scopes that threads share. */
#pragma once

#include "base/bdd.h"
#include "synthesis/screen/shapes.h"

enum { MAX_SHAPE_EVENTS = 64 };

typedef struct {
    const FormEvent *own;
    unsigned step;
    /* NULL for a fence. */
    const ShapeVertex *vertex;
    Bdd exists;
} ShapeEvent;

typedef struct {
    BddTable *table;
    const ProgramSpace *space;
    const Forms *forms;
    SideKind side;
    /* Of Bdd, by step, form's event and node; NULL or UINT32_MAX until one is asked for. */
    Bdd **members;

    const Shape *shape;
    ShapeEvent events[MAX_SHAPE_EVENTS];
    unsigned count;
} ShapeEvents;

/* A set is the row `from` 0. Only the cells whose bits are in `rows` hold anything. */
typedef struct {
    uint64_t rows[MAX_SHAPE_EVENTS];
    Bdd (*cells)[MAX_SHAPE_EVENTS];
} BddMatrix;

static inline void bdd_matrix_add(BddTable *table, BddMatrix *matrix, unsigned from, unsigned to,
                                  Bdd when)
{
    if (when == BDD_FALSE)
        return;
    Bdd *cell = &matrix->cells[from][to];
    *cell = matrix->rows[from] >> to & 1 ? bdd_or(table, *cell, when) : when;
    matrix->rows[from] |= UINT64_C(1) << to;
}

/* Borrows all that it is given. */
void shape_events_init(ShapeEvents *events, BddTable *table, const ProgramSpace *space,
                       const Forms *forms, SideKind side);
void shape_events_clear(ShapeEvents *events);
/* Call it again when the shape's program changes. False if there are too many events. */
bool shape_events_place(ShapeEvents *events, const Shape *shape);

/* That the step is one of those pieces of its form. */
Bdd shape_step_is_among(BddTable *table, const Shape *shape, unsigned step, PieceSet pieces);
/* That no event of any shape is in the leaf. */
bool shape_events_lack(const ShapeEvents *events, const Node *leaf);

/* These add to `result`. The edges are those of a tag or a primitive; of fr; and of rf^-1; rf.
 * A read of unknown source has none of its own. */
void shape_events_add_leaf(ShapeEvents *events, const Node *leaf, BddMatrix *result);
void shape_events_add_from_read(const ShapeEvents *events, BddMatrix *result);
void shape_events_add_shared_sources(const ShapeEvents *events, BddMatrix *result);
