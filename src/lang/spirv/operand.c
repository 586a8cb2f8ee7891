/* operand.c: reading operands, and the values that ids stand for. */
#include "base/limits.h"
#include "lang/spirv/lifter.h"

/* What a reader returns after a failure. */
static const SpirvType placeholder = {
    .kind = SPIRV_INTEGER,
    .bytes = 4,
    .alignment = 4,
    .part_count = 1,
    .parts = {{SPIRV_INTEGER, 32, 0}},
    .pointee = "",
};

void spirv_fail(Step *step, ErrorCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_at_va(&step->lifter->error, code, step->instruction->position, format, arguments);
    va_end(arguments);
}

bool spirv_require(Step *step, bool types_suit)
{
    if (!types_suit)
        spirv_fail(step, ERROR_INPUT, "the types of this %s do not fit together",
                   step->instruction->opcode);
    return !step->lifter->error;
}

bool spirv_has_operand(const Step *step)
{
    return !step->lifter->error && step->next_operand < step->instruction->operand_count;
}

const char *spirv_read_word(Step *step)
{
    if (!spirv_has_operand(step))
        spirv_fail(step, ERROR_INPUT, "this %s has too few operands", step->instruction->opcode);
    return spirv_operand(step->instruction, step->next_operand++);
}

uint64_t spirv_read_literal(Step *step)
{
    const char *word = spirv_read_word(step);
    uint64_t value = 0;
    if (!spirv_parse_integer(word, &value))
        spirv_fail(step, ERROR_INPUT, "expected a number, found '%s'", word);
    return value;
}

const SpirvType *spirv_read_type(Step *step)
{
    const char *id = spirv_read_word(step);
    const SpirvType *type = spirv_type(step->lifter->module, id);
    if (type && type->part_count <= MAX_SPIRV_PARTS)
        return type;
    spirv_fail(step, ERROR_UNSUPPORTED, "values of the type '%s' are not supported", id);
    return &placeholder;
}

SpirvValue spirv_zero(const Lifter *lifter, const SpirvType *type)
{
    SpirvValue value = {type, .storage = type->storage};
    for (unsigned i = 0; i < type->part_count; i++)
        value.parts[i] = thread_constant(lifter->thread, type->parts[i].width, 0);
    return value;
}

SpirvValue spirv_new_registers(const Lifter *lifter, const SpirvType *type)
{
    SpirvValue value = {type, .storage = type->storage};
    for (unsigned i = 0; i < type->part_count; i++)
        value.parts[i] = thread_temporary(lifter->thread, type->parts[i].width);
    return value;
}

static SpirvValue *remember(GHashTable *table, const SpirvInstruction *definition, SpirvValue value)
{
    SpirvValue *kept = g_memdup2(&value, sizeof value);
    g_hash_table_insert(table, (void *)definition, kept);
    return kept;
}

SpirvValue *spirv_registers(Activation *activation, const SpirvInstruction *definition)
{
    SpirvValue *known = g_hash_table_lookup(activation->values, definition);
    if (known)
        return known;
    Step step = {activation, activation->lifter, .instruction = definition};
    return remember(activation->values, definition,
                    spirv_new_registers(step.lifter, spirv_read_type(&step)));
}

void spirv_assign(Step *step, const SpirvValue *registers, const SpirvValue *value)
{
    for (unsigned i = 0; i < registers->type->part_count && !step->lifter->error; i++)
        emit_assign(step->lifter->thread, step->instruction->position, registers->parts[i],
                    value->parts[i]);
}

static SpirvValue module_value(Step *step, const SpirvInstruction *definition)
{
    Lifter *lifter = step->lifter;
    const SpirvValue *known = g_hash_table_lookup(lifter->constants, definition);
    if (known)
        return *known;
    if (lifter->depth >= MAX_NESTING) {
        spirv_fail(step, ERROR_LIMIT, "this constant is nested deeper than the limit of %d",
                   MAX_NESTING);
        return spirv_zero(lifter, &placeholder);
    }
    /* It is outside any function, and so can name nothing that is inside one. */
    Activation outside = {.lifter = lifter};
    unsigned emitted = lifter->thread->instructions->len;
    lifter->depth++;
    SpirvValue value = spirv_lift_instruction(&outside, definition);
    lifter->depth--;
    if (!value.type)
        return spirv_zero(lifter, &placeholder);
    /* The registers of an OpUndef are set on this path only. */
    if (lifter->thread->instructions->len == emitted)
        remember(lifter->constants, definition, value);
    return value;
}

static bool is_local(const Activation *activation, const SpirvInstruction *definition)
{
    return activation->function && definition->index > activation->function->index &&
           definition->index < activation->end->index;
}

SpirvValue spirv_read_value(Step *step)
{
    const char *id = spirv_read_word(step);
    const SpirvInstruction *definition = spirv_definition(step->lifter->module, id);
    if (!definition)
        spirv_fail(step, ERROR_INPUT, "'%s' is not defined", id);
    if (!definition || step->lifter->error)
        return spirv_zero(step->lifter, &placeholder);
    return is_local(step->activation, definition) ? *spirv_registers(step->activation, definition)
                                                  : module_value(step, definition);
}

SpirvValue spirv_read_like(Step *step, const SpirvType *type)
{
    SpirvValue value = spirv_read_value(step);
    return spirv_require(step, spirv_same_shape(value.type, type)) ? value
                                                                   : spirv_zero(step->lifter, type);
}

static SpirvValue read_scalar(Step *step, SpirvTypeKind kind)
{
    SpirvValue value = spirv_read_value(step);
    return spirv_require(step, value.type->kind == kind) ? value
                                                         : spirv_zero(step->lifter, &placeholder);
}

const Expr *spirv_read_integer(Step *step)
{
    return read_scalar(step, SPIRV_INTEGER).parts[0];
}

SpirvValue spirv_read_pointer(Step *step)
{
    return read_scalar(step, SPIRV_POINTER);
}

void spirv_lift_constant(Step *step)
{
    uint64_t bits;
    if (spirv_constant(step->lifter->module, step->instruction->result, &bits))
        step->result.parts[0] = expr_constant_like(step->result.parts[0], bits);
    else
        spirv_fail(step, ERROR_INPUT, "this is not a constant of its type");
    step->next_operand = step->instruction->operand_count;
}

/* A result starts as zero. */
void spirv_lift_null(G_GNUC_UNUSED Step *step)
{
}

void spirv_lift_undefined(Step *step)
{
    const SpirvType *type = step->result.type;
    for (unsigned i = 0; i < type->part_count; i++)
        step->result.parts[i] =
            emit_havoc(step->lifter->thread, step->instruction->position, type->parts[i].width);
}
