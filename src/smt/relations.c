#include "smt/relations.h"

/* Up to this many events, a closure that may have no spare edge is written out whole. Z3 reasons
 * about that far better than about ranks, but it cannot be made for a few edges alone. */
enum { MAX_EVENTS_FOR_PATHS = 48 };

typedef struct {
    Formula formula;
    /* The Accuracy provided so far. */
    unsigned accuracy;
    /* When the least solution gains this edge. Made on demand. */
    Z3_ast rank;
} Entry;

typedef struct {
    const Node *node;
    unsigned from;
    unsigned to;
    Accuracy accuracy;
} Demand;

struct Relations {
    Arena *arena;
    const Bounds *bounds;
    LeafEncoder *encode_leaf;
    const void *leaves;
    Solver *solver;
    unsigned size;
    /* By node, then by `from`, then by `to`; made on demand. */
    Entry ***entries;
    /* By node: a small closure's edges, row by row, with none to spare. Made on demand. */
    Formula **paths;
    /* Of Demand: edges that have a variable and still lack its definition. */
    GArray *undefined;
};

Relations *relations_new(Arena *arena, Solver *solver, const Bounds *bounds, unsigned size,
                         LeafEncoder *encode_leaf, const void *leaves)
{
    Relations *relations = ARENA_NEW(arena, Relations, 1);
    *relations = (Relations){arena,
                             bounds,
                             encode_leaf,
                             leaves,
                             solver,
                             size,
                             ARENA_NEW(arena, Entry **, bounds->model->node_count),
                             ARENA_NEW(arena, Formula *, bounds->model->node_count),
                             g_array_new(FALSE, FALSE, sizeof(Demand))};
    return relations;
}

void relations_free(Relations *relations)
{
    g_array_unref(relations->undefined);
}

static bool has_edge(const Relations *relations, const Node *node, Bound bound, unsigned from,
                     unsigned to)
{
    return matrix_has(relations->bounds->of[node->id].at[bound], from, to);
}

static Entry *entry_at(const Relations *relations, const Node *node, unsigned from, unsigned to)
{
    Entry ***rows = &relations->entries[node->id];
    if (!*rows)
        *rows = ARENA_NEW(relations->arena, Entry *, relations->size);
    if (!(*rows)[from])
        (*rows)[from] = ARENA_NEW(relations->arena, Entry, relations->size);
    return &(*rows)[from][to];
}

static Z3_ast rank_of(const Relations *relations, const Node *node, unsigned from, unsigned to)
{
    Entry *entry = entry_at(relations, node, from, to);
    size_t size = relations->size;
    size_t rounds =
        node->cycle_end > 0 ? (node->cycle_end - node->cycle_begin) * size * size : size;
    if (!entry->rank)
        entry->rank = solver_fresh_vector(relations->solver, g_bit_storage(rounds));
    return entry->rank;
}

/* An edge of a plain closure that is extended from `middle` to `to` can lend itself support only
 * if `to` may lead back to `middle`. */
static bool may_be_circular(const Relations *relations, const Demand *user, const Node *node,
                            unsigned to)
{
    if (user->node->cycle_end > 0)
        return node->cycle_end == user->node->cycle_end;
    return node == user->node && has_edge(relations, node, UPPER, user->to, to);
}

/* An operand's edge as a reason for the user's. Plain equivalences would let edges on a cycle
 * justify one another, so where a spare edge matters, a reason must have a lower rank. */
static Formula reason(Relations *relations, const Demand *user, const Node *node, unsigned from,
                      unsigned to)
{
    Solver *solver = relations->solver;
    Formula edge = relations_edge(relations, node, from, to, user->accuracy);
    if (user->accuracy != NO_SPARE_EDGE || edge == solver->yes || edge == solver->no ||
        !may_be_circular(relations, user, node, to))
        return edge;
    return solver_and(solver, edge,
                      Z3_mk_bvult(solver->z3, rank_of(relations, node, from, to),
                                  rank_of(relations, user->node, user->from, user->to)));
}

static Formula encode_sequence(Relations *relations, const Demand *demand, const Node *first,
                               const Node *second)
{
    g_autoptr(GPtrArray) ways = g_ptr_array_new();
    FOR_EACH_MEMBER (middle, matrix_row(relations->bounds->of[first->id].at[UPPER], demand->from)) {
        bool adds_nothing =
            first == demand->node && (middle == demand->from || middle == demand->to);
        if (adds_nothing || !has_edge(relations, second, UPPER, middle, demand->to))
            continue;
        Formula start = reason(relations, demand, first, demand->from, middle);
        g_ptr_array_add(ways, solver_and(relations->solver, start,
                                         reason(relations, demand, second, middle, demand->to)));
    }
    return solver_any(relations->solver, ways);
}

static Formula encode_projection(Relations *relations, const Demand *demand)
{
    bool is_domain = demand->node->kind == NODE_DOMAIN;
    g_autoptr(GPtrArray) edges = g_ptr_array_new();
    for (unsigned other = 0; other < relations->size; other++)
        g_ptr_array_add(edges,
                        reason(relations, demand, demand->node->left,
                               is_domain ? demand->to : other, is_domain ? other : demand->to));
    return solver_any(relations->solver, edges);
}

static Formula encode_pointwise(Relations *relations, const Demand *demand)
{
    Solver *solver = relations->solver;
    const Node *node = demand->node;
    Formula left = reason(relations, demand, node->left, demand->from, demand->to);
    if (node->kind == NODE_DIFFERENCE) {
        Accuracy opposite = demand->accuracy == NO_SPARE_EDGE ? NO_MISSING_EDGE : NO_SPARE_EDGE;
        return solver_and(solver, left,
                          solver_not(solver, relations_edge(relations, node->right, demand->from,
                                                            demand->to, opposite)));
    }
    Formula right = node->kind == NODE_CLOSURE
                        ? encode_sequence(relations, demand, node, node->left)
                        : reason(relations, demand, node->right, demand->from, demand->to);
    return (node->kind == NODE_INTERSECTION ? solver_and : solver_or)(solver, left, right);
}

/* By Warshall's algorithm. */
static const Formula *paths_of(Relations *relations, const Node *node)
{
    if (relations->paths[node->id])
        return relations->paths[node->id];
    Solver *solver = relations->solver;
    unsigned size = relations->size;
    Formula *paths = ARENA_NEW(relations->arena, Formula, size * size);
    for (unsigned i = 0; i < size * size; i++)
        paths[i] = relations_edge(relations, node->left, i / size, i % size, NO_SPARE_EDGE);
    for (unsigned middle = 0; middle < size; middle++) {
        for (unsigned i = 0; i < size * size; i++) {
            unsigned from = i / size;
            unsigned to = i % size;
            if (from != middle && to != middle)
                paths[i] = solver_or(
                    solver, paths[i],
                    solver_and(solver, paths[from * size + middle], paths[middle * size + to]));
        }
    }
    return relations->paths[node->id] = paths;
}

static Formula encode_definition(Relations *relations, const Demand *demand)
{
    const Node *node = demand->node;
    switch (node->kind) {
    case NODE_PRIMITIVE:
    case NODE_TAG:
    case NODE_CHOSEN_ORDER:
        return relations->encode_leaf(relations->leaves, node, demand->from, demand->to);
    case NODE_CLOSURE:
        return demand->accuracy == NO_SPARE_EDGE && node->cycle_end == 0 &&
                       relations->size <= MAX_EVENTS_FOR_PATHS
                   ? paths_of(relations, node)[demand->from * relations->size + demand->to]
                   : encode_pointwise(relations, demand);
    case NODE_SEQUENCE:
        return encode_sequence(relations, demand, node->left, node->right);
    case NODE_PRODUCT: {
        Formula left = reason(relations, demand, node->left, 0, demand->from);
        return solver_and(relations->solver, left,
                          reason(relations, demand, node->right, 0, demand->to));
    }
    case NODE_INVERSE:
        return reason(relations, demand, node->left, demand->to, demand->from);
    case NODE_IDENTITY:
        return reason(relations, demand, node->left, 0, demand->to);
    case NODE_DOMAIN:
    case NODE_RANGE:
        return encode_projection(relations, demand);
    case NODE_RECURSIVE:
        return reason(relations, demand, node->left, demand->from, demand->to);
    default:
        return encode_pointwise(relations, demand);
    }
}

Formula relations_edge(Relations *relations, const Node *node, unsigned from, unsigned to,
                       Accuracy accuracy)
{
    if (!has_edge(relations, node, UPPER, from, to))
        return relations->solver->no;
    if (has_edge(relations, node, LOWER, from, to))
        return relations->solver->yes;
    Entry *entry = entry_at(relations, node, from, to);
    if (entry->accuracy & accuracy)
        return entry->formula;

    entry->accuracy |= accuracy;
    Demand demand = {node, from, to, accuracy};
    if (node->kind != NODE_CLOSURE && node->cycle_end == 0)
        return entry->formula = encode_definition(relations, &demand);
    if (!entry->formula)
        entry->formula = solver_fresh(relations->solver);
    g_array_append_val(relations->undefined, demand);
    return entry->formula;
}

bool relations_define(Relations *relations, gint64 deadline)
{
    GArray *undefined = relations->undefined;
    while (undefined->len > 0 && !solver_is_spent(relations->solver, deadline)) {
        Demand demand = g_array_index(undefined, Demand, undefined->len - 1);
        g_array_set_size(undefined, undefined->len - 1);
        Formula edge = entry_at(relations, demand.node, demand.from, demand.to)->formula;
        Formula definition = encode_definition(relations, &demand);
        if (demand.accuracy == NO_MISSING_EDGE)
            solver_require_if(relations->solver, definition, edge);
        else
            solver_require_if(relations->solver, edge, definition);
    }
    return undefined->len == 0;
}
