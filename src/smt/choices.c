#include "smt/choices.h"

FormulaTable formula_table_new(Arena *arena, unsigned size)
{
    return (FormulaTable){arena, size, ARENA_NEW(arena, Formula *, size)};
}

Formula *formula_at(FormulaTable table, unsigned from, unsigned to)
{
    if (!table.rows[from])
        table.rows[from] = ARENA_NEW(table.arena, Formula, table.size);
    return &table.rows[from][to];
}

static Formula choices_executed(const Choices *choices, unsigned event)
{
    return smt_term(choices->terms, choices->candidate->graph->events[event].guard);
}

static Formula choices_both_executed(const Choices *choices, unsigned one, unsigned other)
{
    return solver_and(choices->terms->solver, choices_executed(choices, one),
                      choices_executed(choices, other));
}

/* That two accesses have one location, given that both happen. */
static Formula meet(const Choices *choices, unsigned one, unsigned other)
{
    if (matrix_has(choices->candidate->graph->primitives[PRIMITIVE_LOC].always, one, other))
        return choices->terms->solver->yes;
    Formula condition = *formula_at(choices->loc, one, other);
    return condition ? condition : choices->terms->solver->no;
}

static bool is_spent(const Choices *choices)
{
    return solver_is_spent(choices->terms->solver, choices->deadline);
}

static Formula supplies(const Choices *choices, unsigned write, Term value)
{
    Solver *solver = choices->terms->solver;
    Z3_ast written = smt_term(choices->terms, choices->candidate->graph->events[write].value);
    return solver_and(solver, choices_executed(choices, write),
                      Z3_mk_eq(solver->z3, written, smt_term(choices->terms, value)));
}

static void encode_sources(const Choices *choices, unsigned read)
{
    Solver *solver = choices->terms->solver;
    const Graph *graph = choices->candidate->graph;
    const Event *event = &graph->events[read];
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    FOR_EACH_MEMBER (write, graph->primitives[PRIMITIVE_WRITES].always) {
        if (!matrix_has(choices->candidate->rf.at[UPPER], write, read) || is_spent(choices))
            continue;
        Formula edge = *formula_at(choices->rf, write, read) = solver_fresh(solver);
        solver_require_if(solver, edge, choices_executed(choices, read));
        solver_require_if(solver, edge, meet(choices, write, read));
        solver_require_if(solver, edge, supplies(choices, write, event->value));
        for (unsigned i = 0; i < sources->len; i++)
            solver_require_if(solver, edge, solver_not(solver, sources->pdata[i]));
        g_ptr_array_add(sources, edge);
    }
    solver_require_if(solver, choices_executed(choices, read), solver_any(solver, sources));
}

static void require_transitive(const Choices *choices, FormulaTable table, Matrix possible)
{
    Solver *solver = choices->terms->solver;
    for (unsigned first = 0; first < possible.rows; first++) {
        FOR_EACH_MEMBER (second, matrix_row(possible, first)) {
            if (is_spent(choices))
                return;
            FOR_EACH_MEMBER (third, matrix_row(possible, second)) {
                Formula shortcut = *formula_at(table, first, third);
                solver_require_if(solver,
                                  solver_and(solver, *formula_at(table, first, second),
                                             *formula_at(table, second, third)),
                                  shortcut ? shortcut : solver->no);
            }
        }
    }
}

static FormulaTable encode_order(Arena *arena, const Choices *choices, Interval order,
                                 bool is_total, bool is_coherence)
{
    Solver *solver = choices->terms->solver;
    Matrix possible = order.at[UPPER];
    FormulaTable table = formula_table_new(arena, possible.rows);
    for (unsigned from = 0; from < possible.rows && !is_spent(choices); from++) {
        FOR_EACH_MEMBER (to, matrix_row(possible, from)) {
            Formula opposite = *formula_at(table, to, from);
            bool is_forced = matrix_has(order.at[LOWER], from, to) ||
                             (is_coherence && from < choices->candidate->graph->location_count) ||
                             (is_total && !matrix_has(possible, to, from));
            Formula is_chosen = is_forced              ? solver->yes
                                : is_total && opposite ? solver_not(solver, opposite)
                                                       : solver_fresh(solver);
            if (is_coherence)
                is_chosen = solver_and(solver, is_chosen, meet(choices, from, to));
            *formula_at(table, from, to) =
                solver_and(solver, choices_both_executed(choices, from, to), is_chosen);
        }
    }
    require_transitive(choices, table, possible);
    return table;
}

static void encode_final_value(const Choices *choices, unsigned initial)
{
    Solver *solver = choices->terms->solver;
    const Location *location = &choices->candidate->graph->locations[initial];
    g_autoptr(GPtrArray) finals = g_ptr_array_new();
    FOR_EACH_MEMBER (write, location->writes) {
        if (is_spent(choices))
            return;
        Formula is_final = solver_and(solver, meet(choices, initial, write),
                                      supplies(choices, write, location->final_value));
        FOR_EACH_MEMBER (later, matrix_row(choices->candidate->co.at[UPPER], write))
            is_final = solver_and(solver, is_final,
                                  solver_not(solver, *formula_at(choices->co, write, later)));
        g_ptr_array_add(finals, is_final);
    }
    solver_require(solver, solver_any(solver, finals));
}

/* The thread's first write that always happens, or NO_EVENT. */
static unsigned certain_write(const Graph *graph, unsigned thread)
{
    FOR_EACH_MEMBER (write, graph->primitives[PRIMITIVE_WRITES].always) {
        if (graph->events[write].thread == thread && graph->events[write].guard == TERM_TRUE)
            return write;
    }
    return NO_EVENT;
}

/* Twins can swap places unnoticed, so every execution has a like one in which they make a write
 * that they all make in the order of their numbers. */
static void order_twins(const Choices *choices)
{
    const Graph *graph = choices->candidate->graph;
    Solver *solver = choices->terms->solver;
    for (unsigned later = 0; later < graph->program->threads->len; later++) {
        for (unsigned earlier = graph->twin[later]; earlier < later; earlier++) {
            unsigned one = certain_write(graph, earlier);
            unsigned other = certain_write(graph, later);
            if (graph->twin[earlier] == graph->twin[later] && one != NO_EVENT &&
                other != NO_EVENT && *formula_at(choices->co, other, one))
                solver_require(solver, solver_not(solver, *formula_at(choices->co, other, one)));
        }
    }
}

Choices choices_encode(Arena *arena, SmtTerms *terms, const Candidate *candidate,
                       bool has_partial_coherence, gint64 deadline)
{
    const Graph *graph = candidate->graph;
    Choices choices = {candidate,
                       terms,
                       formula_table_new(arena, graph->event_count),
                       .orders = ARENA_NEW(arena, FormulaTable, candidate->order_count),
                       .loc = formula_table_new(arena, graph->event_count),
                       .deadline = deadline};
    const Relation *loc = &graph->primitives[PRIMITIVE_LOC];
    for (const GuardedEdge *edge = loc->guarded; edge < loc->guarded + loc->guarded_count; edge++)
        *formula_at(choices.loc, edge->from, edge->to) = smt_term(terms, edge->condition);
    FOR_EACH_MEMBER (read, graph->primitives[PRIMITIVE_READS].always)
        encode_sources(&choices, read);
    choices.co = encode_order(arena, &choices, candidate->co, !has_partial_coherence, true);
    order_twins(&choices);
    for (unsigned i = 0; i < candidate->order_count; i++)
        choices.orders[i] = encode_order(arena, &choices, candidate->orders[i], true, false);
    for (unsigned i = 0; i < graph->location_count; i++) {
        if (graph->locations[i].final_value != TERM_FALSE)
            encode_final_value(&choices, i);
    }
    return choices;
}

Formula choices_encode_leaf(const void *leaves, const Node *node, unsigned from, unsigned to)
{
    const Choices *choices = leaves;
    const Graph *graph = choices->candidate->graph;
    Solver *solver = choices->terms->solver;
    if (node->kind == NODE_CHOSEN_ORDER)
        return *formula_at(choices->orders[node->order], from, to);
    if (node->kind == NODE_TAG)
        return solver_and(
            solver, choices_executed(choices, to),
            smt_term(choices->terms, event_tag_condition(&graph->events[to], node->tag)));
    if (node->primitive == PRIMITIVE_RF || node->primitive == PRIMITIVE_CO)
        return *formula_at(node->primitive == PRIMITIVE_RF ? choices->rf : choices->co, from, to);
    if (node->is_set)
        return choices_executed(choices, to);

    const Relation *relation = &graph->primitives[node->primitive];
    Formula holds = matrix_has(relation->always, from, to) ? solver->yes : solver->no;
    for (unsigned i = 0; i < relation->guarded_count; i++) {
        const GuardedEdge *edge = &relation->guarded[i];
        if (edge->from == from && edge->to == to)
            holds = solver_or(solver, holds, smt_term(choices->terms, edge->condition));
    }
    return solver_and(solver, holds, choices_both_executed(choices, from, to));
}

static void read_relation(Solver *solver, FormulaTable table, Matrix possible, Matrix result)
{
    matrix_clear(result);
    for (unsigned from = 0; from < possible.rows; from++) {
        FOR_EACH_MEMBER (to, matrix_row(possible, from)) {
            if (solver_value(solver, *formula_at(table, from, to)))
                matrix_add(result, from, to);
        }
    }
}

void choices_read_model(const Choices *choices, Execution *execution)
{
    Solver *solver = choices->terms->solver;
    const Candidate *candidate = choices->candidate;
    smt_terms_read_model(choices->terms, execution->values);
    read_relation(solver, choices->rf, candidate->rf.at[UPPER], execution->rf);
    read_relation(solver, choices->co, candidate->co.at[UPPER], execution->co);
    for (unsigned i = 0; i < candidate->order_count; i++)
        read_relation(solver, choices->orders[i], candidate->orders[i].at[UPPER],
                      execution->orders[i]);
    execution_complete(execution);
}
