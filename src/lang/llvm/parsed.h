/* parsed.h: the inside of an IrModule, and LLVM's types as Fenceline sees them. For this folder. */
#pragma once

#include "lang/llvm/module.h"
#include "lang/llvm/outline.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

struct IrModule {
    Arena *arena;
    Source *source;
    Outline *outline;
    IrOptions options;
    const char *abi;
    /* LLVM fills caches even when it is only read, so every use of it takes this lock. */
    GMutex *lock;
    LLVMContextRef context;
    LLVMModuleRef llvm;
    LLVMTargetDataRef layout;
    /* Of IrFunction, and of the LLVMValueRef of each. */
    GPtrArray *functions;
    GPtrArray *bodies;
    GPtrArray *aliases;
    GHashTable *functions_by_name;
    /* From an instruction to its InstructionText. */
    GHashTable *texts;
    /* From an instruction to what LLVM prints for it. */
    GHashTable *printed;
    /* From a function or an instruction to its "FILE:LINE". */
    GHashTable *source_lines;
    /* From a global variable to its type in debug information. */
    GHashTable *variable_types;
};

/* Fills in those two, before the debug information is stripped. */
void record_debug_info(IrModule *module);

/* "" if it has none. */
const char *value_name(LLVMValueRef value);
/* The function that a call names, or NULL if it is indirect or not a call. */
LLVMValueRef called_function(LLVMValueRef instruction);
/* The pointer that `pointer` is a cast of, or itself. */
LLVMValueRef without_casts(LLVMValueRef pointer);
/* The instruction after `instruction` in the function's text, or its first after NULL. */
LLVMValueRef next_instruction(LLVMValueRef function, LLVMValueRef instruction);
#define FOR_EACH_INSTRUCTION(instruction, function)                                                \
    for (LLVMValueRef instruction = next_instruction(function, NULL); instruction;                 \
         (instruction) = next_instruction(function, instruction))

/* The value for which a switch takes that successor. */
Bits case_value(LLVMValueRef instruction, unsigned successor);

Position instruction_position(const IrModule *module, LLVMValueRef instruction);
/* The module owns the result. */
const char *instruction_printed(const IrModule *module, LLVMValueRef instruction);

#define WHOLE_FUNCTION ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)
/* The fast-math flags that let a result differ from IEEE's by more than the sign of a zero. */
enum {
    APPROXIMATING_FLAGS = LLVMFastMathAllowReassoc | LLVMFastMathAllowReciprocal |
                          LLVMFastMathAllowContract | LLVMFastMathApproxFunc
};

/* Each gives NULL or 0 if there is none. `owner` is a function or a call. */
LLVMAttributeRef attribute_at(LLVMValueRef owner, LLVMAttributeIndex index, const char *name);
uint64_t attribute_number(LLVMValueRef owner, LLVMAttributeIndex index, const char *name);
LLVMValueRef metadata_of(LLVMValueRef instruction, const char *kind);
/* That operand of the node is an integer. */
uint64_t metadata_number(LLVMValueRef node, unsigned index);

/* A scalar inside a value in memory. */
typedef struct {
    ScalarType type;
    uint64_t offset;
} Leaf;

/* Each returns false for a type that Fenceline does not model. */
bool scalar_type_of(const IrModule *module, LLVMTypeRef type, ScalarType *scalar);
bool passed_type_of(const IrModule *module, LLVMTypeRef type, PassedType *passed);
/* Fills `leaves` in order, and fails if there are more than `capacity`. */
bool type_leaves(const IrModule *module, LLVMTypeRef type, Leaf *leaves, unsigned capacity,
                 unsigned *count);

/* The members of a structure, an array or a vector; 0 for any other type. */
uint64_t member_count(LLVMTypeRef type);
LLVMTypeRef member_type(LLVMTypeRef type, unsigned index);
uint64_t member_offset(const IrModule *module, LLVMTypeRef type, unsigned index);

/* The bits that a scalar takes in memory: an i1 takes a byte. */
static inline unsigned stored_width(unsigned width)
{
    return (width + 7) / 8 * 8;
}

static inline bool is_access_width(unsigned width)
{
    return width >= 8 && width <= MAX_WIDTH && (width & (width - 1)) == 0;
}

/* Fills in `signature`, but for its name. Returns why it cannot, or NULL. */
const char *signature_of(const IrModule *module, LLVMValueRef function, Signature *signature);
/* The same for the arguments that a call passes. `callee` may be NULL. */
const char *signature_of_call(const IrModule *module, Arena *arena, LLVMValueRef call,
                              LLVMValueRef callee, Signature *signature);

/* `classes` is a mask, as llvm.is.fpclass takes. */
const Expr *is_in_float_class(const Expr *bits, ScalarKind kind, uint64_t classes);
