#include "jobs.h"

bool once_claim(int *flag)
{
    int unclaimed = 0;
    return __atomic_compare_exchange_n(flag, &unclaimed, 1, false, __ATOMIC_SEQ_CST,
                                       __ATOMIC_SEQ_CST);
}
