/* spelling.h: herd reads only a part of the instruction set. */
#pragma once

#include <glib.h>

/* Rewrites the cells of one call, from `first` on, into forms that herd has and that mean the same.
 * What has no such form is left as it is. */
void ppc_spell_for_herd(GPtrArray *cells, unsigned first);
