/* assembler.h: which lines of compiler output are no instruction at all.
 *
 * A decoder gives a meaning to more forms than an ISA has, such as an immediate that no encoding
 * can hold. LLVM's assembler knows the encodings. */
#pragma once

#include "gate/driver/tool.h"
#include "lang/target.h"

typedef struct {
    /* Of the start of the line. */
    size_t offset;
    char *message;
} Rejection;

/* Of Rejection, in the order of the text: the instructions that the assembler refuses. It is empty
 * for a target that LLVM does not assemble. NULL if the assembler cannot be run. */
GArray *assembler_rejections(const Lowered *lowered, double timeout_seconds, GError **error);

/* Appends what one run of the assembler refused. False unless the run checked the whole text. */
bool assembler_read_run(const Lowered *lowered, const ToolRun *run, GArray *rejections);
