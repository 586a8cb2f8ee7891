// Store buffering, with a barrier in inline assembly.
// verify -m rc11 -- -DBARRIER='"mfence":::"memory"' => 0 no fault
// verify -m rc11 -- -DBARRIER='"":::"memory"' => 1 assertion failed
// verify -m rc11 -- -DBARRIER='"mfence":::' => 2 inline assembly is not supported
#include "common.h"

atomic_int flags[2];
int seen[2];

static void *enter(void *place)
{
    intptr_t own = (intptr_t)place;
    atomic_store_explicit(&flags[own], 1, memory_order_relaxed);
    __asm__ volatile(BARRIER);
    seen[own] = atomic_load_explicit(&flags[!own], memory_order_relaxed);
    return NULL;
}

int main(void)
{
    RUN(enter, enter);
    assert(seen[0] || seen[1]);
}
