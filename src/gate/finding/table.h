/* table.h: a counterexample as a litmus test of the target, with a column for each thread. */
#pragma once

#include "gate/finding/instance.h"

typedef struct {
    const Instance *instance;
    const Target *target;
    Arena *arena;
    /* All of strings, which the arrays own. */
    GPtrArray *columns[MAX_CONTEXT_THREADS];
    GPtrArray *initial;
    GPtrArray *equations;
} Table;

/* It has the locations and the threads' headings. */
Table table_begin(const Instance *instance, const Target *target);
/* Adds the final values to the condition, and returns the test. The caller frees it. */
char *table_finish(Table *table, const char *title);
void table_clear(Table *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Table, table_clear)
