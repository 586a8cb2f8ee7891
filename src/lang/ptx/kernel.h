/* kernel.h: a file of PTX, and one of its functions decoded for a thread that is really run. */
#pragma once

#include "lang/ptx/convention.h"

/* Such a thread has these, as INSTR_CALL with the name for `message`. Their operands are the
 * instruction's `address`, `value` and `condition`, in that order; the last may have any width. */
#define PTX_ALLOCATE "allocate" /* result = that many bytes of the stack */
#define PTX_VARIABLE "variable" /* result = the address of the variable with that index */
#define PTX_FAIL "fail"
#define PTX_EXIT "exit"
/* result = the sum of the votes. Its operands are the lanes, a vote and the barrier's number. It
 * has a scope, and is tagged RLX if it orders no memory, or ALIGNED. */
#define PTX_BARRIER "barrier"
/* Both take the lanes and a value. Then the first takes its mode, and the second its mode above 32
 * bits of the lane to take a value from. Only lanes with one mode meet. */
#define PTX_VOTE "vote"
#define PTX_SHUFFLE "shuffle"
/* Each converts a signed number if it is tagged SIGNED. The second rounds towards zero. */
#define PTX_TO_FLOAT "to float"
#define PTX_FROM_FLOAT "from float"

typedef struct {
    const char *name;
    PtxSpace space;
    /* 0 for an array of no stated size. */
    uint64_t bytes;
    unsigned alignment;
    /* NULL if it is all zeroes. */
    uint8_t *initial;
    /* Another file defines it, or its initial value holds an address. */
    bool is_unknown;
} PtxVariable;

typedef struct PtxKernel {
    Arena *arena;
    AsmFile *file;
    /* Of the names of the entries, and of PtxVariable. */
    GPtrArray *entries;
    GArray *variables;

    /* The function, once it is decoded, with its calls inlined. The words of its parameters are
     * registers that nothing has assigned. */
    Thread *thread;
    Frame frame;
    /* From ".reqnctapercluster", or 0. */
    unsigned cluster_groups;
    unsigned inlined_calls;
} PtxKernel;

PtxKernel *ptx_kernel_new(const Source *source, GError **error);
void ptx_kernel_free(PtxKernel *kernel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PtxKernel, ptx_kernel_free)

/* Call it once. */
bool ptx_kernel_decode(PtxKernel *kernel, const char *name, GError **error);

/* Appends one of the operations above. `result` and any operand may be NULL. */
Instr *ptx_emit_operation(Thread *thread, Position position, const char *name, const Expr *result,
                          const Expr *first, const Expr *second, const Expr *third);
