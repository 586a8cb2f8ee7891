/* triple.h: a target triple as LLVM reads it, whichever of its spellings was used. */
#pragma once

#include <llvm-c/ExternC.h>

LLVM_C_EXTERN_C_BEGIN

/* Static names, without versions: "i386" for "i686", "windows" for "mingw32". Each is "unknown" if
 * the triple does not say. */
typedef struct {
    const char *architecture;
    const char *vendor;
    const char *system;
    const char *environment;
} TripleParts;

TripleParts triple_parse(const char *triple);

LLVM_C_EXTERN_C_END
