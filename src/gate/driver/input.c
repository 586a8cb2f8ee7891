#include "gate/driver/input.h"

#include "gate/driver/command.h"
#include "gate/driver/database.h"

#include <string.h>

Language language_of(const char *path)
{
    static const struct {
        const char *extension;
        Language language;
    } rows[] = {{".c", LANGUAGE_C},       {".cc", LANGUAGE_CXX},     {".cpp", LANGUAGE_CXX},
                {".cxx", LANGUAGE_CXX},   {".c++", LANGUAGE_CXX},    {".C", LANGUAGE_CXX},
                {".rs", LANGUAGE_RUST},   {".s", LANGUAGE_MACHINE},  {".S", LANGUAGE_MACHINE},
                {".o", LANGUAGE_MACHINE}, {".ptx", LANGUAGE_MACHINE}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (g_str_has_suffix(path, rows[i].extension))
            return rows[i].language;
    }
    return LANGUAGE_IR;
}

bool is_compilation_database(const char *path)
{
    return g_str_has_suffix(path, ".json");
}

void gate_input_free(GateInput *input)
{
    g_free(input->name);
    g_free(input->path);
    g_free(input->operand);
    g_clear_pointer(&input->compiler, tool_free);
    g_free(input->lowered_path);
    g_free(input->short_name);
    g_free(input);
}

static Language language_compiled(const char *path, const Tool *compiler)
{
    Language language = language_of(path);
    const char *named = command_language(compiler);
    return language == LANGUAGE_C && !g_strcmp0(named, "c++") ? LANGUAGE_CXX : language;
}

static bool is_excluded(const InputRequest *request, const char *name)
{
    for (const char *const *glob = request->excluded; glob && *glob; glob++) {
        g_autofree char *at_end = g_strconcat("*/", *glob, NULL);
        if (g_pattern_match_simple(*glob, name) || g_pattern_match_simple(at_end, name))
            return true;
    }
    return false;
}

/* Relative, if the file is in the working folder or below. */
static char *name_of_entry(const DatabaseEntry *entry)
{
    g_autofree char *absolute = g_canonicalize_filename(entry->file, entry->directory);
    g_autofree char *here = g_get_current_dir();
    g_autofree char *prefix = g_build_filename(here, "/", NULL);
    return g_strdup(absolute + (g_str_has_prefix(absolute, prefix) ? strlen(prefix) : 0));
}

static bool add_database(const InputRequest *request, const char *path, GPtrArray *inputs,
                         GPtrArray *left_out, GError **error)
{
    g_autoptr(Source) source = source_read(path, error);
    g_autoptr(GArray) entries = source ? database_read(source, error) : NULL;
    for (unsigned i = 0; entries && i < entries->len; i++) {
        const DatabaseEntry *entry = &g_array_index(entries, DatabaseEntry, i);
        g_autofree char *name = name_of_entry(entry);
        Language language = language_of(name);
        if (is_excluded(request, name))
            continue;
        if (language != LANGUAGE_C && language != LANGUAGE_CXX) {
            g_ptr_array_add(left_out, g_steal_pointer(&name));
            continue;
        }
        Tool recorded = {entry->words};
        const char *const *words = (const char *const *)entry->words;
        Tool *compiler = request->compiler
                             ? tool_with_options(request->compiler, words + entry->first_option,
                                                 entry->directory)
                             : tool_from_words(words, entry->directory, error);
        if (!compiler)
            return false;
        GateInput *input = g_new(GateInput, 1);
        *input = (GateInput){g_steal_pointer(&name), g_strdup(entry->file), g_strdup(path),
                             language_compiled(entry->file, &recorded), compiler};
        g_ptr_array_add(inputs, input);
    }
    return entries != NULL;
}

static GateInput *input_of_operand(const InputRequest *request, unsigned index)
{
    const char *path = request->operands[index];
    GateInput *input = g_new(GateInput, 1);
    *input = (GateInput){g_strdup(path), g_strdup(path), g_strdup(path),
                         language_compiled(path, request->compiler)};
    if (request->are_outputs)
        input->language = LANGUAGE_MACHINE;
    if (request->lowered_paths)
        input->lowered_path = g_strdup(request->lowered_paths[index]);
    else if (request->compiler)
        input->compiler = tool_with_options(request->compiler, (const char *const[]){NULL}, NULL);
    return input;
}

/* How many bytes at the end of `path` tell it from `other`, in whole components. */
static size_t telling_length(const char *path, const char *other)
{
    size_t length = strlen(path), other_length = strlen(other), shared = 0;
    while (shared < MIN(length, other_length) &&
           path[length - shared - 1] == other[other_length - shared - 1])
        shared++;
    if (shared == length && shared == other_length)
        shared = 0;
    while (shared < length && path[length - shared - 1] != '/')
        shared++;
    return shared;
}

static void give_short_names(GPtrArray *inputs)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < inputs->len; i++)
        g_ptr_array_add(paths,
                        g_canonicalize_filename(((GateInput *)inputs->pdata[i])->name, NULL));
    for (unsigned i = 0; i < inputs->len; i++) {
        const char *path = paths->pdata[i];
        size_t length = 0;
        unsigned occurrence = 1;
        for (unsigned j = 0; j < inputs->len; j++) {
            length = MAX(length, telling_length(path, paths->pdata[j]));
            occurrence += j < i && g_str_equal(path, paths->pdata[j]);
        }
        GateInput *input = inputs->pdata[i];
        if (occurrence > 1)
            g_snprintf(input->occurrence, sizeof input->occurrence, " (%u)", occurrence);
        input->short_name = g_strconcat(path + strlen(path) - length, input->occurrence, NULL);
    }
}

GPtrArray *gate_inputs_new(const InputRequest *request, GPtrArray *left_out, GError **error)
{
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func((GDestroyNotify)gate_input_free);
    for (unsigned i = 0; request->operands[i]; i++) {
        const char *path = request->operands[i];
        if (is_compilation_database(path)) {
            if (!add_database(request, path, inputs, left_out, error))
                return NULL;
        } else if (!is_excluded(request, path)) {
            g_ptr_array_add(inputs, input_of_operand(request, i));
        }
    }
    if (inputs->len == 0) {
        fail_in(error, ERROR_INPUT, request->operands[0], "%s",
                request->excluded ? "--exclude leaves no file to judge"
                                  : "it lists no file of C or C++");
        return NULL;
    }
    for (unsigned i = 0; i < inputs->len; i++) {
        const GateInput *input = inputs->pdata[i];
        source_note_input(input->name);
        if (input->lowered_path)
            source_note_input(input->lowered_path);
    }
    give_short_names(inputs);
    return g_steal_pointer(&inputs);
}
