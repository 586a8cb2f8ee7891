/* terms.h: terms as Z3 sees them. A term of width 1 is a formula, and any other a bit-vector. */
#pragma once

#include "smt/solver.h"

typedef struct {
    Solver *solver;
    const TermPool *pool;
    /* By term; NULL until it is asked for. */
    Z3_ast *asts;
    /* Floating-point arithmetic is some unknown function of its operands. That can only add
     * solutions, so it can still prove that there are none. */
    bool abstracts_floats;
} SmtTerms;

SmtTerms *smt_terms_new(Solver *solver, const TermPool *pool, bool abstracts_floats);
void smt_terms_free(SmtTerms *terms);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmtTerms, smt_terms_free)

Z3_ast smt_term(SmtTerms *terms, Term term);
Formula smt_term_has_value(SmtTerms *terms, Term term, Bits value);
/* Copies the variables' values from the solver's model into `values`, by term. */
void smt_terms_read_model(SmtTerms *terms, Bits *values);
