/* report.h: the gate's results as text, JSON and JUnit. Every string returned is the caller's.
 */
#pragma once

#include "gate/driver/result.h"

/* Appends `option` and then the value as a shell reads it, unless that is NULL. */
void append_shell_argument(GString *words, const char *option, const char *value);

/* One line each, with its newline. */
char *case_result_json(const CaseResult *result);
char *case_result_line(const CaseResult *result);
/* What an unsound result rests on: the source, the emitted code and the counterexample. */
char *case_result_evidence(const CaseResult *result);

/* Functions that share a cause, or a reason to be undecided. */
typedef struct {
    /* The first of them or, in the matrix, the first on a word. */
    CaseResult *example;
    /* Of their names, which the workload owns. */
    GPtrArray *functions;
    /* Of strings that it owns: the files written about it. */
    GPtrArray *files;
} Finding;

/* The results of one run, grouped. It borrows their workload. */
typedef struct {
    const Workload *workload;
    /* The words that run the gate again, as a shell reads them, without the file and --only. */
    const char *command;
    /* Every skipped function is named. */
    bool is_verbose;
    /* Of Finding, in the order of their first functions. */
    GPtrArray *findings;
    unsigned counts[VERDICT_COUNT];
    /* Only those that the baseline does not know. */
    unsigned new_counts[VERDICT_COUNT];
    unsigned fewest_contexts;
    unsigned most_contexts;
    /* The size up to which the sound functions are proved, or 0. */
    unsigned proved;
    /* Of the names of functions. */
    GPtrArray *fixed;
    /* Of strings; and from each to the names of the functions that have it. */
    GPtrArray *notes;
    GHashTable *noted;
    GHashTable *findings_by_cause;
} GateSummary;

/* Borrows both. */
GateSummary *gate_summary_new(const Workload *workload, const char *command);
void gate_summary_free(GateSummary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GateSummary, gate_summary_free)
/* Takes `result`. */
void gate_summary_add(GateSummary *summary, CaseResult *result);
const char *gate_summary_target(const GateSummary *summary);
/* How many results it has taken, and how many of them the baseline knows. */
unsigned gate_summary_total(const GateSummary *summary);
unsigned gate_summary_known(const GateSummary *summary);

/* One finding, ready to file. */
char *finding_text(const GateSummary *summary, const Finding *finding);
/* All that follows the functions' own lines: findings, notes and totals. */
char *gate_summary_text(const GateSummary *summary);

/* A test case for the result, which goes into junit_document's `cases`. */
void junit_append_case(GString *cases, const CaseResult *result);
char *junit_document(const GateSummary *summary, const char *cases);
