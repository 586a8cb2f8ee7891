// Two loads on one line have their orderings the wrong way round.
// verify -m rc11 => 1 relaxed -> acquire (load)
// sweep --weakest -m rc11 => 0 one-line.c:21: relaxed -> acquire (load)
// sweep --weakest -m rc11 => 0 one-line.c:21: acquire -> relaxed (load)
#include "common.h"

#define LOAD(place, order) atomic_load_explicit(&place, memory_order_##order)

atomic_int head, tail;
int item;

static void *produce(void *unused)
{
    item = 1;
    atomic_store_explicit(&tail, 1, memory_order_release);
    return NULL;
}

static void *consume(void *unused)
{
    while (LOAD(head, acquire) == LOAD(tail, relaxed))
        continue;
    assert(item);
    return NULL;
}

int main(void)
{
    RUN(produce, consume);
}
