#include "lang/dialect.h"

#include "base/scanner.h"
#include "base/suggest.h"
#include "lang/aarch64/aarch64.h"
#include "lang/amdgpu/amdgpu.h"
#include "lang/annotations.h"
#include "lang/arm/arm.h"
#include "lang/c/c.h"
#include "lang/c/linux/linux.h"
#include "lang/lisa/hsa.h"
#include "lang/lisa/lisa.h"
#include "lang/llvm/llvm.h"
#include "lang/ppc/ppc.h"
#include "lang/ptx/ptx.h"
#include "lang/riscv/riscv.h"
#include "lang/vulkan/vulkan.h"
#include "lang/x86/x86.h"

#include <string.h>

/* clang-format off */
static const Dialect *const dialects[] = {
    &llvm_dialect,
    &c_dialect,
    &linux_dialect,
    &opencl_dialect,
    &lisa_dialect,
    &ptx_dialect,
    &amdgpu_dialect,
    &vulkan_dialect,
    &ppc_dialect,
    &riscv_dialect,
    &aarch64_dialect,
    &arm_dialect,
    &x86_dialect,
    &x86_64_dialect,
    NULL,
};
/* clang-format on */

/* By the word that opens a model's title. */
static const struct {
    const char *family;
    const SourceMapping *mapping;
} mappings[] = {{"PTX", &ptx_source_mapping}, {"HSA", &hsa_mapping}};

const Dialect *const *dialect_all(void)
{
    return dialects;
}

static bool is_ir(const Source *source)
{
    static const char *const openings[] = {
        ";", "@", "%", "!", "$", "define", "declare", "target", "source_filename", "attributes"};
    const char *start = source->text + strspn(source->text, " \t\n");
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++) {
        if (g_str_has_prefix(start, openings[i]))
            return true;
    }
    return ir_is_bitcode(source);
}

static const Dialect *dialect_with_header(const char *header)
{
    for (const Dialect *const *dialect = dialects; *dialect; dialect++) {
        const char *const *headers = (*dialect)->headers;
        if (header ? headers && g_strv_contains(headers, header) : !headers)
            return *dialect;
    }
    return NULL;
}

static void refuse_header(const char *header, Position position, GError **error)
{
    if (g_regex_match_simple("\\.(c|cc|cpp|cxx|cu|hip|cl)$", position.source->path, 0, 0)) {
        fail_at(
            error, ERROR_INPUT, position,
            "this is no litmus test. A whole program or a kernel is for 'fenceline verify' and "
            "'fenceline sweep --weakest'; to list the outcomes of source code, name its threads "
            "P0, P1 and so on, and compile it with 'clang -S -emit-llvm'");
        return;
    }
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const Dialect *const *dialect = dialects; *dialect; dialect++) {
        if ((*dialect)->headers && *dialect == dialect_with_header((*dialect)->headers[0]))
            g_ptr_array_add(known, (char *)(*dialect)->headers[0]);
    }
    g_ptr_array_add(known, NULL);
    g_autofree char *list = g_strjoinv(", ", (char **)known->pdata);
    g_autofree char *hint = suggest_nearest(header, (const char *const *)known->pdata);
    fail_at(error, ERROR_INPUT, position, "a test is LLVM IR, or starts with one of %s%s", list,
            hint);
}

const Dialect *dialect_of(const Source *source, GError **error)
{
    if (is_ir(source) && dialect_with_header(NULL))
        return dialect_with_header(NULL);
    if (!source_require_text(source, error))
        return NULL;
    g_autoptr(Arena) arena = arena_new();
    Scanner scanner = scanner_new(source, arena, COMMENT_C | COMMENT_ML, error);
    if (scanner_at_end(&scanner)) {
        fail_at(error, ERROR_INPUT, scanner_position(&scanner), "the file holds no test");
        return NULL;
    }
    Position position = scanner_position(&scanner);
    const char *header = scanner_accept_name(&scanner);
    const Dialect *dialect = dialect_with_header(header ? header : "");
    if (!dialect)
        refuse_header(header ? header : "", position, error);
    return dialect;
}

static const SourceMapping *mapping_of(const char *family)
{
    for (size_t i = 0; i < G_N_ELEMENTS(mappings); i++) {
        if (g_str_equal(family, mappings[i].family))
            return mappings[i].mapping;
    }
    return NULL;
}

/* Source code may hold a barrier that a model for that language has never heard of, and so may any
 * test that runs under `sc`. */
static bool check_barriers(const Dialect *dialect, const Program *program, const Model *model,
                           GError **error)
{
    for (unsigned i = 0; i < model->node_count; i++) {
        if (model->nodes[i]->kind == NODE_PRIMITIVE &&
            model->nodes[i]->primitive == PRIMITIVE_SYNCBAR)
            return true;
    }
    for (unsigned i = 0; i < program->threads->len; i++) {
        const GPtrArray *instructions = program_thread(program, i)->instructions;
        for (unsigned j = 0; j < instructions->len; j++) {
            const Instr *instr = instructions->pdata[j];
            bool is_source = instr->ordering != ORDER_NONE;
            if (instr->kind == INSTR_BARRIER && (is_source || model_builtin_text(model->name)))
                return fail_at(error, ERROR_INPUT, instr->position,
                               "the model '%s' gives no meaning to a barrier; use one of: %s",
                               model->name, is_source ? "llvm, opencl, ptx" : dialect->models[0]);
        }
    }
    return true;
}

bool dialect_pair(const Dialect *dialect, const Program *program, ModelLibrary *library,
                  const char *name, Pairing *pairing, GError **error)
{
    name = name ? name : dialect->models[0];
    if (model_builtin_text(name) && !g_strv_contains(dialect->models, name)) {
        g_autofree char *list = g_strjoinv(", ", (char **)dialect->models);
        return fail_in(error, ERROR_INPUT, program->source ? program->source->path : NULL,
                       "the model '%s' gives no meaning to %s; use one of: %s", name, dialect->name,
                       list);
    }
    const char *family = model_library_family(library, name, error);
    if (!family)
        return false;
    const SourceMapping *mapping = program->vocabulary == &source_vocabulary  ? mapping_of(family)
                                   : program->vocabulary == &linux_vocabulary ? &linux_mapping
                                                                              : NULL;
    const Vocabulary *vocabulary = mapping ? mapping->vocabulary : program->vocabulary;
    *pairing = (Pairing){model_library_get(library, name, vocabulary, error), mapping};
    return pairing->model && check_barriers(dialect, program, pairing->model, error) &&
           annotations_are_declared(program, pairing, error);
}
