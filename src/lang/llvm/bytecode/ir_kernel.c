/* The kernels of a module of IR: which they are, and what they take. */
#include "lang/llvm/bytecode/device.h"

#include "lang/llvm/bytecode/source.h"
#include "lang/llvm/cxx_api.h"

#include <string.h>

/* Before LLVM 20, NVVM lists its kernels in metadata. */
static bool is_annotated_as_kernel(LLVMValueRef function)
{
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    unsigned count = LLVMGetNamedMetadataNumOperands(module, "nvvm.annotations"), length = 0;
    g_autofree LLVMValueRef *nodes = g_new(LLVMValueRef, count + 1);
    LLVMGetNamedMetadataOperands(module, "nvvm.annotations", nodes);
    for (unsigned i = 0; i < count; i++) {
        if (LLVMGetMDNodeNumOperands(nodes[i]) > 1 && LLVMGetOperand(nodes[i], 0) == function &&
            LLVMGetOperand(nodes[i], 1) &&
            !g_strcmp0(LLVMGetMDString(LLVMGetOperand(nodes[i], 1), &length), "kernel"))
            return true;
    }
    return false;
}

static bool is_kernel(LLVMValueRef function)
{
    unsigned convention = LLVMGetFunctionCallConv(function);
    return !LLVMIsDeclaration(function) &&
           (convention == LLVMPTXKernelCallConv || convention == LLVMAMDGPUKERNELCallConv ||
            convention == LLVMSPIRKERNELCallConv || is_annotated_as_kernel(function));
}

static KernelLanguage language_of(const IrModule *module)
{
    if (LLVMGetNamedMetadataNumOperands(module->llvm, "opencl.ocl.version") &&
        !g_str_has_prefix(ir_module_triple(module), "amdgcn"))
        return KERNEL_OPENCL;
    return g_str_has_prefix(ir_module_triple(module), "amdgcn") ? KERNEL_HIP : KERNEL_CUDA;
}

/* The symbol in a field of an annotation, which AMDGPU casts to one address space. */
static LLVMValueRef symbol_in(LLVMValueRef entry, unsigned field)
{
    LLVMValueRef value = LLVMGetAggregateElement(entry, field);
    return LLVMIsAConstantExpr(value) ? LLVMGetOperand(value, 0) : value;
}

static LLVMValueRef initializer_of(LLVMValueRef symbol)
{
    LLVMValueRef global = LLVMIsAGlobalVariable(symbol);
    return global ? LLVMGetInitializer(global) : NULL;
}

/* The arguments of __cluster_dims__, which our header makes an annotation; NULL if there is none.
 */
static LLVMValueRef annotated_cluster(LLVMValueRef kernel)
{
    enum { SUBJECT = 0, NAME = 1, ARGUMENTS = 4 };
    LLVMValueRef list = LLVMGetNamedGlobal(LLVMGetGlobalParent(kernel), "llvm.global.annotations");
    LLVMValueRef entries = list ? LLVMGetInitializer(list) : NULL, entry = NULL;
    for (unsigned i = 0; entries && (entry = LLVMGetAggregateElement(entries, i)); i++) {
        LLVMValueRef name = initializer_of(symbol_in(entry, NAME));
        size_t length = 0;
        if (symbol_in(entry, SUBJECT) == kernel && LLVMIsAConstantDataArray(name) &&
            LLVMIsConstantString(name) &&
            !strncmp(LLVMGetAsString(name, &length), "fenceline.cluster_dims", length))
            return initializer_of(symbol_in(entry, ARGUMENTS));
    }
    return NULL;
}

/* 0 if it declares none. */
static unsigned declared_cluster(Linker *linker, LLVMValueRef kernel, const char *path)
{
    static const char name[] = "nvvm.cluster_dim";
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(kernel, WHOLE_FUNCTION, name, sizeof name - 1);
    unsigned length = 0;
    const char *value = attribute ? LLVMGetStringAttributeValue(attribute, &length) : "";
    g_autofree char *text = g_strndup(value, length);
    g_auto(GStrv) sizes = g_strsplit(text, ",", -1);
    LLVMValueRef annotated = annotated_cluster(kernel);
    unsigned along_x = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        LLVMValueRef constant = annotated ? LLVMGetAggregateElement(annotated, axis) : NULL;
        uint64_t size = 0;
        if (LLVMIsAConstantInt(constant))
            size = LLVMConstIntGetZExtValue(constant);
        else if (axis < g_strv_length(sizes))
            size = g_ascii_strtoull(sizes[axis], NULL, 10);
        if (axis == 0)
            along_x = (unsigned)size;
        else if (size > 1)
            fail_in(&linker->error, ERROR_UNSUPPORTED, path,
                    "a cluster may have several groups only along x");
    }
    return along_x;
}

static KernelParameter describe_parameter(Linker *linker, LLVMValueRef kernel, unsigned index,
                                          const char *path)
{
    Arena *arena = linker->code->arena;
    LLVMValueRef value = LLVMGetParam(kernel, index);
    /* HIP's "data" arrives as "data.coerce". */
    const char *name = value_name(value);
    KernelParameter parameter = {*name ? arena_strndup(arena, name, strcspn(name, "."))
                                       : arena_printf(arena, "%u", index)};
    ScalarType type = {0};
    if (!scalar_type_of(linker->program, LLVMTypeOf(value), &type) || type.width > POINTER_WIDTH ||
        attribute_at(kernel, index + 1, "byval") || attribute_at(kernel, index + 1, "byref"))
        fail_in(&linker->error, ERROR_UNSUPPORTED, path,
                "the parameter '%s' is no number and no pointer; call the kernel's code from one "
                "that makes it",
                parameter.name);
    parameter.width = type.width;
    parameter.kind = type.kind == SCALAR_FLOAT                   ? PASSED_FLOAT
                     : type.kind != SCALAR_POINTER               ? PASSED_INTEGER
                     : type.address_space == LOCAL_ADDRESS_SPACE ? PASSED_LOCAL_POINTER
                                                                 : PASSED_GLOBAL_POINTER;
    FOR_EACH_INSTRUCTION(instruction, kernel)
    {
        if (!parameter.element && LLVMIsAAllocaInst(instruction) &&
            !g_strcmp0(source_variable_of(linker, instruction).name, parameter.name))
            parameter.element = source_pointee_of(linker, instruction);
    }
    return parameter;
}

/* Clang gives NVIDIA's __nvvm_atom builtins, which are under atomicAdd and its kin, this shape. */
static bool has_overstated_atomic(const IrModule *module)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(module->llvm); function;
         function = LLVMGetNextFunction(function)) {
        if (LLVMIsDeclaration(function))
            continue;
        FOR_EACH_INSTRUCTION(instruction, function)
        {
            if (LLVMIsAAtomicRMWInst(instruction)
                    ? LLVMGetOrdering(instruction) == LLVMAtomicOrderingSequentiallyConsistent
                    : LLVMIsAAtomicCmpXchgInst(instruction) &&
                          LLVMGetCmpXchgSuccessOrdering(instruction) ==
                              LLVMAtomicOrderingSequentiallyConsistent)
                return true;
        }
    }
    return false;
}

void compile_ir_launch(Linker *linker, const LaunchRequest *request, const char *path)
{
    const IrModule *module = linker->program;
    g_autoptr(GPtrArray) kernels = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (LLVMValueRef function = LLVMGetFirstFunction(module->llvm); function;
         function = LLVMGetNextFunction(function)) {
        if (!is_kernel(function))
            continue;
        g_ptr_array_add(kernels, function);
        g_ptr_array_add(names, (char *)(g_strcmp0(request->kernel, value_name(function))
                                            ? source_function_name(linker, function)
                                            : request->kernel));
    }
    unsigned chosen = 0;
    if (!launch_choose_kernel(request, path, names, &chosen, &linker->error))
        return;
    LLVMValueRef kernel = kernels->pdata[chosen];
    launch_begin(linker, request, path, language_of(module),
                 declared_cluster(linker, kernel, path));
    unsigned count = LLVMCountParams(kernel);
    g_autofree KernelParameter *parameters = g_new(KernelParameter, count + 1);
    for (unsigned i = 0; i < count; i++)
        parameters[i] = describe_parameter(linker, kernel, i, path);
    if (!linker->error)
        launch_compile(linker, path, linker_function_address(linker, kernel), parameters, count);
    if (g_str_has_prefix(ir_module_triple(module), "nvptx") && has_overstated_atomic(module))
        linker->code->warning = "it has a seq_cst update, which is what clang makes of atomicAdd "
                                "and its kin from NVIDIA's "
                                "headers; CUDA promises only relaxed, so a missing __threadfence() "
                                "may go unseen. Verify the .cu file";
}

/* An annotation is a pair of strings, or a list of pairs. Gives FenceFlags. */
static unsigned annotated_memories(LLVMValueRef node)
{
    unsigned count = node ? LLVMGetMDNodeNumOperands(node) : 0, length = 0, memories = 0;
    const char *space = count == 2 && LLVMGetOperand(node, 1)
                            ? LLVMGetMDString(LLVMGetOperand(node, 1), &length)
                            : NULL;
    if (space)
        return g_str_equal(space, "local")    ? FENCE_LOCAL
               : g_str_equal(space, "global") ? FENCE_GLOBAL
                                              : 0;
    for (unsigned i = 0; i < count; i++)
        memories |= LLVMGetOperand(node, i) && LLVMIsAMDNode(LLVMGetOperand(node, i))
                        ? annotated_memories(LLVMGetOperand(node, i))
                        : 0;
    return memories;
}

unsigned atomic_marks(LLVMValueRef instruction)
{
    size_t length = 0;
    const char *text = llvm_sync_scope_name(instruction, &length);
    g_autofree char *name = g_strndup(text, length);
    unsigned marks = name && g_str_has_suffix(name, "one-as") ? MARK_ONE_AS : 0;
    if (!LLVMIsAFenceInst(instruction))
        return marks;
    unsigned memories = annotated_memories(metadata_of(instruction, "mmra"));
    return marks | marks_of_memories(memories ? memories : FENCE_LOCAL | FENCE_GLOBAL);
}
