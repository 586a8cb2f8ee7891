/* Ties each access to the locations that it may reach. Any other address is a fault, so a location
 * that is left out gives an error and never a wrong answer. */
#include "graph/builder.h"

#include "base/limits.h"

#define NO_LOCATION UINT32_MAX

const Object *physical_object(const Object *object)
{
    while (object->alias_of)
        object = object->alias_of;
    return object;
}

static Location *location_at(const Builder *builder, unsigned index)
{
    return &g_array_index(builder->locations, Location, index);
}

static unsigned find_overlapping(const Builder *builder, const Object *object, unsigned offset,
                                 unsigned bytes)
{
    for (unsigned i = 0; i < builder->locations->len; i++) {
        const Location *known = location_at(builder, i);
        if (known->object == object && known->offset < offset + bytes &&
            offset < known->offset + known->bytes)
            return i;
    }
    return NO_LOCATION;
}

static const char *location_name(Arena *arena, const Object *object, unsigned offset)
{
    bool is_array = object->element_bytes < object->bytes;
    if (is_array && offset % MAX(object->element_bytes, 1) == 0)
        return arena_printf(arena, "%s[%u]", object->name, offset / MAX(object->element_bytes, 1));
    return offset == 0 ? object->name : arena_printf(arena, "%s+%u", object->name, offset);
}

/* NO_LOCATION if it overlaps one of another size. */
static unsigned find_or_add(Builder *builder, const Object *object, unsigned offset, unsigned bytes)
{
    unsigned index = find_overlapping(builder, object, offset, bytes);
    if (index != NO_LOCATION) {
        const Location *known = location_at(builder, index);
        return known->offset == offset && known->bytes == bytes ? index : NO_LOCATION;
    }
    Location location = {object, offset, bytes,
                         location_name(builder->graph->arena, object, offset)};
    g_array_append_val(builder->locations, location);
    return builder->locations->len - 1;
}

static unsigned access_bytes(const Builder *builder, const PlacedStep *placed)
{
    return term_width(builder->graph->terms, placed->step->value) / 8;
}

static const Object *shared_object_at(const Builder *builder, uint64_t address, unsigned bytes)
{
    const Object *object = program_object_at(builder->graph->program, address);
    bool fits = object && address + bytes <= object->address + object->bytes;
    return fits && !object->is_private ? object : NULL;
}

static bool try_reach(Builder *builder, PlacedStep *placed, const Object *object, uint64_t address)
{
    unsigned location =
        find_or_add(builder, physical_object(object), (unsigned)(address - object->address),
                    access_bytes(builder, placed));
    if (location != NO_LOCATION)
        placed->reaches[placed->reach_count++] =
            (Reach){location, object,
                    term_has_value(builder->graph->terms, placed->step->address, address)};
    return location != NO_LOCATION;
}

static bool place_constant(Builder *builder, PlacedStep *placed)
{
    uint64_t address = term_node(builder->graph->terms, placed->step->address)->value;
    const Object *object = shared_object_at(builder, address, access_bytes(builder, placed));
    placed->reaches = ARENA_NEW(builder->graph->arena, Reach, 1);
    if (object && !try_reach(builder, placed, object, address))
        return fail_at(builder->error, ERROR_UNSUPPORTED, placed->step->instr->position,
                       "this %u-byte access to '%s' overlaps one of another size; mixed-size "
                       "accesses are not supported",
                       access_bytes(builder, placed), object->name);
    return true;
}

static bool place_computed(Builder *builder, PlacedStep *placed, const GArray *addresses)
{
    unsigned bytes = access_bytes(builder, placed);
    placed->reaches = ARENA_NEW(builder->graph->arena, Reach, addresses->len);
    for (unsigned i = 0; i < addresses->len; i++) {
        uint64_t address = g_array_index(addresses, uint64_t, i);
        const Object *object = shared_object_at(builder, address, bytes);
        if (object && address % bytes == 0)
            try_reach(builder, placed, object, address);
        if (builder->locations->len > MAX_EVENTS)
            return fail_at(builder->error, ERROR_LIMIT, placed->step->instr->position,
                           "this access may reach more locations than the limit of %d events",
                           MAX_EVENTS);
    }
    return true;
}

static void add_stray_fault(Builder *builder, const PlacedStep *placed)
{
    TermPool *terms = builder->graph->terms;
    Fault fault = {
        placed->step->guard, placed->step->instr->position,
        "this access can miss every shared variable: its address is null, out of bounds, "
        "misaligned, of another size, or a computed pointer to a local variable"};
    for (unsigned i = 0; i < placed->reach_count; i++)
        fault.guard = term_and(terms, fault.guard, term_not(terms, placed->reaches[i].condition));
    if (fault.guard != TERM_FALSE)
        g_array_append_val(builder->graph->faults, fault);
}

static bool check_reach(const Builder *builder, const PlacedStep *placed, const Reach *reach)
{
    const Program *program = builder->graph->program;
    const Object *object = reach->object;
    for (const PlacedStep *other = builder->steps; object->reach != SCOPE_NONE && other < placed;
         other++) {
        Scope meet = placement_meet(&program_thread(program, other->thread)->placement,
                                    &program_thread(program, placed->thread)->placement);
        for (unsigned i = 0; meet > object->reach && i < other->reach_count; i++) {
            if (other->reaches[i].object == object)
                return fail_at(builder->error, ERROR_INPUT, placed->step->instr->position,
                               "each %s has its own '%s', and P%u and P%u are in different ones; "
                               "place them together with 'scopes:'",
                               scope_name(object->reach), object->name, other->thread,
                               placed->thread);
        }
    }
    return true;
}

static bool place_observables(Builder *builder)
{
    const Program *program = builder->graph->program;
    builder->observed_locations =
        ARENA_NEW(builder->graph->arena, unsigned, program->observables->len);
    for (unsigned i = 0; i < program->observables->len; i++) {
        const Observable *observable = program_observable(program, i);
        if (!observable->object)
            continue;
        const Object *object = physical_object(observable->object);
        unsigned index = find_overlapping(builder, object, observable->offset, 1);
        if (index == NO_LOCATION)
            index = find_or_add(builder, object, observable->offset,
                                CLAMP(object->element_bytes, 1, 8));
        if (index == NO_LOCATION || location_at(builder, index)->offset != observable->offset ||
            find_overlapping(builder, object,
                             observable->offset + location_at(builder, index)->bytes,
                             MAX(object->element_bytes, location_at(builder, index)->bytes) -
                                 location_at(builder, index)->bytes) != NO_LOCATION)
            return fail_at(builder->error, ERROR_UNSUPPORTED, observable->position,
                           "'%s' is accessed in pieces; mixed-size accesses are not supported",
                           observable->key);
        builder->observed_locations[i] = index;
    }
    return true;
}

/* Constant addresses go first: they settle the size of each location. */
bool place_steps(Builder *builder)
{
    g_autoptr(GPtrArray) addresses = find_possible_addresses(builder);
    for (unsigned i = 0; i < builder->step_count; i++) {
        PlacedStep *placed = &builder->steps[i];
        if (placed->step->kind != EVENT_FENCE && !addresses->pdata[i] &&
            !place_constant(builder, placed))
            return false;
    }
    for (unsigned i = 0; i < builder->step_count; i++) {
        PlacedStep *placed = &builder->steps[i];
        if (addresses->pdata[i] && !place_computed(builder, placed, addresses->pdata[i]))
            return false;
        if (placed->step->kind != EVENT_FENCE)
            add_stray_fault(builder, placed);
        for (unsigned j = 0; j < placed->reach_count; j++) {
            if (!check_reach(builder, placed, &placed->reaches[j]))
                return false;
        }
    }
    return place_observables(builder);
}
