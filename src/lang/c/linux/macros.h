/* macros.h: the kernel's primitives, each defined as in a def file of herd's. Immutable, so threads
 * may share them. */
#pragma once

#include "base/source.h"

typedef struct {
    /* NULL-terminated. */
    const char *const *parameters;
    /* An expression, or a block with its braces. */
    const Source *source;
    size_t begin;
    size_t end;
} MacroDefinition;

typedef struct Macros Macros;

/* `is_legacy` gives updates the events that herd does without its variant lkmmv2. */
Macros *macros_read(const Source *source, bool is_legacy, GError **error);
void macros_free(Macros *macros);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Macros, macros_free)

/* They last as long as the process. */
const Macros *macros_builtin(void);

/* NULL if there is none. */
const MacroDefinition *macros_find(const Macros *macros, const char *name);
bool macros_are_legacy(const Macros *macros);
/* As suggest_nearest. */
char *macros_suggest(const Macros *macros, const char *typed);
