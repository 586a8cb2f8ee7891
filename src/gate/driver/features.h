/* features.h: the processor's features, as a compiler's command and the user give them. */
#pragma once

#include "gate/driver/tool.h"
#include "lang/target.h"

/* Sets the processor, and puts the command's features before those that `options` has. `compiler`
 * may be NULL. The triple must be set already, and the strings are interned. */
void features_add_commanded(TargetOptions *options, const Tool *compiler);
/* Fails on an item of `named`, which may be NULL, that means nothing for the target. */
bool features_check(const Target *target, const char *named, GError **error);
