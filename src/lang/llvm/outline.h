/* outline.h: where things stand in the text of a module, which LLVM's parser does not record. */
#pragma once

#include "base/arena.h"
#include "base/source.h"

typedef struct {
    size_t begin;
    size_t end;
} Span;

/* The text of one instruction. */
typedef struct {
    size_t offset;
    /* Of its result, without the '%'; or NULL. */
    const char *name;
} InstructionText;

typedef struct {
    const char *name;
    /* From "define" to just after the closing brace. */
    Span whole;
    /* The offset of the opening brace. */
    size_t body;
    /* Of InstructionText. */
    GArray *instructions;
    /* The global names that it mentions. */
    GPtrArray *mentions;
} Definition;

typedef struct {
    Arena *arena;
    const Source *source;
    /* Of Definition. */
    GPtrArray *definitions;
    /* Of Span: the text after each ';'. */
    GArray *comments;
    /* The global names that are mentioned outside any definition. */
    GHashTable *mentioned_outside;
} Outline;

/* Takes any text, and fails only if brackets nest more deeply than LLVM's parser can safely
 * recurse. Borrows `source`. */
Outline *outline_read(const Source *source, GError **error);
void outline_free(Outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_free)

/* As ir_module_extract, for definitions by index. */
char *outline_extract(const Outline *outline, const unsigned *indices, unsigned count);
