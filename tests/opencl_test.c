/* OpenCL C tests and the opencl model, beyond the examples in litmus/opencl. */
#include "cases.h"

static void a_scope_must_hold_both_threads(void **state)
{
    static const char frame[] =
        "OPENCL t\nP0@wg 0, dev 0 (global atomic_int *x) { atomic_store(x, 1); }\n"
        "P1@CODE }\nexists (1:r = 1)\n";
    static const CodeCase cases[] = {
        {"wg 1, dev 0 (global atomic_int *x) { int r = atomic_load(x);", "r=1;\nSometimes"},
        {"wg 0, dev 1 (global atomic_int *x) { int r = atomic_load(x);", "Sometimes race"},
        {"wg 0, dev 0 (global atomic_int *x) {\n"
         "int r = atomic_load_explicit(x, memory_order_relaxed, memory_scope_all_svm_devices);",
         "Sometimes race"},
        {"wg 0, dev 0 (global atomic_int *x) {\n"
         "int r = atomic_load_explicit(x, memory_order_relaxed, memory_scope_workgrop);",
         "unknown scope 'workgrop'"},
        {"wg 0, wg 1 () {", "names this scope twice"},
        {"grid 0 () {", "unknown scope 'grid'"},
    };
    assert_cases_in(frame, cases);
    assert_verdict("OPENCL t\nP0@wg 0, dev 0 (global atomic_int *x) { atomic_store(x, 1); }\n"
                   "P1@wg 1, dev 0 (global atomic_int *x) { atomic_store(x, 2); }",
                   NULL, "Always");
}

static void assert_barrier(const char *flags, unsigned workgroup, const char *expected)
{
    g_autofree char *test = g_strdup_printf(
        "OPENCL t\nP0@wg 0, dev 0 (global int *x) { *x = 1; barrier(%s); }\n"
        "P1@wg %u, dev 0 (global int *x) { barrier(%s); int r = *x; }\nexists (1:r = 1)\n",
        flags, workgroup, flags);
    assert_verdict(test, NULL, expected);
}

static void a_barrier_orders_its_regions_within_its_workgroup(void **state)
{
    assert_barrier("CLK_GLOBAL_MEM_FENCE", 0, "Always");
    assert_barrier("CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE", 0, "Always");
    assert_barrier("CLK_LOCAL_MEM_FENCE", 0, "Never race");
    assert_barrier("CLK_GLOBAL_MEM_FENCE", 1, "Never race");
}

TEST_SUITE(opencl, cmocka_unit_test(a_scope_must_hold_both_threads),
           cmocka_unit_test(a_barrier_orders_its_regions_within_its_workgroup))
