/* waits.h: learning what a test's waits guarantee, which pays if it has many states. Private to
 * this folder. */
#pragma once

#include "eval/backtrack.h"

/* Narrows the partial execution by facts that hold of every execution that the query asks for: each
 * is shown by a whole search for one in which it does not. What those searches find is reported.
 * Returns false if there is nothing more to do for the query. */
bool waits_learn(Backtracker *backtracker);
