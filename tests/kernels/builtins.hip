// AMD's own builtins. Its barrier orders nothing without fences.
// verify --grid 2x128 => 0 no fault
// verify --grid 1x2 FILE -- -DBARE => 1 data race on slot[
#include <hip/hip_runtime.h>

__global__ void mirror()
{
    __shared__ unsigned slot[128];
    unsigned me = __builtin_amdgcn_workitem_id_x(), size = __builtin_amdgcn_workgroup_size_x();
    slot[me] = 0;
    __syncthreads();
    slot[me] = me;
#ifdef BARE
    __builtin_amdgcn_s_barrier();
#else
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
#endif
    unsigned seen = __ldg(&slot[size - 1 - me]); // In HIP it is a plain load.
    assert(seen == size - 1 - me && __shfl(me, 63) == (me | 63));
}
