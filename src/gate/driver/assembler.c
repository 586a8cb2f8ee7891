#include "gate/driver/assembler.h"

#include <string.h>

/* The time allowed is meant for one function, and the output may hold thousands. */
enum { LEAST_SECONDS = 60 };

static void rejection_clear(void *rejection)
{
    g_free(((Rejection *)rejection)->message);
}

/* A directive is the decoder's to judge, and other assemblers know some that LLVM's does not. Only
 * a line that has nothing else counts as one. */
static bool is_left_to_decoder(Position line)
{
    const char *start = line.source->text + line.offset;
    start += strspn(start, " \t");
    g_autofree char *word = g_strndup(start, strcspn(start, " \t\n"));
    return start[strcspn(start, ";\"\n")] != ';' && *word == '.' && !strchr(word, ':');
}

/* Returns whether the assembler blamed any line. */
static bool read_diagnostics(const Lowered *lowered, const char *printed, GArray *rejections)
{
    g_autoptr(GRegex) diagnostic =
        g_regex_new("^.*\\.s:(\\d+):\\d+: error: (.*)$", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    bool has_any = g_regex_match(diagnostic, printed, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *line = g_match_info_fetch(match, 1);
        Position position =
            position_at(lowered->source, (unsigned)g_ascii_strtoull(line, NULL, 10), 1);
        if (!is_left_to_decoder(position))
            g_array_append_vals(rejections,
                                &(Rejection){position.offset, g_match_info_fetch(match, 2)}, 1);
    }
    return has_any;
}

/* With any other ending than these two, there may be lines that it never looked at. */
bool assembler_read_run(const Lowered *lowered, const ToolRun *run, GArray *rejections)
{
    return run->exit_status == 0 ||
           (run->exit_status == 1 && !run->is_printed_cut && !strstr(run->printed, "LLVM ERROR") &&
            read_diagnostics(lowered, run->printed, rejections));
}

GArray *assembler_rejections(const Lowered *lowered, double timeout_seconds, GError **error)
{
    const Target *target = lowered->target;
    g_autoptr(GArray) rejections = g_array_new(FALSE, FALSE, sizeof(Rejection));
    g_array_set_clear_func(rejections, rejection_clear);
    if (!target->prepare_assembly)
        return g_steal_pointer(&rejections);
    g_autofree char *program = g_shell_quote(FENCELINE_LLVM_MC);
    GString *copy = g_string_new(lowered->source->text);
    g_autofree char *options = target->prepare_assembly(lowered->file, copy);
    g_autofree char *command = g_strdup_printf("%s -no-warn -filetype=null -triple=%s %s", program,
                                               target->triple, options);
    g_autoptr(Tool) assembler = tool_new(command, error);
    g_autoptr(GBytes) text = g_string_free_to_bytes(copy);
    ToolJob job = {lowered->source->path,
                   text,
                   ".s",
                   ".o",
                   "the assembler's output",
                   MAX(timeout_seconds, LEAST_SECONDS)};
    g_autoptr(ToolRun) run = assembler ? tool_run(assembler, &job, error) : NULL;
    if (!run)
        return NULL;
    if (!assembler_read_run(lowered, run, rejections)) {
        g_autofree char *complaint = tool_run_complaint(assembler, run);
        fail_in(error, ERROR_UNSUPPORTED, lowered->source->path,
                "cannot check the instructions: %s", complaint);
        return NULL;
    }
    return g_steal_pointer(&rejections);
}
