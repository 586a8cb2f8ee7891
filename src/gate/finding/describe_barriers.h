/* describe_barriers.h: runs that do not pass the same barriers. */
#pragma once

#include "gate/finding/comparison.h"

bool comparison_barriers_differ(const Comparison *comparison);
void describe_barrier_difference(Judgement *judgement, const Comparison *comparison);
