/* asm_lexer.h: the pieces of assembly text that asm.c, asm_file.c and table.c all step over. */
#pragma once

#include "syntax/asm.h"

/* Letters, digits, "_.$" and `extras`, or NULL if none is next. */
const char *asm_accept_word(Scanner *scanner, const char *extras);
/* COFF names a constant by its bits, as "__real@3f800000". */
bool asm_sees_coff_constant(Scanner *scanner);
/* A word or a quoted name, or NULL. */
const char *asm_accept_symbol(Scanner *scanner);
/* The name in "NAME:", or NULL if no label is next. */
const char *asm_accept_label(Scanner *scanner);
/* Passes blanks, comments, empty statements, and lines that start with '#', such as gcc's "#APP".
 * Returns false at the end. */
bool asm_seek_statement(Scanner *scanner);
/* Passes one character, or a whole string. */
void asm_skip_token(Scanner *scanner);
/* Stops before the first of `stops` that is outside comments and strings, or at the end. Returns
 * the offset just after the last character passed that is neither blank nor comment. */
size_t asm_skip_until(Scanner *scanner, const char *stops);
/* The entry of `syntax->prefixes` that `word` spells, or NULL. */
const char *asm_find_prefix(const AsmSyntax *syntax, const char *word);

/* Running past the last statement is then a fault, as it is in a function. */
void asm_code_require_return(AsmCode *code, Position end);
/* The labels and instructions, one a line. The code owns the result. */
const char *asm_code_text(const AsmCode *code);
/* The name that the symbol would have in ELF, where it is the source's own or starts with ".L".
 * Mach-O has "_x" for "x", and "Lx", "lx" or "l_x" for ".Lx". `name` may be NULL. */
const char *asm_elf_name(const AsmSyntax *syntax, Arena *arena, const char *name);
