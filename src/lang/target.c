#include "lang/target.h"

#include "base/suggest.h"
#include "lang/aarch64/aarch64.h"
#include "lang/amdgpu/amdgpu.h"
#include "lang/arm/arm.h"
#include "lang/llvm/llvm.h"
#include "lang/ppc/ppc.h"
#include "lang/ptx/ptx.h"
#include "lang/riscv/riscv.h"
#include "lang/spirv/spirv.h"
#include "lang/x86/x86.h"

#include <string.h>

/* The registry: a line here and a line below for each target, in the order of their names. */

static const Target *const targets[] = {
    &aarch64_target,
    &amdgpu_targets[GFX900],
    &amdgpu_targets[GFX90A],
    &amdgpu_targets[GFX942],
    &amdgpu_targets[GFX1010],
    &amdgpu_targets[GFX1030],
    &amdgpu_targets[GFX1100],
    &amdgpu_targets[GFX1200],
    &armv7_target,
    &i686_target,
    &ir_target,
    &nvptx64_target,
    &ppc64_target,
    &ppc64le_target,
    &riscv32_target,
    &riscv64_target,
    &spirv64_target,
    &spirv_vulkan_target,
    &x86_64_target,
    NULL,
};

const Target *const *target_all(void)
{
    return targets;
}

static char *list_names(void)
{
    GString *names = g_string_new(NULL);
    for (const Target *const *target = targets; *target; target++)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", (*target)->name);
    return g_string_free(names, FALSE);
}

const Target *target_find(const char *name, GError **error)
{
    for (const Target *const *target = targets; *target; target++)
        if (strcmp((*target)->name, name) == 0)
            return *target;
    g_autofree char *names = list_names();
    g_auto(GStrv) candidates = g_strsplit(names, ", ", -1);
    g_autofree char *hint = suggest_nearest(name, (const char *const *)candidates);
    fail_in(error, ERROR_INPUT, NULL, "unknown target '%s' (the targets are %s)%s", name, names,
            hint);
    return NULL;
}

static bool has_architecture(const Target *target, const char *triple)
{
    if (!triple || !target->architectures)
        return false;
    g_autofree char *architecture = g_strndup(triple, strcspn(triple, "-"));
    return g_strv_contains(target->architectures, architecture);
}

const Target *target_detect(const char *triple, const Source *output, GError **error)
{
    const Target *best = NULL;
    unsigned best_evidence = 0;
    for (const Target *const *entry = targets; *entry; entry++) {
        const Target *target = *entry;
        bool is_recognised = output && target->recognises && target->recognises(target, output);
        unsigned evidence = 2 * is_recognised + has_architecture(target, triple);
        if (evidence >= best_evidence)
            best = evidence > best_evidence ? target : NULL;
        best_evidence = MAX(best_evidence, evidence);
    }
    if (!best) {
        g_autofree char *names = list_names();
        fail_in(error, ERROR_INPUT, output ? output->path : NULL,
                "cannot tell the target; name it with --target, one of %s", names);
    }
    return best;
}

unsigned target_pointer_width(const Target *target)
{
    return target_space_of(target, MEMORY_GLOBAL)->pointer_width;
}

unsigned target_space_count(const Target *target)
{
    return MAX(target->space_count, 1);
}

const AddressSpace *target_space(const Target *target, unsigned index)
{
    static const AddressSpace flat = {.pointer_width = 64, .reaches = {[MEMORY_GLOBAL] = true}};
    return target->space_count ? &target->spaces[index] : &flat;
}

AddressSpace target_space_numbered(const Target *target, unsigned number)
{
    for (unsigned i = 0; i < target_space_count(target); i++)
        if (target_space(target, i)->number == number)
            return *target_space(target, i);
    AddressSpace space = {.number = number, .pointer_width = 64};
    bool is_local = number == 3 && target_space_of(target, MEMORY_LOCAL);
    space.reaches[is_local ? MEMORY_LOCAL : MEMORY_GLOBAL] = true;
    return space;
}

const AddressSpace *target_space_of(const Target *target, MemoryKind memory)
{
    for (unsigned i = 0; i < target_space_count(target); i++) {
        const AddressSpace *space = target_space(target, i);
        if (space->reaches[memory] && space->reaches[MEMORY_GLOBAL] != space->reaches[MEMORY_LOCAL])
            return space;
    }
    return NULL;
}

Lowered *lowered_open(const Target *target, const TargetOptions *options, const Source *output,
                      GError **error)
{
    g_autoptr(Lowered) lowered = g_new0(Lowered, 1);
    lowered->target = target;
    lowered->options = options ? *options : (TargetOptions){0};
    lowered->source = source_ref(output);
    lowered->file = target->open(target, &lowered->options, output, error);
    return lowered->file ? g_steal_pointer(&lowered) : NULL;
}

void lowered_free(Lowered *lowered)
{
    if (!lowered)
        return;
    if (lowered->file)
        lowered->target->close(lowered->file);
    source_unref(lowered->source);
    g_free(lowered);
}
