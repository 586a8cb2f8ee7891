#include "lang/llvm/linkage.h"

#include "lang/llvm/cxx_api.h"
#include "lang/llvm/parsed.h"

bool ir_function_is_replaceable(const IrModule *module, const char *name)
{
    LLVMValueRef function = LLVMGetNamedFunction(module->llvm, name);
    if (!function)
        return false;
    LLVMLinkage linkage = LLVMGetLinkage(function);
    return linkage != LLVMInternalLinkage && linkage != LLVMPrivateLinkage &&
           (linkage != LLVMExternalLinkage || !llvm_is_dso_local(function));
}

bool ir_function_needs_stack_protector(const IrModule *module, const char *name)
{
    LLVMValueRef function = LLVMGetNamedFunction(module->llvm, name);
    return function && attribute_at(function, LLVMAttributeFunctionIndex, "sspreq");
}

const char *ir_function_callee_with_prefix(const IrModule *module, const char *name,
                                           const char *prefix)
{
    LLVMValueRef function = LLVMGetNamedFunction(module->llvm, name);
    if (!function)
        return NULL;
    FOR_EACH_INSTRUCTION(instruction, function)
    {
        LLVMValueRef callee = called_function(instruction);
        if (callee && g_str_has_prefix(value_name(callee), prefix))
            return value_name(callee);
    }
    return NULL;
}

bool ir_is_writable_variable(const IrModule *module, const char *name)
{
    LLVMValueRef variable = LLVMGetNamedGlobal(module->llvm, name);
    LLVMTypeRef type = variable ? LLVMGlobalGetValueType(variable) : NULL;
    return variable && !LLVMIsGlobalConstant(variable) && LLVMTypeIsSized(type) &&
           LLVMABISizeOfType(module->layout, type) > 0;
}

/* Nothing takes the place of an executable's own definition. */
bool ir_thread_local_may_be_elsewhere(const IrModule *module, const char *name,
                                      bool is_in_executable)
{
    LLVMValueRef variable = LLVMGetNamedGlobal(module->llvm, name);
    if (!variable || llvm_is_dso_local(variable) ||
        (is_in_executable && !LLVMIsDeclaration(variable)))
        return false;
    LLVMThreadLocalMode mode = LLVMGetThreadLocalMode(variable);
    return mode == LLVMGeneralDynamicTLSModel || mode == LLVMInitialExecTLSModel;
}
