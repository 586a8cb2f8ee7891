/* asm_index.h: what one pass over a compiler's output finds. Private to asm_file.h. */
#pragma once

#include "syntax/asm_file.h"

typedef struct {
    const char *name;
    bool holds_code;
} Section;

/* A stretch of the text between two changes of section. */
typedef struct {
    Section section;
    size_t begin;
    size_t end;
} Stretch;

typedef struct {
    Position position;
    size_t begin;
    size_t end;
    unsigned first_stretch;
    /* The section to which gcc has moved its unlikely paths, if it has. */
    const char *cold_section;
    /* A second definition, if there is one. */
    Position duplicate;
} Function;

typedef struct {
    size_t begin;
    unsigned alignment;
    bool is_read_only;
    bool is_among_code;
    /* Where an anchor's block ends; otherwise 0. */
    size_t end;
} Datum;

struct AsmFile {
    Source *source;
    const AsmSyntax *syntax;
    Arena *arena;
    /* Of Stretch. */
    GArray *stretches;
    /* From a name to its Function, and from a directive to its first operands. */
    GHashTable *functions;
    GHashTable *directives;
    /* Of AsmDirective. */
    GArray *directives_in_order;
    /* From a label to its Datum. */
    GHashTable *data;
    /* From a symbol to its first AsmMember. */
    GHashTable *members;
    /* From a symbol of data to another that has its address. */
    GHashTable *twins;
};

typedef struct {
    AsmFile *file;
    Scanner scanner;
    Section current;
    Section previous;
    /* Of Section. */
    GArray *pushed;
    /* The names that ".type" or ".globl" has announced. */
    GHashTable *announced;
    /* Of Function: the latest announced one, and the other labels in it, which hand-written code
     * may use as functions too. */
    GPtrArray *open;
    const char *open_name;
    /* What the place reached is known to be aligned to. */
    unsigned alignment;
    /* Unless it is NULL, the place reached lies at this distance from that anchor. */
    const char *anchor;
    uint64_t anchor_offset;
    /* A label of data after which nothing has been laid out yet, or NULL. */
    const char *bare_label;
} Indexer;

/* asm_index.c: sections, functions and directives. */

/* Fills in the file's empty tables. */
bool asm_index(AsmFile *file, GError **error);
bool asm_is_announcement(const char *directive);

/* asm_layout.c: where data lies, and how it is aligned. */

/* The label stands at the scanner's place. */
void layout_label(Indexer *indexer, const char *label);
/* `operands` follow the name of a common symbol. */
void layout_common(Indexer *indexer, const char *symbol, Scanner operands);
/* Before and after each statement. `directive` is its name, or NULL if it is none. */
void layout_statement(Indexer *indexer, const char *directive, Scanner statement, Scanner operands);
unsigned layout_alignment_after(const Indexer *indexer, const char *directive, Scanner operands);
