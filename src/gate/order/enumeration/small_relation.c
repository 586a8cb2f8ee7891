/* Each operation is written once and compiled for each number of blocks. Its loops then have fixed
 * lengths and its vectors stay in registers, so that no branch depends on a single edge. */
#include "gate/order/enumeration/small_relation.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))
/* NOLINTBEGIN(bugprone-macro-parentheses): `index` is being declared. */
#define UNROLLED(index, count)                                                                     \
    _Pragma("GCC unroll 8") for (unsigned index = 0; (index) < (count); (index)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* A block's events take two vectors. */
enum { LANES = 8, MAX_SLICES = 2 * MAX_BLOCKS };

/* The bit of each lane's own event, within its block. */
static const Lanes own_bits[2] = {{0x1, 0x2, 0x4, 0x8, 0x10, 0x20, 0x40, 0x80},
                                  {0x100, 0x200, 0x400, 0x800, 0x1000, 0x2000, 0x4000, 0x8000}};

INLINE uint16_t part_in(EventSet events, unsigned block)
{
    return (uint16_t)(events >> (BLOCK_EVENTS * block));
}

/* All ones in the lanes of the events that are in `part`, of a block's first or second vector. */
INLINE Lanes lanes_of(uint16_t part, unsigned slice)
{
    return (Lanes)((own_bits[slice % 2] & part) == own_bits[slice % 2]);
}

INLINE EventSet gather(Lanes lanes, unsigned block)
{
    uint64_t halves[2];
    memcpy(halves, &lanes, sizeof halves);
    uint64_t all = halves[0] | halves[1];
    all |= all >> 32;
    return (EventSet)(uint16_t)(all | all >> 16) << (BLOCK_EVENTS * block);
}

#define VECTOR(relation, block, slice) (relation)->vectors[2 * blocks * (block) + (slice)]
#define CELL(relation, block, event) (relation)->cells[BLOCK_EVENTS * blocks * (block) + (event)]
#define FOR_EACH_VECTOR(block, slice)                                                              \
    UNROLLED (block, blocks)                                                                       \
        UNROLLED (slice, 2 * blocks)

INLINE void summarise(unsigned blocks, SmallRelation *relation)
{
    Lanes from[MAX_SLICES] = {0};
    Lanes to[MAX_BLOCKS] = {0};
    FOR_EACH_VECTOR (block, slice) {
        from[slice] |= VECTOR(relation, block, slice);
        to[block] |= VECTOR(relation, block, slice);
    }
    EventSet domain = 0;
    EventSet range = 0;
    UNROLLED (block, blocks) {
        Lanes absent = ((Lanes)(from[2 * block] == 0) & own_bits[0]) |
                       ((Lanes)(from[2 * block + 1] == 0) & own_bits[1]);
        domain |= gather(absent ^ (own_bits[0] | own_bits[1]), block);
        range |= gather(to[block], block);
    }
    relation->domain = domain;
    relation->range = range;
}

INLINE void load(unsigned blocks, SmallRelation *result, const EventSet *rows)
{
    for (unsigned event = 0; event < BLOCK_EVENTS * blocks; event++) {
        UNROLLED (block, blocks)
            CELL(result, block, event) = part_in(rows[event], block);
    }
    summarise(blocks, result);
}

INLINE void unite(unsigned blocks, SmallRelation *result, const SmallRelation *left,
                  const SmallRelation *right)
{
    FOR_EACH_VECTOR (block, slice)
        VECTOR(result, block, slice) = VECTOR(left, block, slice) | VECTOR(right, block, slice);
    result->domain = left->domain | right->domain;
    result->range = left->range | right->range;
}

INLINE void intersect(unsigned blocks, SmallRelation *result, const SmallRelation *left,
                      const SmallRelation *right)
{
    FOR_EACH_VECTOR (block, slice)
        VECTOR(result, block, slice) = VECTOR(left, block, slice) & VECTOR(right, block, slice);
    summarise(blocks, result);
}

INLINE void subtract(unsigned blocks, SmallRelation *result, const SmallRelation *left,
                     const SmallRelation *right)
{
    FOR_EACH_VECTOR (block, slice)
        VECTOR(result, block, slice) = VECTOR(left, block, slice) & ~VECTOR(right, block, slice);
    summarise(blocks, result);
}

/* Gives each event with an edge of `left` to `middle` the edges of `right` from there. */
INLINE void pass_through(unsigned blocks, SmallRelation *result, const SmallRelation *left,
                         const SmallRelation *right, uint64_t middle)
{
    uint16_t bit = (uint16_t)(1U << middle % BLOCK_EVENTS);
    uint16_t onward[MAX_BLOCKS];
    UNROLLED (block, blocks)
        onward[block] = CELL(right, block, middle);
    UNROLLED (slice, 2 * blocks) {
        Lanes leads = (Lanes)((VECTOR(left, middle / BLOCK_EVENTS, slice) & bit) == bit);
        UNROLLED (block, blocks)
            VECTOR(result, block, slice) |= leads & onward[block];
    }
}

INLINE void compose(unsigned blocks, SmallRelation *restrict result, const SmallRelation *left,
                    const SmallRelation *right)
{
    FOR_EACH_VECTOR (block, slice)
        VECTOR(result, block, slice) = (Lanes){0};
    FOR_EACH_IN_WORD (middle, left->range & right->domain)
        pass_through(blocks, result, left, right, middle);
    summarise(blocks, result);
}

INLINE void confine(unsigned blocks, SmallRelation *result, const SmallRelation *relation,
                    EventSet from, EventSet to)
{
    FOR_EACH_VECTOR (block, slice)
        VECTOR(result, block, slice) = VECTOR(relation, block, slice) & part_in(to, block) &
                                       lanes_of(part_in(from, slice / 2), slice);
    summarise(blocks, result);
}

INLINE void multiply(unsigned blocks, SmallRelation *result, EventSet from, EventSet to)
{
    FOR_EACH_VECTOR (block, slice)
        VECTOR(result, block, slice) =
            lanes_of(part_in(from, slice / 2), slice) & part_in(to, block);
    result->domain = to ? from : 0;
    result->range = from ? to : 0;
}

INLINE void identify(unsigned blocks, SmallRelation *result, EventSet events)
{
    FOR_EACH_VECTOR (block, slice)
        VECTOR(result, block, slice) =
            block == slice / 2 ? own_bits[slice % 2] & part_in(events, block) : (Lanes){0};
    result->domain = result->range = events;
}

INLINE void invert(unsigned blocks, SmallRelation *result, const SmallRelation *relation)
{
    FOR_EACH_VECTOR (block, slice)
        VECTOR(result, block, slice) = (Lanes){0};
    FOR_EACH_IN_WORD (from, relation->domain) {
        uint16_t bit = (uint16_t)(1U << from % BLOCK_EVENTS);
        UNROLLED (slice, 2 * blocks)
            VECTOR(result, from / BLOCK_EVENTS, slice) |=
                lanes_of(CELL(relation, slice / 2, from), slice) & bit;
    }
    result->domain = relation->range;
    result->range = relation->domain;
}

/* Warshall's algorithm. */
INLINE void close_up(unsigned blocks, SmallRelation *result, const SmallRelation *relation)
{
    unite(blocks, result, relation, relation);
    FOR_EACH_IN_WORD (middle, relation->range & relation->domain)
        pass_through(blocks, result, result, result, middle);
}

INLINE bool assign(unsigned blocks, SmallRelation *result, const SmallRelation *relation)
{
    Lanes changes = {0};
    FOR_EACH_VECTOR (block, slice) {
        changes |= VECTOR(result, block, slice) ^ VECTOR(relation, block, slice);
        VECTOR(result, block, slice) = VECTOR(relation, block, slice);
    }
    result->domain = relation->domain;
    result->range = relation->range;
    return gather(changes, 0) != 0;
}

INLINE bool is_irreflexive(unsigned blocks, const SmallRelation *relation)
{
    Lanes loops = {0};
    UNROLLED (slice, 2 * blocks)
        loops |= VECTOR(relation, slice / 2, slice) & own_bits[slice % 2];
    return gather(loops, 0) == 0;
}

#define BINARY_KERNEL(name, blocks)                                                                \
    static void name##_##blocks(SmallRelation *restrict result, const SmallRelation *left,         \
                                const SmallRelation *right)                                        \
    {                                                                                              \
        name(blocks, result, left, right);                                                         \
    }

#define UNARY_KERNEL(name, blocks, Operand)                                                        \
    static void name##_##blocks(SmallRelation *restrict result, Operand operand)                   \
    {                                                                                              \
        name(blocks, result, operand);                                                             \
    }

#define OPERATIONS(blocks)                                                                         \
    BINARY_KERNEL(unite, blocks)                                                                   \
    BINARY_KERNEL(intersect, blocks)                                                               \
    BINARY_KERNEL(subtract, blocks)                                                                \
    BINARY_KERNEL(compose, blocks)                                                                 \
    UNARY_KERNEL(load, blocks, const EventSet *)                                                   \
    UNARY_KERNEL(identify, blocks, EventSet)                                                       \
    UNARY_KERNEL(invert, blocks, const SmallRelation *)                                            \
    UNARY_KERNEL(close_up, blocks, const SmallRelation *)                                          \
    static void confine_##blocks(SmallRelation *restrict result, const SmallRelation *relation,    \
                                 EventSet from, EventSet to)                                       \
    {                                                                                              \
        confine(blocks, result, relation, from, to);                                               \
    }                                                                                              \
    static void multiply_##blocks(SmallRelation *result, EventSet from, EventSet to)               \
    {                                                                                              \
        multiply(blocks, result, from, to);                                                        \
    }                                                                                              \
    static bool assign_##blocks(SmallRelation *restrict result, const SmallRelation *relation)     \
    {                                                                                              \
        return assign(blocks, result, relation);                                                   \
    }                                                                                              \
    static bool is_irreflexive_##blocks(const SmallRelation *relation)                             \
    {                                                                                              \
        return is_irreflexive(blocks, relation);                                                   \
    }                                                                                              \
    static const SmallOperations operations_##blocks = {                                           \
        load_##blocks,    unite_##blocks,    intersect_##blocks, subtract_##blocks,                \
        compose_##blocks, confine_##blocks,  multiply_##blocks,  identify_##blocks,                \
        invert_##blocks,  close_up_##blocks, assign_##blocks,    is_irreflexive_##blocks};

OPERATIONS(1)
OPERATIONS(2)
OPERATIONS(3)
OPERATIONS(4)

const SmallOperations *small_operations(unsigned event_count)
{
    static const SmallOperations *const by_blocks[MAX_BLOCKS + 1] = {
        &operations_1, &operations_1, &operations_2, &operations_3, &operations_4};
    return by_blocks[(event_count + BLOCK_EVENTS - 1) / BLOCK_EVENTS];
}
