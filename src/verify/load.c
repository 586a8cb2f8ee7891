#include "verify/load.h"

#include "base/embedded.h"
#include "gate/driver/c_source.h"
#include "lang/llvm/bytecode/compile.h"
#include "verify/device_source.h"
#include "verify/linking.h"

#include <string.h>

extern const EmbeddedFile runtime_embedded_files[];

enum { CLANG_SECONDS = 600 };

ProgramLanguage program_language(const char *path)
{
    static const char *const cxx[] = {".cpp", ".cc", ".cxx", ".c++", ".C", ".ii", NULL};
    const char *extension = strrchr(path, '.');
    if (!extension)
        return PROGRAM_UNKNOWN;
    static const char *const of_kernels[] = {".cu", ".hip", ".cl", ".ptx"};
    for (size_t i = 0; i < G_N_ELEMENTS(of_kernels); i++) {
        if (g_str_equal(extension, of_kernels[i]))
            return (ProgramLanguage)(PROGRAM_CUDA + i);
    }
    if (g_str_equal(extension, ".c") || g_str_equal(extension, ".i"))
        return PROGRAM_C;
    if (g_str_equal(extension, ".ll") || g_str_equal(extension, ".bc"))
        return PROGRAM_IR;
    return g_strv_contains(cxx, extension) ? PROGRAM_CXX : PROGRAM_UNKNOWN;
}

static void add_common_flags(GStrvBuilder *builder)
{
    /* Only above -O0 does clang emit the bodies of what libstdc++ instantiates, such as string. */
    g_strv_builder_add_many(builder, "-O1", "-g", "-U_FORTIFY_SOURCE", NULL);
}

static Source *run_clang(const LoadOptions *options, const char *path, GStrvBuilder *builder,
                         GError **error)
{
    /* No pass may run, whatever -O the user gives: one would remove races. */
    g_strv_builder_add_many(builder, "-Xclang", "-disable-llvm-passes", NULL);
    /* The flags of a build may hold a -Werror that was meant for another compiler's warnings. */
    g_strv_builder_add_many(builder, "-Wno-everything", "-Wno-error", WARN_OF_INVALID_ORDERINGS,
                            NULL);
    g_auto(GStrv) flags = g_strv_builder_end(builder);
    return clang_emit_ir(&(ClangJob){options->clang ? options->clang : default_clang(),
                                     (const char *const *)flags, path,
                                     .timeout_seconds = CLANG_SECONDS},
                         error);
}

static Source *compile_source(const char *path, const LoadOptions *options, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    add_common_flags(builder);
    g_strv_builder_add(builder, SYNC_TEST_AND_SET_AS_ACQUIRE);
    if (program_language(path) == PROGRAM_CXX)
        g_strv_builder_add_many(builder, "-std=gnu++20", "-fno-standalone-debug", NULL);
    if (options->clang_flags)
        g_strv_builder_addv(builder, (const char **)options->clang_flags);
    return run_clang(options, path, builder, error);
}

/* Under --grid, a file of C++ is HIP, as it is for hipcc. */
static Source *compile_kernel(const char *path, const LoadOptions *options, GError **error)
{
    ProgramLanguage language = program_language(path);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    add_common_flags(builder);
    g_autoptr(DeviceHeaders) headers =
        device_headers_new(language == PROGRAM_CUDA     ? KERNEL_CUDA
                           : language == PROGRAM_OPENCL ? KERNEL_OPENCL
                                                        : KERNEL_HIP,
                           builder, error);
    if (!headers)
        return NULL;
    if (options->clang_flags)
        g_strv_builder_addv(builder, (const char **)options->clang_flags);
    g_autoptr(GError) cause = NULL;
    Source *ir = run_clang(options, path, builder, &cause);
    if (!ir)
        g_set_error(
            error, cause->domain, cause->code,
            "%s\nFenceline has its own headers for the device, with little of a vendor's API. Put "
            "host code that needs more inside #ifndef __FENCELINE__.",
            cause->message);
    return ir;
}

static const IrModule *load_library(void *library, GError **error)
{
    g_autoptr(Source) ir =
        source_from_text("Fenceline's C library", runtime_embedded_files[0].text);
    return *(IrModule **)library = ir_module_read(ir, NULL, error);
}

static Source *read_program(const char *path, const LoadOptions *options, GError **error)
{
    g_autoptr(Source) source = source_read(path, error);
    if (!source)
        return NULL;
    ProgramLanguage language = program_language(path);
    const char *refusal =
        g_str_has_suffix(path, ".litmus") ? "a litmus test is for 'fenceline check'"
        : language == PROGRAM_UNKNOWN
            ? "a program is C (.c), C++ (.cpp, .cc, .cxx), CUDA (.cu), HIP (.hip), OpenCL C "
              "(.cl), PTX (.ptx) or LLVM IR (.ll, .bc)"
        : options->request && language == PROGRAM_C
            ? "a program in C has no kernel, so it takes no --grid"
        : !options->request && language >= PROGRAM_CUDA
            ? "a kernel needs a grid, such as --grid 2x32"
        : options->linked && language == PROGRAM_PTX ? "PTX cannot be linked"
                                                     : NULL;
    if (refusal)
        fail_in(error, ERROR_INPUT, path, "%s", refusal);
    return refusal ? NULL : g_steal_pointer(&source);
}

/* IR for a file of source, and otherwise the file itself. */
static Source *translate(const char *path, const LoadOptions *options, GError **error)
{
    g_autoptr(Source) source = read_program(path, options, error);
    ProgramLanguage language = program_language(path);
    if (!source || language == PROGRAM_IR || language == PROGRAM_PTX)
        return g_steal_pointer(&source);
    return (options->request ? compile_kernel : compile_source)(path, options, error);
}

static Source *translate_all(const char *path, const LoadOptions *options, GError **error)
{
    if (!options->linked)
        return translate(path, options, error);
    g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func((GDestroyNotify)source_unref);
    const char *const *next = options->linked;
    for (const char *file = path; file; file = *next++) {
        Source *ir = translate(file, options, error);
        if (!ir)
            return NULL;
        g_ptr_array_add(modules, ir);
    }
    return link_modules(modules, path, CLANG_SECONDS, error);
}

Bytecode *program_load(const char *path, const LoadOptions *options, GError **error)
{
    g_autoptr(Source) text = translate_all(path, options, error);
    if (text && program_language(path) == PROGRAM_PTX)
        return ptx_compile_kernel(text, options->request, error);
    g_autoptr(IrModule) module =
        text ? ir_module_read(text, &(IrOptions){.keeps_debug_info = true}, error) : NULL;
    if (!module)
        return NULL;
    g_autoptr(IrModule) library = NULL;
    return ir_compile_program(module, path, options->request, load_library, &library, error);
}
