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
    Illustrator *illustrator;
} CheckRequest;

ExitStatus check_run(const CheckRequest *request);

/* Appends the warning for a time-out or a loop bound, if there was one. */
ExitStatus check_append_warning(GString *out, const char *path, const char *model,
                                OutcomesStatus status, const CommonOptions *common);
