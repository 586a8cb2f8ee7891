/* relevance.h: which events of a finding are worth keeping. Each function gives a flag for each
 * event, in the form that witness_new takes, and the caller frees it. */
#pragma once

#include "verify/witness.h"

bool *events_all(const Finding *finding);
/* Without the plain accesses to locations that the fault is not about. */
bool *events_that_synchronise(const Finding *finding);
/* The few that a reader needs: those at fault, those by which their threads communicate, and those
 * that `missing`, which is of Rewriting, would order. */
bool *events_that_matter(const Finding *finding, const GArray *missing);
