// verify --grid 1x4 --arg x=2,2,2,2 => 0 no fault
// verify --grid 1x4 --arg x=2,2,2,2 FILE -- -DNO_BARRIER => 1 powers[
#include <cmath>

__global__ void softmax(float *x)
{
    __shared__ float powers[4];
    float own = x[threadIdx.x], sum = 0;
    powers[threadIdx.x] = expf(own - 2);
#ifndef NO_BARRIER
    __syncthreads();
#endif
    for (float power : powers)
        sum += power;
    x[threadIdx.x] = powers[threadIdx.x] / sum;
    assert(sqrtf(sum) == own && std::sqrt(sum) == own && rsqrtf(sum) == 0.5f);
    assert(__powf(own, 3) == 8 && __expf(0) == 1 && floor(2.5) == own && fmaf(own, 3, 1) == 7);
}

int main()
{
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    softmax<<<device.multiProcessorCount, (int)std::sqrt(16.0)>>>(nullptr);
}
