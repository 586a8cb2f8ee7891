/* library.c: each model's text, read once, and its elaboration for each vocabulary. */
#include "base/suggest.h"
#include "cat/elaborate.h"
#include "cat/files.h"

/* A model, or why there is none. */
typedef struct Elaboration {
    const Vocabulary *vocabulary;
    const Model *model;
    GError *error;
    struct Elaboration *next;
} Elaboration;

typedef struct {
    const char *name;
    Source *source;
    Title title;
    /* Why the text or its title cannot be read. */
    GError *error;
    Elaboration *elaborations;
} Entry;

struct ModelLibrary {
    GMutex mutex;
    Arena *arena;
    char **include_folders;
    char **variants;
    const char *bell;
    bool has_used_bell;
    GHashTable *asked_variants;
    GPtrArray *warnings;
    /* Also those whose name has since been given to another text: their models may be in use. */
    GPtrArray *entries;
    GHashTable *entries_by_name;
};

static void entry_clear(gpointer data)
{
    Entry *entry = data;
    g_clear_pointer(&entry->source, source_unref);
    g_clear_error(&entry->error);
    for (Elaboration *done = entry->elaborations; done; done = done->next)
        g_clear_error(&done->error);
}

static char **copy_list(const char *const *list)
{
    return list ? g_strdupv((char **)list) : g_new0(char *, 1);
}

ModelLibrary *model_library_new(const ModelOptions *options)
{
    ModelLibrary *library = g_new0(ModelLibrary, 1);
    g_mutex_init(&library->mutex);
    library->arena = arena_new();
    library->include_folders = copy_list(options ? options->include_folders : NULL);
    library->variants = copy_list(options ? options->variants : NULL);
    library->bell = options && options->bell ? arena_strdup(library->arena, options->bell) : NULL;
    library->asked_variants = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    library->warnings = g_ptr_array_new_with_free_func(g_free);
    library->entries = g_ptr_array_new_with_free_func(entry_clear);
    library->entries_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    return library;
}

void model_library_free(ModelLibrary *library)
{
    if (!library)
        return;
    g_hash_table_unref(library->entries_by_name);
    g_ptr_array_unref(library->entries);
    g_hash_table_unref(library->asked_variants);
    g_ptr_array_unref(library->warnings);
    g_strfreev(library->variants);
    g_strfreev(library->include_folders);
    arena_free(library->arena);
    g_mutex_clear(&library->mutex);
    g_free(library);
}

/* Without `text`, looks for the model of that name. */
static Entry *add_entry(ModelLibrary *library, const char *name, const char *text)
{
    Entry *entry = ARENA_NEW(library->arena, Entry, 1);
    entry->name = arena_strdup(library->arena, name);
    entry->source =
        text ? source_from_text(name, text)
             : cat_open_model(name, (const char *const *)library->include_folders, &entry->error);
    if (entry->source)
        cat_parse_title(entry->source, library->arena, &entry->title, &entry->error);
    g_ptr_array_add(library->entries, entry);
    g_hash_table_insert(library->entries_by_name, (char *)entry->name, entry);
    return entry;
}

static bool report(const GError *kept, GError **error)
{
    if (kept && error && !*error)
        *error = g_error_copy(kept);
    return kept != NULL;
}

static Entry *find_entry(ModelLibrary *library, const char *name, GError **error)
{
    Entry *entry = g_hash_table_lookup(library->entries_by_name, name);
    if (!entry)
        entry = add_entry(library, name, NULL);
    return report(entry->error, error) ? NULL : entry;
}

static const Elaboration *find_elaboration(ModelLibrary *library, Entry *entry,
                                           const Vocabulary *vocabulary)
{
    for (const Elaboration *done = entry->elaborations; done; done = done->next) {
        if (done->vocabulary == vocabulary)
            return done;
    }
    Elaboration *fresh = ARENA_NEW(library->arena, Elaboration, 1);
    ModelOptions options = {(const char *const *)library->include_folders,
                            (const char *const *)library->variants, library->asked_variants,
                            library->warnings,
                            model_builtin_text(entry->name) ? NULL : library->bell};
    library->has_used_bell |= options.bell != NULL;
    Model *model =
        cat_elaborate(entry->source, vocabulary, &options, library->arena, &fresh->error);
    if (model) {
        /* This variant bears on every model, whether or not the text names it. */
        g_hash_table_add(library->asked_variants, g_strdup(FUSION_VARIANT));
        model->name = entry->name;
        if (model->axiom_count == 0)
            cat_warn(&options, g_strdup_printf("%s: warning: the model has no axiom, such as "
                                               "'acyclic', so it allows every execution",
                                               entry->name));
    }
    fresh->vocabulary = vocabulary;
    fresh->model = model;
    fresh->next = entry->elaborations;
    entry->elaborations = fresh;
    return fresh;
}

const Model *model_library_get(ModelLibrary *library, const char *name,
                               const Vocabulary *vocabulary, GError **error)
{
    g_mutex_lock(&library->mutex);
    Entry *entry = find_entry(library, name, error);
    const Elaboration *done = entry ? find_elaboration(library, entry, vocabulary) : NULL;
    g_mutex_unlock(&library->mutex);
    return !done || report(done->error, error) ? NULL : done->model;
}

const char *model_library_family(ModelLibrary *library, const char *name, GError **error)
{
    g_mutex_lock(&library->mutex);
    const Entry *entry = find_entry(library, name, error);
    g_mutex_unlock(&library->mutex);
    return entry ? entry->title.family : NULL;
}

bool model_library_asks_variant(ModelLibrary *library, const char *name)
{
    g_mutex_lock(&library->mutex);
    g_hash_table_add(library->asked_variants, g_strdup(name));
    g_mutex_unlock(&library->mutex);
    return g_strv_contains((const char *const *)library->variants, name);
}

void model_library_note_updates(ModelLibrary *library, const Model *model)
{
    bool is_fused = model->update_guess == GUESSED_ONE_EVENT;
    g_mutex_lock(&library->mutex);
    if (model->update_guess != GUESSED_NOTHING)
        cat_warn(&(ModelOptions){.warnings = library->warnings},
                 g_strdup_printf("%s: warning: from the names that its checks use, a "
                                 "read-modify-write was guessed to be %s; "
                                 "to declare it, include \"%s.cat\", or else \"%s.cat\"",
                                 model->name, is_fused ? "one event" : "a read and a write",
                                 is_fused ? "fused-rmw" : "split-rmw",
                                 is_fused ? "split-rmw" : "fused-rmw"));
    g_mutex_unlock(&library->mutex);
}

char *model_library_warnings(ModelLibrary *library)
{
    GString *text = g_string_new(NULL);
    g_mutex_lock(&library->mutex);
    for (unsigned i = 0; i < library->warnings->len; i++)
        g_string_append_printf(text, "%s\n", (const char *)library->warnings->pdata[i]);
    GHashTable *asked = library->asked_variants;
    bool has_model = g_hash_table_contains(asked, FUSION_VARIANT);
    g_autofree void **known = g_hash_table_get_keys_as_array(asked, NULL);
    if (has_model && library->bell && !library->has_used_bell)
        g_string_append_printf(text,
                               "%s: warning: this was not read, since a bell file goes with a .cat "
                               "file and every model of this run is built in\n",
                               library->bell);
    for (char **variant = library->variants; has_model && *variant; variant++) {
        if (g_hash_table_contains(asked, *variant))
            continue;
        g_autofree char *hint = suggest_nearest(*variant, (const char *const *)known);
        g_string_append_printf(text,
                               "fenceline: warning: --variant '%s' changed nothing, since no model "
                               "of this run asks about it%s\n",
                               *variant, hint);
    }
    g_mutex_unlock(&library->mutex);
    return g_string_free(text, FALSE);
}

void model_library_add(ModelLibrary *library, const char *name, const char *text)
{
    g_mutex_lock(&library->mutex);
    add_entry(library, name, text);
    g_mutex_unlock(&library->mutex);
}

char *model_builtin_description(const char *name)
{
    const char *text = model_builtin_text(name);
    g_autoptr(Source) source = source_from_text(name, text ? text : "");
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    Title title;
    cat_parse_title(source, arena, &title, &error);
    return g_strdup(title.description);
}

bool model_is_cat(const Source *source)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    const Statement *file = cat_parse_file(source, arena, &error);
    return file && file->body;
}
