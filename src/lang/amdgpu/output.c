#include "lang/amdgpu/output.h"

#include "lang/amdgpu/decoder.h"

#include <string.h>

enum { PIXEL_INPUT_COUNT = 16 };

/* The first group of the first match, or NULL. The caller frees it. */
static char *capture(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

/* "amdgcn-amd-amdhsa--gfx90a:xnack-", without the features. */
static char *target_directive(const Source *output)
{
    if (!strstr(output->text, "amdgcn"))
        return NULL;
    return capture("^\\s*\\.(?:amdgcn_target|amd_amdgpu_isa)\\s+\"([^\":+]*)", output->text);
}

static bool is_for(const Target *target, const char *directive)
{
    const Generation *generation = target->variant;
    g_autofree char *pattern = g_strdup_printf("-(%s)$", generation->processors);
    return g_regex_match_simple(pattern, directive, G_REGEX_RAW, 0);
}

bool amdgpu_recognises(const Target *target, const Source *output)
{
    g_autofree char *directive = target_directive(output);
    return directive && is_for(target, directive);
}

static bool has_setting(const char *descriptor, const char *name, unsigned value)
{
    g_autofree char *pattern = g_strdup_printf("\\.amdhsa_%s\\s+%u\\b", name, value);
    return g_regex_match_simple(pattern, descriptor, G_REGEX_RAW, 0);
}

/* The pointers that a kernel asks for fill its first scalar registers, in a fixed order. */
static EntryPoint read_kernel_descriptor(const char *descriptor)
{
    return (EntryPoint){
        .has_argument_pointer = has_setting(descriptor, "user_sgpr_kernarg_segment_ptr", 1),
        .argument_pointer = 4 * has_setting(descriptor, "user_sgpr_private_segment_buffer", 1) +
                            2 * has_setting(descriptor, "user_sgpr_dispatch_ptr", 1) +
                            2 * has_setting(descriptor, "user_sgpr_queue_ptr", 1),
        .is_cu_mode = has_setting(descriptor, "workgroup_processor_mode", 0),
    };
}

static EntryPoint read_pixel_inputs(const char *allocated)
{
    uint64_t skipped = ~g_ascii_strtoull(allocated, NULL, 0) & width_mask(PIXEL_INPUT_COUNT);
    return (EntryPoint){.skipped_inputs = (unsigned)skipped};
}

/* `pattern` has the groups "name" and "facts". */
static void find_entry_points(AmdgpuOutput *output, const char *text, const char *pattern,
                              EntryPoint (*read)(const char *facts))
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *facts = g_match_info_fetch_named(match, "facts");
        EntryPoint entry = read(facts);
        g_hash_table_insert(output->entry_points, g_match_info_fetch_named(match, "name"),
                            g_memdup2(&entry, sizeof entry));
    }
}

static bool check_directives(const Target *target, const Source *source, const char *directive,
                             GError **error)
{
    const char *processor = directive ? strstr(directive, "-gfx") : NULL;
    if (processor && !is_for(target, directive))
        return fail_in(error, ERROR_INPUT, source->path, "this output is for %s, not for %s",
                       processor + 1, target->name);
    if (strstr(source->text, ".amdhsa_tg_split") && has_setting(source->text, "tg_split", 1))
        return fail_in(error, ERROR_UNSUPPORTED, source->path,
                       "Fenceline does not model tgsplit mode");
    return true;
}

void *amdgpu_open(const Target *target, const TargetOptions *options, const Source *output,
                  GError **error)
{
    g_autoptr(AsmFile) assembly = asm_file_new(output, &amdgpu_syntax, error);
    if (!assembly)
        return NULL;
    g_autofree char *directive = target_directive(output);
    if (!check_directives(target, output, directive, error))
        return NULL;
    AmdgpuOutput *opened = g_new(AmdgpuOutput, 1);
    *opened = (AmdgpuOutput){target->variant, options->is_cu_mode, g_steal_pointer(&assembly),
                             directive && strstr(directive, "-mesa3d"),
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    if (strstr(output->text, ".amdhsa_kernel"))
        find_entry_points(
            opened, output->text,
            "\\.amdhsa_kernel\\s+\"?(?<name>[^\\s\"]+)(?<facts>.*?)\\.end_amdhsa_kernel",
            read_kernel_descriptor);
    /* 165584 is the register SPI_PS_INPUT_ADDR, which is set ahead of a pixel shader's code. */
    if (strstr(output->text, "165584"))
        find_entry_points(opened, output->text,
                          "\\.long\\s+165584\\s+\\.long\\s+(?<facts>\\w+)"
                          ".*?\\.type\\s+\"?(?<name>[^\\s\",]+)\"?,\\s*@function",
                          read_pixel_inputs);
    return opened;
}

void amdgpu_close(void *file)
{
    AmdgpuOutput *output = file;
    asm_file_free(output->assembly);
    g_hash_table_unref(output->entry_points);
    g_free(output);
}

EntryPoint amdgpu_entry_point(const AmdgpuOutput *output, const char *name)
{
    const EntryPoint *entry = g_hash_table_lookup(output->entry_points, name);
    return entry ? *entry : (EntryPoint){0};
}
