#include "lang/spirv/module.h"
#include "lang/spirv/spirv.h"
#include "lang/spirv/vulkan.h"
#include "lang/vulkan/vulkan.h"

static bool is_volatile(const void *file G_GNUC_UNUSED, const Instr *access,
                        MemoryKind memory G_GNUC_UNUSED)
{
    return tags_have(&access->tags, "VOLATILE");
}

static bool recognises(const Target *target, const Source *output)
{
    return g_regex_match_simple(target == &spirv_vulkan_target
                                    ? "^\\h*OpMemoryModel\\h+\\w+\\h+Vulkan"
                                    : "^\\h*OpMemoryModel\\s(?!\\h*\\w+\\h+Vulkan)",
                                output->text, G_REGEX_MULTILINE, 0);
}

static void *open_output(const Target *target, G_GNUC_UNUSED const TargetOptions *options,
                         const Source *output, GError **error)
{
    g_autoptr(SpirvModule) module = spirv_module_read(output, error);
    if (!module || spirv_is_for_vulkan(module) == (target == &spirv_vulkan_target))
        return g_steal_pointer(&module);
    fail_at(error, ERROR_UNSUPPORTED, module->memory_model->position,
            "a module with this memory model needs --target %s",
            spirv_is_for_vulkan(module) ? spirv_vulkan_target.name : spirv64_target.name);
    return NULL;
}

static void close_output(void *file)
{
    spirv_module_free(file);
}

static const char *const architectures[] = {"spirv64", "spir64", "spirv32", "spir", NULL};

static const AddressSpace spaces[] = {
    {1, 64, {[MEMORY_GLOBAL] = true}},
    {3, 64, {[MEMORY_LOCAL] = true}},
    {4, 64, {[MEMORY_GLOBAL] = true, [MEMORY_LOCAL] = true}},
};

const Target spirv64_target = {
    .name = "spirv64",
    .triple = "spirv64-unknown-unknown",
    .architectures = architectures,
    .recognises = recognises,
    .is_volatile = is_volatile,
    .suffix = ".spvasm",
    .model = "llvm",
    .vocabulary = &source_vocabulary,
    .scopes = {[SCOPE_SINGLETHREAD] = "singlethread",
               [SCOPE_WAVEFRONT] = "subgroup",
               [SCOPE_WORKGROUP] = "workgroup",
               [SCOPE_AGENT] = "device",
               [SCOPE_SYSTEM] = ""},
    .spaces = spaces,
    .space_count = G_N_ELEMENTS(spaces),
    .object_tags = {[MEMORY_GLOBAL] = "GLOBAL", [MEMORY_LOCAL] = "LOCAL"},
    .open = open_output,
    .close = close_output,
    .lift = spirv_lift,
    .function_text = spirv_function_text,
    .reference = spirv_reference,
    .weakenings = spirv_weakenings,
};

const Target spirv_vulkan_target = {
    .name = "spirv-vk",
    .triple = "spirv64-unknown-unknown",
    .recognises = recognises,
    .is_volatile = is_volatile,
    .suffix = ".spvasm",
    .model = "vulkan",
    .vocabulary = &vulkan_vocabulary,
    .caveat = "the function meets code in which every plain access is non-private, and only "
              "releases and acquires make it available and visible",
    .race_is_fault = true,
    .lacks_seq_cst = true,
    .scopes = {[SCOPE_SINGLETHREAD] = "singlethread",
               [SCOPE_WAVEFRONT] = "subgroup",
               [SCOPE_WORKGROUP] = "workgroup",
               [SCOPE_CLUSTER] = "cluster",
               [SCOPE_AGENT] = "device",
               [SCOPE_SYSTEM] = ""},
    .spaces = spaces,
    .space_count = G_N_ELEMENTS(spaces),
    .object_tags = {[MEMORY_GLOBAL] = "SC0", [MEMORY_LOCAL] = "SC1"},
    .open = open_output,
    .close = close_output,
    .lift = spirv_lift,
    .function_text = spirv_function_text,
    .reference = vulkan_reference,
    .weakenings = vulkan_weakenings,
};
