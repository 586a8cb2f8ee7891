/* traits.h: what the definition of each node of a model says about where its edges can lie.
 *
 * The screen evaluates a model on a part of an execution, and these say when that tells anything
 * about the whole. Take the graph of po, rf, co and fr on vertices. If both ends of an edge are in
 * one strongly connected component, and the edge is made of edges that all go forward in that
 * graph, then every event on the way is in the component too. */
#pragma once

#include "cat/model.h"

typedef enum {
    TRAIT_EMPTY = 1 << 0,
    /* Each edge stays within one vertex. */
    TRAIT_INTERNAL = 1 << 1,
    /* Each edge stays within one vertex, or follows a path of the graph. */
    TRAIT_FORWARD = 1 << 2,
    /* No edge ends at an initial write. */
    TRAIT_AVOIDS_INITIAL = 1 << 3,
    TRAIT_WITHIN_CO = 1 << 4,
    /* It does not depend on rf and co. */
    TRAIT_STATIC = 1 << 5,
    /* If its operands are right for the part's events, it has no further edge between them. */
    TRAIT_CLOSED = 1 << 6,
    /* The part settles its edges between the part's events. */
    TRAIT_EXACT = 1 << 7,
} Trait;

typedef enum {
    /* A strongly connected component, with all its events. */
    PART_COMPONENT,
    /* The same, with all its writes but not all its reads. */
    PART_WITH_WRITES,
    /* Any vertices, with the source of each read. */
    PART_WITH_SOURCES,
    PART_ANY,
} PartKind;

/* By node, of Trait. `is_absent` says by node that a leaf has no edge. The caller frees the result.
 */
unsigned *traits_of(const Model *model, const bool *is_absent, PartKind part);

/* rf^-1; r where r lies within co, which is from-read or less; and rf^-1; rf. These pass through a
 * write that may be outside the part. */
bool node_reads_before(const Node *node, const unsigned *traits);
bool node_shares_source(const Node *node);
/* Two edges of rf, co or fr, each within a thread. */
bool node_communicates_twice_in_thread(const Node *node, const unsigned *traits);
bool node_is_primitive(const Node *node, Primitive primitive);

/* Whether an execution that breaks the axiom always does so within one component. */
bool axiom_lies_in_component(const Check *axiom, const unsigned *traits);
