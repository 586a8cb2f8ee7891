/* plan.h: a model compiled, for one graph, to a flat program that tests partial executions.
 *
 * What does not depend on the execution is evaluated once, checks that cannot fail are dropped, and
 * a task runs again only if one of its inputs has changed. */
#pragma once

#include "eval/bounds.h"

typedef struct Plan Plan;

/* Lives in `arena`. From now on the candidate must stay within what it allows at this moment. */
Plan *plan_new(Arena *arena, const Model *model, const Candidate *candidate);

/* False if no completion of the candidate both passes the axioms and raises `flag`, which may be
 * NULL. Exact once the candidate is complete. */
bool plan_may_allow(Plan *plan, const Check *flag);
