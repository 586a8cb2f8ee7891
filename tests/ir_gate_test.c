#include "support.h"

static void atomic_expand_keeps_the_meaning_of_a_byte_in_a_word(void **state)
{
    g_autofree char *opt = g_find_program_in_path("opt-19");
    if (!opt)
        skip();
    g_autoptr(Run) run = run_fenceline(
        NULL, "gate --target ir --max-threads 2 --only '^(max|nand|cmpxchg)_i8_acq_rel_(acquire_)?"
              "system_as1_value' --cc 'opt-19 -mtriple=riscv64 -mattr=+a -passes=atomic-expand'");
    assert_contains(run->out, "3 functions on ir: 3 sound");
}

/* A store that switches on its order, in clang's numbers, and has that scope in every case. */
static Run *judge_store_wrapper(const char *scope, const char *options)
{
    g_autoptr(GString) text = g_string_new(
        "define void @_Z21atomic_store_explicitPU3AS1VU7_Atomicii12memory_order12memory_scope("
        "ptr addrspace(1) %p, i32 %v, i32 %order, i32 %scope) {\n"
        " switch i32 %order, label %relaxed [ i32 3, label %release\n i32 5, label %seq_cst ]\n"
        "relaxed:\n store atomic i32 %v, ptr addrspace(1) %p SCOPE monotonic, align 4\n ret void\n"
        "release:\n store atomic i32 %v, ptr addrspace(1) %p SCOPE release, align 4\n ret void\n"
        "seq_cst:\n store atomic i32 %v, ptr addrspace(1) %p SCOPE seq_cst, align 4\n ret void\n"
        "}\ndefine void @helper() {\n ret void\n}\n");
    g_string_replace(text, "SCOPE", scope, 0);
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "library.ll", text->str);
    return run_fenceline(scratch->path, "gate --max-threads 2 %s --library library.ll", options);
}

static void a_wrapper_that_heeds_its_arguments_is_sound(void **state)
{
    g_autoptr(Run) run = judge_store_wrapper("", "");
    assert_contains(run->out, "(9 argument values;");
    assert_contains(run->out, "helper (not an atomics wrapper)");
    assert_int_equal(run->status, 0);
}

static void the_values_for_which_a_wrapper_fails_are_listed(void **state)
{
    g_autoptr(Run) narrow = judge_store_wrapper("syncscope(\"agent\")", "");
    assert_contains(narrow->out, "fails for 3 of 9 argument values: "
                                 "order=relaxed|release|seq_cst scope=all_svm_devices\n");
    assert_int_equal(narrow->status, 1);

    g_autoptr(Run) misnumbered = judge_store_wrapper("", "--json --opencl-numbering spir");
    assert_contains(misnumbered->out,
                    "\"failing\":[{\"order\":\"release\",\"scope\":\"work_group\"},");
}

static void a_wrapper_of_spirv_is_called_with_spirvs_numbers(void **state)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "library.ll",
                  "define i32 @__spirv_AtomicLoad(ptr addrspace(1) %p, i32 %scope, i32 %order) {\n"
                  "  %value = load atomic i32, ptr addrspace(1) %p acquire, align 4\n"
                  "  ret i32 %value\n}\n");
    g_autoptr(Run) run = run_fenceline(scratch->path, "gate --max-threads 2 --library library.ll");
    assert_contains(run->out,
                    "fails for 3 of 9 argument values: scope=CrossDevice|Device|Workgroup "
                    "order=SequentiallyConsistent");
}

static void a_library_without_wrappers_is_an_error(void **state)
{
    g_autoptr(Run) run = run_fenceline(NULL, "gate --library litmus/llvm/MP.ll");
    assert_contains(run->err, "it defines no atomics wrapper");
    assert_int_equal(run->status, 2);
}

TEST_SUITE(ir_gate, cmocka_unit_test(atomic_expand_keeps_the_meaning_of_a_byte_in_a_word),
           cmocka_unit_test(a_wrapper_that_heeds_its_arguments_is_sound),
           cmocka_unit_test(the_values_for_which_a_wrapper_fails_are_listed),
           cmocka_unit_test(a_wrapper_of_spirv_is_called_with_spirvs_numbers),
           cmocka_unit_test(a_library_without_wrappers_is_an_error))
