// Under ptx an update, and each that it reads through others, precedes what follows its reader.
// verify -m ptx --grid 3x1 --kernel resets --arg last=2 => 0 no fault
// verify -m ptx --grid 3x1 --kernel resets --arg last=1 => 1 data race on count
// A compare-and-swap that fails writes nothing, so its read has no such order.
// verify -m ptx --grid 2x1 --kernel retries => 1 data race on count
__device__ unsigned count;

__global__ void resets(unsigned last)
{
    if (atomicInc(&count, gridDim.x) == last)
        count = 0;
}

__global__ void retries()
{
    if (blockIdx.x == 0) {
        while (atomicCAS(&count, 1, 2) != 1)
            continue;
        return;
    }
    atomicExch(&count, 1);
    while (atomicAdd(&count, 0) != 2)
        continue;
    count = 0;
}
