#include "cat/matching.h"

typedef struct {
    Dag *dag;
    Node *const *knots;
    const Node *pairs;
    /* From a node that is newer than the knots to what it is in terms of `pairs` alone. */
    GHashTable *expanded;
    /* The sets from which the two ends of `pairs` are taken away. */
    const Node *opening;
    const Node *closing;
} Matching;

/* NULL if the node uses a name that herd has not yet computed in this round. */
static const Node *expand(Matching *matching, const Node *node)
{
    if (node->id < matching->knots[0]->id || node == matching->pairs || !node->left)
        return node;
    const Node *known = g_hash_table_lookup(matching->expanded, node);
    if (known || node->kind == NODE_RECURSIVE || node->kind == NODE_CHOSEN_ORDER)
        return known;
    const Node *left = expand(matching, node->left);
    const Node *right = left && node->right ? expand(matching, node->right) : NULL;
    if (!left || (node->right && !right))
        return NULL;
    bool is_fixed = left->id < matching->knots[0]->id || !left->left;
    if (node->kind == NODE_DIFFERENCE && right && right->left == matching->pairs && is_fixed)
        *(right->kind == NODE_DOMAIN ? &matching->opening : &matching->closing) = left;
    const Node *result = dag_apply(matching->dag, node->kind, left, right);
    g_hash_table_insert(matching->expanded, (void *)node, (void *)result);
    return result;
}

static const Node *then(Dag *dag, const Node *first, const Node *second)
{
    return dag_apply(dag, NODE_SEQUENCE, first, second);
}

static const Node *between(Dag *dag, const Node *from, const Node *relation, const Node *to)
{
    return then(dag, then(dag, dag_apply(dag, NODE_IDENTITY, from, NULL), relation),
                dag_apply(dag, NODE_IDENTITY, to, NULL));
}

/* `location` is NULL if pairs need not share one. */
static const Node *in_order(Dag *dag, const Node *from, const Node *to, const Node *location)
{
    const Node *ordered = between(dag, from, dag_primitive(dag, PRIMITIVE_PO), to);
    return location ? dag_apply(dag, NODE_INTERSECTION, ordered, location) : ordered;
}

/* A round adds each free opening and free closing that have no free event between them. */
static const Node *one_round(const Matching *matching, const Node *location)
{
    Dag *dag = matching->dag;
    const Node *opening = dag_apply(dag, NODE_DIFFERENCE, matching->opening,
                                    dag_apply(dag, NODE_DOMAIN, matching->pairs, NULL));
    const Node *closing = dag_apply(dag, NODE_DIFFERENCE, matching->closing,
                                    dag_apply(dag, NODE_RANGE, matching->pairs, NULL));
    const Node *both = dag_apply(dag, NODE_UNION, opening, closing);
    const Node *order = in_order(dag, both, both, location);
    const Node *added = dag_apply(dag, NODE_DIFFERENCE, in_order(dag, opening, closing, location),
                                  then(dag, order, order));
    return dag_apply(dag, NODE_UNION, matching->pairs, added);
}

/* That is how brackets pair, so a pair is one with nothing but a row of whole pairs inside. */
static const Node *brackets(const Matching *matching, const Node *location)
{
    Dag *dag = matching->dag;
    const Node *both = dag_apply(dag, NODE_UNION, matching->opening, matching->closing);
    const Node *order = in_order(dag, both, both, location);
    const Node *next = dag_apply(dag, NODE_DIFFERENCE, order, then(dag, order, order));
    const Node *row = dag_apply(dag, NODE_CLOSURE, then(dag, matching->pairs, next), NULL);
    return between(dag, matching->opening, then(dag, next, dag_optional(dag, row)),
                   matching->closing);
}

void matching_make_monotone(Dag *dag, Node *const *knots, unsigned count)
{
    Node *last = knots[count - 1];
    g_autoptr(GHashTable) expanded = g_hash_table_new(NULL, NULL);
    Matching matching = {dag, knots, last, expanded};
    const Node *body = NULL;
    for (unsigned i = 0; i < count; i++) {
        body = expand(&matching, knots[i]->left);
        if (!body)
            return;
        g_hash_table_insert(expanded, knots[i], (void *)body);
    }
    if (!matching.opening || !matching.closing || last->is_set)
        return;
    const Node *locations[] = {NULL, dag_primitive(dag, PRIMITIVE_LOC)};
    for (size_t i = 0; i < G_N_ELEMENTS(locations); i++) {
        if (body == one_round(&matching, locations[i]))
            last->left = brackets(&matching, locations[i]);
    }
}
