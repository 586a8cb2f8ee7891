/* fusion.h: for models that take a read-modify-write to be one event, as herd's C dialect does.
 *
 * The engine always makes a read and a write of it. Under fusion the write stands for both, and the
 * read is in no set or relation that the model can name. Private to this folder. */
#pragma once

#include "cat/dag.h"

#define FUSION_VARIANT "fused-rmw"

/* What a primitive or a tag means under fusion. */
const Node *fusion_view(Dag *dag, const Node *leaf);
/* Whether the model speaks of events that both read and write: `RMW`, or `R & W`. */
bool fusion_is_presumed(const Dag *dag);
