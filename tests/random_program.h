/* random_program.h: small seeded tests in LLVM IR, and small seeded cat models. */
#pragma once

#include "check/sites.h"

enum { RANDOM_MOST_OPERATIONS = 8, RANDOM_VALUES = 4, NO_OPERATION = -1 };

typedef struct {
    unsigned thread;
    SiteKind kind;
    char location;
    /* Below RANDOM_VALUES, as is every value in memory. */
    unsigned value;
    unsigned expected;
    bool is_weak;
    /* ORDER_NON_ATOMIC for a plain load or store. */
    SiteOption option;
    /* Earlier operations of the thread: it stores what one read, and runs only if one read 1. */
    int copies;
    int waits_for;
} RandomOperation;

typedef struct {
    RandomOperation operations[RANDOM_MOST_OPERATIONS];
    unsigned count;
    unsigned threads;
    const char *scopes;
    bool hides_registers;
    /* What the condition asks of each operation that reads. */
    unsigned asked[RANDOM_MOST_OPERATIONS];
} RandomProgram;

RandomProgram random_program(GRand *random, unsigned operations);
/* Two or three threads with the same code, and the condition on memory alone. */
RandomProgram random_twins(GRand *random);
/* The caller frees each of these. */
char *random_program_text(const RandomProgram *program);
/* It has closures and recursion under differences, negated checks and flags, and it may read
 * orderings and scopes in any direction. */
char *random_model_text(GRand *random);
