/* inputs.h: the files that the operands of `check` stand for. */
#pragma once

#include "base/source.h"

typedef struct {
    char *path;
    /* Why a folder or a list stands for nothing; NULL for a file. */
    GError *error;
    /* NULL unless input_read_if_stream has read it. */
    Source *source;
    /* It has been seen to be a regular file. */
    bool is_regular;
} Input;

/* Standard input or a pipe can be read only once, though the input may be tried again. */
void input_read_if_stream(Input *input);

/* Of Input. A folder gives its tests, at any depth and in the order of their names; then those of
 * the folders that its links lead to, each folder once. "@list", or a path to a file whose own name
 * starts with '@', gives what the list names. The caller owns it. */
GArray *inputs_expand(const char *const *operands);
