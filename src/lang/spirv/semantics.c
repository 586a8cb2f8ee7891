#include "lang/spirv/semantics.h"

/* By number. */
static const struct {
    const char *name;
    Scope scope;
} scopes[] = {
    {"CrossDevice", SCOPE_SYSTEM},      {"Device", SCOPE_AGENT},
    {"Workgroup", SCOPE_WORKGROUP},     {"Subgroup", SCOPE_WAVEFRONT},
    {"Invocation", SCOPE_SINGLETHREAD},
};

typedef struct {
    const char *name;
    unsigned bit;
} Flag;

static const Flag orderings[ORDER_COUNT] = {
    [ORDER_MONOTONIC] = {"Relaxed", 0},
    [ORDER_ACQUIRE] = {"Acquire", 0x2},
    [ORDER_RELEASE] = {"Release", 0x4},
    [ORDER_ACQ_REL] = {"AcquireRelease", 0x8},
    [ORDER_SEQ_CST] = {"SequentiallyConsistent", 0x10},
};

static const Flag classes[MEMORY_KIND_COUNT] = {
    [MEMORY_GLOBAL] = {"CrossWorkgroupMemory", 0x200},
    [MEMORY_LOCAL] = {"WorkgroupMemory", 0x100},
};

/* From UniformMemory to ImageMemory. */
static const uint64_t class_bits = 0xfc0;

bool spirv_decode_scope(uint64_t number, Scope *scope)
{
    if (number >= G_N_ELEMENTS(scopes))
        return false;
    *scope = scopes[number].scope;
    return true;
}

bool spirv_decode_semantics(uint64_t bits, Semantics *semantics)
{
    for (MemoryKind memory = 0; memory < MEMORY_KIND_COUNT; memory++)
        semantics->names[memory] = bits & classes[memory].bit;
    for (Ordering ordering = ORDER_MONOTONIC; ordering < ORDER_COUNT; ordering++) {
        if (orderings[ordering].bit == (bits & ~class_bits)) {
            semantics->ordering = ordering;
            return true;
        }
    }
    return false;
}

unsigned spirv_encode_scope(Scope scope)
{
    unsigned number = G_N_ELEMENTS(scopes) - 1;
    while (number > 0 && scopes[number].scope < scope)
        number--;
    return number;
}

unsigned spirv_encode_semantics(Semantics semantics)
{
    unsigned bits = orderings[semantics.ordering].bit;
    for (MemoryKind memory = 0; memory < MEMORY_KIND_COUNT; memory++)
        bits |= semantics.names[memory] ? classes[memory].bit : 0;
    return bits;
}

const char *spirv_ordering_name(Ordering ordering)
{
    return orderings[ordering].name;
}

const char *spirv_scope_name(Scope scope)
{
    return scopes[spirv_encode_scope(scope)].name;
}

void spirv_append_semantics(GString *text, Semantics semantics)
{
    g_string_append(text, orderings[semantics.ordering].name);
    for (MemoryKind memory = 0; memory < MEMORY_KIND_COUNT; memory++) {
        if (semantics.names[memory])
            g_string_append_printf(text, "|%s", classes[memory].name);
    }
}
