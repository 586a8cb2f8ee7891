/* write.h: a draft as the text of a test. The caller frees each result. */
#pragma once

#include "compare/draft.h"

typedef struct {
    const Language *language;
    const Draft *draft;
    /* Whose code to write. */
    unsigned side;
    const char *title;
    /* NULL, or NULL-terminated lines. */
    const char *const *comments;
    /* It makes a difference where the threads are placed. */
    bool has_scopes;
} Writing;

/* Fails if a thread is more than the language can hold. */
char *write_test(const Writing *writing, GError **error);

/* The same for one layout. The last is for both C and LLVM IR. */
char *write_columns(const Writing *writing, GError **error);
char *write_calls(const Writing *writing, GError **error);
char *write_functions(const Writing *writing);

/* What the layouts share: the title with the comments; and the scope tree with the condition, which
 * is `equations`, of strings, and the final values. */
void write_opening(GString *text, const Writing *writing, const char *header);
void write_closing(GString *text, const Writing *writing, GPtrArray *equations);
/* A whole test. `columns` holds arrays like the two others. */
char *write_table(const Writing *writing, const char *header, const GPtrArray *initial,
                  const GPtrArray *columns, GPtrArray *equations);
