/* baseline.h: the findings that a team has accepted for now. docs/ci.md gives the format. */
#pragma once

#include "gate/ruling.h"

typedef struct Baseline Baseline;

Baseline *baseline_read(const Source *source, GError **error);
void baseline_free(Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

/* Only an entry for the same function, verdict and kind makes a finding known. Entries for
 * functions that are not judged play no part, so one baseline serves every shard. */
Standing baseline_compare(const Baseline *baseline, const Ruling *ruling);

/* The text of an empty baseline, to which baseline_append adds each ruling that is not sound. */
GString *baseline_start(void);
void baseline_append(GString *text, const Ruling *ruling);
