/* Condition variables, futexes, semaphores and barriers. The threads that sleep are a set in a side
 * word, which outlives the object, since that may be destroyed as soon as they are woken. */

static word *waiters_of(const void *object)
{
    return __fenceline_side_word(object, WAITERS);
}

static void enqueue(const void *object)
{
    __atomic_fetch_or(waiters_of(object), 1UL << thread_number(), __ATOMIC_RELAXED);
}

/* With a deadline, the executions in which the thread is never woken are those in which it times
 * out, and so are no hang. */
static void sleep_on(const void *object, int has_deadline)
{
    word own = 1UL << thread_number();
    while (__atomic_load_n(waiters_of(object), __ATOMIC_RELAXED) & own)
        __VERIFIER_assume(!has_deadline);
}

/* Any of the sleepers may be those that wake. Returns how many do. */
static int wake(const void *object, word most)
{
    word *waiters = waiters_of(object);
    for (;;) {
        word all = __atomic_load_n(waiters, __ATOMIC_RELAXED), left = all;
        if (!all || !most)
            return 0;
        for (word woken = 0; woken < most && __builtin_popcountl(all) > most; woken++) {
            word rest = left;
            for (word skipped = __fenceline_choose(__builtin_popcountl(left)); skipped; skipped--)
                rest &= rest - 1;
            left &= ~(rest & -rest);
        }
        left = left == all ? 0 : left;
        if (__atomic_compare_exchange_n(waiters, &all, left, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            return __builtin_popcountl(all ^ left);
    }
}

int pthread_cond_init(void *condition, const void *attributes)
{
    return set_alive(condition, 1);
}

int pthread_cond_destroy(void *condition)
{
    return set_alive(condition, 0);
}

int pthread_cond_timedwait(void *condition, Mutex *mutex, const struct timespec *deadline)
{
    require_alive(condition);
    int is_spurious = __fenceline_spurious();
    int times_out = !is_spurious && deadline && __fenceline_choose(2);
    if (!is_spurious && !times_out)
        enqueue(condition);
    if (pthread_mutex_unlock(mutex))
        return EPERM;
    if (!is_spurious && !times_out)
        sleep_on(condition, deadline != NULL);
    pthread_mutex_lock(mutex);
    return times_out ? time_out(deadline) : 0;
}

int pthread_cond_clockwait(void *condition, Mutex *mutex, int clock,
                           const struct timespec *deadline)
{
    return pthread_cond_timedwait(condition, mutex, deadline);
}

int pthread_cond_wait(void *condition, Mutex *mutex)
{
    return pthread_cond_timedwait(condition, mutex, NULL);
}

int pthread_cond_signal(void *condition)
{
    require_alive(condition);
    wake(condition, 1);
    return 0;
}

int pthread_cond_broadcast(void *condition)
{
    require_alive(condition);
    wake(condition, -1);
    return 0;
}

/* As in the kernel, a lock makes one step of comparing the word and joining the sleepers. */
static int futex_wait(unsigned *futex, unsigned expected, int has_deadline)
{
    int *guard = __fenceline_side_word(futex, GUARD);
    take(guard);
    int result = __atomic_load_n(futex, __ATOMIC_RELAXED) == expected ? 0 : EAGAIN;
    int is_spurious = !result && __fenceline_spurious();
    if (!result && !is_spurious && has_deadline && __fenceline_choose(2))
        result = ETIMEDOUT;
    if (!result && !is_spurious)
        enqueue(futex);
    __fenceline_unlock(guard);
    if (result || is_spurious)
        return result;
    sleep_on(futex, has_deadline);
    take(guard);
    __fenceline_unlock(guard);
    return 0;
}

static int futex_wake(unsigned *futex, word most)
{
    take(__fenceline_side_word(futex, GUARD));
    int woken = wake(futex, most);
    __fenceline_unlock(__fenceline_side_word(futex, GUARD));
    return woken;
}

/* By __fenceline_architecture. */
static const long gettid_numbers[] = {186, 207, 178}, futex_numbers[] = {202, 221, 98};
enum { FUTEX_WAIT = 0, FUTEX_WAKE = 1, FUTEX_WAIT_BITSET = 9, FUTEX_COMMAND = 127 };

int gettid(void)
{
    return pthread_self();
}

long syscall(long number, unsigned *futex, int operation, unsigned value,
             const struct timespec *deadline, void *unused, unsigned bitset)
{
    if (number == gettid_numbers[__fenceline_architecture()])
        return gettid();
    int command =
        number == futex_numbers[__fenceline_architecture()] ? operation & FUTEX_COMMAND : -1;
    if (command == FUTEX_WAKE)
        return futex_wake(futex, value);
    if (command != FUTEX_WAIT && (command != FUTEX_WAIT_BITSET || bitset != -1U))
        __fenceline_refuse("of the system calls, only futex's wait and wake are supported");
    int result = futex_wait(futex, value, deadline != NULL);
    return result ? fail_with(result == ETIMEDOUT ? time_out(deadline) : result) : 0;
}

int sem_init(unsigned *semaphore, int is_shared, unsigned value)
{
    *semaphore = value;
    return 0;
}

int sem_destroy(unsigned *semaphore)
{
    return 0;
}

static int decrement(unsigned *semaphore)
{
    for (;;) {
        unsigned value = __atomic_load_n(semaphore, __ATOMIC_RELAXED);
        if (!value)
            return 0;
        if (__atomic_compare_exchange_n(semaphore, &value, value - 1, 0, __ATOMIC_ACQUIRE,
                                        __ATOMIC_RELAXED))
            return 1;
    }
}

int sem_trywait(unsigned *semaphore)
{
    return decrement(semaphore) ? 0 : fail_with(EAGAIN);
}

int sem_timedwait(unsigned *semaphore, const struct timespec *deadline)
{
    return decrement(semaphore) ? 0 : fail_with(time_out(deadline));
}

int sem_wait(unsigned *semaphore)
{
    while (!decrement(semaphore))
        continue;
    return 0;
}

int sem_post(unsigned *semaphore)
{
    __atomic_fetch_add(semaphore, 1, __ATOMIC_RELEASE);
    return 0;
}

int sem_getvalue(unsigned *semaphore, int *value)
{
    *value = __atomic_load_n(semaphore, __ATOMIC_RELAXED);
    return 0;
}

typedef struct {
    unsigned count;
    unsigned arrivals;
} Barrier;

enum { BARRIER_SERIAL_THREAD = -1 };

int pthread_barrier_init(Barrier *barrier, const void *attributes, unsigned count)
{
    if (!count)
        return EINVAL;
    unsigned before;
    memcpy(&before, &barrier->count, sizeof before);
    if (__fenceline_defined(before))
        __fenceline_fail("a barrier is initialised twice");
    barrier->count = count;
    return barrier->arrivals = 0;
}

int pthread_barrier_destroy(Barrier *barrier)
{

    return barrier->count = 0;
}

static word *arrival(Barrier *barrier, word round, word thread)
{
    return __fenceline_side_word(barrier, ARRIVAL + round * MAX_WAITING_THREADS + thread);
}

/* If the barrier always has the same threads, the order in which they come does not matter: each
 * raises a flag of its own and waits for the others'. Returns a word that is this round's alone. */
static word *meet_known_threads(Barrier *barrier, word threads)
{
    word *rounds = __fenceline_side_word(barrier, READER + thread_number());
    word round = ++*rounds;
    __atomic_store_n(arrival(barrier, round, thread_number()), 1, __ATOMIC_RELEASE);
    for (threads &= ~(1UL << thread_number()); threads; threads &= threads - 1) {
        while (!__atomic_load_n(arrival(barrier, round, __builtin_ctzl(threads)), __ATOMIC_ACQUIRE))
            continue;
    }
    return __fenceline_side_word(barrier, ~round);
}

/* Otherwise they take tickets, and each batch of them counts its own arrivals. */
static word *meet_any_threads(Barrier *barrier, unsigned count)
{
    word *batches = __fenceline_side_word(barrier, WAITERS);
    unsigned ticket = __atomic_fetch_add(&barrier->arrivals, 1, __ATOMIC_RELAXED);
    word *arrived = __fenceline_side_word(batches, (word)count << 32 | ticket / count);
    word goal = (__atomic_fetch_add(arrived, 1, __ATOMIC_RELEASE) / count + 1) * count;
    while (__atomic_load_n(arrived, __ATOMIC_ACQUIRE) < goal)
        continue;
    return __fenceline_side_word(arrived, goal);
}

word *__fenceline_barrier_pass(Barrier *barrier)
{
    unsigned count = barrier->count;
    if (!count)
        __fenceline_fail("a barrier is used that is not initialised");
    word threads = threads_to_exclude(barrier, 1);
    return __builtin_popcountl(threads) == count ? meet_known_threads(barrier, threads)
                                                 : meet_any_threads(barrier, count);
}

int pthread_barrier_wait(Barrier *barrier)
{
    word unclaimed = 0;
    return __atomic_compare_exchange_n(__fenceline_barrier_pass(barrier), &unclaimed, 1, 0,
                                       __ATOMIC_RELAXED, __ATOMIC_RELAXED)
               ? BARRIER_SERIAL_THREAD
               : 0;
}
