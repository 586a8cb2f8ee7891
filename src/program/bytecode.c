#include "program/bytecode.h"

#include "base/matrix.h"

Bytecode *bytecode_new(void)
{
    Arena *arena = arena_new();
    Bytecode *code = ARENA_NEW(arena, Bytecode, 1);
    *code = (Bytecode){arena, g_ptr_array_new(), g_ptr_array_new(),
                       g_array_new(false, false, sizeof(Datum))};
    return code;
}

void bytecode_free(Bytecode *code)
{
    if (!code)
        return;
    g_ptr_array_unref(code->functions);
    g_ptr_array_unref(code->globals);
    g_array_unref(code->constants);
    arena_free(code->arena);
}

const CodeFunction *bytecode_function_at(const Bytecode *code, Bits address)
{
    Bits offset = address - FIRST_FUNCTION_ADDRESS;
    if (offset % FUNCTION_SPACING || offset / FUNCTION_SPACING >= code->functions->len)
        return NULL;
    return code->functions->pdata[(size_t)(offset / FUNCTION_SPACING)];
}

static bool only_computes(const CodeOp *op)
{
    bool may_trap = op->kind == CODE_OPERATE && op->operator>= OP_UDIV && op->operator<= OP_SREM;
    return op->kind <= CODE_FROM_FLOAT && !may_trap;
}

static void use(Matrix live, CodeOperand operand)
{
    if (operand < CODE_CONSTANT)
        set_add(live, operand);
}

static void record(Arena *arena, CodeOp *op, Matrix live)
{
    uint32_t *registers = ARENA_NEW(arena, uint32_t, matrix_count(live));
    FOR_EACH_MEMBER (index, live)
        registers[op->live_count++] = index;
    op->live = registers;
}

/* Turns what is live after the operation into what is live before it. Records that if `arena` is
 * set. */
static void step_back(Arena *arena, CodeOp *op, Matrix live)
{
    if (only_computes(op) && !set_has(live, op->result))
        return;
    for (unsigned i = 0; i < op->result_count; i++)
        set_remove(live, op->result + i);
    if (arena && op->kind == CODE_CALL)
        record(arena, op, live);
    use(live, op->a);
    use(live, op->b);
    use(live, op->c);
    for (unsigned i = 0; i < op->argument_count; i++)
        use(live, op->arguments[i]);
    if (arena && op->kind != CODE_CALL && (op->kind >= CODE_LOOP || op->kind == CODE_THREAD_LOCAL))
        record(arena, op, live);
}

/* `at_targets` is by operation, and has a set for each that is jumped to. */
static bool sweep_back(Arena *arena, CodeFunction *function, const Matrix *at_targets, Matrix live)
{
    bool has_grown = false;
    for (unsigned index = function->op_count; index-- > 0;) {
        CodeOp *op = &function->ops[index];
        if (op->kind == CODE_JUMP || op->kind == CODE_RETURN || op->kind >= CODE_FAIL)
            matrix_clear(live);
        if (op->kind == CODE_JUMP || op->kind == CODE_BRANCH)
            matrix_union(live, live, at_targets[op->target]);
        step_back(arena, op, live);
        if (at_targets[index].bits && !matrix_equal(at_targets[index], live)) {
            matrix_copy(at_targets[index], live);
            has_grown = true;
        }
    }
    return has_grown;
}

void bytecode_find_live_registers(Arena *arena, CodeFunction *function)
{
    g_autoptr(Arena) scratch = arena_new();
    Matrix *at_targets = ARENA_NEW(scratch, Matrix, function->op_count);
    for (const CodeOp *op = function->ops; op < function->ops + function->op_count; op++) {
        if ((op->kind == CODE_JUMP || op->kind == CODE_BRANCH) && !at_targets[op->target].bits)
            at_targets[op->target] = set_new(scratch, function->register_count + 1);
    }
    Matrix live = set_new(scratch, function->register_count + 1);
    while (sweep_back(NULL, function, at_targets, live))
        continue;
    sweep_back(arena, function, at_targets, live);
}
