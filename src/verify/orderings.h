/* orderings.h: the ways in which a line's atomic operations may be written. */
#pragma once

#include "verify/witness.h"

/* Of Rewriting, with none before a weaker one. A relaxed fence is no fence. The caller owns it. */
GArray *site_rewritings(const LineSite *site);
/* As the site is run now: as chosen, or else as written. */
Rewriting site_as_run(const LineSite *site);
Rewriting site_as_written(const LineSite *site);
Scope site_scope(const LineSite *site);
bool rewriting_at_least(const Rewriting *rewriting, const Rewriting *other);
/* By file, line and kind; for g_ptr_array_sort. */
int site_compare(const void *left, const void *right);

/* "load", "compare-exchange" and so on. */
const char *site_kind_name(const LineSite *site);
/* "release", "acq_rel/acquire" or, for a fence, "none". */
const char *rewriting_name(Arena *arena, const Rewriting *rewriting);

/* Of LineSite, in the order of the text: those of the wanted events. The caller owns it. */
GPtrArray *sites_in(const Finding *finding, const bool *is_wanted);
/* Whether the wanted events, so rewritten, are no longer a faulty execution. */
bool is_cured(const Finding *finding, const bool *is_wanted, const Model *model,
              const GArray *rewritings);

/* Of Rewriting: stronger orderings, none of which can be spared or made weaker, under which the
 * wanted events are no longer a faulty execution. Empty if there are none. */
GArray *find_missing_orderings(const Finding *finding, const bool *is_wanted, const Model *model);
