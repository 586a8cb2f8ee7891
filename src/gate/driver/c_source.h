/* c_source.h: what a file of C or C++ means, which is what clang makes of it before any
 * optimisation. */
#pragma once

#include "gate/driver/tool.h"

/* GCC's manual makes this an acquire and no more, where clang makes it seq_cst. */
#define SYNC_TEST_AND_SET_AS_ACQUIRE                                                               \
    "-D__sync_lock_test_and_set(object,value,...)=__atomic_exchange_n(object,value,__ATOMIC_"      \
    "ACQUIRE)"

/* Clang leaves out an operation whose ordering is invalid, such as a store with acq_rel. With these
 * options, clang_emit_ir fails if it has. */
#define WARN_OF_INVALID_ORDERINGS                                                                  \
    "-Watomic-memory-ordering", "-Wsystem-headers", "-fmessage-length=0"

/* The clang of the LLVM in use if that is installed, since its IR is sure to be read. */
const char *default_clang(void);

typedef struct {
    /* The command, as the user typed it. */
    const char *clang;
    /* NULL-terminated: words to add to it. */
    const char *const *options;
    const char *path;
    /* Each may be NULL. Where clang runs, and what messages call the file in place of `path`. */
    const char *directory;
    const char *name;
    double timeout_seconds;
} ClangJob;

/* The text of the file's IR, with the names of its values and its lines. The error quotes clang. */
Source *clang_emit_ir(const ClangJob *job, GError **error);

/* The same, with options that make it the source side of the gate in place of the job's own: no
 * pass runs, and those options of `compiler` that change what the text means reach clang too.
 * `triple` is NULL for the host, and `compiler` may be NULL. */
Source *c_source_ir(ClangJob job, bool is_cxx, const char *triple, const Tool *compiler,
                    GError **error);
