// verify -- -DCONTENDED=2 => 0 no fault
// verify -- -DCONTENDED=1 => 1 waits on state, and is never woken
#include "common.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

atomic_int state;
int count;

void *work(void *unused)
{
    int found = 0;
    if (!atomic_compare_exchange_strong(&state, &found, 1)) {
        while (atomic_exchange(&state, CONTENDED))
            syscall(SYS_futex, &state, FUTEX_WAIT_PRIVATE, CONTENDED, NULL);
    }
    count++;
    if (atomic_exchange(&state, 0) == 2)
        syscall(SYS_futex, &state, FUTEX_WAKE_PRIVATE, 1);
    return NULL;
}

int main(void)
{
    RUN(work, work);
    assert(count == 2);
}
