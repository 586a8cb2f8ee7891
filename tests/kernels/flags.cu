// Ways to hand one value from the first thread to the last.
// verify --grid 2x1 --kernel fenced => 0 no fault
// verify --grid 2x1 --kernel fenced FILE -- -DFENCE= => 1 relaxed -> release (update)
// verify --grid 2x1 --kernel fenced FILE -- -DFENCE='__threadfence_block()' => 1 seq_cst@workgroup -> seq_cst@agent (fence)
// verify --grid 2x1 --kernel fenced --progress obe => 1 group 0 never starts
// verify --grid 2x1 --kernel fenced -m ptx => 0 under ptx: no fault
// verify --grid 2x1 --kernel by_volatile => 1 write cuda::atomic_ref<T, cuda::thread_scope_device>
// sweep --weakest --scopes --grid 1x2 --kernel by_reference => 0 seq_cst@system -> release@workgroup (store)
// sweep --weakest --scopes --grid 2x1 --cluster 2 --kernel by_reference => 0 seq_cst@system -> acquire@cluster (load)
// verify --grid 2x1 --kernel locked --progress hsa => 1 group 1 is suspended
// verify --grid 2x1 --kernel locked --progress obe => 0 no fault
// verify --grid 2x1 => 2 --kernel must name one of its kernels: fenced, by_volatile
// verify => 2 a kernel needs a grid
#include <cuda/atomic>
#include <stdio.h>
#ifndef FENCE
#define FENCE __threadfence()
#endif

__device__ bool is_first() { return blockIdx.x == 0 && threadIdx.x == 0; }

__global__ void fenced(int *data, int *flag)
{
    if (is_first()) {
        *data = 1;
        FENCE;
        atomicExch(flag, 1);
    } else {
        while (!atomicAdd(flag, 0)) {}
        FENCE;
        assert(*data == 1);
    }
}

__global__ void by_volatile(volatile int *flag)
{
    if (is_first())
        *flag = 1;
    while (!*flag) {}
}

__global__ void by_reference(int *data, int *flag)
{
    cuda::atomic_ref<int> ready(*flag);
    if (is_first()) {
        *data = 1;
        ready = 1;
    } else if (ready) {
        printf("%d\n", *data + 0);
        assert(*data == 1);
    }
}

__global__ void locked(cuda::atomic<int, cuda::thread_scope_device> *lock, int *count)
{
    while (lock->exchange(1, cuda::memory_order_acquire)) {}
    ++*count;
    lock->store(0, cuda::std::memory_order_release);
}

int main()
{
    int *memory;
    cudaMalloc(&memory, 2 * sizeof(int));
    dim3 blockDim(1);
    fenced<<<2, blockDim>>>(memory, memory + 1);
    return cudaDeviceSynchronize() != cudaSuccess;
}
