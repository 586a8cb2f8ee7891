/* What litmus tests have in common: the description, the initial state and the question. */
#include "cases.h"

static void the_question_selects_and_judges_states(void **state)
{
    static const char frame[] = "LISA t\n{ y = 2; }\nP0 | P1;\n"
                                "w[atomic,rlx,system] x 1 | r[atomic,rlx,system] r0 x;\nCODE\n";
    static const CodeCase cases[] = {
        {"exists 1:r0 = 1", "1:r0=0;\n1:r0=1;\nSometimes"},
        {"~exists (P1:r0 == 2)", "Never"},
        {"forall (1:r0 = 0 \\/ 1:r0 = 1 /\\ [x] = 1)", "Always"},
        {"forall (1:r0 = 1 => x = 2)", "Sometimes"},
        {"exists (not (x = 1) || y != 2);", "Never"},
        {"exists (1:r0 = [x])", "Sometimes"},
        {"filter (1:r0 = 1) exists (x = 1)", "[x]=1;\nAlways"},
        {"locations [y; 1:r0] exists (x = 1)", "1:r0=0; [x]=1; [y]=2;\n"},
        {"exists (x = 1) <<show 0>>", "Always"},
        {"exists (2:r0 = 1)", "test:5:9: error: there is no thread P2"},
        {"exists (1:q = 1)", "P1 has no register 'q'"},
        {"exists (x = 1", "expected ')'"},
        {"exists (x = 1) exists (x = 2)", "two conditions"},
        {"exists (x = 1.5)", "does not hold a float"},
        {"exists (x = 18446744073709551616)", "does not fit in 64 bits"},
        {"exists (x = 1) (* open", "no closing '*)'"},
    };
    assert_cases_in(frame, cases);
}

static void the_initial_state_gives_types_and_values(void **state)
{
    static const char frame[] = "C t\n{ CODE }\nP0() {}\nlocations [x;]\n";
    static const CodeCase cases[] = {
        {"[x] = -1", "[x]=-1;"},
        {"uint8_t x = 0x1ff;", "[x]=255;"},
        {"int y, x = 2;;", "[x]=2;"},
        {"int y; int *x = &y;", "[x]=y;"},
        {"_Atomic(unsigned long) x = -1;", "[x]=18446744073709551615;"},
        {"double x = 1.5;", "[x]=1.5;"},
        {"x = 1; x = 2;", "in the initial state twice"},
        {"int x[1] = {1, 2};", "has only 1 elements"},
        {"x = 1; 1:r = 1;", "there is no thread P1"},
        {"int256_t x;", "unknown type 'int256_t'"},
        {"x = 1 y = 2", "expected ';'"},
        {"y = 1;", "there is no location 'x'"},
    };
    assert_cases_in(frame, cases);
}

static void a_description_may_hold_anything(void **state)
{
    static const char frame[] = "C t CODE\n{ x = 1; }\nP0(int *x) {}\nforall (x = 1)\n";
    static const CodeCase cases[] = {
        {"(alias)", "Always"},
        {"\n\"a {brace} and int x;\"\nCycle=Rfe Fre\nPrefetch=0:x=F,1:x=T", "Always"},
        {"\n(* nested (* {} *) *) // {\n/* { */", "Always"},
        {"\nA long story, caf\xC3\xA9 # and all", "Always"},
    };
    assert_cases_in(frame, cases);
}

static void a_table_needs_a_cell_for_each_thread(void **state)
{
    static const char frame[] = "LISA t\n{}\nP0 | P1;\nCODE\nforall (x = 1)\n";
    static const CodeCase cases[] = {
        {"| w[] x 1 (* ; | *) ;\n | ;", "Always"},
        {"w[] x 1;", "too few columns"},
        {"w[] x 1 | | ;", "too many columns"},
        {"w[] x 1 | nop", "expected ';' at the end of the row"},
    };
    assert_cases_in(frame, cases);
}

static int status_expecting(const char *directive)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *test =
        g_strdup_printf("C t\n%s\nP0(int *x) { *x = 1; }\nexists (x = 1)\n", directive);
    scratch_write(scratch, "t.litmus", test);
    g_autoptr(Run) run = run_fenceline(scratch->path, "check t.litmus");
    return run->status;
}

static void an_expect_directive_is_read_in_any_comment(void **state)
{
    assert_int_equal(status_expecting("(* expect: rc11 Always race-free *)"), 0);
    assert_int_equal(status_expecting("(* expect: rc11 Always race *)"), 1);
    assert_int_equal(status_expecting("// expect: rc11 Never"), 1);
    assert_int_equal(status_expecting("#define Never Always\n/* expect: rc11 Never */"), 1);
    assert_int_equal(status_expecting("(* expect: rc11 Nevr *)"), 2);
    assert_int_equal(status_expecting("(* What we expect: nothing much. *)"), 0);
}

TEST_SUITE(envelope, cmocka_unit_test(the_question_selects_and_judges_states),
           cmocka_unit_test(the_initial_state_gives_types_and_values),
           cmocka_unit_test(a_description_may_hold_anything),
           cmocka_unit_test(a_table_needs_a_cell_for_each_thread),
           cmocka_unit_test(an_expect_directive_is_read_in_any_comment))
