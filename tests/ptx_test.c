#include "support.h"

/* One thread that runs `code`, whose rows end in ';', and shows r0. */
static char *run_alone(const char *code)
{
    g_autofree char *text =
        g_strdup_printf("PTX t\n{ x = 0; }\nP0@cta 0,gpu 0;\n%s\nexists (0:r0 = 0)", code);
    return check_text(text, NULL);
}

/* Two threads of two rows each, in two CTAs of one GPU. */
static char *two_ctas(const char *first_row, const char *second_row, const char *condition)
{
    return g_strdup_printf("PTX t\n{}\nP0@cta 0,gpu 0 | P1@cta 1,gpu 0;\n%s;\n%s;\nexists (%s)",
                           first_row, second_row, condition);
}

static char *message_passing(const char *writer_fence, const char *store, const char *load,
                             const char *reader_fence)
{
    g_autofree char *first =
        g_strdup_printf("st.weak x, 1 | %s; %s | %s", load, writer_fence, reader_fence);
    g_autofree char *second = g_strdup_printf("%s | ld.weak r1, x", store);
    return two_ctas(first, second, "1:r0 = 1 /\\ 1:r1 = 0");
}

static void only_release_and_acquire_patterns_pass_a_message(G_GNUC_UNUSED void **state)
{
    static const char relaxed_store[] = "st.relaxed.gpu y, 1";
    static const char relaxed_load[] = "ld.relaxed.gpu r0, y";
    static const char *const cases[][5] = {
        {"", "st.release.gpu y, 1", "ld.acquire.sys r0, y", "", "Never"},
        {"", "st.release.gpu y, 1", relaxed_load, "", "Sometimes"},
        {"", "st.release.cluster y, 1", "ld.acquire.gpu r0, y", "", "Sometimes"},
        {"fence.release.gpu", relaxed_store, relaxed_load, "fence.acquire.gpu", "Never"},
        {"fence.acquire.gpu", relaxed_store, relaxed_load, "fence.acquire.gpu", "Sometimes"},
        {"fence.release.gpu", relaxed_store, relaxed_load, "fence.release.gpu", "Sometimes"},
        {"fence.sc.gpu", relaxed_store, "ld.acquire.gpu r0, y", "", "Never"},
        {"fence.gpu", "st.weak y, 1", relaxed_load, "fence.gpu", "Sometimes"},
        {"membar.gl", "st.volatile.u32 [y], 1", "ld.volatile.u32 r0, [y]", "fence.gpu", "Never"},
        {"membar.cta", "st.volatile.u32 [y], 1", relaxed_load, "fence.gpu", "Sometimes"},
        {"", "atom.exch.b32 r0, [y], 1", "ld.acquire.gpu r0, y", "", "Sometimes"},
        {"", "red.release.add.u32 [y], 1", "atom.acquire.or.b32 r0, [y], 0", "", "Never"},
        {"", "st.release.gpu y, 1", "atom.acquire.cas.b32 r0, [y], 7, 9", "", "Never"},
        {"", "st.release.gpu y, 1", "atom.release.cas.b32 r0, [y], 7, 9", "", "Sometimes"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = message_passing(cases[i][0], cases[i][1], cases[i][2], cases[i][3]);
        assert_verdict(text, "ptx", cases[i][4]);
        assert_verdict(text, "ptx-6.0", cases[i][4]);
    }
}

static void an_atom_acquires_where_a_reduction_does_not(G_GNUC_UNUSED void **state)
{
    static const char second[] = "st.release.gpu y, 1 | fence.gpu; | ld.weak r1, x";
    static const char condition[] = "y = 2 /\\ 1:r1 = 0";
    g_autofree char *atom = two_ctas("st.weak x, 1 | atom.add r0, y, 1", second, condition);
    g_autofree char *red = two_ctas("st.weak x, 1 | red.add y, 1", second, condition);
    assert_verdict(atom, "ptx", "Never");
    assert_verdict(red, "ptx", "Sometimes");
}

static void a_failing_cas_writes_only_in_dartagnans_spelling(G_GNUC_UNUSED void **state)
{
    g_autofree char *real = two_ctas("st.weak x, 1 | atom.cas.b64 r0, [x], 7, 9", "|", "x = 0");
    g_autofree char *dartagnan = two_ctas("st.weak x, 1 | atom.cas r0, x, 7, 9", "|", "x = 0");
    assert_verdict(real, "ptx", "Never");
    assert_verdict(dartagnan, "ptx", "Sometimes");
}

static void instructions_compute_what_the_isa_says(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"ld r1, 6; mul r0, r1, -7;", "-42"},
        {"add.u32 r0, -1, 0;", "4294967295"},
        {"mul.wide.s32 r0, -2, 0x40000000;", "-2147483648"},
        {"mad.wide.u16 r0, 0xffff, 2, 3;", "131073"},
        {"shl.b16 r0, 1, 65536;", "0"},
        {"shr.s32 r0, -8, 40;", "-1"},
        {"cvt.s32.s8 r0, 0x180;", "-128"},
        {"cvt.u32.u8 r0, 0x180;", "128"},
        {"min.s32 r0, -1, 1;", "-1"},
        {"min.u32 r0, -1, 1;", "1"},
        {"abs.s32 r0, -5;", "5"},
        {"bfe.u32 r0, 0xabcd, 4, 8;", "188"},
        {"bfe.s32 r0, 0xabcd, 4, 8;", "-68"},
        {"bfe.s32 r0, 0x80000000, 28, 8;", "-8"},
        {"bfe.s32 r0, -1, 4, 0;", "0"},
        {"bfi.b32 r0, 0xff5, 0xffff, 4, 4;", "65375"},
        {"prmt.b32 r0, 0x8001, 0x03, 0x7940U;", "16712449"},
        {"mov.b32 {r1, r0}, 0x20001;", "2"},
        {"mov.b32 r0, {1, 2};", "131073"},
        {"setp.lt.s32 p, -1, 0; selp.b32 r0, 3, 4, p;", "3"},
        {"setp.lt.u32 p, -1, 0; selp.b32 r0, 3, 4, p;", "4"},
        {"setp.ge.s32 p, 2, 2; @!p mov.b32 r0, 5;", "0"},
        {"setp.ne.f32 r0, 0f7FC00000, 0f00000000;", "0"},
        {"setp.neu.f32 r0, 0f7FC00000, 0f00000000;", "1"},
        {"add.rn.f32 r1, 1.5, 0f3FC00000; setp.eq.f32 r0, r1, 3.0;", "1"},
        {"max.f32 r1, 0f7FC00000, 2.0; setp.eq.f32 r0, r1, 2.0;", "1"},
        {"max.NaN.f32 r1, 0f7FC00000, 2.0; setp.nan.f32 r0, r1, r1;", "1"},
        {"st.u8 [x], 0x80; ld.s8 r0, [x];", "-128"},
        {"mov.u64 %rd1, x; st.u32 [%rd1+4], 9; add.s64 %rd1, %rd1, 8; ld.u32 r0, [%rd1+-4];", "9"},
        {"st.u32 [x], 3; atom.inc.u32 _, [x], 3; ld.weak r0, x;", "0"},
        {"st.v2.u16 [x], {1, 2}; ld.v2.u16 {r1, r0}, [x];", "2"},
        {"atom.dec.u32 r1, [x], 3; ld.weak r0, x;", "3"},
        {"atom.max.s32 r1, [x], -1; ld.weak r0, x;", "0"},
        {"atom.max.u32 r1, [x], -1; ld.u32 r0, [x];", "4294967295"},
        {"blt -1, 0, LC0; ld r0, 1; LC0: ;", "0"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *said = run_alone(cases[i][0]);
        g_autofree char *expected = g_strdup_printf("0:r0=%s;\n", cases[i][1]);
        if (!g_str_has_prefix(said, expected))
            fail_msg("%s gave %s, not %s", cases[i][0], said, expected);
    }
}

static void what_is_not_understood_is_refused(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"vote.all.pred p, q;", "unsupported instruction 'vote.all.pred'"},
        {"ld.aquire.gpu r0, x;", "qualifier '.aquire'"},
        {"ld.global.nc.u32 r0, [x];", "qualifier '.nc'"},
        {"add.ftz.f32 r0, r0, r0;", "qualifier '.ftz'"},
        {"ld.acquire r0, x;", "needs a scope"},
        {"ld.weak.gpu r0, x;", "takes a scope only with"},
        {"st.acquire.gpu x, 1;", "must be .weak, .relaxed, .release"},
        {"atom.sc.gpu.add r0, x, 1;", "must be .relaxed, .acquire"},
        {"atom.and.f32 r0, [x], 1.0;", "has no form for this type"},
        {"fence.relaxed.gpu;", "must be .acquire, .release"},
        {"fence.sc;", "needs a scope"},
        {"fence.proxy.async;", "qualifier '.async'"},
        {"st.weak x, typo;", "'typo' is not a register"},
        {"mov.u32 r0, %tid;", "'%tid' is not a register"},
        {"call.uni f;", "a litmus test cannot have 'call.uni'"},
        {"ld.acquire.gpu.v2.u16 {r0, r1}, [x];", "qualifier '.v2'"},
        {"bar.sync 0, 64;", "thread count is not supported"},
        {"goto nowhere;", "'nowhere' is not defined"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *said = run_alone(cases[i][0]);
        assert_contains(said, ":4:");
        assert_contains(said, cases[i][1]);
    }
}

static char *through_proxy(const char *writer_fence, const char *reader_fence, unsigned reader_cta)
{
    return g_strdup_printf("PTX t\n{ x = 0; c @ constant aliases x; }\n"
                           "P0@cta 0,gpu 0 | P1@cta %u,gpu 0;\n"
                           "st.weak x, 1 | ld.acquire.gpu r0, y;\n"
                           "%s | %s;\n"
                           "st.release.gpu y, 1 | cold.weak r1, c;\n"
                           "exists (1:r0 = 1 /\\ 1:r1 = 0)",
                           reader_cta, writer_fence, reader_fence);
}

static void a_proxy_fence_works_for_its_own_kind_and_cta(G_GNUC_UNUSED void **state)
{
    g_autofree char *in_reader = through_proxy("", "fence.proxy.constant", 1);
    g_autofree char *in_readers_cta = through_proxy("fence.proxy.constant", "", 0);
    g_autofree char *in_other_cta = through_proxy("fence.proxy.constant", "", 1);
    g_autofree char *of_other_kind = through_proxy("", "fence.proxy.texture", 1);
    assert_verdict(in_reader, "ptx", "Never");
    assert_verdict(in_readers_cta, "ptx", "Never");
    assert_verdict(in_other_cta, "ptx", "Sometimes");
    assert_verdict(of_other_kind, "ptx", "Sometimes");
}

static void an_alias_needs_something_to_name(G_GNUC_UNUSED void **state)
{
    assert_check_says("PTX t\n{ y @ generic aliases x; }\nP0@cta 0,gpu 0;\nst.weak y, 1;", NULL,
                      "'x' must be declared before its alias");
}

static void shared_memory_belongs_to_one_cta(G_GNUC_UNUSED void **state)
{
    g_autofree char *text = two_ctas("st.shared.u32 [x], 1 | ld.shared.u32 r0, [x]", "|", "x = 1");
    assert_check_says(text, NULL, "error");
}

static char *store_buffering_in_ir(const char *store, const char *load)
{
    GString *text =
        g_string_new("; exists (0:r=0 /\\ 1:r=0)\n@x = global i32 0\n@y = global i32 0\n");
    for (unsigned i = 0; i < 2; i++)
        g_string_append_printf(text,
                               "define void @P%u() {\n"
                               "  store atomic i32 1, ptr @%c %s, align 4\n"
                               "  %%r = load atomic i32, ptr @%c %s, align 4\n"
                               "  ret void\n}\n",
                               i, "xy"[i], store, "yx"[i], load);
    return g_string_free(text, FALSE);
}

static void source_tests_run_through_the_reference_mapping(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][3] = {
        {"seq_cst", "seq_cst", "Never"},
        {"release", "acquire", "Sometimes"},
        {"seq_cst", "syncscope(\"block\") seq_cst", "Sometimes"},
        /* The load's leading fence is enough, although the source promises nothing. */
        {"monotonic", "seq_cst", "Never"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = store_buffering_in_ir(cases[i][0], cases[i][1]);
        assert_verdict(text, "ptx", cases[i][2]);
    }
}

TEST_SUITE(ptx, cmocka_unit_test(only_release_and_acquire_patterns_pass_a_message),
           cmocka_unit_test(an_atom_acquires_where_a_reduction_does_not),
           cmocka_unit_test(a_failing_cas_writes_only_in_dartagnans_spelling),
           cmocka_unit_test(instructions_compute_what_the_isa_says),
           cmocka_unit_test(what_is_not_understood_is_refused),
           cmocka_unit_test(a_proxy_fence_works_for_its_own_kind_and_cta),
           cmocka_unit_test(an_alias_needs_something_to_name),
           cmocka_unit_test(shared_memory_belongs_to_one_cta),
           cmocka_unit_test(source_tests_run_through_the_reference_mapping))
