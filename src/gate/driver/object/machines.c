/* Each machine's relocations, from its ELF supplement, and how its assembly spells them. */
#include "gate/driver/object/disassembly.h"

#include <elf.h>
#include <string.h>

static const RelocationRow x86_64_rows[] = {
    {"64", RELOCATION_NUMBER, "", "", 8, .is_address = true},
    {"32", RELOCATION_NUMBER, "", "", 4, .is_address = true},
    {"32S", RELOCATION_NUMBER, "", "", 4},
    {"PC32", RELOCATION_FROM_END, "", "", 4, .is_distance = true},
    {"PLT32", RELOCATION_FROM_END, "", "", 4},
    {"*GOTPCRELX", RELOCATION_FROM_END, "", "@GOTPCREL", 4},
    {"GOTPCREL", RELOCATION_FROM_END, "", "@GOTPCREL", 4},
    {"GOTTPOFF", RELOCATION_FROM_END, "", "@GOTTPOFF", 4},
    {"TPOFF32", RELOCATION_NUMBER, "", "@TPOFF", 4},
    {0},
};

static const RelocationRow i386_rows[] = {
    {"32", RELOCATION_NUMBER, "", "", 4, .is_address = true},
    {"PC32", RELOCATION_FROM_END, "", "", 4},
    {"PLT32", RELOCATION_FROM_END, "", "", 4},
    {"TLS_LE", RELOCATION_NUMBER, "", "@NTPOFF", 4},
    {0},
};

static const RelocationRow aarch64_rows[] = {
    {"ABS64", RELOCATION_DATA, .bytes = 8, .is_address = true},
    {"PREL32", RELOCATION_DATA, .bytes = 4, .is_distance = true},
    {"CALL26", RELOCATION_TARGET, "", ""},
    {"JUMP26", RELOCATION_TARGET, "", ""},
    {"CONDBR19", RELOCATION_TARGET, "", ""},
    {"TSTBR14", RELOCATION_TARGET, "", ""},
    {"ADR_PREL_LO21", RELOCATION_TARGET, "", ""},
    {"ADR_PREL_PG_HI21", RELOCATION_TARGET, "", ""},
    {"ADR_GOT_PAGE", RELOCATION_TARGET, ":got:", ""},
    {"*_ABS_LO12_NC", RELOCATION_NUMBER, ":lo12:", "", 4, 10},
    {"LD64_GOT_LO12_NC", RELOCATION_NUMBER, ":got_lo12:", "", 4, 10},
    {"TLSIE_ADR_GOTTPREL_PAGE21", RELOCATION_TARGET, ":gottprel:", ""},
    {"TLSIE_LD64_GOTTPREL_LO12_NC", RELOCATION_NUMBER, ":gottprel_lo12:", "", 4, 10},
    {"TLSLE_ADD_TPREL_HI12", RELOCATION_NUMBER, ":tprel_hi12:", "", 4, 10},
    {"TLSLE_*_TPREL_LO12_NC", RELOCATION_NUMBER, ":tprel_lo12_nc:", "", 4, 10},
    {0},
};

static const RelocationRow arm_rows[] = {
    {"ABS32", RELOCATION_DATA, .bytes = 4, .is_address = true},
    {"CALL", RELOCATION_TARGET, "", ""},
    {"JUMP24", RELOCATION_TARGET, "", ""},
    {"THM_CALL", RELOCATION_TARGET, "", ""},
    {"THM_JUMP24", RELOCATION_TARGET, "", ""},
    {"V4BX", RELOCATION_IGNORED},
    {0},
};

static const RelocationRow riscv_rows[] = {
    {"64", RELOCATION_DATA, .bytes = 8, .is_address = true},
    {"32", RELOCATION_DATA, .bytes = 4, .is_address = true},
    {"RELAX", RELOCATION_IGNORED},
    {"ALIGN", RELOCATION_IGNORED},
    {"BRANCH", RELOCATION_TARGET, "", ""},
    {"JAL", RELOCATION_TARGET, "", ""},
    {"RVC_BRANCH", RELOCATION_TARGET, "", ""},
    {"RVC_JUMP", RELOCATION_TARGET, "", ""},
    {"CALL*", RELOCATION_CALL_PAIR, "", ""},
    {"HI20", RELOCATION_NUMBER, "%hi(", ")", 4, 12},
    {"LO12_I", RELOCATION_NUMBER, "%lo(", ")", 4, 20},
    {"LO12_S", RELOCATION_NUMBER, "%lo(", ")", 4, 7},
    {"PCREL_HI20", RELOCATION_NUMBER, "%pcrel_hi(", ")", 4, 12},
    {"GOT_HI20", RELOCATION_NUMBER, "%got_pcrel_hi(", ")", 4, 12},
    {"TLS_GOT_HI20", RELOCATION_NUMBER, "%tls_ie_pcrel_hi(", ")", 4, 12},
    {"PCREL_LO12_I", RELOCATION_NUMBER, "%pcrel_lo(", ")", 4, 20},
    {"PCREL_LO12_S", RELOCATION_NUMBER, "%pcrel_lo(", ")", 4, 7},
    {"TPREL_HI20", RELOCATION_NUMBER, "%tprel_hi(", ")", 4, 12},
    {"TPREL_ADD", RELOCATION_MARK, "%tprel_add(", ")"},
    {"TPREL_LO12_I", RELOCATION_NUMBER, "%tprel_lo(", ")", 4, 20},
    {"TPREL_LO12_S", RELOCATION_NUMBER, "%tprel_lo(", ")", 4, 7},
    {0},
};

/* The two lowest bits of some displacements are part of the opcode. */
static const RelocationRow ppc64_rows[] = {
    {"ADDR64", RELOCATION_DATA, .bytes = 8, .is_address = true},
    {"REL32", RELOCATION_DATA, .bytes = 4, .is_distance = true},
    {"REL24", RELOCATION_TARGET, "", ""},
    {"REL14", RELOCATION_TARGET, "", ""},
    {"REL16_HA", RELOCATION_DISTANCE, "", "@ha", 2, 2},
    {"REL16_LO", RELOCATION_DISTANCE, "", "@l", 2, 2},
    {"TOC16_HA", RELOCATION_NUMBER, "", "@toc@ha", 2, 2},
    {"TOC16_LO*", RELOCATION_NUMBER, "", "@toc@l", 2, 2},
    {"TPREL16_HA", RELOCATION_NUMBER, "", "@tprel@ha", 2, 2},
    {"TPREL16_LO*", RELOCATION_NUMBER, "", "@tprel@l", 2, 2},
    {0},
};

static const ObjectMachine machines[] = {
    {EM_X86_64, true, false, "x86_64-unknown-linux-gnu", " # ", "R_X86_64_", x86_64_rows},
    {EM_386, false, false, "i686-unknown-linux-gnu", " # ", "R_386_", i386_rows},
    {EM_AARCH64, true, false, "aarch64-unknown-linux-gnu", " // ", "R_AARCH64_", aarch64_rows},
    {EM_ARM, false, false, "armv7-unknown-linux-gnueabi", " @ ", "R_ARM_", arm_rows},
    {EM_RISCV, true, false, "riscv64-unknown-linux-gnu", " # ", "R_RISCV_", riscv_rows},
    {EM_RISCV, false, false, "riscv32-unknown-linux-gnu", " # ", "R_RISCV_", riscv_rows},
    {EM_PPC64, true, false, "powerpc64le-unknown-linux-gnu", " # ", "R_PPC64_", ppc64_rows},
    {EM_PPC64, true, true, "powerpc64-unknown-linux-gnu", " # ", "R_PPC64_", ppc64_rows},
};

const ObjectMachine *object_machine_of(const ElfFile *file)
{
    for (const ObjectMachine *row = machines; row < machines + G_N_ELEMENTS(machines); row++) {
        if (row->number == file->machine && row->is_64_bit == file->is_64_bit &&
            row->is_big_endian == file->is_big_endian)
            return row;
    }
    return NULL;
}

const char *object_abi(const ElfFile *file)
{
    static const char *const riscv[2][4] = {{"ilp32", "ilp32f", "ilp32d", "ilp32q"},
                                            {"lp64", "lp64f", "lp64d", "lp64q"}};
    if (file->machine == EM_RISCV && file->flags & EF_RISCV_RVE)
        return file->is_64_bit ? "lp64e" : "ilp32e";
    if (file->machine == EM_RISCV)
        return riscv[file->is_64_bit]
                    [(file->flags & EF_RISCV_FLOAT_ABI) / EF_RISCV_FLOAT_ABI_SINGLE];
    return file->machine == EM_PPC64 && (file->flags & EF_PPC64_ABI) == 2 ? "elfv2" : NULL;
}

const RelocationRow *relocation_row(const ObjectMachine *machine, const ElfRelocation *relocation)
{
    if (!g_str_has_prefix(relocation->type, machine->relocation_prefix))
        return NULL;
    const char *name = relocation->type + strlen(machine->relocation_prefix);
    const RelocationRow *row = machine->relocations;
    while (row->name && !g_pattern_match_simple(row->name, name))
        row++;
    return row->name ? row : NULL;
}
