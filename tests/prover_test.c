/* Z3 and the evaluator each give every operator a meaning, and the gate's proofs need them equal.
 */
#include "program/arithmetic.h"
#include "smt/prover.h"
#include "support.h"

#include <math.h>

enum { SEED = 20, RANDOM_VALUES = 3, PROOF_SECONDS = 600 };

static GArray *awkward_values(GRand *random, unsigned width)
{
    Bits sign = sign_bit_of(width);
    Bits infinity = float_to_bits(INFINITY, MIN(width, 64));
    const Bits magnitudes[] = {0, 1, width, infinity, infinity + 1, sign - 1};
    GArray *values = g_array_new(FALSE, FALSE, sizeof(Bits));
    for (size_t i = 0; i < G_N_ELEMENTS(magnitudes); i++)
        g_array_append_vals(values, (Bits[]){magnitudes[i], magnitudes[i] | sign}, 2);
    for (unsigned i = 0; i < RANDOM_VALUES; i++) {
        Bits value = 0;
        for (unsigned bit = 0; bit < width; bit += 32)
            value = (value << 32 | g_rand_int(random)) & width_mask(width);
        g_array_append_val(values, value);
    }
    return values;
}

/* The pool works out an operation on constants, and leaves one on variables to Z3. */
static void assert_same_meaning(Operator op, unsigned width, const GArray *values)
{
    g_autoptr(TermPool) pool = term_pool_new();
    g_autofree Term *constants = g_new(Term, values->len);
    g_autofree Term *variables = g_new(Term, values->len);
    Term are_fixed = TERM_TRUE;
    Term all_agree = TERM_TRUE;
    for (unsigned i = 0; i < values->len; i++) {
        constants[i] = term_constant(pool, width, g_array_index(values, Bits, i));
        variables[i] = term_variable(pool, width);
        are_fixed = term_and(pool, are_fixed, term_equal(pool, variables[i], constants[i]));
    }
    for (unsigned i = 0; i < values->len; i++) {
        for (unsigned j = 0; j < values->len; j++) {
            Term evaluated = term_binary(pool, op, constants[i], constants[j]);
            Term symbolic = term_binary(pool, op, variables[i], variables[j]);
            assert_true(term_is_constant(pool, evaluated));
            all_agree = term_and(pool, all_agree, term_equal(pool, symbolic, evaluated));
        }
    }
    gint64 deadline = g_get_monotonic_time() + (gint64)PROOF_SECONDS * G_USEC_PER_SEC;
    Term some_differs = term_and(pool, are_fixed, term_not(pool, all_agree));
    if (prover_satisfy(pool, some_differs, deadline, NULL) != PROOF_UNSATISFIABLE)
        fail_msg("operator %d differs at %u bits", op, width);
}

static void the_prover_and_the_evaluator_agree_on_every_binary_operator(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (unsigned width = 16; width <= MAX_WIDTH; width *= 2) {
        g_autoptr(GArray) values = awkward_values(random, width);
        for (Operator op = OP_ADD; op <= OP_FLT; op++) {
            if (width <= 64 || !operator_is_floating(op))
                assert_same_meaning(op, width, values);
        }
    }
}

TEST_SUITE(prover, cmocka_unit_test(the_prover_and_the_evaluator_agree_on_every_binary_operator))
