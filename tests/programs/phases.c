// verify -- -DTHREADS=passes,passes,passes -DPARTY=3 => 0 no fault, in 1 execution
// verify -- -DTHREADS=passes,passes,passes -DPARTY=4 => 1 hang
// verify -- -DTHREADS=elects,elects -DPARTY=2 => 0 no fault, in 2 executions
// verify -- -DTHREADS=reads,reads,writes => 0 no fault, in 4 executions
// verify -- -DTHREADS=reads,writes_as_reader => 1 data race on value
// verify -- -DTHREADS=posts_as_reader,writes,takes_as_reader => 0 no fault
// verify -- -DTHREADS=reads,destroys => 1 data race on lock
// verify -- -DTHREADS=posts,takes => 0 no fault
#include "common.h"

#include <semaphore.h>
#ifndef PARTY
#define PARTY 1
#endif

pthread_barrier_t barrier;
pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
sem_t semaphore;
int slots[3], value;

void *passes(void *place)
{
    slots[(intptr_t)place] = 1;
    pthread_barrier_wait(&barrier);
    assert(slots[0] + slots[1] + slots[2] == 3);
    pthread_barrier_wait(&barrier);
    slots[(intptr_t)place] = 0;
    return NULL;
}

void *elects(void *unused)
{
    if (pthread_barrier_wait(&barrier) == PTHREAD_BARRIER_SERIAL_THREAD)
        value++;
    return NULL;
}

void *reads(void *unused)
{
    pthread_rwlock_rdlock(&lock);
    assert(value != 1);
    pthread_rwlock_unlock(&lock);
    return NULL;
}

void *writes(void *unused)
{
    pthread_rwlock_wrlock(&lock);
    value = 1;
    value = 2;
    pthread_rwlock_unlock(&lock);
    return NULL;
}

void *writes_as_reader(void *unused)
{
    pthread_rwlock_rdlock(&lock);
    value = 2;
    pthread_rwlock_unlock(&lock);
    return NULL;
}

void *posts(void *unused)
{
    value = 1;
    sem_post(&semaphore);
    return NULL;
}

void *takes(void *unused)
{
    sem_wait(&semaphore);
    assert(value == 1);
    return NULL;
}

void *posts_as_reader(void *unused)
{
    pthread_rwlock_rdlock(&lock);
    sem_post(&semaphore);
    pthread_rwlock_unlock(&lock);
    return NULL;
}

void *takes_as_reader(void *unused)
{
    pthread_rwlock_rdlock(&lock);
    sem_wait(&semaphore);
    pthread_rwlock_unlock(&lock);
    return NULL;
}

void *destroys(void *unused)
{
    pthread_rwlock_destroy(&lock);
    return NULL;
}

int main(void)
{
    pthread_barrier_init(&barrier, NULL, PARTY);
    sem_init(&semaphore, 0, 0);
    RUN(THREADS);
}
