/* math_functions.h: the functions of <math.h> that a program or a kernel may call. */
#pragma once

typedef struct {
    /* As C names it for doubles. */
    const char *name;
    /* It has one of these. */
    double (*unary)(double);
    double (*binary)(double, double);
} MathFunction;

/* The row that is also an instruction of LLVM's. */
enum { MATH_FMOD };

/* Ends with a zeroed row. */
extern const MathFunction math_functions[];
