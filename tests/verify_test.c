/* `verify` and `sweep --weakest` on whole programs, as users run them. */
#include "support.h"

#include "gate/driver/c_source.h"

#include <jansson.h>

#define PROGRAMS SOURCE_ROOT "/tests/programs"
#define STACK "'" SOURCE_ROOT "/docs/tutorials/stack.c'"

static void require_clang(void)
{
    g_autofree char *path = g_find_program_in_path(default_clang());
    if (!path)
        skip();
}

static unsigned run_cases_of(const char *name)
{
    g_autofree char *path = g_build_filename(PROGRAMS, name, NULL);
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_autoptr(GRegex) form = g_regex_new("^// ((?:verify|sweep).*?)( -- .*)? => (\\d) (.*)$",
                                         G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    unsigned count = 0;
    for (g_regex_match(form, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL), count++) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        g_autoptr(Run) run =
            run_fenceline(PROGRAMS, "%s --timeout 120 %s %s", parts[1], name, parts[2]);
        g_autofree char *said = g_strconcat(run->out, run->err, NULL);
        if (run->status != *parts[3] - '0' || !strstr(said, parts[4]))
            fail_msg("%s: %s\ngave %d:\n%s", name, parts[0], run->status, said);
    }
    return count;
}

static void each_program_gets_the_answers_that_it_states(void **state)
{
    require_clang();
    g_autoptr(GDir) folder = g_dir_open(PROGRAMS, 0, NULL);
    unsigned count = 0;
    for (const char *name; (name = g_dir_read_name(folder));)
        count += g_str_has_suffix(name, ".md") ? 0 : run_cases_of(name);
    assert_true(count > 30);
}

static void a_fault_goes_to_json_junit_a_picture_and_a_page(void **state)
{
    require_clang();
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Run) run = run_fenceline(
        scratch->path,
        "verify --json --junit out.xml --html out.html --draw out --format dot " STACK " absent.c");
    assert_int_equal(run->status, 2);
    json_auto_t *line = json_loads(run->out, JSON_DISABLE_EOF_CHECK, NULL);
    const char *kind = NULL, *at = NULL, *to = NULL;
    int was_replayed = 0, omits_load_buffering = 0;
    assert_int_equal(json_unpack(line, "{s{sssssbs[{ss}]}sb}", "fault", "kind", &kind, "at", &at,
                                 "replayed", &was_replayed, "missing_orderings", "to", &to,
                                 "omits_load_buffering", &omits_load_buffering),
                     0);
    assert_string_equal(kind, "race");
    assert_contains(at, "stack.c:");
    assert_string_equal(to, "release/relaxed");
    assert_true(was_replayed && omits_load_buffering);
    assert_contains(run->out, "\"file\":\"absent.c\",\"model\":\"llvm\",\"status\":\"error\"");
    g_autofree char *junit = scratch_read(scratch, "out.xml");
    g_autofree char *page = scratch_read(scratch, "out.html");
    g_autofree char *picture = scratch_read(scratch, "out/stack.race.dot");
    assert_contains(junit, "tests=\"2\" failures=\"1\" errors=\"1\"");
    assert_contains(page, "data race on node#1-&gt;");
    assert_contains(picture, "race");
    assert_contains(picture, "thread 1");
}

/* Six threads race to add, and the order that breaks the assertion is far into the search. */
static const char late_fault[] =
    "#include \"" PROGRAMS "/common.h\"\natomic_long order;\n"
    "void *add(void *place) { long old = order;\n"
    "  while (!atomic_compare_exchange_strong(&order, &old, old * 10 + (long)place)) {} return 0; "
    "}\n"
    "int main(void) { RUN(add, add, add, add, add, add); assert(order != FORBIDDEN); }\n";

static void more_jobs_give_the_same_report(void **state)
{
    require_clang();
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "late.c", late_fault);
    for (int has_fault = 0; has_fault <= 1; has_fault++) {
        const char *flag = has_fault ? "-DFORBIDDEN=453120" : "-DFORBIDDEN=1";
        g_autoptr(Run) one = run_fenceline(scratch->path, "verify --json -j1 late.c -- %s", flag);
        g_autoptr(Run) many = run_fenceline(scratch->path, "verify --json -j4 late.c -- %s", flag);
        assert_int_equal(one->status, has_fault);
        assert_string_equal(one->out, many->out);
    }
}

/* It has 7! executions. Two of them can be made faulty, and one to touch memory in a new way. */
static const char permutations[] =
    "#include \"" PROGRAMS "/common.h\"\natomic_int tickets;\n"
    "void *take(void *place) { return (void *)(long)tickets++; }\n"
    "int main(void) { pthread_t threads[7]; void *ticket;\n"
    "  for (long i = 0; i < 7; i++) pthread_create(&threads[i], 0, take, (void *)i);\n"
    "  long order = 0;\n"
    "  for (int i = 0; i < 7; i++) {\n"
    "    pthread_join(threads[i], &ticket); order = order * 10 + (long)ticket; }\n"
    "  if (order == RARE) { atomic_int own = 0; own++; }\n"
    "  assert(order != FORBIDDEN); assert(order != FORBIDDEN + 18); }\n";

/* Leaves the lines of the shards in all.jsonl, and returns them. */
static char *compare_shards_with_whole(const Scratch *scratch, unsigned count, const char *flags)
{
    GString *lines = g_string_new(NULL);
    for (unsigned i = count; i > 0; i--) {
        g_autoptr(Run) shard =
            run_fenceline(scratch->path, "verify --json -m rc11 -j%u --shard %u/%u p.c -- %s", i, i,
                          count, flags);
        assert_true(shard->status || strstr(shard->out, "\"status\":\"partial\""));
        g_string_append(lines, shard->out);
    }
    scratch_write(scratch, "all.jsonl", lines->str);
    g_autoptr(Run) whole = run_fenceline(scratch->path, "verify -m rc11 p.c -- %s", flags);
    g_autoptr(Run) joined = run_fenceline(scratch->path, "verify --join all.jsonl");
    assert_string_equal(joined->out, whole->out);
    assert_int_equal(joined->status, whole->status);
    assert_int_equal(whole->status, !strstr(flags, "FORBIDDEN=-"));
    return g_string_free(lines, false);
}

static void require_refusal_to_join(const Scratch *scratch, const char *lines, const char *cause)
{
    scratch_write(scratch, "some.jsonl", lines);
    g_autoptr(Run) run = run_fenceline(scratch->path, "verify --join some.jsonl");
    assert_int_equal(run->status, 2);
    assert_contains(run->err, cause);
}

static void shards_join_to_the_whole_and_nothing_less(void **state)
{
    require_clang();
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "p.c", permutations);
    g_autofree char *clean = compare_shards_with_whole(scratch, 4, "-DRARE=1 -DFORBIDDEN=-1");
    g_autofree char *faulty = compare_shards_with_whole(scratch, 4, "-DRARE=1 -DFORBIDDEN=5204613");
    g_autofree char *rare = compare_shards_with_whole(scratch, 2, "-DRARE=5204613 -DFORBIDDEN=-1");
    assert_null(strstr(clean, "\"executions\":5040"));
    assert_contains(rare, "\"executions\":5040");

    const char *others = strchr(clean, '\n') + 1;
    g_autofree char *twice = g_strconcat(clean, others, NULL);
    g_autofree char *mixed =
        g_strdup_printf("%.*s\n%s", (int)strcspn(faulty, "\n"), faulty, others);
    require_refusal_to_join(scratch, others, "shard 4/4 is missing");
    require_refusal_to_join(scratch, twice, "shard 3/4 is given twice");
    require_refusal_to_join(scratch, mixed, "different runs");
    require_refusal_to_join(scratch, "{\"file\":\"p.c\"}\n", "line 1 is not from");
    require_refusal_to_join(scratch, "", "no shard");
}

static void shards_from_before_an_edit_are_refused(void **state)
{
    static const char *const updates[] = {"add", "sub"};
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GString) lines = g_string_new(NULL);
    for (unsigned i = 0; i < G_N_ELEMENTS(updates); i++) {
        g_autofree char *text =
            g_strdup_printf("@x = global i32 0\ndefine i32 @main() {\n"
                            "  %%old = atomicrmw %s ptr @x, i32 1 monotonic\n  ret i32 0\n}\n",
                            updates[i]);
        scratch_write(scratch, "p.ll", text);
        g_autoptr(Run) shard =
            run_fenceline(scratch->path, "verify --json --shard %u/2 p.ll", i + 1);
        g_string_append(lines, shard->out);
    }
    require_refusal_to_join(scratch, lines->str, "different runs");
}

static void a_time_out_is_undecided(void **state)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "long.ll",
                  "define i32 @main() {\n  br label %again\nagain:\n"
                  "  %i = phi i64 [0, %0], [%next, %again]\n  %next = add i64 %i, 1\n"
                  "  %more = icmp ne i64 %next, 5000000\n  br i1 %more, label %again, label %done\n"
                  "done:\n  ret i32 0\n}\n");
    g_autoptr(Run) run = run_fenceline(scratch->path, "verify --json --timeout 0.001 long.ll");
    assert_int_equal(run->status, 3);
    assert_contains(run->out, "\"status\":\"timeout\"");
}

static void what_cannot_be_verified_is_refused_by_name(void **state)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "empty.ll", "define i32 @main() {\n  ret i32 0\n}\n");
    scratch_write(scratch, "none.ll", "define void @P0() {\n  ret void\n}\n");
    scratch_write(scratch, "order.cat",
                  "C \"order\"\nwith s from linearisations(SC, po)\nacyclic s | rf\n");
    g_autoptr(Run) no_main = run_fenceline(scratch->path, "verify none.ll");
    g_autoptr(Run) order = run_fenceline(scratch->path, "verify -m order.cat empty.ll");
    g_autoptr(Run) fine = run_fenceline(scratch->path, "verify empty.ll");
    assert_contains(no_main->err, "defines no 'main'");
    assert_contains(order->err, "linearisations");
    assert_true(no_main->status == 2 && order->status == 2 && fine->status == 0);
}

static const char handed_over[] =
    "#include \"" PROGRAMS "/common.h\"\natomic_int flag, count; int data;\n"
    "void *give(void *u) { data = 1;\n  atomic_store_explicit(&flag, 1, ORDER);\n"
    "  atomic_thread_fence(memory_order_seq_cst);\n  count++; return 0; }\n"
    "void *take(void *u) {\n  while (!flag) {}\n  assert(data == WANTED); return 0; }\n"
    "int main(void) { RUN(give, take); }\n";

static void a_sweep_weakens_what_it_can_and_strengthens_what_it_must(void **state)
{
    require_clang();
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "mp.c", handed_over);
    g_autoptr(Run) strong =
        run_fenceline(scratch->path, "sweep --weakest mp.c -- -DORDER=5 -DWANTED=1");
    g_autoptr(Run) weak =
        run_fenceline(scratch->path, "sweep --weakest mp.c -- -DORDER=0 -DWANTED=1");
    g_autoptr(Run) wrong =
        run_fenceline(scratch->path, "sweep --weakest mp.c -- -DORDER=0 -DWANTED=2");
    assert_contains(strong->out,
                    "  mp.c:4: seq_cst -> release (store)\n  mp.c:5: seq_cst -> none (fence)\n"
                    "  mp.c:6: seq_cst -> relaxed (update)\n  mp.c:8: seq_cst -> acquire (load)\n");
    assert_contains(weak->out, "mp.c:4: relaxed -> release");
    assert_contains(wrong->out, "faulty even with seq_cst throughout");
    assert_true(strong->status == 0 && wrong->status == 1);
}

TEST_SUITE(verify, cmocka_unit_test(each_program_gets_the_answers_that_it_states),
           cmocka_unit_test(a_fault_goes_to_json_junit_a_picture_and_a_page),
           cmocka_unit_test(more_jobs_give_the_same_report),
           cmocka_unit_test(shards_join_to_the_whole_and_nothing_less),
           cmocka_unit_test(shards_from_before_an_edit_are_refused),
           cmocka_unit_test(a_time_out_is_undecided),
           cmocka_unit_test(what_cannot_be_verified_is_refused_by_name),
           cmocka_unit_test(a_sweep_weakens_what_it_can_and_strengthens_what_it_must))
