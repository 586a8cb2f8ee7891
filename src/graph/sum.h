/* sum.h: a term as a sum, which is how addresses are made. */
#pragma once

#include "graph/term.h"

enum { MAX_SUMMANDS = 16 };

/* The sum of `constant` and the summands, of which no two cancel. */
typedef struct {
    Bits constant;
    struct {
        Term term;
        bool is_negated;
    } summands[MAX_SUMMANDS];
    unsigned count;
    bool has_cancelled;
} Sum;

/* Of a very long sum, some summands are sums themselves. */
Sum sum_of(const TermPool *pool, Term term);
/* The same for an address. A narrow pointer is zero-extended after its offsets are added, so this
 * is the narrow sum, with its constant sign-extended. */
Sum sum_of_address(const TermPool *pool, Term address);
/* An equal term without the summands that cancel. An address that code builds in pieces, as
 * (x - low(x)) + low(x), is so seen to be x. */
Term sum_simplify(TermPool *pool, Term term);
/* `left - right`, without the summands that cancel. Two narrow pointers with such summands are
 * subtracted as the machine does it, round the end of their memory. */
Term sum_difference(TermPool *pool, Term left, Term right);
/* Whether that difference is a constant as they are written. If so, gives it. */
bool sum_distance(const TermPool *pool, Term left, Term right, uint64_t *distance);
