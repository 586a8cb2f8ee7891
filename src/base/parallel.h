/* parallel.h: run numbered tasks on several threads, and take their results in order. */
#pragma once

#include <glib.h>

/* Runs on any thread. */
typedef void *(*TaskFunction)(size_t index, void *context);
/* Runs for index 0, 1, 2, ..., never two at once, and owns `result`. */
typedef void (*ResultFunction)(size_t index, void *result, void *context);

/* Tasks run only a bounded distance ahead of the results taken, so memory does not grow with
 * `count`. With one job, everything runs on the calling thread. */
void parallel_in_order(size_t count, unsigned jobs, TaskFunction run, ResultFunction take,
                       void *context);
