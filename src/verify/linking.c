/* LLVM's linker runs as a program, since to link it in would slow the start of every command. */
#include "verify/linking.h"

#include "gate/driver/tool.h"

#include <glib/gstdio.h>

static void remove_file(void *path)
{
    g_remove(path);
    g_free(path);
}

static bool save(const Source *module, GPtrArray *files, GError **error)
{
    char *path = NULL;
    int descriptor = g_file_open_tmp("fenceline-XXXXXX.ll", &path, error);
    if (descriptor < 0)
        return false;
    g_close(descriptor, NULL);
    g_ptr_array_add(files, path);
    size_t length = 0;
    const char *bytes = g_bytes_get_data(module->bytes, &length);
    return g_file_set_contents_full(path, bytes, (gssize)length, G_FILE_SET_CONTENTS_NONE, 0600,
                                    error);
}

Source *link_modules(const GPtrArray *modules, const char *path, double timeout_seconds,
                     GError **error)
{
    g_autofree char *folder = g_path_get_dirname(FENCELINE_LLVM_MC);
    g_autofree char *program = g_build_filename(folder, "llvm-link", NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, program, "-S", "{in}", "-o", "{out}", NULL);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(remove_file);
    for (unsigned i = 1; i < modules->len; i++) {
        if (!save(modules->pdata[i], files, error))
            return NULL;
        g_strv_builder_add(builder, files->pdata[i - 1]);
    }
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autoptr(Tool) linker = tool_from_words((const char *const *)words, NULL, error);
    g_autofree char *output_name = g_strconcat(path, ".linked.ll", NULL);
    ToolJob job = {.path = path,
                   .contents = ((const Source *)modules->pdata[0])->bytes,
                   .input_suffix = ".ll",
                   .output_suffix = ".ll",
                   .output_name = output_name,
                   .timeout_seconds = timeout_seconds};
    g_autoptr(ToolRun) run = linker ? tool_run(linker, &job, error) : NULL;
    if (run && !run->output)
        fail_in(error, ERROR_INPUT, path, "cannot link it: llvm-link %s\n%s", run->ending,
                g_strchomp(run->printed));
    return run ? g_steal_pointer(&run->output) : NULL;
}
