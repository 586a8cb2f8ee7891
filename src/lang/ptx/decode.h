/* decode.h: the one PTX decoder, for litmus cells and compiler output alike. */
#pragma once

#include "syntax/asm.h"

extern const AsmSyntax ptx_syntax;

typedef enum {
    SPACE_GENERIC,
    SPACE_GLOBAL,
    SPACE_SHARED,
    SPACE_CLUSTER_SHARED,
    SPACE_CONSTANT,
    SPACE_PARAMETER,
    /* A thread's stack. */
    SPACE_LOCAL,
} PtxSpace;

/* In compiler output, the tags of an access that names its state space. */
#define PTX_GLOBAL_TAG "SPACE_GLOBAL"
#define PTX_SHARED_TAG "SPACE_SHARED"

static inline bool ptx_is_shared(PtxSpace space)
{
    return space == SPACE_SHARED || space == SPACE_CLUSTER_SHARED;
}

enum { FIRST_MODELLED_GENERATION = 70, FIRST_CLUSTER_GENERATION = 90 };

/* What a qualifier such as ".acquire" means. */
typedef struct {
    const char *name;
    /* The tag of each kind of event; NULL where the qualifier does not apply. */
    const char *load, *store, *atomic_read, *atomic_write, *fence;
    /* The scope that it implies, if it takes none. */
    Scope scope;
    bool takes_scope;
} PtxSemantics;

/* `name` has no dot. NULL if there is no such qualifier. */
const PtxSemantics *ptx_semantics(const char *name);
/* "cta" and so on. PTX has no scope narrower than that. */
const char *ptx_scope_name(Scope scope);

/* A variable of the .param space: an argument or the result. */
typedef struct {
    const char *name;
    unsigned bytes;
    /* Little-endian registers that hold 8 bytes each; the last may hold fewer. */
    const Expr **words;
    /* Whether it holds a pointer, and into which space. */
    bool is_pointer;
    PtxSpace space;
    bool is_float;
} PtxParameter;

/* Reads what follows ".param" or ".local": "[.align N] .TYPE [.ptr ...] NAME[[COUNT]]". Sets the
 * name and the size, which may be at most `most_bytes`. */
PtxParameter ptx_read_variable(Scanner *scanner, unsigned most_bytes);
enum { PTX_MAX_PARAMETER_BYTES = 64 };
/* Makes its `words`. Padding, and a result that is never stored, hold anything. */
void ptx_make_words(Thread *thread, PtxParameter *parameter);
/* The bits lie within the parameter, at an offset in bytes that is aligned to their size. */
const Expr *ptx_parameter_bits(const PtxParameter *parameter, unsigned offset, unsigned width);
void ptx_set_parameter_bits(Thread *thread, Position position, const PtxParameter *parameter,
                            unsigned offset, const Expr *value);

/* What surrounds the code: a litmus test or a function. Each hook may be NULL. */
typedef struct {
    /* The register that an operand names, or NULL. `name` keeps its '%'. Without this hook,
     * registers are those that ".reg" declares. `written_width` is 0 unless the register is
     * written, and otherwise the width that it needs, of at least 64. */
    const Expr *(*find_register)(void *context, Thread *thread, const char *name,
                                 unsigned written_width);
    /* The address of a variable, or NULL. `is_accessed` if the name is the base of an access, which
     * is then in `space` and `*width` bits wide. A width of 0 is for this hook to choose. */
    const Expr *(*find_variable)(void *context, const Statement *statement, const char *name,
                                 PtxSpace space, bool is_accessed, unsigned *width);
    void *context;
    const PtxParameter *parameters;
    unsigned parameter_count;
    /* The address of a new variable of the .local space. Both report failure through the
     * statement. */
    const Expr *(*allocate)(void *context, Statement *statement, unsigned bytes);
    /* Appends a run of the function. `parameters` holds its arguments, and then its result. */
    void (*call)(void *context, Statement *statement, const char *name,
                 const PtxParameter *parameters, unsigned count);
    /* It is a compiler's, whose thread has a place in a grid and all kinds of barrier. */
    bool is_compiled;
    /* Moreover its thread is really run, as kernel.h describes. */
    bool is_launched;
} PtxHost;

typedef struct {
    /* An atom.add.f32 may reach global memory, where it flushes subnormal numbers to zero. It is
     * decoded as IEEE addition. */
    bool flushes_subnormals;
    /* A cvta.to takes a generic pointer to point into one space, and is trusted. */
    bool narrows_pointer;
    /* The least "sm_" number that has all the qualifiers used. */
    unsigned least_generation;
} PtxRemarks;

/* Registers that ".reg" declares start with any value. */
bool ptx_decode(const AsmCode *code, Thread *thread, const PtxHost *host, PtxRemarks *remarks,
                GError **error);

/* The width of a type such as "b32" or "pred"; 0 if there is no such type. */
unsigned ptx_type_width(const char *name);
