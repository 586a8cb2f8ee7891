/* guess.h: completing a partial execution without a search. Private to this folder. */
#pragma once

#include "eval/partial.h"

/* Makes all the remaining decisions, as `last` did where it can, and evaluates the model once. Any
 * guess is sound, since that evaluation is exact; and false says nothing about other completions.
 * `last` may be NULL. */
bool guess_completion(Partial *partial, const Execution *last);
