/* target.h: what the gate needs of something that atomics are lowered to.
 *
 * A target reads compiler output and lifts its functions. Everything else here is data. The gate
 * does the rest from the lifted instructions and the model, and never asks which target it has. */
#pragma once

#include "lang/call.h"
#include "lang/listing.h"
#include "lang/llvm/module.h"

typedef struct Target Target;
/* event_syntax.h */
typedef struct EventSyntax EventSyntax;

/* Zeroed, it holds the defaults. */
typedef struct {
    IrOptions ir;
    /* The wavefronts of a workgroup share one compute unit. */
    bool is_cu_mode;
    /* An index into Target.mappings. */
    unsigned mapping;
    /* Each may be NULL. What the compiler was told, which overrides what the module says. */
    const char *triple;
    const char *abi;
    /* Lists as lang/llvm/features.h has them: what the command names as the processor; and the
     * features that it or the user adds. */
    const char *processor;
    const char *features;
} TargetOptions;

typedef struct {
    /* In IR. */
    unsigned number;
    unsigned pointer_width;
    /* Where a pointer may point: both, for a generic one. Contexts try each. */
    bool reaches[MEMORY_KIND_COUNT];
} AddressSpace;

typedef enum {
    OPERATION_LOAD, /* iN f(ptr) */
    OPERATION_STORE, /* void f(ptr, iN) */
    OPERATION_EXCHANGE, /* iN f(ptr, iN) */
    OPERATION_FENCE, /* void f() */
} OperationKind;

/* One of the operations that contexts are made of. */
typedef struct {
    OperationKind kind;
    /* Any that IR allows but ORDER_UNORDERED; ORDER_NON_ATOMIC for a plain load or store. */
    Ordering ordering;
    /* One of Target.scopes; SCOPE_NONE for a plain access. */
    Scope scope;
    /* The pointer is in target_space_of that memory. */
    MemoryKind memory;
    /* 4 for all verdicts. 1, 2, 8 and 16 are asked for only to print counterexamples. */
    unsigned bytes;
    /* void f(ptr, iN): an exchange, on global memory, of a target that has_no_return_atomics. */
    bool discards_result;
} Operation;

/* A way to damage the text of a reference mapping, for the mutation test. */
typedef struct {
    /* A regular expression over lines, and what replaces one match: "^\\s*sync$", "lwsync". */
    const char *pattern;
    const char *replacement;
    /* If set, a regular expression for the operations that stay sound when so damaged, matched
     * against "gfx900 load seq_cst workgroup local". Say why in a comment. */
    const char *harmless_in;
} Weakening;

struct Target {
    /* As --target takes it. */
    const char *name;
    /* For generated modules. The layout may be NULL. */
    const char *triple;
    const char *data_layout;
    /* NULL-terminated: first components of the triples that mean it, as "powerpc64le". */
    const char *const *architectures;
    /* Whether the output's own directives show that it is for this target. May be NULL. */
    bool (*recognises)(const Target *target, const Source *output);
    /* Of compiler output: ".s". */
    const char *suffix;
    /* The target's own, such as a row of a table of generations. */
    const void *variant;

    /* A built-in model. If the vocabulary is source_vocabulary, lifted instructions have an
     * Ordering, and a race is a fault. */
    const char *model;
    const Vocabulary *vocabulary;
    /* A race is a fault though the vocabulary is another. */
    bool race_is_fault;
    /* It has no such ordering, so contexts do without unless the function has one. */
    bool lacks_seq_cst;
    bool is_big_endian;
    /* If set, every report on the target says this: where its model comes from, say. */
    const char *caveat;
    /* May be NULL. The usual mapping itself has a fault under the model, for which no function is
     * to blame. A proof then takes this variant of the model, and says so in these words. */
    const char *proof_variant;
    const char *proof_assumption;
    /* All that Call.is_strict does to a callable function is to leave out some of its events. */
    bool strictness_only_drops_events;

    /* The syncscope of each scope that the target has, as IR spells it: "" for SCOPE_SYSTEM, NULL
     * for one that it lacks. Contexts place threads at each that is wider than one thread. */
    const char *scopes[SCOPE_COUNT];
    /* A function may be interrupted by a signal handler, which `singlethread` orders against. */
    bool has_signal_handlers;
    /* An RMW whose result is unused is another instruction, for which a fence must do more. */
    bool has_no_return_atomics;
    /* A float comes back in a register that makes a signalling NaN quiet. */
    bool changes_returned_nans;
    /* The matrix of operations includes i128. */
    bool has_i128;
    /* None means only space 0, global, with 64-bit pointers. */
    const AddressSpace *spaces;
    unsigned space_count;
    /* Each may be NULL. The tags of an object in that memory, for the target's model; and a tag of
     * the instructions that can reach only that memory. */
    const char *object_tags[MEMORY_KIND_COUNT];
    const char *confining_tags[MEMORY_KIND_COUNT];

    /* Indexes one output. The result is immutable, and holds a reference to `output`. A function
     * that cannot be decoded must fail only when it is lifted. */
    void *(*open)(const Target *target, const TargetOptions *options, const Source *output,
                  GError **error);
    void (*close)(void *file);
    /* NULL unless LLVM can assemble the output. Returns the options with which llvm-mc takes every
     * instruction that the output's processor may have; the caller frees them. `text` is a copy of
     * the output, in which it may respell, line for line, what only GNU's assembler takes. */
    char *(*prepare_assembly)(const void *file, GString *text);
    /* Appends one run of the function to `call->thread`, so that control reaches the end of what
     * is appended when it returns. The thread has no named registers yet. Called on any thread.
     * Give every memory access and fence its position: findings quote those lines. Any error makes
     * the function `unknown`. */
    bool (*lift)(const void *file, Call *call, GError **error);
    /* The function's instructions and labels, for a report. The caller frees them. NULL if there
     * is no such function. */
    char *(*function_text)(const void *file, const char *name);
    /* May be NULL. `access` carries out an atomic access of the source, at `scope`. Returns a
     * static sentence if it breaks a rule that no finite context shows, such as progress. */
    const char *(*check_access)(const void *file, const Instr *access, Scope scope,
                                MemoryKind memory);
    /* May be NULL, if any access will do. Whether `access` can carry out a volatile load or store
     * that is not atomic. */
    bool (*is_volatile)(const void *file, const Instr *access, MemoryKind memory);

    /* The reference mapping: the text of an output, for `open`, in which the function `name` does
     * `operation`. It is lifted with Call.is_inline. The caller frees it. NULL if the target has no
     * access of that size. If the hook itself is NULL, the mapping is the operation's IR. */
    char *(*reference)(const Target *target, const TargetOptions *options,
                       const Operation *operation, const char *name);
    /* NULL, or the NULL-terminated names of several mappings, the default first. */
    const char *const *mappings;
    /* Ends with a zeroed row. */
    const Weakening *weakenings;

    /* For counterexamples. Either the word that opens a litmus test in the table form, and a hook
     * that sets the arguments, copies the function's instructions and saves the result... */
    const char *litmus_header;
    bool (*list)(const void *file, Listing *listing, GError **error);
    /* ...or, if the output is IR, its module. With neither, the events are written as IR. */
    const IrModule *(*module)(const void *file);
    /* May be NULL. Writes out the events of a function that `list` cannot write. */
    const EventSyntax *event_syntax;
    /* May be NULL. The heading of a thread's column, as "P1@cta 1,gpu 0", in place of "P1" and a
     * scope tree. The caller frees it. */
    char *(*thread_heading)(unsigned thread, const Placement *placement);
    /* May be NULL. A location's entry in the initial state, without its ';', in place of "x=1" or
     * "uint8_t x=1". The caller frees it. */
    char *(*location_entry)(const char *name, unsigned bytes, MemoryKind memory, const char *value);
};

/* NULL-terminated. */
const Target *const *target_all(void);
/* The error lists the names. */
const Target *target_find(const char *name, GError **error);
/* By the output's directives or, failing that, by the triple. Either may be NULL. The error asks
 * for --target. */
const Target *target_detect(const char *triple, const Source *output, GError **error);

static inline bool target_race_is_fault(const Target *target)
{
    return target->race_is_fault || target->vocabulary == &source_vocabulary;
}

/* That of a pointer to global memory. */
unsigned target_pointer_width(const Target *target);
/* Never fewer than one. */
unsigned target_space_count(const Target *target);
const AddressSpace *target_space(const Target *target, unsigned index);
/* The space of that number. One that the target does not list is numbered as on GPUs: 1 is global,
 * 3 is local, and any other reaches the global memory. */
AddressSpace target_space_numbered(const Target *target, unsigned number);
/* The space that reaches that memory alone, or NULL. */
const AddressSpace *target_space_of(const Target *target, MemoryKind memory);

/* One compiler output, opened. Threads may share one. */
typedef struct {
    const Target *target;
    TargetOptions options;
    Source *source;
    void *file;
} Lowered;

/* `options` may be NULL. */
Lowered *lowered_open(const Target *target, const TargetOptions *options, const Source *output,
                      GError **error);
void lowered_free(Lowered *lowered);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lowered, lowered_free)
