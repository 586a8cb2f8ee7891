/* linking.h: the modules of a program that has several source files, as one. */
#pragma once

#include "base/source.h"

/* `modules` holds a Source of LLVM IR for each file. Messages call the result `path`. */
Source *link_modules(const GPtrArray *modules, const char *path, double timeout_seconds,
                     GError **error);
