#include "graph/liveness.h"

typedef struct {
    /* The variables of the cells that its runs accessed. */
    GSList *cells;
    bool is_shared;
    bool is_unreached;
    /* Its operands have been marked. */
    bool is_needed;
    /* The variables that are live on entry. */
    GSList *live;
} NodeUse;

/* The variables are numbered: the registers, the reservation, and then the cells. */
struct Liveness {
    const Program *program;
    const Thread *thread;
    const Flow *flow;
    unsigned reservation;
    GArray *cells;
    /* Of Expr: what counts at the end, besides the program's observables. */
    GSList *results;
    /* States are compared only in loops. So the nodes before the first loop do not matter, nor do
     * the registers that no later node sets. */
    unsigned first_head;
    bool *may_change;
    /* By node. */
    NodeUse *uses;
    /* While it is solved: by variable, the nodes on entry to which it is live, if there are any;
     * and the pairs of those that are still to be passed on to the node's predecessors. */
    Arena *scratch;
    Matrix *marked;
    GArray *open;
};

typedef struct {
    unsigned node;
    unsigned variable;
} Mark;

Liveness *liveness_new(const Program *program, const Thread *thread, const Flow *flow)
{
    Liveness *liveness = g_new(Liveness, 1);
    *liveness = (Liveness){program,
                           thread,
                           flow,
                           thread->registers->len,
                           g_array_new(false, false, sizeof(Cell)),
                           NULL,
                           0,
                           g_new0(bool, thread->registers->len),
                           g_new0(NodeUse, flow->count),
                           .open = g_array_new(false, false, sizeof(Mark))};
    while (liveness->first_head < flow->count && !flow->nodes[liveness->first_head].is_loop_head)
        liveness->first_head++;
    for (unsigned node = liveness->first_head; node < flow->count; node++) {
        const Instr *instr = flow->nodes[node].instr;
        if (!instr)
            continue;
        const Expr *targets[] = {instr->result, instr->wrote, instr->result_state};
        for (size_t i = 0; i < G_N_ELEMENTS(targets); i++) {
            if (targets[i])
                liveness->may_change[targets[i]->value] = true;
        }
    }
    return liveness;
}

void liveness_free(Liveness *liveness)
{
    for (unsigned node = 0; node < liveness->flow->count; node++) {
        g_slist_free(liveness->uses[node].cells);
        g_slist_free(liveness->uses[node].live);
    }
    g_free(liveness->uses);
    g_array_unref(liveness->cells);
    g_slist_free(liveness->results);
    g_free(liveness->may_change);
    g_array_unref(liveness->open);
    g_free(liveness);
}

static const Cell *cell_of(const Liveness *liveness, unsigned variable)
{
    return &g_array_index(liveness->cells, Cell, variable - liveness->reservation - 1);
}

void liveness_note_cell(Liveness *liveness, unsigned node, const Cell *cell)
{
    unsigned index = cell_index(liveness->cells, cell);
    if (index == liveness->cells->len)
        g_array_append_vals(liveness->cells, cell, 1);
    void *variable = GUINT_TO_POINTER(liveness->reservation + 1 + index);
    NodeUse *use = &liveness->uses[node];
    if (!g_slist_find(use->cells, variable))
        use->cells = g_slist_prepend(use->cells, variable);
}

void liveness_note_event(Liveness *liveness, unsigned node)
{
    liveness->uses[node].is_shared = true;
}

void liveness_note_unreached(Liveness *liveness, unsigned node)
{
    liveness->uses[node].is_unreached = true;
}

void liveness_note_result(Liveness *liveness, const Expr *result)
{
    liveness->results = g_slist_prepend(liveness->results, (void *)result);
}

void liveness_ignore(Liveness *liveness, const Expr *reg)
{
    liveness->may_change[reg->value] = false;
}

bool liveness_note_run(Liveness *liveness, unsigned node, const Path *path)
{
    const Instr *instr = liveness->flow->nodes[node].instr;
    if (!instr->address)
        return instr->kind == INSTR_FENCE || instr->kind == INSTR_BARRIER;
    const TermNode *address =
        term_node(path->machine->pool, path_evaluate(path, instr->address).term);
    const Object *object =
        address->op == OP_CONSTANT ? program_object_at(liveness->program, address->value) : NULL;
    unsigned width = (instr->kind == INSTR_STORE ? instr->value : instr->result)->width;
    if (!object || !object->is_private ||
        address->value + width / 8 > object->address + object->bytes) {
        liveness_note_event(liveness, node);
        return true;
    }
    liveness_note_cell(liveness, node,
                       &(Cell){object, (int64_t)(address->value - object->address), width});
    return false;
}

static void mark(Liveness *liveness, unsigned node, unsigned variable)
{
    if (node < liveness->first_head ||
        (variable < liveness->reservation && !liveness->may_change[variable]))
        return;
    Matrix *marked = &liveness->marked[variable];
    if (!marked->bits)
        *marked = set_new(liveness->scratch, liveness->flow->count);
    if (set_has(*marked, node))
        return;
    set_add(*marked, node);
    g_array_append_vals(liveness->open, &(Mark){node, variable}, 1);
    NodeUse *use = &liveness->uses[node];
    use->live = g_slist_prepend(use->live, GUINT_TO_POINTER(variable));
}

/* `assigned` is a register that the node sets before it evaluates `expr`, or NULL. */
static void mark_registers(Liveness *liveness, unsigned node, const Expr *expr,
                           const Expr *assigned)
{
    /* This is how code clears a register, or sets a bit, whatever it held. */
    if (!expr || ((expr->op == OP_XOR || expr->op == OP_SUB || expr->op == OP_EQ) &&
                  expr_equal(expr->operands[0], expr->operands[1])))
        return;
    if (expr->op == OP_VARIABLE && !(assigned && assigned->value == expr->value))
        mark(liveness, node, (unsigned)expr->value);
    for (unsigned i = 0; i < operator_arity(expr->op); i++)
        mark_registers(liveness, node, expr->operands[i], assigned);
}

static void mark_operands(Liveness *liveness, unsigned node)
{
    const Instr *instr = liveness->flow->nodes[node].instr;
    NodeUse *use = &liveness->uses[node];
    if (use->is_needed)
        return;
    use->is_needed = true;
    const Expr *assigned = instr->kind == INSTR_RMW ? instr->result : NULL;
    mark_registers(liveness, node, instr->value, assigned);
    mark_registers(liveness, node, instr->condition, assigned);
    mark_registers(liveness, node, instr->value_state, NULL);
    mark_registers(liveness, node, instr->barrier.resource, NULL);
    if (instr->kind == INSTR_STORE && instr->is_exclusive)
        mark(liveness, node, liveness->reservation);
    for (GSList *cell = use->cells; cell && instr->kind != INSTR_STORE; cell = cell->next)
        mark(liveness, node, GPOINTER_TO_UINT(cell->data));
}

/* Whether the node matters only through the variables that it sets. */
static bool only_assigns(const Instr *instr, const NodeUse *use)
{
    bool is_plain_access =
        (instr->kind == INSTR_LOAD || instr->kind == INSTR_STORE) && !instr->is_exclusive;
    return instr->kind == INSTR_ASSIGN || (is_plain_access && use->cells && !use->is_shared);
}

typedef enum { KEEPS, MAY_CHANGE, REPLACES } Effect;

static Effect effect_on_cell(const Liveness *liveness, unsigned node, const Cell *cell)
{
    const Instr *instr = liveness->flow->nodes[node].instr;
    const NodeUse *use = &liveness->uses[node];
    int64_t end = cell->offset + cell->width / 8;
    unsigned places = 0;
    bool overlaps = false;
    bool covers = false;
    for (GSList *link = use->cells; link && instr->kind != INSTR_LOAD; link = link->next) {
        const Cell *written = cell_of(liveness, GPOINTER_TO_UINT(link->data));
        int64_t written_end = written->offset + written->width / 8;
        places += written->is_state == cell->is_state;
        if (written->object != cell->object || written->is_state != cell->is_state)
            continue;
        overlaps |= written->offset < end && cell->offset < written_end;
        covers |= written->offset <= cell->offset && end <= written_end;
    }
    return covers && places == 1 && only_assigns(instr, use) ? REPLACES
           : overlaps                                        ? MAY_CHANGE
                                                             : KEEPS;
}

static Effect effect_on(const Liveness *liveness, unsigned node, unsigned variable)
{
    const Instr *instr = liveness->flow->nodes[node].instr;
    if (variable > liveness->reservation)
        return effect_on_cell(liveness, node, cell_of(liveness, variable));
    bool is_set = variable == liveness->reservation
                      ? instr->is_exclusive
                      : (instr->result && instr->result->value == variable) ||
                            (instr->wrote && instr->wrote->value == variable) ||
                            (instr->result_state && instr->result_state->value == variable);
    return is_set ? REPLACES : KEEPS;
}

static void mark_observed(Liveness *liveness, unsigned end)
{
    for (unsigned i = 0; i < liveness->program->observables->len; i++) {
        const Observable *observable = program_observable(liveness->program, i);
        if (!observable->object && observable->thread == liveness->thread->index)
            mark_registers(liveness, end, observable->value, NULL);
    }
    for (const GSList *link = liveness->results; link; link = link->next)
        mark_registers(liveness, end, link->data, NULL);
}

/* By node, one more than the head of the outermost loop that it is in, or else 0. */
static unsigned *find_outermost_loops(Arena *arena, const Flow *flow)
{
    unsigned *loops = ARENA_NEW(arena, unsigned, flow->count);
    for (unsigned head = 0; head < flow->count; head++) {
        if (!flow->nodes[head].is_loop_head || loops[head])
            continue;
        Matrix body = flow_loop_body(arena, flow, head);
        FOR_EACH_MEMBER (node, body)
            loops[node] = head + 1;
    }
    return loops;
}

static void mark_effects(Liveness *liveness)
{
    const Flow *flow = liveness->flow;
    for (unsigned node = liveness->first_head; node < flow->count; node++) {
        const Instr *instr = flow->nodes[node].instr;
        if (!instr) {
            mark_observed(liveness, node);
            continue;
        }
        if (liveness->uses[node].is_unreached)
            continue;
        mark_registers(liveness, node, instr->address, NULL);
        mark_registers(liveness, node, instr->frame_top, NULL);
        if (!only_assigns(instr, &liveness->uses[node]))
            mark_operands(liveness, node);
    }
}

void liveness_solve(Liveness *liveness, Horizon horizon)
{
    const Flow *flow = liveness->flow;
    g_autoptr(Arena) arena = arena_new();
    const unsigned *loops = horizon == LIVE_WITHIN_LOOP ? find_outermost_loops(arena, flow) : NULL;
    liveness->scratch = arena;
    liveness->marked = ARENA_NEW(arena, Matrix, liveness->reservation + 1 + liveness->cells->len);
    for (NodeUse *use = liveness->uses; use < liveness->uses + flow->count; use++) {
        use->is_needed = false;
        g_clear_slist(&use->live, NULL);
    }
    mark_effects(liveness);
    while (liveness->open->len > 0) {
        Mark live = g_array_index(liveness->open, Mark, liveness->open->len - 1);
        g_array_set_size(liveness->open, liveness->open->len - 1);
        for (GSList *link = flow->nodes[live.node].predecessors; link; link = link->next) {
            unsigned before = GPOINTER_TO_UINT(link->data);
            if (liveness->uses[before].is_unreached || (loops && loops[before] != loops[live.node]))
                continue;
            Effect effect = effect_on(liveness, before, live.variable);
            if (effect != KEEPS)
                mark_operands(liveness, before);
            if (effect != REPLACES)
                mark(liveness, before, live.variable);
        }
    }
}

static Term value_in(const Liveness *liveness, Path *path, unsigned variable)
{
    if (variable < liveness->reservation)
        return path_evaluate(path, liveness->thread->registers->pdata[variable]).term;
    if (variable == liveness->reservation)
        return path->reservation.term;
    return path_load_private(path, cell_of(liveness, variable)).term;
}

GArray *liveness_state(const Liveness *liveness, unsigned node, Path *path)
{
    GArray *state = g_array_new(false, false, sizeof(Term));
    for (GSList *link = liveness->uses[node].live; link; link = link->next) {
        unsigned variable = GPOINTER_TO_UINT(link->data);
        Term value = value_in(liveness, path, variable);
        g_array_append_val(state, value);
        if (variable == liveness->reservation)
            g_array_append_val(state, path->holds_reservation);
    }
    return state;
}

Term liveness_same_state(const Liveness *liveness, unsigned node, Path *one, Path *other)
{
    TermPool *pool = one->machine->pool;
    g_autoptr(GArray) before = liveness_state(liveness, node, one);
    g_autoptr(GArray) after = liveness_state(liveness, node, other);
    Term same = TERM_TRUE;
    for (unsigned i = 0; i < before->len && same != TERM_FALSE; i++)
        same = term_and(
            pool, same,
            term_equal(pool, g_array_index(before, Term, i), g_array_index(after, Term, i)));
    return same;
}
