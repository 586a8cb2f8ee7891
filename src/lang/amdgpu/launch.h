/* launch.h: the registers and the memory that tell a thread its place in the grid. */
#pragma once

#include "lang/amdgpu/decoder.h"
#include "lang/amdgpu/output.h"

/* Comes after a kernel's own arguments have been laid out. */
bool amdgpu_launch_kernel(Decoder *decoder, const AmdgpuOutput *output, GError **error);
bool amdgpu_launch_function(Decoder *decoder, GError **error);
