#include "cases.h"

/* One thread, with r8 pointing to x. */
static const char alone[] =
    "PPC t\n{ int64_t 0:r3; 0:r8=x; int64_t x=-2; }\nP0;\nCODE\nlocations [0:r3;]\n";

static void integer_instructions_compute_what_the_isa_says(void **state)
{
    static const CodeCase cases[] = {
        {"li r4,5; li r5,7; subf r3,r4,r5;", "r3=2;"},
        {"li r4,5; li r5,7; mtvsrdd vs1,r4,r5; xxswapd vs2,vs1; mfvsrd r3,vs2;", "r3=7;"},
        {"vspltisw v1,-2; vupklsw v2,v1; vaddudm v2,v2,v2; mfvsrld r3,v2;", "r3=-4;"},
        {"li r4,3; mtvsrdd vs1,r0,r4; xxspltw vs1,vs1,3; mfvsrd r3,vs1;", "r3=12884901891;"},
        {"li r4,1; li r5,2; mtvsrdd vs1,r4,r5; xxmrglw vs2,vs1,vs1; mfvsrld r3,vs2;",
         "r3=8589934594;"},
        {"li r3,4; twlti r3,4; tdlgt r3,r3; twi 8,r3,5;", "r3=4;"},
        {"li r3,-1; twlgti r3,4;", "an execution traps"},
        {"li r0,9; addi r3,r0,1;", "r3=1;"},
        {"lis r3,32768;", "r3=-2147483648;"},
        {"li r4,0; oris r3,r4,32768;", "r3=2147483648;"},
        {"li r4,-1; li r5,32; srw r3,r4,r5;", "r3=0;"},
        {"li r4,-1; li r5,64; slw r3,r4,r5;", "r3=4294967295;"},
        {"li r4,-7; srawi r4,r4,1; addze r3,r4;", "r3=-3;"},
        {"li r4,3; rlwinm r3,r4,3,27,28;", "r3=24;"},
        {"li r4,1; rlwinm r3,r4,0,31,0;", "r3=4294967297;"},
        {"li r3,-1; li r4,0; rldimi r3,r4,4,56;", "r3=-241;"},
        {"li r4,-1; rlwinm r3,r4,0,0xff0;", "r3=4080;"},
        {"li r4,7; rldicr r3,r4,0,61;", "r3=4;"},
        {"li r4,1; cntlzw r3,r4;", "r3=31;"},
        {"li r4,0; cntlzd r3,r4;", "r3=64;"},
        {"li r4,5; li r6,0; subc r5,r4,r4; addze r3,r6;", "r3=1;"},
        {"li r4,5; li r6,0; subc r5,r6,r4; addze r3,r6;", "r3=0;"},
        {"li r4,8; cnttzw r3,r4;", "r3=3;"},
        {"li r4,-1; popcntw r3,r4;", "r3=137438953504;"},
        {"li r4,258; brw r3,r4;", "r3=33619968;"},
        {"li r4,-7; li r5,2; divw r3,r4,r5;", "r3=-3;"},
        {"li r4,-7; li r5,2; modsw r3,r4,r5;", "r3=-1;"},
        {"li r4,-1; mulhdu r3,r4,r4;", "r3=-2;"},
        {"li r4,-2; li r5,3; mulhd r3,r4,r5;", "r3=-1;"},
        {"lis r4,2; mulhwu r3,r4,r4;", "r3=4;"},
        {"paddi r3,0,100000,0;", "r3=100000;"},
        {"ldbrx r3,r0,r8;", "r3=-72057594037927937;"},
        {"lwz r3,0(r8);", "r3=4294967294;"},
        {"lwa r3,0,r8;", "r3=-2;"},
    };
    assert_cases_in(alone, cases);
}

static void comparisons_reach_branches_and_selections(void **state)
{
    static const CodeCase cases[] = {
        {"li r4,-1; li r5,1; cmpw r4,r5; isellt r3,r4,r5;", "r3=-1;"},
        {"li r4,-1; li r5,1; cmplw r4,r5; isellt r3,r4,r5;", "r3=1;"},
        {"li r3,1; cmpwi cr7,r3,1; beq+ cr7,end; li r3,2; end:;", "r3=1;"},
        {"li r3,1; cmpwi cr7,r3,1; beq end; li r3,2; end:;", "r3=2;"},
        {"li r3,1; andi. r4,r3,2; beqlr; li r3,2;", "r3=1;"},
        {"li r3,1; creqv 20,20,20; bc 4,20,end; li r3,2; end:;", "r3=2;"},
        {"li r4,2; mtctr r4; top: addi r3,r3,5; bdnz top;", "r3=10;"},
        {"li r4,1; cmpwi cr5,r4,1; crnot lt,4*cr5+gt; isel r3,r4,r5,lt;", "r3=1;"},
        {"li r4,1; mr. r4,r4; mfcr r3;", "r3=1073741824;"},
    };
    assert_cases_in(alone, cases);
}

/* 1065353216 is 1.0f, and 2139095041 a signalling NaN. */
static void a_single_reads_as_the_double_of_the_same_value(void **state)
{
    static const CodeCase cases[] = {
        {"li r4,1065353216; mtfprd f0,r4; xxsldwi 0,0,0,1; xscvspdpn 0,0; fadds f0,f0,f0;"
         "mffprd r3,f0;",
         "r3=4611686018427387904;"},
        {"li r4,2139095041; mtfprd f0,r4; xxsldwi 0,0,0,1; xscvspdpn 0,0; mffprd r4,f0;"
         "mtfprd f1,r4; xscvdpspn 1,1; mffprwz r3,f1;",
         "r3=2139095041;"},
    };
    assert_cases_in(alone, cases);
}

static void a_store_conditional_needs_a_reservation(void **state)
{
    static const CodeCase cases[] = {
        {"lwarx r4,r0,r8;", "Sometimes"},
        {"lwzx r4,r0,r8;", "Never"},
        {"lwarx r4,r0,r9;", "Never"},
        {"lwarx r4,r0,r8; stwcx. r4,r0,r8;", "Never"},
    };
    assert_cases_in("PPC t\n{ 0:r8=x; 0:r9=y; }\nP0;\nli r3,1; CODE stwcx. r3,r0,r8;\nexists (x=1)",
                    cases);
}

static void symbolic_registers_hold_addresses(void **state)
{
    assert_verdict("PPC t\n{ %p=x; }\nP0;\nli r1,1;\nstw r1,0(%p);\nexists (x=1)", NULL, "Always");
}

static void what_is_not_modelled_is_refused_by_name(void **state)
{
    static const CodeCase cases[] = {
        {"tlbie r3;", "does not model virtual memory"},
        {"icbi r0,r8;", "does not model instruction fetch"},
        {"lvx v0,r0,r8;", "does not model vectors"},
        {"lwz. r3,0(r8);", "'lwz.'"},
        {"li r32,1;", "from r0 to r31"},
        {"rlwinm r3,r3,32,0,0;", "from 0 to 31"},
        {"rlwinm r3,r3,0,5;", "one run of ones"},
        {"sync 2;", "from 0 to 1"},
        {"bc 16,0,end; end:;", "count register"},
        {"bl f;", "calls are not modelled"},
    };
    assert_cases_in(alone, cases);
    assert_check_says("PPC t\n{ ins_t x=NOP; }\nP0;\nnop;\n", NULL,
                      "does not model instruction fetch");
}

TEST_SUITE(ppc, cmocka_unit_test(integer_instructions_compute_what_the_isa_says),
           cmocka_unit_test(comparisons_reach_branches_and_selections),
           cmocka_unit_test(a_single_reads_as_the_double_of_the_same_value),
           cmocka_unit_test(a_store_conditional_needs_a_reservation),
           cmocka_unit_test(symbolic_registers_hold_addresses),
           cmocka_unit_test(what_is_not_modelled_is_refused_by_name))
