// verify -- -DWAIT=while -DWAKE=cnd_broadcast => 0 no fault
// verify -- -DWAIT=if -DWAKE=cnd_broadcast => 1 wake spuriously
// verify -- -DWAIT=while -DWAKE=cnd_signal => 1 waits on changed, and is never woken
#include <assert.h>
#include <threads.h>

mtx_t mutex;
cnd_t changed;
once_flag once = ONCE_FLAG_INIT;
int is_ready, setups;

static void set_up(void)
{
    setups++;
}

static int wait_for_it(void *unused)
{
    call_once(&once, set_up);
    mtx_lock(&mutex);
    WAIT(!is_ready)
    cnd_wait(&changed, &mutex);
    assert(is_ready);
    mtx_unlock(&mutex);
    return setups;
}

int main(void)
{
    thrd_t threads[2];
    mtx_init(&mutex, mtx_plain);
    cnd_init(&changed);
    for (int i = 0; i < 2; i++)
        thrd_create(&threads[i], wait_for_it, NULL);
    mtx_lock(&mutex);
    is_ready = 1;
    mtx_unlock(&mutex);
    WAKE(&changed);
    for (int i = 0, result; i < 2; i++) {
        thrd_join(threads[i], &result);
        assert(result == 1);
    }
}
