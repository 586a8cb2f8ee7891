/* image.h: where a formula leads from a set of events, or comes from. Private to this folder.
 *
 * No relation is ever built whole. Only for a settled one is each event's set of predecessors kept,
 * from when it is first needed until the event is popped. */
#pragma once

#include "explore/history.h"
#include "explore/model/checker.h"
#include "explore/model/formula.h"

typedef enum { FORWARD, BACKWARD } Direction;

typedef struct {
    /* For a filter, its events. For a settled formula, a triangle of sets; for a recursive one, a
     * square of them. */
    uint64_t *sets;
    /* How many events have their set. Not all below that do if there is an `is_known`. */
    uint32_t count;
    uint64_t *is_known;
    /* A recursive formula's sets are as good as they get for now. */
    bool is_solved;
} Table;

typedef struct {
    const Algebra *algebra;
    History *history;
    /* Of each set in the execution as it now is. */
    unsigned words;
    Edges edges;
    /* By formula, and the ids of those that are in use. */
    Table *tables;
    GArray *used;
} Evaluator;

/* Borrows both. The algebra gets no more formulas. */
void evaluator_init(Evaluator *evaluator, const Algebra *algebra, History *history);
void evaluator_clear(Evaluator *evaluator);
/* Call after the history has changed. */
void evaluator_catch_up(Evaluator *evaluator, Edges edges);

/* Adds to `image` the events that the formula relates to some of `set`. False means that there are
 * none. */
bool add_image(Evaluator *evaluator, const Formula *formula, Direction direction,
               const uint64_t *set, uint64_t *image);
/* The same for one event that a model sees. Most sets have only one, and its class rules out most
 * of a formula. */
bool add_event_image(Evaluator *evaluator, const Formula *formula, Direction direction,
                     uint32_t event, uint64_t *image);
/* The two for a primitive, from FORMULA_PO to FORMULA_CLUSTER. */
bool add_primitive_event_image(const Evaluator *evaluator, FormulaKind kind, Direction direction,
                               uint32_t event, uint64_t *image);
bool add_primitive_image(const Evaluator *evaluator, FormulaKind kind, Direction direction,
                         const uint64_t *set, uint64_t *image);

/* Sets have an even number of words, so that the loops over them take two at a time. */
typedef uint64_t WordPair __attribute__((vector_size(16), aligned(8), may_alias));

static inline void bits_clear(uint64_t *set, unsigned words)
{
    *(WordPair *)set = (WordPair){0, 0};
    for (unsigned i = 2; i < words; i += 2)
        *(volatile WordPair *)(set + i) = (WordPair){0, 0};
}

/* An empty set for the execution as it now is. */
#define EMPTY_SET(name, evaluator)                                                                 \
    uint64_t name[(evaluator)->words];                                                             \
    bits_clear(name, (evaluator)->words)

/* Adds what the two have in common, and returns whether there is anything. */
static inline bool bits_add_common(uint64_t *result, const uint64_t *one, const uint64_t *other,
                                   unsigned words)
{
    WordPair any = {0, 0};
    for (unsigned i = 0; i < words; i += 2) {
        WordPair common = *(const WordPair *)(one + i) & *(const WordPair *)(other + i);
        *(WordPair *)(result + i) |= common;
        any |= common;
    }
    return any[0] | any[1];
}

/* The greatest member below `end`, or NO_INDEX. */
static inline uint32_t bits_last_below(const uint64_t *set, uint32_t end)
{
    if (!end)
        return NO_INDEX;
    uint32_t word = (end - 1) / WORD_BITS;
    uint64_t bits = set[word] & UINT64_MAX >> (WORD_BITS - 1 - (end - 1) % WORD_BITS);
    while (!bits && word)
        bits = set[--word];
    return bits ? word * WORD_BITS + WORD_BITS - 1 - (uint32_t)__builtin_clzll(bits) : NO_INDEX;
}

/* From the latest down. The set may lose members meanwhile. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `member` is being declared. */
#define FOR_EACH_EVENT(member, set, evaluator)                                                     \
    for (uint32_t member = bits_last_below(set, (evaluator)->history->count);                      \
         (member) != NO_INDEX; (member) = bits_last_below(set, member))
/* NOLINTEND(bugprone-macro-parentheses) */
