/* compile.h: a module's functions through a compiler that may fail on some of them. */
#pragma once

#include "gate/driver/tool.h"
#include "lang/llvm/module.h"

typedef struct {
    const Tool *compiler;
    const IrModule *module;
    const IrFunction *const *functions;
    unsigned function_count;
    /* If set, the file as it was saved, which the first run takes in place of an extract. */
    const Source *whole;
    const char *output_suffix;
    /* For one function; a run over many gets more. */
    double timeout_seconds;
} CompileJob;

/* Exactly one of the two is set. Functions that were compiled together share their output. */
typedef struct {
    Source *output;
    /* The compiler's complaint. */
    char *refusal;
} Compiled;

void compiled_clear(Compiled *compiled);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Compiled, compiled_clear)

/* A Compiled for each function of the job, in its order. It takes one run if all goes well, and
 * about one more for each function that the compiler fails on and names. NULL, with an error, if
 * the compiler could not be run. */
GArray *compile_functions(const CompileJob *job, GError **error);

/* What came of one run. */
Compiled compiled_by(const Tool *compiler, const ToolRun *run);
/* An array that holds one copy of it. */
GArray *compiled_alone(const Compiled *original);
