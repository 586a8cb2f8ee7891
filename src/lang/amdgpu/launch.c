/* After AMDGPUUsage's "Initial Kernel Execution State" and "Non-Kernel Functions". */
#include "lang/amdgpu/launch.h"

#include "lang/amdgpu/constants.h"

enum { PACKED_INDEX_WIDTH = 10, IMPLICIT_ALIGNMENT = 8 };
/* Where a caller passes them. */
enum { DISPATCH_SGPR = 4, IMPLICIT_SGPR = 8, WORKGROUP_SGPR = 12, WORKITEM_VGPR = 31 };
enum { WORKGROUP_X_TTMP = 9, WORKGROUP_YZ_TTMP = 7 };

static void fill(Decoder *decoder, unsigned number, const Expr *value)
{
    Operand target = amdgpu_register_operand(number, value->width / 32);
    amdgpu_fill(decoder, &target, value);
}

static const Expr *workitem(const Decoder *decoder, unsigned dimension, unsigned width)
{
    return grid_value(decoder->machine.thread, grid_quantity("workitem.id"), dimension, width);
}

static const Expr *workgroup(const Decoder *decoder, unsigned dimension, unsigned width)
{
    return grid_value(decoder->machine.thread, grid_quantity("workgroup.id"), dimension, width);
}

static const Expr *packed_workitem(const Decoder *decoder, unsigned dimensions)
{
    const Expr *packed = workitem(decoder, 0, PACKED_INDEX_WIDTH);
    for (unsigned i = 1; i < dimensions; i++)
        packed = expr_concat(workitem(decoder, i, PACKED_INDEX_WIDTH), packed);
    return expr_resize(packed, 32);
}

static void pass_workgroup(Decoder *decoder, unsigned first, const bool *is_enabled)
{
    if (decoder->generation->major >= 12) {
        fill(decoder, FIRST_TTMP + WORKGROUP_X_TTMP, workgroup(decoder, 0, 32));
        fill(decoder, FIRST_TTMP + WORKGROUP_YZ_TTMP,
             is_enabled[2] ? expr_concat(workgroup(decoder, 2, 16), workgroup(decoder, 1, 16))
                           : workgroup(decoder, 1, 32));
        return;
    }
    for (unsigned i = 0; i < GRID_DIMENSIONS; i++) {
        if (is_enabled[i])
            fill(decoder, first++, workgroup(decoder, i, 32));
    }
}

static bool pass_block(Decoder *decoder, LaunchBlock block, unsigned number, GError **error)
{
    if (!launch_block_is_used(decoder->machine.call, block))
        return true;
    const Expr *address = launch_block_address(decoder->machine.call, block, error);
    if (address)
        fill(decoder, number, address);
    return address;
}

static bool append_implicit_arguments(Decoder *decoder, GError **error)
{
    const LaunchBlock block = BLOCK_IMPLICIT_ARGUMENTS;
    for (unsigned offset = 0;
         launch_block_is_used(decoder->machine.call, block) && offset < launch_block_bytes(block);
         offset += 4) {
        if (!amdgpu_add_constant(decoder, launch_block_word(decoder->machine.thread, block, offset),
                                 offset ? 4 : IMPLICIT_ALIGNMENT, &(uint64_t){0}, error))
            return false;
    }
    return true;
}

bool amdgpu_launch_kernel(Decoder *decoder, const AmdgpuOutput *output, GError **error)
{
    EntryPoint entry = amdgpu_entry_point(output, decoder->machine.call->signature->name);
    if (decoder->generation->packs_workitem_ids)
        fill(decoder, FIRST_VGPR, packed_workitem(decoder, entry.workitem_dimensions));
    for (unsigned i = 0; !decoder->generation->packs_workitem_ids && i < entry.workitem_dimensions;
         i++)
        fill(decoder, FIRST_VGPR + i, workitem(decoder, i, 32));
    pass_workgroup(decoder, entry.user_register_count, entry.has_workgroup_id);
    if (entry.has_argument_pointer && !append_implicit_arguments(decoder, error))
        return false;
    if (entry.has_argument_pointer && decoder->constants)
        fill(decoder, entry.argument_pointer,
             machine_constant(&decoder->machine, decoder->constants->address));
    return !entry.has_dispatch_pointer ||
           pass_block(decoder, BLOCK_DISPATCH_PACKET, entry.dispatch_pointer, error);
}

bool amdgpu_launch_function(Decoder *decoder, GError **error)
{
    fill(decoder, FIRST_VGPR + WORKITEM_VGPR,
         call_dirty(decoder->machine.call,
                    expr_resize(packed_workitem(decoder, GRID_DIMENSIONS),
                                GRID_DIMENSIONS * PACKED_INDEX_WIDTH),
                    32));
    pass_workgroup(decoder, WORKGROUP_SGPR, (const bool[]){true, true, true});
    return pass_block(decoder, BLOCK_DISPATCH_PACKET, DISPATCH_SGPR, error) &&
           pass_block(decoder, BLOCK_IMPLICIT_ARGUMENTS, IMPLICIT_SGPR, error);
}
