/* From one input file to its cases: what it means, which functions count, and what they became. */
#include "gate/driver/batch.h"
#include "gate/driver/c_source.h"
#include "gate/driver/command.h"
#include "lang/llvm/debug_info.h"
#include "lang/llvm/linkage.h"
#include "lang/llvm/promise.h"

static bool is_c_family(Language language)
{
    return language == LANGUAGE_C || language == LANGUAGE_CXX;
}

/* A compiler inlines static and inline functions at will, and they are judged within their
 * callers. One whose address is taken may have no caller in sight. */
static const char *reason_to_skip(const Batch *batch, const IrFunction *function)
{
    if (batch->options->is_library)
        return ir_is_wrapper(batch->module, function) ? NULL : "not an atomics wrapper";
    if (batch->input->language == LANGUAGE_IR && !batch->options->skips_plain_functions)
        return NULL;
    bool is_judged_in_callers = (function->is_internal || function->is_inline) &&
                                !(function->is_address_taken && function->has_atomics);
    bool is_specified = batch->specification &&
                        ir_module_find_function(batch->specification, function->signature.name);
    return is_judged_in_callers                    ? "static or inline"
           : function->has_atomics || is_specified ? NULL
                                                   : "no atomics";
}

static bool is_selected(Selector *selector, const char *name, const char *demangled)
{
    bool keeps_demangled = demangled && selector_keeps(selector, demangled);
    return selector_keeps(selector, name) || keeps_demangled;
}

static void select_functions(Batch *batch, const IrModule *module, Selector *selector)
{
    g_array_set_size(batch->cases, 0);
    g_ptr_array_set_size(batch->skipped, 0);
    /* IR that is compiled here may be cut into functions, and then loses its aliases. */
    bool keeps_aliases = !batch->options->is_library &&
                         !(batch->input->language == LANGUAGE_IR && batch->input->compiler);
    unsigned count = ir_module_function_count(module);
    const GPtrArray *aliases = ir_module_aliases(module);
    for (unsigned i = 0; i < count + (keeps_aliases ? aliases->len : 0); i++) {
        const IrFunction *function =
            i < count ? ir_module_function(module, i) : aliases->pdata[i - count];
        const char *name = function->signature.name;
        g_autofree char *demangled = ir_demangled(name);
        if (!is_selected(selector, name, demangled))
            continue;
        const char *reason = module == batch->module ? reason_to_skip(batch, function) : NULL;
        if (module == batch->specification && (function->is_internal || function->is_inline))
            continue;
        if (!reason)
            batch_add_case(batch, module, function)->subject.is_from_c =
                is_c_family(batch->input->language);
        /* The headers of C++ bring inline functions by the hundred. */
        else if (!function->is_inline || batch->options->only)
            g_ptr_array_add(batch->skipped,
                            (char *)arena_printf(batch->arena, "%s (%s)",
                                                 demangled ? demangled : name, reason));
    }
}

static Source *read_c(const Batch *batch, const char *path, const char *name, Language language,
                      GError **error)
{
    const Tool *compiler = batch->input->compiler;
    ClangJob job = {.clang = batch->options->clang,
                    .path = path,
                    .directory = compiler ? compiler->directory : NULL,
                    .name = name,
                    .timeout_seconds = batch->options->timeout_seconds};
    const char *triple = batch->target_options.triple;
    return c_source_ir(job, language == LANGUAGE_CXX,
                       triple || !batch->target ? triple : batch->target->triple, compiler, error);
}

/* It is compiled with the input's options, so that both see the same types. */
static bool read_specification(Batch *batch, GError **error)
{
    const char *name = batch->options->specification_path;
    if (!name)
        return true;
    Language language = language_of(name);
    const Tool *compiler = batch->input->compiler;
    g_autofree char *path =
        compiler && compiler->directory ? g_canonicalize_filename(name, NULL) : g_strdup(name);
    g_autoptr(Source) text = source_read(name, error);
    g_autoptr(Source) compiled =
        text && is_c_family(language) ? read_c(batch, path, name, language, error) : NULL;
    const Source *source = is_c_family(language) ? compiled : text;
    ir_module_free(batch->specification);
    batch->specification = source ? batch_read_module(batch, source, error) : NULL;
    return batch->specification != NULL;
}

static bool read_functions(Batch *batch, const Source *source, Selector *selector, GError **error)
{
    ir_module_free(batch->module);
    batch->module = batch_read_module(batch, source, error);
    if (!batch->module || !read_specification(batch, error))
        return false;
    select_functions(batch, batch->module, selector);
    return true;
}

/* A target that the user named stands whatever the input says. */
static bool settle_target(Batch *batch, const IrModule *module, GError **error)
{
    if (batch->options->target)
        return true;
    const Target *found =
        batch_detect_target(batch, ir_module_triple(module), batch->target ? NULL : error);
    if (batch->target && found && found != batch->target)
        return fail_in(error, ERROR_INPUT, batch->input->name,
                       "it is compiled for %s, and an earlier file for %s; a run has one target",
                       found->name, batch->target->name);
    batch->target = batch->target ? batch->target : found;
    return batch->target != NULL;
}

/* LLVM's own tests name their target only in their RUN lines, and llc would then compile them for
 * the host. Returns NULL if nothing is amiss. The lines keep their numbers. */
static Source *with_named_triple(const Batch *batch, const Source *source)
{
    const Target *target = batch->options->target;
    const Tool *compiler = batch->input->compiler;
    if (!target || !target->triple || !*target->triple || !compiler || command_triple(compiler) ||
        command_architecture(compiler) || *ir_module_triple(batch->module) || ir_is_bitcode(source))
        return NULL;
    g_autofree char *text =
        g_strdup_printf("target triple = \"%s\" %s", target->triple, source->text);
    return source_from_text(source->path, text);
}

static bool plan_ir(Batch *batch, Selector *selector, GError **error)
{
    g_autoptr(Source) source = source_read(batch->input->path, error);
    if (!source || !read_functions(batch, source, selector, error))
        return false;
    if (batch->cases->len == 0)
        return true;
    Source *completed = with_named_triple(batch, source);
    if (completed) {
        source_unref(source);
        source = completed;
        if (!read_functions(batch, source, selector, error))
            return false;
    }
    bool had_target = batch->target != NULL;
    if (!(batch->input->compiler ? batch_compile(batch, batch->options->only ? NULL : source, error)
                                 : batch_lower_whole(batch, NULL, error)) ||
        !settle_target(batch, batch->module, error))
        return false;
    /* The widths of pointers were not known at the first reading. */
    return had_target || !batch->target->data_layout ||
           read_functions(batch, source, selector, error);
}

static bool plan_library(Batch *batch, Selector *selector, GError **error)
{
    g_auto(Compiled) library = {source_read(batch->input->path, error)};
    if (!library.output || !read_functions(batch, library.output, selector, error))
        return false;
    unsigned count = batch->cases->len;
    if (count == 0)
        return true;
    g_autofree const IrFunction **wrappers = g_new(const IrFunction *, count);
    for (unsigned i = 0; i < count; i++)
        wrappers[i] = g_array_index(batch->cases, Case, i).subject.function;
    g_autoptr(Source) promises = ir_promises(batch->module, wrappers, count);
    ir_module_free(batch->module);
    batch->module = batch_read_module(batch, promises, error);
    g_array_set_size(batch->cases, 0);
    for (unsigned i = 0; batch->module && i < count; i++)
        batch_add_case(batch, batch->module, ir_module_function(batch->module, i));
    return batch->module && batch_take_output(batch, &library, error);
}

/* GCC and clang both answer this. The caller frees the result, which may be NULL. */
static char *ask_for_triple(const Batch *batch)
{
    if (!batch->input->compiler)
        return NULL;
    g_autoptr(Tool) asker = tool_with_options(batch->input->compiler,
                                              (const char *const[]){"-dumpmachine", NULL}, NULL);
    ToolJob job = {.path = batch->input->path,
                   .output_name = "the compiler's answer",
                   .timeout_seconds = batch->options->timeout_seconds};
    g_autoptr(ToolRun) run = tool_run(asker, &job, NULL);
    return run && run->output ? g_strstrip(g_strdup(run->output->text)) : NULL;
}

/* Clang must know the target, which only the output or the compiler may tell. */
static bool lower_to_find_target(Batch *batch, GError **error)
{
    if (batch->target)
        return true;
    if (!batch_lower_whole(batch, NULL, error))
        return false;
    batch->target = batch_detect_target(batch, NULL, NULL);
    g_autofree char *triple = batch->target ? NULL : ask_for_triple(batch);
    if (triple)
        batch->target = batch_detect_target(batch, triple, NULL);
    return true;
}

/* C cannot be cut into functions, so a compiler that fails refuses them all. Most files of a
 * project have no atomics, and those are not compiled. */
static bool plan_c(Batch *batch, Selector *selector, GError **error)
{
    const GateInput *input = batch->input;
    g_autoptr(Source) exists = source_read(input->name, error);
    if (!exists || !lower_to_find_target(batch, error))
        return false;
    g_autoptr(Source) source = read_c(batch, input->path, input->name, input->language, error);
    if (!source || !read_functions(batch, source, selector, error))
        return false;
    if (!batch->compiled && batch->cases->len == 0)
        return true;
    return (batch->compiled || batch_lower_whole(batch, NULL, error)) &&
           settle_target(batch, batch->module, error);
}

/* Both come from one run of rustc, so the IR is what its back end was given. */
static bool plan_rust(Batch *batch, Selector *selector, GError **error)
{
    const GateInput *input = batch->input;
    if (!input->compiler)
        return fail_in(error, ERROR_INPUT, input->name,
                       "Rust needs --cc rustc; or give the two files that --emit=llvm-ir,asm "
                       "writes, as in --lowered lib.s lib.ll");
    g_autoptr(Source) exists = source_read(input->name, error);
    bool has_crate_type = false;
    for (char **word = input->compiler->words; *word; word++)
        has_crate_type |= g_str_has_prefix(*word, "--crate-type");
    const char *const options[] = {"--emit=asm={out},llvm-ir={out}.ll", "-Ccodegen-units=1",
                                   has_crate_type ? NULL : "--crate-type=lib", NULL};
    g_autoptr(Tool) rustc = tool_with_options(input->compiler, options, NULL);
    g_autofree char *ir_name = g_strconcat(input->name, ".ll", NULL);
    ToolJob job = {.path = input->path,
                   .output_suffix = ".s",
                   .output_name = "output.s",
                   .timeout_seconds = batch->options->timeout_seconds,
                   .companion_suffix = ".ll",
                   .companion_name = ir_name};
    g_autoptr(ToolRun) run = exists ? tool_run(rustc, &job, error) : NULL;
    if (!run)
        return false;
    if (!run->output)
        return fail_in(error, ERROR_INPUT, input->name, "%s %s%s%s", rustc->words[0], run->ending,
                       *run->printed ? "\n" : "", g_strchomp(run->printed));
    return read_functions(batch, run->companion, selector, error) &&
           batch_take_output(batch, &(Compiled){run->output}, error) &&
           settle_target(batch, batch->module, error);
}

static bool plan_machine_code(Batch *batch, Selector *selector, GError **error)
{
    const GateInput *input = batch->input;
    if (!batch->options->specification_path)
        return fail_in(error, ERROR_INPUT, input->name,
                       "say what it should mean: give --spec FILE, or give it to --lowered and "
                       "name the file that it was compiled from");
    if (!input->compiler && !input->lowered_path && g_str_has_suffix(input->name, ".S"))
        return fail_in(error, ERROR_INPUT, input->name,
                       "it needs the preprocessor: give --cc 'cc -E -P' or --cc 'cc -c'");
    if (!lower_to_find_target(batch, error) ||
        (!batch->compiled && !batch_lower_whole(batch, NULL, error)) ||
        !read_specification(batch, error) || !settle_target(batch, batch->specification, error))
        return false;
    select_functions(batch, batch->specification, selector);
    return true;
}

static bool types_agree(const PassedType *left, const PassedType *right)
{
    bool agree = left->part_count == right->part_count;
    for (unsigned i = 0; agree && i < left->part_count; i++)
        agree = left->parts[i].width == right->parts[i].width &&
                (left->parts[i].kind == SCALAR_FLOAT) == (right->parts[i].kind == SCALAR_FLOAT);
    return agree;
}

static bool signatures_agree(const Signature *left, const Signature *right)
{
    bool agree = left->parameter_count == right->parameter_count &&
                 types_agree(&left->result, &right->result);
    for (unsigned i = 0; agree && i < left->parameter_count; i++)
        agree = types_agree(&left->parameters[i], &right->parameters[i]);
    return agree;
}

static void apply_specification(Batch *batch, Case *item)
{
    const IrFunction *own = item->subject.function;
    const IrFunction *namesake = ir_module_find_function(batch->specification, own->signature.name);
    if (!namesake)
        return;
    if (!own->unsupported && !namesake->unsupported &&
        !signatures_agree(&own->signature, &namesake->signature))
        item->obstacle = "its parameters or its result differ from those of its specification";
    item->subject.module = batch->specification;
    item->subject.function = namesake;
    item->subject.is_from_c = is_c_family(language_of(batch->options->specification_path));
    item->is_specified = true;
}

static bool lowered_defines(const Lowered *lowered, const char *name)
{
    g_autofree char *text = lowered->target->function_text(lowered->file, name);
    return text != NULL;
}

/* A compiler may drop a function that is not external, C++ need not have each form of a
 * constructor, and one file of assembly among several need not hold all that is specified. */
static void drop_absent_functions(Batch *batch)
{
    Language language = batch->input->language;
    if (language == LANGUAGE_MACHINE && batch->options->inputs->len == 1)
        return;
    for (unsigned i = 0; i < batch->cases->len; i++) {
        const Case *item = &g_array_index(batch->cases, Case, i);
        const IrFunction *function = item->subject.function;
        const Lowered *lowered = item->subject.lowered;
        bool is_optional =
            language == LANGUAGE_MACHINE || function->is_alias ||
            (is_c_family(language) && (function->is_internal || function->is_inline));
        const char *name = function->signature.name;
        if (!is_optional || !lowered || lowered_defines(lowered, name))
            continue;
        if (language != LANGUAGE_MACHINE)
            g_ptr_array_add(batch->skipped,
                            (char *)arena_printf(batch->arena, "%s (not in the output)",
                                                 item->demangled ? item->demangled : name));
        g_array_remove_index(batch->cases, i--);
    }
}

/* Each compiler has a runtime of its own for OpenMP, whose calls say nothing of another's. */
static void check_openmp(Case *item)
{
    static const char clangs_runtime[] = "__kmpc_";
    const Subject *subject = &item->subject;
    if (!subject->is_from_c || !subject->lowered ||
        !ir_function_callee_with_prefix(subject->module, subject->function->signature.name,
                                        clangs_runtime))
        return;
    if (!strstr(subject->lowered->source->text, clangs_runtime))
        item->obstacle = "it uses more of OpenMP than relaxed atomics, and that can be judged only "
                         "as clang compiles it";
}

bool batch_plan_file(Batch *batch, Selector *selector, GError **error)
{
    static bool (*const planners[])(Batch *, Selector *,
                                    GError **) = {[LANGUAGE_IR] = plan_ir,
                                                  [LANGUAGE_C] = plan_c,
                                                  [LANGUAGE_CXX] = plan_c,
                                                  [LANGUAGE_RUST] = plan_rust,
                                                  [LANGUAGE_MACHINE] = plan_machine_code};
    if (!(batch->options->is_library ? plan_library
                                     : planners[batch->input->language])(batch, selector, error) ||
        !batch_pair(batch, error))
        return false;
    drop_absent_functions(batch);
    for (unsigned i = 0; i < batch->cases->len; i++)
        check_openmp(&g_array_index(batch->cases, Case, i));
    for (unsigned i = 0; batch->specification && i < batch->cases->len; i++)
        apply_specification(batch, &g_array_index(batch->cases, Case, i));
    if (batch->cases->len == 0) {
        g_clear_pointer(&batch->module, ir_module_free);
        g_hash_table_remove_all(batch->rejections);
        g_hash_table_remove_all(batch->opened);
        g_clear_pointer(&batch->compiled, g_array_unref);
    }
    return true;
}
