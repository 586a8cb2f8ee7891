// A barrier orders only the memories that it names.
// verify --grid 2x2 --arg scale=0.5 --arg in=2,4,6,8 => 0 no fault
// verify --grid 2x2 --arg scale=0.5 --arg in=2,4,6 => 1 out of the bounds of in
// verify --grid 2x2 --arg scale=0.5 --arg in=2,4,6,8 FILE -- -DFLAGS=CLK_GLOBAL_MEM_FENCE => 1 data race on slot[
// verify --grid 2x2 --arg scale=0.5 --arg in=2,4,6,8 -m opencl FILE -- -DCOUNT => 0 no fault, in 24 executions
// verify --grid 2x2 --arg scale=0.5 --arg in=2,4,6,8 FILE -- -DCOUNT -DFLAGS=0 => 1 a fault
// verify --grid 2x2 --arg scael=1 => 2 did you mean 'scale'
// verify --grid 2x0 => 2 --grid takes GROUPSxTHREADS
#ifndef FLAGS
#define FLAGS CLK_LOCAL_MEM_FENCE
#endif

kernel void swap(global const float *in, local float *slot, global int *count, float scale)
{
    slot[get_local_id(0)] = scale * in[get_global_id(0)];
    barrier(FLAGS);
    assert(slot[get_local_id(0) ^ 1] == (get_global_id(0) ^ 1) + 1);
#ifdef COUNT
    atomic_inc(count);
#endif
}
