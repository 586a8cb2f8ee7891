// One twin reads 2, and so causes a write of 1 that comes earlier in coherence, which the other
// reads. Neither order of the two follows both reads-from and coherence.
// verify -m rc11 => 1 assertion failed
// verify -m sc => 0 no fault
#include "common.h"

atomic_int x, y, z;

static void *twin(void *unused)
{
    int seen = atomic_load_explicit(&x, memory_order_relaxed);
    if (seen)
        atomic_store_explicit(seen == 2 ? &y : &z, 1, memory_order_relaxed);
    return NULL;
}

static void *answer(void *unused)
{
    if (atomic_load_explicit(&y, memory_order_relaxed))
        atomic_store_explicit(&x, 1, memory_order_relaxed);
    return NULL;
}

int main(void)
{
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, i < 2 ? twin : answer, NULL);
    atomic_store_explicit(&x, 2, memory_order_relaxed);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    assert(!(z && x == 2));
}
