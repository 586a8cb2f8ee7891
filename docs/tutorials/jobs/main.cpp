#include "jobs.h"

#include <atomic>
#include <cstdio>
#include <pthread.h>

namespace jobs
{

constexpr int count = 100;
ring queue;
int reported;
std::atomic<long> total;

void record(int job)
{
    total.fetch_add(job, std::memory_order_relaxed);
}

void *produce(void *)
{
    for (int job = 1; job <= count; job += ring_push(&queue, job)) {
    }
    return nullptr;
}

void report()
{
    if (once_claim(&reported))
        std::printf("total %ld\n", total.load());
}

} // namespace jobs

int main()
{
    pthread_t producer;
    pthread_create(&producer, nullptr, jobs::produce, nullptr);
    for (int done = 0, job; done < jobs::count;) {
        if (ring_pop(&jobs::queue, &job)) {
            jobs::record(job);
            done++;
        }
    }
    pthread_join(producer, nullptr);
    jobs::report();
}
