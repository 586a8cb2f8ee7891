/* asm_code.h: the inside of an AsmCode, which asm_code.c builds and asm.c decodes. */
#pragma once

#include "syntax/asm.h"

typedef struct {
    const char *mnemonic;
    const char *prefix;
    Position position;
    unsigned comments;
    /* Offsets into the source. Without a guard, `guard_end` is 0. */
    size_t guard_begin;
    size_t guard_end;
    size_t operands_begin;
    size_t operands_end;
    bool is_labelled;
    /* It stands for a literal pool or a jump table, and has no mnemonic. */
    bool is_data;
} StoredStatement;

/* A place is the index of a statement, or the number of statements. */
typedef struct {
    uint64_t number;
    unsigned place;
} NumericLabel;

struct AsmCode {
    const AsmSyntax *syntax;
    Arena *arena;
    /* Of StoredStatement. */
    GArray *statements;
    /* From a label's name to its place. */
    GHashTable *places;
    /* Of NumericLabel, in order. */
    GArray *numeric_labels;
    GString *text;
    bool has_pending_label;
    /* The first data directive, if there is one. */
    Position data;
    /* Set if control must not run past the last statement. */
    Position forbidden_end;
};
