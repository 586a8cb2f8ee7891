/* grid.h: where a GPU's thread stands in its grid, and what else the launch tells it.
 *
 * In the gate each such value is a symbol: it may be anything, and both sides share it. */
#pragma once

#include "lang/call.h"

enum { GRID_DIMENSIONS = 3 };

typedef enum { GRID_OTHER, GRID_THREAD_INDEX, GRID_GROUP_SIZE, GRID_GROUP_INDEX } GridRole;

typedef struct {
    /* As the target spells it: "tid", "workitem.id", "LocalInvocationId". */
    const char *name;
    /* The most that it can be in each dimension. One that has no dimensions has only the first. */
    uint64_t most[GRID_DIMENSIONS];
    uint64_t least;
    GridRole role;
} GridQuantity;

/* NULL if there is none. */
const GridQuantity *grid_quantity(const char *name);
/* The same for a name that may end in ".x", ".y" or ".z". */
const GridQuantity *grid_component(const char *name, unsigned *dimension);

static inline bool grid_has_dimensions(const GridQuantity *quantity)
{
    return quantity->most[1] > 0;
}

/* It has no more bits than its most needs. Only the source must rule out the rest of its range. */
const Expr *grid_value(const Thread *thread, const GridQuantity *quantity, unsigned dimension,
                       unsigned width);

/* What a symbol in such a value stands for. */
const GridQuantity *grid_symbol_quantity(const Expr *symbol, unsigned *dimension);

/* What AMDGPU's runtime leaves in constant memory for a kernel. */
typedef enum { BLOCK_DISPATCH_PACKET, BLOCK_IMPLICIT_ARGUMENTS, BLOCK_COUNT } LaunchBlock;

unsigned launch_block_bytes(LaunchBlock block);
/* Its 32 bits at that offset. */
const Expr *launch_block_word(const Thread *thread, LaunchBlock block, unsigned offset);
/* Whether the block has been asked for, as the source does before the lowering is lifted. */
bool launch_block_is_used(const Call *call, LaunchBlock block);

/* These fill a private object, and return its address. NULL beyond the limit on objects. */
const Expr *launch_block_address(Call *call, LaunchBlock block, GError **error);
const Expr *grid_variable_address(Call *call, const GridQuantity *quantity, unsigned element_width,
                                  GError **error);
