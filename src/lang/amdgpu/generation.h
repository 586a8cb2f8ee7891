/* generation.h: what differs between generations of AMD GPUs, from LLVM's AMDGPUUsage.
 *
 * The levels of memory are those of models/amdgpu.cat: 0 is a compute unit's vector cache, 1 a
 * middle cache, 2 the point at which an agent is coherent, and 3 the system. */
#pragma once

#include "program/scope.h"

enum { LEVEL_COUNT = 4, MAX_POLICIES = 6, MAX_CACHE_OPERATIONS = 10 };

typedef enum { ACCESS_LOAD, ACCESS_STORE, ACCESS_RMW, ACCESS_KIND_COUNT } AccessKind;

/* The cache bits of a vector access, as llc spells them, and the depth that they give it. */
typedef struct {
    const char *bits;
    unsigned depth;
} Policy;

/* An instruction with its operands, as llc spells it. */
typedef struct {
    const char *text;
    /* A bit for each level that it invalidates. */
    unsigned drops;
    /* The level that it writes back to; 0 if it is no write-back. */
    unsigned reaches;
} CacheOperation;

typedef struct {
    const char *name;
    /* A regular expression for all the processors that AMDGPUUsage describes in the same words. */
    const char *processors;
    /* 9 to 12. Stores have a counter of their own from 10; 11 renames accesses, and 12 waits. */
    unsigned major;
    /* Unless in CU mode, a workgroup's wavefronts may run on two compute units. */
    bool has_workgroup_processors;
    /* Agents meet at level 2. */
    bool has_coherent_l2;
    /* Memory that agents use for atomics goes past level 2. */
    bool has_fine_grained_memory;
    /* A kernel finds all three in v0. */
    bool packs_workitem_ids;
    /* The bit that makes an atomic return the old value. */
    const char *return_bit;
    /* Of the signed offset of a global access. */
    unsigned offset_bits;
    /* Each list ends with a zeroed row. The reference mapping takes the first row that will do. */
    Policy policies[ACCESS_KIND_COUNT][MAX_POLICIES];
    CacheOperation cache_operations[MAX_CACHE_OPERATIONS];
} Generation;

enum { GFX900, GFX90A, GFX942, GFX1010, GFX1030, GFX1100, GFX1200, GENERATION_COUNT };

extern const Generation amdgpu_generations[GENERATION_COUNT];

/* The lowest level that all threads within one instance of the scope are certain to share. */
unsigned generation_meet(const Generation *generation, Scope scope, bool is_cu_mode);
/* The depth that an atomic access needs, for all threads in the scope to see it in the end. */
unsigned generation_depth_needed(const Generation *generation, Scope scope, bool is_cu_mode);
