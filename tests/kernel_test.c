/* Runs the kernels of tests/kernels, as its README says, and checks the models for kernels. */
#include "support.h"

#include "check/test.h"

static bool run_matches(const char *folder, const char *name, char **fields)
{
    g_autoptr(GString) arguments = g_string_new(fields[1]);
    if (!g_string_replace(arguments, "FILE", name, 1))
        g_string_append_printf(arguments, " %s", name);
    g_autoptr(Run) run = run_fenceline(folder, "%s", arguments->str);
    g_autofree char *printed = g_strconcat(run->out, run->err, NULL);
    bool matches = run->status == fields[2][0] - '0' && strstr(printed, fields[3]);
    if (!matches)
        print_error("%s\nexpected status %s and \"%s\", got %d and:\n%s\n", arguments->str,
                    fields[2], fields[3], run->status, printed);
    return matches;
}

static void each_kernel_gets_its_answers(void **state)
{
    static const char folder[] = SOURCE_ROOT "/tests/kernels";
    g_autoptr(GRegex) directive =
        g_regex_new("// ((?:verify|sweep).*) => (\\d) (.*)$", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    unsigned runs = 0, failures = 0;
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *text = NULL;
        g_autoptr(GMatchInfo) match = NULL;
        assert_true(g_file_get_contents(path, &text, NULL, NULL));
        for (g_regex_match(directive, text, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL), runs++) {
            g_auto(GStrv) fields = g_match_info_fetch_all(match);
            failures += !run_matches(folder, name, fields);
        }
    }
    assert_true(runs > 0);
    assert_int_equal(failures, 0);
}

#define PICK(random, ...)                                                                          \
    ((const char *[]){                                                                             \
        __VA_ARGS__})[g_rand_int_range(random, 0, G_N_ELEMENTS(((const char *[]){__VA_ARGS__})))]

static void assert_under(const char *model, const char *arguments, int status, const char *part)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "mine.cat", model);
    g_autoptr(Run) run = run_fenceline(
        scratch->path, "verify -m mine.cat '" SOURCE_ROOT "/tests/kernels/barriers.ptx' %s",
        arguments);
    assert_contains(status == 2 ? run->err : run->out, part);
    assert_int_equal(run->status, status);
}

/* So many threads can only be run, and not explored. */
static void a_model_counts_for_what_it_says_whatever_its_name(void **state)
{
    static const char many[] = "--kernel rounds --arg skips=0 --grid 4x512",
                      few[] = "--kernel rounds --arg skips=0 --grid 1x2";
    assert_under(model_builtin_text("ptx"), many, 0, "under mine.cat: no fault, in 1 execution");
    assert_under(model_builtin_text("llvm"), many, 0, "under mine.cat: no fault, in 1 execution");
    g_autofree char *stricter =
        g_strconcat(model_include_text("ptx-kernels"),
                    "undefined_unless empty [NA]; rf \\ int as shares-data\n", NULL);
    assert_under(stricter, few, 1, "shares-data on");
    g_autofree char *edited = g_strconcat(model_builtin_text("ptx"), "acyclic po | rf\n", NULL);
    assert_under(edited, few, 2, "models ptx-kernels");
}

static char *random_instruction(GRand *random, unsigned thread, unsigned row, unsigned threads)
{
    const char *scope = g_rand_int_range(random, 0, 12) ? "gpu" : "cta";
    if (row == 1)
        return g_strdup_printf("fence.%s.%s",
                               PICK(random, "sc", "sc", "acq_rel", "acquire", "release"),
                               PICK(random, scope, scope, "cta"));
    unsigned place = (thread + row / 2) % threads;
    switch (g_rand_int_range(random, 0, 8)) {
    case 0:
        return g_strdup_printf("atom.%s.%s.add r%u, x%u, 4",
                               PICK(random, "relaxed", "acquire", "release"), scope, row, place);
    case 1:
        return g_strdup_printf("red.%s.%s.add x%u, 8", PICK(random, "relaxed", "release"), scope,
                               place);
    case 2:
    case 3:
    case 4:
        return g_strdup_printf("ld.%s.%s r%u, x%u", PICK(random, "relaxed", "acquire"), scope, row,
                               place);
    default:
        return g_strdup_printf("st.%s.%s x%u, %u", PICK(random, "relaxed", "release"), scope, place,
                               1 + row / 2);
    }
}

/* Each thread accesses one location, fences, and accesses that of the next thread. */
static char *random_cycle(GRand *random)
{
    unsigned threads = (unsigned)g_rand_int_range(random, 2, 4);
    GString *text = g_string_new("PTX cycle\n{ x0 = 0; x1 = 0; x2 = 0; }\n");
    g_autoptr(GString) shown = g_string_new("x0 == 0 /\\ x1 == 0 /\\ x2 == 0");
    for (unsigned thread = 0; thread < threads; thread++)
        g_string_append_printf(text, "P%u@cta %d,gpu 0%s", thread, g_rand_int_range(random, 0, 3),
                               thread + 1 < threads ? " | " : ";\n");
    for (unsigned cell = 0; cell < 3 * threads; cell++) {
        unsigned thread = cell % threads, row = cell / threads;
        g_autofree char *instruction = random_instruction(random, thread, row, threads);
        g_string_append_printf(text, "%s%s", instruction, thread + 1 < threads ? " | " : ";\n");
        if (g_str_has_prefix(instruction, "ld") || g_str_has_prefix(instruction, "atom"))
            g_string_append_printf(shown, " /\\ P%u:r%u == 0", thread, row);
    }
    g_string_append_printf(text, "exists (%s)\n", shown->str);
    return g_string_free(text, false);
}

static char *states_under(const char *text, const char *model)
{
    g_autoptr(Source) source = source_from_text("test", text);
    g_autoptr(GError) error = NULL;
    g_autoptr(Test) test = test_new(source, &error);
    g_autoptr(Outcomes) outcomes =
        test ? test_check(test, shared_models(), model, &(CheckOptions){ENGINE_AUTO, 2, 60}, &error)
             : NULL;
    if (!outcomes)
        fail_msg("%s", error->message);
    return outcomes_summary(outcomes);
}

static void ptx_for_kernels_allows_what_ptx_does_where_there_is_no_race(void **state)
{
    g_autofree char *form = g_strconcat("PTX \"with the tags of C\"\nlet A = RLX | ACQ | REL | "
                                        "ACQ_REL | SC\nlet NA = WEAK\nlet VOLATILE = 0\nlet CAS = "
                                        "0\nlet RMW = domain(rmw) | range(rmw)\n",
                                        "include \"ptx-kernels.cat\"\n", NULL);
    model_library_add(shared_models(), "ptx-for-kernels", form);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned rounds = property_rounds(400), compared = 0;
    for (unsigned i = 0; i < rounds; i++) {
        g_autofree char *text = random_cycle(random);
        g_autofree char *got = states_under(text, "ptx-for-kernels");
        if (g_str_has_suffix(got, " race"))
            continue;
        g_autofree char *expected = states_under(text, "ptx");
        if (!g_str_equal(got, expected))
            fail_msg("%s\nptx:\n%s\nptx-kernels:\n%s", text, expected, got);
        compared++;
    }
    assert_true(compared > rounds / 2 && compared < rounds);
}

TEST_SUITE(kernel, cmocka_unit_test(each_kernel_gets_its_answers),
           cmocka_unit_test(a_model_counts_for_what_it_says_whatever_its_name),
           cmocka_unit_test(ptx_for_kernels_allows_what_ptx_does_where_there_is_no_race))
