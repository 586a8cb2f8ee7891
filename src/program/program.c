#include "program/program.h"

#include "base/limits.h"

/* No test is likely to use these numbers as plain data. Objects lie far enough apart that an
 * index out of bounds hits nothing. */
enum { FIRST_ADDRESS = 0x6d3c0000, ADDRESS_STRIDE = 4 * MAX_OBJECT_BYTES };

Program *program_new(const Source *source, const Vocabulary *vocabulary)
{
    Program *program = g_new0(Program, 1);
    program->arena = arena_new();
    program->source = source ? source_ref(source) : NULL;
    program->name = "";
    program->vocabulary = vocabulary;
    program->threads = g_ptr_array_new_with_free_func((GDestroyNotify)thread_free);
    program->objects = g_ptr_array_new();
    program->observables = g_ptr_array_new();
    program->expectations = g_array_new(FALSE, FALSE, sizeof(Expectation));
    program->warnings = g_ptr_array_new_with_free_func(g_free);
    return program;
}

void program_free(Program *program)
{
    if (!program)
        return;
    g_ptr_array_unref(program->threads);
    g_ptr_array_unref(program->objects);
    g_ptr_array_unref(program->observables);
    g_array_unref(program->expectations);
    g_ptr_array_unref(program->warnings);
    source_unref(program->source);
    arena_free(program->arena);
    g_free(program);
}

void program_warn(Program *program, Position position, const char *format, ...)
{
    enum { MAX_WARNINGS = 20 };
    if (program->warnings->len == MAX_WARNINGS)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(program->warnings, warning_at(position, cause));
}

Thread *program_add_thread(Program *program, Position position, GError **error)
{
    if (program->threads->len >= MAX_THREADS) {
        fail_at(error, ERROR_LIMIT, position, "more threads than the limit of %d", MAX_THREADS);
        return NULL;
    }
    Thread *thread = thread_new(program->arena, program->threads->len);
    g_ptr_array_add(program->threads, thread);
    return thread;
}

bool object_resize(Program *program, Object *object, uint64_t bytes, Position position,
                   GError **error)
{
    if (bytes > MAX_OBJECT_BYTES)
        return fail_at(error, ERROR_LIMIT, position, "'%s' is larger than the limit of %d bytes",
                       object->name, MAX_OBJECT_BYTES);
    object->bytes = object->element_bytes = (unsigned)bytes;
    object->initial = arena_alloc(program->arena, bytes);
    return true;
}

Object *program_add_object(Program *program, const char *name, uint64_t bytes, Position position,
                           GError **error)
{
    if (program->objects->len >= MAX_OBJECTS) {
        fail_at(error, ERROR_LIMIT, position, "more variables than the limit of %d", MAX_OBJECTS);
        return NULL;
    }
    Object *object = ARENA_NEW(program->arena, Object, 1);
    object->name = arena_strdup(program->arena, name);
    object->address = FIRST_ADDRESS + (uint64_t)program->objects->len * ADDRESS_STRIDE;
    if (!object_resize(program, object, bytes, position, error))
        return NULL;
    g_ptr_array_add(program->objects, object);
    return object;
}

Object *program_find_object(const Program *program, const char *name)
{
    for (unsigned i = 0; i < program->objects->len; i++) {
        Object *object = program->objects->pdata[i];
        if (g_str_equal(object->name, name))
            return object;
    }
    return NULL;
}

const Object *program_object_at(const Program *program, uint64_t address)
{
    uint64_t index = (address - FIRST_ADDRESS) / ADDRESS_STRIDE;
    if (index >= program->objects->len)
        return NULL;
    const Object *object = program->objects->pdata[index];
    return address - object->address < object->bytes ? object : NULL;
}

unsigned program_observe(Program *program, const Observable *observable)
{
    for (unsigned i = 0; i < program->observables->len; i++) {
        Observable *known = program_observable(program, i);
        if (g_str_equal(known->key, observable->key)) {
            known->is_shown |= observable->is_shown;
            return i;
        }
    }
    Observable *copy = ARENA_NEW(program->arena, Observable, 1);
    *copy = *observable;
    copy->key = arena_strdup(program->arena, observable->key);
    g_ptr_array_add(program->observables, copy);
    return program->observables->len - 1;
}

static unsigned shift_of_byte(const Object *object, unsigned byte, unsigned bytes)
{
    return 8 * (object->is_big_endian ? bytes - 1 - byte : byte);
}

void object_set_initial(Object *object, unsigned offset, unsigned bytes, Bits value)
{
    g_assert(bytes <= sizeof value && offset + bytes <= object->bytes);
    for (unsigned i = 0; i < bytes; i++)
        object->initial[offset + i] = (uint8_t)(value >> shift_of_byte(object, i, bytes));
}

Bits object_initial(const Object *object, unsigned offset, unsigned bytes)
{
    Bits value = 0;
    for (unsigned i = 0; i < bytes && offset + i < object->bytes; i++)
        value |= (Bits)object->initial[offset + i] << shift_of_byte(object, i, bytes);
    return value;
}

const Expr *object_address(const Object *object, const Thread *thread, unsigned width)
{
    if (object->symbol_width)
        return expr_resize(expr_symbol(thread->arena, object->symbol_width, object->address),
                           width);
    return thread_constant(thread, width, object->address);
}

const Member *object_member_at(const Object *object, unsigned offset)
{
    for (unsigned i = 0; i < object->member_count; i++) {
        if (offset - object->members[i].offset < object->members[i].bytes)
            return &object->members[i];
    }
    return NULL;
}

const char *object_part_name(Arena *arena, const Object *object, unsigned offset, unsigned bytes)
{
    const char *name = object->name;
    const Member *member = object_member_at(object, offset);
    unsigned element = MAX(object->element_bytes, 1);
    if (member && member->path && offset + bytes <= member->offset + member->bytes) {
        name = arena_printf(arena, "%s%s", name, member->path);
        offset -= member->offset;
    } else if (!member && element < object->bytes && offset % element == 0) {
        return arena_printf(arena, "%s[%u]", name, offset / element);
    }
    return offset == 0 ? name : arena_printf(arena, "%s+%u", name, offset);
}
