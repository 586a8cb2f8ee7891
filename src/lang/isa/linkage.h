/* linkage.h: whether the output's symbols are linked as the source's are. A difference shows in no
 * run of one function. Without a source to compare with, each of these does nothing. */
#pragma once

#include "lang/isa/machine.h"

/* Once the function is decoded: it is exported if the source's is, and has the stack protector that
 * the source asks for. */
void linkage_check_function(Machine *machine);
/* Before a callee is followed. */
void linkage_check_callee(Machine *machine, const char *name);
/* The callee's signature if the copy that runs may be another than the output's, and otherwise
 * NULL. */
const Signature *linkage_replaceable_callee(const Machine *machine, const char *name);
/* `label` is the output's name for that variable of the source, and must stand for no other. */
void linkage_check_variable(Machine *machine, const Object *variable, const char *label);
/* The code takes the thread-local variable at `address` to lie in its own module, which may have to
 * be the executable. */
void linkage_check_thread_local(Machine *machine, const Expr *address, bool is_in_executable);
