#include "check/weakened.h"

bool events_repeat(const Event *one, const Event *other)
{
    return one->instr && one->instr == other->instr && one->thread == other->thread &&
           one->kind == other->kind && one->instance != other->instance &&
           (one->reach_count != 1 || other->reach_count != 1 ||
            one->reaches->location == other->reaches->location);
}

struct Weakened {
    Arena *arena;
    Graph *graph;
    Event *original_events;
    Model model;
    GPtrArray *nodes;
    GArray *axioms;
};

/* Shared by the runs of one instruction in a loop. No model can spell its name. */
static Tag tag_of_event(const Graph *graph, unsigned index)
{
    const Event *event = &graph->events[index];
    const Event *first = graph->events;
    while (first < event && !events_repeat(first, event))
        first++;
    g_autofree char *name = g_strdup_printf("event %td", first - graph->events);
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
        tags[event->tag_count++] = (GuardedTag){tag_of_event(graph, index), TERM_TRUE};
        event->tags = tags;
    }
    return events;
}

/* New nodes stand only under checks that forbid, with no difference in between. The same was true
 * of the old nodes that they use, so the polarity that those have is still enough. */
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
    bool is_set = kind == NODE_DOMAIN || (kind == NODE_INTERSECTION && left->is_set);
    return add_node(weakened, (Node){.kind = kind, .is_set = is_set, .left = left, .right = right});
}

static const Node *runs_of(Weakened *weakened, unsigned event)
{
    return add_node(
        weakened,
        (Node){.kind = NODE_TAG, .is_set = true, .tag = tag_of_event(weakened->graph, event)});
}

static const Node *stay_at(Weakened *weakened, unsigned event)
{
    return combine(weakened, NODE_IDENTITY, runs_of(weakened, event), NULL);
}

static const Node *primitive(Weakened *weakened, Primitive which)
{
    return add_node(weakened, (Node){.kind = NODE_PRIMITIVE, .primitive = which});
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

void weakened_order_each_location(Weakened *weakened)
{
    const Node *rf = primitive(weakened, PRIMITIVE_RF);
    const Node *co = primitive(weakened, PRIMITIVE_CO);
    const Node *fr =
        combine(weakened, NODE_SEQUENCE, combine(weakened, NODE_INVERSE, rf, NULL), co);
    const Node *po = primitive(weakened, PRIMITIVE_PO);
    const Node *po_loc =
        combine(weakened, NODE_INTERSECTION, po, primitive(weakened, PRIMITIVE_LOC));
    const Node *all = combine(weakened, NODE_UNION, combine(weakened, NODE_UNION, rf, co), fr);
    all = combine(weakened, NODE_UNION, all, po_loc);
    weakened_keep(weakened, &(Check){.kind = CHECK_ACYCLIC, .node = all, .name = "each location"});
}

/* `path`, and then one step of `relation` to a run of `end`. */
static const Node *extend(Weakened *weakened, const Node *path, const Node *relation, unsigned end)
{
    return combine(weakened, NODE_SEQUENCE, combine(weakened, NODE_SEQUENCE, path, relation),
                   stay_at(weakened, end));
}

/* The pairs make sure that the axiom is broken, and the links that it is broken this way. */
void weakened_forbid(Weakened *weakened, const Violation *violation)
{
    const Check *axiom = violation->axiom;
    if (axiom->node->is_set) {
        const Node *members =
            combine(weakened, NODE_INTERSECTION, runs_of(weakened, violation->first), axiom->node);
        weakened_keep(weakened,
                      &(Check){.kind = CHECK_EMPTY, .node = members, .name = axiom->name});
        return;
    }
    const Node *start = stay_at(weakened, violation->first);
    const Node *by_links = start;
    for (const Link *link = violation->links; link < violation->links + violation->link_count;
         link++) {
        const Node *step = link->is_backward
                               ? combine(weakened, NODE_INVERSE, link->fact.node, NULL)
                               : link->fact.node;
        by_links = extend(weakened, by_links, step, link_end(link));
    }
    if (violation->first == violation->last)
        by_links = combine(weakened, NODE_INTERSECTION, by_links, start);

    const Node *by_pairs =
        combine(weakened, NODE_IDENTITY, combine(weakened, NODE_DOMAIN, by_links, NULL), NULL);
    for (unsigned index = 0; index < violation->pair_count; index++)
        by_pairs = extend(weakened, by_pairs, axiom->node, violation->pairs[index].to);
    CheckKind kind = axiom->kind == CHECK_EMPTY ? CHECK_EMPTY : CHECK_IRREFLEXIVE;
    weakened_keep(weakened, &(Check){.kind = kind, .node = by_pairs, .name = axiom->name});
}

const Model *weakened_model(Weakened *weakened)
{
    weakened->model.nodes = (const Node *const *)weakened->nodes->pdata;
    weakened->model.node_count = weakened->nodes->len;
    weakened->model.axioms = (const Check *)weakened->axioms->data;
    weakened->model.axiom_count = weakened->axioms->len;
    return &weakened->model;
}
