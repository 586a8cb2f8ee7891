#include "smt/terms.h"

#include "program/arithmetic.h"

#include <math.h>

typedef Z3_ast (*Binary)(Z3_context, Z3_ast, Z3_ast);
typedef Z3_ast (*Rounded)(Z3_context, Z3_ast, Z3_ast, Z3_ast);

static const Binary on_vectors[] = {
    [OP_ADD] = Z3_mk_bvadd,   [OP_SUB] = Z3_mk_bvsub,   [OP_MUL] = Z3_mk_bvmul,
    [OP_UDIV] = Z3_mk_bvudiv, [OP_SDIV] = Z3_mk_bvsdiv, [OP_UREM] = Z3_mk_bvurem,
    [OP_SREM] = Z3_mk_bvsrem, [OP_AND] = Z3_mk_bvand,   [OP_OR] = Z3_mk_bvor,
    [OP_XOR] = Z3_mk_bvxor,   [OP_SHL] = Z3_mk_bvshl,   [OP_LSHR] = Z3_mk_bvlshr,
    [OP_ASHR] = Z3_mk_bvashr, [OP_EQ] = Z3_mk_eq,       [OP_ULT] = Z3_mk_bvult,
    [OP_SLT] = Z3_mk_bvslt,
};

static const Rounded on_floats[] = {
    [OP_FADD] = Z3_mk_fpa_add,
    [OP_FSUB] = Z3_mk_fpa_sub,
    [OP_FMUL] = Z3_mk_fpa_mul,
    [OP_FDIV] = Z3_mk_fpa_div,
};

SmtTerms *smt_terms_new(Solver *solver, const TermPool *pool, bool abstracts_floats)
{
    SmtTerms *terms = g_new(SmtTerms, 1);
    *terms = (SmtTerms){solver, pool, g_new0(Z3_ast, pool->count), abstracts_floats};
    terms->asts[TERM_FALSE] = solver->no;
    terms->asts[TERM_TRUE] = solver->yes;
    return terms;
}

void smt_terms_free(SmtTerms *terms)
{
    if (terms)
        g_free(terms->asts);
    g_free(terms);
}

static Z3_ast number(Z3_context z3, unsigned width, Bits value)
{
    Z3_sort sort = Z3_mk_bv_sort(z3, width);
    return value <= UINT64_MAX ? Z3_mk_unsigned_int64(z3, (uint64_t)value, sort)
                               : Z3_mk_numeral(z3, bits_digits(value, 10).text, sort);
}

static Z3_ast as_vector(SmtTerms *terms, Term term)
{
    Z3_context z3 = terms->solver->z3;
    Z3_ast ast = smt_term(terms, term);
    return term_width(terms->pool, term) > 1
               ? ast
               : Z3_mk_ite(z3, ast, number(z3, 1, 1), number(z3, 1, 0));
}

static Z3_sort float_sort(Z3_context z3, unsigned width)
{
    return width == 16   ? Z3_mk_fpa_sort_16(z3)
           : width == 32 ? Z3_mk_fpa_sort_32(z3)
                         : Z3_mk_fpa_sort_64(z3);
}

static Z3_ast as_float(SmtTerms *terms, Term term)
{
    Z3_context z3 = terms->solver->z3;
    return Z3_mk_fpa_to_fp_bv(z3, smt_term(terms, term),
                              float_sort(z3, term_width(terms->pool, term)));
}

static Z3_ast magnitude(SmtTerms *terms, Term term)
{
    return Z3_mk_extract(terms->solver->z3, term_width(terms->pool, term) - 2, 0,
                         smt_term(terms, term));
}

static unsigned width_of(Z3_context z3, Z3_ast vector)
{
    return Z3_get_bv_sort_size(z3, Z3_get_sort(z3, vector));
}

static Formula is_nan(Z3_context z3, Z3_ast bits)
{
    unsigned width = width_of(z3, bits);
    return Z3_mk_bvugt(z3, Z3_mk_extract(z3, width - 2, 0, bits),
                       number(z3, width - 1, float_to_bits(INFINITY, width)));
}

/* Numbers are in the order of their signed magnitudes, so a comparison needs only bit-vectors. To
 * negate a magnitude would be shorter, but an adder makes proofs about `fmaximum` very slow. */
static Formula compare_floating(SmtTerms *terms, const TermNode *node)
{
    Solver *solver = terms->solver;
    Z3_context z3 = solver->z3;
    unsigned width = term_width(terms->pool, node->operands[0]);
    Z3_ast bits[2], sizes[2];
    Formula is_negative[2];
    for (unsigned i = 0; i < 2; i++) {
        bits[i] = smt_term(terms, node->operands[i]);
        sizes[i] = magnitude(terms, node->operands[i]);
        is_negative[i] = Z3_mk_bvslt(z3, bits[i], number(z3, width, 0));
    }
    Formula are_zeros = Z3_mk_eq(z3, Z3_mk_bvor(z3, sizes[0], sizes[1]), number(z3, width - 1, 0));
    Formula is_less = Z3_mk_ite(z3, Z3_mk_xor(z3, is_negative[0], is_negative[1]),
                                solver_and(solver, is_negative[0], solver_not(solver, are_zeros)),
                                Z3_mk_ite(z3, is_negative[0], Z3_mk_bvult(z3, sizes[1], sizes[0]),
                                          Z3_mk_bvult(z3, sizes[0], sizes[1])));
    Formula holds =
        node->op == OP_FEQ ? solver_or(solver, are_zeros, Z3_mk_eq(z3, bits[0], bits[1])) : is_less;
    return solver_and(
        solver, solver_not(solver, solver_or(solver, is_nan(z3, bits[0]), is_nan(z3, bits[1]))),
        holds);
}

/* Sorting the operands makes the function commutative where the operator is. IEEE 754 defines
 * subtraction as adding the negation, which is also how some targets do it. */
static Z3_ast apply_abstract(const SmtTerms *terms, Operator op, Z3_ast left, Z3_ast right,
                             unsigned width)
{
    Z3_context z3 = terms->solver->z3;
    if (op == OP_FSUB)
        right = Z3_mk_bvxor(z3, right, number(z3, width, float_to_bits(-0.0, width)));
    op = op == OP_FSUB ? OP_FADD : op;
    Z3_ast operands[] = {left, right};
    if (op == OP_FADD || op == OP_FMUL) {
        Formula is_sorted = Z3_mk_bvult(z3, left, right);
        operands[0] = Z3_mk_ite(z3, is_sorted, left, right);
        operands[1] = Z3_mk_ite(z3, is_sorted, right, left);
    }
    Z3_sort domain[] = {Z3_get_sort(z3, left), Z3_get_sort(z3, right)};
    Z3_func_decl function = Z3_mk_func_decl(z3, Z3_mk_int_symbol(z3, (int)op), operator_arity(op),
                                            domain, Z3_mk_bv_sort(z3, width));
    Formula has_nan = solver_or(terms->solver, is_nan(z3, left), is_nan(z3, right));
    return Z3_mk_ite(z3, has_nan, number(z3, width, float_to_bits(NAN, width)),
                     Z3_mk_app(z3, function, operator_arity(op), operands));
}

/* A conversion treats both signs alike, so only what it does to a magnitude is left open. */
static Z3_ast convert_abstract(const SmtTerms *terms, Z3_ast value, unsigned width)
{
    Z3_context z3 = terms->solver->z3;
    unsigned top = width_of(z3, value) - 1;
    Z3_ast size = Z3_mk_zero_ext(z3, 1, Z3_mk_extract(z3, top - 1, 0, value));
    Z3_ast converted = apply_abstract(terms, OP_FCONVERT, size, size, width);
    return Z3_mk_ite(z3, is_nan(z3, value), converted,
                     Z3_mk_concat(z3, Z3_mk_extract(z3, top, top, value),
                                  Z3_mk_extract(z3, width - 2, 0, converted)));
}

/* Most processors compute on halves as floats. A float has more than twice a half's precision, so
 * for one sum, product or quotient, rounding to a float first changes nothing. */
static Z3_ast abstract_floating(SmtTerms *terms, const TermNode *node)
{
    Z3_ast left = smt_term(terms, node->operands[0]);
    Z3_ast right = smt_term(terms, node->operands[operator_arity(node->op) - 1]);
    if (node->op == OP_FCONVERT)
        return convert_abstract(terms, left, node->width);
    if (node->width != 16)
        return apply_abstract(terms, node->op, left, right, node->width);
    return convert_abstract(terms,
                            apply_abstract(terms, node->op, convert_abstract(terms, left, 32),
                                           convert_abstract(terms, right, 32), 32),
                            16);
}

static Z3_ast translate_floating(SmtTerms *terms, const TermNode *node)
{
    Z3_context z3 = terms->solver->z3;
    if (operator_is_comparison(node->op))
        return compare_floating(terms, node);
    if (terms->abstracts_floats)
        return abstract_floating(terms, node);
    Z3_ast left = as_float(terms, node->operands[0]);
    Z3_ast result =
        node->op == OP_FCONVERT
            ? Z3_mk_fpa_to_fp_float(z3, Z3_mk_fpa_rne(z3), left, float_sort(z3, node->width))
            : on_floats[node->op](z3, Z3_mk_fpa_rne(z3), left, as_float(terms, node->operands[1]));
    /* Z3 leaves the bits of a NaN unspecified. */
    return Z3_mk_ite(z3, Z3_mk_fpa_is_nan(z3, result),
                     number(z3, node->width, float_to_bits(NAN, node->width)),
                     Z3_mk_fpa_to_ieee_bv(z3, result));
}

static Z3_ast translate_on_vectors(SmtTerms *terms, const TermNode *node)
{
    Z3_context z3 = terms->solver->z3;
    Z3_ast left = as_vector(terms, node->operands[0]);
    unsigned added = node->width - term_width(terms->pool, node->operands[0]);
    Z3_ast result = node->op == OP_ZEXT   ? Z3_mk_zero_ext(z3, added, left)
                    : node->op == OP_SEXT ? Z3_mk_sign_ext(z3, added, left)
                    : node->op == OP_TRUNC
                        ? Z3_mk_extract(z3, node->width - 1, 0, left)
                        : on_vectors[node->op](z3, left, as_vector(terms, node->operands[1]));
    return node->width == 1 && !operator_is_comparison(node->op)
               ? Z3_mk_eq(z3, result, number(z3, 1, 1))
               : result;
}

static Z3_ast translate(SmtTerms *terms, const TermNode *node)
{
    Solver *solver = terms->solver;
    if (node->op == OP_CONSTANT)
        return number(solver->z3, node->width, node->value);
    if (node->op == OP_VARIABLE)
        return node->width == 1 ? solver_fresh(solver) : solver_fresh_vector(solver, node->width);
    if (operator_is_floating(node->op))
        return translate_floating(terms, node);

    Z3_ast first = smt_term(terms, node->operands[0]);
    Z3_ast second = smt_term(terms, node->operands[1]);
    if (node->op == OP_SELECT)
        return Z3_mk_ite(solver->z3, first, second, smt_term(terms, node->operands[2]));
    if (node->width == 1 && (node->op == OP_AND || node->op == OP_OR))
        return (node->op == OP_AND ? solver_and : solver_or)(solver, first, second);
    if (node->width == 1 && node->op == OP_XOR)
        return second == solver->yes ? solver_not(solver, first)
                                     : Z3_mk_xor(solver->z3, first, second);
    return translate_on_vectors(terms, node);
}

Z3_ast smt_term(SmtTerms *terms, Term term)
{
    if (!terms->asts[term])
        terms->asts[term] = translate(terms, term_node(terms->pool, term));
    return terms->asts[term];
}

Formula smt_term_has_value(SmtTerms *terms, Term term, Bits value)
{
    Solver *solver = terms->solver;
    const TermNode *node = term_node(terms->pool, term);
    if (node->op == OP_CONSTANT)
        return node->value == value ? solver->yes : solver->no;
    if (node->width == 1)
        return value ? smt_term(terms, term) : solver_not(solver, smt_term(terms, term));
    return Z3_mk_eq(solver->z3, smt_term(terms, term), number(solver->z3, node->width, value));
}

void smt_terms_read_model(SmtTerms *terms, Bits *values)
{
    for (Term term = 0; term < terms->pool->count; term++) {
        if (term_node(terms->pool, term)->op == OP_VARIABLE)
            values[term] = terms->asts[term] ? solver_value(terms->solver, terms->asts[term]) : 0;
    }
}
