#include "synthesis/unknown_execution.h"

#include "smt/checks.h"

typedef struct {
    UnknownExecution *execution;
    const UnknownEvents *events;
    const UnknownProgram *program;
    Solver *solver;
    Decider *decide;
    void *context;
} Builder;

static bool is_write(const Builder *builder, unsigned event)
{
    return builder->events->events[event].kind == EVENT_WRITE;
}

Formula unknown_execution_edge(const UnknownExecution *execution, FormulaTable table, unsigned from,
                               unsigned to)
{
    Formula edge = *formula_at(table, from, to);
    return edge ? edge : execution->events->program->solver->no;
}

static Formula add_decision(const Builder *builder, Decision decision)
{
    GArray *decisions = builder->execution->decisions;
    decision.formula = builder->decide
                           ? builder->decide(builder->context, &decision, decisions->len)
                           : solver_fresh(builder->solver);
    g_array_append_val(decisions, decision);
    return decision.formula;
}

static void add_condition(const Builder *builder, Formula premise, Formula conclusion)
{
    g_ptr_array_add(builder->execution->conditions,
                    solver_or(builder->solver, solver_not(builder->solver, premise), conclusion));
}

/* As in eval/candidate.c, no instruction reads what it writes itself, whatever the model says. */
static void add_sources(const Builder *builder, unsigned read)
{
    static const Node same_instance = {.kind = NODE_PRIMITIVE,
                                       .primitive = PRIMITIVE_SAME_INSTANCE};
    Solver *solver = builder->solver;
    const UnknownEvents *events = builder->events;
    Formula initial = builder->execution->reads_initial[read] =
        add_decision(builder, (Decision){DECISION_INITIAL, read, read, .matters = solver->yes});
    add_condition(builder, initial, events->events[read].exists);
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_ptr_array_add(sources, initial);
    for (unsigned write = 0; write < events->count; write++) {
        Formula loc =
            is_write(builder, write) ? unknown_events_loc(events, write, read) : solver->no;
        Formula *edge = formula_at(builder->execution->rf, write, read);
        if (loc == solver->no || write >= events->first_initial) {
            *edge = solver_and(solver, loc, initial);
            continue;
        }
        *edge =
            add_decision(builder, (Decision){DECISION_SOURCE, write, read, .matters = solver->yes});
        add_condition(builder, *edge, loc);
        add_condition(builder, *edge,
                      solver_not(solver, unknown_events_leaf(events, &same_instance, read, write)));
        for (unsigned i = 0; i < sources->len; i++)
            add_condition(builder, *edge, solver_not(solver, sources->pdata[i]));
        g_ptr_array_add(sources, *edge);
    }
    add_condition(builder, events->events[read].exists, solver_any(solver, sources));
}

/* A strict order on the pairs that `related` has, which is total on them if that is wanted. */
static void add_order(const Builder *builder, FormulaTable table, Decision kind, bool is_total,
                      FormulaTable related)
{
    Solver *solver = builder->solver;
    const UnknownExecution *execution = builder->execution;
    unsigned count = table.size;
    for (kind.from = 0; kind.from < count; kind.from++) {
        for (kind.to = is_total ? kind.from : 0; kind.to < count; kind.to++) {
            kind.matters = unknown_execution_edge(execution, related, kind.from, kind.to);
            if (kind.from == kind.to || kind.matters == solver->no)
                continue;
            Formula is_before = add_decision(builder, kind);
            *formula_at(table, kind.from, kind.to) = solver_and(solver, kind.matters, is_before);
            if (is_total)
                *formula_at(table, kind.to, kind.from) =
                    solver_and(solver, kind.matters, solver_not(solver, is_before));
        }
    }
    for (unsigned first = 0; first < count; first++) {
        for (unsigned second = 0; second < count; second++) {
            for (unsigned third = 0; *formula_at(table, first, second) && third < count; third++) {
                if (*formula_at(table, second, third))
                    add_condition(
                        builder, *formula_at(table, first, second),
                        solver_or(solver, solver_not(solver, *formula_at(table, second, third)),
                                  unknown_execution_edge(execution, table, first, third)));
            }
        }
    }
}

static void add_coherence(const Builder *builder)
{
    const UnknownEvents *events = builder->events;
    UnknownExecution *execution = builder->execution;
    FormulaTable related = formula_table_new(builder->program->arena, events->count);
    for (unsigned from = 0; from < events->first_initial; from++) {
        for (unsigned to = 0; is_write(builder, from) && to < events->first_initial; to++) {
            if (is_write(builder, to))
                *formula_at(related, from, to) = unknown_events_loc(events, from, to);
        }
    }
    add_order(builder, execution->co, (Decision){DECISION_COHERENCE},
              !execution->model->has_partial_coherence, related);
    for (unsigned from = events->first_initial; from < events->count; from++) {
        for (unsigned to = 0; to < events->first_initial; to++) {
            if (is_write(builder, to))
                *formula_at(execution->co, from, to) = unknown_events_loc(events, from, to);
        }
    }
}

static Formula encode_leaf(const void *leaves, const Node *node, unsigned from, unsigned to)
{
    const UnknownExecution *execution = leaves;
    if (node->kind == NODE_EMPTY)
        return execution->events->program->solver->no;
    if (node->kind == NODE_CHOSEN_ORDER)
        return unknown_execution_edge(execution, execution->orders[node->order], from, to);
    if (node->kind == NODE_PRIMITIVE &&
        (node->primitive == PRIMITIVE_RF || node->primitive == PRIMITIVE_CO))
        return unknown_execution_edge(
            execution, node->primitive == PRIMITIVE_RF ? execution->rf : execution->co, from, to);
    return unknown_events_leaf(execution->events, node, from, to);
}

static void add_chosen_order(const Builder *builder, const Node *node)
{
    const UnknownEvent *events = builder->events->events;
    Matrix members = builder->execution->bounds.of[node->left->id].at[UPPER];
    FormulaTable related = formula_table_new(builder->program->arena, builder->events->count);
    FOR_EACH_MEMBER (from, members) {
        FOR_EACH_MEMBER (to, members)
            *formula_at(related, from, to) = solver_and(
                builder->solver, events[MIN(from, to)].exists, events[MAX(from, to)].exists);
    }
    FormulaTable table = builder->execution->orders[node->order] =
        formula_table_new(builder->program->arena, builder->events->count);
    add_order(builder, table, (Decision){DECISION_ORDER, .order = node->order}, true, related);
}

static void bound_leaf(const Builder *builder, const Node *node)
{
    Interval own = builder->execution->bounds.of[node->id];
    if (node->kind == NODE_CHOSEN_ORDER)
        add_chosen_order(builder, node);
    for (unsigned from = 0; from < own.at[UPPER].rows; from++) {
        for (unsigned to = 0; to < builder->events->count; to++) {
            Formula edge = encode_leaf(builder->execution, node, from, to);
            if (edge != builder->solver->no)
                matrix_add(own.at[UPPER], from, to);
            if (edge == builder->solver->yes)
                matrix_add(own.at[LOWER], from, to);
        }
    }
}

static void add_model(const Builder *builder)
{
    UnknownExecution *execution = builder->execution;
    const Model *model = execution->model;
    Arena *arena = builder->program->arena;
    unsigned size = builder->events->count;
    execution->bounds = (Bounds){model, .of = ARENA_NEW(arena, Interval, model->node_count)};
    for (unsigned id = 0; id < model->node_count; id++) {
        for (Bound bound = LOWER; bound <= UPPER; bound++)
            execution->bounds.of[id].at[bound] =
                (model->nodes[id]->is_set ? set_new : matrix_new)(arena, size);
    }
    for (unsigned id = 0; id < model->node_count; id++) {
        const Node *node = model->nodes[id];
        if (node_is_leaf(node)) {
            bound_leaf(builder, node);
        } else if (node->cycle_end == 0 || id == node->cycle_begin) {
            bounds_update(&execution->bounds, node, LOWER);
            bounds_update(&execution->bounds, node, UPPER);
        }
    }
    execution->relations =
        relations_new(arena, builder->solver, &execution->bounds, size, encode_leaf, execution);
}

UnknownExecution *unknown_execution_new(const UnknownEvents *events, Decider *decide, void *context)
{
    const UnknownProgram *program = events->program;
    Arena *arena = program->arena;
    const Model *model = program->space->models[events->side];
    UnknownExecution *execution = ARENA_NEW(arena, UnknownExecution, 1);
    *execution = (UnknownExecution){events,
                                    model,
                                    g_array_new(FALSE, FALSE, sizeof(Decision)),
                                    g_ptr_array_new(),
                                    ARENA_NEW(arena, Formula, events->count),
                                    formula_table_new(arena, events->count),
                                    formula_table_new(arena, events->count),
                                    ARENA_NEW(arena, FormulaTable, model->order_count)};
    Builder builder = {execution, events, program, program->solver, decide, context};
    for (unsigned event = 0; event < events->count; event++) {
        if (events->events[event].kind == EVENT_READ)
            add_sources(&builder, event);
    }
    add_coherence(&builder);
    add_model(&builder);
    for (unsigned i = 0; !decide && i < execution->conditions->len; i++)
        solver_require(program->solver, execution->conditions->pdata[i]);
    return execution;
}

void unknown_execution_free(UnknownExecution *execution)
{
    g_array_unref(execution->decisions);
    g_ptr_array_unref(execution->conditions);
    relations_free(execution->relations);
}

/* The formulas are few enough to be made whatever the deadline. */
static void require_check(UnknownExecution *execution, Check check, bool holds, Formula premise)
{
    check.is_negated ^= !holds;
    checks_require(execution->events->program->solver, execution->relations, &execution->bounds,
                   &check, premise, G_MAXINT64);
}

void unknown_execution_require_allowed(UnknownExecution *execution)
{
    for (unsigned i = 0; i < execution->model->axiom_count; i++)
        require_check(execution, execution->model->axioms[i], true,
                      execution->events->program->solver->yes);
}

static void require_atomic(const UnknownExecution *execution, Formula premise, unsigned read,
                           unsigned write)
{
    Solver *solver = execution->events->program->solver;
    for (unsigned source = 0; source < execution->events->count; source++) {
        Formula reads = solver_and(solver, premise,
                                   unknown_execution_edge(execution, execution->rf, source, read));
        solver_require_if(solver, reads,
                          unknown_execution_edge(execution, execution->co, source, write));
        for (unsigned other = 0; reads != solver->no && other < execution->events->first_initial;
             other++)
            solver_require_if_both(
                solver, reads, unknown_execution_edge(execution, execution->co, source, other),
                solver_not(solver, unknown_execution_edge(execution, execution->co, other, write)));
    }
}

void unknown_execution_require_hidden_updates_atomic(const UnknownExecution *execution)
{
    const UnknownEvents *events = execution->events;
    Solver *solver = events->program->solver;
    for (unsigned write = 0; write < events->first_initial; write++) {
        for (unsigned read = write;
             read-- > 0 && events->events[read].step == events->events[write].step;) {
            Formula is_update =
                solver_and(solver, events->events[write].exists,
                           unknown_events_within_step(events, PRIMITIVE_RMW, read, write));
            Formula is_hidden =
                solver_or(solver, solver_not(solver, unknown_events_shows(events, read)),
                          unknown_events_writes_back(events, write));
            require_atomic(execution, solver_and(solver, is_update, is_hidden), read, write);
        }
    }
}

void unknown_execution_require_no_race(UnknownExecution *execution, Formula premise)
{
    for (unsigned i = 0; i < execution->model->flag_count; i++) {
        if (execution->model->flags[i].is_race)
            require_check(execution, execution->model->flags[i], false, premise);
    }
}

static Formula any_check(UnknownExecution *execution, const Check *checks, unsigned count,
                         bool is_race)
{
    Solver *solver = execution->events->program->solver;
    g_autoptr(GPtrArray) premises = g_ptr_array_new();
    for (const Check *check = checks; check < checks + count; check++) {
        if (is_race && !check->is_race)
            continue;
        g_ptr_array_add(premises, solver_fresh(solver));
        require_check(execution, *check, is_race, premises->pdata[premises->len - 1]);
    }
    return solver_any(solver, premises);
}

Formula unknown_execution_is_forbidden(UnknownExecution *execution, const bool *holds)
{
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(Check));
    for (unsigned i = 0; i < execution->model->axiom_count; i++) {
        if (!holds || !holds[i])
            g_array_append_val(open, execution->model->axioms[i]);
    }
    return any_check(execution, (const Check *)open->data, open->len, false);
}

Formula unknown_execution_has_race(UnknownExecution *execution)
{
    return any_check(execution, execution->model->flags, execution->model->flag_count, true);
}
