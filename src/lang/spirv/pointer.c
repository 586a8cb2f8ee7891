/* pointer.c: variables, and pointers made from pointers. An object has one address in every
 * storage class. */
#include "lang/grid.h"
#include "lang/spirv/lifter.h"

static const SpirvType *pointee_of(Step *step, const SpirvType *pointer)
{
    if (!spirv_require(step, pointer->kind == SPIRV_POINTER))
        return NULL;
    const SpirvType *pointee = spirv_type(step->lifter->module, pointer->pointee);
    if (!pointee)
        spirv_fail(step, ERROR_UNSUPPORTED, "the type '%s' is not supported", pointer->pointee);
    return pointee;
}

static void lift_built_in(Step *step, const char *name, const SpirvType *type)
{
    Lifter *lifter = step->lifter;
    const GridQuantity *quantity = grid_quantity(name);
    if (!quantity) {
        spirv_fail(step, ERROR_UNSUPPORTED, "the built-in variable '%s' is not supported", name);
        return;
    }
    if (!spirv_require(step, type->part_count > 0 &&
                                 (type->parts[0].width == 32 || type->parts[0].width == 64)))
        return;
    const Expr *address =
        grid_variable_address(lifter->call, quantity, type->parts[0].width, &lifter->error);
    if (address)
        step->result.parts[0] = expr_resize(address, lifter->module->pointer_width);
}

/* Contexts choose the initial values of the source's variables, so an initialiser is not read. */
static void lift_global_variable(Step *step, const SpirvType *type)
{
    const Lifter *lifter = step->lifter;
    Annotations annotations = spirv_annotations(lifter->module, step->instruction->result);
    const char *name = annotations.name;
    const Expr *address =
        name ? call_global(lifter->call, name, lifter->module->pointer_width) : NULL;
    if (address)
        step->result.parts[0] = address;
    else if (annotations.built_in)
        lift_built_in(step, annotations.built_in, type);
    else
        spirv_fail(step, ERROR_UNSUPPORTED, "the source's function uses no such variable");
    if (spirv_has_operand(step))
        spirv_read_word(step);
}

static const Expr *allocate(Step *step, const SpirvType *type)
{
    Lifter *lifter = step->lifter;
    uint64_t end = lifter->stack_used + MAX(type->bytes, 1);
    lifter->stack_used = (end + type->alignment - 1) / type->alignment * type->alignment;
    if (lifter->stack_used > STACK_BYTES_BELOW)
        spirv_fail(step, ERROR_UNSUPPORTED, "the function's variables take more than %d bytes",
                   STACK_BYTES_BELOW);
    if (!lifter->stack && !lifter->error)
        lifter->stack = call_stack(lifter->call, lifter->module->pointer_width, &lifter->error);
    return lifter->error
               ? NULL
               : expr_constant_like(lifter->stack, lifter->stack->value - lifter->stack_used);
}

static void lift_function_variable(Step *step, const SpirvType *type)
{
    const Expr *address = allocate(step, type);
    if (!address)
        return;
    step->result.parts[0] = address;
    Thread *thread = step->lifter->thread;
    Position position = step->instruction->position;
    if (type->kind == SPIRV_BOOL || type->kind > SPIRV_POINTER) {
        if (spirv_has_operand(step))
            spirv_fail(step, ERROR_UNSUPPORTED, "only a number or a pointer may be an initialiser");
        return;
    }
    const Expr *value = spirv_has_operand(step)
                            ? spirv_read_like(step, type).parts[0]
                            : emit_havoc(thread, position, type->parts[0].width);
    emit_store(thread, position, address, expr_resize(value, 8 * (unsigned)type->bytes))->ordering =
        ORDER_NON_ATOMIC;
}

void spirv_lift_variable(Step *step)
{
    spirv_read_word(step);
    const SpirvType *type = pointee_of(step, step->result.type);
    if (type && step->activation->function)
        lift_function_variable(step, type);
    else if (type)
        lift_global_variable(step, type);
}

void spirv_lift_class_cast(Step *step)
{
    SpirvValue pointer = spirv_read_pointer(step);
    if (!spirv_require(step, step->result.type->kind == SPIRV_POINTER))
        return;
    step->result.parts[0] = pointer.parts[0];
    if (pointer.storage == STORAGE_GENERIC)
        return;
    if (step->result.storage != STORAGE_GENERIC && step->result.storage != pointer.storage)
        call_note(step->lifter->call, "a generic pointer is cast to one storage class; the verdict "
                                      "holds only for callers that pass a pointer into that class");
    step->result.storage = pointer.storage;
}

static const Expr *step_over_elements(Step *step, const Expr *address, const SpirvType *element)
{
    const Expr *index = expr_resize_signed(spirv_read_integer(step), address->width);
    return expr_binary(OP_ADD, address, expr_with_constant(OP_MUL, index, element->bytes));
}

static SpirvMember read_struct_member(Step *step, const SpirvType *type)
{
    uint64_t index;
    if (!spirv_constant(step->lifter->module, spirv_read_word(step), &index))
        return (SpirvMember){0};
    return spirv_member(type, index);
}

static void lift_chain(Step *step, bool starts_with_element)
{
    SpirvValue base = spirv_read_pointer(step);
    const SpirvType *type = pointee_of(step, base.type);
    if (!type || !spirv_require(step, step->result.type->kind == SPIRV_POINTER))
        return;
    const Expr *address = base.parts[0];
    if (starts_with_element)
        address = step_over_elements(step, address, type);
    while (spirv_has_operand(step)) {
        bool is_struct = type->kind == SPIRV_STRUCT;
        SpirvMember member = is_struct ? read_struct_member(step, type) : spirv_member(type, 0);
        if (!spirv_require(step, member.type) || !member.type)
            return;
        type = member.type;
        address = is_struct ? expr_with_constant(OP_ADD, address, member.offset)
                            : step_over_elements(step, address, type);
    }
    step->result.parts[0] = address;
    step->result.storage = base.storage;
}

void spirv_lift_access_chain(Step *step)
{
    lift_chain(step, false);
}

void spirv_lift_pointer_chain(Step *step)
{
    lift_chain(step, true);
}

/* A variable keeps its memory to the end of the function, as the source's alloca does. */
void spirv_lift_lifetime(Step *step)
{
    spirv_read_pointer(step);
    spirv_read_literal(step);
}
