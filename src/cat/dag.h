/* dag.h: the nodes that a model's text denotes, used or not. Private to this folder. */
#pragma once

#include "base/arena.h"
#include "cat/model.h"

/* Until dag_finish, a node's id is its index in `nodes`. */
typedef struct {
    Arena *arena;
    GPtrArray *nodes;
    GHashTable *shared;
    /* The Position of each NODE_RECURSIVE's definition. */
    GHashTable *definitions;
    /* Of Check, Check and Shown. */
    GArray *axioms;
    GArray *flags;
    GArray *shown;
    /* Of Tag and of DeclaredInstruction. */
    GArray *declared_tags;
    GArray *declared_instructions;
    bool has_partial_coherence;
    /* The set of all events, as the model sees them. */
    const Node *events;
} Dag;

/* The nodes live in `arena`. */
Dag *dag_new(Arena *arena);
void dag_free(Dag *dag);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dag, dag_free)

const Node *dag_empty(Dag *dag, bool is_set);
const Node *dag_everything(Dag *dag, bool is_set);
const Node *dag_primitive(Dag *dag, Primitive primitive);
const Node *dag_tag(Dag *dag, const char *name);
/* The operands have the types that `kind` needs; `right` is NULL if it takes one. */
const Node *dag_apply(Dag *dag, NodeKind kind, const Node *left, const Node *right);
/* relation? */
const Node *dag_optional(Dag *dag, const Node *relation);

/* Each of these is a node of its own. The caller sets a recursive node's `left`. */
const Node *dag_chosen_order(Dag *dag, const Node *set);
Node *dag_recursive(Dag *dag, const char *name, bool is_set, Position position);

/* Does nothing if the node has a name. */
void dag_name(Dag *dag, const Node *node, const char *name);

/* Copies what the checks and the shown relations use into `arena`, in the order that model.h
 * promises. Fails if a recursion is not monotone. */
Model *dag_finish(const Dag *dag, Arena *arena, GError **error);
