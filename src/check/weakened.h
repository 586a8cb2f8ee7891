/* weakened.h: a copy of a model that forbids less, for finding what the original forbids. */
#pragma once

#include "check/violation.h"

/* Whether they are the same event of one instruction, in two rounds of a loop. */
bool events_repeat(const Event *one, const Event *other);

typedef struct Weakened Weakened;

/* Has no axioms at first. Borrows both. While it lives, each of the graph's events has one more
 * tag, by which an axiom can single it out along with its repeats. */
Weakened *weakened_new(const Model *model, Graph *graph);
void weakened_free(Weakened *weakened);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Weakened, weakened_free)

/* One of the original's axioms. */
void weakened_keep(Weakened *weakened, const Check *axiom);
/* Sequential consistency for each location by itself, whether or not the original asks for it. */
void weakened_order_each_location(Weakened *weakened);
/* Forbids just the executions that break the violation's axiom along the same path through the
 * test's instructions. That axiom is not negated. */
void weakened_forbid(Weakened *weakened, const Violation *violation);

/* Valid until the next change. The original's nodes keep their ids. */
const Model *weakened_model(Weakened *weakened);
