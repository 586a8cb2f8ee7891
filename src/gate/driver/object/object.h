/* object.h: an object file, as the assembly that it could have come from.
 *
 * LLVM reads the file and decodes its instructions. This module gives names back to what they
 * refer to, so that each target's one decoder serves object files too. */
#pragma once

#include "base/source.h"

/* Also true of the formats that object_disassemble refuses by name. */
bool is_object_file(const Source *source);

/* Static strings. */
typedef struct {
    const char *triple;
    /* NULL unless the file's header names one. */
    const char *abi;
} ObjectFacts;

/* Takes a relocatable ELF file for a processor. A relocation that has no spelling becomes an
 * instruction or a symbol that no decoder knows, so only the functions that use it are unknown. */
Source *object_disassemble(const Source *object, double timeout_seconds, ObjectFacts *facts,
                           GError **error);
