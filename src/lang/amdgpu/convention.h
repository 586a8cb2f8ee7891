/* convention.h: the registers in which functions and shaders take and return values. */
#pragma once

#include "lang/amdgpu/output.h"
#include "lang/amdgpu/pending.h"

/* Of RegisterRange: one for each part of each parameter, and empty for one that is not passed.
 * Fails for a kernel, whose arguments are in memory. */
GArray *amdgpu_argument_registers(const AmdgpuOutput *output, const Signature *signature,
                                  GError **error);
RegisterRange amdgpu_result_registers(const Signature *signature, unsigned part);
