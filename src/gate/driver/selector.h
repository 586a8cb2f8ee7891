/* selector.h: which functions --only keeps. Threads may share one. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Selector Selector;

/* Borrows `patterns`, which is NULL-terminated; or NULL, to keep every name. */
Selector *selector_new(const char *const *patterns);
void selector_free(Selector *selector);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selector, selector_free)

/* Whether a pattern is a regular expression found in the name, or a glob that matches it. */
bool selector_keeps(Selector *selector, const char *name);
/* Appends the patterns that have matched nothing so far. */
void selector_list_unmatched(const Selector *selector, GPtrArray *patterns);
