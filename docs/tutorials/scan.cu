// A running sum in one pass. Each block adds up its tile, and waits for the sum of the tiles before.
#include <cuda/atomic>

#ifndef SCOPE
#define SCOPE cuda::thread_scope_device
#endif

__global__ void scan(const int *in, int *prefix, int *ready, unsigned *next_tile)
{
    __shared__ unsigned tile;
    __shared__ int total;
    if (threadIdx.x == 0) {
#ifdef TICKET
        tile = atomicAdd(next_tile, 1);
#else
        tile = blockIdx.x;
#endif
        total = 0;
    }
    __syncthreads();
    atomicAdd_block(&total, in[tile * blockDim.x + threadIdx.x]);
    __syncthreads();
    if (threadIdx.x > 0)
        return;

    int before = 0;
    if (tile > 0) {
#ifdef VOLATILE
        while (!((volatile int *)ready)[tile - 1]) {}
#else
        while (!cuda::atomic_ref<int, SCOPE>(ready[tile - 1]).load()) {}
#endif
        before = prefix[tile - 1];
    }
    prefix[tile] = before + total;
    cuda::atomic_ref<int, SCOPE>(ready[tile]).store(1);
}
