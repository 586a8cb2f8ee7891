/* weakened.h: a copy of a model that forbids less, for finding what the original forbids. */
#pragma once

#include "check/violation.h"

typedef struct Weakened Weakened;

/* Has no axioms at first. Borrows both. While it lives, each of the graph's events has one more
 * tag, its own, by which an axiom can single it out. */
Weakened *weakened_new(const Model *model, Graph *graph);
void weakened_free(Weakened *weakened);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Weakened, weakened_free)

/* One of the original's axioms. */
void weakened_keep(Weakened *weakened, const Check *axiom);
/* Forbids just the executions that break the violation's axiom along the same path. That axiom
 * is not negated. */
void weakened_forbid(Weakened *weakened, const Violation *violation);

/* Valid until the next change. The original's nodes keep their ids. */
const Model *weakened_model(Weakened *weakened);
