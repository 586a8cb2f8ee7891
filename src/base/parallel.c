#include "base/parallel.h"

#include <stdbool.h>

/* Far enough that one slow task seldom idles the other threads. */
enum { RESULTS_AHEAD = 512 };

typedef struct {
    size_t count;
    TaskFunction run;
    ResultFunction take;
    void *context;

    GMutex lock;
    GCond has_room;
    /* A broadcast is a system call even if no thread waits. */
    unsigned waiting;
    size_t next_to_run;
    size_t next_to_take;
    bool is_taking;
    void *results[RESULTS_AHEAD];
    bool is_ready[RESULTS_AHEAD];
} Schedule;

/* Whichever thread finds results ready takes them, so no thread is woken just to print. */
static void take_ready_results(Schedule *schedule)
{
    if (schedule->is_taking)
        return;
    schedule->is_taking = true;
    while (schedule->is_ready[schedule->next_to_take % RESULTS_AHEAD]) {
        size_t slot = schedule->next_to_take % RESULTS_AHEAD;
        g_mutex_unlock(&schedule->lock);
        schedule->take(schedule->next_to_take, schedule->results[slot], schedule->context);
        g_mutex_lock(&schedule->lock);
        schedule->is_ready[slot] = false;
        schedule->next_to_take++;
        if (schedule->waiting > 0)
            g_cond_broadcast(&schedule->has_room);
    }
    schedule->is_taking = false;
}

static void *work(void *data)
{
    Schedule *schedule = data;
    g_mutex_lock(&schedule->lock);
    while (schedule->next_to_run < schedule->count) {
        if (schedule->next_to_run - schedule->next_to_take >= RESULTS_AHEAD) {
            schedule->waiting++;
            g_cond_wait(&schedule->has_room, &schedule->lock);
            schedule->waiting--;
            continue;
        }
        size_t index = schedule->next_to_run++;
        g_mutex_unlock(&schedule->lock);
        void *result = schedule->run(index, schedule->context);
        g_mutex_lock(&schedule->lock);
        schedule->results[index % RESULTS_AHEAD] = result;
        schedule->is_ready[index % RESULTS_AHEAD] = true;
        take_ready_results(schedule);
    }
    g_mutex_unlock(&schedule->lock);
    return NULL;
}

void parallel_in_order(size_t count, unsigned jobs, TaskFunction run, ResultFunction take,
                       void *context)
{
    Schedule schedule = {.count = count, .run = run, .take = take, .context = context};
    g_mutex_init(&schedule.lock);
    g_cond_init(&schedule.has_room);

    /* The calling thread works too, so it does no harm if the system grants fewer threads. */
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (size_t i = 1; i < MIN(jobs, count); i++) {
        GThread *thread = g_thread_try_new("worker", work, &schedule, NULL);
        if (thread)
            g_ptr_array_add(threads, thread);
    }
    work(&schedule);
    for (unsigned i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);

    g_cond_clear(&schedule.has_room);
    g_mutex_clear(&schedule.lock);
}
