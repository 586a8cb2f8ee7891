/* runtime.h: the floating-point functions of libm and of the compiler's runtime that lowered
 * atomics call. They touch no shared memory, and go by their documented meaning. */
#pragma once

#include "program/expr.h"
#include "program/rmw.h"

enum { MAX_RUNTIME_PARAMETERS = 2 };

/* Parameters and results are IEEE binary16, 32 or 64. The target knows where they are passed. */
typedef struct {
    const char *name;
    /* One parameter is converted; two are combined by `operation`. */
    unsigned parameter_count;
    unsigned parameter_width;
    unsigned result_width;
    RmwOperation operation;
    /* In place of binary16. */
    bool returns_bfloat;
} RuntimeCall;

/* NULL if there is no such function. */
const RuntimeCall *runtime_call_find(const char *name);
/* Each argument has `parameter_width`. */
const Expr *runtime_call_apply(const RuntimeCall *call, const Expr *const *arguments);
