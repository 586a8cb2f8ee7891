#include "explore/single_run.h"

#include "explore/run/interpreter.h"

#include <string.h>

/* A thread that does more than this may be spinning on a plain variable. */
enum { MAX_ACTIONS = 1 << 20 };
typedef enum { IN_GLOBAL, IN_LOCAL, MEMORY_KINDS } MemoryKind;

typedef struct {
    unsigned thread;
    /* How many barriers the thread had come to. */
    uint32_t epoch;
    const CodeOp *op;
    CodeLine line;
} Visit;

/* By thread of the team: its visits in any earlier epoch happen before. NULL is all zeroes. */
typedef uint32_t *Clock;

typedef struct {
    Datum value;
    unsigned write_count;
    Visit write;
    /* Of Visit: enough of the reads since then that a write which races with any races with one. */
    GArray *reads;
    /* A read that takes it for read-only, if this has an operation. */
    Visit read_only;
    /* Of a barrier's word: what its threads bring, and the last clock that was added to that. */
    Clock clocks[MEMORY_KINDS];
    Clock joined[MEMORY_KINDS];
} Cell;

typedef struct {
    Interpreter interpreter;
    uint32_t epoch;
    unsigned actions;
    Clock clocks[MEMORY_KINDS];
    /* Only a barrier of the cluster tells a thread that another group has started, or keeps that
     * group from exiting. The action is its last access to one since then, if it has a location. */
    bool has_met_cluster;
    Action remote;
} Runner;

typedef enum { RUN_GOES_ON, RUN_WAITS, RUN_FOUND_FAULT, RUN_GIVES_UP } Progress;

typedef struct {
    const RunOptions *options;
    Registry *registry;
    /* Of Cell, by location. */
    GArray *cells;
    /* The threads that barriers may join are a team. One team is run at a time. */
    ThreadRange team;
    Runner *runners;
    Arena *clocks;
    /* With a fence, a barrier that orders nothing itself may still prevent a race. */
    bool has_fence;
    Finding *finding;
} Run;

static Cell *cell_at(Run *run, const MemoryLocation *location)
{
    if (location->id >= run->cells->len)
        g_array_set_size(run->cells, location->id + 1);
    Cell *cell = &g_array_index(run->cells, Cell, location->id);
    if (!cell->write_count)
        cell->value = location->initial;
    return cell;
}

static void clear_cell(void *cell)
{
    g_clear_pointer(&((Cell *)cell)->reads, g_array_unref);
}

static EventClass class_of(const Run *run, const Action *action)
{
    unsigned count = 0;
    return registry_classes(run->registry, &count)[action->class];
}

static void begin_finding(Run *run, FindingKind kind)
{
    run->finding = g_new(Finding, 1);
    *run->finding = (Finding){kind,
                              NO_INDEX,
                              NO_INDEX,
                              NO_INDEX,
                              .events = g_array_new(false, false, sizeof(FoundEvent)),
                              .threads = g_array_new(false, false, sizeof(FoundThread)),
                              .is_excerpt = true,
                              .is_of_kernel = true};
}

static uint32_t add_thread(const Run *run, unsigned id, Action next)
{
    GArray *threads = run->finding->threads;
    const ThreadIdentity *identity = registry_thread(run->registry, id);
    for (uint32_t i = 0; next.kind == ACTION_READ && !next.op && i < threads->len; i++) {
        if (g_array_index(threads, FoundThread, i).identity == identity)
            return i;
    }
    FoundThread thread = {identity, NULL,    next, g_array_new(false, false, sizeof(StackLine)),
                          NO_INDEX, NO_INDEX};
    g_array_append_val(threads, thread);
    return threads->len - 1;
}

/* A read takes the last write that has been added. `visit` is NULL for the initial write. */
static uint32_t add_event(const Run *run, ActionKind kind, const MemoryLocation *location,
                          const Visit *visit, Datum value)
{
    GArray *events = run->finding->events;
    FoundEvent event = {{kind, .location = location},
                        value,
                        NO_INDEX,
                        NO_INDEX,
                        NO_INDEX,
                        .class = {kind == ACTION_READ ? ROLE_LOAD : ROLE_STORE,
                                  visit ? ORDER_NON_ATOMIC : ORDER_NONE}};
    for (uint32_t i = 0; i < events->len; i++) {
        if (g_array_index(events, FoundEvent, i).action.kind != ACTION_WRITE)
            continue;
        event.source = kind == ACTION_READ ? i : NO_INDEX;
        event.position += kind == ACTION_WRITE;
    }
    if (visit) {
        event.thread = add_thread(run, visit->thread, (Action){ACTION_READ});
        event.action.op = visit->op;
        event.action.line = visit->line;
        event.class.is_volatile = visit->op->flags & CODE_IS_VOLATILE;
    }
    g_array_append_val(events, event);
    return events->len - 1;
}

/* `earlier` is NULL if the access is at fault on its own. */
static Progress report_access(Run *run, FindingKind kind, const Action *action, const Visit *visit,
                              const Visit *earlier)
{
    if (kind == FINDING_RACE && run->has_fence)
        return RUN_GIVES_UP;
    const MemoryLocation *location = action->location;
    const Cell *cell = cell_at(run, location);
    begin_finding(run, kind);
    uint32_t other = add_event(run, ACTION_WRITE, location, NULL, location->initial);
    if (cell->write_count)
        other = add_event(run, ACTION_WRITE, location, &cell->write, cell->value);
    if (earlier && earlier != &cell->write)
        other = add_event(run, ACTION_READ, location, earlier, cell->value);
    uint32_t own = add_event(run, action->kind, location, visit,
                             action->kind == ACTION_READ ? cell->value : action->value);
    run->finding->first = earlier ? other : own;
    run->finding->second = earlier ? own : NO_INDEX;
    return RUN_FOUND_FAULT;
}

static bool is_in_team(const Run *run, const Visit *visit)
{
    return launch_index_of(visit->thread) >= run->team.first;
}

static bool happens_before(const Run *run, const Visit *visit, const Runner *runner,
                           MemoryKind memory)
{
    return visit->thread == runner->interpreter.thread ||
           (is_in_team(run, visit) && runner->clocks[memory] &&
            runner->clocks[memory][launch_index_of(visit->thread) - run->team.first] >
                visit->epoch);
}

/* A read by an earlier team races with every later write, and one that happens before this read
 * races with no write that this one does not. */
static void note_read(const Run *run, Cell *cell, const Visit *visit, const Runner *runner,
                      MemoryKind memory)
{
    if (!cell->reads)
        cell->reads = g_array_new(false, false, sizeof(Visit));
    Visit *last =
        cell->reads->len ? &g_array_index(cell->reads, Visit, cell->reads->len - 1) : NULL;
    if (last && happens_before(run, last, runner, memory))
        *last = *visit;
    else if (!last || is_in_team(run, last))
        g_array_append_vals(cell->reads, visit, 1);
}

static Progress inspect_access(Run *run, Runner *runner, Cell *cell)
{
    const Action *action = &runner->interpreter.action;
    EventClass class = class_of(run, action);
    if (ordering_is_atomic(class.ordering))
        return RUN_GIVES_UP;
    MemoryKind memory = class.marks & MARK_LOCAL ? IN_LOCAL : IN_GLOBAL;
    Visit visit = {runner->interpreter.thread, runner->epoch, action->op, action->line};
    if (cell->write_count && !happens_before(run, &cell->write, runner, memory))
        return report_access(run, FINDING_RACE, action, &visit, &cell->write);
    if (action_is_read_only(action))
        cell->read_only = visit;
    if (cell->read_only.op && (cell->write_count || action->kind == ACTION_WRITE))
        return report_access(run, FINDING_NOT_READ_ONLY, action, &visit,
                             cell->write_count ? &cell->write : &cell->read_only);
    if (action_remote_variable(action, run->options->code->launch, visit.thread)) {
        runner->remote = *action;
        if (!runner->has_met_cluster)
            return report_access(run, FINDING_GROUP_NOT_STARTED, action, &visit, NULL);
    }
    if (action->kind == ACTION_READ) {
        if (action->needs_value && !cell->write_count &&
            cell->value.undefined == width_mask(8 * action->location->bytes))
            return report_access(run, FINDING_UNINITIALISED, action, &visit, NULL);
        note_read(run, cell, &visit, runner, memory);
        return RUN_GOES_ON;
    }
    for (unsigned i = 0; cell->reads && i < cell->reads->len; i++) {
        const Visit *read = &g_array_index(cell->reads, Visit, i);
        if (!happens_before(run, read, runner, memory))
            return report_access(run, FINDING_RACE, action, &visit, read);
    }
    clear_cell(cell);
    cell->write = visit;
    return RUN_GOES_ON;
}

static void synchronise(const Run *run, Runner *runner, Cell *cell)
{
    const Action *action = &runner->interpreter.action;
    if (action->class == CLASS_UNSEEN)
        return;
    if (action->op->scope >= SCOPE_CLUSTER) {
        runner->has_met_cluster = true;
        runner->remote.location = NULL;
    }
    EventClass class = class_of(run, action);
    const bool orders[] = {
        [IN_GLOBAL] = !(class.marks & MARK_NOT_GLOBAL), [IN_LOCAL] = class.marks & MARK_LOCAL};
    runner->epoch += class.role == ROLE_RMW_WRITE;
    for (MemoryKind memory = 0; memory < MEMORY_KINDS && class.ordering != ORDER_MONOTONIC;
         memory++) {
        if (orders[memory] && class.role == ROLE_LOAD)
            runner->clocks[memory] = cell->clocks[memory];
        if (!orders[memory] || class.role != ROLE_RMW_WRITE)
            continue;
        if (!cell->clocks[memory])
            cell->clocks[memory] = ARENA_NEW(run->clocks, uint32_t, run->team.count);
        Clock own = runner->clocks[memory], all = cell->clocks[memory];
        for (unsigned i = 0; own && own != cell->joined[memory] && i < run->team.count; i++)
            all[i] = MAX(all[i], own[i]);
        cell->joined[memory] = own;
        all[runner - run->runners] = runner->epoch;
    }
}

static Progress report_stop(Run *run, const Interpreter *interpreter)
{
    ActionKind kind = interpreter->action.kind;
    if (kind != ACTION_FAILS && kind != ACTION_MISUSES_MEMORY && kind != ACTION_REFUSED)
        return kind == ACTION_FINISHED ? RUN_WAITS : RUN_GIVES_UP;
    begin_finding(run, kind == ACTION_FAILS     ? FINDING_FAILURE
                       : kind == ACTION_REFUSED ? FINDING_REFUSAL
                                                : FINDING_MISUSE);
    run->finding->thread = add_thread(run, interpreter->thread, interpreter->action);
    return RUN_FOUND_FAULT;
}

static Progress take_step(Run *run, Runner *runner)
{
    Interpreter *interpreter = &runner->interpreter;
    const Action *action = &interpreter->action;
    if (action->kind == ACTION_FINISHED && runner->remote.location)
        return report_access(
            run, FINDING_GROUP_EXITED, &runner->remote,
            &(Visit){interpreter->thread, 0, runner->remote.op, runner->remote.line}, NULL);
    if (action_has_stopped(action))
        return report_stop(run, interpreter);
    /* The choices of the thread that starts the grid are of which groups ever start. */
    if (action->kind >= (interpreter->thread ? ACTION_CHOOSE : ACTION_ALLOCATE) ||
        runner->actions == MAX_ACTIONS)
        return RUN_GIVES_UP;
    run->has_fence |= action->kind == ACTION_FENCE;
    Cell *cell = action->location ? cell_at(run, action->location) : NULL;
    if (cell && cell->write_count < action->awaited_writes)
        return RUN_WAITS;
    Progress progress =
        cell && action->purpose == PURPOSE_ACCESS ? inspect_access(run, runner, cell) : RUN_GOES_ON;
    if (progress != RUN_GOES_ON)
        return progress;
    if (cell && action->purpose == PURPOSE_BARRIER)
        synchronise(run, runner, cell);
    if (cell && action->kind == ACTION_WRITE) {
        cell->value = action->value;
        cell->write_count++;
    }
    runner->actions++;
    interpreter->has_answer = true;
    interpreter->answer = cell ? cell->value : (Datum){0};
    interpreter->rounds = 0;
    interpreter_run(interpreter);
    return RUN_GOES_ON;
}

/* Until none of them can go on. */
static Progress run_threads(Run *run, Runner *runners, unsigned count)
{
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        for (Runner *runner = runners; runner < runners + count; runner++) {
            Progress progress;
            while ((progress = take_step(run, runner)) == RUN_GOES_ON)
                has_moved = true;
            if (progress != RUN_WAITS)
                return progress;
        }
        if (g_get_monotonic_time() > run->options->deadline)
            return RUN_GIVES_UP;
    }
    for (unsigned i = 0; i < count && !run->finding; i++) {
        if (runners[i].interpreter.action.kind != ACTION_FINISHED)
            begin_finding(run, FINDING_HANG);
    }
    for (unsigned i = 0; run->finding && i < count; i++)
        add_thread(run, runners[i].interpreter.thread, runners[i].interpreter.action);
    return run->finding ? RUN_FOUND_FAULT : RUN_GOES_ON;
}

static Progress run_team(Run *run)
{
    g_autoptr(Arena) clocks = arena_new();
    g_autofree Runner *runners = g_new0(Runner, run->team.count);
    run->clocks = clocks;
    run->runners = runners;
    for (unsigned i = 0; i < run->team.count; i++) {
        interpreter_init(&runners[i].interpreter, run->options, run->registry);
        interpreter_reset(&runners[i].interpreter, run->team.first + i + 1);
        interpreter_run(&runners[i].interpreter);
    }
    Progress progress = run_threads(run, runners, run->team.count);
    for (unsigned i = 0; i < run->team.count; i++)
        interpreter_clear(&runners[i].interpreter);
    return progress;
}

static Progress run_grid(Run *run)
{
    const Bytecode *code = run->options->code;
    Runner starter = {0};
    interpreter_init(&starter.interpreter, run->options, run->registry);
    interpreter_push(&starter.interpreter, code->process_entry);
    interpreter_run(&starter.interpreter);
    Progress progress = run_threads(run, &starter, 1);
    interpreter_clear(&starter.interpreter);
    unsigned end = launch_range(code->launch, 0, SCOPE_AGENT).count;
    for (unsigned first = 0; first < end && progress == RUN_GOES_ON; first += run->team.count) {
        run->team = launch_range(code->launch, first, code->launch->widest_barrier);
        progress = run_team(run);
    }
    return progress;
}

bool single_run(const RunOptions *options, Registry *registry, Exploration *exploration)
{
    Progress progress;
    do {
        exploration_clear(exploration);
        registry_restart(registry);
        g_autoptr(GArray) cells = g_array_new(false, true, sizeof(Cell));
        g_array_set_clear_func(cells, clear_cell);
        Run run = {options, registry, cells};
        progress = run_grid(&run);
        *exploration = (Exploration){.executions = progress == RUN_GOES_ON, .finding = run.finding};
    } while (registry_is_outdated(registry));
    return progress != RUN_GIVES_UP;
}
