#include "lang/llvm/promise.h"

#include "lang/llvm/builtins.h"
#include "lang/llvm/parsed.h"

#include <string.h>

static bool find_wrapper(const IrModule *module, const IrFunction *function, Builtin *builtin)
{
    g_mutex_lock(module->lock);
    bool is_builtin = builtin_find(module->bodies->pdata[function->index], builtin);
    g_mutex_unlock(module->lock);
    return is_builtin && builtin->kind != BUILTIN_BARRIER && builtin->kind != BUILTIN_INDEX;
}

bool ir_is_wrapper(const IrModule *module, const IrFunction *function)
{
    Builtin builtin;
    return find_wrapper(module, function, &builtin);
}

static const char *role_name(Parameter parameter)
{
    switch (parameter) {
    case PARAMETER_OBJECT:
        return "object";
    case PARAMETER_EXPECTED:
    case PARAMETER_EXPECTED_POINTER:
        return "expected";
    case PARAMETER_RESULT_POINTER:
        return "old";
    case PARAMETER_SIZE:
        return "size";
    case PARAMETER_ORDER:
        return "order";
    case PARAMETER_FAILURE_ORDER:
        return "failure";
    case PARAMETER_SCOPE:
        return "scope";
    case PARAMETER_MEMORIES:
        return "flags";
    default:
        return "value";
    }
}

/* The builtin is declared with a suffix, which builtin_find ignores, since the name is taken. */
static void add_promise(LLVMModuleRef promises, LLVMBuilderRef builder, LLVMValueRef wrapper)
{
    Builtin builtin;
    builtin_find(wrapper, &builtin);
    LLVMTypeRef type = LLVMGlobalGetValueType(wrapper);
    g_autofree char *name = g_strconcat(value_name(wrapper), ".builtin", NULL);
    LLVMValueRef promise = LLVMAddFunction(promises, value_name(wrapper), type);
    LLVMValueRef arguments[MAX_BUILTIN_PARAMETERS];
    unsigned count = LLVMCountParams(promise);
    LLVMGetParams(promise, arguments);
    for (unsigned i = 0; i < count; i++) {
        const char *role = role_name(builtin.parameters[i]);
        LLVMSetValueName2(arguments[i], role, strlen(role));
    }
    LLVMPositionBuilderAtEnd(
        builder, LLVMAppendBasicBlockInContext(LLVMGetModuleContext(promises), promise, "entry"));
    bool returns = LLVMGetTypeKind(LLVMGetReturnType(type)) != LLVMVoidTypeKind;
    LLVMValueRef result = LLVMBuildCall2(builder, type, LLVMAddFunction(promises, name, type),
                                         arguments, count, returns ? "result" : "");
    LLVMBuildRet(builder, returns ? result : NULL);
}

Source *ir_promises(const IrModule *module, const IrFunction *const *wrappers, unsigned count)
{
    g_mutex_lock(module->lock);
    LLVMModuleRef promises = LLVMModuleCreateWithNameInContext("promises", module->context);
    LLVMSetDataLayout(promises, LLVMGetDataLayoutStr(module->llvm));
    LLVMSetTarget(promises, LLVMGetTarget(module->llvm));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(module->context);
    for (unsigned i = 0; i < count; i++)
        add_promise(promises, builder, module->bodies->pdata[wrappers[i]->index]);
    char *text = LLVMPrintModuleToString(promises);
    LLVMDisposeBuilder(builder);
    LLVMDisposeModule(promises);
    g_mutex_unlock(module->lock);
    Source *source = source_from_text("promises.ll", text);
    LLVMDisposeMessage(text);
    return source;
}

/* Work-item scope is legal only for fences on images, which are not modelled. A fence that is
 * relaxed or names no memory promises nothing. SPIR-V's orders are tried with both memories, as
 * SYCL names them. */
static bool promises_something(const Builtin *builtin, Parameter parameter, const Choice *choice)
{
    unsigned meaning = choice->meaning;
    if (builtin->family == FAMILY_SPIRV && parameter != PARAMETER_SCOPE &&
        choice->memories != (FENCE_GLOBAL | FENCE_LOCAL))
        return false;
    if (parameter == PARAMETER_SCOPE)
        return meaning != SCOPE_SINGLETHREAD;
    if (parameter == PARAMETER_MEMORIES)
        return meaning && !(meaning & FENCE_IMAGE);
    return builtin->kind != BUILTIN_FENCE || meaning != ORDER_MONOTONIC;
}

typedef struct {
    Builtin builtin;
    OpenclNumbering numbering;
    GArray *calls;
} Enumeration;

static void enumerate(Enumeration *all, unsigned index, WrapperCall call, Ordering order)
{
    Parameter parameter = (unsigned char)all->builtin.parameters[index];
    if (!parameter) {
        g_array_append_val(all->calls, call);
        return;
    }
    Choice choices[MAX_CHOICES] = {{1, 0, "1"}, {2, 0, "2"}, {4, 0, "4"}, {8, 0, "8"}};
    unsigned count = parameter == PARAMETER_SIZE
                         ? 4
                         : builtin_choices(&all->builtin, parameter, all->numbering, choices);
    if (!count)
        enumerate(all, index + 1, call, order);
    for (const Choice *choice = choices; choice < choices + count; choice++) {
        if (!promises_something(&all->builtin, parameter, choice))
            continue;
        WrapperCall next = call;
        next.selections[next.count++] =
            (Selection){index, choice->number, role_name(parameter), choice->name};
        if (parameter == PARAMETER_SCOPE && choice->meaning == SCOPE_WAVEFRONT && !next.proviso)
            next.proviso = "need the extension for sub-groups";
        if (parameter == PARAMETER_FAILURE_ORDER && !ordering_at_least(order, choice->meaning))
            next.proviso = "C++17 allows, but not C11 or OpenCL";
        enumerate(all, index + 1, next, parameter == PARAMETER_ORDER ? choice->meaning : order);
    }
}

GArray *ir_wrapper_calls(const IrModule *module, const IrFunction *wrapper)
{
    Enumeration all = {.numbering = module->options.numbering,
                       .calls = g_array_new(false, false, sizeof(WrapperCall))};
    if (find_wrapper(module, wrapper, &all.builtin))
        enumerate(&all, 0, (WrapperCall){0}, ORDER_NONE);
    return all.calls;
}
