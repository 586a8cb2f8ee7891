/* The parts of libstdc++ and of the Itanium C++ ABI that its headers leave to the library. */

/* The first byte of a guard says that the static is ready. The second word is the library's. */
int __cxa_guard_acquire(int *guard)
{
    return begin_once(guard + 1);
}

void __cxa_guard_release(int *guard)
{
    __atomic_store_n((char *)guard, 1, __ATOMIC_RELEASE);
    __atomic_store_n(guard + 1, ONCE_DONE, __ATOMIC_RELEASE);
}

/* std::thread::_State: its virtual functions are two destructors and _M_run. */
typedef struct ThreadState {
    void (*const *functions)(struct ThreadState *);
} ThreadState;

enum { DELETING_DESTRUCTOR = 1, RUN = 2 };

static void *run_thread(void *argument)
{
    ThreadState *state = argument;
    state->functions[RUN](state);
    state->functions[DELETING_DESTRUCTOR](state);
    return NULL;
}

/* std::thread::_M_start_thread, which takes a unique_ptr. */
void _ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE(
    word *thread, ThreadState **owner)
{
    ThreadState *state = *owner;
    *owner = NULL;
    pthread_create(thread, NULL, run_thread, state);
}

/* std::thread::detach and join. */
void _ZNSt6thread6detachEv(word *thread)
{
    if (!*thread)
        __fenceline_fail("a std::thread that is not joinable is joined or detached");
    *thread = 0;
}

void _ZNSt6thread4joinEv(word *thread)
{
    if (*thread)
        pthread_join(*thread, NULL);
    _ZNSt6thread6detachEv(thread);
}

/* std::thread::hardware_concurrency. It may say 0, but a test would then start no thread, and pass.
 */
unsigned _ZNSt6thread20hardware_concurrencyEv(void)
{
    __fenceline_refuse("hardware_concurrency has no value here; write the number of threads");
    return 0;
}

/* std::condition_variable::wait, whose unique_lock starts with the mutex. */
void _ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE(void *condition, Mutex **lock)
{
    pthread_cond_wait(condition, *lock);
}

SAME_AS(_ZNSt18condition_variable10notify_oneEv, pthread_cond_signal);
SAME_AS(_ZNSt18condition_variable10notify_allEv, pthread_cond_broadcast);

SAME_AS(_ZNSt18condition_variableC1Ev, pthread_cond_init);
SAME_AS(_ZNSt18condition_variableD1Ev, pthread_cond_destroy);

/* The destructor of std::thread::_State. */
void _ZNSt6thread6_StateD2Ev(void *object)
{
}

/* std::call_once passes its callable through these. */
_Thread_local void *_ZSt15__once_callable;
_Thread_local void (*_ZSt11__once_call)(void);

void __once_proxy(void)
{
    _ZSt11__once_call();
}

/* std::chrono::steady_clock::now and system_clock::now, in nanoseconds. */
long _ZNSt6chrono3_V212steady_clock3nowEv(void)
{
    return read_clock();
}

SAME_AS(_ZNSt6chrono3_V212system_clock3nowEv, _ZNSt6chrono3_V212steady_clock3nowEv);

/* The constructor and destructor of std::__future_base::_Result_base, which holds an exception. */
void _ZNSt13__future_base12_Result_baseC2Ev(void **result)
{
    result[1] = NULL;
}

SAME_AS(_ZNSt13__future_base12_Result_baseD2Ev, _ZNSt6thread6_StateD2Ev);

/* std::__atomic_futex_unsigned_base, on which a future waits. False means a time-out. */
_Bool _ZNSt28__atomic_futex_unsigned_base19_M_futex_wait_untilEPjjbNSt6chrono8durationIlSt5ratioILl1ELl1EEEENS2_IlS3_ILl1ELl1000000000EEEE(
    void *unused, unsigned *futex, unsigned expected, _Bool has_deadline, long seconds,
    long nanoseconds)
{
    return futex_wait(futex, expected, has_deadline) != ETIMEDOUT ||
           !time_out(&(struct timespec){seconds, nanoseconds});
}

SAME_AS(
    _ZNSt28__atomic_futex_unsigned_base26_M_futex_wait_until_steadyEPjjbNSt6chrono8durationIlSt5ratioILl1ELl1EEEENS2_IlS3_ILl1ELl1000000000EEEE,
    _ZNSt28__atomic_futex_unsigned_base19_M_futex_wait_untilEPjjbNSt6chrono8durationIlSt5ratioILl1ELl1EEEENS2_IlS3_ILl1ELl1000000000EEEE);

void _ZNSt28__atomic_futex_unsigned_base19_M_futex_notify_allEPj(unsigned *futex)
{
    futex_wake(futex, -1);
}
