// verify => 0 no fault, in 2 executions
// verify -- -DSECOND=crossed => 1 deadlock: thread 1 (in_order) waits to lock b, which thread 2
// verify -- -DSECOND=polls => 0 no fault
// verify -- -DSECOND=polls -DWANTED=2 => 1 hang: thread 2 (polls)
// verify -- -DSECOND=lets_go => 1 assertion failed: !count
// verify -- -DSECOND=times_out => 1 hang
// verify -- -DSECOND=tries => 1 assertion failed: !pthread_mutex_trylock(&a)
// verify -- -DSECOND=strays => 1 unlocked by a thread that does not hold it
#include "common.h"
#ifndef SECOND
#define SECOND in_order
#endif
#ifndef WANTED
#define WANTED 1
#endif

pthread_mutex_t a = PTHREAD_MUTEX_INITIALIZER, b;
int count;

void *in_order(void *unused)
{
    pthread_mutex_lock(&a);
    pthread_mutex_lock(&b);
    pthread_mutex_lock(&b);
    count++;
    pthread_mutex_unlock(&b);
    pthread_mutex_unlock(&b);
    pthread_mutex_unlock(&a);
    return NULL;
}

void *crossed(void *unused)
{
    pthread_mutex_lock(&b);
    pthread_mutex_lock(&a);
    pthread_mutex_unlock(&a);
    pthread_mutex_unlock(&b);
    return NULL;
}

void *polls(void *unused)
{
    for (int seen = 0; seen != WANTED;) {
        pthread_mutex_lock(&a);
        seen = count;
        pthread_mutex_unlock(&a);
    }
    return NULL;
}

/* A round that lets go of a mutex is not idle, even if it takes another meanwhile. */
void *lets_go(void *unused)
{
    static pthread_mutex_t other = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&a);
    int came_first = !count;
    for (; !count; pthread_mutex_unlock(&other)) {
        pthread_mutex_lock(&other);
        pthread_mutex_unlock(&a);
        pthread_mutex_lock(&a);
    }
    if (came_first)
        assert(!count);
    pthread_mutex_unlock(&a);
    return NULL;
}

void *times_out(void *unused)
{
    static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    pthread_mutex_lock(&a);
    while (count != 2)
        pthread_cond_timedwait(&never, &a, &(struct timespec){1});
    return NULL;
}

void *tries(void *unused)
{
    assert(!pthread_mutex_trylock(&a));
    pthread_mutex_unlock(&a);
    return NULL;
}

void *strays(void *unused)
{
    pthread_mutex_unlock(&a);
    return NULL;
}

int main(void)
{
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&b, &recursive);
    RUN(in_order, SECOND);
    pthread_mutex_destroy(&b);
}
