/* A counterexample as a test in LLVM IR. */
#include "gate/finding/instance.h"

#include <inttypes.h>
#include <string.h>

enum { LOCAL_SPACE = 3 };

typedef struct {
    const Instance *instance;
    SideKind side;
    const IrFunction *function;
    Arena *arena;
    GString *text;
    unsigned thread;
    unsigned temporaries;
    unsigned barriers;
    /* By slot: how the condition names it, if it does. */
    const char *keys[MAX_SLOTS];
    /* Of strings: the equations for the function's results. */
    GPtrArray *results;
} Writer;

static const char *location_name(const Writer *writer, unsigned location)
{
    return instance_location_name(writer->instance, writer->arena, location);
}

static unsigned location_bytes(const Writer *writer, unsigned location)
{
    return writer->instance->bytes[writer->side][location];
}

static unsigned location_space(const Writer *writer, unsigned location)
{
    return writer->instance->context->memories[location] == MEMORY_LOCAL ? LOCAL_SPACE : 0;
}

static const char *in_space(const Writer *writer, unsigned space)
{
    return space ? arena_printf(writer->arena, " addrspace(%u)", space) : "";
}

static const char *pointer_to(const Writer *writer, unsigned location)
{
    return arena_printf(writer->arena, "ptr%s @%s",
                        in_space(writer, location_space(writer, location)),
                        location_name(writer, location));
}

static const char *number(const Writer *writer, uint64_t value, unsigned width)
{
    return arena_printf(writer->arena, "%s",
                        signed_digits(width > 1 ? signed_bits(value, width) : value).text);
}

static const char *token_text(const Writer *writer, unsigned location, uint8_t token)
{
    return number(writer, instance_value(writer->instance, location, token),
                  8 * location_bytes(writer, location));
}

/* Starts an instruction that has a result, and returns that. */
static const char *begin_result(Writer *writer)
{
    const char *name = arena_printf(writer->arena, "r%u", writer->temporaries++);
    g_string_append_printf(writer->text, "  %%%s = ", name);
    return name;
}

static void name_slots(Writer *writer, unsigned step, ActionSet actions, const char *name)
{
    const Context *context = writer->instance->context;
    for (unsigned i = 0; i < context->slot_count; i++) {
        const Slot *slot = &context->slots[i];
        if (!slot->is_final && slot->thread == writer->thread && slot->step == step &&
            actions & action_set_of(slot->action))
            writer->keys[i] = arena_printf(writer->arena, "%u:%s", writer->thread, name);
    }
}

/* Returns the name of its result, or NULL. The line is left open. */
static const char *write_operation(Writer *writer, Operation operation, unsigned location,
                                   const char *value, bool is_confined)
{
    const char *name = NULL;
    if (operation.kind == OPERATION_LOAD || operation.kind == OPERATION_EXCHANGE)
        name = begin_result(writer);
    else
        g_string_append(writer->text, "  ");
    const char *scope = operation.scope == SCOPE_SYSTEM ? "" : scope_name(operation.scope);
    if (is_confined)
        scope = arena_printf(writer->arena, "%s%sone-as", scope, *scope ? "-" : "");
    operation.bytes = location_bytes(writer, location);
    partner_append_instruction(writer->text, scope, &operation, pointer_to(writer, location),
                               value);
    return name;
}

/* AMDGPU's orders nothing by itself. A split barrier is written where it arrives. */
static void write_barriers(Writer *writer, unsigned until)
{
    for (; writer->instance->context->has_meeting && writer->barriers < until; writer->barriers++)
        g_string_append(writer->text, "  call void @llvm.amdgcn.s.barrier()\n");
}

static void write_move(Writer *writer, const ContextStep *step, unsigned index)
{
    if (step->waits_for || step->arrives_for) {
        write_barriers(writer, step->waits_for + step->arrives_for);
        return;
    }
    const char *value = step->token ? token_text(writer, step->location, step->token) : NULL;
    const char *name = write_operation(writer, step->operation, step->location, value, false);
    g_string_append_c(writer->text, '\n');
    if (name)
        name_slots(writer, index, action_set_of(0), name);
}

static void write_fence_memory(Writer *writer, const Action *fence)
{
    bool is_local = tags_have(&fence->tags, "LOCAL");
    if (is_local != tags_have(&fence->tags, "GLOBAL"))
        g_string_append_printf(writer->text, ", !mmra !{!\"amdgpu-synchronize-as\", !\"%s\"}",
                               is_local ? "local" : "global");
}

static void write_barrier_fence(Writer *writer, const Action *barrier, Ordering ordering)
{
    write_operation(writer, (Operation){OPERATION_FENCE, ordering, barrier->scope}, 0, NULL, false);
    write_fence_memory(writer, barrier);
    g_string_append_c(writer->text, '\n');
}

static void write_barrier(Writer *writer, const Action *barrier)
{
    bool is_seq_cst = barrier->ordering == ORDER_SEQ_CST;
    if (ordering_releases(barrier->ordering))
        write_barrier_fence(writer, barrier, is_seq_cst ? ORDER_SEQ_CST : ORDER_RELEASE);
    write_barriers(writer, writer->barriers + barrier->arrives);
    if (ordering_acquires(barrier->ordering))
        write_barrier_fence(writer, barrier, ORDER_ACQUIRE);
}

static void write_events(Writer *writer, unsigned step)
{
    const Context *context = writer->instance->context;
    const ActionList *list = &context_call(context, &context->threads[writer->thread].steps[step],
                                           writer->instance->skeleton)
                                  ->sides[writer->side];
    const char *values[MAX_ACTIONS] = {0};
    for (unsigned i = 0; i < list->count; i++) {
        const Action *action = &list->actions[i];
        if (action->extent != SCOPE_NONE) {
            write_barrier(writer, action);
            continue;
        }
        bool is_rmw = i + 1 < list->count && action[1].shares_instruction;
        const Action *write = is_rmw ? action + 1 : action->kind == EVENT_WRITE ? action : NULL;
        OperationKind kind = is_rmw                       ? OPERATION_EXCHANGE
                             : write                      ? OPERATION_STORE
                             : action->kind == EVENT_READ ? OPERATION_LOAD
                                                          : OPERATION_FENCE;
        const char *value = !write         ? NULL
                            : write->token ? token_text(writer, write->location, write->token)
                            : is_rmw       ? "0"
                                           : values[write->origin];
        bool is_confined = tags_have(&action->tags, "ONE_AS") ||
                           (kind != OPERATION_FENCE && tags_have(&action->tags, "OPENCL") &&
                            action->ordering != ORDER_SEQ_CST);
        size_t start = writer->text->len;
        const char *name =
            write_operation(writer, (Operation){kind, action->ordering, action->scope},
                            action->location, value, is_confined);
        if (is_rmw && !write->token)
            memcpy(strstr(writer->text->str + start, "xchg"), "or  ", strlen("xchg"));
        if (kind == OPERATION_FENCE)
            write_fence_memory(writer, action);
        g_string_append_c(writer->text, '\n');
        values[i] = name ? arena_printf(writer->arena, "%%%s", name) : value;
        if (name)
            name_slots(writer, step, action->shows, name);
        if (is_rmw)
            values[i + 1] = write->token ? value : values[i];
        i += is_rmw;
    }
}

static const char *scalar_type(const Writer *writer, ScalarType type)
{
    return type.kind == SCALAR_INTEGER  ? arena_printf(writer->arena, "i%u", type.width)
           : type.kind == SCALAR_BFLOAT ? "bfloat"
           : type.width == 16           ? "half"
           : type.width == 32           ? "float"
                                        : "double";
}

static const char *write_argument(Writer *writer, unsigned index)
{
    const InstanceArgument *argument = &writer->instance->arguments[index];
    ScalarType type = writer->function->signature.parameters[index].parts[0];
    uint64_t value = argument->values[writer->side];
    const char *bits =
        arena_printf(writer->arena, "i%u %s", type.width, number(writer, value, type.width));
    if (type.kind == SCALAR_INTEGER)
        return bits;
    if (type.kind != SCALAR_POINTER)
        return arena_printf(writer->arena, "%s bitcast (%s to %s)", scalar_type(writer, type), bits,
                            scalar_type(writer, type));
    const char *pointer_type =
        arena_printf(writer->arena, "ptr%s", in_space(writer, type.address_space));
    if (argument->location == NO_LOCATION)
        return arena_printf(writer->arena, "%s null", pointer_type);
    const char *pointer = pointer_to(writer, argument->location);
    if (type.address_space != location_space(writer, argument->location))
        pointer = arena_printf(writer->arena, "%s addrspacecast (%s to %s)", pointer_type, pointer,
                               pointer_type);
    return value ? arena_printf(writer->arena, "%s getelementptr (i8, %s, i64 %s)", pointer_type,
                                pointer, number(writer, value, 64))
                 : pointer;
}

static const char *result_type(const Writer *writer)
{
    const PassedType *result = &writer->function->signature.result;
    g_autoptr(GString) type = g_string_new(result->shape == SHAPE_VOID ? "void" : NULL);
    for (unsigned i = 0; i < result->part_count; i++)
        g_string_append_printf(type, "%s%s", i ? ", " : "", scalar_type(writer, result->parts[i]));
    return arena_printf(writer->arena, result->shape == SHAPE_AGGREGATE ? "{ %s }" : "%s",
                        type->str);
}

/* A call must repeat the convention, and spell the name as the definition does. */
static void write_call(Writer *writer)
{
    const Signature *signature = &writer->function->signature;
    g_auto(GStrv) header = g_regex_split_simple(
        "\\A[^@]*?(\\b(?:spir_func|ptx_device|fastcc) |(?=@))[^@]*(@(?:\"[^\"]*\"|[^(]*))",
        writer->function->text, 0, 0);
    const char *name = signature->result.shape == SHAPE_VOID ? NULL : begin_result(writer);
    g_string_append_printf(writer->text, "%scall %s%s %s(", name ? "" : "  ", header[1],
                           result_type(writer), header[2]);
    for (unsigned i = 0; i < signature->parameter_count; i++)
        g_string_append_printf(writer->text, "%s%s", i ? ", " : "", write_argument(writer, i));
    g_string_append(writer->text, ")\n");
    for (unsigned i = 0; i < signature->result.part_count; i++) {
        const char *part = name;
        if (signature->result.shape == SHAPE_AGGREGATE) {
            part = begin_result(writer);
            g_string_append_printf(writer->text, "extractvalue %s %%%s, %u\n", result_type(writer),
                                   name, i);
        }
        ScalarType type = signature->result.parts[i];
        if (type.kind != SCALAR_INTEGER) {
            const char *real = part;
            part = begin_result(writer);
            g_string_append_printf(writer->text, "bitcast %s %%%s to i%u\n",
                                   scalar_type(writer, type), real, type.width);
        }
        g_ptr_array_add(
            writer->results,
            (void *)arena_printf(writer->arena, "%u:%s=%s", writer->thread, part,
                                 number(writer, writer->instance->results[i], type.width)));
    }
}

static void write_threads(Writer *writer)
{
    const Context *context = writer->instance->context;
    for (unsigned location = 0; location < MAX_CONTEXT_LOCATIONS; location++) {
        if (location_bytes(writer, location) && !writer->instance->globals[location])
            g_string_append_printf(
                writer->text, "@%s =%s global i%u %s\n", location_name(writer, location),
                in_space(writer, location_space(writer, location)),
                8 * location_bytes(writer, location), token_text(writer, location, 0));
    }
    for (writer->thread = 0; writer->thread < context->thread_count; writer->thread++) {
        const ContextThread *thread = &context->threads[writer->thread];
        g_string_append_printf(writer->text, "\ndefine void @P%u() {\n", writer->thread);
        unsigned barriers = writer->barriers;
        writer->temporaries = writer->barriers = 0;
        for (unsigned i = 0; i < thread->count; i++) {
            if (!thread->steps[i].is_call)
                write_move(writer, &thread->steps[i], i);
            else if (writer->instance->calls_function)
                write_call(writer);
            else
                write_events(writer, i);
        }
        write_barriers(writer, barriers);
        g_string_append(writer->text, "  ret void\n}\n");
    }
}

static void append_directive(GString *text, const char *word, GPtrArray *equations)
{
    for (unsigned i = 0; i < equations->len; i++) {
        if (i == 0)
            g_string_append_printf(text, "; %s (", word);
        g_string_append_printf(text, "%s%s", (const char *)equations->pdata[i],
                               i + 1 < equations->len ? " /\\ " : ")\n");
    }
}

/* Where the fault is a race, the filter leaves out the executions in which the source has one too.
 */
static void append_condition(GString *text, const Writer *writer)
{
    const Instance *instance = writer->instance;
    g_autoptr(GPtrArray) outcome = g_ptr_array_copy(writer->results, NULL, NULL);
    g_autoptr(GPtrArray) premises = g_ptr_array_new();
    for (unsigned i = 0; i < instance->context->slot_count; i++) {
        const Slot *slot = &instance->context->slots[i];
        const char *key = slot->is_final ? location_name(writer, slot->location) : writer->keys[i];
        const char *equation =
            arena_printf(writer->arena, "%s=%s", key ? key : "",
                         token_text(writer, slot->location, instance->fault->outcome.tokens[i]));
        if (key && !slot->is_final)
            g_ptr_array_add(outcome, (void *)equation);
        if (key && slot->is_premise)
            g_ptr_array_add(premises, (void *)equation);
        else if (slot->is_premise && writer->results->len > 0)
            g_ptr_array_extend(premises, writer->results, NULL, NULL);
    }
    for (unsigned location = 0; location < MAX_CONTEXT_LOCATIONS; location++) {
        if (instance->has_final[location])
            g_ptr_array_add(outcome, (void *)arena_printf(
                                         writer->arena, "%s=%s", location_name(writer, location),
                                         token_text(writer, location, instance->finals[location])));
    }
    if (instance->fault->race)
        append_directive(text, "filter", premises);
    append_directive(text, "exists", outcome);
}

/* IR does not let an entry point be called. */
static char *callable_definition(const IrModule *module, const IrFunction *function)
{
    g_autofree char *text = ir_module_extract(module, &function, 1);
    g_autoptr(GRegex) entry = g_regex_new(
        "^define [^@]*?\\K\\b(amdgpu_\\w+|ptx_kernel|spir_kernel) ", G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace_literal(entry, text, -1, 0, "", 0, NULL);
}

char *instance_write_ir(const Instance *instance, SideKind side, const IrModule *module,
                        const Target *target, const char *title)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) threads = g_string_new(NULL);
    g_autoptr(GPtrArray) results = g_ptr_array_new();
    Writer writer = {instance,
                     side,
                     instance->calls_function
                         ? ir_module_find_function(module, instance->signature->name)
                         : NULL,
                     arena,
                     threads,
                     .results = results};
    write_threads(&writer);

    GString *text = g_string_new(NULL);
    g_string_printf(text, "; litmus: %s\n", title);
    g_autofree char *tree = instance_scope_tree(instance, target);
    if (tree)
        g_string_append_printf(text, "; scopes: %s\n", tree);
    append_condition(text, &writer);
    g_autofree char *definition =
        writer.function ? callable_definition(module, writer.function) : NULL;
    if (definition)
        g_string_append_printf(text, "\n%s\n", g_strstrip(definition));
    g_string_append_printf(text, "\n%s", threads->str);
    return g_string_free(text, FALSE);
}
