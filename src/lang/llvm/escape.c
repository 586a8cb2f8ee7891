/* How much of a location an alloca has to be. Sharing it is always right, and only slower. */
#include "lang/llvm/importer.h"

/* Whether it is only ever loaded and stored whole. */
static bool is_variable(const IrModule *module, LLVMValueRef alloca)
{
    PassedType passed;
    if (!LLVMIsAAllocaInst(alloca) ||
        !passed_type_of(module, LLVMGetAllocatedType(alloca), &passed))
        return false;
    for (LLVMUseRef use = LLVMGetFirstUse(alloca); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_annotation(user))
            continue;
        if (!LLVMIsALoadInst(user) && !LLVMIsAStoreInst(user))
            return false;
        LLVMValueRef moved = LLVMIsALoadInst(user) ? user : LLVMGetOperand(user, 0);
        if (moved == alloca || LLVMTypeOf(moved) != LLVMGetAllocatedType(alloca) ||
            LLVMGetOrdering(user) != LLVMAtomicOrderingNotAtomic || LLVMGetVolatile(user) ||
            LLVMGetAlignment(user) > LLVMGetAlignment(alloca))
            return false;
    }
    return true;
}

typedef struct {
    const Importer *importer;
    /* The values that may point into the alloca, and those whose uses are still to be seen. */
    GHashTable *pointers;
    GPtrArray *pending;
} Search;

static void follow(Search *search, LLVMValueRef pointer)
{
    if (g_hash_table_add(search->pointers, pointer))
        g_ptr_array_add(search->pending, pointer);
}

/* An unoptimised function keeps each pointer in a variable that it stores once. With a second
 * store, shared memory might decide which object is meant. */
static bool follow_store(Search *search, LLVMValueRef store)
{
    LLVMValueRef variable = LLVMGetOperand(store, 1);
    if (!is_variable(search->importer->module, variable))
        return false;
    for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsALoadInst(user))
            follow(search, user);
        else if (LLVMIsAStoreInst(user) && user != store)
            return false;
    }
    return true;
}

/* An intrinsic or a builtin stores only numbers, and the ones that return a pointer are not
 * followed. */
static bool follow_call(Search *search, LLVMValueRef call, LLVMValueRef pointer)
{
    LLVMValueRef callee = called_function(call);
    if (is_unknown_call(search->importer, call))
        return false;
    if (!callee || LLVMIsDeclaration(callee))
        return LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMPointerTypeKind;
    for (unsigned i = 0; i < MIN(LLVMGetNumArgOperands(call), LLVMCountParams(callee)); i++) {
        if (LLVMGetOperand(call, i) == pointer)
            follow(search, LLVMGetParam(callee, i));
    }
    return true;
}

static bool has_constant_indices(LLVMValueRef instruction)
{
    for (int i = 1; i < LLVMGetNumOperands(instruction); i++) {
        if (!LLVMIsAConstantInt(LLVMGetOperand(instruction, (unsigned)i)))
            return false;
    }
    return true;
}

/* False if the use may publish the pointer, or make an address that depends on shared memory. */
static bool follow_use(Search *search, LLVMValueRef user, LLVMValueRef pointer)
{
    switch (LLVMGetInstructionOpcode(user)) {
    case LLVMLoad:
    case LLVMICmp:
        return true;
    case LLVMStore:
        return LLVMGetOperand(user, 0) != pointer || follow_store(search, user);
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return LLVMGetOperand(user, (unsigned)LLVMGetNumOperands(user) - 1) != pointer;
    case LLVMCall:
    case LLVMInvoke:
        return follow_call(search, user, pointer);
    case LLVMGetElementPtr:
    case LLVMBitCast:
    case LLVMAddrSpaceCast:
        follow(search, user);
        return has_constant_indices(user);
    default:
        return false;
    }
}

Storage alloca_storage(const Importer *importer, LLVMValueRef alloca)
{
    if (is_variable(importer->module, alloca))
        return STORAGE_REGISTERS;
    g_autoptr(GHashTable) pointers = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    Search search = {importer, pointers, pending};
    follow(&search, alloca);
    while (pending->len) {
        LLVMValueRef pointer = g_ptr_array_steal_index(pending, pending->len - 1);
        for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
            if (!follow_use(&search, LLVMGetUser(use), pointer))
                return STORAGE_SHARED;
        }
    }
    return STORAGE_PRIVATE;
}
