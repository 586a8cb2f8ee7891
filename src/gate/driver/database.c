#include "gate/driver/database.h"

#include <jansson.h>
#include <string.h>

/* One response file may name another, or itself. */
enum { MAX_RESPONSE_DEPTH = 8 };

/* These name an output of the build, which must stay as it is, in the next word or joined on. */
static const char *const outputs_with_value[] = {
    "-o", "-MF", "-MT", "-MQ", "-MJ", "--serialize-diagnostics", "-dumpdir", "-dumpbase", NULL};
/* These write more files, or would make the output something other than assembly. */
static const char *const dropped_options[] = {"-c",
                                              "-o*",
                                              "-M*",
                                              "-Wp,-M*",
                                              "-flto*",
                                              "-ffat-lto-objects",
                                              "-fwhole-program-vtables",
                                              "-save-temps*",
                                              "--save-temps*",
                                              "-ftime-trace*",
                                              "-gsplit-dwarf*",
                                              "-Werror*",
                                              "--",
                                              NULL};

static void entry_clear(void *element)
{
    DatabaseEntry *entry = element;
    g_free(entry->directory);
    g_free(entry->file);
    g_strfreev(entry->words);
}

static bool add_words(GPtrArray *words, const char *text, const char *directory, unsigned depth,
                      GError **error);

static bool add_word(GPtrArray *words, const char *word, const char *directory, unsigned depth,
                     GError **error)
{
    if (*word != '@') {
        g_ptr_array_add(words, g_strdup(word));
        return true;
    }
    g_autofree char *path = g_canonicalize_filename(word + 1, directory);
    if (depth == MAX_RESPONSE_DEPTH)
        return fail_in(error, ERROR_INPUT, path, "response files are nested too deeply");
    g_autoptr(Source) response = source_read(path, error);
    return response && add_words(words, response->text, directory, depth + 1, error);
}

static bool add_words(GPtrArray *words, const char *text, const char *directory, unsigned depth,
                      GError **error)
{
    g_auto(GStrv) split = NULL;
    g_autoptr(GError) cause = NULL;
    if (!g_shell_parse_argv(text, NULL, &split, &cause))
        return cause->code == G_SHELL_ERROR_EMPTY_STRING ||
               fail_in(error, ERROR_INPUT, NULL, "cannot split the command '%s' into words: %s",
                       text, cause->message);
    for (char **word = split; *word; word++) {
        if (!add_word(words, *word, directory, depth, error))
            return false;
    }
    return true;
}

static bool is_dropped(const char *word)
{
    for (const char *const *pattern = dropped_options; *pattern; pattern++) {
        if (g_pattern_match_simple(*pattern, word))
            return true;
    }
    return false;
}

/* Some tools record a command that compiles several files once for each of them. */
static bool names_a_source(const char *word, const DatabaseEntry *entry, GHashTable *sources)
{
    g_autofree char *path = g_canonicalize_filename(word, entry->directory);
    return *word != '-' && g_hash_table_contains(sources, path);
}

static void rewrite_command(DatabaseEntry *entry, const GPtrArray *recorded, GHashTable *sources)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    bool is_program = true;
    for (unsigned i = 0; i < recorded->len; i++) {
        const char *word = recorded->pdata[i];
        bool is_source = names_a_source(word, entry, sources) &&
                         !(i && g_str_equal(recorded->pdata[i - 1], "-include"));
        is_program &= *word != '-' && !is_source;
        entry->first_option += is_program;
        if (g_strv_contains(outputs_with_value, word))
            i++;
        else if (!is_source && !is_dropped(word))
            g_strv_builder_add(words, word);
    }
    g_strv_builder_add(words, "-S");
    entry->words = g_strv_builder_end(words);
}

static bool read_command(const json_t *object, const char *directory, GPtrArray *words,
                         GError **error)
{
    const json_t *arguments = json_object_get(object, "arguments");
    const char *command = json_string_value(json_object_get(object, "command"));
    if (!arguments)
        return !command || add_words(words, command, directory, 0, error);
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const char *word = json_string_value(json_array_get(arguments, i));
        if (!word) {
            g_ptr_array_set_size(words, 0);
            break;
        }
        if (!add_word(words, word, directory, 0, error))
            return false;
    }
    return true;
}

static bool read_places(const char *path, json_t *list, GArray *entries, GHashTable *sources,
                        GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *directory, *file;
        json_error_t problem;
        if (json_unpack_ex(json_array_get(list, i), &problem, 0, "{ss ss}", "directory", &directory,
                           "file", &file) != 0)
            return fail_in(error, ERROR_INPUT, path, "entry %zu: %s", i + 1, problem.text);
        DatabaseEntry entry = {g_canonicalize_filename(directory, folder), g_strdup(file)};
        g_array_append_val(entries, entry);
        g_hash_table_add(sources, g_canonicalize_filename(file, entry.directory));
        if (!g_file_test(entry.directory, G_FILE_TEST_IS_DIR))
            return fail_in(error, ERROR_INPUT, path, "entry %zu: there is no folder '%s'", i + 1,
                           entry.directory);
    }
    return true;
}

/* A build may compile a file alike for several programs. */
static void drop_repeats(GArray *entries)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < entries->len; i++) {
        const DatabaseEntry *entry = &g_array_index(entries, DatabaseEntry, i);
        g_autofree char *command = g_strjoinv("\n", entry->words);
        if (!g_hash_table_add(seen, g_strjoin("\n", entry->directory, entry->file, command, NULL)))
            g_array_remove_index(entries, i--);
    }
}

GArray *database_read(const Source *source, GError **error)
{
    if (!source_require_text(source, error))
        return NULL;
    json_error_t problem;
    json_auto_t *list = json_loadb(source->text, source->length, 0, &problem);
    if (!json_is_array(list)) {
        fail_at(
            error, ERROR_INPUT,
            position_at(source, (unsigned)MAX(problem.line, 1), (unsigned)MAX(problem.column, 1)),
            "not a compilation database: %s", list ? "it is no list of commands" : problem.text);
        return NULL;
    }
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(DatabaseEntry));
    g_array_set_clear_func(entries, entry_clear);
    g_autoptr(GHashTable) sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!read_places(source->path, list, entries, sources, error))
        return NULL;
    for (unsigned i = 0; i < entries->len; i++) {
        DatabaseEntry *entry = &g_array_index(entries, DatabaseEntry, i);
        g_autoptr(GPtrArray) recorded = g_ptr_array_new_with_free_func(g_free);
        if (!read_command(json_array_get(list, i), entry->directory, recorded, error))
            return NULL;
        rewrite_command(entry, recorded, sources);
        if (entry->first_option == 0) {
            fail_in(error, ERROR_INPUT, source->path,
                    "entry %u names no compiler: it needs a \"command\", or a list of strings as "
                    "\"arguments\"",
                    i + 1);
            return NULL;
        }
    }
    drop_repeats(entries);
    return g_steal_pointer(&entries);
}
