#include "graph/loop_log.h"

static void clear_start(void *start)
{
    path_free(((RoundStart *)start)->path);
}

static void clear_pass(void *pass)
{
    g_array_unref(((LoopPass *)pass)->starts);
}

LoopLog *loop_log_new(const Program *program, Machine *machine, Flow flow)
{
    LoopLog *log = g_new(LoopLog, 1);
    *log =
        (LoopLog){g_array_new(false, false, sizeof(LoopPass)), machine, flow, .innermost = NO_PASS};
    g_array_set_clear_func(log->passes, clear_pass);
    log->liveness = liveness_new(program, machine->thread, &log->flow);
    log->has_run = ARENA_NEW(machine->arena, bool, flow.count);
    machine->accesses = g_array_new(false, false, sizeof(Cell));
    return log;
}

void loop_log_free(LoopLog *log)
{
    if (!log)
        return;
    g_array_unref(log->passes);
    liveness_free(log->liveness);
    g_array_unref(log->machine->accesses);
    machine_free(log->machine);
    g_free(log);
}

/* If every round starts in a state that the trace has met, no run comes to any other node, or to
 * any other cell. What decides that is live, since branches and addresses are. */
static void solve(LoopLog *log)
{
    for (unsigned node = 0; node < log->flow.count; node++) {
        if (!log->has_run[node] && log->flow.nodes[node].instr)
            liveness_note_unreached(log->liveness, node);
    }
    liveness_solve(log->liveness, LIVE_TO_THE_END);
    log->is_solved = true;
}

GArray *loop_log_state(LoopLog *log, const LoopPass *pass, const RoundStart *start)
{
    if (!log->is_solved)
        solve(log);
    return liveness_state(log->liveness, pass->head, start->path);
}

static Position first_position(const Flow *flow, Matrix body)
{
    FOR_EACH_MEMBER (at, body) {
        if (flow->nodes[at].instr->position.source)
            return flow->nodes[at].instr->position;
    }
    return (Position){0};
}

void loop_log_enter(LoopLog *log, unsigned head, Matrix body)
{
    LoopPass pass = {head, first_position(&log->flow, body), log->machine->pool->count,
                     g_array_new(false, false, sizeof(RoundStart)), .outer = log->innermost};
    g_array_set_clear_func(pass.starts, clear_start);
    if (pass.outer != NO_PASS)
        pass.outer_round = loop_log_pass(log, pass.outer)->starts->len - 1;
    log->innermost = log->passes->len;
    g_array_append_val(log->passes, pass);
}

void loop_log_start_round(LoopLog *log, const Trace *trace, Path *path, bool is_cut)
{
    LoopPass *pass = loop_log_pass(log, log->innermost);
    RoundStart start = {path ? path->guard : TERM_FALSE, trace->assumed, trace->steps->len,
                        trace->havocs->len, path ? path_split(path, TERM_FALSE) : NULL};
    g_array_append_val(pass->starts, start);
    pass->is_cut = is_cut;
}

void loop_log_leave(LoopLog *log, const Trace *trace)
{
    LoopPass *pass = loop_log_pass(log, log->innermost);
    pass->end_step = trace->steps->len;
    log->innermost = pass->outer;
}

/* What a clobber overwrites is taken to stay, which can only make more of it live. */
void loop_log_note_run(LoopLog *log, unsigned node, bool made_event)
{
    GArray *accesses = log->machine->accesses;
    log->has_run[node] = true;
    if (made_event)
        liveness_note_event(log->liveness, node);
    for (unsigned i = 0; i < accesses->len && log->flow.nodes[node].instr->kind != INSTR_CLOBBER;
         i++)
        liveness_note_cell(log->liveness, node, &g_array_index(accesses, Cell, i));
    g_array_set_size(accesses, 0);
}
