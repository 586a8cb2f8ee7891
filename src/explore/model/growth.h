/* growth.h: what adding one event to an execution can do to each formula. Private to this folder.
 *
 * The formulas are evaluated on a sketch of four points that stands for every such execution. That
 * shows which checks the event cannot break, and where a new cycle would have to leave it. */
#pragma once

#include "explore/model/formula.h"

/* A set of pairs of points, with the pair (from, to) at bit 4 * from + to. */
typedef uint16_t Sketch;

typedef enum {
    POINT_NEW,
    /* The read of the update whose write is new. */
    POINT_OWN_READ,
    /* What that read, or the new read, takes its value from. */
    POINT_SOURCE,
    POINT_OTHERS,
} SketchPoint;

enum {
    SKETCH_STAYS = 0x0001,
    SKETCH_LEAVES = 0x000E,
    SKETCH_OLD = 0xEEE0,
    SKETCH_DIAGONAL = 0x8421,
};

typedef struct {
    Sketch may;
    Sketch must;
    /* The pairs that it may not have had before. */
    Sketch gains;
    bool may_lose;
} Growth;

/* By formula, for an event of that class. It has no successor in program order or reads-from; and
 * if `is_latest`, it reads or overwrites the last write in coherence. The result lives in the
 * algebra's arena. */
const Growth *growth_of(const Algebra *algebra, unsigned class, bool is_latest);

/* Whether it is sure to, in any execution where an update's write comes before, in coherence, the
 * write that the update reads. */
bool sketch_has_cycle_if_update_precedes_source(const Algebra *algebra, const Formula *formula);

static inline bool growth_keeps_old_pairs(const Growth *growth)
{
    return !(growth->gains & SKETCH_OLD) && !growth->may_lose;
}
