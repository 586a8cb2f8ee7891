// Under ptx an update, and each that it reads through others, precedes what follows its reader.
// verify -m ptx --grid 3x1 --arg last=2 => 0 no fault
// verify -m ptx --grid 3x1 --arg last=1 => 1 data race on count
__device__ unsigned count;

__global__ void resets(unsigned last)
{
    if (atomicInc(&count, gridDim.x) == last)
        count = 0;
}
