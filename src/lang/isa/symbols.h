/* symbols.h: addresses that compiled code gets from the linker and the loader, besides those of
 * variables. Each function fails through the statement, and then returns some address. */
#pragma once

#include "lang/isa/machine.h"

/* symbols.c */

/* Where a statement lies. Where instructions vary in size, no two are as near as real ones, so that
 * nothing which counts their bytes passes by luck. */
const Expr *machine_code_address(Machine *machine, Label label);
/* Branches to whichever label of the function's lies at `address`, among those whose addresses the
 * code has named so far, itself or in a jump table. Returns false if there are none. */
bool machine_branch_to_label_at(Machine *machine, const Expr *address);
/* The address of a read-only word that holds `target - base`. Each is a symbol, and `base` may be
 * NULL. */
const Expr *machine_linked_word(Machine *machine, const Expr *target, const Expr *base);
/* In a call: the address of a read-only word that holds `target + addend`. `target` is a symbol, or
 * NULL for 0. */
const Expr *machine_constant_word(Machine *machine, const char *name, const Expr *target,
                                  uint64_t addend);
/* That of two such words, which hold the addresses of two symbols. */
const Expr *machine_linked_pair(Machine *machine, const Expr *first, const Expr *second);
/* The address of the word that stack protectors copy. It holds the same unknown throughout. */
const Expr *machine_stack_guard(Machine *machine);
/* The symbol that is that unknown. */
#define STACK_GUARD_NAME "the stack guard"
/* The address of this thread's instance of a thread-local variable. */
const Expr *machine_thread_local(Machine *machine, const char *name, uint64_t offset);

/* thread_local.c. `variable` is what machine_thread_local gave, or machine_tls_block. */

/* Abi.thread_pointer holds it from the entry on. */
const Expr *machine_thread_pointer(Machine *machine);
/* The distance from the thread pointer. Local-exec has it in the code, and initial-exec in an
 * entry. */
const Expr *machine_thread_offset(Machine *machine, const Expr *variable);
const Expr *machine_local_exec_offset(Machine *machine, const Expr *variable);
const Expr *machine_thread_offset_entry(Machine *machine, const Expr *variable);
/* Local-dynamic: where this thread has the module's variables. */
const Expr *machine_tls_block(Machine *machine);
/* That model's distance from there, and its argument of __tls_get_addr for any of them. */
const Expr *machine_offset_in_block(Machine *machine, const Expr *variable);
const Expr *machine_tls_module_index(Machine *machine, const Expr *variable);
/* The dynamic models: the argument of __tls_get_addr for the variable, and its result for that. */
const Expr *machine_tls_index(Machine *machine, const Expr *variable);
const Expr *machine_tls_get_addr(const Expr *index);
/* Windows: the addresses of the module's index, and of the thread's pointer to the array in which
 * that index finds machine_tls_block. */
const Expr *machine_windows_tls_index(Machine *machine);
const Expr *machine_windows_tls_array(Machine *machine);
/* The address of a TLS descriptor, and the thread offset that calling through one gives. */
const Expr *machine_tls_descriptor(Machine *machine, const Expr *variable);
const Expr *machine_tls_resolve(Machine *machine, const Expr *descriptor);
