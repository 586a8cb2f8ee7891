#include "gate/driver/workload.h"

#include "base/parallel.h"
#include "gate/driver/batch.h"
#include "gate/driver/features.h"

/* Enough to make a compiler's start-up negligible, and few enough to share among cores. */
enum { MATRIX_BATCH = 500 };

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

bool workload_has_several_files(const Workload *workload)
{
    return workload->options->inputs && workload->options->inputs->len > 1;
}

/* Batches that are made side by side. */
typedef struct {
    Workload *workload;
    Selector *selector;
    /* The number of the first, among the inputs or the batches of the matrix. */
    size_t first;
    size_t count;
    /* The messages of those that failed. */
    GString *errors;
    int has_failed;
} Preparation;

static void take_batch(size_t index, void *result, void *context)
{
    Preparation *preparation = context;
    const WorkloadOptions *options = preparation->workload->options;
    Batch *batch = result;
    g_ptr_array_add(preparation->workload->batches, batch);
    if (batch->error && (options->inputs || !preparation->has_failed)) {
        g_string_append_printf(preparation->errors, "%s%s", preparation->errors->len ? "\n" : "",
                               batch->error->message);
        g_atomic_int_set(&preparation->has_failed, true);
    }
    options->progress(index + 1, preparation->count, options->progress_context);
}

static bool prepare(Preparation preparation, TaskFunction make_batch, GError **error)
{
    const WorkloadOptions *options = preparation.workload->options;
    g_autoptr(GString) errors = preparation.errors = g_string_new(NULL);
    options->progress(0, preparation.count, options->progress_context);
    parallel_in_order(preparation.count, options->jobs, make_batch, take_batch, &preparation);
    if (errors->len)
        g_set_error_literal(error, FENCELINE_ERROR, ERROR_INPUT, errors->str);
    return errors->len == 0;
}

static void *make_file_batch(size_t index, void *context)
{
    const Preparation *preparation = context;
    const Workload *workload = preparation->workload;
    const WorkloadOptions *options = workload->options;
    Batch *batch =
        batch_new(options, options->inputs->pdata[preparation->first + index], workload->target);
    batch_plan_file(batch, preparation->selector, &batch->error);
    return batch;
}

/* A function of the specification that nothing implements may be a mistyped name. */
static void add_unimplemented(Workload *workload, Selector *selector)
{
    g_autoptr(GHashTable) implemented = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < workload->cases->len; i++) {
        const Case *item = &g_array_index(workload->cases, Case, i);
        if (item->is_specified)
            g_hash_table_add(implemented, (char *)item->subject.function->signature.name);
    }
    Batch *batch = workload->batches->pdata[workload->batches->len - 1];
    const IrModule *specification = batch->specification;
    for (unsigned i = 0; i < ir_module_function_count(specification); i++) {
        const IrFunction *function = ir_module_function(specification, i);
        const char *name = function->signature.name;
        if (function->is_internal || function->is_inline ||
            g_hash_table_contains(implemented, name) || !selector_keeps(selector, name))
            continue;
        Case *item = batch_add_case(batch, specification, function);
        item->obstacle = "it is specified, but no input defines it as an external function";
        g_array_append_val(workload->cases, *item);
    }
}

static bool fail_for_lack_of_cases(const Workload *workload, GError **error)
{
    const WorkloadOptions *options = workload->options;
    bool has_several = workload_has_several_files(workload);
    const char *path = has_several ? NULL : ((GateInput *)options->inputs->pdata[0])->name;
    const char *subject = has_several ? "the files define" : "it defines";
    if (options->only && workload->skipped->len == 0) {
        g_autofree char *patterns = g_strjoinv("' or '", (char **)options->only);
        return fail_in(error, ERROR_INPUT, path, "no function matches '%s'", patterns);
    }
    if (options->is_library)
        return fail_in(error, ERROR_INPUT, path,
                       "%s no atomics wrapper%s: no function has the name and the parameters of an "
                       "OpenCL or SPIR-V atomic builtin, a __pocl_atomic function or an entry of "
                       "libatomic",
                       subject, options->only ? " that --only selects" : "");
    return fail_in(error, ERROR_INPUT, path, "%s no function to judge%s", subject,
                   workload->skipped->len ? ": none that is external has an atomic operation" : "");
}

/* Files are taken one at a time until one shows the target. */
static bool plan_files(Workload *workload, Selector *selector, GError **error)
{
    const WorkloadOptions *options = workload->options;
    for (size_t first = options->first_input, count; first < options->input_end; first += count) {
        count = workload->target ? options->input_end - first : 1;
        if (!prepare((Preparation){workload, selector, first, count}, make_file_batch, error))
            return false;
        workload->target = ((Batch *)workload->batches->pdata[workload->batches->len - 1])->target;
    }
    for (unsigned i = 0; i < workload->batches->len; i++) {
        const Batch *batch = workload->batches->pdata[i];
        g_array_append_vals(workload->cases, batch->cases->data, batch->cases->len);
        g_ptr_array_extend(workload->skipped, batch->skipped, NULL, NULL);
    }
    if (options->input_end - options->first_input < options->inputs->len)
        return true;
    if (options->specification_path && workload->target)
        add_unimplemented(workload, selector);
    selector_list_unmatched(selector, workload->unmatched);
    return workload->cases->len > 0 || fail_for_lack_of_cases(workload, error);
}

static IrModule *read_operations(const Batch *batch, const MatrixOperation *operations,
                                 size_t count, GError **error)
{
    g_autofree char *text = operations_module(batch->target, operations, count);
    g_autoptr(Source) source = source_from_text("matrix.ll", text);
    return batch_read_module(batch, source, error);
}

static void select_operations(Workload *workload, const Batch *probe, Selector *selector)
{
    bool is_tried[RMW_OPERATION_COUNT] = {false};
    bool is_omitted[RMW_OPERATION_COUNT] = {false};
    for (unsigned i = 0; i < workload->operations->len; i++) {
        const MatrixOperation *operation = &g_array_index(workload->operations, MatrixOperation, i);
        if (!selector_keeps(selector, operation->name))
            continue;
        bool is_rmw = operation->form == FORM_RMW;
        if (is_rmw && !is_tried[operation->rmw]) {
            g_autoptr(GError) error = NULL;
            g_autoptr(IrModule) module = read_operations(probe, operation, 1, &error);
            is_tried[operation->rmw] = true;
            is_omitted[operation->rmw] = !module;
            if (!module)
                g_ptr_array_add(workload->omitted, (void *)rmw_name(operation->rmw));
        }
        if (!is_rmw || !is_omitted[operation->rmw])
            g_array_append_vals(workload->cases, &(Case){.operation = operation}, 1);
    }
}

static bool plan_matrix(Workload *workload, Selector *selector, GError **error)
{
    const WorkloadOptions *options = workload->options;
    workload->matrix = (GateInput){.name = "matrix",
                                   .path = "matrix",
                                   .compiler = (Tool *)options->compiler,
                                   .short_name = "matrix"};
    g_autoptr(Batch) probe = batch_new(options, &workload->matrix, workload->target);
    if (!probe->target &&
        batch_lower_whole(probe, "define void @probe() {\n  ret void\n}\n", error))
        workload->target = probe->target = batch_detect_target(probe, NULL, error);
    if (!probe->target)
        return false;
    GArray *operations = workload->operations = operations_of(probe->target);
    select_operations(workload, probe, selector);
    selector_list_unmatched(selector, workload->unmatched);
    if (workload->cases->len > 0)
        return true;
    if (workload->omitted->len > 0)
        return fail_in(error, ERROR_UNSUPPORTED, NULL,
                       "Fenceline was built with LLVM %s, which predates atomicrmw %s",
                       FENCELINE_LLVM_MAJOR, (const char *)workload->omitted->pdata[0]);
    g_autofree char *patterns = g_strjoinv("' or '", (char **)options->only);
    return fail_in(error, ERROR_INPUT, NULL, "no operation matches '%s'; their names are like %s",
                   patterns, g_array_index(operations, MatrixOperation, operations->len / 2).name);
}

Workload *workload_new(const WorkloadOptions *options, GError **error)
{
    g_autoptr(Workload) workload = g_new(Workload, 1);
    *workload = (Workload){
        options,
        options->target,
        .cases = g_array_new(false, true, sizeof(Case)),
        .skipped = g_ptr_array_new(),
        .omitted = g_ptr_array_new(),
        .unmatched = g_ptr_array_new(),
        .batches = g_ptr_array_new_with_free_func((GDestroyNotify)batch_free),
    };
    g_autoptr(Selector) selector = selector_new(options->only);
    if (!(options->inputs ? plan_files : plan_matrix)(workload, selector, error) ||
        (workload->target &&
         !features_check(workload->target, options->target_options.features, error)))
        return NULL;
    return g_steal_pointer(&workload);
}

static void *make_matrix_batch(size_t index, void *context)
{
    Preparation *preparation = context;
    Workload *workload = preparation->workload;
    Batch *batch = batch_new(workload->options, &workload->matrix, workload->target);
    if (g_atomic_int_get(&preparation->has_failed))
        return batch;
    size_t first = (preparation->first + index) * MATRIX_BATCH;
    size_t count = MIN(workload->cases->len - first, (size_t)MATRIX_BATCH);
    Case *cases = &g_array_index(workload->cases, Case, first);
    g_autofree MatrixOperation *operations = g_new(MatrixOperation, count);
    for (size_t i = 0; i < count; i++)
        operations[i] = *cases[i].operation;
    batch->module = read_operations(batch, operations, count, &batch->error);
    for (unsigned i = 0; batch->module && i < count; i++)
        batch_add_case(batch, batch->module, ir_module_function(batch->module, i))->operation =
            cases[i].operation;
    if (batch->module && batch_compile(batch, ir_module_source(batch->module), &batch->error) &&
        batch_pair(batch, &batch->error)) {
        for (size_t i = 0; i < count; i++)
            cases[i] = g_array_index(batch->cases, Case, i);
    }
    return batch;
}

bool workload_prepare(Workload *workload, size_t begin, size_t end, GError **error)
{
    if (!workload->operations || begin == end)
        return true;
    size_t first = begin / MATRIX_BATCH;
    return prepare((Preparation){workload, NULL, first, (end - 1) / MATRIX_BATCH - first + 1},
                   make_matrix_batch, error);
}

Lowered *workload_partner(const Workload *workload, const Tool *compiler, GError **error)
{
    GateInput input = {.name = "partner.ll", .path = "partner.ll", .compiler = (Tool *)compiler};
    g_autoptr(Batch) batch = batch_new(workload->options, &input, workload->target);
    g_autofree char *text = judge_partner_module(workload->target);
    if (!batch_lower_whole(batch, text, error))
        return NULL;
    const Compiled *compiled = &g_array_index(batch->compiled, Compiled, 0);
    if (!compiled->output) {
        fail_in(error, ERROR_UNSUPPORTED, NULL,
                "the partner compiler refused the operations of contexts: %s", compiled->refusal);
        return NULL;
    }
    return lowered_open(workload->target, &batch->target_options, compiled->output, error);
}
