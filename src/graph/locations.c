/* Ties each piece of an access to the locations that it may reach. Any other address is a fault, so
 * a location that is left out gives an error and never a wrong answer.
 *
 * An access with too many addresses to list reaches the locations that others have made, or else a
 * computed one of its own. So a large array costs no more locations than it has accesses. */
#include "graph/builder.h"

#include "base/limits.h"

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

static unsigned add_location(Builder *builder, Location location, InitialWrite initial)
{
    g_array_append_val(builder->locations, location);
    g_array_append_val(builder->initial_writes, initial);
    return builder->locations->len - 1;
}

static unsigned find_or_add(Builder *builder, const Object *object, unsigned offset, unsigned bytes)
{
    for (unsigned i = 0; i < builder->locations->len; i++) {
        if (location_at(builder, i)->object == object && location_at(builder, i)->offset == offset)
            return i;
    }
    Term address = term_constant(builder->graph->terms, 64, object->address + offset);
    return add_location(builder, (Location){object, offset, bytes},
                        (InitialWrite){TERM_TRUE, address});
}

/* The size of the piece that begins at `offset`. */
static unsigned piece_bytes(unsigned cuts, unsigned whole_bytes, unsigned offset)
{
    return (unsigned)__builtin_ctz((cuts | 1U << whole_bytes) >> (offset + 1)) + 1;
}

static void make_pieces(Builder *builder, PlacedStep *placed)
{
    TermPool *terms = builder->graph->terms;
    placed->event_count = (unsigned)__builtin_popcount(placed->cuts);
    placed->pieces = ARENA_NEW(builder->graph->arena, Piece, placed->event_count);
    for (unsigned i = 0, offset = 0; i < placed->event_count; i++) {
        unsigned bytes = piece_bytes(placed->cuts, access_bytes(builder, placed), offset);
        Term address = placed->step->address;
        placed->pieces[i] =
            (Piece){offset, bytes,
                    offset ? term_binary(terms, OP_ADD, address, term_constant(terms, 64, offset))
                           : address};
        offset += bytes;
    }
}

static void place_listed(Builder *builder, PlacedStep *placed)
{
    TermPool *terms = builder->graph->terms;
    for (unsigned i = 0; i < placed->event_count; i++)
        placed->pieces[i].reaches = ARENA_NEW(builder->graph->arena, Reach, placed->address_count);
    for (unsigned i = 0; i < placed->address_count; i++) {
        uint64_t address = placed->addresses[i];
        const Object *object = program_object_at(builder->graph->program, address);
        Term is_there = term_has_value(terms, placed->step->address, address);
        placed->is_placed = term_or(terms, placed->is_placed, is_there);
        for (Piece *piece = placed->pieces; piece < placed->pieces + placed->event_count; piece++) {
            unsigned offset = (unsigned)(address - object->address) + piece->offset;
            piece->reaches[piece->reach_count++] =
                (Reach){find_or_add(builder, physical_object(object), offset, piece->bytes), object,
                        is_there};
        }
    }
}

/* An observable may have bytes that no access touches. */
static void place_observed(Builder *builder, Extent extent)
{
    for (unsigned offset = 0, bytes; offset < extent.bytes; offset += bytes) {
        bytes = piece_bytes(extent.cuts, extent.bytes, offset);
        find_or_add(builder, extent.object, extent.offset + offset, bytes);
    }
}

static Term offset_in(TermPool *terms, Term address, const Object *object)
{
    return term_binary(terms, OP_SUB, address, term_constant(terms, 64, object->address));
}

Term access_lies_in(const Builder *builder, const PlacedStep *placed, const Object *object)
{
    TermPool *terms = builder->graph->terms;
    return term_binary(terms, OP_ULT, offset_in(terms, placed->step->address, object),
                       term_constant(terms, 64, object->bytes - access_bytes(builder, placed) + 1));
}

/* A tree of choices on the bits of `offset`, among the `count` pieces from `first`. */
static Term look_up(const Builder *builder, Extent first, unsigned count, Term offset)
{
    TermPool *terms = builder->graph->terms;
    if (count == 1)
        return term_constant(terms, 8 * first.bytes,
                             initial_value(builder, first.object, first.offset, first.bytes));
    unsigned half = 1U << (g_bit_storage(count - 1) - 1);
    Term low = look_up(builder, first, half, offset);
    first.offset += half * first.bytes;
    Term high = look_up(builder, first, count - half, offset);
    if (low == high)
        return low;
    Term bit = term_and(terms, offset, term_constant(terms, 64, (uint64_t)half * first.bytes));
    return term_select(terms, term_has_value(terms, bit, 0), low, high);
}

/* Where the piece lies in physical memory, and what that holds at first. */
static InitialWrite describe_computed(const Builder *builder, const PlacedStep *placed,
                                      const Piece *piece)
{
    TermPool *terms = builder->graph->terms;
    InitialWrite initial = {.address = piece->address, .owner = placed};
    for (unsigned i = 0; i < placed->object_count; i++) {
        const Object *object = placed->objects[i];
        const Object *memory = physical_object(object);
        Term offset = offset_in(terms, piece->address, object);
        Term is_inside = access_lies_in(builder, placed, object);
        Term value = look_up(builder, (Extent){memory, 0, piece->bytes},
                             memory->bytes / piece->bytes, offset);
        initial.value = i == 0 ? value : term_select(terms, is_inside, value, initial.value);
        if (memory != object)
            initial.address = term_select(
                terms, is_inside,
                term_binary(terms, OP_ADD, offset, term_constant(terms, 64, memory->address)),
                initial.address);
    }
    return initial;
}

static bool may_reach(const PlacedStep *placed, const Object *memory)
{
    bool may = false;
    for (unsigned i = 0; i < placed->object_count; i++)
        may |= physical_object(placed->objects[i]) == memory;
    return may;
}

static bool may_meet(const PlacedStep *one, const PlacedStep *other)
{
    bool may = false;
    for (unsigned i = 0; i < other->object_count; i++)
        may |= may_reach(one, physical_object(other->objects[i]));
    return may;
}

static void place_open_piece(Builder *builder, const PlacedStep *placed, Piece *piece)
{
    TermPool *terms = builder->graph->terms;
    InitialWrite initial = describe_computed(builder, placed, piece);
    Term is_new = TERM_TRUE;
    piece->reaches = ARENA_NEW(builder->graph->arena, Reach, builder->locations->len + 1);
    for (unsigned i = 0; i < builder->locations->len; i++) {
        const Object *object = location_at(builder, i)->object;
        const InitialWrite *known = &g_array_index(builder->initial_writes, InitialWrite, i);
        if (object ? !may_reach(placed, object) : !may_meet(placed, known->owner))
            continue;
        Term is_there =
            term_and(terms, known->guard, term_equal(terms, initial.address, known->address));
        if (is_there == TERM_FALSE || location_at(builder, i)->bytes != piece->bytes)
            continue;
        piece->reaches[piece->reach_count++] = (Reach){i, object, is_there};
        is_new = term_and(terms, is_new, term_not(terms, is_there));
    }
    initial.guard =
        term_and(terms, term_and(terms, placed->step->guard, placed->is_placed), is_new);
    piece->reaches[piece->reach_count++] = (Reach){
        add_location(builder, (Location){.bytes = piece->bytes}, initial), NULL, initial.guard};
}

static void place_open(Builder *builder, PlacedStep *placed)
{
    TermPool *terms = builder->graph->terms;
    for (unsigned i = 0; i < placed->object_count; i++)
        placed->is_placed =
            term_or(terms, placed->is_placed, access_lies_in(builder, placed, placed->objects[i]));
    unsigned alignment = MAX(open_alignment(builder, placed), placed->step->instr->alignment);
    Term excess = term_and(terms, placed->step->address, term_constant(terms, 64, alignment - 1));
    placed->is_placed = term_and(terms, placed->is_placed, term_has_value(terms, excess, 0));
    for (unsigned i = 0; i < placed->event_count; i++)
        place_open_piece(builder, placed, &placed->pieces[i]);
}

static void add_stray_fault(Builder *builder, const PlacedStep *placed)
{
    TermPool *terms = builder->graph->terms;
    Fault fault = {
        term_and(terms, placed->step->guard, term_not(terms, placed->is_placed)),
        placed->step->instr->position,
        "this access can miss every shared variable: its address is null, out of bounds, "
        "misaligned, or a computed pointer to a local variable"};
    if (fault.guard != TERM_FALSE)
        g_array_append_val(builder->graph->faults, fault);
}

static bool may_use(const Builder *builder, const PlacedStep *placed, const Object *object)
{
    bool may = false;
    for (unsigned i = 0; i < placed->address_count; i++)
        may |= program_object_at(builder->graph->program, placed->addresses[i]) == object;
    for (unsigned i = 0; i < placed->object_count; i++)
        may |= placed->objects[i] == object;
    return may;
}

static bool check_reach(const Builder *builder, const Object *object)
{
    const Program *program = builder->graph->program;
    const PlacedStep *first = NULL;
    for (const PlacedStep *placed = builder->steps;
         object->reach != SCOPE_NONE && placed < builder->steps + builder->step_count; placed++) {
        if (!may_use(builder, placed, object))
            continue;
        first = first ? first : placed;
        if (program_scope_between(program, first->thread, placed->thread) > object->reach)
            return fail_at(builder->error, ERROR_INPUT, placed->step->instr->position,
                           "each %s has its own '%s', and P%u and P%u are in different ones; "
                           "place them together with 'scopes:'",
                           scope_name(object->reach), object->name, first->thread, placed->thread);
    }
    return true;
}

static bool check_location_count(const Builder *builder, const PlacedStep *placed)
{
    return builder->locations->len <= MAX_EVENTS ||
           fail_at(builder->error, ERROR_LIMIT, placed->step->instr->position,
                   "this access may reach more locations than the limit of %d events", MAX_EVENTS);
}

/* Computed locations come last, since each exists only where no other does. */
bool place_steps(Builder *builder)
{
    const Program *program = builder->graph->program;
    PlacedStep *end = builder->steps + builder->step_count;
    for (PlacedStep *placed = builder->steps; placed < end; placed++) {
        if (placed->step->kind == EVENT_FENCE)
            continue;
        make_pieces(builder, placed);
        place_listed(builder, placed);
        if (!check_location_count(builder, placed))
            return false;
    }
    for (unsigned i = 0; i < program->observables->len; i++)
        place_observed(builder, builder->observed[i]);
    for (PlacedStep *placed = builder->steps; placed < end; placed++) {
        if (placed->object_count > 0)
            place_open(builder, placed);
        if (!check_location_count(builder, placed))
            return false;
        if (placed->step->kind != EVENT_FENCE)
            add_stray_fault(builder, placed);
    }
    for (unsigned i = 0; i < program->objects->len; i++) {
        if (!check_reach(builder, program->objects->pdata[i]))
            return false;
    }
    return true;
}
