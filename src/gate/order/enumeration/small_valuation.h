/* small_valuation.h: a model's checks on one small execution after another.
 *
 * A node is evaluated only when a check needs it, and again only when a choice that its value
 * rested on has changed. */
#pragma once

#include "cat/model.h"
#include "gate/order/enumeration/small_relation.h"

/* What an execution chooses. These are bits of a set. */
enum { CHOICE_RF = 1, CHOICE_CO = 2, CHOICE_ORDER = 4, CHOICE_SETS = 8 };

/* Sets a row for each event that has edges, or the first for a set. All are empty to start with. */
typedef void (*LeafLoader)(const Node *leaf, EventSet *rows, void *context);

/* For one thread at a time. */
typedef struct SmallValuation SmallValuation;

/* Borrows `model`. */
SmallValuation *small_valuation_new(const Model *model, LeafLoader load, void *context);
void small_valuation_free(SmallValuation *valuation);

/* The leaves are now those of another program. */
void small_valuation_start(SmallValuation *valuation, unsigned event_count);
/* The leaves of those choices have changed. */
void small_valuation_change(SmallValuation *valuation, unsigned choices);

/* `index` counts the axioms and then the flags. Sets `choices` to a set that, with the program,
 * settles the answer. */
bool small_valuation_holds(SmallValuation *valuation, unsigned index, unsigned *choices);
EventSet small_valuation_set(SmallValuation *valuation, const Node *node);
