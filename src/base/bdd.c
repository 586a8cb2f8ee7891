#include "base/bdd.h"

/* The most nodes take 160 MB with their index. */
enum { FIRST_CAPACITY = 1 << 10, MAX_BDD_NODES = 1 << 23, REMEMBERED_RESULTS = 1 << 16 };

typedef struct {
    unsigned variable;
    Bdd low;
    Bdd high;
} BddNode;

typedef struct {
    BddOperator op;
    Bdd left;
    Bdd right;
    Bdd result;
} Remembered;

struct BddTable {
    BddNode *nodes;
    unsigned count;
    unsigned capacity;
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

BddTable *bdd_table_new(void)
{
    BddTable *table = g_new0(BddTable, 1);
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
    return table->count == MAX_BDD_NODES;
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

static Bdd apply_unless_plain(BddTable *table, BddOperator op, Bdd left, Bdd right)
{
    return op == BDD_AND  ? bdd_and(table, left, right)
           : op == BDD_OR ? bdd_or(table, left, right)
                          : bdd_and_not(table, left, right);
}

Bdd bdd_apply(BddTable *table, BddOperator op, Bdd left, Bdd right)
{
    Remembered wanted = {op, op == BDD_AND_NOT ? left : MIN(left, right),
                         op == BDD_AND_NOT ? right : MAX(left, right)};
    Remembered *known =
        &table->results[hash_of(op, wanted.left, wanted.right) % REMEMBERED_RESULTS];
    if (known->left == wanted.left && known->right == wanted.right && known->op == op)
        return known->result;
    BddNode one = table->nodes[left];
    BddNode other = table->nodes[right];
    BddNode node = {MIN(one.variable, other.variable)};
    bool splits_one = one.variable == node.variable;
    bool splits_other = other.variable == node.variable;
    node.low = apply_unless_plain(table, op, splits_one ? one.low : left,
                                  splits_other ? other.low : right);
    node.high = apply_unless_plain(table, op, splits_one ? one.high : left,
                                   splits_other ? other.high : right);
    wanted.result = make_node(table, node);
    *known = wanted;
    return wanted.result;
}
