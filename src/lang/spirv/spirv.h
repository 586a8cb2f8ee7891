/* spirv.h: SPIR-V for OpenCL, as a target. Its events are judged by the llvm model. */
#pragma once

#include "lang/target.h"

extern const Target spirv64_target;

/* Target.function_text and Target.lift, for a SpirvModule. */
char *spirv_function_text(const void *file, const char *name);
bool spirv_lift(const void *file, Call *call, GError **error);

char *spirv_reference(const Target *target, const TargetOptions *options,
                      const Operation *operation, const char *name);
extern const Weakening spirv_weakenings[];
