/* difference.h: the finished form of a test that `compare` has found. */
#pragma once

#include "compare/compare.h"

/* Gives a difference its tests and its reason, once it has all else. They live in `arena`. Fails
 * unless the tests, as they will be saved, meet their own `expect` lines. */
bool difference_finish(Difference *difference, const Direction *direction, Arena *arena,
                       GError **error);
