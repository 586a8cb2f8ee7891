/* matrix.h: sets and relations over events, as rows of bits. A set is a matrix of one row. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* A view: copying it shares the bits. Operands of one operation have the same `words`. */
typedef struct {
    uint64_t *bits;
    unsigned rows;
    unsigned words;
} Matrix;

enum { WORD_BITS = 64 };

Matrix matrix_new(Arena *arena, unsigned size);
Matrix set_new(Arena *arena, unsigned size);
Matrix matrix_clone(Arena *arena, Matrix original);

static inline size_t matrix_length(Matrix matrix)
{
    return (size_t)matrix.rows * matrix.words;
}

static inline Matrix matrix_row(Matrix matrix, unsigned row)
{
    return (Matrix){matrix.bits + (size_t)row * matrix.words, 1, matrix.words};
}

static inline bool set_has(Matrix set, unsigned member)
{
    return (set.bits[member / WORD_BITS] >> (member % WORD_BITS)) & 1;
}

static inline void set_add(Matrix set, unsigned member)
{
    set.bits[member / WORD_BITS] |= UINT64_C(1) << (member % WORD_BITS);
}

static inline void set_remove(Matrix set, unsigned member)
{
    set.bits[member / WORD_BITS] &= ~(UINT64_C(1) << (member % WORD_BITS));
}

static inline bool matrix_has(Matrix matrix, unsigned from, unsigned to)
{
    return set_has(matrix_row(matrix, from), to);
}

static inline void matrix_add(Matrix matrix, unsigned from, unsigned to)
{
    set_add(matrix_row(matrix, from), to);
}

static inline void matrix_remove(Matrix matrix, unsigned from, unsigned to)
{
    set_remove(matrix_row(matrix, from), to);
}

#define SET_END UINT32_MAX

/* The least member that is `start` or greater, or SET_END. */
static inline unsigned set_next(Matrix set, unsigned start)
{
    uint64_t wanted = ~UINT64_C(0) << (start % WORD_BITS);
    for (unsigned word = start / WORD_BITS; word < set.words; word++, wanted = ~UINT64_C(0)) {
        if (set.bits[word] & wanted)
            return word * WORD_BITS + (unsigned)__builtin_ctzll(set.bits[word] & wanted);
    }
    return SET_END;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `member` is being declared. */
#define FOR_EACH_MEMBER(member, set)                                                               \
    for (unsigned member = set_next(set, 0); (member) != SET_END;                                  \
         (member) = set_next(set, (member) + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

void matrix_clear(Matrix matrix);
void matrix_copy(Matrix result, Matrix original);
bool matrix_equal(Matrix left, Matrix right);
bool matrix_is_empty(Matrix matrix);
bool matrix_is_subset(Matrix part, Matrix whole);
bool matrix_is_irreflexive(Matrix matrix);
bool matrix_is_acyclic(Matrix matrix);
unsigned matrix_count(Matrix matrix);

/* In these, `result` may be an operand. */
void matrix_union(Matrix result, Matrix left, Matrix right);
void matrix_intersection(Matrix result, Matrix left, Matrix right);
void matrix_difference(Matrix result, Matrix left, Matrix right);
void matrix_restrict_domain(Matrix result, Matrix set, Matrix relation);
void matrix_restrict_range(Matrix result, Matrix relation, Matrix set);
void matrix_closure(Matrix result, Matrix relation);

/* In these, it may not. */
void matrix_sequence(Matrix result, Matrix first, Matrix second);
void matrix_inverse(Matrix result, Matrix relation);
void matrix_product(Matrix result, Matrix from_set, Matrix to_set);
void matrix_identity(Matrix result, Matrix set);
void matrix_domain(Matrix result, Matrix relation);
void matrix_range(Matrix result, Matrix relation);
