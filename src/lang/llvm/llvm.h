/* llvm.h: LLVM IR as a dialect of tests, and as the target of passes that rewrite it. */
#pragma once

#include "lang/dialect.h"
#include "lang/target.h"

extern const Dialect llvm_dialect;
/* llvm_dialect.read, with options, which may be NULL. */
Program *ir_test_read(const Source *source, const IrOptions *options, GError **error);

extern const Target ir_target;
