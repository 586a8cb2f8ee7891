/* amdgpu.h: AMD GPUs, as a litmus dialect and as the gate's targets, one for each generation. */
#pragma once

#include "lang/amdgpu/generation.h"
#include "lang/dialect.h"
#include "lang/target.h"

extern const Dialect amdgpu_dialect;
extern const Target amdgpu_targets[GENERATION_COUNT];
