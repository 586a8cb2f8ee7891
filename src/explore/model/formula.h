/* formula.h: a model's relations, simplified for the classes of event that a program has. Private
 * to this folder.
 *
 * A set is the identity on it. Whatever depends only on the events' classes is worked out here, so
 * a model pays nothing for the scopes, fences or orderings that a program does not use. */
#pragma once

#include "cat/model.h"
#include "explore/run/registry.h"

typedef enum {
    FORMULA_EMPTY,
    /* The identity on some classes; and all the pairs of events whose classes are in `may`. */
    FORMULA_FILTER,
    FORMULA_PAIRS,
    FORMULA_PO,
    FORMULA_RF,
    FORMULA_CO,
    FORMULA_FR,
    FORMULA_RMW,
    FORMULA_LOC,
    FORMULA_INT,
    /* In one instance of that scope. */
    FORMULA_WAVEFRONT,
    FORMULA_WORKGROUP,
    FORMULA_CLUSTER,
    /* Some part of po that is not tracked. */
    FORMULA_DEPENDENCY,
    FORMULA_INVERSE,
    FORMULA_UNION,
    FORMULA_INTERSECTION,
    FORMULA_DIFFERENCE,
    FORMULA_SEQUENCE,
    FORMULA_CLOSURE,
    /* The identity on the domain of `left`. */
    FORMULA_DOMAIN,
    /* The least solution of itself = left, together with the others of its `group`. */
    FORMULA_RECURSIVE,
} FormulaKind;

typedef struct Formula {
    unsigned id;
    FormulaKind kind;
    const struct Formula *left;
    const struct Formula *right;
    /* The classes from which, and to which, it may lead. */
    uint64_t domain;
    uint64_t range;
    unsigned group;
    bool is_within_location;
    /* No more rf, co or fr can take a pair from it. */
    bool is_monotone;
    bool uses_communication;
    bool uses_dependencies;
    bool uses_recursion;
    /* A pair is settled when its second event is added, and its first is no later. So the events
     * that lead to an event are worth keeping. growth.h sets it. */
    bool is_settled;
    /* For each class, those to which it may lead. */
    uint64_t may[];
} Formula;

typedef struct {
    Arena *arena;
    const EventClass *classes;
    unsigned class_count;
    /* Those that a model sees. */
    uint64_t all;
    /* Of Formula, by id. Operands come first, except the body of a recursive one. */
    GPtrArray *formulas;
    GHashTable *shared;
    /* By node of the model. */
    const Formula **translations;
} Algebra;

Algebra *algebra_new(const Model *model, const EventClass *classes, unsigned class_count);
void algebra_free(Algebra *algebra);

/* The node does not depend on a chosen order. */
const Formula *formula_of(Algebra *algebra, const Node *node);
const Formula *formula_identity(Algebra *algebra);
const Formula *formula_primitive(Algebra *algebra, FormulaKind kind);
/* For both, false may mean that it is not known. */
bool formula_is_part_of(const Algebra *algebra, const Formula *part, const Formula *whole);
bool formula_is_symmetric(const Algebra *algebra, const Formula *formula);
/* `right` is NULL for an operator that takes one operand. */
const Formula *formula_apply(Algebra *algebra, FormulaKind kind, const Formula *left,
                             const Formula *right);
