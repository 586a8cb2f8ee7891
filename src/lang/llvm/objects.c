/* Constants, global variables and allocas. The bits of `undef` and `poison` are zero. */
#include "base/limits.h"
#include "lang/llvm/cxx_api.h"
#include "lang/llvm/importer.h"
#include "lang/llvm/members.h"
#include "lang/locals.h"
#include "program/arithmetic.h"

enum { LOCAL_ADDRESS_SPACE = 3 };

bool first_scalar_of(const IrModule *module, LLVMTypeRef type, ScalarType *scalar)
{
    for (unsigned depth = 0; member_count(type) && depth < MAX_NESTING; depth++)
        type = member_type(type, 0);
    return scalar_type_of(module, type, scalar);
}

enum { MAX_MEMBERS = 1024 };

void describe_scalar(ScalarType scalar, Observable *observable)
{
    observable->may_be_pointer = scalar.kind == SCALAR_POINTER;
    if (scalar.kind == SCALAR_FLOAT)
        observable->format = FORMAT_FLOAT;
    else if (scalar.kind == SCALAR_INTEGER && scalar.width > 1)
        observable->format = FORMAT_SIGNED;
    else
        observable->format = FORMAT_UNSIGNED;
}

static bool is_blank(LLVMValueRef constant)
{
    return LLVMIsNull(constant) || LLVMIsUndef(constant);
}

static bool import_members(Importer *importer, LLVMValueRef constant, Value *value)
{
    value->count = 0;
    for (unsigned i = 0; i < member_count(LLVMTypeOf(constant)); i++) {
        LLVMValueRef element = LLVMGetAggregateElement(constant, i);
        Value member;
        if (!element)
            return import_unsupported(importer, "this constant is not supported");
        if (!import_constant(importer, element, &member))
            return false;
        for (unsigned part = 0; part < member.count; part++)
            append_part(value, part_of(&member, part));
    }
    return true;
}

static bool import_scalar_constant(Importer *importer, LLVMValueRef constant, unsigned width,
                                   Value *value)
{
    /* The cast is folded at once, and keeps the payload of a NaN. */
    if (LLVMIsAConstantFP(constant))
        constant =
            LLVMConstBitCast(constant, LLVMIntTypeInContext(importer->module->context, width));
    if (LLVMIsAConstantInt(constant)) {
        *value =
            scalar_value(thread_constant(importer->thread, width, llvm_integer_bits(constant)));
        return true;
    }
    if (!LLVMIsAGlobalVariable(constant))
        return import_function_address(importer, constant, width, value);
    const Object *object = import_global(importer, constant);
    if (object)
        *value = scalar_value(object_address(object, importer->thread, width));
    return object;
}

bool import_constant(Importer *importer, LLVMValueRef constant, Value *value)
{
    PassedType type;
    IrOperation operation;
    *value = (Value){0};
    if (!import_type(importer, LLVMTypeOf(constant), &type))
        return false;
    if (is_blank(constant)) {
        value->count = type.part_count;
        for (unsigned i = 0; i < type.part_count; i++) {
            value->parts[i] = thread_constant(importer->thread, type.parts[i].width, 0);
            if (importer->call && LLVMIsUndef(constant))
                value->states[i] =
                    thread_constant(importer->thread, STATE_WIDTH,
                                    LLVMIsPoison(constant) ? STATE_POISON : STATE_UNDEF);
        }
        return true;
    }
    if (LLVMIsAConstantExpr(constant))
        return import_operation(importer, constant, (unsigned)LLVMGetNumOperands(constant),
                                &operation) &&
               compute(importer, &operation, value);
    if (type.shape == SHAPE_SCALAR)
        return import_scalar_constant(importer, constant, type.parts[0].width, value);
    return import_members(importer, constant, value);
}

/* `expr` came from a constant, so it mentions no register. A symbol counts as its Object.address.
 */
static Bits fold(const Expr *expr)
{
    const Expr *const *operands = expr->operands;
    if (operator_arity(expr->op) == 0)
        return expr->value;
    if (expr->op == OP_SELECT)
        return fold(operands[fold(operands[0]) ? 1 : 2]);
    return operator_apply(expr->op, expr->width, operands[0]->width, fold(operands[0]),
                          operands[1] ? fold(operands[1]) : 0);
}

static bool mentions_symbol(const Expr *expr)
{
    bool does = expr->op == OP_SYMBOL;
    for (unsigned i = 0; i < operator_arity(expr->op); i++)
        does |= mentions_symbol(expr->operands[i]);
    return does;
}

/* Anything but a symbol and an offset leaves the object's contents unknown. */
static void relocate(Importer *importer, Object *object, unsigned offset, const Expr *address)
{
    const Expr *base = address;
    while (base->op == OP_ADD && !mentions_symbol(base->operands[1]))
        base = base->operands[0];
    if (base->op != OP_SYMBOL || address->width != base->width) {
        object->is_read_only = false;
        return;
    }
    Relocation *entry = ARENA_NEW(importer->program->arena, Relocation, 1);
    *entry = (Relocation){offset, program_object_at(importer->program, base->value),
                          fold(address) - base->value, object->relocations};
    object->relocations = entry;
}

static bool initialise(Importer *importer, Object *object, uint64_t offset, LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (is_blank(constant))
        return true;
    if (!member_count(type) || LLVMIsAConstantExpr(constant)) {
        Value value;
        if (!import_constant(importer, constant, &value))
            return false;
        if (value.count > 1)
            return import_unsupported(importer, "the initial value of @%s is not supported",
                                      object->name);
        if (object->is_read_only && mentions_symbol(value.parts[0]))
            relocate(importer, object, (unsigned)offset, value.parts[0]);
        else
            object_set_initial(object, (unsigned)offset, stored_width(value.parts[0]->width) / 8,
                               fold(value.parts[0]));
        return true;
    }
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind &&
        LLVMSizeOfTypeInBits(importer->module->layout, member_type(type, 0)) % 8)
        return import_unsupported(importer, "a vector of bits in memory is not supported");
    for (unsigned i = 0; i < member_count(type); i++) {
        if (!initialise(importer, object, offset + member_offset(importer->module, type, i),
                        LLVMGetAggregateElement(constant, i)))
            return false;
    }
    return true;
}

static Object *add_object(Importer *importer, const char *name, LLVMTypeRef type, uint64_t count)
{
    const IrModule *module = importer->module;
    ScalarType first = {SCALAR_INTEGER, 8};
    bool is_empty =
        importer->call && LLVMTypeIsSized(type) && LLVMABISizeOfType(module->layout, type) == 0;
    if (!LLVMTypeIsSized(type) || (!is_empty && !first_scalar_of(module, type, &first))) {
        import_unsupported(importer, "the type of '%s' is not supported", name);
        return NULL;
    }
    uint64_t bytes = MIN(LLVMABISizeOfType(module->layout, type), UINT32_MAX) * count;
    /* An array of unknown length still needs an address of its own. */
    bytes = importer->call ? MAX(bytes, 1) : bytes;
    Object *object =
        program_add_object(importer->program, name, bytes, importer->position, &importer->error);
    unsigned element_bytes = stored_width(first.width) / 8;
    if (object)
        object->is_big_endian = importer->call ? importer->call->is_big_endian
                                               : LLVMByteOrder(module->layout) == LLVMBigEndian;
    if (object && object->bytes % element_bytes == 0)
        object->element_bytes = element_bytes;
    return object;
}

/* For a test's states and pictures. A struct with very many members goes without. */
static void describe_members(Importer *importer, LLVMValueRef global, Object *object)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    LLVMTypeRef element = type;
    while (member_count(element) && LLVMGetTypeKind(element) != LLVMStructTypeKind)
        element = LLVMGetElementType(element);
    if (LLVMGetTypeKind(element) != LLVMStructTypeKind) {
        ScalarType scalar;
        if (scalar_type_of(importer->module, element, &scalar))
            object->declared_bytes = stored_width(scalar.width) / 8;
        return;
    }
    g_autofree Leaf *leaves = g_new(Leaf, MAX_MEMBERS);
    unsigned count = 0;
    if (!type_leaves(importer->module, type, leaves, MAX_MEMBERS, &count))
        return;
    LLVMMetadataRef described = g_hash_table_lookup(importer->module->variable_types, global);
    Member *members = ARENA_NEW(importer->program->arena, Member, count);
    for (unsigned i = 0; i < count; i++) {
        Observable scalar;
        describe_scalar(leaves[i].type, &scalar);
        members[i] =
            (Member){NULL, (unsigned)leaves[i].offset, stored_width(leaves[i].type.width) / 8,
                     scalar.format, scalar.may_be_pointer};
        g_autoptr(GString) path = g_string_new(NULL);
        if (llvm_member_path(described, members[i].offset, members[i].bytes, path) && path->len > 0)
            members[i].path = arena_strdup(importer->program->arena, path->str);
    }
    object->members = members;
    object->member_count = count;
}

/* A variable such as @0 has only its place in the module to go by. */
static const char *global_name(Importer *importer, LLVMValueRef global)
{
    if (*value_name(global))
        return value_name(global);
    unsigned number = 0;
    while ((global = LLVMGetPreviousGlobal(global)))
        number += !*value_name(global);
    return arena_printf(importer->thread->arena, "@%u", number);
}

/* Whether the linker may take another module's definition in place of this one. */
static bool is_replaceable(LLVMValueRef global)
{
    LLVMLinkage linkage = LLVMGetLinkage(global);
    return LLVMIsDeclaration(global) || linkage == LLVMWeakAnyLinkage ||
           linkage == LLVMLinkOnceAnyLinkage || linkage == LLVMCommonLinkage;
}

static bool is_only_accessed(LLVMValueRef pointer, unsigned depth)
{
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMValueRef callee = called_function(user);
        bool is_offset =
            LLVMIsAGetElementPtrInst(user) ||
            (callee && g_str_has_prefix(value_name(callee), "llvm.threadlocal.address")) ||
            (LLVMIsAConstantExpr(user) && LLVMGetConstOpcode(user) == LLVMGetElementPtr);
        bool is_access = LLVMIsALoadInst(user) || LLVMIsAStoreInst(user) ||
                         LLVMIsAAtomicRMWInst(user) || LLVMIsAAtomicCmpXchgInst(user);
        if (is_offset
                ? depth == MAX_NESTING || !is_only_accessed(user, depth + 1)
                : !is_access || use != LLVMGetOperandUse(user, LLVMIsAStoreInst(user) ? 1 : 0))
            return false;
    }
    return true;
}

static bool make_symbol(Importer *importer, LLVMValueRef global, Object *object)
{
    LLVMTargetDataRef layout = importer->module->layout;
    LLVMLinkage linkage = LLVMGetLinkage(global);
    ScalarType pointer;
    if (linkage == LLVMExternalWeakLinkage ||
        !scalar_type_of(importer->module, LLVMTypeOf(global), &pointer))
        return import_unsupported(
            importer, "the address of @%s, which may be null, is not supported", object->name);
    object->symbol_width = pointer.width;
    object->is_thread_local = LLVMIsThreadLocal(global);
    object->may_be_larger = is_replaceable(global);
    object->is_internal = linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
    object->is_unaliased = object->is_internal && is_only_accessed(global, 0);
    object->alignment = LLVMGetAlignment(global) ? LLVMGetAlignment(global)
                        : object->may_be_larger
                            ? LLVMABIAlignmentOfType(layout, LLVMGlobalGetValueType(global))
                            : LLVMPreferredAlignmentOfGlobal(layout, global);
    return true;
}

/* A function and its lowering share the object, and each sees the contents that its own module
 * gives. The source has run by the time that the lowering's replace them. */
static bool fill_constant(Importer *importer, LLVMValueRef global, Object *object)
{
    if (!g_hash_table_add(importer->constants, global))
        return true;
    if (!object_resize(
            importer->program, object,
            MAX(LLVMABISizeOfType(importer->module->layout, LLVMGlobalGetValueType(global)), 1),
            importer->position, &importer->error))
        return false;
    object->is_read_only = true;
    object->relocations = NULL;
    return initialise(importer, object, 0, LLVMGetInitializer(global));
}

static Object *find_or_add_global(Importer *importer, LLVMValueRef global)
{
    const char *name = global_name(importer, global);
    bool is_constant = importer->call && LLVMIsGlobalConstant(global) && !is_replaceable(global) &&
                       !LLVMIsExternallyInitialized(global);
    Object *object = program_find_object(importer->program, name);
    if (LLVMIsThreadLocal(global) && !importer->call) {
        import_unsupported(importer, "the thread-local variable @%s is not supported", name);
        return NULL;
    }
    if (object)
        return !is_constant || fill_constant(importer, global, object) ? object : NULL;
    object = add_object(importer, arena_strdup(importer->program->arena, name),
                        LLVMGlobalGetValueType(global), 1);
    if (!object || (importer->call && !make_symbol(importer, global, object)))
        return NULL;
    if (!importer->call)
        describe_members(importer, global, object);
    bool is_local = LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == LOCAL_ADDRESS_SPACE;
    tags_add(&object->tags, is_local ? "LOCAL" : "GLOBAL");
    object->reach = is_local ? SCOPE_WORKGROUP : SCOPE_NONE;
    if (is_constant)
        return fill_constant(importer, global, object) ? object : NULL;
    /* In the gate a variable may hold anything. */
    LLVMValueRef initial = importer->call ? NULL : LLVMGetInitializer(global);
    return !initial || initialise(importer, object, 0, initial) ? object : NULL;
}

/* The import may go on after a failure, and must not take a half-made object for a whole one. */
Object *import_global(Importer *importer, LLVMValueRef global)
{
    Object *object = find_or_add_global(importer, global);
    Object *spoilt =
        object ? NULL : program_find_object(importer->program, global_name(importer, global));
    if (spoilt) {
        spoilt->name = "";
        g_hash_table_remove(importer->constants, global);
    }
    return object;
}

static const char *local_name(Importer *importer, LLVMValueRef alloca)
{
    Arena *arena = importer->program->arena;
    const char *stem = arena_printf(arena, "P%u.%s", importer->thread->index,
                                    *value_name(alloca) ? value_name(alloca) : "local");
    if (!program_find_object(importer->program, stem))
        return stem;
    return arena_printf(arena, "%s.%u", stem, importer->program->objects->len);
}

void set_alloca_alive(Importer *importer, LLVMValueRef alloca, bool is_alive)
{
    void *index = NULL;
    if (g_hash_table_lookup_extended(importer->frame->locals, alloca, NULL, &index))
        call_set_local_alive(importer->call, importer->position, GPOINTER_TO_UINT(index), is_alive);
}

static bool has_lifetime_markers(LLVMValueRef alloca)
{
    for (LLVMUseRef use = LLVMGetFirstUse(alloca); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef callee = called_function(LLVMGetUser(use));
        if (callee && g_str_has_prefix(value_name(callee), "llvm.lifetime.start"))
            return true;
    }
    return false;
}

static bool add_local(Importer *importer, LLVMValueRef alloca, uint64_t count, unsigned width)
{
    uint64_t bytes = LLVMABISizeOfType(importer->module->layout, LLVMGetAllocatedType(alloca));
    unsigned index = 0;
    if (!importer->call->callees || count > MAX_OBJECT_BYTES || bytes * count > MAX_OBJECT_BYTES)
        return import_unsupported(importer, "the gate does not follow this local variable, whose "
                                            "address escapes or is computed");
    Value *value = ARENA_NEW(importer->thread->arena, Value, 1);
    *value =
        scalar_value(call_add_local(importer->call, (unsigned)(bytes * count),
                                    LLVMGetAlignment(alloca), width, &index, &importer->error));
    g_hash_table_insert(importer->frame->values, alloca, value);
    g_hash_table_insert(importer->frame->locals, alloca, GUINT_TO_POINTER(index));
    set_alloca_alive(importer, alloca, !has_lifetime_markers(alloca));
    return value->parts[0];
}

bool import_byval(Importer *importer, const PassedType *type, bool is_pointer, Value *value)
{
    unsigned index = 0;
    if (!importer->call || !importer->call->locals)
        return import_unsupported(importer, "a 'byval' parameter is not supported");
    const Expr *copy =
        call_add_local(importer->call, type->size, type->alignment,
                       8 * LLVMPointerSize(importer->module->layout), &index, &importer->error);
    if (!copy)
        return false;
    call_set_local_alive(importer->call, importer->position, index, true);
    for (unsigned i = 0; i < type->part_count; i++) {
        Access access = {ORDER_NON_ATOMIC, .alignment = 1};
        if (is_pointer)
            access.address = expr_with_constant(OP_ADD, value->parts[0], type->offsets[i]);
        Value part =
            is_pointer ? access_load(importer, &access, type->parts[i].width) : part_of(value, i);
        access.address = expr_with_constant(OP_ADD, copy, type->offsets[i]);
        access_store(importer, &access, part);
    }
    *value = scalar_value(copy);
    return true;
}

bool import_alloca(Importer *importer, LLVMValueRef alloca)
{
    LLVMValueRef count = LLVMGetOperand(alloca, 0);
    /* Elsewhere it might run twice, and each run would need memory of its own. */
    if (LLVMGetInstructionParent(alloca) != LLVMGetFirstBasicBlock(importer->frame->function) ||
        !LLVMIsAConstantInt(count) || LLVMGetIntTypeWidth(LLVMTypeOf(count)) > 64)
        return import_unsupported(importer,
                                  "an alloca must be in the entry block, and of constant size");
    Storage storage = alloca_storage(importer, alloca);
    LLVMTypeRef allocated = LLVMGetAllocatedType(alloca);
    Value *value = ARENA_NEW(importer->thread->arena, Value, 1);
    PassedType type;
    if (!import_type(importer, storage == STORAGE_REGISTERS ? allocated : LLVMTypeOf(alloca),
                     &type))
        return false;
    if (storage == STORAGE_REGISTERS) {
        Value undefined;
        *value = new_registers(importer, &type);
        if (importer->call && import_constant(importer, LLVMGetUndef(allocated), &undefined))
            assign_value(importer, value, &undefined);
        g_hash_table_insert(importer->frame->variables, alloca, value);
        return true;
    }
    if (storage == STORAGE_SHARED && importer->call)
        return add_local(importer, alloca, LLVMConstIntGetZExtValue(count), type.parts[0].width);
    Object *object = add_object(importer, local_name(importer, alloca), allocated,
                                MIN(LLVMConstIntGetZExtValue(count), UINT32_MAX));
    if (!object)
        return false;
    object->is_private = storage == STORAGE_PRIVATE;
    tags_add(&object->tags, "GLOBAL");
    *value = scalar_value(object_address(object, importer->thread, type.parts[0].width));
    g_hash_table_insert(importer->frame->values, alloca, value);
    return true;
}
