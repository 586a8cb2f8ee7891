/* A function of PTX, from the decoder's neutral instructions to bytecode. */
#include "lang/llvm/bytecode/device.h"

#include "lang/call.h"
#include "lang/ptx/decode.h"
#include "lang/ptx/kernel.h"

#include <string.h>

enum { WORD_BYTES = 8, STACK_ALIGNMENT = 16 };

typedef struct {
    Compiler *compiler;
    const PtxKernel *kernel;
    /* That of the thread's register 0. */
    uint32_t first_register;
    /* By label: its operation once it is placed, or else CODE_NONE. */
    uint32_t *places;
    uint32_t next_counter;
    /* From an Expr to its operand plus one, within one instruction. */
    GHashTable *known;
    /* By variable. */
    const CodeGlobal **globals;
} Translator;

static uint32_t register_of(const Translator *translator, const Expr *variable)
{
    return translator->first_register + (uint32_t)variable->value;
}

/* The same operator over other operands. It outlives the decoder's own. */
static const Expr *rebuild(Arena *arena, const Expr *expr, const Expr *const *operands)
{
    Expr *copy = ARENA_NEW(arena, Expr, 1);
    *copy = *expr;
    copy->arena = arena;
    for (unsigned i = 0; i < operator_arity(expr->op); i++)
        copy->operands[i] = operands[i];
    return copy;
}

static CodeOperand evaluate(Translator *translator, const Expr *expr)
{
    Compiler *compiler = translator->compiler;
    Arena *arena = compiler->linker->code->arena;
    if (!expr || expr->op == OP_VARIABLE)
        return expr ? register_of(translator, expr) : CODE_NONE;
    if (expr->op == OP_CONSTANT)
        return code_constant(compiler, expr->value);
    if (expr->op == OP_SYMBOL) {
        unsigned dimension = 0;
        const GridQuantity *quantity = grid_symbol_quantity(expr, &dimension);
        return code_grid_value(compiler, quantity, dimension);
    }
    if (g_hash_table_contains(translator->known, expr))
        return GPOINTER_TO_UINT(g_hash_table_lookup(translator->known, expr)) - 1;
    CodeOperand operands[3] = {CODE_NONE, CODE_NONE, CODE_NONE};
    const Expr *variables[3] = {0};
    for (unsigned i = 0; i < operator_arity(expr->op); i++) {
        operands[i] = evaluate(translator, expr->operands[i]);
        variables[i] = expr_register(arena, expr->operands[i]->width, i);
    }
    CodeOp *op = code_emit(compiler, CODE_FORMULA, operands[0], operands[1], operands[2]);
    op->formula = rebuild(arena, expr, variables);
    g_hash_table_insert(translator->known, (Expr *)expr,
                        GUINT_TO_POINTER(code_result(compiler, op, CODE_NONE, expr->width) + 1));
    return op->result;
}

/* What an atomic stores mentions the old value, and at most one other register or symbol. Those
 * become the variables 0 and 1. */
static const Expr *update_formula(Arena *arena, const Expr *expr, const Expr *old,
                                  const Expr **operand)
{
    if (expr == old)
        return expr_register(arena, expr->width, 0);
    if (expr->op == OP_VARIABLE || expr->op == OP_SYMBOL) {
        *operand = expr;
        return expr_register(arena, expr->width, 1);
    }
    const Expr *operands[3] = {0};
    for (unsigned i = 0; i < operator_arity(expr->op); i++)
        operands[i] = update_formula(arena, expr->operands[i], old, operand);
    return rebuild(arena, expr, operands);
}

static Ordering ordering_of(const TagSet *tags)
{
    static const char *const names[ORDER_COUNT] = {[ORDER_MONOTONIC] = "RLX",
                                                   [ORDER_ACQUIRE] = "ACQ",
                                                   [ORDER_RELEASE] = "REL",
                                                   [ORDER_ACQ_REL] = "ACQ_REL",
                                                   [ORDER_SEQ_CST] = "SC"};
    for (Ordering ordering = ORDER_MONOTONIC; ordering < ORDER_COUNT; ordering++) {
        if (tags_have(tags, names[ordering]))
            return ordering;
    }
    return ORDER_NON_ATOMIC;
}

static CodeOp *emit_update(Translator *translator, const Instr *instr, CodeOperand address)
{
    Compiler *compiler = translator->compiler;
    const Expr *operand = NULL, *formula = NULL;
    if (instr->condition)
        operand = instr->condition->operands[instr->condition->operands[0] == instr->result];
    else
        formula =
            update_formula(compiler->linker->code->arena, instr->value, instr->result, &operand);
    CodeOperand first = evaluate(translator, operand),
                second = formula ? CODE_NONE : evaluate(translator, instr->value);
    CodeOp *op =
        code_emit(compiler, formula ? CODE_UPDATE : CODE_COMPARE_EXCHANGE, address, first, second);
    op->formula = formula;
    op->failure_ordering = ordering_of(&instr->read_tags);
    op->ordering = ordering_join(op->failure_ordering, ordering_of(&instr->write_tags));
    op->marks = tags_have(&instr->tags, "RED") ? MARK_REDUCTION : 0;
    return op;
}

static void translate_access(Translator *translator, const Instr *instr)
{
    Compiler *compiler = translator->compiler;
    if (tags_have(&instr->tags, "SUR") || tags_have(&instr->tags, "TEX"))
        code_refuse(compiler, "surfaces and textures are not supported");
    CodeOperand address = evaluate(translator, instr->address);
    CodeOperand stored =
        instr->kind == INSTR_STORE ? evaluate(translator, instr->value) : CODE_NONE;
    CodeOp *op = instr->kind == INSTR_RMW
                     ? emit_update(translator, instr, address)
                     : code_emit(compiler, instr->result ? CODE_LOAD : CODE_STORE, address, stored,
                                 CODE_NONE);
    if (instr->kind != INSTR_RMW)
        op->ordering = op->failure_ordering = ordering_of(&instr->tags);
    op->scope = instr->scope;
    op->width = instr->result ? instr->result->width : instr->value->width;
    op->alignments[0] = instr->alignment;
    op->space = tags_have(&instr->tags, PTX_GLOBAL_TAG)   ? IN_GLOBAL_MEMORY
                : tags_have(&instr->tags, PTX_SHARED_TAG) ? IN_SHARED_MEMORY
                : instr->kind == INSTR_RMW                ? IN_GLOBAL_OR_SHARED
                                                          : IN_ANY_MEMORY;
    if (!instr->result)
        return;
    op->flags =
        CODE_NEEDS_VALUE | (tags_have(&instr->tags, NON_COHERENT_TAG) ? CODE_IS_READ_ONLY : 0);
    op->result_count = op->kind == CODE_COMPARE_EXCHANGE ? 2 : 1;
    op->result = code_temporaries(compiler, op->result_count);
    code_move(compiler, register_of(translator, instr->result), op->result);
}

static const CodeGlobal *global_of(const Translator *translator, unsigned index)
{
    Linker *linker = translator->compiler->linker;
    const PtxVariable *variable = &g_array_index(translator->kernel->variables, PtxVariable, index);
    DebugVariable name = {arena_strdup(linker->code->arena, variable->name)};
    if (translator->globals[index])
        return translator->globals[index];
    if (variable->space == SPACE_SHARED && !variable->bytes)
        return translator->globals[index] = launch_dynamic_shared(linker, name);
    CodeGlobal *global = linker_add_global(linker, variable->bytes, variable->alignment);
    global->variable = name;
    global->is_local = variable->space == SPACE_SHARED;
    global->is_constant = variable->space == SPACE_CONSTANT;
    global->is_unset = global->is_constant && !variable->initial;
    global->is_external = variable->is_unknown;
    if (variable->initial)
        global->initial = memcpy(ARENA_NEW(linker->code->arena, uint8_t, variable->bytes),
                                 variable->initial, variable->bytes);
    return translator->globals[index] = global;
}

/* Returns the result. */
static CodeOperand translate_operation(Translator *translator, const Instr *instr)
{
    Compiler *compiler = translator->compiler;
    const char *name = instr->message;
    CodeOperand operands[3];
    operands[0] = evaluate(translator, instr->address);
    operands[1] = evaluate(translator, instr->value);
    operands[2] = evaluate(translator, instr->condition);
    if (g_str_equal(name, PTX_VARIABLE))
        return code_constant(compiler,
                             global_of(translator, (unsigned)instr->address->value)->address);
    if (g_str_equal(name, PTX_BARRIER))
        return code_barrier(compiler, instr->scope,
                            tags_have(&instr->tags, "RLX") ? ORDER_MONOTONIC : ORDER_ACQ_REL,
                            MARK_LOCAL, tags_have(&instr->tags, "ALIGNED") ? CODE_IS_ALIGNED : 0,
                            operands);
    if (g_str_equal(name, PTX_VOTE) || g_str_equal(name, PTX_SHUFFLE))
        return code_barrier(compiler, SCOPE_WAVEFRONT, ORDER_MONOTONIC, MARK_LOCAL,
                            CODE_EXCHANGES | (g_str_equal(name, PTX_SHUFFLE) ? CODE_SHUFFLES : 0),
                            operands);
    if (g_str_equal(name, PTX_ALLOCATE))
        return code_result(compiler,
                           code_emit(compiler, CODE_ALLOCA, operands[0],
                                     code_constant(compiler, STACK_ALIGNMENT), CODE_NONE),
                           CODE_NONE, POINTER_WIDTH);
    if (!instr->address) {
        code_emit(compiler, g_str_equal(name, PTX_EXIT) ? CODE_END_THREAD : CODE_FAIL, CODE_NONE,
                  CODE_NONE, CODE_NONE)
            ->text = "an assertion fails, or the kernel traps";
        return CODE_NONE;
    }
    CodeOp *op =
        code_emit(compiler, g_str_equal(name, PTX_TO_FLOAT) ? CODE_TO_FLOAT : CODE_FROM_FLOAT,
                  operands[0], CODE_NONE, CODE_NONE);
    op->operand_width = instr->address->width;
    op->flags = CODE_SATURATES | (instr->tags.count ? CODE_IS_SIGNED : 0);
    return code_result(compiler, op, CODE_NONE, instr->result->width);
}

/* Until all are placed, a jump's target is its label. */
static void translate_branch(Translator *translator, const Instr *instr)
{
    Compiler *compiler = translator->compiler;
    unsigned branch = instr->condition
                          ? code_skip_if_zero(compiler, evaluate(translator, instr->condition), 1)
                          : CODE_NONE;
    if (translator->places[instr->label] != CODE_NONE) {
        uint32_t counter = translator->next_counter++;
        code_result(compiler, code_emit(compiler, CODE_LOOP, counter, CODE_NONE, CODE_NONE),
                    counter, POINTER_WIDTH);
    }
    code_emit(compiler, CODE_JUMP, CODE_NONE, CODE_NONE, CODE_NONE)->target = instr->label;
    if (instr->condition)
        code_land(compiler, branch);
}

/* A fence with no scope is between proxies, of which only one is supported. */
static void translate_fence(Compiler *compiler, const Instr *instr)
{
    if (instr->scope == SCOPE_NONE)
        return;
    CodeOp *op = code_emit(compiler, CODE_FENCE, CODE_NONE, CODE_NONE, CODE_NONE);
    op->ordering = op->failure_ordering = ordering_of(&instr->tags);
    op->scope = instr->scope;
    op->marks = MARK_LOCAL;
}

static void translate(Translator *translator, const Instr *instr)
{
    Compiler *compiler = translator->compiler;
    CodeOperand value = CODE_NONE;
    g_hash_table_remove_all(translator->known);
    switch (instr->kind) {
    case INSTR_ASSIGN:
        value = evaluate(translator, instr->value);
        break;
    case INSTR_HAVOC:
        value = code_undefined(compiler, instr->result->width);
        break;
    case INSTR_CALL:
        value = translate_operation(translator, instr);
        break;
    case INSTR_LOAD:
    case INSTR_STORE:
    case INSTR_RMW:
        translate_access(translator, instr);
        break;
    case INSTR_FENCE:
        translate_fence(compiler, instr);
        break;
    case INSTR_LABEL:
        translator->places[instr->label] = compiler->ops->len;
        break;
    case INSTR_BRANCH:
        translate_branch(translator, instr);
        break;
    default:
        code_refuse(compiler, "%s",
                    instr->message ? instr->message : "this instruction is not supported");
    }
    if (value != CODE_NONE)
        code_move(compiler, register_of(translator, instr->result), value);
}

static unsigned count_backward_branches(const Thread *thread)
{
    g_autofree bool *is_placed = g_new0(bool, thread->label_count + 1);
    unsigned count = 0;
    for (unsigned i = 0; i < thread->instructions->len; i++) {
        const Instr *instr = thread->instructions->pdata[i];
        count += instr->kind == INSTR_BRANCH && is_placed[instr->label];
        is_placed[instr->label] |= instr->kind == INSTR_LABEL;
    }
    return count;
}

static const Expr *whole_of(const PtxParameter *parameter)
{
    return ptx_parameter_bits(parameter, 0, 8 * MIN(parameter->bytes, 2 * WORD_BYTES));
}

static void take_parameters(Translator *translator, unsigned count)
{
    Compiler *compiler = translator->compiler;
    for (unsigned i = 0; i < count; i++) {
        const PtxParameter *parameter = &translator->kernel->frame.parameters[i];
        code_move(compiler, register_of(translator, parameter->words[0]),
                  code_resize(compiler, i, MAX_WIDTH, parameter->words[0]->width, false));
        if (parameter->bytes > WORD_BYTES)
            code_move(compiler, register_of(translator, parameter->words[1]),
                      code_operate(compiler, OP_LSHR, MAX_WIDTH, i,
                                   code_constant(compiler, POINTER_WIDTH)));
    }
}

uint64_t compile_ptx_function(Linker *linker, const PtxKernel *kernel, const char *name,
                              bool is_inline)
{
    Arena *arena = linker->code->arena;
    const Thread *thread = kernel->thread;
    const Frame *frame = &kernel->frame;
    uint64_t address =
        FIRST_FUNCTION_ADDRESS + (uint64_t)linker->code->functions->len * FUNCTION_SPACING;
    Compiler compiler =
        compiler_begin(linker, NULL, linker_add_function(linker, arena_strdup(arena, name)));
    CodeFunction *function = compiler.function;
    function->parameter_count = frame->count - frame->result_count;
    function->loop_count = count_backward_branches(thread);
    function->register_count = function->parameter_count + function->loop_count;
    g_autofree uint32_t *places = g_new(uint32_t, thread->label_count + 1);
    g_autofree const CodeGlobal **globals = g_new0(const CodeGlobal *, kernel->variables->len + 1);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    memset(places, UINT8_MAX, sizeof(uint32_t) * thread->label_count);
    Translator translator = {&compiler,
                             kernel,
                             code_temporaries(&compiler, thread->registers->len),
                             places,
                             function->parameter_count,
                             known,
                             globals};
    compiler.line = is_inline ? (CodeLine){"inline PTX", 0, ORIGIN_ATOMIC_HEADER}
                              : (CodeLine){arena_strdup(arena, frame->position.source->path),
                                           position_line(frame->position)};
    take_parameters(&translator, function->parameter_count);
    for (unsigned i = 0; i < thread->instructions->len; i++) {
        const Instr *instr = thread->instructions->pdata[i];
        if (!is_inline && instr->position.source)
            compiler.line.number = position_line(instr->position);
        translate(&translator, instr);
    }
    CodeOperand *results = ARENA_NEW(arena, CodeOperand, frame->result_count);
    for (unsigned i = 0; i < frame->result_count; i++)
        results[i] =
            evaluate(&translator, whole_of(&frame->parameters[function->parameter_count + i]));
    CodeOp *last = code_emit(&compiler, CODE_RETURN, CODE_NONE, CODE_NONE, CODE_NONE);
    last->arguments = results;
    last->argument_count = frame->result_count;
    for (CodeOp *op = (CodeOp *)compiler.ops->data; op < last; op++)
        op->target = op->kind == CODE_JUMP ? places[op->target] : op->target;
    compiler_finish(&compiler);
    return address;
}

static void compile_entry(Linker *linker, const PtxKernel *kernel, const char *name,
                          const char *path)
{
    const Frame *frame = &kernel->frame;
    g_autofree KernelParameter *parameters = g_new0(KernelParameter, frame->count + 1);
    for (unsigned i = 0; i < frame->count; i++) {
        const PtxParameter *given = &frame->parameters[i];
        parameters[i] = (KernelParameter){given->name, 8 * given->bytes,
                                          given->is_float              ? PASSED_FLOAT
                                          : given->bytes == WORD_BYTES ? PASSED_WORD
                                                                       : PASSED_INTEGER};
        if (given->bytes > WORD_BYTES)
            fail_in(&linker->error, ERROR_UNSUPPORTED, path,
                    "the parameter '%s' is no number and no pointer", given->name);
    }
    if (!linker->error)
        launch_compile(linker, path, compile_ptx_function(linker, kernel, name, false), parameters,
                       frame->count);
    if (!linker->error)
        launch_finish(linker, path);
}

Bytecode *ptx_compile_kernel(const Source *source, const LaunchRequest *request, GError **error)
{
    g_autoptr(PtxKernel) kernel = ptx_kernel_new(source, error);
    unsigned chosen = 0;
    if (!kernel || !launch_choose_kernel(request, source->path, kernel->entries, &chosen, error) ||
        !ptx_kernel_decode(kernel, kernel->entries->pdata[chosen], error))
        return NULL;
    g_autoptr(Bytecode) code = bytecode_new();
    Linker linker = {code, .next_address = FIRST_GLOBAL_ADDRESS};
    launch_begin(&linker, request, source->path, KERNEL_PTX, kernel->cluster_groups);
    compile_entry(&linker, kernel, kernel->entries->pdata[chosen], source->path);
    if (linker.error) {
        g_propagate_error(error, linker.error);
        return NULL;
    }
    return g_steal_pointer(&code);
}
