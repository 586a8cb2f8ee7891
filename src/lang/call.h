/* call.h: one run of a compiled function, and what every calling convention needs to lift it. */
#pragma once

#include "lang/signature.h"
#include "program/program.h"

/* Local memory is a workgroup's own: LDS, shared, OpenCL's local. */
typedef enum { MEMORY_GLOBAL, MEMORY_LOCAL, MEMORY_KIND_COUNT } MemoryKind;

/* callees.h and locals.h */
typedef struct Callees Callees;
typedef struct Locals Locals;

typedef struct {
    /* The caller sets these. The function's name in the output is the signature's. */
    Program *program;
    Thread *thread;
    const Signature *signature;
    /* One for each part of each parameter, exactly as wide as the part. */
    const Expr *const *arguments;
    /* The ValueState of each, for a function of IR. NULL if all are plain values. */
    const Expr *const *argument_states;
    /* The state of what a plain load of IR finds in shared memory. NULL if it is a plain value. */
    const Expr *plain_load_state;
    /* It is the source's function, and not its lowering. */
    bool is_source;
    /* It was translated from C, where what would be poison is undefined at once. */
    bool is_from_c;
    bool is_big_endian;
    /* What the output was compiled for, and the ABI that was named. Either may be "". */
    const char *triple;
    const char *abi;
    /* The processor, by the target's own triple and a list of lang/llvm/features.h; and the size of
     * the source's widest atomic access. These serve call_is_atomic_with. */
    const char *processor;
    const char *features;
    unsigned widest_atomic_bytes;
    /* Where all generic pointers point in this run. The gate lifts once for each possibility, and
     * a pointer's value does not tell: decide a test of the address space by this. */
    MemoryKind generic_memory;
    /* The code is a row of a reference mapping, which stands inline among other code: nothing is
     * owed at its end, not even a wait for its result. */
    bool is_inline;
    /* Leave out whatever `assumption` names. */
    bool is_strict;
    /* The two sides share these. `callees` is NULL on a target whose calls the gate cannot read. */
    Callees *callees;
    Locals *locals;

    /* The target sets the rest. A result is read once the code has run. It is at least as wide as
     * its part. Under signext or zeroext, give all the bits that the convention promises: the
     * gate checks the extension. Otherwise it ignores the upper bits. */
    const Expr *results[MAX_VALUE_PARTS];
    /* From a function of IR: the ValueState of each. */
    const Expr *result_states[MAX_VALUE_PARTS];
    /* An entry point has no code before it, and one that ends its thread has none after it. */
    bool starts_thread;
    bool ends_thread;
    /* If the lifting gave the benefit of a doubt, a static sentence that starts "the verdict rests
     * on". The gate lifts again with `is_strict`, and reports it if the verdict needs it. */
    const char *assumption;
    /* If `abi` is "" and the lifting had to choose, the static name of the ABI that it passed over.
     * A fault that would be none under that ABI gives `unknown`. */
    const char *other_abi;
    /* What call_is_atomic_with was asked for, or NULL; and whether the processor has it. */
    const char *feature;
    bool has_feature;
    /* A chain that changes scope on its way is a note, where it would be a fault; if
     * `needs_relayed_release`, except for one that starts with the function's own release. */
    bool doubts_mixed_scopes;
    bool needs_relayed_release;

    /* NULL, or a register for whether the run has ended at `stop`, without returning. */
    const Expr *has_stopped;
    Label stop;

    /* Of strings. These three belong to the functions below. */
    GPtrArray *notes;
    GPtrArray *limits;
    /* A set of Object. */
    GHashTable *mentioned;
} Call;

/* On an access that stands for smaller ones, as part of a vector does, of which the architecture
 * does not promise that they are one. It cannot carry out an atomic access of the source. */
#define TEARING_TAG "MAY_TEAR"
/* On a load that is right only if nothing writes its memory while the kernel runs. */
#define NON_COHERENT_TAG "NON_COHERENT"

void call_clear(Call *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Call, call_clear)

/* One part of one parameter. */
typedef struct {
    const PassedType *parameter;
    ScalarType type;
    const Expr *value;
} Argument;

/* `index` is below signature_part_count. */
Argument call_argument(const Call *call, unsigned index);
/* The argument as it arrives in a register of `register_width` bits: extended up to
 * `extended_width` if it is signext or zeroext, and with any bits above. */
const Expr *call_passed(Call *call, Argument argument, unsigned extended_width,
                        unsigned register_width);
/* `value`, with any bits above it up to `width`. A register that holds nothing yet, or that a
 * callee clobbers, is just emit_havoc: outside its proofs, the gate puts a constant there. */
const Expr *call_dirty(Call *call, const Expr *value, unsigned width);

/* The end of a new private object of STACK_BYTES_BELOW arbitrary bytes, aligned to 16, for a target
 * whose locals have an address space of their own. NULL beyond the limit on objects. */
enum { STACK_BYTES_BELOW = 512 };
const Expr *call_stack(Call *call, unsigned width, GError **error);
/* The private symbol that is a processor's stack. */
#define STACK_OBJECT_NAME "the stack"
/* The object of that name, which is added, at any address, unless the program has it. NULL beyond
 * the limit on objects. */
Object *call_add_symbol(Call *call, const char *name, unsigned bytes, GError **error);
/* Whether this is the first time that the call is asked about the object. */
bool call_first_mention(Call *call, const Object *object);
bool call_mentions(const Call *call, const Object *object);
/* The address of the source's global variable of that name. NULL if it has none. */
const Expr *call_global(const Call *call, const char *name, unsigned width);

/* Whether to emit as one access what only `feature`, a static name of LLVM's, makes single-copy
 * atomic. If so, the verdict names the feature. Parts promise less than the whole, so they serve
 * unless the source has an atomic access of that size. A target may ask for only one feature. */
bool call_is_atomic_with(Call *call, const char *feature, unsigned bytes);

/* A remark on the function that does not change its verdict. Repeats are dropped. */
void call_note(Call *call, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The function is unsound if some input gets here with `condition` true (NULL is true): an
 * unpredictable encoding, say. So it is with any other INSTR_FAULT that the source does not share.
 */
void call_fault(Call *call, Position position, const Expr *condition, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* The same, but the function is then `unknown`: it does something that is not modelled. */
void call_unsupported_if(Call *call, Position position, const Expr *condition, const char *format,
                         ...) G_GNUC_PRINTF(4, 5);
/* The same for whatever run gets here, with the error's message. */
void call_postpone_error(Call *call, const GError *error);
/* Whether a fault's message is from one of those two. */
bool call_is_limit(const Call *call, const char *message);
