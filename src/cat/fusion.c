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
    if (is_primitive(leaf, PRIMITIVE_CO) || is_primitive(leaf, PRIMITIVE_WRITES))
        return leaf;
    /* A pair of exclusives is two instructions, and stays two events. */
    const Node *halves = dag_apply(dag, NODE_INTERSECTION, dag_primitive(dag, PRIMITIVE_RMW),
                                   dag_primitive(dag, PRIMITIVE_SAME_INSTANCE));
    const Node *view =
        leaf->is_set ? fuse_set(dag, leaf, halves) : fuse_relation(dag, leaf, halves);
    dag_name(dag, view, leaf->name);
    return view;
}

static bool has_operand(const Node *node, Primitive primitive)
{
    return is_primitive(node->left, primitive) || is_primitive(node->right, primitive);
}

bool fusion_is_presumed(const Dag *dag, const Vocabulary *vocabulary, Awareness awareness)
{
    bool names_tags = false;
    bool names_updates = false;
    for (unsigned id = 0; id < dag->nodes->len; id++) {
        const Node *node = g_ptr_array_index(dag->nodes, id);
        names_tags |= node->kind == NODE_TAG && !g_str_equal(node->name, "X") &&
                      !g_str_equal(node->name, "EX");
        names_updates |= node->kind == NODE_TAG && g_str_equal(node->name, "RMW");
        names_updates |= node->kind == NODE_INTERSECTION && has_operand(node, PRIMITIVE_READS) &&
                         has_operand(node, PRIMITIVE_WRITES);
    }
    if (awareness.names_amo)
        return false;
    /* Where there are exclusives, a model needs rmw for them either way. Every model has X and EX
     * from the standard library. */
    if (vocabulary_has_tag(vocabulary, "AMO"))
        return names_tags;
    return vocabulary_has_tag(vocabulary, "RMW") && names_updates && !awareness.names_rmw;
}
