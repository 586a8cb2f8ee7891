#include "graph/path.h"

#include "graph/sum.h"

enum { MAX_ALTERNATIVES = 24 };

Machine *machine_new(TermPool *pool, const Thread *thread)
{
    Machine *machine = g_new(Machine, 1);
    *machine = (Machine){arena_new(), pool, thread, g_array_new(FALSE, FALSE, sizeof(Cell))};
    return machine;
}

void machine_free(Machine *machine)
{
    g_array_unref(machine->cells);
    arena_free(machine->arena);
    g_free(machine);
}

static Value *slot_at(const Path *path, size_t index)
{
    return &g_array_index(path->slots, Value, index);
}

Path *path_new(Machine *machine)
{
    const GPtrArray *registers = machine->thread->registers;
    Path *path = g_new(Path, 1);
    *path =
        (Path){machine, TERM_TRUE, g_array_sized_new(FALSE, TRUE, sizeof(Value), registers->len),
               .reservation = {term_constant(machine->pool, 64, 0)}};
    g_array_set_size(path->slots, registers->len);
    for (unsigned i = 0; i < registers->len; i++)
        slot_at(path, i)->term =
            term_constant(machine->pool, ((Expr *)registers->pdata[i])->width, 0);
    return path;
}

void path_free(Path *path)
{
    if (path)
        g_array_unref(path->slots);
    g_free(path);
}

Path *path_split(Path *path, Term condition)
{
    TermPool *pool = path->machine->pool;
    Path *copy = g_memdup2(path, sizeof *path);
    copy->slots = g_array_copy(path->slots);
    copy->guard = term_and(pool, path->guard, condition);
    path->guard = term_and(pool, path->guard, term_not(pool, condition));
    return copy;
}

static const Cell *cell_at(const Machine *machine, unsigned index)
{
    return &g_array_index(machine->cells, Cell, index);
}

static Value *cell_slot(const Path *path, unsigned index)
{
    return slot_at(path, path->machine->thread->registers->len + index);
}

/* Where the cell's lowest bits lie. Counted backwards, big-endian memory is little-endian. */
static int64_t low_end(const Cell *cell)
{
    return cell->object->is_big_endian ? -cell->offset - cell->width / 8 : cell->offset;
}

/* `into` with whatever bytes `from` shares with it overwritten. Each store so updates all the cells
 * that it overlaps, and they always agree. */
static Value overwrite(const Machine *machine, const Cell *into, Value old, const Cell *from,
                       Value new)
{
    TermPool *pool = machine->pool;
    int64_t begin = MAX(low_end(into), low_end(from));
    int64_t end = MIN(low_end(into) + into->width / 8, low_end(from) + from->width / 8);
    if (begin >= end || into->object != from->object || into->is_state != from->is_state)
        return old;
    unsigned width = (unsigned)(end - begin) * 8;
    Term shifted =
        term_binary(pool, OP_LSHR, new.term,
                    term_constant(pool, from->width, (uint64_t)(begin - low_end(from)) * 8));
    Term part = term_resize(pool, shifted, width, false);
    if (width == into->width)
        return (Value){part, new.taint};

    uint64_t low_bit = (uint64_t)(begin - low_end(into)) * 8;
    Term kept =
        term_and(pool, old.term, term_constant(pool, into->width, ~(width_mask(width) << low_bit)));
    Term placed = term_binary(pool, OP_SHL, term_resize(pool, part, into->width, false),
                              term_constant(pool, into->width, low_bit));
    return (Value){term_or(pool, kept, placed),
                   taint_union(machine->arena, pool, old.taint, new.taint)};
}

/* Gives the path a slot for each cell that other paths have made since. */
static void add_missing_cells(Path *path)
{
    const Machine *machine = path->machine;
    for (unsigned index = path->slots->len - machine->thread->registers->len;
         index < machine->cells->len; index++) {
        const Cell *cell = cell_at(machine, index);
        Value value = {cell->initial != TERM_FALSE
                           ? cell->initial
                           : term_constant(machine->pool, cell->width,
                                           object_initial(cell->object, (unsigned)cell->offset,
                                                          cell->width / 8))};
        for (unsigned earlier = 0; earlier < index; earlier++)
            value = overwrite(machine, cell, value, cell_at(machine, earlier),
                              *cell_slot(path, earlier));
        g_array_append_val(path->slots, value);
    }
}

unsigned cell_index(const GArray *cells, const Cell *wanted)
{
    unsigned index = 0;
    for (; index < cells->len; index++) {
        const Cell *cell = &g_array_index(cells, Cell, index);
        if (cell->object == wanted->object && cell->offset == wanted->offset &&
            cell->width == wanted->width && cell->is_state == wanted->is_state)
            break;
    }
    return index;
}

bool machine_has_cell(const Machine *machine, const Cell *cell)
{
    return cell_index(machine->cells, cell) < machine->cells->len;
}

static unsigned find_cell(Path *path, const Cell *wanted)
{
    unsigned index = cell_index(path->machine->cells, wanted);
    if (index == path->machine->cells->len)
        g_array_append_vals(path->machine->cells, wanted, 1);
    if (path->machine->accesses)
        g_array_append_vals(path->machine->accesses,
                            &g_array_index(path->machine->cells, Cell, index), 1);
    add_missing_cells(path);
    return index;
}

Value path_load_private(Path *path, const Cell *cell)
{
    return *cell_slot(path, find_cell(path, cell));
}

void path_store_private(Path *path, const Cell *cell, Value value)
{
    const Machine *machine = path->machine;
    find_cell(path, cell);
    for (unsigned i = 0; i < machine->cells->len; i++)
        *cell_slot(path, i) =
            overwrite(machine, cell_at(machine, i), *cell_slot(path, i), cell, value);
}

/* Whether the guards are `g && c` and `g && !c`. If so, gives g and c. */
static bool are_siblings(const TermPool *pool, Term left, Term right, Term *parent, Term *condition)
{
    *parent = TERM_TRUE;
    *condition = left;
    if (term_is_negation(pool, left, right))
        return true;
    const TermNode *one = term_node(pool, left);
    const TermNode *other = term_node(pool, right);
    for (unsigned i = 0; one->op == OP_AND && other->op == OP_AND && i < 4; i++) {
        if (one->operands[i / 2] == other->operands[i % 2] &&
            term_is_negation(pool, one->operands[1 - i / 2], other->operands[1 - i % 2])) {
            *parent = one->operands[i / 2];
            *condition = one->operands[1 - i / 2];
            return true;
        }
    }
    return false;
}

static bool fold_siblings(const TermPool *pool, Term *alternatives, unsigned *count)
{
    for (unsigned i = 0; i < *count; i++) {
        for (unsigned j = i + 1; j < *count; j++) {
            Term parent;
            Term condition;
            if (are_siblings(pool, alternatives[i], alternatives[j], &parent, &condition)) {
                alternatives[i] = parent;
                alternatives[j] = alternatives[--*count];
                return true;
            }
        }
    }
    return false;
}

static bool open_disjunction(const TermPool *pool, Term *alternatives, unsigned *count)
{
    for (unsigned i = 0; i < *count && *count < MAX_ALTERNATIVES; i++) {
        const TermNode *node = term_node(pool, alternatives[i]);
        if (node->op == OP_OR) {
            alternatives[i] = node->operands[0];
            alternatives[(*count)++] = node->operands[1];
            return true;
        }
    }
    return false;
}

/* Once all the arms of a branch have rejoined, the guard is again the one from before it, so what
 * follows is not taken to depend on the branch. */
static Term join_guards(TermPool *pool, Term left, Term right)
{
    Term alternatives[MAX_ALTERNATIVES] = {left, right};
    unsigned count = 2;
    while (count > 1 && (fold_siblings(pool, alternatives, &count) ||
                         open_disjunction(pool, alternatives, &count)))
        continue;
    return count == 1 ? alternatives[0] : term_or(pool, left, right);
}

static Value select_value(const Machine *machine, Term condition, Value if_true, Value if_false)
{
    return (Value){
        term_select(machine->pool, condition, if_true.term, if_false.term),
        taint_select(machine->arena, machine->pool, condition, if_true.taint, if_false.taint)};
}

Path *path_join(Path *left, Path *right)
{
    if (!left || !right)
        return left ? left : right;
    const Machine *machine = left->machine;
    TermPool *pool = machine->pool;
    Term parent;
    Term is_left;
    if (!are_siblings(pool, left->guard, right->guard, &parent, &is_left))
        is_left = left->guard;

    add_missing_cells(left);
    add_missing_cells(right);
    for (unsigned i = 0; i < left->slots->len; i++)
        *slot_at(left, i) = select_value(machine, is_left, *slot_at(left, i), *slot_at(right, i));
    left->control = taint_select(machine->arena, pool, is_left, left->control, right->control);
    left->reservation = select_value(machine, is_left, left->reservation, right->reservation);
    left->holds_reservation =
        term_select(pool, is_left, left->holds_reservation, right->holds_reservation);
    left->guard = join_guards(pool, left->guard, right->guard);
    path_free(right);
    return left;
}

Term term_from_operator(TermPool *pool, const Expr *expr, const Term *operands)
{
    switch (operator_arity(expr->op)) {
    case 0:
        return term_symbol(pool, expr->width, expr->value);
    case 1:
        return term_convert(pool, expr->op, operands[0], expr->width);
    case 2: {
        Term term = term_binary(pool, expr->op, operands[0], operands[1]);
        bool is_sum = expr->op == OP_ADD || expr->op == OP_SUB;
        return is_sum && pool->has_symbols ? sum_simplify(pool, term) : term;
    }
    default:
        return term_select(pool, operands[0], operands[1], operands[2]);
    }
}

Value path_evaluate(const Path *path, const Expr *expr)
{
    Arena *arena = path->machine->arena;
    TermPool *pool = path->machine->pool;
    if (expr->op == OP_CONSTANT)
        return (Value){term_constant(pool, expr->width, expr->value)};
    if (expr->op == OP_VARIABLE)
        return *slot_at(path, expr->value);

    Term terms[3] = {0};
    const Taint *taints[3] = {0};
    for (unsigned i = 0; i < operator_arity(expr->op); i++) {
        Value operand = path_evaluate(path, expr->operands[i]);
        terms[i] = operand.term;
        taints[i] = operand.taint;
    }
    bool is_pick = expr->op == OP_PICK;
    const Taint *first = is_pick ? taint_as_pick(arena, taints[0]) : taints[0];
    const Taint *rest = is_pick ? taint_select(arena, pool, terms[0], taints[1], taints[2])
                                : taint_union(arena, pool, taints[1], taints[2]);
    return (Value){term_from_operator(pool, expr, terms), taint_union(arena, pool, first, rest)};
}

void path_assign(Path *path, const Expr *target, Value value)
{
    g_assert(target->width == term_width(path->machine->pool, value.term));
    *slot_at(path, target->value) = value;
}

void path_forget_dependencies(Path *path)
{
    for (unsigned i = 0; i < path->slots->len; i++)
        slot_at(path, i)->taint = NULL;
    path->control = path->reservation.taint = NULL;
}
