/* Most tests have at most 64 events, so the operations that dominate a search have a path for rows
 * of one word. */
#include "base/matrix.h"

#include <string.h>

#define FOR_EACH_WORD(index, matrix)                                                               \
    for (size_t index = 0, length = matrix_length(matrix); (index) < length; (index)++)

static unsigned lowest_bit(uint64_t word)
{
    return (unsigned)__builtin_ctzll(word);
}

static Matrix allocate(Arena *arena, unsigned rows, unsigned size)
{
    unsigned words = MAX(1, (size + WORD_BITS - 1) / WORD_BITS);
    return (Matrix){ARENA_NEW(arena, uint64_t, (size_t)rows * words), rows, words};
}

Matrix matrix_new(Arena *arena, unsigned size)
{
    return allocate(arena, size, size);
}

Matrix set_new(Arena *arena, unsigned size)
{
    return allocate(arena, 1, size);
}

Matrix matrix_clone(Arena *arena, Matrix original)
{
    Matrix clone = allocate(arena, original.rows, original.words * WORD_BITS);
    matrix_copy(clone, original);
    return clone;
}

void matrix_clear(Matrix matrix)
{
    memset(matrix.bits, 0, matrix_length(matrix) * sizeof(uint64_t));
}

void matrix_copy(Matrix result, Matrix original)
{
    memmove(result.bits, original.bits, matrix_length(result) * sizeof(uint64_t));
}

bool matrix_equal(Matrix left, Matrix right)
{
    return memcmp(left.bits, right.bits, matrix_length(left) * sizeof(uint64_t)) == 0;
}

bool matrix_is_empty(Matrix matrix)
{
    uint64_t any = 0;
    FOR_EACH_WORD (i, matrix)
        any |= matrix.bits[i];
    return any == 0;
}

bool matrix_is_subset(Matrix part, Matrix whole)
{
    uint64_t outside = 0;
    FOR_EACH_WORD (i, part)
        outside |= part.bits[i] & ~whole.bits[i];
    return outside == 0;
}

bool matrix_is_irreflexive(Matrix matrix)
{
    for (unsigned event = 0; event < matrix.rows; event++) {
        if (matrix_has(matrix, event, event))
            return false;
    }
    return true;
}

static bool is_narrow_acyclic(Matrix matrix)
{
    uint64_t left = 0;
    for (unsigned event = matrix.rows; event-- > 0;) {
        uint64_t up_to_here = ~UINT64_C(0) >> (WORD_BITS - 1 - event);
        left |= (uint64_t)((matrix.bits[event] & (left | up_to_here)) != 0) << event;
    }
    for (uint64_t before = 0; left != before;) {
        before = left;
        for (uint64_t rest = left; rest;) {
            unsigned event = WORD_BITS - 1 - (unsigned)__builtin_clzll(rest);
            rest ^= UINT64_C(1) << event;
            left ^= (uint64_t)((matrix.bits[event] & left) == 0) << event;
        }
    }
    return left == 0;
}

/* Peels off events with no edge to one that is left; a cycle is never peeled. Going backwards
 * takes a whole thread in one round. */
bool matrix_is_acyclic(Matrix matrix)
{
    if (matrix.words == 1)
        return is_narrow_acyclic(matrix);
    uint64_t *left = g_newa(uint64_t, matrix.words);
    memset(left, 0xff, matrix.words * sizeof(uint64_t));
    Matrix remaining = {left, 1, matrix.words};
    unsigned count = matrix.rows;
    for (unsigned before = count + 1; count > 0 && count < before;) {
        before = count;
        for (unsigned event = matrix.rows; event-- > 0;) {
            if (!set_has(remaining, event))
                continue;
            uint64_t successors = 0;
            for (unsigned word = 0; word < matrix.words; word++)
                successors |= matrix.bits[event * matrix.words + word] & left[word];
            if (successors == 0) {
                set_remove(remaining, event);
                count--;
            }
        }
    }
    return count == 0;
}

unsigned matrix_count(Matrix matrix)
{
    unsigned count = 0;
    FOR_EACH_WORD (i, matrix)
        count += (unsigned)__builtin_popcountll(matrix.bits[i]);
    return count;
}

void matrix_union(Matrix result, Matrix left, Matrix right)
{
    FOR_EACH_WORD (i, result)
        result.bits[i] = left.bits[i] | right.bits[i];
}

void matrix_intersection(Matrix result, Matrix left, Matrix right)
{
    FOR_EACH_WORD (i, result)
        result.bits[i] = left.bits[i] & right.bits[i];
}

void matrix_difference(Matrix result, Matrix left, Matrix right)
{
    FOR_EACH_WORD (i, result)
        result.bits[i] = left.bits[i] & ~right.bits[i];
}

void matrix_restrict_domain(Matrix result, Matrix set, Matrix relation)
{
    if (result.words == 1) {
        uint64_t members = set.bits[0];
        for (unsigned row = 0; row < result.rows; row++)
            result.bits[row] = relation.bits[row] & (0 - ((members >> row) & 1));
        return;
    }
    for (unsigned row = 0; row < result.rows; row++) {
        if (set_has(set, row))
            matrix_copy(matrix_row(result, row), matrix_row(relation, row));
        else
            matrix_clear(matrix_row(result, row));
    }
}

void matrix_restrict_range(Matrix result, Matrix relation, Matrix set)
{
    if (result.words == 1) {
        uint64_t members = set.bits[0];
        for (unsigned row = 0; row < result.rows; row++)
            result.bits[row] = relation.bits[row] & members;
        return;
    }
    for (unsigned row = 0; row < result.rows; row++)
        matrix_intersection(matrix_row(result, row), matrix_row(relation, row), set);
}

/* A row that is closed already needs no further search through its members. */
static void close_narrow(Matrix matrix)
{
    for (unsigned row = matrix.rows; row-- > 0;) {
        uint64_t reached = matrix.bits[row];
        uint64_t expanded = UINT64_C(1) << row;
        for (uint64_t open = reached & ~expanded; open; open = reached & ~expanded) {
            unsigned next = lowest_bit(open);
            reached |= matrix.bits[next];
            expanded |= UINT64_C(1) << next | (next > row ? matrix.bits[next] : 0);
        }
        matrix.bits[row] = reached;
    }
}

void matrix_closure(Matrix result, Matrix relation)
{
    matrix_copy(result, relation);
    if (result.words == 1) {
        close_narrow(result);
        return;
    }
    for (unsigned middle = 0; middle < result.rows; middle++) {
        Matrix onward = matrix_row(result, middle);
        if (matrix_is_empty(onward))
            continue;
        for (unsigned row = 0; row < result.rows; row++) {
            if (matrix_has(result, row, middle))
                matrix_union(matrix_row(result, row), matrix_row(result, row), onward);
        }
    }
}

void matrix_sequence(Matrix result, Matrix first, Matrix second)
{
    if (result.words == 1) {
        uint64_t useful = 0;
        for (unsigned row = second.rows; row-- > 0;)
            useful = 2 * useful + (second.bits[row] != 0);
        for (unsigned row = 0; row < result.rows; row++) {
            uint64_t reached = 0;
            for (uint64_t middle = first.bits[row] & useful; middle; middle &= middle - 1)
                reached |= second.bits[lowest_bit(middle)];
            result.bits[row] = reached;
        }
        return;
    }
    matrix_clear(result);
    for (unsigned row = 0; row < result.rows; row++) {
        Matrix reached = matrix_row(result, row);
        FOR_EACH_MEMBER (middle, matrix_row(first, row))
            matrix_union(reached, reached, matrix_row(second, middle));
    }
}

void matrix_inverse(Matrix result, Matrix relation)
{
    matrix_clear(result);
    if (result.words == 1) {
        for (unsigned from = 0; from < relation.rows; from++) {
            for (uint64_t to = relation.bits[from]; to; to &= to - 1)
                result.bits[lowest_bit(to)] |= UINT64_C(1) << from;
        }
        return;
    }
    for (unsigned from = 0; from < relation.rows; from++) {
        for (unsigned word = 0; word < relation.words; word++) {
            for (uint64_t to = relation.bits[from * relation.words + word]; to; to &= to - 1)
                matrix_add(result, word * WORD_BITS + lowest_bit(to), from);
        }
    }
}

void matrix_product(Matrix result, Matrix from_set, Matrix to_set)
{
    matrix_clear(result);
    FOR_EACH_MEMBER (from, from_set) {
        for (unsigned word = 0; word < result.words; word++)
            result.bits[from * result.words + word] = to_set.bits[word];
    }
}

void matrix_identity(Matrix result, Matrix set)
{
    matrix_clear(result);
    FOR_EACH_MEMBER (member, set)
        matrix_add(result, member, member);
}

void matrix_domain(Matrix result, Matrix relation)
{
    matrix_clear(result);
    for (unsigned row = 0; row < relation.rows; row++) {
        if (!matrix_is_empty(matrix_row(relation, row)))
            set_add(result, row);
    }
}

void matrix_range(Matrix result, Matrix relation)
{
    matrix_clear(result);
    for (unsigned row = 0; row < relation.rows; row++)
        matrix_union(result, result, matrix_row(relation, row));
}
