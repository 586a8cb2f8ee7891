/* Visits the control flow in order, joining the paths that wait at each instruction, so the steps
 * of any one execution come out in program order. */
#include "graph/trace.h"

#include "base/limits.h"
#include "graph/execute.h"
#include "graph/loop_log.h"
#include "graph/rounds.h"

enum {
    /* For trace_thread: past this many, rounds count even if none could be left. */
    MAX_UNCOUNTED_ROUNDS = 64,
    /* A loop that meets a limit after fewer rounds than this is not to blame for it. */
    FEWEST_ROUNDS_OF_LONG_LOOP = 16,
    /* Copying or joining this many registers costs about as much as an instruction. */
    REGISTERS_PER_STEP = 128,
};

/* Which of a loop's rounds count against the unroll bound. */
typedef enum {
    /* Those that can be left and pass no test of a counter, as `i < 4` is. */
    COUNT_UNLESS_TESTED,
    /* Those that can be left. */
    COUNT_IF_LEFT,
    COUNT_ALL,
} Counting;

typedef struct Loop {
    unsigned head;
    Matrix body;
    struct Loop *outer;
    unsigned depth;
    /* The trace's number of steps on entry. */
    unsigned first_step;
    unsigned rounds;
    unsigned counted;
    /* Some counted round may write. */
    bool writes;
    const Arrival *arrival;
    /* Of the round that is being run. */
    bool was_left;
    bool tested_counter;
} Loop;

typedef struct {
    const Program *program;
    Machine *machine;
    Trace *trace;
    TraceOptions options;
    unsigned max_events;
    Flow flow;
    /* By node. A path that jumps back waits apart, for the next round. */
    Path **waiting;
    Path **returning;
    Matrix *bodies;
    Loop *innermost;
    Path *finished;
    /* The thread has not stopped at a barrier or a lasso. It is kept out of the paths' guards,
     * where it would make what follows a branch seem to depend on the branch. */
    Term running;
    size_t work;
    Position position;
    GError **error;
    bool logs_loops;

    /* The rest is NULL unless this is a thread of a test, and may have a loop. */
    Counting *counting;
    Liveness *liveness;
    Rounds *rounds;
    /* By node: the last arrival there, if it makes an event. */
    const Arrival **arrivals;
    /* The run has failed, but `counting` has changed, so another may not. */
    bool should_retry;
    bool ran_past_exit;
} Unroller;

/* A limit may have been met only because a loop was taken to be counted. */
static void count_more_rounds(Unroller *unroller)
{
    const Loop *longest = unroller->innermost;
    for (const Loop *loop = longest; loop; loop = loop->outer) {
        if (loop->rounds - loop->counted > longest->rounds - longest->counted)
            longest = loop;
    }
    if (unroller->ran_past_exit) {
        for (unsigned at = 0; at < unroller->flow.count; at++)
            unroller->counting[at] = MAX(unroller->counting[at], COUNT_IF_LEFT);
        unroller->should_retry = true;
    } else if (longest && longest->rounds - longest->counted >= FEWEST_ROUNDS_OF_LONG_LOOP) {
        unroller->counting[longest->head] = COUNT_ALL;
        unroller->should_retry = true;
    }
}

static bool exceed(Unroller *unroller, const char *what, int limit)
{
    if (unroller->counting)
        count_more_rounds(unroller);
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

static bool reads_register(const Expr *expr)
{
    bool reads = expr->op == OP_VARIABLE;
    for (unsigned i = 0; i < operator_arity(expr->op) && !reads; i++)
        reads = reads_register(expr->operands[i]);
    return reads;
}

/* `while (1)` has a branch out of it too, which is no test. */
static bool is_exit_test(const FlowNode *node, Matrix body)
{
    return node->instr->kind == INSTR_BRANCH && node->instr->condition &&
           set_has(body, node->next) != set_has(body, node->target) &&
           reads_register(node->instr->condition);
}

static void branch(Unroller *unroller, Path *path, unsigned at)
{
    const FlowNode *node = &unroller->flow.nodes[at];
    Value condition =
        node->instr->condition ? path_evaluate(path, node->instr->condition) : (Value){TERM_TRUE};
    if (node->instr->needs_certainty)
        condition = (Value){condition.term == TERM_TRUE ? TERM_TRUE : TERM_FALSE};
    if (!node->instr->is_predicate)
        path->control = taint_union(unroller->machine->arena, unroller->machine->pool,
                                    path->control, condition.taint);
    bool is_decided = term_is_constant(unroller->machine->pool, condition.term);
    for (Loop *loop = unroller->innermost; loop && is_decided; loop = loop->outer)
        loop->tested_counter |= is_exit_test(node, loop->body);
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
    if (unroller->trace->steps->len > unroller->max_events)
        return exceed(unroller, "more events", (int)unroller->max_events);
    if (++unroller->work > MAX_STEPS || unroller->machine->pool->count > 10 * MAX_STEPS)
        return exceed(unroller, "more instructions", MAX_STEPS);
    return true;
}

static const Arrival *arrive(Unroller *unroller, unsigned at, const Arrival *previous)
{
    Path *path = unroller->waiting[at];
    unroller->work += path->slots->len / REGISTERS_PER_STEP;
    return rounds_arrive(unroller->rounds, at, path,
                         term_and(unroller->machine->pool, path->guard, unroller->running),
                         previous);
}

/* Threads that write may keep each other looping without ever being at the tops of their loops
 * together. So such a thread may stop, and call what it has just done a lasso, before any event. */
static void offer_lassos(Unroller *unroller, unsigned at)
{
    TermPool *pool = unroller->machine->pool;
    unroller->arrivals[at] = arrive(unroller, at, unroller->arrivals[at]);
    const Loop *outermost = NULL;
    for (const Loop *loop = unroller->innermost; loop; loop = loop->outer)
        outermost = loop->writes ? loop : outermost;
    if (!outermost)
        return;
    Term stops = rounds_add_lassos(unroller->rounds, unroller->arrivals[at], outermost->first_step,
                                   false, unroller->position);
    unroller->running = term_and(pool, unroller->running, term_not(pool, stops));
}

/* The variable stands alone in `running`, so that no later step seems to depend on `arrives`. */
static void offer_suspension(Unroller *unroller, Term arrives, Position position)
{
    TermPool *pool = unroller->machine->pool;
    Trace *trace = unroller->trace;
    Suspension suspension = {term_variable(pool, 1), position};
    g_array_append_val(trace->suspensions, suspension);
    trace->assumed =
        term_and(pool, trace->assumed,
                 term_implies(pool, suspension.chosen, term_and(pool, arrives, unroller->running)));
    unroller->running = term_and(pool, unroller->running, term_not(pool, suspension.chosen));
}

/* Others can tell only whether a thread has made its writes and come to its barriers, so stopping
 * before anything else is like stopping before the next of those. */
static bool may_be_suspended_at(const Unroller *unroller, const Instr *instr)
{
    return unroller->options.scheduler == SCHEDULER_HSA && unroller->machine->thread->index > 0 &&
           (instr->kind == INSTR_STORE || instr->kind == INSTR_RMW ||
            instr->kind == INSTR_BARRIER || instr->kind == INSTR_ASSUME);
}

static void execute(Unroller *unroller, Path *path, const Instr *instr)
{
    TermPool *pool = unroller->machine->pool;
    Trace *trace = unroller->trace;
    unsigned first_step = trace->steps->len;
    unsigned first_fault = trace->faults->len;
    if (may_be_suspended_at(unroller, instr))
        offer_suspension(unroller, path->guard, instr->position);
    Term assumed = trace->assumed;
    trace->assumed = TERM_TRUE;
    execute_instruction(unroller->program, trace, path, instr);
    trace->assumed = term_and(pool, assumed, term_implies(pool, unroller->running, trace->assumed));
    for (unsigned i = first_fault; i < trace->faults->len; i++) {
        Fault *fault = &g_array_index(trace->faults, Fault, i);
        fault->guard = term_and(pool, fault->guard, unroller->running);
    }
    for (unsigned i = first_step; i < trace->steps->len; i++) {
        Step *step = &g_array_index(trace->steps, Step, i);
        step->guard = term_and(pool, step->guard, unroller->running);
        if (unroller->options.may_block && instr->kind == INSTR_BARRIER &&
            !instr->barrier.arrives_only) {
            step->blocks = term_variable(pool, 1);
            unroller->running = term_and(pool, unroller->running, term_not(pool, step->blocks));
        }
    }
}

static bool run_node(Unroller *unroller, unsigned at)
{
    const FlowNode *node = &unroller->flow.nodes[at];
    if (!unroller->waiting[at])
        return true;
    if (node->instr && !is_within_limits(unroller, node->instr))
        return false;
    if (node->instr && unroller->liveness &&
        liveness_note_run(unroller->liveness, at, unroller->waiting[at]) && unroller->innermost &&
        unroller->options.has_lassos)
        offer_lassos(unroller, at);

    Path *path = g_steal_pointer(&unroller->waiting[at]);
    const Trace *trace = unroller->trace;
    unsigned first_step = trace->steps->len;
    if (!node->instr) {
        unroller->finished = path;
    } else if (node->instr->kind == INSTR_BRANCH) {
        branch(unroller, path, at);
    } else {
        execute(unroller, path, node->instr);
        send(unroller, path, at, node->next);
    }
    if (trace->loops && node->instr)
        loop_log_note_run(trace->loops, at, trace->steps->len > first_step);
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

/* Rounds are compared, and cut, as late as all of a round's paths are still together and have made
 * no event and no choice. In `while (r != 1) r = x;` the last value of r is dead by then. Returns
 * the next such node, or FLOW_NONE if `at` is the last. */
static unsigned next_of_preamble(Unroller *unroller, const Loop *loop, unsigned at)
{
    const FlowNode *node = &unroller->flow.nodes[at];
    if (!unroller->rounds || (node->is_loop_head && at != loop->head) ||
        node->instr->kind == INSTR_HAVOC ||
        liveness_note_run(unroller->liveness, at, unroller->waiting[at]))
        return FLOW_NONE;
    bool goes_on = node->next != FLOW_NONE && set_has(loop->body, node->next);
    bool jumps = node->target != FLOW_NONE && set_has(loop->body, node->target);
    unsigned next = jumps ? node->target : node->next;
    bool is_alone =
        goes_on != jumps && next > at &&
        (!unroller->flow.nodes[next].predecessors->next || unroller->flow.nodes[next].is_loop_head);
    return is_alone ? next : FLOW_NONE;
}

static bool has_exit_test(const Unroller *unroller, const Loop *loop)
{
    FOR_EACH_MEMBER (at, loop->body) {
        if (is_exit_test(&unroller->flow.nodes[at], loop->body))
            return true;
    }
    return false;
}

static void cut_round(Unroller *unroller, const Loop *loop, unsigned at)
{
    TermPool *pool = unroller->machine->pool;
    Term guard = term_and(pool, unroller->waiting[at]->guard, unroller->running);
    g_clear_pointer(&unroller->waiting[at], path_free);
    const Instr *instr = unroller->flow.nodes[at].instr;
    Position position = instr->position.source ? instr->position : unroller->position;
    if (unroller->options.has_lassos) {
        Term spins =
            rounds_add_lassos(unroller->rounds, loop->arrival, loop->first_step, true, position);
        guard = term_and(pool, guard, term_not(pool, spins));
    }
    if (unroller->rounds)
        rounds_add_cut(unroller->rounds, loop->arrival,
                       (Cut){guard, .position = position,
                             .is_too_long = unroller->counting[loop->head] == COUNT_ALL &&
                                            has_exit_test(unroller, loop)});
    unroller->trace->cut = term_or(pool, unroller->trace->cut, guard);
}

static bool run_round(Unroller *unroller, Loop *loop)
{
    loop->was_left = loop->tested_counter = false;
    if (unroller->trace->loops)
        loop_log_start_round(unroller->trace->loops, unroller->trace, unroller->waiting[loop->head],
                             loop->counted > unroller->options.unroll);
    unsigned preamble = loop->head;
    FOR_EACH_MEMBER (at, loop->body) {
        if (at == preamble && unroller->waiting[at] &&
            (preamble = next_of_preamble(unroller, loop, at)) == FLOW_NONE) {
            if (unroller->rounds)
                loop->arrival = arrive(unroller, at, loop->arrival);
            if (loop->counted > unroller->options.unroll)
                cut_round(unroller, loop, at);
        }
        if (!(at == loop->head ? run_node(unroller, at) : run_node_or_loop(unroller, at)))
            return false;
    }
    unroller->waiting[loop->head] = g_steal_pointer(&unroller->returning[loop->head]);
    return true;
}

static bool may_write_since(const Trace *trace, unsigned first_step)
{
    for (unsigned i = first_step; i < trace->steps->len; i++) {
        if (g_array_index(trace->steps, Step, i).kind == EVENT_WRITE)
            return true;
    }
    return false;
}

/* Counts the round that has just run, if it counts. */
static bool count_round(Unroller *unroller, Loop *loop)
{
    loop->rounds++;
    if (!unroller->counting) {
        loop->counted += loop->was_left || loop->rounds > MAX_UNCOUNTED_ROUNDS;
        return true;
    }
    Counting *counting = &unroller->counting[loop->head];
    if (unroller->options.deadline && g_get_monotonic_time() > unroller->options.deadline)
        *counting = COUNT_ALL;
    bool is_past_exit = loop->was_left && loop->tested_counter &&
                        *counting == COUNT_UNLESS_TESTED && unroller->waiting[loop->head];
    unroller->ran_past_exit |= is_past_exit;
    if (is_past_exit && loop->rounds > MAX_TRIES) {
        *counting = COUNT_IF_LEFT;
        unroller->should_retry = true;
        return false;
    }
    if (*counting == COUNT_ALL || (loop->was_left && !is_past_exit)) {
        loop->counted++;
        loop->writes = may_write_since(unroller->trace, loop->first_step);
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
    Loop loop = {head, unroller->bodies[head], outer, outer ? outer->depth + 1 : 1,
                 unroller->trace->steps->len};
    if (loop.depth > MAX_NESTING)
        return exceed(unroller, "loops nested deeper", MAX_NESTING);
    if (unroller->work > MAX_STEPS)
        return exceed(unroller, "more instructions", MAX_STEPS);
    if (unroller->counting && !has_exit_test(unroller, &loop))
        unroller->counting[head] = COUNT_ALL;
    LoopLog *log = has_waiting_path(unroller, loop.body) ? unroller->trace->loops : NULL;
    if (log)
        loop_log_enter(log, head, loop.body);
    unroller->innermost = &loop;
    bool is_done = true;
    while (is_done && has_waiting_path(unroller, loop.body))
        is_done = run_round(unroller, &loop) && count_round(unroller, &loop);
    unroller->innermost = outer;
    if (log)
        loop_log_leave(log, unroller->trace);
    return is_done;
}

static bool run_thread(Unroller *unroller, Path *start)
{
    Arena *arena = unroller->machine->arena;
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

/* `unroller` has the program, the options, the counting if any, and the error. */
static Trace *unroll_thread(Unroller *unroller, TermPool *pool, const Thread *thread,
                            const RegisterInput *inputs, unsigned input_count)
{
    g_autoptr(Trace) trace = trace_new(thread->registers->len);
    g_autoptr(Machine) machine = machine_new(pool, thread);
    Path *start = path_new(machine);
    for (unsigned i = 0; i < input_count; i++)
        path_assign(start, inputs[i].target, (Value){inputs[i].value});

    unroller->machine = machine;
    unroller->trace = trace;
    unroller->flow = flow_analyse(machine->arena, thread);
    unroller->running = TERM_TRUE;
    unroller->position = (Position){unroller->program->source};
    if (unroller->counting) {
        unroller->liveness = liveness_new(unroller->program, thread, &unroller->flow);
        unroller->rounds = rounds_new(trace, unroller->liveness);
        unroller->arrivals = ARENA_NEW(machine->arena, const Arrival *, unroller->flow.count);
    }
    if (unroller->logs_loops)
        trace->loops = loop_log_new(unroller->program, g_steal_pointer(&machine), unroller->flow);
    if (unroller->options.scheduler != SCHEDULER_FAIR)
        offer_suspension(unroller, TERM_TRUE, (Position){0});
    bool is_done = run_thread(unroller, start);
    if (unroller->counting) {
        if (is_done)
            rounds_finish(unroller->rounds);
        rounds_free(unroller->rounds);
        liveness_free(unroller->liveness);
    }
    Path *end = unroller->finished ? unroller->finished : path_new(unroller->machine);
    for (unsigned i = 0; i < thread->registers->len; i++)
        trace->final_registers[i] = path_evaluate(end, thread->registers->pdata[i]).term;
    path_free(end);
    return is_done ? g_steal_pointer(&trace) : NULL;
}

Trace *trace_thread(TermPool *pool, const Program *program, const Thread *thread, unsigned unroll,
                    const RegisterInput *inputs, unsigned input_count, GError **error)
{
    Unroller unroller = {program, .options = {unroll}, MAX_EVENTS, .error = error,
                         .logs_loops = flow_may_loop(thread)};
    return unroll_thread(&unroller, pool, thread, inputs, input_count);
}

/* Only running a loop shows whether it ends, and a trial that fails must leave no terms. */
static void settle_counting(const Program *program, const Thread *thread,
                            const TraceOptions *options, unsigned max_events, Counting *counting)
{
    for (bool is_settled = false; !is_settled;) {
        g_autoptr(TermPool) scratch = term_pool_new();
        Unroller trial = {program, .options = *options, max_events, .counting = counting};
        trace_free(unroll_thread(&trial, scratch, thread, NULL, 0));
        is_settled = !trial.should_retry;
    }
}

Trace *trace_test_thread(TermPool *pool, const Program *program, const Thread *thread,
                         const TraceOptions *options, GError **error)
{
    g_autofree Counting *counting =
        flow_may_loop(thread) ? g_new0(Counting, thread->instructions->len + 1) : NULL;
    if (counting && options->event_share < MAX_EVENTS)
        settle_counting(program, thread, options, options->event_share, counting);
    /* A thread may pass its share for a reason other than a long loop. */
    if (counting)
        settle_counting(program, thread, options, MAX_EVENTS, counting);
    Unroller unroller = {program, .options = *options, MAX_EVENTS, .error = error,
                         .counting = counting};
    return unroll_thread(&unroller, pool, thread, NULL, 0);
}

Trace *trace_new(unsigned register_count)
{
    Trace *trace = g_new(Trace, 1);
    *trace = (Trace){
        .steps = g_array_new(FALSE, FALSE, sizeof(Step)),
        .edges = g_array_new(FALSE, FALSE, sizeof(StepEdge)),
        .faults = g_array_new(FALSE, FALSE, sizeof(Fault)),
        .havocs = g_array_new(FALSE, FALSE, sizeof(Havoc)),
        .assumed = TERM_TRUE,
        .cut = TERM_FALSE,
        .cuts = g_array_new(FALSE, FALSE, sizeof(Cut)),
        .lassos = g_array_new(FALSE, FALSE, sizeof(Lasso)),
        .suspensions = g_array_new(FALSE, FALSE, sizeof(Suspension)),
        .final_registers = g_new(Term, register_count),
    };
    return trace;
}

void trace_free(Trace *trace)
{
    if (!trace)
        return;
    g_array_unref(trace->steps);
    g_array_unref(trace->edges);
    g_array_unref(trace->faults);
    g_array_unref(trace->havocs);
    g_array_unref(trace->cuts);
    g_array_unref(trace->lassos);
    g_array_unref(trace->suspensions);
    g_free(trace->final_registers);
    loop_log_free(trace->loops);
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
