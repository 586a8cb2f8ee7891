/* locals.h: the local variables of IR whose addresses may escape.
 *
 * Each starts as a private symbol. If the run shows that its address does escape, the gate finds
 * where the lowering keeps it, and lifts again. The source's variable then lies at that place,
 * which is shared memory on both sides. Any place that is aligned and not in use is one that the
 * source could have chosen, so a wrong guess can only lose a proof. */
#pragma once

#include "lang/call.h"

enum { MAX_SHARED_LOCALS = 32 };

typedef struct {
    /* Counts the source's variables from 0. */
    unsigned index;
    /* Interned: the name of a private symbol of the lowering. */
    const char *base;
    int64_t offset;
    unsigned bytes;
    /* Its address first escapes by a store, and not as an argument. */
    bool is_stored;
} LocalPlace;

struct Locals {
    /* Of LocalPlace. */
    GArray *places;
    /* Of Object, by index: the source's variables, or NULL for one that has a place. */
    GPtrArray *objects;
    unsigned lowered_count;
};

/* The address of a new variable. `index` receives its number. NULL beyond the limit on objects. */
const Expr *call_add_local(Call *call, unsigned bytes, unsigned alignment, unsigned width,
                           unsigned *index, GError **error);
/* The variable starts or ends its life. Two of the source that share a place must not live at once.
 */
void call_set_local_alive(Call *call, Position position, unsigned index, bool is_alive);

/* In each of these sets, bit i stands for place i. A side holds a place while the variable that
 * lies there is alive, or while the stack pointer keeps it safe. */

/* Where this side's variable lies. */
Bits call_places_of(const Call *call, unsigned index);
/* What a function of IR holds now. */
const Expr *call_living_locals(Call *call);
/* The side does not hold these now. */
void call_lose_places(Call *call, Position position, const Expr *lost);
/* At a call. Returns `held`, and above it the set of those that it has held since the last call. */
const Expr *call_count_held_places(Call *call, Position position, const Expr *held);
