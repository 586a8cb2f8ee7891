/* source.h: where the bytecode comes from, in the source's own terms. Private to this folder. */
#pragma once

#include "lang/llvm/bytecode/compiler.h"

/* Its line in the source or, with no debug information, in the IR. `otherwise` serves one that the
 * compiler made up. */
CodeLine source_line_of(Linker *linker, const IrModule *module, LLVMValueRef instruction,
                        CodeLine otherwise);
/* Of a global variable or an alloca. */
DebugVariable source_variable_of(Linker *linker, LLVMValueRef storage);
/* What such a variable points to, or NULL. */
const DebugType *source_pointee_of(Linker *linker, LLVMValueRef storage);
/* Of the memory that a call allocates. */
DebugVariable source_variable_given(Linker *linker, LLVMValueRef call);
const char *source_function_name(Linker *linker, LLVMValueRef function);
