#include "graph/flow.h"

/* By instruction index, with edges as instruction indices. */
static FlowNode *link_instructions(Arena *arena, const Thread *thread)
{
    unsigned count = thread->instructions->len;
    unsigned *label_at = ARENA_NEW(arena, unsigned, thread->label_count);
    FlowNode *nodes = ARENA_NEW(arena, FlowNode, count + 1);
    for (unsigned i = 0; i < count; i++) {
        nodes[i] = (FlowNode){thread->instructions->pdata[i], i + 1, FLOW_NONE};
        if (nodes[i].instr->kind == INSTR_LABEL)
            label_at[nodes[i].instr->label] = i + 1;
    }
    bool *is_target = ARENA_NEW(arena, bool, count);
    for (FlowNode *node = nodes; node < nodes + count; node++) {
        if (node->instr->kind != INSTR_BRANCH)
            continue;
        g_assert(label_at[node->instr->label] > 0);
        node->target = label_at[node->instr->label] - 1;
        is_target[node->target] = true;
        if (!node->instr->condition)
            node->next = FLOW_NONE;
    }
    /* Assembly has a label before each statement. One that nothing jumps to does nothing. */
    for (unsigned i = count; i-- > 1;) {
        if (nodes[i].instr->kind == INSTR_LABEL && !is_target[i] && nodes[i - 1].next == i)
            nodes[i - 1].next = nodes[i].next;
    }
    nodes[count] = (FlowNode){NULL, FLOW_NONE, FLOW_NONE};
    return nodes;
}

/* Visiting the later successor first keeps the numbering close to the order of the text. */
static unsigned unvisited_successor(const FlowNode *node, const bool *visited)
{
    unsigned successors[] = {MAX(node->next, node->target), MIN(node->next, node->target)};
    for (unsigned i = 0; i < 2; i++) {
        if (successors[i] != FLOW_NONE && !visited[successors[i]])
            return successors[i];
    }
    return FLOW_NONE;
}

static unsigned list_in_postorder(Arena *arena, const FlowNode *nodes, unsigned count,
                                  unsigned *order)
{
    bool *visited = ARENA_NEW(arena, bool, count);
    unsigned *stack = ARENA_NEW(arena, unsigned, count);
    unsigned listed = 0;
    visited[0] = true;
    for (unsigned height = 1; height > 0;) {
        unsigned successor = unvisited_successor(&nodes[stack[height - 1]], visited);
        if (successor == FLOW_NONE) {
            order[listed++] = stack[--height];
        } else {
            visited[successor] = true;
            stack[height++] = successor;
        }
    }
    return listed;
}

static unsigned connect(Arena *arena, Flow *flow, unsigned from, unsigned to)
{
    GSList *link = ARENA_NEW(arena, GSList, 1);
    *link = (GSList){GUINT_TO_POINTER(from), flow->nodes[to].predecessors};
    flow->nodes[to].predecessors = link;
    flow->nodes[to].is_loop_head |= to <= from;
    return to;
}

Flow flow_analyse(Arena *arena, const Thread *thread)
{
    unsigned total = thread->instructions->len + 1;
    const FlowNode *linked = link_instructions(arena, thread);
    unsigned *postorder = ARENA_NEW(arena, unsigned, total);
    Flow flow = {.count = list_in_postorder(arena, linked, total, postorder)};
    flow.nodes = ARENA_NEW(arena, FlowNode, flow.count);

    unsigned *number = ARENA_NEW(arena, unsigned, total);
    for (unsigned i = 0; i < flow.count; i++)
        number[postorder[i]] = flow.count - 1 - i;
    for (unsigned i = 0; i < flow.count; i++) {
        const FlowNode *old = &linked[postorder[flow.count - 1 - i]];
        FlowNode *node = &flow.nodes[i];
        node->instr = old->instr;
        node->next =
            old->next == FLOW_NONE ? FLOW_NONE : connect(arena, &flow, i, number[old->next]);
        node->target =
            old->target == FLOW_NONE ? FLOW_NONE : connect(arena, &flow, i, number[old->target]);
    }
    return flow;
}

Matrix flow_loop_body(Arena *arena, const Flow *flow, unsigned head)
{
    Matrix body = set_new(arena, flow->count);
    set_add(body, head);
    for (GSList *open = g_slist_prepend(NULL, GUINT_TO_POINTER(head)); open;) {
        const FlowNode *node = &flow->nodes[GPOINTER_TO_UINT(open->data)];
        open = g_slist_delete_link(open, open);
        for (const GSList *link = node->predecessors; link; link = link->next) {
            unsigned predecessor = GPOINTER_TO_UINT(link->data);
            if (predecessor > head && !set_has(body, predecessor)) {
                set_add(body, predecessor);
                open = g_slist_prepend(open, link->data);
            }
        }
    }
    return body;
}

bool flow_may_loop(const Thread *thread)
{
    g_autofree bool *is_placed = g_new0(bool, thread->label_count);
    for (unsigned i = 0; i < thread->instructions->len; i++) {
        const Instr *instr = thread->instructions->pdata[i];
        if (instr->kind == INSTR_LABEL)
            is_placed[instr->label] = true;
        if (instr->kind == INSTR_BRANCH && is_placed[instr->label])
            return true;
    }
    return false;
}
