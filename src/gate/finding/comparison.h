/* comparison.h: one run of a lowering, beside the source's run on the memory that it found. */
#pragma once

#include "gate/values/match.h"

/* What a side leaves in memory: the bytes, and the ValueState of those that it wrote. */
typedef struct {
    GArray *bytes;
    GArray *states;
} FinalMemory;

typedef struct {
    const Pair *pair;
    bool is_big_endian;
    Sample *lowered;
    Sample *source;
    GArray *initial;
    FinalMemory after_lowered;
    FinalMemory after_source;
    /* Whichever way the source's choices fall, it returns or leaves something else. */
    bool differs;
} Comparison;

/* Borrows both. The source is left at the run in which no weak cmpxchg fails without cause. */
Comparison comparison_of(const Pair *pair, Sample *lowered);
void comparison_clear(Comparison *comparison);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, comparison_clear)

static inline bool is_access_in(Sample *sample, const Step *step)
{
    return step->kind != EVENT_FENCE && sample_value(sample, step->guard);
}

/* Beyond the values of a byte: one that neither side has read, and so could hold anything. */
enum { BYTE_UNREAD = 256, BYTE_UNDEF, BYTE_POISON };

/* `after` is NULL for the initial memory. */
unsigned comparison_byte(const Comparison *comparison, const FinalMemory *after, uint64_t address);
bool comparison_memories_differ(const Comparison *comparison);
/* The source's first atomic store or update whose bytes end up different, or NULL. */
const Step *comparison_wrong_write(const Comparison *comparison);

/* A store of the lowering, not part of an atomic update, to a byte that the source does not write;
 * or NULL. */
const Step *comparison_introduced_store(const Comparison *comparison);
/* An atomic or volatile access of the source that no single access of the lowering covers; or NULL.
 */
const Step *comparison_split_access(const Comparison *comparison);

/* Static: why a difference may be no fault, since the compiler knows something that the gate does
 * not model. NULL if there is no such reason. */
const char *comparison_doubt(const Comparison *comparison);
/* Whether a match knows every way in which the run's accesses might have been rewritten. */
bool comparison_has_known_rewritings(const Comparison *comparison);
