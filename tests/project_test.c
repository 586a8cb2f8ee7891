/* project_test.c: the gate on several files, on a build's commands, and on each source language. */
#include "gate/driver/c_source.h"
#include "mock_compiler.h"

#define GATE "\"$FENCELINE\" gate --max-threads 2 "
#define FLAG_LOCK                                                                                  \
    "int take(int *p) { return __atomic_exchange_n(p, 1, __ATOMIC_ACQUIRE); }\n"                   \
    "void give(int *p)\n{\n    __atomic_store_n(p, 0, ORDER);\n}\n"
/* Clang is not told of this macro. */
#define DROPS_RELEASE "-w -Wp,-D__ATOMIC_RELEASE=0"

/* In it, "./a64" is a clang for AArch64. Skips the test unless `program` is installed. */
static Scratch *project_new(const char *program)
{
    char *found = g_find_program_in_path(program);
    bool is_installed = found != NULL;
    g_free(found);
    if (!is_installed)
        skip();
    Scratch *scratch = mock_new(MOCK_WEAKENS_B);
    g_autofree char *script =
        g_strdup_printf("rm runs; exec %s --target=aarch64-linux-gnu \"$@\"", default_clang());
    mock_add(scratch, "a64", script);
    return scratch;
}

static void several_files_are_judged_in_order_and_shards_join_to_the_whole(void **state)
{
    g_autoptr(Scratch) scratch = mock_new(MOCK_WEAKENS_B);
    g_autoptr(Run) whole = mock_shell(
        scratch,
        "cp in.ll two.ll; gate --json --only '^[ab]' --cc ./cc --junit r.xml in.ll two.ll");
    g_autofree char *junit = scratch_read(scratch, "r.xml");
    assert_verdicts(whole->out, "a=sound b=unsound a=sound b=unsound ");
    assert_int_equal(count_of(whole->out, "\"file\":\"two.ll\""), 2);
    assert_int_equal(count_of(junit, "classname=\"ir.two.ll\""), 2);
    for (unsigned count = 2; count <= 3; count++) {
        g_autoptr(Run) parts = mock_shell(scratch,
                                          "for i in $(seq %u); do gate --json --only '^[ab]' "
                                          "--shard $i/%u --cc ./cc in.ll two.ll; done",
                                          count, count);
        assert_string_equal(parts->out, whole->out);
    }
    g_autoptr(Run) text = mock_shell(scratch, "gate --only b --cc ./cc in.ll two.ll");
    assert_contains(text->out, "\ntwo.ll: b: unsound");
    assert_contains(text->out, "--max-threads 2 in.ll --only '^b$'");
}

static void every_bad_file_is_named_and_nothing_is_judged(void **state)
{
    g_autoptr(Scratch) scratch = mock_new("");
    scratch_write(scratch, "bad.ll", "define\n");
    g_autoptr(Run) run = mock_shell(scratch, "gate --cc ./cc absent.ll in.ll bad.ll");
    assert_int_equal(run->status, 2);
    assert_string_equal(run->out, "");
    assert_contains(run->err, "absent.ll: error");
    assert_contains(run->err, "bad.ll:");
    g_autoptr(Run) unpaired = mock_shell(scratch, "gate --lowered in.ll in.ll bad.ll");
    assert_contains(unpaired->err, "one --lowered for each file");
}

static void a_baseline_keeps_files_of_one_name_apart(void **state)
{
    g_autoptr(Scratch) scratch = mock_new(MOCK_WEAKENS_B);
    g_autoptr(Run) run = mock_shell(
        scratch, "mkdir x y; cp in.ll x; cp in.ll y; ./cc in.ll -o weak.ll\n"
                 "gate --only b --write-baseline known --lowered weak.ll --lowered in.ll x/in.ll "
                 "y/in.ll > log\n"
                 "gate --json --only b --baseline known --cc ./cc x/in.ll y/in.ll\n"
                 "cd x; gate --json --only b --baseline ../known --cc ../cc in.ll");
    assert_verdicts(run->out, "b=unsound,known b=unsound,new b=unsound,known ");
    g_autoptr(Run) twice = mock_shell(
        scratch,
        "gate --only b --write-baseline known --lowered weak.ll --lowered in.ll in.ll in.ll > log\n"
        "gate --json --only b --baseline known --cc ./cc in.ll in.ll");
    assert_verdicts(twice->out, "b=unsound,known b=unsound,new ");
}

static void a_database_gives_each_file_its_command_and_the_build_is_left_alone(void **state)
{
    g_autoptr(Scratch) scratch = project_new(default_clang());
    scratch_write(scratch, "src/lock.c", "#include <order.h>\n" FLAG_LOCK);
    scratch_write(scratch, "src/plain.c", "int twice(int x) { return 2 * x; }\n");
    scratch_write(scratch, "my include/order.h", "#define ORDER __ATOMIC_RELEASE\n");
    scratch_write(scratch, "build/lock.o", "old");
    scratch_write(scratch, "build/flags", "-I '../my include'\n");
    scratch_write(
        scratch, "build/compile_commands.json",
        "[{\"directory\":\".\",\"file\":\"../src/lock.c\",\"command\":\"../a64 @flags -O2 "
        "-flto " DROPS_RELEASE " -MD -MF lock.d -o lock.o -c ../src/lock.c\"},\n"
        " {\"directory\":\"../src\",\"file\":\"plain.c\","
        "\"arguments\":[\"../a64\",\"-c\",\"plain.c\"]},\n"
        " {\"directory\":\".\",\"file\":\"entry.S\",\"command\":\"as entry.S\"}]");
    g_autoptr(Run) run = mock_shell(scratch, GATE "build/compile_commands.json");
    assert_int_equal(run->status, 1);
    assert_contains(run->out, "src/lock.c: take: sound");
    assert_contains(run->out, "src/lock.c: give: unsound (order)");
    assert_contains(run->out, "Source, in give at ../src/lock.c:3:\n");
    assert_contains(run->out, "release, align 4 ; ../src/lock.c:5\n");
    assert_contains(run->err, "build/entry.S: warning");
    g_autoptr(Run) left = mock_shell(scratch, "ls build; cat build/lock.o");
    assert_string_equal(left->out, "compile_commands.json\nflags\nlock.o\nold");

    g_autoptr(Run) idle =
        mock_shell(scratch, GATE "--shard 2/2 --junit r.xml build/compile_commands.json");
    assert_int_equal(idle->status, 0);
    g_autoptr(Run) excluded =
        mock_shell(scratch, GATE "--exclude lock.c build/compile_commands.json");
    assert_int_equal(excluded->status, 2);
    g_autoptr(Run) replaced = mock_shell(scratch, GATE "--target aarch64 --json --cc false "
                                                       "build/compile_commands.json");
    assert_verdicts(replaced->out, "take=refused give=refused ");
    assert_nothing_is_left(scratch);
}

static void a_bad_database_is_refused_with_its_cause(void **state)
{
    static const char *const rows[][2] = {
        {"[{]", "db.json:1:3: error: not a compilation database"},
        {"{}", "no list of commands"},
        {"[]", "lists no file of C or C++"},
        {"[{\"file\":\"a.c\"}]", "entry 1: Object item not found: directory"},
        {"[{\"directory\":\"gone\",\"file\":\"a.c\"}]", "there is no folder"},
        {"[{\"directory\":\".\",\"file\":\"a.c\",\"arguments\":[1]}]", "names no compiler"},
        {"[{\"directory\":\".\",\"file\":\"a.c\",\"command\":\"cc @self\"}]", "nested too deeply"},
        {"[{\"directory\":\".\",\"file\":\"a.c\",\"command\":\"./gone a.c\"}]", "no such program"},
    };
    g_autoptr(Scratch) scratch = mock_new("");
    scratch_write(scratch, "self", "@self");
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        scratch_write(scratch, "db.json", rows[i][0]);
        g_autoptr(Run) run = mock_shell(scratch, "gate db.json");
        assert_int_equal(run->status, 2);
        assert_contains(run->err, rows[i][1]);
    }
}

static void cxx_has_its_own_names_and_a_virtual_function_is_judged(void **state)
{
    g_autoptr(Scratch) scratch = project_new(default_clang());
    scratch_write(scratch, "count.cpp",
                  "inline int peek(int &n) { return __atomic_load_n(&n, __ATOMIC_ACQUIRE); }\n"
                  "namespace box { int size(int &n) { return peek(n); } }\n"
                  "struct Flag { int set; virtual void raise() {\n"
                  "  __atomic_store_n(&set, 1, __ATOMIC_RELEASE); } };\n"
                  "Flag flag;\n");
    g_autoptr(Run) run = mock_shell(scratch, GATE "--cc './a64 -O2 -S' count.cpp");
    assert_contains(run->out, "box::size(int&): sound");
    assert_contains(run->out, "Flag::raise(): sound");
    assert_lacks(run->out, "peek");
    g_autoptr(Run) json =
        mock_shell(scratch, GATE "--json --only box:: --cc './a64 -O2 -S' count.cpp");
    assert_verdicts(json->out, "_ZN3box4sizeERi=sound ");
    assert_contains(json->out, "\"demangled\":\"box::size(int&)\",\"at\":\"count.cpp:2\"");
}

static void rust_is_judged_against_the_ir_of_the_same_run(void **state)
{
    g_autoptr(Scratch) scratch = project_new("rustc");
    scratch_write(
        scratch, "flag.rs",
        "use std::sync::atomic::{AtomicU32, Ordering};\n"
        "pub struct Flag(AtomicU32);\n"
        "impl Drop for Flag {\n"
        "  #[inline(never)] fn drop(&mut self) { self.0.store(0, Ordering::SeqCst) }\n}\n");
    g_autoptr(Run) run = mock_shell(scratch, GATE "--cc 'rustc -O' flag.rs");
    if (strstr(run->err, "flag.rs.ll:"))
        print_message("rustc writes IR that is newer than this LLVM\n");
    else
        assert_contains(run->out, "<flag::Flag as core::ops::drop::Drop>::drop: sound");
    g_autoptr(Run) broken = mock_shell(scratch, "echo fn > bad.rs; " GATE "--cc rustc bad.rs");
    assert_int_equal(broken->status, 2);
    assert_contains(broken->err, "bad.rs: error: rustc exited");
}

static void assembly_means_what_its_specification_says(void **state)
{
    g_autoptr(Scratch) scratch = project_new(default_clang());
    scratch_write(scratch, "spec.c", "#define ORDER __ATOMIC_RELEASE\n" FLAG_LOCK);
    scratch_write(scratch, "take.s", "take: mov w1, #1\n swpa w1, w0, [x0]\n ret\n");
    scratch_write(scratch, "give.s", "give: str wzr, [x0]\n ret\n");
    scratch_write(scratch, "inline.c",
                  "long take(int *p) { return 0; }\n"
                  "void give(int *p) { __asm__(\"stlr wzr, [%0]\" :: \"r\"(p) : \"memory\"); }\n"
                  "void other(void) { __asm__(\"dmb ish\"); }\n");
    static const char *const rows[][2] = {
        {"take.s give.s", "take=sound give=unsound "},
        {"--lowered take.s", "take=sound give=unknown "},
        {"take.s take.s", "take=sound take=sound give=unknown "},
        {"--cc './a64 -O2 -S' inline.c", "take=unknown give=sound other=unknown "},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(Run) run =
            mock_shell(scratch, GATE "--json --target aarch64 --spec spec.c %s", rows[i][0]);
        assert_verdicts(run->out, rows[i][1]);
    }
    g_autoptr(Run) meaningless = mock_shell(scratch, GATE "take.s");
    assert_contains(meaningless->err, "give --spec FILE");
}

static void atomics_behind_an_alias_a_macro_or_a_pragma_are_found(void **state)
{
    g_autoptr(Scratch) scratch = project_new(default_clang());
    scratch_write(scratch, "hidden.c",
                  "static void add(int *p) { __atomic_fetch_add(p, 1, __ATOMIC_RELAXED); }\n"
                  "static void other_name(int *p) __attribute__((alias(\"add\")));\n"
                  "void by_alias(int *p) { other_name(p); }\n"
                  "void by_macro(int *p)\n{\n#ifdef THREADS\n    add(p);\n#endif\n}\n"
                  "void by_pragma(int *p)\n{\n#pragma omp atomic\n    *p += 1;\n}\n");
    g_autoptr(Run) run = mock_shell(
        scratch, GATE "--json --only ^by --cc './a64 -O2 -S -fopenmp -Wp,-DTHREADS' hidden.c");
    assert_verdicts(run->out, "by_alias=sound by_macro=sound by_pragma=sound ");
}

TEST_SUITE(project, cmocka_unit_test(atomics_behind_an_alias_a_macro_or_a_pragma_are_found),
           cmocka_unit_test(several_files_are_judged_in_order_and_shards_join_to_the_whole),
           cmocka_unit_test(every_bad_file_is_named_and_nothing_is_judged),
           cmocka_unit_test(a_baseline_keeps_files_of_one_name_apart),
           cmocka_unit_test(a_database_gives_each_file_its_command_and_the_build_is_left_alone),
           cmocka_unit_test(a_bad_database_is_refused_with_its_cause),
           cmocka_unit_test(cxx_has_its_own_names_and_a_virtual_function_is_judged),
           cmocka_unit_test(rust_is_judged_against_the_ir_of_the_same_run),
           cmocka_unit_test(assembly_means_what_its_specification_says))
