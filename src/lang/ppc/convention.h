/* convention.h: calls under the 64-bit ELF ABIs. Versions 1 and 2 agree on all that is needed. */
#pragma once

#include "lang/call.h"

/* Target.lift. `file` is an AsmFile. */
bool ppc_lift_function(const void *file, Call *call, GError **error);
