/* LISA tests and the hsa model, beyond the examples in litmus/hsa. */
#include "cases.h"

static void instructions_compute_or_are_refused(void **state)
{
    static const char frame[] = "LISA t\n{ x = 5; 0:r1 = 3; }\nP0;\nCODE\nlocations [0:r0; x;]\n";
    static const CodeCase cases[] = {
        {"mov r0 (add r1 -4);", "r0=-1;"},
        {"mov r0 (xor r1 6); mov r0 (and r0 4);", "r0=4;"},
        {"mov r0 (eq r1 3);", "r0=1;"},
        {"mov r0 x;", "r0=x;"},
        {"mov r2 0; r[] r0 x+r2;", "r0=5;"},
        {"rmw[atomic,scar,system] r0 (add r0 r1) x;", "r0=5; [x]=8;"},
        {"b[] r1 Out; w[] x 1; Out:;", "[x]=5;"},
        {"b[] r2 Out; w[] x 1; Out:;", "[x]=1;"},
        {"b[] Nowhere;", "the label 'Nowhere' is not defined"},
        {"r[atomic,screl,wg] r0 x;", "a load cannot be screl"},
        {"w[atomic,rlx] x 1;", "needs a kind, an order and a scope"},
        {"w[ordinary,rlx,wg] x 1;", "must be [ordinary,rlx,wi]"},
        {"w[atomic,rlx,wg,agent] x 1;", "test:4:17: error: 'agent' conflicts"},
        {"f[scar,agnt];", "did you mean 'agent'"},
        {"f[rlx,wg];", "a fence needs"},
        {"mov r0 (mul r1 2);", "unknown operation 'mul'"},
    };
    assert_cases_in(frame, cases);
}

static void the_scope_tree_places_threads_or_is_refused(void **state)
{
    static const char frame[] = "LISA t\n{}\nP0 | P1;\n"
                                "w[atomic,rlx,wg] x 1 | r[atomic,rlx,wg] r0 x;\n"
                                "scopes: CODE\nexists (1:r0 = 1)\n";
    static const CodeCase cases[] = {
        {"(agent (wg 0) (wg 1))", "Sometimes race"},
        {"(wg P0) (wg P1)", "Sometimes race"},
        {"(system 0 1)", "Sometimes race"},
        {"(agent (wg 0))", "test:5:9: error: the scope tree leaves out P1"},
        {"(wg 0 1 1)", "P1 is in the scope tree twice"},
        {"(wg 0 1 2)", "there is no thread P2"},
        {"(wg (agent 0 1))", "cannot lie inside"},
        {"(wi 0 1)", "holds only one thread"},
        {"(team 0 1)", "unknown scope 'team'"},
        {"(wg 0 1", "expected a thread"},
        {"(wg 0 1))", "closes nothing"},
    };
    assert_cases_in(frame, cases);
    assert_verdict("LISA t\n{}\nP0 | P1;\nw[atomic,rlx,wg] x 1 | r[atomic,rlx,wg] r0 x;\n"
                   "scopes: (gpu (cta (wave 0) (wave 1)))\nexists (1:r0 = 1)\n",
                   NULL, "Sometimes");
}

static void c_release_and_acquire_are_sequentially_consistent_under_hsa(void **state)
{
    static const char test[] = "C SB\n#define T(a, b) (atomic_int *x, atomic_int *y) { \\\n"
                               "  atomic_store_explicit(a, 1, memory_order_release); \\\n"
                               "  int r = atomic_load_explicit(b, memory_order_acquire); }\n"
                               "P0 T(x, y)\nP1 T(y, x)\nexists (0:r=0 /\\ 1:r=0)\n";
    assert_verdict(test, "hsa", "Never");
    assert_verdict(test, "c11", "Sometimes");
}

TEST_SUITE(lisa, cmocka_unit_test(instructions_compute_or_are_refused),
           cmocka_unit_test(the_scope_tree_places_threads_or_is_refused),
           cmocka_unit_test(c_release_and_acquire_are_sequentially_consistent_under_hsa))
