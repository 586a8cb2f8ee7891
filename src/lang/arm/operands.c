/* operands.c: general registers, immediates and shifts. */
#include "lang/arm/decoder.h"

#include "program/bits.h"

typedef struct {
    const char *name;
    Operator op;
} Shift;

static const Shift shifts[] = {
    {"lsl", OP_SHL}, {"asl", OP_SHL}, {"lsr", OP_LSHR}, {"asr", OP_ASHR}, {"ror", OP_OR}};

bool arm_register_number(const char *name, unsigned *number)
{
    static const char *const aliases[] = {"sb", "sl", "fp", "ip", "sp", "lr", "pc"};
    for (unsigned i = 0; i < G_N_ELEMENTS(aliases); i++) {
        if (g_str_equal(name, aliases[i])) {
            *number = ARM_PC + 1 - (unsigned)G_N_ELEMENTS(aliases) + i;
            return true;
        }
    }
    return asm_numbered_name(name, "r", ARM_PC + 1, number);
}

ArmRegister arm_register(Machine *machine, unsigned number)
{
    const Expr *whole = number == ARM_PC   ? NULL
                        : number == ARM_LR ? machine_register(machine, "LR", ARM_WORD)
                        : number == ARM_SP
                            ? machine_register(machine, "SP", ARM_WORD)
                            : machine_numbered_register(machine, "R", number, ARM_WORD);
    return (ArmRegister){whole, number};
}

static bool accept_register_number(Scanner *scanner, unsigned *number)
{
    Scanner ahead = *scanner;
    const char *name = scanner_accept_name(&ahead);
    g_autofree char *lower = g_ascii_strdown(name ? name : "", -1);
    if (!arm_register_number(lower, number))
        return false;
    *scanner = ahead;
    return true;
}

bool arm_sees_register(const ArmInsn *insn, Scanner ahead)
{
    unsigned number = 0;
    return accept_register_number(&ahead, &number) ||
           (insn->machine->litmus && scanner_sees(&ahead, "%"));
}

ArmRegister arm_scan_register(ArmInsn *insn)
{
    const Expr *symbolic = machine_accept_symbolic_register(insn->machine);
    if (symbolic)
        return (ArmRegister){symbolic, ARM_UNNUMBERED};
    unsigned number = 0;
    if (!accept_register_number(insn->operands, &number))
        scanner_fail_expected(insn->operands, "a register, R0 to R15");
    return arm_register(insn->machine, number);
}

/* machine_next_operand would spell the comma. */
Scanner *arm_next_operand(ArmInsn *insn)
{
    if (insn->operands_read++)
        scanner_expect(insn->operands, ",");
    return insn->operands;
}

ArmRegister arm_read_register(ArmInsn *insn)
{
    arm_next_operand(insn);
    return arm_scan_register(insn);
}

const Expr *arm_word(const ArmInsn *insn, uint64_t value)
{
    return thread_constant(insn->thread, ARM_WORD, value);
}

const Expr *arm_value(const ArmInsn *insn, ArmRegister reg)
{
    if (reg.whole)
        return expr_resize(reg.whole, ARM_WORD);
    asm_unsupported(insn->statement, "this use of the PC is not modelled");
    return arm_word(insn, 0);
}

const Expr *arm_read_value(ArmInsn *insn)
{
    return arm_value(insn, arm_read_register(insn));
}

void arm_assign(const ArmInsn *insn, const Expr *target, const Expr *value)
{
    value = expr_resize(value, target->width);
    if (insn->holds && !insn->skip)
        value = expr_pick(insn->holds, value, target);
    machine_assign(insn->machine, target, value);
}

void arm_write(ArmInsn *insn, ArmRegister reg, const Expr *value)
{
    if (reg.whole)
        arm_assign(insn, reg.whole, value);
    else
        arm_jump_to(insn, value);
}

uint64_t arm_scan_immediate(ArmInsn *insn, int64_t least, int64_t most)
{
    scanner_accept(insn->operands, "#");
    return (uint64_t)machine_scan_number(insn->machine, least, most);
}

unsigned arm_read_immediate(ArmInsn *insn, unsigned least, unsigned most)
{
    arm_next_operand(insn);
    return (unsigned)arm_scan_immediate(insn, least, most);
}

bool arm_accept_word(Scanner *scanner, const char *word)
{
    Scanner ahead = *scanner;
    const char *name = scanner_accept_name(&ahead);
    if (!name || g_ascii_strcasecmp(name, word) != 0)
        return false;
    *scanner = ahead;
    return true;
}

static unsigned read_coprocessor_register(ArmInsn *insn)
{
    g_autofree char *name =
        g_ascii_strdown(scanner_expect_name(arm_next_operand(insn), "a register"), -1);
    unsigned number = 0;
    if (!asm_numbered_name(name, "c", 16, &number))
        scanner_fail_expected(insn->operands, "a register, C0 to C15");
    return number;
}

ArmSystemRegister arm_read_system_register(ArmInsn *insn, ArmRegister *general)
{
    if (!arm_accept_word(arm_next_operand(insn), "p15") || arm_read_immediate(insn, 0, 7) != 0)
        asm_unsupported(insn->statement, "Fenceline does not model this system register");
    *general = arm_read_register(insn);
    ArmSystemRegister reg = {read_coprocessor_register(insn)};
    reg.secondary = read_coprocessor_register(insn);
    reg.opcode = arm_read_immediate(insn, 0, 7);
    return reg;
}

/* The carry is found by shifting the value within twice its width. */
static ArmShifted shift(Operator op, const Expr *value, const Expr *amount)
{
    if (op == OP_OR) {
        const Expr *rotated =
            expr_rotate_left(value, expr_binary(OP_SUB, expr_constant_like(amount, 0), amount));
        return (ArmShifted){rotated, expr_extract(rotated, ARM_WORD - 1, 1)};
    }
    const Expr *wide = op == OP_SHL ? expr_resize(value, 2 * ARM_WORD)
                                    : expr_concat(value, expr_constant_like(value, 0));
    wide = expr_binary(op, wide, expr_resize(amount, wide->width));
    return (ArmShifted){expr_binary(op, value, amount),
                        expr_extract(wide, op == OP_SHL ? ARM_WORD : ARM_WORD - 1, 1)};
}

ArmShifted arm_scan_shift_amount(ArmInsn *insn, Operator op, const Expr *value)
{
    if (!arm_sees_register(insn, *insn->operands)) {
        uint64_t amount = arm_scan_immediate(insn, 0, ARM_WORD - (op == OP_SHL || op == OP_OR));
        return amount ? shift(op, value, arm_word(insn, amount)) : (ArmShifted){value};
    }
    const Expr *amount =
        expr_with_constant(OP_AND, arm_value(insn, arm_scan_register(insn)), UINT8_MAX);
    ArmShifted shifted = shift(op, value, amount);
    shifted.carry =
        expr_select(expr_is_zero(amount), a64_flags(insn->machine).carry, shifted.carry);
    return shifted;
}

ArmShifted arm_rotate_with_carry(const ArmInsn *insn, const Expr *value)
{
    return (ArmShifted){
        expr_concat(a64_flags(insn->machine).carry, expr_extract(value, 1, ARM_WORD - 1)),
        expr_resize(value, 1)};
}

/* Whether a number above a byte changes the carry depends on the encoding that the assembler finds
 * for it, unless its rotation is written out. A litmus test has the Arm instruction set's. */
static ArmShifted scan_constant(ArmInsn *insn)
{
    const Expr *value = arm_word(insn, arm_scan_immediate(insn, INT32_MIN, UINT32_MAX));
    if (value->value <= UINT8_MAX && scanner_accept(insn->operands, ","))
        return arm_scan_shift_amount(insn, OP_OR, value);
    if (value->value <= UINT8_MAX || !insn->sets_flags)
        return (ArmShifted){value};
    return (ArmShifted){value, insn->machine->call ? machine_undefined(insn->machine, 1)
                                                   : expr_extract(value, ARM_WORD - 1, 1)};
}

ArmShifted arm_scan_flexible(ArmInsn *insn)
{
    if (!arm_sees_register(insn, *insn->operands))
        return scan_constant(insn);
    const Expr *value = arm_value_or_pc(insn, arm_scan_register(insn));
    if (!scanner_accept(insn->operands, ","))
        return (ArmShifted){value};
    for (size_t i = 0; i < G_N_ELEMENTS(shifts); i++)
        if (arm_accept_word(insn->operands, shifts[i].name))
            return arm_scan_shift_amount(insn, shifts[i].op, value);
    if (!arm_accept_word(insn->operands, "rrx"))
        scanner_fail_expected(insn->operands, "a shift");
    return arm_rotate_with_carry(insn, value);
}

ArmRegister arm_read_first_source(ArmInsn *insn, ArmRegister destination)
{
    Scanner ahead = *insn->operands;
    scanner_accept(&ahead, ",");
    if (!arm_sees_register(insn, ahead))
        return destination;
    scanner_accept(&ahead, "%");
    scanner_accept_name(&ahead);
    bool names_both = scanner_accept(&ahead, ",") &&
                      (arm_sees_register(insn, ahead) || !scanner_accept_name(&ahead));
    return names_both ? arm_read_register(insn) : destination;
}
