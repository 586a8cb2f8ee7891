// The last thread to count itself done reads the sum with an update, which only load buffering
// lets it do too early.
// verify => 1 takes effect after a later write of its thread
// verify -m cpp20 => 1 assertion failed
// verify -m rc11 => 0 no fault
// verify --json -- -DORDER=memory_order_acq_rel => 0 "load_buffering":[]
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

#ifndef ORDER
#define ORDER memory_order_relaxed
#endif

static atomic_int sum, done;

static void *add(void *argument)
{
    atomic_fetch_add_explicit(&sum, 1, memory_order_relaxed);
    if (atomic_fetch_add_explicit(&done, 1, ORDER) == 1)
        assert(atomic_exchange_explicit(&sum, 0, memory_order_relaxed) == 2);
    return argument;
}

int main(void)
{
    pthread_t other;
    pthread_create(&other, NULL, add, NULL);
    add(NULL);
    pthread_join(other, NULL);
}
