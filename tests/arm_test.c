#include "cases.h"

/* One thread, with R8 pointing to x. */
static const char alone[] =
    "ARM t\n{ 0:R8=x; 0:R0=0; int x[3]={-2,5,7}; }\nP0;\nCODE\nlocations [0:R0;]\n";

static void integer_instructions_compute_what_the_isa_says(void **state)
{
    static const CodeCase cases[] = {
        {"MOV R1,#3; MOV R2,1; ADD R0,R2,R1,LSL #2;", "R0=13;"},
        {"mov r0,#3; mov r1,#1; add r0,r1,lsl #2;", "R0=7;"},
        {"mov r1,#3; vdup.16 q1,r1; vmov.i32 q2,#256; vadd.i32 q1,q1,q2; vmov r0,s7;",
         "R0=196867;"},
        {"vmvn.i32 d1,#0; vmov.i64 d2,#0xff; vadd.i64 d1,d1,d2; vmov r1,r0,d1;", "R0=0;"},
        {"vmov.i8 q0,#5; vmov q1,q0; vdup.8 d4,d3[7]; vmov r0,s8;", "R0=84215045;"},
        {"mov r0,#255,8;", "R0=-16777216;"},
        {"movw r0,#1; movt r0,#2;", "R0=131073;"},
        {"mov r1,#7; rsb r0,r1,#2;", "R0=-5;"},
        {"mov r1,#1; mov r2,#32; lsl r0,r1,r2;", "R0=0;"},
        {"mov r1,#1; mov r2,#257; lsl r0,r1,r2;", "R0=2;"},
        {"mvn r1,#7; asr r0,r1,#32;", "R0=-1;"},
        {"mov r1,#3; ror r0,r1,#1;", "R0=-2147483647;"},
        {"mov r1,#384; sxtb r0,r1;", "R0=-128;"},
        {"mov r1,#384; mov r2,#4; uxtab r0,r2,r1,ror #8;", "R0=5;"},
        {"mov r1,#112; sbfx r0,r1,#4,#3;", "R0=-1;"},
        {"mov r0,#255; mov r1,#2; bfi r0,r1,#2,#2; bfc r0,#7,#1;", "R0=123;"},
        {"mvn r1,#0; umull r2,r0,r1,r1;", "R0=-2;"},
        {"mvn r1,#0; mov r2,#1; smlal r2,r0,r1,r2;", "R0=0;"},
        {"mov r1,#3; mov r2,#10; mls r0,r1,r1,r2;", "R0=1;"},
        {"mov r1,#3; mov r2,#0; udiv r0,r1,r2;", "R0=0;"},
        {"mov r1,#2; rbit r0,r1; clz r0,r0;", "R0=1;"},
        {"mov r1,#128; revsh r0,r1;", "R0=-32768;"},
        {"mov r1,#65536; rev16 r0,r1;", "R0=16777216;"},
        {"mov r1,#769; mov r2,#258; uqsub8 r0,r1,r2;", "R0=512;"},
    };
    assert_cases_in(alone, cases);
}

static void conditions_follow_the_flags(void **state)
{
    static const CodeCase cases[] = {
        {"mvn r1,#0; adds r1,r1,#1; adc r0,r0,#0;", "R0=1;"},
        {"mvn r1,#0; adds r2,r1,#1; adcs r2,r1,r1; movcs r0,#1;", "R0=1;"},
        {"subs r1,r0,#1; sbcs r1,r0,#0; movlt r0,#1; addcc r0,#2;", "R0=3;"},
        {"mov r1,#1; lsl r1,#31; cmp r0,#1; sbcs r1,r1,#0; movvs r0,#1;", "R0=1;"},
        {"mov r1,#2; lsrs r1,r1,#2; rrx r0,r1;", "R0=-2147483648;"},
        {"cmp r0,#0; lsls r1,r0,r0; ands r1,r1,#1; movcs r0,#1;", "R0=1;"},
        {"cmp r0,#1; ite eq; moveq r0,#1; movne r0,#2;", "R0=2;"},
        {"cmp r0,#1; cmpeq r0,#0; moveq r0,#1;", "R0=0;"},
        {"cmp r0,#0; bls end; mov r0,#1; end:;", "R0=0;"},
        {"cbnz r0,end; mov r0,#1; bx lr; end: mov r0,#2;", "R0=1;"},
        {"cmp r0,#1; streq r0,[r8]; ldrne r0,[r8];", "R0=-2;"},
    };
    assert_cases_in(alone, cases);
}

static void accesses_find_their_words(void **state)
{
    static const CodeCase cases[] = {
        {"ldr r1,[r8,#4]!; ldr r0,[r8,#4];", "R0=7;"},
        {"ldr r1,[r8],#8; mov r2,#1; ldr r0,[r8,-r2,lsl #2];", "R0=5;"},
        {"ldrsb r0,[r8];", "R0=-2;"},
        {"ldrd r2,[r8]; mov r0,r3;", "R0=5;"},
        {"ldmib r8,{r1,r0};", "R0=5;"},
        {"add r8,#12; ldmdb r8!,{r1-r2}; ldr r0,[r8]; add r0,r2;", "R0=12;"},
        {"add r8,#8; ldmda r8,{r0,r1};", "R0=5;"},
        {"strex r0,r1,[r8];", "R0=1;\nAlways"},
        {"ldrex r1,[r8]; clrex; strex r0,r1,[r8];", "R0=1;\nAlways"},
        {"ldrex r1,[r8]; strex r0,r1,[r8];", "R0=0;"},
    };
    assert_cases_in(alone, cases);
}

/* P1 reads the flag into R0 and then x into R1. */
static void a_reader_needs_its_loads_in_order(void **state)
{
    static const CodeCase cases[] = {
        {"DMB;| LDR R1,[R8]", "Never"},
        {"DSB OSH;| LDR R1,[R8]", "Never"},
        {"DMB NSH;| LDR R1,[R8]", "Sometimes"},
        {"DMB ISHST;| LDR R1,[R8]", "Sometimes"},
        {"CMP R0,#1;| LDREQ R1,[R8]", "Sometimes"},
        {"CMP R0,#1;| LDREQ R2,[R9];| ISB;| LDR R1,[R8]", "Sometimes"},
        {"CMP R0,#1;| BXNE LR;| ISB;| LDR R1,[R8]", "Never"},
    };
    assert_cases_in("ARM MP\n{ 0:R8=x; 0:R9=y; 0:R0=1; 1:R8=x; 1:R9=y; }\nP0 | P1;\n"
                    "STR R0,[R8] | LDR R0,[R9];\nDMB ISHST |;\nSTR R0,[R9] | CODE;\n"
                    "exists (1:R0=1 /\\ 1:R1=0)\n",
                    cases);
}

static void a_condition_holds_back_only_the_stores_that_need_it(void **state)
{
    static const CodeCase cases[] = {
        {"STREQ R1,[R8]", "Never"},
        {"MOVEQ R2,#1;| STR R2,[R8]", "Never"},
        {"MOVEQ R2,#1;| STR R1,[R8]", "Sometimes"},
        {"STREQ R1,[R7];| STR R1,[R8]", "Sometimes"},
    };
    assert_cases_in(
        "ARM LB\n{ 0:R8=x; 0:R9=y; 0:R1=1; 1:R7=z; 1:R8=x; 1:R9=y; 1:R1=1; }\nP0 | P1;\n"
        "LDR R0,[R8] | LDR R0,[R9];\nDMB | CMP R0,#1;\nSTR R1,[R9] | CODE;\n"
        "exists (0:R0=1 /\\ 1:R0=1)\n",
        cases);
}

static void what_is_not_modelled_is_refused_by_name(void **state)
{
    static const CodeCase cases[] = {
        {"lda r0,[r8];", "does not model ARMv8's"},
        {"dmb ishld;", "not a barrier option of ARMv7"},
        {"mcr p15,0,r0,c7,c5,0;", "does not model this system register"},
        {"mov r0,pc;", "use of the PC"},
        {"bx r0;", "computed jump"},
        {"mov r16,#1;", "R0 to R15"},
        {"it eq; movne r0,#1;", "does not have its condition"},
        {"b in; it eq; in: moveq r0,#1;", "into an IT block"},
        {"ldrex r1,[r8]; strex r1,r1,[r8];", "UNPREDICTABLE"},
        {"ldr r8,[r8],#4;", "UNPREDICTABLE"},
    };
    assert_cases_in(alone, cases);
}

TEST_SUITE(arm, cmocka_unit_test(integer_instructions_compute_what_the_isa_says),
           cmocka_unit_test(conditions_follow_the_flags),
           cmocka_unit_test(accesses_find_their_words),
           cmocka_unit_test(a_reader_needs_its_loads_in_order),
           cmocka_unit_test(a_condition_holds_back_only_the_stores_that_need_it),
           cmocka_unit_test(what_is_not_modelled_is_refused_by_name))
