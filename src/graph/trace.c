/* Visits the control flow in order, joining the paths that wait at each instruction, so the steps
 * of any one execution come out in program order. */
#include "graph/trace.h"

#include "base/limits.h"
#include "graph/execute.h"
#include "graph/flow.h"

/* Past this many, rounds count even if none could be left: the loop may be endless. */
enum { MAX_UNCOUNTED_ROUNDS = 64 };
/* Copying or joining this many registers costs about as much as an instruction. */
enum { REGISTERS_PER_STEP = 128 };

typedef struct Loop {
    Matrix body;
    bool was_left;
    struct Loop *outer;
    unsigned depth;
} Loop;

typedef struct {
    const Program *program;
    Machine *machine;
    Trace *trace;
    unsigned unroll;
    Flow flow;
    /* By node. A path that jumps back waits apart, for the next round. */
    Path **waiting;
    Path **returning;
    Matrix *bodies;
    Loop *innermost;
    Path *finished;
    size_t work;
    Position position;
    GError **error;
} Unroller;

static bool exceed(const Unroller *unroller, const char *what, int limit)
{
    return fail_at(unroller->error, ERROR_LIMIT, unroller->position,
                   "P%u has %s than the limit of %d once it is unrolled",
                   unroller->machine->thread->index, what, limit);
}

static void send(Unroller *unroller, Path *path, unsigned from, unsigned to)
{
    if (path->guard == TERM_FALSE) {
        path_free(path);
        return;
    }
    for (Loop *loop = unroller->innermost; loop; loop = loop->outer)
        loop->was_left |= !set_has(loop->body, to);
    Path **place = to <= from ? &unroller->returning[to] : &unroller->waiting[to];
    *place = path_join(*place, path);
}

static void branch(Unroller *unroller, Path *path, unsigned at)
{
    const FlowNode *node = &unroller->flow.nodes[at];
    Value condition =
        node->instr->condition ? path_evaluate(path, node->instr->condition) : (Value){TERM_TRUE};
    path->control = taint_union(unroller->machine->arena, unroller->machine->pool, path->control,
                                condition.taint);
    if (condition.term == TERM_TRUE) {
        send(unroller, path, at, node->target);
        return;
    }
    if (condition.term != TERM_FALSE) {
        unroller->work += path->slots->len / REGISTERS_PER_STEP;
        send(unroller, path_split(path, condition.term), at, node->target);
    }
    send(unroller, path, at, node->next);
}

static bool is_within_limits(Unroller *unroller, const Instr *instr)
{
    if (instr->position.source)
        unroller->position = instr->position;
    const Expr *operands[] = {instr->address, instr->value, instr->condition,
                              instr->barrier.resource};
    for (size_t i = 0; i < G_N_ELEMENTS(operands); i++) {
        if (operands[i] && operands[i]->size > MAX_EXPRESSION_SIZE)
            return exceed(unroller, "a larger expression", MAX_EXPRESSION_SIZE);
    }
    if (unroller->machine->pool->depth > MAX_EXPRESSION_SIZE)
        return exceed(unroller, "a longer chain of computations", MAX_EXPRESSION_SIZE);
    if (unroller->trace->steps->len > MAX_EVENTS)
        return exceed(unroller, "more events", MAX_EVENTS);
    if (++unroller->work > MAX_STEPS || unroller->machine->pool->count > 10 * MAX_STEPS)
        return exceed(unroller, "more instructions", MAX_STEPS);
    return true;
}

static bool run_node(Unroller *unroller, unsigned at)
{
    const FlowNode *node = &unroller->flow.nodes[at];
    if (!unroller->waiting[at])
        return true;
    if (node->instr && !is_within_limits(unroller, node->instr))
        return false;

    Path *path = g_steal_pointer(&unroller->waiting[at]);
    if (!node->instr) {
        unroller->finished = path;
    } else if (node->instr->kind == INSTR_BRANCH) {
        branch(unroller, path, at);
    } else {
        execute_instruction(unroller->program, unroller->trace, path, node->instr);
        send(unroller, path, at, node->next);
    }
    return true;
}

static bool run_loop(Unroller *unroller, unsigned head);

static bool run_node_or_loop(Unroller *unroller, unsigned at)
{
    return unroller->flow.nodes[at].is_loop_head ? run_loop(unroller, at) : run_node(unroller, at);
}

/* A jump into the middle of a loop leaves its head with nothing waiting. */
static bool has_waiting_path(const Unroller *unroller, Matrix body)
{
    FOR_EACH_MEMBER (at, body) {
        if (unroller->waiting[at])
            return true;
    }
    return false;
}

static bool run_rounds(Unroller *unroller, Loop *loop, unsigned head)
{
    for (unsigned rounds = 0, counted = 0; has_waiting_path(unroller, loop->body); rounds++) {
        loop->was_left = false;
        FOR_EACH_MEMBER (at, loop->body) {
            if (!(at == head ? run_node(unroller, at) : run_node_or_loop(unroller, at)))
                return false;
        }
        Path *again = g_steal_pointer(&unroller->returning[head]);
        counted += loop->was_left || rounds >= MAX_UNCOUNTED_ROUNDS;
        if (again && counted > unroller->unroll) {
            unroller->trace->cut =
                term_or(unroller->machine->pool, unroller->trace->cut, again->guard);
            g_clear_pointer(&again, path_free);
        }
        unroller->waiting[head] = again;
    }
    return true;
}

static bool run_loop(Unroller *unroller, unsigned head)
{
    if (!unroller->bodies[head].bits) {
        unroller->bodies[head] = flow_loop_body(unroller->machine->arena, &unroller->flow, head);
        unroller->work += unroller->bodies[head].words;
    }
    Loop *outer = unroller->innermost;
    Loop loop = {unroller->bodies[head], .outer = outer, .depth = outer ? outer->depth + 1 : 1};
    if (loop.depth > MAX_NESTING)
        return exceed(unroller, "loops nested deeper", MAX_NESTING);
    if (unroller->work > MAX_STEPS)
        return exceed(unroller, "more instructions", MAX_STEPS);
    unroller->innermost = &loop;
    bool is_done = run_rounds(unroller, &loop, head);
    unroller->innermost = outer;
    return is_done;
}

static bool run_thread(Unroller *unroller, Path *start)
{
    Arena *arena = unroller->machine->arena;
    unroller->flow = flow_analyse(arena, unroller->machine->thread);
    unroller->waiting = ARENA_NEW(arena, Path *, unroller->flow.count);
    unroller->returning = ARENA_NEW(arena, Path *, unroller->flow.count);
    unroller->bodies = ARENA_NEW(arena, Matrix, unroller->flow.count);
    unroller->waiting[0] = start;

    bool is_done = true;
    for (unsigned at = 0; is_done && at < unroller->flow.count; at++)
        is_done = run_node_or_loop(unroller, at);
    for (unsigned at = 0; at < unroller->flow.count; at++) {
        if (is_done && (unroller->waiting[at] || unroller->returning[at]))
            is_done = fail_at(unroller->error, ERROR_INTERNAL, unroller->position,
                              "internal: a path was left behind");
        path_free(unroller->waiting[at]);
        path_free(unroller->returning[at]);
    }
    return is_done;
}

Trace *trace_thread(TermPool *pool, const Program *program, const Thread *thread, unsigned unroll,
                    const RegisterInput *inputs, unsigned input_count, GError **error)
{
    g_autoptr(Trace) trace = g_new(Trace, 1);
    *trace = (Trace){
        .steps = g_array_new(FALSE, FALSE, sizeof(Step)),
        .edges = g_array_new(FALSE, FALSE, sizeof(StepEdge)),
        .faults = g_array_new(FALSE, FALSE, sizeof(Fault)),
        .havocs = g_array_new(FALSE, FALSE, sizeof(Havoc)),
        .assumed = TERM_TRUE,
        .cut = TERM_FALSE,
        .final_registers = g_new(Term, thread->registers->len),
    };
    g_autoptr(Machine) machine = machine_new(pool, thread);
    Path *start = path_new(machine);
    for (unsigned i = 0; i < input_count; i++)
        path_assign(start, inputs[i].target, (Value){inputs[i].value});

    Unroller unroller = {program,       machine, trace, unroll, .position = {program->source},
                         .error = error};
    bool is_done = run_thread(&unroller, start);
    Path *end = unroller.finished ? unroller.finished : path_new(machine);
    for (unsigned i = 0; i < thread->registers->len; i++)
        trace->final_registers[i] = path_evaluate(end, thread->registers->pdata[i]).term;
    path_free(end);
    return is_done ? g_steal_pointer(&trace) : NULL;
}

void trace_free(Trace *trace)
{
    if (!trace)
        return;
    g_array_unref(trace->steps);
    g_array_unref(trace->edges);
    g_array_unref(trace->faults);
    g_array_unref(trace->havocs);
    g_free(trace->final_registers);
    g_free(trace);
}

Term trace_final_value(const Trace *trace, TermPool *pool, const Expr *expr)
{
    if (expr->op == OP_CONSTANT)
        return term_constant(pool, expr->width, expr->value);
    if (expr->op == OP_VARIABLE)
        return trace->final_registers[expr->value];
    Term operands[3] = {0};
    for (unsigned i = 0; i < operator_arity(expr->op); i++)
        operands[i] = trace_final_value(trace, pool, expr->operands[i]);
    return term_from_operator(pool, expr, operands);
}
