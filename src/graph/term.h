/* term.h: symbolic values. Terms are simplified as they are made, and equal terms are one term. */
#pragma once

#include "program/expr.h"

/* An index into its pool. Operands come before their users. */
typedef uint32_t Term;

/* In every pool. */
enum { TERM_FALSE = 0, TERM_TRUE = 1 };

typedef struct {
    Operator op;
    unsigned width;
    Term operands[3];
    /* The longest path to a leaf. */
    unsigned depth;
    /* A constant's bits, or a variable's number. */
    Bits value;
    /* No other bit is ever set. */
    Bits possible_ones;
} TermNode;

/* Read-only outside term.c. Not thread-safe. */
typedef struct {
    TermNode *nodes;
    unsigned count;
    unsigned variable_count;
    bool has_symbols;
    /* The depth of the deepest term. */
    unsigned depth;
    Term *table;
    unsigned capacity;
} TermPool;

TermPool *term_pool_new(void);
void term_pool_free(TermPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TermPool, term_pool_free)

/* Valid until the next term is made. */
static inline const TermNode *term_node(const TermPool *pool, Term term)
{
    return &pool->nodes[term];
}

static inline unsigned term_width(const TermPool *pool, Term term)
{
    return pool->nodes[term].width;
}

static inline bool term_is_constant(const TermPool *pool, Term term)
{
    return pool->nodes[term].op == OP_CONSTANT;
}

Term term_constant(TermPool *pool, unsigned width, Bits value);
/* A new unknown each time. */
Term term_variable(TermPool *pool, unsigned width);
/* The variable for the address of the object with that Object.address: the same one each time. */
Term term_symbol(TermPool *pool, unsigned width, uint64_t identity);
/* That identity, or 0 if the term is no symbol. */
uint64_t term_symbol_identity(const TermPool *pool, Term term);
Term term_binary(TermPool *pool, Operator op, Term left, Term right);
Term term_convert(TermPool *pool, Operator op, Term value, unsigned width);
/* Extends or truncates, as the widths require. */
Term term_resize(TermPool *pool, Term value, unsigned width, bool is_signed);
Term term_select(TermPool *pool, Term condition, Term if_true, Term if_false);
Term term_not(TermPool *pool, Term value);
Term term_and(TermPool *pool, Term left, Term right);
Term term_or(TermPool *pool, Term left, Term right);
Term term_implies(TermPool *pool, Term premise, Term conclusion);
Term term_equal(TermPool *pool, Term left, Term right);
Term term_has_value(TermPool *pool, Term term, Bits value);

/* Whether one of two truth values is, as written, the negation of the other. */
bool term_is_negation(const TermPool *pool, Term left, Term right);

/* The value of a term that is no variable, given its operands' in `values`, by term. */
Bits term_apply(const TermPool *pool, const TermNode *node, const Bits *values);
/* `values` has an entry for each term. Given those of the variables, fills in the rest. */
void term_evaluate_all(const TermPool *pool, Bits *values);
/* `marked` has an entry for each term. Also marks all that the marked terms are made of. */
void term_mark_operands(const TermPool *pool, bool *marked);
