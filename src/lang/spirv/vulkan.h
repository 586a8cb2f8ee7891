/* vulkan.h: what Vulkan's memory model changes in SPIR-V's accesses and barriers, which then are
 * events of the vulkan model. Each reader fails through the step. */
#pragma once

#include "lang/spirv/lifter.h"
#include "lang/target.h"

/* An instruction's tags, by the kind of event that has them. */
typedef struct {
    TagSet all;
    TagSet reading;
    TagSet writing;
} VulkanTags;

static inline bool spirv_is_for_vulkan(const SpirvModule *module)
{
    return g_str_has_prefix(module->memory_model->operands[1], "Vulkan");
}

/* Each reads one operand. */
Scope vulkan_read_scope(Step *step);
VulkanTags vulkan_read_semantics(Step *step);
/* If `word` is one of Vulkan's memory operands, reads what it takes and adds it to the access. */
bool vulkan_read_memory_operand(Step *step, const char *word, Instr *access);

/* For an atomic or a fence. `unequal` is NULL unless it is a compare-exchange. */
void vulkan_describe(Instr *instr, const VulkanTags *tags, const VulkanTags *unequal);

/* Target.reference and Target.weakenings. */
char *vulkan_reference(const Target *target, const TargetOptions *options,
                       const Operation *operation, const char *name);
extern const Weakening vulkan_weakenings[];
