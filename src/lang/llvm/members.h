/* members.h: the names and types that debug information gives to variables and their members. */
#pragma once

#include <glib.h>
#include <llvm-c/Core.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

typedef struct {
    const char *text;
    size_t length;
} LlvmText;

/* Of a global variable or an alloca. False if there is no information. The type outlives the
 * stripping of the module. */
bool llvm_variable(LLVMValueRef storage, LlvmText *name, LLVMMetadataRef *type);

typedef enum {
    LLVM_TYPE_SIGNED,
    LLVM_TYPE_UNSIGNED,
    LLVM_TYPE_FLOAT,
    LLVM_TYPE_POINTER,
    LLVM_TYPE_STRUCT,
    LLVM_TYPE_ARRAY,
} LlvmTypeKind;

typedef struct {
    LlvmTypeKind kind;
    uint64_t bytes;
    /* What a pointer points to, or the scalar or structure of which an array is made; or NULL. */
    LLVMMetadataRef base;
    /* A structure's members, or an array's dimensions. */
    unsigned count;
} LlvmType;

/* These look through typedefs and qualifiers. */
LlvmType llvm_type(LLVMMetadataRef type);
/* NULL if that member takes no place in the object. */
LLVMMetadataRef llvm_member(LLVMMetadataRef type, unsigned index, LlvmText *name, uint64_t *offset);
/* 0 if it is not known. */
uint64_t llvm_dimension(LLVMMetadataRef type, unsigned index);

/* Appends what follows a variable's name in the source to name those bytes: ".next", "[1].val".
 * False if the debug information has no scalar just there. */
bool llvm_member_path(LLVMMetadataRef type, uint64_t offset, uint64_t bytes, GString *path);

/* Without its parameters; empty if there is no information. */
LlvmText llvm_source_name(LLVMValueRef function);

LLVM_C_EXTERN_C_END
