#include "cli/progress.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, REDRAW_MICROSECONDS = 100 * 1000 };

Progress progress_new(void)
{
    return (Progress){.is_enabled = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb")};
}

void progress_show(Progress *progress, const char *activity, size_t done, size_t total)
{
    gint64 now = g_get_monotonic_time();
    bool is_fresh = progress->is_drawn && now - progress->drawn_at < REDRAW_MICROSECONDS;
    if (!progress->is_enabled || total == 0 || (is_fresh && done > 0))
        return;
    g_autofree char *filled = g_strnfill(BAR_WIDTH * done / total, '#');
    fprintf(stderr, "\r%s [%-*s] %zu/%zu\033[K", activity, BAR_WIDTH, filled, done, total);
    progress->is_drawn = true;
    progress->drawn_at = now;
}

void progress_hide(Progress *progress)
{
    if (progress->is_drawn)
        fputs("\r\033[K", stderr);
    progress->is_drawn = false;
}
