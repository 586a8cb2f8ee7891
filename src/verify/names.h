/* names.h: memory, values and threads of a finding, in the program's own names. */
#pragma once

#include "verify/witness.h"

/* Every text lives in the arena. */
typedef struct {
    Arena *arena;
    const Bytecode *code;
    Registry *registry;
    const Finding *finding;
    /* Of Allocation: those of the heap, numbered as they are first named. */
    GPtrArray *blocks;
} Namer;

/* "pool", or "node#1" for a block of the heap. */
const char *name_allocation(Namer *namer, const Allocation *allocation);
/* "pool[1].val" or "node#1->next". */
const char *name_location(Namer *namer, const MemoryLocation *location);
/* "3", "NULL" or "&pool[1]", as suits the location. */
const char *name_value(Namer *namer, const MemoryLocation *location, Datum value);
/* "main" or "thread 2". */
const char *name_thread(const Namer *namer, uint32_t thread);
uint32_t thread_with_identity(const Finding *finding, const ThreadIdentity *identity);
/* "lock.c:31"; "" if it is not known. */
const char *name_line(Arena *arena, CodeLine line);
