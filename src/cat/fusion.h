/* fusion.h: for models that take a read-modify-write to be one event, as herd does in C
 * and RISC-V.
 *
 * The engine always makes a read and a write of it. Under fusion the write stands for both, and the
 * read is in no set or relation that the model can name. Private to this folder. */
#pragma once

#include "cat/dag.h"

#define FUSION_VARIANT "fused-rmw"

/* What a primitive or a tag means under fusion. */
const Node *fusion_view(Dag *dag, const Node *leaf);
/* The names whose use shows what a model takes an update to be. */
typedef struct {
    bool names_rmw;
    bool names_amo;
    /* herd's X then holds the AMOs of RISC-V only, whereas Dartagnan's holds the exclusives. */
    bool names_ex;
} Awareness;

/* Whether a model that was read without fusion was written for it. */
bool fusion_is_presumed(const Dag *dag, const Vocabulary *vocabulary, Awareness awareness);
