#include "program/scope.h"

#include <glib.h>

enum { MAX_SYNONYMS = 7 };

static const struct {
    const char *tag;
    const char *spellings[MAX_SYNONYMS];
} scopes[SCOPE_COUNT] = {
    [SCOPE_NONE] = {"", {""}},
    [SCOPE_SINGLETHREAD] = {"SINGLETHREAD", {"singlethread", "wi", "work_item", "thread"}},
    [SCOPE_WAVEFRONT] = {"WAVEFRONT", {"wavefront", "warp", "subgroup", "wave", "sub_group", "sg"}},
    [SCOPE_WORKGROUP] = {"WORKGROUP", {"workgroup", "block", "cta", "wg", "work_group"}},
    [SCOPE_CLUSTER] = {"CLUSTER", {"cluster", "qf"}},
    [SCOPE_AGENT] = {"AGENT", {"agent", "device", "gpu", "dev"}},
    [SCOPE_SYSTEM] = {"SYSTEM", {"system", "sys", "all_svm_devices", "all_devices"}},
};

const char *scope_name(Scope scope)
{
    return scopes[scope].spellings[0];
}

const char *scope_tag_name(Scope scope)
{
    return scopes[scope].tag;
}

bool scope_from_name(const char *name, Scope *scope)
{
    for (Scope each = SCOPE_SINGLETHREAD; each < SCOPE_COUNT; each++) {
        if (g_strv_contains(scopes[each].spellings, name)) {
            *scope = each;
            return true;
        }
    }
    return false;
}

static void *list_spellings(void *unused G_GNUC_UNUSED)
{
    static const char *all[SCOPE_COUNT * MAX_SYNONYMS];
    const char **next = all;
    for (Scope scope = SCOPE_SINGLETHREAD; scope < SCOPE_COUNT; scope++) {
        for (const char *const *spelling = scopes[scope].spellings; *spelling; spelling++)
            *next++ = *spelling;
    }
    return all;
}

const char *const *scope_spellings(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, list_spellings, NULL);
}

Placement placement_sharing(unsigned thread, Scope shared)
{
    Placement placement = {0};
    for (Scope scope = SCOPE_NONE; scope < shared; scope++)
        placement.instance[scope] = thread + 1;
    return placement;
}

Scope placement_meet(const Placement *left, const Placement *right)
{
    Scope scope = SCOPE_SINGLETHREAD;
    while (scope < SCOPE_SYSTEM && left->instance[scope] != right->instance[scope])
        scope++;
    return scope;
}
