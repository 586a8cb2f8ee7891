#include "cat/fusion.h"

static bool is_primitive(const Node *node, Primitive primitive)
{
    return node->kind == NODE_PRIMITIVE && node->primitive == primitive;
}

static const Node *fuse_set(Dag *dag, const Node *set, const Node *halves)
{
    const Node *visible =
        dag_apply(dag, NODE_DIFFERENCE, set, dag_apply(dag, NODE_DOMAIN, halves, NULL));
    if (!is_primitive(set, PRIMITIVE_READS))
        return visible;
    return dag_apply(dag, NODE_UNION, visible, dag_apply(dag, NODE_RANGE, halves, NULL));
}

static const Node *fuse_relation(Dag *dag, const Node *relation, const Node *halves)
{
    const Node *events = fuse_set(dag, dag_primitive(dag, PRIMITIVE_ALL), halves);
    const Node *visible = dag_apply(dag, NODE_IDENTITY, events, NULL);
    /* Only these two kinds tell the read from its write, so only they need moving to the write. */
    if (relation->primitive == PRIMITIVE_RF) {
        relation =
            dag_apply(dag, NODE_UNION, relation, dag_apply(dag, NODE_SEQUENCE, relation, halves));
    } else if (relation->primitive >= PRIMITIVE_ADDR && relation->primitive <= PRIMITIVE_SDEP) {
        const Node *onward = dag_apply(dag, NODE_DIFFERENCE, relation, halves);
        const Node *back = dag_apply(dag, NODE_INVERSE, halves, NULL);
        relation = dag_apply(dag, NODE_UNION, onward, dag_apply(dag, NODE_SEQUENCE, back, onward));
    }
    return dag_apply(dag, NODE_SEQUENCE, dag_apply(dag, NODE_SEQUENCE, visible, relation), visible);
}

const Node *fusion_view(Dag *dag, const Node *leaf)
{
    if (is_primitive(leaf, PRIMITIVE_RMW))
        return dag_empty(dag, false);
    if (is_primitive(leaf, PRIMITIVE_CO) || is_primitive(leaf, PRIMITIVE_WRITES))
        return leaf;
    const Node *halves = dag_primitive(dag, PRIMITIVE_RMW);
    const Node *view =
        leaf->is_set ? fuse_set(dag, leaf, halves) : fuse_relation(dag, leaf, halves);
    dag_name(dag, view, leaf->name);
    return view;
}

bool fusion_is_presumed(const Dag *dag)
{
    Tag update = g_quark_from_static_string("RMW");
    for (unsigned id = 0; id < dag->nodes->len; id++) {
        const Node *node = g_ptr_array_index(dag->nodes, id);
        if (node->kind == NODE_TAG && node->tag == update)
            return true;
        if (node->kind == NODE_INTERSECTION &&
            (is_primitive(node->left, PRIMITIVE_READS) ||
             is_primitive(node->right, PRIMITIVE_READS)) &&
            (is_primitive(node->left, PRIMITIVE_WRITES) ||
             is_primitive(node->right, PRIMITIVE_WRITES)))
            return true;
    }
    return false;
}
