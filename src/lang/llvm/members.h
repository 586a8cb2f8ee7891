/* members.h: the scalars of a global variable, with the names that debug information gives. */
#pragma once

#include <glib.h>
#include <llvm-c/Core.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

/* Appends what follows the variable's name in the source to name those bytes: ".next", "[1].val".
 * False if the debug information has no scalar just there. */
bool llvm_member_path(LLVMValueRef global, uint64_t offset, uint64_t bytes, GString *path);

LLVM_C_EXTERN_C_END
