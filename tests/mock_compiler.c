#include "mock_compiler.h"

#include <glib/gstdio.h>
#include <jansson.h>
#include <signal.h>
#include <sys/wait.h>

enum { KILLED = 128, DEATH_POLLS = 1000, POLL_MICROSECONDS = 10 * 1000 };

void mock_add(const Scratch *scratch, const char *name, const char *script)
{
    g_autofree char *text = g_strdup_printf(
        "#!/bin/sh\nin=$1 out=$3\necho run >> runs\n%s\ncp \"$in\" \"$out\"\n", script);
    g_autofree char *path = g_build_filename(scratch->path, name, NULL);
    scratch_write(scratch, name, text);
    assert_int_equal(g_chmod(path, 0755), 0);
}

Scratch *mock_new(const char *script)
{
    Scratch *scratch = scratch_new();
    g_autoptr(GString) module = g_string_new(NULL);
    for (int i = 0; i < 5; i++)
        g_string_append_printf(module,
                               "define void @%c(ptr %%p) {\n"
                               "  store atomic i32 %d, ptr %%p release, align 4\n  ret void\n}\n",
                               'a' + i, i + 1);
    scratch_write(scratch, "in.ll", module->str);
    mock_add(scratch, "cc", script);
    scratch_write(scratch, "bin/gate",
                  "#!/bin/sh\nexec \"$FENCELINE\" gate --target ir --max-threads 2 \"$@\"\n");
    g_autofree char *gate = g_build_filename(scratch->path, "bin", "gate", NULL);
    g_autofree char *temporary = g_build_filename(scratch->path, "tmp", NULL);
    assert_int_equal(g_chmod(gate, 0755), 0);
    assert_int_equal(g_mkdir(temporary, 0777), 0);
    return scratch;
}

/* Whoever runs the tests may have set these to be ignored, and children would inherit that. */
static void restore_signals(void *unused)
{
    signal(SIGINT, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
}

Run *mock_shell(const Scratch *scratch, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *typed = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *script = g_strconcat(
        "export FENCELINE=\"$0\" TMPDIR=\"$PWD/tmp\" PATH=\"$PWD/bin:$PATH\"\n", typed, NULL);
    char *words[] = {"/bin/sh", "-c", script, FENCELINE_PATH, NULL};
    Run *run = g_new0(Run, 1);
    int status = 0;
    g_autoptr(GError) error = NULL;
    g_spawn_sync(scratch->path, words, NULL, G_SPAWN_DEFAULT, restore_signals, NULL, &run->out,
                 &run->err, &status, &error);
    assert_no_error(error);
    run->status = WIFEXITED(status) ? WEXITSTATUS(status) : KILLED + WTERMSIG(status);
    return run;
}

char *mock_verdicts(const char *json_lines)
{
    GString *verdicts = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(json_lines, "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        json_auto_t *object = json_loads(*line, 0, NULL);
        const char *function = NULL, *verdict = NULL, *standing = NULL;
        assert_int_equal(json_unpack(object, "{ss ss s?s}", "function", &function, "verdict",
                                     &verdict, "baseline", &standing),
                         0);
        g_string_append_printf(verdicts, "%s=%s%s%s ", function, verdict, standing ? "," : "",
                               standing ? standing : "");
    }
    return g_string_free(verdicts, FALSE);
}

/* An orphan stays a zombie until something adopts it, which a container may never do. */
static bool is_running(const char *pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%s/stat", pid);
    g_autofree char *status = NULL;
    return g_file_get_contents(path, &status, NULL, NULL) && !strstr(status, ") Z ");
}

void assert_nothing_is_left(const Scratch *scratch)
{
    g_autoptr(Run) listing = mock_shell(scratch, "ls -A tmp");
    assert_string_equal(listing->out, "");
    g_autofree char *text = scratch_read(scratch, "pid");
    g_auto(GStrv) pids = g_strsplit(text ? text : "", "\n", -1);
    for (char **pid = pids; *pid && **pid; pid++) {
        for (int i = 0; i < DEATH_POLLS && is_running(*pid); i++)
            g_usleep(POLL_MICROSECONDS);
        assert_false(is_running(*pid));
    }
}
