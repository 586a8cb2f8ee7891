/* progress.h: a bar on standard error, drawn only if that is a terminal. For one thread at a time.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    bool is_enabled;
    bool is_drawn;
    gint64 drawn_at;
} Progress;

Progress progress_new(void);
void progress_show(Progress *progress, const char *activity, size_t done, size_t total);
/* Call before anything else is printed. */
void progress_hide(Progress *progress);
