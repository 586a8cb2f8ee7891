/* target.c: the gfx targets, and their progress rule. */
#include "lang/amdgpu/amdgpu.h"
#include "lang/amdgpu/decoder.h"
#include "lang/amdgpu/output.h"

static const AddressSpace spaces[] = {
    {0, 64, {[MEMORY_GLOBAL] = true, [MEMORY_LOCAL] = true}},
    {1, 64, {[MEMORY_GLOBAL] = true}},
    {3, 32, {[MEMORY_LOCAL] = true}},
};

static char *function_text(const void *file, const char *name)
{
    return asm_file_function_text(((const AmdgpuOutput *)file)->assembly, name);
}

/* A load without its cache bit is only ever stale, which no finite execution tells from slow. */
static const char *check_progress(const void *file, const Instr *access, Scope scope,
                                  MemoryKind memory)
{
    const AmdgpuOutput *output = file;
    unsigned depth = (unsigned)tags_have(&access->tags, "DEPTH1") +
                     tags_have(&access->tags, "DEPTH2") + tags_have(&access->tags, "DEPTH3");
    if (memory == MEMORY_LOCAL ||
        depth >= generation_depth_needed(output->generation, scope, output->is_cu_mode))
        return NULL;
    if (access->kind == INSTR_LOAD)
        return "an atomic load may hit a cache that not all threads of its scope share, and so "
               "stay stale for ever";
    return "an atomic write may stay for ever in a cache that not all threads of its scope share";
}

static bool is_volatile(const void *file, const Instr *access, MemoryKind memory)
{
    return access->kind != INSTR_LOAD || !check_progress(file, access, SCOPE_AGENT, memory);
}

static char *location_entry(const char *name, unsigned bytes, MemoryKind memory, const char *value)
{
    g_autofree char *type = bytes == 4 ? g_strdup("") : g_strdup_printf("uint%u_t ", 8 * bytes);
    if (memory == MEMORY_LOCAL)
        return g_strdup_printf("%s%s=%s; %s @ lds", type, name, value, name);
    return g_strdup_printf("%s%s=%s", type, name, value);
}

#define GFX_TARGET(generation, target_name)                                                        \
    [generation] = {                                                                               \
        .name = (target_name),                                                                     \
        .triple = "amdgcn-amd-amdhsa",                                                             \
        .data_layout = "e-p:64:64-p2:32:32-p3:32:32-p5:32:32-p6:32:32-i64:64-n32:64",              \
        .architectures = (const char *const[]){"amdgcn", NULL},                                    \
        .recognises = amdgpu_recognises,                                                           \
        .suffix = ".s",                                                                            \
        .variant = &amdgpu_generations[generation],                                                \
        .model = "amdgpu",                                                                         \
        .vocabulary = &amdgpu_vocabulary,                                                          \
        .caveat =                                                                                  \
            "the amdgpu model is derived from documentation and was never compared with a "        \
            "chip: unsound means that the documented behaviour does not exclude the outcome",      \
        .strictness_only_drops_events = true,                                                      \
        .scopes = {[SCOPE_SINGLETHREAD] = "singlethread",                                          \
                   [SCOPE_WAVEFRONT] = "wavefront",                                                \
                   [SCOPE_WORKGROUP] = "workgroup",                                                \
                   [SCOPE_AGENT] = "agent",                                                        \
                   [SCOPE_SYSTEM] = ""},                                                           \
        .has_no_return_atomics = true,                                                             \
        .spaces = spaces,                                                                          \
        .space_count = G_N_ELEMENTS(spaces),                                                       \
        .object_tags = {[MEMORY_LOCAL] = "LDS"},                                                   \
        .confining_tags = {[MEMORY_GLOBAL] = "GLOBAL", [MEMORY_LOCAL] = "DS"},                     \
        .open = amdgpu_open,                                                                       \
        .close = amdgpu_close,                                                                     \
        .lift = amdgpu_lift,                                                                       \
        .function_text = function_text,                                                            \
        .check_access = check_progress,                                                            \
        .is_volatile = is_volatile,                                                                \
        .reference = amdgpu_reference,                                                             \
        .weakenings = amdgpu_weakenings,                                                           \
        .litmus_header = #generation,                                                              \
        .list = amdgpu_list,                                                                       \
        .location_entry = location_entry,                                                          \
    }

const Target amdgpu_targets[GENERATION_COUNT] = {
    GFX_TARGET(GFX900, "gfx900"),   GFX_TARGET(GFX90A, "gfx90a"),   GFX_TARGET(GFX942, "gfx942"),
    GFX_TARGET(GFX1010, "gfx1010"), GFX_TARGET(GFX1030, "gfx1030"), GFX_TARGET(GFX1100, "gfx1100"),
    GFX_TARGET(GFX1200, "gfx1200"),
};
