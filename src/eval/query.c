#include "eval/query.h"

/* A word at a time, since most bytes of a tuple are zeros. */
static guint hash_tuple(const void *tuple)
{
    size_t bytes = 0;
    const Bits *values = g_bytes_get_data((GBytes *)tuple, &bytes);
    uint64_t hash = 0;
    for (size_t i = 0; i < bytes / sizeof(Bits); i++)
        hash = (hash + (uint64_t)(values[i] ^ values[i] >> 64)) * UINT64_C(0x9E3779B97F4A7C15) +
               (hash >> 32);
    return (guint)(hash >> 32);
}

Found *found_new(void)
{
    return g_hash_table_new_full(hash_tuple, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
}

static GBytes *tuple_of(const Query *query, const Bits *values)
{
    Bits *tuple = g_new(Bits, query->distinct_count);
    for (unsigned i = 0; i < query->distinct_count; i++)
        tuple[i] = values[query->distinct[i]];
    return g_bytes_new_take(tuple, sizeof(Bits) * query->distinct_count);
}

bool found_has(Found *found, const Query *query, const Bits *values)
{
    g_autoptr(GBytes) tuple = tuple_of(query, values);
    return g_hash_table_contains(found, tuple);
}

bool found_report(Found *found, const Query *query, const Execution *execution)
{
    g_hash_table_add(found, tuple_of(query, execution->values));
    return query->found(execution, query->context) && query->distinct_count > 0;
}
