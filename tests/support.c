#define _XOPEN_SOURCE 700 /* nftw needs it. */

#include "support.h"

#include "check/test.h"
#include "report/text/states.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/wait.h>

enum { UNROLL = 2, TIMEOUT_SECONDS = 600, OPEN_FOLDERS = 16, KILLED = 128 };

ModelLibrary *shared_models(void)
{
    static ModelLibrary *library;
    if (!library)
        library = model_library_new(NULL);
    return library;
}

unsigned property_rounds(unsigned usual)
{
    const char *factor = g_getenv("FENCELINE_ROUNDS");
    return usual * (factor ? (unsigned)g_ascii_strtoull(factor, NULL, 10) : 1);
}

char *outcomes_summary(const Outcomes *outcomes)
{
    GString *text = g_string_new(NULL);
    states_append(text, outcomes, STATE_AS_HERD, "\n");
    g_string_append_printf(text, "%s%s%s", outcomes->states->len > 0 ? "\n" : "",
                           observation_name(outcomes_observation(outcomes)),
                           outcomes->has_race ? " race" : "");
    if (outcomes->status != OUTCOMES_COMPLETE)
        g_string_append_printf(text, " %s", outcomes_status_name(outcomes->status));
    return g_string_free(text, FALSE);
}

static char *check_with(const Test *test, const char *model, Engine engine)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Outcomes) outcomes = test_check(
        test, shared_models(), model, &(CheckOptions){engine, UNROLL, TIMEOUT_SECONDS}, &error);
    return outcomes ? outcomes_summary(outcomes) : g_strdup(error->message);
}

char *check_text(const char *text, const char *model)
{
    g_autoptr(Source) source = source_from_text("test", text);
    g_autoptr(GError) error = NULL;
    g_autoptr(Test) test = test_new(source, &error);
    if (!test)
        return g_strdup(error->message);
    char *automatic = check_with(test, model, ENGINE_AUTO);
    g_autofree char *symbolic = check_with(test, model, ENGINE_SMT);
    if (!g_str_equal(automatic, symbolic))
        fail_msg("the engines disagree on:\n%s\nauto:\n%s\nsmt:\n%s", text, automatic, symbolic);
    return automatic;
}

void assert_verdict_at(const char *text, const char *model, const char *expected, const char *file,
                       int line)
{
    g_autofree char *said = check_text(text, model);
    const char *last_line = strrchr(said, '\n') ? strrchr(said, '\n') + 1 : said;
    if (!g_str_equal(last_line, expected)) {
        print_error("expected \"%s\" at the end of:\n%s\n", expected, said);
        _fail(file, line);
    }
}

Run *run_fenceline(const char *folder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *typed = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *program = g_shell_quote(FENCELINE_PATH);
    g_autofree char *command = g_strconcat(program, " ", typed, NULL);
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) error = NULL;
    g_shell_parse_argv(command, NULL, &words, &error);
    assert_no_error(error);

    Run *run = g_new0(Run, 1);
    int status = 0;
    g_spawn_sync(folder ? folder : SOURCE_ROOT, words, NULL, G_SPAWN_DEFAULT, NULL, NULL, &run->out,
                 &run->err, &status, &error);
    assert_no_error(error);
    run->status = WIFEXITED(status) ? WEXITSTATUS(status) : KILLED + WTERMSIG(status);
    return run;
}

void run_free(Run *run)
{
    g_free(run->out);
    g_free(run->err);
    g_free(run);
}

Scratch *scratch_new(void)
{
    Scratch *scratch = g_new(Scratch, 1);
    scratch->path = g_dir_make_tmp("fenceline-test-XXXXXX", NULL);
    assert_non_null(scratch->path);
    return scratch;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    return remove(path);
}

void scratch_free(Scratch *scratch)
{
    nftw(scratch->path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    g_free(scratch->path);
    g_free(scratch);
}

void scratch_write(const Scratch *scratch, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(scratch->path, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(folder, 0777), 0);
    assert_true(
        g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL));
}

char *scratch_read(const Scratch *scratch, const char *name)
{
    g_autofree char *path = g_build_filename(scratch->path, name, NULL);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

unsigned count_of(const char *text, const char *part)
{
    unsigned count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}
