/* Turns placed steps into events, and works out when each event has each tag. */
#include "graph/builder.h"

#include "base/limits.h"

#include <string.h>

enum { MAX_EVENT_TAGS = 96 };

typedef struct {
    GuardedTag tags[MAX_EVENT_TAGS];
    unsigned count;
} TagList;

/* The ways in which a step's instruction may be written: one, unless its site is varied. */
typedef struct {
    const SiteOption *options;
    unsigned count;
    Term choice;
    SiteOption as_written;
} Options;

static void add_tag(TermPool *terms, TagList *list, Tag tag, Term condition)
{
    unsigned index = 0;
    while (index < list->count && list->tags[index].tag != tag)
        index++;
    if (index < list->count) {
        list->tags[index].condition = term_or(terms, list->tags[index].condition, condition);
    } else if (condition != TERM_FALSE) {
        g_assert(list->count < MAX_EVENT_TAGS);
        list->tags[list->count++] = (GuardedTag){tag, condition};
    }
}

static void add_tags(TermPool *terms, TagList *list, const TagSet *tags, Term condition)
{
    for (unsigned i = 0; i < tags->count; i++)
        add_tag(terms, list, tags->tags[i], condition);
}

static void add_scope(TermPool *terms, TagList *list, Scope scope, Term condition)
{
    if (scope != SCOPE_NONE)
        add_tag(terms, list, g_quark_from_static_string(scope_tag_name(scope)), condition);
}

static void find_options(const Builder *builder, const PlacedStep *placed, Options *options)
{
    const Instr *instr = placed->step->instr;
    *options = (Options){&options->as_written, 1,
                         .as_written = {instr->ordering, instr->failure_ordering, instr->scope}};
    for (unsigned i = 0; i < builder->options->varied_count; i++) {
        const VariedSite *site = &builder->options->varied[i];
        for (const SitePlace *place = site->places; place < site->places + site->place_count;
             place++) {
            if (place->thread == placed->thread && place->site == instr->site &&
                ordering_is_atomic(instr->ordering))
                *options =
                    (Options){site->options, site->option_count, builder->graph->site_choices[i]};
        }
    }
}

static Role role_of(const Step *step, bool fails)
{
    if (step->kind == EVENT_FENCE)
        return ROLE_FENCE;
    if (step->instr->kind != INSTR_RMW || fails)
        return step->kind == EVENT_READ ? ROLE_LOAD : ROLE_STORE;
    return step->kind == EVENT_READ ? ROLE_RMW_READ : ROLE_RMW_WRITE;
}

static MappedEvent map_step(const Builder *builder, const Step *step, const SiteOption *option,
                            bool fails)
{
    const TagSet *tags = &step->instr->tags;
    if (option->ordering == ORDER_NONE)
        return (MappedEvent){*tags, option->scope};
    bool has_failure = option->failure_ordering != ORDER_NONE;
    SourceEvent event = {
        role_of(step, fails), fails && has_failure ? option->failure_ordering : option->ordering,
        ordering_join(option->ordering, option->failure_ordering), option->scope, tags};
    const SourceMapping *mapping = builder->options->mapping;
    return (mapping ? mapping : &source_identity_mapping)->map(&event);
}

/* Adds the step's tags under `condition`, and returns when it has a leading fence. */
static Term add_mapped_tags(const Builder *builder, const PlacedStep *placed, bool fails,
                            Term condition, TagList *list, TagList *fence_list)
{
    TermPool *terms = builder->graph->terms;
    Options options;
    find_options(builder, placed, &options);
    TagList own = {.count = 0};
    Term any_option = TERM_FALSE;
    Term has_fence = TERM_FALSE;
    for (unsigned i = 0; i < options.count; i++) {
        Term is_chosen = options.count > 1 ? term_has_value(terms, options.choice, i) : TERM_TRUE;
        MappedEvent mapped = map_step(builder, placed->step, &options.options[i], fails);
        any_option = term_or(terms, any_option, is_chosen);
        add_tags(terms, &own, &mapped.tags, is_chosen);
        add_scope(terms, &own, mapped.scope, is_chosen);
        if (fence_list && mapped.leading_fence.count > 0) {
            has_fence = term_or(terms, has_fence, is_chosen);
            add_tags(terms, fence_list, &mapped.leading_fence, is_chosen);
            add_scope(terms, fence_list, mapped.scope, is_chosen);
        }
    }
    for (const GuardedTag *each = own.tags; each < own.tags + own.count; each++)
        add_tag(terms, list, each->tag,
                each->condition == any_option ? condition
                                              : term_and(terms, condition, each->condition));
    return has_fence;
}

static void add_event(Builder *builder, Event event, const TagList *list)
{
    event.tags = memcpy(ARENA_NEW(builder->graph->arena, GuardedTag, list->count), list->tags,
                        list->count * sizeof(GuardedTag));
    event.tag_count = list->count;
    g_array_append_val(builder->events, event);
}

/* The tags of the objects that an access may reach. Those that all have need no condition. */
static void add_object_tags(const Builder *builder, const PlacedStep *placed, TagList *list)
{
    TermPool *terms = builder->graph->terms;
    TagList own = {.count = 0};
    Term any = TERM_FALSE;
    for (unsigned i = 0; i < placed->address_count + placed->object_count; i++) {
        const Reach *reach = &placed->pieces[0].reaches[placed->objects ? 0 : i];
        const Object *object = placed->objects ? placed->objects[i] : reach->object;
        Term is_there =
            placed->objects ? access_lies_in(builder, placed, object) : reach->condition;
        any = term_or(terms, any, is_there);
        add_tags(terms, &own, &object->tags, is_there);
    }
    for (const GuardedTag *each = own.tags; each < own.tags + own.count; each++)
        add_tag(terms, list, each->tag, each->condition == any ? TERM_TRUE : each->condition);
}

static void add_initial_write(Builder *builder, unsigned index)
{
    Graph *graph = builder->graph;
    const Location *location = &g_array_index(builder->locations, Location, index);
    const InitialWrite *initial = &g_array_index(builder->initial_writes, InitialWrite, index);
    Reach *reach = ARENA_NEW(graph->arena, Reach, 1);
    *reach = (Reach){index, location->object, TERM_TRUE, initial->guard};
    Event event = {EVENT_WRITE,    NO_THREAD,        NULL,  index, initial->guard,
                   initial->value, initial->address, reach, 1};
    TagList list;
    list.count = 0;
    if (location->object) {
        event.value = term_constant(
            graph->terms, location->bytes * 8,
            initial_value(builder, location->object, location->offset, location->bytes));
        add_tags(graph->terms, &list, &location->object->tags, TERM_TRUE);
    } else {
        add_object_tags(builder, initial->owner, &list);
    }
    add_event(builder, event, &list);
}

static void add_pieces(Builder *builder, const PlacedStep *placed, Event event, const TagList *list)
{
    Graph *graph = builder->graph;
    TermPool *terms = graph->terms;
    Term whole = placed->step->value;
    unsigned width = term_width(terms, whole);
    bool is_cut = placed->event_count > 1;
    JoinedRead joined = {whole, is_cut ? term_constant(terms, width, 0) : TERM_FALSE};
    for (const Piece *piece = placed->pieces; piece < placed->pieces + placed->event_count;
         piece++) {
        unsigned shift = piece_shift(builder, width / 8, piece->offset, piece->bytes);
        if (is_cut && event.kind == EVENT_READ) {
            event.value = term_variable(terms, 8 * piece->bytes);
            joined.pieces = term_with_piece(terms, joined.pieces, event.value, shift);
        } else if (is_cut) {
            Term shifted = term_binary(terms, OP_LSHR, whole, term_constant(terms, width, shift));
            event.value = term_resize(terms, shifted, 8 * piece->bytes, false);
        }
        for (Reach *reach = piece->reaches; reach < piece->reaches + piece->reach_count; reach++)
            reach->happens = piece->reach_count == 1
                                 ? event.guard
                                 : term_and(terms, event.guard, reach->condition);
        event.address = piece->address;
        event.reaches = piece->reaches;
        event.reach_count = piece->reach_count;
        add_event(builder, event, list);
    }
    if (is_cut && event.kind == EVENT_READ) {
        g_array_append_val(graph->joined_reads, joined);
        graph->assumed = term_and(terms, graph->assumed, term_equal(terms, whole, joined.pieces));
    }
}

static void add_step_events(Builder *builder, PlacedStep *placed)
{
    TermPool *terms = builder->graph->terms;
    const Step *step = placed->step;
    const Instr *instr = step->instr;
    bool is_rmw_read = instr->kind == INSTR_RMW && step->kind == EVENT_READ;
    bool is_rmw_write = instr->kind == INSTR_RMW && step->kind == EVENT_WRITE;
    Term succeeds = is_rmw_read ? step->writes : TERM_TRUE;

    TagList list;
    TagList fence_list;
    list.count = fence_list.count = 0;
    Term has_fence =
        add_mapped_tags(builder, placed, false, succeeds, &list, is_rmw_write ? NULL : &fence_list);
    if (succeeds != TERM_TRUE)
        add_mapped_tags(builder, placed, true, term_not(terms, succeeds), &list, NULL);
    if (is_rmw_read) {
        add_tags(terms, &list, &instr->success_tags, succeeds);
        add_tags(terms, &list, &instr->failure_tags, term_not(terms, succeeds));
    }
    add_tags(terms, &list, step->kind == EVENT_READ ? &instr->read_tags : &instr->write_tags,
             TERM_TRUE);

    Event event = {EVENT_FENCE, placed->thread, instr, step->instance,
                   term_and(terms, step->guard, has_fence)};
    if (has_fence != TERM_FALSE)
        add_event(builder, event, &fence_list);

    placed->first_event = builder->events->len;
    event.kind = step->kind;
    event.value = step->value;
    event.guard = step->guard;
    event.blocks = step->blocks;
    if (step->kind == EVENT_FENCE) {
        add_event(builder, event, &list);
    } else if (placed->is_placed != TERM_FALSE) {
        event.guard = term_and(terms, step->guard, placed->is_placed);
        add_object_tags(builder, placed, &list);
        if (placed->is_unaligned != TERM_FALSE)
            add_tag(terms, &list, g_quark_from_static_string(UNALIGNED_TAG), placed->is_unaligned);
        add_pieces(builder, placed, event, &list);
    }
    placed->event_count = builder->events->len - placed->first_event;
}

bool add_events(Builder *builder)
{
    for (unsigned i = 0; i < builder->locations->len; i++)
        add_initial_write(builder, i);
    for (PlacedStep *placed = builder->steps; placed < builder->steps + builder->step_count;
         placed++) {
        add_step_events(builder, placed);
        if (builder->events->len > MAX_EVENTS)
            return fail_at(builder->error, ERROR_LIMIT, placed->step->instr->position,
                           "the test has more events than the limit of %d once it is unrolled",
                           MAX_EVENTS);
    }
    return true;
}

Term event_tag_condition(const Event *event, Tag tag)
{
    for (unsigned i = 0; i < event->tag_count; i++) {
        if (event->tags[i].tag == tag)
            return event->tags[i].condition;
    }
    return TERM_FALSE;
}

const Event *graph_cut_atomic(const Graph *graph)
{
    Matrix same_access = graph->primitives[PRIMITIVE_SAME_ACCESS].always;
    for (unsigned i = graph->location_count; i < graph->event_count; i++) {
        const Event *event = &graph->events[i];
        if (!matrix_is_empty(matrix_row(same_access, i)) &&
            event->instr->ordering != ORDER_NON_ATOMIC &&
            event_tag_condition(event, g_quark_from_static_string(UNALIGNED_TAG)) != TERM_TRUE)
            return event;
    }
    return NULL;
}

bool event_may_meet(const Graph *graph, const Event *event, unsigned other)
{
    bool may = false;
    for (unsigned i = 0; i < event->reach_count; i++)
        may |= set_has(graph->locations[event->reaches[i].location].accesses, other);
    return may;
}
