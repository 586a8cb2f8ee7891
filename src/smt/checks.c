#include "smt/checks.h"

#include "smt/choices.h"

/* Acyclicity by vertex elimination: removing an event joins each edge into it to each edge out of
 * it, and a cycle shrinks in that way until it is a loop. */
typedef struct {
    Solver *solver;
    Matrix successors;
    Matrix predecessors;
    FormulaTable edges;
    /* The edges that are variables of our own, which more paths may imply. */
    Matrix is_own;
} Elimination;

static void add_path(const Elimination *elimination, unsigned from, unsigned to, Formula path)
{
    Solver *solver = elimination->solver;
    Formula *edge = formula_at(elimination->edges, from, to);
    if (from == to) {
        solver_require(solver, solver_not(solver, path));
    } else if (!*edge || path == solver->yes) {
        *edge = path;
        matrix_add(elimination->successors, from, to);
        matrix_add(elimination->predecessors, to, from);
    } else if (*edge != solver->yes) {
        if (!matrix_has(elimination->is_own, from, to)) {
            Formula earlier = *edge;
            *edge = solver_fresh(solver);
            solver_require_if(solver, earlier, *edge);
            matrix_add(elimination->is_own, from, to);
        }
        solver_require_if(solver, path, *edge);
    }
}

/* SET_END once no edge is left. */
static unsigned cheapest_event(const Elimination *elimination)
{
    unsigned cheapest = SET_END;
    unsigned least = UINT32_MAX;
    for (unsigned event = 0; event < elimination->successors.rows; event++) {
        unsigned cost = matrix_count(matrix_row(elimination->successors, event)) *
                        matrix_count(matrix_row(elimination->predecessors, event));
        if (cost > 0 && cost < least) {
            least = cost;
            cheapest = event;
        }
    }
    return cheapest;
}

static void eliminate(const Elimination *elimination, unsigned event)
{
    Matrix successors = matrix_row(elimination->successors, event);
    Matrix predecessors = matrix_row(elimination->predecessors, event);
    FOR_EACH_MEMBER (from, predecessors) {
        FOR_EACH_MEMBER (to, successors)
            add_path(elimination, from, to,
                     solver_and(elimination->solver, *formula_at(elimination->edges, from, event),
                                *formula_at(elimination->edges, event, to)));
        matrix_remove(elimination->successors, from, event);
    }
    FOR_EACH_MEMBER (to, successors)
        matrix_remove(elimination->predecessors, to, event);
    matrix_clear(successors);
    matrix_clear(predecessors);
}

static bool require_acyclic(Solver *solver, Relations *relations, const Bounds *bounds,
                            const Node *node, gint64 deadline)
{
    g_autoptr(Arena) arena = arena_new();
    Matrix possible = bounds->of[node->id].at[UPPER];
    unsigned size = possible.rows;
    Matrix reaches = matrix_new(arena, size);
    matrix_closure(reaches, possible);
    Elimination elimination = {solver, matrix_new(arena, size), matrix_new(arena, size),
                               formula_table_new(arena, size), matrix_new(arena, size)};
    for (unsigned from = 0; from < size; from++) {
        FOR_EACH_MEMBER (to, matrix_row(possible, from)) {
            if (matrix_has(reaches, to, from))
                add_path(&elimination, from, to,
                         relations_edge(relations, node, from, to, NO_MISSING_EDGE));
            if (solver_is_spent(solver, deadline))
                return false;
        }
    }
    for (unsigned event = cheapest_event(&elimination); event != SET_END;
         event = cheapest_event(&elimination)) {
        if (solver_is_spent(solver, deadline))
            return false;
        eliminate(&elimination, event);
    }
    return true;
}

/* There is a cycle just if some events each have an edge to one of them. Asking for an edge from
 * one of them too loses no cycle, and leaves Z3 fewer sets to try. */
static void require_cycle(Solver *solver, Relations *relations, const Bounds *bounds,
                          const Node *node, Formula premise)
{
    g_autoptr(Arena) arena = arena_new();
    Matrix possible = bounds->of[node->id].at[UPPER];
    unsigned size = possible.rows;
    Matrix reaches = matrix_new(arena, size);
    matrix_closure(reaches, possible);
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    for (unsigned event = 0; event < size; event++)
        g_ptr_array_add(members,
                        matrix_has(reaches, event, event) ? solver_fresh(solver) : solver->no);
    solver_require_if(solver, premise, solver_any(solver, members));
    for (unsigned i = 0; i < 2 * size; i++) {
        unsigned event = i / 2;
        g_autoptr(GPtrArray) edges = g_ptr_array_new();
        FOR_EACH_MEMBER (other, matrix_row(reaches, event)) {
            if (matrix_has(reaches, other, event))
                g_ptr_array_add(edges,
                                solver_and(solver, members->pdata[other],
                                           relations_edge(relations, node, i % 2 ? other : event,
                                                          i % 2 ? event : other, NO_SPARE_EDGE)));
        }
        solver_require_if(solver, members->pdata[event], solver_any(solver, edges));
    }
}

static bool require_edges(Solver *solver, Relations *relations, const Bounds *bounds,
                          const Check *check, Formula premise, gint64 deadline)
{
    Matrix possible = bounds->of[check->node->id].at[UPPER];
    g_autoptr(GPtrArray) edges = g_ptr_array_new();
    for (unsigned from = 0; from < possible.rows; from++) {
        FOR_EACH_MEMBER (to, matrix_row(possible, from)) {
            if (check->kind != CHECK_EMPTY && from != to)
                continue;
            g_ptr_array_add(edges,
                            relations_edge(relations, check->node, from, to,
                                           check->is_negated ? NO_SPARE_EDGE : NO_MISSING_EDGE));
            if (solver_is_spent(solver, deadline))
                return false;
        }
    }
    Formula any = solver_any(solver, edges);
    solver_require_if(solver, premise, check->is_negated ? any : solver_not(solver, any));
    return true;
}

bool checks_require(Solver *solver, Relations *relations, const Bounds *bounds, const Check *check,
                    Formula premise, gint64 deadline)
{
    bool is_closure = check->node->kind == NODE_CLOSURE;
    const Node *steps = is_closure ? check->node->left : check->node;
    bool is_about_cycles =
        check->kind == CHECK_ACYCLIC || (check->kind == CHECK_IRREFLEXIVE && is_closure &&
                                         (check->is_negated || premise == solver->yes));
    bool is_encoded = true;
    if (!is_about_cycles)
        is_encoded = require_edges(solver, relations, bounds, check, premise, deadline);
    else if (check->is_negated)
        require_cycle(solver, relations, bounds, steps, premise);
    else
        is_encoded = require_acyclic(solver, relations, bounds, steps, deadline);
    return is_encoded && relations_define(relations, deadline);
}
