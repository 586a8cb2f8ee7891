/* What the diagrams refute is held against the terms' own evaluation. */
#include "gate/values/decision_diagram.h"
#include "program/arithmetic.h"
#include "suite.h"

#include <math.h>

enum { VARIABLES = 3, FORMULAS = 3000 };

typedef struct {
    TermPool *pool;
    GRand *random;
    unsigned width;
    Term variables[VARIABLES];
    /* Whether products and quotients occur, of which the diagrams know nothing. */
    bool has_opaque;
} Generator;

static unsigned pick(const Generator *generator, unsigned count)
{
    return (unsigned)g_rand_int_range(generator->random, 0, (int)count);
}

static Term random_truth(const Generator *generator, unsigned depth);

static Term random_value(const Generator *generator, unsigned depth)
{
    static const Operator operators[] = {OP_ADD, OP_SUB,  OP_AND,  OP_OR,  OP_XOR,
                                         OP_SHL, OP_LSHR, OP_ASHR, OP_MUL, OP_UREM};
    TermPool *pool = generator->pool;
    unsigned width = generator->width;
    if (depth == 0)
        return pick(generator, 4) ? generator->variables[pick(generator, VARIABLES)]
                                  : term_constant(pool, width, pick(generator, 16));
    Term left = random_value(generator, pick(generator, depth));
    Term right = random_value(generator, pick(generator, depth));
    switch (pick(generator, 6)) {
    case 0:
        return term_select(pool, random_truth(generator, depth - 1), left, right);
    case 1:
        return term_resize(pool, term_resize(pool, left, 1 + pick(generator, width), false), width,
                           pick(generator, 2));
    default:
        return term_binary(pool, operators[pick(generator, generator->has_opaque ? 10 : 8)], left,
                           right);
    }
}

static Term random_truth(const Generator *generator, unsigned depth)
{
    TermPool *pool = generator->pool;
    unsigned shape = pick(generator, depth ? 8 : 3);
    if (shape == 0) {
        Term masked = term_and(pool, random_value(generator, 0),
                               term_constant(pool, generator->width, pick(generator, 16)));
        return term_has_value(pool, masked, pick(generator, 2));
    }
    if (shape < 4) {
        Term left = random_value(generator, depth);
        Term right = random_value(generator, depth);
        return term_binary(pool, OP_EQ + pick(generator, 3), left, right);
    }
    Term left = random_truth(generator, depth - 1);
    Term right = random_truth(generator, depth - 1);
    return shape == 4 ? term_not(pool, term_or(pool, left, right))
                      : term_binary(pool, shape == 5 ? OP_OR : OP_AND, left, right);
}

static bool refutes(const TermPool *pool, Term formula)
{
    g_autofree bool *is_used = g_new0(bool, pool->count);
    g_autofree Term *terms = g_new(Term, pool->count);
    is_used[formula] = true;
    term_mark_operands(pool, is_used);
    unsigned count = 0;
    for (Term term = 0; term <= formula; term++) {
        if (is_used[term])
            terms[count++] = term;
    }
    return decision_diagram_refutes(pool, terms, count);
}

static bool is_satisfiable(const Generator *generator, Term formula)
{
    g_autofree Bits *values = g_new0(Bits, generator->pool->count);
    for (unsigned all = 0; all < 1U << (VARIABLES * generator->width) && !values[formula]; all++) {
        for (unsigned i = 0; i < VARIABLES; i++)
            values[generator->variables[i]] =
                all >> (i * generator->width) & width_mask(generator->width);
        term_evaluate_all(generator->pool, values);
    }
    return values[formula];
}

static void just_the_false_formulas_are_refuted(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned refuted = 0;
    for (unsigned i = 0; i < FORMULAS; i++) {
        g_autoptr(TermPool) pool = term_pool_new();
        Generator generator = {pool, random, 2 + i % 2, .has_opaque = i % 5 == 0};
        for (unsigned j = 0; j < VARIABLES; j++)
            generator.variables[j] = term_variable(pool, generator.width);
        Term formula = random_truth(&generator, 3);
        bool is_refuted = refutes(pool, formula);
        if (is_refuted || !generator.has_opaque)
            assert_int_equal(is_refuted, !is_satisfiable(&generator, formula));
        refuted += is_refuted && formula != TERM_FALSE;
    }
    assert_true(refuted > FORMULAS / 20);
}

static void floats_compare_as_they_evaluate(void **state)
{
    static const double numbers[] = {0.0, -0.0, 1, -1, 2, -2, INFINITY, -INFINITY, NAN, -NAN};
    enum { COUNT = G_N_ELEMENTS(numbers) };
    for (unsigned i = 0; i < 4 * COUNT * COUNT; i++) {
        g_autoptr(TermPool) pool = term_pool_new();
        unsigned width = i % 2 ? 16 : 32;
        Operator op = i / 2 % 2 ? OP_FEQ : OP_FLT;
        Bits values[] = {float_to_bits(numbers[i / 4 % COUNT], width),
                         float_to_bits(numbers[i / 4 / COUNT], width)};
        Term operands[2];
        Term premise = TERM_TRUE;
        for (unsigned j = 0; j < 2; j++) {
            operands[j] = term_variable(pool, width);
            premise = term_and(pool, premise, term_has_value(pool, operands[j], values[j]));
        }
        Term comparison = term_binary(pool, op, operands[0], operands[1]);
        bool holds = operator_apply(op, 1, width, values[0], values[1]);
        assert_int_equal(refutes(pool, term_and(pool, premise, comparison)), !holds);
        assert_int_equal(refutes(pool, term_and(pool, premise, term_not(pool, comparison))), holds);
    }
}

/* A sum of distant bits needs a larger diagram than is allowed. The value 1 satisfies it. */
static void a_diagram_that_grows_too_large_refutes_nothing(void **state)
{
    g_autoptr(TermPool) pool = term_pool_new();
    Term value = term_variable(pool, 64);
    Term sum = value;
    for (unsigned distance = 7; distance < 64; distance += 13)
        sum = term_binary(pool, OP_ADD, sum,
                          term_binary(pool, OP_LSHR, value, term_constant(pool, 64, distance)));
    assert_false(refutes(pool, term_has_value(pool, sum, 1)));
}

TEST_SUITE(decision_diagram, cmocka_unit_test(just_the_false_formulas_are_refuted),
           cmocka_unit_test(floats_compare_as_they_evaluate),
           cmocka_unit_test(a_diagram_that_grows_too_large_refutes_nothing))
