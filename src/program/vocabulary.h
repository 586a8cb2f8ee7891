/* vocabulary.h: the names that a model may use without defining them. */
#pragma once

#include "program/ordering.h"
#include "program/scope.h"
#include "program/tags.h"

/* What the event graph provides for every dialect. All hold of executed events only. */
typedef enum {
    PRIMITIVE_ALL, /* _ */
    PRIMITIVE_READS, /* R */
    PRIMITIVE_WRITES, /* W, the initial ones included */
    PRIMITIVE_FENCES, /* F, barriers included */
    PRIMITIVE_INITIAL, /* IW */

    PRIMITIVE_PO, /* the read of an RMW comes before its write */
    PRIMITIVE_RF,
    PRIMITIVE_CO, /* transitive */
    PRIMITIVE_LOC, /* reflexive on accesses */
    PRIMITIVE_VLOC, /* loc, through the same virtual address */
    PRIMITIVE_INT, /* reflexive; an initial write is in no thread */
    PRIMITIVE_SAME_INSTANCE, /* reflexive: events of one run of one instruction */
    PRIMITIVE_SAME_ACCESS, /* between two different pieces of one read, or of one write */
    PRIMITIVE_SAME_WAVEFRONT, /* these four include int */
    PRIMITIVE_SAME_WORKGROUP,
    PRIMITIVE_SAME_CLUSTER,
    PRIMITIVE_SAME_AGENT,

    PRIMITIVE_RMW, /* RMW instructions and successful exclusive pairs */
    PRIMITIVE_ADDR, /* these three are syntactic, through registers */
    PRIMITIVE_DATA,
    PRIMITIVE_CTRL, /* to every event after the branch */
    PRIMITIVE_PICK_ADDR, /* the same through the condition of at least one OP_PICK */
    PRIMITIVE_PICK_DATA,
    PRIMITIVE_PICK_CTRL,
    /* From a read to a write whose value, address or execution still mentions it once
     * expressions are simplified and branches have rejoined. */
    PRIMITIVE_SDEP,
    PRIMITIVE_SYNCBAR, /* from a barrier to each other one that waits for it */
    /* Between accesses with `is_compared`. A model reaches it through `different-values`. */
    PRIMITIVE_OTHER_VALUE,

    /* No model can spell these three, which serve the questions about loops. */
    PRIMITIVE_REWRITTEN_BY, /* to a write of an idle round, from its own read or its last run */
    PRIMITIVE_REPEATS, /* the identity on the events of the lassos chosen */
    PRIMITIVE_DIFFERS_FROM, /* from a read of a lasso to a write of one with another value */
    PRIMITIVE_COUNT,
} Primitive;

const char *primitive_name(Primitive primitive);
bool primitive_from_name(const char *name, Primitive *primitive);
bool primitive_is_set(Primitive primitive);

/* On a machine's access whose address is no multiple of its size. Each of its bytes is a piece. */
#define UNALIGNED_TAG "UNALIGNED"
/* On the Linux kernel's accesses that have `is_compared`. */
#define SRCU_LOCK_TAG "Srcu-lock"
#define SRCU_UNLOCK_TAG "Srcu-unlock"

/* The tags of one family of dialects. That tag and the scopes' belong to every vocabulary. */
typedef struct {
    /* For messages: "C, OpenCL and LLVM IR". */
    const char *name;
    /* NULL-terminated. */
    const char *const *tags;
    /* More tags, in place of which a bell file may declare its own; NULL if none may. */
    const char *const *annotations;
    /* A file of models/lib that says what the primitives mean here, or NULL. */
    const char *prelude;
} Vocabulary;

bool vocabulary_has_tag(const Vocabulary *vocabulary, const char *name);

typedef enum { ROLE_LOAD, ROLE_STORE, ROLE_RMW_READ, ROLE_RMW_WRITE, ROLE_FENCE } Role;

/* One event of an instruction that has an Ordering. The read of a failing cmpxchg is a load. */
typedef struct {
    Role role;
    Ordering ordering;
    /* For a cmpxchg, the join of its two orderings; otherwise `ordering`. */
    Ordering joined;
    Scope scope;
    /* The instruction's own tags, such as VOLATILE. */
    const TagSet *tags;
} SourceEvent;

typedef struct {
    TagSet tags;
    Scope scope;
    /* If not empty, a fence with these tags and the same scope comes before the instruction. It
     * must not depend on whether a cmpxchg succeeds. */
    TagSet leading_fence;
} MappedEvent;

/* How source orderings read in one family of models. */
typedef struct {
    const Vocabulary *vocabulary;
    MappedEvent (*map)(const SourceEvent *event);
} SourceMapping;

/* C, OpenCL and LLVM IR. From the ordering: NA, or A and one of UNORD RLX ACQ REL ACQ_REL SC; RMW
 * on both halves of an RMW. From the front end: VOLATILE; ONE_AS; BARRIER; GLOBAL and LOCAL, on an
 * object that lies there and on a fence that orders it; NAL, on an object of non-atomic type;
 * OPENCL, on the access that a call of an OpenCL builtin makes in IR. */
extern const Vocabulary source_vocabulary;
extern const SourceMapping source_identity_mapping;
