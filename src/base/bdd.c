#include "base/bdd.h"

#include <string.h>

enum { FIRST_CAPACITY = 1 << 10, REMEMBERED_RESULTS = 1 << 14 };

typedef struct {
    unsigned variable;
    Bdd low;
    Bdd high;
} BddNode;

typedef struct {
    Bdd operands[3];
    Bdd result;
} Remembered;

struct BddTable {
    BddNode *nodes;
    unsigned count;
    unsigned capacity;
    unsigned max_nodes;
    uint64_t steps_left;
    /* Open addressing, with twice as many places as the capacity. A free one holds BDD_FALSE. */
    Bdd *index;
    Remembered results[REMEMBERED_RESULTS];
};

static unsigned hash_of(unsigned first, unsigned second, unsigned third)
{
    uint64_t mixed = (first * UINT64_C(0x9E3779B1) + second) * UINT64_C(0x85EBCA77) + third;
    return (unsigned)((mixed * UINT64_C(0x9E3779B97F4A7C15)) >> 32);
}

static Bdd *place_of(const BddTable *table, BddNode node)
{
    for (unsigned place = hash_of(node.variable, node.low, node.high);; place++) {
        Bdd *entry = &table->index[place & (2 * table->capacity - 1)];
        const BddNode *held = &table->nodes[*entry];
        if (*entry == BDD_FALSE ||
            (held->variable == node.variable && held->low == node.low && held->high == node.high))
            return entry;
    }
}

static void reserve(BddTable *table, unsigned capacity)
{
    table->capacity = capacity;
    table->nodes = g_renew(BddNode, table->nodes, capacity);
    g_free(table->index);
    table->index = g_new0(Bdd, 2 * (size_t)capacity);
    for (Bdd node = BDD_TRUE + 1; node < table->count; node++)
        *place_of(table, table->nodes[node]) = node;
}

BddTable *bdd_table_new(unsigned max_nodes, uint64_t max_steps)
{
    BddTable *table = g_new0(BddTable, 1);
    table->max_nodes = max_nodes;
    table->steps_left = max_steps;
    reserve(table, FIRST_CAPACITY);
    for (; table->count <= BDD_TRUE; table->count++)
        table->nodes[table->count] = (BddNode){UINT32_MAX};
    return table;
}

void bdd_table_free(BddTable *table)
{
    g_free(table->nodes);
    g_free(table->index);
    g_free(table);
}

bool bdd_table_is_full(const BddTable *table)
{
    return table->count == table->max_nodes || table->steps_left == 0;
}

static Bdd make_node(BddTable *table, BddNode node)
{
    if (node.low == node.high || bdd_table_is_full(table))
        return node.low;
    if (table->count == table->capacity)
        reserve(table, 2 * table->capacity);
    Bdd *place = place_of(table, node);
    if (*place == BDD_FALSE) {
        *place = table->count++;
        table->nodes[*place] = node;
    }
    return *place;
}

Bdd bdd_variable(BddTable *table, unsigned number)
{
    return make_node(table, (BddNode){number, BDD_FALSE, BDD_TRUE});
}

Bdd bdd_choose(BddTable *table, Bdd test, Bdd if_true, Bdd if_false)
{
    if_true = if_true == test ? BDD_TRUE : if_true;
    if_false = if_false == test ? BDD_FALSE : if_false;
    if (test <= BDD_TRUE || if_true == if_false)
        return test == BDD_FALSE ? if_false : if_true;
    if (if_true == BDD_TRUE && if_false == BDD_FALSE)
        return test;
    Remembered asked = {{test, if_true, if_false}};
    Remembered *known = &table->results[hash_of(test, if_true, if_false) % REMEMBERED_RESULTS];
    if (memcmp(known->operands, asked.operands, sizeof asked.operands) == 0)
        return known->result;
    if (bdd_table_is_full(table))
        return BDD_FALSE;
    table->steps_left--;

    const BddNode *nodes = table->nodes;
    BddNode node = {
        MIN(nodes[test].variable, MIN(nodes[if_true].variable, nodes[if_false].variable))};
    Bdd low[3];
    Bdd high[3];
    for (unsigned i = 0; i < 3; i++) {
        const BddNode *operand = &nodes[asked.operands[i]];
        low[i] = operand->variable == node.variable ? operand->low : asked.operands[i];
        high[i] = operand->variable == node.variable ? operand->high : asked.operands[i];
    }
    node.low = bdd_choose(table, low[0], low[1], low[2]);
    node.high = bdd_choose(table, high[0], high[1], high[2]);
    asked.result = make_node(table, node);
    *known = asked;
    return asked.result;
}
