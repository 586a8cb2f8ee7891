// Barriers, shuffles and shared memory. Beyond 64 threads a fault comes from the single run alone.
// verify --grid 2x96 --kernel sums => 0 no fault, in 1 execution
// verify --grid 1x2 --kernel rotates => 0 no fault
// verify --grid 1x2 --kernel rotates FILE -- -DMEET='__shfl_sync(3,0,0)' => 1 data race on slot[
// verify --grid 1x96 --kernel rotates => 1 data race on slot[32]
// verify --grid 1x2 --kernel rotates --shared-bytes 4 => 1 out of the bounds of slot
// verify --grid 3x32 --kernel diverges --arg split=7 => 1 group 0 thread 7 waits at another
// verify --grid 2x2 --kernel diverges --arg split=2 => 1 uninitialised
// verify --grid 2x2 --kernel diverges => 2 give --arg split=VALUE
// verify --grid 2,2x2 --cluster 2 --kernel neighbours => 0 no fault
// verify --grid 4x1 --kernel paired => 0 no fault
// verify --grid 4x1 --kernel paired FILE -- -DCLUSTER=4 => 1 num_blocks() == 2
// verify --grid 2,2x1 --kernel paired FILE -- -DCLUSTER=2,2 => 2 only along x
// verify --grid 4x32 --kernel whole_grid --progress obe => 0 no fault
// verify --grid 4x32 --kernel whole_grid FILE -- -DGRID=this_thread_block => 1 a fault
// verify --grid 1x4 --kernel extremes --arg first=2 => 0 no fault
// verify --grid 1x4 --kernel extremes --arg first=4 => 1 uninitialised
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
#ifndef MEET
#define MEET __syncwarp()
#endif
#ifndef CLUSTER
#define CLUSTER 2, 1, 1
#endif
#ifndef GRID
#define GRID this_grid
#endif

__global__ void sums()
{
    int lane = threadIdx.x % warpSize, sum = lane;
    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, distance);
    assert(__shfl_sync(0xffffffff, sum, 0) == 31 * 32 / 2);
    assert(__shfl_up_sync(0xffffffff, lane, 1, 8) == (lane % 8 ? lane - 1 : lane));
    assert(__shfl_xor_sync(0xffffffff, 0.5f * lane, 3) == 0.5f * (lane ^ 3));
    assert(__ballot_sync(0xffffffff, lane < 3) == 7 && !__all_sync(0xffffffff, lane));
    assert(__syncthreads_count(lane == 0) == 3 && __syncthreads_and(1) && !__syncthreads_or(0));
    auto tile = cg::tiled_partition<4>(cg::this_thread_block());
    assert(tile.shfl(lane, 1) == lane / 4 * 4 + 1);
}

__global__ void rotates(int *out)
{
    extern __shared__ int slot[];
    slot[threadIdx.x] = 0;
    __syncthreads();
    slot[threadIdx.x] = threadIdx.x;
    MEET;
    out[threadIdx.x] = slot[(threadIdx.x + 1) % blockDim.x];
}

__global__ void diverges(int *out, unsigned split)
{
    __shared__ int never_written;
    if (threadIdx.x < split)
        __syncthreads();
    else
        __syncthreads();
    out[blockIdx.x * blockDim.x + threadIdx.x] = never_written;
}

__global__ void neighbours()
{
    __shared__ unsigned own;
    cg::cluster_group cluster = cg::this_cluster();
    if (threadIdx.x == 0)
        own = blockIdx.y * 10 + blockIdx.x;
    cluster.sync();
    assert(*cluster.map_shared_rank(&own, !cluster.block_rank()) == blockIdx.y * 10 + !blockIdx.x);
    cluster.sync();
}

__global__ void __cluster_dims__(CLUSTER) paired()
{
    assert(cg::this_cluster().num_blocks() == 2);
}

__global__ void whole_grid(int *cell)
{
    unsigned rank = cg::this_grid().thread_rank(), size = cg::this_grid().size();
    cell[rank] = 1;
    cg::GRID().sync();
    assert(cell[size - 1 - rank]);
}

// The upper lanes read past the mask, but from a distance of 2 down lane 0 does not depend on that.
__global__ void extremes(int first)
{
    int most = 1 - (int)threadIdx.x;
    float least = most;
    for (int distance = first; distance > 0; distance /= 2) {
        most = max(most, abs(__shfl_down_sync(0xf, most, distance)));
        least = min(least, __shfl_down_sync(0xf, least, distance));
    }
    if (threadIdx.x == 0)
        assert(most == 2 && least == -2 && min(-1, 1u) == 1 && abs(least / 4) == 0.5f);
}
