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

const Expr *call_add_local(Call *call, unsigned bytes, unsigned alignment, unsigned width,
                           unsigned *index, GError **error)
{
    Locals *locals = call->locals;
    unsigned number = 0;
    *index = call->is_source ? locals->objects->len : locals->lowered_count++;
    if (find_place(call, *index, &number))
        return share_place(call, place_at(call, number), width, error);
    g_autofree char *name =
        g_strdup_printf("variable %u of the %s", *index + 1, call->is_source ? "source" : "output");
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

void call_set_local_alive(Call *call, Position position, unsigned index, bool is_alive)
{
    unsigned number = 0;
    if (!find_place(call, index, &number))
        return;
    const LocalPlace *own = place_at(call, number);
    const Expr *living = living_register(call);
    Bits rivals = 0;
    for (unsigned i = 0; is_alive && i < call->locals->places->len; i++) {
        const LocalPlace *other = place_at(call, i);
        if (other != own && other->base == own->base && other->offset < own->offset + own->bytes &&
            own->offset < other->offset + other->bytes)
            rivals |= (Bits)1 << i;
    }
    call_unsupported_if(call, position, expr_is_nonzero(expr_with_constant(OP_AND, living, rivals)),
                        "the gate cannot tell where the lowering keeps this variable, whose "
                        "address escapes");
    emit_assign(call->thread, position, living,
                is_alive ? expr_with_constant(OP_OR, living, (Bits)1 << number)
                         : expr_with_constant(OP_AND, living, ~((Bits)1 << number)));
}

/* Unwinding leaves frames without ending the lives of their variables. */
const Expr *call_living_locals(Call *call)
{
    const Expr *living = living_register(call);
    return expr_select(call_is_unwinding(call), expr_constant_like(living, 0), living);
}
