/* The rules on who may include what. The order of the folders is that of src/meson.build. */
#include "support.h"

static GStrv matches_of(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *group = g_match_info_fetch(match, 1);
        g_strv_builder_add(found, group);
    }
    return g_strv_builder_end(found);
}

static char *read_source(const char *path)
{
    g_autofree char *full = g_build_filename(SOURCE_ROOT, "src", path, NULL);
    char *text = NULL;
    assert_true(g_file_get_contents(full, &text, NULL, NULL));
    return text;
}

/* -1 for a path in no layer. */
static int layer_of(char **layers, const char *path)
{
    for (int i = 0; layers[i]; i++) {
        if (g_str_has_prefix(path, layers[i]) && path[strlen(layers[i])] == '/')
            return i;
    }
    return -1;
}

static bool may_include(char **layers, const char *file, const char *header)
{
    static const char *const sole_users[][2] = {
        {"z3", "smt/"}, {"llvm-c/", "lang/llvm/"}, {"gvc", "report/"}, {"cgraph", "report/"}};
    for (size_t i = 0; i < G_N_ELEMENTS(sole_users); i++) {
        if (g_str_has_prefix(header, sole_users[i][0]))
            return g_str_has_prefix(file, sole_users[i][1]);
    }
    return !strstr(header, "..") && layer_of(layers, header) <= layer_of(layers, file);
}

static unsigned check_folder(char **layers, const char *folder)
{
    g_autofree char *full = g_build_filename(SOURCE_ROOT, "src", folder, NULL);
    g_autoptr(GDir) listing = g_dir_open(full, 0, NULL);
    unsigned includes = 0;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!g_str_has_suffix(name, ".c") && !g_str_has_suffix(name, ".h")) {
            includes += check_folder(layers, path);
            continue;
        }
        g_autofree char *text = read_source(path);
        g_auto(GStrv) headers = matches_of("^#include [<\"](.*)[>\"]", text);
        for (char **header = headers; *header; header++, includes++) {
            if (!may_include(layers, path, *header))
                fail_msg("src/%s must not include %s", path, *header);
        }
    }
    return includes;
}

static void each_folder_uses_only_those_above_it(void **state)
{
    g_autofree char *build = read_source("meson.build");
    g_auto(GStrv) layers = matches_of("^subdir\\('(.*)'\\)", build);
    assert_false(may_include(layers, "graph/graph.c", "eval/bounds.h"));
    assert_false(may_include(layers, "gate/judge.c", "z3.h"));
    assert_true(check_folder(layers, "") > 0);
}

TEST_SUITE(layering, cmocka_unit_test(each_folder_uses_only_those_above_it))
