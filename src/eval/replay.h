/* replay.h: checks an execution from first principles, whoever found it. */
#pragma once

#include "eval/query.h"

/* NULL if the execution is well formed, the model allows it, and it answers the query. Otherwise
 * what is wrong with it, or the name of the check that disagrees. */
const char *replay_objection(const Model *model, const Query *query, const Execution *execution);

/* Whether some value is computed from itself. If so, adds to `reads` (of unsigned) and `conditions`
 * (of Term) enough that any execution with the same sources and truth values has that fault too. */
bool replay_finds_value_cycle(const Execution *execution, GArray *reads, GArray *conditions);
