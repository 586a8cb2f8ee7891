#include "cases.h"

/* One thread, with a register that points at an array. */
static const char frame[] =
    "X86_64 T\n{ int t[3]={1,-2,3}; 0:rdi=t; int64_t 0:rax; }\nP0;\nCODE;\nlocations [0:rax;]\n";

static void only_a_32_bit_write_clears_the_rest_of_a_register(void **state)
{
    static const CodeCase cases[] = {
        {"movq $-1,%rax; movl $1,%eax", "rax=1;"},
        {"movq $-1,%rax; movw $0,%ax", "rax=-65536;"},
        {"movq $-1,%rax; movb $0,%ah", "rax=-65281;"},
        {"movq $-1,%rax; cmpl %eax,%eax; cmovnel %ecx,%eax", "rax=4294967295;"},
        {"movq $0x100000001,%rax; lock cmpxchgl %ecx,(%rdi)", "rax=4294967297;"},
        {"movq $0x100000002,%rax; lock cmpxchgl %ecx,(%rdi)", "rax=1;"},
    };
    assert_cases_in(frame, cases);
}

static void instructions_compute_what_the_manual_says(void **state)
{
    static const CodeCase cases[] = {
        {"movl $1,%ecx; movslq (%rdi,%rcx,4),%rax", "rax=-2;"},
        {"movl $3,%ecx; leaq -1(%rcx,%rcx,8),%rax", "rax=26;"},
        {"movl $5,%eax; lock xaddl %eax,8(%rdi); addl 8(%rdi),%eax", "rax=11;"},
        {"movl $5,%eax; xchgl (%rdi),%eax; addl (%rdi),%eax", "rax=6;"},
        {"cmpl $1,%ecx; incl %ecx; adcq $0,%rax", "rax=1;"},
        {"cmpl $1,%ecx; sbbq %rax,%rax", "rax=-1;"},
        {"movl $1,%eax; movb $33,%cl; shll %cl,%eax", "rax=2;"},
        {"movb $-128,%al; sarb $7,%al", "rax=255;"},
        {"movl $-2,%eax; roll $4,%eax", "rax=4294967279;"},
        {"movl $34,%ecx; lock btrl %ecx,(%rdi); movslq 4(%rdi),%rax", "rax=-6;"},
        {"movl $-1,%eax; movl $3,%ecx; mull %ecx; movl %edx,%eax", "rax=2;"},
        {"movq $-1,%rax; movq $3,%rcx; imulq %rcx; movq %rdx,%rax", "rax=-1;"},
        {"imull $5,8(%rdi),%eax", "rax=15;"},
        {"movl $-7,%eax; cltd; idivl 8(%rdi); movslq %edx,%rax", "rax=-1;"},
        {"movw $7,%ax; movb $2,%cl; divb %cl", "rax=259;"},
        {"movl $9,%eax; bsfl %ecx,%eax", "rax=9;"},
        {"movl $40,%ecx; bsrl %ecx,%eax; tzcntl %ecx,%edx; addl %edx,%eax", "rax=8;"},
        {"movl $1,%eax; bswap %eax", "rax=16777216;"},
        {"movl $33,%ecx; shlxl %ecx,8(%rdi),%eax", "rax=6;"},
        {"movl $1,%ecx; andnl 8(%rdi),%ecx,%eax", "rax=2;"},
        {"movl $0x3f800000,%ecx; vmovd %ecx,%xmm0; vsubss %xmm0,%xmm1,%xmm0; vmovd %xmm0,%eax",
         "rax=3212836864;"},
        {"movq $-1,%rcx; movq %rcx,%xmm1; movd %ecx,%xmm0; vblendvps %xmm0,%xmm1,%xmm2,%xmm0; "
         "movq %xmm0,%rax",
         "rax=4294967295;"},
        {"movl $65536,%ecx; imull %ecx,%ecx; seto %al", "rax=1;"},
        {"movl $0x7fc00000,%ecx; movd %ecx,%xmm1; maxss %xmm0,%xmm1; movd %xmm1,%eax", "rax=0;"},
        {"movl $0x7fc00000,%ecx; movd %ecx,%xmm1; ucomiss %xmm1,%xmm1; setp %al", "rax=1;"},
        {"movl $7,%ecx; pinsrw $5,%ecx,%xmm0; movaps %xmm0,%xmm1; pextrw $5,%xmm1,%eax", "rax=7;"},
    };
    assert_cases_in(frame, cases);
}

/* Each value is what a processor gave. */
static void wide_and_x87_instructions_compute_what_a_processor_does(void **state)
{
    static const CodeCase cases[] = {
        {"movl $0x12345678,%eax; movl $-1,%ecx; shldl $8,%ecx,%eax", "rax=878082303;"},
        {"movl $0x12345678,%eax; movl $1,%ecx; shrdl $4,%ecx,%eax", "rax=287524199;"},
        {"movl $12,%ecx; blsrl %ecx,%eax", "rax=8;"},
        {"movl $5,%ecx; movd %ecx,%xmm0; pshufd $0xf3,%xmm0,%xmm1; movq %xmm1,%rax",
         "rax=21474836480;"},
        {"movl $5,%ecx; movd %ecx,%xmm0; punpckldq %xmm0,%xmm0; movq %xmm0,%rax",
         "rax=21474836485;"},
        {"movl $5,%ecx; movd %ecx,%xmm0; pxor %xmm1,%xmm1; pcmpeqb %xmm1,%xmm0; "
         "pmovmskb %xmm0,%eax",
         "rax=65534;"},
        {"fld1; fldz; fsubp %st,%st(1); fstps (%rdi); movl (%rdi),%eax", "rax=3212836864;"},
        {"fld1; fldz; fsubrp %st,%st(1); fstps (%rdi); movl (%rdi),%eax", "rax=1065353216;"},
        {"movl $0x7f800001,(%rdi); flds (%rdi); fstps (%rdi); movl (%rdi),%eax", "rax=2143289345;"},
        {"fld1; fldz; fucompp; fnstsw %ax; sahf; movl $0,%eax; setb %al", "rax=1;"},
    };
    assert_cases_in(frame, cases);
}

static void conditions_agree_with_comparisons_in_c(void **state)
{
    static const int8_t edges[] = {INT8_MIN, -1, 0, 1, INT8_MAX};
    static const char *const names[] = {"ne", "b", "a", "l", "g"};
    for (size_t i = 0; i < G_N_ELEMENTS(edges) * G_N_ELEMENTS(edges); i++) {
        int8_t left = edges[i / G_N_ELEMENTS(edges)];
        int8_t right = edges[i % G_N_ELEMENTS(edges)];
        bool holds[] = {left != right, (uint8_t)left<(uint8_t)right, (uint8_t)left>(uint8_t) right,
                        left<right, left> right};
        g_autoptr(GString) code = g_string_new(NULL);
        g_string_printf(code, "movb $%d,%%bl; cmpb $%d,%%bl", left, right);
        unsigned bits = 0;
        for (size_t bit = 0; bit < G_N_ELEMENTS(names); bit++) {
            g_string_append_printf(code, "; set%s %%cl; leaq (%%rcx,%%rax,2),%%rax", names[bit]);
            bits = 2 * bits + holds[bit];
        }
        g_autofree char *expected = g_strdup_printf("rax=%u;", bits);
        assert_counted_cases_in(frame, &(CodeCase){code->str, expected}, 1);
    }
}

static void what_is_not_modelled_says_so(void **state)
{
    static const CodeCase cases[] = {
        {"movntil %eax,(%rdi)", "non-temporal"},
        {"vaddl %eax,%ecx", "vectors"},
        {"fld1; fadd %st(0),%st; fadd %st(0),%st", "excess precision"},
        {"fldz; fistpll (%rdi)", "conversion of a float to an integer"},
        {"fxch", "empty x87 register"},
        {"vaddps %ymm0,%ymm1,%ymm2", "256-bit vectors"},
        {"divl %ecx", "division by zero"},
        {"movl $1,%edx; divl 8(%rdi)", "two registers"},
        {"movq %fs:0,%rax", "segments"},
        {"lock movl %eax,(%rdi)", "LOCK needs"},
        {"lock addl $1,%eax", "LOCK needs"},
        {"movl %rax,%ecx", "wrong size"},
        {"movl %eax,$1", "wrong kind"},
        {"movl (%rdi),4(%rdi)", "two operands in memory"},
        {"addl %eax", "too few operands"},
        {"movl %exx,%eax", "'%exx' is not an x86 register"},
    };
    assert_cases_in(frame, cases);
}

static void intel_syntax_puts_the_destination_first(void **state)
{
    assert_verdict("X86 T\n{ x=3; 0:EBX=x; }\nP0;\nMOV EAX,$5;\nSUB EAX,[EBX];\nXCHG [x],EAX;\n"
                   "forall (x=2 /\\ 0:EAX=3)\n",
                   NULL, "Always");
}

static void an_extension_needs_a_narrow_source(void **state)
{
    static const CodeCase cases[] = {
        {"movsx eax,byte ptr [rdi]", "EAX=-2;"},
        {"movzx eax,[rdi]", "must be a byte, a word or a dword"},
        {"movzx eax,ymmword ptr [rdi]", "must be a byte, a word or a dword"},
    };
    assert_cases_in("X86 T\n{ int8_t t=-2; 0:rdi=t; }\nP0;\nCODE;\nlocations [0:EAX;]\n", cases);
}

static void assert_store_buffering(const char *between, const char *expected)
{
    g_autofree char *text = g_strdup_printf("X86_64 SB\n{ z=1; }\nP0 | P1;\n"
                                            "movl $1,(x) | movl $1,(y);\n"
                                            "mfence | %s;\n"
                                            "movl (y),%%ebx | movl (x),%%ebx;\n"
                                            "exists (0:rbx=0 /\\ 1:rbx=0)\n",
                                            between);
    assert_verdict(text, NULL, expected);
}

static void only_mfence_and_locks_drain_the_store_buffer(void **state)
{
    assert_store_buffering("mfence", "Never");
    assert_store_buffering("xchgl %eax,(z)", "Never");
    assert_store_buffering("lock cmpxchgl %ecx,(z)", "Never");
    assert_store_buffering("cmpxchgl %ecx,(z)", "Sometimes");
    assert_store_buffering("sfence", "Sometimes");
    assert_store_buffering("lfence", "Sometimes");
}

TEST_SUITE(x86, cmocka_unit_test(only_a_32_bit_write_clears_the_rest_of_a_register),
           cmocka_unit_test(instructions_compute_what_the_manual_says),
           cmocka_unit_test(wide_and_x87_instructions_compute_what_a_processor_does),
           cmocka_unit_test(conditions_agree_with_comparisons_in_c),
           cmocka_unit_test(what_is_not_modelled_says_so),
           cmocka_unit_test(intel_syntax_puts_the_destination_first),
           cmocka_unit_test(an_extension_needs_a_narrow_source),
           cmocka_unit_test(only_mfence_and_locks_drain_the_store_buffer))
