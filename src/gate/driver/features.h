/* features.h: the processor's features, as a compiler's command and the user give them. */
#pragma once

#include "gate/driver/tool.h"
#include "lang/target.h"

/* A list as lang/llvm/features.h has them: what the command asks for, and then `named`. Either may
 * be NULL. The result is interned. */
const char *features_commanded(const Tool *compiler, const char *named);
/* Fails on an item of `named`, which may be NULL, that means nothing for the target. */
bool features_check(const Target *target, const char *named, GError **error);
