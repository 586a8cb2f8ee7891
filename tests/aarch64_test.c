#include "cases.h"

/* One thread, with a register that points at an array. */
static const char frame[] =
    "AArch64 T\n{ int t[3]={1,-2,3}; 0:X8=t; int64_t 0:X0; }\nP0;\nCODE;\nlocations [0:X0;]\n";

static void instructions_compute_what_the_manual_says(void **state)
{
    static const CodeCase cases[] = {
        {"mov w0,#-1", "X0=4294967295;"},
        {"mov x0,#1; movk x0,#2,lsl #16", "X0=131073;"},
        {"mov w1,#255; add x0,xzr,w1,sxtb #2", "X0=-4;"},
        {"mov w1,#1; mov w2,#33; lsl w0,w1,w2", "X0=2;"},
        {"mov w1,#1; orr w0,wzr,w1,ror #4", "X0=268435456;"},
        {"mov x1,#0xf0; sbfx x0,x1,#4,#4", "X0=-1;"},
        {"mov x0,#0xff; bfi x0,xzr,#2,#4", "X0=195;"},
        {"mov w1,#0x102; rev w0,w1", "X0=33619968;"},
        {"mov w1,#1; rbit w0,w1", "X0=2147483648;"},
        {"mov w1,#40; clz w0,w1", "X0=26;"},
        {"mov w1,#1; mov w2,#32; extr w0,w1,w2,#4", "X0=268435458;"},
        {"mov w1,#1; mov w2,#36; ror w0,w1,w2", "X0=268435456;"},
        {"mov x1,#-1; mov x2,#3; umulh x0,x1,x2", "X0=2;"},
        {"mov w1,#-1; cmp w1,w1; adcs w2,w1,wzr; adc w0,w2,wzr", "X0=1;"},
        {"cmp w1,#1; sbc x0,xzr,xzr", "X0=-1;"},
        {"fmov s1,#1.5; str s1,[x8]; stfadd s1,[x8]; ldr w0,[x8]", "X0=1077936128;"},
        {"mov w1,#256; cbbeq w1,wzr,Out; mov x0,#1; Out: add x0,x0,#2", "X0=2;"},
        {"mov w1,#-1; cbhi w1,#5,Out; mov x0,#1; Out: cbgt w1,#5,End; add x0,x0,#2; End:", "X0=2;"},
        {"mov w1,#3; dup v1.4s,w1; movi v2.4s,#1,lsl #8; add v1.4s,v1.4s,v2.4s; mov x0,v1.d[1]",
         "X0=1112396529923;"},
        {"mov x1,#5; mov v1.d[1],x1; ext v2.16b,v1.16b,v1.16b,#8; fmov x0,d2", "X0=5;"},
        {"movi v1.2d,#0xffffffffffffffff; fmov s1,wzr; mov x0,v1.d[1]", "X0=0;"},
        {"mov x1,#0x703; fmov d1,x1; cnt v1.8b,v1.8b; addv b1,v1.8b; fmov w0,s1", "X0=5;"},
        {"mvni v1.4h,#1; smov x0,v1.h[3]", "X0=-2;"},
        {"mov w1,#7; udiv w0,w1,wzr", "X0=0;"},
        {"mov w1,#-3; smull x0,w1,w1", "X0=9;"},
        {"mov w1,#0x7fffffff; adds w1,w1,#1; cset w0,vs", "X0=1;"},
        {"mov w1,#5; cmp w1,#5; cneg x0,x1,eq", "X0=-5;"},
        {"cmp w1,#1; ccmp w1,#0,#2,eq; cset w0,hi", "X0=1;"},
        {"cmp w1,#0; ccmp w1,#0,#2,eq; cset w0,hi", "X0=0;"},
        {"ldrsw x0,[x8,#4]", "X0=-2;"},
        {"ldr w1,[x8],#4; ldr w0,[x8,#4]!", "X0=3;"},
        {"ldp w1,w2,[x8]; add w0,w1,w2", "X0=4294967295;"},
        {"mov w1,#-1; ldsmin w1,w2,[x8]; ldrsw x0,[x8]", "X0=-1;"},
        {"mov w1,#-1; ldumin w1,w2,[x8]; ldrsw x0,[x8]", "X0=1;"},
        {"mov w1,#3; stclr w1,[x8]; ldr w0,[x8]", "X0=0;"},
        {"mov w0,#1; mov w1,#9; mov x2,x8; mov x19,x8; bl __aarch64_cas4_acq; ldr w0,[x19]",
         "X0=9;"},
        {"bl Twice; bl Twice; ret xzr; Twice: add x0,x0,#2; ret", "X0=4;"},
        {"fmov s1,#1.5; fadd s1,s1,s1; fmov w0,s1", "X0=1077936128;"},
    };
    assert_cases_in(frame, cases);
}

static void conditions_agree_with_comparisons_in_c(void **state)
{
    static const int32_t edges[] = {INT32_MIN, -1, 0, 1, INT32_MAX};
    static const char *const names[] = {"eq", "lo", "hi", "lt", "gt"};
    for (size_t i = 0; i < G_N_ELEMENTS(edges) * G_N_ELEMENTS(edges); i++) {
        int32_t left = edges[i / G_N_ELEMENTS(edges)];
        int32_t right = edges[i % G_N_ELEMENTS(edges)];
        bool holds[] = {left == right,
                        (uint32_t)left<(uint32_t)right, (uint32_t)left>(uint32_t) right,
                        left<right, left> right};
        g_autoptr(GString) code = g_string_new(NULL);
        g_string_printf(code, "mov w1,#%d; mov w2,#%d; cmp w1,w2", left, right);
        unsigned bits = 0;
        for (unsigned bit = 0; bit < G_N_ELEMENTS(names); bit++) {
            g_string_append_printf(code, "; cset w3,%s; orr w0,w0,w3,lsl #%u", names[bit], bit);
            bits |= (unsigned)holds[bit] << bit;
        }
        g_autofree char *expected = g_strdup_printf("X0=%u;", bits);
        assert_counted_cases_in(frame, &(CodeCase){code->str, expected}, 1);
    }
}

static void a_store_exclusive_needs_its_reservation(void **state)
{
    assert_verdict("AArch64 T\n{ 0:X1=x; }\nP0;\nldxr w2,[x1]; stxr w0,w2,[x1];\nexists (0:X0=0)",
                   NULL, "Sometimes");
    assert_verdict(
        "AArch64 T\n{ 0:X1=x; }\nP0;\nldxr w2,[x1]; clrex; stxr w0,w2,[x1];\nexists (0:X0=0)", NULL,
        "Never");
}

static void system_level_tests_are_out_of_scope(void **state)
{
    static const CodeCase cases[] = {
        {"Variant=precise,vmsa\n{ 0:X1=x; }", "does not model virtual memory"},
        {"{ [PTE(x)]=(valid:0); }", "does not model virtual memory"},
        {"{ 0:X1=pte_x; }", "does not model virtual memory"},
        {"{ 0:X1=x:red; }", "does not model memory tagging"},
        {"{ 0:X1=instr:\"NOP\"; }", "does not model instruction fetch"},
        {"(* Unlike PTE(x) *)\n{ 0:X1=; }", "expected a value"},
        {"(* Variant=vmsa *)\nVariant=mixed\n{ 0:X1=x; }", "Always"},
    };
    assert_cases_in("AArch64 T\nCODE\nP0;\nNOP;\nforall (0:X0=0)\n", cases);
}

static void an_array_may_be_declared_late_and_compared_whole(void **state)
{
    static const CodeCase cases[] = {
        {"forall (t={1,7})", "[t[0]]=1; [t[1]]=7;\nAlways"},
        {"exists (t={7,1})", "Never"},
        {"exists (t!={1,2})", "Always"},
        {"locations [t;]", "[t[0]]=1; [t[1]]=7;"},
        {"final (t[1]=7); with tso: ~exists; default: exists;", "Always"},
        {"exists (t={1})", "expected ','"},
        {"exists (t={1,7,0})", "expected '}'"},
    };
    assert_cases_in("AArch64 T\n{ 0:X1=t; 0:X2=7; int t[2]={1,2}; }\nP0;\nSTR W2,[X1,#4];\nCODE\n",
                    cases);
}

static void what_is_not_modelled_says_so(void **state)
{
    static const CodeCase cases[] = {
        {"tlbi vmalle1is", "virtual memory"},
        {"stg x1,[x8]", "memory tagging"},
        {"ic ivau,x8", "instruction fetch"},
        {"ldr q0,[x8]", "vectors are out of scope"},
        {"ld1 {v0.s}[1],[x8]", "vectors are out of scope"},
        {"frobnicate x0", "frobnicate"},
        {"dmb everything", "not a barrier option"},
        {"add x0,x1,w2", "an extension"},
        {"add w0,x1,w2", "expected a 32-bit general register"},
        {"ldr w0,[x31]", "'x31' is not an AArch64 register"},
        {"ldar w0,[x8,#4]", "takes no offset"},
        {"ubfx w0,w1,#30,#4", "does not fit"},
        {"ldxr w1,[x8]; stxr wzr,wzr,[x8]", "UNPREDICTABLE"},
        {"br x8", "jumps to an address"},
    };
    assert_cases_in(frame, cases);
}

/* The second thread's instructions, which ';' separates, against a thread that has `first`. */
static void assert_pair(const char *first, const char *second, const char *condition,
                        const char *expected)
{
    g_auto(GStrv) left = g_strsplit(first, ";", 0);
    g_auto(GStrv) right = g_strsplit(second, ";", 0);
    g_autoptr(GString) text = g_string_new(
        "AArch64 T\n{ 0:X1=x; 0:X2=y; 0:X9=1; 1:X1=x; 1:X2=y; 1:X7=z; 1:X9=1; }\nP0 | P1;\n");
    for (char **l = left, **r = right; *l || *r; l += *l != NULL, r += *r != NULL)
        g_string_append_printf(text, "%s | %s;\n", *l ? *l : "", *r ? *r : "");
    g_string_append_printf(text, "exists (%s)\n", condition);
    assert_verdict(text->str, NULL, expected);
}

/* `reader` reads the flag y into W0, or overwrites it with 0, and then the data x into W3. */
static void assert_stale_read(const char *reader, const char *expected)
{
    assert_pair("STR W9,[X1]; STLR W9,[X2]", reader, "(1:X0=1 \\/ y=0) /\\ 1:X3=0", expected);
}

/* `thread` reads y into W0, and then writes 1 to x. */
static void assert_early_write(const char *thread, const char *expected)
{
    assert_pair("LDR W0,[X1]; STLR W9,[X2]", thread, "0:X0=1 /\\ 1:X0=1", expected);
}

static void an_atomic_into_the_zero_register_does_not_acquire(void **state)
{
    assert_stale_read("SWPA WZR,W5,[X2]; LDR W3,[X1]", "Never");
    assert_stale_read("SWPA WZR,WZR,[X2]; LDR W3,[X1]", "Sometimes");
    assert_stale_read("SWP WZR,W5,[X2]; DMB LD; LDR W3,[X1]", "Never");
    assert_stale_read("SWP WZR,WZR,[X2]; DMB LD; LDR W3,[X1]", "Sometimes");
    assert_stale_read("SWP WZR,WZR,[X2]; DMB SY; LDR W3,[X1]", "Never");
}

static void a_pick_orders_writes_and_needs_an_isb_for_reads(void **state)
{
    assert_early_write("LDR W0,[X2]; STR W9,[X1]", "Sometimes");
    assert_early_write("LDR W0,[X2]; CMP W0,#1; CSEL W4,W9,W9,EQ; STR W4,[X1]", "Never");
    assert_stale_read("LDR W0,[X2]; CMP W0,#1; CSEL X4,X1,X1,EQ; LDR W3,[X4]", "Sometimes");
    assert_stale_read("LDR W0,[X2]; CMP W0,#1; CSEL X4,X7,X7,EQ; LDR W5,[X4]; ISB; LDR W3,[X1]",
                      "Never");
}

static void a_select_depends_only_on_the_operand_chosen(void **state)
{
    assert_early_write("LDR W0,[X2]; CMP W9,#1; CSEL W4,W0,W9,EQ; STR W4,[X1]", "Never");
    assert_early_write("LDR W0,[X2]; CMP W9,#1; CSEL W4,W9,W0,EQ; STR W4,[X1]", "Sometimes");
}

static void a_pick_travels_through_memory(void **state)
{
    assert_early_write("LDR W0,[X2]; CMP W0,#1; CSET W4,EQ; STR W4,[X7]; LDR W5,[X7]; STR W5,[X1]",
                       "Never");
    assert_early_write("LDR W0,[X2]; CMP W0,#1; CSET W4,EQ; STR W4,[X7]; LDR W5,[X7]; STR W9,[X1]",
                       "Sometimes");
}

static void a_matching_cas_may_predict_its_result(void **state)
{
    assert_stale_read("SWP W9,W0,[X2]; EOR W4,W0,W0; LDR W3,[X1,W4,SXTW]", "Never");
    assert_stale_read("MOV W0,#1; CAS W0,W9,[X2]; EOR W4,W0,W0; LDR W3,[X1,W4,SXTW]", "Sometimes");
    assert_stale_read("MOV W0,#7; CAS W0,W9,[X2]; EOR W4,W0,W0; LDR W3,[X1,W4,SXTW]", "Never");
}

static void only_one_instruction_that_acquires_and_releases_is_a_full_barrier(void **state)
{
    const char *fenced = "STR W9,[X1]; DMB SY; LDR W3,[X2]";
    const char *both_stale = "0:X3=0 /\\ 1:X3=0";
    assert_pair(fenced, "STR W9,[X2]; SWPAL W9,W5,[X7]; LDR W3,[X1]", both_stale, "Never");
    assert_pair(fenced,
                "STR W9,[X2]; MOV X19,X1; MOV X1,X7; BL __aarch64_swp4_acq_rel; LDR W3,[X19]",
                both_stale, "Sometimes");
    assert_pair(fenced, "STR W9,[X2]; MOV X19,X1; MOV X1,X7; BL __aarch64_swp4_sync; LDR W3,[X19]",
                both_stale, "Never");
}

TEST_SUITE(aarch64, cmocka_unit_test(instructions_compute_what_the_manual_says),
           cmocka_unit_test(conditions_agree_with_comparisons_in_c),
           cmocka_unit_test(a_store_exclusive_needs_its_reservation),
           cmocka_unit_test(system_level_tests_are_out_of_scope),
           cmocka_unit_test(an_array_may_be_declared_late_and_compared_whole),
           cmocka_unit_test(what_is_not_modelled_says_so),
           cmocka_unit_test(an_atomic_into_the_zero_register_does_not_acquire),
           cmocka_unit_test(a_pick_orders_writes_and_needs_an_isb_for_reads),
           cmocka_unit_test(a_select_depends_only_on_the_operand_chosen),
           cmocka_unit_test(a_pick_travels_through_memory),
           cmocka_unit_test(a_matching_cas_may_predict_its_result),
           cmocka_unit_test(only_one_instruction_that_acquires_and_releases_is_a_full_barrier))
