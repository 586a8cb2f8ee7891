#include "cat/dag.h"

static guint hash_node(gconstpointer key)
{
    const Node *node = key;
    guint hash = (node->kind * 2U + node->is_set) * 64 + node->primitive + node->tag * 4099;
    hash = hash * 65599 + (node->left ? node->left->id : 0);
    return hash * 65599 + (node->right ? node->right->id : 0);
}

static gboolean equal_nodes(gconstpointer first_key, gconstpointer second_key)
{
    const Node *first = first_key;
    const Node *second = second_key;
    return first->kind == second->kind && first->is_set == second->is_set &&
           first->left == second->left && first->right == second->right &&
           first->primitive == second->primitive && first->tag == second->tag;
}

Dag *dag_new(Arena *arena)
{
    Dag *dag = g_new(Dag, 1);
    *dag = (Dag){
        .arena = arena,
        .nodes = g_ptr_array_new(),
        .shared = g_hash_table_new(hash_node, equal_nodes),
        .definitions = g_hash_table_new(NULL, NULL),
        .axioms = g_array_new(false, false, sizeof(Check)),
        .flags = g_array_new(false, false, sizeof(Check)),
        .shown = g_array_new(false, false, sizeof(Shown)),
        .declared_tags = g_array_new(false, false, sizeof(Tag)),
        .declared_instructions = g_array_new(false, false, sizeof(DeclaredInstruction)),
    };
    dag->events = dag_primitive(dag, PRIMITIVE_ALL);
    return dag;
}

void dag_free(Dag *dag)
{
    g_ptr_array_unref(dag->nodes);
    g_hash_table_unref(dag->shared);
    g_hash_table_unref(dag->definitions);
    g_array_unref(dag->axioms);
    g_array_unref(dag->flags);
    g_array_unref(dag->shown);
    g_array_unref(dag->declared_tags);
    g_array_unref(dag->declared_instructions);
    g_free(dag);
}

static Node *append(Dag *dag, Node contents)
{
    Node *node = ARENA_NEW(dag->arena, Node, 1);
    *node = contents;
    node->id = dag->nodes->len;
    g_ptr_array_add(dag->nodes, node);
    return node;
}

static const Node *share(Dag *dag, Node contents)
{
    Node *node = g_hash_table_lookup(dag->shared, &contents);
    if (!node) {
        node = append(dag, contents);
        g_hash_table_add(dag->shared, node);
    }
    return node;
}

const Node *dag_empty(Dag *dag, bool is_set)
{
    return share(dag, (Node){.kind = NODE_EMPTY, .is_set = is_set, .name = is_set ? "{}" : "0"});
}

const Node *dag_everything(Dag *dag, bool is_set)
{
    return is_set ? dag->events : dag_apply(dag, NODE_PRODUCT, dag->events, dag->events);
}

const Node *dag_primitive(Dag *dag, Primitive primitive)
{
    return share(dag, (Node){.kind = NODE_PRIMITIVE,
                             .is_set = primitive_is_set(primitive),
                             .primitive = primitive,
                             .name = primitive_name(primitive)});
}

const Node *dag_tag(Dag *dag, const char *name)
{
    Tag tag = g_quark_from_string(name);
    return share(
        dag, (Node){.kind = NODE_TAG, .is_set = true, .tag = tag, .name = g_quark_to_string(tag)});
}

static bool is_everything(const Node *node)
{
    if (node->kind == NODE_PRODUCT)
        return is_everything(node->left) && is_everything(node->right);
    return node->kind == NODE_PRIMITIVE && node->primitive == PRIMITIVE_ALL;
}

static bool is_identity(const Node *node)
{
    return node->kind == NODE_IDENTITY && is_everything(node->left);
}

static bool yields_set(NodeKind kind, const Node *left)
{
    if (kind == NODE_UNION || kind == NODE_INTERSECTION || kind == NODE_DIFFERENCE)
        return left->is_set;
    return kind == NODE_DOMAIN || kind == NODE_RANGE;
}

/* An existing node with the same value in every execution, or NULL. */
static const Node *simplify_binary(Dag *dag, NodeKind kind, const Node *left, const Node *right)
{
    bool left_is_empty = left->kind == NODE_EMPTY;
    bool right_is_empty = right->kind == NODE_EMPTY;
    if (kind == NODE_UNION)
        return left_is_empty ? right : right_is_empty || left == right ? left : NULL;
    if (kind == NODE_DIFFERENCE && right_is_empty)
        return left;
    if (left_is_empty || right_is_empty)
        return dag_empty(dag, yields_set(kind, left));
    if (kind == NODE_INTERSECTION)
        return is_everything(left) ? right : is_everything(right) || left == right ? left : NULL;
    if (kind == NODE_SEQUENCE)
        return is_identity(left) ? right : is_identity(right) ? left : NULL;
    return NULL;
}

static const Node *simplify_unary(Dag *dag, NodeKind kind, const Node *operand)
{
    if (operand->kind == NODE_EMPTY)
        return dag_empty(dag, yields_set(kind, operand));
    if (kind == NODE_INVERSE && operand->kind == NODE_INVERSE)
        return operand->left;
    if (kind == NODE_CLOSURE && operand->kind == NODE_CLOSURE)
        return operand;
    return NULL;
}

const Node *dag_apply(Dag *dag, NodeKind kind, const Node *left, const Node *right)
{
    const Node *simpler =
        right ? simplify_binary(dag, kind, left, right) : simplify_unary(dag, kind, left);
    if (simpler)
        return simpler;
    bool swaps = right && (kind == NODE_UNION || kind == NODE_INTERSECTION) && left->id > right->id;
    return share(dag, (Node){.kind = kind,
                             .is_set = yields_set(kind, left),
                             .left = swaps ? right : left,
                             .right = swaps ? left : right});
}

const Node *dag_optional(Dag *dag, const Node *relation)
{
    const Node *identity = dag_apply(dag, NODE_IDENTITY, dag_everything(dag, true), NULL);
    return dag_apply(dag, NODE_UNION, identity, relation);
}

const Node *dag_chosen_order(Dag *dag, const Node *set)
{
    return append(dag, (Node){.kind = NODE_CHOSEN_ORDER, .left = set});
}

Node *dag_recursive(Dag *dag, const char *name, bool is_set, Position position)
{
    Node *node = append(dag, (Node){.kind = NODE_RECURSIVE, .is_set = is_set, .name = name});
    Position *kept = ARENA_NEW(dag->arena, Position, 1);
    *kept = position;
    g_hash_table_insert(dag->definitions, node, kept);
    return node;
}

void dag_name(Dag *dag, const Node *node, const char *name)
{
    if (!node->name)
        ((Node *)g_ptr_array_index(dag->nodes, node->id))->name = name;
}
