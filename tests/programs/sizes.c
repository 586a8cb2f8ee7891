// verify => 0 Atomics of different sizes overlap
// verify -- -DUNLOCK=__ATOMIC_RELAXED => 1 data race on count
#include "common.h"
#ifndef UNLOCK
#define UNLOCK __ATOMIC_RELEASE
#endif

union {
    uint32_t both;
    struct {
        uint16_t serving, next;
    };
} lock;
int count;

void *work(void *unused)
{
    uint16_t ticket = __atomic_fetch_add(&lock.both, 1 << 16, __ATOMIC_RELAXED) >> 16;
    while (__atomic_load_n(&lock.serving, __ATOMIC_ACQUIRE) != ticket)
        continue;
    count++;
    __atomic_store_n(&lock.serving, ticket + 1, UNLOCK);
    return NULL;
}

int main(void)
{
    RUN(work, work);
    assert(lock.serving == 2 && lock.next == 2 && count == 2);
}
