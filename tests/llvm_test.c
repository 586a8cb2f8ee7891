#include "cases.h"

#include "gate/driver/c_source.h"
#include "lang/llvm/module.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>

#define STORE "@_Z21atomic_store_explicitPU3AS1VU7_Atomicii12memory_order12memory_scope"
#define LOAD "@_Z20atomic_load_explicitPU3AS1VU7_Atomici12memory_order"
#define WEAK "@_Z28atomic_compare_exchange_weakPVU3AS4U7_AtomiciPii"
#define STRONG "@_Z30atomic_compare_exchange_strongPVU3AS4U7_AtomiciPii"
#define FENCE "@_Z22atomic_work_item_fencej12memory_order12memory_scope"

#define DECLARATIONS                                                                               \
    "declare void " STORE "(ptr, i32, i32, i32)\n"                                                 \
    "declare i32 " LOAD "(ptr, i32)\n"                                                             \
    "declare i1 " WEAK "(ptr, ptr, i32)\n"                                                         \
    "declare i1 " STRONG "(ptr, ptr, i32)\n"                                                       \
    "declare void " FENCE "(i32, i32, i32)\n"                                                      \
    "declare i32 @_Z16atomic_fetch_minPU3AS4VU7_Atomicii(ptr, i32)\n"                              \
    "declare i32 @_Z16atomic_fetch_minPVU3AS4U7_Atomicjj(ptr, i32)\n"                              \
    "declare i32 @_Z10atomic_decPU3AS1Vi(ptr)\n"                                                   \
    "declare i32 @_Z12atom_cmpxchgPU3AS1Viii(ptr, i32, i32)\n"                                     \
    "declare i1 @_Z24atomic_flag_test_and_setPU3AS4VU7_Atomici(ptr)\n"                             \
    "declare i32 @__atomic_nand_fetch_4(ptr, i32, i32)\n"                                          \
    "declare void @__atomic_exchange(i64, ptr, ptr, ptr, i32)\n"                                   \
    "declare i32 @llvm.nvvm.atomic.inc.gen.i.cta.i32.p0(ptr, i32)\n"                               \
    "declare i32 @llvm.amdgcn.atomic.dec.i32.p0(ptr, i32, i32, i32, i1)\n"                         \
    "declare void @llvm.amdgcn.s.barrier()\n"                                                      \
    "declare void @elsewhere()\n"

static const char alone[] = "; locations [0:r; x]\n"
                            "@x = global i32 -2\n"
                            "@pair = global { i8, [2 x i16] } { i8 1, [2 x i16] [i16 2, i16 3] }\n"
                            "define i32 @twice(i32 %n) {\n %m = shl i32 %n, 1\n ret i32 %m\n}\n"
                            "define void @P0() {\nentry:\nCODE\n ret void\n}\n" DECLARATIONS;

static void instructions_compute_what_langref_says(void **state)
{
    static const CodeCase cases[] = {
        {"%r = sdiv i8 -7, 2", "0:r=-3;"},
        {"%r = icmp ult i8 -1, 1", "0:r=0;"},
        {"%r = fcmp une float 0x7FF8000000000000, 1.0", "0:r=1;"},
        {"%r = fptosi double -2.75 to i16", "0:r=-2;"},
        {"%r = uitofp i8 -1 to float", "0:r=255;"},
        {"%r = fadd bfloat 1.5, 2.0", "0:r=3.5;"},
        {"%r = call i32 @twice(i32 21)", "0:r=42;"},
        {"%r = select i1 false, ptr null, ptr @x", "0:r=x;"},
        {"%p = getelementptr { i8, [2 x i16] }, ptr @pair, i32 0, i32 1, i64 1\n"
         "%r = load i16, ptr %p",
         "0:r=3;"},
        {"%v = bitcast i16 258 to <2 x i8>\n%r = extractelement <2 x i8> %v, i32 1", "0:r=1;"},
        {"%r = atomicrmw udec_wrap ptr @x, i32 5 monotonic", "0:r=-2; [x]=5;"},
        {"%p = cmpxchg weak ptr @x, i32 -2, i32 1 acq_rel seq_cst\n"
         "%r = extractvalue { i32, i1 } %p, 1",
         "0:r=0; [x]=-2;\n0:r=1; [x]=1;"},
        {"switch i8 2, label %a [ i8 1, label %a\n i8 2, label %b ]\n"
         "a:\n br label %b\nb:\n %r = phi i8 [ 5, %entry ], [ 6, %a ]",
         "0:r=5;"},
        /* The phis of a block take their values at once. */
        {"br label %l\nl:\n %r = phi i8 [ 1, %entry ], [ %s, %l ]\n"
         "%s = phi i8 [ 2, %entry ], [ %r, %l ]\n %c = icmp eq i8 %s, 2\n"
         "br i1 %c, label %l, label %end\nend:",
         "0:r=2;"},
        {"br label %end\nnever:\n %r = add i8 1, 1\n br label %end\nend:", "0:r=0;"},
        {"%r = alloca i32\n store i32 7, ptr %r", "0:r=7;"},
        {"%r = alloca i32\n store i32 7, ptr %r\n atomicrmw add ptr %r, i32 1 seq_cst", "0:r=8;"},
    };
    assert_cases_in(alone, cases);
}

static void builtins_are_the_operations_that_they_name(void **state)
{
    static const CodeCase cases[] = {
        {"%r = call i32 @_Z16atomic_fetch_minPU3AS4VU7_Atomicii(ptr @x, i32 1)", "0:r=-2; [x]=-2;"},
        {"%r = call i32 @_Z16atomic_fetch_minPVU3AS4U7_Atomicjj(ptr @x, i32 1)", "0:r=-2; [x]=1;"},
        {"%r = call i32 @_Z10atomic_decPU3AS1Vi(ptr @x)", "0:r=-2; [x]=-3;"},
        {"%r = call i32 @_Z12atom_cmpxchgPU3AS1Viii(ptr @x, i32 -2, i32 4)", "0:r=-2; [x]=4;"},
        {"%r = call i1 @_Z24atomic_flag_test_and_setPU3AS4VU7_Atomici(ptr @x)", "0:r=1; [x]=1;"},
        {"%r = alloca i32\n store i32 5, ptr %r\n call i1 " STRONG "(ptr @x, ptr %r, i32 1)",
         "0:r=-2; [x]=-2;"},
        {"%e = alloca i32\n store i32 -2, ptr %e\n %r = call i1 " WEAK "(ptr @x, ptr %e, i32 1)",
         "0:r=0; [x]=-2;\n0:r=1; [x]=1;"},
        {"%r = call i32 @__atomic_nand_fetch_4(ptr @x, i32 3, i32 5)", "0:r=-3; [x]=-3;"},
        {"%r = alloca i32\n store i32 9, ptr %r\n"
         "call void @__atomic_exchange(i64 4, ptr @x, ptr %r, ptr %r, i32 0)",
         "0:r=-2; [x]=9;"},
        {"%r = call i32 @llvm.nvvm.atomic.inc.gen.i.cta.i32.p0(ptr @x, i32 8)", "0:r=-2; [x]=0;"},
        {"%r = call i32 @llvm.amdgcn.atomic.dec.i32.p0(ptr @x, i32 8, i32 2, i32 0, i1 false)",
         "0:r=-2; [x]=8;"},
        {"%r = call i32 " LOAD "(ptr @x, i32 3)", "must be one of 0 (relaxed), 2 (acquire), 5"},
    };
    assert_cases_in(alone, cases);
}

#define MESSAGE_PASSING(writer, reader)                                                            \
    "; exists (1:flag=1 /\\ 1:data=0)\n"                                                           \
    "@x = global i32 0\n@y = global i32 0\n@three = global i32 3\n"                                \
    "define void @P0() {\n store atomic i32 1, ptr @x monotonic, align 4\n" writer                 \
    "\n ret void\n}\n"                                                                             \
    "define void @P1() {\n" reader "\n %data = load atomic i32, ptr @x monotonic, align 4\n"       \
    " ret void\n}\n" DECLARATIONS

static void a_builtin_has_the_order_and_scope_of_its_arguments(void **state)
{
    static const CodeCase cases[] = {
        {"call void " STORE "(ptr @y, i32 1, i32 3, i32 2)", "Never"},
        {"call void " STORE "(ptr @y, i32 1, i32 0, i32 2)", "Sometimes"},
        {"call void " STORE "(ptr @y, i32 1, i32 3, i32 1)", "Sometimes race"},
        {"%n = load i32, ptr @three\n call void " STORE "(ptr @y, i32 1, i32 %n, i32 %n)", "Never"},
        {"call void " FENCE "(i32 2, i32 3, i32 2)\n call void " STORE
         "(ptr @y, i32 1, i32 0, i32 2)",
         "Never"},
        {"call void " FENCE "(i32 1, i32 3, i32 2)\n call void " STORE
         "(ptr @y, i32 1, i32 0, i32 2)",
         "Sometimes"},
    };
    assert_cases_in(MESSAGE_PASSING("CODE", "%flag = call i32 " LOAD "(ptr @y, i32 2)"), cases);
}

static void spir_numbers_the_orders_without_a_gap(void **state)
{
#define IN_SPIR_NUMBERS                                                                            \
    MESSAGE_PASSING("call void " STORE "(ptr @y, i32 1, i32 2, i32 2)",                            \
                    "%flag = call i32 " LOAD "(ptr @y, i32 1)")
    assert_verdict("; opencl-numbering: spir\n" IN_SPIR_NUMBERS, NULL, "Never");
    assert_check_says(IN_SPIR_NUMBERS, NULL, "see --opencl-numbering");

    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "t.ll", IN_SPIR_NUMBERS);
    g_autoptr(Run) check = run_fenceline(scratch->path, "check --opencl-numbering spir t.ll");
    assert_contains(check->out, "Observation t Never");
    g_autoptr(Run) sweep =
        run_fenceline(scratch->path, "sweep --json --vary P0.1 --opencl-numbering spir t.ll");
    assert_contains(sweep->out, "\"weakest\":[{\"P0.1\":\"release\"}]");
}

static void an_amdgpu_barrier_needs_its_fences(void **state)
{
    static const char frame[] =
        "; scopes: (workgroup P0 P1)\n; exists (1:data=0)\n@x = global i32 0\n"
        "define void @P0() {\n store i32 1, ptr @x\n CODE\n"
        " call void @llvm.amdgcn.s.barrier()\n ret void\n}\n"
        "define void @P1() {\n call void @llvm.amdgcn.s.barrier()\n"
        " fence syncscope(\"workgroup\") acquire\n %data = load i32, ptr @x\n ret void\n}\n"
        "!0 = !{!\"amdgpu-synchronize-as\", !\"local\"}\n" DECLARATIONS;
    static const CodeCase cases[] = {
        {"fence syncscope(\"workgroup\") release", "Never"},
        {"fence syncscope(\"workgroup\") release, !mmra !0", "Sometimes race"},
        {"", "Sometimes race"},
    };
    assert_cases_in(frame, cases);
    assert_check_says(
        "define void @P0() {\n call void @llvm.amdgcn.s.barrier()\n ret void\n}\n" DECLARATIONS,
        "rc11", "gives no meaning to a barrier");
}

static void an_unordered_load_still_respects_happens_before(void **state)
{
    assert_verdict("; forall (0:r=2)\n@x = global i32 0\n"
                   "define void @P0() {\n store i32 1, ptr @x\n store i32 2, ptr @x\n"
                   " %r = load atomic i32, ptr @x unordered, align 4\n"
                   " store i32 3, ptr @x\n ret void\n}\n",
                   NULL, "Always");
}

static void append_random_operation(GString *text, GRand *random, unsigned number)
{
    static const char *const loads[] = {"monotonic", "acquire", "seq_cst"};
    static const char *const stores[] = {"monotonic", "release", "seq_cst"};
    static const char *const fences[] = {"acquire", "release", "acq_rel", "seq_cst"};
    char location = g_rand_boolean(random) ? 'x' : 'y';
    int strength = g_rand_int_range(random, 0, 3);
    if (g_rand_int_range(random, 0, 4) == 0)
        g_string_append_printf(text, "fence %s\n", fences[g_rand_int_range(random, 0, 4)]);
    int kind = g_rand_int_range(random, 0, 8);
    if (kind < 3)
        g_string_append_printf(text, "%%r%u = load atomic i8, ptr @%c %s, align 1\n", number,
                               location, loads[strength]);
    else if (kind < 4)
        g_string_append_printf(text, "%%r%u = atomicrmw add ptr @%c, i8 10 %s\n", number, location,
                               fences[strength]);
    else if (kind < 5)
        g_string_append_printf(text, "%%r%u = load i8, ptr @%c\n", number, location);
    else
        g_string_append_printf(text,
                               "store atomic i8 %u, ptr @%c %s, align 1\n%%r%u = add i8 0, 0\n",
                               number + 1, location, stores[strength], number);
}

static void without_scopes_the_model_is_c11(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned round = 0; round < 25; round++) {
        g_autoptr(GString) text =
            g_string_new("@x = global i8 0\n@y = global i8 0\n"
                         "; locations [0:r0; 0:r1; 1:r2; 1:r3; 2:r4; 2:r5]\n");
        for (unsigned thread = 0; thread < 3; thread++) {
            g_string_append_printf(text, "define void @P%u() {\n", thread);
            append_random_operation(text, random, 2 * thread);
            append_random_operation(text, random, 2 * thread + 1);
            g_string_append(text, "ret void\n}\n");
        }
        g_autofree char *under_llvm = check_text(text->str, "llvm");
        g_autofree char *under_c11 = check_text(text->str, "c11");
        assert_contains(under_llvm, "\nAlways");
        assert_string_equal(under_llvm, under_c11);
    }
}

static void directives_are_told_from_prose(void **state)
{
    static const char frame[] = "CODE\n@x = global i32 0\n@unused = global float 1.5\n"
                                "define void @P0() {\n store i32 1, ptr @x\n"
                                "%a.b = load i32, ptr @x\n ret void\n}\n";
    static const CodeCase cases[] = {
        {"", "[x]=1;\nAlways"},
        {";; exists (0:a.b=1 /\\\n;;   x=2)\n; and so on", "Never"},
        {"; ~exists\n; (0:%a.b=1)\n; locations [unused;\n;   x]", "0:a.b=1; [unused]=1.5; [x]=1;"},
        {"; locations are shared\n; Expected: nothing much\n; exists x=2", "Never"},
        {"@litmus = constant [11 x i8] c\"exists x=2\\00\"", "Never"},
        {"; exists (x=2) ; the lost update", "Never"},
        {"; exist (x=2)", "did you mean 'exists'?"},
        {"; for all (x=2)", "did you mean 'forall'?"},
        {"; scope: (agent P0)", "did you mean 'scopes'?"},
        {"; expect llvm Never", "a ':' must follow 'expect'"},
        {"; exists (x=1) (x=2)", ":1:16: error: expected the end of the directive"},
        {"; exists (0:a.c=1)", "did you mean 'a.b'?"},
        {"; exists (z=1)", "there is no location 'z'"},
        {"; scopes: (agnet P0)", "did you mean 'agent'?"},
        {"define void @P2() {\n ret void\n}", "there is a thread P2, but no P1"},
        {"define void @P1(ptr %p) {\n ret void\n}", "a thread takes no parameters"},
    };
    assert_cases_in(frame, cases);
}

static void what_is_wrong_or_not_modelled_is_refused_at_its_line(void **state)
{
    static const CodeCase cases[] = {
        {"%r = lode i32, ptr @x", ":10:6: error: expected instruction opcode"},
        {"%r = add i32 %r, 1", ":10:1: error: invalid IR"},
        {"fence syncscope(\"agnet\") acquire", "unknown syncscope 'agnet'; did you mean 'agent'?"},
        {"call void @elsewhere()", "neither defined in the module nor a known builtin"},
        {"call void @P0()", "is recursive"},
        {"call void asm \"mfence\", \"\"()", "inline assembly"},
        {"%r = load i256, ptr @x", "the type 'i256' is not supported"},
        {"%v = load i32, ptr @x\n%z = add i32 %v, 2\n%r = udiv i32 1, %z", "divides by zero"},
    };
    assert_cases_in(alone, cases);
}

static void typed_pointers_and_bitcode_are_read(void **state)
{
    static const char text[] = "@x = global i32 1\ndefine void @P0() {\n"
                               "%r = atomicrmw add i32* @x, i32 2 seq_cst\n ret void\n}\n";
    assert_check_says(text, NULL, "[x]=3;");

    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = NULL;
    assert_false(LLVMParseIRInContext(
        context, LLVMCreateMemoryBufferWithMemoryRangeCopy(text, strlen(text), ""), &module, NULL));
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *path = g_build_filename(scratch->path, "t.bc", NULL);
    assert_int_equal(LLVMWriteBitcodeToFile(module, path), 0);
    LLVMContextDispose(context);
    g_autoptr(Run) run = run_fenceline(scratch->path, "check t.bc");
    assert_contains(run->out, "[x]=3;");

    assert_true(g_file_set_contents(path, "BC\xC0\xDE and then rubbish", -1, NULL));
    g_autoptr(Run) damaged = run_fenceline(scratch->path, "check t.bc");
    assert_contains(damaged->err, "cannot read the bitcode");
    assert_int_equal(damaged->status, 2);
}

static void an_extract_keeps_what_its_functions_call(void **state)
{
    g_autoptr(Source) source =
        source_from_text("t.ll", "define void @a() {\n fence acquire\n ret void\n}\n"
                                 "define void @b() {\n ret void\n}\n"
                                 "define void @c() {\n call void @a()\n ret void\n}\n");
    g_autoptr(IrModule) module = ir_module_read(source, NULL, NULL);
    const IrFunction *caller = ir_module_find_function(module, "c");
    assert_true(caller->has_atomics);
    assert_false(ir_module_find_function(module, "b")->has_atomics);
    g_autofree char *text = ir_module_extract(module, &caller, 1);
    assert_contains(text, "define void @a()");
    assert_lacks(text, "@b");
}

static void what_clang_writes_is_a_test(void **state)
{
    static const char *const commands[] = {"-O0 -g -x c", "-O2 -x c", "-O0 -x c++"};
    g_autofree char *clang = g_find_program_in_path(default_clang());
    if (!clang)
        skip();
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "lock.c",
                  "char litmus[] = \"forall (count=2)\\nexpect: llvm Always race-free\";\n"
                  "int lock, count;\n"
                  "static void add(int *to) {\n"
                  "  int free = 0;\n"
                  "  while (!__atomic_compare_exchange_n(&lock, &free, 1, 1, 2, 0)) free = 0;\n"
                  "  ++*to;\n"
                  "  __atomic_store_n(&lock, 0, 3);\n"
                  "}\n"
                  "void P0(void) { add(&count); }\nvoid P1(void) { add(&count); }\n");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *folder = g_shell_quote(scratch->path);
        g_autofree char *command = g_strdup_printf("%s -S -emit-llvm %s %s/lock.c -o %s/lock.ll",
                                                   default_clang(), commands[i], folder, folder);
        int status = -1;
        assert_true(g_spawn_command_line_sync(command, NULL, NULL, &status, NULL));
        assert_int_equal(status, 0);
        g_autoptr(Run) run = run_fenceline(scratch->path, "check --unroll 1 lock.ll");
        assert_contains(run->out, "States 1\n[count]=2;");
        assert_int_equal(run->status, 0);
    }
}

TEST_SUITE(llvm, cmocka_unit_test(instructions_compute_what_langref_says),
           cmocka_unit_test(builtins_are_the_operations_that_they_name),
           cmocka_unit_test(a_builtin_has_the_order_and_scope_of_its_arguments),
           cmocka_unit_test(spir_numbers_the_orders_without_a_gap),
           cmocka_unit_test(an_amdgpu_barrier_needs_its_fences),
           cmocka_unit_test(an_unordered_load_still_respects_happens_before),
           cmocka_unit_test(without_scopes_the_model_is_c11),
           cmocka_unit_test(directives_are_told_from_prose),
           cmocka_unit_test(what_is_wrong_or_not_modelled_is_refused_at_its_line),
           cmocka_unit_test(typed_pointers_and_bitcode_are_read),
           cmocka_unit_test(an_extract_keeps_what_its_functions_call),
           cmocka_unit_test(what_clang_writes_is_a_test))
