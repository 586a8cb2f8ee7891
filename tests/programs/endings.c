// verify -- -DEND=return => 0 can exit with a status other than 0
// verify -- -DEND=exit => 0 can exit with a status other than 0
// verify -- -DEND=return -DORDER=memory_order_acq_rel => 2 leaves out an atomic operation
// verify -- -DEND=return -DFAILURE=memory_order_release => 0 no fault
// verify -- -DEND=return -Wall -Werror -Werror=unused-parameter => 0 no fault
// verify -- -DEND=return -DSLOTS=1 -fsanitize=array-bounds -fsanitize-trap=array-bounds => 1 traps
#include "common.h"

#ifndef ORDER
#define ORDER memory_order_release
#endif
#ifndef FAILURE
#define FAILURE memory_order_relaxed
#endif
#ifndef SLOTS
#define SLOTS 2
#endif

struct {
    int slots[SLOTS];
    int spare;
    atomic_int count;
} ring;

void *adds(void *place)
{
    ring.slots[(intptr_t)place] = 1;
    atomic_store_explicit(&ring.count, ring.count + 1, ORDER);
    return NULL;
}

int main(int count, char **unused)
{
    RUN(adds, adds);
    END(!atomic_compare_exchange_strong_explicit(&ring.count, &(int){2}, 0, memory_order_seq_cst,
                                                 FAILURE));
}
