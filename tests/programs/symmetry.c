// Threads that are alike are tried in one order, unless something tells them apart.
// verify -m rc11 => 0 no fault, in 1 execution
// verify -m rc11 --no-symmetry => 0 no fault, in 6 executions
// verify -m rc11 -- -DTAGS => 0 no fault, in 1 execution
// verify -m rc11 -- -DHANDLE => 1 assertion failed
// verify -m rc11 -- -DADDRESS_ORDER => 1 assertion failed
// verify -m rc11 -- -DADDRESS_ORDER -DOFFSET=4096 => 1 assertion failed
// verify -m rc11 -- -DADDRESS_BYTES => 1 assertion failed
// verify -m rc11 -- -DRESULT => 1 assertion failed
// verify -m rc11 -- -DFIRST_JOINED => 1 assertion failed
#include "common.h"

void __VERIFIER_assume(int holds);

atomic_int tickets;
uintptr_t marks[3];
_Thread_local int own;

static void *take(void *unused)
{
    int ticket = tickets++;
#ifdef HANDLE
    marks[ticket] = pthread_self();
#elif defined OFFSET
    marks[ticket] = (uintptr_t)&own + OFFSET;
#else
    marks[ticket] = (uintptr_t)&own;
#endif
#ifdef TAGS
    assert(((marks[ticket] | 1 | 5UL << 48) & 0xfffffffffffe) == (uintptr_t)&own);
#endif
#ifdef FIRST_JOINED
    __VERIFIER_assume(ticket == 2);
#endif
    return (void *)(intptr_t)ticket;
}

int main(void)
{
    pthread_t threads[3];
    void *results[3];
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, take, NULL);
    for (int i = 0; i < 3; i++) {
#ifdef RESULT
        pthread_join(threads[i], &results[i]);
#else
        pthread_join(threads[i], NULL);
#endif
#ifdef FIRST_JOINED
        assert(0);
#endif
    }
    // Each holds if the threads take their tickets in the order in which they were started.
#if defined HANDLE || defined ADDRESS_ORDER
    assert(marks[0] < marks[1]);
#elif defined ADDRESS_BYTES
    assert(((unsigned char *)&marks[0])[4] < ((unsigned char *)&marks[1])[4]);
#elif defined RESULT
    assert(!results[0]);
#endif
}
