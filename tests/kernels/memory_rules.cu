// What a device asks of accesses. Beyond 64 threads a fault comes from the single run alone.
// verify --grid 2x2 --kernel remote --arg meets=3 => 0 no fault
// verify --grid 2x2 --kernel remote --arg meets=2 => 1 which may not have started
// verify --grid 2x64 --kernel remote --arg meets=2 => 1 which may not have started
// verify --grid 2x2 --kernel remote --arg meets=1 => 1 which may have exited
// verify --grid 2x64 --kernel remote --arg meets=1 => 1 which may have exited
// verify --grid 2x1 --kernel awaited => 0 no fault
// verify --grid 1x2 --kernel uses --arg fault=0 --arg scale=2,3 => 0 no fault
// verify --grid 1x2 --kernel uses --arg fault=0 => 2 give --arg scale=VALUE
// verify --grid 1x2 --kernel uses --arg fault=1 => 1 an undefined value is stored in out
// verify --grid 1x2 --kernel uses --arg fault=2 => 1 an undefined value is stored in out
// verify --grid 1x2 --kernel uses --arg fault=3 => 1 misaligned access to out
// verify --grid 1x2 --kernel uses --arg fault=4 => 1 atomic operation on the thread's own variable
// verify --grid 1x2 --kernel uses --arg fault=5 => 1 access to another thread's own variable
// verify --grid 1x2 --kernel uses --arg fault=6 => 1 write to the constant
// verify --grid 1x96 --kernel uses --arg fault=7 => 1 yet read as read-only
// verify --grid 1x2 --kernel uses --arg fault=8 => 1 access for global memory to published
// verify --grid 1x2 --kernel fills_heap => 0 no fault
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void __cluster_dims__(2) remote(int meets)
{
    __shared__ int slot[64];
    cg::cluster_group cluster = cg::this_cluster();
    if (meets & 1)
        cluster.sync();
    cluster.map_shared_rank(slot, !cluster.block_rank())[threadIdx.x] = 1;
    if (meets & 2)
        cluster.sync();
}

// The owner cannot exit before the write, since it waits for it.
__global__ void __cluster_dims__(2) awaited()
{
    __shared__ int flag;
    flag = 0;
    cg::this_cluster().sync();
    if (blockIdx.x)
        atomicExch(cg::this_cluster().map_shared_rank(&flag, 0), 1);
    else
        while (!atomicAdd(&flag, 0))
            continue;
}

struct Padded {
    char tag;
    double value;
};
__constant__ int scale[2], seven = 7;

__global__ void uses(int *out, Padded *padded, int fault)
{
    __shared__ float4 unwritten;
    __shared__ int *published;
    int own = __ldg(out + 8);
    if (!threadIdx.x)
        published = &own;
    __syncthreads();
    Padded item;
    item.tag = 1;
    item.value = 2;
    padded[threadIdx.x] = item;
    if (threadIdx.x == 1) {
        switch (fault) {
        case 0: assert(scale[0] * scale[1] + 1 == seven); break;
        case 1: *out = 1 + __shfl_sync(2, 1, 0); break;
        case 2: *(float4 *)out = unwritten; break;
        case 3: *(float4 *)(out + 1) = make_float4(0, 0, 0, 0); break;
        case 4: atomicAdd(&own, 1); break;
        case 5: *out = *published; break;
        case 6: seven = 8; break;
        case 7: out[8] = 1; break;
        case 8: __ldg(&published); break;
        }
    }
    __syncthreads();
}

struct Header {
    unsigned state : 4, size : 4;
};

__global__ void fills_heap(Header **out)
{
    Header *header = out[threadIdx.x] = (Header *)malloc(sizeof(Header));
    header->size = 1;
    header->state = 2;
}
