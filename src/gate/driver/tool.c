#include "gate/driver/tool.h"

#include "gate/driver/process/process.h"
#include "gate/driver/process/workspace.h"

#include <string.h>
#include <sys/wait.h>

enum { MAX_COMPLAINT_CHARACTERS = 300 };

struct ToolSeries {
    const Tool *tool;
    Workspace workspace;
    /* The files of the run in progress. */
    char *input;
    char *output;
    /* False once it is known that the tool must be started anew for each run. */
    bool may_fork;
    ForkServer *server;
};

Tool *tool_from_words(const char *const *words, const char *directory, GError **error)
{
    g_autoptr(Tool) tool = g_new(Tool, 1);
    *tool = (Tool){g_strdupv((char **)words), g_strdup(directory)};
    g_autofree char *program = directory && strchr(words[0], '/')
                                   ? g_canonicalize_filename(words[0], directory)
                                   : g_strdup(words[0]);
    g_autofree char *found = g_find_program_in_path(program);
    if (!found) {
        fail_in(error, ERROR_INPUT, NULL, "cannot run '%s': %s", words[0],
                g_file_test(program, G_FILE_TEST_EXISTS) && strchr(program, '/')
                    ? "it is not an executable file"
                    : "no such program");
        return NULL;
    }
    return g_steal_pointer(&tool);
}

Tool *tool_new(const char *text, GError **error)
{
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) cause = NULL;
    if (!g_shell_parse_argv(text, NULL, &words, &cause)) {
        fail_in(error, ERROR_INPUT, NULL, "cannot split the command '%s' into words: %s", text,
                cause->message);
        return NULL;
    }
    return tool_from_words((const char *const *)words, NULL, error);
}

Tool *tool_with_options(const Tool *tool, const char *const *options, const char *directory)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *program = directory && strchr(tool->words[0], '/')
                                   ? g_canonicalize_filename(tool->words[0], tool->directory)
                                   : g_strdup(tool->words[0]);
    g_strv_builder_add(words, program);
    g_strv_builder_addv(words, (const char **)tool->words + 1);
    g_strv_builder_addv(words, (const char **)options);
    Tool *longer = g_new(Tool, 1);
    *longer = (Tool){g_strv_builder_end(words), g_strdup(directory ? directory : tool->directory)};
    return longer;
}

void tool_free(Tool *tool)
{
    g_free(tool->directory);
    g_strfreev(tool->words);
    g_free(tool);
}

void tool_run_free(ToolRun *run)
{
    g_clear_pointer(&run->output, source_unref);
    g_clear_pointer(&run->companion, source_unref);
    g_free(run->ending);
    g_free(run->printed);
    g_free(run);
}

void tool_abandon_all(void)
{
    process_abandon_all();
    workspace_abandon_all();
}

ToolSeries *tool_series_new(const Tool *tool)
{
    ToolSeries *series = g_new(ToolSeries, 1);
    *series = (ToolSeries){.tool = tool, .may_fork = true};
    return series;
}

/* The next run gets a server and a folder of its own. */
static void start_afresh(ToolSeries *series)
{
    g_clear_pointer(&series->server, fork_server_stop);
    workspace_clear(&series->workspace);
    g_clear_pointer(&series->input, g_free);
    g_clear_pointer(&series->output, g_free);
}

void tool_series_free(ToolSeries *series)
{
    start_afresh(series);
    g_free(series);
}

/* Leaves nothing in the workspace but the job's input. */
static bool prepare_files(ToolSeries *series, const ToolJob *job, GError **error)
{
    if (!workspace_reset(&series->workspace, error))
        return false;
    if (!series->output) {
        const char *folder = series->workspace.folder;
        series->output = g_strconcat(folder, "/output", job->output_suffix, NULL);
        series->input = job->contents
                            ? g_strconcat(folder, "/input", job->input_suffix, NULL)
                            : g_strconcat(job->path[0] == '-' ? "./" : "", job->path, NULL);
    }
    return !job->contents || workspace_write(series->input, job->contents, error);
}

static GStrv command_words(const ToolSeries *series, const ToolJob *job)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    unsigned inputs = 0, outputs = 0;
    for (char **typed = series->tool->words; *typed; typed++) {
        g_autoptr(GString) word = g_string_new(*typed);
        outputs += g_string_replace(word, "{out}", series->output, 0);
        inputs += g_string_replace(word, "{in}", series->input, 0);
        g_strv_builder_add(words, word->str);
    }
    if (!inputs)
        g_strv_builder_add(words, series->input);
    if (!outputs && job->output_suffix)
        g_strv_builder_add_many(words, "-o", series->output, NULL);
    return g_strv_builder_end(words);
}

/* A crash is routine here, and symbolising its stack takes longer than compiling. Even without a
 * symboliser, LLVM searches its library for each frame's name, unless it is asked for markup. */
static GStrv child_environment(const Workspace *workspace)
{
    GStrv environment = g_get_environ();
    environment = g_environ_setenv(environment, "LLVM_DISABLE_SYMBOLIZATION", "1", false);
    environment = g_environ_setenv(environment, "LLVM_ENABLE_SYMBOLIZER_MARKUP", "1", false);
    return g_environ_setenv(environment, "TMPDIR", workspace->folder, true);
}

static Invocation invocation_of(const ToolSeries *series, const ToolJob *job)
{
    return (Invocation){command_words(series, job), child_environment(&series->workspace),
                        series->tool->directory, job->output_suffix ? NULL : series->output};
}

/* The server's troubles are not the tool's, so after any the job is run as if there were none. */
static bool execute(ToolSeries *series, const ToolJob *job, Termination *termination,
                    GError **error)
{
    if (!prepare_files(series, job, error))
        return false;
    if (!series->may_fork) {
        g_auto(Invocation) invocation = invocation_of(series, job);
        int failure = process_run(&invocation, job->timeout_seconds, termination);
        return !failure || fail_in(error, ERROR_INPUT, NULL, "cannot run '%s': %s",
                                   series->tool->words[0], g_strerror(failure));
    }
    if (!series->server) {
        g_auto(Invocation) invocation = invocation_of(series, job);
        series->server =
            fork_server_start(&invocation, series->workspace.folder, job->timeout_seconds);
    }
    if (series->server && fork_server_run(series->server, job->timeout_seconds, termination))
        return true;
    start_afresh(series);
    series->may_fork = false;
    g_string_truncate(termination->printed, 0);
    return execute(series, job, termination, error);
}

static char *describe_failure(int status)
{
    if (WIFSIGNALED(status))
        return g_strdup_printf("was killed by signal %d (%s)", WTERMSIG(status),
                               g_strsignal(WTERMSIG(status)));
    return g_strdup_printf("exited with status %d", WEXITSTATUS(status));
}

static Source *read_written(const char *path, const char *name, ToolRun *run)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        run->ending = g_strdup("wrote no output file");
        return NULL;
    }
    g_autoptr(GError) cause = NULL;
    g_autoptr(Source) written = source_read(path, &cause);
    if (!written) {
        run->ending = g_strdup("wrote a file that is too large or cannot be read");
        return NULL;
    }
    size_t length;
    const void *bytes = g_bytes_get_data(written->bytes, &length);
    return source_from_bytes(name, bytes ? bytes : "", length);
}

static void read_outputs(const char *output, const ToolJob *job, ToolRun *run)
{
    if (job->companion_suffix) {
        g_autofree char *path = g_strconcat(output, job->companion_suffix, NULL);
        run->companion = read_written(path, job->companion_name, run);
    }
    if (!run->ending)
        run->output = read_written(output, job->output_name, run);
}

ToolRun *tool_series_run(ToolSeries *series, const ToolJob *job, GError **error)
{
    g_autoptr(GString) printed = g_string_new(NULL);
    Termination termination = {.printed = printed};
    if (!execute(series, job, &termination, error))
        return NULL;

    ToolRun *run = g_new0(ToolRun, 1);
    int status = termination.status;
    run->timed_out = termination.timed_out;
    run->exit_status = WIFEXITED(status) && !run->timed_out ? WEXITSTATUS(status) : -1;
    run->is_printed_cut = termination.is_printed_cut;
    /* The temporary names differ from run to run, and reports must not. */
    g_string_replace(printed, series->input, job->path, 0);
    g_string_replace(printed, series->output, job->output_name, 0);
    run->printed = g_utf8_make_valid(printed->str, (gssize)printed->len);
    if (run->timed_out)
        run->ending = g_strdup_printf("timed out after %g s", job->timeout_seconds);
    else if (status != 0)
        run->ending = describe_failure(status);
    else
        read_outputs(series->output, job, run);
    /* What a killed run started outside its group, as `timeout` does, may still write its files and
     * print. */
    if (run->timed_out || !series->server)
        start_afresh(series);
    return run;
}

ToolRun *tool_run(const Tool *tool, const ToolJob *job, GError **error)
{
    g_autoptr(ToolSeries) series = tool_series_new(tool);
    series->may_fork = false;
    return tool_series_run(series, job, error);
}

static const char *telling_line(char **lines)
{
    static const char *const marks[] = {"ERROR", "error", "Assertion", "UNREACHABLE"};
    for (char **line = lines; *line; line++)
        for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
            if (strstr(*line, marks[i]))
                return *line;
    /* A crash without a message: the innermost pass is all that is known. */
    const char *pass = NULL;
    for (char **line = lines; *line; line++)
        if (strstr(*line, "Running pass"))
            pass = strstr(*line, "Running pass");
    for (char **line = lines; *line && !pass; line++)
        if (**line && !g_str_has_prefix(*line, "PLEASE submit"))
            return g_str_has_prefix(*line, "Stack dump") || g_str_has_prefix(*line, "{{{") ? NULL
                                                                                           : *line;
    return pass;
}

char *tool_run_complaint(const Tool *tool, const ToolRun *run)
{
    g_auto(GStrv) lines = g_strsplit(run->printed, "\n", -1);
    g_autofree char *name = g_path_get_basename(tool->words[0]);
    const char *line = telling_line(lines);
    if (!line)
        return g_strdup_printf("%s %s", name, run->ending);
    /* Host addresses differ from run to run. */
    g_autoptr(GRegex) address = g_regex_new("0x[0-9a-f]{6,}", 0, 0, NULL);
    g_autofree char *steady = g_regex_replace_literal(address, line, -1, 0, "0x...", 0, NULL);
    g_autofree char *start = g_utf8_substring(
        steady, 0, MIN(g_utf8_strlen(steady, -1), (glong)MAX_COMPLAINT_CHARACTERS));
    return g_strdup_printf("%s %s: %s", name, run->ending, g_strstrip(start));
}
