// verify => 0 no fault, in 2 executions
// verify -- -DSECOND=crossed => 1 deadlock: thread 1 (in_order) waits to lock b, which thread 2
// holds verify -- -DSECOND=polls => 0 no fault verify -- -DSECOND=polls -DWANTED=2 => 1 hang:
// thread 2 (polls) verify -- -DSECOND=tries => 1 assertion failed: !pthread_mutex_trylock(&a)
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
