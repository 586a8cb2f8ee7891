/* asm_file.h: the functions in a compiler's assembly output. */
#pragma once

#include "syntax/asm.h"

/* Indexed once and then immutable, so threads may share one. Holds a reference to its source. */
typedef struct AsmFile AsmFile;

/* Whether the text has a directive that only Mach-O has, and so needs a syntax for that. */
bool asm_is_mach_o(const Source *source);

/* Reads no function's body, so one that cannot be decoded spoils no other. */
AsmFile *asm_file_new(const Source *source, const AsmSyntax *syntax, GError **error);
void asm_file_free(AsmFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AsmFile, asm_file_free)

bool asm_file_is_coff(const AsmFile *file);
bool asm_file_has_function(const AsmFile *file, const char *name);

/* The body of a function, from its label to its ".size", its ".Lfunc_end" label or the next
 * function. What it puts in other sections, such as an ELFv1 descriptor, is left out. Unless
 * the syntax is block-structured, running past its end is an INSTR_FAULT. The caller
 * owns the result, which must not outlive the file's source. ERROR_INPUT if there is no such
 * function, or more than one. */
AsmCode *asm_file_function(const AsmFile *file, const char *name, GError **error);

/* The function's labels ("NAME:") and statements, one a line, without comments and directives. NULL
 * if asm_file_function would fail. The caller frees it. */
char *asm_file_function_text(const AsmFile *file, const char *name);

/* Block-structured syntax only: a scanner from ".func" or ".entry" up to the body's "{", which
 * holds the result, the name and the parameters. The function must exist. */
Scanner asm_file_signature(const AsmFile *file, const char *name, Arena *arena, GError **error);

/* The trimmed operands of the first such directive, as "sm_90" for ".target"; or NULL. The file
 * owns the result. */
const char *asm_file_directive(const AsmFile *file, const char *directive);

typedef struct {
    const char *name;
    const char *operands;
    /* Where it stands in the source. */
    size_t offset;
} AsmDirective;

/* Every directive in order, and then a zeroed one; none if the syntax is block-structured. The file
 * owns them. */
const AsmDirective *asm_file_directives(const AsmFile *file);

/* What follows the name in the first such directive that names `symbol`, as "1" for
 * ".localentry f, 1"; or NULL. It knows ".localentry", ".attribute", ".type", ".weak", and ".globl"
 * in either spelling. */
const char *asm_file_symbol_directive(const AsmFile *file, const char *directive,
                                      const char *symbol);

typedef struct {
    /* What its label is aligned to, at the least. */
    unsigned alignment;
    bool is_read_only;
    bool is_among_code;
    /* It is a section anchor, and `contents` is all of its block, for asm_read_block. */
    bool is_block;
    /* From its label on, for asm_read_data. */
    Scanner contents;
} AsmData;

/* False if the file does not define the symbol as data. The scanner gets `arena` and `error`. */
bool asm_file_data(const AsmFile *file, const char *symbol, Arena *arena, GError **error,
                   AsmData *data);

/* What is known of an address at `offset` from one that has that alignment. */
static inline unsigned asm_alignment_at(unsigned alignment, uint64_t offset)
{
    return (unsigned)((alignment | offset) & -(alignment | offset));
}

/* A variable that lies at a known distance from another symbol. */
typedef struct AsmMember {
    const char *name;
    uint64_t offset;
    const struct AsmMember *next;
} AsmMember;

/* The variables that code may reach from one of GCC's section anchors, or from LLVM's merged
 * globals; NULL if `symbol` is neither. The file owns them. */
const AsmMember *asm_file_members(const AsmFile *file, const char *symbol);

/* Another symbol of data that lies at the same address, or NULL. Local labels do not count. */
const char *asm_file_twin(const AsmFile *file, const char *symbol);

const AsmSyntax *asm_file_syntax(const AsmFile *file);
