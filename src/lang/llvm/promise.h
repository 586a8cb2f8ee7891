/* promise.h: what the name of an atomics wrapper promises that its body does. */
#pragma once

#include "lang/llvm/module.h"

enum { MAX_SELECTORS = 4 };

/* The value of a parameter that selects an order, a scope, memories or a size. */
typedef struct {
    unsigned parameter;
    uint64_t number;
    /* Static: "order" and "acquire". */
    const char *role;
    const char *name;
} Selection;

/* One legal way to call a wrapper. */
typedef struct {
    Selection selections[MAX_SELECTORS];
    unsigned count;
    /* If only some versions of the language allow it, a static phrase that says which. */
    const char *proviso;
} WrapperCall;

/* Whether the function has the name and the parameters of an atomic builtin of OpenCL, one of
 * PoCL's wrappers or an entry of libatomic. */
bool ir_is_wrapper(const IrModule *module, const IrFunction *function);

/* A module that defines each of those wrappers again, in that order, as a call of the builtin. The
 * caller owns it. */
Source *ir_promises(const IrModule *module, const IrFunction *const *wrappers, unsigned count);

/* Of WrapperCall: all of them, with the last parameter changing fastest. The caller owns it. */
GArray *ir_wrapper_calls(const IrModule *module, const IrFunction *wrapper);
