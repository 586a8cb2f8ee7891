/* checks.h: axioms and flags as constraints. */
#pragma once

#include "smt/relations.h"

/* Requires that the check holds whenever `premise` does; CHECK_ACYCLIC holds regardless, unless it
 * is negated. False at the deadline. */
bool checks_require(Solver *solver, Relations *relations, const Bounds *bounds, const Check *check,
                    Formula premise, gint64 deadline);
