/* load_buffering.h: a search for faults among the executions with a cycle in po | rf.
 *
 * It tries only some of them, so finding none proves nothing. What it finds the model allows. */
#pragma once

#include "explore/explore.h"

/* `races` is of BufferingRace, from an exploration that found no fault. Sets that exploration's
 * finding if there is one. */
bool explore_load_buffering(const ExploreOptions *options, Registry *registry, const GArray *races,
                            Exploration *exploration, GError **error);
