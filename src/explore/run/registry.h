/* registry.h: what all the executions of one program share: its allocations, locations, threads and
 * kinds of event, each under one identity in every execution. Thread-safe.
 *
 * An exploration starts from hopeful assumptions: that each allocation stays with its thread, and
 * that accesses do not overlap in part. An access that breaks one is noted, and the exploration
 * must start again. So no answer rests on an assumption that some execution breaks. */
#pragma once

#include "program/bytecode.h"
#include "program/vocabulary.h"

#include <stdatomic.h>

typedef enum {
    STORAGE_GLOBAL,
    STORAGE_STACK,
    STORAGE_HEAP,
    STORAGE_THREAD_LOCAL,
    /* The library's bookkeeping, which the program cannot reach. */
    STORAGE_HIDDEN,
} Storage;

/* Each thread has a region of addresses, so that its own do not depend on what the others do. All
 * fit in 47 bits, since programs keep tags in the rest. */
enum { REGION_BITS = 33, ADDRESS_BITS = 47 };
enum { GLOBAL_REGION = 0, HIDDEN_REGION = 1, FIRST_THREAD_REGION = 2 };

typedef struct MemoryLocation MemoryLocation;

typedef struct {
    Storage storage;
    uint64_t bytes;
    uint64_t alignment;
    unsigned thread;
    /* Tells it from the thread's other allocations of one site. */
    unsigned serial;
    /* A hash of where it is made, and of the calls that led there. */
    uint64_t site;
    DebugVariable variable;
    CodeLine line;
    const CodeGlobal *global;
    bool is_zeroed;

    /* The registry sets the rest. If it is not shared, it is part of its thread's state, and its
     * accesses are not events. */
    bool is_shared;
    uint64_t address;
    /* Where the events that begin and end it are; NULL for a global. */
    const MemoryLocation *lifetime;
    /* What the first thread left in it, if it is shared, before any other started: the bytes and
     * then their undefined bits. NULL if that thread did not touch it. */
    uint8_t *early_contents;
    bool was_freed_early;
} Allocation;

struct MemoryLocation {
    /* Dense, from 0. */
    unsigned id;
    const Allocation *allocation;
    unsigned offset;
    /* 0 for a lifetime. */
    unsigned bytes;
    Datum initial;
};

typedef struct ThreadIdentity {
    /* Dense. The first thread is 0. */
    unsigned id;
    const struct ThreadIdentity *parent;
    unsigned depth;
    /* How many its parent had started before it. */
    unsigned birth;
    /* A release write to each, and an acquire read of that, stand for starting and for joining. */
    const MemoryLocation *start;
    const MemoryLocation *end;
    Placement placement;
} ThreadIdentity;

/* An order that is the same in every execution. */
int thread_identity_compare(const ThreadIdentity *left, const ThreadIdentity *right);

/* All that a model can tell of one event on its own. */
typedef struct {
    Role role;
    Ordering ordering;

    Scope scope;
    bool is_volatile;
    /* Of EventMark. */
    unsigned marks;
} EventClass;

enum {
    /* Of the initial writes. */
    CLASS_INITIAL,
    /* Of a choice, which no model sees. */
    CLASS_UNSEEN,
    MAX_CLASSES = 64
};

TagSet event_class_tags(const EventClass *class);
/* Those of them that do not come from its ordering and scope. */
TagSet event_class_own_tags(const EventClass *class);

/* The atomic operations of one kind on one line of the program that are written with the same
 * orderings and scope. A sweep varies them as one. */
typedef struct {
    CodeLine line;
    CodeKind kind;
    Ordering written;
    Ordering written_failure;
    /* What to run them with; ORDER_NONE for what is written. A relaxed fence is none. */
    Ordering chosen;
    Ordering chosen_failure;
    /* What is written, and SCOPE_NONE or what to run them with. */
    Scope written_scope;
    Scope chosen_scope;
} LineSite;

/* A read that leads to a write to its location, by po and rf, and that might take it all the same.
 */
typedef struct {
    CodeLine read;
    CodeLine write;
} BufferingRace;

/* `races` is of BufferingRace. */
bool buffering_races_have(const GArray *races, const BufferingRace *race);

typedef struct Registry Registry;

/* Borrows the code. */
Registry *registry_new(const Bytecode *code);
void registry_free(Registry *registry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Registry, registry_free)

/* Keeps what was learnt, the threads and the sites, and frees the allocations and locations. No
 * other thread may be using it. */
void registry_restart(Registry *registry);
/* Whether something was learnt since then. */
bool registry_is_outdated(const Registry *registry);
/* Until the next restart, no registry_assume function makes an assumption that it has not made
 * before. Another process, which explores other executions, would not know to check it. */
void registry_freeze(Registry *registry);

bool registry_site_is_shared(Registry *registry, uint64_t site);
/* The allocation that the first fields of `request` describe. NULL if there is no room for it. */
Allocation *registry_allocate(Registry *registry, const Allocation *request);
/* The one that holds the address or lies nearest to it; NULL if none is near. */
Allocation *registry_find(Registry *registry, uint64_t address);
/* Notes that allocations of its site need events. */
void registry_share(Registry *registry, const Allocation *allocation);
/* Fills in twice its size: what it holds when it is made, and then the undefined bits. */
void allocation_fill(const Allocation *allocation, uint8_t *contents);
uint8_t *registry_early_contents(Registry *registry, Allocation *allocation);

typedef struct {
    const Allocation *allocation;
    unsigned offset;
    unsigned bytes;
    bool is_atomic;
} ByteRange;

/* The location that holds the byte `done` of an access. Plain accesses are cut into the pieces
 * that they have in common. What an atomic access covers is never cut, so the location may be wider
 * than the access. NULL if the registry is outdated, or if atomics overlap beyond 16 bytes. */
const MemoryLocation *registry_locate(Registry *registry, const ByteRange *access, unsigned done);
/* Whether no plain access ever reaches the location, which the caller then relies on. */
bool registry_assume_only_atomic(Registry *registry, const MemoryLocation *location);
/* Some atomic access of the program's own is performed on a wider location. */
void registry_note_mixed_atomics(Registry *registry);
bool registry_has_mixed_atomics(const Registry *registry);

/* Some thread can find out that a mutex is held without waiting for it. */
void registry_note_lock_attempt(Registry *registry);
bool registry_tries_locks(const Registry *registry);

/* Some thread comes to a barrier of the whole grid. That needs a cooperative launch, which keeps
 * every group resident whatever the scheduler. */
void registry_note_cooperation(Registry *registry);
bool registry_is_cooperative(const Registry *registry);

/* `main` returns, or `exit` is given, a status other than 0. */
void registry_note_failure_status(Registry *registry);
bool registry_has_failure_status(const Registry *registry);

uint64_t registry_side_word(Registry *registry, uint64_t address, uint64_t index);
/* Adds the thread, whose id is below 64, to those that come with `key`, and returns them all. */
uint64_t registry_visit(Registry *registry, uint64_t key, unsigned thread);

/* NULL if there are too many. */
const ThreadIdentity *registry_child(Registry *registry, unsigned parent, unsigned birth);
/* NULL if there is none. */
const ThreadIdentity *registry_thread(Registry *registry, uint64_t id);

/* Whether nothing ever depends on which thread it is, which the caller then relies on. */
bool registry_assume_anonymous(Registry *registry, unsigned thread);
/* Notes that something does. */
void registry_identify(Registry *registry, unsigned thread);

/* MAX_CLASSES if there are too many. */
unsigned registry_class_index(Registry *registry, const EventClass *class);
/* The entries below `*count` never change. */
const EventClass *registry_classes(Registry *registry, unsigned *count);
/* Notes what a checker for the classes so far takes for granted; the registry is outdated if that
 * is less than an earlier one did. Returns what all agree on. */
uint64_t registry_agree(Registry *registry, uint64_t assumptions);

const LineSite *registry_site(Registry *registry, CodeLine line, const CodeOp *op);
/* Of LineSite, in no order. Change a choice only between explorations. */
GPtrArray *registry_sites(const Registry *registry);

void registry_note_buffering_race(Registry *registry, const BufferingRace *race);
/* Those since the last restart, in no order. */
GArray *registry_buffering_races(const Registry *registry);

/* A loop that ran past a limit. From the next start on, it is cut after a few rounds. */
void registry_cut_loop(Registry *registry, const CodeOp *loop);
bool registry_is_cut(const Registry *registry, const CodeOp *loop);
/* Forgets them, for a run with other orderings. */
void registry_forget_cuts(Registry *registry);

/* A copy that lives as long as the registry. Equal texts are one pointer. */
const char *registry_text(Registry *registry, const char *text);

static inline uint64_t hash_step(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

/* `contents` has `size` bytes, and then as many of undefined bits. */
Datum contents_read(const uint8_t *contents, uint64_t size, unsigned offset, unsigned bytes);
void contents_write(uint8_t *contents, uint64_t size, unsigned offset, unsigned bytes, Datum value);
