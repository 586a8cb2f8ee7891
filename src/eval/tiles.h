/* tiles.h: relations as squares of tiles, each of 16 by 16 bits. Private to this folder.
 *
 * A tile fits two vector registers, and most tests fit one tile. Everything here is inlined, so
 * that a caller that passes a `side` of 1 gets code without loops over tiles. A set is kept as the
 * relation in which every row is that set.
 *
 * An operation returns whether it changed `result`, which may not be an operand. */
#pragma once

#include "base/matrix.h"

#define TILES_INLINE G_ALWAYS_INLINE static inline

enum { TILE_SIZE = 16, TILES_PER_WORD = WORD_BITS / TILE_SIZE };

typedef uint16_t TileRows __attribute__((vector_size(TILE_SIZE)));

typedef union {
    TileRows halves[2];
    uint16_t rows[TILE_SIZE];
} Tile;

static const Tile tile_diagonal = {
    {{1, 2, 4, 8, 16, 32, 64, 128}, {256, 512, 1024, 2048, 4096, 8192, 16384, 32768}}};

TILES_INLINE Tile tile_or(Tile left, Tile right)
{
    return (Tile){{left.halves[0] | right.halves[0], left.halves[1] | right.halves[1]}};
}

TILES_INLINE Tile tile_and(Tile left, Tile right)
{
    return (Tile){{left.halves[0] & right.halves[0], left.halves[1] & right.halves[1]}};
}

TILES_INLINE Tile tile_without(Tile left, Tile right)
{
    return (Tile){{left.halves[0] & ~right.halves[0], left.halves[1] & ~right.halves[1]}};
}

TILES_INLINE Tile tile_of_row(unsigned row)
{
    TileRows rows = (TileRows){0} + (uint16_t)row;
    return (Tile){{rows, rows}};
}

/* All ones in the rows that are empty. */
TILES_INLINE Tile tile_empty_rows(Tile tile)
{
    return (Tile){{(TileRows)(tile.halves[0] == 0), (TileRows)(tile.halves[1] == 0)}};
}

/* Not 0 if any bit is set. */
TILES_INLINE uint64_t rows_fold(TileRows rows)
{
    typedef uint64_t Words __attribute__((vector_size(sizeof rows)));
    return ((Words)rows)[0] | ((Words)rows)[1];
}

TILES_INLINE bool tile_is_empty(Tile tile)
{
    return rows_fold(tile.halves[0] | tile.halves[1]) == 0;
}

TILES_INLINE unsigned tile_range(Tile tile)
{
    uint64_t folded = rows_fold(tile.halves[0] | tile.halves[1]);
    folded |= folded >> 32;
    return (uint16_t)(folded | folded >> 16);
}

TILES_INLINE unsigned tile_domain(Tile tile)
{
    return tile_range(tile_without(tile_diagonal, tile_empty_rows(tile)));
}

/* `row` in place of each row of `first` that has the edge to `middle`, and nothing elsewhere. */
TILES_INLINE Tile tile_through(Tile first, unsigned middle, unsigned row)
{
    return tile_without(tile_of_row(row),
                        tile_empty_rows(tile_and(first, tile_of_row(1U << middle))));
}

/* Returns the bits that changed, in some places. */
TILES_INLINE TileRows tile_store(Tile *place, Tile value)
{
    TileRows change = (place->halves[0] ^ value.halves[0]) | (place->halves[1] ^ value.halves[1]);
    place->halves[0] = value.halves[0];
    place->halves[1] = value.halves[1];
    return change;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first arguments are being declared. */
#define FOR_EACH_TILE(i, j, side)                                                                  \
    for (size_t i = 0; i < (side); i++)                                                            \
        for (size_t j = 0; j < (side); j++)
#define FOR_EACH_BIT(bit, bits)                                                                    \
    for (unsigned rest = (bits), bit = 0; rest && (bit = (unsigned)__builtin_ctz(rest), true);     \
         rest &= rest - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

TILES_INLINE bool tiles_union(size_t side, Tile *result, const Tile *left, const Tile *right)
{
    TileRows change = {0};
    for (size_t i = 0; i < side * side; i++)
        change |= tile_store(&result[i], tile_or(left[i], right[i]));
    return rows_fold(change);
}

TILES_INLINE bool tiles_copy(size_t side, Tile *result, const Tile *original)
{
    return tiles_union(side, result, original, original);
}

TILES_INLINE bool tiles_intersection(size_t side, Tile *result, const Tile *left, const Tile *right)
{
    TileRows change = {0};
    for (size_t i = 0; i < side * side; i++)
        change |= tile_store(&result[i], tile_and(left[i], right[i]));
    return rows_fold(change);
}

TILES_INLINE bool tiles_difference(size_t side, Tile *result, const Tile *left, const Tile *right)
{
    TileRows change = {0};
    for (size_t i = 0; i < side * side; i++)
        change |= tile_store(&result[i], tile_without(left[i], right[i]));
    return rows_fold(change);
}

/* With a set for `relation`, this is the product of the two. */
TILES_INLINE bool tiles_restrict_domain(size_t side, Tile *result, const Tile *set,
                                        const Tile *relation)
{
    TileRows change = {0};
    FOR_EACH_TILE (i, j, side)
        change |= tile_store(
            &result[i * side + j],
            tile_without(relation[i * side + j], tile_empty_rows(tile_and(set[i], tile_diagonal))));
    return rows_fold(change);
}

TILES_INLINE bool tiles_identity(size_t side, Tile *result, const Tile *set)
{
    TileRows change = {0};
    for (size_t i = 0; i < side; i++)
        change |= tile_store(&result[i * side + i], tile_and(set[i], tile_diagonal));
    return rows_fold(change);
}

/* `spare` is scratch space of the same size. */
TILES_INLINE bool tiles_sequence(size_t side, Tile *result, const Tile *first, const Tile *second,
                                 Tile *spare)
{
    Tile only;
    Tile *sum = side == 1 ? &only : spare;
    for (size_t i = 0; i < side * side; i++)
        sum[i] = tile_of_row(0);
    FOR_EACH_TILE (k, j, side) {
        const Tile *onward = &second[k * side + j];
        unsigned useful = tile_is_empty(*onward) ? 0 : tile_domain(*onward);
        for (size_t i = 0; useful && i < side; i++) {
            Tile from = first[i * side + k];
            Tile reached = sum[i * side + j];
            FOR_EACH_BIT (middle, tile_range(from) & useful)
                reached = tile_or(reached, tile_through(from, middle, onward->rows[middle]));
            sum[i * side + j] = reached;
        }
    }
    return tiles_copy(side, result, sum);
}

TILES_INLINE bool tiles_inverse(size_t side, Tile *result, const Tile *relation)
{
    TileRows change = {0};
    FOR_EACH_TILE (i, j, side) {
        const Tile *tile = &relation[j * side + i];
        Tile inverse = tile_of_row(0);
        FOR_EACH_BIT (from, tile_domain(*tile)) {
            Tile misses = tile_empty_rows(tile_and(tile_of_row(tile->rows[from]), tile_diagonal));
            inverse = tile_or(inverse, tile_without(tile_of_row(1U << from), misses));
        }
        change |= tile_store(&result[i * side + j], inverse);
    }
    return rows_fold(change);
}

/* Warshall's algorithm. No path goes through an event that lacks an edge in or an edge out. */
TILES_INLINE bool tiles_closure(size_t side, Tile *result, const Tile *relation, Tile *spare)
{
    tiles_copy(side, spare, relation);
    for (size_t k = 0; k < side; k++) {
        Tile in = tile_of_row(0), out = tile_of_row(0);
        for (size_t i = 0; i < side; i++) {
            in = tile_or(in, relation[i * side + k]);
            out = tile_or(out, relation[k * side + i]);
        }
        FOR_EACH_BIT (middle, tile_range(in) & tile_domain(out)) {
            for (size_t j = 0; j < side; j++) {
                unsigned row = spare[k * side + j].rows[middle];
                for (size_t i = 0; (side == 1 || row) && i < side; i++)
                    spare[i * side + j] = tile_or(spare[i * side + j],
                                                  tile_through(spare[i * side + k], middle, row));
            }
        }
    }
    return tiles_copy(side, result, spare);
}

/* The set of the events with an edge out, or else of those with an edge in. */
TILES_INLINE bool tiles_ends(size_t side, Tile *result, const Tile *relation, bool is_domain)
{
    TileRows change = {0};
    for (size_t j = 0; j < side; j++) {
        Tile all = tile_of_row(0);
        for (size_t i = 0; i < side; i++)
            all = tile_or(all, relation[is_domain ? j * side + i : i * side + j]);
        Tile members = tile_of_row(is_domain ? tile_domain(all) : tile_range(all));
        for (size_t i = 0; i < side; i++)
            change |= tile_store(&result[i * side + j], members);
    }
    return rows_fold(change);
}

TILES_INLINE bool tiles_are_equal(size_t side, const Tile *left, const Tile *right)
{
    TileRows difference = {0};
    for (size_t i = 0; i < side * side; i++)
        difference |=
            (left[i].halves[0] ^ right[i].halves[0]) | (left[i].halves[1] ^ right[i].halves[1]);
    return rows_fold(difference) == 0;
}

TILES_INLINE bool tiles_are_empty(size_t side, const Tile *tiles)
{
    Tile all = tile_of_row(0);
    for (size_t i = 0; i < side * side; i++)
        all = tile_or(all, tiles[i]);
    return tile_is_empty(all);
}

TILES_INLINE bool tiles_are_irreflexive(size_t side, const Tile *relation)
{
    Tile all = tile_of_row(0);
    for (size_t i = 0; i < side; i++)
        all = tile_or(all, relation[i * side + i]);
    return tile_is_empty(tile_and(all, tile_diagonal));
}

/* Peels off events that lack an edge to or from one that is left; a cycle is never peeled. */
TILES_INLINE bool tiles_are_acyclic(size_t side, const Tile *relation, Tile *spare)
{
    Tile only;
    Tile *left = side == 1 ? &only : spare;
    for (size_t i = 0; i < side; i++)
        left[i] = tile_of_row(UINT16_MAX);
    for (bool has_peeled = true; has_peeled;) {
        has_peeled = false;
        unsigned any = 0;
        for (size_t i = side; i-- > 0;) {
            unsigned before = left[i].halves[0][0];
            if (!before)
                continue;
            Tile out = tile_of_row(0), in = tile_of_row(0);
            for (size_t j = 0; j < side; j++) {
                out = tile_or(out, tile_and(relation[i * side + j], left[j]));
                in = tile_or(in, tile_without(relation[j * side + i],
                                              tile_empty_rows(tile_and(left[j], tile_diagonal))));
            }
            unsigned after = before & tile_domain(out) & tile_range(in);
            left[i] = tile_of_row(after);
            has_peeled |= after != before;
            any |= after;
        }
        if (!any)
            return true;
    }
    return false;
}

TILES_INLINE bool tiles_have(size_t side, const Tile *tiles, unsigned from, unsigned to)
{
    return tiles[from / TILE_SIZE * side + to / TILE_SIZE].rows[from % TILE_SIZE] >>
               (to % TILE_SIZE) &
           1;
}

/* Overwrites `result`, and does not compare. */
TILES_INLINE void tiles_load(size_t side, Tile *result, Matrix matrix, bool is_set)
{
    FOR_EACH_TILE (i, j, side) {
        const uint64_t *word = matrix.bits + j / TILES_PER_WORD;
        unsigned shift = j % TILES_PER_WORD * TILE_SIZE;
        Tile *tile = &result[i * side + j];
        *tile = tile_of_row(is_set ? (unsigned)(*word >> shift) : 0);
        size_t words = side == 1 ? 1 : matrix.words;
        size_t count = is_set ? 0 : MIN(TILE_SIZE, matrix.rows - i * TILE_SIZE);
        for (size_t row = 0; row < count; row++)
            tile->rows[row] = (uint16_t)(word[(i * TILE_SIZE + row) * words] >> shift);
    }
}
