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
    size_t matrix_words = (size_t)2 * words * (1 + size * (2 + candidate->order_count));
    size_t first_value =
        (sizeof(uint64_t) * (matrix_words + extra_words) + graph->terms->count) / sizeof(Bits) + 1;
    candidate->block_bytes = sizeof(Bits) * (first_value + graph->terms->count);
    candidate->block = arena_alloc(arena, candidate->block_bytes);

    uint64_t *next = candidate->block;
    candidate->executed = carve(&next, 1, words);
    candidate->rf = carve(&next, size, words);
    candidate->co = carve(&next, size, words);
    candidate->orders = ARENA_NEW(arena, Interval, candidate->order_count);
    for (unsigned i = 0; i < candidate->order_count; i++)
        candidate->orders[i] = carve(&next, size, words);
    candidate->extra = next;
    candidate->knowledge = (uint8_t *)(next + extra_words);
    candidate->values = (Bits *)candidate->block + first_value;
}

static void bound_communication(Candidate *candidate)
{
    const Graph *graph = candidate->graph;
    const Relation *primitives = graph->primitives;
    FOR_EACH_MEMBER (write, primitives[PRIMITIVE_WRITES].always) {
        const Event *event = &graph->events[write];
        Matrix readers = matrix_row(candidate->rf.at[UPPER], write);
        Matrix later = matrix_row(candidate->co.at[UPPER], write);
        for (unsigned i = 0; i < event->reach_count; i++)
            matrix_union(readers, readers, graph->locations[event->reaches[i].location].accesses);
        matrix_intersection(later, readers, primitives[PRIMITIVE_WRITES].always);
        matrix_intersection(readers, readers, primitives[PRIMITIVE_READS].always);
        matrix_difference(readers, readers,
                          matrix_row(primitives[PRIMITIVE_SAME_INSTANCE].always, write));

        set_remove(later, write);
        matrix_difference(later, later, primitives[PRIMITIVE_INITIAL].always);
        matrix_difference(later, later,
                          matrix_row(primitives[PRIMITIVE_SAME_ACCESS].always, write));
        if (write < graph->location_count)
            matrix_difference(matrix_row(candidate->co.at[LOWER], write), later, graph->movable);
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
    if (!matrix_is_empty(graph->movable)) {
        candidate.may_reach = ARENA_NEW(arena, Matrix, graph->location_count + 1);
        for (unsigned i = 0; i <= graph->location_count; i++)
            candidate.may_reach[i] = set_new(arena, graph->event_count);
    }
    bound_communication(&candidate);
    candidate_update_executed(&candidate);

    Matrix all = graph->primitives[PRIMITIVE_ALL].always;
    for (unsigned i = 0; i < order_count; i++) {
        matrix_product(candidate.orders[i].at[UPPER], all, all);
        FOR_EACH_MEMBER (event, all)
            matrix_remove(candidate.orders[i].at[UPPER], event, event);
    }
    return candidate;
}

const Reach *candidate_reach(const Candidate *candidate, unsigned event)
{
    const Event *access = &candidate->graph->events[event];
    for (const Reach *reach = access->reaches; reach < access->reaches + access->reach_count;
         reach++) {
        if (access->reach_count == 1 || candidate_holds(candidate, reach->condition, LOWER))
            return reach;
    }
    return NULL;
}

static void find_who_may_reach(Candidate *candidate)
{
    const Graph *graph = candidate->graph;
    for (unsigned i = 0; i < graph->location_count; i++)
        matrix_difference(candidate->may_reach[i], graph->locations[i].accesses, graph->movable);
    FOR_EACH_MEMBER (event, graph->movable) {
        const Event *access = &graph->events[event];
        const Reach *known = candidate_reach(candidate, event);
        for (const Reach *reach = access->reaches; reach < access->reaches + access->reach_count;
             reach++) {
            if (known ? reach == known : candidate_holds(candidate, reach->condition, UPPER))
                set_add(candidate->may_reach[reach->location], event);
        }
        if (known && access->kind == EVENT_WRITE)
            matrix_add(candidate->co.at[LOWER], known->location, event);
    }
}

static void narrow_by_addresses(Candidate *candidate)
{
    const Graph *graph = candidate->graph;
    find_who_may_reach(candidate);
    Matrix near = candidate->may_reach[graph->location_count];
    FOR_EACH_MEMBER (write, graph->primitives[PRIMITIVE_WRITES].always) {
        const Event *event = &graph->events[write];
        matrix_clear(near);
        for (unsigned i = 0; i < event->reach_count; i++) {
            Matrix there = candidate->may_reach[event->reaches[i].location];
            if (set_has(there, write))
                matrix_union(near, near, there);
        }
        Matrix readers = matrix_row(candidate->rf.at[UPPER], write);
        Matrix later = matrix_row(candidate->co.at[UPPER], write);
        matrix_intersection(readers, readers, near);
        matrix_intersection(later, later, near);
    }
}

void candidate_update_executed(Candidate *candidate)
{
    const Graph *graph = candidate->graph;
    if (candidate->may_reach)
        narrow_by_addresses(candidate);
    for (unsigned word = 0; word < candidate->executed.at[LOWER].words; word++) {
        uint64_t must = 0, may = 0;
        unsigned first = word * WORD_BITS;
        for (unsigned event = MIN(first + WORD_BITS, graph->event_count); event-- > first;) {
            Term guard = graph->events[event].guard;
            must = 2 * must + (guard == TERM_TRUE || candidate_holds(candidate, guard, LOWER));
            may = 2 * may + (guard == TERM_TRUE || candidate_holds(candidate, guard, UPPER));
        }
        candidate->executed.at[LOWER].bits[word] = must;
        candidate->executed.at[UPPER].bits[word] = may;
    }
}

/* For rows of one word. */
static bool include_narrow(uint64_t *lower, uint64_t *upper, unsigned rows, unsigned from,
                           unsigned to)
{
    uint64_t earlier = 0;
    for (unsigned row = rows; row-- > 0;)
        earlier = 2 * earlier + (lower[row] >> from & 1);
    earlier |= UINT64_C(1) << from;
    uint64_t later = lower[to] | UINT64_C(1) << to;
    for (uint64_t rest = earlier; rest; rest &= rest - 1) {
        int row = __builtin_ctzll(rest);
        lower[row] |= later;
        if (lower[row] & ~upper[row])
            return false;
    }
    for (uint64_t rest = later; rest; rest &= rest - 1)
        upper[__builtin_ctzll(rest)] &= ~earlier;
    return true;
}

bool order_include(Interval order, unsigned from, unsigned to)
{
    Matrix lower = order.at[LOWER];
    Matrix upper = order.at[UPPER];
    if (!matrix_has(upper, from, to))
        return false;
    if (matrix_has(lower, from, to))
        return true;
    if (lower.words == 1)
        return include_narrow(lower.bits, upper.bits, lower.rows, from, to);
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
