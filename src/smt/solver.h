/* solver.h: one Z3 solver, and formulas that fold their constants. Each thread reuses one context,
 * because making one costs more than a small test. Use a solver on the thread that made it. */
#pragma once

#include "smt/prover.h"

#include <z3.h>

typedef Z3_ast Formula;

typedef enum {
    /* Truth values and bit-vectors, asked many times. */
    LOGIC_INCREMENTAL,
    /* The same, asked once, which lets Z3 simplify first. */
    LOGIC_BIT_VECTORS,
    LOGIC_ANY,
} Logic;

typedef struct {
    Z3_context z3;
    Z3_solver handle;
    Formula yes;
    Formula no;
    /* After a satisfiable check. */
    Z3_model model;
    gint64 limit_set_at;
    gint64 deadline;
    size_t formulas;
} Solver;

Solver *solver_new(Logic logic);
void solver_free(Solver *solver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Solver, solver_free)

/* It has passed MAX_FORMULAS. From then on its formulas are wrong, and every check is undecided. */
bool solver_is_full(const Solver *solver);
/* Full, or past the deadline. */
bool solver_is_spent(const Solver *solver, gint64 deadline);

Formula solver_fresh(Solver *solver);
Z3_ast solver_fresh_vector(Solver *solver, unsigned width);
Formula solver_not(Solver *solver, Formula formula);
Formula solver_and(Solver *solver, Formula left, Formula right);
Formula solver_or(Solver *solver, Formula left, Formula right);
Formula solver_same(Solver *solver, Formula left, Formula right);
/* `formulas` holds Formula. */
Formula solver_any(Solver *solver, const GPtrArray *formulas);

void solver_require(Solver *solver, Formula formula);
void solver_require_if(Solver *solver, Formula premise, Formula conclusion);
/* That both of two premises imply the conclusion. */
void solver_require_if_both(Solver *solver, Formula one, Formula other, Formula conclusion);
/* `assumption` is a fresh formula, or NULL. Undecided also if Z3 runs out of memory. */
ProofResult solver_check(Solver *solver, Formula assumption, gint64 deadline);
/* In the model: a formula's 0 or 1, or a bit-vector's bits. */
Bits solver_value(Solver *solver, Z3_ast ast);
