#include "graph/execute.h"

#include "graph/read_only.h"
#include "graph/sum.h"

enum { MAX_CHOICE_DEPTH = 4 };

/* One run of one instruction. */
typedef struct {
    const Program *program;
    Trace *trace;
    Path *path;
    const Instr *instr;
    Arena *arena;
    TermPool *pool;
    unsigned instance;
    Value address;
    /* Set if the address lies in private memory. */
    const Object *private_object;
    int64_t private_offset;
} Run;

static Value evaluate_condition(const Run *run)
{
    const Expr *condition = run->instr->condition;
    Value value = condition ? path_evaluate(run->path, condition) : (Value){TERM_TRUE};
    return run->instr->needs_certainty && value.term != TERM_TRUE ? (Value){TERM_FALSE} : value;
}

static Step *step_at(const Run *run, unsigned index)
{
    return &g_array_index(run->trace->steps, Step, index);
}

static void add_edges(const Run *run, const Taint *taint, unsigned to, Primitive plain,
                      Primitive picked)
{
    for (unsigned i = 0; taint && i < taint->count; i++) {
        const Origin *origin = &taint->origins[i];
        const Step *from = step_at(run, origin->step);
        /* rmw, and no dependency, joins the halves of one instruction. */
        if (from->instance == run->instance && plain != PRIMITIVE_RMW)
            continue;
        bool is_implied =
            origin->condition == from->guard || origin->condition == step_at(run, to)->guard;
        StepEdge edge = {origin->is_pick ? picked : plain, origin->step, to,
                         is_implied ? TERM_TRUE : origin->condition};
        g_array_append_val(run->trace->edges, edge);
    }
}

static unsigned add_step(const Run *run, EventKind kind, Term condition, Value value)
{
    Step step = {kind,
                 run->instr,
                 run->instance,
                 term_and(run->pool, run->path->guard, condition),
                 run->address.term,
                 value.term,
                 TERM_FALSE};
    unsigned index = run->trace->steps->len;
    g_array_append_val(run->trace->steps, step);
    add_edges(run, run->address.taint, index, PRIMITIVE_ADDR, PRIMITIVE_PICK_ADDR);
    add_edges(run, value.taint, index, PRIMITIVE_DATA, PRIMITIVE_PICK_DATA);
    const Expr *control = run->instr->control;
    add_edges(run, control ? path_evaluate(run->path, control).taint : run->path->control, index,
              PRIMITIVE_CTRL, PRIMITIVE_PICK_CTRL);
    return index;
}

static Term add_havoc(const Run *run, Term condition, unsigned width)
{
    Havoc havoc = {run->instr, term_and(run->pool, run->path->guard, condition),
                   term_variable(run->pool, width)};
    g_array_append_val(run->trace->havocs, havoc);
    return havoc.variable;
}

static unsigned accessed_bytes(const Instr *instr)
{
    const Expr *accessed = instr->kind == INSTR_STORE ? instr->value : instr->result;
    return accessed ? accessed->width / 8 : 1;
}

static bool is_in_own_frame(const Run *run, int64_t offset)
{
    const Expr *top = run->instr->frame_top;
    Sum sum = top ? sum_of_address(run->pool, path_evaluate(run->path, top).term) : (Sum){0};
    return sum.count == 1 && offset < (int64_t)sum.constant;
}

/* A private symbol that starts with any bits, as a stack does, has no bounds. */
static void resolve_address(Run *run)
{
    Sum sum = sum_of_address(run->pool, run->address.term);
    if (sum.count > 1 || (sum.count == 1 && sum.summands[0].is_negated))
        return;
    uint64_t first =
        sum.count ? term_symbol_identity(run->pool, sum.summands[0].term) : sum.constant;
    uint64_t last = sum.count ? first : first + accessed_bytes(run->instr) - 1;
    const Object *object = program_object_at(run->program, first);
    if (!object || !object->is_private || (object->symbol_width != 0) != sum.count ||
        program_object_at(run->program, last) != object)
        return;
    int64_t offset = (int64_t)(sum.count ? sum.constant : first - object->address);
    if (!object->is_uninitialised &&
        (offset < 0 || offset > (int64_t)object->bytes - accessed_bytes(run->instr)))
        return;
    for (const SharedRange *range = object->shared_ranges; range; range = range->next) {
        if (run->instr->kind != INSTR_CLOBBER && offset < range->offset + range->bytes &&
            range->offset < offset + accessed_bytes(run->instr) && !is_in_own_frame(run, offset))
            return;
    }
    run->private_object = object;
    run->private_offset = offset;
}

static Term in_each_byte(const Run *run, Term byte, unsigned width)
{
    return term_binary(run->pool, OP_MUL, term_resize(run->pool, byte, width, false),
                       term_constant(run->pool, width, ALL_ONES / UINT8_MAX));
}

/* An object whose states are kept is one of IR, and starts as undef. */
static Cell private_cell(const Run *run, unsigned width, bool is_state)
{
    const Object *object = run->private_object;
    Cell cell = {object, run->private_offset, width, is_state};
    if (machine_has_cell(run->path->machine, &cell))
        return cell;
    if (is_state)
        cell.initial = in_each_byte(run, term_constant(run->pool, STATE_WIDTH, STATE_UNDEF), width);
    else if (object->is_uninitialised)
        cell.initial = add_havoc(run, run->instr->kind != INSTR_STORE, width);
    return cell;
}

static void store_private(const Run *run, Term condition, Value value, bool is_state)
{
    Cell cell = private_cell(run, term_width(run->pool, value.term), is_state);
    value.term =
        term_select(run->pool, condition, value.term, path_load_private(run->path, &cell).term);
    path_store_private(run->path, &cell, value);
}

/* A value is poison if any of its bytes is, and has another state only if all have. Where just some
 * are undef, those are arbitrary. */
static Value load_private(const Run *run, unsigned width)
{
    TermPool *pool = run->pool;
    Cell cell = private_cell(run, width, false);
    Value value = path_load_private(run->path, &cell);
    if (!run->instr->result_state)
        return value;
    cell = private_cell(run, width, true);
    Term states = path_load_private(run->path, &cell).term;
    Term any = term_resize(pool, states, STATE_WIDTH, false);
    Term all = any;
    for (unsigned shift = 8; shift < width; shift += 8) {
        Term state =
            term_resize(pool, term_binary(pool, OP_LSHR, states, term_constant(pool, width, shift)),
                        STATE_WIDTH, false);
        any = term_or(pool, any, state);
        all = term_and(pool, all, state);
    }
    Term poison = term_and(pool, any, term_constant(pool, STATE_WIDTH, STATE_POISON));
    path_assign(run->path, run->instr->result_state, (Value){term_or(pool, poison, all)});
    Term undef = term_constant(pool, STATE_WIDTH, STATE_UNDEF);
    Term is_partly_undef =
        term_not(pool, term_equal(pool, term_and(pool, any, undef), term_and(pool, all, undef)));
    if (is_partly_undef == TERM_FALSE)
        return value;
    Term undef_bytes =
        term_binary(pool, OP_LSHR, term_and(pool, states, in_each_byte(run, undef, width)),
                    term_constant(pool, width, 1));
    Term mask = term_binary(pool, OP_MUL, undef_bytes, term_constant(pool, width, UINT8_MAX));
    value.term = term_binary(pool, OP_XOR, value.term,
                             term_and(pool, mask, add_havoc(run, is_partly_undef, width)));
    return value;
}

static Value read_memory(const Run *run, unsigned width)
{
    TermPool *pool = run->pool;
    if (run->private_object)
        return load_private(run, width);
    KnownLoad known = {TERM_FALSE};
    if (pool->has_symbols && run->instr->kind == INSTR_LOAD && !run->instr->is_exclusive)
        known = read_only_load(pool, run->program, run->address.term, width);
    if (run->instr->result_state) {
        Term plain = term_constant(pool, STATE_WIDTH, 0);
        const Expr *found = run->instr->kind == INSTR_LOAD ? run->instr->value_state : NULL;
        path_assign(run->path, run->instr->result_state,
                    (Value){found ? term_select(pool, known.is_known, plain,
                                                path_evaluate(run->path, found).term)
                                  : plain});
    }
    if (known.is_known == TERM_TRUE)
        return (Value){known.value};
    Term variable = term_variable(pool, width);
    unsigned step = add_step(run, EVENT_READ, term_not(pool, known.is_known), (Value){variable});
    return (Value){term_select(pool, known.is_known, known.value, variable),
                   taint_of_step(run->arena, step)};
}

/* `paired_read` is what the write is atomic with. Returns a taint of the write itself. */
static const Taint *write_memory(const Run *run, Value condition, Value value,
                                 const Taint *paired_read)
{
    if (run->instr->wrote)
        path_assign(run->path, run->instr->wrote, condition);
    const Expr *stated = run->instr->value_state;
    Term state = stated ? path_evaluate(run->path, stated).term : TERM_FALSE;
    if (run->private_object) {
        store_private(run, condition.term, value, false);
        if (stated)
            store_private(run, condition.term,
                          (Value){in_each_byte(run, state, term_width(run->pool, value.term))},
                          true);
        return NULL;
    }
    if (condition.term == TERM_FALSE)
        return NULL;
    unsigned step = add_step(run, EVENT_WRITE, condition.term, value);
    step_at(run, step)->state = state;
    if (!run->instr->control)
        add_edges(run, condition.taint, step, PRIMITIVE_CTRL, PRIMITIVE_PICK_CTRL);
    add_edges(run, paired_read, step, PRIMITIVE_RMW, PRIMITIVE_RMW);
    return taint_of_step(run->arena, step);
}

static void execute_load(const Run *run)
{
    Value value = read_memory(run, run->instr->result->width);
    path_assign(run->path, run->instr->result, value);
    if (run->instr->is_exclusive) {
        run->path->reservation =
            (Value){run->address.term, run->private_object ? NULL : value.taint};
        run->path->holds_reservation = TERM_TRUE;
    }
}

static void execute_exclusive_store(const Run *run, Value value)
{
    Path *path = run->path;
    Term succeeds = term_and(run->pool, path->holds_reservation, add_havoc(run, TERM_TRUE, 1));
    if (!run->instr->accepts_any_reservation)
        succeeds = term_and(run->pool, succeeds,
                            term_equal(run->pool, path->reservation.term, run->address.term));
    const Taint *write = write_memory(run, (Value){succeeds}, value, path->reservation.taint);
    if (run->instr->wrote && run->instr->wrote_carries_dependency)
        path_assign(path, run->instr->wrote, (Value){succeeds, write});
    path->reservation = (Value){term_constant(run->pool, 64, 0)};
    path->holds_reservation = TERM_FALSE;
}

static void execute_store(const Run *run)
{
    Value value = path_evaluate(run->path, run->instr->value);
    if (run->instr->is_exclusive)
        execute_exclusive_store(run, value);
    else
        write_memory(run, (Value){TERM_TRUE}, value, NULL);
}

static void execute_rmw(const Run *run)
{
    Value old = read_memory(run, run->instr->result->width);
    path_assign(run->path, run->instr->result, old);
    Value condition = evaluate_condition(run);
    if (!run->private_object)
        step_at(run, run->trace->steps->len - 1)->writes = condition.term;
    write_memory(run, condition, path_evaluate(run->path, run->instr->value), old.taint);
}

static void execute_havoc(const Run *run)
{
    Term condition = evaluate_condition(run).term;
    unsigned width = run->instr->result->width;
    path_assign(run->path, run->instr->result,
                (Value){condition == TERM_FALSE ? term_constant(run->pool, width, 0)
                                                : add_havoc(run, condition, width)});
}

/* Bytes that are in no cell have never been written, and so are arbitrary already. */
static void execute_clobber(const Run *run)
{
    const GArray *cells = run->path->machine->cells;
    for (unsigned i = 0; run->private_object && i < cells->len; i++) {
        Cell cell = g_array_index(cells, Cell, i);
        if (cell.object == run->private_object && cell.offset < run->private_offset)
            path_store_private(run->path, &cell, (Value){add_havoc(run, TERM_TRUE, cell.width)});
    }
}

static void execute_fence(const Run *run)
{
    const Expr *resource = run->instr->barrier.resource;
    Term value = resource ? path_evaluate(run->path, resource).term : TERM_FALSE;
    add_step(run, EVENT_FENCE, TERM_TRUE, (Value){term_resize(run->pool, value, 64, false)});
}

static void execute_call(const Run *run)
{
    const Expr *state = run->instr->value_state;
    Value value = {path_evaluate(run->path, run->instr->value).term};
    unsigned step = add_step(run, EVENT_FENCE, TERM_TRUE, value);
    step_at(run, step)->state = state ? path_evaluate(run->path, state).term : TERM_FALSE;
}

static void execute_fault(const Run *run)
{
    if (run->instr->address && !run->private_object)
        return;
    Term condition = evaluate_condition(run).term;
    Fault fault = {term_and(run->pool, run->path->guard, condition), run->instr->position,
                   run->instr->message};
    if (fault.guard != TERM_FALSE)
        g_array_append_val(run->trace->faults, fault);
    run->path->guard = term_and(run->pool, run->path->guard, term_not(run->pool, condition));
}

static void execute_resolved(const Run *run)
{
    const Instr *instr = run->instr;
    Path *path = run->path;
    Trace *trace = run->trace;
    TermPool *pool = run->pool;
    switch (instr->kind) {
    case INSTR_ASSIGN:
        path_assign(path, instr->result, path_evaluate(path, instr->value));
        break;
    case INSTR_HAVOC:
        execute_havoc(run);
        break;
    case INSTR_CLOBBER:
        execute_clobber(run);
        break;
    case INSTR_LOAD:
        execute_load(run);
        break;
    case INSTR_STORE:
        execute_store(run);
        break;
    case INSTR_RMW:
        execute_rmw(run);
        break;
    case INSTR_FENCE:
    case INSTR_BARRIER:
        execute_fence(run);
        break;
    case INSTR_ARGUMENT:
    case INSTR_CALL:
        execute_call(run);
        break;
    case INSTR_ASSUME:
        trace->assumed = term_and(pool, trace->assumed,
                                  term_implies(pool, path->guard, evaluate_condition(run).term));
        break;
    case INSTR_FAULT:
        execute_fault(run);
        break;
    case INSTR_LABEL:
    case INSTR_BRANCH:
        break;
    }
}

/* Whether the term is a choice, one of whose arms lies in private memory. */
static bool chooses_private(const Run *run, Term address, unsigned depth)
{
    Sum sum = sum_of_address(run->pool, address);
    if (sum.count != 1 || sum.summands[0].is_negated)
        return false;
    TermNode node = *term_node(run->pool, sum.summands[0].term);
    if (node.op == OP_SELECT && depth < MAX_CHOICE_DEPTH)
        return chooses_private(run, node.operands[1], depth + 1) ||
               chooses_private(run, node.operands[2], depth + 1);
    const Object *object =
        program_object_at(run->program, term_symbol_identity(run->pool, sum.summands[0].term));
    return depth > 0 && object && object->is_private;
}

/* Private memory has no events, so an access through a choice of pointers, as std::max returns, is
 * a choice of accesses. */
static void execute_at_address(Run *run)
{
    TermPool *pool = run->pool;
    if (!pool->has_symbols || run->instr->kind == INSTR_CALL ||
        !chooses_private(run, run->address.term, 0)) {
        resolve_address(run);
        execute_resolved(run);
        return;
    }
    Sum sum = sum_of_address(pool, run->address.term);
    TermNode choice = *term_node(pool, sum.summands[0].term);
    Run arms[] = {*run, *run};
    arms[0].path = path_split(run->path, choice.operands[0]);
    for (unsigned i = 0; i < G_N_ELEMENTS(arms); i++) {
        Term address = term_binary(pool, OP_ADD, choice.operands[1 + i],
                                   term_constant(pool, choice.width, sum.constant));
        arms[i].address.term = term_resize(pool, address, 64, false);
        execute_at_address(&arms[i]);
    }
    path_join(run->path, arms[0].path);
}

void execute_instruction(const Program *program, Trace *trace, Path *path, const Instr *instr)
{
    TermPool *pool = path->machine->pool;
    Run run = {program, trace, path, instr, path->machine->arena, pool};
    if (trace->steps->len > 0)
        run.instance = step_at(&run, trace->steps->len - 1)->instance + 1;
    if (!instr->address) {
        execute_resolved(&run);
        return;
    }
    run.address = path_evaluate(path, instr->address);
    run.address.term = term_resize(pool, run.address.term, 64, false);
    execute_at_address(&run);
}
