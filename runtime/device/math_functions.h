/* The mathematical functions, which src/program/math_functions.c provides. */
#define __FENCELINE_UNARY(name)                                                                    \
    extern "C" __device__ double name(double);                                                     \
    extern "C" __device__ float name##f(float);
#define __FENCELINE_BINARY(name)                                                                   \
    extern "C" __device__ double name(double, double);                                             \
    extern "C" __device__ float name##f(float, float);
#define __FENCELINE_FOUR(declare, a, b, c, d) declare(a) declare(b) declare(c) declare(d)
/* clang-format off */
__FENCELINE_FOUR(__FENCELINE_UNARY, sin, cos, tan, asin)
__FENCELINE_FOUR(__FENCELINE_UNARY, acos, atan, sinh, cosh)
__FENCELINE_FOUR(__FENCELINE_UNARY, tanh, exp, exp2, expm1)
__FENCELINE_FOUR(__FENCELINE_UNARY, log, log2, log10, log1p)
__FENCELINE_FOUR(__FENCELINE_UNARY, sqrt, rsqrt, cbrt, erf)
__FENCELINE_FOUR(__FENCELINE_UNARY, floor, ceil, round, trunc)
__FENCELINE_UNARY(rint)
__FENCELINE_FOUR(__FENCELINE_BINARY, pow, fmod, atan2, hypot)
__FENCELINE_BINARY(copysign)
extern "C" __device__ double fabs(double), fmin(double, double), fmax(double, double);
#define INFINITY __builtin_inff()

/* The fast forms differ only in their accuracy. The C library has these names for itself. */
#define __FENCELINE_FAST(name) \
    static __FENCELINE_FUNCTION float __##name(float value) { return name(value); }
__FENCELINE_FOUR(__FENCELINE_FAST, sinf, cosf, tanf, expf)
__FENCELINE_FAST(logf) __FENCELINE_FAST(log2f) __FENCELINE_FAST(log10f)
static __FENCELINE_FUNCTION float __powf(float a, float b) { return powf(a, b); }
static __FENCELINE_FUNCTION float __fdividef(float a, float b) { return a / b; }
static __FENCELINE_FUNCTION float fmaf(float a, float b, float c) { return (double)a * b + c; }
/* clang-format on */
