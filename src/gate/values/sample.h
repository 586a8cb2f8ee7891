/* sample.h: one value for each variable of a pool, and what every term then comes to. */
#pragma once

#include "graph/trace.h"

/* Terms are evaluated when they are asked for, so the pool may go on growing. */
typedef struct {
    const TermPool *pool;
    /* Of Bits, by term. */
    GArray *values;
    /* The terms before this one are up to date. */
    Term evaluated;
} Sample;

/* Every variable is zero. */
Sample *sample_new(const TermPool *pool);
Sample *sample_copy(const Sample *original);
void sample_free(Sample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sample, sample_free)

Bits sample_value(Sample *sample, Term term);
/* `value` is truncated to the variable's width. */
void sample_set(Sample *sample, Term variable, Bits value);

/* A small generator, so that the same function gets the same samples in every run. */
uint64_t random_next(uint64_t *state);
/* At least so many bits. */
Bits random_bits(uint64_t *state, unsigned width);

typedef struct {
    uint64_t address;
    uint8_t value;
} MemoryByte;

/* Memory is a GArray of MemoryByte that holds only the bytes met so far. */
GArray *memory_new(void);
void memory_write(GArray *memory, uint64_t address, unsigned bytes, Bits value, bool is_big_endian);
/* Bytes that the memory does not hold are taken from `otherwise`. */
Bits memory_read(const GArray *memory, uint64_t address, unsigned bytes, Bits otherwise,
                 bool is_big_endian);

/* Runs the trace with no other thread: sets each read to what `memory` holds, and updates `memory`.
 * A byte that is read before it is known keeps its value in the sample, and joins `initial`, which
 * may be NULL. */
void sample_run_alone(Sample *sample, const Trace *trace, GArray *memory, GArray *initial,
                      bool is_big_endian);
