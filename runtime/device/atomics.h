/* Atomics and fences. atomicAdd and its kin are relaxed, as CUDA and HIP document them, though
 * clang makes those of NVIDIA's headers seq_cst. */
#define __FENCELINE_UPDATE(operation)                                                              \
    template <class U>                                                                             \
    __device__ U __fenceline_atomic_##operation(const volatile void *, U, int order, int scope);
__FENCELINE_UPDATE(xchg)
__FENCELINE_UPDATE(add)
__FENCELINE_UPDATE(sub)
__FENCELINE_UPDATE(and)
__FENCELINE_UPDATE(or)
__FENCELINE_UPDATE(xor) __FENCELINE_UPDATE(min) __FENCELINE_UPDATE(max) __FENCELINE_UPDATE(umin)
    __FENCELINE_UPDATE(umax) __FENCELINE_UPDATE(uinc_wrap) __FENCELINE_UPDATE(udec_wrap)
        __FENCELINE_UPDATE(fadd) __FENCELINE_UPDATE(fsub) __FENCELINE_UPDATE(fmin)
            __FENCELINE_UPDATE(fmax) template <class U>
            __device__ U __fenceline_atomic_load(const volatile void *, int order, int scope);
template <class U>
__device__ void __fenceline_atomic_store(const volatile void *, U, int order, int scope);
template <class U>
__device__ bool __fenceline_atomic_strong(const volatile void *, void *expected, U, int order,
                                          int failure, int scope);
template <class U>
__device__ bool __fenceline_atomic_weak(const volatile void *, void *expected, U, int order,
                                        int failure, int scope);
__device__ void __fenceline_atomic_fence(int order, int scope);

namespace __fenceline
{
template <class T> struct plain {
    typedef T type;
};
template <class T> struct plain<const T> : plain<T> {
};
template <class T> struct plain<volatile T> : plain<T> {
};
template <class T> struct plain<const volatile T> : plain<T> {
};
template <class T> using value = typename plain<T>::type;
template <class T> struct step {
    typedef T type;
    static constexpr int size = 1;
};
template <class T> struct step<T *> {
    typedef ptrdiff_t type;
    static constexpr int size = sizeof(T);
};

#define __FENCELINE_IN(argument) __builtin_bit_cast(__fenceline_bits<T>, argument)
#define __FENCELINE_APPLY(operation, operand)                                                      \
    __builtin_bit_cast(                                                                            \
        value<T>, __fenceline_atomic_##operation(place, __FENCELINE_IN(operand), order, scope))
#define __FENCELINE_FETCH(name, on_signed, on_unsigned, on_float)                                  \
    template <class T>                                                                             \
    __device__ value<T> name(T *place, typename step<value<T>>::type operand, int order,           \
                             int scope)                                                            \
    {                                                                                              \
        if constexpr (__is_floating_point(T))                                                      \
            return __FENCELINE_APPLY(on_float, operand);                                           \
        else if constexpr (__is_pointer(T))                                                        \
            return __FENCELINE_APPLY(on_unsigned, operand * step<value<T>>::size);                 \
        else if constexpr (__is_signed(T))                                                         \
            return __FENCELINE_APPLY(on_signed, operand);                                          \
        else                                                                                       \
            return __FENCELINE_APPLY(on_unsigned, operand);                                        \
    }
#define __FENCELINE_BITWISE(name, operation)                                                       \
    template <class T> __device__ value<T> name(T *place, value<T> operand, int order, int scope)  \
    {                                                                                              \
        return __FENCELINE_APPLY(operation, operand);                                              \
    }
__FENCELINE_FETCH(fetch_add, add, add, fadd)
__FENCELINE_FETCH(fetch_sub, sub, sub, fsub)
__FENCELINE_FETCH(fetch_min, min, umin, fmin)
__FENCELINE_FETCH(fetch_max, max, umax, fmax)
__FENCELINE_BITWISE(fetch_and, and)
__FENCELINE_BITWISE(fetch_or, or)
__FENCELINE_BITWISE(fetch_xor, xor)
__FENCELINE_BITWISE(exchange, xchg)
__FENCELINE_BITWISE(increment, uinc_wrap)
__FENCELINE_BITWISE(decrement, udec_wrap)

template <class T> __device__ value<T> load(T *place, int order, int scope)
{
    return __builtin_bit_cast(value<T>,
                              __fenceline_atomic_load<__fenceline_bits<T>>(place, order, scope));
}
} /* namespace __fenceline */

/* CUDA defines these on global and shared memory only. */
#ifdef __HIP__
#define __FENCELINE_CHECK(place)
#else
#define __FENCELINE_CHECK(place) __fenceline_require_not_own(place)
#endif
#define __FENCELINE_LEGACY(name, operation, scope)                                                 \
    template <class T>                                                                             \
    __device__ __fenceline::value<T> name(T *place, __fenceline::value<T> operand)                 \
    {                                                                                              \
        __FENCELINE_CHECK(place);                                                                  \
        return __fenceline::operation(place, operand, __ATOMIC_RELAXED, scope);                    \
    }
#define __FENCELINE_FAMILY(suffix, scope)                                                          \
    __FENCELINE_LEGACY(atomicAdd##suffix, fetch_add, scope)                                        \
    __FENCELINE_LEGACY(atomicSub##suffix, fetch_sub, scope)                                        \
    __FENCELINE_LEGACY(atomicMin##suffix, fetch_min, scope)                                        \
    __FENCELINE_LEGACY(atomicMax##suffix, fetch_max, scope)                                        \
    __FENCELINE_LEGACY(atomicAnd##suffix, fetch_and, scope)                                        \
    __FENCELINE_LEGACY(atomicOr##suffix, fetch_or, scope)                                          \
    __FENCELINE_LEGACY(atomicXor##suffix, fetch_xor, scope)                                        \
    __FENCELINE_LEGACY(atomicExch##suffix, exchange, scope)                                        \
    __FENCELINE_LEGACY(atomicInc##suffix, increment, scope)                                        \
    __FENCELINE_LEGACY(atomicDec##suffix, decrement, scope)                                        \
    template <class T>                                                                             \
    __device__ __fenceline::value<T> atomicCAS##suffix(T *place, __fenceline::value<T> expected,   \
                                                       __fenceline::value<T> wanted)               \
    {                                                                                              \
        __FENCELINE_CHECK(place);                                                                  \
        __fenceline_atomic_strong(place, &expected, __FENCELINE_IN(wanted), __ATOMIC_RELAXED,      \
                                  __ATOMIC_RELAXED, scope);                                        \
        return expected;                                                                           \
    }                                                                                              \
    __FENCELINE_FUNCTION void __threadfence##suffix()                                              \
    {                                                                                              \
        __fenceline_atomic_fence(__ATOMIC_SEQ_CST, scope);                                         \
    }
__FENCELINE_FAMILY(, __FENCELINE_DEVICE)
__FENCELINE_FAMILY(_block, __FENCELINE_BLOCK)
__FENCELINE_FAMILY(_system, __FENCELINE_SYSTEM)
__FENCELINE_FUNCTION void __threadfence_cluster()
{
    __fenceline_atomic_fence(__ATOMIC_SEQ_CST, __FENCELINE_CLUSTER);
}

namespace cuda
{
enum thread_scope {
    thread_scope_thread = __FENCELINE_THREAD,
    thread_scope_block = __FENCELINE_BLOCK,
    thread_scope_cluster = __FENCELINE_CLUSTER,
    thread_scope_device = __FENCELINE_DEVICE,
    thread_scope_system = __FENCELINE_SYSTEM
};

inline namespace __orders
{
enum memory_order {
    memory_order_relaxed = __ATOMIC_RELAXED,
    relaxed = __ATOMIC_RELAXED,
    memory_order_consume = __ATOMIC_CONSUME,
    consume = __ATOMIC_CONSUME,
    memory_order_acquire = __ATOMIC_ACQUIRE,
    acquire = __ATOMIC_ACQUIRE,
    memory_order_release = __ATOMIC_RELEASE,
    release = __ATOMIC_RELEASE,
    memory_order_acq_rel = __ATOMIC_ACQ_REL,
    acq_rel = __ATOMIC_ACQ_REL,
    memory_order_seq_cst = __ATOMIC_SEQ_CST,
    seq_cst = __ATOMIC_SEQ_CST
};
__FENCELINE_FUNCTION void atomic_thread_fence(memory_order order,
                                              thread_scope scope = thread_scope_system)
{
    __fenceline_atomic_fence(order, scope);
}
} /* namespace __orders */

#define __FENCELINE_MEMBER(name)                                                                   \
    template <class V> __device__ T name(V operand, memory_order order = seq_cst) const            \
    {                                                                                              \
        return __fenceline::name(__place(), operand, order, scope);                                \
    }
#define __FENCELINE_COMPARE(strength)                                                              \
    __device__ bool compare_exchange_##strength(T &expected, T wanted, memory_order order,         \
                                                memory_order failure) const                        \
    {                                                                                              \
        return __fenceline_atomic_##strength(__place(), &expected, __FENCELINE_IN(wanted), order,  \
                                             failure, scope);                                      \
    }                                                                                              \
    __device__ bool compare_exchange_##strength(T &expected, T wanted,                             \
                                                memory_order order = seq_cst) const                \
    {                                                                                              \
        return compare_exchange_##strength(expected, wanted, order,                                \
                                           order == acq_rel   ? acquire                            \
                                           : order == release ? relaxed                            \
                                                              : order);                            \
    }
#define __FENCELINE_OPERATOR(sign, name)                                                           \
    template <class V> __device__ T operator sign##=(V operand) const                              \
    {                                                                                              \
        return name(operand) sign operand;                                                         \
    }

template <class Self, class T, thread_scope scope> struct __atomic_operations {
    typedef T value_type;
    __device__ T *__place() const
    {
        return static_cast<const Self *>(this)->__address();
    }
    __device__ T load(memory_order order = seq_cst) const
    {
        return __fenceline::load(__place(), order, scope);
    }
    __device__ void store(T value, memory_order order = seq_cst) const
    {
        __fenceline_atomic_store(__place(), __FENCELINE_IN(value), order, scope);
    }
    __device__ operator T() const
    {
        return load();
    }
    __FENCELINE_MEMBER(exchange)
    __FENCELINE_MEMBER(fetch_add)
    __FENCELINE_MEMBER(fetch_sub)
    __FENCELINE_MEMBER(fetch_min)
    __FENCELINE_MEMBER(fetch_max)
    __FENCELINE_MEMBER(fetch_and)
    __FENCELINE_MEMBER(fetch_or)
    __FENCELINE_MEMBER(fetch_xor)
    __FENCELINE_COMPARE(strong) __FENCELINE_COMPARE(weak) __FENCELINE_OPERATOR(+, fetch_add)
        __FENCELINE_OPERATOR(-, fetch_sub) __FENCELINE_OPERATOR(&, fetch_and)
            __FENCELINE_OPERATOR(|, fetch_or) __FENCELINE_OPERATOR(^, fetch_xor) __device__ T
            operator++() const
    {
        return fetch_add(1) + 1;
    }
    __device__ T operator--() const
    {
        return fetch_sub(1) - 1;
    }
    __device__ T operator++(int) const
    {
        return fetch_add(1);
    }
    __device__ T operator--(int) const
    {
        return fetch_sub(1);
    }
    /* libcu++ waits by polling, so nothing needs waking. */
    __device__ void wait(T old, memory_order order = seq_cst) const
    {
        while (load(order) == old) {
        }
    }
    __device__ void notify_one() const
    {
    }
    __device__ void notify_all() const
    {
    }
};

template <class T, thread_scope scope = thread_scope_system>
struct atomic_ref : __atomic_operations<atomic_ref<T, scope>, T, scope> {
    T *__object;
    __host__ __device__ explicit atomic_ref(T &object) : __object(&object)
    {
    }
    __device__ T *__address() const
    {
        return __object;
    }
    __device__ T operator=(T value) const
    {
        return this->store(value), value;
    }
};

template <class T, thread_scope scope = thread_scope_system>
struct atomic : __atomic_operations<atomic<T, scope>, T, scope> {
    alignas(sizeof(T)) mutable T __object;
    atomic() = default;
    __host__ __device__ constexpr atomic(T value) : __object(value)
    {
    }
    atomic(const atomic &) = delete;
    __device__ T *__address() const
    {
        return &__object;
    }
    __device__ T operator=(T value)
    {
        return this->store(value), value;
    }
};

namespace std
{
using namespace __orders;
template <class T> using atomic = cuda::atomic<T>;
template <class T> using atomic_ref = cuda::atomic_ref<T>;
using ::int32_t;
using ::int64_t;
using ::size_t;
using ::uint32_t;
using ::uint64_t;
} /* namespace std */
} /* namespace cuda */
