#include "eval/query.h"

#include <string.h>

static guint hash_tuple(const void *key)
{
    const Tuple *tuple = key;
    uint64_t hash = 0;
    for (const Bits *value = tuple->values; value < tuple->values + tuple->count; value++)
        hash = (hash + (uint64_t)(*value ^ *value >> 64)) * UINT64_C(0x9E3779B97F4A7C15) +
               (hash >> 32);
    return (guint)(hash >> 32);
}

static gboolean equal_tuples(const void *one, const void *other)
{
    return memcmp(((const Tuple *)one)->values, ((const Tuple *)other)->values,
                  sizeof(Bits) * ((const Tuple *)one)->count) == 0;
}

Found *found_new(void)
{
    return g_hash_table_new_full(hash_tuple, equal_tuples, g_free, NULL);
}

static size_t tuple_bytes(const Query *query)
{
    return sizeof(Tuple) + sizeof(Bits) * query->distinct_count;
}

static Tuple *fill_tuple(Tuple *tuple, const Query *query, const Bits *values)
{
    tuple->count = query->distinct_count;
    for (unsigned i = 0; i < query->distinct_count; i++)
        tuple->values[i] = values[query->distinct[i]];
    return tuple;
}

bool found_has(Found *found, const Query *query, const Bits *values)
{
    Tuple *tuple = g_alloca(tuple_bytes(query));
    return g_hash_table_contains(found, fill_tuple(tuple, query, values));
}

bool found_report(Found *found, const Query *query, const Execution *execution)
{
    bool is_new =
        g_hash_table_add(found, fill_tuple(g_malloc(tuple_bytes(query)), query, execution->values));
    return (!is_new || query->found(execution, query->context)) && query->distinct_count > 0;
}
