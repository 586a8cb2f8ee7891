/* Operands that the linker fills in, and the ways to a thread-local variable. ELF writes an
 * operator before the symbol, as in ":lo12:x", and Mach-O after it, as in "_x@PAGEOFF". */
#include "lang/aarch64/decoder.h"

#include "lang/isa/calls.h"
#include "lang/isa/symbols.h"
#include "syntax/asm_lexer.h"

/* The loader's function, which the first word of a descriptor points to. */
static const char *resolver_name(const Machine *machine)
{
    return asm_file_syntax(machine->file)->is_mach_o ? "the finder of thread-local variables"
                                                     : "the resolver of TLS descriptors";
}

static const Expr *descriptor(Machine *machine, const Expr *variable)
{
    if (!machine->call)
        return variable;
    return machine_linked_pair(machine, machine_pseudo_symbol(machine, resolver_name(machine)),
                               variable);
}

static const Expr *descriptor_entry(Machine *machine, const Expr *variable)
{
    return machine_table_entry(machine, descriptor(machine, variable));
}

typedef enum {
    PART_LOW,
    /* The rest, for ADRP. */
    PART_PAGE,
    /* The rest, for ADD. The linker refuses an offset that needs more than 24 bits. */
    PART_HIGH,
    /* All of an offset that the linker requires to fit in 12 bits. */
    PART_WHOLE,
} Part;

typedef struct {
    const char *name;
    Part part;
    /* What the operator takes a part of, given the symbol's address. NULL for that address. */
    const Expr *(*whole)(Machine *machine, const Expr *address);
    bool is_thread_local;
} Relocator;

static const Relocator relocators[] = {
    {"", PART_PAGE},
    {"lo12", PART_LOW},
    {"got", PART_PAGE, machine_table_entry},
    {"got_lo12", PART_LOW, machine_table_entry},
    {"tprel_hi12", PART_HIGH, machine_local_exec_offset, true},
    {"tprel_lo12_nc", PART_LOW, machine_local_exec_offset, true},
    {"tprel_lo12", PART_WHOLE, machine_local_exec_offset, true},
    {"gottprel", PART_PAGE, machine_thread_offset_entry, true},
    {"gottprel_lo12", PART_LOW, machine_thread_offset_entry, true},
    {"dtprel_hi12", PART_HIGH, machine_offset_in_block, true},
    {"dtprel_lo12_nc", PART_LOW, machine_offset_in_block, true},
    {"tlsdesc", PART_PAGE, descriptor, true},
    {"tlsdesc_lo12", PART_LOW, descriptor, true},
    {"tlsgd", PART_PAGE, machine_tls_index, true},
    {"tlsgd_lo12", PART_LOW, machine_tls_index, true},

    {"PAGE", PART_PAGE},
    {"PAGEOFF", PART_LOW},
    {"GOTPAGE", PART_PAGE, machine_table_entry},
    {"GOTPAGEOFF", PART_LOW, machine_table_entry},
    {"TLVPPAGE", PART_PAGE, descriptor_entry, true},
    {"TLVPPAGEOFF", PART_LOW, descriptor_entry, true},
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
    Scanner symbol = *scanner;
    const char *symbol_name = machine_scan_name(machine);
    uint64_t offset = machine_scan_offset(machine);
    if (!*name && scanner_accept(scanner, "@")) {
        name = scanner_expect_name(scanner, "a relocation operator");
        offset += machine_scan_offset(machine);
    }
    const Relocator *relocator = ASM_FIND_ROW(relocators, name);
    if (!relocator || (relocator->part == PART_PAGE) != is_page)
        asm_unsupported(insn->statement, "the relocation '%s' is not supported here", name);
    if (!relocator || scanner_failed(scanner))
        return machine_constant(machine, 0);
    if (machine->litmus && !relocator->is_thread_local)
        *scanner = symbol;
    const Expr *address = relocator->is_thread_local
                              ? machine_thread_local(machine, symbol_name, offset)
                          : machine->litmus ? machine_scan_symbol(machine)
                                            : machine_symbol(machine, symbol_name, offset);
    if (relocator->whole)
        address = relocator->whole(machine, address);
    /* The operator implies the shift, which GCC writes all the same. */
    if (relocator->part == PART_HIGH && scanner_accept(scanner, ",") &&
        scanner_expect(scanner, "lsl")) {
        scanner_accept(scanner, "#");
        scanner_expect(scanner, "12");
    }
    return relocator->part == PART_WHOLE
               ? address
               : (relocator->part == PART_LOW ? address_low_part
                                              : address_high_part)(address, A64_PAGE_BITS, false);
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

void a64_lift_read_system_register(A64Insn *insn)
{
    Scanner *scanner = &insn->statement->operands;
    scanner_expect(scanner, ",");
    if (insn->machine->call &&
        g_ascii_strcasecmp(scanner_expect_name(scanner, "a system register"), "tpidr_el0") == 0)
        a64_write(insn, insn->operands[0].reg, machine_thread_pointer(insn->machine));
    else
        asm_unsupported(
            insn->statement,
            "'mrs' is out of scope: Fenceline does not model exceptions or system registers");
}

/* The resolver takes the descriptor in X0, and changes few other registers. ELF's gives an offset
 * from the thread pointer, and Apple's an address. */
static void call_resolver(const A64Insn *insn, bool is_apple)
{
    enum { FIRST_LINKER_SCRATCH = 16, LAST_LINKER_SCRATCH = 17 };
    Machine *machine = insn->machine;
    const Expr *argument = a64_general_register(machine, 0);
    const Expr *variable = thread_temporary(insn->thread, 64);
    emit_load(insn->thread, insn->position, variable, expr_with_constant(OP_ADD, argument, 8));
    machine_leave_to_callee(machine);
    machine_assign(machine, argument,
                   is_apple ? variable : machine_thread_offset(machine, variable));
    machine_assign(machine, a64_general_register(machine, A64_LINK_REGISTER),
                   machine_undefined(machine, 64));
    if (is_apple)
        machine_clobber(machine, "X", FIRST_LINKER_SCRATCH, LAST_LINKER_SCRATCH);
    a64_set_flags(insn, (A64Flags){machine_undefined(machine, 1), machine_undefined(machine, 1),
                                   machine_undefined(machine, 1), machine_undefined(machine, 1)});
}

void a64_call_address(const A64Insn *insn, const Expr *target)
{
    Machine *machine = insn->machine;
    Thread *thread = insn->thread;
    if (!machine->call || !program_find_object(machine->call->program, resolver_name(machine))) {
        machine_call_address(machine, target);
        return;
    }
    Label resolves = thread_new_label(thread);
    Label done = thread_new_label(thread);
    emit_branch(thread, insn->position,
                expr_binary(OP_EQ, target, machine_pseudo_symbol(machine, resolver_name(machine))),
                resolves)
        ->needs_certainty = true;
    machine_call_address(machine, target);
    emit_branch(thread, insn->position, NULL, done);
    emit_label(thread, resolves);
    call_resolver(insn, asm_file_syntax(machine->file)->is_mach_o);
    emit_label(thread, done);
}
