/* decoder.c: finding an instruction's row, and reading its operands. */
#include "lang/ppc/decoder.h"

#include "lang/isa/symbols.h"

#include <string.h>

/* Where glibc keeps it, from the thread pointer. */
enum { STACK_GUARD_OFFSET = -0x7010 };

const Vocabulary ppc_vocabulary = {
    .name = "PowerPC",
    /* herd has called lwarx and stwcx. by both of the last two names. */
    .tags = (const char *const[]){"SYNC", "LWSYNC", "EIEIO", "ISYNC", "X", "EX", NULL},
};

const AsmSyntax ppc_syntax = {
    .comments = COMMENT_HASH,
    .name_extras = ".$",
    .mnemonic_extras = "+-",
    .instruction_bytes = 4,
    .word_bytes = 2,
    .has_literal_pools = true,
};

static const OutOfScope out_of_scope[] = {
    {"tlb|slb|ptesync|m[tf]sr", "virtual memory"},
    {"icb", "instruction fetch"},
    {"v|xv|xx|lv|stv|lxv|stxv|m[tf]vsr", "this vector instruction"},
    {0},
};

static const PpcRow *find_row(const char *mnemonic)
{
    static const PpcRow *(*const parts[])(const char *) = {ppc_memory_row,     ppc_control_row,
                                                           ppc_arithmetic_row, ppc_rotate_row,
                                                           ppc_float_row,      ppc_vector_row};
    const PpcRow *row = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(parts) && !row; i++)
        row = parts[i](mnemonic);
    return row;
}

/* A last character may modify a row: '.' records an integer result in cr0, and '+' or '-' predicts
 * a branch, which changes nothing that a program can see. */
static const PpcRow *find_modified_row(Machine *machine)
{
    const char *mnemonic = machine->statement->mnemonic;
    size_t length = strlen(mnemonic);
    if (length < 2)
        return NULL;
    const char *stem = arena_strndup(machine->thread->arena, mnemonic, length - 1);
    if (mnemonic[length - 1] == '.')
        return ppc_arithmetic_row(stem) ? ppc_arithmetic_row(stem) : ppc_rotate_row(stem);
    if (mnemonic[0] != 'b' || !strchr("+-", mnemonic[length - 1]))
        return NULL;
    machine->spelled_mnemonic = stem;
    return ppc_control_row(stem);
}

void ppc_decode(Machine *machine)
{
    const PpcRow *row = find_row(machine->statement->mnemonic);
    if (!row)
        row = find_modified_row(machine);
    if (row)
        row->lift(machine, row);
    else
        machine_refuse(machine, out_of_scope);
}

const Expr *ppc_gpr(Machine *machine, unsigned number)
{
    return machine_numbered_register(machine, "r", number, 64);
}

const Expr *ppc_cr_bit(Machine *machine, unsigned number)
{
    return machine_numbered_register(machine, "cr.", number, 1);
}

void ppc_set_cr_field(Machine *machine, unsigned field, const Expr *const bits[CR_FIELD_BITS])
{
    for (unsigned i = 0; i < CR_FIELD_BITS; i++)
        machine_assign(machine, ppc_cr_bit(machine, field * CR_FIELD_BITS + i), bits[i]);
}

void ppc_compare(Machine *machine, unsigned field, Operator less, const Expr *left,
                 const Expr *right)
{
    const Expr *bits[] = {expr_binary(less, left, right), expr_binary(less, right, left),
                          expr_binary(OP_EQ, left, right), machine_register(machine, "xer.so", 1)};
    ppc_set_cr_field(machine, field, bits);
}

void ppc_write(Machine *machine, const Expr *target, const Expr *value)
{
    machine_assign(machine, target, value);
    if (g_str_has_suffix(machine->statement->mnemonic, "."))
        ppc_compare(machine, 0, OP_SLT, target, machine_constant(machine, 0));
}

static unsigned scan_register_number(Machine *machine, const char *prefix, unsigned limit)
{
    Scanner *operands = &machine->statement->operands;
    if (g_ascii_isdigit(scanner_peek(operands)))
        return (unsigned)machine_scan_number(machine, 0, limit - 1);
    Position position = scanner_position(operands);
    scanner_accept(operands, "%");
    const char *written = scanner_expect_name(operands, "a register");
    unsigned number = 0;
    if (asm_numbered_name(written, prefix, limit, &number))
        return number;
    g_autofree char *name = g_ascii_strdown(written, -1);
    if (asm_numbered_name(name, prefix, limit, &number))
        return number;
    /* The first 32 VSX registers are the floating-point ones, and the rest the vector ones. */
    if (g_str_equal(prefix, "vs") && asm_numbered_name(name, "f", 32, &number))
        return number;
    if (g_str_equal(prefix, "vs") && asm_numbered_name(name, "v", 32, &number))
        return 32 + number;
    scanner_fail_at(operands, ERROR_INPUT, position,
                    "expected a register from %s0 to %s%u, found '%s'", prefix, prefix, limit - 1,
                    name);
    return 0;
}

unsigned ppc_read_register_number(Machine *machine, const char *prefix, unsigned limit)
{
    machine_next_operand(machine);
    unsigned number = scan_register_number(machine, prefix, limit);
    machine_spell(machine, "%s%u", prefix, number);
    return number;
}

static const Expr *scan_gpr(Machine *machine, bool r0_is_zero)
{
    const Expr *symbolic = machine_accept_symbolic_register(machine);
    if (symbolic)
        return symbolic;
    if (ppc_accept_thread_marker(machine))
        return machine_thread_pointer(machine);
    unsigned number = scan_register_number(machine, "r", 32);
    machine_spell(machine, "r%u", number);
    return number == 0 && r0_is_zero ? machine_constant(machine, 0) : ppc_gpr(machine, number);
}

const Expr *ppc_read_gpr(Machine *machine)
{
    machine_next_operand(machine);
    return scan_gpr(machine, false);
}

PpcPair ppc_read_pair(Machine *machine)
{
    unsigned number = ppc_read_register_number(machine, "r", 32);
    if (number % 2)
        asm_unsupported(machine->statement, "a pair that starts with an odd register is invalid");
    return (PpcPair){ppc_gpr(machine, number & ~1U), ppc_gpr(machine, number | 1)};
}

const Expr *ppc_read_base(Machine *machine)
{
    machine_next_operand(machine);
    return scan_gpr(machine, true);
}

unsigned ppc_read_optional_field(Machine *machine, unsigned others)
{
    if (machine_operands_left(machine) <= others)
        return 0;
    machine_next_operand(machine);
    unsigned field = scan_register_number(machine, "cr", 8);
    /* herd's branches cannot name a field. */
    if (field != 0)
        machine_spell(machine, "cr%u", field);
    return field;
}

static unsigned scan_bit_name(Scanner *operands)
{
    static const char *const names[] = {
        [CR_LESS] = "lt", [CR_GREATER] = "gt", [CR_EQUAL] = "eq", [CR_OVERFLOW] = "un"};
    for (unsigned bit = 0; bit < CR_FIELD_BITS; bit++)
        if (scanner_accept(operands, names[bit]))
            return bit;
    if (!scanner_accept(operands, "so"))
        scanner_fail_expected(operands, "lt, gt, eq, un or so");
    return CR_OVERFLOW;
}

static unsigned scan_cr_bit(Machine *machine)
{
    Scanner *operands = &machine->statement->operands;
    if (!g_ascii_isdigit(scanner_peek(operands)))
        return scan_bit_name(operands);
    unsigned number = (unsigned)machine_scan_number(machine, 0, 8 * CR_FIELD_BITS - 1);
    if (number != CR_FIELD_BITS || !scanner_accept(operands, "*"))
        return number;
    unsigned field = scan_register_number(machine, "cr", 8);
    scanner_expect(operands, "+");
    return field * CR_FIELD_BITS + scan_bit_name(operands);
}

const Expr *ppc_read_cr_bit(Machine *machine)
{
    machine_next_operand(machine);
    unsigned number = scan_cr_bit(machine);
    machine_spell(machine, "%u", number);
    return ppc_cr_bit(machine, number);
}

const Expr *ppc_read_signed(Machine *machine)
{
    machine_next_operand(machine);
    if (ppc_sees_symbol(machine))
        return ppc_scan_relocation(machine, false);
    return machine_constant(machine,
                            (uint64_t)machine_scan_immediate(machine, INT16_MIN, INT16_MAX));
}

const Expr *ppc_read_unsigned(Machine *machine)
{
    machine_next_operand(machine);
    return machine_constant(machine, (uint64_t)machine_scan_immediate(machine, 0, UINT16_MAX));
}

const Expr *ppc_read_upper(Machine *machine)
{
    machine_next_operand(machine);
    if (ppc_sees_symbol(machine))
        return ppc_scan_relocation(machine, true);
    uint64_t field = (uint64_t)machine_scan_immediate(machine, INT16_MIN, UINT16_MAX);
    return machine_constant(machine, (uint64_t)sign_extend(field, 16) << 16);
}

const Expr *ppc_read_prefixed(Machine *machine, bool *is_relative)
{
    const int64_t limit = INT64_C(1) << 33;
    machine_next_operand(machine);
    *is_relative = false;
    if (!ppc_sees_symbol(machine))
        return machine_constant(machine,
                                (uint64_t)machine_scan_immediate(machine, -limit, limit - 1));
    return ppc_scan_prefixed_relocation(machine, is_relative);
}

void ppc_read_relative_flag(Machine *machine, bool is_relative)
{
    if (scanner_accept(&machine->statement->operands, ","))
        machine_scan_number(machine, is_relative, is_relative);
}

static PpcAddress scan_base(Machine *machine, const Expr *displacement)
{
    Scanner *operands = &machine->statement->operands;
    bool is_bracketed = !scanner_accept(operands, ",") && scanner_expect(operands, "(");
    machine_spell(machine, "(");
    /* herd reads r0 here like any other base. The ISA's meaning, an absolute address, could only be
     * an error in a litmus test. */
    const Expr *base = scan_gpr(machine, !machine->litmus);
    machine_spell(machine, ")");
    if (is_bracketed)
        scanner_expect(operands, ")");
    if (machine->call && base == thread_find_register(machine->thread, "r13") &&
        displacement->op == OP_CONSTANT && (int64_t)displacement->value == STACK_GUARD_OFFSET)
        return (PpcAddress){base, machine_stack_guard(machine)};
    return (PpcAddress){base, expr_binary(OP_ADD, base, displacement)};
}

PpcAddress ppc_read_address(Machine *machine, bool is_indexed)
{
    if (!is_indexed)
        return scan_base(machine, ppc_read_signed(machine));
    const Expr *base = ppc_read_base(machine);
    return (PpcAddress){base, expr_binary(OP_ADD, base, ppc_read_gpr(machine))};
}

PpcAddress ppc_read_prefixed_address(Machine *machine)
{
    bool is_relative;
    PpcAddress place = scan_base(machine, ppc_read_prefixed(machine, &is_relative));
    ppc_read_relative_flag(machine, is_relative);
    return place;
}
