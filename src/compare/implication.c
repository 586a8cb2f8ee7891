#include "compare/implication.h"

/* Each table is from a node to the set of the other model's nodes that it was compared with. */
typedef struct {
    /* Those that it includes, provided that all the recursive names here do. */
    GHashTable *included;
    GHashTable *refuted;
    /* A recursive name that was taken to include another does not. */
    bool has_retracted;
} Prover;

static GHashTable *table_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
}

static GHashTable *row_of(GHashTable *table, const Node *node)
{
    if (!g_hash_table_contains(table, node))
        g_hash_table_insert(table, (Node *)node, g_hash_table_new(NULL, NULL));
    return g_hash_table_lookup(table, node);
}

static bool includes(Prover *prover, const Node *whole, const Node *part);

/* Each operator grows with its operands, but for what a difference takes away. */
static bool includes_by_operands(Prover *prover, const Node *whole, const Node *part)
{
    switch (whole->kind) {
    case NODE_PRIMITIVE:
        return whole->primitive == part->primitive;
    case NODE_TAG:
        return whole->tag == part->tag;
    case NODE_CHOSEN_ORDER:
        return whole->order == part->order && includes(prover, whole->left, part->left) &&
               includes(prover, part->left, whole->left);
    case NODE_DIFFERENCE:
        return includes(prover, whole->left, part->left) &&
               includes(prover, part->right, whole->right);
    default:
        return includes(prover, whole->left, part->left) &&
               (!whole->right || includes(prover, whole->right, part->right));
    }
}

static bool includes_by_form(Prover *prover, const Node *whole, const Node *part)
{
    if (part->kind == NODE_EMPTY)
        return true;
    if (part->kind == NODE_UNION)
        return includes(prover, whole, part->left) && includes(prover, whole, part->right);
    if (whole->kind == NODE_INTERSECTION)
        return includes(prover, whole->left, part) && includes(prover, whole->right, part);
    if (whole->kind == part->kind && includes_by_operands(prover, whole, part))
        return true;
    if ((whole->kind == NODE_UNION || whole->kind == NODE_CLOSURE) &&
        (includes(prover, whole->left, part) ||
         (whole->kind == NODE_UNION && includes(prover, whole->right, part))))
        return true;
    switch (part->kind) {
    case NODE_INTERSECTION:
        return includes(prover, whole, part->left) || includes(prover, whole, part->right);
    case NODE_DIFFERENCE:
        return includes(prover, whole, part->left);
    case NODE_CLOSURE:
        return whole->kind == NODE_CLOSURE && includes(prover, whole, part->left);
    case NODE_SEQUENCE:
        return (part->left->kind == NODE_IDENTITY && includes(prover, whole, part->right)) ||
               (part->right->kind == NODE_IDENTITY && includes(prover, whole, part->left)) ||
               (whole->kind == NODE_CLOSURE && includes(prover, whole, part->left) &&
                includes(prover, whole, part->right));
    default:
        return false;
    }
}

/* A question comes up again while it is open only through two recursive names, which are unfolded
 * together. Taking it as true there is an induction over the rounds of their least solutions. */
static bool includes(Prover *prover, const Node *whole, const Node *part)
{
    if (whole == part)
        return true;
    if (g_hash_table_contains(row_of(prover->refuted, whole), part))
        return false;
    if (!g_hash_table_add(row_of(prover->included, whole), (Node *)part) ||
        includes_by_form(prover, whole, part))
        return true;
    g_hash_table_add(row_of(prover->refuted, whole), (Node *)part);
    prover->has_retracted |= whole->cycle_end > 0 && part->cycle_end > 0;
    return false;
}

static bool is_shown_to_include(const Node *whole, const Node *part)
{
    g_autoptr(GHashTable) included = table_new();
    g_autoptr(GHashTable) refuted = table_new();
    Prover prover = {included, refuted};
    bool holds = whole->is_set == part->is_set;
    for (prover.has_retracted = true; holds && prover.has_retracted;) {
        prover.has_retracted = false;
        g_hash_table_remove_all(included);
        holds = includes(&prover, whole, part);
    }
    return holds;
}

/* Whether `conclusion` holds wherever `premise` does. */
static bool implies(const Check *premise, const Check *conclusion)
{
    if (premise->is_negated != conclusion->is_negated)
        return false;
    const Check *stronger = premise->is_negated ? conclusion : premise;
    const Check *weaker = premise->is_negated ? premise : conclusion;
    return (stronger->kind == weaker->kind || stronger->kind == CHECK_EMPTY ||
            (stronger->kind == CHECK_ACYCLIC && weaker->kind == CHECK_IRREFLEXIVE)) &&
           is_shown_to_include(stronger->node, weaker->node);
}

static bool share_executions(const Model *model, const Model *other)
{
    return model->has_partial_coherence == other->has_partial_coherence;
}

void implied_axioms(const Model *model, const Model *other, bool *is_implied)
{
    for (unsigned i = 0; i < other->axiom_count; i++) {
        is_implied[i] = false;
        for (unsigned j = 0; share_executions(model, other) && j < model->axiom_count; j++)
            is_implied[i] = is_implied[i] || implies(&model->axioms[j], &other->axioms[i]);
    }
}

bool races_are_implied(const Model *model, const Model *other)
{
    for (const Check *flag = model->flags; flag < model->flags + model->flag_count; flag++) {
        bool is_implied = !flag->is_race;
        for (unsigned i = 0; share_executions(model, other) && i < other->flag_count; i++)
            is_implied = is_implied || (other->flags[i].is_race && implies(flag, &other->flags[i]));
        if (!is_implied)
            return false;
    }
    return true;
}
