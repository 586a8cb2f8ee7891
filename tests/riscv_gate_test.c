#include "cases.h"

static void a_failing_amocas_needs_a_leading_fence(void **state)
{
    static const char ir[] = "define i32 @f(ptr %p, i32 %e, i32 %v) {\n"
                             "%x = cmpxchg ptr %p, i32 %e, i32 %v seq_cst seq_cst\n"
                             "%r = extractvalue { i32, i1 } %x, 0\nret i32 %r\n}";
    static const GateCase cases[] = {
        {ir, "amocas.w.aqrl a1,a2,(a0); mv a0,a1; ret", "f: unsound (order): a failing cmpxchg"},
        {ir, "fence rw,rw; amocas.w.aqrl a1,a2,(a0); mv a0,a1; ret", "f: sound"},
    };
    assert_gate_cases("--target riscv64", cases);
}

#define CLEAR_BYTE(alignment)                                                                      \
    "define void @f(ptr %p) {\natomicrmw and ptr %p, i8 0 monotonic, align " alignment             \
    "\nret void\n}"

static void a_byte_needs_no_shift_if_its_word_is_known(void **state)
{
    static const char code[] = "li a1,-256; amoand.w zero,a1,(a0); ret";
    static const GateCase cases[] = {
        {CLEAR_BYTE("4"), code, "f: sound"},
        {CLEAR_BYTE("2"), code, "f: unsound"},
    };
    assert_gate_cases("--target riscv64", cases);
}

/* The fences give all that the reference mapping has, except the order of the two accesses. */
#define FENCED(store, load) "fence rw,w; " store " zero,(a0); " load " a0,(a1); fence rw,rw; ret"

static void zalasr_keeps_a_release_before_an_acquire(void **state)
{
    static const char ir[] = "define i32 @f(ptr %p, ptr %q) {\n"
                             "store atomic i32 0, ptr %p seq_cst, align 4\n"
                             "%r = load atomic i32, ptr %q seq_cst, align 4\nret i32 %r\n}";
    static const GateCase cases[] = {
        {ir, FENCED("sw.rl", "lw.aq"), "f: sound"},
        {ir, FENCED("sw.rl", "lw"), "f: unsound (order)"},
    };
    assert_gate_cases("--target riscv64", cases);
}

static void globals_are_reached_in_each_code_model(void **state)
{
    static const char ir[] = "@x = global i32 0\ndefine i32 @f() {\n"
                             "%r = load atomic i32, ptr @x monotonic, align 4\nret i32 %r\n}";
    static const GateCase cases[] = {
        {ir, "lui a0,%hi(x); lw a0,%lo(x)(a0); ret", "f: sound"},
        {ir, ".L0: auipc a0,%pcrel_hi(x); lw a0,%pcrel_lo(.L0)(a0); ret", "f: sound"},
        {ir, ".L0: auipc a0,%got_pcrel_hi(x); ld a0,%pcrel_lo(.L0)(a0); lw a0,0(a0); ret",
         "f: sound"},
        {ir, "lw a0,x; ret", "f: sound"},
        {ir, "lui a0,%hi(x); lw a0,%lo(x+4)(a0); ret", "f: unsound"},
        {ir, "lui a0,%hi(.L_MergedGlobals); ret", "-enable-global-merge=false"},
        {ir, "call __atomic_load_4; ret", "-mattr"},
        {ir, "li a0,0; ret\n.attribute 5, \"rv64i2p1_ztso1p0\"", "Ztso"},
    };
    assert_gate_cases("--target riscv64", cases);
}

TEST_SUITE(riscv_gate, cmocka_unit_test(a_failing_amocas_needs_a_leading_fence),
           cmocka_unit_test(a_byte_needs_no_shift_if_its_word_is_known),
           cmocka_unit_test(zalasr_keeps_a_release_before_an_acquire),
           cmocka_unit_test(globals_are_reached_in_each_code_model))
