#include "cases.h"

#define LOAD(ordering)                                                                             \
    "define i32 @f(ptr %p) {\n%r = load atomic i32, ptr %p " ordering ", align 4\nret i32 %r\n}"
#define RMW(operation, type, attribute, ordering)                                                  \
    "define " type " @f(ptr %p, " type " " attribute " %v) {\n"                                    \
    "%r = atomicrmw " operation " ptr %p, " type " %v " ordering "\nret " type " %r\n}"

static const char compare_exchange[] = "define i32 @f(ptr %p, i32 %e, i32 %v) {\n"
                                       "%x = cmpxchg ptr %p, i32 %e, i32 %v seq_cst seq_cst\n"
                                       "%r = extractvalue { i32, i1 } %x, 0\nret i32 %r\n}";
#define SYNC_ON_SUCCESS_ONLY                                                                       \
    "1: lwarx 6,0,3; cmplw 6,4; bne- 2f; sync; stwcx. 5,0,3; bne- 1b; 2: lwsync; mr 3,6; blr"

static void a_failing_cmpxchg_needs_its_sync_too(void **state)
{
    static const GateCase cases[] = {
        {compare_exchange, SYNC_ON_SUCCESS_ONLY, "f: unsound (order): a failing cmpxchg"},
        {compare_exchange, "sync; " SYNC_ON_SUCCESS_ONLY, "f: sound"},
    };
    assert_gate_cases("--target ppc64le", cases);
}

static void the_two_seq_cst_mappings_do_not_mix(void **state)
{
    static const char leading[] = "sync; lwz 3,0(3); cmpd 7,3,3; bne- 7,.+4; isync; blr";
    static const char trailing[] = "lwz 3,0(3); sync; blr";
    static const GateCase beside_leading[] = {
        {LOAD("seq_cst"), leading, "f: sound"},
        {LOAD("seq_cst"), trailing, "f: unsound (order)"},
    };
    static const GateCase beside_trailing[] = {
        {LOAD("seq_cst"), trailing, "f: sound"},
        {LOAD("seq_cst"), leading, "f: unsound (order)"},
    };
    assert_gate_cases("--target ppc64le", beside_leading);
    assert_gate_cases("--target ppc64le --mapping trailing-sync", beside_trailing);
}

static void a_retry_branch_and_an_isync_acquire(void **state)
{
    static const GateCase cases[] = {
        {RMW("xchg", "i32", "", "acquire"),
         "1: lwarx 5,0,3; stwcx. 4,0,3; bne- 1b; isync; mr 3,5; blr", "herd7 does not model"},
        {RMW("xchg", "i32", "", "acquire"),
         "1: lwarx 5,0,3; stwcx. 4,0,3; isync; bne- 1b; mr 3,5; blr", "f: unsound (order)"},
    };
    assert_gate_cases("--target ppc64le", cases);
}

static void an_argument_is_dirty_unless_it_is_extended(void **state)
{
    static const char code[] =
        "1: lbarx 5,0,3; cmplw 5,4; iselgt 6,5,4; stbcx. 6,0,3; bne- 1b; mr 3,5; blr";
    static const GateCase cases[] = {
        {RMW("umax", "i8", "zeroext", "monotonic"), code, "f: sound"},
        {RMW("umax", "i8", "", "monotonic"), code, "f: unsound (value)"},
    };
    assert_gate_cases("--target ppc64le", cases);
}

/* The last instruction before the loop must not run again. */
static void a_masked_loop_is_right_for_one_byte_order(void **state)
{
    static const char code[] = "rlwinm 5,3,3,27,28; rldicr 3,3,0,61; clrlwi 4,4,24; slw 4,4,5;"
                               "1: lwarx 6,0,3; or 7,6,4; stwcx. 7,0,3; bne- 1b; srw 3,6,5; blr";
    static const GateCase little[] = {{RMW("or", "i8", "", "monotonic"), code, "f: sound"}};
    static const GateCase big[] = {{RMW("or", "i8", "", "monotonic"), code, "f: unsound (value)"}};
    assert_gate_cases("--target ppc64le", little);
    assert_gate_cases("--target ppc64", big);
}

static void globals_are_reached_through_the_toc_and_by_prefixes(void **state)
{
    static const char ir[] = "@x = global i32 0\n@y = global i32 0\ndefine i32 @f() {\n"
                             "%r = load atomic i32, ptr @x monotonic, align 4\nret i32 %r\n}";
    static const GateCase cases[] = {
        {ir, "addis 3,2,x@toc@ha; lwz 3,x@toc@l(3); blr", "f: sound"},
        {ir, "ld 3,.LC0@toc(2); lwz 3,-4(3); blr\n.section .toc\n.LC0: .quad x+4", "f: sound"},
        {ir, "plwz 3,x@PCREL(0),1; blr", "f: sound"},
        {ir, "pld 3,x@got@pcrel(0),1; lwz 3,0(3); blr", "f: sound"},
        {ir, "plwz 3,x@PCREL+4(0),1; blr", "f: unsound"},
    };
    assert_gate_cases("--target ppc64le", cases);
}

static void a_counterexample_is_spelled_for_herd_and_replays(void **state)
{
    static const GateCase cases[] = {
        {compare_exchange, SYNC_ON_SUCCESS_ONLY, "cmpw r6,r4"},
        {LOAD("seq_cst"), "lwz 3,0(3); cmpd 7,3,3; bne- 7,.+4; isync; blr", "cmpw r3,r3"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        g_autoptr(Run) gate = run_gate_case(scratch, "--target ppc64le --out .", &cases[i]);
        g_autofree char *test = scratch_read(scratch, "f.ppc64le.target.litmus");
        assert_int_equal(gate->status, 1);
        assert_non_null(test);
        assert_contains(test, cases[i].expected);
        assert_lacks(test, "cr7");
        assert_lacks(test, " b L");
        g_autofree char *verdict = check_text(test, NULL);
        assert_contains(verdict, "Sometimes");
    }
}

TEST_SUITE(ppc_gate, cmocka_unit_test(a_failing_cmpxchg_needs_its_sync_too),
           cmocka_unit_test(the_two_seq_cst_mappings_do_not_mix),
           cmocka_unit_test(a_retry_branch_and_an_isync_acquire),
           cmocka_unit_test(an_argument_is_dirty_unless_it_is_extended),
           cmocka_unit_test(a_masked_loop_is_right_for_one_byte_order),
           cmocka_unit_test(globals_are_reached_through_the_toc_and_by_prefixes),
           cmocka_unit_test(a_counterexample_is_spelled_for_herd_and_replays))
