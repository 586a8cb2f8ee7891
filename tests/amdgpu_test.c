/* amdgpu_test.c: the AMDGPU decoder and model, through litmus tests. */
#include "cases.h"

/* `writer` and `reader` are instructions separated by ';'. v[0:1] points to x, v[2:3] to y. */
static char *two_threads(const char *header, const char *initial, const char *writer,
                         const char *reader, const char *scopes, const char *condition)
{
    g_autoptr(GString) left = g_string_new(writer);
    g_string_replace(left, ";", " | ;\n", 0);
    g_autoptr(GString) right = g_string_new(reader);
    g_string_replace(right, ";", " ;\n| ", 0);
    return g_strdup_printf("%s t\n{ %s 0:v0=x; 0:v2=y; 0:v4=1; 1:v0=x; 1:v2=y; 1:v6=1; }\n"
                           "P0 | P1 ;\n%s | ;\n| %s ;\nscopes: %s\nexists (%s)",
                           header, initial, left->str, right->str, scopes, condition);
}

#define WAVEFRONT "(wavefront P0 P1)"
#define WORKGROUP "(workgroup P0 P1)"
#define AGENT "(agent P0 P1)"
#define SYSTEM "(system (agent P0) (agent P1))"

#define DATA "global_store_dword v[0:1], v4, off;"
#define FLAG "global_store_dword v[2:3], v4, off "
#define OTHER "global_load_dword v9, v[2:3], off;"
#define SEE "global_load_dword v4, v[2:3], off "
#define USE "global_load_dword v5, v[0:1], off"
#define VM "s_waitcnt vmcnt(0);"
#define VS "s_waitcnt_vscnt null, 0;"

typedef struct {
    const char *header;
    const char *scopes;
    const char *writer;
    const char *reader;
    const char *verdict;
    const char *initial;
} Passing;

static void assert_passing(const Passing *cases, size_t count)
{
    for (const Passing *each = cases; each < cases + count; each++) {
        g_autofree char *text =
            two_threads(each->header, each->initial ? each->initial : "", each->writer,
                        each->reader, each->scopes, "1:v4=1 /\\ 1:v5=0");
        assert_verdict(text, NULL, each->verdict);
    }
}

static void a_release_must_wait_on_the_counter_of_its_stores(void **state)
{
    static const char gfx9[] = SEE "glc;" VM "buffer_wbinvl1_vol;" USE;
    static const char gfx10[] = SEE "glc dlc;" VM "buffer_gl1_inv; buffer_gl0_inv;" USE;
    static const Passing cases[] = {
        {"GFX900", AGENT, DATA VM FLAG, gfx9, "Never"},
        {"GFX900", SYSTEM, DATA "s_waitcnt 0;" FLAG, gfx9, "Never"},
        {"GFX900", AGENT, DATA FLAG, gfx9, "Sometimes"},
        {"GFX900", AGENT, DATA "s_waitcnt lgkmcnt(0);" FLAG, gfx9, "Sometimes"},
        {"GFX1030", AGENT, DATA VS FLAG, gfx10, "Never"},
        {"GFX1030", AGENT, DATA VM FLAG, gfx10, "Sometimes"},
    };
    assert_passing(cases, G_N_ELEMENTS(cases));
}

static void a_wait_for_a_count_spares_the_youngest(void **state)
{
    static const char reader[] = SEE "glc;" VM "buffer_wbinvl1_vol;" USE;
    static const Passing cases[] = {
        {"GFX900", AGENT, DATA "s_waitcnt vmcnt(1);" FLAG, reader, "Sometimes"},
        {"GFX900", AGENT, DATA OTHER "s_waitcnt vmcnt(1);" FLAG, reader, "Never"},
        {"GFX900", AGENT, DATA OTHER OTHER "s_waitcnt vmcnt(3);" FLAG, reader, "Sometimes"},
        {"GFX900", AGENT, DATA OTHER OTHER OTHER "s_waitcnt vmcnt(3);" FLAG, reader, "Never"},
        {"GFX900", AGENT, DATA "flat_load_dword v9, v[2:3]; s_waitcnt vmcnt(1);" FLAG, reader,
         "Sometimes"},
    };
    assert_passing(cases, G_N_ELEMENTS(cases));
}

static void an_acquire_invalidates_from_the_outside_after_its_wait(void **state)
{
    static const char writer[] = DATA VS FLAG;
    static const Passing cases[] = {
        {"GFX1030", AGENT, writer, SEE "glc dlc;" VM "buffer_gl0_inv; buffer_gl1_inv;" USE,
         "Sometimes"},
        {"GFX1030", AGENT, writer, SEE "glc dlc; buffer_gl1_inv; buffer_gl0_inv;" VM USE,
         "Sometimes"},
        {"GFX1030", AGENT, writer, SEE "glc dlc;" VM "buffer_gl0_inv;" USE, "Sometimes"},
        {"GFX1030", WORKGROUP, writer, SEE "glc;" VM "buffer_gl0_inv;" USE, "Never"},
        {"GFX1030", AGENT, writer, SEE "glc dlc;" VM USE " glc", "Sometimes"},
        {"GFX1100", AGENT, writer, SEE "glc;" VM USE " glc", "Never"},
    };
    assert_passing(cases, G_N_ELEMENTS(cases));
}

static void a_write_back_counts_once_it_is_waited_for(void **state)
{
    static const char gfx942[] = SEE "sc0 sc1;" VM "buffer_inv sc0 sc1;" USE;
    static const char gfx90a[] = SEE "glc;" VM "buffer_invl2; buffer_wbinvl1_vol;" USE;
    static const char gfx12[] =
        SEE "scope:SCOPE_SYS; s_wait_loadcnt 0; global_inv scope:SCOPE_SYS;" USE;
    static const Passing cases[] = {
        {"GFX942", AGENT, DATA "buffer_wbl2 sc1;" VM FLAG "sc1", gfx942, "Never"},
        {"GFX942", AGENT, DATA VM "buffer_wbl2 sc1;" FLAG "sc1", gfx942, "Sometimes"},
        {"GFX942", SYSTEM, DATA "buffer_wbl2 sc1;" VM FLAG "sc0 sc1", gfx942, "Sometimes"},
        {"GFX90A", SYSTEM, DATA "buffer_wbl2;" VM FLAG, gfx90a, "Never"},
        {"GFX90A", SYSTEM, DATA VM FLAG, gfx90a, "Sometimes"},
        {"GFX1200", AGENT, DATA "s_wait_storecnt 0;" FLAG, gfx12, "Never"},
        {"GFX1200", SYSTEM, DATA "s_wait_storecnt 0;" FLAG, gfx12, "Sometimes"},
        {"GFX1200", SYSTEM, DATA "global_wb scope:SCOPE_SYS; s_wait_storecnt_dscnt 0;" FLAG, gfx12,
         "Never"},
    };
    assert_passing(cases, G_N_ELEMENTS(cases));
}

static void threads_that_share_a_cache_need_no_waits(void **state)
{
    static const Passing cases[] = {
        {"GFX900", WORKGROUP, DATA FLAG, SEE ";" USE, "Never"},
        {"GFX1030", WAVEFRONT, DATA FLAG, SEE ";" USE, "Never"},
        {"GFX1030", WORKGROUP, DATA FLAG, SEE ";" USE, "Sometimes"},
        {"GFX1030", WORKGROUP, DATA FLAG, SEE ";" USE, "Never", "0:cu_mode=1; 1:cu_mode=1;"},
    };
    assert_passing(cases, G_N_ELEMENTS(cases));
}

static void a_wait_covers_other_lanes_but_not_other_wavefronts(void **state)
{
    static const char *const cases[][2] = {{"wavefront", "Never"}, {"workgroup", "Sometimes"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf(
            "GFX900 t\n{ 0:v0=x; 0:v2=y; 0:v4=1; 1:v2=y; 1:v6=z; 2:v0=x; 2:v6=z; }\nP0 | P1 | P2;\n"
            "global_store_dword v[0:1], v4, off | " SEE
            "| global_load_dword v4, v[6:7], off glc;\n" FLAG
            "| s_waitcnt vmcnt(0) | s_waitcnt vmcnt(0);\n"
            "| global_store_dword v[6:7], v4, off | " USE " glc;\n"
            "scopes: (agent (%s P0 P1) P2)\nexists (2:v4=1 /\\ 2:v5=0)",
            cases[i][0]);
        assert_verdict(text, NULL, cases[i][1]);
    }
}

static void lds_is_ordered_with_vector_accesses_only_by_waits(void **state)
{
    static const char writer[] = DATA "ds_write_b32 v2, v4";
    static const Passing cases[] = {
        {"GFX900", WORKGROUP, writer, "ds_read_b32 v4, v2; s_waitcnt lgkmcnt(0);" USE, "Never",
         "y @ lds;"},
        {"GFX900", WORKGROUP, writer, "flat_load_dword v4, v[2:3];" VM USE, "Sometimes",
         "y @ lds;"},
        {"GFX900", WORKGROUP, "ds_write_b32 v0, v4; ds_write_b32 v2, v4",
         "ds_read_b32 v4, v2; ds_read_b32 v5, v0", "Never", "x @ lds; y @ lds;"},
        {"GFX900", WORKGROUP, writer, SEE ";" USE, "Never race"},
    };
    assert_passing(cases, G_N_ELEMENTS(cases));
}

static void an_atomic_excludes_only_writers_that_share_its_depth(void **state)
{
    static const char *const cases[][3] = {
        {"", AGENT, "Never"}, {"", SYSTEM, "Sometimes"}, {"sc1", SYSTEM, "Never"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *first =
            g_strconcat("global_atomic_add v[0:1], v4, off ", cases[i][0], NULL);
        g_autofree char *second =
            g_strconcat("global_atomic_add v[0:1], v6, off ", cases[i][0], NULL);
        g_autofree char *text = two_threads("GFX942", "", first, second, cases[i][1], "x=1");
        assert_verdict(text, NULL, cases[i][2]);
    }
}

#define ALONE(header)                                                                              \
    header " t\n{ x=5; 0:v0=x; 0:v2=0x12345678; 0:v3=-1; 0:s4=x; }\nP0;\nCODE;\nexists (0:v2=0)"

static void arithmetic_follows_the_generation(void **state)
{
    static const CodeCase gfx9[] = {
        {"v_add_u16_e32 v2, 1, v2", "0:v2=22137;"},
        {"v_bfe_i32 v2, v3, 4, 8", "0:v2=-1;"},
        {"v_bfe_u32 v2, v2, 8, 8", "0:v2=86;"},
        {"v_lshlrev_b32_sdwa v2, 4, v2 dst_sel:DWORD dst_unused:UNUSED_PAD src1_sel:BYTE_3",
         "0:v2=288;"},
        {"v_add_co_u32 v4, vcc, 1, v3; v_addc_co_u32 v2, vcc, 7, v4, vcc", "0:v2=8;"},
        {"v_sub_u32 v2, 1, v2 clamp", "0:v2=0;"},
        {"v_add_f32 v2, 1.0, neg(2.0)", "0:v2=-1082130432;"},
        {"s_add_u32 s0, -1, 2; s_addc_u32 s0, s0, 5; v_mov_b32 v2, s0", "0:v2=7;"},
        {"s_addk_i32 s0, 0xfffe; v_mov_b32 v2, s0", "0:v2=-2;"},
    };
    static const CodeCase gfx11[] = {
        {"v_add_nc_u16 v2, 1, v2", "0:v2=305419897;"},
        {"v_mov_b16 v2.h, 0", "0:v2=22136;"},
        {"v_dual_mov_b32 v3, 9 :: v_dual_mov_b32 v2, v3", "0:v2=-1;"},
    };
    assert_cases_in(ALONE("GFX900"), gfx9);
    assert_cases_in(ALONE("GFX1100"), gfx11);
}

static void a_lane_that_is_off_does_nothing(void **state)
{
    static const CodeCase cases[] = {
        {"v_cmp_eq_u32 vcc, 0, v2; s_and_saveexec_b64 s[0:1], vcc; v_mov_b32 v2, 1;"
         "global_store_dword v[0:1], v2, off; s_xor_b64 exec, exec, s[0:1];"
         "global_load_dword v2, v[0:1], off",
         "0:v2=5;"},
        {"v_mov_b32 v2, 0; L: v_add_u32 v2, 1, v2; v_cmp_eq_u32 vcc, 2, v2;"
         "s_or_b64 s[0:1], vcc, s[0:1]; s_andn2_b64 exec, exec, s[0:1]; s_cbranch_execnz L;"
         "s_or_b64 exec, exec, s[0:1]; v_add_u32 v2, 10, v2",
         "0:v2=12;"},
        {"s_mov_b64 exec, -1", "several active lanes"},
    };
    assert_cases_in(ALONE("GFX900"), cases);
}

static void accesses_take_their_operands_in_the_isas_order(void **state)
{
#define THEN_LOAD ";global_load_dword v2, v[0:1], off"
    static const CodeCase cases[] = {
        {"v_mov_b32 v4, 9; v_mov_b32 v5, 5; global_atomic_cmpswap v[0:1], v[4:5], off" THEN_LOAD,
         "0:v2=9;"},
        {"global_atomic_smax v[0:1], v3, off" THEN_LOAD, "0:v2=5;"},
        {"global_atomic_umax v[0:1], v3, off" THEN_LOAD, "0:v2=-1;"},
        {"v_mov_b32 v4, 8; global_load_dword v2, v4, s[4:5] offset:-8", "0:v2=5;"},
    };
    static const CodeCase lds[] = {
        {"ds_cmpst_b32 v0, v1, v2", "[x]=7;"},
        {"ds_cmpstore_b32 v0, v1, v2", "[x]=5;"},
        {"ds_cmpstore_b32 v0, v2, v1", "[x]=7;"},
    };
    assert_cases_in(ALONE("GFX900"), cases);
    assert_cases_in("GFX1100 t\n{ x @ lds = 5; 0:v0=x; 0:v1=5; 0:v2=7; }\nP0;\nCODE;\nexists (x=0)",
                    lds);
}

static void a_loaded_register_needs_a_wait_on_every_path(void **state)
{
#define LOAD "global_load_dword v4, v[0:1], off;"
    static const char early[] = "used before any wait";
    static const CodeCase cases[] = {
        {LOAD "v_mov_b32 v2, v4", early},
        {LOAD "v_mov_b32 v4, 0", early},
        {LOAD "s_waitcnt lgkmcnt(0); v_mov_b32 v2, v4", early},
        {LOAD "s_waitcnt vmcnt(1); v_mov_b32 v2, v4", early},
        {LOAD "s_cbranch_scc0 L;" VM "L: v_mov_b32 v2, v4", early},
        {LOAD VM "v_mov_b32 v2, v4", "0:v2=5;"},
        {LOAD "global_load_dword v5, v[0:1], off; s_waitcnt vmcnt(1); v_mov_b32 v2, v4", "0:v2=5;"},
    };
    assert_cases_in(ALONE("GFX900"), cases);
}

static void what_is_not_modelled_is_refused(void **state)
{
    static const CodeCase cases[] = {
        {"s_barrier", "does not model barriers"},
        {"buffer_gl0_inv", "gfx900 has no 'buffer_gl0_inv'"},
        {"s_wait_loadcnt 0", "gfx900 has no 's_wait_loadcnt'"},
        {"global_load_dword v2, v[0:1], off slc", "'slc' is not supported"},
        {"global_load_dword v2, v[0:1], off sc1", "cannot have 'sc1'"},
        {"global_load_dword v2, v[0:1], off offset:4096", "from -4096 to 4095"},
        {"global_load_dword v2, v0, off", "expected a pair of registers"},
        {"global_atomic_add v2, v[0:1], v3, off", "takes 3 operands here"},
        {"global_load_dwordx4 v[2:5], v[0:1], off", "several locations at once"},
        {"scratch_load_dword v2, v0, off", "scratch memory"},
        {"v_frobnicate_b32 v2, v0", "unsupported instruction"},
        {"v_mov_b32 v2, v256", "no register or address"},
    };
    assert_cases_in(ALONE("GFX900"), cases);
}

TEST_SUITE(amdgpu, cmocka_unit_test(a_release_must_wait_on_the_counter_of_its_stores),
           cmocka_unit_test(a_wait_for_a_count_spares_the_youngest),
           cmocka_unit_test(an_acquire_invalidates_from_the_outside_after_its_wait),
           cmocka_unit_test(a_write_back_counts_once_it_is_waited_for),
           cmocka_unit_test(threads_that_share_a_cache_need_no_waits),
           cmocka_unit_test(a_wait_covers_other_lanes_but_not_other_wavefronts),
           cmocka_unit_test(lds_is_ordered_with_vector_accesses_only_by_waits),
           cmocka_unit_test(an_atomic_excludes_only_writers_that_share_its_depth),
           cmocka_unit_test(arithmetic_follows_the_generation),
           cmocka_unit_test(a_lane_that_is_off_does_nothing),
           cmocka_unit_test(accesses_take_their_operands_in_the_isas_order),
           cmocka_unit_test(a_loaded_register_needs_a_wait_on_every_path),
           cmocka_unit_test(what_is_not_modelled_is_refused))
