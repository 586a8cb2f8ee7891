/* loop_test.c: waits, counted loops and hangs. */
#include "support.h"

#include "check/test.h"

enum { UNROLL = 2, TIMEOUT_SECONDS = 600 };

typedef struct {
    const char *text;
    const char *model;
    /* The status, then "race", "hangs" and "unfinished" where they hold. */
    const char *expected;
} LoopCase;

static char *verdict_of(const Test *test, const char *model, Engine engine, bool finds_hangs)
{
    g_autoptr(GError) error = NULL;
    CheckOptions options = {engine, UNROLL, TIMEOUT_SECONDS, .finds_hangs = finds_hangs};
    g_autoptr(Outcomes) outcomes = test_check(test, shared_models(), model, &options, &error);
    assert_no_error(error);
    return g_strconcat(outcomes_status_name(outcomes->status), outcomes->has_race ? " race" : "",
                       outcomes->hang ? " hangs" : "", outcomes->can_finish ? "" : " unfinished",
                       NULL);
}

static void assert_loop_cases(const LoopCase *cases, size_t count)
{
    for (const LoopCase *each = cases; each < cases + count; each++) {
        g_autoptr(Source) source = source_from_text("test", each->text);
        g_autoptr(GError) error = NULL;
        g_autoptr(Test) test = test_new(source, &error);
        assert_no_error(error);
        for (Engine engine = ENGINE_SMT; engine <= ENGINE_DIRECT; engine++) {
            g_autofree char *found = verdict_of(test, each->model, engine, true);
            if (!g_str_equal(found, each->expected))
                fail_msg("%s\nengine %d: %s, not %s", each->text, engine, found, each->expected);
        }
        g_autoptr(GString) unasked = g_string_new(each->expected);
        g_string_replace(unasked, " hangs", "", 1);
        g_autofree char *found = verdict_of(test, each->model, ENGINE_AUTO, false);
        assert_string_equal(found, unasked->str);
    }
}

#define C_TEST(first, second)                                                                      \
    "C t\natomic_int x, y; int d;\n"                                                               \
    "#define LOAD(v) atomic_load_explicit(&v, memory_order_relaxed)\n"                             \
    "#define STORE(v, n) atomic_store_explicit(&v, n, memory_order_relaxed)\n"                     \
    "void P0(void) { int r = 0; " first " }\nvoid P1(void) { int r = 0; " second " }\n"            \
    "exists (0:r=9 /\\ 1:r=9)\n"
#define BOTH(code) C_TEST(code, code)

static void a_loop_whose_failed_round_changes_nothing_is_complete(void **state)
{
    static const LoopCase cases[] = {
        {C_TEST("while (!x) {}", "x = 1;"), NULL, "complete"},
        {C_TEST("r = x; while (r != 4) r = x;", "x = 1; x = 2; x = 3; x = 4;"), NULL, "complete"},
        {C_TEST("int spins = 0; while (!x) spins++;", "x = 1;"), NULL, "complete"},
        {C_TEST("while (!atomic_fetch_add(&x, 0)) {}", "x = 1;"), NULL, "complete"},
        {C_TEST("do y = 1; while (!x);", "while (!y) {} x = 1;"), NULL, "complete"},
        {BOTH("while (atomic_exchange(&x, 1)) {} d++; x = 0;"), NULL, "complete"},
        {BOTH("do { while (x) {} } while (atomic_exchange(&x, 1)); d++; x = 0;"), NULL, "complete"},
        {BOTH("do r = 0; while (!atomic_compare_exchange_weak(&x, &r, 1)); d++; x = 0;"), NULL,
         "complete"},
        {"AArch64 t\n{ 0:X1=x; 1:X1=x; 0:X2=1; 1:X2=1; }\nP0 | P1;\nA: | B:;\n"
         "LDAXR W0,[X1] | LDAXR W0,[X1];\nCBNZ W0,A | CBNZ W0,B;\n"
         "STXR W3,W2,[X1] | STXR W3,W2,[X1];\nCBNZ W3,A | CBNZ W3,B;\n"
         "STLR WZR,[X1] | STLR WZR,[X1];\nexists (x=1)\n",
         NULL, "complete"},
        /* As clang writes it without optimising: the last value read stays in a dead variable. */
        {"@x = global i32 0\ndefine void @P0() {\n  %t = alloca i32\n  br label %top\ntop:\n"
         "  %v = load atomic i32, ptr @x acquire, align 4\n  store i32 %v, ptr %t\n"
         "  %w = load i32, ptr %t\n  %c = icmp eq i32 %w, 3\n  br i1 %c, label %end, label %top\n"
         "end:\n  ret void\n}\ndefine void @P1() {\n  store atomic i32 1, ptr @x release, align 4\n"
         "  store atomic i32 2, ptr @x release, align 4\n"
         "  store atomic i32 3, ptr @x release, align 4\n  ret void\n}\n",
         NULL, "complete"},
    };
    assert_loop_cases(cases, G_N_ELEMENTS(cases));
}

static void a_loop_that_changes_something_is_bounded(void **state)
{
    static const LoopCase cases[] = {
        {C_TEST("while (!x) r++;", "x = 1;"), NULL, "bounded"},
        {C_TEST("int n[1] = {0}; while (!x) n[0]++; y = n[0];", "x = 1;"), NULL, "bounded"},
        {C_TEST("while (!x) atomic_fetch_add(&y, 1);", "x = 1;"), NULL, "bounded"},
        /* The other thread can tell how often the same value is stored. */
        {C_TEST("while (!x) y = 1;", "y = 0; r = y; y = 0; r += y; x = 1;"), NULL, "bounded"},
        /* Only load buffering lets a round read 1, and a thread that is cut never stores to y. */
        {"AArch64 t\n{ 0:X1=x; 0:X2=y; 0:X3=z; 1:X1=x; 1:X2=y; 1:X3=z; 0:X6=1; 1:X6=1; }\n"
         "P0 | P1;\nA: | STR W6,[X3];\nLDR W0,[X1] | LDR W0,[X2];\nADD W5,W5,W0 | STR W0,[X1];\n"
         "LDR W4,[X3] | ;\nCBZ W4,A | ;\nSTR W6,[X2] | ;\nexists (0:X5=5)\n",
         NULL, "bounded"},
        {C_TEST("while (LOAD(x) == 1) r++; STORE(y, 1);", "r = LOAD(y); STORE(x, r); STORE(x, 2);"),
         "opencl", "bounded"},
        /* An update is atomic only within its scope, so this one can undo the other's store. */
        {"PTX t\n{ x=1; }\nP0@cta 0,gpu 0 | P1@cta 1,gpu 0;\nA: | st.relaxed.cta x, 0;\n"
         "atom.relaxed.cta.exch r0, x, 1 | ;\nbne r0, 0, A | ;\nexists (x == 0)\n",
         NULL, "bounded hangs"},
        {"OPENCL t\n{}\nP0@wg 0, dev 0 (global atomic_int *x, global int *y) {\n"
         "  int n = 0; while (!atomic_load(x)) n++; *y = n; barrier(CLK_GLOBAL_MEM_FENCE); }\n"
         "P1@wg 0, dev 0 (global atomic_int *x) {\n"
         "  atomic_store(x, 1); barrier(CLK_GLOBAL_MEM_FENCE); }\nexists (y = 4)\n",
         NULL, "bounded"},
    };
    assert_loop_cases(cases, G_N_ELEMENTS(cases));
}

static void a_race_in_a_failed_round_is_found(void **state)
{
    static const LoopCase cases[] = {
        {C_TEST("while (!x) { int seen = d; } STORE(y, 1);", "x = 1; if (LOAD(y)) d = 1;"), NULL,
         "complete race"},
    };
    assert_loop_cases(cases, G_N_ELEMENTS(cases));
}

static void a_counted_loop_runs_to_its_end(void **state)
{
    assert_check_says(C_TEST("for (int i = 0; i < 5000; i++) r += 2;", ""), NULL,
                      "0:r=10000; 1:r=0;\nNever");
    static const LoopCase cases[] = {
        {C_TEST("for (int i = 0; i < 70; i++) atomic_thread_fence(memory_order_release);", ""),
         NULL, "complete"},
        {C_TEST("for (r = 0; r < 9; r++) if (x) break;", "x = 1;"), NULL, "complete"},
        {C_TEST("for (r = 0; r < 900; r++) if (x) break;", "x = 1;"), NULL, "bounded"},
        /* Each loop is within the limit on events, but not both, nor one with the initial writes.
         */
        {BOTH("for (r = 0; r < 600; r++) x = r;"), NULL, "bounded unfinished"},
        {C_TEST("for (r = 0; r < 1024; r++) x = r;", ""), NULL, "bounded unfinished"},
        {C_TEST("for (r = 1; r; r++) {}", ""), NULL, "bounded unfinished"},
        {C_TEST("for (;;) atomic_fetch_add(&x, 1);", ""), NULL, "bounded unfinished"},
    };
    assert_loop_cases(cases, G_N_ELEMENTS(cases));
}

static void a_wait_hangs_if_the_last_write_keeps_it_waiting(void **state)
{
    static const LoopCase cases[] = {
        {C_TEST("for (;;) {}", ""), NULL, "complete hangs unfinished"},
        {BOTH("while (atomic_exchange(&x, 1)) {}"), NULL, "complete hangs unfinished"},
        {C_TEST("while (!x) {}", "x = 1; x = 0;"), NULL, "complete hangs"},
        {C_TEST("while (!x) r++;", "x = 1; x = 0;"), NULL, "bounded hangs"},
        {C_TEST("while (!x) if (++r == 99) y = 1;", "while (!y) {} x = 1;"), NULL,
         "bounded unfinished"},
        {"OPENCL t\n{}\nP0@wg 0, dev 0 (global int *x) { while (!*x) {} }\n"
         "P1@wg 0, dev 0 (global int *x) { *x = 1; }\nexists (x = 1)\n",
         NULL, "complete race hangs unfinished"},
        {C_TEST("x = 1; while (y) {} x = 0;", "y = 1; while (x) {} y = 0;"), NULL,
         "complete hangs"},
        {C_TEST("STORE(x, 1); y = 1; while (LOAD(x)) {}", "while (!y) {} STORE(x, 0);"), NULL,
         "complete"},
        {C_TEST("STORE(x, 1); STORE(y, 1); while (LOAD(x)) {}", "while (!y) {} STORE(x, 0);"), NULL,
         "complete hangs"},
        {C_TEST("STORE(x, 1); STORE(y, 1); while (LOAD(x)) {}", "while (!y) {} STORE(x, 0);"), "sc",
         "complete"},
    };
    assert_loop_cases(cases, G_N_ELEMENTS(cases));
}

static void loops_that_write_can_keep_each_other_going(void **state)
{
    static const LoopCase cases[] = {
        {C_TEST("while (atomic_exchange(&x, 1) != 1) {}", "while (atomic_exchange(&x, 2) != 2) {}"),
         NULL, "bounded hangs"},
        /* These two are never at the tops of their loops together. */
        {C_TEST("do x = 1; while (x != 1);", "do x = 2; while (x != 2);"), NULL, "bounded hangs"},
        /* Each sees the other's flag raised, lowers its own, and tries again. */
        {C_TEST("for (;;) { x = 1; if (!y) break; x = 0; } x = 0;",
                "for (;;) { y = 1; if (!x) break; y = 0; } y = 0;"),
         "sc", "bounded hangs"},
        /* Memory differs after each round, so no round can be repeated. */
        {C_TEST("while (atomic_fetch_add(&x, 1) < 9) {}", ""), NULL, "bounded unfinished"},
    };
    assert_loop_cases(cases, G_N_ELEMENTS(cases));
}

#define BARRIERS(first, second)                                                                    \
    "OPENCL t\n{}\n#define B barrier(CLK_GLOBAL_MEM_FENCE);\n"                                     \
    "P0@wg 0, dev 0 (global atomic_int *x) { " first " }\n"                                        \
    "P1@wg 0, dev 0 (global atomic_int *x) { " second " }\nexists (x = 4)\n"

static void a_barrier_that_a_thread_never_reaches_hangs(void **state)
{
    static const LoopCase cases[] = {
        {BARRIERS("B B", "B B"), NULL, "complete"},
        {BARRIERS("B B", "B"), NULL, "complete hangs unfinished"},
        {BARRIERS("if (atomic_load(x)) B", "atomic_store(x, 1); B"), NULL, "complete hangs"},
        {BARRIERS("while (!atomic_load(x)) {} B", "atomic_store(x, 1); B"), NULL, "complete"},
        {BARRIERS("while (!atomic_load(x)) {} B", "B atomic_store(x, 1);"), NULL,
         "complete hangs unfinished"},
    };
    assert_loop_cases(cases, G_N_ELEMENTS(cases));
}

static void the_commands_say_what_hangs_and_what_is_undecided(void **state)
{
    static const struct {
        const char *arguments;
        int status;
        const char *says;
    } cases[] = {
        {"check held.litmus", 3, "no execution finishes"},
        {"check expects.litmus", 3, "no execution finishes"},
        {"sweep held.litmus", 3, "as written can hang: P"},
        {"check --progress fair missed.litmus", 1, "P0 spins for ever at line 5, repeating R x=0"},
        {"check --progress fair --json missed.litmus", 1,
         "\"hangs\":true,\"hang\":[{\"thread\":0,\"kind\":\"loop\",\"line\":5}]"},
        {"check --progress fair --json wait.litmus", 0, "\"hangs\":false"},
        {"check --progress obe wait.litmus", 1, "repeating R x=0; P1 never starts"},
        {"check --progress hsa wait.litmus", 1, "P0 spins for ever"},
        {"check --progress hsa follows.litmus", 0, "No hang"},
        {"check --progress obe follows.litmus", 1, "P0 never starts"},
        {"check --progress obe lock.litmus", 0, "No hang"},
        {"check --progress hsa lock.litmus", 1, "P1 is suspended for ever at line"},
        {"check --progress hsa --json lock.litmus", 1, "\"kind\":\"suspended\""},
        {"check --progress ob wait.litmus", 2, "did you mean 'obe'"},
        {"check count.litmus", 0, "can run past --unroll 2"},
        {"check count.litmus", 0, "Loop No"},
        {"check --progress fair count.litmus", 3, "No hang within the unroll bound"},
        {"sweep --weakest long.litmus", 3, "No choice is known to be safe"},
    };
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "held.litmus", BOTH("while (atomic_exchange(&x, 1)) {}"));
    scratch_write(scratch, "expects.litmus", BOTH("while (!x) {}") "// expect: rc11 Always\n");
    scratch_write(scratch, "missed.litmus", C_TEST("while (!x) {}", "x = 1; x = 0;"));
    scratch_write(scratch, "wait.litmus", C_TEST("while (!x) {}", "x = 1;"));
    scratch_write(scratch, "follows.litmus", C_TEST("x = 1;", "while (!x) {}"));
    scratch_write(scratch, "lock.litmus", BOTH("while (atomic_exchange(&x, 1)) {} x = 0;"));
    scratch_write(scratch, "count.litmus", C_TEST("while (!x) r++;", "x = 1;"));
    scratch_write(scratch, "long.litmus", C_TEST("while (atomic_fetch_add(&x, 1) < 9) {}", ""));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Run) run = run_fenceline(scratch->path, "%s", cases[i].arguments);
        g_autofree char *all = g_strconcat(run->out, run->err, NULL);
        assert_contains(all, cases[i].says);
        assert_int_equal(run->status, cases[i].status);
    }
}

/* With a relaxed link the lock keeps its count, and so looked safe, but can lose the hand-over. */
static void a_sweep_recommends_no_choice_that_hangs(void **state)
{
    static const char *const ways[] = {"--weakest", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autoptr(Run) run = run_fenceline(
            NULL, "sweep --json --tie --vary P0.2,P0.5 %s litmus/c/MCS.litmus", ways[i]);
        assert_contains(run->out, "\"weakest\":[{\"P0.2\":\"release\",\"P0.5\":\"acquire\"}]");
    }
}

TEST_SUITE(loop, cmocka_unit_test(a_loop_whose_failed_round_changes_nothing_is_complete),
           cmocka_unit_test(a_loop_that_changes_something_is_bounded),
           cmocka_unit_test(a_race_in_a_failed_round_is_found),
           cmocka_unit_test(a_counted_loop_runs_to_its_end),
           cmocka_unit_test(a_wait_hangs_if_the_last_write_keeps_it_waiting),
           cmocka_unit_test(loops_that_write_can_keep_each_other_going),
           cmocka_unit_test(a_barrier_that_a_thread_never_reaches_hangs),
           cmocka_unit_test(the_commands_say_what_hangs_and_what_is_undecided),
           cmocka_unit_test(a_sweep_recommends_no_choice_that_hangs))
