// The atomic makes this kernel be explored. Unless the search sees at once that the barrier hides
// the initial values, it tries each of the 36 reads both ways.
// verify --grid 1x6 -m opencl --timeout 60 => 0 no fault, in 1 execution
kernel void sums(global atomic_int *done, global int *in)
{
    in[get_local_id(0)] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    int sum = 0;
    for (int i = 0; i < get_local_size(0); i++)
        sum += in[i];
    assert(sum == get_local_size(0) + atomic_load(done));
}
