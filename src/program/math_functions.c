#include "program/math_functions.h"

#include <math.h>

static double reciprocal_root(double number)
{
    return 1 / sqrt(number);
}

const MathFunction math_functions[] = {
    [MATH_FMOD] = {"fmod", .binary = fmod},
    {"acos", acos},
    {"asin", asin},
    {"atan", atan},
    {"atan2", .binary = atan2},
    {"cbrt", cbrt},
    {"ceil", ceil},
    {"copysign", .binary = copysign},
    {"cos", cos},
    {"cosh", cosh},
    {"erf", erf},
    {"exp", exp},
    {"exp2", exp2},
    {"expm1", expm1},
    {"fabs", fabs},
    {"floor", floor},
    {"fmax", .binary = fmax},
    {"fmin", .binary = fmin},
    {"hypot", .binary = hypot},
    {"log", log},
    {"log10", log10},
    {"log1p", log1p},
    {"log2", log2},
    {"pow", .binary = pow},
    {"rint", rint},
    {"round", round},
    {"rsqrt", reciprocal_root},
    {"sin", sin},
    {"sinh", sinh},
    {"sqrt", sqrt},
    {"tan", tan},
    {"tanh", tanh},
    {"trunc", trunc},
    {0},
};
