// verify --link linked-flag.c => 0 no fault
// verify --link linked-flag.c -- -DRAISE=memory_order_relaxed => 1 linked-flag.c:11: relaxed ->
// verify => 2 --link FILE adds
// verify --link linked.c => 2 cannot link it
// verify --link missing.c => 2 missing.c: error
#include <assert.h>
#include <pthread.h>

void flag_raise(void);
void flag_await(void);

/* The other file has a variable of this name too. */
static int state;

static void *send(void *unused)
{
    state = 7;
    flag_raise();
    return unused;
}

int main(void)
{
    pthread_t sender;
    pthread_create(&sender, NULL, send, NULL);
    flag_await();
    assert(state == 7);
}
