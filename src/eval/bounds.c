#include "eval/bounds.h"

bool node_is_leaf(const Node *node)
{
    return node->kind <= NODE_CHOSEN_ORDER;
}

Bound bound_of_right(const Node *node, Bound bound)
{
    return node->kind == NODE_DIFFERENCE ? !bound : bound;
}

static void load_primitive(Matrix result, const Candidate *candidate, Primitive primitive,
                           Bound bound)
{
    const Relation *relation = &candidate->graph->primitives[primitive];
    matrix_copy(result, primitive == PRIMITIVE_RF   ? candidate->rf.at[bound]
                        : primitive == PRIMITIVE_CO ? candidate->co.at[bound]
                                                    : relation->always);
    for (unsigned i = 0; i < relation->guarded_count; i++) {
        if (candidate_holds(candidate, relation->guarded[i].condition, bound))
            matrix_add(result, relation->guarded[i].from, relation->guarded[i].to);
    }
}

static void load_leaf(Matrix result, const Candidate *candidate, const Node *node, Bound bound)
{
    Matrix executed = candidate->executed.at[bound];
    if (node->kind == NODE_PRIMITIVE)
        load_primitive(result, candidate, node->primitive, bound);
    else if (node->kind == NODE_CHOSEN_ORDER)
        matrix_copy(result, candidate->orders[node->order].at[bound]);
    else
        matrix_clear(result);

    if (node->kind == NODE_TAG) {
        FOR_EACH_MEMBER (event, executed) {
            if (candidate_holds(candidate,
                                event_tag_condition(&candidate->graph->events[event], node->tag),
                                bound))
                set_add(result, event);
        }
    }
    matrix_restrict_range(result, result, executed);
    if (!node->is_set)
        matrix_restrict_domain(result, executed, result);
}

bool bounds_update_leaf(const Bounds *bounds, const Node *node, Bound bound)
{
    Matrix fresh = node->is_set ? bounds->spare_set : bounds->spare_relation;
    load_leaf(fresh, bounds->candidate, node, bound);
    if (matrix_equal(fresh, bounds->of[node->id].at[bound]))
        return false;
    matrix_copy(bounds->of[node->id].at[bound], fresh);
    return true;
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

Bounds bounds_new(Arena *arena, const Model *model, const Candidate *candidate)
{
    unsigned size = candidate->graph->event_count;
    bool is_complete = !candidate->knowledge;
    Bounds bounds = {model, candidate, ARENA_NEW(arena, Interval, model->node_count),
                     matrix_new(arena, size), set_new(arena, size)};
    for (unsigned id = 0; id < model->node_count; id++) {
        Matrix lower = (model->nodes[id]->is_set ? set_new : matrix_new)(arena, size);
        bounds.of[id] = (Interval){{lower, is_complete ? lower : matrix_clone(arena, lower)}};
    }
    for (unsigned id = 0; id < model->node_count; id++) {
        const Node *node = model->nodes[id];
        if (node->kind == NODE_CHOSEN_ORDER && !is_complete)
            narrow_order(&bounds, node);
        for (Bound bound = LOWER; bound <= (is_complete ? LOWER : UPPER); bound++) {
            if (node_is_leaf(node))
                load_leaf(bounds.of[id].at[bound], candidate, node, bound);
            else if (node->cycle_end == 0 || id == node->cycle_begin)
                bounds_update(&bounds, node, bound);
        }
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
