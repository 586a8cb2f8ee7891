/* disassembly.h: what the parts of object_disassemble share. For this folder. */
#pragma once

#include "base/arena.h"
#include "gate/driver/object/object.h"
#include "lang/llvm/elf.h"

/* machines.c */

typedef enum {
    /* It changes nothing that the code does, as a hint for the linker's relaxation. */
    RELOCATION_IGNORED,
    /* The disassembler shows the place as a target: "0x14 <f+0x14>". */
    RELOCATION_TARGET,
    /* It fills in a number among the operands. */
    RELOCATION_NUMBER,
    /* Either of those, counted from the end of the instruction. */
    RELOCATION_FROM_END,
    /* A number: the distance of the symbol from a place in the code. */
    RELOCATION_DISTANCE,
    /* RISC-V's pair of auipc and jalr. */
    RELOCATION_CALL_PAIR,
    /* An operand that is written only to mark the instruction. */
    RELOCATION_MARK,
    /* Found in data alone. */
    RELOCATION_DATA,
} RelocationKind;

typedef struct {
    /* A glob for its name, after the machine's prefix. */
    const char *name;
    RelocationKind kind;
    /* How assembly writes it: what stands before the symbol, and after it. */
    const char *before;
    const char *after;
    /* For a number: the size of the word at the relocation's offset, and a bit of that word which,
     * like the next, belongs to the number. In data, the size of the datum. */
    unsigned bytes;
    unsigned bit;
    /* In data it is an address, or the distance to one. */
    bool is_address;
    bool is_distance;
} RelocationRow;

typedef struct {
    unsigned number;
    bool is_64_bit;
    bool is_big_endian;
    const char *triple;
    /* What opens a comment in the disassembler's output. */
    const char *comment;
    const char *relocation_prefix;
    /* Ends with a zeroed row. */
    const RelocationRow *relocations;
} ObjectMachine;

/* NULL if the gate reads no object files of that machine. */
const ObjectMachine *object_machine_of(const ElfFile *file);
/* NULL if there is none. */
const char *object_abi(const ElfFile *file);
const RelocationRow *relocation_row(const ObjectMachine *machine, const ElfRelocation *relocation);

/* instructions.c */

enum { PROBE_COUNT = 2 };

typedef struct {
    uint64_t offset;
    /* Its text, with each relocated number set to one probe's value and then to the other's. So
     * the two differ just where a symbol belongs. NULL for bytes that are no instruction. */
    const char *texts[PROBE_COUNT];
    /* The disassembler's comment names a place, as it does for a load relative to the pc. */
    bool has_noted_place;
    uint64_t noted_place;
} Instruction;

typedef struct {
    const ElfFile *file;
    const ObjectMachine *machine;
    Arena *arena;
    /* For each section: a GArray of Instruction; a GPtrArray of the ElfSymbol that name something
     * in it, by rising value; and a GTree from each offset that needs a label to that label. */
    GPtrArray *instructions;
    GPtrArray *symbols;
    GPtrArray *labels;
    GString *text;
} Disassembly;

static inline const ElfSection *disassembly_section(const Disassembly *disassembly, unsigned index)
{
    return &g_array_index(disassembly->file->sections, ElfSection, index);
}

bool section_holds_code(const ElfSection *section);
/* Fills in `instructions`. */
bool decode_instructions(Disassembly *disassembly, const Source *object, double timeout_seconds,
                         GError **error);

/* symbols.c */

/* Fills in `symbols`. */
void index_symbols(Disassembly *disassembly);
/* Without the bit that marks Thumb code. */
uint64_t symbol_offset(const Disassembly *disassembly, const ElfSymbol *symbol);
/* As assembly writes it. The arena holds these strings. */
const char *symbol_spelled(Disassembly *disassembly, const ElfSymbol *symbol);
/* A local label, which is defined when the text is next written. */
const char *label_at(Disassembly *disassembly, unsigned section, uint64_t offset);
/* The function that starts there, unless that is `within`; or else a label. */
const char *code_place(Disassembly *disassembly, unsigned section, uint64_t offset,
                       const ElfSymbol *within);
/* The relocation's symbol plus `addend`: "count+8". `is_exact` says that the code uses that very
 * address, and does not reach other variables from it. */
const char *relocated_place(Disassembly *disassembly, const ElfRelocation *relocation,
                            int64_t addend, const ElfSymbol *within, bool is_exact);
/* The first of the section's relocations at or after the offset. */
unsigned first_relocation_from(const ElfSection *section, uint64_t offset);
/* For one whose row gives a size. */
int64_t relocation_addend(const ElfSection *section, const ElfRelocation *relocation,
                          unsigned bytes);
/* GCC moves a function's unlikely paths to a part named "NAME.cold". */
bool is_cold_part(const ElfSymbol *symbol);

/* code.c */

void disassemble_functions(Disassembly *disassembly, unsigned section);
