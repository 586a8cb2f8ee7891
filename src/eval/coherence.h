/* coherence.h: two axioms that many models have, and the edges of co that they force. Applying them
 * directly is far quicker than finding the same edges by evaluating the model. They are recognised
 * by their form, so a model that lacks one, or writes it in another way, is only searched more
 * slowly. Private to this folder. */
#pragma once

#include "cat/model.h"
#include "eval/candidate.h"

typedef struct {
    unsigned from;
    unsigned to;
} EventPair;

/* Each pair is of accesses that can only go to one and the same location. */
typedef struct {
    /* Pairs in program order, if the model has `acyclic po-loc | rf | co | fr | ...`. */
    const EventPair *ordered;
    unsigned ordered_count;
    /* Pairs in rmw, if it also has `empty rmw & (fre; coe)`. */
    const EventPair *atomic;
    unsigned atomic_count;
} Coherence;

/* Lives in `arena`. */
Coherence coherence_new(Arena *arena, const Model *model, const Graph *graph);

/* Adds forced edges to co, though perhaps not all. Returns false if an axiom cannot hold. `sources`
 * is by read, with NO_EVENT where it is open. */
bool coherence_propagate(const Coherence *coherence, const Candidate *candidate,
                         const unsigned *sources);
