/* cycles.h: the ways in which a cycle of a formula can pass through a new event. Private to this
 * folder. The execution had no cycle before, so only these need be looked for. */
#pragma once

#include "explore/model/growth.h"

/* There is a cycle if `leaving` leads from the event to one from which `returning` leads back. */
typedef struct {
    const Formula *leaving;
    const Formula *returning;
} CycleShape;

typedef struct {
    const CycleShape *shapes;
    unsigned shape_count;
    /* A shape may be met without a cycle, which must then be sought in all of the execution. */
    bool is_approximate;
    /* A cycle may have none of the shapes, and must always be sought so. */
    bool is_incomplete;
} NewCycles;

/* The pairs (x, x) that `formula` gains. `growth` is for the event's class, and covers the formula.
 * The result lives in the algebra's arena. */
NewCycles cycles_through_event(Algebra *algebra, const Growth *growth, const Formula *formula);
