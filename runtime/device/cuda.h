/* The qualifiers, indices, barriers and warp functions of CUDA and HIP, with the meanings that
 * their programming guides give. src/lang/llvm/bytecode/device_calls.c provides what is only
 * declared here. */
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...)
#define __grid_constant__
/* Clang accepts its own cluster_dims attribute for NVPTX, but leaves it out of the IR. */
#define __cluster_dims__(...) __attribute__((annotate("fenceline.cluster_dims", __VA_ARGS__)))
#ifdef __HIP__
#define __HIP_PLATFORM_AMD__ 1
#else
#define __CUDACC__ 1
#endif

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

#define __FENCELINE_FUNCTION __device__ inline
typedef unsigned long long __fenceline_word;

/* As in src/program/scope.h. */
enum {
    __FENCELINE_THREAD = 1,
    __FENCELINE_WARP,
    __FENCELINE_BLOCK,
    __FENCELINE_CLUSTER,
    __FENCELINE_DEVICE,
    __FENCELINE_SYSTEM
};

/* Only lanes with one mode meet. As in src/lang/ptx/launched.c. */
enum { __FENCELINE_BALLOT, __FENCELINE_ANY, __FENCELINE_ALL, __FENCELINE_SUM = 4 };
enum { __FENCELINE_UP, __FENCELINE_DOWN, __FENCELINE_XOR, __FENCELINE_LANE };

extern "C" {
/* Each returns the sum of the votes. Only the barriers order memory, and their scope is a constant.
 * The threads of the aligned one must all make the same call. */
__device__ __fenceline_word __fenceline_barrier(int scope, __fenceline_word lanes,
                                                __fenceline_word vote);
__device__ __fenceline_word __fenceline_aligned_barrier(int scope, __fenceline_word lanes,
                                                        __fenceline_word vote);
__device__ __fenceline_word __fenceline_vote(__fenceline_word lanes, __fenceline_word vote,
                                             int mode);
__device__ __fenceline_word __fenceline_shuffle(__fenceline_word lanes, __fenceline_word value,
                                                __fenceline_word mode_and_lane);
__device__ void __fenceline_copy_read_only(void *to, const void *from, size_t bytes);
__device__ void __fenceline_require_not_own(const volatile void *);
__device__ void *__fenceline_shared_of(const void *variable, unsigned block);
__device__ unsigned __fenceline_cluster_size(void);

__device__ void __assert_fail(const char *, const char *, unsigned, const char *);
__device__ int printf(const char *, ...);
__device__ void *malloc(size_t);
__device__ void free(void *);
__device__ void *memcpy(void *, const void *, size_t);
__device__ void *memset(void *, int, size_t);
__device__ void __VERIFIER_assume(int);
}

__device__ size_t __spirv_BuiltInLocalInvocationId(int);
__device__ size_t __spirv_BuiltInWorkgroupId(int);
__device__ size_t __spirv_BuiltInWorkgroupSize(int);
__device__ size_t __spirv_BuiltInNumWorkgroups(int);
__device__ size_t __spirv_BuiltInLocalInvocationIndex();
__device__ unsigned __spirv_BuiltInSubgroupLocalInvocationId();

#define __FENCELINE_VECTORS(name, type)                                                            \
    struct __align__(2 * sizeof(type)) name##2                                                     \
    {                                                                                              \
        type x, y;                                                                                 \
    };                                                                                             \
    struct name##3                                                                                 \
    {                                                                                              \
        type x, y, z;                                                                              \
    };                                                                                             \
    struct __align__(16) name##4                                                                   \
    {                                                                                              \
        type x, y, z, w;                                                                           \
    };                                                                                             \
    __host__ __device__ inline name##2 make_##name##2(type x, type y)                              \
    {                                                                                              \
        return {x, y};                                                                             \
    }                                                                                              \
    __host__ __device__ inline name##3 make_##name##3(type x, type y, type z)                      \
    {                                                                                              \
        return {x, y, z};                                                                          \
    }                                                                                              \
    __host__ __device__ inline name##4 make_##name##4(type x, type y, type z, type w)              \
    {                                                                                              \
        return {x, y, z, w};                                                                       \
    }
__FENCELINE_VECTORS(int, int)
__FENCELINE_VECTORS(uint, unsigned)
__FENCELINE_VECTORS(float, float)
__FENCELINE_VECTORS(double, double)

struct dim3 {
    unsigned x, y, z;
    __host__ __device__ constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1)
        : x(x), y(y), z(z)
    {
    }
    __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z)
    {
    }
};

#define __FENCELINE_INDEX(name, source)                                                            \
    struct __fenceline_##name {                                                                    \
        __declspec(property(get = __x)) unsigned x;                                                \
        __declspec(property(get = __y)) unsigned y;                                                \
        __declspec(property(get = __z)) unsigned z;                                                \
        static __device__ unsigned __x()                                                           \
        {                                                                                          \
            return source(0);                                                                      \
        }                                                                                          \
        static __device__ unsigned __y()                                                           \
        {                                                                                          \
            return source(1);                                                                      \
        }                                                                                          \
        static __device__ unsigned __z()                                                           \
        {                                                                                          \
            return source(2);                                                                      \
        }                                                                                          \
        __device__ operator dim3() const                                                           \
        {                                                                                          \
            return dim3(__x(), __y(), __z());                                                      \
        }                                                                                          \
        __device__ operator uint3() const                                                          \
        {                                                                                          \
            return {__x(), __y(), __z()};                                                          \
        }                                                                                          \
    };                                                                                             \
    static const __device__ __fenceline_##name name = {};
__FENCELINE_INDEX(threadIdx, __spirv_BuiltInLocalInvocationId)
__FENCELINE_INDEX(blockIdx, __spirv_BuiltInWorkgroupId)
__FENCELINE_INDEX(blockDim, __spirv_BuiltInWorkgroupSize)
__FENCELINE_INDEX(gridDim, __spirv_BuiltInNumWorkgroups)

#ifdef __HIP__
static constexpr int warpSize = 64;
typedef unsigned long long __fenceline_lanes;
#else
static constexpr int warpSize = 32;
typedef unsigned __fenceline_lanes;
#endif

__FENCELINE_FUNCTION int __lane_id()
{
    return __spirv_BuiltInSubgroupLocalInvocationId();
}
__FENCELINE_FUNCTION int __syncthreads_count(int holds)
{
    return __fenceline_aligned_barrier(__FENCELINE_BLOCK, 0, holds != 0);
}
__FENCELINE_FUNCTION int __syncthreads_or(int holds)
{
    return __syncthreads_count(holds) != 0;
}
__FENCELINE_FUNCTION int __syncthreads_and(int holds)
{
    return __syncthreads_count(!holds) == 0;
}
/* For NVPTX the name is a builtin of clang's. */
__FENCELINE_FUNCTION void __fenceline_syncthreads()
{
    __fenceline_aligned_barrier(__FENCELINE_BLOCK, 0, 0);
}
#define __syncthreads __fenceline_syncthreads
__FENCELINE_FUNCTION void __syncwarp(__fenceline_lanes lanes = -1)
{
    __fenceline_barrier(__FENCELINE_WARP, lanes, 0);
}

__FENCELINE_FUNCTION __fenceline_lanes __ballot_sync(__fenceline_lanes lanes, int holds)
{
    return __fenceline_vote(lanes, (__fenceline_word)(holds != 0) << __lane_id(),
                            __FENCELINE_BALLOT);
}
/* The lanes that say yes are counted in the low 16 bits, and the others above those. */
__FENCELINE_FUNCTION int __any_sync(__fenceline_lanes lanes, int holds)
{
    return (__fenceline_vote(lanes, holds ? 1 : 1 << 16, __FENCELINE_ANY) & 0xffff) != 0;
}
__FENCELINE_FUNCTION int __all_sync(__fenceline_lanes lanes, int holds)
{
    return __fenceline_vote(lanes, holds ? 1 : 1 << 16, __FENCELINE_ALL) >> 16 == 0;
}
template <class T> __device__ T __reduce_add_sync(__fenceline_lanes lanes, T value)
{
    return __fenceline_vote(lanes, value, __FENCELINE_SUM);
}

template <int bytes> struct __fenceline_unsigned;
template <> struct __fenceline_unsigned<1> {
    typedef unsigned char type;
};
template <> struct __fenceline_unsigned<2> {
    typedef unsigned short type;
};
template <> struct __fenceline_unsigned<4> {
    typedef unsigned type;
};
template <> struct __fenceline_unsigned<8> {
    typedef unsigned long long type;
};
template <> struct __fenceline_unsigned<16> {
    typedef unsigned __int128 type;
};
template <class T> using __fenceline_bits = typename __fenceline_unsigned<sizeof(T)>::type;

/* `place` counts within the segment of `width` lanes. Outside it, a lane keeps its own value. */
template <class T>
__device__ T __fenceline_take(__fenceline_lanes lanes, T value, long long place, int width,
                              int mode)
{
    static_assert(sizeof(T) <= sizeof(__fenceline_word), "a shuffle moves at most 8 bytes");
    assert(width > 0 && width <= warpSize && !(width & (width - 1)) && "a shuffle's width");
    int first = __lane_id() / width * width;
    unsigned lane =
        place < width && (place >= 0 || mode == __FENCELINE_XOR) ? first + place : __lane_id();
    return __builtin_bit_cast(T, (__fenceline_bits<T>)__fenceline_shuffle(
                                     lanes, __builtin_bit_cast(__fenceline_bits<T>, value),
                                     (__fenceline_word)mode << 32 | lane));
}
template <class T>
__device__ T __shfl_sync(__fenceline_lanes lanes, T value, int lane, int width = warpSize)
{
    return __fenceline_take(lanes, value, lane & (width - 1), width, __FENCELINE_LANE);
}
template <class T>
__device__ T __shfl_up_sync(__fenceline_lanes lanes, T value, unsigned distance,
                            int width = warpSize)
{
    return __fenceline_take(lanes, value, __lane_id() % width - (long long)distance, width,
                            __FENCELINE_UP);
}
template <class T>
__device__ T __shfl_down_sync(__fenceline_lanes lanes, T value, unsigned distance,
                              int width = warpSize)
{
    return __fenceline_take(lanes, value, __lane_id() % width + (long long)distance, width,
                            __FENCELINE_DOWN);
}
template <class T>
__device__ T __shfl_xor_sync(__fenceline_lanes lanes, T value, int mask, int width = warpSize)
{
    return __fenceline_take(lanes, value, (__lane_id() ^ mask) - __lane_id() / width * width, width,
                            __FENCELINE_XOR);
}

#ifdef __HIP__
/* HIP's forms without a mask are taken to involve the whole wavefront. */
__FENCELINE_FUNCTION __fenceline_lanes __ballot(int holds)
{
    return __ballot_sync(-1, holds);
}
__FENCELINE_FUNCTION int __any(int holds)
{
    return __any_sync(-1, holds);
}
__FENCELINE_FUNCTION int __all(int holds)
{
    return __all_sync(-1, holds);
}
template <class T> __device__ T __shfl(T value, int lane, int width = warpSize)
{
    return __shfl_sync(-1, value, lane, width);
}
template <class T> __device__ T __shfl_up(T value, unsigned by, int width = warpSize)
{
    return __shfl_up_sync(-1, value, by, width);
}
template <class T> __device__ T __shfl_down(T value, unsigned by, int width = warpSize)
{
    return __shfl_down_sync(-1, value, by, width);
}
template <class T> __device__ T __shfl_xor(T value, int mask, int width = warpSize)
{
    return __shfl_xor_sync(-1, value, mask, width);
}
#define hipThreadIdx_x threadIdx.x
#define hipBlockIdx_x blockIdx.x
#define hipBlockDim_x blockDim.x
#define hipGridDim_x gridDim.x
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#endif

__FENCELINE_FUNCTION void __trap()
{
    __builtin_trap();
}
__FENCELINE_FUNCTION void __nanosleep(unsigned)
{
}
template <class T> __device__ T __ldg(const T *place)
{
#ifdef __HIP__
    return *place;
#else
    T value;
    __fenceline_copy_read_only(&value, place, sizeof value);
    return value;
#endif
}
template <class T> __device__ T __ldcg(const T *place)
{
    return *place;
}
template <class T> __device__ void __stcg(T *place, T value)
{
    *place = value;
}
__FENCELINE_FUNCTION size_t __cvta_generic_to_shared(const void *place)
{
    return (size_t)place;
}

__FENCELINE_FUNCTION int __popc(unsigned bits)
{
    return __builtin_popcount(bits);
}
__FENCELINE_FUNCTION int __popcll(unsigned long long bits)
{
    return __builtin_popcountll(bits);
}
__FENCELINE_FUNCTION int __ffs(int bits)
{
    return __builtin_ffs(bits);
}
__FENCELINE_FUNCTION int __ffsll(long long bits)
{
    return __builtin_ffsll(bits);
}
__FENCELINE_FUNCTION int __clz(int bits)
{
    return bits ? __builtin_clz(bits) : 32;
}
__FENCELINE_FUNCTION int __clzll(long long bits)
{
    return bits ? __builtin_clzll(bits) : 64;
}
#define __FENCELINE_CAST(name, to, from)                                                           \
    __FENCELINE_FUNCTION to name(from value)                                                       \
    {                                                                                              \
        return __builtin_bit_cast(to, value);                                                      \
    }
__FENCELINE_CAST(__float_as_int, int, float)
__FENCELINE_CAST(__float_as_uint, unsigned, float)
__FENCELINE_CAST(__int_as_float, float, int)
__FENCELINE_CAST(__uint_as_float, float, unsigned)
__FENCELINE_CAST(__double_as_longlong, long long, double)
__FENCELINE_CAST(__longlong_as_double, double, long long)
/* These must not branch: in a reduction, lanes whose results are not used give them undefined
 * values. */
#define __FENCELINE_EXTREME(name)                                                                  \
    template <class A, class B> __host__ __device__ auto name(A a, B b)->decltype(a + b)           \
    {                                                                                              \
        typedef decltype(a + b) T;                                                                 \
        if constexpr (__is_floating_point(T))                                                      \
            return __builtin_f##name((T)a, (T)b);                                                  \
        else                                                                                       \
            return __builtin_elementwise_##name((T)a, (T)b);                                       \
    }
__FENCELINE_EXTREME(min)
__FENCELINE_EXTREME(max)
static __FENCELINE_FUNCTION int abs(int value)
{
    return __builtin_abs(value);
}
/* A template, so that it does not clash with the overloads in the host's headers. */
template <class T> __device__ auto abs(T value) -> decltype(+value)
{
    if constexpr (__is_floating_point(T))
        return __builtin_fabs(value);
    else
        return __builtin_llabs(value);
}
static __FENCELINE_FUNCTION float fabsf(float value)
{
    return __builtin_fabsf(value);
}
static __FENCELINE_FUNCTION float fminf(float a, float b)
{
    return __builtin_fminf(a, b);
}
static __FENCELINE_FUNCTION float fmaxf(float a, float b)
{
    return __builtin_fmaxf(a, b);
}
