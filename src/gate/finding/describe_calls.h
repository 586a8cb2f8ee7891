/* describe_calls.h: runs in which the two sides differ over the calls of unknown functions. */
#pragma once

#include "gate/finding/comparison.h"

/* Whether the two runs make other calls, or pass other arguments. */
bool comparison_calls_differ(const Comparison *comparison);
/* As comparison_doubt, for what a compiler may know of callees and of local variables. */
const char *comparison_doubt_of_calls(const Comparison *comparison);
/* The same for local variables alone, whose places the gate has guessed. */
const char *comparison_doubt_of_locals(const Comparison *comparison);
/* The calls differ. */
void describe_call_difference(Judgement *judgement, const Comparison *comparison);
/* `lenient` explains a run, but only by ignoring what a callee may do. */
void describe_crossing(Judgement *judgement, const Pair *pair, const Match *lenient);
