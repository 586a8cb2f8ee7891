#include "eval/plan.h"

#include "eval/tasks.h"

#include <string.h>

/* The tasks for the two bounds of a value. They are one constant if the first bounds agree: later
 * bounds lie within the first, so nothing can change it. */
typedef struct {
    Task *at[2];
} Value;

typedef struct {
    const Check *check;
    const Task *value;
    /* All under the value that may change, operands first. */
    Task **tasks;
    unsigned task_count;
    /* The last answer, and when it was worked out: 0 if it has not been. */
    bool may_hold;
    uint64_t answered_at;
} Goal;

struct Plan {
    Tasks tasks;
    const Model *model;
    const Candidate *candidate;
    Value empty;
    /* The events executed, and the pairs of them, by Node.is_set. */
    Value executed[2];
    bool all_execute;
    /* By node. A node on a cycle has its tasks in `inside`, and a copy in `values` if something
     * outside uses it. */
    Value *values;
    Value *inside;
    /* By the first node of a cycle: the tasks that solve it. */
    Value *solvers;
    Goal *axioms;
    unsigned axiom_count;
    Goal *flags;
};

static bool is_constant(Value value)
{
    return value.at[LOWER] == value.at[UPPER];
}

static Value make_constant(const Plan *plan, Task *task)
{
    task->operation = TASK_CONSTANT;
    return tasks_is_empty(&plan->tasks, task) ? plan->empty : (Value){{task, task}};
}

static Value settle_if_equal(const Plan *plan, Value value)
{
    return tasks_are_equal(&plan->tasks, value.at[LOWER], value.at[UPPER])
               ? make_constant(plan, value.at[LOWER])
               : value;
}

static Task *right_for(Operation operation, Value right, Bound bound)
{
    return right.at[operation == TASK_DIFFERENCE ? !bound : bound];
}

/* Much of a model is empty in a given test, or follows from the program alone. */
static Value combine(Plan *plan, Operation operation, Value left, Value right)
{
    const Task *empty = plan->empty.at[LOWER];
    if (left.at[LOWER] == empty)
        return operation == TASK_UNION ? right : left;
    if (right.at[LOWER] == empty)
        return operation == TASK_UNION || operation == TASK_DIFFERENCE ? left : right;
    Task *lower =
        tasks_evaluate(&plan->tasks, operation, left.at[LOWER], right_for(operation, right, LOWER));
    if (is_constant(left) && is_constant(right))
        return make_constant(plan, lower);
    Task *upper =
        tasks_evaluate(&plan->tasks, operation, left.at[UPPER], right_for(operation, right, UPPER));
    return settle_if_equal(plan, (Value){{lower, upper}});
}

/* `chosen` is NULL if the program gives the value. */
static Value load(Plan *plan, const Interval *chosen, Relation given, bool is_set)
{
    bool is_fixed = !chosen && given.guarded_count == 0;
    if (is_fixed && matrix_is_empty(given.always))
        return plan->empty;
    Value value;
    for (Bound bound = LOWER; bound <= UPPER; bound++) {
        given.always = chosen ? chosen->at[bound] : given.always;
        value.at[bound] = tasks_load(&plan->tasks, (Load){plan->candidate, given, bound, is_set});
        if (is_fixed)
            return make_constant(plan, value.at[bound]);
    }
    return settle_if_equal(plan, value);
}

static Value compile_node(Plan *plan, const Node *node);

/* Only what some check needs is compiled. */
static Value value_of(Plan *plan, const Node *node)
{
    if (!plan->values[node->id].at[LOWER])
        plan->values[node->id] = compile_node(plan, node);
    return plan->values[node->id];
}

static void narrow_order(Plan *plan, const Node *node)
{
    unsigned size = plan->candidate->graph->event_count;
    const Task *upper = value_of(plan, node->left).at[UPPER];
    Matrix members = set_new(plan->tasks.arena, size);
    for (unsigned event = 0; event < size; event++) {
        if (tiles_have(plan->tasks.side, upper->tiles, 0, event))
            set_add(members, event);
    }
    Matrix order = plan->candidate->orders[node->order].at[UPPER];
    matrix_restrict_domain(order, members, order);
    matrix_restrict_range(order, order, members);
}

static Value compile_leaf(Plan *plan, const Node *node)
{
    if (node->kind == NODE_CHOSEN_ORDER)
        narrow_order(plan, node);
    Value all = load(plan, leaf_chosen(plan->candidate, node),
                     leaf_given(plan->tasks.arena, plan->candidate->graph, node), node->is_set);
    return plan->all_execute ? all
                             : combine(plan, TASK_INTERSECTION, all, plan->executed[node->is_set]);
}

/* An operation of one operand has it twice. */
typedef struct {
    Operation operation;
    const Node *left;
    const Node *right;
} Recipe;

static Recipe recipe_for(const Node *node)
{
    static const Operation operations[] = {
        [NODE_UNION] = TASK_UNION,           [NODE_INTERSECTION] = TASK_INTERSECTION,
        [NODE_DIFFERENCE] = TASK_DIFFERENCE, [NODE_SEQUENCE] = TASK_SEQUENCE,
        [NODE_PRODUCT] = TASK_RESTRICTION,   [NODE_INVERSE] = TASK_INVERSE,
        [NODE_CLOSURE] = TASK_CLOSURE,       [NODE_IDENTITY] = TASK_IDENTITY,
        [NODE_DOMAIN] = TASK_DOMAIN,         [NODE_RANGE] = TASK_RANGE,
        [NODE_RECURSIVE] = TASK_UNION};
    if (node->kind == NODE_SEQUENCE && node->left->kind == NODE_IDENTITY)
        return (Recipe){TASK_RESTRICTION, node->left->left, node->right};
    if (node->kind == NODE_SEQUENCE && node->right->kind == NODE_IDENTITY)
        return (Recipe){TASK_INTERSECTION, node->left, node->right->left};
    return (Recipe){operations[node->kind], node->left, node->right ? node->right : node->left};
}

/* Adds an operand from outside the cycle to those that `inputs` joins. */
static Value operand_of_cycle(Plan *plan, const Node *operand, unsigned begin, Task **inputs,
                              Bound bound)
{
    if (operand->id >= begin)
        return plan->inside[operand->id];
    Value value = value_of(plan, operand);
    if (!is_constant(value))
        *inputs = tasks_add(&plan->tasks, TASK_JOIN, value.at[bound], *inputs);
    return value;
}

static Task *compile_solver(Plan *plan, unsigned begin, unsigned end, Bound bound)
{
    const Node *const *nodes = plan->model->nodes;
    Cycle *cycle = arena_alloc(plan->tasks.arena, sizeof(Cycle) + sizeof(Task *) * (end - begin));
    cycle->count = cycle->first_name = end - begin;
    for (unsigned id = begin; id < end; id++)
        plan->inside[id].at[bound] = tasks_add(&plan->tasks, TASK_CONSTANT, NULL, NULL);
    Task *inputs = plan->empty.at[LOWER];
    for (unsigned id = begin, operators = 0; id < end; id++) {
        Recipe recipe = recipe_for(nodes[id]);
        Bound of_right = bound_of_right(nodes[id], bound);
        Task *task = plan->inside[id].at[bound];
        task->operation = recipe.operation;
        task->left = operand_of_cycle(plan, recipe.left, begin, &inputs, bound).at[bound];
        task->right = operand_of_cycle(plan, recipe.right, begin, &inputs, of_right).at[of_right];
        cycle->members[nodes[id]->kind == NODE_RECURSIVE ? --cycle->first_name : operators++] =
            task;
    }
    return tasks_solve(&plan->tasks, cycle, inputs);
}

static Value compile_member(Plan *plan, const Node *node)
{
    if (!plan->inside) {
        plan->inside = ARENA_NEW(plan->tasks.arena, Value, plan->model->node_count);
        plan->solvers = ARENA_NEW(plan->tasks.arena, Value, plan->model->node_count);
    }
    unsigned begin = node->cycle_begin, end = node->cycle_end;
    Value *solver = &plan->solvers[begin];
    if (!solver->at[LOWER]) {
        Task *lower = compile_solver(plan, begin, end, LOWER);
        bool has_inputs = lower->left->operation != TASK_CONSTANT;
        *solver = (Value){{lower, has_inputs ? compile_solver(plan, begin, end, UPPER) : lower}};
    }
    Value value;
    for (Bound bound = LOWER; bound <= UPPER; bound++) {
        value.at[bound] = tasks_evaluate(&plan->tasks, TASK_SOLUTION,
                                         plan->inside[node->id].at[bound], solver->at[bound]);
        if (is_constant(*solver))
            return make_constant(plan, value.at[bound]);
    }
    return settle_if_equal(plan, value);
}

static bool is_empty(Plan *plan, const Node *node)
{
    return value_of(plan, node).at[LOWER] == plan->empty.at[LOWER];
}

static Value compile_node(Plan *plan, const Node *node)
{
    if (node->cycle_end > 0)
        return compile_member(plan, node);
    if (node_is_leaf(node))
        return compile_leaf(plan, node);
    Recipe recipe = recipe_for(node);
    /* Where one empty operand empties the result, the other is not needed. A leaf is the cheaper
     * one to try. */
    if (recipe.operation != TASK_UNION &&
        ((recipe.operation != TASK_DIFFERENCE && node_is_leaf(recipe.right) &&
          is_empty(plan, recipe.right)) ||
         is_empty(plan, recipe.left)))
        return plan->empty;
    Value left = value_of(plan, recipe.left);
    return combine(plan, recipe.operation, left, value_of(plan, recipe.right));
}

static void list_tasks(Goal *goal, Task *task, Task **list)
{
    if (task->operation == TASK_CONSTANT || task->listed_by == goal)
        return;
    task->listed_by = goal;
    if (task->operation != TASK_SOLUTION)
        list_tasks(goal, task->left, list);
    list_tasks(goal, task->right, list);
    list[goal->task_count++] = task;
}

static void compile_goal(Plan *plan, Goal *goal, const Check *check)
{
    Task *value = value_of(plan, check->node).at[bound_for_check(check)];
    *goal = (Goal){check, value};
    g_autofree Task **list = g_new(Task *, plan->tasks.count);
    list_tasks(goal, value, list);
    goal->tasks = ARENA_NEW(plan->tasks.arena, Task *, goal->task_count);
    memcpy((void *)goal->tasks, (void *)list, sizeof(Task *) * goal->task_count);
}

Plan *plan_new(Arena *arena, const Model *model, const Candidate *candidate)
{
    const Graph *graph = candidate->graph;
    Plan *plan = ARENA_NEW(arena, Plan, 1);
    *plan = (Plan){
        tasks_new(arena, graph->event_count),
        model,
        candidate,
        .all_execute =
            matrix_equal(candidate->executed.at[LOWER], graph->primitives[PRIMITIVE_ALL].always),
        .values = ARENA_NEW(arena, Value, model->node_count),
        .axioms = ARENA_NEW(arena, Goal, model->axiom_count),
        .flags = ARENA_NEW(arena, Goal, model->flag_count),
    };
    plan->empty.at[LOWER] = plan->empty.at[UPPER] =
        tasks_add(&plan->tasks, TASK_CONSTANT, NULL, NULL);
    Value executed = plan->executed[true] = load(plan, &candidate->executed, (Relation){0}, true);
    plan->executed[false] = combine(plan, TASK_RESTRICTION, executed, executed);
    for (unsigned id = 0; model->order_count > 0 && id < model->node_count; id++) {
        if (model->nodes[id]->kind == NODE_CHOSEN_ORDER)
            value_of(plan, model->nodes[id]);
    }
    /* A flag's goal is compiled when it is first asked for, but its first bounds are those of now.
     */
    for (unsigned i = 0; i < model->flag_count; i++)
        value_of(plan, model->flags[i].node);
    for (const Check *axiom = model->axioms; axiom < model->axioms + model->axiom_count; axiom++) {
        const Task *worst = value_of(plan, axiom->node).at[!bound_for_check(axiom)];
        if (!tasks_pass(&plan->tasks, axiom, worst))
            compile_goal(plan, &plan->axioms[plan->axiom_count++], axiom);
    }
    return plan;
}

static bool may_hold(const Plan *plan, Goal *goal)
{
    tasks_run(&plan->tasks, goal->tasks, goal->task_count);
    if (goal->answered_at == 0 || goal->answered_at < goal->value->changed_at) {
        goal->may_hold = tasks_pass(&plan->tasks, goal->check, goal->value);
        goal->answered_at = plan->tasks.clock->changed_at;
    }
    return goal->may_hold;
}

bool plan_may_allow(Plan *plan, const Check *flag)
{
    plan->tasks.clock->changed_at++;
    Goal *raised = flag ? &plan->flags[flag - plan->model->flags] : NULL;
    if (raised && !raised->check)
        compile_goal(plan, raised, flag);
    if (raised && !may_hold(plan, raised))
        return false;
    for (unsigned i = 0; i < plan->axiom_count; i++) {
        if (!may_hold(plan, &plan->axioms[i])) {
            /* The axiom that failed is likely to fail next, so it moves to the front. */
            Goal failed = plan->axioms[i];
            plan->axioms[i] = plan->axioms[0];
            plan->axioms[0] = failed;
            return false;
        }
    }
    return true;
}
