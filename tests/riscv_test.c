#include "cases.h"

/* One thread, with s1 pointing to x. */
static const char alone[] =
    "RISCV t\n{ int64_t 0:a0; 0:s1=x; int x=-2; }\nP0;\nCODE\nlocations [0:a0;]\n";

static void integer_instructions_compute_what_the_isa_says(void **state)
{
    static const CodeCase cases[] = {
        {"li zero,5; mv a0,x0;", "x10=0;"},
        {"lui a0,524288;", "x10=-2147483648;"},
        {"li a1,2147483647; addiw a0,a1,1;", "x10=-2147483648;"},
        {"li a1,1; li a2,33; sllw a0,a1,a2;", "x10=2;"},
        {"li a1,-1; srliw a0,a1,1;", "x10=2147483647;"},
        {"li a1,-8; srai a0,a1,1;", "x10=-4;"},
        {"li a1,5; sltiu a0,a1,-1;", "x10=1;"},
        {"li a1,5; slti a0,a1,-1;", "x10=0;"},
        {"li a1,-1; li a2,1; add.uw a0,a1,a2;", "x10=4294967296;"},
        {"li a1,-7; div a0,a1,zero;", "x10=-1;"},
        {"li a1,-7; remw a0,a1,zero;", "x10=-7;"},
        {"li a1,-7; li a2,2; rem a0,a1,a2;", "x10=-1;"},
        {"li a1,-1; mulhu a0,a1,a1;", "x10=-2;"},
        {"li a1,-1; mulh a0,a1,a1;", "x10=0;"},
        {"li a1,1; roriw a0,a1,1;", "x10=-2147483648;"},
        {"li a1,7; li a2,65; bclr a0,a1,a2;", "x10=5;"},
        {"li a1,6; bexti a0,a1,2;", "x10=1;"},
        {"li a1,1; clzw a0,a1;", "x10=31;"},
        {"li a1,7; czero.eqz a0,a1,zero;", "x10=0;"},
        {"li a1,7; czero.nez a0,a1,zero;", "x10=7;"},
        {"li a0,1; li a1,-1; bltu a0,a1,end; li a0,2; end:;", "x10=1;"},
        {"li a0,1; li a1,-1; blt a0,a1,end; li a0,2; end:;", "x10=2;"},
        {"lw a0,0(s1);", "x10=-2;"},
        {"lwu a0,(s1);", "x10=4294967294;"},
    };
    assert_cases_in(alone, cases);
}

static void atomics_return_the_old_value_and_store_the_new(void **state)
{
    static const CodeCase cases[] = {
        {"li a1,3; amoadd.w.aqrl a0,a1,(s1);", "x10=-2;"},
        {"li a0,3; amoadd.w a0,a0,(s1); lw a0,0(s1);", "x10=1;"},
        {"li a1,3; amomax.w zero,a1,(s1); lw a0,0(s1);", "x10=3;"},
        {"li a1,3; amomaxu.w zero,a1,(s1); lw a0,0(s1);", "x10=-2;"},
        {"li a1,-2; li a2,9; amocas.w a1,a2,(s1); lw a0,0(s1);", "x10=9;"},
        {"li a1,-3; li a2,9; amocas.w a1,a2,(s1); lw a0,0(s1);", "x10=-2;"},
        {"sc.w a0,zero,(s1);", "x10=1;\nAlways"},
        {"lr.w a1,(s1); sc.w a0,zero,0(s1);", "x10=0;"},
    };
    assert_cases_in(alone, cases);
}

/* 1065353216 is 1.0f, and 2143289344 the canonical NaN. */
static void a_float_must_be_boxed(void **state)
{
    static const CodeCase cases[] = {
        {"li a1,1065353216; fmv.w.x fa0,a1; fadd.s fa0,fa0,fa0; fmv.x.w a0,fa0;",
         "x10=1073741824;"},
        {"li a1,1065353216; fmv.d.x fa0,a1; fadd.s fa0,fa0,fa0; fmv.x.w a0,fa0;",
         "x10=2143289344;"},
    };
    assert_cases_in(alone, cases);
}

/* P0 stores to x and then y, in order. P1 reads y into t0 and then x into t1. */
static void a_reader_needs_its_loads_in_order(void **state)
{
    static const struct {
        const char *first;
        const char *second;
        const char *verdict;
    } cases[] = {
        {"lw t0,0(a1)", "fence r,r", "Never"},
        {"lw t0,0(a1)", "fence ir,ir", "Never"},
        {"lw t0,0(a1)", "fence io,io", "Sometimes"},
        {"lw t0,0(a1)", "fence rw,w", "Sometimes"},
        {"lw t0,0(a1)", "fence.tso", "Never"},
        {"lr.w.aq t0,(a1)", "nop", "Never"},
        {"lr.w.rl t0,(a1)", "nop", "Sometimes"},
        {"amoor.w.aq t0,zero,(a1)", "nop", "Never"},
        {"amoor.w.rl t0,zero,(a1)", "nop", "Sometimes"},
        {"amocas.w.aq t0,zero,(a1)", "nop", "Never"},
        {"amocas.w t0,zero,(a1)", "fence w,r", "Sometimes"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *test = g_strdup_printf("RISCV MP\n"
                                                "{ 0:a0=x; 0:a1=y; 0:t0=1; 1:a0=x; 1:a1=y; }\n"
                                                "P0 | P1;\n"
                                                "sw t0,0(a0) | %s;\n"
                                                "fence w,w | %s;\n"
                                                "sw t0,0(a1) | lw t1,0(a0);\n"
                                                "exists (1:t0=1 /\\ 1:t1=0)\n",
                                                cases[i].first, cases[i].second);
        assert_verdict(test, NULL, cases[i].verdict);
    }
}

static void a_narrow_store_leaves_the_rest_of_its_location(void **state)
{
    static const CodeCase cases[] = {
        {"", "[x]=255;"},
        {"int8_t x;", "[x]=-1;"},
        {"int x=-256;", "[x]=-1;"},
        {"int64_t x=256;", "[x]=511;"},
    };
    assert_cases_in("RISCV t\n{ CODE 0:a0=x; 0:a1=-1; }\nP0;\nsb a1,0(a0);\nlocations [x;]", cases);
}

static void a_description_may_leave_its_comment_open(void **state)
{
    assert_verdict("RISCV t\n(* open\n{ 0:a0=1; }\nP0;\nnop; (* closed *)\nexists (0:a0=1)", NULL,
                   "Always");
    assert_check_says("RISCV t\n{ 0:a0=1; }\nP0;\nnop; (* open\nexists (0:a0=1)", NULL,
                      "no closing");
}

static void what_is_not_modelled_is_refused_by_name(void **state)
{
    static const CodeCase cases[] = {
        {"sfence.vma;", "does not model virtual memory"},
        {"csrr a0,satp;", "does not model privileged state"},
        {"vle32.v v0,(s1);", "does not model vectors"},
        {"sw.aq a0,0(s1);", "'sw.aq'"},
        {"lr.w a0,4(s1);", "from 0 to 0"},
        {"fence wr,rw;", "letters of 'iorw'"},
        {"li x32,1;", "not an integer register"},
        {"auipc a0,2;", "%pcrel_hi"},
    };
    assert_cases_in(alone, cases);
}

TEST_SUITE(riscv, cmocka_unit_test(integer_instructions_compute_what_the_isa_says),
           cmocka_unit_test(atomics_return_the_old_value_and_store_the_new),
           cmocka_unit_test(a_float_must_be_boxed),
           cmocka_unit_test(a_reader_needs_its_loads_in_order),
           cmocka_unit_test(a_description_may_leave_its_comment_open),
           cmocka_unit_test(a_narrow_store_leaves_the_rest_of_its_location),
           cmocka_unit_test(what_is_not_modelled_is_refused_by_name))
