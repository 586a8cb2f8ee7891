/* function.c: one run of a compiled function, with its calls inlined. */
#include "lang/llvm/library.h"
#include "lang/ptx/convention.h"
#include "lang/ptx/ptx.h"

#include <string.h>

enum { MAX_INLINED_CALLS = 100 };

typedef struct {
    const AsmFile *file;
    Call *call;
    PtxRemarks remarks;
    unsigned inlined_calls;
} Lifter;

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
            ptx_set_parameter_bits(call->thread, (Position){0}, parameter, offset, value);
        }
    }
}

static void collect_results(Call *call, const Frame *frame)
{
    const PassedType *type = &call->signature->result;
    for (unsigned part = 0; part < type->part_count; part++) {
        const PtxParameter *parameter = &frame->parameters[frame->count - 1];
        unsigned offset = ptx_part_offset(type, part);
        call->results[part] =
            ptx_parameter_bits(parameter, offset, ptx_part_width(type, part, parameter));
    }
}

static const Expr *find_global(void *context, G_GNUC_UNUSED const Statement *statement,
                               const char *name, G_GNUC_UNUSED PtxSpace space,
                               G_GNUC_UNUSED bool is_accessed, unsigned *width)
{
    if (width && *width == 0)
        *width = 64;
    /* LLVM spells a dot so. */
    g_autoptr(GString) dotted = g_string_new(name);
    g_string_replace(dotted, "_$_", ".", 0);
    const Call *call = ((Lifter *)context)->call;
    return call_global(call, call_global(call, name, 64) ? name : dotted->str, 64);
}

static const Expr *allocate(void *context, Statement *statement, unsigned bytes)
{
    const Expr *top = call_stack(((Lifter *)context)->call, 64, statement->operands.error);
    return top ? expr_constant_like(top, (top->value - bytes) & ~UINT64_C(15)) : NULL;
}

static void inline_call(void *context, Statement *statement, const char *name,
                        const PtxParameter *parameters, unsigned count);

static bool run_body(Lifter *lifter, const AsmCode *code, const Frame *frame, GError **error)
{
    PtxHost host = {NULL,         find_global, lifter,      frame->parameters,
                    frame->count, allocate,    inline_call, .is_compiled = true};
    return ptx_decode(code, lifter->call->thread, &host, &lifter->remarks, error);
}

/* False if the function is not libatomic's, or is called with other parameters. */
static bool call_library(Call *call, Statement *statement, const char *name,
                         const PtxParameter *parameters, unsigned count)
{
    Thread *thread = statement->thread;
    Signature signature;
    if (!library_signature(name, 64, false, thread->arena, &signature) ||
        count != signature.parameter_count + signature.result.part_count)
        return false;
    const Expr **arguments = ARENA_NEW(thread->arena, const Expr *, count);
    for (unsigned i = 0; i < count; i++) {
        const PassedType *type =
            i < signature.parameter_count ? &signature.parameters[i] : &signature.result;
        if (8 * parameters[i].bytes < type->parts[0].width)
            return false;
        arguments[i] = ptx_parameter_bits(&parameters[i], 0, type->parts[0].width);
    }
    Label other_size = thread_new_label(thread);
    Label done = thread_new_label(thread);
    const Expr *result = library_call(call, statement->position, &signature, arguments, other_size);
    if (result)
        ptx_set_parameter_bits(
            thread, statement->position, &parameters[count - 1], 0,
            expr_resize(result, MIN(8 * parameters[count - 1].bytes, MAX_WIDTH)));
    emit_branch(thread, statement->position, NULL, done);
    emit_label(thread, other_size);
    call_unsupported_if(call, statement->position, NULL,
                        "libatomic is given a size that is not modelled");
    emit_label(thread, done);
    return true;
}

static void inline_call(void *context, Statement *statement, const char *name,
                        const PtxParameter *parameters, unsigned count)
{
    Lifter *lifter = context;
    GError **error = statement->operands.error;
    if (!asm_file_has_function(lifter->file, name) &&
        call_library(lifter->call, statement, name, parameters, count))
        return;
    if (!asm_file_has_function(lifter->file, name))
        asm_unsupported(statement, "the output does not define the function '%s'", name);
    else if (++lifter->inlined_calls > MAX_INLINED_CALLS)
        asm_unsupported(statement, "the function is recursive, or makes more than %d calls",
                        MAX_INLINED_CALLS);
    g_autoptr(AsmCode) code = *error ? NULL : asm_file_function(lifter->file, name, error);
    Frame frame;
    if (code && ptx_bind_frame(lifter->file, statement, name, parameters, count, &frame))
        run_body(lifter, code, &frame, error);
}

/* 0 if the output does not say. */
static uint64_t generation_of(const AsmFile *file)
{
    const char *target = asm_file_directive(file, ".target");
    return target && g_str_has_prefix(target, "sm_")
               ? g_ascii_strtoull(target + strlen("sm_"), NULL, 10)
               : 0;
}

static void add_notes(uint64_t generation, Call *call, const PtxRemarks *remarks)
{
    if (generation > 0 && generation < FIRST_MODELLED_GENERATION)
        call_note(call,
                  "the output is for sm_%u, but PTX's memory model covers sm_%d and later; it was "
                  "judged by that model all the same",
                  (unsigned)generation, FIRST_MODELLED_GENERATION);
    /* A kernel's pointers come from the host, and so point to global memory. */
    if (remarks->narrows_pointer && !call->starts_thread)
        call_note(call, "cvta.to converts a generic pointer to one state space; the verdict holds "
                        "only for callers that pass a pointer into that space");
    if (remarks->flushes_subnormals)
        call_note(call, "atom.add.f32 was judged as IEEE addition, but on global memory it flushes "
                        "subnormal numbers to zero");
}

bool ptx_lift(const void *file, Call *call, GError **error)
{
    Thread *thread = call->thread;
    const char *name = call->signature->name;
    g_autoptr(AsmCode) code = asm_file_function(file, name, error);
    Frame frame;
    if (!code || !ptx_read_frame(file, call->signature, thread->arena, &frame, error))
        return false;
    for (unsigned i = 0; i < frame.count; i++)
        ptx_make_words(thread, &frame.parameters[i]);
    pass_arguments(call, &frame);

    Lifter lifter = {file, call};
    if (!run_body(&lifter, code, &frame, error))
        return false;
    uint64_t generation = generation_of(file);
    if (generation > 0 && generation < lifter.remarks.least_generation)
        return fail_in(error, ERROR_UNSUPPORTED, NULL,
                       "the output is for sm_%u, and has a qualifier that needs sm_%u",
                       (unsigned)generation, lifter.remarks.least_generation);
    collect_results(call, &frame);
    call->starts_thread = call->ends_thread = frame.is_kernel;
    add_notes(generation, call, &lifter.remarks);
    return true;
}
