/* asm.h: assembly text as statements, so that one decoder reads litmus cells and compiler output.
 *
 * This module owns labels, directives and the division into statements. A target's decoder sees
 * one instruction at a time: its mnemonic, and a scanner over its operands. */
#pragma once

#include "base/scanner.h"
#include "program/thread.h"

typedef struct {
    /* The CommentStyle of compiler output. Litmus cells always have herd's comments instead. */
    unsigned comments;
    /* Scanner.name_extras for the operands. May be NULL. */
    const char *name_extras;
    /* What a mnemonic may hold besides letters, digits, '_' and '.': "+-" for branch hints. */
    const char *mnemonic_extras;
    /* Mnemonics and prefixes reach the decoder in lower case. */
    bool folds_case;
    /* PTX: only ';' ends a statement, "@" opens a guard, a function's body is in braces, and the
     * braces of an inner block reach the decoder as the mnemonics "{" and "}". Otherwise a newline
     * ends a statement, and so does ';' unless it opens a comment. */
    bool is_block_structured;
    /* The size of every instruction, for targets such as ".+4". 0 refuses those. */
    unsigned instruction_bytes;
    /* The size of a ".word"; and whether ".align" counts bytes, and not powers of two. */
    unsigned word_bytes;
    bool aligns_to_bytes;
    /* A local label among the code may name data, which is read-only. */
    bool has_literal_pools;
    /* Symbols and sections are Mach-O's. Names reach decoders as asm_elf_name spells them. */
    bool is_mach_o;
    /* Each is NULL or NULL-terminated. Words that join the next instruction, even across a ';' or a
     * newline: "lock". Directives that reach the decoder as mnemonics: ".reg". */
    const char *const *prefixes;
    const char *const *decoded_directives;
} AsmSyntax;

typedef struct AsmDecoding AsmDecoding;

typedef struct {
    const char *mnemonic;
    /* One of AsmSyntax.prefixes, or NULL. */
    const char *prefix;
    /* What follows "@", such as "!%p1", if `has_guard`. The decoder must read all of it. */
    bool has_guard;
    Scanner guard;
    /* The decoder must read all of it, and reports every failure through it. */
    Scanner operands;
    Position position;
    /* A label stands before it, so control may arrive from elsewhere. */
    bool is_labelled;
    /* Where the decoder emits. */
    Thread *thread;
    AsmDecoding *decoding;
} Statement;

/* The statements of one thread or function. It borrows its source. Decoding leaves it unchanged,
 * so it may be decoded any number of times, on several threads at once. */
typedef struct AsmCode AsmCode;

AsmCode *asm_code_new(const AsmSyntax *syntax);
void asm_code_free(AsmCode *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AsmCode, asm_code_free)

/* Appends all the labels and statements of `text`, under its own comment style. Directives that
 * emit nothing are dropped. Unknown directives are ERROR_UNSUPPORTED, and so is data, unless
 * it is a literal pool, or nothing but data follows it, as in PowerPC's traceback table. */
bool asm_code_append(AsmCode *code, Scanner *text);

/* Reports failure through `statement->operands`. */
typedef void (*StatementDecoder)(Statement *statement, void *context);

/* Appends the code to `thread`, calling `decode` on each statement in order. Operands left unread
 * are an error, and running into trailing data is an INSTR_FAULT. Each call has its own labels.
 * Strings that the scanners return live in the thread's arena. */
bool asm_decode(const AsmCode *code, Thread *thread, StatementDecoder decode, void *context,
                GError **error);

/* The rest is for decoders. */

/* Reads a branch target from the operands: a name, "1f", "1b" or ".+8". Fails if the code has no
 * such place: with ERROR_UNSUPPORTED, since it may be a jump to another function. */
Label asm_expect_label(Statement *statement);
/* Whether the code has a label of that name, as asm_elf_name spells it. If so, gives its place. */
bool asm_find_label(Statement *statement, const char *name, Label *label);
/* The place of this statement. The next one's is one more. */
Label asm_own_label(const Statement *statement);
/* That of the first. */
Label asm_entry_label(const Statement *statement);
/* The place after all the code, for a return instruction. */
Label asm_exit_label(Statement *statement);
/* How many statements later the place is that asm_expect_label gave. */
int asm_distance_to(const Statement *statement, Label label);
/* The mnemonic `distance` statements later (or earlier, if negative); NULL if there is none. */
const char *asm_mnemonic_at(const Statement *statement, int distance);
/* Where the data starts that stands in that statement's place; nowhere if none does. */
Position asm_data_at(const Statement *statement, int distance);

/* Fails with ERROR_UNSUPPORTED at the statement, and returns false. */
bool asm_unsupported(Statement *statement, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* `rows` is an array of structures whose first member is the mnemonic. ASM_FIND_ROW gives the first
 * row for `name`, or NULL. ASM_EXPECT_ROW looks for the statement's mnemonic, and fails with
 * ERROR_UNSUPPORTED as well. */
#define ASM_FIND_ROW(rows, name) asm_find_row(rows, G_N_ELEMENTS(rows), sizeof *(rows), name)
#define ASM_EXPECT_ROW(rows, statement)                                                            \
    asm_expect_row(rows, G_N_ELEMENTS(rows), sizeof *(rows), statement)
const void *asm_find_row(const void *rows, size_t count, size_t row_bytes, const char *name);
const void *asm_expect_row(const void *rows, size_t count, size_t row_bytes, Statement *statement);
/* For a decoder that takes mnemonics apart itself. Returns false. */
bool asm_unknown_instruction(Statement *statement);

/* Whether `name` is `prefix` and then a decimal number below `limit`, as "r12" is. */
bool asm_numbered_name(const char *name, const char *prefix, unsigned limit, unsigned *number);
