/* Cuts accesses into the coarsest pieces of which any two have the same bytes or none in common. An
 * access is cut in the same places wherever it goes, so that each piece is one event. */
#include "graph/builder.h"

enum { MAX_ACCESS_BYTES = MAX_WIDTH / 8, UNTYPED_BYTES = 4 };

/* The offsets of one object at which some piece begins or ends. */
typedef struct {
    bool *is_cut;
    /* If not 0, every multiple of this is one too. */
    unsigned stride;
} Cuts;

typedef struct {
    Builder *builder;
    Arena *arena;
    /* From a physical Object to its Cuts. */
    GHashTable *cuts;
    bool has_changed;
} Cutter;

static Cuts *cuts_of(Cutter *cutter, const Object *object)
{
    object = physical_object(object);
    Cuts *cuts = g_hash_table_lookup(cutter->cuts, object);
    if (!cuts) {
        cuts = ARENA_NEW(cutter->arena, Cuts, 1);
        cuts->is_cut = ARENA_NEW(cutter->arena, bool, object->bytes + MAX_ACCESS_BYTES + 1);
        g_hash_table_insert(cutter->cuts, (void *)object, cuts);
    }
    return cuts;
}

/* Makes the cuts of an access, or of an observable, agree with those of the bytes that it covers.
 */
static void share_cuts(Cutter *cutter, Extent extent, unsigned *own)
{
    Cuts *cuts = cuts_of(cutter, extent.object);
    for (unsigned byte = 0; byte <= extent.bytes; byte++) {
        unsigned offset = extent.offset + byte;
        bool is_own = byte == extent.bytes || (*own >> byte & 1);
        if (!is_own && !cuts->is_cut[offset] && !(cuts->stride && offset % cuts->stride == 0))
            continue;
        cutter->has_changed |= !is_own || !cuts->is_cut[offset];
        cuts->is_cut[offset] = true;
        *own |= byte < extent.bytes ? 1U << byte : 0;
    }
}

/* An access that may lie anywhere in its objects needs them all cut evenly. */
static void share_stride(Cutter *cutter, PlacedStep *placed)
{
    unsigned stride = open_alignment(cutter->builder, placed);
    for (unsigned i = 0; i < placed->object_count; i++) {
        const Cuts *cuts = cuts_of(cutter, placed->objects[i]);
        stride = cuts->stride ? MIN(stride, cuts->stride) : stride;
        for (unsigned offset = 1; offset < physical_object(placed->objects[i])->bytes; offset++)
            stride = cuts->is_cut[offset] ? MIN(stride, lowest_bit(offset)) : stride;
    }
    for (unsigned i = 0; i < placed->object_count; i++) {
        Cuts *cuts = cuts_of(cutter, placed->objects[i]);
        cutter->has_changed |= cuts->stride != stride;
        cuts->stride = stride;
    }
    for (unsigned byte = 0; byte < access_bytes(cutter->builder, placed); byte += stride)
        placed->cuts |= 1U << byte;
}

static Extent extent_at(const Builder *builder, const PlacedStep *placed, uint64_t address)
{
    const Object *object = program_object_at(builder->graph->program, address);
    return (Extent){physical_object(object), (unsigned)(address - object->address),
                    access_bytes(builder, placed)};
}

/* A machine may make an unaligned access byte by byte, even if no other access cuts it. */
static void cut_if_unaligned(Builder *builder, PlacedStep *placed)
{
    TermPool *terms = builder->graph->terms;
    unsigned bytes = access_bytes(builder, placed);
    for (unsigned i = 0; placed->step->instr->ordering == ORDER_NONE && i < placed->address_count;
         i++) {
        if (placed->addresses[i] % bytes == 0)
            continue;
        placed->cuts = (1U << bytes) - 1;
        placed->is_unaligned =
            term_or(terms, placed->is_unaligned,
                    term_has_value(terms, placed->step->address, placed->addresses[i]));
    }
}

/* How the accesses lie over one element. */
typedef struct {
    Extent element;
    /* From the element's start to the furthest end of one. */
    unsigned reach;
    bool are_uneven;
} Cover;

static void add_to_cover(Cover *cover, Extent access)
{
    Extent element = cover->element;
    if (access.object != element.object || access.offset >= element.offset + element.bytes ||
        element.offset >= access.offset + access.bytes)
        return;
    unsigned reach = access.offset + access.bytes - element.offset;
    cover->are_uneven |= access.offset != element.offset || (cover->reach && cover->reach != reach);
    cover->reach = MAX(cover->reach, reach);
}

static Cover cover_of(const Builder *builder, Extent element)
{
    Cover cover = {element};
    for (const PlacedStep *placed = builder->steps; placed < builder->steps + builder->step_count;
         placed++) {
        unsigned bytes = access_bytes(builder, placed);
        for (unsigned i = 0; i < placed->address_count; i++)
            add_to_cover(&cover, extent_at(builder, placed, placed->addresses[i]));
        for (unsigned i = 0; i < placed->object_count; i++) {
            unsigned step = open_alignment(builder, placed);
            for (unsigned offset = element.offset / step * step;
                 offset < element.offset + element.bytes; offset += step)
                add_to_cover(&cover, (Extent){physical_object(placed->objects[i]), offset, bytes});
        }
    }
    return cover;
}

/* A big-endian litmus test gives its variables numbers, and not bytes. As in herd without its mixed
 * variant, one that is only accessed from its start, at one size, stays a number. */
static void order_bytes(Builder *builder, const Object *object)
{
    const Program *program = builder->graph->program;
    unsigned element = MAX(object->element_bytes, 1);
    bool has_order = false;
    unsigned reach = 0;
    for (unsigned offset = 0; offset < object->bytes && !has_order; offset += element) {
        Cover cover = cover_of(builder, (Extent){object, offset, element});
        has_order = cover.are_uneven || cover.reach > element;
        reach = cover.reach;
    }
    for (unsigned i = 0; i < program->observables->len; i++) {
        const Observable *observable = program_observable(program, i);
        has_order |= observable->object == object && observable->offset % element != 0;
    }
    unsigned untyped = reach <= UNTYPED_BYTES ? MIN(UNTYPED_BYTES, element) : element;
    if (has_order)
        g_hash_table_insert(
            builder->ordered, (void *)object,
            GUINT_TO_POINTER(object->declared_bytes ? object->declared_bytes : untyped));
}

static unsigned ordered_bytes(const Builder *builder, const Object *object)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(builder->ordered, object));
}

/* From the offset to the end of the member, the declared scalar or the element that it lies in. */
static unsigned bytes_to_end_of_part(const Object *object, unsigned offset)
{
    const Member *member = object_member_at(object, offset);
    if (member)
        return member->offset + member->bytes - offset;
    unsigned declared = object->declared_bytes;
    unsigned part = declared && offset % declared ? declared : MAX(object->element_bytes, 1);
    return part - offset % part;
}

/* A variable with no type is as wide as its accesses. If they differ it is an int, provided that
 * they fit one; and if there are none, a long. */
static unsigned untyped_bytes(Cover cover, bool is_whole_object)
{
    unsigned room = cover.element.bytes;
    if (cover.reach == 0)
        return room == MAX_ACCESS_BYTES ? room : MIN(room, 8);
    if (!cover.are_uneven)
        return cover.reach;
    return is_whole_object && cover.reach <= UNTYPED_BYTES ? MIN(UNTYPED_BYTES, room) : room;
}

static unsigned observed_bytes(const Builder *builder, const Observable *observable)
{
    const Object *object = physical_object(observable->object);
    unsigned offset = observable->offset, room = object->bytes - offset;
    unsigned ordered = ordered_bytes(builder, object);
    if (ordered)
        return MIN(ordered - offset % ordered, room);
    unsigned part = bytes_to_end_of_part(object, offset);
    Extent extent = {object, offset, MIN(part, room)};
    unsigned declared = object->declared_bytes;
    if (!observable->least_bytes && (declared || object_member_at(object, offset)))
        return extent.bytes;
    Cover cover = cover_of(builder, extent);
    if (!declared || cover.reach == 0)
        return untyped_bytes(cover, part == object->bytes);
    /* The bytes above its accesses are added as they began, and need no location. */
    return MIN(cover.are_uneven ? declared : cover.reach, extent.bytes);
}

static bool measure_observable(Builder *builder, const Observable *observable, Extent *extent)
{
    *extent = (Extent){physical_object(observable->object), observable->offset,
                       observed_bytes(builder, observable), .cuts = 1};
    return extent->bytes <= MAX_ACCESS_BYTES ||
           fail_at(builder->error, ERROR_UNSUPPORTED, observable->position,
                   "'%s' is wider than %d bits; name a part of it, as in %s+4", observable->key,
                   MAX_WIDTH, observable->key);
}

static void share_all_cuts(Cutter *cutter)
{
    Builder *builder = cutter->builder;
    for (PlacedStep *placed = builder->steps; placed < builder->steps + builder->step_count;
         placed++) {
        for (unsigned i = 0; i < placed->address_count; i++)
            share_cuts(cutter, extent_at(builder, placed, placed->addresses[i]), &placed->cuts);
        if (placed->object_count > 0)
            share_stride(cutter, placed);
    }
    for (unsigned i = 0; i < builder->graph->program->observables->len; i++) {
        if (builder->observed[i].object)
            share_cuts(cutter, builder->observed[i], &builder->observed[i].cuts);
    }
}

bool cut_accesses(Builder *builder)
{
    const Program *program = builder->graph->program;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) cuts = g_hash_table_new(NULL, NULL);
    Cutter cutter = {builder, arena, cuts};
    for (unsigned i = 0; program->is_big_endian && i < program->objects->len; i++) {
        if (!((const Object *)program->objects->pdata[i])->is_big_endian)
            order_bytes(builder, program->objects->pdata[i]);
    }
    builder->observed = ARENA_NEW(builder->graph->arena, Extent, program->observables->len);
    for (unsigned i = 0; i < program->observables->len; i++) {
        const Observable *observable = program_observable(program, i);
        if (observable->object && !measure_observable(builder, observable, &builder->observed[i]))
            return false;
    }
    for (unsigned i = 0; i < builder->step_count; i++) {
        builder->steps[i].cuts = 1;
        cut_if_unaligned(builder, &builder->steps[i]);
    }
    do {
        cutter.has_changed = false;
        share_all_cuts(&cutter);
    } while (cutter.has_changed);
    return true;
}

unsigned piece_shift(const Builder *builder, unsigned whole_bytes, unsigned offset, unsigned bytes)
{
    return 8 * (builder->graph->program->is_big_endian ? whole_bytes - offset - bytes : offset);
}

Term term_with_piece(TermPool *terms, Term whole, Term piece, unsigned shift)
{
    unsigned width = term_width(terms, whole);
    return term_or(terms, whole,
                   term_binary(terms, OP_SHL, term_resize(terms, piece, width, false),
                               term_constant(terms, width, shift)));
}

Bits big_endian_initial(Extent extent, unsigned element)
{
    Bits value = 0;
    for (unsigned at = extent.offset; at < extent.offset + extent.bytes; at++)
        value =
            value << 8 | object_initial(extent.object, at + element - 1 - 2 * (at % element), 1);
    return value;
}

Bits initial_value(const Builder *builder, const Object *object, unsigned offset, unsigned bytes)
{
    unsigned element = ordered_bytes(builder, object);
    return element ? big_endian_initial((Extent){object, offset, bytes}, element)
                   : object_initial(object, offset, bytes);
}
