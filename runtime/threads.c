/* The end of a thread, its keys, and C11's threads in terms of POSIX's. */

enum { MAX_DESTRUCTORS = 32, MAX_KEYS = 32 };

static _Thread_local struct {
    void (*run)(void *);
    void *object;
} destructors[MAX_DESTRUCTORS];
static _Thread_local unsigned destructor_count;

int __cxa_thread_atexit(void (*run)(void *), void *object, void *library)
{
    if (destructor_count == MAX_DESTRUCTORS)
        __fenceline_refuse("a thread may have 32 destructors");
    destructors[destructor_count].run = run;
    destructors[destructor_count++].object = object;
    return 0;
}

void __fenceline_run_destructors(void)
{
    while (destructor_count > 0) {
        destructor_count--;
        destructors[destructor_count].run(destructors[destructor_count].object);
    }
}

void pthread_exit(void *result)
{
    __fenceline_run_destructors();
    __fenceline_end_thread(result);
}

int pthread_equal(word one, word other)
{
    return one == other;
}

static unsigned key_count;
static void (*key_destructors[MAX_KEYS])(void *);
static _Thread_local void *key_values[MAX_KEYS];
static _Thread_local word keys_to_destroy;

int pthread_key_create(unsigned *key, void (*destroy)(void *))
{
    *key = __atomic_fetch_add(&key_count, 1, __ATOMIC_RELAXED);
    if (*key >= MAX_KEYS)
        return EAGAIN;
    key_destructors[*key] = destroy;
    return 0;
}

int pthread_key_delete(unsigned key)
{
    __atomic_store_n(&key_destructors[key], NULL, __ATOMIC_RELAXED);
    return 0;
}

void *pthread_getspecific(unsigned key)
{
    return key_values[key];
}

static void destroy_value(void *key)
{
    void *value = key_values[(word)key];
    void (*destroy)(void *) = __atomic_load_n(&key_destructors[(word)key], __ATOMIC_RELAXED);
    key_values[(word)key] = NULL;
    keys_to_destroy &= ~(1UL << (word)key);
    if (value && destroy)
        destroy(value);
}

int pthread_setspecific(unsigned key, void *value)
{
    if (value && !(keys_to_destroy >> key & 1))
        __cxa_thread_atexit(destroy_value, (void *)(word)key, NULL);
    keys_to_destroy |= (word)(value != NULL) << key;
    key_values[key] = value;
    return 0;
}

enum { THRD_SUCCESS, THRD_BUSY, THRD_ERROR, THRD_TIMEDOUT = 4, MTX_RECURSIVE = 1 };

static int thrd_result(int number)
{
    return !number               ? THRD_SUCCESS
           : number == EBUSY     ? THRD_BUSY
           : number == ETIMEDOUT ? THRD_TIMEDOUT
                                 : THRD_ERROR;
}

int thrd_create(word *thread, int (*run)(void *), void *argument)
{
    return pthread_create(thread, NULL, (void *(*)(void *))run, argument);
}

int thrd_join(word thread, int *result)
{
    void *returned;
    pthread_join(thread, &returned);
    if (result)
        *result = (int)(word)returned;
    return THRD_SUCCESS;
}

void thrd_exit(int result)
{
    pthread_exit((void *)(word)result);
}

int mtx_init(Mutex *mutex, int type)
{
    int kind = type & MTX_RECURSIVE ? MUTEX_RECURSIVE : MUTEX_NORMAL;
    return pthread_mutex_init(mutex, &kind);
}

int mtx_trylock(Mutex *mutex)
{
    return thrd_result(pthread_mutex_trylock(mutex));
}

int mtx_timedlock(Mutex *mutex, const struct timespec *deadline)
{
    return thrd_result(pthread_mutex_timedlock(mutex, deadline));
}

int cnd_timedwait(void *condition, Mutex *mutex, const struct timespec *deadline)
{
    return thrd_result(pthread_cond_timedwait(condition, mutex, deadline));
}

#define SAME_AS(name, original) extern __typeof__(original) name __attribute__((alias(#original)))

SAME_AS(thrd_equal, pthread_equal);
SAME_AS(mtx_lock, pthread_mutex_lock);
SAME_AS(mtx_unlock, pthread_mutex_unlock);
SAME_AS(mtx_destroy, pthread_mutex_destroy);
SAME_AS(cnd_init, pthread_cond_init);
SAME_AS(cnd_destroy, pthread_cond_destroy);
SAME_AS(cnd_wait, pthread_cond_wait);
SAME_AS(cnd_signal, pthread_cond_signal);
SAME_AS(cnd_broadcast, pthread_cond_broadcast);
SAME_AS(call_once, pthread_once);
SAME_AS(tss_create, pthread_key_create);
SAME_AS(tss_delete, pthread_key_delete);
SAME_AS(tss_get, pthread_getspecific);
SAME_AS(tss_set, pthread_setspecific);
