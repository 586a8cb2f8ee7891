/* load.h: a whole program, from its file to bytecode. */
#pragma once

#include "base/source.h"
#include "program/bytecode.h"

typedef struct {
    /* The command; NULL for the default. */
    const char *clang;
    /* NULL-terminated, or NULL. */
    const char *const *clang_flags;
    /* NULL unless the program is a kernel. */
    const LaunchRequest *request;
    /* The program's other files. NULL-terminated, or NULL. */
    const char *const *linked;
} LoadOptions;

typedef enum {
    PROGRAM_UNKNOWN,
    PROGRAM_C,
    PROGRAM_CXX,
    PROGRAM_IR,
    PROGRAM_CUDA,
    PROGRAM_HIP,
    PROGRAM_OPENCL,
    PROGRAM_PTX
} ProgramLanguage;

/* By the file's extension. */
ProgramLanguage program_language(const char *path);

/* C and C++ go through clang, unoptimised and with the system's own headers. */
Bytecode *program_load(const char *path, const LoadOptions *options, GError **error);
