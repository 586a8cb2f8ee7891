/* fork_server_test.c: a compiler that is forked for each run gives what one that is started would.
 */
#include "mock_compiler.h"

#include <signal.h>

#define C_REFUSED "a=sound b=sound c=refused d=sound e=sound "
#define LOG_PARENT "cat /proc/$PPID/comm >> parents\n"
#define FAIL_ON_C "grep -q @c \"$in\" && exit 7\n"
/* The first run has every function, and is not forked. */
#define FAIL_FIRST_RUN "[ -e started ] || { touch started; exit 1; }\n"

static void runs_after_the_first_are_forked(void **state)
{
    g_autoptr(Scratch) scratch = mock_new(LOG_PARENT FAIL_ON_C);
    g_autoptr(Run) run = mock_shell(scratch, "gate --json --cc ./cc in.ll");
    g_autoptr(Run) parents = mock_shell(scratch, "uniq parents");
    assert_verdicts(run->out, C_REFUSED);
    assert_contains(run->out, "cc exited with status 7");
    assert_string_equal(parents->out, "fenceline\ncc\n");
    assert_nothing_is_left(scratch);
}

static void a_fork_inherits_nothing_of_the_server(void **state)
{
    g_autoptr(Scratch) scratch = mock_new("{ env; ls /proc/$$/fd; cat; } > seen\n"
                                          "grep -v ^TMPDIR= seen | cksum >> sums\n" FAIL_ON_C);
    g_autoptr(Run) run = mock_shell(scratch, "gate --cc ./cc in.ll >&2; uniq sums | wc -l");
    assert_contains(run->err, "1 refused");
    assert_string_equal(run->out, "1\n");
}

static void a_run_sees_no_file_or_message_of_the_one_before(void **state)
{
    g_autoptr(Scratch) scratch =
        mock_new("grep -q @a \"$in\" && { cp \"$in\" \"$out\"; echo 'error: no a'; exit 1; }\n"
                 "grep -q @b \"$in\" && exit\n"
                 "grep -q @c \"$in\" && { sleep 600 & echo $! >> pid; kill -SEGV $$; }");
    g_autoptr(Run) run = mock_shell(scratch, "gate --json --cc ./cc in.ll");
    assert_verdicts(run->out, "a=refused b=refused c=refused d=sound e=sound ");
    assert_contains(run->out, "\"cc exited with status 1: error: no a\"");
    assert_contains(run->out, "\"cc wrote no output file\"");
    assert_contains(run->out, "\"cc was killed by signal 11 (Segmentation fault)\"");
    assert_nothing_is_left(scratch);
}

static void a_fork_that_hangs_is_killed_and_the_next_one_runs(void **state)
{
    g_autoptr(Scratch) scratch =
        mock_new(LOG_PARENT "grep -q @c \"$in\" && grep -q @d \"$in\" && exit 1\n"
                            "if grep -q @c \"$in\"; then\n"
                            "  trap '' ABRT; sleep 600 & echo $! >> pid; wait\n"
                            "fi");
    g_autoptr(Run) run = mock_shell(scratch, "gate --json --timeout 2 --cc ./cc in.ll");
    g_autoptr(Run) parents = mock_shell(scratch, "uniq parents");
    assert_verdicts(run->out, C_REFUSED);
    assert_contains(run->out, "timed out after 2 s");
    assert_string_equal(parents->out, "fenceline\ncc\n");
    assert_nothing_is_left(scratch);
}

/* The survivor acts only once the next run has written its output. */
static void what_outlives_a_time_out_cannot_reach_the_next_run(void **state)
{
    g_autoptr(Scratch) scratch =
        mock_new(FAIL_FIRST_RUN "if grep -q @c \"$in\"; then\n"
                                "  setsid sh -c 'cat go; rm -f \"$0\"; echo > gone' \"$out\"\n"
                                "elif grep -q @d \"$in\"; then\n"
                                "  cp \"$in\" \"$out\"; echo > go; cat gone; exit\n"
                                "fi");
    g_autoptr(Run) run = mock_shell(
        scratch, "mkfifo go gone; gate --json --timeout 2 --only '^[cd]$' --cc ./cc in.ll");
    assert_verdicts(run->out, "c=refused d=sound ");
    assert_nothing_is_left(scratch);
}

static void a_signal_stops_a_fork_and_its_children(void **state)
{
    g_autoptr(Scratch) scratch = mock_new(
        FAIL_FIRST_RUN "sleep 600 & printf '%s\\n' $! $$ $PPID > pid; kill $(cat gate-pid); wait");
    g_autoptr(Run) run = mock_shell(scratch, "echo $$ > gate-pid; exec gate --cc ./cc in.ll");
    assert_int_equal(run->status, 128 + SIGTERM);
    assert_nothing_is_left(scratch);
}

static void the_death_of_the_server_is_no_refusal(void **state)
{
    g_autoptr(Scratch) scratch =
        mock_new(LOG_PARENT FAIL_ON_C "if grep -q @e \"$in\" && grep -q cc /proc/$PPID/comm; then\n"
                                      "  sleep 600 & echo $! > pid; kill -KILL $PPID; wait\n"
                                      "fi");
    g_autoptr(Run) run = mock_shell(scratch, "gate --json --cc ./cc in.ll");
    g_autoptr(Run) parents = mock_shell(scratch, "uniq parents");
    assert_verdicts(run->out, C_REFUSED);
    assert_string_equal(parents->out, "fenceline\ncc\nfenceline\n");
    assert_nothing_is_left(scratch);
}

/* The launcher hands the compiler a link to the input, which a later fork would not find. */
static void what_a_static_launcher_starts_does_not_serve(void **state)
{
    g_autoptr(Scratch) scratch = mock_new(LOG_PARENT FAIL_ON_C);
    scratch_write(scratch, "launch.c",
                  "#include <unistd.h>\n"
                  "int main(int count, char **words) {\n"
                  "  unlink(\"linked.ll\");\n"
                  "  return link(words[1], \"linked.ll\") ||\n"
                  "         execl(\"./cc\", \"cc\", \"linked.ll\", \"-o\", words[3], NULL);\n"
                  "}\n");
    g_autoptr(Run) built = mock_shell(scratch, "cc -static launch.c -o launch");
    if (built->status != 0)
        skip();
    g_autoptr(Run) run = mock_shell(scratch, "gate --json --cc ./launch in.ll");
    g_autoptr(Run) parents = mock_shell(scratch, "uniq parents");
    assert_verdicts(run->out, C_REFUSED);
    assert_string_equal(parents->out, "fenceline\n");
    assert_nothing_is_left(scratch);
}

/* The loader splits LD_PRELOAD at spaces, and prints an error for each part. */
static void a_library_that_cannot_be_preloaded_changes_no_message(void **state)
{
    g_autoptr(Scratch) scratch = mock_new(FAIL_ON_C);
    g_autoptr(Run) run =
        mock_shell(scratch, "mkdir 'a b'; TMPDIR=\"$PWD/a b\" gate --json --cc ./cc in.ll");
    assert_verdicts(run->out, C_REFUSED);
    assert_contains(run->out, "\"cc exited with status 7\"");
}

TEST_SUITE(fork_server, cmocka_unit_test(runs_after_the_first_are_forked),
           cmocka_unit_test(a_fork_inherits_nothing_of_the_server),
           cmocka_unit_test(a_run_sees_no_file_or_message_of_the_one_before),
           cmocka_unit_test(a_fork_that_hangs_is_killed_and_the_next_one_runs),
           cmocka_unit_test(what_outlives_a_time_out_cannot_reach_the_next_run),
           cmocka_unit_test(a_signal_stops_a_fork_and_its_children),
           cmocka_unit_test(the_death_of_the_server_is_no_refusal),
           cmocka_unit_test(what_a_static_launcher_starts_does_not_serve),
           cmocka_unit_test(a_library_that_cannot_be_preloaded_changes_no_message))
