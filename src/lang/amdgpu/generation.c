#include "lang/amdgpu/generation.h"

enum { L0 = 1 << 0, L1 = 1 << 1, L2 = 1 << 2 };

#define GFX10_FACTS                                                                                \
    .major = 10, .has_workgroup_processors = true, .has_coherent_l2 = true, .return_bit = "glc",   \
    .offset_bits = 12,                                                                             \
    .policies = {[ACCESS_LOAD] = {{"", 0}, {"dlc", 0}, {"glc", 1}, {"glc dlc", 2}},                \
                 [ACCESS_STORE] = {{"", 2}, {"glc", 2}, {"dlc", 2}, {"glc dlc", 2}},               \
                 [ACCESS_RMW] = {{"", 2}}},                                                        \
    .cache_operations = {{"buffer_gl0_inv", L0}, {"buffer_gl1_inv", L1}}

/* Where there is no middle cache, what drops level 0 drops level 1 too. */
const Generation amdgpu_generations[GENERATION_COUNT] = {
    [GFX900] = {"gfx900", "gfx90[024689c]", .major = 9, .has_coherent_l2 = true,
                .return_bit = "glc", .offset_bits = 13,
                .policies = {[ACCESS_LOAD] = {{"", 0}, {"glc", 2}},
                             [ACCESS_STORE] = {{"", 2}, {"glc", 2}},
                             [ACCESS_RMW] = {{"", 2}}},
                .cache_operations = {{"buffer_wbinvl1_vol", L0 | L1}, {"buffer_wbinvl1", L0 | L1}}},

    [GFX90A] = {"gfx90a", "gfx90a", .major = 9, .packs_workitem_ids = true,
                .has_fine_grained_memory = true, .return_bit = "glc", .offset_bits = 13,
                .policies = {[ACCESS_LOAD] = {{"", 0}, {"glc", 2}},
                             [ACCESS_STORE] = {{"", 2}, {"glc", 2}},
                             [ACCESS_RMW] = {{"", 2}}},
                .cache_operations = {{"buffer_wbinvl1_vol", L0 | L1},
                                     {"buffer_wbinvl1", L0 | L1},
                                     {"buffer_invl2", L2},
                                     {"buffer_wbl2", .reaches = 3}}},

    /* Level 1 is one of the agent's several write-back L2 caches. */
    [GFX942] = {"gfx942", "gfx942|gfx950", .major = 9, .packs_workitem_ids = true,
                .return_bit = "sc0", .offset_bits = 13,
                .policies = {[ACCESS_LOAD] = {{"", 0}, {"sc0", 0}, {"sc1", 2}, {"sc0 sc1", 3}},
                             [ACCESS_STORE] = {{"", 1}, {"sc0", 1}, {"sc1", 2}, {"sc0 sc1", 3}},
                             [ACCESS_RMW] = {{"", 2}, {"sc1", 3}}},
                .cache_operations = {{"buffer_inv"},
                                     {"buffer_inv sc0", L0},
                                     {"buffer_inv sc1", L0 | L1},
                                     {"buffer_inv sc0 sc1", L0 | L1 | L2},
                                     {"buffer_wbl2"},
                                     {"buffer_wbl2 sc0", .reaches = 1},
                                     {"buffer_wbl2 sc1", .reaches = 2},
                                     {"buffer_wbl2 sc0 sc1", .reaches = 3}}},

    /* Level 1 is a shader array's L1. */
    [GFX1010] = {"gfx1010", "gfx101.", GFX10_FACTS},
    [GFX1030] = {"gfx1030", "gfx103.", GFX10_FACTS},

    /* dlc now concerns only the last-level cache, which is coherent. */
    [GFX1100] = {"gfx1100", "gfx11[05].", .major = 11, .packs_workitem_ids = true,
                 .has_workgroup_processors = true, .has_coherent_l2 = true, .return_bit = "glc",
                 .offset_bits = 13,
                 .policies = {[ACCESS_LOAD] = {{"", 0}, {"dlc", 0}, {"glc", 2}, {"glc dlc", 2}},
                              [ACCESS_STORE] = {{"", 2}, {"glc", 2}, {"dlc", 2}, {"glc dlc", 2}},
                              [ACCESS_RMW] = {{"", 2}}},
                 .cache_operations = {{"buffer_gl0_inv", L0}, {"buffer_gl1_inv", L1}}},

    /* Level 1 is the scope of a shader engine. No cache below the L2 keeps a write, which is why
     * AMDGPUUsage lets a write-back be left out at all scopes but the system's. */
    [GFX1200] = {"gfx1200", "gfx120.", .major = 12, .packs_workitem_ids = true,
                 .has_workgroup_processors = true, .return_bit = "th:TH_ATOMIC_RETURN",
                 .offset_bits = 24,
                 .policies = {[ACCESS_LOAD] = {{"", 0},
                                               {"scope:SCOPE_SE", 1},
                                               {"scope:SCOPE_DEV", 2},
                                               {"scope:SCOPE_SYS", 3}},
                              [ACCESS_STORE] = {{"", 2},
                                                {"scope:SCOPE_SE", 2},
                                                {"scope:SCOPE_DEV", 2},
                                                {"scope:SCOPE_SYS", 3}},
                              [ACCESS_RMW] = {{"", 2},
                                              {"scope:SCOPE_SE", 2},
                                              {"scope:SCOPE_DEV", 2},
                                              {"scope:SCOPE_SYS", 3}}},
                 .cache_operations = {{"global_inv"},
                                      {"global_inv scope:SCOPE_SE", L0},
                                      {"global_inv scope:SCOPE_DEV", L0 | L1},
                                      {"global_inv scope:SCOPE_SYS", L0 | L1 | L2},
                                      {"global_wb"},
                                      {"global_wb scope:SCOPE_SE", .reaches = 1},
                                      {"global_wb scope:SCOPE_DEV", .reaches = 2},
                                      {"global_wb scope:SCOPE_SYS", .reaches = 3}}},
};

unsigned generation_meet(const Generation *generation, Scope scope, bool is_cu_mode)
{
    if (scope < SCOPE_WORKGROUP)
        return 0;
    if (scope == SCOPE_WORKGROUP)
        return generation->has_workgroup_processors && !is_cu_mode;
    return scope == SCOPE_SYSTEM && !generation->has_coherent_l2 ? 3 : 2;
}

unsigned generation_depth_needed(const Generation *generation, Scope scope, bool is_cu_mode)
{
    unsigned meet = generation_meet(generation, scope, is_cu_mode);
    return generation->has_fine_grained_memory && meet == 3 ? 2 : meet;
}
