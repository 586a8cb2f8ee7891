#include "verify/names.h"

#include "program/arithmetic.h"
#include "verify/kernel_fault.h"

#include <inttypes.h>

enum { POINTER_BYTES = 8, MAX_DECIMAL = 1 << 24 };

const char *name_allocation(Namer *namer, const Allocation *allocation)
{
    const char *name = allocation->variable.name;
    if (allocation->storage != STORAGE_HEAP)
        return name ? name : allocation->storage == STORAGE_HIDDEN ? "an object" : "a temporary";
    unsigned number = namer->blocks->len;
    if (!g_ptr_array_find(namer->blocks, allocation, &number))
        g_ptr_array_add(namer->blocks, (Allocation *)allocation);
    return arena_printf(namer->arena, "%s#%u", name ? name : "heap", number + 1);
}

static const DebugMember *member_at(const DebugType *type, uint64_t offset, uint64_t bytes)
{
    for (unsigned i = 0; i < type->member_count; i++) {
        const DebugMember *member = &type->members[i];
        bool is_open_ended =
            member->type && member->type->kind == DEBUG_ARRAY && !member->type->bytes;
        if (member->type && offset >= member->offset &&
            (is_open_ended || offset - member->offset + MAX(bytes, 1) <= member->type->bytes))
            return member;
    }
    return NULL;
}

/* Appends the way to those bytes; with no bytes, to the largest part that starts there. Returns the
 * type that it ends at, or NULL. */
static const DebugType *append_path(GString *path, const DebugType *type, uint64_t offset,
                                    uint64_t bytes)
{
    while (type && (offset || bytes)) {
        const DebugMember *member =
            type->kind == DEBUG_STRUCT ? member_at(type, offset, bytes) : NULL;
        if (member) {
            g_string_append_printf(path, "%s%s", *member->name ? "." : "", member->name);
            offset -= member->offset;
            type = member->type;
        } else if (type->kind == DEBUG_ARRAY && type->element &&
                   type->element->bytes >= MAX(bytes, 1)) {
            g_string_append_printf(path, "[%" PRIu64 "]", offset / type->element->bytes);
            offset %= type->element->bytes;
            type = type->element;
        } else {
            break;
        }
    }
    if (offset)
        g_string_append_printf(path, "+%" PRIu64, offset);
    return type;
}

static const DebugType *append_part(GString *name, const Allocation *allocation, uint64_t offset,
                                    uint64_t bytes)
{
    const DebugType *type = allocation->variable.type;
    bool is_heap = allocation->storage == STORAGE_HEAP;
    size_t base = name->len;
    bool holds_several = is_heap && type && type->bytes && allocation->bytes % type->bytes == 0 &&
                         allocation->bytes > type->bytes;
    if (holds_several && (offset || bytes) && bytes <= type->bytes) {
        g_string_append_printf(name, "[%" PRIu64 "]", offset / type->bytes);
        offset %= type->bytes;
    }
    type = append_path(name, type, offset, bytes);
    if (is_heap && name->str[base] == '.')
        g_string_insert(g_string_erase(name, (gssize)base, 1), (gssize)base, "->");
    else if (is_heap && !name->str[base] && bytes)
        g_string_prepend_c(name, '*');
    return type;
}

const char *name_location(Namer *namer, const MemoryLocation *location)
{
    g_autoptr(GString) name = g_string_new(name_allocation(namer, location->allocation));
    if (location->allocation->storage != STORAGE_HIDDEN)
        append_part(name, location->allocation, location->offset, location->bytes);
    return arena_strdup(namer->arena, name->str);
}

static const char *name_pointer(Namer *namer, uint64_t address)
{
    const CodeFunction *function = bytecode_function_at(namer->code, address);
    const Allocation *allocation = registry_find(namer->registry, address);
    if (!allocation || address - allocation->address > allocation->bytes)
        return function ? function->name : NULL;
    g_autoptr(GString) name = g_string_new(name_allocation(namer, allocation));
    uint64_t offset = address - allocation->address;
    const DebugType *type = allocation->variable.type;
    append_part(name, allocation, offset, 0);
    if (allocation->storage == STORAGE_HEAP && !offset)
        return arena_strdup(namer->arena, name->str);
    return arena_printf(namer->arena, "&%s%s", name->str,
                        !offset && type && type->kind == DEBUG_ARRAY ? "[0]" : "");
}

static const char *name_scalar(Namer *namer, const DebugType *type, unsigned bytes, Datum value)
{
    DebugKind kind = type && type->bytes == bytes ? type->kind : DEBUG_SIGNED;
    if (value.undefined == width_mask(8 * bytes))
        return "uninitialised";
    if (bytes > POINTER_BYTES) {
        Datum low = {(uint64_t)value.bits, (uint64_t)value.undefined};
        Datum high = {value.bits >> 64, value.undefined >> 64};
        const char *first = name_scalar(namer, NULL, POINTER_BYTES, low);
        return arena_printf(namer->arena, "{%s, %s}", first,
                            name_scalar(namer, NULL, bytes - POINTER_BYTES, high));
    }
    if (kind == DEBUG_FLOAT && bytes > 1)
        return arena_printf(namer->arena, "%g", float_from_bits((uint64_t)value.bits, 8 * bytes));
    const char *pointer =
        bytes == POINTER_BYTES && (kind == DEBUG_POINTER || value.bits > UINT32_MAX || !type)
            ? name_pointer(namer, (uint64_t)value.bits)
            : NULL;
    if (pointer || (kind == DEBUG_POINTER && !value.bits))
        return pointer ? pointer : "NULL";
    SignedBits number =
        kind == DEBUG_UNSIGNED ? (SignedBits)value.bits : signed_bits(value.bits, 8 * bytes);
    return number > -MAX_DECIMAL && number < MAX_DECIMAL
               ? arena_strdup(namer->arena, signed_digits(number).text)
               : arena_printf(namer->arena, "0x%s", bits_digits(value.bits, 16).text);
}

const char *name_value(Namer *namer, const MemoryLocation *location, Datum value)
{
    g_autoptr(GString) unused = g_string_new(NULL);
    return name_scalar(namer,
                       append_part(unused, location->allocation, location->offset, location->bytes),
                       location->bytes, value);
}

const char *name_thread(const Namer *namer, uint32_t thread)
{
    if (namer->code->launch)
        return kernel_thread_name(namer->arena, namer->code->launch,
                                  found_thread(namer->finding, thread)->identity);
    return thread ? arena_printf(namer->arena, "thread %u", thread) : "main";
}

uint32_t thread_with_identity(const Finding *finding, const ThreadIdentity *identity)
{
    for (uint32_t thread = 0; thread < finding->threads->len; thread++) {
        if (found_thread(finding, thread)->identity == identity)
            return thread;
    }
    return NO_INDEX;
}

const char *name_line(Arena *arena, CodeLine line)
{
    return line.number ? arena_printf(arena, "%s:%u", line.file, line.number) : "";
}
