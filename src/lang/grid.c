#include "lang/grid.h"

#include <string.h>

enum { WORD_WIDTH = 32, WORD_BYTES = 4, MAX_BLOCK_BYTES = 256 };

#define EACH(most)                                                                                 \
    {                                                                                              \
        most, most, most                                                                           \
    }

static const GridQuantity quantities[] = {
    /* PTX's special registers, with the ranges of its manual. */
    {"tid", {1023, 1023, 63}, 0, GRID_THREAD_INDEX},
    {"ntid", {1024, 1024, 64}, 1, GRID_GROUP_SIZE},
    {"ctaid", {INT32_MAX - 1, 65534, 65534}},
    {"nctaid", {INT32_MAX, 65535, 65535}, 1},
    {"clusterid", {INT32_MAX - 1, 65534, 65534}},
    {"nclusterid", {INT32_MAX, 65535, 65535}, 1},
    {"cluster_ctaid", EACH(UINT32_MAX)},
    {"cluster_nctaid", EACH(UINT32_MAX), 1},
    {"cluster_ctarank", {UINT32_MAX}},
    {"cluster_nctarank", {UINT32_MAX}, 1},
    {"laneid", {31}},
    {"warpsize", {32}, 32},

    /* AMDGPU's. From gfx12 on, the y and z of a workgroup share a register. */
    {"workitem.id", EACH(1023), 0, GRID_THREAD_INDEX},
    {"workgroup.id", {UINT32_MAX, UINT16_MAX, UINT16_MAX}, 0, GRID_GROUP_INDEX},

    /* SPIR-V's built-in variables. */
    {"LocalInvocationId", EACH(UINT64_MAX)},
    {"GlobalInvocationId", EACH(UINT64_MAX)},
    {"WorkgroupId", EACH(UINT64_MAX)},
    {"WorkgroupSize", EACH(UINT64_MAX)},
    {"EnqueuedWorkgroupSize", EACH(UINT64_MAX)},
    {"NumWorkgroups", EACH(UINT64_MAX)},
    {"GlobalSize", EACH(UINT64_MAX)},
    {"GlobalOffset", EACH(UINT64_MAX)},
    {"GlobalLinearId", {UINT64_MAX}},
    {"LocalInvocationIndex", {UINT64_MAX}},
    {"WorkDim", {UINT32_MAX}},
    {"SubgroupLocalInvocationId", {UINT32_MAX}},
    {"SubgroupId", {UINT32_MAX}},
    {"SubgroupSize", {UINT32_MAX}},
    {"SubgroupMaxSize", {UINT32_MAX}},
    {"NumSubgroups", {UINT32_MAX}},
};

static const struct {
    const char *name;
    unsigned bytes;
} blocks[BLOCK_COUNT] = {
    [BLOCK_DISPATCH_PACKET] = {"the dispatch packet", 64},
    [BLOCK_IMPLICIT_ARGUMENTS] = {"the implicit arguments", MAX_BLOCK_BYTES},
};

/* The symbols' identities lie far below the address of any object. */
enum {
    FIRST_QUANTITY = 1,
    FIRST_BLOCK = FIRST_QUANTITY + GRID_DIMENSIONS * G_N_ELEMENTS(quantities),
};

const GridQuantity *grid_quantity(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(quantities); i++) {
        if (g_str_equal(quantities[i].name, name))
            return &quantities[i];
    }
    return NULL;
}

const GridQuantity *grid_component(const char *name, unsigned *dimension)
{
    const char *dot = strrchr(name, '.');
    bool has_dimension = dot && dot[1] >= 'x' && dot[1] <= 'z' && !dot[2];
    g_autofree char *stem = g_strndup(name, has_dimension ? (size_t)(dot - name) : strlen(name));
    const GridQuantity *quantity = grid_quantity(stem);
    *dimension = has_dimension ? (unsigned)(dot[1] - 'x') : 0;
    return quantity && grid_has_dimensions(quantity) == has_dimension ? quantity : NULL;
}

const Expr *grid_value(const Thread *thread, const GridQuantity *quantity, unsigned dimension,
                       unsigned width)
{
    uint64_t most = quantity->most[dimension];
    if (most == quantity->least)
        return thread_constant(thread, width, most);
    uint64_t identity = FIRST_QUANTITY + GRID_DIMENSIONS * (quantity - quantities) + dimension;
    return expr_resize(expr_symbol(thread->arena, g_bit_storage(most), identity), width);
}

const GridQuantity *grid_symbol_quantity(const Expr *symbol, unsigned *dimension)
{
    unsigned place = (unsigned)symbol->value - FIRST_QUANTITY;
    *dimension = place % GRID_DIMENSIONS;
    return &quantities[place / GRID_DIMENSIONS];
}

unsigned launch_block_bytes(LaunchBlock block)
{
    return blocks[block].bytes;
}

const Expr *launch_block_word(const Thread *thread, LaunchBlock block, unsigned offset)
{
    return expr_symbol(thread->arena, WORD_WIDTH, FIRST_BLOCK + block * MAX_BLOCK_BYTES + offset);
}

bool launch_block_is_used(const Call *call, LaunchBlock block)
{
    return program_find_object(call->program, blocks[block].name);
}

static const Expr *private_address(Call *call, const char *name, unsigned bytes, GError **error)
{
    Object *object = program_find_object(call->program, name);
    if (!object)
        object = program_add_object(call->program, name, bytes, (Position){0}, error);
    if (!object)
        return NULL;
    object->is_private = object->is_uninitialised = true;
    return object_address(object, call->thread, 64);
}

static void fill(Call *call, const Expr *address, unsigned offset, const Expr *value)
{
    Instr *store = emit_store(call->thread, (Position){0},
                              expr_constant_like(address, address->value + offset), value);
    store->value_state = thread_constant(call->thread, STATE_WIDTH, 0);
}

const Expr *launch_block_address(Call *call, LaunchBlock block, GError **error)
{
    const Expr *address = private_address(call, blocks[block].name, blocks[block].bytes, error);
    for (unsigned offset = 0; address && offset < blocks[block].bytes; offset += WORD_BYTES)
        fill(call, address, offset, launch_block_word(call->thread, block, offset));
    return address;
}

const Expr *grid_variable_address(Call *call, const GridQuantity *quantity, unsigned element_width,
                                  GError **error)
{
    const char *name = arena_printf(call->program->arena, "the built-in %s", quantity->name);
    const Expr *address = private_address(call, name, GRID_DIMENSIONS * sizeof(uint64_t), error);
    for (unsigned i = 0; address && i < GRID_DIMENSIONS && quantity->most[i]; i++)
        fill(call, address, i * element_width / 8,
             grid_value(call->thread, quantity, i, element_width));
    return address;
}
