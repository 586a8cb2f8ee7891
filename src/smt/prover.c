#include "smt/prover.h"

#include "smt/terms.h"

static bool uses_floats(const TermPool *pool, Term formula)
{
    g_autofree bool *is_used = g_new0(bool, pool->count);
    is_used[formula] = true;
    term_mark_operands(pool, is_used);
    for (Term term = 0; term <= formula; term++) {
        Operator op = term_node(pool, term)->op;
        if (is_used[term] && operator_is_floating(op) && !operator_is_comparison(op))
            return true;
    }
    return false;
}

static ProofResult attempt(const TermPool *pool, Term formula, Logic logic, bool abstracts_floats,
                           gint64 deadline, Bits *values)
{
    g_autoptr(Solver) solver = solver_new(logic);
    g_autoptr(SmtTerms) terms = smt_terms_new(solver, pool, abstracts_floats);
    solver_require(solver, smt_term(terms, formula));
    ProofResult result = solver_check(solver, NULL, deadline);
    if (result != PROOF_SATISFIABLE)
        return result;
    smt_terms_read_model(terms, values);
    term_evaluate_all(pool, values);
    return values[formula] ? PROOF_SATISFIABLE : PROOF_UNDECIDED;
}

ProofResult prover_satisfy(const TermPool *pool, Term formula, gint64 deadline, Bits *values)
{
    if (formula == TERM_FALSE)
        return PROOF_UNSATISFIABLE;
    g_autofree Bits *own_values = values ? NULL : g_new(Bits, pool->count);
    values = values ? values : own_values;
    if (!uses_floats(pool, formula))
        return attempt(pool, formula, LOGIC_BIT_VECTORS, false, deadline, values);
    ProofResult result = attempt(pool, formula, LOGIC_ANY, true, deadline, values);
    return result != PROOF_UNDECIDED ? result
                                     : attempt(pool, formula, LOGIC_ANY, false, deadline, values);
}

const char *prover_version(void)
{
    return Z3_get_full_version();
}
