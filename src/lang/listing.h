/* listing.h: a compiled function, written out as part of one thread of a litmus test.
 *
 * The gate writes the envelope: the header, the locations, the table, the scope tree and the
 * condition. A target adds the lines of each call that a thread makes. */
#pragma once

#include "lang/signature.h"
#include "program/program.h"

/* The address of `location` plus `value`; or just `value`, if `location` is NULL. Small values
 * are preferred, but any may occur. */
typedef struct {
    const char *location;
    uint64_t value;
} ListedArgument;

typedef struct {
    const Signature *signature;
    /* One for each part of each parameter. */
    const ListedArgument *arguments;
    unsigned thread;
    /* Counts this thread's calls from 0, and stays below MAX_LISTED_CALLS. Use it to choose
     * registers that keep addresses and results safe from the other calls. */
    unsigned index;

    /* Of strings that the arrays own. The target appends to these: the cells of the thread's
     * column, and entries of the initial state without their ';', such as "0:r20=x". */
    GPtrArray *cells;
    GPtrArray *initial;
    /* The target names the register that holds each part of the result when the thread ends,
     * zero-extended, as the condition spells it: "r25". The gate frees them. */
    char *results[MAX_VALUE_PARTS];
    /* If a part of more than 64 bits takes two registers: that for the bits above those. */
    char *upper_results[MAX_VALUE_PARTS];
} Listing;

enum { MAX_LISTED_CALLS = 5 };

void listing_add_cell(Listing *listing, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Adds "THREAD:" in front. */
void listing_add_initial(Listing *listing, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A label that no other call of the test has, made of letters and digits. The caller frees it. */
char *listing_label(const Listing *listing, const char *name);

/* Appends the table of a litmus test. Each column is of strings, the heading first. */
void listing_append_columns(GString *text, GPtrArray *const *columns, unsigned count);
