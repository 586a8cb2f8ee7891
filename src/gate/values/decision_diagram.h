/* decision_diagram.h: refutes a formula with a binary decision diagram, after Bryant (1986).
 *
 * The two sides of a small function mostly compute the same bits in slightly different ways. Their
 * diagrams are then identical, where a SAT solver has to search to see that. */
#pragma once

#include "graph/term.h"

/* True only if nothing satisfies the formula. It gives up after a few milliseconds. `terms` are all
 * the terms under the formula, operands first, and end with the formula. */
bool decision_diagram_refutes(const TermPool *pool, const Term *terms, unsigned count);
