/* type.h: SPIR-V's types, laid out as OpenCL lays them out. */
#pragma once

#include "lang/spirv/module.h"

typedef enum {
    /* Scalars first. */
    SPIRV_BOOL,
    SPIRV_INTEGER,
    SPIRV_FLOAT,
    SPIRV_POINTER,
    SPIRV_VOID,
    SPIRV_VECTOR,
    SPIRV_ARRAY,
    SPIRV_STRUCT,
} SpirvTypeKind;

/* The numbers are those of IR's address spaces. */
typedef enum {
    STORAGE_FUNCTION,
    STORAGE_CROSS_WORKGROUP,
    STORAGE_UNIFORM_CONSTANT,
    STORAGE_WORKGROUP,
    STORAGE_GENERIC,
    /* That of the built-in variables. */
    STORAGE_INPUT,
} StorageClass;

typedef struct {
    SpirvTypeKind kind;
    unsigned width;
    /* In bytes, from the start of the whole. */
    uint64_t offset;
} SpirvPart;

enum { MAX_SPIRV_PARTS = 16 };

struct SpirvType {
    SpirvTypeKind kind;
    uint64_t bytes;
    uint64_t alignment;
    /* Its scalars, in order. A type of more than MAX_SPIRV_PARTS counts one more than that: it can
     * be pointed at, but no value has it. */
    unsigned part_count;
    SpirvPart parts[MAX_SPIRV_PARTS];

    /* A structure has a type and an offset for each member; a vector or an array has one type. */
    uint64_t member_count;
    const SpirvType **members;
    uint64_t *offsets;

    StorageClass storage;
    /* An id, since it may be declared later. */
    const char *pointee;
};

/* Allocates in the module's arena. NULL for a type that is not modelled. */
const SpirvType *spirv_declare_type(const SpirvModule *module, const SpirvInstruction *declaration);
/* NULL unless the id is of a type that is modelled. */
const SpirvType *spirv_type(const SpirvModule *module, const char *id);
/* Whether their parts are as many and as wide. Values must be able to have both types. */
bool spirv_same_shape(const SpirvType *left, const SpirvType *right);

/* Where a member lies in a composite: in memory, and among the parts. */
typedef struct {
    const SpirvType *type;
    uint64_t offset;
    unsigned first_part;
} SpirvMember;

/* Its type is NULL if there is no such member. */
SpirvMember spirv_member(const SpirvType *type, uint64_t index);
