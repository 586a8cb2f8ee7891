/* baseline.h: the findings that a team has accepted for now. docs/ci.md gives the format. */
#pragma once

#include "gate/driver/result.h"

typedef struct Baseline Baseline;

Baseline *baseline_new(void);
Baseline *baseline_read(const Source *source, GError **error);
void baseline_free(Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

/* A finding is known if an entry for its function has its verdict and all its faults. The judge
 * must have listed those. Entries for functions that are not judged play no part, so one baseline
 * serves every shard. An entry that could hide a fault adds a note to the judgement. */
BaselineStatus baseline_compare(const Baseline *baseline, CaseResult *result);

/* These three make the next baseline. It lists each result that is not sound. It inherits the
 * comments of `old`; and if `takes_entries`, what that says of functions that were not judged, so
 * that a shard or a narrowed run loses nothing. */
void baseline_record(Baseline *baseline, const CaseResult *result);
void baseline_inherit(Baseline *baseline, const Baseline *old, bool takes_entries);
/* Sorted, so that it changes only where the findings do. The caller frees it. */
char *baseline_text(const Baseline *baseline);
