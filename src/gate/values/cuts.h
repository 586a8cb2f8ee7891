/* cuts.h: cuts the source's plain accesses where the lowering, or another access, divides them.
 *
 * A plain access is one of each of its bytes, so cutting it anywhere keeps its meaning. Each piece
 * then has one access of the lowering to match, and one location in contexts. */
#pragma once

#include "gate/values/pair.h"

/* From the index of an instruction in the source's thread to a mask, whose bit n says that a piece
 * begins at byte n. The pair was lifted with no cuts. NULL if it needs none. */
GHashTable *find_cuts(const Pair *pair);
/* `thread` is the source's, as it was imported. */
void apply_cuts(Thread *thread, GHashTable *cuts, bool is_big_endian);
