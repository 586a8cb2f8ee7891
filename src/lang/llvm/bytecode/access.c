/* The instructions that use memory. */
#include "lang/llvm/bytecode/source.h"

#include "lang/llvm/bytecode/device.h"
#include "lang/llvm/cxx_api.h"
#include "program/rmw.h"

#include <string.h>

static Ordering ordering_of(LLVMAtomicOrdering ordering)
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
    return orderings[ordering];
}

Scope instruction_scope(LLVMValueRef instruction)
{
    size_t length = 0;
    const char *text = llvm_sync_scope_name(instruction, &length);
    g_autofree char *name = g_strndup(text, length);
    Scope scope = SCOPE_SYSTEM;
    if (length && g_str_has_suffix(name, "-one-as"))
        name[length - strlen("-one-as")] = '\0';
    return !length || g_str_equal(name, "one-as") || scope_from_name(name, &scope) ? scope
                                                                                   : SCOPE_NONE;
}

static CodeOp *emit_access(Compiler *compiler, CodeKind kind, CodeOperand a, CodeOperand b,
                           CodeOperand c)
{
    LLVMValueRef instruction = compiler->instruction;
    Ordering ordering =
        ordering_of(kind == CODE_COMPARE_EXCHANGE ? LLVMGetCmpXchgSuccessOrdering(instruction)
                                                  : LLVMGetOrdering(instruction));
    Scope scope = ordering_is_atomic(ordering) ? instruction_scope(instruction) : SCOPE_NONE;
    if (ordering_is_atomic(ordering) && scope == SCOPE_NONE)
        code_refuse(compiler, "this syncscope is not supported");
    CodeOp *op = code_emit(compiler, kind, a, b, c);
    op->ordering = op->failure_ordering = ordering;
    op->scope = scope;
    op->marks = ordering_is_atomic(ordering) ? atomic_marks(instruction) : 0;
    if (kind == CODE_FENCE)
        return op;
    op->flags = (LLVMGetVolatile(instruction) ? CODE_IS_VOLATILE : 0) |
                (metadata_of(instruction, "invariant.load") ? CODE_IS_READ_ONLY : 0);
    unsigned space =
        LLVMGetPointerAddressSpace(LLVMTypeOf(LLVMGetOperand(instruction, kind == CODE_STORE)));
    op->space = space == GLOBAL_ADDRESS_SPACE  ? IN_GLOBAL_MEMORY
                : space == LOCAL_ADDRESS_SPACE ? IN_SHARED_MEMORY
                                               : IN_ANY_MEMORY;
    op->alignments[0] = LLVMGetAlignment(instruction);
    return op;
}

/* Clang also loads what may not have been written: the rest of a bit-field's word, and the members
 * of a structure that is passed in registers. */
static bool needs_value(LLVMValueRef load)
{
    LLVMValueRef gep = LLVMIsAGetElementPtrInst(LLVMGetOperand(load, 0));
    LLVMTypeRef whole = gep ? LLVMGetGEPSourceElementType(gep) : NULL;
    if (member_count(LLVMTypeOf(load)) ||
        (whole && LLVMGetTypeKind(whole) == LLVMStructTypeKind && LLVMIsLiteralStruct(whole)))
        return false;
    LLVMUseRef use = LLVMGetFirstUse(load);
    return !use || LLVMGetInstructionOpcode(LLVMGetUser(use)) != LLVMAnd;
}

static CodeOperand address_plus(Compiler *compiler, CodeOperand address, uint64_t offset)
{
    return offset ? code_operate(compiler, OP_ADD, POINTER_WIDTH, address,
                                 code_constant(compiler, offset))
                  : address;
}

static void compile_load(Compiler *compiler)
{
    LLVMValueRef load = compiler->instruction;
    if (g_hash_table_contains(compiler->promoted, LLVMGetOperand(load, 0))) {
        code_move(compiler, code_register(compiler, load), code_operand(compiler, 0));
        return;
    }
    Scalars scalars = scalars_of(compiler, LLVMTypeOf(load));
    for (unsigned i = 0; i < scalars.count; i++) {
        CodeOperand address =
            address_plus(compiler, code_operand(compiler, 0), scalars.leaves[i].offset);
        uint32_t result = code_register(compiler, load) + i;
        CodeOp *op = emit_access(compiler, CODE_LOAD, address, CODE_NONE, CODE_NONE);
        op->alignments[0] *= !scalars.leaves[i].offset;
        op->flags |= needs_value(load) ? CODE_NEEDS_VALUE : 0;
        code_result(compiler, op, result, scalars.leaves[i].type.width);
    }
}

static void compile_store(Compiler *compiler)
{
    LLVMValueRef value = LLVMGetOperand(compiler->instruction, 0);
    if (g_hash_table_contains(compiler->promoted, LLVMGetOperand(compiler->instruction, 1))) {
        code_move(compiler, code_operand(compiler, 1), code_operand(compiler, 0));
        return;
    }
    Scalars scalars = scalars_of(compiler, LLVMTypeOf(value));
    for (unsigned i = 0; i < scalars.count; i++) {
        CodeOperand address =
            address_plus(compiler, code_operand(compiler, 1), scalars.leaves[i].offset);
        CodeOp *op =
            emit_access(compiler, CODE_STORE, address, code_scalar(compiler, value, i), CODE_NONE);
        op->width = scalars.leaves[i].type.width;
        op->alignments[0] *= !scalars.leaves[i].offset;
        /* Clang may store a vector of three as one of four. */
        if (LLVMIsAShuffleVectorInst(value) && LLVMGetMaskValue(value, i) == LLVMGetUndefMaskElem())
            op->flags |= CODE_IS_PADDING;
    }
}

static bool compile_update(Compiler *compiler)
{
    Arena *arena = compiler->linker->code->arena;
    LLVMValueRef update = compiler->instruction;
    RmwOperation operation;
    ScalarType type;
    if (!rmw_from_name(llvm_rmw_operation_name(update), &operation) ||
        !scalar_type_of(compiler->module, LLVMTypeOf(update), &type) || type.kind == SCALAR_BFLOAT)
        return false;
    CodeOp *op = emit_access(compiler, CODE_UPDATE, code_operand(compiler, 0),
                             code_operand(compiler, 1), CODE_NONE);
    op->flags |= CODE_NEEDS_VALUE;
    op->formula = rmw_apply(operation, expr_register(arena, type.width, 0),
                            expr_register(arena, type.width, 1));
    code_result(compiler, op, code_register(compiler, update), type.width);
    return true;
}

static void compile_compare_exchange(Compiler *compiler)
{
    LLVMValueRef exchange = compiler->instruction;
    CodeOp *op = emit_access(compiler, CODE_COMPARE_EXCHANGE, code_operand(compiler, 0),
                             code_operand(compiler, 1), code_operand(compiler, 2));
    op->failure_ordering = ordering_of(LLVMGetCmpXchgFailureOrdering(exchange));
    op->flags |= CODE_NEEDS_VALUE | (LLVMGetWeak(exchange) ? CODE_IS_WEAK : 0);
    code_result(compiler, op, code_register(compiler, exchange), scalar_width(compiler, exchange));
    op->result_count = 2;
}

static bool starts_lifetime(LLVMValueRef instruction)
{
    LLVMValueRef callee = called_function(instruction);
    return callee && g_str_has_prefix(value_name(callee), "llvm.lifetime.start");
}

/* Whether the variable is made anew each time that its block is entered. An optimiser may have
 * moved some use of its address to before that, and then it lasts as long as the frame. */
static bool is_scoped(LLVMValueRef alloca)
{
    bool is_marked = false;
    for (LLVMUseRef use = LLVMGetFirstUse(alloca); use; use = LLVMGetNextUse(use))
        is_marked |= starts_lifetime(LLVMGetUser(use));
    LLVMValueRef body = LLVMGetBasicBlockParent(LLVMGetInstructionParent(alloca));
    for (LLVMValueRef later = alloca; is_marked && (later = next_instruction(body, later));) {
        for (int i = 0; i < LLVMGetNumOperands(later); i++) {
            if (LLVMGetOperand(later, (unsigned)i) == alloca)
                return starts_lifetime(later);
        }
    }
    return false;
}

static void make_variable(Compiler *compiler, LLVMValueRef alloca)
{
    if (g_hash_table_contains(compiler->promoted, alloca)) {
        ScalarType type;
        scalar_type_of(compiler->module, LLVMGetAllocatedType(alloca), &type);
        code_move(compiler, code_register(compiler, alloca), code_undefined(compiler, type.width));
        return;
    }
    uint64_t each = LLVMABISizeOfType(compiler->module->layout, LLVMGetAllocatedType(alloca));
    CodeOperand bytes = code_operate(compiler, OP_MUL, POINTER_WIDTH,
                                     code_scalar(compiler, LLVMGetOperand(alloca, 0), 0),
                                     code_constant(compiler, each));
    CodeOp *op = code_emit(compiler, CODE_ALLOCA, bytes,
                           code_constant(compiler, LLVMGetAlignment(alloca)), CODE_NONE);
    op->variable = source_variable_of(compiler->linker, alloca);
    code_result(compiler, op, code_register(compiler, alloca), POINTER_WIDTH);
}

void compile_lifetime(Compiler *compiler)
{
    LLVMValueRef call = compiler->instruction;
    LLVMValueRef alloca = LLVMIsAAllocaInst(LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1));
    if (!alloca)
        return;
    if (g_hash_table_contains(compiler->promoted, alloca) ||
        (starts_lifetime(call) && is_scoped(alloca)))
        make_variable(compiler, alloca);
    else if (is_scoped(alloca))
        code_emit(compiler, CODE_END_VARIABLE, code_register(compiler, alloca), CODE_NONE,
                  CODE_NONE);
}

static bool compile_address(Compiler *compiler)
{
    LLVMValueRef gep = compiler->instruction;
    if (member_count(LLVMTypeOf(gep)))
        return false;
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    CodeOperand address = code_operand(compiler, 0);
    for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned field = (unsigned)LLVMConstIntGetZExtValue(index);
            address = address_plus(compiler, address, member_offset(compiler->module, type, field));
            type = member_type(type, field);
            continue;
        }
        type = i > 1 ? member_type(type, 0) : type;
        if (LLVMIsAConstantInt(index) && LLVMIsNull(index))
            continue;
        CodeOperand wide = code_resize(compiler, code_operand(compiler, i),
                                       scalar_width(compiler, index), POINTER_WIDTH, true);
        CodeOperand each =
            code_constant(compiler, LLVMABISizeOfType(compiler->module->layout, type));
        address = code_operate(compiler, OP_ADD, POINTER_WIDTH, address,
                               code_operate(compiler, OP_MUL, POINTER_WIDTH, wide, each));
    }
    code_move(compiler, code_register(compiler, gep), address);
    return true;
}

bool compile_access(Compiler *compiler)
{
    switch (LLVMGetInstructionOpcode(compiler->instruction)) {
    case LLVMLoad:
        compile_load(compiler);
        return true;
    case LLVMStore:
        compile_store(compiler);
        return true;
    case LLVMAtomicCmpXchg:
        compile_compare_exchange(compiler);
        return true;
    case LLVMAlloca:
        if (g_hash_table_contains(compiler->promoted, compiler->instruction) ||
            !is_scoped(compiler->instruction))
            make_variable(compiler, compiler->instruction);
        return true;
    case LLVMFence:
        /* A signal fence orders nothing between threads, yet a model without scopes would take it
         * for a full one. */
        if (instruction_scope(compiler->instruction) != SCOPE_SINGLETHREAD)
            emit_access(compiler, CODE_FENCE, CODE_NONE, CODE_NONE, CODE_NONE);
        return true;
    case LLVMAtomicRMW:
        return compile_update(compiler);
    case LLVMGetElementPtr:
        return compile_address(compiler);
    default:
        return false;
    }
}
