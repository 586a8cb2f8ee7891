/* asm_data.h: the bytes that data directives put after a label. */
#pragma once

#include "syntax/asm.h"

#define ASM_OFFSET_TABLE "_GLOBAL_OFFSET_TABLE_"

/* Bytes that hold the address of `symbol`, less that of `base` if there is one, plus `addend`. */
typedef struct {
    unsigned offset;
    unsigned bytes;
    const char *symbol;
    const char *base;
    uint64_t addend;
    /* The distance is divided by 4. */
    bool counts_words;
} AsmRelocation;

/* Appends to `bytes`, and to `relocations`, which is of AsmRelocation, up to the next label or the
 * next directive that is not data. Fails through the scanner, whose arena gets the names. */
void asm_read_data(Scanner *text, const AsmSyntax *syntax, bool is_big_endian,
                   unsigned address_bytes, GByteArray *bytes, GArray *relocations);
/* The same for all of `text`, in which whatever is not data emits nothing. */
void asm_read_block(Scanner *text, const AsmSyntax *syntax, bool is_big_endian,
                    unsigned address_bytes, GByteArray *bytes, GArray *relocations);
/* How many bytes one directive emits. False if it is no data, or cannot be read. */
bool asm_measure_data(Scanner directive, const AsmSyntax *syntax, uint64_t *size);
