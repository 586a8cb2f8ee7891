/* convention.h: calls under the ILP32 and LP64 families of ABIs. */
#pragma once

#include "lang/call.h"

/* Target.lift, for an AsmFile. */
bool riscv32_lift_function(const void *file, Call *call, GError **error);
bool riscv64_lift_function(const void *file, Call *call, GError **error);
