/* convention.h: how AAPCS64 passes scalars, for the gate's lifting and for its listings. */
#pragma once

#include "lang/target.h"

/* Target.lift and Target.list, for an AsmFile. */
bool a64_lift_function(const void *file, Call *call, GError **error);
