/* decoder.c: finding an instruction's row, and reading its operands. */
#include "lang/riscv/decoder.h"

#include "lang/isa/symbols.h"

const Vocabulary riscv_vocabulary = {
    .name = "RISC-V",
    /* As in herd, X is on lr, sc and AMOs, and Sc is on nothing. EX is on the first two alone.
       Zalasr is on the annotated loads and stores of compiler output. */
    .tags =
        (const char *const[]){"Acq",        "Rel",         "AcqRel",    "Sc",         "X",
                              "EX",         "AMO",         "Zalasr",    "Fence.r.r",  "Fence.r.w",
                              "Fence.r.rw", "Fence.w.r",   "Fence.w.w", "Fence.w.rw", "Fence.rw.r",
                              "Fence.rw.w", "Fence.rw.rw", "Fence.tso", "Fence.i",    NULL},
};

const AsmSyntax riscv_syntax = {
    .comments = COMMENT_HASH, .name_extras = ".$", .folds_case = true, .word_bytes = 4};

static const OutOfScope out_of_scope[] = {
    {"[sh]fence|[sh]inval|hlv|hsv", "virtual memory"},
    {"csr|[ms]ret|ecall|wfi", "privileged state"},
    {"jalr?$|jr$", "instruction fetch or indirect jumps"},
    {"v", "vectors"},
    {0},
};

void riscv_decode(Machine *machine)
{
    if (!riscv_lift_integer(machine) && !riscv_lift_memory(machine) && !riscv_lift_float(machine))
        machine_refuse(machine, out_of_scope);
}

enum { REGISTER_COUNT = 32, LOW_BITS = 12 };

static const char *const gpr_names[REGISTER_COUNT] = {
    "zero", "ra", "sp", "gp", "tp",  "t0",  "t1", "t2", "s0", "s1", "a0",
    "a1",   "a2", "a3", "a4", "a5",  "a6",  "a7", "s2", "s3", "s4", "s5",
    "s6",   "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6",
};

static const char *const fpr_names[REGISTER_COUNT] = {
    "ft0", "ft1", "ft2", "ft3", "ft4",  "ft5",  "ft6", "ft7", "fs0",  "fs1",  "fa0",
    "fa1", "fa2", "fa3", "fa4", "fa5",  "fa6",  "fa7", "fs2", "fs3",  "fs4",  "fs5",
    "fs6", "fs7", "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11",
};

static bool register_number(const char *name, const char *prefix, const char *const *names,
                            unsigned *number)
{
    if (asm_numbered_name(name, prefix, REGISTER_COUNT, number))
        return true;
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (*number = 0; *number < REGISTER_COUNT; ++*number)
        if (g_str_equal(lower, names[*number]))
            return true;
    *number = 0;
    return asm_numbered_name(lower, prefix, REGISTER_COUNT, number);
}

bool riscv_gpr_number(const char *name, unsigned *number)
{
    return register_number(g_str_equal(name, "fp") ? "s0" : name, "x", gpr_names, number);
}

const Expr *riscv_gpr(Machine *machine, unsigned number)
{
    return number ? machine_numbered_register(machine, "x", number, machine_word_bits(machine))
                  : machine_constant(machine, 0);
}

const Expr *riscv_fpr(Machine *machine, unsigned number)
{
    return machine_numbered_register(machine, "f", number, 64);
}

static unsigned scan_register_number(Machine *machine, bool is_float)
{
    Scanner *operands = &machine->statement->operands;
    Position position = scanner_position(operands);
    const char *name = scanner_expect_name(operands, "a register");
    unsigned number = 0;
    if (is_float ? !register_number(name, "f", fpr_names, &number)
                 : !riscv_gpr_number(name, &number)) {
        scanner_fail_at(operands, ERROR_INPUT, position, "'%s' is not %s register", name,
                        is_float ? "a floating-point" : "an integer");
        return 0;
    }
    machine_spell(machine, "%s%u", is_float ? "f" : "x", number);
    return number;
}

static const Expr *scan_gpr(Machine *machine)
{
    const Expr *symbolic = machine_accept_symbolic_register(machine);
    return symbolic ? symbolic : riscv_gpr(machine, scan_register_number(machine, false));
}

const Expr *riscv_read_gpr(Machine *machine)
{
    machine_next_operand(machine);
    return scan_gpr(machine);
}

const Expr *riscv_read_fpr(Machine *machine)
{
    machine_next_operand(machine);
    return riscv_fpr(machine, scan_register_number(machine, true));
}

void riscv_read_pair(Machine *machine, const Expr *halves[2])
{
    Scanner *operands = machine_next_operand(machine);
    Position position = scanner_position(operands);
    unsigned number = scan_register_number(machine, false);
    if (number % 2)
        scanner_fail_at(operands, ERROR_INPUT, position, "a pair starts at an even register");
    halves[0] = riscv_gpr(machine, number);
    halves[1] = riscv_gpr(machine, number ? number | 1 : 0);
}

void riscv_assign_signed(Machine *machine, const Expr *target, const Expr *value)
{
    machine_assign(machine, target, expr_resize_signed(value, target->width));
}

void riscv_assign_unsigned(Machine *machine, const Expr *target, const Expr *value)
{
    machine_assign(machine, target, expr_resize(value, target->width));
}

const Expr *riscv_scan_thread_local(Machine *machine)
{
    const char *name = machine_scan_name(machine);
    return machine_thread_local(machine, name, machine_scan_offset(machine));
}

/* "(x)" */
static const Expr *scan_thread_offset(Machine *machine)
{
    Scanner *operands = &machine->statement->operands;
    scanner_expect(operands, "(");
    const Expr *offset = machine_local_exec_offset(machine, riscv_scan_thread_local(machine));
    scanner_expect(operands, ")");
    return offset;
}

void riscv_skip_thread_hint(Machine *machine)
{
    Scanner ahead = machine->statement->operands;
    if (scanner_accept(&ahead, ",") && scanner_accept(&ahead, "%tprel_add")) {
        machine->statement->operands = ahead;
        scan_thread_offset(machine);
    }
}

static const Expr *scan_relocated_symbol(Machine *machine)
{
    Scanner *operands = &machine->statement->operands;
    scanner_expect(operands, "(");
    const Expr *address = machine_scan_symbol(machine);
    machine_assume_absolute(machine, address);
    scanner_expect(operands, ")");
    return address;
}

/* It depends on where the code lies, so it may be any twelve bits. */
const Expr *riscv_relative_low_part(Machine *machine, Label auipc)
{
    g_autofree char *name = g_strdup_printf("the distance at auipc %u", auipc);
    return address_low_part(machine_pseudo_symbol(machine, name), LOW_BITS, true);
}

static const Expr *scan_immediate(Machine *machine)
{
    Scanner *operands = &machine->statement->operands;
    if (scanner_accept(operands, "%lo"))
        return address_low_part(scan_relocated_symbol(machine), LOW_BITS, true);
    if (scanner_accept(operands, "%tprel_lo"))
        return address_low_part(scan_thread_offset(machine), LOW_BITS, true);
    if (scanner_accept(operands, "%pcrel_lo")) {
        scanner_expect(operands, "(");
        Label auipc = asm_expect_label(machine->statement);
        scanner_expect(operands, ")");
        return riscv_relative_low_part(machine, auipc);
    }
    return machine_constant(machine, (uint64_t)machine_scan_immediate(machine, -2048, 2047));
}

const Expr *riscv_read_immediate(Machine *machine)
{
    machine_next_operand(machine);
    return scan_immediate(machine);
}

const Expr *riscv_read_upper(Machine *machine)
{
    Scanner *operands = machine_next_operand(machine);
    if (scanner_accept(operands, "%hi"))
        return address_high_part(scan_relocated_symbol(machine), LOW_BITS, true);
    if (scanner_accept(operands, "%tprel_hi"))
        return address_high_part(scan_thread_offset(machine), LOW_BITS, true);
    uint64_t bits = (uint64_t)machine_scan_immediate(machine, 0, 0xfffff);
    return machine_constant(machine, (uint64_t)sign_extend(bits << LOW_BITS, 32));
}

const Expr *riscv_read_address(Machine *machine, bool allows_offset)
{
    Scanner *operands = machine_next_operand(machine);
    char next = scanner_peek(operands);
    if (allows_offset && !machine->litmus && (next == '.' || next == '_' || g_ascii_isalpha(next)))
        return machine_scan_symbol(machine);
    const Expr *offset = machine_constant(machine, 0);
    if (!scanner_sees(operands, "(")) {
        if (allows_offset)
            offset = scan_immediate(machine);
        else
            machine_scan_number(machine, 0, 0);
    }
    scanner_expect(operands, "(");
    machine_spell(machine, "(");
    const Expr *base = scan_gpr(machine);
    scanner_expect(operands, ")");
    machine_spell(machine, ")");
    return expr_binary(OP_ADD, base, offset);
}
