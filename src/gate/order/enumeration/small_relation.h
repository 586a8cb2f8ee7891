/* small_relation.h: relations over at most 64 events, laid out for vector instructions. */
#pragma once

#include "base/word_set.h"

/* Events come in blocks, and an operation's cost grows with the square of their number. */
enum { BLOCK_EVENTS = 16, MAX_BLOCKS = 4, MAX_SMALL_EVENTS = MAX_BLOCKS * BLOCK_EVENTS };

typedef uint64_t EventSet;
typedef uint16_t Lanes __attribute__((vector_size(16)));

static inline EventSet event_set_of(uint64_t event)
{
    return UINT64_C(1) << event;
}

typedef struct {
    /* Both are exact. */
    EventSet domain;
    EventSet range;
    /* For each block, and then for each event, a cell with its edges into that block. */
    union {
        uint16_t cells[MAX_BLOCKS * MAX_SMALL_EVENTS];
        Lanes vectors[MAX_BLOCKS * MAX_SMALL_EVENTS / 8];
    };
} SmallRelation;

/* The operations for one number of blocks. The result is never an operand. */
typedef struct {
    /* There is a row for each event of the blocks. */
    void (*load)(SmallRelation *result, const EventSet *rows);
    void (*unite)(SmallRelation *result, const SmallRelation *left, const SmallRelation *right);
    void (*intersect)(SmallRelation *result, const SmallRelation *left, const SmallRelation *right);
    void (*subtract)(SmallRelation *result, const SmallRelation *left, const SmallRelation *right);
    void (*compose)(SmallRelation *result, const SmallRelation *left, const SmallRelation *right);
    /* [from]; relation; [to] */
    void (*confine)(SmallRelation *result, const SmallRelation *relation, EventSet from,
                    EventSet to);
    void (*multiply)(SmallRelation *result, EventSet from, EventSet to);
    void (*identify)(SmallRelation *result, EventSet events);
    void (*invert)(SmallRelation *result, const SmallRelation *relation);
    void (*close)(SmallRelation *result, const SmallRelation *relation);
    /* Makes the result a copy, and returns whether that changed it. */
    bool (*assign)(SmallRelation *result, const SmallRelation *relation);
    bool (*is_irreflexive)(const SmallRelation *relation);
} SmallOperations;

const SmallOperations *small_operations(unsigned event_count);
