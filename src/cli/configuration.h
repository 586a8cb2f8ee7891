/* configuration.h: herd's configuration files, which name a model and what goes with it. */
#pragma once

#include "base/source.h"

/* All of it is owned, and each path may be NULL. */
typedef struct {
    char *model;
    char *bell;
    char *macros;
    GStrv include_folders;
    GStrv variants;
} Configuration;

void configuration_clear(Configuration *configuration);

/* Adds what the file says. A path that is set already stays, so the command line wins. Settings
 * for herd's pictures and for its search are passed over; any other is an error. */
bool configuration_read(Configuration *configuration, const Source *source, GError **error);
