#include "eval/tasks.h"

enum { TASKS_PER_ALLOCATION = 32 };

/* Compiles the call twice, so that a test of one tile gets code without loops. */
#define WITH_SIDE(tasks, function, ...)                                                            \
    ((tasks)->side == 1 ? function(1, __VA_ARGS__) : function((tasks)->side, __VA_ARGS__))

Tasks tasks_new(Arena *arena, unsigned event_count)
{
    size_t side = MAX(1, (event_count + TILE_SIZE - 1) / TILE_SIZE);
    return (Tasks){arena, side, .clock = ARENA_NEW(arena, Task, 1),
                   .spare = ARENA_NEW(arena, Tile, side * side)};
}

Task *tasks_add(Tasks *tasks, Operation operation, Task *left, Task *right)
{
    size_t bytes = sizeof(Task) + sizeof(Tile) * tasks->side * tasks->side;
    if (tasks->free_count == 0) {
        tasks->free = arena_alloc(tasks->arena, bytes * TASKS_PER_ALLOCATION);
        tasks->free_count = TASKS_PER_ALLOCATION;
    }
    Task *task = (Task *)tasks->free;
    tasks->free += bytes;
    tasks->free_count--;
    tasks->count++;
    task->operation = operation;
    task->left = left;
    task->right = right;
    return task;
}

TILES_INLINE bool run_load(size_t side, Task *task, Tile *spare)
{
    const Load *load = task->detail;
    tiles_load(side, spare, load->relation.always, load->is_set);
    for (unsigned i = 0; i < load->relation.guarded_count; i++) {
        const GuardedEdge *edge = &load->relation.guarded[i];
        if (!candidate_holds(load->candidate, edge->condition, load->bound))
            continue;
        Tile *column = &spare[edge->to / TILE_SIZE];
        uint16_t bit = (uint16_t)(1U << edge->to % TILE_SIZE);
        if (!load->is_set)
            column[edge->from / TILE_SIZE * side].rows[edge->from % TILE_SIZE] |= bit;
        for (size_t row = 0; load->is_set && row < side; row++)
            column[row * side] = tile_or(column[row * side], tile_of_row(bit));
    }
    return tiles_copy(side, task->tiles, spare);
}

static void solve(const Tasks *tasks, const Cycle *cycle);

/* Returns whether the value changed. */
TILES_INLINE bool run_task(size_t side, const Tasks *tasks, Task *task)
{
    Tile *result = task->tiles;
    const Tile *left = task->left->tiles, *right = task->right->tiles;
    switch (task->operation) {
    case TASK_LOAD:
        return run_load(side, task, tasks->spare);
    case TASK_UNION:
        return tiles_union(side, result, left, right);
    case TASK_INTERSECTION:
        return tiles_intersection(side, result, left, right);
    case TASK_DIFFERENCE:
        return tiles_difference(side, result, left, right);
    case TASK_RESTRICTION:
        return tiles_restrict_domain(side, result, left, right);
    case TASK_SEQUENCE:
        return tiles_sequence(side, result, left, right, tasks->spare);
    case TASK_INVERSE:
        return tiles_inverse(side, result, left);
    case TASK_CLOSURE:
        return tiles_closure(side, result, left, tasks->spare);
    case TASK_IDENTITY:
        return tiles_identity(side, result, left);
    case TASK_DOMAIN:
    case TASK_RANGE:
        return tiles_ends(side, result, left, task->operation == TASK_DOMAIN);
    case TASK_SOLUTION:
        return tiles_copy(side, result, left);
    case TASK_SOLVER:
        solve(tasks, task->detail);
        return true;
    default:
        return true;
    }
}

G_NO_INLINE static bool run_on_one_tile(const Tasks *tasks, Task *task)
{
    return run_task(1, tasks, task);
}

G_NO_INLINE static bool run_on_tiles(const Tasks *tasks, Task *task)
{
    return run_task(tasks->side, tasks, task);
}

static bool run(const Tasks *tasks, Task *task)
{
    return tasks->side == 1 ? run_on_one_tile(tasks, task) : run_on_tiles(tasks, task);
}

/* Every operator on a cycle is monotone, so iterating from nothing reaches the least solution. */
static void solve(const Tasks *tasks, const Cycle *cycle)
{
    for (unsigned i = cycle->first_name; i < cycle->count; i++) {
        for (size_t tile = 0; tile < tasks->side * tasks->side; tile++)
            cycle->members[i]->tiles[tile] = tile_of_row(0);
    }
    for (bool is_first = true, goes_on = true; goes_on; is_first = false) {
        goes_on = false;
        for (unsigned i = 0; i < cycle->count; i++) {
            Task *member = cycle->members[i];
            member->has_grown = (is_first || member->left->has_grown || member->right->has_grown) &&
                                run(tasks, member);
            goes_on |= member->has_grown && i >= cycle->first_name;
        }
    }
}

Task *tasks_evaluate(Tasks *tasks, Operation operation, Task *left, Task *right)
{
    Task *task = tasks_add(tasks, operation, left, right);
    run(tasks, task);
    return task;
}

Task *tasks_load(Tasks *tasks, Load load)
{
    Task *task = tasks_add(tasks, TASK_LOAD, tasks->clock, tasks->clock);
    Load *kept = ARENA_NEW(tasks->arena, Load, 1);
    *kept = load;
    task->detail = kept;
    run(tasks, task);
    return task;
}

Task *tasks_solve(Tasks *tasks, const Cycle *cycle, Task *inputs)
{
    Task *task = tasks_add(tasks, TASK_SOLVER, inputs, inputs);
    task->detail = cycle;
    solve(tasks, cycle);
    return task;
}

TILES_INLINE void run_stale(size_t side, const Tasks *tasks, Task *const *list, unsigned count)
{
    uint64_t now = tasks->clock->changed_at;
    for (Task *const *end = list + count; list < end; list++) {
        Task *task = *list;
        if (MAX(task->left->changed_at, task->right->changed_at) <= task->ran_at)
            continue;
        task->ran_at = now;
        task->changed_at = run_task(side, tasks, task) ? now : task->changed_at;
    }
}

void tasks_run(const Tasks *tasks, Task *const *list, unsigned count)
{
    WITH_SIDE(tasks, run_stale, tasks, list, count);
}

bool tasks_is_empty(const Tasks *tasks, const Task *task)
{
    return WITH_SIDE(tasks, tiles_are_empty, task->tiles);
}

bool tasks_are_equal(const Tasks *tasks, const Task *one, const Task *other)
{
    return WITH_SIDE(tasks, tiles_are_equal, one->tiles, other->tiles);
}

bool tasks_pass(const Tasks *tasks, const Check *check, const Task *task)
{
    bool holds = check->kind == CHECK_ACYCLIC
                     ? WITH_SIDE(tasks, tiles_are_acyclic, task->tiles, tasks->spare)
                 : check->kind == CHECK_IRREFLEXIVE
                     ? WITH_SIDE(tasks, tiles_are_irreflexive, task->tiles)
                     : tasks_is_empty(tasks, task);
    return holds != check->is_negated;
}
