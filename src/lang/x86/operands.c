/* The letters of X86Row.operands:
 *
 *   r  a general register               d  that, or memory
 *   s  either, or an immediate          i  an immediate
 *   x  an XMM register                  y  that, or memory
 *   m  memory                           a  anything
 *   c  a count: an immediate or %cl, or in a litmus test any register
 *   e  a general register or memory, of its own width
 *   t  an x87 register                  f  that, or memory
 *   w  an XMM or YMM register, or memory
 *
 * Operands after a "?" are optional, and a "*" leaves them all to the lifter. */
#include "lang/x86/decoder.h"

#include <string.h>

/* Only a file that changes its syntax needs to be searched. */
bool x86_is_intel(const Machine *machine)
{
    if (machine->litmus)
        return g_str_equal(machine->litmus->header, "X86");
    bool is_intel = machine->file && asm_file_directive(machine->file, ".intel_syntax");
    if (!is_intel || !asm_file_directive(machine->file, ".att_syntax"))
        return is_intel;
    is_intel = false;
    for (const AsmDirective *directive = asm_file_directives(machine->file);
         directive->name && directive->offset < machine->statement->position.offset; directive++) {
        if (g_str_has_suffix(directive->name, "_syntax"))
            is_intel = g_str_equal(directive->name, ".intel_syntax");
    }
    return is_intel;
}

static bool accept_keyword(Scanner *scanner, const char *keyword)
{
    Scanner ahead = *scanner;
    const char *word = scanner_accept_name(&ahead);
    if (!word || g_ascii_strcasecmp(word, keyword) != 0)
        return false;
    *scanner = ahead;
    return true;
}

/* The width in "dword ptr", or 0. */
static unsigned accept_size(Scanner *scanner)
{
    static const char *const sizes[] = {"byte", "word", "dword", "qword", "xmmword", "ymmword"};
    for (unsigned i = 0; i < G_N_ELEMENTS(sizes); i++) {
        Scanner ahead = *scanner;
        if (accept_keyword(&ahead, sizes[i]) && accept_keyword(&ahead, "ptr")) {
            *scanner = ahead;
            return 8U << i;
        }
    }
    return 0;
}

static X86Operand read_intel_operand(const X86Insn *insn, Scanner *scanner)
{
    if (accept_keyword(scanner, "offset")) {
        if (accept_keyword(scanner, "flat"))
            scanner_expect(scanner, ":");
        return (X86Operand){X86_IMMEDIATE, x86_read_immediate(insn)};
    }
    Scanner ahead = *scanner;
    if (scanner_accept_integer(&ahead, &(uint64_t){0}) &&
        (scanner_at_end(&ahead) || scanner_sees(&ahead, ",")))
        return (X86Operand){X86_IMMEDIATE, x86_read_immediate(insn)};
    /* GCC puts the target of an indirect jump in a second pair of brackets. */
    ahead = *scanner;
    bool is_bracketed =
        scanner_accept(&ahead, "[") && accept_size(&ahead) && scanner_accept(scanner, "[");
    unsigned width = accept_size(scanner);
    if (insn->machine->litmus && !scanner_sees(scanner, "["))
        scanner_fail_expected(scanner, "a register, an immediate or [a location]");
    X86Operand memory = x86_read_memory(insn);
    memory.width = width;
    if (is_bracketed)
        scanner_expect(scanner, "]");
    return memory;
}

X86Operand x86_read_operand(const X86Insn *insn)
{
    Scanner *scanner = &insn->machine->statement->operands;
    X86Operand operand = {0};
    if (x86_accept_register(insn, &operand))
        return operand;
    if (scanner_accept(scanner, "$"))
        return (X86Operand){X86_IMMEDIATE, x86_read_immediate(insn)};
    return insn->is_intel ? read_intel_operand(insn, scanner) : x86_read_memory(insn);
}

static bool fits(const X86Operand *operand, char letter)
{
    static const char *const letters[] = {[X86_IMMEDIATE] = "sica",
                                          [X86_GENERAL] = "rdscea",
                                          [X86_XMM] = "xyaw",
                                          [X86_X87] = "tf",
                                          [X86_MEMORY] = "dsymeafw"};
    if (operand->kind == X86_XMM && operand->width == X86_YMM_BITS)
        return letter == 'w';
    return strchr(letters[operand->kind], letter) != NULL;
}

/* An assembler takes a shift with any other register for the APX form that has a destination. */
static bool can_count(Machine *machine, const X86Operand *operand)
{
    return !machine->call || operand->kind != X86_GENERAL ||
           (operand->value == x86_general(machine, X86_RCX, 8).value && operand->width == 8 &&
            operand->low_bit == 0);
}

static const char *operand_problem(X86Insn *insn)
{
    const char *letter = insn->row->operands;
    unsigned accesses = 0;
    for (unsigned i = 0; i < insn->operand_count; i++, letter++) {
        const X86Operand *operand = &insn->operands[i];
        letter += *letter == '?';
        if (!*letter)
            return "too many operands";
        if (!fits(operand, *letter))
            return "an operand of the wrong kind";
        if (*letter == 'c' && !can_count(insn->machine, operand))
            return "a count in another register than %cl";
        accesses += operand->kind == X86_MEMORY;
        if (!operand->width || !strchr(x86_has_trait(insn, X86_QUADWORD) ? "m" : "rdsf", *letter))
            continue;
        if (insn->width && insn->width != operand->width)
            return operand->kind == X86_MEMORY ? "memory of the wrong size"
                                               : "a register of the wrong size";
        if (operand->width > 64)
            return "memory of the wrong size";
        insn->width = operand->width;
    }
    if (*letter && *letter != '?')
        return "too few operands";
    return accesses > 1 ? "two operands in memory" : NULL;
}

static unsigned most_operands(const X86Row *row)
{
    unsigned count = 0;
    for (const char *letter = row->operands; *letter; letter++)
        count += *letter != '?';
    return count;
}

void x86_read_operands(X86Insn *insn)
{
    Scanner *scanner = &insn->machine->statement->operands;
    if (g_str_equal(insn->row->operands, "*"))
        return;
    while (!scanner_at_end(scanner) && insn->operand_count < X86_MAX_OPERANDS) {
        if (insn->operand_count > 0)
            scanner_expect(scanner, ",");
        insn->operands[insn->operand_count++] = x86_read_operand(insn);
    }
    for (unsigned i = 0; !insn->is_intel && i < insn->operand_count / 2; i++) {
        X86Operand later = insn->operands[insn->operand_count - 1 - i];
        insn->operands[insn->operand_count - 1 - i] = insn->operands[i];
        insn->operands[i] = later;
    }
    if (insn->is_vex && insn->operand_count == most_operands(insn->row) + 1 &&
        insn->operands[0].kind == X86_XMM && insn->operands[1].kind == X86_XMM)
        x86_fold_vex_source(insn);
    const char *problem = operand_problem(insn);
    bool has_ymm = false;
    for (unsigned i = 0; i < insn->operand_count; i++)
        has_ymm |= insn->operands[i].width == X86_YMM_BITS;
    if (problem && has_ymm)
        asm_unsupported(insn->machine->statement, "256-bit vectors are modelled only in moves");
    else if (problem)
        scanner_fail_at(scanner, ERROR_INPUT, insn->position, "'%s' has %s",
                        insn->machine->statement->mnemonic, problem);
    if (!insn->width)
        insn->width = x86_has_trait(insn, X86_WORD) ? machine_word_bits(insn->machine) : 32;
}
