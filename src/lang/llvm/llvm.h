/* llvm.h: LLVM IR as a dialect of tests, and as the target of passes that rewrite it. */
#pragma once

#include "lang/dialect.h"
#include "lang/target.h"

extern const Dialect llvm_dialect;
extern const Target ir_target;
