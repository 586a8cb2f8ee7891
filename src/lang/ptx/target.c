#include "lang/ptx/decode.h"
#include "lang/ptx/list.h"
#include "lang/ptx/ptx.h"
#include "syntax/asm_file.h"

static bool recognises(G_GNUC_UNUSED const Target *target, const Source *output)
{
    return g_regex_match_simple("^\\s*\\.target\\s+sm_\\d", output->text, G_REGEX_MULTILINE, 0);
}

static void *open_output(G_GNUC_UNUSED const Target *target,
                         G_GNUC_UNUSED const TargetOptions *options, const Source *output,
                         GError **error)
{
    return asm_file_new(output, &ptx_syntax, error);
}

static void close_output(void *file)
{
    asm_file_free(file);
}

static char *function_text(const void *file, const char *name)
{
    return asm_file_function_text(file, name);
}

static bool is_volatile(const void *file G_GNUC_UNUSED, const Instr *access,
                        MemoryKind memory G_GNUC_UNUSED)
{
    return !tags_have(&access->tags, "WEAK");
}

static char *thread_heading(unsigned thread, const Placement *placement)
{
    return g_strdup_printf("P%u@cta %u,cluster %u,gpu %u", thread,
                           placement->instance[SCOPE_WORKGROUP], placement->instance[SCOPE_CLUSTER],
                           placement->instance[SCOPE_AGENT]);
}

static const char *const architectures[] = {"nvptx64", NULL};

static const AddressSpace spaces[] = {
    {0, 64, {[MEMORY_GLOBAL] = true, [MEMORY_LOCAL] = true}},
    {1, 64, {[MEMORY_GLOBAL] = true}},
    {3, 64, {[MEMORY_LOCAL] = true}},
};

const Target nvptx64_target = {
    .name = "nvptx64",
    .triple = "nvptx64-nvidia-cuda",
    .architectures = architectures,
    .recognises = recognises,
    .suffix = ".ptx",
    .model = "ptx",
    .vocabulary = &ptx_vocabulary,
    .scopes = {[SCOPE_SINGLETHREAD] = "singlethread",
               [SCOPE_WORKGROUP] = "block",
               [SCOPE_CLUSTER] = "cluster",
               [SCOPE_AGENT] = "device",
               [SCOPE_SYSTEM] = ""},
    .has_i128 = true,
    .spaces = spaces,
    .space_count = G_N_ELEMENTS(spaces),
    .confining_tags = {[MEMORY_GLOBAL] = PTX_GLOBAL_TAG, [MEMORY_LOCAL] = PTX_SHARED_TAG},
    .is_volatile = is_volatile,
    .open = open_output,
    .close = close_output,
    .lift = ptx_lift,
    .function_text = function_text,
    .reference = ptx_reference,
    .weakenings = ptx_weakenings,
    .event_syntax = &ptx_event_syntax,
    .litmus_header = "PTX",
    .list = ptx_list,
    .thread_heading = thread_heading,
};
