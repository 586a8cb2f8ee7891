/* bdd.h: Boolean functions as reduced ordered decision diagrams (Bryant, 1986), so that equal
 * functions are equal numbers. Nothing is freed before the table is. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef uint32_t Bdd;
typedef struct BddTable BddTable;

enum { BDD_FALSE, BDD_TRUE };

/* `max_nodes` is a power of two. A step is the splitting of one choice on one variable. */
BddTable *bdd_table_new(unsigned max_nodes, uint64_t max_steps);
void bdd_table_free(BddTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BddTable, bdd_table_free)
/* It has reached a limit, and results since then are wrong. */
bool bdd_table_is_full(const BddTable *table);

/* Lower numbers are decided first. */
Bdd bdd_variable(BddTable *table, unsigned number);
Bdd bdd_choose(BddTable *table, Bdd test, Bdd if_true, Bdd if_false);

static inline Bdd bdd_and(BddTable *table, Bdd left, Bdd right)
{
    if (left == BDD_FALSE || right == BDD_TRUE || left == right)
        return left;
    return right == BDD_FALSE || left == BDD_TRUE
               ? right
               : bdd_choose(table, MIN(left, right), MAX(left, right), BDD_FALSE);
}

static inline Bdd bdd_or(BddTable *table, Bdd left, Bdd right)
{
    if (left == BDD_TRUE || right == BDD_FALSE || left == right)
        return left;
    return right == BDD_TRUE || left == BDD_FALSE
               ? right
               : bdd_choose(table, MIN(left, right), BDD_TRUE, MAX(left, right));
}

static inline Bdd bdd_and_not(BddTable *table, Bdd left, Bdd right)
{
    if (left == BDD_FALSE || right == BDD_TRUE || left == right)
        return BDD_FALSE;
    return right == BDD_FALSE ? left : bdd_choose(table, right, BDD_FALSE, left);
}
