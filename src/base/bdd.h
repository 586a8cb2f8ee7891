/* bdd.h: Boolean functions as reduced ordered decision diagrams, so that equal functions are equal
 * numbers. Nothing is freed before the table is. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef uint32_t Bdd;
typedef struct BddTable BddTable;

enum { BDD_FALSE, BDD_TRUE };
typedef enum { BDD_AND, BDD_OR, BDD_AND_NOT } BddOperator;

BddTable *bdd_table_new(void);
void bdd_table_free(BddTable *table);
/* It has reached its limit, and results since then are wrong. */
bool bdd_table_is_full(const BddTable *table);

/* Lower numbers are decided first. */
Bdd bdd_variable(BddTable *table, unsigned number);
Bdd bdd_apply(BddTable *table, BddOperator op, Bdd left, Bdd right);

static inline Bdd bdd_and(BddTable *table, Bdd left, Bdd right)
{
    if (left == BDD_FALSE || right == BDD_TRUE || left == right)
        return left;
    return right == BDD_FALSE || left == BDD_TRUE ? right : bdd_apply(table, BDD_AND, left, right);
}

static inline Bdd bdd_or(BddTable *table, Bdd left, Bdd right)
{
    if (left == BDD_TRUE || right == BDD_FALSE || left == right)
        return left;
    return right == BDD_TRUE || left == BDD_FALSE ? right : bdd_apply(table, BDD_OR, left, right);
}

static inline Bdd bdd_and_not(BddTable *table, Bdd left, Bdd right)
{
    if (left == BDD_FALSE || right == BDD_TRUE || left == right)
        return BDD_FALSE;
    return right == BDD_FALSE ? left : bdd_apply(table, BDD_AND_NOT, left, right);
}
