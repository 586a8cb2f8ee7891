/* One function: its variables, its blocks and its loops. */
#include "lang/llvm/bytecode/source.h"

#include <string.h>

typedef struct {
    unsigned op;
    LLVMBasicBlockRef block;
} Jump;

typedef struct {
    Compiler *compiler;
    /* Of blocks, each after all that reach it without going round a loop. */
    GPtrArray *order;
    /* From a block to its place in `order`, to its first operation, and to its counter plus one. */
    GHashTable *places;
    GHashTable *starts;
    GHashTable *counters;
    /* Of Jump. */
    GArray *jumps;
} Blocks;

/* Exceptions are not thrown, so an invoke only returns. */
static unsigned successor_count(LLVMValueRef terminator)
{
    return LLVMIsAInvokeInst(terminator) ? 1 : LLVMGetNumSuccessors(terminator);
}

static void order_blocks(Blocks *blocks, LLVMValueRef body)
{
    typedef struct {
        LLVMBasicBlockRef block;
        unsigned taken;
    } Visit;
    g_autoptr(GArray) stack = g_array_new(false, false, sizeof(Visit));
    g_autoptr(GPtrArray) finished = g_ptr_array_new();
    Visit entry = {LLVMGetEntryBasicBlock(body)};
    g_array_append_val(stack, entry);
    while (stack->len) {
        Visit *top = &g_array_index(stack, Visit, stack->len - 1);
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(top->block);
        if (top->taken == successor_count(terminator)) {
            g_ptr_array_add(finished, top->block);
            g_array_set_size(stack, stack->len - 1);
            continue;
        }
        Visit next = {LLVMGetSuccessor(terminator, top->taken++)};
        if (g_hash_table_insert(blocks->places, next.block, NULL))
            g_array_append_val(stack, next);
    }
    for (unsigned i = finished->len; i-- > 0;) {
        g_hash_table_insert(blocks->places, finished->pdata[i],
                            GUINT_TO_POINTER(blocks->order->len));
        g_ptr_array_add(blocks->order, finished->pdata[i]);
    }
}

static bool goes_back(const Blocks *blocks, LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(blocks->places, to)) <=
           GPOINTER_TO_UINT(g_hash_table_lookup(blocks->places, from));
}

static void add_counters(Blocks *blocks)
{
    for (unsigned i = 0; i < blocks->order->len; i++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(blocks->order->pdata[i]);
        for (unsigned j = 0; j < successor_count(terminator); j++) {
            LLVMBasicBlockRef to = LLVMGetSuccessor(terminator, j);
            if (!goes_back(blocks, blocks->order->pdata[i], to) ||
                g_hash_table_contains(blocks->counters, to))
                continue;
            g_hash_table_insert(blocks->counters, to,
                                GUINT_TO_POINTER(code_temporaries(blocks->compiler, 1) + 1));
            blocks->compiler->function->loop_count++;
        }
    }
}

/* The phis of a block take their values at once, so one may name another. */
static void move_phis(Compiler *compiler, LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    g_autoptr(GArray) moves = g_array_new(false, false, sizeof(uint32_t[2]));
    for (LLVMValueRef phi = LLVMGetFirstInstruction(to); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        unsigned incoming = 0;
        while (LLVMGetIncomingBlock(phi, incoming) != from)
            incoming++;
        for (unsigned i = scalars_of(compiler, LLVMTypeOf(phi)).count; i-- > 0;) {
            uint32_t move[2] = {code_register(compiler, phi) + i, code_temporaries(compiler, 1)};
            code_move(compiler, move[1],
                      code_scalar(compiler, LLVMGetIncomingValue(phi, incoming), i));
            g_array_append_vals(moves, move, 1);
        }
    }
    const uint32_t *pairs = (const uint32_t *)moves->data;
    for (size_t i = 0; i < moves->len; i++)
        code_move(compiler, pairs[2 * i], pairs[2 * i + 1]);
}

static void jump(Blocks *blocks, LLVMBasicBlockRef to)
{
    Compiler *compiler = blocks->compiler;
    LLVMBasicBlockRef from = LLVMGetInstructionParent(compiler->instruction);
    move_phis(compiler, from, to);
    uint32_t counter = GPOINTER_TO_UINT(g_hash_table_lookup(blocks->counters, to));
    if (counter && goes_back(blocks, from, to))
        code_result(compiler, code_emit(compiler, CODE_LOOP, counter - 1, CODE_NONE, CODE_NONE),
                    counter - 1, POINTER_WIDTH);
    else if (counter)
        code_move(compiler, counter - 1, code_constant(compiler, 0));
    Jump pending = {compiler->ops->len, to};
    g_array_append_val(blocks->jumps, pending);
    code_emit(compiler, CODE_JUMP, CODE_NONE, CODE_NONE, CODE_NONE);
}

static void jump_if(Blocks *blocks, CodeOperand condition, LLVMBasicBlockRef to)
{
    unsigned branch = code_skip_if_zero(blocks->compiler, condition, 1);
    jump(blocks, to);
    code_land(blocks->compiler, branch);
}

static void compile_return(Compiler *compiler)
{
    LLVMValueRef value =
        LLVMGetNumOperands(compiler->instruction) ? LLVMGetOperand(compiler->instruction, 0) : NULL;
    unsigned count = value ? scalars_of(compiler, LLVMTypeOf(value)).count : 0;
    CodeOperand *results = ARENA_NEW(compiler->linker->code->arena, CodeOperand, count);
    for (unsigned i = 0; i < count; i++)
        results[i] = code_scalar(compiler, value, i);
    CodeOp *op = code_emit(compiler, CODE_RETURN, CODE_NONE, CODE_NONE, CODE_NONE);
    op->arguments = results;
    op->argument_count = count;
}

static void compile_switch(Blocks *blocks)
{
    Compiler *compiler = blocks->compiler;
    LLVMValueRef instruction = compiler->instruction;
    unsigned width = scalar_width(compiler, LLVMGetOperand(instruction, 0));
    for (unsigned i = 1; i < LLVMGetNumSuccessors(instruction); i++) {
        CodeOperand value = code_constant(compiler, case_value(instruction, i));
        jump_if(blocks, code_operate(compiler, OP_EQ, width, code_operand(compiler, 0), value),
                LLVMGetSuccessor(instruction, i));
    }
    jump(blocks, LLVMGetSwitchDefaultDest(instruction));
}

static bool has_known_types(const Compiler *compiler)
{
    LLVMValueRef instruction = compiler->instruction;
    LLVMTypeRef type = LLVMIsAStoreInst(instruction) ? LLVMTypeOf(LLVMGetOperand(instruction, 0))
                                                     : LLVMTypeOf(instruction);
    return LLVMGetTypeKind(type) == LLVMVoidTypeKind || scalars_of(compiler, type).count ||
           LLVMABISizeOfType(compiler->module->layout, type) == 0;
}

static void refuse_instruction(Compiler *compiler)
{
    char *text = LLVMPrintValueToString(compiler->instruction);
    char *annotations = strstr(text, ", !");
    if (annotations)
        *annotations = '\0';
    code_refuse(compiler, "this instruction is not supported: %s", g_strstrip(text));
    LLVMDisposeMessage(text);
}

static void compile_instruction(Blocks *blocks)
{
    Compiler *compiler = blocks->compiler;
    LLVMValueRef instruction = compiler->instruction;
    if (!has_known_types(compiler)) {
        refuse_instruction(compiler);
        return;
    }
    if (LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction)) {
        compile_call(compiler);
        if (LLVMIsAInvokeInst(instruction))
            jump(blocks, LLVMGetNormalDest(instruction));
    } else if (LLVMIsABranchInst(instruction)) {
        if (LLVMIsConditional(instruction))
            jump_if(blocks, code_scalar(compiler, LLVMGetCondition(instruction), 0),
                    LLVMGetSuccessor(instruction, 0));
        jump(blocks, LLVMGetSuccessor(instruction, LLVMGetNumSuccessors(instruction) - 1));
    } else if (LLVMIsASwitchInst(instruction)) {
        compile_switch(blocks);
    } else if (LLVMIsAReturnInst(instruction)) {
        compile_return(compiler);
    } else if (LLVMIsAUnreachableInst(instruction)) {
        code_emit(compiler, CODE_FAIL, CODE_NONE, CODE_NONE, CODE_NONE)->text =
            "code that is marked unreachable is reached";
    } else if (!LLVMIsAPHINode(instruction) && !compile_access(compiler) &&
               !compile_computation(compiler)) {
        refuse_instruction(compiler);
    }
}

/* Whether the variable is only ever loaded and stored whole, so that a register can hold it. */
static bool is_promotable(const Compiler *compiler, LLVMValueRef alloca)
{
    ScalarType held, moved;
    LLVMValueRef count = LLVMIsAConstantInt(LLVMGetOperand(alloca, 0));
    if (!count || LLVMConstIntGetZExtValue(count) != 1 ||
        !scalar_type_of(compiler->module, LLVMGetAllocatedType(alloca), &held))
        return false;
    for (LLVMUseRef use = LLVMGetFirstUse(alloca); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMValueRef callee = called_function(user);
        if (callee && g_str_has_prefix(value_name(callee), "llvm.lifetime."))
            continue;
        LLVMValueRef value =
            LLVMIsAStoreInst(user) ? LLVMGetOperand(user, 0) : LLVMIsALoadInst(user);
        if (!value || value == alloca || LLVMGetOrdering(user) != LLVMAtomicOrderingNotAtomic ||
            !scalar_type_of(compiler->module, LLVMTypeOf(value), &moved) ||
            moved.width != held.width)
            return false;
    }
    return true;
}

/* A parameter that is passed by value in memory is the callee's own copy. */
static void copy_parameters(Compiler *compiler, LLVMValueRef body)
{
    for (unsigned i = 0; i < LLVMCountParams(body); i++) {
        LLVMAttributeRef by_value = attribute_at(body, i + 1, "byval");
        if (!by_value)
            continue;
        LLVMTypeRef type = LLVMGetTypeAttributeValue(by_value);
        uint32_t parameter = code_register(compiler, LLVMGetParam(body, i));
        CodeOperand bytes =
            code_constant(compiler, LLVMABISizeOfType(compiler->module->layout, type));
        CodeOperand alignment =
            code_constant(compiler, LLVMABIAlignmentOfType(compiler->module->layout, type));
        CodeOp *op = code_emit(compiler, CODE_ALLOCA, bytes, alignment, CODE_NONE);
        op->variable = source_variable_of(compiler->linker, LLVMGetParam(body, i));
        uint32_t copy = code_result(compiler, op, CODE_NONE, POINTER_WIDTH);
        code_emit(compiler, CODE_COPY, copy, parameter, bytes);
        code_move(compiler, parameter, copy);
    }
}

void compile_function(Linker *linker, LLVMValueRef body, CodeFunction *function)
{
    bool is_own = LLVMGetGlobalParent(body) == linker->program->llvm;
    Compiler compiler =
        compiler_begin(linker, is_own ? linker->program : linker->library, function);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) starts = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) counters = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) jumps = g_array_new(false, false, sizeof(Jump));
    Blocks blocks = {&compiler, order, places, starts, counters, jumps};

    for (unsigned i = 0; i < LLVMCountParams(body); i++)
        code_register(&compiler, LLVMGetParam(body, i));
    function->parameter_count = function->register_count;
    function->is_variadic = LLVMIsFunctionVarArg(LLVMGlobalGetValueType(body));
    order_blocks(&blocks, body);
    add_counters(&blocks);
    FOR_EACH_INSTRUCTION(instruction, body)
    {
        if (LLVMIsAAllocaInst(instruction) && is_promotable(&compiler, instruction))
            g_hash_table_add(compiler.promoted, instruction);
        if (!compiler.line.number)
            compiler.line = source_line_of(linker, compiler.module, instruction, compiler.line);
    }
    copy_parameters(&compiler, body);
    for (unsigned i = 0; i < order->len; i++) {
        g_hash_table_insert(starts, order->pdata[i], GUINT_TO_POINTER(compiler.ops->len));
        for (compiler.instruction = LLVMGetFirstInstruction(order->pdata[i]); compiler.instruction;
             compiler.instruction = LLVMGetNextInstruction(compiler.instruction)) {
            compiler.line =
                source_line_of(linker, compiler.module, compiler.instruction, compiler.line);
            compile_instruction(&blocks);
        }
    }
    for (unsigned i = 0; i < jumps->len; i++) {
        const Jump *pending = &g_array_index(jumps, Jump, i);
        g_array_index(compiler.ops, CodeOp, pending->op).target =
            GPOINTER_TO_UINT(g_hash_table_lookup(starts, pending->block));
    }
    compiler_finish(&compiler);
}
