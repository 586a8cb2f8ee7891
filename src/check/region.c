/* The witness is evaluated once for a whole region: a tag that only some of the region's options
 * give is in the upper bound and not in the lower, and the axioms must hold of the worse one. */
#include "check/region.h"

#include "eval/bounds.h"

#include <string.h>

OptionSet site_options_from(const Site *site, unsigned option)
{
    OptionSet options = 0;
    for (unsigned other = 0; other < site->option_count; other++)
        options |= site_option_at_least(site, other, option) ? option_bit(other) : 0;
    return options;
}

typedef struct {
    const Model *model;
    const Execution *witness;
    const Check *flag;
    /* The witness's chosen orders, extended to the fences that other options would add. */
    Matrix *orders;
} Trial;

/* Sorting by the number of predecessors respects every edge of a transitive order. */
static Matrix extend_to_total(Arena *arena, Matrix order)
{
    unsigned size = order.rows;
    Matrix predecessors = matrix_new(arena, size);
    matrix_inverse(predecessors, order);
    unsigned *rank = ARENA_NEW(arena, unsigned, size);
    for (unsigned event = 0; event < size; event++)
        rank[event] = matrix_count(matrix_row(predecessors, event)) * size + event;
    Matrix total = matrix_new(arena, size);
    for (unsigned from = 0; from < size; from++) {
        for (unsigned to = 0; to < size; to++) {
            if (rank[from] < rank[to])
                matrix_add(total, from, to);
        }
    }
    return total;
}

static bool holds_throughout(const Trial *trial, uint8_t *knowledge)
{
    const Execution *witness = trial->witness;
    unsigned size = witness->graph->event_count;
    g_autoptr(Arena) arena = arena_new();
    Candidate candidate = {witness->graph,
                           {{set_new(arena, size), set_new(arena, size)}},
                           {{witness->rf, witness->rf}},
                           {{witness->co, witness->co}},
                           ARENA_NEW(arena, Interval, witness->order_count),
                           witness->order_count,
                           knowledge,
                           witness->values};
    for (unsigned i = 0; i < witness->order_count; i++)
        candidate.orders[i] = (Interval){{trial->orders[i], matrix_clone(arena, trial->orders[i])}};
    candidate_update_executed(&candidate);
    Bounds bounds = bounds_new(arena, trial->model, &candidate);
    for (unsigned i = 0; i < trial->model->axiom_count; i++) {
        const Check *axiom = &trial->model->axioms[i];
        if (!bounds_pass(&bounds, axiom, !bound_for_check(axiom)))
            return false;
    }
    return !trial->flag || bounds_pass(&bounds, trial->flag, !bound_for_check(trial->flag));
}

enum { NO_SITE = -1, MANY_SITES = -2 };

static int *sites_under_terms(Arena *arena, const Graph *graph)
{
    int *site_of = ARENA_NEW(arena, int, graph->terms->count);
    for (Term term = 0; term < graph->terms->count; term++)
        site_of[term] = NO_SITE;
    for (unsigned site = 0; site < graph->site_count; site++)
        site_of[graph->site_choices[site]] = (int)site;
    for (Term term = 0; term < graph->terms->count; term++) {
        const TermNode *node = term_node(graph->terms, term);
        for (size_t i = 0; i < G_N_ELEMENTS(node->operands); i++) {
            int below = site_of[node->operands[i]];
            if (below != NO_SITE && below != site_of[term])
                site_of[term] = site_of[term] == NO_SITE ? below : MANY_SITES;
        }
    }
    return site_of;
}

void region_of_witness(const Sites *sites, const Model *model, const Execution *witness,
                       const Check *flag, const unsigned *choice, OptionSet *region)
{
    const Graph *graph = witness->graph;
    unsigned count = graph->terms->count;
    g_autoptr(Arena) arena = arena_new();
    Trial trial = {model, witness, flag, ARENA_NEW(arena, Matrix, witness->order_count)};
    for (unsigned i = 0; i < witness->order_count; i++)
        trial.orders[i] = extend_to_total(arena, witness->orders[i]);
    const int *site_of = sites_under_terms(arena, graph);
    Bits *values = ARENA_NEW(arena, Bits, count);
    uint8_t *knowledge = memset(ARENA_NEW(arena, uint8_t, count), TERM_KNOWN, count);
    uint8_t *widened = ARENA_NEW(arena, uint8_t, count);

    /* The search varies the last site first, so a region that is wide there saves it most. */
    for (unsigned site = sites->count; site-- > 0;) {
        region[site] = option_bit(choice[site]);
        for (unsigned option = 0; option < sites->items[site].option_count; option++) {
            if (option == choice[site])
                continue;
            memcpy(values, witness->values, sizeof(Bits) * count);
            values[graph->site_choices[site]] = option;
            term_evaluate_all(graph->terms, values);
            for (Term term = 0; term < count; term++) {
                bool may_change =
                    site_of[term] == MANY_SITES || values[term] != witness->values[term];
                widened[term] = may_change ? TERM_UNKNOWN : knowledge[term];
            }
            if (holds_throughout(&trial, widened)) {
                region[site] |= option_bit(option);
                memcpy(knowledge, widened, count);
            }
        }
    }
}
