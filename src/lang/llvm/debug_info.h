/* debug_info.h: how the source that a module came from names its functions and its lines. */
#pragma once

#include "lang/llvm/module.h"

/* "lock.c:31", for the position of a function or an instruction; NULL without debug information.
 * Code that was inlined has the line of its outermost call. The module owns the result. */
const char *ir_source_line(const IrModule *module, Position position);

/* A symbol of C++ or Rust as its source spells it; NULL for any other. The caller frees it. */
char *ir_demangled(const char *symbol);
