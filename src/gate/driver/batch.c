#include "gate/driver/batch.h"

#include "gate/driver/command.h"
#include "gate/driver/features.h"
#include "gate/driver/object/object.h"
#include "lang/llvm/debug_info.h"

#include <string.h>

Batch *batch_new(const WorkloadOptions *options, const GateInput *input, const Target *target)
{
    Batch *batch = g_new(Batch, 1);
    *batch = (Batch){
        options,
        input,
        target,
        options->target_options,
        arena_new(),
        .cases = g_array_new(false, true, sizeof(Case)),
        .skipped = g_ptr_array_new(),
        .opened = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)lowered_free),
        .rejections = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
        .narrowed = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)ir_module_free),
    };
    TargetOptions *told = &batch->target_options;
    told->triple = command_triple(input->compiler);
    told->abi = told->abi ? told->abi : command_abi(input->compiler);
    features_add_commanded(told, input->compiler);
    return batch;
}

void batch_free(Batch *batch)
{
    g_hash_table_unref(batch->opened);
    g_hash_table_unref(batch->rejections);
    g_hash_table_unref(batch->narrowed);
    g_clear_pointer(&batch->compiled, g_array_unref);
    g_array_unref(batch->cases);
    g_ptr_array_unref(batch->skipped);
    ir_module_free(batch->module);
    ir_module_free(batch->specification);
    arena_free(batch->arena);
    g_clear_error(&batch->error);
    g_free(batch);
}

IrModule *batch_read_module(const Batch *batch, const Source *source, GError **error)
{
    IrOptions options = batch->target_options.ir;
    options.data_layout = batch->target ? batch->target->data_layout : NULL;
    return ir_module_read(source, &options, error);
}

Case *batch_add_case(Batch *batch, const IrModule *module, const IrFunction *function)
{
    g_autofree char *demangled = ir_demangled(function->signature.name);
    Case item = {
        .subject = {module, function},
        .input = batch->input,
        .demangled = demangled ? arena_strdup(batch->arena, demangled) : NULL,
    };
    g_array_append_val(batch->cases, item);
    return &g_array_index(batch->cases, Case, batch->cases->len - 1);
}

static const char *output_suffix(const Batch *batch)
{
    return batch->target ? batch->target->suffix : ".s";
}

static bool disassemble_outputs(Batch *batch, GError **error)
{
    Compiled *compiled = (Compiled *)batch->compiled->data;
    for (unsigned i = 0; i < batch->compiled->len; i++) {
        if (!compiled[i].output || !is_object_file(compiled[i].output))
            continue;
        g_autoptr(Source) object = source_ref(compiled[i].output);
        ObjectFacts facts;
        g_autoptr(Source) text =
            object_disassemble(object, batch->options->timeout_seconds, &facts, error);
        if (!text)
            return false;
        batch->object_triple = facts.triple;
        if (!batch->target_options.abi)
            batch->target_options.abi = facts.abi;
        for (unsigned j = i; j < batch->compiled->len; j++) {
            if (compiled[j].output == object) {
                source_unref(compiled[j].output);
                compiled[j].output = source_ref(text);
            }
        }
    }
    return true;
}

bool batch_compile(Batch *batch, const Source *whole, GError **error)
{
    g_autofree const IrFunction **functions = g_new(const IrFunction *, batch->cases->len);
    for (unsigned i = 0; i < batch->cases->len; i++)
        functions[i] = g_array_index(batch->cases, Case, i).subject.function;
    CompileJob job = {
        .compiler = batch->input->compiler,
        .module = batch->module,
        .functions = functions,
        .function_count = batch->cases->len,
        .whole = whole,
        .output_suffix = output_suffix(batch),
        .timeout_seconds = batch->options->timeout_seconds,
    };
    batch->compiled = compile_functions(&job, error);
    return batch->compiled && disassemble_outputs(batch, error);
}

bool batch_take_output(Batch *batch, const Compiled *whole, GError **error)
{
    batch->compiled = compiled_alone(whole);
    return disassemble_outputs(batch, error);
}

bool batch_lower_whole(Batch *batch, const char *text, GError **error)
{
    const GateInput *input = batch->input;
    if (!input->compiler) {
        g_auto(Compiled)
            read = {source_read(input->lowered_path ? input->lowered_path : input->path, error)};
        return read.output && batch_take_output(batch, &read, error);
    }
    g_autoptr(GBytes) contents = text ? g_bytes_new(text, strlen(text)) : NULL;
    g_autofree char *output_name = g_strconcat("output", output_suffix(batch), NULL);
    ToolJob job = {
        .path = input->path,
        .contents = contents,
        .input_suffix = ".ll",
        .output_suffix = output_suffix(batch),
        .output_name = output_name,
        .timeout_seconds = batch->options->timeout_seconds,
    };
    g_autoptr(ToolRun) run = tool_run(input->compiler, &job, error);
    g_auto(Compiled) whole = run ? compiled_by(input->compiler, run) : (Compiled){0};
    const char *const *words = (const char *const *)input->compiler->words;
    bool is_c = input->language == LANGUAGE_C || input->language == LANGUAGE_CXX;
    if (whole.refusal && is_c && !g_strv_contains(words, "-S") && !g_strv_contains(words, "-c")) {
        g_autofree char *complaint = whole.refusal;
        whole.refusal = g_strconcat(complaint, " (does --cc lack -S?)", NULL);
    }
    return run && batch_take_output(batch, &whole, error);
}

const Target *batch_detect_target(const Batch *batch, const char *module_triple, GError **error)
{
    if (batch->object_triple)
        return target_detect(batch->object_triple, NULL, error);
    const Compiled *compiled = (Compiled *)batch->compiled->data;
    const Source *output = NULL;
    for (unsigned i = 0; i < batch->compiled->len && !output; i++)
        output = compiled[i].output;
    const char *triple = batch->target_options.triple;
    g_autoptr(GError) cause = NULL;
    const Target *target = target_detect(triple ? triple : module_triple, output, &cause);
    if (!target)
        g_set_error(error, FENCELINE_ERROR, ERROR_INPUT, "%s%s%s", cause->message,
                    output ? "" : "\n", output ? "" : compiled->refusal);
    return target;
}

static const Lowered *open_output(Batch *batch, const Source *output, GError **error)
{
    Lowered *lowered = g_hash_table_lookup(batch->opened, output);
    if (lowered)
        return lowered;
    if (batch->object_triple && batch_detect_target(batch, NULL, NULL) != batch->target) {
        fail_in(error, ERROR_INPUT, output->path, "the object file is for %s, and not for %s",
                batch->object_triple, batch->target->name);
        return NULL;
    }
    lowered = lowered_open(batch->target, &batch->target_options, output, error);
    if (lowered)
        g_hash_table_insert(batch->opened, (void *)output, lowered);
    return lowered;
}

/* What was decoded from bytes has an encoding. */
static const GArray *rejections_of(Batch *batch, const Lowered *lowered, GError **error)
{
    GArray *rejections = g_hash_table_lookup(batch->rejections, lowered);
    if (rejections)
        return rejections;
    rejections = batch->object_triple
                     ? g_array_new(false, false, sizeof(Rejection))
                     : assembler_rejections(lowered, batch->options->timeout_seconds, error);
    if (rejections)
        g_hash_table_insert(batch->rejections, (void *)lowered, rejections);
    return rejections;
}

/* A pass for a 32-bit processor has read a source that names no data layout in its own. */
static bool adopt_narrow_layout(Batch *batch, Subject *subject, GError **error)
{
    IrOptions options = batch->target_options.ir;
    if (batch->target->module)
        options.data_layout =
            ir_module_narrow_layout(batch->target->module(subject->lowered->file));
    if (!batch->target->module || !options.data_layout || ir_module_narrow_layout(subject->module))
        return true;
    IrModule *narrowed = g_hash_table_lookup(batch->narrowed, subject->module);
    if (!narrowed) {
        narrowed = ir_module_read(ir_module_source(subject->module), &options, error);
        if (!narrowed)
            return false;
        g_hash_table_insert(batch->narrowed, (void *)subject->module, narrowed);
    }
    subject->module = narrowed;
    subject->function = ir_module_find_function(narrowed, subject->function->signature.name);
    return true;
}

bool batch_pair(Batch *batch, GError **error)
{
    for (unsigned i = 0; i < batch->cases->len; i++) {
        Case *item = &g_array_index(batch->cases, Case, i);
        const Compiled *compiled =
            &g_array_index(batch->compiled, Compiled, MIN(i, batch->compiled->len - 1));
        item->refusal = compiled->refusal;
        if (item->refusal)
            continue;
        item->subject.lowered = open_output(batch, compiled->output, error);
        item->rejections =
            item->subject.lowered ? rejections_of(batch, item->subject.lowered, error) : NULL;
        if (!item->rejections || !adopt_narrow_layout(batch, &item->subject, error))
            return false;
    }
    return true;
}
