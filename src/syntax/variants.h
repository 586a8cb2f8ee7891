/* variants.h: tells herd's system-level tests from the user-level ones that Fenceline runs.
 * A decoder refuses their instructions itself. */
#pragma once

#include "base/source.h"

/* Fails, naming the feature, if the test's "Variant" line asks for one that is not modelled. */
bool variants_check(const Source *test, GError **error);
/* If `*error` is about the notation of such a feature, replaces it by one that names the feature.
 */
void variants_blame_notation(const Source *test, GError **error);
