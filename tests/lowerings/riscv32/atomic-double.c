void store(_Atomic double *object, double value)
{
    *object = value;
}
