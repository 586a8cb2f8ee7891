/* Runs the kernels of tests/kernels, as its README says. */
#include "support.h"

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

TEST_SUITE(kernel, cmocka_unit_test(each_kernel_gets_its_answers))
