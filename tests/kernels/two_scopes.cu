// One line is compiled with two scopes, and only the narrower is at fault.
// verify --grid 2x1 => 1 acquire@workgroup -> acquire@agent (update)
// sweep --weakest --scopes --grid 2x1 => 0 release@workgroup -> release@agent (store)
#include <cuda/atomic>

template <cuda::thread_scope scope> __device__ void count(int &lock, int &counter)
{
    cuda::atomic_ref<int, scope> flag(lock);
    while (flag.exchange(1, cuda::memory_order_acquire))
        continue;
    counter++;
    flag.store(0, cuda::memory_order_release);
}

__global__ void counts(int *cell)
{
    count<cuda::thread_scope_device>(cell[0], cell[1]);
    count<cuda::thread_scope_block>(cell[2], cell[3]);
}
