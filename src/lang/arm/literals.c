/* literals.c: the assembler's expressions, as literal pools and MOVW and MOVT hold them.
 *
 * Each place in the code has an arbitrary address of its own, named for its offset in the text. So
 * the PC cancels out of a sum only where the code adds it at the very place that the sum names. */
#include "lang/arm/decoder.h"
#include "lang/isa/symbols.h"
#include "syntax/asm_lexer.h"

#include <string.h>

enum { WORD_BYTES = ARM_WORD / 8, ARM_PC_AHEAD = 8, THUMB_PC_AHEAD = 4 };

static const Expr *address_of_place(const ArmInsn *insn, size_t offset)
{
    return expr_resize(
        machine_pseudo_symbol(insn->machine,
                              arena_printf(insn->thread->arena, "the code at offset %zu", offset)),
        ARM_WORD);
}

bool arm_is_thumb(const ArmInsn *insn)
{
    size_t offset = insn->position.offset;
    bool is_thumb = false;
    for (const AsmDirective *directive = asm_file_directives(insn->machine->file);
         directive->name && directive->offset < offset; directive++) {
        if (g_str_equal(directive->name, ".code"))
            is_thumb = g_str_equal(directive->operands, "16");
        else if (g_str_equal(directive->name, ".arm"))
            is_thumb = false;
        else if (g_str_equal(directive->name, ".thumb") ||
                 g_str_equal(directive->name, ".thumb_func"))
            is_thumb = true;
    }
    return is_thumb;
}

const Expr *arm_value_or_pc(const ArmInsn *insn, ArmRegister reg)
{
    if (reg.number != ARM_PC || !insn->machine->call)
        return arm_value(insn, reg);
    size_t offset = insn->position.offset;
    return expr_with_constant(OP_ADD, address_of_place(insn, offset),
                              arm_is_thumb(insn) ? THUMB_PC_AHEAD : ARM_PC_AHEAD);
}

/* Passes labels, and the directives for a debugger that may stand between them. */
static void seek_contents(Scanner *text)
{
    text->newline_is_token = true;
    while (asm_seek_statement(text)) {
        if (scanner_accept(text, ".loc"))
            asm_skip_until(text, "\n");
        else if (!asm_accept_label(text))
            return;
    }
}

/* Whether the name is a label among the code. If so, `text` is at what it labels. */
static bool find_code_label(const ArmInsn *insn, const char *name, Scanner *text)
{
    AsmData data;
    if (!insn->machine->call ||
        !asm_file_data(insn->machine->file, name, insn->thread->arena, insn->operands->error,
                       &data) ||
        !data.is_among_code)
        return false;
    *text = data.contents;
    seek_contents(text);
    return true;
}

static const Expr *scan_sum(ArmInsn *insn, Scanner *text, const Expr *here);

static const Expr *table_address(const ArmInsn *insn)
{
    return expr_resize(machine_pseudo_symbol(insn->machine, "the global offset table"), ARM_WORD);
}

typedef struct {
    /* In lower case, as it stands in brackets after a symbol. */
    const char *name;
    /* Given the symbol's address. NULL for that address. */
    const Expr *(*value)(Machine *machine, const Expr *address);
    /* What is subtracted. */
    enum { FROM_NOWHERE, FROM_HERE, FROM_TABLE } origin;
    bool is_thread_local;
} Relocator;

static const Relocator relocators[] = {
    {""},
    {"got", machine_table_entry, FROM_TABLE},
    {"got_prel", machine_table_entry, FROM_HERE},
    {"gotoff", NULL, FROM_TABLE},
    {"tpoff", machine_local_exec_offset, FROM_NOWHERE, true},
    {"gottpoff", machine_thread_offset_entry, FROM_HERE, true},
    {"tlsgd", machine_tls_index, FROM_HERE, true},
    {"tlsldm", machine_tls_module_index, FROM_HERE, true},
    {"tlsldo", machine_offset_in_block, FROM_NOWHERE, true},
};

static const Relocator *scan_relocator(ArmInsn *insn, Scanner *text, const Expr *here)
{
    if (!scanner_accept(text, "("))
        return relocators;
    g_autofree char *name = g_ascii_strdown(scanner_expect_name(text, "a relocation"), -1);
    scanner_expect(text, ")");
    const Relocator *relocator = ASM_FIND_ROW(relocators, name);
    if (relocator && (here || relocator->origin != FROM_HERE))
        return relocator;
    asm_unsupported(insn->statement, "the relocation '%s' is not supported here", name);
    return relocators;
}

/* It tells which of the variables behind an anchor is meant. */
static uint64_t accept_offset(Scanner *text)
{
    Scanner ahead = *text;
    uint64_t offset = 0;
    if (scanner_accept(&ahead, "+") && scanner_accept_integer(&ahead, &offset))
        *text = ahead;
    return offset;
}

static const Expr *scan_symbol(ArmInsn *insn, Scanner *text, const Expr *here)
{
    Machine *machine = insn->machine;
    const char *name = asm_accept_symbol(text);
    Scanner labelled;
    if (!name) {
        scanner_fail_expected(text, "a number or a symbol");
        return arm_word(insn, 0);
    }
    if (here && g_str_equal(name, "."))
        return here;
    if (g_str_equal(name, "_GLOBAL_OFFSET_TABLE_"))
        return table_address(insn);
    if (find_code_label(insn, name, &labelled))
        return address_of_place(insn, scanner_position(&labelled).offset);
    const Relocator *relocator = scan_relocator(insn, text, here);
    uint64_t offset = relocator->value ? 0 : accept_offset(text);
    const Expr *value =
        (relocator->is_thread_local ? machine_thread_local : machine_symbol)(machine, name, offset);
    if (relocator->value && !scanner_failed(text))
        value = relocator->value(machine, value);
    value = expr_resize(value, ARM_WORD);
    return relocator->origin == FROM_NOWHERE
               ? value
               : expr_binary(OP_SUB, value,
                             relocator->origin == FROM_HERE ? here : table_address(insn));
}

static const Expr *scan_term(ArmInsn *insn, Scanner *text, const Expr *here)
{
    uint64_t number = 0;
    if (scanner_accept_integer(text, &number))
        return arm_word(insn, number);
    if (!scanner_accept(text, "("))
        return scan_symbol(insn, text, here);
    if (!scanner_enter(text))
        return arm_word(insn, 0);
    const Expr *sum = scan_sum(insn, text, here);
    scanner_leave(text);
    scanner_expect(text, ")");
    return sum;
}

/* `here` is the address of the word that holds the sum, or NULL if no word does. */
static const Expr *scan_sum(ArmInsn *insn, Scanner *text, const Expr *here)
{
    const Expr *sum = scan_term(insn, text, here);
    for (char sign; (sign = scanner_peek(text)) == '+' || sign == '-';) {
        asm_skip_token(text);
        sum = machine_snapshot(insn->machine, expr_binary(sign == '+' ? OP_ADD : OP_SUB, sum,
                                                          scan_term(insn, text, here)));
    }
    return sum;
}

const Expr *arm_scan_sum(ArmInsn *insn)
{
    return scan_sum(insn, insn->operands, NULL);
}

/* Leaves `text` at the expression of the pool's next word. */
static bool seek_word(Scanner *text)
{
    if (scanner_accept(text, ","))
        return true;
    seek_contents(text);
    return scanner_accept(text, ".long") || scanner_accept(text, ".word");
}

const Expr *arm_scan_literal(ArmInsn *insn, unsigned index)
{
    const char *name = machine_scan_name(insn->machine);
    uint64_t offset = machine_scan_offset(insn->machine);
    Scanner text;
    bool is_found = offset % WORD_BYTES == 0 && find_code_label(insn, name, &text);
    size_t pool = is_found ? scanner_position(&text).offset : 0;
    uint64_t skipped = offset / WORD_BYTES + index;
    for (uint64_t i = 0; is_found && i < skipped; i++) {
        is_found = seek_word(&text);
        asm_skip_until(&text, ",;\n");
    }
    /* A word that has a label of its own is at that label's address. */
    Scanner ahead = is_found ? text : *insn->operands;
    if (skipped && asm_seek_statement(&ahead) && asm_accept_label(&ahead)) {
        seek_contents(&ahead);
        pool = scanner_position(&ahead).offset;
        skipped = 0;
    }
    if (!is_found || !seek_word(&text)) {
        asm_unsupported(insn->statement, "there is no word of a literal pool at '%s'", name);
        return arm_word(insn, 0);
    }
    const Expr *value =
        scan_sum(insn, &text,
                 expr_with_constant(OP_ADD, address_of_place(insn, pool), WORD_BYTES * skipped));
    if (!scanner_at_end(&text) && !strchr(",;\n", scanner_peek(&text)))
        asm_unsupported(insn->statement, "the expression at '%s' is not supported", name);
    return value;
}

/* What ADR finds there is an object like other read-only data. */
void arm_lift_address(ArmInsn *insn)
{
    ArmRegister destination = arm_read_register(insn);
    arm_next_operand(insn);
    arm_write(insn, destination, machine_scan_symbol(insn->machine));
}

void arm_lift_read_coprocessor(ArmInsn *insn)
{
    ArmRegister destination;
    ArmSystemRegister read = arm_read_system_register(insn, &destination);
    if (insn->machine->call && read.primary == 13 && read.secondary == 0 && read.opcode == 3)
        arm_write(insn, destination, machine_thread_pointer(insn->machine));
    else
        asm_unsupported(insn->statement, "Fenceline does not model this system register");
}

/* "(TARGET-BASE)/2". The base is the table, which LLVM names as 4 bytes past the instruction. */
static bool scan_table_entry(ArmInsn *insn, Scanner *text, Label *target)
{
    Label base;
    const char *name = scanner_accept(text, "(") ? asm_accept_symbol(text) : NULL;
    if (!name || !asm_find_label(insn->statement, name, target) || !scanner_accept(text, "-"))
        return false;
    bool is_from_instruction = scanner_accept(text, "(");
    name = asm_accept_symbol(text);
    return name && asm_find_label(insn->statement, name, &base) &&
           asm_distance_to(insn->statement, base) == !is_from_instruction &&
           (!is_from_instruction || scanner_accept(text, "+4)")) && scanner_accept(text, ")/2");
}

static bool accept_entry_directive(Scanner *text, unsigned bits)
{
    return asm_seek_statement(text) &&
           (bits == 8 ? scanner_accept(text, ".byte")
                      : scanner_accept(text, ".short") || scanner_accept(text, ".2byte"));
}

/* Instructions have no real sizes here, so the entries are followed by their labels. */
void arm_lift_table_branch(ArmInsn *insn)
{
    scanner_expect(insn->operands, "[");
    bool is_from_pc = arm_read_register(insn).number == ARM_PC;
    const Expr *index = arm_read_value(insn);
    if (insn->row->bits == 16 && scanner_expect(insn->operands, ",") &&
        arm_accept_word(insn->operands, "lsl"))
        arm_scan_immediate(insn, 1, 1);
    scanner_expect(insn->operands, "]");
    Position table = asm_data_at(insn->statement, 1);
    if (!insn->machine->call || !is_from_pc || !table.source || insn->holds) {
        asm_unsupported(insn->statement, "Fenceline does not model jump tables of this kind");
        return;
    }
    Scanner text = scanner_slice(insn->operands, table.offset, table.source->length);
    text.newline_is_token = true;
    Label target;
    for (unsigned i = 0;
         accept_entry_directive(&text, insn->row->bits) && scan_table_entry(insn, &text, &target);
         i++)
        emit_branch(insn->thread, insn->position, expr_with_constant(OP_EQ, index, i), target);
    call_unsupported_if(insn->machine->call, insn->position, NULL,
                        "this jump goes beyond the entries of its table that can be read");
    machine_return(insn->machine, NULL);
}
