/* fault.h: a finding, confirmed by the model's evaluator and put into words. */
#pragma once

#include "verify/orderings.h"

/* One operation of the execution. An update is one, and an initial write is none. */
typedef struct {
    /* Its event in the finding; for an update, the read. */
    uint32_t event;
    const char *thread;
    CodeLine line;
    /* "read", "update", "lock", "free" and so on; then "top" and "NULL -> &pool[0]"; then
     * "relaxed". All but the first may be "". */
    const char *operation;
    const char *place;
    const char *value;
    const char *ordering;
    /* The step whose write it reads; NO_INDEX if it reads the initial value, or nothing. */
    uint32_t source;
    bool reads;
    bool matters;
    bool is_at_fault;
} TraceStep;

/* What one thread has to do with the fault. */
typedef struct {
    const char *text;
    CodeLine line;
    /* Of StackLine: the program's own frames, innermost first; or NULL. */
    GArray *stack;
} Involvement;

typedef struct {
    Arena *arena;
    /* "assertion", "race", "memory", "hang" or "barrier". */
    const char *kind;
    const char *message;
    CodeLine line;
    /* Of Involvement, of TraceStep and of Rewriting. */
    GArray *involvements;
    GArray *trace;
    GArray *missing_orderings;
    /* In a kernel: of Rewriting, the scopes that would do; and a sentence, or NULL. */
    GArray *wider_scopes;
    const char *advice;
    /* Stronger orderings were tried, whether or not any helped. */
    bool sought_orderings;
    /* False if the execution is larger than the evaluator takes. */
    bool was_replayed;
    /* The steps that matter, for a picture; NULL if there are none. */
    Witness *witness;
    /* By thread of the finding: "thread 1 (worker)". */
    const char **thread_titles;
} FaultReport;

/* Borrows all four. Fails if the evaluator does not confirm the finding, which is no refusal. */
FaultReport *fault_report_new(const Finding *finding, const Bytecode *code, Registry *registry,
                              const Model *model, GError **error);
void fault_report_free(FaultReport *report);
