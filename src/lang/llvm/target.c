/* The target "ir": the output is IR again, and is judged under the source's own model. */
#include "lang/llvm/llvm.h"

static void *open_module(const Target *target, const TargetOptions *options, const Source *output,
                         GError **error)
{
    (void)target;
    return ir_module_read(output, &options->ir, error);
}

static void close_module(void *file)
{
    ir_module_free(file);
}

/* Pointers may differ in width, since a pass supplies the data layout that its input lacks. */
static bool passes_alike(const PassedType *left, const PassedType *right)
{
    for (unsigned i = 0; i < MIN(left->part_count, right->part_count); i++) {
        ScalarType one = left->parts[i];
        ScalarType other = right->parts[i];
        if (one.kind != other.kind || (one.kind != SCALAR_POINTER && one.width != other.width))
            return false;
    }
    return left->part_count == right->part_count;
}

static bool is_called_alike(const Signature *left, const Signature *right)
{
    for (unsigned i = 0; i < MIN(left->parameter_count, right->parameter_count); i++) {
        if (!passes_alike(&left->parameters[i], &right->parameters[i]))
            return false;
    }
    return left->parameter_count == right->parameter_count &&
           passes_alike(&left->result, &right->result);
}

/* Whether a value that is passed as `given` says has all the bits that `wanted` says. */
static bool supplies(const PassedType *given, const PassedType *wanted)
{
    return given->is_signext >= wanted->is_signext && given->is_zeroext >= wanted->is_zeroext &&
           given->is_inreg == wanted->is_inreg && given->is_sret == wanted->is_sret &&
           given->is_byval == wanted->is_byval;
}

static bool extends_alike(const Signature *source, const Signature *output)
{
    bool are_alike = source->convention == output->convention &&
                     source->is_fastcc == output->is_fastcc &&
                     supplies(&output->result, &source->result);
    for (unsigned i = 0; i < source->parameter_count; i++)
        are_alike &= supplies(&source->parameters[i], &output->parameters[i]);
    return are_alike;
}

static bool lift(const void *file, Call *call, GError **error)
{
    const Signature *signature = call->signature;
    const IrFunction *function = ir_module_find_function(file, signature->name);
    if (!function)
        return fail_in(error, ERROR_INPUT, ir_module_source(file)->path, "it does not define @%s",
                       signature->name);
    if (!function->unsupported && !is_called_alike(signature, &function->signature))
        return fail_at(error, ERROR_UNSUPPORTED, function->position,
                       "the type of @%s is not the one that it has in the source", signature->name);
    if (!function->unsupported && !extends_alike(signature, &function->signature))
        return fail_at(error, ERROR_UNSUPPORTED, function->position,
                       "@%s differs from the source's in signext, zeroext, inreg, sret, byval or "
                       "its calling convention, so its callers would see other bits",
                       signature->name);
    if (!ir_import(file, function, call, error))
        return false;
    for (unsigned i = 0; i < signature->result.part_count; i++)
        call->results[i] = expr_resize(call->results[i], signature->result.parts[i].width);
    return true;
}

static char *function_text(const void *file, const char *name)
{
    const IrFunction *function = ir_module_find_function(file, name);
    return function ? g_strdup(function->text) : NULL;
}

static const IrModule *module_of(const void *file)
{
    return file;
}

static bool recognises(const Target *target, const Source *output)
{
    (void)target;
    return ir_is_bitcode(output) ||
           g_regex_match_simple("^define .*@", output->text, G_REGEX_MULTILINE, 0);
}

static const AddressSpace spaces[] = {
    {0, 64, {[MEMORY_GLOBAL] = true, [MEMORY_LOCAL] = true}},
    {1, 64, {[MEMORY_GLOBAL] = true}},
    {3, 64, {[MEMORY_LOCAL] = true}},
};

/* Only the threads of one workgroup can reach local memory. */
#define LOCAL_ACCESS " local$"

static const Weakening weakenings[] = {
    {" (acquire|release|acq_rel|seq_cst), align", " monotonic, align", NULL},
    {"(load.*) seq_cst,", "\\1 acquire,", NULL},
    {"(store.*) seq_cst,", "\\1 release,", NULL},
    {"(fence.*|xchg.*) acq_rel", "\\1 acquire", NULL},
    {"(fence.*|xchg.*) acq_rel", "\\1 release", NULL},
    {"(fence.*) seq_cst", "\\1 acq_rel", NULL},
    {"^ *fence.*$", "", NULL},
    {"\"agent\"", "\"workgroup\"", LOCAL_ACCESS},
    {"\"workgroup\"", "\"wavefront\"", NULL},
    {0},
};

const Target ir_target = {
    .name = "ir",
    .triple = "",
    .recognises = recognises,
    .suffix = ".ll",
    .has_signal_handlers = true,
    .model = "llvm",
    .vocabulary = &source_vocabulary,
    .scopes = {[SCOPE_SINGLETHREAD] = "singlethread",
               [SCOPE_WAVEFRONT] = "wavefront",
               [SCOPE_WORKGROUP] = "workgroup",
               [SCOPE_AGENT] = "agent",
               [SCOPE_SYSTEM] = ""},
    .spaces = spaces,
    .space_count = G_N_ELEMENTS(spaces),
    .object_tags = {[MEMORY_GLOBAL] = "GLOBAL", [MEMORY_LOCAL] = "LOCAL"},
    .open = open_module,
    .close = close_module,
    .lift = lift,
    .function_text = function_text,
    .weakenings = weakenings,
    .module = module_of,
};
