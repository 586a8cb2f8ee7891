/* signature.h: what a function takes and returns, as a calling convention needs to know it. */
#pragma once

#include <stdbool.h>

typedef enum { SCALAR_INTEGER, SCALAR_FLOAT, SCALAR_BFLOAT, SCALAR_POINTER } ScalarKind;

typedef struct {
    ScalarKind kind;
    /* 1 to 64. A pointer's comes from the module's data layout, and is 64 if there is none. */
    unsigned width;
    unsigned address_space;
} ScalarType;

enum { MAX_VALUE_PARTS = 8 };

typedef enum { SHAPE_VOID, SHAPE_SCALAR, SHAPE_VECTOR, SHAPE_AGGREGATE } ValueShape;

/* A value is a flat list of scalars, with one expression for each: none for void, two for
 * `<2 x float>` or `{ i32, i1 }`. */
typedef struct {
    ValueShape shape;
    unsigned part_count;
    ScalarType parts[MAX_VALUE_PARTS];
    bool is_signext;
    bool is_zeroext;
    bool is_inreg;
    /* It is an aggregate, and some of its parts make up a vector. */
    bool holds_vector;
    /* A pointer to where the function puts its result. */
    bool is_sret;
    /* The parts are the bytes of a copy, to which the function gets a pointer. */
    bool is_byval;
    /* How it lies in memory, in bytes. */
    unsigned size;
    unsigned alignment;
    unsigned offsets[MAX_VALUE_PARTS];
} PassedType;

typedef enum {
    /* Also fastcc and the device functions' conventions: ptx_device, spir_func. */
    CONVENTION_C,
    /* ptx_kernel, spir_kernel, amdgpu_kernel. */
    CONVENTION_KERNEL,
    /* AMDGPU's graphics and compute entry points: amdgpu_ps, amdgpu_cs and so on. */
    CONVENTION_SHADER,
    CONVENTION_OTHER,
} CallingConvention;

typedef struct {
    const char *name;
    CallingConvention convention;
    unsigned parameter_count;
    const PassedType *parameters;
    PassedType result;
    /* It may keep nothing below the stack pointer, whatever the ABI allows. */
    bool has_no_red_zone;
    bool uses_soft_float;
    /* Its convention is fastcc, which passes integers as C's does. */
    bool is_fastcc;
    /* Every access must be aligned to its size. */
    bool has_strict_alignment;
    /* From its attributes, as lists of lang/llvm/features.h. Each may be NULL. */
    const char *processor;
    const char *features;
    /* Of a call: the callee takes any number of arguments, and so many of these are variable. */
    bool is_variadic;
    unsigned variadic_count;
} Signature;

/* How many expressions the arguments take: the parts of all parameters, in order. */
static inline unsigned signature_part_count(const Signature *signature)
{
    unsigned count = 0;
    for (unsigned i = 0; i < signature->parameter_count; i++)
        count += signature->parameters[i].part_count;
    return count;
}

/* The width of the widest float among the parameters and the result, or 0. */
static inline unsigned signature_widest_float(const Signature *signature)
{
    unsigned widest = 0;
    for (unsigned i = 0; i <= signature->parameter_count; i++) {
        const PassedType *type = i ? &signature->parameters[i - 1] : &signature->result;
        for (unsigned part = 0; part < type->part_count; part++) {
            if (type->parts[part].kind == SCALAR_FLOAT && type->parts[part].width > widest)
                widest = type->parts[part].width;
        }
    }
    return widest;
}
