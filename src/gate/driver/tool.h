/* tool.h: runs of an outside program that turns a file into another. */
#pragma once

#include "base/source.h"

typedef struct {
    GStrv words;
    /* Where it runs; NULL for the working folder. */
    char *directory;
} Tool;

/* Splits `text` like shell words. Fails if it names no program that could be started. */
Tool *tool_new(const char *text, GError **error);
/* The same for words that are split already. `directory` may be NULL. */
Tool *tool_from_words(const char *const *words, const char *directory, GError **error);
/* A copy with the NULL-terminated `options` at its end. If `directory` is set, it runs there. */
Tool *tool_with_options(const Tool *tool, const char *const *options, const char *directory);
void tool_free(Tool *tool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tool, tool_free)

typedef struct {
    /* The input: a file that exists or, if `contents` is set, what messages call those bytes. */
    const char *path;
    GBytes *contents;
    /* Of the temporary files, such as ".ll": tools choose their formats by them. Without the
     * second, the output is what the tool writes to its standard output. */
    const char *input_suffix;
    const char *output_suffix;
    /* What messages call the output. */
    const char *output_name;
    double timeout_seconds;
    /* If set, the tool must also write a file named as the output with this after it. */
    const char *companion_suffix;
    const char *companion_name;
} ToolJob;

typedef struct {
    /* NULL if the run failed. */
    Source *output;
    Source *companion;
    /* If it did: "exited with status 1", "was killed by signal 6 (Aborted)" and so on. */
    char *ending;
    bool timed_out;
    /* -1 unless it exited by itself. */
    int exit_status;
    /* What it printed, as valid UTF-8, and whether there was more than could be kept. */
    char *printed;
    bool is_printed_cut;
} ToolRun;

/* Runs the tool without a shell. "{in}" and "{out}" in its words stand for the two files; without
 * them, "IN" and "-o OUT" are appended. No file or process of the run outlives the call.
 *
 * A tool that fails is a ToolRun without output. NULL, with an error, means that it could not be
 * run at all. Thread-safe. */
ToolRun *tool_run(const Tool *tool, const ToolJob *job, GError **error);
void tool_run_free(ToolRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ToolRun, tool_run_free)

/* Runs of one tool, on one thread, whose jobs all have `contents` and the same two suffixes. Each
 * gives what tool_run would, but the tool is loaded only once if it can be forked. */
typedef struct ToolSeries ToolSeries;

ToolSeries *tool_series_new(const Tool *tool);
ToolRun *tool_series_run(ToolSeries *series, const ToolJob *job, GError **error);
void tool_series_free(ToolSeries *series);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ToolSeries, tool_series_free)

/* The run's ending, with the line of its message that says most. The caller frees it. */
char *tool_run_complaint(const Tool *tool, const ToolRun *run);

/* For a program that is about to end: kills every run in progress and removes its files. Those
 * runs, and any later ones, never return. */
void tool_abandon_all(void);
