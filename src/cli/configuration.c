#include "cli/configuration.h"

#include "base/scanner.h"
#include "base/suggest.h"
#include "cat/model.h"

/* None of these changes what is allowed. */
static const char *const inert_keys[] = {
    "arrowsize",
    "boxscale",
    "brackets",
    "classes",
    "doshow",
    "dotcom",
    "dotheader",
    "dotmode",
    "dsiy",
    "edgeattr",
    "edgefontsizedelta",
    "edgemerge",
    "extrachars",
    "finalrfpos",
    "fixedsize",
    "fontname",
    "fontsize",
    "graph",
    "initpos",
    "initrfpos",
    "labelbox",
    "labelinit",
    "margin",
    "mono",
    "movelabel",
    "noid",
    "nshow",
    "oneinit",
    "optace",
    "overlap",
    "pad",
    "penwidth",
    "ptscale",
    "relabel",
    "scale",
    "sep",
    "shift",
    "shortlegend",
    "show",
    "showevents",
    "showfinalrf",
    "showinitrf",
    "showinitwrites",
    "showkind",
    "showlegend",
    "showobserved",
    "showpo",
    "showraw",
    "showthread",
    "siwidth",
    "splines",
    "squished",
    "symetric",
    "texmacros",
    "threadposy",
    "unshow",
    "verbose",
    "view",
    "withbox",
    "xscale",
    "yscale",
    NULL,
};

void configuration_clear(Configuration *configuration)
{
    g_free(configuration->model);
    g_free(configuration->bell);
    g_free(configuration->macros);
    g_strfreev(configuration->include_folders);
    g_strfreev(configuration->variants);
}

static void append(GStrv *list, const char *item)
{
    unsigned length = *list ? g_strv_length(*list) : 0;
    *list = g_renew(char *, *list, length + 2);
    (*list)[length] = g_strdup(item);
    (*list)[length + 1] = NULL;
}

static char *find_in(const char *folder, const char *name)
{
    bool stands_alone = g_path_is_absolute(name) || g_str_equal(folder, ".");
    g_autofree char *path = stands_alone ? g_strdup(name) : g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}

/* Beside the file that names it, then where herd looks. */
static char *find_file(const Configuration *configuration, Scanner *scanner, const char *name,
                       Position position)
{
    g_autofree char *own_folder = g_path_get_dirname(scanner->source->path);
    char *path = find_in(own_folder, name);
    path = path ? path : find_in(".", name);
    for (char **folder = configuration->include_folders; !path && folder && *folder; folder++)
        path = find_in(*folder, name);
    if (!path)
        scanner_fail_at(scanner, ERROR_INPUT, position,
                        "cannot find '%s' beside this file, in the current folder, or in a folder "
                        "given with -I",
                        name);
    return path;
}

static void read_settings(Configuration *configuration, const Configuration *given,
                          const Source *source, unsigned depth, GError **error);

static void read_setting(Configuration *configuration, const Configuration *given, Scanner *scanner)
{
    static const char *const keys[] = {"model",   "bell", "macros", "variant",
                                       "include", "conf", NULL};
    char **const paths[] = {&configuration->model, &configuration->bell, &configuration->macros};
    const char *const given_paths[] = {given->model, given->bell, given->macros};
    Position position = scanner_position(scanner);
    const char *key = scanner_expect_name(scanner, "a setting, such as 'model'");
    const char *value = scanner_take_until(scanner, "\n");
    if (scanner_failed(scanner) || g_strv_contains(inert_keys, key))
        return;
    bool is_nested = g_str_equal(key, "conf") || g_str_equal(key, "local-conf");
    if (!is_nested && !g_strv_contains(keys, key)) {
        g_autofree char *hint = suggest_nearest(key, keys);
        scanner_fail_at(scanner, ERROR_UNSUPPORTED, position, "the setting '%s' is not supported%s",
                        key, hint);
    } else if (!*value) {
        scanner_fail_at(scanner, ERROR_INPUT, position, "'%s' needs a value", key);
    } else if (is_nested) {
        g_autofree char *path = find_file(configuration, scanner, value, position);
        g_autoptr(Source) nested = path ? source_read(path, scanner->error) : NULL;
        if (nested && scanner_enter(scanner)) {
            read_settings(configuration, given, nested, scanner->depth, scanner->error);
            scanner_leave(scanner);
        }
    } else if (g_str_equal(key, "variant") || g_str_equal(key, "include")) {
        append(*key == 'v' ? &configuration->variants : &configuration->include_folders, value);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        if (!g_str_equal(key, keys[i]) || given_paths[i] || scanner_failed(scanner))
            continue;
        g_free(*paths[i]);
        *paths[i] = i == 0 && model_builtin_text(value)
                        ? g_strdup(value)
                        : find_file(configuration, scanner, value, position);
    }
}

static void read_settings(Configuration *configuration, const Configuration *given,
                          const Source *source, unsigned depth, GError **error)
{
    if (!source_require_script(source, error))
        return;
    g_autoptr(Arena) arena = arena_new();
    Scanner scanner = scanner_new(source, arena, COMMENT_HASH, error);
    scanner.name_extras = "-";
    scanner.depth = depth;
    while (!scanner_at_end(&scanner))
        read_setting(configuration, given, &scanner);
}

bool configuration_read(Configuration *configuration, const Source *source, GError **error)
{
    const Configuration given = *configuration;
    GError *failure = NULL;
    read_settings(configuration, &given, source, 0, &failure);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}
