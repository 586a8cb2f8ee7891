// Faults that need a cycle in po | rf, and orderings whose only job is to forbid one.
// verify --grid 2x1 --kernel last_block => 0 no fault
// verify --grid 2x1 --kernel last_block --json => 0 "omits_load_buffering":false
// verify --grid 3x1 --kernel last_block FILE -- -DRELEASE= => 1 takes effect after a later write
// verify --grid 2x1 --kernel last_block FILE -- -DACQUIRE= => 1 a fault (assertion)
// verify --grid 2x2 --kernel last_block -m ptx FILE -- -DRELEASE= => 1 a fault (assertion)
// verify --grid 2x1 --kernel last_block FILE -- '-DRELEASE=__threadfence_block()' => 1 too narrow
// verify --grid 2x1 --kernel last_block -m rc11 FILE -- -DRELEASE= => 0 no fault
// sweep --weakest --grid 2x1 --kernel last_block => 0 seq_cst -> release (fence)
// verify --grid 2x1 --kernel dekker => 0 no fault
// verify --grid 2x1 --kernel dekker FILE -- -DRELEASE= => 1 data race on inside
// verify --grid 2x1 --kernel uses_both => 0 no fault
// verify --grid 2x1 --kernel uses_both FILE -- -DRELEASE= => 1 data race on saw
// verify --grid 2x1 --kernel uses_both FILE -- -DRELEASE= -DSCALE=*2 => 0 may take the write at
// sweep --weakest --grid 2x1 --kernel uses_both => 0 seq_cst -> acq_rel (fence)
// verify --grid 2x1 --kernel thin_air => 0 no fault
#ifndef RELEASE
#define RELEASE __threadfence()
#endif
#ifndef SCALE
#define SCALE
#endif
#ifndef ACQUIRE
#define ACQUIRE __threadfence()
#endif

__global__ void last_block(int *sum, unsigned *done)
{
    atomicAdd(sum, 1);
    __syncthreads();
    if (threadIdx.x)
        return;
    RELEASE;
    if (atomicAdd(done, 1) == gridDim.x - 1) {
        ACQUIRE;
        assert(atomicExch(sum, 0) == gridDim.x * blockDim.x);
    }
}

__global__ void dekker(int *wants, int *inside)
{
    atomicExch(wants + blockIdx.x, 1);
    RELEASE;
    if (!atomicAdd(wants + !blockIdx.x, 0))
        *inside = 1;
}

// Both threads can read 1 only by load buffering.
__global__ void uses_both(int *flag, int *saw)
{
    int seen = atomicAdd(flag + blockIdx.x, 0) SCALE;
    RELEASE;
    atomicExch(flag + !blockIdx.x, 1);
    if (seen)
        *saw = 1;
}

__global__ void thin_air(int *flag)
{
    atomicExch(flag + !blockIdx.x, atomicAdd(flag + blockIdx.x, 0));
    assert(!atomicAdd(flag + 2, 0));
    assert(!atomicAdd(flag + blockIdx.x, 0));
}
