#include "check/violation.h"

#include "check/distance.h"

#include <string.h>

/* Beyond the first two, a relation is left as one link under its own name. */
enum { MAX_LINKS = 200, MAX_DEPTH = 1000, MAX_NAMES_SHOWN = 4, MAX_FORMULA_DEPTH = 3 };

typedef struct {
    Arena *arena;
    Distances distances;
    /* Of Link and of Fact. */
    GArray *links;
    GArray *pairs;
    /* The names of the relations being spelt out, outermost first. */
    GPtrArray *names;
    unsigned depth;
} Speller;

static Costs costs_of(const Speller *speller, const Node *node)
{
    return speller->distances.tables[node->id];
}

/* Names such as rfe and po-loc add nothing to a link of rf or po. */
static bool restates(const char *name, const char *relation)
{
    if (!g_str_has_prefix(name, relation))
        return false;
    const char *rest = name + strlen(relation);
    return strlen(rest) <= 1 || strcmp(rest, "-loc") == 0;
}

static const char *join_names(const Speller *speller, const char *relation)
{
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (unsigned index = 0; index < speller->names->len; index++) {
        char *name = g_ptr_array_index(speller->names, index);
        if (!restates(name, relation) &&
            !g_ptr_array_find_with_equal_func(kept, name, g_str_equal, NULL))
            g_ptr_array_add(kept, name);
    }
    if (kept->len > MAX_NAMES_SHOWN)
        g_ptr_array_set_size(kept, MAX_NAMES_SHOWN);
    g_ptr_array_add(kept, NULL);
    g_autofree char *joined = g_strjoinv(", ", (char **)kept->pdata);
    return arena_strdup(speller->arena, joined);
}

static const char *name_link(const Speller *speller, const Node *node)
{
    if (node_is_from_read(node))
        return "fr";
    if (node->name)
        return node->name;
    if (node->kind == NODE_PRODUCT && node->left->name && node->right->name)
        return arena_printf(speller->arena, "%s * %s", node->left->name, node->right->name);
    const GPtrArray *names = speller->names;
    return names->len ? g_ptr_array_index(names, names->len - 1) : "related";
}

static void add_link(Speller *speller, Fact fact)
{
    const char *relation = name_link(speller, fact.node);
    Link link = {fact, false, relation, join_names(speller, relation)};
    g_array_append_val(speller->links, link);
}

static void spell(Speller *speller, Fact fact);

static void spell_backward(Speller *speller, Fact fact)
{
    unsigned begin = speller->links->len;
    spell(speller, fact);
    for (unsigned low = begin, high = speller->links->len; low < high; low++, high--) {
        Link *links = (Link *)speller->links->data;
        Link first = links[low];
        Link last = links[high - 1];
        first.is_backward = !first.is_backward;
        last.is_backward = !last.is_backward;
        links[low] = last;
        links[high - 1] = first;
    }
}

/* `avoided` may be NO_EVENT. */
static unsigned best_middle(Costs first, Costs second, unsigned from, unsigned to, unsigned avoided)
{
    unsigned best = NO_EVENT;
    Cost least = COST_UNREACHED;
    for (unsigned middle = 0; middle < first.size; middle++) {
        Cost cost = cost_sum(cost_at(first, from, middle), cost_at(second, middle, to));
        if (middle != avoided && cost < least) {
            least = cost;
            best = middle;
        }
    }
    return best;
}

/* Spells a shortest path of `whole.node`'s pairs, and adds them to `pairs` unless that is NULL. */
static void spell_path(Speller *speller, Fact whole, Costs closure, GArray *pairs)
{
    Costs steps = costs_of(speller, whole.node);
    for (unsigned at = whole.from, count = 0; count < steps.size; count++) {
        bool is_last = cost_at(steps, at, whole.to) == cost_at(closure, at, whole.to);
        Fact step = {whole.node, at,
                     is_last ? whole.to : best_middle(steps, closure, at, whole.to, at)};
        if (pairs)
            g_array_append_val(pairs, step);
        spell(speller, step);
        if (is_last)
            return;
        at = step.to;
    }
}

static void spell_operands(Speller *speller, Fact fact)
{
    const Node *node = fact.node;
    if (node->kind == NODE_SEQUENCE) {
        unsigned middle = best_middle(costs_of(speller, node->left), costs_of(speller, node->right),
                                      fact.from, fact.to, NO_EVENT);
        spell(speller, (Fact){node->left, fact.from, middle});
        spell(speller, (Fact){node->right, middle, fact.to});
    } else if (node->kind == NODE_CLOSURE) {
        spell_path(speller, (Fact){node->left, fact.from, fact.to}, costs_of(speller, node), NULL);
    } else if (node->kind == NODE_INVERSE) {
        spell_backward(speller, (Fact){node->left, fact.to, fact.from});
    } else if (node->kind == NODE_UNION || node->kind == NODE_INTERSECTION) {
        fact.node = distances_choose(&speller->distances, node, fact.from, fact.to);
        spell(speller, fact);
    } else {
        spell(speller, (Fact){node->left, fact.from, fact.to});
    }
}

static void spell(Speller *speller, Fact fact)
{
    const Node *node = fact.node;
    if (fact.from == fact.to && cost_at(costs_of(speller, node), fact.from, fact.to) < COST_OF_LINK)
        return;
    /* Where only a filter relates the two, the model's name for it says more than its parts. */
    bool is_named_filter = node->name && speller->distances.is_filter[node->id] &&
                           cost_at(costs_of(speller, node), fact.from, fact.to) / COST_OF_LINK ==
                               COST_OF_FILTER / COST_OF_LINK;
    if (node_is_one_link(node) || is_named_filter || speller->links->len >= MAX_LINKS ||
        speller->depth >= MAX_DEPTH) {
        add_link(speller, fact);
        return;
    }
    if (node->name)
        g_ptr_array_add(speller->names, (char *)node->name);
    speller->depth++;
    spell_operands(speller, fact);
    speller->depth--;
    if (node->name)
        g_ptr_array_remove_index(speller->names, speller->names->len - 1);
}

/* In cat, down to the first names. */
static const char *formula_of(Arena *arena, const Node *node, unsigned depth)
{
    static const char *const spellings[] = {
        [NODE_UNION] = " | ",   [NODE_INTERSECTION] = " & ", [NODE_DIFFERENCE] = " \\ ",
        [NODE_SEQUENCE] = "; ", [NODE_PRODUCT] = " * ",      [NODE_INVERSE] = "^-1",
        [NODE_CLOSURE] = "+",   [NODE_DOMAIN] = "domain",    [NODE_RANGE] = "range"};
    if (node->name || depth == 0)
        return node->name ? node->name : "...";
    const char *left = formula_of(arena, node->left, depth - 1);
    if (node->kind == NODE_IDENTITY)
        return arena_printf(arena, "[%s]", left);
    if (node->kind == NODE_DOMAIN || node->kind == NODE_RANGE)
        return arena_printf(arena, "%s(%s)", spellings[node->kind], left);
    if (!node->right)
        return arena_printf(arena, "%s%s", left, spellings[node->kind]);
    return arena_printf(arena, "(%s%s%s)", left, spellings[node->kind],
                        formula_of(arena, node->right, depth - 1));
}

/* A pair that must not exist. If it is there for two reasons at once, as in `rmw & (fr; co)`, they
 * make a cycle: out by the longer, and back along the shorter. */
static void spell_forbidden_pair(Speller *speller, Fact fact, Violation *violation)
{
    const Distances *distances = &speller->distances;
    for (const Node *node = fact.node; node->right && !node_is_one_link(node);) {
        if (node->kind == NODE_SEQUENCE)
            break;
        if (node->kind == NODE_DIFFERENCE) {
            if (node == fact.node)
                violation->missing_from =
                    formula_of(speller->arena, node->right, MAX_FORMULA_DEPTH);
            node = node->left;
            continue;
        }
        const Node *chosen = distances_choose(distances, node, fact.from, fact.to);
        const Node *other = chosen == node->left ? node->right : node->left;
        if (node->kind == NODE_INTERSECTION && !distances->is_filter[other->id]) {
            spell(speller, (Fact){chosen, fact.from, fact.to});
            spell_backward(speller, (Fact){other, fact.from, fact.to});
            violation->last = fact.from;
            violation->missing_from = NULL;
            return;
        }
        node = chosen;
    }
    spell(speller, fact);
}

static Fact cheapest_pair(const Node *node, Costs table, bool is_reflexive)
{
    Fact best = {node, 0, 0};
    for (unsigned from = 0; from < table.size; from++) {
        for (unsigned to = 0; to < table.size; to++) {
            if ((!is_reflexive || from == to) &&
                cost_at(table, from, to) < cost_at(table, best.from, best.to))
                best = (Fact){node, from, to};
        }
    }
    return best;
}

static void spell_violation(Speller *speller, Arena *scratch, Violation *violation)
{
    const Check *axiom = violation->axiom;
    Costs table = costs_of(speller, axiom->node);
    if (axiom->kind == CHECK_ACYCLIC)
        table = costs_closure(scratch, table);
    Fact fact = cheapest_pair(axiom->node, table, axiom->kind != CHECK_EMPTY);
    violation->first = fact.from;
    violation->last = fact.to;
    if (axiom->kind == CHECK_ACYCLIC) {
        spell_path(speller, fact, table, speller->pairs);
        return;
    }
    g_array_append_val(speller->pairs, fact);
    if (axiom->kind == CHECK_EMPTY)
        spell_forbidden_pair(speller, fact, violation);
    else
        spell(speller, fact);
}

static void *keep(Arena *arena, const GArray *array, size_t element_size)
{
    void *copy = arena_alloc(arena, array->len * element_size);
    return array->len ? memcpy(copy, array->data, array->len * element_size) : NULL;
}

const Violation *violation_find(Arena *arena, const Model *model, const Execution *execution,
                                const Valuation *valuation, const Check *axiom)
{
    Violation *violation = ARENA_NEW(arena, Violation, 1);
    *violation = (Violation){.axiom = axiom, .first = NO_EVENT, .last = NO_EVENT};
    if (axiom->is_negated)
        return violation;
    if (axiom->node->is_set) {
        violation->first = violation->last = set_next(valuation_of(valuation, axiom->node), 0);
        return violation;
    }

    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(Link));
    g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(Fact));
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    Speller speller = {arena, distances_measure(scratch, model, execution, valuation, axiom->node),
                       links, pairs, names};
    spell_violation(&speller, scratch, violation);
    violation->links = keep(arena, links, sizeof(Link));
    violation->link_count = links->len;
    violation->pairs = keep(arena, pairs, sizeof(Fact));
    violation->pair_count = pairs->len;
    return violation;
}
