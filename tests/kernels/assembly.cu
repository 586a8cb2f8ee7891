// Inline PTX, and the intrinsics that are one instruction of it.
// verify --grid 1x32 --kernel computes => 0 no fault
// verify --grid 3x1 --kernel counts => 0 no fault, in 6 executions
// verify --grid 2x1 --kernel counts FILE -- -DORDER='"relaxed"' => 1 relaxed -> acq_rel (update)
// verify --grid 1x1 --kernel copies => 2 in inline PTX
#ifndef ORDER
#define ORDER "acq_rel"
#endif

__global__ void computes()
{
    unsigned lane, sum = 5;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p add.u32 %0, %0, %2; }" : "+r"(sum) : "r"(lane), "n"(2));
    assert(lane == threadIdx.x && sum == (lane ? 7 : 5));
    asm volatile("bar.sync 1;" ::: "memory");
    assert(__nvvm_shfl_sync_down_i32(-1, lane, 2, 31) == (lane < 30 ? lane + 2 : lane));
    assert(__nvvm_shfl_sync_up_i32(-1, lane, 1, 24 << 8) == (lane % 8 ? lane - 1 : lane));
    assert(__nvvm_vote_ballot_sync(-1, lane & 1) == 0xaaaaaaaa && __nvvm_vote_any_sync(-1, lane == 3));
    assert(!__nvvm_vote_all_sync(-1, lane) && __nvvm_bar0_popc(lane < 5) == 5);
}

__global__ void counts(unsigned *count, int *data)
{
    unsigned before;
    data[blockIdx.x] = 1;
    asm volatile("atom.add." ORDER ".gpu.u32 %0, [%1], 1;" : "=r"(before) : "l"(count) : "memory");
    for (unsigned i = 0; before == gridDim.x - 1 && i < gridDim.x; i++)
        assert(data[i]);
}

__global__ void copies() { asm volatile("cp.async.commit_group;"); }
