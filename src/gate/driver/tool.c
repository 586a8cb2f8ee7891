#define _GNU_SOURCE /* vfork, execvpe, pipe2 and closefrom need it. */
#include "gate/driver/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_PRINTED_BYTES = 1 << 24,
    MAX_COMPLAINT_CHARACTERS = 300,
    POLL_MILLISECONDS = 20,
    EXIT_POLL_MICROSECONDS = 300,
    /* LLVM writes a message word by word, and waking for each costs more than the message. */
    GATHER_MICROSECONDS = 1000,
    ABORT_GRACE_MICROSECONDS = 500 * 1000,
};

/* What a run must not leave behind. */
typedef struct {
    char *folder;
    char *input;
    char *output;
    /* The tool's standard output goes to the output file. */
    bool takes_stream;
    /* The leader of a process group of its own, or 0. */
    GPid child;
} Workspace;

/* The lock is held while a file or a process is made, so tool_abandon_all misses none. */
static GMutex workspaces_lock;
static GSList *workspaces;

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

static void remove_tree(const char *path)
{
    if (g_remove(path) == 0)
        return;
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *entry = g_build_filename(path, name, NULL);
        remove_tree(entry);
    }
    g_rmdir(path);
}

/* Ends the whole group, since a wrapper script may have started the real compiler. */
static int reap(Workspace *workspace)
{
    int status = 0;
    if (workspace->child) {
        kill(-workspace->child, SIGKILL);
        while (waitpid(workspace->child, &status, 0) < 0 && errno == EINTR)
            continue;
        workspace->child = 0;
    }
    return status;
}

void tool_abandon_all(void)
{
    g_mutex_lock(&workspaces_lock);
    for (GSList *link = workspaces; link; link = link->next) {
        Workspace *workspace = link->data;
        reap(workspace);
        remove_tree(workspace->folder);
    }
}

static void workspace_close(Workspace *workspace)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&workspaces_lock);
    workspaces = g_slist_remove(workspaces, workspace);
    if (workspace->folder)
        remove_tree(workspace->folder);
    g_free(workspace->folder);
    g_free(workspace->input);
    g_free(workspace->output);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Workspace, workspace_close)

static bool workspace_open(Workspace *workspace, const ToolJob *job, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&workspaces_lock);
    g_autoptr(GError) cause = NULL;
    g_autofree char *folder = g_dir_make_tmp("fenceline-XXXXXX", &cause);
    if (!folder)
        return fail_in(error, ERROR_INPUT, NULL, "%s", cause->message);
    workspace->folder = g_canonicalize_filename(folder, NULL);
    workspaces = g_slist_prepend(workspaces, workspace);
    workspace->output = g_strconcat(workspace->folder, "/output", job->output_suffix, NULL);
    workspace->takes_stream = !job->output_suffix;
    if (!job->contents) {
        workspace->input = g_strconcat(job->path[0] == '-' ? "./" : "", job->path, NULL);
        return true;
    }
    workspace->input = g_strconcat(workspace->folder, "/input", job->input_suffix, NULL);
    size_t length;
    const char *bytes = g_bytes_get_data(job->contents, &length);
    return g_file_set_contents_full(workspace->input, bytes, (gssize)length,
                                    G_FILE_SET_CONTENTS_NONE, 0600, &cause) ||
           fail_in(error, ERROR_INPUT, NULL, "%s", cause->message);
}

static GStrv command_words(const Tool *tool, const Workspace *workspace)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    unsigned inputs = 0, outputs = 0;
    for (char **typed = tool->words; *typed; typed++) {
        g_autoptr(GString) word = g_string_new(*typed);
        outputs += g_string_replace(word, "{out}", workspace->output, 0);
        inputs += g_string_replace(word, "{in}", workspace->input, 0);
        g_strv_builder_add(words, word->str);
    }
    if (!inputs)
        g_strv_builder_add(words, workspace->input);
    if (!outputs && !workspace->takes_stream)
        g_strv_builder_add_many(words, "-o", workspace->output, NULL);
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

/* Runs in the parent's memory, so it makes only system calls. It returns only if it fails. */
static void become_tool(const Tool *tool, const Workspace *workspace, char **words,
                        char **environment, int printed)
{
    static const int defaulted[] = {SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    for (size_t i = 0; i < G_N_ELEMENTS(defaulted); i++)
        signal(defaulted[i], SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    dup2(printed, STDERR_FILENO);
    fcntl(STDERR_FILENO, F_SETFD, 0);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(workspace->takes_stream ? open(workspace->output, O_WRONLY | O_CREAT, 0600)
                                 : STDERR_FILENO,
         STDOUT_FILENO);
    closefrom(STDERR_FILENO + 1);
    if (!tool->directory || chdir(tool->directory) == 0)
        execvpe(words[0], words, environment);
}

/* A compiler is started again for each function that it aborts on. GLib would fork, and copying the
 * page tables of a large run takes a third as long as the compiler does. posix_spawn does not, but
 * can neither tie the child's life to ours nor limit its core files. Returns an errno, or 0. */
static int spawn(const Tool *tool, Workspace *workspace, char **words, char **environment,
                 int printed)
{
    volatile int failure = 0;
    /* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    pid_t child = vfork();
    if (child == 0) {
        become_tool(tool, workspace, words, environment, printed);
        failure = errno;
        _exit(EXIT_FAILURE);
    }
    /* NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    if (child < 0)
        return errno;
    workspace->child = child;
    if (failure)
        reap(workspace);
    return failure;
}

static bool start(const Tool *tool, Workspace *workspace, int *pipe, GError **error)
{
    g_auto(GStrv) words = command_words(tool, workspace);
    g_auto(GStrv) environment = child_environment(workspace);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&workspaces_lock);
    int ends[2];
    int failure = pipe2(ends, O_CLOEXEC) == 0 ? 0 : errno;
    if (!failure) {
        failure = spawn(tool, workspace, words, environment, ends[1]);
        *pipe = ends[0];
        close(ends[1]);
        if (failure)
            close(ends[0]);
    }
    return !failure || fail_in(error, ERROR_INPUT, NULL, "cannot run '%s': %s", tool->words[0],
                               g_strerror(failure));
}

/* It stays a zombie, so that its number still names its group and no other. */
static bool has_ended(GPid child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

/* Collects what the child prints until it ends. False if the deadline comes first. */
static bool follow(GPid child, int pipe, gint64 deadline, GString *printed)
{
    bool is_open = true;
    while (g_get_monotonic_time() < deadline) {
        bool ended = has_ended(child);
        struct pollfd ready = {.fd = pipe, .events = POLLIN};
        if (is_open && poll(&ready, 1, ended ? 0 : POLL_MILLISECONDS) > 0) {
            char buffer[4096];
            ssize_t count = read(pipe, buffer, sizeof buffer);
            is_open = count > 0;
            if (is_open && printed->len < MAX_PRINTED_BYTES)
                g_string_append_len(printed, buffer, count);
            if (is_open && !ended && (size_t)count < sizeof buffer)
                g_usleep(GATHER_MICROSECONDS);
        } else if (ended) {
            return true;
        } else if (!is_open) {
            g_usleep(EXIT_POLL_MICROSECONDS);
        }
    }
    return has_ended(child);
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

static void read_outputs(const Workspace *workspace, const ToolJob *job, ToolRun *run)
{
    if (job->companion_suffix) {
        g_autofree char *path = g_strconcat(workspace->output, job->companion_suffix, NULL);
        run->companion = read_written(path, job->companion_name, run);
    }
    if (!run->ending)
        run->output = read_written(workspace->output, job->output_name, run);
}

ToolRun *tool_run(const Tool *tool, const ToolJob *job, GError **error)
{
    g_auto(Workspace) workspace = {0};
    int pipe = -1;
    if (!workspace_open(&workspace, job, error) || !start(tool, &workspace, &pipe, error))
        return NULL;

    ToolRun *run = g_new0(ToolRun, 1);
    g_autoptr(GString) printed = g_string_new(NULL);
    GPid child = workspace.child;
    gint64 allowed = (gint64)(MIN(job->timeout_seconds, 1e9) * G_USEC_PER_SEC);
    run->timed_out = !follow(child, pipe, g_get_monotonic_time() + allowed, printed);
    if (run->timed_out) {
        /* An LLVM tool answers this signal by naming the function that it is stuck in. */
        kill(-child, SIGABRT);
        follow(child, pipe, g_get_monotonic_time() + ABORT_GRACE_MICROSECONDS, printed);
    }
    close(pipe);
    g_mutex_lock(&workspaces_lock);
    int status = reap(&workspace);
    g_mutex_unlock(&workspaces_lock);

    run->exit_status = WIFEXITED(status) && !run->timed_out ? WEXITSTATUS(status) : -1;
    run->is_printed_cut = printed->len >= MAX_PRINTED_BYTES;
    /* The temporary names differ from run to run, and reports must not. */
    g_string_replace(printed, workspace.input, job->path, 0);
    g_string_replace(printed, workspace.output, job->output_name, 0);
    run->printed = g_utf8_make_valid(printed->str, (gssize)printed->len);
    if (run->timed_out)
        run->ending = g_strdup_printf("timed out after %g s", job->timeout_seconds);
    else if (status != 0)
        run->ending = describe_failure(status);
    else
        read_outputs(&workspace, job, run);
    return run;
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
