/* result.h: what the gate says of one function, as reports and baselines take it. */
#pragma once

#include "gate/driver/library.h"
#include "gate/driver/workload.h"

/* How a result compares with the baseline. */
typedef enum {
    /* There is no baseline, or the function is sound and the baseline does not name it. */
    BASELINE_NONE,
    BASELINE_NEW,
    BASELINE_KNOWN,
    BASELINE_FIXED,
} BaselineStatus;

/* Borrows its workload. */
typedef struct {
    const Workload *workload;
    const Case *item;
    /* Its symbol, and what reports for people call it. */
    const char *function;
    const char *shown_name;
    /* "lock.c:31", or NULL. */
    const char *source_line;
    Verdict verdict;
    /* NULL if sound. */
    const char *reason;
    /* NULL if it was not judged. */
    Judgement *judgement;
    /* What the judgement is of: the case's own, or one call of a library's wrapper. */
    Subject subject;
    /* Of WrapperCall: the calls for which a wrapper is unsound. NULL outside a library. */
    GArray *failing_calls;
    BaselineStatus baseline_status;
    /* What baselines call its file. */
    char *baseline_file;
} CaseResult;

/* Judges a prepared case. */
CaseResult *case_result_new(Judge *judge, const Workload *workload, size_t index);
void case_result_free(CaseResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CaseResult, case_result_free)

/* "order", "value" and so on; NULL unless unsound. */
const char *case_result_kind(const CaseResult *result);
/* "new", "known" or "fixed"; NULL for BASELINE_NONE. */
const char *baseline_status_name(BaselineStatus baseline_status);
