#include "lang/spirv/vulkan.h"

#include "lang/spirv/semantics.h"
#include "lang/spirv/spirv.h"

enum {
    SEMANTICS_ACQUIRE = 0x2,
    SEMANTICS_RELEASE = 0x4,
    SEMANTICS_ACQUIRE_RELEASE = 0x8,
    SEMANTICS_BUFFERS = 0x40,
    SEMANTICS_WORKGROUP = 0x100,
    SEMANTICS_MAKE_AVAILABLE = 0x2000,
    SEMANTICS_MAKE_VISIBLE = 0x4000,
    SEMANTICS_VOLATILE = 0x8000,
    /* The classes that Vulkan ignores, and images and outputs, which hold nothing of ours. */
    SEMANTICS_OTHER_CLASSES = 0x1e80,
};

/* By number. No shader reaches further than the device, so that stands for the system too. */
static const Scope scopes[] = {SCOPE_NONE,      SCOPE_SYSTEM,       SCOPE_WORKGROUP,
                               SCOPE_WAVEFRONT, SCOPE_SINGLETHREAD, SCOPE_CLUSTER};

Scope vulkan_read_scope(Step *step)
{
    uint64_t number = spirv_read_constant(step, "scope");
    if (number && number < G_N_ELEMENTS(scopes))
        return scopes[number];
    spirv_fail(step, ERROR_UNSUPPORTED, "%u is not a scope of the Vulkan memory model",
               (unsigned)number);
    return SCOPE_SYSTEM;
}

VulkanTags vulkan_read_semantics(Step *step)
{
    static const struct {
        unsigned bit;
        const char *all, *reading, *writing;
    } rows[] = {
        {SEMANTICS_ACQUIRE, .reading = "ACQ"},
        {SEMANTICS_RELEASE, .writing = "REL"},
        {SEMANTICS_ACQUIRE_RELEASE, NULL, "ACQ", "REL"},
        {SEMANTICS_BUFFERS, "SEMSC0"},
        {SEMANTICS_WORKGROUP, "SEMSC1"},
        {SEMANTICS_MAKE_AVAILABLE, .writing = "SEMAV"},
        {SEMANTICS_MAKE_VISIBLE, .reading = "SEMVIS"},
        {SEMANTICS_VOLATILE, "VOLATILE"},
    };
    uint64_t bits = spirv_read_constant(step, "memory semantics"), known = SEMANTICS_OTHER_CLASSES;
    VulkanTags tags = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        known |= rows[i].bit;
        if (!(bits & rows[i].bit))
            continue;
        tags_add(&tags.all, rows[i].all);
        tags_add(&tags.reading, rows[i].reading);
        tags_add(&tags.writing, rows[i].writing);
    }
    if (bits & ~known || (bits & SEMANTICS_MAKE_AVAILABLE && !tags_have(&tags.writing, "REL")) ||
        (bits & SEMANTICS_MAKE_VISIBLE && !tags_have(&tags.reading, "ACQ")))
        spirv_fail(step, ERROR_UNSUPPORTED,
                   "0x%x is not memory semantics of the Vulkan memory model", (unsigned)bits);
    return tags;
}

bool vulkan_read_memory_operand(Step *step, const char *word, Instr *access)
{
    bool is_load = access->kind == INSTR_LOAD;
    if (g_str_has_prefix(word, "NonPrivatePointer")) {
        tags_add(&access->tags, "NONPRIV");
        return true;
    }
    if (!g_str_has_prefix(word, is_load ? "MakePointerVisible" : "MakePointerAvailable"))
        return false;
    tags_add(&access->tags, is_load ? "VIS" : "AV");
    access->scope = vulkan_read_scope(step);
    return true;
}

void vulkan_describe(Instr *instr, const VulkanTags *tags, const VulkanTags *unequal)
{
    bool is_update = instr->kind == INSTR_RMW;
    bool is_access = is_update || instr->kind == INSTR_LOAD || instr->kind == INSTR_STORE;
    TagSet *reading = unequal ? &instr->success_tags : is_update ? &instr->read_tags : &instr->tags;
    TagSet *writing = is_update ? &instr->write_tags : &instr->tags;
    instr->ordering = instr->failure_ordering = ORDER_NONE;
    instr->tags = tags_of(is_access ? "ATOM NONPRIV" : NULL);
    instr->read_tags = instr->write_tags = (TagSet){0};
    if (tags_have(&tags->all, "VOLATILE"))
        tags_add(&instr->tags, "VOLATILE");
    if (instr->kind != INSTR_STORE) {
        tags_add(is_update ? &instr->read_tags : reading, is_access ? "VIS" : NULL);
        tags_add_all(reading, &tags->all);
        tags_add_all(reading, &tags->reading);
    }
    if (instr->kind != INSTR_LOAD) {
        tags_add(writing, is_access ? "AV" : NULL);
        tags_add_all(writing, &tags->all);
        tags_add_all(writing, &tags->writing);
    }
    if (unequal) {
        tags_add_all(&instr->failure_tags, &unequal->all);
        tags_add_all(&instr->failure_tags, &unequal->reading);
    }
}

static unsigned semantics_of(Ordering ordering)
{
    static const unsigned orders[ORDER_COUNT] = {
        [ORDER_ACQUIRE] = SEMANTICS_ACQUIRE | SEMANTICS_MAKE_VISIBLE,
        [ORDER_RELEASE] = SEMANTICS_RELEASE | SEMANTICS_MAKE_AVAILABLE,
        [ORDER_ACQ_REL] =
            SEMANTICS_ACQUIRE_RELEASE | SEMANTICS_MAKE_VISIBLE | SEMANTICS_MAKE_AVAILABLE,
    };
    return orders[ordering] ? orders[ordering] | SEMANTICS_BUFFERS | SEMANTICS_WORKGROUP : 0;
}

/* A plain access is non-private, a release makes all available, and an acquire makes all visible.
 */
char *vulkan_reference(G_GNUC_UNUSED const Target *target,
                       G_GNUC_UNUSED const TargetOptions *options, const Operation *operation,
                       const char *name)
{
    if (operation->ordering == ORDER_SEQ_CST)
        return NULL;
    unsigned scope = G_N_ELEMENTS(scopes) - 1;
    while (scope > 1 && scopes[scope] != operation->scope)
        scope--;
    const Spelling spelling = {"PhysicalStorageBuffer64 Vulkan", "PhysicalStorageBuffer",
                               " NonPrivatePointer", scope, semantics_of(operation->ordering)};
    return spirv_write_operation(operation, name, &spelling);
}

/* An atomic's own class need not be named for the atomic itself, but must be for the data beside
 * it. All that can reach local memory are in one workgroup, and one agent's scope is Vulkan's
 * widest. */
#define LOCAL_ACCESS "(load|store|exchange) .* local"

const Weakening vulkan_weakenings[] = {
    {" NonPrivatePointer", ""},
    {"0x([246])1", "0x\\g<1>0"},
    {"(0x[246]1)4", "\\g<1>0"},
    {"0x[246](1..)$", "0x\\1"},
    {"%uint 1$", "%uint 5", LOCAL_ACCESS},
    {"%uint 5$", "%uint 2", LOCAL_ACCESS},
    {"%uint 2$", "%uint 3"},
    {"%uint 3$", "%uint 4"},
    {0},
};
