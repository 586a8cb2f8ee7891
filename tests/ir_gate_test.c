#include "support.h"

/* What the gate prints for one function of a pointer and a byte, before and after a pass. */
static char *judge_rewrite(const char *before, const char *after)
{
    static const char frame[] = "define i8 @f(ptr addrspace(1) %%p, i8 %%v) {\n%s\n ret i8 %%r\n}\n"
                                "declare i8 @__atomic_fetch_add_1(ptr addrspace(1), i8, i32)\n";
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *source = g_strdup_printf(frame, before);
    g_autofree char *output = g_strdup_printf(frame, after);
    scratch_write(scratch, "before.ll", source);
    scratch_write(scratch, "after.ll", output);
    g_autoptr(Run) run =
        run_fenceline(scratch->path, "gate --max-threads 2 --lowered after.ll before.ll");
    return g_strconcat(run->out, run->err, NULL);
}

#define ADD "%r = atomicrmw add ptr addrspace(1) %p, i8 "

static void a_pass_may_strengthen_an_operation_but_not_weaken_it(void **state)
{
    static const struct {
        const char *before;
        const char *after;
        const char *expected;
    } cases[] = {
        {ADD "%v release", "fence release\n" ADD "%v monotonic", "f: sound"},
        {ADD "%v release", ADD "%v monotonic\nfence release", "f: unsound (order)"},
        {ADD "%v release", ADD "%v syncscope(\"agent\") release", "f: unsound (scope)"},
        {ADD "%v release", ADD "1 release", "f: unsound (value)"},
        {ADD "%v acquire", "%r = call i8 @__atomic_fetch_add_1(ptr addrspace(1) %p, i8 %v, i32 2)",
         "f: sound"},
        {ADD "0 acquire", "%r = load atomic i8, ptr addrspace(1) %p acquire, align 1",
         "f: unsound"},
        {"%s = alloca i8\n store i8 %v, ptr %s\n %r = atomicrmw add ptr %s, i8 1 acquire",
         "%r = add i8 %v, 0", "f: sound"},
        {ADD "%v release", "%s = alloca i8\n store ptr %s, ptr addrspace(1) %p\n" ADD "%v release",
         "f: unknown"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *said = judge_rewrite(cases[i].before, cases[i].after);
        assert_contains(said, cases[i].expected);
    }
}

#define LOAD "load atomic i8, ptr addrspace(1) %p "
#define UNTRIED "too many ways to pair the accesses"

/* That line so many times over, and then `last`. */
static char *repeat(const char *line, unsigned times, const char *last)
{
    GString *text = g_string_new(NULL);
    while (times--)
        g_string_append_printf(text, "%s\n", line);
    return g_string_free(g_string_append(text, last), FALSE);
}

static void unused_loads_of_the_same_byte_do_not_hide_the_one_that_acquires(void **state)
{
    static const char acquire[] = "%r = " LOAD "acquire, align 1\n";
    g_autofree char *unused = repeat(LOAD "monotonic, align 1", 30, "");
    g_autofree char *after = g_strconcat(acquire, unused, NULL);
    g_autofree char *said = judge_rewrite(acquire, after);
    assert_contains(said, "f: sound");
}

static char *judge_weakened_stores(unsigned count)
{
    g_autofree char *before = repeat("store atomic i8 %v, ptr addrspace(1) %p release, align 1",
                                     count, "%r = add i8 0, 0");
    g_autofree char *after = repeat("store atomic i8 %v, ptr addrspace(1) %p monotonic, align 1",
                                    count, "%r = add i8 0, 0");
    return judge_rewrite(before, after);
}

static void a_flaw_says_so_if_not_every_pairing_was_tried(void **state)
{
    g_autofree char *few = judge_weakened_stores(3);
    assert_contains(few, "f: unsound (order)");
    assert_null(strstr(few, UNTRIED));

    g_autofree char *many = judge_weakened_stores(5);
    assert_contains(many, "f: unsound (order)");
    assert_contains(many, UNTRIED);
}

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

static void a_library_without_wrappers_is_an_error(void **state)
{
    g_autoptr(Run) run = run_fenceline(NULL, "gate --library litmus/llvm/MP.ll");
    assert_contains(run->err, "it defines no atomics wrapper");
    assert_int_equal(run->status, 2);
}

TEST_SUITE(ir_gate, cmocka_unit_test(a_pass_may_strengthen_an_operation_but_not_weaken_it),
           cmocka_unit_test(unused_loads_of_the_same_byte_do_not_hide_the_one_that_acquires),
           cmocka_unit_test(a_flaw_says_so_if_not_every_pairing_was_tried),
           cmocka_unit_test(atomic_expand_keeps_the_meaning_of_a_byte_in_a_word),
           cmocka_unit_test(a_wrapper_that_heeds_its_arguments_is_sound),
           cmocka_unit_test(the_values_for_which_a_wrapper_fails_are_listed),
           cmocka_unit_test(a_library_without_wrappers_is_an_error))
