/* workload.h: the functions that one run of the gate judges, each paired with its lowering. */
#pragma once

#include "gate/driver/assembler.h"
#include "gate/driver/input.h"
#include "gate/driver/operations.h"
#include "gate/judge.h"

typedef void (*ProgressFunction)(size_t done, size_t total, void *context);

typedef struct {
    /* Of GateInput; NULL for the operation matrix, which `compiler` lowers. */
    const GPtrArray *inputs;
    const Tool *compiler;
    /* The files' atomics wrappers are lowerings of what their names promise. */
    bool is_library;
    /* If set, a function means what its namesake in this file does, if it has one. */
    const char *specification_path;
    /* The functions of IR are chosen as those of C are. */
    bool skips_plain_functions;
    /* The command that gives a C file its meaning. */
    const char *clang;
    /* If NULL, it is told from the triple and the output. */
    const Target *target;
    TargetOptions target_options;
    /* As selector_new takes them. */
    const char *const *only;
    /* Only the inputs from the first of these up to, but without, the second are read. */
    size_t first_input;
    size_t input_end;
    unsigned jobs;
    double timeout_seconds;
    /* Told of the compilers' progress. */
    ProgressFunction progress;
    void *progress_context;
} WorkloadOptions;

typedef struct {
    /* `lowered` is NULL if the compiler refused. */
    Subject subject;
    /* For the matrix, one that is named "matrix". */
    const GateInput *input;
    /* NULL unless the name is mangled. */
    const char *demangled;
    const char *refusal;
    /* If set, why it is unknown without being judged. */
    const char *obstacle;
    /* The subject's function is the specification's. */
    bool is_specified;
    /* Of Rejection, for the whole output. */
    const GArray *rejections;
    /* NULL outside the matrix. */
    const MatrixOperation *operation;
} Case;

typedef struct {
    const WorkloadOptions *options;
    /* NULL only if a part of the inputs was read, and it holds no case. */
    const Target *target;
    /* Of Case, in the order of the input. Only those that are prepared are filled in. */
    GArray *cases;
    /* Of strings: functions that are not judged, each with the reason. */
    GPtrArray *skipped;
    /* Of static strings: operations that the matrix leaves out, since our own LLVM predates them.
     */
    GPtrArray *omitted;
    /* Of strings, borrowed: the patterns of `only` that match nothing. */
    GPtrArray *unmatched;

    GateInput matrix;
    GArray *operations;
    GPtrArray *batches;
} Workload;

/* Reads the inputs and selects the cases, of which there is at least one unless only a part of the
 * inputs is read. Files are compiled at once, since their output may decide the target. The error
 * tells of every bad file. Borrows `options`. */
Workload *workload_new(const WorkloadOptions *options, GError **error);
void workload_free(Workload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workload, workload_free)

bool workload_has_several_files(const Workload *workload);

/* Makes the cases from `begin` up to, but without, `end` ready to judge. The compiler sees the same
 * modules whatever the range, so a case does not depend on the shard that it falls in. */
bool workload_prepare(Workload *workload, size_t begin, size_t end, GError **error);

/* The operations of contexts, as a second compiler lowers them. If it fails on them, the error is
 * ERROR_UNSUPPORTED. The caller owns the result. */
Lowered *workload_partner(const Workload *workload, const Tool *compiler, GError **error);
