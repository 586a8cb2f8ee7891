/* compare.h: the smallest litmus tests that tell two models apart. docs/compare.md has the method.
 */
#pragma once

#include "compare/confirm.h"

enum { MAX_COMPARED_EVENTS = MAX_DRAFT_STEPS };

typedef struct {
    /* The most accesses and fences, of which an update is one. */
    unsigned events;
    /* By side: not to ask what only that model allows. */
    bool skips[2];
    /* Find every minimal test, and not only a smallest. */
    bool finds_all;
    Engine engine;
    unsigned jobs;
    gint64 deadline;
    /* May be NULL. Called on the caller's thread before each size is searched. */
    void (*on_size)(void *context, unsigned size, unsigned found);
    void *context;
    /* The most events of a test in which only a race differs. Those are far slower to search. */
    unsigned race_events;
} CompareOptions;

typedef struct {
    /* DIFFERENCE_OUTCOME or DIFFERENCE_RACE. */
    DifferenceKind kind;
    /* The side whose model allows the outcome, or finds the race. */
    unsigned allowing;
    Draft draft;
    /* No other difference of the comparison has it. */
    const char *name;
    /* By side, with `expect` lines. They are one string unless the alphabet has two tests. */
    const char *tests[2];
    /* By side: no `expect` line can name its model. */
    bool lacks_expectation[2];
    /* The axioms that forbid the outcome, with commas between; or the flag that is raised. NULL if
     * there was no time to find them. */
    const char *reason;
} Difference;

typedef enum {
    COMPARISON_COMPLETE,
    COMPARISON_TIMED_OUT,
    /* The solver gave a test that the checker does not confirm, for another reason than a race. */
    COMPARISON_UNCONFIRMED,
} ComparisonStatus;

typedef struct {
    Arena *arena;
    const Alphabet *alphabet;
    CompareOptions options;
    ComparisonStatus status;
    /* Under COMPARISON_UNCONFIRMED, one such test, unless it cannot be written. */
    const char *unconfirmed;
    /* No difference of so many events or fewer has been missed. */
    unsigned searched;
    /* The same for a race that only one model finds, if either counts those. */
    unsigned races_searched;
    /* Of Difference, the smallest first. Unless all are sought there is at most one, which is a
     * race only if no outcome was found to differ. */
    GArray *differences;
} ModelComparison;

/* Borrows the alphabet for the life of the result. */
ModelComparison *compare_models(const Alphabet *alphabet, const CompareOptions *options,
                                GError **error);
void model_comparison_free(ModelComparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ModelComparison, model_comparison_free)
