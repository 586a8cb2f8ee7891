/* Cooperative groups: who is in each, and their barriers. */
namespace cooperative_groups
{
#define __FENCELINE_GROUP(count, rank)                                                             \
    static __device__ unsigned num_threads()                                                       \
    {                                                                                              \
        return count;                                                                              \
    }                                                                                              \
    static __device__ unsigned size()                                                              \
    {                                                                                              \
        return count;                                                                              \
    }                                                                                              \
    static __device__ unsigned thread_rank()                                                       \
    {                                                                                              \
        return rank;                                                                               \
    }

struct thread_block {
    __FENCELINE_GROUP(blockDim.x *blockDim.y *blockDim.z, __spirv_BuiltInLocalInvocationIndex())
    /* Unlike __syncthreads, it may be reached in different places. */
    static __device__ void sync()
    {
        __fenceline_barrier(__FENCELINE_BLOCK, 0, 0);
    }
    static __device__ dim3 group_index()
    {
        return blockIdx;
    }
    static __device__ dim3 thread_index()
    {
        return threadIdx;
    }
    static __device__ dim3 dim_threads()
    {
        return blockDim;
    }
    static __device__ dim3 group_dim()
    {
        return blockDim;
    }
};

struct grid_group {
    static __device__ unsigned num_blocks()
    {
        return gridDim.x * gridDim.y * gridDim.z;
    }
    static __device__ unsigned block_rank()
    {
        return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    __FENCELINE_GROUP(num_blocks() * thread_block::size(),
                      block_rank() * thread_block::size() + thread_block::thread_rank())
    static __device__ bool is_valid()
    {
        return true;
    }
    static __device__ void sync()
    {
        __fenceline_barrier(__FENCELINE_DEVICE, 0, 0);
    }
};

struct cluster_group {
    static __device__ unsigned num_blocks()
    {
        return __fenceline_cluster_size();
    }
    static __device__ unsigned block_rank()
    {
        return blockIdx.x % num_blocks();
    }
    static __device__ dim3 dim_blocks()
    {
        return dim3(num_blocks());
    }
    __FENCELINE_GROUP(num_blocks() * thread_block::size(),
                      block_rank() * thread_block::size() + thread_block::thread_rank())
    static __device__ void sync()
    {
        __fenceline_barrier(__FENCELINE_CLUSTER, 0, 0);
    }
    template <class T> static __device__ T *map_shared_rank(T *variable, unsigned rank)
    {
        assert(rank < num_blocks());
        return (T *)__fenceline_shared_of((const void *)variable,
                                          grid_group::block_rank() - block_rank() + rank);
    }
};

template <unsigned width, class Parent = void> struct thread_block_tile {
    static_assert(width <= warpSize, "Fenceline supports tiles of up to one warp");
    __FENCELINE_GROUP(width, thread_block::thread_rank() % width)
    static __device__ unsigned meta_group_rank()
    {
        return thread_block::thread_rank() / width;
    }
    static __device__ unsigned meta_group_size()
    {
        return (thread_block::size() + width - 1) / width;
    }
    static __device__ int __first()
    {
        return __lane_id() / width * width;
    }
    static __device__ __fenceline_lanes __lanes()
    {
        return (__fenceline_lanes)-1 >> (warpSize - width) << __first();
    }
    static __device__ void sync()
    {
        __syncwarp(__lanes());
    }
    static __device__ __fenceline_lanes ballot(int holds)
    {
        return __ballot_sync(__lanes(), holds) >> __first();
    }
    static __device__ int any(int holds)
    {
        return __any_sync(__lanes(), holds);
    }
    static __device__ int all(int holds)
    {
        return __all_sync(__lanes(), holds);
    }
    template <class T> static __device__ T shfl(T value, int rank)
    {
        return __shfl_sync(__lanes(), value, rank, width);
    }
    template <class T> static __device__ T shfl_up(T value, unsigned by)
    {
        return __shfl_up_sync(__lanes(), value, by, width);
    }
    template <class T> static __device__ T shfl_down(T value, unsigned by)
    {
        return __shfl_down_sync(__lanes(), value, by, width);
    }
    template <class T> static __device__ T shfl_xor(T value, int mask)
    {
        return __shfl_xor_sync(__lanes(), value, mask, width);
    }
};

__FENCELINE_FUNCTION thread_block this_thread_block()
{
    return {};
}
__FENCELINE_FUNCTION grid_group this_grid()
{
    return {};
}
__FENCELINE_FUNCTION cluster_group this_cluster()
{
    return {};
}
template <unsigned width> __device__ thread_block_tile<width> tiled_partition(const thread_block &)
{
    return {};
}
template <class Group> __device__ void sync(const Group &group)
{
    group.sync();
}
} /* namespace cooperative_groups */
