#include "support.h"

static const char sound[] = "\"verdict\":\"sound\"";
static const char unsound[] = "\"verdict\":\"unsound\"";

/* Judges `body` as the lowering of `source`, which takes %p in the address space `space` and
 * returns %r. The body finds the pointer in %rd1, and leaves the result in %r1. */
static char *judge_with(unsigned space, const char *source, const char *preamble, const char *body)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *module = g_strdup_printf(
        "define i32 @f(ptr addrspace(%u) %%p) {\n%s\nret i32 %%r\n}\n", space, source);
    g_autofree char *output = g_strdup_printf(".version 8.7\n%s\n"
                                              ".visible .func (.param .b32 out) f(.param .b64 in)\n"
                                              "{\n.reg .b32 %%r<4>;\n.reg .b64 %%rd<4>;\n"
                                              "ld.param.b64 %%rd1, [in];\n%s\n"
                                              "st.param.b32 [out], %%r1;\nret;\n}\n",
                                              preamble, body);
    scratch_write(scratch, "f.ll", module);
    scratch_write(scratch, "f.ptx", output);
    g_autoptr(Run) run =
        run_fenceline(scratch->path, "gate --json -j1 --max-threads 2 --lowered f.ptx f.ll");
    return g_strconcat(run->out, run->err, NULL);
}

static char *judge_acquire(unsigned space, const char *preamble, const char *body)
{
    g_autofree char *source =
        g_strdup_printf("%%r = load atomic i32, ptr addrspace(%u) %%p acquire, align 4", space);
    return judge_with(space, source, preamble, body);
}

static void scope_and_state_space_must_suit_the_pointer(G_GNUC_UNUSED void **state)
{
    static const struct {
        unsigned space;
        const char *body, *verdict;
    } cases[] = {
        {1, "ld.acquire.sys.global.b32 %r1, [%rd1];", sound},
        {1, "ld.acquire.gpu.global.b32 %r1, [%rd1];", "\"kind\":\"scope\""},
        {1, "ld.relaxed.sys.global.b32 %r1, [%rd1];", "\"kind\":\"order\""},
        {1, "ld.acquire.sys.shared.b32 %r1, [%rd1];", unsound},
        {3, "ld.acquire.sys.shared.b32 %r1, [%rd1];", sound},
        {3, "ld.acquire.sys.b32 %r1, [%rd1];", unsound},
        {3, "cvta.shared.u64 %rd2, %rd1; ld.acquire.sys.b32 %r1, [%rd2];", sound},
        {0, "ld.acquire.sys.global.b32 %r1, [%rd1];", unsound},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *said = judge_acquire(cases[i].space, ".target sm_90", cases[i].body);
        assert_contains(said, cases[i].verdict);
    }
}

static void an_old_generation_gets_a_note(G_GNUC_UNUSED void **state)
{
    static const char body[] = "ld.volatile.b32 %r1, [%rd1]; membar.sys;";
    g_autofree char *old = judge_acquire(0, ".target sm_60", body);
    assert_contains(old, sound);
    assert_contains(old, "the output is for sm_60");
    g_autofree char *modelled = judge_acquire(0, ".target sm_70", body);
    assert_lacks(modelled, "the output is for");
}

static char *judge_call(const char *callee_body)
{
    g_autofree char *preamble = g_strdup_printf(
        ".target sm_90\n.func (.param .b32 value) g(.param .b64 pointer)\n{\n"
        ".local .align 8 .b8 depot[16];\n.reg .b64 %%SP, %%rd1;\n.reg .b32 %%r1;\n"
        "mov.b64 %%SP, depot;\ncvta.local.u64 %%SP, %%SP;\n"
        "ld.param.b64 %%rd1, [pointer];\nst.b64 [%%SP+8], %%rd1;\nld.b64 %%rd1, [%%SP+8];\n"
        "%s\nst.param.b32 [value], %%r1;\nret;\n}",
        callee_body);
    return judge_acquire(0, preamble,
                         "{\n.param .b64 param0;\n.param .b32 retval0;\n"
                         "st.param.b64 [param0], %rd1;\ncall.uni (retval0), g, (param0);\n"
                         "ld.param.b32 %r1, [retval0];\n}");
}

static void calls_are_inlined_with_their_stack(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"ld.acquire.sys.b32 %r1, [%rd1];", sound},
        {"ld.relaxed.sys.b32 %r1, [%rd1];", unsound},
        {"call.uni (value), g, (pointer);", "is recursive"},
        {"call.uni g, (value);", "do not match the parameters of 'g'"},
        {"call.uni elsewhere;", "does not define the function 'elsewhere'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *said = judge_call(cases[i][0]);
        assert_contains(said, cases[i][1]);
    }
}

TEST_SUITE(nvptx, cmocka_unit_test(scope_and_state_space_must_suit_the_pointer),
           cmocka_unit_test(an_old_generation_gets_a_note),
           cmocka_unit_test(calls_are_inlined_with_their_stack))
