/* convention.c: a function's parameters and result are the source's, scalar for scalar. */
#include "lang/spirv/lifter.h"
#include "lang/spirv/spirv.h"
#include "lang/spirv/vulkan.h"

/* The value that the source passes, with just enough of a type to compare it with a parameter's. */
static SpirvValue argument_value(Call *call, const PassedType *passed, const Expr *const *parts)
{
    SpirvType *type = ARENA_NEW(call->thread->arena, SpirvType, 1);
    SpirvValue value = {.type = type};
    type->part_count = passed->part_count;
    for (unsigned i = 0; i < passed->part_count; i++) {
        type->parts[i].width = passed->parts[i].width;
        value.parts[i] = parts[i];
    }
    if (passed->shape == SHAPE_SCALAR && passed->parts[0].kind == SCALAR_POINTER)
        type->storage = (StorageClass)passed->parts[0].address_space;
    value.storage = type->storage;
    if (value.storage == STORAGE_GENERIC)
        value.storage =
            call->generic_memory == MEMORY_LOCAL ? STORAGE_WORKGROUP : STORAGE_CROSS_WORKGROUP;
    return value;
}

static void run(Lifter *lifter, const SpirvInstruction *function)
{
    Call *call = lifter->call;
    const Signature *signature = call->signature;
    g_autofree SpirvValue *arguments = g_new(SpirvValue, signature->parameter_count);
    const Expr *const *parts = call->arguments;
    for (unsigned i = 0; i < signature->parameter_count; i++) {
        arguments[i] = argument_value(call, &signature->parameters[i], parts);
        parts += signature->parameters[i].part_count;
    }
    SpirvValue result = spirv_run_function(lifter, function, arguments, signature->parameter_count);

    bool matches = result.type->part_count == signature->result.part_count;
    for (unsigned i = 0; matches && i < signature->result.part_count; i++) {
        matches = result.parts[i]->width == signature->result.parts[i].width;
        call->results[i] = result.parts[i];
    }
    if (!matches)
        fail_at(&lifter->error, ERROR_UNSUPPORTED, function->position,
                "this result does not match that of the source's function");
}

bool spirv_lift(const void *file, Call *call, GError **error)
{
    const SpirvModule *module = file;
    const SpirvInstruction *function = spirv_function(module, call->signature->name);
    if (!function)
        return fail_in(error, ERROR_INPUT, module->source->path, "there is no function '%s'",
                       call->signature->name);
    const SpirvInstruction *model = module->memory_model;
    if (!spirv_is_for_vulkan(module) && (!g_str_has_prefix(model->operands[0], "Physical") ||
                                         !g_str_equal(model->operands[1], "OpenCL")))
        return fail_at(
            error, ERROR_UNSUPPORTED, model->position,
            "only Vulkan's memory model, and OpenCL's with physical addresses, are supported");

    g_autoptr(GHashTable) constants = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Lifter lifter = {module, call, call->thread, .constants = constants};
    run(&lifter, function);
    call->starts_thread = call->ends_thread = call->signature->convention == CONVENTION_KERNEL;
    if (lifter.error)
        g_propagate_error(error, lifter.error);
    return !lifter.error;
}
