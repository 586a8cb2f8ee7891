#include "eval/plan.h"

/* One bound of one node. */
typedef struct {
    const Node *node;
    Bound bound;
    /* The leaves under it. Leaves may share a bit, which only costs a needless update. */
    uint64_t leaves;
    bool is_stale;
    bool is_plain_leaf;
    /* The last goal that listed it. */
    const void *listed_by;
} Task;

typedef struct {
    const Check *check;
    Task **tasks;
    unsigned task_count;
} Goal;

struct Plan {
    Arena *arena;
    Bounds bounds;
    /* By node: whether its two bounds agreed from the start. */
    bool *is_fixed;
    /* Two for each node. A cycle has those of its first node. */
    Task *tasks;
    Task **leaves;
    unsigned leaf_count;
    Task **inner;
    unsigned inner_count;
    Goal *axioms;
    unsigned axiom_count;
    Goal *flags;
    /* The events executed, as the plain leaves last saw them. */
    Interval executed;
};

static Task *task_for(const Plan *plan, const Node *node, Bound bound)
{
    return &plan->tasks[2 * (node->cycle_end > 0 ? node->cycle_begin : node->id) + bound];
}

/* A sequence with [S] reads S itself. */
static const Node *operand_read(const Node *node, const Node *operand)
{
    bool is_restriction = node->kind == NODE_SEQUENCE && operand->kind == NODE_IDENTITY &&
                          (operand == node->left || node->left->kind != NODE_IDENTITY);
    return is_restriction ? operand->left : operand;
}

static unsigned list_operands(const Plan *plan, const Node *node, Bound bound, Task **operands)
{
    unsigned count = 0;
    const Node *left = operand_read(node, node->left);
    if (!plan->is_fixed[left->id])
        operands[count++] = task_for(plan, left, bound);
    const Node *right = node->right ? node->right : node->left;
    /* In [S];[S] the right is read as a relation. */
    if (right != node->left)
        right = operand_read(node, right);
    if (node->right && !plan->is_fixed[right->id])
        operands[count++] = task_for(plan, right, bound_of_right(node, bound));
    return count;
}

static void mark_needed(const Plan *plan, const Goal *goal)
{
    const Model *model = plan->bounds.model;
    for (unsigned id = model->node_count; id-- > 0;) {
        for (Bound bound = LOWER; bound <= UPPER; bound++) {
            const Node *node = model->nodes[id];
            if (node_is_leaf(node) || task_for(plan, node, bound)->listed_by != goal)
                continue;
            Task *operands[2];
            for (unsigned i = list_operands(plan, node, bound, operands); i-- > 0;)
                operands[i]->listed_by = goal;
        }
    }
}

static void adopt(Plan *plan, Task *task, const Node *node, Bound bound)
{
    task->node = node;
    task->bound = bound;
    if (node_is_leaf(node)) {
        task->leaves = UINT64_C(1) << (plan->leaf_count % WORD_BITS);
        task->is_plain_leaf = bounds_leaf_is_plain(&plan->bounds, node);
        task->is_stale = true;
        plan->leaves[plan->leaf_count++] = task;
        return;
    }
    plan->inner[plan->inner_count++] = task;
    for (unsigned id = node->id; id < MAX(node->cycle_end, node->id + 1); id++) {
        Task *operands[2];
        for (unsigned i = list_operands(plan, plan->bounds.model->nodes[id], bound, operands);
             i-- > 0;)
            task->leaves |= operands[i]->leaves;
    }
}

static void compile(Plan *plan, Goal *goal, const Check *check)
{
    const Model *model = plan->bounds.model;
    *goal = (Goal){
        check, ARENA_NEW(plan->arena, Task *, 2 * (check->node->cycle_end + check->node->id + 1))};
    if (plan->is_fixed[check->node->id])
        return;
    task_for(plan, check->node, bound_for_check(check))->listed_by = goal;
    mark_needed(plan, goal);
    for (unsigned i = 0; i < 2 * model->node_count; i++) {
        Task *task = &plan->tasks[i];
        if (task->listed_by != goal)
            continue;
        if (!task->node)
            adopt(plan, task, model->nodes[i / 2], i % 2);
        if (!node_is_leaf(task->node))
            goal->tasks[goal->task_count++] = task;
    }
}

Plan *plan_new(Arena *arena, const Model *model, const Candidate *candidate)
{
    Plan *plan = ARENA_NEW(arena, Plan, 1);
    *plan = (Plan){
        .arena = arena,
        .bounds = bounds_new(arena, model, candidate),
        .is_fixed = ARENA_NEW(arena, bool, model->node_count),
        .tasks = ARENA_NEW(arena, Task, 2 * model->node_count),
        .leaves = ARENA_NEW(arena, Task *, 2 * model->node_count),
        .inner = ARENA_NEW(arena, Task *, 2 * model->node_count),
        .axioms = ARENA_NEW(arena, Goal, model->axiom_count),
        .flags = ARENA_NEW(arena, Goal, model->flag_count),
        .executed = {{matrix_clone(arena, candidate->executed.at[LOWER]),
                      matrix_clone(arena, candidate->executed.at[UPPER])}},
    };
    for (unsigned id = 0; id < model->node_count; id++)
        plan->is_fixed[id] =
            matrix_equal(plan->bounds.of[id].at[LOWER], plan->bounds.of[id].at[UPPER]);
    for (const Check *axiom = model->axioms; axiom < model->axioms + model->axiom_count; axiom++) {
        if (!bounds_pass(&plan->bounds, axiom, !bound_for_check(axiom)))
            compile(plan, &plan->axioms[plan->axiom_count++], axiom);
    }
    return plan;
}

static void refresh_leaves(const Plan *plan)
{
    bool has_moved[2];
    for (Bound bound = LOWER; bound <= UPPER; bound++) {
        Matrix executed = plan->bounds.candidate->executed.at[bound];
        has_moved[bound] = !matrix_equal(executed, plan->executed.at[bound]);
        if (has_moved[bound])
            matrix_copy(plan->executed.at[bound], executed);
    }
    uint64_t changed = 0;
    for (unsigned i = 0; i < plan->leaf_count; i++) {
        Task *leaf = plan->leaves[i];
        if (leaf->is_plain_leaf && !leaf->is_stale && !has_moved[leaf->bound])
            continue;
        leaf->is_stale = false;
        if (bounds_update_leaf(&plan->bounds, leaf->node, leaf->bound))
            changed |= leaf->leaves;
    }
    for (unsigned i = 0; i < plan->inner_count; i++)
        plan->inner[i]->is_stale |= (plan->inner[i]->leaves & changed) != 0;
}

static bool may_hold(const Plan *plan, const Goal *goal)
{
    for (unsigned i = 0; i < goal->task_count; i++) {
        Task *task = goal->tasks[i];
        if (task->is_stale)
            bounds_update(&plan->bounds, task->node, task->bound);
        task->is_stale = false;
    }
    return bounds_pass(&plan->bounds, goal->check, bound_for_check(goal->check));
}

/* A flag is compiled when first asked for, so that other queries do not keep its leaves fresh. */
static const Goal *goal_of_flag(Plan *plan, const Check *flag)
{
    Goal *goal = &plan->flags[flag - plan->bounds.model->flags];
    if (!goal->check) {
        compile(plan, goal, flag);
        for (unsigned i = 0; i < goal->task_count; i++)
            goal->tasks[i]->is_stale = true;
    }
    return goal;
}

bool plan_may_allow(Plan *plan, const Check *flag)
{
    const Goal *raised = flag ? goal_of_flag(plan, flag) : NULL;
    refresh_leaves(plan);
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
