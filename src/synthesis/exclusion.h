/* exclusion.h: ruling out of a search every program that contains a smaller one. */
#pragma once

#include "synthesis/synthesis.h"

typedef struct {
    /* By operation of the space: whether it can stand for this step. */
    const bool *operations;
    unsigned thread;
    Placement placement;
    bool has_location;
    unsigned location;
    /* By LinkKind: a bit for each earlier step that it depends on. */
    unsigned links[LINK_KIND_COUNT];
} SubprogramStep;

typedef struct {
    /* Thread by thread, in program order. */
    SubprogramStep steps[MAX_CHOSEN_STEPS];
    unsigned step_count;
} Subprogram;

/* From now on no example has chosen steps that stand for those of `part`: in its order, sharing
 * threads and locations just as they do, with at least its links, and at least as close together.
 */
void synthesis_exclude(Synthesis *synthesis, const Subprogram *part);
