#include "cat/files.h"

#include "base/suggest.h"
#include "cat/model.h"

#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

#define EMBEDDED_FOLDER "<built-in>/"

static const EmbeddedFile *find_embedded(const char *folder, const char *name, const char *suffix)
{
    g_autofree char *path = g_strconcat(folder, name, suffix, NULL);
    for (const EmbeddedFile *file = cat_embedded_files; file->path; file++) {
        if (strcmp(file->path, path) == 0)
            return file;
    }
    return NULL;
}

static Source *open_embedded(const EmbeddedFile *file)
{
    g_autofree char *path = g_strconcat(EMBEDDED_FOLDER, file->path, NULL);
    return source_from_text(path, file->text);
}

const char *const *model_builtin_names(void)
{
    return cat_embedded_names;
}

const char *model_builtin_text(const char *name)
{
    const EmbeddedFile *file = strchr(name, '/') ? NULL : find_embedded("", name, ".cat");
    return file ? file->text : NULL;
}

const char *model_include_text(const char *name)
{
    const EmbeddedFile *file =
        find_embedded("lib/", name, g_str_has_suffix(name, ".cat") ? "" : ".cat");
    return file ? file->text : NULL;
}

Source *cat_open_library(const char *name)
{
    return open_embedded(find_embedded("lib/", name, ""));
}

static char *find_in_folder(const char *folder, const char *name)
{
    bool stands_alone = g_path_is_absolute(name) || strcmp(folder, ".") == 0;
    g_autofree char *path = stands_alone ? g_strdup(name) : g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : NULL;
}

static char *find_in_folders(const char *const *folders, const char *name)
{
    char *path = NULL;
    for (; *folders && !path; folders++)
        path = find_in_folder(*folders, name);
    return path;
}

Source *cat_open_model(const char *name, const char *const *folders, GError **error)
{
    if (model_builtin_text(name))
        return open_embedded(find_embedded("", name, ".cat"));
    if (g_file_test(name, G_FILE_TEST_EXISTS))
        return source_read(name, error);
    g_autofree char *path = find_in_folders(folders, name);
    if (path)
        return source_read(path, error);
    if (strchr(name, '/'))
        return source_read(name, error);

    g_autofree char *stem = g_strdup(name);
    if (g_str_has_suffix(stem, ".cat"))
        stem[strlen(stem) - strlen(".cat")] = '\0';
    g_autofree char *suggestion = suggest_nearest(stem, cat_embedded_names);
    fail_in(error, ERROR_INPUT, NULL, "'%s' is neither a built-in model nor a file%s", name,
            suggestion);
    return NULL;
}

/* herd's files of these names enumerate orders, which here the engine chooses. The two
 * declarations are known by their place, so a copy would declare nothing. */
static bool overrides_other_copies(const char *name)
{
    static const char *const others[] = {"c11_cos.cat",   "c11_los.cat", "cross.cat",
                                         "ncos.cat",      "stdlib.cat",  "fused-rmw.cat",
                                         "split-rmw.cat", NULL};
    return g_str_has_prefix(name, "cos") || g_strv_contains(others, name);
}

Source *cat_open_include(const char *name, Position from, const char *const *folders,
                         GError **error)
{
    g_autofree char *base_name = g_path_get_basename(name);
    const EmbeddedFile *embedded = find_embedded("lib/", base_name, "");
    if (embedded && overrides_other_copies(base_name))
        return open_embedded(embedded);

    /* A built-in model means the same whatever files lie about. */
    if (!g_str_has_prefix(from.source->path, EMBEDDED_FOLDER)) {
        g_autofree char *own_folder = g_path_get_dirname(from.source->path);
        g_autofree char *path = find_in_folder(own_folder, name);
        if (!path)
            path = find_in_folders(folders, name);
        if (path)
            return source_read(path, error);
    }
    embedded = find_embedded("lib/", name, "");
    if (!embedded)
        embedded = find_embedded("", name, "");
    if (embedded)
        return open_embedded(embedded);
    fail_at(error, ERROR_INPUT, from,
            "cannot find '%s' beside this file, in a folder given with -I, or among the built-in "
            "files",
            name);
    return NULL;
}

bool cat_is_built_in(const Source *source, const char *path)
{
    return g_str_has_prefix(source->path, EMBEDDED_FOLDER) &&
           g_str_equal(source->path + strlen(EMBEDDED_FOLDER), path);
}

char *cat_file_identity(const Source *source)
{
    struct stat status;
    if (g_str_has_prefix(source->path, EMBEDDED_FOLDER) || stat(source->path, &status) != 0)
        return g_strdup(source->path);
    return g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}
