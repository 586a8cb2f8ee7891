/* tests/fuzz/inputs has a folder for each parser: seeds for the fuzzer, and inputs that once broke
 * it. A name that starts with "good" must be accepted, and any other refused. */
#include "suite.h"

#include "fuzz/parsers.h"

static void kept_inputs_are_accepted_or_refused(void **state)
{
    static const char root[] = SOURCE_ROOT "/tests/fuzz/inputs";
    g_autoptr(GDir) parsers = g_dir_open(root, 0, NULL);
    assert_non_null(parsers);
    for (const char *parser; (parser = g_dir_read_name(parsers));) {
        g_autofree char *folder = g_build_filename(root, parser, NULL);
        g_autoptr(GDir) inputs = g_dir_open(folder, 0, NULL);
        for (const char *name; (name = g_dir_read_name(inputs));) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            g_autoptr(Source) source = source_read(path, NULL);
            if (parser_accepts(parser, source) != g_str_has_prefix(name, "good"))
                fail_msg("%s got the other answer", path);
        }
    }
}

TEST_SUITE(fuzz, cmocka_unit_test(kept_inputs_are_accepted_or_refused))
