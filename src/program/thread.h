/* thread.h: one thread, as a list of neutral instructions over registers that start at zero. */
#pragma once

#include "base/source.h"
#include "program/expr.h"
#include "program/ordering.h"
#include "program/scope.h"
#include "program/tags.h"

typedef enum {
    INSTR_ASSIGN, /* result = value */
    /* result = any value, which is wider than one bit only in the gate's proofs. It may be 0 where
     * `condition` is false. */
    INSTR_HAVOC,
    /* The private object that `address` points into holds any bits below that address. */
    INSTR_CLOBBER,
    INSTR_LOAD, /* result = *address; the width, 8 to 128, is the result's */
    INSTR_STORE, /* *address = value */
    /* result = *address; if (condition) *address = value, atomically. `condition` and `value` see
     * the new `result`, so load into a temporary if an operand shares its register. */
    INSTR_RMW,
    INSTR_FENCE,
    INSTR_BARRIER, /* a fence at which threads of a workgroup meet */
    INSTR_LABEL,
    INSTR_BRANCH, /* if (condition) goto label */
    INSTR_ASSUME, /* executions in which `condition` is false here do not exist */
    /* An error, `message`, if an allowed execution gets here with `condition` true. If it has an
     * `address`, only where that lies in private memory. */
    INSTR_FAULT,
    /* Only the gate has these two, and their steps are fences. The first is an argument, `value`,
     * of the next call. The second calls the unknown function at the address `value`. */
    INSTR_ARGUMENT,
    INSTR_CALL,
} InstrKind;

typedef unsigned Label;

/* What the bits of a value of LLVM IR leave unsaid. A value's state is a set of these, in an
 * expression of STATE_WIDTH bits. Only the gate keeps track of it. */
typedef enum {
    STATE_POISON = 1 << 0,
    /* Each use may see any bits. */
    STATE_UNDEF = 1 << 1,
    /* It comes from floating-point arithmetic, so if it is a NaN, it may be any NaN. */
    STATE_COMPUTED_FLOAT = 1 << 2,
    STATE_COMPUTED_BFLOAT = 1 << 3,
} ValueState;

enum { STATE_WIDTH = 8 };

/* Barriers of one workgroup meet if they have the same `group` and equal `resource`, and each is
 * its thread's first, second, ... run of such a barrier. An execution in which a barrier would
 * wait for ever has no final state. */
typedef struct {
    unsigned group;
    /* NULL is 0. */
    const Expr *resource;
    /* How many must arrive; 0 for all that have the barrier in their text. */
    unsigned quorum;
    /* It arrives without waiting. */
    bool arrives_only;

    /* Only the gate has the rest. It waits for a barrier at which its thread has arrived before. */
    bool waits_only;
    /* The threads that meet, unless they are a workgroup. */
    Scope extent;
    /* So few threads may meet that AMDGPU needs no instruction for it. */
    bool may_be_one_wavefront;
} Barrier;

static inline Scope barrier_extent(const Barrier *barrier)
{
    return barrier->extent == SCOPE_NONE ? SCOPE_WORKGROUP : barrier->extent;
}

typedef struct {
    InstrKind kind;
    Position position;
    /* Registers. */
    const Expr *result;
    /* Optional, of width 1: whether an RMW or an exclusive store wrote. */
    const Expr *wrote;
    /* Of any width; it is zero-extended. */
    const Expr *address;
    const Expr *value;
    /* Of width 1; NULL is true. */
    const Expr *condition;
    /* Optional: the state of `value`, or of what a load finds in shared memory; and a register for
     * that of what is read. */
    const Expr *value_state;
    const Expr *result_state;
    /* If set, its events have a control dependency on what this depends on, and on nothing else. */
    const Expr *control;
    Label label;
    const char *message;

    /* On every event of the instruction, besides the tags of the object accessed. */
    TagSet tags;
    /* Also on an RMW's read; on its write; on its read if it writes; on its read if it does not. */
    TagSet read_tags;
    TagSet write_tags;
    TagSet success_tags;
    TagSet failure_tags;
    Scope scope;

    /* Source languages only. A cmpxchg is an RMW with a failure ordering. */
    Ordering ordering;
    Ordering failure_ordering;
    /* What a sweep varies: 1 for the first atomic operation or fence in the thread's text, and so
     * on; 0 for none. Instructions may share a site. */
    unsigned site;
    /* Unless this is 0, the access is undefined, or traps, at an address that is no multiple of it.
     */
    unsigned alignment;
    /* The LLVM instruction that it comes from, for lang/llvm/attributes.h; or NULL. */
    const void *origin;
    /* Optional: below this address on the stack, the access is private whatever ranges are shared.
     */
    const Expr *frame_top;
    /* Of an INSTR_CALL: see lang/callees.h. */
    const struct CallType *call_type;

    /* A load reserves its address. A store may fail, and must unless the thread holds a
     * reservation of its address; either way the reservation ends. */
    bool is_exclusive;
    /* The exclusive store may succeed under a reservation of another address. */
    bool accepts_any_reservation;
    /* Dependencies run from the exclusive store's write through `wrote`. */
    bool wrote_carries_dependency;
    /* The branch only skips one conditional instruction, so it starts no control dependency. */
    bool is_predicate;
    /* The condition of the branch or the fault counts as false unless it simplifies to true. */
    bool needs_certainty;
    /* A model may compare its value with that of another such access. */
    bool is_compared;
    Barrier barrier;
} Instr;

typedef struct {
    unsigned index;
    Placement placement;
    /* Of Instr. The thread ends after the last. */
    GPtrArray *instructions;
    /* Of Expr, by index. */
    GPtrArray *registers;
    GHashTable *registers_by_name;
    unsigned label_count;
    Arena *arena;
} Thread;

/* A Program makes and frees its own threads. */
Thread *thread_new(Arena *arena, unsigned index);
void thread_free(Thread *thread);

/* The register of that name, made with `width` on first use. */
const Expr *thread_register(Thread *thread, const char *name, unsigned width);
const Expr *thread_find_register(const Thread *thread, const char *name);
const Expr *thread_temporary(Thread *thread, unsigned width);
const Expr *thread_constant(const Thread *thread, unsigned width, Bits value);
/* Place every label that a branch names, once. */
Label thread_new_label(Thread *thread);

/* Each appends an instruction, and returns it for the caller to complete. */
Instr *emit_instr(Thread *thread, InstrKind kind, Position position);
Instr *emit_assign(Thread *thread, Position position, const Expr *result, const Expr *value);
Instr *emit_load(Thread *thread, Position position, const Expr *result, const Expr *address);
Instr *emit_store(Thread *thread, Position position, const Expr *address, const Expr *value);
Instr *emit_rmw(Thread *thread, Position position, const Expr *result, const Expr *address,
                const Expr *value);
Instr *emit_fence(Thread *thread, Position position, const char *tags);
Instr *emit_branch(Thread *thread, Position position, const Expr *condition, Label label);
void emit_label(Thread *thread, Label label);

/* Each returns a new temporary: a copy of `value` as it is now, or any value. */
const Expr *emit_snapshot(Thread *thread, Position position, const Expr *value);
const Expr *emit_havoc(Thread *thread, Position position, unsigned width);

/* Whether the two run the same code, wherever it was written. */
bool thread_same_code(const Thread *left, const Thread *right);
