/* local_search.h: a cheap look for values that satisfy a formula, before Z3 is asked.
 *
 * Each move follows a wrong value from the root down to one variable, and changes that. This is the
 * propagation of Niemetz, Preiner and Biere (CAV 2016), with fewer rules. */
#pragma once

#include "graph/term.h"

/* `terms` has the formula's, each after its operands, so the formula is last. `values` is by term.
 * False says nothing of the formula. The result depends only on its shape. */
bool local_search_satisfies(const TermPool *pool, const Term *terms, unsigned count, Bits *values);
