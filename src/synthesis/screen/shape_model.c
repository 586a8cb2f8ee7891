#include "synthesis/screen/shape_model.h"

#include "base/word_set.h"

#include <string.h>

typedef struct {
    BddMatrix matrix;
    bool is_empty;
    /* The shape, or for a static node the program, of which it is the value. */
    uint64_t stamp;
} Value;

struct ShapeModel {
    const Model *model;
    BddTable *table;
    ShapeEvents events;
    unsigned *traits;
    /* By Bound and node. */
    Value *values[2];
    Value nothing;
    Value scratch;
    /* Both come from one count. */
    uint64_t shape_stamp;
    uint64_t program_stamp;
    uint64_t program;
};

ShapeModel *shape_model_new(BddTable *table, const ProgramSpace *space, const Forms *forms,
                            SideKind side, PartKind part)
{
    ShapeModel *own = g_new0(ShapeModel, 1);
    const Model *model = own->model = space->models[side];
    own->table = table;
    own->nothing.is_empty = true;
    shape_events_init(&own->events, table, space, forms, side);
    g_autofree bool *is_absent = g_new(bool, model->node_count);
    for (unsigned id = 0; id < model->node_count; id++)
        is_absent[id] = shape_events_lack(&own->events, model->nodes[id]);
    own->traits = traits_of(model, is_absent, part);
    for (Bound bound = LOWER; bound <= UPPER; bound++)
        own->values[bound] = g_new0(Value, model->node_count);
    return own;
}

void shape_model_free(ShapeModel *model)
{
    if (!model)
        return;
    for (Bound bound = LOWER; bound <= UPPER; bound++) {
        for (unsigned id = 0; id < model->model->node_count; id++)
            g_free(model->values[bound][id].matrix.cells);
        g_free(model->values[bound]);
    }
    g_free(model->scratch.matrix.cells);
    g_free(model->traits);
    shape_events_clear(&model->events);
    g_free(model);
}

const unsigned *shape_model_traits(const ShapeModel *model)
{
    return model->traits;
}

bool shape_model_load(ShapeModel *model, const Shape *shape)
{
    model->shape_stamp++;
    /* Each size counts its programs anew. */
    uint64_t program = shape->program * MAX_EXAMPLE_STEPS + shape->step_count;
    if (model->program == program && model->events.shape == shape)
        return true;
    model->program = program;
    model->program_stamp = model->shape_stamp;
    return shape_events_place(&model->events, shape);
}

static unsigned row_count(const ShapeModel *model, const Node *node)
{
    return node->is_set ? 1 : model->events.count;
}

static BddMatrix *clear(const ShapeModel *model, Value *value)
{
    if (!value->matrix.cells)
        value->matrix.cells = g_malloc_n(MAX_SHAPE_EVENTS, sizeof *value->matrix.cells);
    memset(value->matrix.rows, 0, MAX(model->events.count, 1) * sizeof(uint64_t));
    value->is_empty = true;
    return &value->matrix;
}

static void add_matrix(const ShapeModel *model, BddMatrix *result, const BddMatrix *more,
                       unsigned rows)
{
    for (unsigned from = 0; from < rows; from++) {
        FOR_EACH_IN_WORD (to, more->rows[from])
            bdd_matrix_add(model->table, result, from, to, more->cells[from][to]);
    }
}

static void add_pointwise(const ShapeModel *model, BddMatrix *result, const Node *node,
                          const BddMatrix *left, const BddMatrix *right)
{
    bool is_meet = node->kind == NODE_INTERSECTION;
    for (unsigned from = 0; from < row_count(model, node); from++) {
        FOR_EACH_IN_WORD (to, left->rows[from] & (is_meet ? right->rows[from] : ~UINT64_C(0))) {
            Bdd one = left->cells[from][to];
            Bdd other = right->rows[from] >> to & 1 ? right->cells[from][to] : BDD_FALSE;
            bdd_matrix_add(model->table, result, from, to,
                           is_meet ? bdd_and(model->table, one, other)
                                   : bdd_and_not(model->table, one, other));
        }
    }
}

/* Joins an edge from `from` to each edge in a row of `second` that ends within `ends`. */
static void add_paths(BddTable *table, BddMatrix *result, unsigned from, Bdd first,
                      const BddMatrix *second, unsigned middle, uint64_t ends)
{
    FOR_EACH_IN_WORD (to, second->rows[middle] & ends)
        bdd_matrix_add(table, result, from, to, bdd_and(table, first, second->cells[middle][to]));
}

/* With `is_upward`, an event's edges are dropped once it has been the middle. Loops still show
 * every cycle. */
static void close_matrix(const ShapeModel *model, BddMatrix *matrix, bool is_upward)
{
    for (unsigned middle = 0; middle < model->events.count; middle++) {
        uint64_t ends = is_upward ? ~UINT64_C(1) << middle : ~(UINT64_C(1) << middle);
        for (unsigned from = is_upward ? middle : 0; from < model->events.count; from++) {
            if (from != middle && matrix->rows[from] >> middle & 1)
                add_paths(model->table, matrix, from, matrix->cells[from][middle], matrix, middle,
                          ends);
        }
    }
}

static void add_rearranged(const ShapeModel *model, BddMatrix *result, const Node *node,
                           const BddMatrix *left, const BddMatrix *right)
{
    for (unsigned from = 0; from < row_count(model, node->left); from++) {
        FOR_EACH_IN_WORD (to, left->rows[from]) {
            Bdd when = left->cells[from][to];
            if (node->kind == NODE_SEQUENCE)
                add_paths(model->table, result, from, when, right, to, ~UINT64_C(0));
            else if (node->kind == NODE_PRODUCT)
                add_paths(model->table, result, to, when, right, 0, ~UINT64_C(0));
            else
                bdd_matrix_add(model->table, result, node->is_set ? 0 : to,
                               node->kind == NODE_INVERSE || node->kind == NODE_DOMAIN ? from : to,
                               when);
        }
    }
}

static const Value *evaluate(ShapeModel *model, const Node *node, Bound bound);

static void apply_operator(ShapeModel *model, BddMatrix *result, const Node *node, Bound bound)
{
    const Value *left = evaluate(model, node->left, bound);
    if (left->is_empty && node->kind != NODE_UNION)
        return;
    const Value *right =
        node->right ? evaluate(model, node->right, node->kind == NODE_DIFFERENCE ? !bound : bound)
                    : &model->nothing;
    switch (node->kind) {
    case NODE_UNION:
    case NODE_RECURSIVE:
    case NODE_CLOSURE:
        add_matrix(model, result, &left->matrix, row_count(model, node));
        if (!right->is_empty)
            add_matrix(model, result, &right->matrix, row_count(model, node));
        if (node->kind == NODE_CLOSURE)
            close_matrix(model, result, false);
        break;
    case NODE_INTERSECTION:
    case NODE_DIFFERENCE:
        add_pointwise(model, result, node, &left->matrix, &right->matrix);
        break;
    default:
        if (!node->right || !right->is_empty)
            add_rearranged(model, result, node, &left->matrix, &right->matrix);
        break;
    }
}

/* Events outside the shape could give the node any edge. But communication within a thread follows
 * po if the thread's order is kept, and a vertex has no access between its own two. Arm's rule on
 * atomicity needs that. */
static void add_any_edge(const ShapeModel *model, BddMatrix *result, const Node *node)
{
    const ShapeEvents *events = &model->events;
    bool leaves_vertex =
        events->shape->keeps_thread_order && node_communicates_twice_in_thread(node, model->traits);
    for (unsigned from = 0; from < row_count(model, node); from++) {
        for (unsigned to = 0; to < events->count; to++) {
            if (!leaves_vertex || events->events[from].vertex != events->events[to].vertex)
                bdd_matrix_add(model->table, result, from, to,
                               bdd_and(model->table,
                                       node->is_set ? BDD_TRUE : events->events[from].exists,
                                       events->events[to].exists));
        }
    }
}

static void compute(ShapeModel *model, Value *value, const Node *node, Bound bound)
{
    BddMatrix *result = clear(model, value);
    if (bound == UPPER && !(model->traits[node->id] & TRAIT_CLOSED))
        add_any_edge(model, result, node);
    else if (node->kind == NODE_PRIMITIVE || node->kind == NODE_TAG)
        shape_events_add_leaf(&model->events, node, result);
    else if (node_reads_before(node, model->traits) &&
             (bound == UPPER || node_is_primitive(node->right, PRIMITIVE_CO)))
        shape_events_add_from_read(&model->events, result);
    else if (node_shares_source(node))
        shape_events_add_shared_sources(&model->events, result);
    else if (node->kind != NODE_CHOSEN_ORDER)
        apply_operator(model, result, node, bound);
    for (unsigned from = 0; from < row_count(model, node); from++)
        value->is_empty &= result->rows[from] == 0;
}

static bool is_equal(const ShapeModel *model, const Node *node, const BddMatrix *one,
                     const BddMatrix *other)
{
    for (unsigned from = 0; from < row_count(model, node); from++) {
        if (one->rows[from] != other->rows[from])
            return false;
        FOR_EACH_IN_WORD (to, one->rows[from]) {
            if (one->cells[from][to] != other->cells[from][to])
                return false;
        }
    }
    return true;
}

static Value *value_of(ShapeModel *model, const Node *node, Bound bound)
{
    unsigned traits = model->traits[node->id];
    return traits & TRAIT_EMPTY ? &model->nothing
                                : &model->values[traits & TRAIT_EXACT ? LOWER : bound][node->id];
}

static uint64_t stamp_of(const ShapeModel *model, const Node *node)
{
    return model->traits[node->id] & TRAIT_STATIC ? model->program_stamp : model->shape_stamp;
}

/* Every operator on a cycle is monotone, so iterating from nothing reaches the least solution. */
static void solve_cycle(ShapeModel *model, const Node *member, Bound bound)
{
    const Node *const *begin = model->model->nodes + member->cycle_begin;
    const Node *const *end = model->model->nodes + member->cycle_end;
    for (const Node *const *node = begin; node < end; node++) {
        Value *value = &model->values[bound][(*node)->id];
        clear(model, value);
        value->stamp = stamp_of(model, *node);
    }
    for (bool is_solved = false; !is_solved && !bdd_table_is_full(model->table);) {
        for (const Node *const *node = begin; node < end; node++)
            compute(model, &model->values[bound][(*node)->id], *node, bound);
        is_solved = true;
        for (const Node *const *node = begin; is_solved && node < end; node++)
            is_solved = (*node)->kind != NODE_RECURSIVE ||
                        is_equal(model, *node, &model->values[bound][(*node)->id].matrix,
                                 &evaluate(model, (*node)->left, bound)->matrix);
    }
}

static const Value *evaluate(ShapeModel *model, const Node *node, Bound bound)
{
    Value *value = value_of(model, node, bound);
    if (value == &model->nothing || value->stamp == stamp_of(model, node))
        return value;
    bound = value == &model->values[LOWER][node->id] ? LOWER : UPPER;
    if (node->cycle_end > 0)
        solve_cycle(model, node, bound);
    else
        compute(model, value, node, bound);
    value->stamp = stamp_of(model, node);
    return value;
}

Bdd shape_model_finds(ShapeModel *model, const Check *check, Bound bound)
{
    const BddMatrix *matrix = &evaluate(model, check->node, bound)->matrix;
    if (check->kind == CHECK_ACYCLIC) {
        add_matrix(model, clear(model, &model->scratch), matrix, model->events.count);
        close_matrix(model, &model->scratch.matrix, true);
        matrix = &model->scratch.matrix;
    }
    Bdd any = BDD_FALSE;
    for (unsigned from = 0; from < row_count(model, check->node); from++) {
        FOR_EACH_IN_WORD (to, matrix->rows[from] &
                                  (check->kind == CHECK_EMPTY ? ~UINT64_C(0) : UINT64_C(1) << from))
            any = bdd_or(model->table, any, matrix->cells[from][to]);
    }
    return any;
}
