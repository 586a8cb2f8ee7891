/* database.h: the commands of a build, from a JSON compilation database as clang defines it. */
#pragma once

#include "base/source.h"

typedef struct {
    /* Absolute. */
    char *directory;
    /* As the entry spells it, which may be relative to the directory. */
    char *file;
    /* The command without its files, changed so that it writes assembly and nothing else. */
    GStrv words;
    /* The words before this one name the compiler, and perhaps a launcher such as ccache. */
    unsigned first_option;
} DatabaseEntry;

/* Of DatabaseEntry, in the order of the file, with each command once. */
GArray *database_read(const Source *source, GError **error);
