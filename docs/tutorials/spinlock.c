/* Everyday atomics, for judging a C compiler that does not start from LLVM IR:
 *
 *     fenceline gate --cc 'gcc -O2 -S' docs/tutorials/spinlock.c
 */
#include <stdatomic.h>
#include <stdbool.h>

bool try_lock(atomic_flag *flag)
{
    return !atomic_flag_test_and_set_explicit(flag, memory_order_acquire);
}

void lock(atomic_flag *flag)
{
    while (atomic_flag_test_and_set_explicit(flag, memory_order_acquire)) {
    }
}

void unlock(atomic_flag *flag)
{
    atomic_flag_clear_explicit(flag, memory_order_release);
}

/* The entry to Dekker's algorithm: the store must not wait in a buffer while the load runs. */
bool enter(atomic_int *mine, atomic_int *theirs)
{
    atomic_store(mine, 1);
    return atomic_load(theirs) == 0;
}

bool drop_reference(atomic_long *count)
{
    long before = atomic_fetch_sub_explicit(count, 1, memory_order_release);
    if (before < 1)
        __builtin_trap();
    if (before > 1)
        return false;
    atomic_thread_fence(memory_order_acquire);
    return true;
}
