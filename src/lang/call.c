#include "lang/call.h"

#include "lang/llvm/features.h"

#include <string.h>

void call_clear(Call *call)
{
    g_clear_pointer(&call->notes, g_ptr_array_unref);
    g_clear_pointer(&call->limits, g_ptr_array_unref);
    g_clear_pointer(&call->mentioned, g_hash_table_unref);
}

Argument call_argument(const Call *call, unsigned index)
{
    const PassedType *parameter = call->signature->parameters;
    unsigned part = index;
    for (; part >= parameter->part_count; parameter++)
        part -= parameter->part_count;
    return (Argument){parameter, parameter->parts[part], call->arguments[index]};
}

const Expr *call_dirty(Call *call, const Expr *value, unsigned width)
{
    if (value->width >= width)
        return expr_resize(value, width);
    return expr_insert(emit_havoc(call->thread, (Position){0}, width), value, 0);
}

const Expr *call_passed(Call *call, Argument argument, unsigned extended_width,
                        unsigned register_width)
{
    const Expr *value = argument.value;
    if (value->width < extended_width && argument.parameter->is_signext)
        value = expr_resize_signed(value, extended_width);
    else if (value->width < extended_width && argument.parameter->is_zeroext)
        value = expr_resize(value, extended_width);
    return call_dirty(call, value, register_width);
}

const Expr *call_stack(Call *call, unsigned width, GError **error)
{
    Program *program = call->program;
    const char *name = arena_printf(program->arena, "stack.%u", program->objects->len);
    Object *stack = program_add_object(program, name, STACK_BYTES_BELOW, (Position){0}, error);
    if (!stack)
        return NULL;
    stack->is_private = stack->is_uninitialised = true;
    return thread_constant(call->thread, width, stack->address + STACK_BYTES_BELOW);
}

Object *call_add_symbol(Call *call, const char *name, unsigned bytes, GError **error)
{
    Object *object = program_find_object(call->program, name);
    if (object)
        return object;
    object = program_add_object(call->program, name, bytes, (Position){0}, error);
    if (object) {
        object->symbol_width = 64;
        object->alignment = 1;
        object->is_big_endian = call->is_big_endian;
    }
    return object;
}

bool call_first_mention(Call *call, const Object *object)
{
    if (!call->mentioned)
        call->mentioned = g_hash_table_new(NULL, NULL);
    return g_hash_table_add(call->mentioned, (void *)object);
}

const Expr *call_global(const Call *call, const char *name, unsigned width)
{
    const Object *object = program_find_object(call->program, name);
    return object && !object->is_private ? object_address(object, call->thread, width) : NULL;
}

bool call_is_atomic_with(Call *call, const char *feature, unsigned bytes)
{
    if (call->widest_atomic_bytes < bytes)
        return false;
    if (!call->feature)
        call->has_feature = features_include(call->processor, call->features, feature);
    call->feature = feature;
    return call->has_feature;
}

void call_note(Call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!call->notes)
        call->notes = g_ptr_array_new_with_free_func(g_free);
    if (g_ptr_array_find_with_equal_func(call->notes, note, g_str_equal, NULL))
        g_free(note);
    else
        g_ptr_array_add(call->notes, note);
}

G_GNUC_PRINTF(4, 0)
static const char *emit_fault(Call *call, Position position, const Expr *condition,
                              const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    Instr *fault = emit_instr(call->thread, INSTR_FAULT, position);
    const Expr *goes_on = call->has_stopped ? expr_not(call->has_stopped) : NULL;
    fault->condition = condition && goes_on ? expr_binary(OP_AND, condition, goes_on)
                       : condition          ? condition
                                            : goes_on;
    fault->message = arena_strdup(call->thread->arena, message);
    return fault->message;
}

void call_fault(Call *call, Position position, const Expr *condition, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    emit_fault(call, position, condition, format, arguments);
    va_end(arguments);
}

void call_unsupported_if(Call *call, Position position, const Expr *condition, const char *format,
                         ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = emit_fault(call, position, condition, format, arguments);
    va_end(arguments);
    if (!call->limits)
        call->limits = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(call->limits, g_strdup(message));
}

void call_postpone_error(Call *call, const GError *error)
{
    g_autofree char *summary = error_summary(error);
    call_unsupported_if(call, (Position){0}, NULL, "%s", summary);
}

bool call_is_limit(const Call *call, const char *message)
{
    return call->limits &&
           g_ptr_array_find_with_equal_func(call->limits, message, g_str_equal, NULL);
}

bool call_mentions(const Call *call, const Object *object)
{
    return call->mentioned && g_hash_table_contains(call->mentioned, object);
}
