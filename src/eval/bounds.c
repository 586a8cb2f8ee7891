#include "eval/bounds.h"

bool node_is_leaf(const Node *node)
{
    return node->kind <= NODE_CHOSEN_ORDER;
}

Bound bound_of_right(const Node *node, Bound bound)
{
    return node->kind == NODE_DIFFERENCE ? !bound : bound;
}

static Relation events_with_tag(Arena *arena, const Graph *graph, Tag tag)
{
    Relation events = {set_new(arena, graph->event_count)};
    GuardedEdge *guarded = NULL;
    for (unsigned event = 0; event < graph->event_count; event++) {
        Term condition = event_tag_condition(&graph->events[event], tag);
        if (condition == TERM_TRUE) {
            set_add(events.always, event);
        } else if (condition != TERM_FALSE) {
            guarded = guarded ? guarded : ARENA_NEW(arena, GuardedEdge, graph->event_count);
            guarded[events.guarded_count++] = (GuardedEdge){0, event, condition};
        }
    }
    events.guarded = guarded;
    return events;
}

const Interval *leaf_chosen(const Candidate *candidate, const Node *node)
{
    if (node->kind == NODE_CHOSEN_ORDER)
        return &candidate->orders[node->order];
    if (node->kind == NODE_PRIMITIVE && node->primitive == PRIMITIVE_RF)
        return &candidate->rf;
    return node->kind == NODE_PRIMITIVE && node->primitive == PRIMITIVE_CO ? &candidate->co : NULL;
}

Relation leaf_given(Arena *arena, const Graph *graph, const Node *node)
{
    if (node->kind == NODE_TAG)
        return events_with_tag(arena, graph, node->tag);
    if (node->kind == NODE_PRIMITIVE)
        return graph->primitives[node->primitive];
    return (Relation){(node->is_set ? set_new : matrix_new)(arena, graph->event_count)};
}

static void load_leaf(const Bounds *bounds, Matrix result, const Node *node, Bound bound)
{
    const Candidate *candidate = bounds->candidate;
    const Interval *chosen = leaf_chosen(candidate, node);
    const Relation *given = &bounds->given[node->id];
    Matrix all = chosen ? chosen->at[bound] : given->always;
    if (given->guarded_count > 0) {
        matrix_copy(result, all);
        all = result;
    }
    for (unsigned i = 0; i < given->guarded_count; i++) {
        if (candidate_holds(candidate, given->guarded[i].condition, bound))
            matrix_add(result, given->guarded[i].from, given->guarded[i].to);
    }
    matrix_restrict_range(result, all, candidate->executed.at[bound]);
    if (!node->is_set)
        matrix_restrict_domain(result, candidate->executed.at[bound], result);
}

static void apply_sequence(const Bounds *bounds, Matrix result, const Node *node, Bound bound)
{
    Matrix left = bounds->of[node->left->id].at[bound];
    Matrix right = bounds->of[node->right->id].at[bound];
    if (node->left->kind == NODE_IDENTITY)
        matrix_restrict_domain(result, bounds->of[node->left->left->id].at[bound], right);
    else if (node->right->kind == NODE_IDENTITY)
        matrix_restrict_range(result, left, bounds->of[node->right->left->id].at[bound]);
    else
        matrix_sequence(result, left, right);
}

static void apply(const Bounds *bounds, const Node *node, Bound bound)
{
    Matrix result = bounds->of[node->id].at[bound];
    Matrix left = bounds->of[node->left->id].at[bound];
    Matrix right = node->right ? bounds->of[node->right->id].at[bound_of_right(node, bound)] : left;
    switch (node->kind) {
    case NODE_UNION:
        matrix_union(result, left, right);
        break;
    case NODE_INTERSECTION:
        matrix_intersection(result, left, right);
        break;
    case NODE_DIFFERENCE:
        matrix_difference(result, left, right);
        break;
    case NODE_SEQUENCE:
        apply_sequence(bounds, result, node, bound);
        break;
    case NODE_PRODUCT:
        matrix_product(result, left, right);
        break;
    case NODE_INVERSE:
        matrix_inverse(result, left);
        break;
    case NODE_CLOSURE:
        matrix_closure(result, left);
        break;
    case NODE_IDENTITY:
        matrix_identity(result, left);
        break;
    case NODE_DOMAIN:
        matrix_domain(result, left);
        break;
    case NODE_RANGE:
        matrix_range(result, left);
        break;
    default:
        matrix_copy(result, left);
        break;
    }
}

/* Every operator on a cycle is monotone, so iterating from nothing reaches the least solution. */
static void solve_cycle(const Bounds *bounds, unsigned begin, unsigned end, Bound bound)
{
    const Node *const *nodes = bounds->model->nodes;
    for (unsigned id = begin; id < end; id++)
        matrix_clear(bounds->of[id].at[bound]);
    for (bool is_solved = false; !is_solved;) {
        for (unsigned id = begin; id < end; id++)
            apply(bounds, nodes[id], bound);
        is_solved = true;
        for (unsigned id = begin; is_solved && id < end; id++)
            is_solved =
                nodes[id]->kind != NODE_RECURSIVE ||
                matrix_equal(bounds->of[id].at[bound], bounds->of[nodes[id]->left->id].at[bound]);
    }
}

void bounds_update(const Bounds *bounds, const Node *node, Bound bound)
{
    if (node->cycle_end > 0)
        solve_cycle(bounds, node->cycle_begin, node->cycle_end, bound);
    else
        apply(bounds, node, bound);
}

static void narrow_order(const Bounds *bounds, const Node *node)
{
    Matrix order = bounds->candidate->orders[node->order].at[UPPER];
    Matrix members = bounds->of[node->left->id].at[UPPER];
    matrix_restrict_domain(order, members, order);
    matrix_restrict_range(order, order, members);
}

/* How much the first bounds of a node leave open. */
enum { UNSETTLED, SETTLED, SETTLED_EMPTY };

/* Much of a model is empty in a given test, or follows from the program alone. */
static void start_operator(const Bounds *bounds, const Node *node, uint8_t *settled)
{
    uint8_t left = settled[node->left->id];
    uint8_t right = node->right ? settled[node->right->id] : left;
    uint8_t deciding = node->kind == NODE_UNION        ? MIN(left, right)
                       : node->kind == NODE_DIFFERENCE ? left
                                                       : MAX(left, right);
    if (deciding == SETTLED_EMPTY) {
        settled[node->id] = SETTLED_EMPTY;
        return;
    }
    Interval own = bounds->of[node->id];
    apply(bounds, node, LOWER);
    settled[node->id] = left != UNSETTLED && right != UNSETTLED ? SETTLED : UNSETTLED;
    if (own.at[UPPER].bits == own.at[LOWER].bits)
        return;
    if (settled[node->id])
        matrix_copy(own.at[UPPER], own.at[LOWER]);
    else
        apply(bounds, node, UPPER);
}

Bounds bounds_new(Arena *arena, const Model *model, const Candidate *candidate)
{
    unsigned size = candidate->graph->event_count;
    bool is_complete = !candidate->knowledge;
    Bounds bounds = {model, candidate, ARENA_NEW(arena, Interval, model->node_count),
                     ARENA_NEW(arena, Relation, model->node_count)};
    uint8_t *settled = ARENA_NEW(arena, uint8_t, model->node_count);
    for (unsigned id = 0; id < model->node_count; id++) {
        Matrix lower = (model->nodes[id]->is_set ? set_new : matrix_new)(arena, size);
        bounds.of[id] = (Interval){
            {lower,
             is_complete ? lower : (model->nodes[id]->is_set ? set_new : matrix_new)(arena, size)}};
    }
    for (unsigned id = 0; id < model->node_count; id++) {
        const Node *node = model->nodes[id];
        if (node_is_leaf(node))
            bounds.given[id] = leaf_given(arena, candidate->graph, node);
        if (node->kind == NODE_CHOSEN_ORDER && !is_complete)
            narrow_order(&bounds, node);
        if (!node_is_leaf(node) && node->cycle_end == 0) {
            start_operator(&bounds, node, settled);
            continue;
        }
        for (Bound bound = LOWER; bound <= (is_complete ? LOWER : UPPER); bound++) {
            if (node_is_leaf(node))
                load_leaf(&bounds, bounds.of[id].at[bound], node, bound);
            else if (id == node->cycle_begin)
                bounds_update(&bounds, node, bound);
        }
        if (node_is_leaf(node) && matrix_is_empty(bounds.of[id].at[UPPER]))
            settled[id] = SETTLED_EMPTY;
        else if (is_complete || matrix_equal(bounds.of[id].at[LOWER], bounds.of[id].at[UPPER]))
            settled[id] = SETTLED;
    }
    return bounds;
}

Bound bound_for_check(const Check *check)
{
    return check->is_negated ? UPPER : LOWER;
}

bool bounds_pass(const Bounds *bounds, const Check *check, Bound bound)
{
    Matrix value = bounds->of[check->node->id].at[bound];
    bool holds = check->kind == CHECK_ACYCLIC       ? matrix_is_acyclic(value)
                 : check->kind == CHECK_IRREFLEXIVE ? matrix_is_irreflexive(value)
                                                    : matrix_is_empty(value);
    return holds != check->is_negated;
}
