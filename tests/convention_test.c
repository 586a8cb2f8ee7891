/* A function must leave its caller's registers and stack as it found them, on every target. */
#include "cases.h"

#define OPTIONS(target) "--max-threads 2 --target " target

static const char store[] =
    "define void @f(ptr %p, i32 %v) {\nstore atomic i32 %v, ptr %p monotonic, align 4\nret void\n}";
static const char sound[] = "f: sound";
static const char damaged[] = "does not restore";

static void powerpc_keeps_its_nonvolatile_registers(void **state)
{
    static const GateCase cases[] = {
        {store, "mr 30,4; stw 30,0(3); blr", damaged},
        {store, "std 30,-16(1); mr 30,4; stw 30,0(3); ld 30,-16(1); blr", sound},
        {store, "cmpwi 2,4,0; stw 4,0(3); blr", damaged},
        {store, "cmpwi 7,4,0; stw 4,0(3); blr", sound},
    };
    assert_gate_cases(OPTIONS("ppc64le"), cases);
}

static void aarch64_keeps_its_link_register_and_stack(void **state)
{
    static const GateCase cases[] = {
        {store, "mov w19,w1; str w19,[x0]; ret", damaged},
        {store, "str x19,[sp,#-16]!; mov w19,w1; str w19,[x0]; ldr x19,[sp],#16; ret", sound},
        {store, "sub sp,sp,#16; str w1,[x0]; ret", damaged},
        {store, "mov x2,x0; mov w0,w1; mov x1,x2; bl __aarch64_swp4_relax; ret", damaged},
    };
    assert_gate_cases(OPTIONS("aarch64"), cases);
}

static void riscv_keeps_its_saved_registers(void **state)
{
    static const GateCase cases[] = {
        {store, "mv s1,a1; sw s1,0(a0); ret", damaged},
        {store, "mv t1,a1; sw t1,0(a0); ret", sound},
    };
    assert_gate_cases(OPTIONS("riscv64"), cases);
}

static void x86_keeps_its_return_address(void **state)
{
    static const GateCase cases[] = {
        {store, "movl %esi,%ebx; movl %ebx,(%rdi); retq", damaged},
        {store, "pushq %rbx; movl %esi,%ebx; movl %ebx,(%rdi); popq %rbx; retq", sound},
        {store, "movl %esi,(%rdi); movl %esi,(%rsp); retq", "overwrites its return address"},
        {store, "movl %esi,(%rdi); lock orl $0,(%rsp); retq", sound},
    };
    assert_gate_cases(OPTIONS("x86_64"), cases);
}

#define STORE_THROUGH(vgpr)                                                                        \
    "v_mov_b32 " vgpr ", v2\nflat_store_dword v[0:1], " vgpr "\ns_setpc_b64 s[30:31]"

static void amdgpu_keeps_every_other_stripe_of_registers(void **state)
{
    static const GateCase cases[] = {
        {store, STORE_THROUGH("v40"), damaged},
        {store, STORE_THROUGH("v48"), sound},
    };
    assert_gate_cases(OPTIONS("gfx900"), cases);
}

TEST_SUITE(convention, cmocka_unit_test(powerpc_keeps_its_nonvolatile_registers),
           cmocka_unit_test(aarch64_keeps_its_link_register_and_stack),
           cmocka_unit_test(riscv_keeps_its_saved_registers),
           cmocka_unit_test(x86_keeps_its_return_address),
           cmocka_unit_test(amdgpu_keeps_every_other_stripe_of_registers))
