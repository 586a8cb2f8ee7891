/* The model is evaluated once more, over shortest paths in place of truth values. */
#include "check/distance.h"

#include <string.h>

Cost cost_sum(Cost first, Cost second)
{
    if (first == COST_UNREACHED || second == COST_UNREACHED)
        return COST_UNREACHED;
    return (Cost)MIN((uint64_t)first + second, COST_UNREACHED - 1);
}

static bool is_primitive(const Node *node, Primitive primitive)
{
    return node->kind == NODE_PRIMITIVE && node->primitive == primitive;
}

bool node_is_from_read(const Node *node)
{
    return node->kind == NODE_SEQUENCE && node->left->kind == NODE_INVERSE &&
           is_primitive(node->left->left, PRIMITIVE_RF) && is_primitive(node->right, PRIMITIVE_CO);
}

bool node_is_one_link(const Node *node)
{
    return !node->left || node->left->is_set || node_is_from_read(node);
}

static Costs costs_new(Arena *arena, unsigned size)
{
    size_t bytes = sizeof(Cost) * size * size;
    return (Costs){memset(arena_alloc(arena, bytes), 0xff, bytes), size};
}

static bool lower(Costs table, unsigned from, unsigned to, Cost cost)
{
    if (cost >= cost_at(table, from, to))
        return false;
    table.costs[(size_t)from * table.size + to] = cost;
    return true;
}

/* Offers every path that costs `lead` from `from` to `middle`, and goes on by `onward`. */
static bool lower_through(Costs table, unsigned from, Cost lead, unsigned middle, Costs onward)
{
    bool has_changed = false;
    for (unsigned to = 0; to < table.size && lead != COST_UNREACHED; to++)
        has_changed |= lower(table, from, to, cost_sum(lead, cost_at(onward, middle, to)));
    return has_changed;
}

static bool close_costs(Costs table, Costs steps)
{
    bool has_changed = false;
    for (unsigned from = 0; from < table.size; from++)
        has_changed |= lower_through(table, from, 0, from, steps);
    for (unsigned middle = 0; middle < table.size; middle++) {
        for (unsigned from = 0; from < table.size; from++)
            lower_through(table, from, cost_at(table, from, middle), middle, table);
    }
    return has_changed;
}

Costs costs_closure(Arena *arena, Costs steps)
{
    Costs table = costs_new(arena, steps.size);
    close_costs(table, steps);
    return table;
}

static bool compose_costs(Costs table, Costs first, Costs second)
{
    bool has_changed = false;
    for (unsigned from = 0; from < table.size; from++) {
        for (unsigned middle = 0; middle < table.size; middle++)
            has_changed |= lower_through(table, from, cost_at(first, from, middle), middle, second);
    }
    return has_changed;
}

const Node *distances_choose(const Distances *distances, const Node *node, unsigned from,
                             unsigned to)
{
    bool left_filters = distances->is_filter[node->left->id];
    bool right_filters = distances->is_filter[node->right->id];
    if (node->kind == NODE_INTERSECTION && left_filters != right_filters)
        return left_filters ? node->right : node->left;
    Cost left = cost_at(distances->tables[node->left->id], from, to);
    Cost right = cost_at(distances->tables[node->right->id], from, to);
    /* Of two paths that must both exist, the longer says more. */
    bool wants_longer = node->kind == NODE_INTERSECTION && !left_filters;
    return (wants_longer ? left >= right : left <= right) ? node->left : node->right;
}

static Cost cost_of_pair(const Distances *distances, const Node *node, unsigned from, unsigned to)
{
    if (node_is_one_link(node))
        return from == to ? 0 : distances->is_filter[node->id] ? COST_OF_FILTER : COST_OF_LINK;
    Costs left = distances->tables[node->left->id];
    switch (node->kind) {
    case NODE_INVERSE:
        return cost_sum(cost_at(left, to, from), 1);
    case NODE_RECURSIVE:
        /* So that a shortest reason never comes back to the same pair of the same name. */
        return cost_sum(cost_at(left, from, to), 1);
    case NODE_DIFFERENCE:
        return cost_at(left, from, to);
    default:
        return cost_at(distances->tables[distances_choose(distances, node, from, to)->id], from,
                       to);
    }
}

static bool update_costs(const Distances *distances, const Valuation *valuation, const Node *node)
{
    Costs table = distances->tables[node->id];
    if (!table.costs)
        return false;
    if (node->kind == NODE_CLOSURE)
        return close_costs(table, distances->tables[node->left->id]);
    if (node->kind == NODE_SEQUENCE && !node_is_one_link(node)) {
        return compose_costs(table, distances->tables[node->left->id],
                             distances->tables[node->right->id]);
    }
    bool has_changed = false;
    Matrix pairs = valuation_of(valuation, node);
    for (unsigned from = 0; from < table.size; from++) {
        FOR_EACH_MEMBER (to, matrix_row(pairs, from))
            has_changed |= lower(table, from, to, cost_of_pair(distances, node, from, to));
    }
    return has_changed;
}

static bool update_filter(const Distances *distances, const Node *node)
{
    bool left = node->left && distances->is_filter[node->left->id];
    bool right = node->right && distances->is_filter[node->right->id];
    bool filters = left || (right && node->kind != NODE_DIFFERENCE);
    if (node->kind == NODE_PRIMITIVE)
        filters = node->primitive >= PRIMITIVE_LOC && node->primitive <= PRIMITIVE_SAME_AGENT;
    else if (node_is_one_link(node))
        filters = node->kind == NODE_PRODUCT;
    else if (node->kind == NODE_INTERSECTION)
        filters = left && right;
    bool has_changed = filters != distances->is_filter[node->id];
    distances->is_filter[node->id] = filters;
    return has_changed;
}

static void allocate_tables(Arena *arena, Costs *tables, const Node *node, unsigned size)
{
    if (tables[node->id].costs)
        return;
    tables[node->id] = costs_new(arena, size);
    if (node_is_one_link(node))
        return;
    allocate_tables(arena, tables, node->left, size);
    if (node->right && node->kind != NODE_DIFFERENCE)
        allocate_tables(arena, tables, node->right, size);
}

Distances distances_measure(Arena *arena, const Model *model, const Execution *execution,
                            const Valuation *valuation, const Node *top)
{
    Distances distances = {ARENA_NEW(arena, Costs, model->node_count),
                           ARENA_NEW(arena, bool, model->node_count)};
    allocate_tables(arena, distances.tables, top, execution->graph->event_count);
    for (unsigned begin = 0, end = 0; begin < model->node_count; begin = end) {
        bool is_group = model->nodes[begin]->cycle_end != 0;
        end = is_group ? model->nodes[begin]->cycle_end : begin + 1;
        for (bool goes_on = true; goes_on;) {
            goes_on = false;
            for (unsigned id = begin; id < end; id++)
                goes_on |= update_filter(&distances, model->nodes[id]) && is_group;
        }
        for (bool goes_on = true; goes_on;) {
            goes_on = false;
            for (unsigned id = begin; id < end; id++)
                goes_on |= update_costs(&distances, valuation, model->nodes[id]) && is_group;
        }
    }
    return distances;
}
