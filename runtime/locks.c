/* Mutexes, spin locks, read-write locks and what runs once. Each is a word that is taken with
 * acquire and given back with release, and a thread that waits for one spins. */

enum { MAX_HELD = 32, MAX_WAITING_THREADS = 64, DESTROYED = -1 };
enum { MUTEX_NORMAL, MUTEX_RECURSIVE, MUTEX_CHECKED };

typedef struct {
    int lock;
    int unused[3];
    int kind;
} Mutex;

typedef struct {
    const void *lock;
    /* How often it is held; -1 for a read-write lock that is held for writing. */
    long count;
} Held;

/* Only its own thread sees this, so keeping it costs no events. */
static _Thread_local Held held[MAX_HELD];

/* An unused entry if the thread does not hold the lock. */
static Held *holding(const void *lock)
{
    Held *unused = NULL;
    for (Held *entry = held; entry < held + MAX_HELD; entry++) {
        if (entry->lock == lock)
            return entry;
        if (!entry->lock && !unused)
            unused = entry;
    }
    if (!unused)
        __fenceline_refuse("a thread may hold 32 locks at once");
    return unused;
}

static int note_held(Held *entry, const void *lock, long count)
{
    entry->lock = count ? lock : NULL;
    entry->count = count;
    return 0;
}

static int is_taken(int found)
{
    if (found == DESTROYED)
        __fenceline_fail("a mutex is locked after it was destroyed");
    return !found;
}

static void take(int *lock)
{
    while (!is_taken(__fenceline_lock(lock)))
        continue;
}

/* The state of some objects is in side words. Their first word only shows whether they are alive.
 */
static int set_alive(void *object, int is_alive)
{
    *(int *)object = is_alive ? 0 : DESTROYED;
    return 0;
}

static void require_alive(const void *object)
{
    if (*(const int *)object == DESTROYED)
        __fenceline_fail(
            "a condition variable or a read-write lock is used after it was destroyed");
}

static word thread_number(void)
{
    if (pthread_self() > MAX_WAITING_THREADS)
        __fenceline_refuse("only the first 64 threads may use a condition variable, a futex, a "
                           "barrier or a read-write lock");
    return pthread_self() - 1;
}

int pthread_mutexattr_init(int *attributes)
{
    return *attributes = MUTEX_NORMAL;
}

int pthread_mutexattr_settype(int *attributes, int kind)
{
    *attributes = kind;
    return 0;
}

int pthread_mutexattr_destroy(int *attributes)
{
    return 0;
}

int pthread_mutex_init(Mutex *mutex, const int *attributes)
{
    mutex->kind = attributes ? *attributes : MUTEX_NORMAL;
    return mutex->lock = 0;
}

int pthread_mutex_destroy(Mutex *mutex)
{
    if (mutex->lock == 1)
        __fenceline_fail("a mutex is destroyed while it is locked");
    mutex->lock = DESTROYED;
    return 0;
}

int pthread_mutex_lock(Mutex *mutex)
{
    Held *entry = holding(mutex);
    if (entry->count && mutex->kind == MUTEX_CHECKED)
        return EDEADLK;
    if (!entry->count || mutex->kind != MUTEX_RECURSIVE)
        take(&mutex->lock);
    return note_held(entry, mutex, entry->count + 1);
}

int pthread_mutex_trylock(Mutex *mutex)
{
    Held *entry = holding(mutex);
    if (entry->count ? mutex->kind != MUTEX_RECURSIVE
                     : !is_taken(__fenceline_try_lock(&mutex->lock)))
        return EBUSY;
    return note_held(entry, mutex, entry->count + 1);
}

int pthread_mutex_timedlock(Mutex *mutex, const struct timespec *deadline)
{
    return pthread_mutex_trylock(mutex) ? time_out(deadline) : 0;
}

int pthread_mutex_clocklock(Mutex *mutex, int clock, const struct timespec *deadline)
{
    return pthread_mutex_timedlock(mutex, deadline);
}

int pthread_mutex_unlock(Mutex *mutex)
{
    Held *entry = holding(mutex);
    if (!entry->count && mutex->kind != MUTEX_RECURSIVE && mutex->kind != MUTEX_CHECKED)
        __fenceline_fail("a mutex is unlocked by a thread that does not hold it");
    if (!entry->count)
        return EPERM;
    if (entry->count == 1)
        __fenceline_unlock(&mutex->lock);
    return note_held(entry, mutex, entry->count - 1);
}

int pthread_spin_init(int *lock, int is_shared)
{
    return *lock = 0;
}

int pthread_spin_destroy(int *lock)
{
    return 0;
}

int pthread_spin_lock(int *lock)
{
    take(lock);
    return note_held(holding(lock), lock, 1);
}

int pthread_spin_trylock(int *lock)
{
    return !__fenceline_try_lock(lock) ? note_held(holding(lock), lock, 1) : EBUSY;
}

int pthread_spin_unlock(int *lock)
{
    if (!holding(lock)->count)
        __fenceline_fail("a spin lock is unlocked by a thread that does not hold it");
    __fenceline_unlock(lock);
    return note_held(holding(lock), lock, 0);
}

/* A read-write lock has a lock for each thread that uses it. A reader takes its own and a writer
 * takes them all, so readers do not synchronise with one another. */
static word threads_to_exclude(void *lock, int writes)
{
    word own = 1UL << thread_number();
    word all = __fenceline_visitors(lock);
    return writes ? all : own;
}

static int *reader_lock(void *lock, word threads)
{
    return __fenceline_side_word(lock, READER + __builtin_ctzl(threads));
}

static void admit(void *lock, word threads)
{
    for (; threads; threads &= threads - 1)
        __fenceline_unlock(reader_lock(lock, threads));
}

/* A writer keeps no reader out while it waits, since glibc prefers readers. */
static void exclude_readers(void *lock, word all)
{
    take(__fenceline_side_word(lock, GUARD));
    for (word rest = all; rest;) {
        if (!__fenceline_lock(reader_lock(lock, rest))) {
            rest &= rest - 1;
            continue;
        }
        admit(lock, all & ~rest);
        take(reader_lock(lock, rest));
        __fenceline_unlock(reader_lock(lock, rest));
        rest = all;
    }
    __fenceline_unlock(__fenceline_side_word(lock, GUARD));
}

static int exclude(void *lock, int writes)
{
    Held *entry = holding(lock);
    require_alive(lock);
    if (entry->count < 0)
        return EDEADLK;
    if (writes)
        exclude_readers(lock, threads_to_exclude(lock, 1));
    else if (!entry->count)
        take(reader_lock(lock, threads_to_exclude(lock, 0)));
    return note_held(entry, lock, writes ? -1 : entry->count + 1);
}

static int try_to_exclude(void *lock, int writes)
{
    Held *entry = holding(lock);
    require_alive(lock);
    if (entry->count)
        return writes || entry->count < 0 ? EBUSY : note_held(entry, lock, entry->count + 1);
    word all = threads_to_exclude(lock, writes), rest = all;
    while (rest && !__fenceline_try_lock(reader_lock(lock, rest)))
        rest &= rest - 1;
    if (rest)
        admit(lock, all & ~rest);
    return rest ? EBUSY : note_held(entry, lock, writes ? -1 : 1);
}

int pthread_rwlock_init(void *lock, const void *attributes)
{
    return set_alive(lock, 1);
}

int pthread_rwlock_destroy(void *lock)
{
    return set_alive(lock, 0);
}

int pthread_rwlock_rdlock(void *lock)
{
    return exclude(lock, 0);
}

int pthread_rwlock_wrlock(void *lock)
{
    return exclude(lock, 1);
}

int pthread_rwlock_tryrdlock(void *lock)
{
    return try_to_exclude(lock, 0);
}

int pthread_rwlock_trywrlock(void *lock)
{
    return try_to_exclude(lock, 1);
}

int pthread_rwlock_unlock(void *lock)
{
    Held *entry = holding(lock);
    if (!entry->count)
        __fenceline_fail("a read-write lock is unlocked by a thread that does not hold it");
    require_alive(lock);
    if (entry->count <= 1)
        admit(lock, threads_to_exclude(lock, entry->count < 0));
    return note_held(entry, lock, entry->count < 0 ? 0 : entry->count - 1);
}

enum { ONCE_NOT_YET, ONCE_RUNNING, ONCE_DONE };

/* Whether the caller is to run it. Otherwise it has been run. */
static int begin_once(int *state)
{
    for (;;) {
        int found = ONCE_NOT_YET;
        if (__atomic_compare_exchange_n(state, &found, ONCE_RUNNING, 0, __ATOMIC_ACQUIRE,
                                        __ATOMIC_ACQUIRE))
            return 1;
        if (found == ONCE_DONE)
            return 0;
    }
}

int pthread_once(int *state, void (*run)(void))
{
    if (begin_once(state)) {
        run();
        __atomic_store_n(state, ONCE_DONE, __ATOMIC_RELEASE);
    }
    return 0;
}

/* What libatomic does for an object that is too large for the processor: it takes a lock. That
 * gives at least acquire and release, whatever ordering was asked for. */
void large_load(size_t bytes, void *object, void *result, int order) __asm__("__atomic_load");
void large_store(size_t bytes, void *object, void *value, int order) __asm__("__atomic_store");
void large_exchange(size_t bytes, void *object, void *value, void *result,
                    int order) __asm__("__atomic_exchange");
_Bool large_compare_exchange(size_t bytes, void *object, void *expected, void *desired, int success,
                             int failure) __asm__("__atomic_compare_exchange");

void large_exchange(size_t bytes, void *object, void *value, void *result, int order)
{
    take(__fenceline_side_word(object, GUARD));
    memcpy(result, object, result ? bytes : 0);
    memcpy(object, value, value ? bytes : 0);
    __fenceline_unlock(__fenceline_side_word(object, GUARD));
}

void large_load(size_t bytes, void *object, void *result, int order)
{
    large_exchange(bytes, object, NULL, result, order);
}

void large_store(size_t bytes, void *object, void *value, int order)
{
    large_exchange(bytes, object, value, NULL, order);
}

_Bool large_compare_exchange(size_t bytes, void *object, void *expected, void *desired, int success,
                             int failure)
{
    take(__fenceline_side_word(object, GUARD));
    _Bool is_equal = 1;
    for (size_t i = 0; i < bytes; i++) {
        unsigned char found = 0, wanted = 0;
        memcpy(&found, (char *)object + i, 1);
        memcpy(&wanted, (char *)expected + i, 1);
        is_equal &= !__fenceline_defined(found ^ wanted);
    }
    memcpy(is_equal ? object : expected, is_equal ? desired : object, bytes);
    __fenceline_unlock(__fenceline_side_word(object, GUARD));
    return is_equal;
}
