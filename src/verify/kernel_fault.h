/* kernel_fault.h: what is said of a fault only in a kernel. Every text lives in the arena. */
#pragma once

#include "verify/witness.h"

/* "group 1 thread 0", or "group (1,0) thread (3,2)". */
const char *kernel_thread_name(Arena *arena, const Launch *launch, const ThreadIdentity *identity);

/* In a hang: a thread at a barrier, and one of the same barrier's threads that has finished or
 * waits at another. False if the threads at barriers only wait for some that spin or are suspended.
 */
bool find_divergence(const Finding *finding, const Launch *launch, uint32_t *waiter,
                     uint32_t *other);

/* A sentence on how a volatile access or the scheduler bears on the fault, or NULL. */
const char *kernel_advice(Arena *arena, const Finding *finding, const Launch *launch);

/* Of Rewriting: wider scopes, none of which can be spared or made narrower, under which the wanted
 * events are no longer a faulty execution. Empty if there are none. */
GArray *find_wider_scopes(const Finding *finding, const bool *is_wanted, const Model *model,
                          const Launch *launch);

/* Whether the scope holds more threads of the launch than the next narrower one that the kernel's
 * language has, or is the narrowest of those. */
bool scope_is_worth_trying(const Launch *launch, Scope scope);
