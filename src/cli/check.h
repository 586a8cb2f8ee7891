/* check.h: a run of `check`, once its options are understood. */
#pragma once

#include "cli/cli.h"
#include "cli/illustrator.h"

typedef struct {
    const CommonOptions *common;
    /* NULL-terminated; NULL for each test's default. */
    const char *const *models;
    /* Run each test under the models that its `expect` directives name. */
    bool follows_expectations;
    /* Report only the tests on which the models disagree. */
    bool shows_only_differences;
    CheckOptions options;
    const IllustratorOptions *illustrations;
    /* Add to the log what only herd's users' scripts want. */
    bool speaks_as_herd;
} CheckRequest;

ExitStatus check_run(CheckRequest *request);

/* What a check or a sweep of one test under one model has left open. */
typedef struct {
    const char *path;
    const char *model;
    OutcomesStatus status;
    const Cut *cut;
    bool never_finishes;
    bool sought_hang;
    /* By --progress, so that not knowing is undecided. */
    bool was_asked_for_hang;
    bool hangs;
    bool is_all_filtered;
} Doubts;

/* Appends a warning for each. Returns whether they leave the result undecided. */
ExitStatus check_append_doubts(GString *out, const Doubts *doubts, const CommonOptions *common);

/* --progress, for a command's entries. */
GOptionEntry progress_entry(char **value, const char *description);
/* `name` may be NULL, which is fair. */
bool progress_read(const char *name, Scheduler *scheduler, GError **error);
