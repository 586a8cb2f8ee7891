/* tasks.h: the tasks of a plan, each of which computes one bound of one set or relation, and the
 * running of them. Private to this folder. */
#pragma once

#include "eval/bounds.h"
#include "eval/tiles.h"

typedef enum {
    /* It never runs. */
    TASK_CONSTANT,
    TASK_LOAD,
    TASK_UNION,
    TASK_INTERSECTION,
    TASK_DIFFERENCE,
    /* The rows of `right` that are in the set `left`. */
    TASK_RESTRICTION,
    TASK_SEQUENCE,
    TASK_INVERSE,
    TASK_CLOSURE,
    TASK_IDENTITY,
    TASK_DOMAIN,
    TASK_RANGE,
    /* These two have no value, and count as changed whenever they run. */
    TASK_JOIN,
    TASK_SOLVER,
    /* A copy of `left`, which is a member of the cycle that `right` solves. */
    TASK_SOLUTION,
} Operation;

/* The relation, with those of its guarded edges that belong to that bound of the candidate. */
typedef struct {
    const Candidate *candidate;
    Relation relation;
    Bound bound;
    bool is_set;
} Load;

/* The tasks of a recursion, which only its solver runs: the operators, operands first, and then the
 * recursive names. */
typedef struct {
    unsigned count;
    unsigned first_name;
    struct Task *members[];
} Cycle;

typedef struct Task {
    Operation operation;
    /* For a member of a cycle: whether it changed when the solver last came to it. */
    bool has_grown;
    /* It runs again only if one of these has changed since it ran. */
    struct Task *left;
    struct Task *right;
    uint64_t ran_at;
    uint64_t changed_at;
    /* Its Load or Cycle. */
    const void *detail;
    /* For the owner's use. */
    const void *listed_by;
    Tile tiles[];
} Task;

typedef struct {
    Arena *arena;
    /* In tiles. */
    size_t side;
    unsigned count;
    /* Its `changed_at` is the time, which starts at 0. The owner advances it when the candidate may
     * have changed. Loads have it as their operand. */
    Task *clock;
    Tile *spare;
    char *free;
    unsigned free_count;
} Tasks;

/* All live in `arena`. */
Tasks tasks_new(Arena *arena, unsigned event_count);
/* A new task that is empty, and has not run. All tasks are added at time 0. */
Task *tasks_add(Tasks *tasks, Operation operation, Task *left, Task *right);
/* These three add a task and run it. */
Task *tasks_evaluate(Tasks *tasks, Operation operation, Task *left, Task *right);
Task *tasks_load(Tasks *tasks, Load load);
Task *tasks_solve(Tasks *tasks, const Cycle *cycle, Task *inputs);

/* Brings the tasks up to date. Operands that may change must be listed before their users. */
void tasks_run(const Tasks *tasks, Task *const *list, unsigned count);

bool tasks_is_empty(const Tasks *tasks, const Task *task);
bool tasks_are_equal(const Tasks *tasks, const Task *one, const Task *other);
/* Whether the check holds of the task's value. */
bool tasks_pass(const Tasks *tasks, const Check *check, const Task *task);
