/* query.h: the one question that both engines answer. */
#pragma once

#include "eval/execution.h"

typedef enum {
    SEARCH_COMPLETE,
    /* A missing execution may still be allowed. */
    SEARCH_TIMED_OUT,
    /* An error was set. */
    SEARCH_FAILED,
} SearchStatus;

typedef struct {
    Term variable;
    Bits value;
} Binding;

/* The execution is valid for the call only. Return false to end the search. */
typedef bool (*ExecutionFunction)(const Execution *execution, void *context);

/* Among the executions that the model allows, that satisfy `goal` and that raise `flag`, find one
 * for each distinct tuple of the `distinct` terms' values: with no such terms, one in all.
 *
 * An execution in which a value wider than a bit is computed from itself is no candidate, unless
 * `admits_value_cycles`, which only Z3 can answer. */
typedef struct {
    Term goal;
    /* One of the model's flags, or NULL. */
    const Check *flag;
    const Term *distinct;
    unsigned distinct_count;
    /* Must fix every site choice. */
    const Binding *bindings;
    unsigned binding_count;
    /* On g_get_monotonic_time's clock. */
    gint64 deadline;
    ExecutionFunction found;
    void *context;
    bool admits_value_cycles;
    /* If not NULL, it is set when the search passes over what may be such an execution. */
    bool *met_value_cycle;
} Query;

typedef struct {
    unsigned count;
    Bits values[];
} Tuple;

/* The set of each Tuple that a query has found. An engine adds to it, and skips what
 * another engine has put there. */
typedef GHashTable Found;

Found *found_new(void);
/* `values` is by term. */
bool found_has(Found *found, const Query *query, const Bits *values);
/* Records the execution's tuple, and calls back if it is new. Returns whether the search should go
 * on. */
bool found_report(Found *found, const Query *query, const Execution *execution);
