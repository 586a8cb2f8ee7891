/* linkage.h: what a module says of how its functions and variables may be linked. Each takes a
 * name, and is false if the module has nothing of that kind by that name. */
#pragma once

#include "lang/llvm/module.h"

/* The linker or the loader may choose another definition of the function, even if that only is
 * another compiler's copy of it. */
bool ir_function_is_replaceable(const IrModule *module, const char *name);
bool ir_function_needs_stack_protector(const IrModule *module, const char *name);
/* The module owns the result: the first function that it calls whose name starts so, or NULL. */
const char *ir_function_callee_with_prefix(const IrModule *module, const char *name,
                                           const char *prefix);

/* It takes up memory, and may be written. */
bool ir_is_writable_variable(const IrModule *module, const char *name);
/* A thread-local variable may lie in another linked module, even if this code ends up in the
 * executable, where that is asked. */
bool ir_thread_local_may_be_elsewhere(const IrModule *module, const char *name,
                                      bool is_in_executable);
