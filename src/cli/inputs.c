#include "cli/inputs.h"

#include "base/source.h"

#include <glib/gstdio.h>
#include <stdint.h>
#include <string.h>

enum { MAX_LIST_DEPTH = 16 };

typedef struct {
    GArray *inputs;
    /* The lists being read, outermost first. */
    const Source *lists[MAX_LIST_DEPTH];
    unsigned depth;
} Expansion;

static void add_operand(Expansion *expansion, const char *path);

static void add_input(Expansion *expansion, const char *path, GError *error)
{
    Input input = {g_strdup(path), error};
    g_array_append_val(expansion->inputs, input);
}

static void input_clear(void *data)
{
    Input *input = data;
    g_free(input->path);
    g_clear_error(&input->error);
    source_unref(input->source);
}

void input_read_if_stream(Input *input)
{
    if (!input->error && !input->is_regular &&
        (g_str_equal(input->path, "-") || !g_file_test(input->path, G_FILE_TEST_IS_REGULAR)))
        input->source = source_read(input->path, &input->error);
}

static bool names_test(const char *name)
{
    const char *dot = strrchr(name, '.');
    g_autofree char *suffix = g_ascii_strdown(dot ? dot : "", -1);
    return g_strv_contains((const char *const[]){".litmus", ".ll", ".bc", NULL}, suffix);
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* One folder that was named, and all below it. */
typedef struct {
    /* The set of the folders entered, by device and inode. */
    GHashTable *entered;
    /* Of paths: the folder itself, and then the links to folders that were met. */
    GPtrArray *roots;
} Walk;

static bool is_new_folder(Walk *walk, const char *folder)
{
    GStatBuf status;
    return g_stat(folder, &status) != 0 ||
           g_hash_table_add(walk->entered, g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev,
                                                           (uintmax_t)status.st_ino));
}

static void walk_folder(Expansion *expansion, Walk *walk, const char *folder)
{
    if (!is_new_folder(walk, folder))
        return;
    g_autoptr(GError) cause = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &cause);
    if (!listing) {
        GError *error = NULL;
        fail_in(&error, ERROR_INPUT, folder, "%s", cause->message);
        add_input(expansion, folder, error);
        return;
    }
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(listing));) {
        if (name[0] != '.')
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    }
    g_ptr_array_sort(paths, compare_paths);
    for (unsigned i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (names_test(path))
                add_input(expansion, path, NULL);
        } else if (g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
            g_ptr_array_add(walk->roots, g_strdup(path));
        } else {
            walk_folder(expansion, walk, path);
        }
    }
}

/* Links are followed last, so that a folder which is also reached without one keeps that name. */
static void add_folder(Expansion *expansion, const char *folder)
{
    g_autoptr(GHashTable) entered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) roots = g_ptr_array_new_with_free_func(g_free);
    Walk walk = {entered, roots};
    g_ptr_array_add(roots, g_strdup(folder));
    for (unsigned i = 0; i < roots->len; i++)
        walk_folder(expansion, &walk, roots->pdata[i]);
}

static bool may_enter(const Expansion *expansion, const Source *list, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(list->path, NULL);
    for (unsigned i = 0; i < expansion->depth; i++) {
        g_autofree char *outer = g_canonicalize_filename(expansion->lists[i]->path, NULL);
        if (g_str_equal(path, outer))
            return fail_in(error, ERROR_INPUT, list->path, "the list includes itself");
    }
    return expansion->depth < MAX_LIST_DEPTH ||
           fail_in(error, ERROR_LIMIT, list->path, "lists nest deeper than the limit of %d",
                   MAX_LIST_DEPTH);
}

/* As in herd, entries are relative to the list, and '#' starts a comment line. */
static void add_list(Expansion *expansion, const char *path)
{
    GError *error = NULL;
    g_autoptr(Source) list = source_read(path, &error);
    if (!list || !source_require_text(list, &error) || !may_enter(expansion, list, &error)) {
        add_input(expansion, path, error);
        return;
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_auto(GStrv) lines = g_strsplit(list->text, "\n", 0);
    expansion->lists[expansion->depth++] = list;
    for (char **line = lines; *line; line++) {
        const char *entry = g_strstrip(*line);
        if (!*entry || *entry == '#')
            continue;
        bool stands_alone = g_path_is_absolute(entry) || g_str_equal(folder, ".");
        g_autofree char *joined = g_build_filename(stands_alone ? "" : folder, entry, NULL);
        add_operand(expansion, joined);
    }
    expansion->depth--;
}

static void add_operand(Expansion *expansion, const char *path)
{
    /* Most operands are tests, for which one look is enough. */
    if (!strchr(path, '@') && !g_str_equal(path, "-") &&
        g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        Input input = {g_strdup(path), .is_regular = true};
        g_array_append_val(expansion->inputs, input);
        return;
    }
    g_autofree char *name = g_path_get_basename(path);
    unsigned count = expansion->inputs->len;
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        add_folder(expansion, path);
    else if (name[0] == '@' && g_file_test(path, G_FILE_TEST_EXISTS))
        add_list(expansion, path);
    else if (path[0] == '@')
        add_list(expansion, path + 1);
    else
        add_input(expansion, path, NULL);
    if (expansion->inputs->len == count && expansion->depth == 0) {
        GError *error = NULL;
        fail_in(&error, ERROR_INPUT, path, "it holds no .litmus, .ll or .bc file");
        add_input(expansion, path, error);
    }
}

GArray *inputs_expand(const char *const *operands)
{
    Expansion expansion = {g_array_new(FALSE, FALSE, sizeof(Input))};
    g_array_set_clear_func(expansion.inputs, input_clear);
    for (; *operands; operands++)
        add_operand(&expansion, *operands);
    return expansion.inputs;
}
