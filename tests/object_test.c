/* object_test.c: an object file gets the verdicts of the assembly that it was made from. */
#include "gate/driver/assembler.h"
#include "gate/driver/object/object.h"
#include "mock_compiler.h"

#define GATE "\"$FENCELINE\" gate --json --max-threads 2 "

/* The functions need a loop, a variable, the table of addresses and a constant. */
static const char module[] =
    "@own = hidden global [2 x i32] zeroinitializer, align 8\n"
    "@other = external global i32, align 4\n"
    "@table = internal constant [2 x i32] [i32 5, i32 %d], align 4\n"
    "define i32 @loop(ptr %%p) nounwind {\n"
    "  %%r = atomicrmw nand ptr %%p, i32 %d acq_rel\n  ret i32 %%r\n}\n"
    "define void @near() nounwind {\n"
    "  store atomic i32 7, ptr getelementptr (i32, ptr @own, i32 %d) release, align 4\n"
    "  ret void\n}\n"
    "define i32 @far() nounwind {\n"
    "  %%r = load atomic i32, ptr @other acquire, align 4\n  ret i32 %%r\n}\n"
    "define void @constant(ptr %%p, i32 %%i) nounwind {\n"
    "  %%j = and i32 %%i, 1\n  %%q = getelementptr i32, ptr @table, i32 %%j\n"
    "  %%v = load i32, ptr %%q\n  store atomic i32 %%v, ptr %%p release, align 4\n  ret void\n}\n";

static Scratch *objects_new(void)
{
    Scratch *scratch = mock_new("");
    g_autofree char *right = g_strdup_printf(module, 9, 6, 1);
    g_autofree char *wrong = g_strdup_printf(module, 8, 4, 0);
    g_autofree char *folder = g_path_get_dirname(FENCELINE_LLVM_MC);
    g_autofree char *script = g_strdup_printf("exec '%s/llc' -filetype=obj \"$@\"", folder);
    scratch_write(scratch, "right.ll", right);
    scratch_write(scratch, "wrong.ll", wrong);
    mock_add(scratch, "llc", script);
    return scratch;
}

static void each_processors_relocations_name_the_right_symbols(void **state)
{
    static const char *const machines[] = {
        "x86_64-linux -relocation-model=pic", "x86_64-linux", "aarch64-linux -relocation-model=pic",
        "riscv64-linux -mattr=+a,+c,+relax -relocation-model=pic", "powerpc64le-linux -mcpu=pwr8"};
    g_autoptr(Scratch) scratch = objects_new();
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        g_autoptr(Run) right =
            mock_shell(scratch, GATE "--cc './llc -mtriple=%s' right.ll", machines[i]);
        assert_verdicts(right->out, "loop=sound near=sound far=sound constant=sound ");
        g_autoptr(Run) wrong = mock_shell(
            scratch, "./llc -mtriple=%s wrong.ll -o wrong.o; " GATE "--lowered wrong.o right.ll",
            machines[i]);
        assert_verdicts(wrong->out, "loop=unsound near=unsound far=sound constant=unsound ");
    }
    assert_nothing_is_left(scratch);
}

static void a_relocation_without_a_spelling_spoils_only_its_function(void **state)
{
    g_autoptr(Scratch) scratch = objects_new();
    g_autoptr(Run) run =
        mock_shell(scratch, GATE "--cc './llc -mtriple=aarch64-linux -code-model=large' right.ll");
    assert_verdicts(run->out, "loop=sound near=unknown far=sound constant=unknown ");
    assert_contains(run->out, "r_aarch64_movw_uabs");
}

static void static_variables_are_told_apart_by_their_offsets(void **state)
{
    g_autoptr(Scratch) scratch = objects_new();
    scratch_write(
        scratch, "two.ll",
        "@a = internal global i32 0\n@b = internal global i32 0\n"
        "define i32 @first() {\n %r = atomicrmw add ptr @a, i32 1 monotonic\n ret i32 %r\n}\n"
        "define i32 @second() {\n %r = atomicrmw add ptr @b, i32 1 monotonic\n ret i32 %r\n}\n");
    g_autoptr(Run) run = mock_shell(
        scratch, "sed 's/ptr @b/ptr @a/' two.ll | sed '$a @keep = global ptr @b' > one.ll; "
                 "./llc -mtriple=aarch64-linux one.ll -o one.o; " GATE "--lowered one.o two.ll");
    assert_verdicts(run->out, "first=sound second=unsound ");
}

static void other_binary_files_are_refused_by_name(void **state)
{
    static const char *const rows[][2] = {
        {"./llc -mtriple=arm64-apple-macos right.ll -o f.o", "a Mach-O file"},
        {"./llc -mtriple=x86_64-windows-msvc right.ll -o f.o", "a COFF file"},
        {"cp /bin/sh f.o", "linked already"},
        {"./llc -mtriple=x86_64-linux right.ll -o f.o", "and not for aarch64"},
        {"./llc -mtriple=aarch64-linux right.ll -o - | head -c 200 > f.o", "cannot read this ELF"},
    };
    g_autoptr(Scratch) scratch = objects_new();
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(Run) run =
            mock_shell(scratch, "%s; " GATE "--target aarch64 --lowered f.o right.ll", rows[i][0]);
        assert_int_equal(run->status, 2);
        assert_contains(run->err, rows[i][1]);
    }
}

static void a_damaged_object_gives_text_or_an_error(void **state)
{
    g_autoptr(Scratch) scratch = objects_new();
    g_autoptr(Run) run = mock_shell(scratch, "./llc -mtriple=x86_64-linux right.ll -o f.o");
    assert_int_equal(run->status, 0);
    g_autofree char *path = g_build_filename(scratch->path, "f.o", NULL);
    g_autofree char *bytes = NULL;
    size_t length = 0;
    assert_true(g_file_get_contents(path, &bytes, &length, NULL));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned round = 0; round < property_rounds(12); round++) {
        g_autofree char *copy = g_memdup2(bytes, length);
        for (unsigned i = 0; i < 6; i++)
            copy[g_rand_int_range(random, 4, (int)length)] = (char)g_rand_int(random);
        g_autoptr(Source) object = source_from_bytes("f.o", copy, length);
        g_autoptr(GError) error = NULL;
        ObjectFacts facts;
        g_autoptr(Source) text = object_disassemble(object, 10, &facts, &error);
        assert_true((text == NULL) == (error != NULL));
    }
}

static void an_assembler_that_did_not_finish_has_checked_nothing(void **state)
{
    static const struct {
        ToolRun run;
        bool is_finished;
    } rows[] = {
        {{.exit_status = 0, .printed = ""}, true},
        {{.exit_status = 1, .printed = "f.s:1:1: error: bad\n"}, true},
        {{.exit_status = 1, .printed = ""}, false},
        {{.exit_status = -1, .printed = ""}, false},
        {{.exit_status = -1, .timed_out = true, .printed = "f.s:1:1: error: bad\n"}, false},
        {{.exit_status = 1, .printed = "f.s:1:1: error: bad\n", .is_printed_cut = true}, false},
        {{.exit_status = 1, .printed = "f.s:1:1: error: bad\nLLVM ERROR: stop\n"}, false},
    };
    g_autoptr(Source) text = source_from_text("f.s", ".odd\nnop\n");
    Lowered lowered = {target_find("x86_64", NULL), .source = text};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GArray) rejections = g_array_new(false, false, sizeof(Rejection));
        assert_int_equal(assembler_read_run(&lowered, &rows[i].run, rejections),
                         rows[i].is_finished);
    }
}

TEST_SUITE(object, cmocka_unit_test(each_processors_relocations_name_the_right_symbols),
           cmocka_unit_test(a_relocation_without_a_spelling_spoils_only_its_function),
           cmocka_unit_test(static_variables_are_told_apart_by_their_offsets),
           cmocka_unit_test(other_binary_files_are_refused_by_name),
           cmocka_unit_test(a_damaged_object_gives_text_or_an_error),
           cmocka_unit_test(an_assembler_that_did_not_finish_has_checked_nothing))
