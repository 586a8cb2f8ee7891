/* module.h: SPIR-V assembly, as llc and spirv-dis print it, divided into instructions. */
#pragma once

#include "base/arena.h"
#include "base/source.h"

#include <stdint.h>

typedef struct SpirvType SpirvType;

typedef struct {
    unsigned index;
    Position position;
    /* With its '%'; NULL if it defines nothing. */
    const char *result;
    const char *opcode;
    /* As written, except that a string has lost its quotes and escapes. */
    const char **operands;
    unsigned operand_count;
    /* What an OpType instruction declares; NULL if that is not modelled. */
    const SpirvType *type;
} SpirvInstruction;

/* What other instructions say about an id. */
typedef struct {
    /* The name that it has in the source; may be NULL. */
    const char *name;
    bool is_linked;
    bool is_packed;
    /* What its BuiltIn decoration names, or NULL. */
    const char *built_in;
    /* Its result is undefined if it overflows so. */
    bool has_no_signed_wrap;
    bool has_no_unsigned_wrap;
    /* A decoration that may change its meaning, or NULL. */
    const char *unknown_decoration;
} Annotations;

/* Immutable once read. It borrows its source. */
typedef struct {
    const Source *source;
    Arena *arena;
    /* Of SpirvInstruction. */
    GPtrArray *instructions;
    /* From an id to its SpirvInstruction, and to its Annotations. */
    GHashTable *definitions;
    GHashTable *annotations;
    /* From a name to the id of its function. */
    GHashTable *functions;
    /* The OpMemoryModel, which has both its operands. */
    const SpirvInstruction *memory_model;
    unsigned pointer_width;
} SpirvModule;

SpirvModule *spirv_module_read(const Source *source, GError **error);
void spirv_module_free(SpirvModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpirvModule, spirv_module_free)

/* Each is NULL if there is none. A function that is only declared has no OpLabel. */
const SpirvInstruction *spirv_definition(const SpirvModule *module, const char *id);
const SpirvInstruction *spirv_function(const SpirvModule *module, const char *name);
const SpirvInstruction *spirv_next(const SpirvModule *module, const SpirvInstruction *instruction);
Annotations spirv_annotations(const SpirvModule *module, const char *id);

static inline bool spirv_is(const SpirvInstruction *instruction, const char *opcode)
{
    return instruction && g_str_equal(instruction->opcode, opcode);
}

/* "" beyond the last. */
static inline const char *spirv_operand(const SpirvInstruction *instruction, unsigned index)
{
    return index < instruction->operand_count ? instruction->operands[index] : "";
}

/* Decimal or 0x, and perhaps negative. */
bool spirv_parse_integer(const char *text, uint64_t *value);
/* The bits of a scalar OpConstant, OpConstantNull, OpConstantTrue or OpConstantFalse. */
bool spirv_constant(const SpirvModule *module, const char *id, uint64_t *bits);
