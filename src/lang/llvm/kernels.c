#include "lang/llvm/kernels.h"

#include "lang/grid.h"

#include <string.h>

enum { WIDEST_WAVEFRONT = 64 };

static const struct {
    const char *function;
    const char *variable;
} opencl_indices[] = {
    {"get_enqueued_local_size", "EnqueuedWorkgroupSize"},
    {"get_global_id", "GlobalInvocationId"},
    {"get_global_linear_id", "GlobalLinearId"},
    {"get_global_offset", "GlobalOffset"},
    {"get_global_size", "GlobalSize"},
    {"get_group_id", "WorkgroupId"},
    {"get_local_id", "LocalInvocationId"},
    {"get_local_linear_id", "LocalInvocationIndex"},
    {"get_local_size", "WorkgroupSize"},
    {"get_max_sub_group_size", "SubgroupMaxSize"},
    {"get_num_groups", "NumWorkgroups"},
    {"get_num_sub_groups", "NumSubgroups"},
    {"get_sub_group_id", "SubgroupId"},
    {"get_sub_group_local_id", "SubgroupLocalInvocationId"},
    {"get_sub_group_size", "SubgroupSize"},
    {"get_work_dim", "WorkDim"},
};

static const char *after_prefix(const char *name, const char *prefix)
{
    return g_str_has_prefix(name, prefix) ? name + strlen(prefix) : NULL;
}

bool kernel_find_index(const char *name, Builtin *builtin)
{
    const char *variable = after_prefix(name, "__spirv_BuiltIn");
    for (size_t i = 0; i < G_N_ELEMENTS(opencl_indices); i++) {
        if (g_str_equal(opencl_indices[i].function, name))
            variable = opencl_indices[i].variable;
    }
    const GridQuantity *quantity = variable ? grid_quantity(variable) : NULL;
    if (quantity)
        *builtin = (Builtin){BUILTIN_INDEX,
                             FAMILY_SPIRV,
                             {grid_has_dimensions(quantity) ? PARAMETER_DIMENSION : '\0'},
                             .quantity = quantity};
    return quantity;
}

bool kernel_find_intrinsic(const char *name, Builtin *builtin)
{
    static const char *const pointers[BLOCK_COUNT] = {
        [BLOCK_DISPATCH_PACKET] = "amdgcn.dispatch.ptr",
        [BLOCK_IMPLICIT_ARGUMENTS] = "amdgcn.implicitarg.ptr",
    };
    Builtin found = {BUILTIN_INDEX, FAMILY_INTRINSIC};
    const char *special = after_prefix(name, "nvvm.read.ptx.sreg.");
    g_autofree char *spelled = g_strdup(special ? special : after_prefix(name, "amdgcn."));
    if (spelled && g_str_has_prefix(spelled, "cluster."))
        spelled[strlen("cluster")] = '_';
    found.quantity = spelled ? grid_component(spelled, &found.operand) : NULL;
    while (!found.quantity && found.operand < BLOCK_COUNT &&
           !g_str_equal(pointers[found.operand], name))
        found.operand++;
    if (!found.quantity && found.operand == BLOCK_COUNT)
        return false;
    *builtin = found;
    return true;
}

static LLVMValueRef outermost_function(const Importer *importer)
{
    const Frame *frame = importer->frame;
    while (frame->caller)
        frame = frame->caller;
    return frame->function;
}

/* That number of an attribute such as "8,4,1": 1 if it is left out, and 0 without the attribute. */
static uint64_t listed_number(LLVMValueRef function, const char *name, unsigned index)
{
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, WHOLE_FUNCTION, name, (unsigned)strlen(name));
    if (!attribute)
        return 0;
    unsigned length = 0;
    const char *value = LLVMGetStringAttributeValue(attribute, &length);
    g_autofree char *text = g_strndup(value, length);
    g_auto(GStrv) numbers = g_strsplit(text, ",", -1);
    return index < g_strv_length(numbers) ? g_ascii_strtoull(numbers[index], NULL, 0) : 1;
}

/* 0 if the function asks for no one size. */
static uint64_t required_size(LLVMValueRef function, unsigned dimension)
{
    static const char name[] = "reqd_work_group_size";
    LLVMContextRef context = LLVMGetModuleContext(LLVMGetGlobalParent(function));
    unsigned kind = LLVMGetMDKindIDInContext(context, name, sizeof name - 1);
    uint64_t size = listed_number(function, "nvvm.reqntid", dimension);
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(function, &count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef node =
            LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, i));
        LLVMValueRef sizes[GRID_DIMENSIONS];
        if (LLVMValueMetadataEntriesGetKind(entries, i) != kind ||
            LLVMGetMDNodeNumOperands(node) != GRID_DIMENSIONS)
            continue;
        LLVMGetMDNodeOperands(node, sizes);
        if (LLVMIsAConstantInt(sizes[dimension]))
            size = LLVMConstIntGetZExtValue(sizes[dimension]);
    }
    LLVMDisposeValueMetadataEntries(entries);
    return size;
}

static uint64_t tighter(uint64_t limit, uint64_t other)
{
    return other && other < limit ? other : limit;
}

/* In all dimensions together. */
static uint64_t most_threads(LLVMValueRef function)
{
    uint64_t allowed = 1;
    uint64_t required = 1;
    for (unsigned i = 0; i < GRID_DIMENSIONS; i++) {
        allowed *= listed_number(function, "nvvm.maxntid", i);
        required *= required_size(function, i);
    }
    return tighter(tighter(tighter(UINT64_MAX, allowed), required),
                   listed_number(function, "amdgpu-flat-work-group-size", 1));
}

bool kernel_may_be_one_wavefront(const Importer *importer)
{
    return most_threads(outermost_function(importer)) <= WIDEST_WAVEFRONT;
}

/* A compiler may count on the ranges, and on what the function says of its launch. */
static void require_range(Importer *importer, const GridQuantity *quantity, unsigned dimension)
{
    LLVMValueRef function = outermost_function(importer);
    uint64_t size = tighter(most_threads(function), required_size(function, dimension));
    uint64_t groups = listed_number(function, "amdgpu-max-num-workgroups", dimension);
    uint64_t least = quantity->least;
    uint64_t most = quantity->most[dimension];
    if (quantity->role == GRID_THREAD_INDEX)
        most = MIN(most, size - 1);
    if (quantity->role == GRID_GROUP_INDEX)
        most = MIN(most, groups - 1);
    if (quantity->role == GRID_GROUP_SIZE) {
        most = MIN(most, size);
        least = MAX(least, required_size(function, dimension));
    }
    const Expr *value = grid_value(importer->thread, quantity, dimension, 64);
    import_fault(importer,
                 expr_binary(OP_OR, expr_with_constant(OP_ULT, value, least),
                             expr_binary(OP_ULT, expr_constant_like(value, most), value)),
                 "no launch gives a thread this value");
}

bool kernel_import_index(Importer *importer, const Builtin *builtin, const IrOperation *call,
                         Value *result)
{
    if (!importer->call)
        return import_unsupported(importer, "the threads of a test have no place in a grid");
    const Expr *dimension = call->operand_count ? call->operands[0].parts[0] : NULL;
    if (dimension && (dimension->op != OP_CONSTANT || dimension->value >= GRID_DIMENSIONS))
        return import_unsupported(importer, "a dimension must be the constant 0, 1 or 2");
    unsigned index = dimension ? (unsigned)dimension->value : builtin->operand;
    if (!builtin->quantity) {
        *result = scalar_value(launch_block_address(importer->call, index, &importer->error));
        return !importer->error;
    }
    if (importer->call->is_source)
        require_range(importer, builtin->quantity, index);
    *result = scalar_value(
        grid_value(importer->thread, builtin->quantity, index, call->type.parts[0].width));
    return true;
}
