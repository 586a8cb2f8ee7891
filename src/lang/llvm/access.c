/* Loads, stores, fences, cmpxchg and atomicrmw. */
#include "base/suggest.h"
#include "lang/llvm/builtins.h"
#include "lang/llvm/cxx_api.h"
#include "lang/llvm/importer.h"

#include <string.h>

#define ADDRESS_SPACE_TAG "ADDRSPACE_"

unsigned ir_address_space(const Instr *instr)
{
    for (unsigned i = 0; i < instr->tags.count; i++) {
        const char *tag = g_quark_to_string(instr->tags.tags[i]);
        if (g_str_has_prefix(tag, ADDRESS_SPACE_TAG))
            return (unsigned)g_ascii_strtoull(tag + strlen(ADDRESS_SPACE_TAG), NULL, 10);
    }
    return 0;
}

/* Every copy of an instruction has one site, because a sweep stands for editing the text. */
static unsigned current_site(Importer *importer)
{
    unsigned site = GPOINTER_TO_UINT(g_hash_table_lookup(importer->sites, importer->instruction));
    if (!site) {
        site = ++importer->last_site;
        g_hash_table_insert(importer->sites, importer->instruction, GUINT_TO_POINTER(site));
    }
    return site;
}

Instr *access_describe(Importer *importer, const Access *access, Instr *instr)
{
    instr->ordering = access->ordering;
    instr->failure_ordering = access->failure_ordering;
    instr->tags = access->tags;
    instr->alignment = access->alignment;
    instr->origin = importer->instruction;
    if (importer->call && instr->result)
        instr->result_state = thread_temporary(importer->thread, STATE_WIDTH);
    if (importer->call && instr->value && !instr->value_state)
        instr->value_state = thread_constant(importer->thread, STATE_WIDTH, 0);
    if (access->address_space) {
        g_autofree char *tag = g_strdup_printf(ADDRESS_SPACE_TAG "%u", access->address_space);
        tags_add(&instr->tags, tag);
    }
    if (ordering_is_atomic(access->ordering)) {
        instr->scope = access->scope;
        instr->site = instr->kind == INSTR_BARRIER ? 0 : current_site(importer);
    }
    return instr;
}

static bool check_width(Importer *importer, unsigned width)
{
    return (width % 8 == 0 && width <= MAX_WIDTH) ||
           import_unsupported(importer, "an access of %u bits is not supported", width);
}

Access plain_access(const IrOperation *operation, unsigned operand)
{
    return (Access){
        .ordering = ORDER_NON_ATOMIC,
        .address = operation->operands[operand].parts[0],
        .address_space = operation->operand_types[operand].parts[0].address_space,
    };
}

/* The pointer that a compare-exchange works on, or NULL for any other instruction. */
static LLVMValueRef compared_object(LLVMValueRef instruction)
{
    LLVMValueRef callee = called_function(instruction);
    Builtin builtin;
    if (callee && builtin_find(callee, &builtin) && builtin.kind == BUILTIN_CMPXCHG)
        return LLVMGetOperand(instruction, builtin.parameters[0] == PARAMETER_SIZE);
    bool compares = LLVMIsAAtomicCmpXchgInst(instruction) ||
                    (callee && g_str_has_prefix(value_name(callee), "llvm.riscv.masked.cmpxchg"));
    return compares ? LLVMGetOperand(instruction, 0) : NULL;
}

/* atomic-expand starts a cmpxchg loop with a plain load. In a race the language reference would
 * make that undefined, but LLVM relies on it, so the gate gives it a note and no more. */
static bool primes_cmpxchg(LLVMValueRef instruction)
{
    bool does = false;
    if (!LLVMIsALoadInst(instruction))
        return false;
    FOR_EACH_INSTRUCTION(other, LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction)))
    {
        LLVMValueRef object = compared_object(other);
        does |= object && without_casts(object) == without_casts(LLVMGetOperand(instruction, 0));
    }
    return does;
}

Value access_load(Importer *importer, const Access *access, unsigned width)
{
    const Expr *loaded = thread_temporary(importer->thread, stored_width(width));
    Value value = scalar_value(expr_resize(loaded, width));
    if (!check_width(importer, loaded->width))
        return value;
    Instr *load = emit_load(importer->thread, importer->position, loaded, access->address);
    if (importer->call && access->ordering == ORDER_NON_ATOMIC &&
        (importer->call->is_source || !primes_cmpxchg(importer->instruction)))
        load->value_state = importer->call->plain_load_state;
    value.states[0] = access_describe(importer, access, load)->result_state;
    return value;
}

void access_store(Importer *importer, const Access *access, Value value)
{
    const Expr *bits = expr_resize(value.parts[0], stored_width(value.parts[0]->width));
    if (!check_width(importer, bits->width))
        return;
    Instr *store = emit_store(importer->thread, importer->position, access->address, bits);
    store->value_state = importer->call ? value.states[0] : NULL;
    access_describe(importer, access, store);
}

/* fmax and fmin may return either of two zeros. The gate sees to that itself for IEEE's formats. */
static const Expr *with_either_zero(Importer *importer, const Expr *extreme, const Expr *old,
                                    const Expr *operand)
{
    const Expr *are_zeros = expr_is_zero(
        expr_with_constant(OP_AND, expr_binary(OP_OR, old, operand), ~sign_bit_of(old->width)));
    return expr_select(
        are_zeros, expr_select(emit_havoc(importer->thread, importer->position, 1), old, operand),
        extreme);
}

Value access_rmw(Importer *importer, const Access *access, RmwOperation operation,
                 const PassedType *type, const Value *operand)
{
    if (!check_width(importer, type_bits(type)))
        return *operand;
    const Expr *loaded = thread_temporary(importer->thread, type_bits(type));
    Value old = unpack_value(importer, loaded, type);
    Value given =
        operation == RMW_XCHG ? *operand : with_arbitrary_bits(importer, *operand, STATE_UNDEF);
    Value stated = scalar_value(NULL);
    stated.states[0] = state_of_packed(importer, &given);
    if (operation != RMW_XCHG) {
        stated.states[0] = expr_with_constant(OP_AND, stated.states[0], STATE_POISON);
        mark_computed(importer, &stated, 0, old.count == 1 ? type->parts[0].kind : SCALAR_INTEGER);
    }
    Value updated = {old.count};
    for (unsigned i = 0; i < old.count; i++) {
        updated.parts[i] = apply_rmw(operation, type->parts[i].kind, old.parts[i], given.parts[i]);
        if (importer->call && importer->call->is_source && type->parts[i].kind == SCALAR_BFLOAT &&
            (operation == RMW_FMAX || operation == RMW_FMIN))
            updated.parts[i] =
                with_either_zero(importer, updated.parts[i], old.parts[i], given.parts[i]);
    }
    Instr *rmw = emit_rmw(importer->thread, importer->position, loaded, access->address,
                          pack_value(importer, &updated));
    rmw->value_state = importer->call ? stated.states[0] : NULL;
    access_describe(importer, access, rmw);
    for (unsigned i = 0; i < old.count; i++)
        old.states[i] = rmw->result_state;
    return old;
}

Value access_cmpxchg(Importer *importer, const Access *access, const Expr *expected, Value desired,
                     bool is_weak)
{
    Thread *thread = importer->thread;
    Value pair = {2, {thread_temporary(thread, expected->width), thread_temporary(thread, 1)}};
    if (!check_width(importer, expected->width))
        return pair;
    const Expr *succeeds = expr_binary(OP_EQ, pair.parts[0], expected);
    if (is_weak)
        succeeds = expr_binary(OP_AND, succeeds, emit_havoc(thread, importer->position, 1));
    Instr *rmw =
        emit_rmw(thread, importer->position, pair.parts[0], access->address, desired.parts[0]);
    rmw->value_state = desired.states[0];
    rmw->condition = succeeds;
    rmw->wrote = pair.parts[1];
    access_describe(importer, access, rmw);
    return pair;
}

Instr *access_fence(Importer *importer, const Access *access, InstrKind kind)
{
    return access_describe(importer, access,
                           emit_instr(importer->thread, kind, importer->position));
}

Ordering ordering_of(uint64_t ordering)
{
    static const Ordering orderings[] = {
        [LLVMAtomicOrderingNotAtomic] = ORDER_NON_ATOMIC,
        [LLVMAtomicOrderingUnordered] = ORDER_UNORDERED,
        [LLVMAtomicOrderingMonotonic] = ORDER_MONOTONIC,
        [LLVMAtomicOrderingAcquire] = ORDER_ACQUIRE,
        [LLVMAtomicOrderingRelease] = ORDER_RELEASE,
        [LLVMAtomicOrderingAcquireRelease] = ORDER_ACQ_REL,
        [LLVMAtomicOrderingSequentiallyConsistent] = ORDER_SEQ_CST,
    };
    return ordering < G_N_ELEMENTS(orderings) ? orderings[ordering] : ORDER_NONE;
}

static bool read_scope(Importer *importer, Access *access)
{
    size_t length = 0;
    const char *text = llvm_sync_scope_name(importer->instruction, &length);
    access->scope = SCOPE_SYSTEM;
    if (length == 0)
        return true;
    g_autofree char *name = g_strndup(text, length);
    if (strcmp(name, "one-as") == 0 || g_str_has_suffix(name, "-one-as")) {
        tags_add(&access->tags, "ONE_AS");
        if (strcmp(name, "one-as") == 0)
            return true;
        name[strlen(name) - strlen("-one-as")] = '\0';
    }
    if (scope_from_name(name, &access->scope))
        return true;
    g_autofree char *hint = suggest_nearest(name, scope_spellings());
    return fail_at(&importer->error, ERROR_INPUT, importer->position, "unknown syncscope '%s'%s",
                   name, hint);
}

static const char *metadata_string(LLVMValueRef node, unsigned index)
{
    LLVMValueRef operand = LLVMGetOperand(node, index);
    unsigned length = 0;
    return operand ? LLVMGetMDString(operand, &length) : NULL;
}

/* An annotation is a pair of strings, or a list of pairs. The one kind understood here names an
 * address space that an AMDGPU fence orders; any other may weaken the operation unnoticed. */
static bool read_annotation(Importer *importer, LLVMValueRef node, Access *access)
{
    if (!metadata_string(node, 0)) {
        for (unsigned i = 0; i < LLVMGetMDNodeNumOperands(node); i++) {
            if (!read_annotation(importer, LLVMGetOperand(node, i), access))
                return false;
        }
        return true;
    }
    const char *kind = metadata_string(node, 0);
    const char *space = metadata_string(node, 1);
    if (!LLVMIsAFenceInst(importer->instruction) ||
        (strcmp(kind, "amdgpu-synchronize-as") != 0 && strcmp(kind, "amdgpu-as") != 0) ||
        (strcmp(space, "local") != 0 && strcmp(space, "global") != 0))
        return import_unsupported(importer, "the !mmra annotation '%s:%s' is not supported", kind,
                                  space);
    tags_add(&access->tags, strcmp(space, "local") == 0 ? "LOCAL" : "GLOBAL");
    return true;
}

static bool read_atomicity(Importer *importer, LLVMValueRef instruction, Access *access)
{
    if (LLVMIsAAtomicCmpXchgInst(instruction)) {
        access->ordering = ordering_of(LLVMGetCmpXchgSuccessOrdering(instruction));
        access->failure_ordering = ordering_of(LLVMGetCmpXchgFailureOrdering(instruction));
    } else {
        access->ordering = ordering_of(LLVMGetOrdering(instruction));
    }
    if (!LLVMIsAFenceInst(instruction) && LLVMGetVolatile(instruction))
        tags_add(&access->tags, "VOLATILE");
    if (!ordering_is_atomic(access->ordering))
        return true;
    LLVMValueRef annotation = metadata_of(instruction, "mmra");
    return read_scope(importer, access) && (!annotation || !LLVMGetMDNodeNumOperands(annotation) ||
                                            read_annotation(importer, annotation, access));
}

static bool import_fence(Importer *importer, LLVMValueRef instruction)
{
    Access access = {0};
    if (!read_atomicity(importer, instruction, &access))
        return false;
    if (!tags_have(&access.tags, "GLOBAL") && !tags_have(&access.tags, "LOCAL"))
        tags_add(&access.tags, "GLOBAL LOCAL");
    access_fence(importer, &access, INSTR_FENCE);
    return true;
}

/* A load, or a store of `stored`. A vector that is atomic or fits a register is one access, and any
 * other compound value is one access for each part. */
static bool import_transfer(Importer *importer, const Access *access, LLVMTypeRef llvm_type,
                            const Value *stored, Value *result)
{
    PassedType type;
    Leaf leaves[MAX_VALUE_PARTS];
    unsigned count = 0;
    if (!import_type(importer, llvm_type, &type) ||
        !type_leaves(importer->module, llvm_type, leaves, MAX_VALUE_PARTS, &count))
        return false;
    if (type.shape != SHAPE_AGGREGATE &&
        type_bits(&type) <= (count == 1 || ordering_is_atomic(access->ordering) ? MAX_WIDTH : 64)) {
        if (stored) {
            Value parts = *stored;
            const Expr *state = state_of_packed(importer, &parts);
            access_store(importer, access, (Value){1, {pack_value(importer, &parts)}, {state}});
            return true;
        }
        Value loaded = access_load(importer, access, type_bits(&type));
        *result = unpack_value(importer, loaded.parts[0], &type);
        for (unsigned i = 0; i < result->count; i++)
            result->states[i] = loaded.states[0];
        return true;
    }
    if (ordering_is_atomic(access->ordering))
        return check_width(importer, type_bits(&type));
    for (unsigned i = 0; i < count; i++) {
        Access part = *access;
        part.address = expr_with_constant(OP_ADD, access->address, leaves[i].offset);
        uint64_t offsets = access->alignment | leaves[i].offset;
        part.alignment = (unsigned)(offsets & -offsets);
        if (stored)
            access_store(importer, &part, part_of(stored, i));
        else
            append_part(result, access_load(importer, &part, leaves[i].type.width));
    }
    return true;
}

/* By its name, since the enumeration grows with each version of LLVM. */
static bool read_rmw_operation(Importer *importer, RmwOperation *operation)
{
    const char *name = llvm_rmw_operation_name(importer->instruction);
    return rmw_from_name(name, operation) ||
           import_unsupported(importer, "'atomicrmw %s' is not supported", name);
}

/* The gate makes no event of an access to a local variable or a constant, so it could not check
 * what such an access promises. */
static bool check_variable_access(Importer *importer, LLVMValueRef instruction)
{
    LLVMValueRef pointer = LLVMGetOperand(instruction, LLVMIsAStoreInst(instruction) ? 1 : 0);
    LLVMValueRef base = pointer;
    while (LLVMIsAGetElementPtrInst(base) || LLVMIsAConstantExpr(base))
        base = LLVMGetOperand(base, 0);
    bool is_local = LLVMIsAAllocaInst(base);
    if (importer->call && LLVMGetVolatile(instruction) &&
        (is_local ||
         (LLVMIsAGlobalVariable(base) && LLVMIsGlobalConstant(base) && !LLVMIsDeclaration(base))))
        return import_unsupported(
            importer,
            "the gate does not follow a volatile access to a local variable or a constant");
    return !importer->call || !is_local ||
           LLVMGetAlignment(instruction) <= LLVMGetAlignment(base) ||
           import_unsupported(importer, "this access claims more alignment than its variable has");
}

static bool import_memory_operation(Importer *importer, LLVMValueRef instruction, Value *result)
{
    IrOperation operation;
    if (!import_operation(importer, instruction, (unsigned)LLVMGetNumOperands(instruction),
                          &operation))
        return false;
    const Value *operands = operation.operands;
    Access access = plain_access(&operation, LLVMIsAStoreInst(instruction) ? 1 : 0);
    access.alignment = LLVMGetAlignment(instruction);
    require_defined(importer, &operands[LLVMIsAStoreInst(instruction) ? 1 : 0],
                    "an execution accesses memory through undef or poison");
    if (LLVMIsAAtomicCmpXchgInst(instruction))
        require_defined(importer, &operands[1], "a cmpxchg compares with undef or poison");
    if (!read_atomicity(importer, instruction, &access) ||
        !check_variable_access(importer, instruction))
        return false;
    if (LLVMIsALoadInst(instruction))
        return import_transfer(importer, &access, LLVMTypeOf(instruction), NULL, result);
    if (LLVMIsAStoreInst(instruction))
        return import_transfer(importer, &access, LLVMTypeOf(LLVMGetOperand(instruction, 0)),
                               &operands[0], result);
    RmwOperation update;
    if (LLVMIsAAtomicCmpXchgInst(instruction))
        *result = access_cmpxchg(importer, &access, operands[1].parts[0], operands[2],
                                 LLVMGetWeak(instruction));
    else if (read_rmw_operation(importer, &update))
        *result = access_rmw(importer, &access, update, &operation.type, &operands[1]);
    return true;
}

bool import_access(Importer *importer, LLVMValueRef instruction, Value *result)
{
    if (LLVMIsAFenceInst(instruction))
        return import_fence(importer, instruction);
    bool is_store = LLVMIsAStoreInst(instruction);
    const Value *variable =
        g_hash_table_lookup(importer->frame->variables, LLVMGetOperand(instruction, is_store));
    Value stored;
    if (!variable)
        import_memory_operation(importer, instruction, result);
    else if (!is_store)
        *result = *variable;
    else if (import_value(importer, LLVMGetOperand(instruction, 0), &stored))
        assign_value(importer, variable, &stored);
    if (!importer->error && LLVMIsALoadInst(instruction))
        apply_load_metadata(importer, instruction, result);
    return !importer->error;
}
