// verify --grid 1x2 --arg x=3,4 => 0 no fault
kernel void lengths(global float *x)
{
    assert(sqrt(x[0] * x[0] + pow(x[1], 2)) == 5 && fmax(x[0], x[1]) == 4);
}
