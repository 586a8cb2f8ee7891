/* shape_model.h: what a shape says about a model's checks on any execution that it is a part of. */
#pragma once

#include "eval/candidate.h"
#include "synthesis/screen/shape_events.h"
#include "synthesis/screen/traits.h"

typedef struct ShapeModel ShapeModel;

/* The model is the space's for that side. Borrows all that it is given. */
ShapeModel *shape_model_new(BddTable *table, const ProgramSpace *space, const Forms *forms,
                            SideKind side, PartKind part);
void shape_model_free(ShapeModel *model);
const unsigned *shape_model_traits(const ShapeModel *model);

/* Borrows `shape` until the next call. False if it has too many events. */
bool shape_model_load(ShapeModel *model, const Shape *shape);
/* When the check's relation has a cycle, a loop or an edge, as its kind asks, among the shape's
 * events. For LOWER it then does, and for UPPER it does only then. */
Bdd shape_model_finds(ShapeModel *model, const Check *check, Bound bound);
