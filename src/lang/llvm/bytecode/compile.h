/* compile.h: a whole program in LLVM IR, as bytecode. */
#pragma once

#include "lang/llvm/module.h"
#include "program/bytecode.h"

/* Gives the module that defines what a program only declares, such as pthread_mutex_lock. The
 * caller keeps it until compiling has ended. */
typedef const IrModule *(*LibraryFunction)(void *context, GError **error);

/* Compiles what `main` and the global constructors can reach, or with a request, a kernel.
 * `library` is called only if that needs more than threads, the heap and assertions. The module
 * should have kept its debug information, and the result borrows nothing from it. Messages call it
 * `path`. */
Bytecode *ir_compile_program(const IrModule *module, const char *path, const LaunchRequest *request,
                             LibraryFunction library, void *context, GError **error);

/* The same for a kernel in PTX. */
Bytecode *ptx_compile_kernel(const Source *source, const LaunchRequest *request, GError **error);
