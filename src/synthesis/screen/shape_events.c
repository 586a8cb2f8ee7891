#include "synthesis/screen/shape_events.h"

#include <string.h>

/* The variables of a step: the digits of its piece; its links from each earlier step; and if it
 * starts a thread, the scopes that this shares with each earlier one. */
enum {
    PIECE_DIGITS = 6,
    FIRST_LINK = PIECE_DIGITS,
    FIRST_LEVEL = FIRST_LINK + LINK_KIND_COUNT * MAX_EXAMPLE_STEPS,
    STEP_VARIABLES = FIRST_LEVEL + SCOPE_COUNT * MAX_EXAMPLE_STEPS,
};

#define NOT_YET UINT32_MAX

void shape_events_init(ShapeEvents *events, BddTable *table, const ProgramSpace *space,
                       const Forms *forms, SideKind side)
{
    *events = (ShapeEvents){table, space, forms, side,
                            g_new0(Bdd *, (size_t)MAX_EXAMPLE_STEPS * forms->event_counts[side])};
}

void shape_events_clear(ShapeEvents *events)
{
    for (unsigned i = 0;
         events->members && i < MAX_EXAMPLE_STEPS * events->forms->event_counts[events->side]; i++)
        g_free(events->members[i]);
    g_free(events->members);
}

/* A digit that would lead past the last piece is ignored. */
static Bdd is_among(BddTable *table, unsigned step, PieceSet pieces, unsigned count,
                    unsigned digits)
{
    PieceSet all = ~(PieceSet)0 >> (MAX_PIECES - count);
    if ((pieces & all) == 0 || (pieces & all) == all)
        return pieces & 1;
    unsigned half = 1U << --digits;
    if (count <= half)
        return is_among(table, step, pieces, count, digits);
    Bdd digit = bdd_variable(table, step * STEP_VARIABLES + PIECE_DIGITS - 1 - digits);
    return bdd_or(
        table, bdd_and_not(table, is_among(table, step, pieces, half, digits), digit),
        bdd_and(table, is_among(table, step, pieces >> half, count - half, digits), digit));
}

Bdd shape_step_is_among(BddTable *table, const Shape *shape, unsigned step, PieceSet pieces)
{
    return is_among(table, step, pieces, shape->steps[step].form->piece_count, PIECE_DIGITS);
}

bool shape_events_place(ShapeEvents *events, const Shape *shape)
{
    events->shape = shape;
    events->count = 0;
    for (unsigned step = 0; step < shape->step_count; step++) {
        const Form *form = shape->steps[step].form;
        const FormEvent *own = form->events[events->side];
        if (events->count + form->event_counts[events->side] > MAX_SHAPE_EVENTS)
            return false;
        for (; own < form->events[events->side] + form->event_counts[events->side]; own++)
            events->events[events->count++] =
                (ShapeEvent){own, step,
                             own->vertex == NO_VERTEX
                                 ? NULL
                                 : &shape->vertices[shape->steps[step].first_vertex + own->vertex],
                             shape_step_is_among(events->table, shape, step, own->pieces)};
    }
    return true;
}

static const ActionList *list_of(const ShapeEvents *events, const Form *form, unsigned piece)
{
    return &form->pieces[piece].skeleton->sides[events->side];
}

/* This follows unknown_events.c. */
static PieceSet members_of(const ShapeEvents *events, const Form *form, const FormEvent *event,
                           const Node *set)
{
    if (set->kind == NODE_PRIMITIVE)
        return primitive_holds_event(set->primitive, event->kind, false) ? event->pieces : 0;
    PieceSet members = 0;
    for (unsigned piece = 0; piece < form->piece_count; piece++) {
        const Action *action = event->actions[piece];
        if (!action)
            continue;
        MemoryKind memory = form->pieces[piece].skeleton->memories[action->location];
        if (action_has_tag(action, set->tag) ||
            (action->kind != EVENT_FENCE &&
             tags_have_tag(&events->space->object_tags[events->side][memory], set->tag)))
            members |= (PieceSet)1 << piece;
    }
    return members;
}

/* An initial write has a tag only if some access does. */
bool shape_events_lack(const ShapeEvents *events, const Node *leaf)
{
    if (leaf->kind == NODE_PRIMITIVE)
        return leaf->primitive == PRIMITIVE_SAME_ACCESS || leaf->primitive > PRIMITIVE_SDEP;
    bool is_lacking = leaf->kind == NODE_EMPTY || leaf->kind == NODE_TAG;
    for (unsigned i = 0; leaf->kind == NODE_TAG && i < events->forms->count; i++) {
        const Form *form = events->forms->forms[i];
        for (unsigned j = 0; j < form->event_counts[events->side]; j++)
            is_lacking &= !members_of(events, form, &form->events[events->side][j], leaf);
    }
    return is_lacking;
}

static void add_set(ShapeEvents *events, const Node *set, BddMatrix *result)
{
    for (unsigned i = 0; i < events->count; i++) {
        const ShapeEvent *event = &events->events[i];
        Bdd **known = &events->members[event->own->number * MAX_EXAMPLE_STEPS + event->step];
        size_t bytes = events->space->models[events->side]->node_count * sizeof(Bdd);
        if (!*known)
            *known = memset(g_malloc(bytes), UINT8_MAX, bytes);
        if ((*known)[set->id] == NOT_YET)
            (*known)[set->id] = shape_step_is_among(
                events->table, events->shape, event->step,
                members_of(events, events->shape->steps[event->step].form, event->own, set));
        bdd_matrix_add(events->table, result, 0, i, (*known)[set->id]);
    }
}

static void add_edge(const ShapeEvents *events, BddMatrix *result, unsigned from, unsigned to,
                     Bdd when)
{
    if (when != BDD_FALSE)
        bdd_matrix_add(events->table, result, from, to,
                       bdd_and(events->table, when,
                               bdd_and(events->table, events->events[from].exists,
                                       events->events[to].exists)));
}

static unsigned thread_of(const ShapeEvents *events, unsigned event)
{
    return events->shape->steps[events->events[event].step].thread;
}

/* Each pair of threads is placed by itself, which takes in more than the true scope trees. */
static Bdd share_scope(const ShapeEvents *events, unsigned one, unsigned other, Scope scope)
{
    Bdd shares = one == other;
    for (Scope level = SCOPE_WAVEFRONT; level <= scope && one != other; level++) {
        if (events->space->levels & 1U << level)
            shares =
                bdd_or(events->table, shares,
                       bdd_variable(events->table, MAX(one, other) * STEP_VARIABLES + FIRST_LEVEL +
                                                       MIN(one, other) * SCOPE_COUNT + level));
    }
    return shares;
}

static Bdd are_linked(const ShapeEvents *events, Primitive primitive, const ShapeEvent *from,
                      const ShapeEvent *to)
{
    Bdd any = BDD_FALSE;
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++) {
        if (!(events->space->links & 1U << kind) ||
            !link_gives_edge(kind, primitive, to->own->kind))
            continue;
        for (unsigned step = kind == LINK_CTRL ? from->step + 1 : to->step; step <= to->step;
             step++)
            any = bdd_or(events->table, any,
                         bdd_variable(events->table, step * STEP_VARIABLES + FIRST_LINK +
                                                         from->step * LINK_KIND_COUNT + kind));
    }
    return any;
}

/* rmw, same-instance and the dependencies, from one event to the others of its thread. */
static void add_edges_of_actions(const ShapeEvents *events, Primitive primitive, unsigned from,
                                 BddMatrix *result)
{
    const ShapeEvent *one = &events->events[from];
    const Form *form = events->shape->steps[one->step].form;
    PieceSet leading_out = 0;
    PieceSet showing = 0;
    for (unsigned piece = 0; piece < form->piece_count; piece++) {
        const Action *action = one->own->actions[piece];
        leading_out |=
            (PieceSet)(action && action_leads_out(list_of(events, form, piece), action, primitive))
            << piece;
        showing |= (PieceSet)(action && action->shows && events->space->links) << piece;
    }
    Bdd leads_out = shape_step_is_among(events->table, events->shape, one->step, leading_out);
    Bdd shows = shape_step_is_among(events->table, events->shape, one->step, showing);
    for (unsigned to = 0; to < events->count; to++) {
        const ShapeEvent *other = &events->events[to];
        PieceSet related =
            from == to && primitive == PRIMITIVE_SAME_INSTANCE ? one->own->pieces : 0;
        for (unsigned piece = 0;
             other->step == one->step && from != to && piece < form->piece_count; piece++) {
            if (one->own->actions[piece] && other->own->actions[piece] &&
                actions_are_related(list_of(events, form, piece), one->own->actions[piece],
                                    other->own->actions[piece], primitive))
                related |= (PieceSet)1 << piece;
        }
        if (related)
            add_edge(events, result, from, to,
                     shape_step_is_among(events->table, events->shape, one->step, related));
        if ((leading_out | showing) && other->step > one->step &&
            thread_of(events, from) == thread_of(events, to))
            add_edge(
                events, result, from, to,
                bdd_or(events->table, leads_out,
                       bdd_and(events->table, shows, are_linked(events, primitive, one, other))));
    }
}

static bool share_location(const ShapeEvent *one, const ShapeEvent *other)
{
    return one->vertex && other->vertex && one->vertex->location == other->vertex->location;
}

static unsigned source_of(const ShapeEvents *events, const ShapeEvent *read)
{
    return events->side == SIDE_TARGET ? shape_origin(events->shape, read->vertex)
                                       : read->vertex->source;
}

static Bdd relate(const ShapeEvents *events, Primitive primitive, unsigned from, unsigned to)
{
    const ShapeEvent *one = &events->events[from];
    const ShapeEvent *other = &events->events[to];
    switch (primitive) {
    case PRIMITIVE_PO:
        return from < to && thread_of(events, from) == thread_of(events, to);
    case PRIMITIVE_RF:
        return one->own->kind == EVENT_WRITE && other->own->kind == EVENT_READ &&
               share_location(one, other) && one->vertex->rank == source_of(events, other);
    case PRIMITIVE_CO:
        return one->own->kind == EVENT_WRITE && other->own->kind == EVENT_WRITE &&
               share_location(one, other) && one->vertex->rank < other->vertex->rank;
    case PRIMITIVE_LOC:
    case PRIMITIVE_VLOC:
        return share_location(one, other);
    case PRIMITIVE_INT:
        return thread_of(events, from) == thread_of(events, to);
    default:
        return share_scope(events, thread_of(events, from), thread_of(events, to),
                           SCOPE_WAVEFRONT + (primitive - PRIMITIVE_SAME_WAVEFRONT));
    }
}

void shape_events_add_leaf(ShapeEvents *events, const Node *leaf, BddMatrix *result)
{
    if (leaf->is_set) {
        add_set(events, leaf, result);
        return;
    }
    bool is_of_actions =
        leaf->primitive >= PRIMITIVE_RMW || leaf->primitive == PRIMITIVE_SAME_INSTANCE;
    for (unsigned from = 0; from < events->count; from++) {
        if (is_of_actions)
            add_edges_of_actions(events, leaf->primitive, from, result);
        for (unsigned to = 0; !is_of_actions && to < events->count; to++)
            add_edge(events, result, from, to, relate(events, leaf->primitive, from, to));
    }
}

void shape_events_add_from_read(const ShapeEvents *events, BddMatrix *result)
{
    for (unsigned from = 0; from < events->count; from++) {
        const ShapeEvent *read = &events->events[from];
        for (unsigned to = 0; read->own->kind == EVENT_READ && to < events->count; to++) {
            const ShapeEvent *write = &events->events[to];
            add_edge(events, result, from, to,
                     write->own->kind == EVENT_WRITE && share_location(read, write) &&
                         read->vertex->source < write->vertex->rank);
        }
    }
}

/* Two reads from before a component have one source, or else the later source would lie on a path
 * from the one read to the other. */
void shape_events_add_shared_sources(const ShapeEvents *events, BddMatrix *result)
{
    for (unsigned from = 0; from < events->count; from++) {
        const ShapeEvent *one = &events->events[from];
        for (unsigned to = 0; one->own->kind == EVENT_READ && to < events->count; to++) {
            const ShapeEvent *other = &events->events[to];
            add_edge(events, result, from, to,
                     other->own->kind == EVENT_READ && share_location(one, other) &&
                         source_of(events, one) == source_of(events, other) &&
                         one->vertex->source != UNKNOWN_SOURCE);
        }
    }
}
