/* reference.h: choosing among a target's reference mappings. */
#pragma once

#include "lang/target.h"

/* Sets `mapping` to an index into Target.mappings, unless `name` is NULL. */
bool reference_mapping_find(const Target *target, const char *name, unsigned *mapping,
                            GError **error);
