#include "synthesis/screen/traits.h"

#include "eval/bounds.h"

enum {
    ALL_TRAITS = 2 * TRAIT_EXACT - 1,
    /* Any subset of a relation has these too. */
    TRAITS_OF_SUBSETS = TRAIT_INTERNAL | TRAIT_FORWARD | TRAIT_AVOIDS_INITIAL | TRAIT_WITHIN_CO,
    /* A node has these only if all its operands do. */
    INHERITED_TRAITS = TRAIT_STATIC | TRAIT_EXACT,
};

bool node_is_primitive(const Node *node, Primitive primitive)
{
    return node->kind == NODE_PRIMITIVE && node->primitive == primitive;
}

static bool starts_at_source(const Node *node)
{
    return node->kind == NODE_SEQUENCE && node->left->kind == NODE_INVERSE &&
           node_is_primitive(node->left->left, PRIMITIVE_RF);
}

bool node_reads_before(const Node *node, const unsigned *traits)
{
    return starts_at_source(node) && traits[node->right->id] & TRAIT_WITHIN_CO;
}

bool node_shares_source(const Node *node)
{
    return starts_at_source(node) && node_is_primitive(node->right, PRIMITIVE_RF);
}

static bool is_communication(const Node *node, const unsigned *traits)
{
    return node_is_primitive(node, PRIMITIVE_RF) || node_is_primitive(node, PRIMITIVE_CO) ||
           node_reads_before(node, traits);
}

static bool communicates_in_thread(const Node *node, const unsigned *traits)
{
    return node->kind == NODE_INTERSECTION &&
           (node_is_primitive(node->left, PRIMITIVE_INT) ||
            node_is_primitive(node->right, PRIMITIVE_INT)) &&
           (is_communication(node->left, traits) || is_communication(node->right, traits));
}

bool node_communicates_twice_in_thread(const Node *node, const unsigned *traits)
{
    return node->kind == NODE_SEQUENCE && communicates_in_thread(node->left, traits) &&
           communicates_in_thread(node->right, traits);
}

static unsigned traits_of_leaf(const Node *node, PartKind part)
{
    unsigned settled = TRAIT_STATIC | TRAIT_CLOSED | TRAIT_EXACT;
    unsigned onward = TRAIT_FORWARD | TRAIT_AVOIDS_INITIAL;
    if (node->kind != NODE_PRIMITIVE)
        return node->kind == NODE_TAG ? settled : 0;
    switch (node->primitive) {
    case PRIMITIVE_RF:
        return onward | (part == PART_ANY ? 0 : TRAIT_CLOSED | TRAIT_EXACT);
    case PRIMITIVE_CO:
        return onward | TRAIT_WITHIN_CO | TRAIT_CLOSED | TRAIT_EXACT;
    case PRIMITIVE_SAME_INSTANCE:
        return settled | TRAIT_INTERNAL | TRAIT_FORWARD;
    case PRIMITIVE_RMW:
        return settled | TRAIT_INTERNAL | onward;
    default:
        return node->primitive == PRIMITIVE_PO ||
                       (node->primitive >= PRIMITIVE_ADDR && node->primitive <= PRIMITIVE_SDEP)
                   ? settled | onward
                   : settled;
    }
}

static bool is_write_filter(const Node *node)
{
    return node->kind == NODE_IDENTITY && node_is_primitive(node->left, PRIMITIVE_WRITES);
}

/* r; [W]; s, however it is bracketed. */
static bool passes_through_write(const Node *node)
{
    return node->kind == NODE_SEQUENCE &&
           ((node->left->kind == NODE_SEQUENCE && is_write_filter(node->left->right)) ||
            (node->right->kind == NODE_SEQUENCE && is_write_filter(node->right->left)));
}

static unsigned traits_of_sequence(const Node *node, unsigned left, unsigned right, PartKind part)
{
    bool has_middle =
        part == PART_COMPONENT || (part == PART_WITH_WRITES && passes_through_write(node));
    unsigned own = left & right & (TRAIT_INTERNAL | TRAIT_FORWARD);
    if (right & TRAIT_AVOIDS_INITIAL || (left & TRAIT_AVOIDS_INITIAL && right & TRAIT_FORWARD))
        own |= TRAIT_AVOIDS_INITIAL;
    if ((left | right) & TRAIT_INTERNAL || (own & TRAIT_FORWARD && has_middle))
        own |= TRAIT_CLOSED;
    return own | ((left | right) & TRAIT_EMPTY);
}

static unsigned traits_of_operator(const Node *node, unsigned left, unsigned right, PartKind part)
{
    switch (node->kind) {
    case NODE_UNION:
    case NODE_RECURSIVE:
        return TRAIT_CLOSED | (left & right & (TRAIT_EMPTY | TRAITS_OF_SUBSETS));
    case NODE_INTERSECTION:
        return TRAIT_CLOSED | ((left | right) & (TRAIT_EMPTY | TRAITS_OF_SUBSETS));
    case NODE_DIFFERENCE:
        return TRAIT_CLOSED | (left & (TRAIT_EMPTY | TRAITS_OF_SUBSETS));
    case NODE_SEQUENCE:
    case NODE_CLOSURE:
        return traits_of_sequence(node, left, right, part);
    case NODE_PRODUCT:
        return TRAIT_CLOSED | ((left | right) & TRAIT_EMPTY);
    case NODE_INVERSE:
        return TRAIT_CLOSED | (left & TRAIT_EMPTY) |
               (left & TRAIT_INTERNAL ? left & TRAITS_OF_SUBSETS & ~(unsigned)TRAIT_WITHIN_CO : 0);
    case NODE_IDENTITY:
        return TRAIT_CLOSED | (left & TRAIT_EMPTY) | TRAIT_INTERNAL | TRAIT_FORWARD;
    default:
        return (left & TRAIT_EMPTY) | (left & TRAIT_INTERNAL ? TRAIT_CLOSED : 0);
    }
}

static unsigned traits_of_node(const Node *node, const unsigned *traits, PartKind part)
{
    if (node_is_leaf(node))
        return traits_of_leaf(node, part);
    unsigned left = traits[node->left->id];
    unsigned right = node->right ? traits[node->right->id] : left;
    unsigned own = traits_of_operator(node, left, right, part) | (left & right & INHERITED_TRAITS);
    unsigned with_sources = part == PART_ANY ? 0 : TRAIT_CLOSED;
    if (own & TRAIT_EMPTY)
        return ALL_TRAITS;
    if (node_reads_before(node, traits))
        own = TRAIT_FORWARD | TRAIT_AVOIDS_INITIAL | with_sources |
              (node_is_primitive(node->right, PRIMITIVE_CO) ? TRAIT_EXACT : 0);
    else if (node_shares_source(node))
        own = TRAIT_AVOIDS_INITIAL | with_sources | TRAIT_EXACT;
    return own & TRAIT_CLOSED ? own : own & ~(unsigned)TRAIT_EXACT;
}

/* A recursive definition starts from the empty relation, which has every trait, so it has those
 * that each round keeps. */
unsigned *traits_of(const Model *model, const bool *is_absent, PartKind part)
{
    unsigned *traits = g_new(unsigned, model->node_count);
    for (unsigned id = 0; id < model->node_count; id++)
        traits[id] = ALL_TRAITS;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (unsigned id = 0; id < model->node_count; id++) {
            unsigned kept =
                traits[id] &
                (is_absent[id] ? ALL_TRAITS : traits_of_node(model->nodes[id], traits, part));
            has_changed |= kept != traits[id];
            traits[id] = kept;
        }
    }
    for (unsigned id = 0; id < model->node_count; id++) {
        /* A cycle is solved as a whole, which needs its nodes to be alike in these. */
        if (model->nodes[id]->cycle_end > 0 && !(traits[id] & TRAIT_EMPTY))
            traits[id] &= ~(unsigned)INHERITED_TRAITS;
    }
    return traits;
}

bool axiom_lies_in_component(const Check *axiom, const unsigned *traits)
{
    unsigned needed =
        TRAIT_AVOIDS_INITIAL | (axiom->kind == CHECK_EMPTY ? TRAIT_INTERNAL : TRAIT_FORWARD);
    return !axiom->is_negated && (traits[axiom->node->id] & needed) == needed;
}
