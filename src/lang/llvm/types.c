/* LLVM's types as flat lists of scalars. */
#include "base/limits.h"
#include "lang/llvm/parsed.h"

#include <string.h>

enum { LEAST_POINTER_WIDTH = 32 };

bool scalar_type_of(const IrModule *module, LLVMTypeRef type, ScalarType *scalar)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind:
        *scalar = (ScalarType){SCALAR_INTEGER, LLVMGetIntTypeWidth(type)};
        return scalar->width <= MAX_WIDTH;
    case LLVMHalfTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind:
        *scalar = (ScalarType){SCALAR_FLOAT, (unsigned)LLVMSizeOfTypeInBits(module->layout, type)};
        return true;
    case LLVMBFloatTypeKind:
        *scalar = (ScalarType){SCALAR_BFLOAT, 16};
        return true;
    case LLVMPointerTypeKind:
        *scalar = (ScalarType){SCALAR_POINTER, (unsigned)LLVMSizeOfTypeInBits(module->layout, type),
                               LLVMGetPointerAddressSpace(type)};
        return scalar->width >= LEAST_POINTER_WIDTH && scalar->width <= 64;
    default:
        return false;
    }
}

uint64_t member_count(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind:
        return LLVMCountStructElementTypes(type);
    case LLVMArrayTypeKind:
        return LLVMGetArrayLength2(type);
    case LLVMVectorTypeKind:
        return LLVMGetVectorSize(type);
    default:
        return 0;
    }
}

LLVMTypeRef member_type(LLVMTypeRef type, unsigned index)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, index)
                                                       : LLVMGetElementType(type);
}

uint64_t member_offset(const IrModule *module, LLVMTypeRef type, unsigned index)
{
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
        return LLVMOffsetOfElement(module->layout, type, index);
    return index * LLVMABISizeOfType(module->layout, LLVMGetElementType(type));
}

typedef struct {
    const IrModule *module;
    Leaf *leaves;
    unsigned capacity;
    unsigned count;
} LeafWalk;

static bool collect_leaves(LeafWalk *walk, LLVMTypeRef type, uint64_t offset, unsigned depth)
{
    uint64_t members = member_count(type);
    if (!members) {
        if (walk->count == walk->capacity)
            return false;
        Leaf *leaf = &walk->leaves[walk->count++];
        leaf->offset = offset;
        return scalar_type_of(walk->module, type, &leaf->type);
    }
    if (depth > MAX_NESTING || members > walk->capacity || !LLVMTypeIsSized(type))
        return false;
    for (unsigned i = 0; i < members; i++) {
        if (!collect_leaves(walk, member_type(type, i),
                            offset + member_offset(walk->module, type, i), depth + 1))
            return false;
    }
    return true;
}

bool type_leaves(const IrModule *module, LLVMTypeRef type, Leaf *leaves, unsigned capacity,
                 unsigned *count)
{
    LeafWalk walk = {module, leaves, capacity};
    bool is_modelled = collect_leaves(&walk, type, 0, 0);
    *count = walk.count;
    return is_modelled;
}

/* The type has few leaves, so the search is short. */
static bool holds_vector(LLVMTypeRef type)
{
    for (unsigned i = 0; i < member_count(type); i++)
        if (LLVMGetTypeKind(member_type(type, i)) == LLVMVectorTypeKind ||
            holds_vector(member_type(type, i)))
            return true;
    return false;
}

bool passed_type_of(const IrModule *module, LLVMTypeRef type, PassedType *passed)
{
    *passed = (PassedType){SHAPE_VOID};
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMVoidTypeKind)
        return true;
    Leaf leaves[MAX_VALUE_PARTS];
    if (!type_leaves(module, type, leaves, MAX_VALUE_PARTS, &passed->part_count))
        return false;
    for (unsigned i = 0; i < passed->part_count; i++) {
        passed->parts[i] = leaves[i].type;
        passed->offsets[i] = (unsigned)leaves[i].offset;
    }
    passed->size = (unsigned)LLVMABISizeOfType(module->layout, type);
    passed->alignment = LLVMABIAlignmentOfType(module->layout, type);
    passed->holds_vector = holds_vector(type);
    if (kind == LLVMVectorTypeKind)
        passed->shape = SHAPE_VECTOR;
    else
        passed->shape = member_count(type) ? SHAPE_AGGREGATE : SHAPE_SCALAR;
    return true;
}

/* Padding is copied too, so the parts are words and not members. */
static const char *read_byval_type(const IrModule *module, LLVMValueRef function,
                                   LLVMAttributeIndex index, PassedType *passed)
{
    LLVMTypeRef type = LLVMGetTypeAttributeValue(attribute_at(function, index, "byval"));
    uint64_t size = LLVMABISizeOfType(module->layout, type);
    unsigned alignment = (unsigned)attribute_number(function, index, "align");
    *passed = (PassedType){SHAPE_AGGREGATE, .is_byval = true, .size = (unsigned)size,
                           .alignment = alignment ? alignment
                                                  : LLVMABIAlignmentOfType(module->layout, type)};
    uint64_t offset = 0;
    for (unsigned bytes = sizeof(uint64_t); bytes > 0; bytes /= 2) {
        for (; offset + bytes <= size && passed->part_count < MAX_VALUE_PARTS; offset += bytes) {
            passed->offsets[passed->part_count] = (unsigned)offset;
            passed->parts[passed->part_count++] = (ScalarType){SCALAR_INTEGER, 8 * bytes};
        }
    }
    return size > 0 && offset == size
               ? NULL
               : arena_printf(module->arena,
                              "a 'byval' parameter must have from 1 to %d words; pass a pointer",
                              MAX_VALUE_PARTS);
}

static const char *read_passed_type(const IrModule *module, LLVMValueRef function,
                                    LLVMAttributeIndex index, LLVMTypeRef type, PassedType *passed)
{
    static const char *const special_attributes[] = {"byref", "inalloca",  "preallocated",
                                                     "nest",  "swiftself", "swifterror"};
    for (size_t i = 0; i < G_N_ELEMENTS(special_attributes); i++) {
        if (attribute_at(function, index, special_attributes[i]))
            return arena_printf(module->arena, "a '%s' parameter is not supported",
                                special_attributes[i]);
    }
    if (attribute_at(function, index, "byval"))
        return read_byval_type(module, function, index, passed);
    if (!passed_type_of(module, type, passed)) {
        char *name = LLVMPrintTypeToString(type);
        const char *reason = arena_printf(module->arena, "the type '%s' is not supported", name);
        LLVMDisposeMessage(name);
        return reason;
    }
    passed->is_signext = attribute_at(function, index, "signext");
    passed->is_zeroext = attribute_at(function, index, "zeroext");
    passed->is_inreg = attribute_at(function, index, "inreg");
    passed->is_sret = attribute_at(function, index, "sret");
    return NULL;
}

/* NULL if the function does not have it. */
static const char *string_attribute(LLVMValueRef function, const char *key)
{
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, WHOLE_FUNCTION, key, (unsigned)strlen(key));
    unsigned length = 0;
    const char *value = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    return attribute && !length ? "" : value;
}

static bool has_feature(LLVMValueRef function, const char *feature)
{
    const char *listed = string_attribute(function, "target-features");
    g_auto(GStrv) features = g_strsplit(listed ? listed : "", ",", -1);
    return g_strv_contains((const char *const *)features, feature);
}

static CallingConvention convention_of(LLVMValueRef function)
{
    if (string_attribute(function, "interrupt") ||
        string_attribute(function, "no_caller_saved_registers"))
        return CONVENTION_OTHER;
    switch (LLVMGetFunctionCallConv(function)) {
    case LLVMCCallConv:
    case LLVMFastCallConv:
    case LLVMPTXDeviceCallConv:
    case LLVMSPIRFUNCCallConv:
        return CONVENTION_C;
    case LLVMPTXKernelCallConv:
    case LLVMSPIRKERNELCallConv:
    case LLVMAMDGPUKERNELCallConv:
        return CONVENTION_KERNEL;
    case LLVMAMDGPUVSCallConv:
    case LLVMAMDGPUGSCallConv:
    case LLVMAMDGPUPSCallConv:
    case LLVMAMDGPUCSCallConv:
    case LLVMAMDGPUHSCallConv:
    case LLVMAMDGPULSCallConv:
    case LLVMAMDGPUESCallConv:
        return CONVENTION_SHADER;
    default:
        return CONVENTION_OTHER;
    }
}

const char *signature_of(const IrModule *module, LLVMValueRef function, Signature *signature)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    if (LLVMIsFunctionVarArg(type))
        return "a variable number of arguments is not supported";
    unsigned count = LLVMCountParams(function);
    PassedType *parameters = ARENA_NEW(module->arena, PassedType, count);
    PassedType result;
    const char *reason = read_passed_type(module, function, LLVMAttributeReturnIndex,
                                          LLVMGetReturnType(type), &result);
    for (unsigned i = 0; i < count && !reason; i++)
        reason = read_passed_type(module, function, i + 1, LLVMTypeOf(LLVMGetParam(function, i)),
                                  &parameters[i]);
    if (!reason)
        *signature =
            (Signature){signature->name,
                        convention_of(function),
                        count,
                        parameters,
                        result,
                        attribute_at(function, WHOLE_FUNCTION, "noredzone"),
                        g_strcmp0(string_attribute(function, "use-soft-float"), "true") == 0,
                        LLVMGetFunctionCallConv(function) == LLVMFastCallConv,
                        has_feature(function, "+strict-align"),
                        string_attribute(function, "target-cpu"),
                        string_attribute(function, "target-features")};
    return reason;
}

/* An attribute counts whether the call has it or the callee. */
static bool read_argument_type(const IrModule *module, LLVMValueRef call, LLVMValueRef callee,
                               LLVMAttributeIndex index, PassedType *passed)
{
    static const char *const unsupported[] = {"byval", "byref",     "inalloca",   "preallocated",
                                              "nest",  "swiftself", "swifterror", "swiftasync"};
    bool is_supported =
        passed_type_of(module, LLVMTypeOf(index ? LLVMGetOperand(call, index - 1) : call), passed);
    LLVMValueRef owners[] = {call, callee ? callee : call};
    for (size_t i = 0; i < G_N_ELEMENTS(owners); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(unsupported); j++)
            is_supported &= !attribute_at(owners[i], index, unsupported[j]);
        passed->is_signext |= attribute_at(owners[i], index, "signext") != NULL;
        passed->is_zeroext |= attribute_at(owners[i], index, "zeroext") != NULL;
        passed->is_inreg |= attribute_at(owners[i], index, "inreg") != NULL;
        passed->is_sret |= attribute_at(owners[i], index, "sret") != NULL;
    }
    return is_supported;
}

const char *signature_of_call(const IrModule *module, Arena *arena, LLVMValueRef call,
                              LLVMValueRef callee, Signature *signature)
{
    LLVMTypeRef type = LLVMGetCalledFunctionType(call);
    unsigned convention = LLVMGetInstructionCallConv(call);
    unsigned count = LLVMGetNumArgOperands(call);
    PassedType *parameters = ARENA_NEW(arena, PassedType, count);
    *signature = (Signature){signature->name,
                             convention == LLVMCCallConv || convention == LLVMFastCallConv ||
                                     convention == LLVMSPIRFUNCCallConv
                                 ? CONVENTION_C
                                 : CONVENTION_OTHER,
                             count,
                             parameters,
                             .is_fastcc = convention == LLVMFastCallConv,
                             .is_variadic = LLVMIsFunctionVarArg(type),
                             .variadic_count = count - LLVMCountParamTypes(type)};
    for (unsigned index = 0; index <= count; index++) {
        if (!read_argument_type(module, call, callee, index,
                                index ? &parameters[index - 1] : &signature->result))
            return index ? "an argument is passed in a way that is not supported; pass a pointer"
                         : "the type of the result is not supported";
    }
    return NULL;
}
