/* float.c: the scalar floating point of VFP, with the modes that AAPCS sets at a call: rounding to
 * nearest, and no flushing to zero.
 *
 * The register file is 64 words. Sn is the nth, Dn is the two from word 2n, and Qn the four from
 * 4n. */
#include "lang/arm/decoder.h"

#include "program/arithmetic.h"

#include <string.h>

enum { FLOAT_REGISTERS = 32 };

ArmRegister arm_float_word(Machine *machine, unsigned word)
{
    return (ArmRegister){machine_numbered_register(machine, "S", word, ARM_WORD), ARM_UNNUMBERED};
}

bool arm_float_named(const char *name, ArmFloat *reg)
{
    unsigned number = 0;
    if (asm_numbered_name(name, "s", FLOAT_REGISTERS, &number))
        *reg = (ArmFloat){number, 1};
    else if (asm_numbered_name(name, "d", FLOAT_REGISTERS, &number))
        *reg = (ArmFloat){2 * number, 2};
    else if (asm_numbered_name(name, "q", FLOAT_REGISTERS / 2, &number))
        *reg = (ArmFloat){4 * number, 4};
    else
        return false;
    return true;
}

static bool accept_float(Scanner *scanner, ArmFloat *reg)
{
    Scanner ahead = *scanner;
    const char *name = scanner_accept_name(&ahead);
    g_autofree char *lower = g_ascii_strdown(name ? name : "", -1);
    if (!arm_float_named(lower, reg))
        return false;
    *scanner = ahead;
    return true;
}

ArmFloat arm_scan_vector(ArmInsn *insn)
{
    ArmFloat reg = {0, 1};
    if (!accept_float(insn->operands, &reg))
        scanner_fail_expected(insn->operands, "an S, D or Q register");
    return reg;
}

ArmFloat arm_scan_float(ArmInsn *insn)
{
    ArmFloat reg = arm_scan_vector(insn);
    if (reg.words <= 2)
        return reg;
    asm_unsupported(insn->statement, "Fenceline does not model this use of vectors");
    return (ArmFloat){0, 1};
}

const Expr *arm_float_value(Machine *machine, ArmFloat reg)
{
    const Expr *low = arm_float_word(machine, reg.first).whole;
    return reg.words == 1 ? low : expr_concat(arm_float_word(machine, reg.first + 1).whole, low);
}

static void write_float(ArmInsn *insn, ArmFloat reg, const Expr *value)
{
    value = machine_snapshot(insn->machine, expr_resize(value, ARM_WORD * reg.words));
    for (unsigned i = 0; i < reg.words; i++)
        arm_write(insn, arm_float_word(insn->machine, reg.first + i),
                  expr_extract(value, ARM_WORD * i, ARM_WORD));
}

static ArmFloat read_float(ArmInsn *insn)
{
    arm_next_operand(insn);
    return arm_scan_float(insn);
}

/* With any other type than its own, a D register is a vector. */
static ArmFloat read_scalar(ArmInsn *insn)
{
    ArmFloat reg = read_float(insn);
    if (g_str_equal(insn->type, reg.words == 1 ? "f32" : "f64"))
        return reg;
    asm_unsupported(insn->statement, "Fenceline does not model vectors");
    return (ArmFloat){0, g_str_equal(insn->type, "f32") ? 1 : 2};
}

static const Expr *read_scalar_value(ArmInsn *insn)
{
    return arm_float_value(insn->machine, read_scalar(insn));
}

static const Expr *flip_sign(const Expr *value)
{
    return expr_with_constant(OP_XOR, value, UINT64_C(1) << (value->width - 1));
}

/* The product of a multiply-accumulate is rounded before it is added. */
void arm_lift_float_binary(ArmInsn *insn)
{
    if (insn->type[0] == 'i') {
        arm_lift_lanes(insn);
        return;
    }
    ArmFloat destination = read_scalar(insn);
    const Expr *left = read_scalar_value(insn);
    const Expr *result = expr_binary(insn->row->op, left, read_scalar_value(insn));
    if (arm_has(insn, ARM_ACCUMULATES))
        result = expr_binary(arm_has(insn, ARM_INVERTS) ? OP_FSUB : OP_FADD,
                             arm_float_value(insn->machine, destination), result);
    else if (arm_has(insn, ARM_INVERTS))
        result = flip_sign(result);
    write_float(insn, destination, result);
}

void arm_lift_float_sign(ArmInsn *insn)
{
    ArmFloat destination = read_scalar(insn);
    const Expr *value = read_scalar_value(insn);
    write_float(insn, destination,
                arm_has(insn, ARM_INVERTS)
                    ? flip_sign(value)
                    : expr_with_constant(OP_AND, value, width_mask(value->width - 1)));
}

void arm_lift_float_convert(ArmInsn *insn)
{
    ArmFloat destination = read_float(insn);
    ArmFloat source = read_float(insn);
    if (destination.words == source.words ||
        !g_str_equal(insn->type, source.words == 1 ? "f64.f32" : "f32.f64"))
        asm_unsupported(insn->statement, "only conversions between f32 and f64 are modelled");
    else
        write_float(insn, destination,
                    expr_float_convert(arm_float_value(insn->machine, source),
                                       ARM_WORD * destination.words));
}

static const Expr *scan_float_constant(ArmInsn *insn, unsigned width)
{
    const char *text = scanner_take_until(insn->operands, "");
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    bool is_float = g_str_equal(insn->type, width == ARM_WORD ? "f32" : "f64");
    /* GNU's assembler takes a whole number for the eight bits that encode a float. */
    if (*end || end == text || !is_float || !strchr(text, '.'))
        asm_unsupported(insn->statement, "this floating-point constant is not modelled");
    return thread_constant(insn->thread, width, float_to_bits(number, width));
}

/* Appends the words of one operand of a move: a general register, an S or D register, or a lane. */
static unsigned scan_words(ArmInsn *insn, ArmRegister *words)
{
    if (arm_sees_register(insn, *insn->operands)) {
        words[0] = arm_scan_register(insn);
        return 1;
    }
    ArmFloat reg = arm_scan_float(insn);
    if (reg.words == 2 && g_str_equal(insn->type, "32") && scanner_accept(insn->operands, "[")) {
        reg = (ArmFloat){reg.first + (unsigned)machine_scan_number(insn->machine, 0, 1), 1};
        scanner_expect(insn->operands, "]");
    }
    for (unsigned i = 0; i < reg.words; i++)
        words[i] = arm_float_word(insn->machine, reg.first + i);
    return reg.words;
}

/* Whatever the form, the second half of the words that it names goes to the first half. */
void arm_lift_float_move(ArmInsn *insn)
{
    enum { MAX_WORDS = 4 };
    if (insn->type[0] == 'i' || g_ascii_tolower(scanner_peek(insn->operands)) == 'q') {
        arm_lift_vector_move(insn);
        return;
    }
    ArmRegister words[MAX_WORDS + 1];
    const Expr *values[MAX_WORDS];
    unsigned count = scan_words(insn, words);
    const Expr *constant = NULL;
    while (!constant && count < MAX_WORDS && scanner_accept(insn->operands, ",")) {
        if (count <= 2 && scanner_accept(insn->operands, "#"))
            constant = scan_float_constant(insn, ARM_WORD * count);
        else
            count += scan_words(insn, words + count);
    }
    if (!constant && count % 2) {
        asm_unknown_instruction(insn->statement);
        return;
    }
    unsigned written = constant ? count : count / 2;
    if (written == 2 && words[0].whole == words[1].whole)
        arm_unpredictable(insn, "one register for both halves of a result");
    for (unsigned i = 0; i < written; i++)
        values[i] = constant ? expr_extract(constant, ARM_WORD * i, ARM_WORD)
                             : machine_snapshot(insn->machine, arm_value(insn, words[written + i]));
    for (unsigned i = 0; i < written; i++)
        arm_write(insn, words[i], values[i]);
}

A64Flags arm_float_flags(Machine *machine)
{
    return (A64Flags){
        machine_register(machine, "FPSCR N", 1), machine_register(machine, "FPSCR Z", 1),
        machine_register(machine, "FPSCR C", 1), machine_register(machine, "FPSCR V", 1)};
}

void arm_lift_float_compare(ArmInsn *insn)
{
    const Expr *left = read_scalar_value(insn);
    Scanner ahead = *insn->operands;
    const Expr *right = expr_constant_like(left, 0);
    if (scanner_accept(&ahead, ",") && scanner_sees(&ahead, "#"))
        arm_read_immediate(insn, 0, 0);
    else
        right = read_scalar_value(insn);
    const Expr *less = expr_binary(OP_FLT, left, right);
    const Expr *is_unordered = expr_binary(OP_OR, expr_is_nan(left), expr_is_nan(right));
    arm_set_flags_in(
        insn, arm_float_flags(insn->machine),
        (A64Flags){less, expr_binary(OP_FEQ, left, right), expr_not(less), is_unordered});
}

void arm_lift_read_float_flags(ArmInsn *insn)
{
    if (!arm_accept_word(insn->operands, "APSR_nzcv") || !scanner_accept(insn->operands, ",") ||
        !arm_accept_word(insn->operands, "fpscr"))
        asm_unsupported(insn->statement, "Fenceline models only the flags of FPSCR");
    arm_set_flags(insn, arm_float_flags(insn->machine));
}
