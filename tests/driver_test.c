/* driver_test.c: how the gate runs compilers, and what it leaves behind when things go wrong. */
#include "mock_compiler.h"

#include <signal.h>

#define ALL_SOUND "a=sound b=sound c=sound d=sound e=sound "
#define C_REFUSED "a=sound b=sound c=refused d=sound e=sound "

static void a_file_is_compiled_in_one_run(void **state)
{
    g_autoptr(Scratch) scratch = mock_new("");
    g_autoptr(Run) run = mock_shell(scratch, "gate --json --cc ./cc in.ll");
    g_autofree char *runs = scratch_read(scratch, "runs");
    assert_int_equal(run->status, 0);
    assert_verdicts(run->out, ALL_SOUND);
    assert_string_equal(runs, "run\n");
    assert_nothing_is_left(scratch);
}

static void a_command_is_words_and_never_reaches_a_shell(void **state)
{
    g_autoptr(Scratch) scratch = mock_new("");
    g_autoptr(Run) placed = mock_shell(scratch, "gate --json --cc 'cp {in} {out}' in.ll");
    assert_verdicts(placed->out, ALL_SOUND);
    g_autoptr(Run) quoted =
        mock_shell(scratch, "gate --json --cc './cc {in} \"; touch x\" {out}' in.ll && ! ls x");
    assert_int_equal(quoted->status, 0);
    g_autoptr(Run) missing = mock_shell(scratch, "gate --cc ./absent in.ll");
    assert_int_equal(missing->status, 2);
    assert_contains(missing->err, "no such program");
}

static void an_abort_that_names_its_function_costs_few_runs(void **state)
{
    g_autoptr(Scratch) scratch =
        mock_new("if grep -q @c \"$in\"; then echo 'LLVM ERROR: Cannot select' >&2;"
                 "echo \"2. Running pass 'ISel' on function '@c'\" >&2; kill -ABRT $$; fi");
    g_autoptr(Run) run = mock_shell(scratch, "gate --json --cc ./cc in.ll");
    g_autofree char *runs = scratch_read(scratch, "runs");
    assert_int_equal(run->status, 3);
    assert_verdicts(run->out, C_REFUSED);
    assert_contains(run->out, "signal 6 (Aborted): LLVM ERROR: Cannot select");
    assert_string_equal(runs, "run\nrun\nrun\n");
}

static void a_silent_failure_is_found_by_halving(void **state)
{
    g_autoptr(Scratch) scratch = mock_new("grep -q @c \"$in\" && exit 7");
    g_autoptr(Run) run = mock_shell(scratch, "gate --json --cc ./cc in.ll");
    assert_verdicts(run->out, C_REFUSED);
    assert_contains(run->out, "exited with status 7");
}

/* The module, an empty one and the first half; and then each function alone. */
static void silent_failures_in_a_row_cost_a_run_each(void **state)
{
    g_autoptr(Scratch) scratch = mock_new("grep -q '@[a-d]' \"$in\" && exit 7");
    g_autoptr(Run) run = mock_shell(scratch, "gate --json --cc ./cc in.ll");
    g_autofree char *runs = scratch_read(scratch, "runs");
    assert_verdicts(run->out, "a=refused b=refused c=refused d=refused e=sound ");
    assert_int_equal(strlen(runs), (3 + 5) * strlen("run\n"));
}

static void refusals_that_differ_only_in_operands_read_as_one(void **state)
{
    g_autoptr(Scratch) scratch =
        mock_new("if grep -q @c \"$in\"; then\n"
                 "  echo 'LLVM ERROR: %6:id(s8) = G_NAND :: (monotonic (s8))' >&2; exit 1\n"
                 "elif grep -q @d \"$in\"; then\n"
                 "  echo 'LLVM ERROR: %7:iid(s16) = G_NAND :: (release (s16))' >&2; exit 1\n"
                 "elif grep -q @e \"$in\"; then\n"
                 "  echo 'LLVM ERROR: %6:id(s8) = G_UINC :: (monotonic (s8))' >&2; exit 1\n"
                 "fi");
    g_autoptr(Run) run = mock_shell(scratch, "gate --cc ./cc in.ll");
    assert_contains(run->out, "2 functions: c, d\n");
    assert_contains(run->out, "1 function: e\n");
}

static void a_compiler_that_hangs_is_killed_with_its_children(void **state)
{
    g_autoptr(Scratch) scratch =
        mock_new("if grep -q @c \"$in\"; then sleep 600 & echo $! >> pid; wait; fi");
    g_autoptr(Run) run =
        mock_shell(scratch, "gate --json --timeout 1 --only '^c$' --cc ./cc in.ll");
    assert_int_equal(run->status, 3);
    assert_verdicts(run->out, "c=refused ");
    assert_contains(run->out, "timed out after 1 s");
    assert_nothing_is_left(scratch);
}

static void the_output_of_a_dying_compiler_is_not_judged(void **state)
{
    static const char *const scripts[] = {"cp \"$in\" \"$out\"; kill -KILL $$",
                                          "cp \"$in\" \"$out\"; touch \"$TMPDIR/litter\"; exit 1",
                                          "exit 0"};
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        g_autoptr(Scratch) scratch = mock_new(scripts[i]);
        g_autoptr(Run) run = mock_shell(scratch, "gate --json --cc ./cc in.ll");
        assert_int_equal(run->status, 3);
        assert_verdicts(run->out, "a=refused b=refused c=refused d=refused e=refused ");
        assert_nothing_is_left(scratch);
    }
}

static void output_that_cannot_be_read_is_unknown(void **state)
{
    g_autoptr(Scratch) scratch = mock_new("sed '/@c/,/}/d' \"$in\" > \"$out\"; exit");
    g_autoptr(Run) run = mock_shell(scratch, "gate --json --cc ./cc in.ll");
    assert_int_equal(run->status, 3);
    assert_verdicts(run->out, "a=sound b=sound c=unknown d=sound e=sound ");
}

static void a_signal_stops_the_compiler_and_spares_the_old_report(void **state)
{
    static const struct {
        const char *name;
        int number;
    } signals[] = {{"INT", SIGINT}, {"TERM", SIGTERM}};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        g_autofree char *script =
            g_strdup_printf("sleep 600 & echo $! > pid; kill -%s $PPID; wait", signals[i].name);
        g_autoptr(Scratch) scratch = mock_new(script);
        scratch_write(scratch, "report.xml", "old");
        g_autoptr(Run) run = mock_shell(scratch, "exec gate --junit report.xml --cc ./cc in.ll");
        g_autofree char *report = scratch_read(scratch, "report.xml");
        assert_int_equal(run->status, 128 + signals[i].number);
        assert_string_equal(report, "old");
        assert_nothing_is_left(scratch);
    }
}

/* A limit on the size of files fails a write part of the way through, as a full disk does. */
static void a_full_disk_spares_the_old_report(void **state)
{
    g_autoptr(Scratch) scratch = mock_new(MOCK_WEAKENS_B);
    scratch_write(scratch, "reports/report.xml", "old");
    g_autoptr(Run) run = mock_shell(scratch, "./cc in.ll -o out.ll; ulimit -f 1; gate --junit "
                                             "reports/report.xml --lowered out.ll in.ll");
    g_autoptr(Run) left = mock_shell(scratch, "ls -A reports; cat reports/*");
    assert_int_equal(run->status, 2);
    assert_contains(run->err, "cannot write it");
    assert_string_equal(left->out, "report.xml\nold");

    g_autoptr(Run) device = mock_shell(scratch, "gate --only a --cc ./cc in.ll > /dev/full");
    assert_int_equal(device->status, 2);
    assert_contains(device->err, "cannot write to standard output");
    g_autoptr(Run) input = mock_shell(scratch, "ulimit -f 0; gate --cc ./cc in.ll");
    assert_int_equal(input->status, 2);
    assert_nothing_is_left(scratch);
}

/* The compiler waits until the reader has closed its end. */
static void a_closed_pipe_is_no_success(void **state)
{
    g_autoptr(Scratch) scratch = mock_new("cat closed");
    g_autoptr(Run) run =
        mock_shell(scratch, "mkfifo closed; { gate --junit report.xml --cc ./cc in.ll; echo $? > "
                            "status; } | { exec <&-; echo > closed; }; cat status; ls report*");
    assert_string_equal(run->out, "141\n");
    assert_nothing_is_left(scratch);
}

static void a_partner_compiler_lowers_the_other_threads(void **state)
{
    g_autoptr(Scratch) scratch = mock_new("");
    mock_add(scratch, "weak",
             "sed 's/\\(load atomic.*\\) acquire/\\1 monotonic/' \"$in\" > \"$out\"; exit");
    mock_add(scratch, "broken", "exit 1");
    g_autoptr(Run) same =
        mock_shell(scratch, "gate --json --only a --cc ./cc --partner-cc ./cc in.ll");
    assert_verdicts(same->out, "a=sound ");
    g_autoptr(Run) weak =
        mock_shell(scratch, "gate --json --only a --cc ./cc --partner-cc ./weak in.ll");
    assert_verdicts(weak->out, "a=unsound ");
    g_autoptr(Run) broken = mock_shell(scratch, "gate --cc ./cc --partner-cc ./broken in.ll");
    assert_int_equal(broken->status, 3);
    assert_contains(broken->err, "the partner compiler refused");
}

static void the_matrix_names_its_operations(void **state)
{
    g_autoptr(Scratch) scratch = mock_new("");
    g_autoptr(Run) run = mock_shell(
        scratch, "gate --json --cc ./cc --only 'cmpxchg_weak_i16_release_acquire_system_as0_flag'");
    assert_int_equal(run->status, 0);
    assert_contains(run->out,
                    "\"operation\":{\"op\":\"cmpxchg_weak\",\"type\":\"i16\",\"ordering\":"
                    "\"release/acquire\",\"scope\":\"system\",\"addrspace\":0}");
    g_autoptr(Run) none = mock_shell(scratch, "gate --cc ./cc --only nothing");
    assert_int_equal(none->status, 2);
    assert_contains(none->err, "no operation matches");
}

static void an_operation_of_the_matrix_is_judged_or_named_as_left_out(void **state)
{
    g_autoptr(Scratch) scratch = mock_new("");
    g_autoptr(Run) run = mock_shell(
        scratch, "gate --json --cc ./cc --only '^f(add|maximum)_float_monotonic_system_as0_value'");
    assert_int_equal(run->status, 0);
    assert_contains(run->out, "fadd_float");
    bool is_judged = strstr(run->out, "fmaximum_float") != NULL;
    bool is_named = strstr(run->err, "leaves out atomicrmw fmaximum") != NULL;
    assert_true(is_judged != is_named);
}

static void a_file_without_a_triple_gets_that_of_the_named_target(void **state)
{
    g_autoptr(Scratch) scratch = mock_new("grep -h triple \"$in\" >> seen; exit 1");
    g_autoptr(Run) named =
        mock_shell(scratch, "gate --target riscv64 --cc ./cc --only ^a$ in.ll >&2; cat seen");
    assert_contains(named->out, "target triple = \"riscv64-unknown-linux-gnu\"");
    g_autoptr(Run) commanded = mock_shell(scratch, "rm seen; gate --target riscv64 --cc './cc {in} "
                                                   "-o {out} -march=riscv64' in.ll >&2; cat seen");
    assert_string_equal(commanded->out, "");
    assert_contains(commanded->err, "5 refused");
}

TEST_SUITE(driver, cmocka_unit_test(a_file_without_a_triple_gets_that_of_the_named_target),
           cmocka_unit_test(a_file_is_compiled_in_one_run),
           cmocka_unit_test(a_command_is_words_and_never_reaches_a_shell),
           cmocka_unit_test(an_abort_that_names_its_function_costs_few_runs),
           cmocka_unit_test(a_silent_failure_is_found_by_halving),
           cmocka_unit_test(silent_failures_in_a_row_cost_a_run_each),
           cmocka_unit_test(refusals_that_differ_only_in_operands_read_as_one),
           cmocka_unit_test(a_compiler_that_hangs_is_killed_with_its_children),
           cmocka_unit_test(the_output_of_a_dying_compiler_is_not_judged),
           cmocka_unit_test(output_that_cannot_be_read_is_unknown),
           cmocka_unit_test(a_signal_stops_the_compiler_and_spares_the_old_report),
           cmocka_unit_test(a_full_disk_spares_the_old_report),
           cmocka_unit_test(a_closed_pipe_is_no_success),
           cmocka_unit_test(a_partner_compiler_lowers_the_other_threads),
           cmocka_unit_test(the_matrix_names_its_operations),
           cmocka_unit_test(an_operation_of_the_matrix_is_judged_or_named_as_left_out))
