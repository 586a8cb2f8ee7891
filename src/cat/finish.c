/* finish.c: from the draft graph to a Model. Tarjan's algorithm finds the recursion groups, and
 * completes them operands first, which is the order that a model promises. */
#include "cat/dag.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    /* Counting from 1; 0 if not yet visited. */
    unsigned visit;
    unsigned lowest_reached;
    /* Set once its group is complete. */
    Node *copy;
} Mark;

typedef struct {
    const Dag *dag;
    Arena *arena;
    GError **error;
    Model *model;
    Node **nodes;
    /* By draft id. */
    Mark *marks;
    const Node **stack;
    unsigned stack_size;
    unsigned visit_count;
} Finisher;

static Node *copy_of(const Finisher *finisher, const Node *draft)
{
    return draft ? finisher->marks[draft->id].copy : NULL;
}

static Node *copy_node(Finisher *finisher, const Node *draft)
{
    Node *node = ARENA_NEW(finisher->arena, Node, 1);
    *node = *draft;
    node->id = finisher->model->node_count++;
    node->name = draft->name ? arena_strdup(finisher->arena, draft->name) : NULL;
    node->left = copy_of(finisher, draft->left);
    node->right = copy_of(finisher, draft->right);
    if (node->kind == NODE_CHOSEN_ORDER)
        node->order = finisher->model->order_count++;
    finisher->nodes[node->id] = node;
    finisher->marks[draft->id].copy = node;
    return node;
}

static int compare_drafts(const void *first, const void *second)
{
    return (int)(*(const Node *const *)first)->id - (int)(*(const Node *const *)second)->id;
}

/* In the order of their making, a group's members start with a recursive name, and only recursive
 * names come before an operand. */
static void copy_group(Finisher *finisher, const Node **members, unsigned count)
{
    qsort((void *)members, count, sizeof(const Node *), compare_drafts);
    unsigned begin = finisher->model->node_count;
    for (unsigned index = 0; index < count; index++) {
        Node *node = copy_node(finisher, members[index]);
        node->cycle_begin = begin;
        node->cycle_end = begin + count;
        if (node->kind != NODE_DIFFERENCE || node->right->id < begin)
            continue;
        const Position *position = g_hash_table_lookup(finisher->dag->definitions, members[0]);
        fail_at(finisher->error, ERROR_UNSUPPORTED, *position,
                "the recursion of '%s' is not monotone: it runs through '~' or the right of '\\'",
                members[0]->name);
    }
    for (unsigned index = 0; index < count; index++)
        copy_of(finisher, members[index])->left = copy_of(finisher, members[index]->left);
}

static void complete_group(Finisher *finisher, unsigned bottom)
{
    const Node *root = finisher->stack[bottom];
    unsigned count = finisher->stack_size - bottom;
    finisher->stack_size = bottom;
    if (count > 1 || root->left == root)
        copy_group(finisher, &finisher->stack[bottom], count);
    else if (root->kind == NODE_RECURSIVE)
        finisher->marks[root->id].copy = copy_of(finisher, root->left);
    else
        copy_node(finisher, root);
}

static void visit(Finisher *finisher, const Node *draft)
{
    Mark *mark = &finisher->marks[draft->id];
    if (mark->visit)
        return;
    mark->visit = mark->lowest_reached = ++finisher->visit_count;
    unsigned bottom = finisher->stack_size++;
    finisher->stack[bottom] = draft;

    const Node *operands[] = {draft->left, draft->right};
    for (size_t index = 0; index < G_N_ELEMENTS(operands) && operands[index]; index++) {
        visit(finisher, operands[index]);
        const Mark *reached = &finisher->marks[operands[index]->id];
        if (!reached->copy)
            mark->lowest_reached = MIN(mark->lowest_reached, reached->lowest_reached);
    }
    if (mark->lowest_reached == mark->visit)
        complete_group(finisher, bottom);
}

static void spread_polarity(Node **nodes, const Node *node, Polarity polarity)
{
    if (!node || (node->polarity & polarity))
        return;
    nodes[node->id]->polarity |= polarity;
    Polarity opposite = polarity == POLARITY_FORBIDS ? POLARITY_ALLOWS : POLARITY_FORBIDS;
    spread_polarity(nodes, node->right, node->kind == NODE_DIFFERENCE ? opposite : polarity);
    spread_polarity(nodes, node->left, polarity);
}

static const Check *copy_checks(Finisher *finisher, const GArray *drafts)
{
    Check *checks = ARENA_NEW(finisher->arena, Check, drafts->len);
    for (unsigned index = 0; index < drafts->len; index++) {
        Check *check = &checks[index];
        *check = g_array_index(drafts, Check, index);
        visit(finisher, check->node);
        check->node = copy_of(finisher, check->node);
        check->name = arena_strdup(finisher->arena, check->name);
        spread_polarity(finisher->nodes, check->node,
                        check->is_negated ? POLARITY_ALLOWS : POLARITY_FORBIDS);
    }
    return checks;
}

static const Shown *copy_shown(Finisher *finisher, const GArray *drafts)
{
    Shown *shown = ARENA_NEW(finisher->arena, Shown, drafts->len);
    for (unsigned index = 0; index < drafts->len; index++) {
        const Shown *draft = &g_array_index(drafts, Shown, index);
        visit(finisher, draft->node);
        shown[index] =
            (Shown){arena_strdup(finisher->arena, draft->name), copy_of(finisher, draft->node)};
    }
    return shown;
}

static const void *copy_array(Arena *arena, GArray *array)
{
    size_t bytes = (size_t)array->len * g_array_get_element_size(array);
    return bytes ? memcpy(arena_alloc(arena, bytes), array->data, bytes) : NULL;
}

Model *dag_finish(const Dag *dag, Arena *arena, GError **error)
{
    Model *model = ARENA_NEW(arena, Model, 1);
    Finisher finisher = {
        .dag = dag,
        .arena = arena,
        .error = error,
        .model = model,
        .nodes = ARENA_NEW(arena, Node *, dag->nodes->len),
        .marks = ARENA_NEW(dag->arena, Mark, dag->nodes->len),
        .stack = ARENA_NEW(dag->arena, const Node *, dag->nodes->len),
    };
    model->nodes = (const Node *const *)finisher.nodes;
    model->axioms = copy_checks(&finisher, dag->axioms);
    model->axiom_count = dag->axioms->len;
    model->flags = copy_checks(&finisher, dag->flags);
    model->flag_count = dag->flags->len;
    model->shown = copy_shown(&finisher, dag->shown);
    model->shown_count = dag->shown->len;
    model->declared_tags = copy_array(arena, dag->declared_tags);
    model->declared_tag_count = dag->declared_tags->len;
    model->declared_instructions = copy_array(arena, dag->declared_instructions);
    model->declared_instruction_count = dag->declared_instructions->len;
    model->has_partial_coherence = dag->has_partial_coherence;
    return *error ? NULL : model;
}
