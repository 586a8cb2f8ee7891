// A spinlock and its test, for HIP or CUDA. It needs no toolkit's headers.
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))

#ifndef SCOPE
#define TAKE __ATOMIC_SEQ_CST
#define GIVE __ATOMIC_SEQ_CST
#define SCOPE __MEMORY_SCOPE_SYSTEM
#endif

extern "C" {

__device__ int mutex, count;

__device__ void lock(int *mutex)
{
#ifdef COMPARE
    int seen = 0;
    while (!__scoped_atomic_compare_exchange_n(mutex, &seen, 1, false, TAKE, __ATOMIC_RELAXED, SCOPE))
        seen = 0;
#else
    while (__scoped_atomic_exchange_n(mutex, 1, TAKE, SCOPE))
        ;
#endif
}

__device__ void unlock(int *mutex)
{
    __scoped_atomic_store_n(mutex, 0, GIVE, SCOPE);
}

__global__ void P0() { lock(&mutex); count++; unlock(&mutex); }
__global__ void P1() { lock(&mutex); count++; unlock(&mutex); }

}
