/* llvm.h: LLVM IR as a dialect of tests, and as the target of passes that rewrite it. */
#pragma once

#include "lang/dialect.h"
#include "lang/target.h"

extern const Dialect llvm_dialect;
/* llvm_dialect.read, with options, which may be NULL. */
Program *ir_test_read(const Source *source, const IrOptions *options, GError **error);

extern const Target ir_target;

/* On an event of a pass's output that stems from a processor on which seq_cst is a full fence
 * before each access, or after it. The same pass is taken to have expanded the code round it. */
#define LEADING_FENCES_TAG "LEADING_FENCES"
#define TRAILING_FENCES_TAG "TRAILING_FENCES"
