#include "synthesis/unknown_events.h"

static const ActionList *list_of(const UnknownEvents *events, unsigned step, unsigned option)
{
    return &events->program->steps[step].options[option]->sides[events->side];
}

/* An event has one operand, whichever option its step is. */
static unsigned kind_of(const Action *action)
{
    return action->kind + EVENT_KINDS * (action->kind == EVENT_FENCE ? 0 : action->location);
}

static void add_kinds(GArray *row, const ActionList *list)
{
    unsigned kinds[MAX_ACTIONS];
    for (unsigned i = 0; i < list->count; i++)
        kinds[i] = kind_of(&list->actions[i]);
    row_of_events_extend(row, kinds, list->count);
}

static void add_events_of_step(const UnknownEvents *events, unsigned index, GArray *all)
{
    const UnknownProgram *program = events->program;
    const UnknownStep *step = &program->steps[index];
    g_autoptr(GArray) kinds = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned length = MAX_ACTIONS; length > 0; length--) {
        for (unsigned option = 0; option < step->option_count; option++) {
            if (list_of(events, index, option)->count == length)
                add_kinds(kinds, list_of(events, index, option));
        }
    }
    g_autofree unsigned *taken = g_new0(unsigned, step->option_count);
    g_autofree bool *is_present = g_new(bool, step->option_count);
    for (unsigned i = 0; i < kinds->len; i++) {
        unsigned kind = g_array_index(kinds, unsigned, i);
        UnknownEvent event = {
            kind % EVENT_KINDS, false, index, step->first_operand + kind / EVENT_KINDS,
            .actions = ARENA_NEW(program->arena, const Action *, step->option_count)};
        for (unsigned option = 0; option < step->option_count; option++) {
            const ActionList *list = list_of(events, index, option);
            const Action *next = &list->actions[taken[option]];
            is_present[option] = taken[option] < list->count && kind_of(next) == kind;
            if (!is_present[option])
                continue;
            taken[option]++;
            event.actions[option] = next;
        }
        event.exists = unknown_step_is_among(program, index, is_present);
        g_array_append_val(all, event);
    }
}

UnknownEvents unknown_events_of(const UnknownProgram *program, SideKind side)
{
    Solver *solver = program->solver;
    UnknownEvents events = {program, side};
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(UnknownEvent));
    for (unsigned step = 0; step < program->step_count; step++)
        add_events_of_step(&events, step, all);
    events.first_initial = all->len;
    for (unsigned operand = 0; operand < program->operand_count; operand++) {
        UnknownEvent event = {EVENT_WRITE, true, 0, operand, program->same[operand][operand]};
        for (unsigned earlier = 0; earlier < operand; earlier++)
            event.exists = solver_and(solver, event.exists,
                                      solver_not(solver, program->same[earlier][operand]));
        g_array_append_val(all, event);
    }
    events.count = all->len;
    events.events = ARENA_NEW(program->arena, UnknownEvent, all->len);
    for (unsigned i = 0; i < all->len; i++)
        events.events[i] = g_array_index(all, UnknownEvent, i);
    return events;
}

Formula unknown_events_test(const UnknownEvents *events, unsigned from, unsigned to,
                            ActionTest *test, unsigned what)
{
    const UnknownEvent *one = &events->events[from];
    const UnknownEvent *other = &events->events[to];
    unsigned count = events->program->steps[other->step].option_count;
    g_autofree bool *passes = g_new(bool, count);
    bool always = true;
    for (unsigned option = 0; option < count; option++) {
        passes[option] = one->actions[option] && other->actions[option] &&
                         test(list_of(events, other->step, option), one->actions[option],
                              other->actions[option], what);
        always &= passes[option] || !other->actions[option];
    }
    return always ? events->program->solver->yes
                  : unknown_step_is_among(events->program, other->step, passes);
}

static bool has_origin(const ActionList *list, const Action *same G_GNUC_UNUSED,
                       const Action *action, unsigned unused G_GNUC_UNUSED)
{
    return actions_are_related(list, &list->actions[action->origin], action, PRIMITIVE_SDEP);
}

Formula unknown_events_writes_back(const UnknownEvents *events, unsigned event)
{
    return unknown_events_test(events, event, event, has_origin, 0);
}

static bool has_tag(const ActionList *list G_GNUC_UNUSED, const Action *same G_GNUC_UNUSED,
                    const Action *action, Tag tag)
{
    return action_has_tag(action, tag);
}

static bool leads_out(const ActionList *list, const Action *same G_GNUC_UNUSED,
                      const Action *action, unsigned primitive)
{
    return action_leads_out(list, action, primitive);
}

static bool are_related(const ActionList *list, const Action *one, const Action *other,
                        unsigned primitive)
{
    return actions_are_related(list, one, other, primitive);
}

Formula unknown_events_within_step(const UnknownEvents *events, Primitive primitive, unsigned from,
                                   unsigned to)
{
    if (primitive == PRIMITIVE_PO)
        return from < to ? events->program->solver->yes : events->program->solver->no;
    return unknown_events_test(events, from, to, are_related, primitive);
}

static bool shows_value(const ActionList *list G_GNUC_UNUSED, const Action *same G_GNUC_UNUSED,
                        const Action *action, unsigned unused G_GNUC_UNUSED)
{
    return action->shows != 0;
}

Formula unknown_events_shows(const UnknownEvents *events, unsigned event)
{
    return unknown_events_test(events, event, event, shows_value, 0);
}

static Formula relate_across_steps(const UnknownEvents *events, Primitive primitive, unsigned from,
                                   unsigned to)
{
    Solver *solver = events->program->solver;
    const UnknownEvent *one = &events->events[from];
    const UnknownEvent *other = &events->events[to];
    Formula po = events->program->po[one->step][other->step];
    if (primitive == PRIMITIVE_PO)
        return po;
    Formula edge = unknown_events_test(events, from, from, leads_out, primitive);
    if (primitive == PRIMITIVE_CTRL && events->side == events->program->space->allowing)
        edge = solver_or(
            solver, edge,
            solver_and(solver, events->program->is_guarded, unknown_events_shows(events, from)));
    edge = solver_and(solver, edge, po);
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++) {
        if (link_gives_edge(kind, primitive, other->kind))
            edge =
                solver_or(solver, edge,
                          solver_and(solver, events->program->links[kind][one->step][other->step],
                                     unknown_events_shows(events, from)));
    }
    return edge;
}

/* Given that both exist. This follows graph/relations.c. */
static Formula relate(const UnknownEvents *events, Primitive primitive, unsigned from, unsigned to)
{
    const UnknownProgram *program = events->program;
    const UnknownEvent *one = &events->events[from];
    const UnknownEvent *other = &events->events[to];
    Solver *solver = program->solver;
    if (primitive == PRIMITIVE_LOC || primitive == PRIMITIVE_VLOC) {
        if (one->kind == EVENT_FENCE || other->kind == EVENT_FENCE ||
            (one->is_initial && other->is_initial && from != to))
            return solver->no;
        return one->operand == other->operand ? solver->yes
                                              : program->same[one->operand][other->operand];
    }
    bool is_level = primitive >= PRIMITIVE_SAME_WAVEFRONT && primitive <= PRIMITIVE_SAME_AGENT;
    if (from == to)
        return is_level || primitive == PRIMITIVE_INT || primitive == PRIMITIVE_SAME_INSTANCE
                   ? solver->yes
                   : solver->no;
    if (one->is_initial || other->is_initial)
        return solver->no;
    if (is_level || primitive == PRIMITIVE_INT)
        return program->share[is_level ? SCOPE_WAVEFRONT + (primitive - PRIMITIVE_SAME_WAVEFRONT)
                                       : SCOPE_SINGLETHREAD][one->step][other->step];
    return (one->step == other->step ? unknown_events_within_step
                                     : relate_across_steps)(events, primitive, from, to);
}

/* Given that it exists. */
static Formula is_member(const UnknownEvents *events, const Node *node, unsigned index)
{
    const UnknownProgram *program = events->program;
    const UnknownEvent *event = &events->events[index];
    Solver *solver = program->solver;
    if (node->kind == NODE_PRIMITIVE)
        return primitive_holds_event(node->primitive, event->kind, event->is_initial) ? solver->yes
                                                                                      : solver->no;
    if (event->is_initial && node->tag == program->space->location_tag)
        return program->has_location_tag[event->operand];
    Formula has = event->is_initial ? solver->no
                                    : unknown_events_test(events, index, index, has_tag, node->tag);
    for (MemoryKind memory = 0; event->kind != EVENT_FENCE && memory < MEMORY_KIND_COUNT;
         memory++) {
        Formula is_local = program->is_local[event->operand];
        if (tags_have_tag(&program->space->object_tags[events->side][memory], node->tag))
            has = solver_or(solver, has,
                            memory == MEMORY_LOCAL ? is_local : solver_not(solver, is_local));
    }
    return has;
}

static Formula among_existing(const UnknownEvents *events, unsigned from, unsigned to, Formula edge)
{
    Solver *solver = events->program->solver;
    return solver_and(solver, edge,
                      solver_and(solver, events->events[MIN(from, to)].exists,
                                 events->events[MAX(from, to)].exists));
}

Formula unknown_events_loc(const UnknownEvents *events, unsigned one, unsigned other)
{
    return among_existing(events, one, other, relate(events, PRIMITIVE_LOC, one, other));
}

Formula unknown_events_leaf(const UnknownEvents *events, const Node *node, unsigned from,
                            unsigned to)
{
    return node->is_set
               ? among_existing(events, to, to, is_member(events, node, to))
               : among_existing(events, from, to, relate(events, node->primitive, from, to));
}
