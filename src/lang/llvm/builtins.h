/* builtins.h: the functions that are atomic operations, fences or barriers by their name alone:
 * OpenCL's builtins, PoCL's wrappers, SPIR-V's instructions, libatomic's entries, the __sync
 * helpers, and the GPU intrinsics. A thread's indices go the same way. */
#pragma once

#include "lang/grid.h"
#include "lang/llvm/module.h"
#include "program/rmw.h"

#include <llvm-c/Core.h>

typedef enum {
    BUILTIN_LOAD,
    BUILTIN_STORE,
    BUILTIN_RMW,
    BUILTIN_CMPXCHG,
    BUILTIN_FENCE,
    BUILTIN_BARRIER,
    BUILTIN_INDEX,
} BuiltinKind;

typedef enum {
    FAMILY_OPENCL,
    FAMILY_OPENCL_1,
    FAMILY_SPIRV,
    FAMILY_LIBATOMIC,
    FAMILY_SYNC,
    FAMILY_INTRINSIC,
} BuiltinFamily;

/* What a parameter is for. A builtin's parameters are a string of these. */
typedef enum {
    PARAMETER_OBJECT = 'p',
    PARAMETER_VALUE = 'v',
    PARAMETER_VALUE_POINTER = 'V',
    /* With the value itself, the old value is returned. With a pointer, the old value is written
     * there after a failure, and the success is returned. */
    PARAMETER_EXPECTED = 'e',
    PARAMETER_EXPECTED_POINTER = 'E',
    PARAMETER_RESULT_POINTER = 'R',
    PARAMETER_SIZE = 'n',
    PARAMETER_ORDER = 'o',
    PARAMETER_FAILURE_ORDER = 'f',
    PARAMETER_SCOPE = 's',
    /* OpenCL's cl_mem_fence_flags. */
    PARAMETER_MEMORIES = 'm',
    PARAMETER_BARRIER = 'b',
    /* How many threads meet at it; which scope does; AMDGPU's number for it. */
    PARAMETER_THREAD_COUNT = 't',
    PARAMETER_EXTENT = 'x',
    PARAMETER_BARRIER_KIND = 'k',
    PARAMETER_DIMENSION = 'd',
} Parameter;

typedef enum {
    BUILTIN_IS_WEAK = 1 << 0,
    BUILTIN_RETURNS_NEW = 1 << 1,
    /* It returns whether the old value was other than zero. */
    BUILTIN_TESTS = 1 << 2,
    BUILTIN_RETURNS_SUCCESS = 1 << 3,
    BUILTIN_ARRIVES_ONLY = 1 << 4,
    BUILTIN_WAITS_ONLY = 1 << 5,
    /* An intrinsic barrier whose threads must all come to the same call. */
    BUILTIN_IS_ALIGNED = 1 << 6,
} BuiltinFlag;

enum { MAX_BUILTIN_PARAMETERS = 6 };

typedef struct Builtin {
    BuiltinKind kind;
    BuiltinFamily family;
    char parameters[MAX_BUILTIN_PARAMETERS + 1];
    RmwOperation operation;
    unsigned flags;
    /* These four hold where no parameter says otherwise. The width may be 0. */
    Ordering ordering;
    Scope scope;
    unsigned operand;
    unsigned width;
    /* Of an index, whose `operand` is its dimension. If it is NULL, `operand` is a LaunchBlock. */
    const GridQuantity *quantity;
} Builtin;

/* By the function's name, and only if the types of its parameters fit. */
bool builtin_find(LLVMValueRef function, Builtin *builtin);

/* By the name alone, among libatomic's functions and the __sync helpers. */
bool builtin_find_in_library(const char *name, Builtin *builtin);
bool builtin_returns_value(const Builtin *builtin);

typedef enum { FENCE_LOCAL = 1 << 0, FENCE_GLOBAL = 1 << 1, FENCE_IMAGE = 1 << 2 } FenceFlag;

/* One legal value of a parameter that selects an order, a scope or memories. */
typedef struct {
    uint64_t number;
    /* An Ordering, a Scope or FenceFlags. */
    unsigned meaning;
    /* As the source language spells it, without its prefix: "relaxed", "work_group". */
    const char *name;
    /* SPIR-V's orders name FenceFlags too. */
    unsigned memories;
} Choice;

enum { MAX_CHOICES = 20 };

/* The bits of such a parameter that are compared with the choices. */
uint64_t builtin_choice_mask(const Builtin *builtin, Parameter parameter);

/* Returns how many it filled in, which is 0 for a parameter of any other kind. */
unsigned builtin_choices(const Builtin *builtin, Parameter parameter, OpenclNumbering numbering,
                         Choice choices[MAX_CHOICES]);
