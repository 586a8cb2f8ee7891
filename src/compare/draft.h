/* draft.h: a program and an outcome, in a form that can be shrunk and written as a litmus test. */
#pragma once

#include "compare/instruction.h"

enum { MAX_DRAFT_STEPS = MAX_CHOSEN_STEPS };

typedef struct {
    const Instruction *instruction;
    unsigned thread;
    unsigned location;
    /* The writes to a location store 1, 2 and so on. */
    unsigned written;
    unsigned read;
    /* The outcome says what it reads. */
    bool is_observed;
    /* By LinkKind: a bit for each earlier step that it depends on. */
    unsigned links[LINK_KIND_COUNT];
    /* A bit for each earlier step that must have read what the outcome says for this one and the
     * rest of its thread to run. That keeps the program from racing in its other executions. */
    unsigned guards;
} DraftStep;

/* A plain value. Steps are thread by thread, and locations are numbered as they first appear. */
typedef struct {
    DraftStep steps[MAX_DRAFT_STEPS];
    unsigned step_count;
    Placement placements[MAX_DRAFT_STEPS];
    unsigned thread_count;
    unsigned location_count;
    /* By location: its final value, or 0 if the outcome does not say. */
    unsigned finals[MAX_DRAFT_STEPS];
} Draft;

/* `instructions` are those of the operations that the example chose from. */
Draft draft_of_example(const Example *example, const Instruction *const *instructions);
/* Call after a step has had its instruction changed, or set to NULL to remove it. Drops what then
 * refers to nothing, and numbers the rest afresh. */
void draft_tidy(Draft *draft);
/* Orders the threads by their shapes, so that a test's name does not depend on the solver. */
void draft_sort_threads(Draft *draft);

unsigned draft_location_kind(const Draft *draft, unsigned location);
/* Static. */
const char *draft_location_name(unsigned location);
/* A letter for each step, as in "WR+WFR". The caller frees it. */
char *draft_shape(const Draft *draft);
/* The tree for a `scopes:` line, or NULL if the threads are placed as they are by default. The
 * caller frees it. */
char *draft_scope_tree(const Draft *draft);

/* Whether `part`'s program can be made from `whole`'s by removing steps and dependencies, weakening
 * instructions, moving threads apart, and renaming threads and locations. */
bool draft_contains(const Draft *whole, const Draft *part);
/* For sorting: the one that is easier to read comes first. */
int draft_compare(const Draft *one, const Draft *other);
