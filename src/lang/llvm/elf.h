/* elf.h: the sections, symbols and relocations of a relocatable ELF file, as LLVM reads them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

G_BEGIN_DECLS

/* The numbers are those of the ELF specification and of <elf.h>. */

typedef struct {
    uint64_t offset;
    /* As "R_X86_64_PC32". */
    const char *type;
    /* An index that is within the file's symbols. */
    unsigned symbol;
    /* Otherwise the addend is in the bytes that are relocated. */
    bool has_addend;
    int64_t addend;
} ElfRelocation;

typedef struct {
    const char *name;
    uint64_t flags;
    uint64_t alignment;
    uint64_t size;
    /* Within the file's bytes; NULL if the section is all zeros. */
    const uint8_t *contents;
    /* Of ElfRelocation: those that apply to it, by rising offset. */
    GArray *relocations;
} ElfSection;

typedef struct {
    const char *name;
    uint64_t value;
    uint64_t size;
    /* An index that is within the file's sections; 0 if it is undefined, absolute or common. */
    unsigned section;
    unsigned type;
    unsigned binding;
    unsigned other;
} ElfSymbol;

typedef struct {
    unsigned type;
    unsigned machine;
    unsigned flags;
    bool is_64_bit;
    bool is_big_endian;
    /* Of ElfSection and of ElfSymbol, as the file numbers them. */
    GArray *sections;
    GArray *symbols;
    GStringChunk *strings;
} ElfFile;

/* Borrows the bytes. NULL if they are damaged: `*problem` then says how, and the caller frees it.
 */
ElfFile *elf_read(const void *bytes, size_t length, char **problem);
void elf_free(ElfFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ElfFile, elf_free)

G_END_DECLS
