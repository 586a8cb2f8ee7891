/* oracle.h: the plainest ways to find a small test's outcomes. They share with the engines only the
 * program and the model as parsed: no unrolling, no terms, no event graph and no evaluator. Every
 * value in memory must be below ORACLE_VALUES, and there must be no barrier. */
#pragma once

#include "cat/model.h"
#include "program/program.h"

enum { ORACLE_VALUES = 4 };

typedef struct {
    /* Sets of the keys of final states: all that are allowed, and those that are for certain. The
     * second leaves out what needs a loop's later rounds, or a cycle of dependencies and rf. */
    GHashTable *possible;
    GHashTable *certain;
    bool may_race;
    bool must_race;
    bool hangs;
} Oracle;

Oracle *oracle_new(void);
void oracle_free(Oracle *oracle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Oracle, oracle_free)

/* `values` is by observable. The caller frees the result. */
char *oracle_key(const Program *program, const Bits *values);

typedef struct {
    const Model *model;
    /* May be NULL. */
    const SourceMapping *mapping;
    /* How often a thread may jump back, for `certain` and for `possible`. */
    unsigned certain_jumps;
    unsigned possible_jumps;
    /* The model keeps each thread's own writes to a location in order, so others need no trying. */
    bool keeps_own_order;
} AxiomaticOptions;

/* Tries every value for every read, then every source with that value, then every order. Does not
 * look for hangs. NULL if there are too many candidates. */
Oracle *oracle_axiomatic(const Program *program, const AxiomaticOptions *options);

/* Visits every state that interleaving the threads can reach, so it is exact for `sc` however long
 * the loops run. Sets `possible` and `hangs`. */
Oracle *oracle_interleaving(const Program *program);
