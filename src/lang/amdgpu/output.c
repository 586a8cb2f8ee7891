#include "lang/amdgpu/output.h"

#include "lang/amdgpu/decoder.h"

#include <string.h>

/* The register SPI_PS_INPUT_ADDR is set ahead of a pixel shader's code. */
enum { PIXEL_INPUT_COUNT = 16, PIXEL_INPUT_REGISTER = 165584 };

enum { MAX_USER_REGISTERS = 32 };

/* The first operand, without its quotes. The caller frees it. */
static char *first_operand(const char *operands)
{
    return *operands == '"' ? g_strndup(operands + 1, strcspn(operands + 1, "\""))
                            : g_strndup(operands, strcspn(operands, ", \t"));
}

/* The fields of "amdgcn-amd-amdhsa--gfx90a:xnack-": a triple of four, then the processor. NULL if
 * the output does not say. */
static GStrv read_target_id(const AsmFile *assembly)
{
    enum { FIELD_COUNT = 5 };
    const char *operands = asm_file_directive(assembly, ".amdgcn_target");
    operands = operands ? operands : asm_file_directive(assembly, ".amd_amdgpu_isa");
    g_autofree char *id = first_operand(operands ? operands : "");
    id[strcspn(id, ":+")] = '\0';
    g_auto(GStrv) fields = g_strsplit(id, "-", FIELD_COUNT);
    return g_strv_length(fields) == FIELD_COUNT ? g_steal_pointer(&fields) : NULL;
}

enum { FIELD_SYSTEM = 2, FIELD_PROCESSOR = 4 };

static bool is_for(const Target *target, const char *processor)
{
    const Generation *generation = target->variant;
    g_autofree char *pattern = g_strdup_printf("^(%s)$", generation->processors);
    return g_regex_match_simple(pattern, processor, G_REGEX_RAW, 0);
}

bool amdgpu_recognises(const Target *target, const Source *output)
{
    g_autoptr(AsmFile) assembly = asm_file_new(output, &amdgpu_syntax, NULL);
    g_auto(GStrv) id = assembly ? read_target_id(assembly) : NULL;
    return id && is_for(target, id[FIELD_PROCESSOR]);
}

static bool sets(const AsmDirective *directive, const char *name, uint64_t value)
{
    return g_strcmp0(directive->name, name) == 0 && g_ascii_isdigit(*directive->operands) &&
           g_ascii_strtoull(directive->operands, NULL, 0) == value;
}

static unsigned setting(const AsmDirective *descriptor, const char *name, unsigned otherwise)
{
    for (; descriptor->name && !g_str_equal(descriptor->name, ".end_amdhsa_kernel"); descriptor++) {
        if (g_str_equal(descriptor->name, name) && g_ascii_isdigit(*descriptor->operands))
            return (unsigned)MIN(g_ascii_strtoull(descriptor->operands, NULL, 0), UINT16_MAX);
    }
    return otherwise;
}

/* The pointers that a kernel asks for fill its first scalar registers, in a fixed order. */
static EntryPoint read_kernel_descriptor(const AsmDirective *descriptor)
{
    EntryPoint entry = {
        .has_argument_pointer = setting(descriptor, ".amdhsa_user_sgpr_kernarg_segment_ptr", 0),
        .is_cu_mode = !setting(descriptor, ".amdhsa_workgroup_processor_mode", 1),
        .has_dispatch_pointer = setting(descriptor, ".amdhsa_user_sgpr_dispatch_ptr", 0),
        .dispatch_pointer =
            setting(descriptor, ".amdhsa_user_sgpr_private_segment_buffer", 0) ? 4 : 0,
        .has_workgroup_id = {setting(descriptor, ".amdhsa_system_sgpr_workgroup_id_x", 1),
                             setting(descriptor, ".amdhsa_system_sgpr_workgroup_id_y", 0),
                             setting(descriptor, ".amdhsa_system_sgpr_workgroup_id_z", 0)},
        .lds_bytes = setting(descriptor, ".amdhsa_group_segment_fixed_size", 0),
        .workitem_dimensions =
            MIN(1 + setting(descriptor, ".amdhsa_system_vgpr_workitem_id", 0), GRID_DIMENSIONS),
    };
    entry.argument_pointer = entry.dispatch_pointer + 2 * entry.has_dispatch_pointer +
                             (setting(descriptor, ".amdhsa_user_sgpr_queue_ptr", 0) ? 2 : 0);
    unsigned implied = entry.argument_pointer + 2 * entry.has_argument_pointer +
                       (setting(descriptor, ".amdhsa_user_sgpr_dispatch_id", 0) ? 2 : 0) +
                       (setting(descriptor, ".amdhsa_user_sgpr_flat_scratch_init", 0) ? 2 : 0) +
                       (setting(descriptor, ".amdhsa_user_sgpr_private_segment_size", 0) ? 1 : 0);
    entry.user_register_count =
        MIN(setting(descriptor, ".amdhsa_user_sgpr_count", implied), MAX_USER_REGISTERS);
    return entry;
}

static EntryPoint read_pixel_inputs(const char *allocated)
{
    uint64_t skipped = ~g_ascii_strtoull(allocated, NULL, 0) & width_mask(PIXEL_INPUT_COUNT);
    return (EntryPoint){.skipped_inputs = (unsigned)skipped};
}

static void add_entry_point(AmdgpuOutput *output, const AsmDirective *naming, EntryPoint entry)
{
    g_hash_table_insert(output->entry_points, first_operand(naming->operands),
                        g_memdup2(&entry, sizeof entry));
}

static void find_entry_points(AmdgpuOutput *output)
{
    const char *pixel_inputs = NULL;
    for (const AsmDirective *at = asm_file_directives(output->assembly); at->name; at++) {
        if (g_str_equal(at->name, ".amdhsa_kernel")) {
            add_entry_point(output, at, read_kernel_descriptor(at));
        } else if (sets(at, ".long", PIXEL_INPUT_REGISTER) && g_strcmp0(at[1].name, ".long") == 0) {
            pixel_inputs = at[1].operands;
        } else if (pixel_inputs && g_str_equal(at->name, ".type") &&
                   g_str_has_suffix(at->operands, "@function")) {
            add_entry_point(output, at, read_pixel_inputs(g_steal_pointer(&pixel_inputs)));
        }
    }
}

static bool check_directives(const Target *target, const Source *source, const AsmFile *assembly,
                             const char *processor, GError **error)
{
    if (g_str_has_prefix(processor, "gfx") && !is_for(target, processor))
        return fail_in(error, ERROR_INPUT, source->path, "this output is for %s, not for %s",
                       processor, target->name);
    for (const AsmDirective *at = asm_file_directives(assembly); at->name; at++) {
        if (sets(at, ".amdhsa_tg_split", 1))
            return fail_in(error, ERROR_UNSUPPORTED, source->path,
                           "Fenceline does not model tgsplit mode");
    }
    return true;
}

void *amdgpu_open(const Target *target, const TargetOptions *options, const Source *output,
                  GError **error)
{
    g_autoptr(AsmFile) assembly = asm_file_new(output, &amdgpu_syntax, error);
    if (!assembly)
        return NULL;
    g_auto(GStrv) id = read_target_id(assembly);
    if (!check_directives(target, output, assembly, id ? id[FIELD_PROCESSOR] : "", error))
        return NULL;
    AmdgpuOutput *opened = g_new(AmdgpuOutput, 1);
    *opened = (AmdgpuOutput){target->variant, options->is_cu_mode, g_steal_pointer(&assembly),
                             id && g_str_equal(id[FIELD_SYSTEM], "mesa3d"),
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    find_entry_points(opened);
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
