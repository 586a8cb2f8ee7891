/* control.c: functions, blocks and branches. Calls are inlined. */
#include "base/limits.h"
#include "lang/spirv/lifter.h"

static Label label_of(Activation *activation, const SpirvInstruction *block)
{
    unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(activation->labels, block));
    if (known == 0) {
        known = thread_new_label(activation->lifter->thread) + 1;
        g_hash_table_insert(activation->labels, (void *)block, GUINT_TO_POINTER(known));
    }
    return known - 1;
}

static bool is_debug_line(const SpirvInstruction *instruction)
{
    return spirv_is(instruction, "OpLine") || spirv_is(instruction, "OpNoLine");
}

static SpirvValue incoming_value(Activation *activation, const SpirvInstruction *phi)
{
    Step step = {activation, activation->lifter, .instruction = phi};
    const SpirvType *type = spirv_read_type(&step);
    while (spirv_has_operand(&step) &&
           !g_str_equal(spirv_operand(phi, step.next_operand + 1), activation->block->result))
        step.next_operand += 2;
    if (!spirv_has_operand(&step))
        spirv_fail(&step, ERROR_INPUT, "this OpPhi has no value for the block '%s'",
                   activation->block->result);
    SpirvValue value = spirv_read_like(&step, type);
    for (unsigned i = 0; i < type->part_count; i++)
        value.parts[i] = emit_snapshot(step.lifter->thread, phi->position, value.parts[i]);
    return value;
}

/* The phis of a block take their values at once, so all are read before any is written. */
static void set_phis(Step *step, const SpirvInstruction *block)
{
    const SpirvModule *module = step->lifter->module;
    g_autoptr(GPtrArray) phis = g_ptr_array_new();
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(SpirvValue));
    for (const SpirvInstruction *next = spirv_next(module, block);
         spirv_is(next, "OpPhi") || is_debug_line(next); next = spirv_next(module, next)) {
        if (is_debug_line(next))
            continue;
        SpirvValue value = incoming_value(step->activation, next);
        g_ptr_array_add(phis, (void *)next);
        g_array_append_val(values, value);
    }
    for (unsigned i = 0; i < phis->len; i++)
        spirv_assign(step, spirv_registers(step->activation, phis->pdata[i]),
                     &g_array_index(values, SpirvValue, i));
}

static bool has_phis(const SpirvModule *module, const SpirvInstruction *block)
{
    const SpirvInstruction *first = spirv_next(module, block);
    while (is_debug_line(first))
        first = spirv_next(module, first);
    return spirv_is(first, "OpPhi");
}

/* `condition` may be NULL. */
static void go_to(Step *step, const Expr *condition, const char *id)
{
    Activation *activation = step->activation;
    Thread *thread = step->lifter->thread;
    Position position = step->instruction->position;
    const SpirvInstruction *block = spirv_definition(step->lifter->module, id);
    if (!spirv_is(block, "OpLabel") || block->index < activation->function->index ||
        block->index > activation->end->index) {
        spirv_fail(step, ERROR_INPUT, "'%s' is not a block of this function", id);
        return;
    }
    if (!condition || !has_phis(step->lifter->module, block)) {
        set_phis(step, block);
        emit_branch(thread, position, condition, label_of(activation, block));
        return;
    }
    Label not_taken = thread_new_label(thread);
    emit_branch(thread, position, expr_not(condition), not_taken);
    set_phis(step, block);
    emit_branch(thread, position, NULL, label_of(activation, block));
    emit_label(thread, not_taken);
}

static void end_block(Step *step, const char *successor)
{
    go_to(step, NULL, successor);
    step->activation->block = NULL;
}

void spirv_lift_branch(Step *step)
{
    end_block(step, spirv_read_word(step));
}

void spirv_lift_conditional_branch(Step *step)
{
    SpirvValue condition = spirv_read_value(step);
    if (!spirv_require(step, condition.type->kind == SPIRV_BOOL))
        return;
    go_to(step, condition.parts[0], spirv_read_word(step));
    end_block(step, spirv_read_word(step));
    /* Branch weights. */
    while (spirv_has_operand(step))
        spirv_read_literal(step);
}

void spirv_lift_switch(Step *step)
{
    const Expr *selector = spirv_read_integer(step);
    const char *otherwise = spirv_read_word(step);
    while (spirv_has_operand(step)) {
        const Expr *matches = expr_with_constant(OP_EQ, selector, spirv_read_literal(step));
        go_to(step, matches, spirv_read_word(step));
    }
    end_block(step, otherwise);
}

void spirv_lift_return(Step *step)
{
    Activation *activation = step->activation;
    if (spirv_is(step->instruction, "OpReturnValue")) {
        SpirvValue value = spirv_read_like(step, activation->result.type);
        spirv_assign(step, &activation->result, &value);
    } else {
        spirv_require(step, activation->result.type->kind == SPIRV_VOID);
    }
    emit_branch(step->lifter->thread, step->instruction->position, NULL, activation->exit);
    activation->block = NULL;
}

void spirv_lift_unreachable(Step *step)
{
    Position position = step->instruction->position;
    call_fault(step->lifter->call, position, NULL, "control reaches OpUnreachable");
    emit_branch(step->lifter->thread, position, NULL, step->activation->exit);
    step->activation->block = NULL;
}

/* Debug lines, and declarations of the control flow's structure. */
void spirv_lift_hint(Step *step)
{
    step->next_operand = step->instruction->operand_count;
}

/* Returns the instruction after the parameters. */
static const SpirvInstruction *bind_parameters(Activation *activation, const SpirvValue *arguments,
                                               unsigned count)
{
    Lifter *lifter = activation->lifter;
    const SpirvInstruction *next = spirv_next(lifter->module, activation->function);
    Step step = {activation, lifter, .instruction = activation->function};
    bool matches = true;
    unsigned bound = 0;
    for (; spirv_is(next, "OpFunctionParameter");
         next = spirv_next(lifter->module, next), bound++) {
        SpirvValue *parameter = spirv_registers(activation, next);
        matches = matches && bound < count && next->result &&
                  !spirv_annotations(lifter->module, next->result).unknown_decoration &&
                  spirv_same_shape(parameter->type, arguments[bound].type) &&
                  parameter->type->storage == arguments[bound].type->storage;
        if (matches) {
            spirv_assign(&step, parameter, &arguments[bound]);
            parameter->storage = arguments[bound].storage;
        }
    }
    if (!matches || bound != count)
        spirv_fail(&step, ERROR_UNSUPPORTED, "these parameters do not match the arguments");
    return next;
}

static void lift_in_block(Activation *activation, const SpirvInstruction *instruction)
{
    Step step = {activation, activation->lifter, .instruction = instruction};
    SpirvValue value = spirv_lift_instruction(activation, instruction);
    if (!value.type || step.lifter->error)
        return;
    SpirvValue *registers = spirv_registers(activation, instruction);
    spirv_assign(&step, registers, &value);
    registers->storage = value.storage;
}

static void lift_body(Activation *activation, const SpirvInstruction *instruction)
{
    Lifter *lifter = activation->lifter;
    bool may_be_phi = false;
    for (; !lifter->error; instruction = spirv_next(lifter->module, instruction)) {
        Step step = {activation, lifter, .instruction = instruction};
        bool is_label = spirv_is(instruction, "OpLabel") && instruction->result;
        if (++lifter->steps > MAX_STEPS)
            spirv_fail(&step, ERROR_LIMIT, "the function has more than %d instructions", MAX_STEPS);
        if (is_debug_line(instruction) || (may_be_phi && spirv_is(instruction, "OpPhi")))
            continue;
        may_be_phi = is_label;
        if ((is_label || instruction == activation->end) != !activation->block) {
            spirv_fail(&step, ERROR_INPUT,
                       "a block must start with an OpLabel, and end with a branch or a return");
        } else if (instruction == activation->end) {
            return;
        } else if (is_label) {
            activation->block = instruction;
            emit_label(lifter->thread, label_of(activation, instruction));
        } else {
            lift_in_block(activation, instruction);
        }
    }
}

SpirvValue spirv_run_function(Lifter *lifter, const SpirvInstruction *function,
                              const SpirvValue *arguments, unsigned count)
{
    g_autoptr(GHashTable) values = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    Activation activation = {lifter, function, function,
                             values, labels,   .exit = thread_new_label(lifter->thread)};
    Step step = {&activation, lifter, .instruction = function};
    activation.result = spirv_new_registers(lifter, spirv_read_type(&step));
    while (activation.end && !spirv_is(activation.end, "OpFunctionEnd"))
        activation.end = spirv_next(lifter->module, activation.end);
    if (!activation.end) {
        spirv_fail(&step, ERROR_INPUT, "this function has no OpFunctionEnd");
        return activation.result;
    }

    const SpirvInstruction *body = bind_parameters(&activation, arguments, count);
    const char *name = spirv_annotations(lifter->module, function->result).name;
    if (body == activation.end)
        spirv_fail(&step, ERROR_UNSUPPORTED, "the module only declares the function '%s'",
                   name ? name : function->result);
    lift_body(&activation, body);
    emit_label(lifter->thread, activation.exit);
    return activation.result;
}

void spirv_lift_call(Step *step)
{
    Lifter *lifter = step->lifter;
    const SpirvInstruction *callee = spirv_definition(lifter->module, spirv_read_word(step));
    g_autoptr(GArray) arguments = g_array_new(FALSE, FALSE, sizeof(SpirvValue));
    while (spirv_has_operand(step)) {
        SpirvValue argument = spirv_read_value(step);
        g_array_append_val(arguments, argument);
    }
    if (lifter->depth >= MAX_NESTING)
        spirv_fail(step, ERROR_UNSUPPORTED, "calls are recursive, or nested deeper than %d",
                   MAX_NESTING);
    if (!spirv_require(step, spirv_is(callee, "OpFunction")))
        return;
    lifter->depth++;
    SpirvValue result =
        spirv_run_function(lifter, callee, (const SpirvValue *)arguments->data, arguments->len);
    lifter->depth--;
    if (spirv_require(step, spirv_same_shape(result.type, step->result.type)))
        step->result = result;
}
