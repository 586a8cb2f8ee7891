#include "gate/driver/c_source.h"

#include "gate/driver/command.h"

const char *default_clang(void)
{
    static const char matching[] = "clang-" FENCELINE_LLVM_MAJOR;
    g_autofree char *path = g_find_program_in_path(matching);
    return path ? matching : "clang";
}

/* The IR has no trace of it, so only the warning tells. An invalid ordering for a
 * compare-exchange's failure is common, and has the same warning, but clang keeps that operation
 * and makes it relaxed. */
static bool require_every_atomic(const char *printed, const char *name, GError **error)
{
    g_autoptr(GRegex) warning =
        g_regex_new("^.*(?<!failure )memory order argument to atomic operation is invalid",
                    G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(warning, printed, 0, &match))
        return true;
    g_autofree char *line = g_match_info_fetch(match, 0);
    return fail_in(error, ERROR_INPUT, name,
                   "clang leaves out an atomic operation; if it never runs, give clang -w\n%s",
                   line);
}

Source *clang_emit_ir(const ClangJob *job, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Tool) clang = tool_new(job->clang, &cause);
    if (!clang) {
        g_set_error(error, FENCELINE_ERROR, ERROR_INPUT,
                    "%s; a C file needs clang, which --clang names", cause->message);
        return NULL;
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "-S", "-emit-llvm", "-fno-discard-value-names",
                            "-gline-tables-only", "-fno-stack-protector", NULL);
    g_strv_builder_addv(builder, (const char **)job->options);
    g_auto(GStrv) options = g_strv_builder_end(builder);
    g_autoptr(Tool) tool = tool_with_options(clang, (const char *const *)options, job->directory);

    const char *name = job->name ? job->name : job->path;
    g_autofree char *output_name = g_strconcat(name, ".ll", NULL);
    ToolJob files = {.path = job->path,
                     .output_suffix = ".ll",
                     .output_name = output_name,
                     .timeout_seconds = job->timeout_seconds};
    g_autoptr(ToolRun) run = tool_run(tool, &files, error);
    if (run && !run->output)
        fail_in(error, ERROR_INPUT, name, "%s %s%s%s", clang->words[0], run->ending,
                *run->printed ? "\n" : "", g_strchomp(run->printed));
    return run && run->output && require_every_atomic(run->printed, name, error)
               ? g_steal_pointer(&run->output)
               : NULL;
}

/* A specification in C may stand beside a file of C++, and the other way round. */
static bool is_standard_of_other_language(const char *option, bool is_cxx)
{
    return (g_str_has_prefix(option, "-std=") || g_str_has_prefix(option, "--std=")) &&
           g_pattern_match_simple("*++*", option) != is_cxx;
}

Source *c_source_ir(ClangJob job, bool is_cxx, const char *triple, const Tool *compiler,
                    GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    command_add_language_options(compiler, builder);
    g_auto(GStrv) inherited = g_strv_builder_end(builder);
    /* No pass runs, but only above -O0 does clang record that a bool holds 0 or 1. */
    g_strv_builder_add_many(builder, "-O1", "-Xclang", "-disable-llvm-passes", NULL);
    g_strv_builder_add(builder, SYNC_TEST_AND_SET_AS_ACQUIRE);
    /* Clang makes errors of some warnings that the file's own compiler may let pass. */
    g_strv_builder_add(builder, "-Wno-everything");
    if (is_cxx)
        g_strv_builder_add(builder, "-xc++");
    if (triple && *triple)
        g_strv_builder_add_many(builder, "-target", triple, NULL);
    for (char **option = inherited; *option; option++) {
        if (!is_standard_of_other_language(*option, is_cxx))
            g_strv_builder_add(builder, *option);
    }
    g_auto(GStrv) options = g_strv_builder_end(builder);
    job.options = (const char *const *)options;
    return clang_emit_ir(&job, error);
}
