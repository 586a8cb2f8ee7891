/* batch.h: the cases that come from one file, or from one module of the matrix. For this folder. */
#pragma once

#include "gate/driver/compile.h"
#include "gate/driver/selector.h"
#include "gate/driver/workload.h"

/* It owns all that its cases point to. */
typedef struct {
    const WorkloadOptions *options;
    const GateInput *input;
    /* NULL until it is known. */
    const Target *target;
    /* Those of the options, and what the compiler's command and its output add. */
    TargetOptions target_options;
    Arena *arena;
    /* Either may be NULL. */
    IrModule *module;
    IrModule *specification;
    /* Of Case, and of the Compiled of each. */
    GArray *cases;
    GArray *compiled;
    /* Of strings: functions that are not judged, each with the reason. */
    GPtrArray *skipped;
    /* If the output was an object file, the triple of its machine. */
    const char *object_triple;
    /* From an output to its Lowered, and to its array of Rejection. */
    GHashTable *opened;
    GHashTable *rejections;
    /* From a source module to its copy in the data layout of a pass's output. */
    GHashTable *narrowed;
    GError *error;
} Batch;

/* Borrows all three. `target` may be NULL. */
Batch *batch_new(const WorkloadOptions *options, const GateInput *input, const Target *target);
void batch_free(Batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)

/* The caller owns the result. */
IrModule *batch_read_module(const Batch *batch, const Source *source, GError **error);
/* The result is valid until the next is added. */
Case *batch_add_case(Batch *batch, const IrModule *module, const IrFunction *function);

/* Each of these two sets `compiled`, in which an object file has become assembly. The first
 * compiles the cases' functions: `whole` is as in CompileJob. The second lowers the input as it is
 * or, if `text` is set, that IR, and gives one Compiled. */
bool batch_compile(Batch *batch, const Source *whole, GError **error);
bool batch_lower_whole(Batch *batch, const char *text, GError **error);
/* Makes `compiled` one copy of `whole`. */
bool batch_take_output(Batch *batch, const Compiled *whole, GError **error);

/* What the output and the triples point to. `module_triple` may be NULL. */
const Target *batch_detect_target(const Batch *batch, const char *module_triple, GError **error);
/* Gives each case its lowering. A single Compiled serves them all. */
bool batch_pair(Batch *batch, GError **error);

/* file_batch.c. Reads the input, selects its functions, and compiles them; there may be none. It
 * sets the target, or fails if the input is for another one than is set. */
bool batch_plan_file(Batch *batch, Selector *selector, GError **error);
