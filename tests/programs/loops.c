// verify -- -DWAITER=counts_unread_spins => 0 no fault, in 1 execution
// verify -- -DWAITER=counts_spins => 3 warning: a loop ran past the limits on an execution
// verify --unroll 1 -- -DWAITER=counts_spins => 3 warning: a loop can run past --unroll 1
// verify -- -DWAITER=retries_weakly => 0 no fault
// verify -- -DWAITER=tries_weakly => 1 fail spuriously on flag = 1
// verify -- -DWAITER=assumes => 0 no execution gets past its assumptions
// verify -- -DWAITER=toggles => 1 hang: thread 1 (toggles) loops for ever
// verify -- -DWAITER=stalls => 1 hang: thread 1 (stalls) loops for ever
// verify -- -DWAITER=counts_in_memory => 0 no fault, in 1 execution
// verify -- -DWAITER=exits => 0 no fault
#include "common.h"

void __VERIFIER_assume(int holds);

atomic_int flag, other;

void *raises(void *unused)
{
    flag = 1;
    return NULL;
}

void *counts_unread_spins(void *unused)
{
    for (int spins = 0; !flag;)
        spins++;
    return NULL;
}

void *counts_spins(void *unused)
{
    intptr_t spins = 0;
    while (!flag)
        spins++;
    return (void *)spins;
}

void *retries_weakly(void *unused)
{
    for (int expected = 1; !atomic_compare_exchange_weak(&flag, &expected, 2);)
        expected = 1;
    return NULL;
}

void *tries_weakly(void *unused)
{
    int expected = 1;
    assert(atomic_compare_exchange_weak(&flag, &expected, 2) || expected == 0);
    return NULL;
}

void *assumes(void *unused)
{
    __VERIFIER_assume(other);
    return NULL;
}

void *toggles(void *unused)
{
    for (;;)
        atomic_fetch_xor(&other, 1);
}

void *stalls(void *unused)
{
    for (unsigned char turn = 0; turn != 3; turn = (turn + 2) % 8)
        continue;
    return NULL;
}

void *counts_in_memory(void *unused)
{
    while (atomic_fetch_add(&other, 1) < 100)
        continue;
    return NULL;
}

void *exits(void *unused)
{
    exit(0);
}

int main(void)
{
    RUN(WAITER, raises);
}
