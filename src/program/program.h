/* program.h: a test in the neutral form that every dialect is read into. */
#pragma once

#include "program/condition.h"
#include "program/thread.h"
#include "program/vocabulary.h"

/* Bytes of read-only data that hold an address, or its distance from another. */
typedef struct Relocation {
    unsigned offset;
    const Object *target;
    uint64_t addend;
    const struct Relocation *next;
    /* If set, its address is subtracted. */
    const Object *base;
    /* 0 for as many as an address has. */
    unsigned bytes;
} Relocation;

/* Bytes of a private object that other threads can reach. They may lie below its address. */
typedef struct SharedRange {
    int64_t offset;
    unsigned bytes;
    const struct SharedRange *next;
} SharedRange;

/* A scalar member of a struct. */
typedef struct {
    /* What follows the object's name: ".next", "[1].val". NULL without debug information. */
    const char *path;
    unsigned offset;
    unsigned bytes;
    ValueFormat format;
    bool is_pointer;
} Member;

/* A named piece of memory at a fixed address below 2^31, so a pointer is just a number. */
struct Object {
    const char *name;
    uint64_t address;
    unsigned bytes;
    /* The size of an array's element; `bytes` for anything else. */
    unsigned element_bytes;
    /* If not 0, the declared size of a scalar or of an array's element. */
    unsigned declared_bytes;
    const Member *members;
    unsigned member_count;
    /* Little-endian, unless `is_big_endian`. */
    uint8_t *initial;
    /* On every access to it, the initial write included. */
    TagSet tags;
    /* One thread's local variable. It acts as a register: its accesses are not events, and need
     * addresses that do not depend on shared memory. */
    bool is_private;
    /* If set, it is an error for threads that do not share this scope to access it. */
    Scope reach;
    /* Another name for that object's memory, through a virtual address of its own unless
     * `shares_virtual_address`. */
    const Object *alias_of;
    bool shares_virtual_address;

    /* Only the gate sets the rest. If this is not 0, the object lies at any multiple of `alignment`
     * that has so many bits, and `address` only identifies it. */
    unsigned symbol_width;
    unsigned alignment;
    /* Its definition, which may be elsewhere, may have more than `bytes`. */
    bool may_be_larger;
    /* No other module can name it, so a compiler may know what it holds. */
    bool is_internal;
    /* Nor does any pointer to it get further than an access. */
    bool is_unaliased;
    /* Each thread has its own, and this is that of the thread which makes the call. */
    bool is_thread_local;
    /* If set, the output has laid it out at `anchor_offset` from that object. */
    const Object *anchor;
    int64_t anchor_offset;
    /* What the output calls it, if that had to be told from its contents. */
    const char *label;
    bool is_big_endian;
    /* A private object that holds any bits at first, in place of `initial`. */
    bool is_uninitialised;
    /* It always holds `initial` and `relocations`, so a load from it is no event. */
    bool is_read_only;
    const Relocation *relocations;
    /* An access that touches one of these is an event, though the object is private. */
    const SharedRange *shared_ranges;
};

typedef struct {
    Arena *arena;
    /* May be NULL. */
    Source *source;
    const char *name;
    const Vocabulary *vocabulary;
    /* The most significant piece of an access has the lowest address. */
    bool is_big_endian;
    /* An execution that stops at the unroll bound raises no flag. */
    bool flags_need_whole_runs;
    /* Of Thread and of Object. */
    GPtrArray *threads;
    GPtrArray *objects;

    /* Of Observable, in the order of printing. */
    GPtrArray *observables;
    Quantifier quantifier;
    /* NULL is true. */
    const Proposition *condition;
    const Proposition *filter;
    /* Of Expectation. */
    GArray *expectations;
    /* Of strings, each as warning_at writes it: what looks like a slip, yet leaves a test to run.
     */
    GPtrArray *warnings;
} Program;

/* Takes a reference to `source`. Asks `forall (true)` until told otherwise. */
Program *program_new(const Source *source, const Vocabulary *vocabulary);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

/* Beyond the first few, warnings are left out. */
void program_warn(Program *program, Position position, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The thread is a workgroup of its own on the one agent. NULL beyond MAX_THREADS. */
Thread *program_add_thread(Program *program, Position position, GError **error);
/* Zeroed. NULL beyond MAX_OBJECTS or MAX_OBJECT_BYTES. */
Object *program_add_object(Program *program, const char *name, uint64_t bytes, Position position,
                           GError **error);
/* Zeroes the object, which keeps its address. Fails beyond MAX_OBJECT_BYTES. */
bool object_resize(Program *program, Object *object, uint64_t bytes, Position position,
                   GError **error);
Object *program_find_object(const Program *program, const char *name);
/* The object that holds the address, or NULL. */
const Object *program_object_at(const Program *program, uint64_t address);

static inline Thread *program_thread(const Program *program, unsigned index)
{
    return g_ptr_array_index(program->threads, index);
}

/* The narrowest scope that holds both threads. */
static inline Scope program_scope_between(const Program *program, unsigned one, unsigned other)
{
    return placement_meet(&program_thread(program, one)->placement,
                          &program_thread(program, other)->placement);
}

static inline Observable *program_observable(const Program *program, unsigned index)
{
    return g_ptr_array_index(program->observables, index);
}

/* Copies `observable` unless one has its key already, and returns the index. */
unsigned program_observe(Program *program, const Observable *observable);

void object_set_initial(Object *object, unsigned offset, unsigned bytes, Bits value);
Bits object_initial(const Object *object, unsigned offset, unsigned bytes);
/* The member that holds that byte, or NULL. */
const Member *object_member_at(const Object *object, unsigned offset);
/* Those bytes of the object, as reports name them: "x", "a[1]", "s.next", "x+4". The result lives
 * in `arena`, or is the object's own name. */
const char *object_part_name(Arena *arena, const Object *object, unsigned offset, unsigned bytes);
const Expr *object_address(const Object *object, const Thread *thread, unsigned width);

/* A value as reports print it. `value` is extended as the format says; a float is
 * widened to a double. The caller frees the result. */
char *program_format_value(const Program *program, const Observable *observable, Bits value);
/* In herd's syntax, without the quantifier. The caller frees the result. */
char *program_format_proposition(const Program *program, const Proposition *proposition);
