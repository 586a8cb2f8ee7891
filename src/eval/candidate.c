#include "eval/candidate.h"

static Interval carve(uint64_t **next, unsigned rows, unsigned words)
{
    Interval interval = {{{*next, rows, words}, {*next + (size_t)rows * words, rows, words}}};
    *next += (size_t)2 * rows * words;
    return interval;
}

static void allocate(Arena *arena, Candidate *candidate, size_t extra_bytes)
{
    const Graph *graph = candidate->graph;
    unsigned size = graph->event_count;
    unsigned words = graph->primitives[PRIMITIVE_ALL].always.words;
    size_t extra_words = extra_bytes / sizeof(uint64_t) + 1;
    size_t value_words = graph->terms->count * (sizeof(Bits) / sizeof(uint64_t));
    size_t matrix_words = (size_t)2 * words * (1 + size * (2 + candidate->order_count));
    candidate->block_bytes =
        sizeof(uint64_t) * (matrix_words + value_words + extra_words) + graph->terms->count;
    candidate->block = arena_alloc(arena, candidate->block_bytes);

    uint64_t *next = candidate->block;
    candidate->executed = carve(&next, 1, words);
    candidate->rf = carve(&next, size, words);
    candidate->co = carve(&next, size, words);
    candidate->orders = ARENA_NEW(arena, Interval, candidate->order_count);
    for (unsigned i = 0; i < candidate->order_count; i++)
        candidate->orders[i] = carve(&next, size, words);
    candidate->values = (Bits *)next;
    candidate->extra = next + value_words;
    candidate->knowledge = (uint8_t *)(next + value_words + extra_words);
}

static void bound_communication(Candidate *candidate)
{
    const Graph *graph = candidate->graph;
    const Relation *primitives = graph->primitives;
    FOR_EACH_MEMBER (write, primitives[PRIMITIVE_WRITES].always) {
        unsigned location = graph->events[write].location;
        Matrix readers = matrix_row(candidate->rf.at[UPPER], write);
        matrix_intersection(readers, matrix_row(primitives[PRIMITIVE_LOC].always, write),
                            primitives[PRIMITIVE_READS].always);
        matrix_difference(readers, readers,
                          matrix_row(primitives[PRIMITIVE_SAME_INSTANCE].always, write));

        Matrix later = matrix_row(candidate->co.at[UPPER], write);
        matrix_copy(later, graph->locations[location].writes);
        set_remove(later, write);
        set_remove(later, location);
        if (write == location)
            matrix_copy(matrix_row(candidate->co.at[LOWER], write), later);
    }
}

Candidate candidate_new(Arena *arena, const Graph *graph, unsigned order_count, size_t extra_bytes)
{
    Candidate candidate = {graph, .order_count = order_count};
    allocate(arena, &candidate, extra_bytes);
    for (Term term = 0; term < graph->terms->count; term++) {
        if (term_is_constant(graph->terms, term)) {
            candidate.knowledge[term] = TERM_KNOWN;
            candidate.values[term] = term_node(graph->terms, term)->value;
        }
    }
    candidate_update_executed(&candidate);
    bound_communication(&candidate);

    Matrix all = graph->primitives[PRIMITIVE_ALL].always;
    for (unsigned i = 0; i < order_count; i++) {
        matrix_product(candidate.orders[i].at[UPPER], all, all);
        FOR_EACH_MEMBER (event, all)
            matrix_remove(candidate.orders[i].at[UPPER], event, event);
    }
    return candidate;
}

void candidate_update_executed(Candidate *candidate)
{
    const Graph *graph = candidate->graph;
    for (Bound bound = LOWER; bound <= UPPER; bound++) {
        matrix_clear(candidate->executed.at[bound]);
        for (unsigned event = 0; event < graph->event_count; event++) {
            if (candidate_holds(candidate, graph->events[event].guard, bound))
                set_add(candidate->executed.at[bound], event);
        }
    }
}

bool order_include(Interval order, unsigned from, unsigned to)
{
    Matrix lower = order.at[LOWER];
    Matrix upper = order.at[UPPER];
    if (!matrix_has(upper, from, to))
        return false;
    for (unsigned earlier = 0; earlier < lower.rows; earlier++) {
        Matrix row = matrix_row(lower, earlier);
        if (earlier != from && !set_has(row, from))
            continue;
        matrix_union(row, row, matrix_row(lower, to));
        set_add(row, to);
        if (!matrix_is_subset(row, matrix_row(upper, earlier)))
            return false;
        FOR_EACH_MEMBER (later, row)
            matrix_remove(upper, later, earlier);
    }
    return true;
}

bool order_exclude(Interval order, unsigned from, unsigned to, bool is_total)
{
    if (is_total)
        return order_include(order, to, from);
    matrix_remove(order.at[UPPER], from, to);
    return !matrix_has(order.at[LOWER], from, to);
}
