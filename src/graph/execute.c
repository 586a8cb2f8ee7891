#include "graph/execute.h"

/* One run of one instruction. */
typedef struct {
    Trace *trace;
    Path *path;
    const Instr *instr;
    Arena *arena;
    TermPool *pool;
    unsigned instance;
    Value address;
    /* Set if the address lies in private memory. */
    const Object *private_object;
} Run;

static Value evaluate_condition(const Run *run)
{
    const Expr *condition = run->instr->condition;
    return condition ? path_evaluate(run->path, condition) : (Value){TERM_TRUE};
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
    add_edges(run, run->path->control, index, PRIMITIVE_CTRL, PRIMITIVE_PICK_CTRL);
    return index;
}

static Term add_havoc(const Run *run, unsigned width)
{
    Havoc havoc = {run->instr, run->path->guard, term_variable(run->pool, width)};
    g_array_append_val(run->trace->havocs, havoc);
    return havoc.variable;
}

static void resolve_address(Run *run, const Program *program)
{
    const Instr *instr = run->instr;
    run->address = path_evaluate(run->path, instr->address);
    run->address.term = term_resize(run->pool, run->address.term, 64, false);
    if (!term_is_constant(run->pool, run->address.term))
        return;
    uint64_t first = term_node(run->pool, run->address.term)->value;
    unsigned bytes = (instr->kind == INSTR_STORE ? instr->value : instr->result)->width / 8;
    const Object *object = program_object_at(program, first);
    if (object && object->is_private && program_object_at(program, first + bytes - 1) == object)
        run->private_object = object;
}

static Value read_memory(const Run *run, unsigned width)
{
    if (run->private_object)
        return path_load_private(run->path, run->private_object,
                                 term_node(run->pool, run->address.term)->value, width);
    Term variable = term_variable(run->pool, width);
    unsigned step = add_step(run, EVENT_READ, TERM_TRUE, (Value){variable});
    return (Value){variable, taint_of_step(run->arena, step)};
}

/* `paired_read` is what the write is atomic with. Returns a taint of the write itself. */
static const Taint *write_memory(const Run *run, Value condition, Value value,
                                 const Taint *paired_read)
{
    if (run->instr->wrote)
        path_assign(run->path, run->instr->wrote, condition);
    if (run->private_object) {
        Term old = read_memory(run, term_width(run->pool, value.term)).term;
        value.term = term_select(run->pool, condition.term, value.term, old);
        path_store_private(run->path, run->private_object,
                           term_node(run->pool, run->address.term)->value, value);
        return NULL;
    }
    if (condition.term == TERM_FALSE)
        return NULL;
    unsigned step = add_step(run, EVENT_WRITE, condition.term, value);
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
    Term succeeds = term_and(run->pool, path->holds_reservation, add_havoc(run, 1));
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

static void execute_fence(const Run *run)
{
    const Expr *resource = run->instr->barrier.resource;
    Term value = resource ? path_evaluate(run->path, resource).term : TERM_FALSE;
    add_step(run, EVENT_FENCE, TERM_TRUE, (Value){term_resize(run->pool, value, 64, false)});
}

static void execute_fault(const Run *run)
{
    Term condition = evaluate_condition(run).term;
    Fault fault = {term_and(run->pool, run->path->guard, condition), run->instr->position,
                   run->instr->message};
    if (fault.guard != TERM_FALSE)
        g_array_append_val(run->trace->faults, fault);
    run->path->guard = term_and(run->pool, run->path->guard, term_not(run->pool, condition));
}

void execute_instruction(const Program *program, Trace *trace, Path *path, const Instr *instr)
{
    TermPool *pool = path->machine->pool;
    Run run = {trace, path, instr, path->machine->arena, pool};
    if (trace->steps->len > 0)
        run.instance = step_at(&run, trace->steps->len - 1)->instance + 1;
    if (instr->address)
        resolve_address(&run, program);

    switch (instr->kind) {
    case INSTR_ASSIGN:
        path_assign(path, instr->result, path_evaluate(path, instr->value));
        break;
    case INSTR_HAVOC:
        path_assign(path, instr->result, (Value){add_havoc(&run, instr->result->width)});
        break;
    case INSTR_LOAD:
        execute_load(&run);
        break;
    case INSTR_STORE:
        execute_store(&run);
        break;
    case INSTR_RMW:
        execute_rmw(&run);
        break;
    case INSTR_FENCE:
    case INSTR_BARRIER:
        execute_fence(&run);
        break;
    case INSTR_ASSUME:
        trace->assumed = term_and(pool, trace->assumed,
                                  term_implies(pool, path->guard, evaluate_condition(&run).term));
        break;
    case INSTR_FAULT:
        execute_fault(&run);
        break;
    case INSTR_LABEL:
    case INSTR_BRANCH:
        break;
    }
}
