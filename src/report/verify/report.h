/* report.h: what is said of a program that was verified, or whose orderings were weakened. */
#pragma once

#include "report/html/page.h"
#include "report/junit.h"
#include "verify/weakest.h"

#include <jansson.h>

/* `weakest` is NULL for a plain verification. */
typedef struct {
    const Verification *verification;
    const WeakestOrderings *weakest;
} ProgramResult;

VerifiedStatus program_result_status(const ProgramResult *result);
/* "complete", "bounded", "timeout" or "partial". */
const char *verified_status_name(VerifiedStatus status);
/* Where an execution was cut, if the status is bounded. */
const Action *program_result_cut(const ProgramResult *result);

void program_append_text(GString *out, const ProgramResult *result);
/* Two parts of that: the line for a whole program without a fault, and what the result's JSON says
 * was left out. */
void program_append_clean(GString *out, const char *path, const char *model, VerifiedStatus status,
                          uint64_t executions);
void program_append_caveats(GString *out, const json_t *line);
#define NO_EXECUTION_FINISHES "no execution gets past its assumptions to the end"
/* Why the result is bounded or timed out; nothing if it is complete. */
void program_append_doubts(GString *out, const ProgramResult *result);
/* "update top: NULL -> &pool[0]". It lives in `arena`. */
const char *trace_step_text(Arena *arena, const TraceStep *step);

/* The caller owns each. */
json_t *program_json(const ProgramResult *result);
json_t *program_json_error(const char *path, const char *model, const GError *error);

/* False if there is no fault, or nothing in it to draw. It borrows from both arguments. */
bool program_picture(Arena *arena, const Verification *verification, Picture *picture);
bool section_add_program(Section *section, const ProgramResult *result, GError **error);
