/* Operations, registers and operands. */
#include "lang/llvm/bytecode/compiler.h"

#include <string.h>

Scalars scalars_of(const Compiler *compiler, LLVMTypeRef type)
{
    Scalars scalars;
    if (!type_leaves(compiler->module, type, scalars.leaves, MAX_SCALARS, &scalars.count))
        scalars.count = 0;
    return scalars;
}

unsigned scalar_width(const Compiler *compiler, LLVMValueRef value)
{
    Scalars scalars = scalars_of(compiler, LLVMTypeOf(value));
    return scalars.count ? scalars.leaves[0].type.width : POINTER_WIDTH;
}

Compiler compiler_begin(Linker *linker, const IrModule *module, CodeFunction *function)
{
    return (Compiler){linker,
                      module,
                      function,
                      g_array_new(false, false, sizeof(CodeOp)),
                      g_hash_table_new(NULL, NULL),
                      g_hash_table_new(NULL, NULL),
                      .line = {"library", 0, ORIGIN_LIBRARY}};
}

void compiler_finish(Compiler *compiler)
{
    Arena *arena = compiler->linker->code->arena;
    CodeFunction *function = compiler->function;
    function->op_count = compiler->ops->len;
    function->ops = memcpy(ARENA_NEW(arena, CodeOp, function->op_count), compiler->ops->data,
                           sizeof(CodeOp) * function->op_count);
    bytecode_find_live_registers(arena, function);
    g_array_unref(compiler->ops);
    g_hash_table_unref(compiler->registers);
    g_hash_table_unref(compiler->promoted);
}

CodeOp *code_emit(Compiler *compiler, CodeKind kind, CodeOperand a, CodeOperand b, CodeOperand c)
{
    CodeOp op = {kind, 0, a, b, c, CODE_NONE, .ordering = ORDER_NON_ATOMIC, .line = compiler->line};
    g_array_append_val(compiler->ops, op);
    return &g_array_index(compiler->ops, CodeOp, compiler->ops->len - 1);
}

uint32_t code_temporaries(Compiler *compiler, unsigned count)
{
    compiler->function->register_count += count;
    return compiler->function->register_count - count;
}

uint32_t code_result(Compiler *compiler, CodeOp *op, uint32_t result, unsigned width)
{
    op->result = result == CODE_NONE ? code_temporaries(compiler, 1) : result;
    op->result_count = 1;
    op->width = width;
    return op->result;
}

static CodeOperand add_constant(Compiler *compiler, Datum datum)
{
    GArray *constants = compiler->linker->code->constants;
    g_array_append_val(constants, datum);
    return CODE_CONSTANT + constants->len - 1;
}

CodeOperand code_constant(Compiler *compiler, Bits bits)
{
    return add_constant(compiler, (Datum){bits});
}

CodeOperand code_undefined(Compiler *compiler, unsigned width)
{
    return add_constant(compiler, (Datum){0, width_mask(width)});
}

CodeOperand code_operate(Compiler *compiler, Operator operator, unsigned width, CodeOperand a,
                         CodeOperand b)
{
    CodeOp *op = code_emit(compiler, CODE_OPERATE, a, b, CODE_NONE);
    op->operator= operator;
    op->operand_width = width;
    return code_result(compiler, op, CODE_NONE, operator_is_comparison(operator) ? 1 : width);
}

CodeOperand code_resize(Compiler *compiler, CodeOperand value, unsigned from, unsigned to,
                        bool is_signed)
{
    if (from == to || (from < to && !is_signed))
        return value;
    CodeOp *op = code_emit(compiler, CODE_OPERATE, value, CODE_NONE, CODE_NONE);
    op->operator= from<to ? OP_SEXT : OP_TRUNC;
    op->operand_width = from;
    return code_result(compiler, op, CODE_NONE, to);
}

void code_move(Compiler *compiler, uint32_t result, CodeOperand value)
{
    code_result(compiler, code_emit(compiler, CODE_MOVE, value, CODE_NONE, CODE_NONE), result, 0);
}

CodeOperand code_load(Compiler *compiler, CodeOperand address, unsigned width)
{
    return code_result(compiler, code_emit(compiler, CODE_LOAD, address, CODE_NONE, CODE_NONE),
                       CODE_NONE, width);
}

void code_store(Compiler *compiler, CodeOperand address, CodeOperand value, unsigned width)
{
    code_emit(compiler, CODE_STORE, address, value, CODE_NONE)->width = width;
}

unsigned code_skip_if_zero(Compiler *compiler, CodeOperand value, unsigned width)
{
    CodeOperand is_zero = code_operate(compiler, OP_EQ, width, value, code_constant(compiler, 0));
    code_emit(compiler, CODE_BRANCH, is_zero, CODE_NONE, CODE_NONE);
    return compiler->ops->len - 1;
}

void code_land(Compiler *compiler, unsigned branch)
{
    g_array_index(compiler->ops, CodeOp, branch).target = compiler->ops->len;
}

void code_refuse(Compiler *compiler, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    code_emit(compiler, CODE_REFUSE, CODE_NONE, CODE_NONE, CODE_NONE)->text =
        arena_strdup(compiler->linker->code->arena, text);
}

void code_call(Compiler *compiler, CodeOperand callee, const CodeOperand *arguments, unsigned count,
               uint32_t result, unsigned result_count)
{
    CodeOperand *copy = ARENA_NEW(compiler->linker->code->arena, CodeOperand, count);
    for (unsigned i = 0; i < count; i++)
        copy[i] = arguments[i];
    CodeOp *op = code_emit(compiler, CODE_CALL, callee, CODE_NONE, CODE_NONE);
    op->arguments = copy;
    op->argument_count = count;
    op->result = result;
    op->result_count = result_count;
}

uint32_t code_register(Compiler *compiler, LLVMValueRef value)
{
    uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(compiler->registers, value));
    if (known)
        return known - 1;
    uint32_t first =
        code_temporaries(compiler, MAX(scalars_of(compiler, LLVMTypeOf(value)).count, 1));
    g_hash_table_insert(compiler->registers, value, GUINT_TO_POINTER(first + 1));
    return first;
}

static CodeOperand constant_scalar(Compiler *compiler, LLVMValueRef constant, unsigned index)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    for (unsigned member = 0; member < member_count(type); member++) {
        unsigned count = scalars_of(compiler, member_type(type, member)).count;
        if (index < count && LLVMGetAggregateElement(constant, member))
            return constant_scalar(compiler, LLVMGetAggregateElement(constant, member), index);
        index -= count;
    }
    if (LLVMIsAGlobalVariable(constant) && LLVMIsThreadLocal(constant)) {
        const CodeGlobal *global = linker_global(compiler->linker, constant);
        CodeOp *op = code_emit(compiler, CODE_THREAD_LOCAL, CODE_NONE, CODE_NONE, CODE_NONE);
        op->global = global;
        return code_result(compiler, op, CODE_NONE, POINTER_WIDTH);
    }
    Datum datum;
    if (!linker_evaluate(compiler->linker, constant, &datum))
        code_refuse(compiler, "a constant of this kind is not supported");
    return add_constant(compiler, datum);
}

CodeOperand code_scalar(Compiler *compiler, LLVMValueRef value, unsigned index)
{
    return LLVMIsAConstant(value) ? constant_scalar(compiler, value, index)
                                  : code_register(compiler, value) + index;
}

CodeOperand code_operand(Compiler *compiler, unsigned index)
{
    return code_scalar(compiler, LLVMGetOperand(compiler->instruction, index), 0);
}
