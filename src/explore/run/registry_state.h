/* registry_state.h: the inside of a Registry. Private to its two files. */
#pragma once

#include "base/limits.h"
#include "explore/run/registry.h"

/* A key of a hash table. */
typedef struct {
    uint64_t words[4];
} Key;

struct Registry {
    const Bytecode *code;
    GMutex lock;
    atomic_bool is_outdated;
    bool is_frozen;

    /* What outlives a restart. The first four tables are by Key. */
    Arena *lasting;
    GHashTable *shared_sites;
    GHashTable *layouts;
    GHashTable *visitors;
    GHashTable *children;
    GPtrArray *threads;
    atomic_uchar anonymity[MAX_PROGRAM_THREADS];
    GHashTable *sites_by_line;
    GPtrArray *sites;
    EventClass classes[MAX_CLASSES];
    unsigned class_count;
    uint64_t assumptions;
    bool has_checker;
    /* Of CodeOp: the loops that are cut now, and those that will be. */
    GHashTable *cut_loops;
    GPtrArray *loops_to_cut;
    GStringChunk *texts;
    bool has_mixed_atomics;
    atomic_bool tries_locks;
    atomic_bool is_cooperative;
    atomic_bool has_failure_status;

    /* What does not. Both tables are by Key. */
    Arena *arena;
    GHashTable *allocations;
    GHashTable *locations;
    unsigned location_count;
    /* For each region of addresses, a GPtrArray of its allocations in order. */
    GPtrArray *regions;
    GArray *buffering_races;
};

GHashTable *key_table_new(GDestroyNotify free_value);
void key_table_insert(GHashTable *table, Key key, void *value);

/* The caller holds the lock, or is alone. */
void registry_restart_memory(Registry *registry);
void registry_give_locations(Registry *registry, ThreadIdentity *thread);
