/* spirv.h: SPIR-V as a target. Its events are judged by the llvm model, or by vulkan in a module
 * that declares that. */
#pragma once

#include "lang/target.h"

extern const Target spirv64_target;
extern const Target spirv_vulkan_target;

/* Target.function_text and Target.lift, for a SpirvModule. */
char *spirv_function_text(const void *file, const char *name);
bool spirv_lift(const void *file, Call *call, GError **error);

/* What a reference mapping chooses for one operation. */
typedef struct {
    const char *memory_model;
    const char *global_class;
    /* What follows the operands of a plain access. */
    const char *memory_operands;
    unsigned scope;
    unsigned semantics;
} Spelling;

/* A module in which the function `name` is one instruction. The caller frees it. */
char *spirv_write_operation(const Operation *operation, const char *name, const Spelling *spelling);

char *spirv_reference(const Target *target, const TargetOptions *options,
                      const Operation *operation, const char *name);
extern const Weakening spirv_weakenings[];
