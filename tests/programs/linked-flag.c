/* The other file of linked.c. */
#include <stdatomic.h>
#ifndef RAISE
#define RAISE memory_order_release
#endif

static atomic_int state;

void flag_raise(void)
{
    atomic_store_explicit(&state, 1, RAISE);
}

void flag_await(void)
{
    while (!atomic_load_explicit(&state, memory_order_acquire))
        continue;
}
