/* The gate on what GCC emits for C. */
#include "gate/driver/c_source.h"
#include "support.h"

static void gcc_is_judged_against_what_clang_makes_of_the_same_c(void **state)
{
    g_autofree char *gcc = g_find_program_in_path("x86_64-linux-gnu-gcc");
    g_autofree char *clang = g_find_program_in_path(default_clang());
    if (!gcc || !clang) {
        g_clear_pointer(&gcc, g_free);
        g_clear_pointer(&clang, g_free);
        skip();
    }
    static const char command[] =
        "gate --max-threads 2 --target x86_64 docs/tutorials/spinlock.c --cc";
    g_autoptr(Run) intact = run_fenceline(NULL, "%s 'x86_64-linux-gnu-gcc -O2 -S'", command);
    assert_contains(intact->out, "5 functions on x86_64: 5 sound");

    g_autoptr(Run) linked = run_fenceline(NULL, "%s 'x86_64-linux-gnu-gcc -O2'", command);
    assert_contains(linked->out, "does --cc lack -S?");

    /* clang is not told of a new number for an ordering. */
    g_autoptr(Run) broken = run_fenceline(
        NULL, "%s 'x86_64-linux-gnu-gcc -O2 -S -w -Wp,-D__ATOMIC_SEQ_CST=0'", command);
    assert_contains(broken->out, "enter: unsound (order)");
    assert_int_equal(broken->status, 1);
}

TEST_SUITE(gcc, cmocka_unit_test(gcc_is_judged_against_what_clang_makes_of_the_same_c))
