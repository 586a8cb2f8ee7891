/* device.h: what compiling a GPU's kernel adds to compiling a program. Private to this folder. */
#pragma once

#include "lang/grid.h"
#include "lang/llvm/builtins.h"
#include "lang/llvm/bytecode/compiler.h"

/* NVPTX, AMDGPU and SPIR agree on the first two. */
enum {
    GLOBAL_ADDRESS_SPACE = 1,
    LOCAL_ADDRESS_SPACE = 3,
    CONSTANT_ADDRESS_SPACE = 4,
    BUFFER_ALIGNMENT = 256
};

/* For a fence or a barrier that orders these FenceFlags. */
static inline unsigned marks_of_memories(unsigned memories)
{
    return (memories & FENCE_LOCAL ? MARK_LOCAL : 0) |
           (memories & FENCE_GLOBAL ? 0 : MARK_NOT_GLOBAL);
}

/* launching.c */

typedef struct {
    const char *name;
    unsigned width;
    enum {
        PASSED_INTEGER,
        PASSED_FLOAT,
        PASSED_GLOBAL_POINTER,
        PASSED_LOCAL_POINTER,
        /* PTX does not say. It is a pointer unless it is given one number. */
        PASSED_WORD,
    } kind;
    /* What a pointer points to, or NULL. */
    const DebugType *element;
} KernelParameter;

/* `names` is of the file's kernels, as the source has them. Gives the index of the one asked for.
 */
bool launch_choose_kernel(const LaunchRequest *request, const char *path, const GPtrArray *names,
                          unsigned *index, GError **error);
/* Gives the code its launch, which all that is compiled from then on may use. `declared_cluster` is
 * 0 if the kernel declares none. Both fail through the linker. */
void launch_begin(Linker *linker, const LaunchRequest *request, const char *path,
                  KernelLanguage language, unsigned declared_cluster);
/* Makes the buffers, and the entries that run the function at `kernel` in every thread. */
void launch_compile(Linker *linker, const char *path, uint64_t kernel,
                    const KernelParameter *parameters, unsigned count);
/* Call it last. It sets the variables that --arg names, and gives each group its own copy of shared
 * memory. */
void launch_finish(Linker *linker, const char *path);
/* All the shared variables that have no size of their own are this one. */
CodeGlobal *launch_dynamic_shared(Linker *linker, DebugVariable variable);

/* The thread's own value, or CODE_NONE if that quantity is not modelled. */
CodeOperand code_grid_value(Compiler *compiler, const GridQuantity *quantity, unsigned dimension);
/* Returns the register of its result. `ordering` is relaxed or acq_rel, and `marks` say which
 * memories the latter orders. */
uint32_t code_barrier(Compiler *compiler, Scope extent, Ordering ordering, unsigned marks,
                      unsigned flags, const CodeOperand operands[3]);

/* barrier_loops.c. It sets `barrier_loops`, once all the functions are compiled. */
void mark_barrier_loops(const Bytecode *code);

/* ir_kernel.c. It fails through the linker. */
void compile_ir_launch(Linker *linker, const LaunchRequest *request, const char *path);
/* The EventMark bits of an atomic instruction. */
unsigned atomic_marks(LLVMValueRef instruction);

/* device_calls.c. It compiles the call in hand, or returns false if that is no GPU's operation. */
bool compile_device_call(Compiler *compiler);

/* inline_ptx.c. The call's operands are the inputs of `text`, whose outputs are its results. */
void compile_inline_ptx(Compiler *compiler, const char *text, const char *constraints);

/* ptx_code.c. Lines are those of the PTX, unless `is_inline`. */
typedef struct PtxKernel PtxKernel;
uint64_t compile_ptx_function(Linker *linker, const PtxKernel *kernel, const char *name,
                              bool is_inline);
