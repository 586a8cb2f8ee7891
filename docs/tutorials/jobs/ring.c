#include "jobs.h"

bool ring_push(struct ring *ring, int job)
{
    unsigned pushed = __atomic_load_n(&ring->pushed, __ATOMIC_RELAXED);
    if (pushed - __atomic_load_n(&ring->popped, __ATOMIC_ACQUIRE) == RING_SLOTS)
        return false;
    ring->slots[pushed % RING_SLOTS] = job;
    __atomic_store_n(&ring->pushed, pushed + 1, __ATOMIC_RELEASE);
    return true;
}

bool ring_pop(struct ring *ring, int *job)
{
    unsigned popped = __atomic_load_n(&ring->popped, __ATOMIC_RELAXED);
    if (popped == __atomic_load_n(&ring->pushed, __ATOMIC_ACQUIRE))
        return false;
    *job = ring->slots[popped % RING_SLOTS];
    __atomic_store_n(&ring->popped, popped + 1, __ATOMIC_RELEASE);
    return true;
}
