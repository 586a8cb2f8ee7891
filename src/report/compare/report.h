/* report.h: what `compare` says of two models, for people and for scripts. */
#pragma once

#include "compare/compare.h"
#include "report/json.h"

/* Who allows what, and then the test, or the test of each side. */
void compare_append_difference(GString *out, const ModelComparison *comparison,
                               const Difference *difference);
/* A row for each difference. */
void compare_append_list(GString *out, const ModelComparison *comparison);
/* How far the search went and, if it claims that nothing is missing, which programs it covered. */
void compare_append_conclusion(GString *out, const ModelComparison *comparison);

/* The line for one difference or, if that is NULL, for the end of the search. The caller owns it.
 */
json_t *compare_json(const ModelComparison *comparison, const Difference *difference);
