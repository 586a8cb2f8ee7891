#include "gate/order/skeleton.h"

#include "base/memo.h"
#include "gate/order/library_calls.h"
#include "graph/graph.h"

#include <string.h>

typedef struct {
    const Pair *pair;
    const Match *match;
    Sample *sample;
    SkeletonExtent extent;
    Skeleton *skeleton;
    /* By source step, its action; by step of the lowering, its actions. */
    unsigned *source_actions;
    ActionSet *lowered_actions;
    GError **error;
} Builder;

static bool fail_too_large(const Builder *builder, const char *what, int limit)
{
    return fail_at(builder->error, ERROR_LIMIT, builder->pair->subject->function->position,
                   "one run of this function has more %s than the limit of %d", what, limit);
}

static Action *add_action(const Builder *builder, SideKind side, unsigned index)
{
    const Pair *pair = builder->pair;
    ActionList *list = &builder->skeleton->sides[side];
    if (list->count == MAX_ACTIONS) {
        fail_too_large(builder, "events", MAX_ACTIONS);
        return NULL;
    }
    const Side *owner = side == SIDE_SOURCE ? &pair->source : &pair->lowered;
    const Step *step = side_step(owner, index);
    const Instr *instr = step->instr;
    bool is_rmw = instr->kind == INSTR_RMW;
    bool is_read = step->kind == EVENT_READ;
    bool fails = is_rmw && is_read &&
                 (step->writes == TERM_FALSE ||
                  (side == SIDE_SOURCE ? builder->match->steps[index + 1].kind == MATCH_ABSENT
                                       : !sample_value(builder->sample, step[1].guard)));

    Action *action = &list->actions[list->count++];
    *action =
        (Action){step->kind, instr->tags, instr->scope, .ordering = instr->ordering, .step = index};
    if (instr->ordering != ORDER_NONE) {
        if (fails && instr->failure_ordering != ORDER_NONE)
            action->ordering = instr->failure_ordering;
        Role role = step->kind == EVENT_FENCE ? ROLE_FENCE
                    : is_rmw && !fails        ? (is_read ? ROLE_RMW_READ : ROLE_RMW_WRITE)
                                              : (is_read ? ROLE_LOAD : ROLE_STORE);
        SourceEvent event = {role, action->ordering, action->ordering, instr->scope, &instr->tags};
        action->tags = source_identity_mapping.map(&event).tags;
    }
    if (instr->kind == INSTR_BARRIER) {
        action->arrives = !instr->barrier.waits_only;
        action->waits = !instr->barrier.arrives_only;
        action->extent = barrier_extent(&instr->barrier);
    }
    if (is_rmw && is_read)
        tags_add_all(&action->tags, fails ? &instr->failure_tags : &instr->success_tags);
    tags_add_all(&action->tags, is_read ? &instr->read_tags : &instr->write_tags);
    action->shares_instruction =
        is_rmw && !is_read && list->count > 1 && action[-1].step == index - 1;
    action->shares_statement = !is_read && step->kind != EVENT_FENCE && index > 0 &&
                               step[-1].kind == EVENT_READ && list->count > 1 &&
                               action[-1].step == index - 1 && !is_rmw && !owner->module &&
                               step[-1].instr->position.offset == instr->position.offset &&
                               step[-1].address == step->address;
    return action;
}

static bool add_location(const Builder *builder, MemoryKind memory, unsigned *location)
{
    Skeleton *skeleton = builder->skeleton;
    if (skeleton->location_count == MAX_FUNCTION_LOCATIONS)
        return fail_too_large(builder, "locations", MAX_FUNCTION_LOCATIONS);
    *location = skeleton->location_count++;
    skeleton->memories[*location] = memory;
    return true;
}

static bool overlap_in(Sample *sample, Term one, unsigned one_bytes, Term other,
                       unsigned other_bytes)
{
    uint64_t distance = sample_value(sample, one) - sample_value(sample, other);
    return distance < other_bytes || -distance < one_bytes;
}

/* Two pointers that are equal only by the chance of this run get a location each. */
static bool always_overlap(const Builder *builder, Term one, unsigned one_bytes, Term other,
                           unsigned other_bytes)
{
    return overlap_in(builder->sample, one, one_bytes, other, other_bytes) &&
           overlap_in(builder->pair->generic, one, one_bytes, other, other_bytes);
}

static unsigned source_bytes(const Builder *builder, unsigned index)
{
    return step_bytes(builder->pair, side_step(&builder->pair->source, index));
}

static bool locate_source(const Builder *builder, Action *action)
{
    const StepMatch *steps = builder->match->steps;
    const AccessInfo *accesses = builder->pair->source.accesses;
    unsigned index = action->step;
    unsigned bytes = source_bytes(builder, index);
    for (const Action *other = builder->skeleton->sides[SIDE_SOURCE].actions; other < action;
         other++) {
        if (other->kind == EVENT_FENCE || accesses[other->step].memory != accesses[index].memory)
            continue;
        Term address = steps[other->step].address;
        unsigned other_bytes = source_bytes(builder, other->step);
        bool is_swapped_alias =
            match_reverses(builder->match, other->step, index) && bytes == other_bytes &&
            overlap_in(builder->sample, steps[index].address, bytes, address, bytes) &&
            ordering_is_atomic(action->ordering) && ordering_is_atomic(other->ordering);
        if (!is_swapped_alias &&
            !always_overlap(builder, steps[index].address, bytes, address, other_bytes))
            continue;
        action->location = other->location;
        return bytes == other_bytes ||
               fail_at(builder->error, ERROR_UNSUPPORTED,
                       side_step(&builder->pair->source, index)->instr->position,
                       "this access overlaps one of another size; mixed-size accesses are not "
                       "supported");
    }
    unsigned location = 0;
    bool is_added = add_location(builder, accesses[index].memory, &location);
    action->location = (uint8_t)location;
    return is_added;
}

/* In IR a plain load that races only gives undef. So one whose value does not matter must not
 * excuse the contexts in which it would race. */
static bool is_dead_load(const Builder *builder, unsigned index)
{
    const Pair *pair = builder->pair;
    const Step *step = side_step(&pair->source, index);
    return builder->match->steps[index].kind == MATCH_UNSEEN && step->kind == EVENT_READ &&
           step_is_plain(step) && !pair->subject->is_from_c &&
           !ir_has_metadata(pair->source.module, step->instr, "noundef");
}

static bool add_source(const Builder *builder)
{
    Skeleton *skeleton = builder->skeleton;
    ActionList *source = &skeleton->sides[SIDE_SOURCE];
    for (unsigned i = 0; i < side_step_count(&builder->pair->source); i++) {
        const StepMatch *matched = &builder->match->steps[i];
        if (matched->kind == MATCH_ABSENT || is_dead_load(builder, i))
            continue;
        unsigned index = builder->source_actions[i] = source->count;
        Action *action = add_action(builder, SIDE_SOURCE, i);
        if (!action || (action->kind != EVENT_FENCE && !locate_source(builder, action)))
            return false;
        if (action->shares_instruction)
            action->dependencies[DEPENDENCY_RMW] = action_set_of(index - 1);
        if (action->kind == EVENT_WRITE && matched->kind != MATCH_UNCHANGED)
            action->token = (uint8_t)++skeleton->token_count;
        if (matched->kind == MATCH_UNCHANGED)
            action->origin = (uint8_t)builder->source_actions[matched->partner];
        if (action->kind == EVENT_READ && matched->kind != MATCH_UNSEEN)
            action->shows = action_set_of(index);
        if (matched->kind == MATCH_FORWARDED)
            action->token = source->actions[builder->source_actions[matched->partner]].token;
    }
    return true;
}

/* The source's actions that this step of the lowering performs. */
static ActionSet performed_by(const Builder *builder, unsigned index)
{
    const ActionList *source = &builder->skeleton->sides[SIDE_SOURCE];
    ActionSet performed = 0;
    for (unsigned i = 0; i < source->count; i++) {
        if (match_performs(builder->match, index, source->actions[i].step))
            performed |= action_set_of(i);
    }
    return performed;
}

/* For an access that performs nothing itself: the location of one that has its address. */
static unsigned borrowed_location(const Builder *builder, const Step *step)
{
    const Pair *pair = builder->pair;
    const ActionList *source = &builder->skeleton->sides[SIDE_SOURCE];
    unsigned bytes = step_bytes(pair, step);
    for (const Action *action = source->actions; action < source->actions + source->count;
         action++) {
        const StepMatch *matched = &builder->match->steps[action->step];
        if (action->kind == EVENT_FENCE)
            continue;
        if (always_overlap(builder, step->address, bytes, matched->address,
                           source_bytes(builder, action->step)) ||
            (matched->kind == MATCH_PERFORMED &&
             always_overlap(builder, step->address, bytes,
                            side_step(&pair->lowered, matched->partner)->address, 1)))
            return action->location;
    }
    return NO_LOCATION;
}

static bool has_racy_reads(const Builder *builder)
{
    return target_race_is_fault(builder->pair->target);
}

/* In IR a read that races is merely undef, and the value proof has let it be anything. An RMW that
 * changes nothing can race all the same. */
static bool is_kept(const Builder *builder, unsigned index)
{
    const Side *lowered = &builder->pair->lowered;
    const Step *step = side_step(lowered, index);
    if (step->kind == EVENT_FENCE || performed_by(builder, index))
        return true;
    if (step->kind == EVENT_WRITE &&
        (builder->extent == SKELETON_WHOLE || has_racy_reads(builder) ||
         side_paired_read(lowered, builder->sample, index) == NO_STEP))
        return true;
    for (unsigned later = index + 1; later < side_step_count(lowered); later++) {
        const Step *write = side_step(lowered, later);
        if (write->kind != EVENT_WRITE || !sample_value(builder->sample, write->guard))
            continue;
        unsigned needed = performed_by(builder, later)
                              ? side_paired_read(lowered, builder->sample, later)
                              : write_origin(builder->pair, builder->sample, later);
        if (needed == index && is_kept(builder, later))
            return true;
    }
    return builder->extent == SKELETON_WHOLE && step->instr->ordering != ORDER_NON_ATOMIC;
}

static Action *add_lowered_action(const Builder *builder, unsigned index, unsigned location)
{
    ActionList *list = &builder->skeleton->sides[SIDE_TARGET];
    for (ActionSet own = builder->lowered_actions[index]; own; own &= own - 1) {
        if (list->actions[action_set_first(own)].location == location)
            return &list->actions[action_set_first(own)];
    }
    Action *action = add_action(builder, SIDE_TARGET, index);
    if (!action)
        return NULL;
    builder->lowered_actions[index] |= action_set_of(list->count - 1);
    action->location = (uint8_t)location;
    return action;
}

/* One access may perform several of the source's, and is then an action for each location. */
static bool add_lowered_step(const Builder *builder, unsigned index)
{
    const Skeleton *skeleton = builder->skeleton;
    const Step *step = side_step(&builder->pair->lowered, index);
    ActionSet performed = performed_by(builder, index);
    for (ActionSet rest = performed; rest; rest &= rest - 1) {
        const Action *source = &skeleton->sides[SIDE_SOURCE].actions[action_set_first(rest)];
        Action *action = add_lowered_action(builder, index, source->location);
        if (!action)
            return false;
        action->token = source->token;
        action->shows |= source->shows;
    }
    if (performed)
        return true;
    if (step->kind == EVENT_WRITE) {
        unsigned origin = action_set_first(
            builder->lowered_actions[write_origin(builder->pair, builder->sample, index)]);
        Action *action = add_lowered_action(builder, index,
                                            skeleton->sides[SIDE_TARGET].actions[origin].location);
        if (action)
            action->origin = (uint8_t)origin;
        return action != NULL;
    }
    unsigned location = step->kind == EVENT_FENCE ? 0 : borrowed_location(builder, step);
    return (location != NO_LOCATION || add_location(builder, MEMORY_GLOBAL, &location)) &&
           add_lowered_action(builder, index, location);
}

static void add_dependency(const Builder *builder, const StepEdge *edge)
{
    ActionList *list = &builder->skeleton->sides[SIDE_TARGET];
    unsigned dependency = edge->relation - PRIMITIVE_RMW;
    ActionSet from = builder->lowered_actions[edge->from];
    if (edge->to == builder->match->last_lowered)
        list->exit_dependencies[dependency] |= from;
    for (ActionSet to = builder->lowered_actions[edge->to]; to; to &= to - 1)
        list->actions[action_set_first(to)].dependencies[dependency] |= from;
}

static bool add_lowered(const Builder *builder)
{
    const Side *lowered = &builder->pair->lowered;
    for (unsigned i = builder->match->first_lowered; i < builder->match->last_lowered; i++) {
        if (sample_value(builder->sample, side_step(lowered, i)->guard) && is_kept(builder, i) &&
            !add_lowered_step(builder, i))
            return false;
    }
    for (unsigned i = 0; i < lowered->trace->edges->len; i++) {
        const StepEdge *edge = &g_array_index(lowered->trace->edges, StepEdge, i);
        if (sample_value(builder->sample, edge->condition))
            add_dependency(builder, edge);
    }
    /* Without these, an exchange and an addition have one core. */
    ActionList *list = &builder->skeleton->sides[SIDE_TARGET];
    for (unsigned i = 0; builder->extent == SKELETON_CORE && i < list->count; i++) {
        for (unsigned dependency = DEPENDENCY_RMW + 1; dependency < DEPENDENCY_COUNT; dependency++)
            list->actions[i].dependencies[dependency] &=
                ~list->actions[i].dependencies[DEPENDENCY_RMW];
    }
    return true;
}

Skeleton *skeleton_new(const Pair *pair, const Match *match, SkeletonExtent extent, GError **error)
{
    g_autofree Skeleton *skeleton = g_new0(Skeleton, 1);
    g_autofree unsigned *source_actions = g_new0(unsigned, side_step_count(&pair->source));
    g_autofree ActionSet *lowered_actions = g_new0(ActionSet, side_step_count(&pair->lowered));
    Builder builder = {pair,     match,          match->sample,   extent,
                       skeleton, source_actions, lowered_actions, error};
    skeleton->starts_thread = pair->call.starts_thread && !pair->options.is_embedded;
    skeleton->ends_thread = pair->call.ends_thread && !pair->options.is_embedded;
    skeleton->doubts_mixed_scopes = pair->call.doubts_mixed_scopes;
    skeleton->needs_relayed_release = pair->call.needs_relayed_release;
    return add_source(&builder) && add_lowered(&builder) &&
                   skeleton_lower_library_calls(skeleton, pair, error)
               ? g_steal_pointer(&skeleton)
               : NULL;
}

/* These write at `end`, and return the new one. */
static uint8_t *put(uint8_t *end, const void *data, size_t bytes)
{
    return (uint8_t *)memcpy(end, data, bytes) + bytes;
}

static uint8_t *put_sets(uint8_t *end, const ActionSet *sets, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        *end++ = sets[i] != 0;
        end = sets[i] ? put(end, &sets[i], sizeof *sets) : end;
    }
    return end;
}

static uint8_t *put_action(uint8_t *end, const Skeleton *skeleton, const Action *action)
{
    uint8_t fields[] = {action->kind,
                        action->scope,
                        action->shares_instruction,
                        action->shares_statement,
                        action->arrives,
                        action->waits,
                        action->extent,
                        action->location,
                        action->token,
                        action->origin,
                        action->kind == EVENT_FENCE ? 0 : skeleton->memories[action->location],
                        (uint8_t)action->tags.count};
    end = put(end, fields, sizeof fields);
    end = put(end, action->tags.tags, action->tags.count * sizeof(Tag));
    return put_sets(put_sets(end, &action->shows, 1), action->dependencies, DEPENDENCY_COUNT);
}

/* No member takes more than twice the room here that it does in the skeleton. */
typedef struct {
    size_t length;
    uint8_t bytes[2 * sizeof(Skeleton)];
} Key;

static uint8_t *put_side(uint8_t *end, const Skeleton *skeleton, SideKind side)
{
    const ActionList *list = &skeleton->sides[side];
    *end++ = (uint8_t)list->count;
    end = put_sets(end, list->exit_dependencies, DEPENDENCY_COUNT);
    for (unsigned i = 0; i < list->count; i++)
        end = put_action(end, skeleton, &list->actions[i]);
    return end;
}

static void make_key(Key *key, const Skeleton *skeleton, SideKind last_side)
{
    uint8_t flags[] = {skeleton->starts_thread, skeleton->ends_thread,
                       skeleton->needs_relayed_release};
    uint8_t *end = put(key->bytes, flags, sizeof flags);
    for (SideKind side = SIDE_SOURCE; side <= last_side; side++)
        end = put_side(end, skeleton, side);
    key->length = (size_t)(end - key->bytes);
}

GByteArray *skeleton_key(const Skeleton *skeleton, SideKind last_side)
{
    Key key;
    make_key(&key, skeleton, last_side);
    return g_byte_array_append(g_byte_array_new(), key.bytes, (unsigned)key.length);
}

/* A slot that no read of the lowering supplies shows the token of the source's read. */
GByteArray *skeleton_lowering_key(const Skeleton *skeleton)
{
    Key key;
    uint8_t *end = put_side(key.bytes, skeleton, SIDE_TARGET);
    const ActionList *source = &skeleton->sides[SIDE_SOURCE];
    for (unsigned i = 0; i < source->count; i++)
        *end++ = source->actions[i].token;
    return g_byte_array_append(g_byte_array_new(), key.bytes, (unsigned)(end - key.bytes));
}

static bool agree_up_to(const Skeleton *left, const Skeleton *right, SideKind last_side)
{
    Key one;
    Key other;
    make_key(&one, left, last_side);
    make_key(&other, right, last_side);
    return one.length == other.length && memcmp(one.bytes, other.bytes, one.length) == 0;
}

bool skeleton_equal(const Skeleton *left, const Skeleton *right)
{
    return left->sides[SIDE_TARGET].count == right->sides[SIDE_TARGET].count &&
           agree_up_to(left, right, SIDE_TARGET);
}

static bool has_dependencies(const ActionSet *dependencies, const ActionSet *wanted,
                             const unsigned *places)
{
    for (unsigned dependency = 0; dependency < DEPENDENCY_COUNT; dependency++) {
        for (ActionSet rest = wanted[dependency]; rest; rest &= rest - 1) {
            if (!(dependencies[dependency] & action_set_of(places[action_set_first(rest)])))
                return false;
        }
    }
    return true;
}

static bool can_stand_for(const Action *action, const Action *wanted, const unsigned *places)
{
    return action->kind == wanted->kind && action->scope == wanted->scope &&
           action->shares_instruction == wanted->shares_instruction &&
           action->shares_statement == wanted->shares_statement &&
           action->arrives == wanted->arrives && action->waits == wanted->waits &&
           action->location == wanted->location && action->token == wanted->token &&
           (action->kind != EVENT_WRITE || action->token ||
            action->origin == places[wanted->origin]) &&
           action->shows == wanted->shows && tags_equal(&action->tags, &wanted->tags) &&
           has_dependencies(action->dependencies, wanted->dependencies, places);
}

bool skeleton_implies(const Skeleton *weaker, const Skeleton *stronger)
{
    const ActionList *part = &weaker->sides[SIDE_TARGET];
    const ActionList *whole = &stronger->sides[SIDE_TARGET];
    unsigned places[MAX_ACTIONS];
    unsigned found = 0;
    for (unsigned i = 0; i < whole->count; i++) {
        if (found < part->count && can_stand_for(&whole->actions[i], &part->actions[found], places))
            places[found++] = i;
        else if (whole->actions[i].kind != EVENT_FENCE)
            return false;
    }
    return found == part->count &&
           has_dependencies(whole->exit_dependencies, part->exit_dependencies, places) &&
           agree_up_to(weaker, stronger, SIDE_SOURCE);
}

void skeleton_widen_scopes(Skeleton *skeleton)
{
    for (SideKind side = SIDE_SOURCE; side <= SIDE_TARGET; side++) {
        ActionList *list = &skeleton->sides[side];
        for (Action *action = list->actions; action < list->actions + list->count; action++)
            action->scope = action->scope == SCOPE_NONE ? SCOPE_NONE : SCOPE_SYSTEM;
    }
}
