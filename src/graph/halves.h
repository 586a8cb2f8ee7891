/* halves.h: simplifies terms that take a value apart and put it together again.
 *
 * A machine with narrow registers does that to every address and wide value. Left as written, each
 * would be a circuit for the solver to see through. */
#pragma once

#include "graph/term.h"

/* Each returns false if it knows nothing simpler. The first is for `left | right`, and the second
 * for the low `width` bits of `value`. */
bool halves_join(TermPool *pool, Term left, Term right, Term *simpler);
bool halves_truncate(TermPool *pool, Term value, unsigned width, Term *simpler);
