/* implication.h: what one model's checks say of another's, by their form alone.
 *
 * An edited model shares most of its text with the original, and a solver would spend most of its
 * time finding that out. Both models must see the same events. "No" means only "not shown". */
#pragma once

#include "cat/model.h"

/* Sets, by axiom of `other`, whether it holds in every execution that `model` allows. */
void implied_axioms(const Model *model, const Model *other, bool *is_implied);
/* Whether `other` sees a race in every execution in which `model` does. */
bool races_are_implied(const Model *model, const Model *other);
