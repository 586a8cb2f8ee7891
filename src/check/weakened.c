#include "check/weakened.h"

struct Weakened {
    Arena *arena;
    Graph *graph;
    Event *original_events;
    Model model;
    GPtrArray *nodes;
    GArray *axioms;
};

/* No model can spell this name. */
static Tag tag_of_event(unsigned event)
{
    g_autofree char *name = g_strdup_printf("event %u", event);
    return g_quark_from_string(name);
}

static Event *copy_with_own_tags(Arena *arena, const Graph *graph)
{
    Event *events = ARENA_NEW(arena, Event, graph->event_count);
    for (unsigned index = 0; index < graph->event_count; index++) {
        Event *event = &events[index];
        *event = graph->events[index];
        GuardedTag *tags = ARENA_NEW(arena, GuardedTag, event->tag_count + 1);
        for (unsigned tag = 0; tag < event->tag_count; tag++)
            tags[tag] = event->tags[tag];
        tags[event->tag_count++] = (GuardedTag){tag_of_event(index), TERM_TRUE};
        event->tags = tags;
    }
    return events;
}

/* New nodes stand only under `empty`, with no difference in between. The same was true of the old
 * nodes that they use, so the polarity that those have is still enough. */
static const Node *add_node(Weakened *weakened, Node contents)
{
    Node *node = ARENA_NEW(weakened->arena, Node, 1);
    *node = contents;
    node->id = weakened->nodes->len;
    node->polarity = POLARITY_FORBIDS;
    g_ptr_array_add(weakened->nodes, node);
    return node;
}

static const Node *combine(Weakened *weakened, NodeKind kind, const Node *left, const Node *right)
{
    bool is_set = kind == NODE_INTERSECTION && left->is_set;
    return add_node(weakened, (Node){.kind = kind, .is_set = is_set, .left = left, .right = right});
}

static const Node *only(Weakened *weakened, unsigned event)
{
    return add_node(weakened, (Node){.kind = NODE_TAG, .is_set = true, .tag = tag_of_event(event)});
}

Weakened *weakened_new(const Model *model, Graph *graph)
{
    Weakened *weakened = g_new(Weakened, 1);
    *weakened = (Weakened){arena_new(),       graph,
                           graph->events,     *model,
                           g_ptr_array_new(), g_array_new(false, false, sizeof(Check))};
    graph->events = copy_with_own_tags(weakened->arena, graph);
    for (unsigned id = 0; id < model->node_count; id++)
        g_ptr_array_add(weakened->nodes, (Node *)model->nodes[id]);
    weakened->model.flag_count = 0;
    return weakened;
}

void weakened_free(Weakened *weakened)
{
    if (!weakened)
        return;
    weakened->graph->events = weakened->original_events;
    g_array_unref(weakened->axioms);
    g_ptr_array_unref(weakened->nodes);
    arena_free(weakened->arena);
    g_free(weakened);
}

void weakened_keep(Weakened *weakened, const Check *axiom)
{
    g_array_append_val(weakened->axioms, *axiom);
}

/* A relation that has a pair just if `earlier`, which may be NULL, has one and the fact holds.
 * `end` is the event at which the pair of `earlier` ends. */
static const Node *conjoin(Weakened *weakened, const Node *earlier, unsigned *end, Fact fact)
{
    const Node *start = only(weakened, fact.from);
    const Node *pair = combine(weakened, NODE_PRODUCT, start, only(weakened, fact.to));
    const Node *holds = combine(weakened, NODE_INTERSECTION, pair, fact.node);
    if (earlier) {
        const Node *bridge = combine(weakened, NODE_PRODUCT, only(weakened, *end), start);
        holds = combine(weakened, NODE_SEQUENCE, combine(weakened, NODE_SEQUENCE, earlier, bridge),
                        holds);
    }
    *end = fact.to;
    return holds;
}

void weakened_forbid(Weakened *weakened, const Violation *violation)
{
    const Node *recurs = NULL;
    unsigned end = NO_EVENT;
    for (unsigned index = 0; index < violation->pair_count; index++)
        recurs = conjoin(weakened, recurs, &end, violation->pairs[index]);
    for (unsigned index = 0; index < violation->link_count; index++)
        recurs = conjoin(weakened, recurs, &end, violation->links[index].fact);
    if (!recurs) {
        recurs = combine(weakened, NODE_INTERSECTION, only(weakened, violation->first),
                         violation->axiom->node);
    }
    weakened_keep(weakened,
                  &(Check){.kind = CHECK_EMPTY, .node = recurs, .name = violation->axiom->name});
}

const Model *weakened_model(Weakened *weakened)
{
    weakened->model.nodes = (const Node *const *)weakened->nodes->pdata;
    weakened->model.node_count = weakened->nodes->len;
    weakened->model.axioms = (const Check *)weakened->axioms->data;
    weakened->model.axiom_count = weakened->axioms->len;
    return &weakened->model;
}
