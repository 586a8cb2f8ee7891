#include "gate/driver/workload.h"

#include "base/parallel.h"
#include "gate/driver/c_source.h"
#include "gate/driver/compile.h"
#include "gate/driver/features.h"
#include "lang/llvm/promise.h"

#include <string.h>

/* Enough to make a compiler's start-up negligible, and few enough to share among cores. */
enum { MATRIX_BATCH = 500 };

/* Cases that come from one module. */
typedef struct {
    size_t first_case;
    IrModule *module;
    /* Of IrFunction and of Compiled, by case. */
    GPtrArray *functions;
    GArray *compiled;
    /* From an output to its Lowered. */
    GHashTable *opened;
    /* From an output to its array of Rejection. */
    GHashTable *rejections;
    GError *error;
} Batch;

static Batch *batch_add(Workload *workload, size_t first_case)
{
    Batch *batch = g_new0(Batch, 1);
    batch->first_case = first_case;
    batch->functions = g_ptr_array_new();
    batch->opened = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)lowered_free);
    batch->rejections = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_ptr_array_add(workload->batches, batch);
    return batch;
}

static void batch_free(void *element)
{
    Batch *batch = element;
    g_hash_table_unref(batch->opened);
    g_hash_table_unref(batch->rejections);
    g_clear_pointer(&batch->compiled, g_array_unref);
    g_ptr_array_unref(batch->functions);
    g_clear_pointer(&batch->module, ir_module_free);
    g_clear_error(&batch->error);
    g_free(batch);
}

void workload_free(Workload *workload)
{
    g_ptr_array_unref(workload->batches);
    g_clear_pointer(&workload->operations, g_array_unref);
    g_ptr_array_unref(workload->skipped);
    g_ptr_array_unref(workload->omitted);
    g_ptr_array_unref(workload->unmatched);
    g_array_unref(workload->cases);
    g_free(workload);
}

typedef struct {
    const char *text;
    /* NULL if the text is not a regular expression. */
    GRegex *regex;
    bool has_matched;
} Pattern;

typedef struct {
    /* Of Pattern. If there is none, every name is selected. */
    GArray *patterns;
    /* All of them, for messages; or NULL. */
    const char *pattern;
} Selector;

static void pattern_clear(void *pattern)
{
    g_clear_pointer(&((Pattern *)pattern)->regex, g_regex_unref);
}

static bool selects(const Selector *selector, const char *name)
{
    bool is_selected = selector->patterns->len == 0;
    for (unsigned i = 0; i < selector->patterns->len; i++) {
        Pattern *pattern = &g_array_index(selector->patterns, Pattern, i);
        if (g_pattern_match_simple(pattern->text, name) ||
            (pattern->regex && g_regex_match(pattern->regex, name, 0, NULL)))
            is_selected = pattern->has_matched = true;
    }
    return is_selected;
}

static const char *output_suffix(const Workload *workload)
{
    return workload->target ? workload->target->suffix : ".s";
}

static IrModule *read_module(const Workload *workload, const Source *source, GError **error)
{
    IrOptions options = workload->options->target_options.ir;
    options.data_layout = workload->target ? workload->target->data_layout : NULL;
    return ir_module_read(source, &options, error);
}

static bool batch_compile(const Workload *workload, Batch *batch, const Source *whole,
                          GError **error)
{
    CompileJob job = {
        .compiler = workload->options->compiler,
        .module = batch->module,
        .functions = (const IrFunction *const *)batch->functions->pdata,
        .function_count = batch->functions->len,
        .whole = whole,
        .output_suffix = output_suffix(workload),
        .timeout_seconds = workload->options->timeout_seconds,
    };
    batch->compiled = compile_functions(&job, error);
    return batch->compiled != NULL;
}

/* Opens the outputs, and fills in the batch's cases. */
static bool batch_pair(const Workload *workload, Batch *batch, GError **error)
{
    for (unsigned i = 0; i < batch->functions->len; i++) {
        const Compiled *compiled = &g_array_index(batch->compiled, Compiled, i);
        Lowered *lowered = g_hash_table_lookup(batch->opened, compiled->output);
        if (compiled->output && !lowered) {
            lowered =
                lowered_open(workload->target, &workload->target_options, compiled->output, error);
            if (!lowered)
                return false;
            g_hash_table_insert(batch->opened, compiled->output, lowered);
            GArray *rejections =
                assembler_rejections(lowered, workload->options->timeout_seconds, error);
            if (!rejections)
                return false;
            g_hash_table_insert(batch->rejections, compiled->output, rejections);
        }
        Case *item = &g_array_index(workload->cases, Case, batch->first_case + i);
        item->subject = (Subject){batch->module, batch->functions->pdata[i], lowered,
                                  .is_from_c = is_c_source(workload->name)};
        item->rejections = g_hash_table_lookup(batch->rejections, compiled->output);
        item->refusal = compiled->refusal;
    }
    return true;
}

/* The value that the command gives last to any of the options; or NULL. */
static const char *commanded(const Tool *compiler, const char *const *options)
{
    const char *value = NULL;
    for (char **word = compiler ? compiler->words : NULL; word && *word; word++) {
        const char *name = *word + strspn(*word, "-");
        for (const char *const *option = options; name != *word && *option; option++) {
            const char *rest = g_str_has_prefix(name, *option) ? name + strlen(*option) : "?";
            if (*rest == '=' || (!*rest && word[1]))
                value = *rest ? rest + 1 : word[1];
        }
    }
    return value;
}

/* On PowerPC, -mabi also says how vectors and long doubles are passed, which the gate never sees.
 */
static const char *commanded_abi(const Tool *compiler)
{
    static const char *const unseen[] = {"altivec", "no-altivec", "ibmlongdouble", "ieeelongdouble",
                                         NULL};
    const char *abi = commanded(compiler, (const char *const[]){"target-abi", "mabi", NULL});
    return abi && !g_strv_contains(unseen, abi) ? abi : NULL;
}

static bool detect_target(Workload *workload, const char *triple, const GArray *compiled,
                          GError **error)
{
    const Source *output = NULL;
    for (unsigned i = 0; i < compiled->len && !output; i++)
        output = g_array_index(compiled, Compiled, i).output;
    triple = workload->target_options.triple ? workload->target_options.triple : triple;
    g_autoptr(GError) cause = NULL;
    workload->target = target_detect(triple, output, &cause);
    if (!workload->target)
        g_set_error(error, FENCELINE_ERROR, ERROR_INPUT, "%s%s%s", cause->message,
                    output ? "" : "\n", output ? "" : g_array_index(compiled, Compiled, 0).refusal);
    return workload->target != NULL;
}

/* One run on a file that exists or, if `text` is set, on that IR. */
static ToolRun *run_once(const Workload *workload, const Tool *compiler, const char *path,
                         const char *text, GError **error)
{
    g_autoptr(GBytes) contents = text ? g_bytes_new(text, strlen(text)) : NULL;
    g_autofree char *output_name = g_strconcat("output", output_suffix(workload), NULL);
    ToolJob job = {
        .path = path,
        .contents = contents,
        .input_suffix = ".ll",
        .output_suffix = output_suffix(workload),
        .output_name = output_name,
        .timeout_seconds = workload->options->timeout_seconds,
    };
    return tool_run(compiler, &job, error);
}

/* The lowering of a file as a whole, `count` times. */
static GArray *lower_whole(const Workload *workload, const char *text, unsigned count,
                           GError **error)
{
    const WorkloadOptions *options = workload->options;
    g_auto(Compiled) whole = {0};
    if (options->lowered_path) {
        whole.output = source_read(options->lowered_path, error);
    } else {
        g_autoptr(ToolRun) run = run_once(workload, options->compiler, workload->name, text, error);
        whole = run ? compiled_by(options->compiler, run) : whole;
    }
    return whole.output || whole.refusal ? compiled_copies(&whole, count) : NULL;
}

static bool is_readable(const Workload *workload, const MatrixOperation *operation)
{
    g_autofree char *text = operations_module(workload->target, operation, 1);
    g_autoptr(Source) source = source_from_text("matrix.ll", text);
    g_autoptr(GError) error = NULL;
    g_autoptr(IrModule) module = read_module(workload, source, &error);
    return module != NULL;
}

static void select_operations(Workload *workload, const Selector *selector)
{
    bool is_tried[RMW_OPERATION_COUNT] = {false};
    bool is_omitted[RMW_OPERATION_COUNT] = {false};
    for (unsigned i = 0; i < workload->operations->len; i++) {
        const MatrixOperation *operation = &g_array_index(workload->operations, MatrixOperation, i);
        if (!selects(selector, operation->name))
            continue;
        bool is_rmw = operation->form == FORM_RMW;
        if (is_rmw && !is_tried[operation->rmw]) {
            is_tried[operation->rmw] = true;
            is_omitted[operation->rmw] = !is_readable(workload, operation);
            if (is_omitted[operation->rmw])
                g_ptr_array_add(workload->omitted, (void *)rmw_name(operation->rmw));
        }
        if (!is_rmw || !is_omitted[operation->rmw])
            g_array_append_vals(workload->cases, &(Case){.operation = operation}, 1);
    }
}

static bool plan_matrix(Workload *workload, const Selector *selector, GError **error)
{
    if (!workload->target) {
        g_autoptr(GArray) probe =
            lower_whole(workload, "define void @probe() {\n  ret void\n}\n", 1, error);
        if (!probe || !detect_target(workload, NULL, probe, error))
            return false;
    }
    GArray *operations = workload->operations = operations_of(workload->target);
    select_operations(workload, selector);
    if (workload->cases->len == 0 && workload->omitted->len > 0)
        return fail_in(error, ERROR_UNSUPPORTED, NULL,
                       "Fenceline was built with LLVM %s, which predates atomicrmw %s",
                       FENCELINE_LLVM_MAJOR, (const char *)workload->omitted->pdata[0]);
    for (size_t first = 0; first < workload->cases->len; first += MATRIX_BATCH)
        batch_add(workload, first);
    return workload->cases->len > 0 ||
           fail_in(error, ERROR_INPUT, NULL, "no operation matches '%s'; their names are like %s",
                   selector->pattern,
                   g_array_index(operations, MatrixOperation, operations->len / 2).name);
}

/* A C compiler inlines static functions at will, and they are judged within their callers. */
static const char *reason_to_skip(const Workload *workload, const IrModule *module,
                                  const IrFunction *function)
{
    if (workload->options->is_library)
        return ir_is_wrapper(module, function) ? NULL : "not an atomics wrapper";
    if (!is_c_source(workload->name))
        return NULL;
    return function->is_internal    ? "static or inline"
           : !function->has_atomics ? "no atomics"
                                    : NULL;
}

static bool select_functions(Workload *workload, Batch *batch, const Source *source,
                             const Selector *selector, GError **error)
{
    g_clear_pointer(&batch->module, ir_module_free);
    g_ptr_array_set_size(batch->functions, 0);
    g_ptr_array_set_size(workload->skipped, 0);
    batch->module = read_module(workload, source, error);
    if (!batch->module)
        return false;
    for (unsigned i = 0; i < ir_module_function_count(batch->module); i++) {
        const IrFunction *function = ir_module_function(batch->module, i);
        const char *name = function->signature.name;
        const char *reason = reason_to_skip(workload, batch->module, function);
        if (selects(selector, name) && reason)
            g_ptr_array_add(workload->skipped, g_strdup_printf("%s (%s)", name, reason));
        else if (selects(selector, name))
            g_ptr_array_add(batch->functions, (void *)function);
    }
    g_array_set_size(workload->cases, batch->functions->len);
    if (batch->functions->len > 0)
        return true;
    if (selector->pattern && workload->skipped->len == 0)
        return fail_in(error, ERROR_INPUT, workload->name, "no function matches '%s'",
                       selector->pattern);
    if (workload->options->is_library)
        return fail_in(
            error, ERROR_INPUT, workload->name,
            "it defines no atomics wrapper%s: no function has the name and the parameters "
            "of an OpenCL atomic builtin, a __pocl_atomic function or an entry of libatomic",
            selector->pattern ? " that --only selects" : "");
    return fail_in(error, ERROR_INPUT, workload->name, "it defines no function to judge%s",
                   workload->skipped->len ? ": none that is external has an atomic operation" : "");
}

static bool plan_ir(Workload *workload, const Selector *selector, GError **error)
{
    Batch *batch = batch_add(workload, 0);
    g_autoptr(Source) source = source_read(workload->name, error);
    if (!source || !select_functions(workload, batch, source, selector, error))
        return false;
    if (workload->options->lowered_path)
        batch->compiled = lower_whole(workload, NULL, batch->functions->len, error);
    else
        batch_compile(workload, batch, selector->pattern ? NULL : source, error);
    if (!batch->compiled)
        return false;
    if (!workload->target) {
        if (!detect_target(workload, ir_module_triple(batch->module), batch->compiled, error))
            return false;
        /* The widths of pointers were not known at the first reading. */
        if (workload->target->data_layout &&
            !select_functions(workload, batch, source, selector, error))
            return false;
    }
    return batch_pair(workload, batch, error);
}

static bool plan_library(Workload *workload, const Selector *selector, GError **error)
{
    Batch *batch = batch_add(workload, 0);
    g_auto(Compiled) library = {source_read(workload->name, error)};
    if (!library.output || !select_functions(workload, batch, library.output, selector, error))
        return false;
    GPtrArray *functions = batch->functions;
    g_autoptr(Source) promises =
        ir_promises(batch->module, (const IrFunction *const *)functions->pdata, functions->len);
    ir_module_free(batch->module);
    batch->module = read_module(workload, promises, error);
    for (unsigned i = 0; batch->module && i < functions->len; i++)
        functions->pdata[i] = (void *)ir_module_function(batch->module, i);
    batch->compiled = compiled_copies(&library, functions->len);
    return batch->module && batch_pair(workload, batch, error);
}

static bool read_c(Workload *workload, Batch *batch, const Selector *selector, GError **error)
{
    const WorkloadOptions *options = workload->options;
    g_autoptr(Source) source = c_source_ir(workload->name, options->clang,
                                           workload->target ? workload->target->triple : NULL,
                                           options->compiler, options->timeout_seconds, error);
    return source && select_functions(workload, batch, source, selector, error);
}

/* C cannot be cut into functions, so a compiler that fails refuses them all. */
static bool plan_c(Workload *workload, const Selector *selector, GError **error)
{
    Batch *batch = batch_add(workload, 0);
    g_autoptr(Source) exists = source_read(workload->name, error);
    g_autoptr(GArray) whole = exists ? lower_whole(workload, NULL, 1, error) : NULL;
    if (!whole)
        return false;
    if (!workload->target)
        detect_target(workload, NULL, whole, NULL);
    if (!read_c(workload, batch, selector, error) ||
        (!workload->target &&
         !detect_target(workload, ir_module_triple(batch->module), whole, error)))
        return false;
    batch->compiled = compiled_copies(&g_array_index(whole, Compiled, 0), batch->functions->len);
    return batch_pair(workload, batch, error);
}

Workload *workload_new(const WorkloadOptions *options, GError **error)
{
    g_autoptr(Workload) workload = g_new0(Workload, 1);
    workload->options = options;
    workload->target = options->target;
    workload->target_options = options->target_options;
    workload->target_options.triple =
        commanded(options->compiler, (const char *const[]){"mtriple", "target", "triple", NULL});
    if (!options->target_options.abi)
        workload->target_options.abi = commanded_abi(options->compiler);
    workload->target_options.features =
        features_commanded(options->compiler, options->target_options.features);
    workload->name = options->path ? options->path : "matrix";
    workload->cases = g_array_new(false, true, sizeof(Case));
    workload->skipped = g_ptr_array_new_with_free_func(g_free);
    workload->omitted = g_ptr_array_new();
    workload->unmatched = g_ptr_array_new();
    workload->batches = g_ptr_array_new_with_free_func(batch_free);

    g_autoptr(GArray) patterns = g_array_new(false, false, sizeof(Pattern));
    g_array_set_clear_func(patterns, pattern_clear);
    for (const char *const *text = options->only; text && *text; text++)
        g_array_append_vals(patterns, &(Pattern){*text, g_regex_new(*text, 0, 0, NULL)}, 1);
    g_autofree char *joined = options->only ? g_strjoinv("' or '", (char **)options->only) : NULL;
    Selector selector = {patterns, joined};
    bool is_planned = !options->path               ? plan_matrix(workload, &selector, error)
                      : options->is_library        ? plan_library(workload, &selector, error)
                      : is_c_source(options->path) ? plan_c(workload, &selector, error)
                                                   : plan_ir(workload, &selector, error);
    for (unsigned i = 0; i < patterns->len; i++) {
        const Pattern *pattern = &g_array_index(patterns, Pattern, i);
        if (!pattern->has_matched)
            g_ptr_array_add(workload->unmatched, (char *)pattern->text);
    }
    return is_planned && features_check(workload->target, options->target_options.features, error)
               ? g_steal_pointer(&workload)
               : NULL;
}

typedef struct {
    Workload *workload;
    size_t first_batch;
    size_t batch_count;
    ProgressFunction progress;
    void *context;
    GError *error;
    int has_failed;
} Preparation;

static void *prepare_batch(size_t index, void *context)
{
    Preparation *preparation = context;
    Workload *workload = preparation->workload;
    Batch *batch = workload->batches->pdata[preparation->first_batch + index];
    if (g_atomic_int_get(&preparation->has_failed))
        return batch;
    size_t count = MIN(workload->cases->len - batch->first_case, (size_t)MATRIX_BATCH);
    g_autofree MatrixOperation *operations = g_new(MatrixOperation, count);
    for (size_t i = 0; i < count; i++)
        operations[i] = *g_array_index(workload->cases, Case, batch->first_case + i).operation;
    g_autofree char *text = operations_module(workload->target, operations, count);
    g_autoptr(Source) source = source_from_text("matrix.ll", text);
    batch->module = read_module(workload, source, &batch->error);
    for (unsigned i = 0; batch->module && i < count; i++)
        g_ptr_array_add(batch->functions, (void *)ir_module_function(batch->module, i));
    if (batch->module && batch_compile(workload, batch, source, &batch->error))
        batch_pair(workload, batch, &batch->error);
    return batch;
}

static void take_batch(size_t index, void *result, void *context)
{
    Preparation *preparation = context;
    Batch *batch = result;
    if (batch->error && !preparation->error) {
        preparation->error = g_steal_pointer(&batch->error);
        g_atomic_int_set(&preparation->has_failed, true);
    }
    preparation->progress(index + 1, preparation->batch_count, preparation->context);
}

bool workload_prepare(Workload *workload, size_t begin, size_t end, ProgressFunction progress,
                      void *context, GError **error)
{
    if (!workload->operations || begin == end)
        return true;
    Preparation preparation = {
        .workload = workload,
        .first_batch = begin / MATRIX_BATCH,
        .batch_count = (end - 1) / MATRIX_BATCH - begin / MATRIX_BATCH + 1,
        .progress = progress,
        .context = context,
    };
    progress(0, preparation.batch_count, context);
    parallel_in_order(preparation.batch_count, workload->options->jobs, prepare_batch, take_batch,
                      &preparation);
    if (preparation.error)
        g_propagate_error(error, preparation.error);
    return !preparation.error;
}

Lowered *workload_partner(const Workload *workload, const Tool *compiler, GError **error)
{
    g_autofree char *text = judge_partner_module(workload->target);
    g_autoptr(ToolRun) run = run_once(workload, compiler, "partner.ll", text, error);
    if (run && !run->output) {
        g_autofree char *complaint = tool_run_complaint(compiler, run);
        fail_in(error, ERROR_UNSUPPORTED, NULL,
                "the partner compiler refused the operations of contexts: %s", complaint);
    }
    if (!run || !run->output)
        return NULL;
    TargetOptions options = workload->options->target_options;
    options.features = features_commanded(compiler, options.features);
    return lowered_open(workload->target, &options, run->output, error);
}
