/* pair.h: a function and its lowering, both run symbolically on the same arguments.
 *
 * Every read gives a fresh variable, so a run of either side stands for any interference. */
#pragma once

#include "base/memo.h"
#include "gate/judge.h"
#include "gate/values/sample.h"
#include "lang/llvm/attributes.h"
#include "lang/locals.h"

#define NO_STEP UINT32_MAX

/* No processor or GPU that Fenceline knows protects memory in smaller pieces. */
enum { PAGE_BYTES = 4096 };

/* What is known of one step before any run is chosen. */
typedef struct {
    MemoryKind memory;
    /* The pointer argument that the address is computed from, or TERM_FALSE; its index; and whether
     * the address is that pointer and no other, plus an offset. */
    Term base;
    unsigned argument;
    bool is_surely_on_base;
    /* The object whose symbol the address adds an offset to, or NULL. */
    const Object *object;
    /* The address is computed from a value that the function reads, or that a callee returns. */
    bool follows_read;

    /* The rest is for the source. The step happens at an address that it may not use. */
    Term is_undefined;
    /* The value read reaches a result, a write, an address or a branch that matters, or contexts
     * need it. */
    bool is_used;
    bool may_end_round_trip;
    /* On the write of an fmax or an fmin: the operand, and otherwise TERM_FALSE. */
    Term extreme_operand;
} AccessInfo;

typedef struct {
    Thread *thread;
    RegisterInput *inputs;
    unsigned input_count;
    Trace *trace;
    /* By step. */
    AccessInfo *accesses;
    /* A state is a ValueState, or TERM_FALSE if the side is not of IR. */
    Term results[MAX_VALUE_PARTS];
    Term result_states[MAX_VALUE_PARTS];
    Term faulted;
    /* The run ends at a call that does not return, or by unwinding. */
    Term has_stopped;
    /* Set if the side is of IR. */
    const IrModule *module;
    FunctionPromises promises;
} Side;

typedef struct {
    unsigned unroll;
    MemoryKind generic_memory;
    bool is_strict;
    /* If set, the ABI to assume in place of the one that is named. */
    const char *abi;
    /* Every plain load finds poison, as it may in a race or in memory that nothing has written. */
    bool loads_poison;
    /* For skeletons: lowers what the output leaves to libatomic. */
    struct Partners *partners;
    /* Contexts put code before and after an entry point too. */
    bool is_embedded;
} PairOptions;

/* Two reads of the lowering that stand for one plain read of the source. They have bytes in common,
 * and `part` is no wider than `whole`. */
typedef struct {
    unsigned whole;
    unsigned part;
    /* It is the part, and not the whole, that the source's read was first paired with. */
    bool is_part_first;
} RepeatedRead;

typedef struct {
    const Subject *subject;
    const Target *target;
    PairOptions options;
    Program *program;
    Call call;
    Callees *callees;
    Locals locals;
    TermPool *pool;
    /* One for each part of each parameter: a variable, unless it is fixed. */
    Term *arguments;
    unsigned argument_count;
    /* If the lowering is IR too, whether each is poison; otherwise NULL. */
    Term *poison_arguments;
    /* The symbols lie where they can. The source's objects are the first of the program's. */
    Term is_laid_out;
    unsigned source_object_count;

    Side source;
    /* If the source has a loop: its runs that go round no more often than the lowering may. */
    Side brief_source;
    /* Its last step is a fence that stands for the return, unless it never returns. */
    Side lowered;
    Term returns;
    /* The source's terms come before `source_end`, and all variables before `lowered_end`. */
    Term source_end;
    Term lowered_end;
    /* By source term: whether it mentions a read or a choice. */
    bool *is_dynamic;
    /* Of RepeatedRead, as the value proof finds them. */
    GArray *repeated_reads;
    /* Some address could lie in either memory, so `generic_memory` matters. */
    bool has_generic_pointer;
    bool has_volatile;
    /* Some step of either side calls an unknown function. */
    bool has_calls;
    /* Values that coincide only where they must. */
    Sample *generic;
} Pair;

/* Borrows `subject`. */
Pair *pair_new(const Subject *subject, const PairOptions *options, GError **error);
void pair_free(Pair *pair);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pair, pair_free)

static inline const Step *side_step(const Side *side, unsigned index)
{
    return &g_array_index(side->trace->steps, Step, index);
}

static inline unsigned side_step_count(const Side *side)
{
    return side->trace->steps->len;
}

static inline unsigned step_bytes(const Pair *pair, const Step *step)
{
    return term_width(pair->pool, step->value) / 8;
}

/* Of a source step. A builtin states none, and needs its object's own. */
static inline unsigned step_alignment(const Pair *pair, const Step *step)
{
    return step->instr->alignment ? step->instr->alignment : step_bytes(pair, step);
}

static inline bool step_is_under_aligned(const Pair *pair, const Step *step)
{
    return step->kind != EVENT_FENCE && ordering_is_atomic(step->instr->ordering) &&
           step_alignment(pair, step) < step_bytes(pair, step);
}

/* Sets the error for such a step that an instruction of a processor performs, and returns false. */
bool fail_under_aligned(const Step *step, GError **error);

static inline bool step_is_volatile(const Step *step)
{
    return tags_have(&step->instr->tags, "VOLATILE");
}

/* Nothing but a data race could tell if it were merged with another, or made twice. */
static inline bool step_is_plain(const Step *step)
{
    return step->instr->ordering == ORDER_NON_ATOMIC && !step_is_volatile(step);
}

static inline const Havoc *side_havoc(const Side *side, unsigned index)
{
    return &g_array_index(side->trace->havocs, Havoc, index);
}

typedef enum {
    /* One bit that the function's side chooses, as whether a weak cmpxchg fails. */
    HAVOC_CHOICE,
    HAVOC_STORE_SUCCEEDS,
    /* In the lowering, bits that nothing defines. In the source, a change to the usual bits. */
    HAVOC_BITS,
} HavocKind;

static inline HavocKind havoc_kind(const Pair *pair, const Havoc *havoc)
{
    if (term_width(pair->pool, havoc->variable) > 1)
        return HAVOC_BITS;
    return havoc->instr->is_exclusive ? HAVOC_STORE_SUCCEEDS : HAVOC_CHOICE;
}

/* An example of `formula`, in which the variables that do not matter have unrelated values. NULL if
 * there is none, or on an error. */
Sample *pair_solve(const Pair *pair, Memo *proof_cache, Term formula, gint64 deadline,
                   GError **error);
/* When the side, which is the source's, is undefined. With `is_static`, only as far as the
 * arguments decide that. */
Term source_is_undefined(const Pair *pair, const Side *side, bool is_static);

/* The read with which a write is atomic in that run, or NO_STEP. */
unsigned side_paired_read(const Side *side, Sample *sample, unsigned write);
ScalarType pair_argument_type(const Pair *pair, unsigned index);

/* Sets the error for a function whose time is up, and returns false. */
bool fail_timed_out(GError **error, const char *activity);
/* The same, or else that Z3 gave up. */
bool fail_undecided(GError **error, gint64 deadline, const char *activity);
/* An error as one line of a report. The caller frees it. */
char *error_reason(const GError *error);
