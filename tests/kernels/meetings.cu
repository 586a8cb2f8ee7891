// Which threads meet at a barrier, a vote or a shuffle, and what that orders.
// verify --grid 1x2 --kernel meets --arg fault=0 => 0 no fault
// verify --grid 1x2 --kernel meets --arg fault=1 => 1 waits at another
// verify --grid 1x2 --kernel meets --arg fault=2 => 1 waits at another
// verify --grid 1x2 --kernel meets --arg fault=3 => 1 waits at another
// verify --grid 1x2 --kernel meets --arg fault=4 => 1 waits at another
// verify --grid 1x2 --kernel meets --arg fault=5 => 1 a shuffle's width
// verify --grid 1x2 --kernel meets --arg fault=6 => 1 data race on out[0]
// verify --grid 2x1 --kernel resident --progress obe --arg cooperates=1 => 0 taken to be resident
// verify --grid 2x1 --kernel resident --progress obe --arg cooperates=0 => 1 never starts
// verify --grid 1x1 --kernel unqualified --arg loads=0 => 0 has no "memory" clobber
// verify --grid 1x1 --kernel unqualified --arg loads=1 => 2 make it volatile
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void meets(int *out, int fault)
{
    int own = threadIdx.x;
    if (own) {
        *out = 1;
        cg::this_thread_block().sync();
    } else {
        cg::this_thread_block().sync();
        assert(*out);
    }
    // The threads leave the inner loop in different rounds, but pass its barrier in the same one.
    for (int i = 0; i < 2; i++) {
        for (int j = 0; j < 2 + own; j++) {
            if (j == (fault == 1 ? own : 1))
                __syncthreads();
        }
    }
    if (fault == 2 && own)
        asm volatile("bar.sync 0;" ::: "memory");
    if (fault == 2 && !own)
        asm volatile("bar.sync 0;" ::: "memory");
    own && fault == 3 ? __shfl_up_sync(3, 1, 1) : own ? __shfl_down_sync(3, 1, 1) : __nvvm_shfl_sync_down_i32(3, 1, 1, 31);
    own && fault == 4 ? __all_sync(3, 1) : own ? __any_sync(3, 1) : __nvvm_vote_any_sync(3, 1);
    __shfl_sync(3, 1, 0, fault == 5 ? 3 : 2);
    if (fault == 6) {
        if (own)
            *out = 2;
        __threadfence_block();
        __any_sync(3, 1);
        __threadfence_block();
        out[1 + own] = *out;
    }
}

__global__ void resident(int *arrived, int cooperates)
{
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x)
        continue;
    if (cooperates)
        cg::this_grid().sync();
}

__global__ void unqualified(int *flag, int loads)
{
    int seen;
    asm volatile("membar.gl;");
    if (loads)
        asm("ld.acquire.gpu.u32 %0, [%1];" : "=r"(seen) : "l"(flag));
}
