/* single_run.h: a kernel whose threads meet only at barriers, at the cost of running it.
 *
 * Without atomics and races, each read has one possible source, so there is one execution. And if
 * any execution has a race, then so has the one that is run, since all agree up to their first.
 * This holds under a model in which barriers order the memories that they name, and nothing else
 * orders plain accesses. */
#pragma once

#include "explore/explore.h"

/* False, with nothing to clear, if the kernel does what only an exploration can judge. A finding
 * has only the events and threads at fault. */
bool single_run(const RunOptions *options, Registry *registry, Exploration *exploration);
