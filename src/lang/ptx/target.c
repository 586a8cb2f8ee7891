#include "lang/ptx/convention.h"
#include "lang/ptx/list.h"
#include "lang/ptx/ptx.h"

#include <string.h>

enum { FIRST_MODELLED_GENERATION = 70 };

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

/* Padding, and a result that is never stored, hold anything. */
static void make_words(Thread *thread, PtxParameter *parameter)
{
    unsigned count = (parameter->bytes + 7) / 8;
    parameter->words = ARENA_NEW(thread->arena, const Expr *, count);
    for (unsigned i = 0; i < count; i++)
        parameter->words[i] =
            emit_havoc(thread, (Position){0}, 8 * MIN(parameter->bytes - 8 * i, 8));
}

static void pass_arguments(Call *call, const Frame *frame)
{
    unsigned index = 0;
    for (unsigned i = 0; i < call->signature->parameter_count; i++) {
        const PassedType *type = &call->signature->parameters[i];
        const PtxParameter *parameter = &frame->parameters[i];
        for (unsigned part = 0; part < type->part_count; part++) {
            unsigned offset = ptx_part_offset(type, part);
            unsigned width = ptx_part_width(type, part, parameter);
            const Expr *value = call_passed(call, call_argument(call, index++), width, width);
            const Expr *word = parameter->words[offset / 8];
            emit_assign(call->thread, (Position){0}, word,
                        expr_insert(word, value, offset % 8 * 8));
        }
    }
}

static void collect_results(Call *call, const Frame *frame)
{
    const PassedType *type = &call->signature->result;
    for (unsigned part = 0; part < type->part_count; part++) {
        const PtxParameter *parameter = &frame->parameters[frame->count - 1];
        unsigned offset = ptx_part_offset(type, part);
        call->results[part] = expr_extract(parameter->words[offset / 8], offset % 8 * 8,
                                           ptx_part_width(type, part, parameter));
    }
}

static const Expr *find_global(void *context, G_GNUC_UNUSED const Statement *statement,
                               const char *name, G_GNUC_UNUSED PtxSpace space,
                               G_GNUC_UNUSED bool is_accessed, unsigned *width)
{
    if (width && *width == 0)
        *width = 64;
    return call_global(context, name, 64);
}

static bool has_weak_load_before_cas(const Thread *thread, unsigned entry)
{
    const Instr *load = NULL;
    for (unsigned i = entry; i < thread->instructions->len; i++) {
        const Instr *instr = g_ptr_array_index(thread->instructions, i);
        if (instr->kind == INSTR_LOAD && tags_have(&instr->tags, "WEAK"))
            load = instr;
        if (load && instr->kind == INSTR_RMW && instr->condition &&
            expr_equal(load->address, instr->address))
            return true;
    }
    return false;
}

static void add_notes(const AsmFile *file, Call *call, const PtxRemarks *remarks, unsigned entry)
{
    const char *target = asm_file_directive(file, ".target");
    const char *number = target ? strstr(target, "sm_") : NULL;
    uint64_t generation = number ? g_ascii_strtoull(number + strlen("sm_"), NULL, 10) : 0;
    if (generation > 0 && generation < FIRST_MODELLED_GENERATION)
        call_note(call,
                  "the output is for sm_%u, but PTX's memory model covers sm_%d and later; it was "
                  "judged by that model all the same",
                  (unsigned)generation, FIRST_MODELLED_GENERATION);
    if (has_weak_load_before_cas(call->thread, entry))
        call_note(call, "a weak load makes the first guess for an atom.cas; it may race, which PTX "
                        "allows, and the verdict takes that into account");
    if (remarks->flushes_subnormals)
        call_note(call, "atom.add.f32 was judged as IEEE addition, but on global memory it flushes "
                        "subnormal numbers to zero");
}

static bool lift(const void *file, Call *call, GError **error)
{
    Thread *thread = call->thread;
    g_autoptr(AsmCode) code = asm_file_function(file, call->signature->name, error);
    Frame frame;
    if (!code || !ptx_read_frame(file, call->signature, thread->arena, &frame, error))
        return false;
    for (unsigned i = 0; i < frame.count; i++)
        make_words(thread, &frame.parameters[i]);
    pass_arguments(call, &frame);

    unsigned entry = thread->instructions->len;
    PtxHost host = {NULL, find_global, call, frame.parameters, frame.count};
    PtxRemarks remarks = {0};
    if (!ptx_decode(code, thread, &host, &remarks, error))
        return false;
    collect_results(call, &frame);
    call->starts_thread = call->ends_thread = frame.is_kernel;
    add_notes(file, call, &remarks, entry);
    return true;
}

static char *function_text(const void *file, const char *name)
{
    return asm_file_function_text(file, name);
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
    .spaces = spaces,
    .space_count = G_N_ELEMENTS(spaces),
    .open = open_output,
    .close = close_output,
    .lift = lift,
    .function_text = function_text,
    .reference = ptx_reference,
    .weakenings = ptx_weakenings,
    .litmus_header = "PTX",
    .list = ptx_list,
    .thread_heading = thread_heading,
};
