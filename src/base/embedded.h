/* embedded.h: files that the build puts into the program, with tools/embed-files. */
#pragma once

#include <stddef.h>

typedef struct {
    /* The file's name, after "lib/" if it is in a folder of that name. NULL ends a list. */
    const char *path;
    const char *text;
    size_t length;
} EmbeddedFile;
