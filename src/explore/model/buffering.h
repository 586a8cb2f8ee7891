/* buffering.h: where a model may allow a cycle in po | rf that the search leaves out. Private to
 * this folder.
 *
 * Cut such a cycle at a read on which the rest of it does not depend. In what is left, that read
 * leads to the write that it took, and leaves its thread through another location. So the search
 * meets a sign of every such cycle: the "load-buffering race" of Moiseenko, Kokologiannakis and
 * Vafeiadis, "Model checking for a multi-execution memory model", OOPSLA 2022. */
#pragma once

#include "explore/model/image.h"

typedef struct BufferingWatch BufferingWatch;

/* Borrows both. If the model flags races, plain accesses are left to that. */
BufferingWatch *buffering_watch_new(Evaluator *evaluator, Registry *registry, bool flags_races);
void buffering_watch_free(BufferingWatch *watch);
/* An axiom says that the formula has no pair (x, x). */
void buffering_watch_add_axiom(BufferingWatch *watch, const Formula *formula);
/* The top event is a write. Tells the registry of each read that leads to it, unless an axiom is
 * known to keep that read from taking it. A compare-exchange that fails counts as a write too,
 * since it might succeed if an update that leads to it came after it. */
void buffering_watch_top(BufferingWatch *watch);
