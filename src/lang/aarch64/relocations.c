/* Operands that the linker fills in. ELF writes the operator before the symbol, as in ":lo12:x",
 * and Mach-O after it, as in "_x@PAGEOFF". */
#include "lang/aarch64/decoder.h"

#include "syntax/asm_lexer.h"

typedef struct {
    const char *name;
    /* What the operator takes a part of, given the symbol's address. NULL for that address. */
    const Expr *(*whole)(Machine *machine, const Expr *address);
    /* It gives the page, for ADRP, and not the offset in that. */
    bool is_page;
} Relocator;

static const Relocator relocators[] = {
    {"", .is_page = true},
    {"lo12"},
    {"got", machine_table_entry, true},
    {"got_lo12", machine_table_entry},

    {"PAGE", .is_page = true},
    {"PAGEOFF"},
    {"GOTPAGE", machine_table_entry, true},
    {"GOTPAGEOFF", machine_table_entry},
};

static const Expr *scan_relocation(const A64Insn *insn, bool is_page)
{
    Machine *machine = insn->machine;
    Scanner *scanner = &insn->statement->operands;
    const char *name = "";
    if (scanner_accept(scanner, ":")) {
        name = scanner_expect_name(scanner, "a relocation operator");
        scanner_expect(scanner, ":");
    }
    const Expr *address = machine_scan_symbol(machine);
    if (!*name && scanner_accept(scanner, "@")) {
        name = scanner_expect_name(scanner, "a relocation operator");
        uint64_t offset = machine_scan_offset(machine);
        address = offset ? expr_with_constant(OP_ADD, address, offset) : address;
    }
    const Relocator *relocator = ASM_FIND_ROW(relocators, name);
    if (!relocator || relocator->is_page != is_page) {
        asm_unsupported(insn->statement, "the relocation '%s' is not supported here", name);
        return address;
    }
    if (relocator->whole)
        address = relocator->whole(machine, address);
    return (is_page ? address_high_part : address_low_part)(address, A64_PAGE_BITS, false);
}

bool a64_sees_relocation(const A64Insn *insn)
{
    Scanner ahead = insn->statement->operands;
    return scanner_sees(&ahead, ":") || (asm_accept_symbol(&ahead) && scanner_sees(&ahead, "@"));
}

const Expr *a64_scan_relocation(const A64Insn *insn)
{
    return scan_relocation(insn, false);
}

void a64_lift_page_address(A64Insn *insn)
{
    scanner_expect(&insn->statement->operands, ",");
    a64_write(insn, insn->operands[0].reg, scan_relocation(insn, true));
}
