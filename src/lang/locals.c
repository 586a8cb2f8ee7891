#include "lang/locals.h"

#include "lang/callees.h"

static const LocalPlace *place_at(const Call *call, unsigned number)
{
    return &g_array_index(call->locals->places, LocalPlace, number);
}

static bool find_place(const Call *call, unsigned index, unsigned *number)
{
    for (*number = 0; call->is_source && *number < call->locals->places->len; ++*number) {
        if (place_at(call, *number)->index == index)
            return true;
    }
    return false;
}

static Object *add_private_symbol(Call *call, const char *name, unsigned width, GError **error)
{
    Object *object = call_add_symbol(call, name, 1, error);
    if (object) {
        object->is_private = true;
        object->symbol_width = width;
    }
    return object;
}

static const Expr *share_place(Call *call, const LocalPlace *place, unsigned width, GError **error)
{
    Object *base = add_private_symbol(call, place->base, width, error);
    if (!base)
        return NULL;
    SharedRange *range = ARENA_NEW(call->program->arena, SharedRange, 1);
    *range = (SharedRange){place->offset, place->bytes, base->shared_ranges};
    base->shared_ranges = range;
    base->may_be_larger = true;
    g_ptr_array_add(call->locals->objects, NULL);
    return expr_with_constant(OP_ADD, object_address(base, call->thread, width),
                              (Bits)place->offset);
}

static char *variable_name(const Call *call, unsigned index)
{
    return g_strdup_printf("variable %u of the %s", index + 1,
                           call->is_source ? "source" : "output");
}

const Expr *call_add_local(Call *call, unsigned bytes, unsigned alignment, unsigned width,
                           unsigned *index, GError **error)
{
    Locals *locals = call->locals;
    unsigned number = 0;
    *index = call->is_source ? locals->objects->len : locals->lowered_count++;
    if (find_place(call, *index, &number))
        return share_place(call, place_at(call, number), width, error);
    g_autofree char *name = variable_name(call, *index);
    Object *object = add_private_symbol(call, name, width, error);
    if (!object || !object_resize(call->program, object, MAX(bytes, 1), (Position){0}, error))
        return NULL;
    object->alignment = alignment;
    if (call->is_source)
        g_ptr_array_add(locals->objects, object);
    return object_address(object, call->thread, width);
}

static const Expr *living_register(const Call *call)
{
    return thread_register(call->thread, "living locals", MAX_SHARED_LOCALS);
}

static const Expr *lost_register(const Call *call)
{
    return thread_register(call->thread, "lost locals", MAX_SHARED_LOCALS);
}

Bits call_places_of(const Call *call, unsigned index)
{
    g_autofree char *name = variable_name(call, index);
    Bits places = 0;
    for (unsigned i = 0; i < call->locals->places->len; i++) {
        const LocalPlace *place = place_at(call, i);
        if (call->is_source ? place->index == index : g_str_equal(place->base, name))
            places |= (Bits)1 << i;
    }
    return places;
}

static Bits rivals_of(const Call *call, const LocalPlace *own)
{
    Bits rivals = 0;
    for (unsigned i = 0; i < call->locals->places->len; i++) {
        const LocalPlace *other = place_at(call, i);
        if (other != own && other->base == own->base && other->offset < own->offset + own->bytes &&
            own->offset < other->offset + other->bytes)
            rivals |= (Bits)1 << i;
    }
    return rivals;
}

void call_set_local_alive(Call *call, Position position, unsigned index, bool is_alive)
{
    Bits own = call_places_of(call, index);
    if (!own)
        return;
    const Expr *living = living_register(call);
    unsigned number = 0;
    if (is_alive && find_place(call, index, &number))
        call_unsupported_if(
            call, position,
            expr_is_nonzero(
                expr_with_constant(OP_AND, living, rivals_of(call, place_at(call, number)))),
            "the gate cannot tell where the lowering keeps this variable, whose address escapes");
    emit_assign(call->thread, position, living,
                is_alive ? expr_with_constant(OP_OR, living, own)
                         : expr_with_constant(OP_AND, living, ~own));
    if (!is_alive)
        call_lose_places(call, position, expr_constant_like(living, own));
}

/* Unwinding leaves frames without ending the lives of their variables. */
const Expr *call_living_locals(Call *call)
{
    const Expr *living = living_register(call);
    return expr_select(call_is_unwinding(call), expr_constant_like(living, 0), living);
}

void call_lose_places(Call *call, Position position, const Expr *lost)
{
    emit_assign(call->thread, position, lost_register(call),
                expr_binary(OP_OR, lost_register(call), lost));
}

const Expr *call_count_held_places(Call *call, Position position, const Expr *held)
{
    const Expr *kept = expr_binary(OP_AND, held, expr_not(lost_register(call)));
    const Expr *both = emit_snapshot(call->thread, position, expr_concat(kept, held));
    emit_assign(call->thread, position, lost_register(call), expr_not(held));
    return both;
}
