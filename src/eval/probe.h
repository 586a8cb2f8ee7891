/* probe.h: most bad choices of rf show only once co is known. Probing settles the edges of co that
 * the model forces, without branching on those that it leaves free. Private to this folder. */
#pragma once

#include "eval/partial.h"

/* For when the consumer, which is at `location`, has just got its source. Returns false if that
 * leaves no allowed execution. */
bool probe_after_source(Partial *partial, unsigned consumer, unsigned location);
