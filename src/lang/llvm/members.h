/* members.h: the scalars of a global variable, with the names that debug information gives. */
#pragma once

#include <glib.h>
#include <llvm-c/Core.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

/* The global's type in debug information, or NULL. It outlives the stripping of the module. */
LLVMMetadataRef llvm_variable_type(LLVMValueRef global);
/* Appends what follows a variable's name in the source to name those bytes: ".next", "[1].val".
 * False if the debug information has no scalar just there. */
bool llvm_member_path(LLVMMetadataRef type, uint64_t offset, uint64_t bytes, GString *path);

LLVM_C_EXTERN_C_END
