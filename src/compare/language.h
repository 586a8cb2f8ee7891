/* language.h: the dialects in which `compare` writes tests, and the instructions that it may use.
 *
 * An instruction is given only as text. Its events are whatever the dialect's reader makes of that,
 * so the search and the checker cannot disagree about them. */
#pragma once

#include "lang/event_syntax.h"

/* Global and local memory in turn, so the odd ones are local. */
enum { MAX_LOCATION_KINDS = 4 };

/* `code` is as in an EventRow, and "<a|b>" in it stands for each of a and b. The plainest
 * instructions come first. */
typedef struct {
    OperationKind kind;
    const char *code;
    /* A bit for each kind of location that it may access; 0 for all. */
    unsigned location_kinds;
} Pattern;

typedef enum {
    LAYOUT_COLUMNS,
    LAYOUT_C,
    LAYOUT_IR,
    /* It has no instructions of its own, and its tests are only ever lowered from IR. */
    LAYOUT_CALLS,
} Layout;

typedef struct {
    /* For reports: "PowerPC". */
    const char *name;
    /* NULL-terminated: the words that open the title of a model for it. */
    const char *const *families;
    const Vocabulary *vocabulary;
    /* The name of the target whose reference mapping leads here from source code, or NULL. */
    const char *target;
    /* `check` maps source code here for a model whose title starts with the first family. */
    bool has_source_mapping;

    Layout layout;
    const char *header;
    /* For columns. Its rows are instructions too. */
    const EventSyntax *syntax;
    /* For columns, where a race is an error: skips to the label End{t} unless {r} is {e}. */
    const char *guard;
    /* By kind of location, up to the first NULL: the type of a pointer to it, if the layout has
     * types. */
    const char *pointers[MAX_LOCATION_KINDS];
    /* If set, a tag that the locations of the last two kinds have. */
    const char *location_tag;
    /* A bit for each scope, below the system, that threads may share. */
    unsigned levels;

    /* Ends with a zeroed row. */
    const Pattern *patterns;
    /* "A>B C>D": an instruction with the tag A orders all that one with B does. Each pair comes
     * before those that start where it ends. May be NULL. */
    const char *stronger_tags;
    /* The tags that make an instruction order less. May be NULL. */
    const char *weakening_tags;
} Language;

/* NULL-terminated. C comes first, and the others of its vocabulary next. */
const Language *const *language_all(void);
/* Appends to `codes` each text that the pattern stands for. They live in `arena`. */
void pattern_expand(const char *pattern, Arena *arena, GPtrArray *codes);
