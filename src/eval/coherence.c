#include "eval/coherence.h"

typedef bool (*Form)(const Node *node);

/* The unions of a model may share parts, so a deep search through them could take very long. */
enum { DEEPEST_UNION = 8 };

static bool is_primitive(const Node *node, Primitive primitive)
{
    return node->kind == NODE_PRIMITIVE && node->primitive == primitive;
}

static bool is_rf(const Node *node)
{
    return is_primitive(node, PRIMITIVE_RF);
}

static bool is_co(const Node *node)
{
    return is_primitive(node, PRIMITIVE_CO);
}

static bool is_fr(const Node *node)
{
    return node->kind == NODE_SEQUENCE && node->left->kind == NODE_INVERSE &&
           is_rf(node->left->left) && is_co(node->right);
}

/* The other operand, if the node is an intersection with the primitive. */
static const Node *met_with(const Node *node, Primitive primitive)
{
    if (node->kind != NODE_INTERSECTION)
        return NULL;
    return is_primitive(node->left, primitive)    ? node->right
           : is_primitive(node->right, primitive) ? node->left
                                                  : NULL;
}

static bool is_po_loc(const Node *node)
{
    const Node *other = met_with(node, PRIMITIVE_PO);
    return other && is_primitive(other, PRIMITIVE_LOC);
}

static bool is_external(const Node *node, Form form)
{
    return node->kind == NODE_DIFFERENCE && form(node->left) &&
           is_primitive(node->right, PRIMITIVE_INT);
}

static bool includes(const Node *node, Form form, unsigned depth)
{
    if (node->kind != NODE_UNION)
        return form(node);
    return depth > 0 &&
           (includes(node->left, form, depth - 1) || includes(node->right, form, depth - 1));
}

static bool is_coherence(const Check *axiom)
{
    static const Form parts[] = {is_po_loc, is_rf, is_co, is_fr};
    bool is_it = axiom->kind == CHECK_ACYCLIC && !axiom->is_negated;
    for (size_t i = 0; is_it && i < G_N_ELEMENTS(parts); i++)
        is_it = includes(axiom->node, parts[i], DEEPEST_UNION);
    return is_it;
}

static bool is_atomicity(const Check *axiom)
{
    const Node *between = met_with(axiom->node, PRIMITIVE_RMW);
    return axiom->kind == CHECK_EMPTY && !axiom->is_negated && between &&
           between->kind == NODE_SEQUENCE && is_external(between->left, is_fr) &&
           is_external(between->right, is_co);
}

static bool has_axiom(const Model *model, bool (*is_it)(const Check *axiom))
{
    for (unsigned i = 0; i < model->axiom_count; i++) {
        if (is_it(&model->axioms[i]))
            return true;
    }
    return false;
}

/* The pairs of the primitive that are always in loc, and whose events have one reach each. */
static const EventPair *list_pairs(Arena *arena, const Graph *graph, Primitive primitive,
                                   unsigned *count)
{
    Matrix pairs = matrix_new(arena, graph->event_count);
    matrix_intersection(pairs, graph->primitives[primitive].always,
                        graph->primitives[PRIMITIVE_LOC].always);
    if (matrix_is_empty(pairs))
        return NULL;
    EventPair *list = ARENA_NEW(arena, EventPair, matrix_count(pairs));
    for (unsigned from = 0; from < graph->event_count; from++) {
        FOR_EACH_MEMBER (to, matrix_row(pairs, from)) {
            if (graph->events[from].reach_count == 1 && graph->events[to].reach_count == 1)
                list[(*count)++] = (EventPair){from, to};
        }
    }
    return list;
}

/* Both rules reason that what is not before a write in co is after it, so co must be total. */
Coherence coherence_new(Arena *arena, const Model *model, const Graph *graph)
{
    Coherence coherence = {0};
    if (model->has_partial_coherence || !has_axiom(model, is_coherence))
        return coherence;
    coherence.ordered = list_pairs(arena, graph, PRIMITIVE_PO, &coherence.ordered_count);
    if (has_axiom(model, is_atomicity))
        coherence.atomic = list_pairs(arena, graph, PRIMITIVE_RMW, &coherence.atomic_count);
    return coherence;
}

/* The axioms speak only of events that happen, and co takes no edge for a write that may move. */
static bool is_in_place(const Candidate *candidate, unsigned write)
{
    return set_has(candidate->executed.at[LOWER], write) &&
           candidate->graph->events[write].reach_count == 1;
}

/* A write itself, or a read's source; or NO_EVENT if that is not yet certain. */
static unsigned write_of(const Candidate *candidate, const unsigned *sources, unsigned event)
{
    if (!set_has(candidate->executed.at[LOWER], event))
        return NO_EVENT;
    if (candidate->graph->events[event].kind == EVENT_WRITE)
        return event;
    return sources[event] != NO_EVENT && is_in_place(candidate, sources[event]) ? sources[event]
                                                                                : NO_EVENT;
}

/* Most edges are there already, from an earlier decision. */
static bool require(Interval co, unsigned from, unsigned to)
{
    return matrix_has(co.at[LOWER], from, to) || order_include(co, from, to);
}

/* If the later event's write came first in co, then later -> earlier's write -> earlier -> later
 * would be a cycle of co or fr, rf, and po-loc. A read of a later write is a cycle too. */
static bool follow_program_order(const Candidate *candidate, const unsigned *sources,
                                 EventPair pair)
{
    unsigned first = write_of(candidate, sources, pair.from);
    unsigned second = first == NO_EVENT ? NO_EVENT : write_of(candidate, sources, pair.to);
    if (second == NO_EVENT)
        return true;
    return first == second ? second != pair.to : require(candidate->co, first, second);
}

/* No other thread's write comes between the source and the write: one that is after the source is
 * after the write, and one that is before the write is before the source. */
static bool keep_atomic(const Candidate *candidate, const unsigned *sources, EventPair pair)
{
    const Graph *graph = candidate->graph;
    unsigned source = write_of(candidate, sources, pair.from);
    unsigned write = pair.to;
    if (source == NO_EVENT || !is_in_place(candidate, write))
        return true;
    Interval co = candidate->co;
    FOR_EACH_MEMBER (other, graph->locations[graph->events[write].reaches->location].writes) {
        if (other == source || graph->events[other].thread == graph->events[write].thread ||
            !is_in_place(candidate, other))
            continue;
        if (matrix_has(co.at[LOWER], source, other) && !require(co, write, other))
            return false;
        if (matrix_has(co.at[LOWER], other, write) && !require(co, other, source))
            return false;
    }
    return true;
}

bool coherence_propagate(const Coherence *coherence, const Candidate *candidate,
                         const unsigned *sources)
{
    for (unsigned i = 0; i < coherence->ordered_count; i++) {
        if (!follow_program_order(candidate, sources, coherence->ordered[i]))
            return false;
    }
    for (unsigned i = 0; i < coherence->atomic_count; i++) {
        if (!keep_atomic(candidate, sources, coherence->atomic[i]))
            return false;
    }
    return true;
}
