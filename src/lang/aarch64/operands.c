/* The letters of A64Row.operands:
 *
 *   r  a general register, of the one width that all the instruction's r have
 *   w  a W register                      x  an X register
 *   f  a floating-point register, of the instruction's width
 *   a  any register, of any width        p  two of r, as one value
 *   o  an immediate, or a register that may be shifted or extended
 *   u  an immediate or a register, alone
 *   v  the source of a move: any register or an immediate
 *   i  an immediate                      c  a condition
 *   m  an address                        b  an address that is a base register alone
 *   l  a label
 *
 * These read nothing, and let an alias share the lifter of the instruction that it stands for:
 *
 *   0  the zero register                 =  the operand before it, again
 *
 * A "*" leaves the operands to the lifter. */
#include "lang/aarch64/decoder.h"

#include "program/arithmetic.h"
#include "program/bits.h"
#include "syntax/value.h"

#include <string.h>

enum { GENERAL_REGISTERS = 31, FLOAT_REGISTERS = 32 };

const Expr *a64_general_register(Machine *machine, unsigned number)
{
    return machine_numbered_register(machine, "X", number, 64);
}

const Expr *a64_float_register(Machine *machine, unsigned number)
{
    return machine_numbered_register(machine, "V", number, 64);
}

A64Register a64_vector_register(Machine *machine, unsigned number, unsigned width)
{
    return (A64Register){a64_float_register(machine, number), width, true,
                         machine_numbered_register(machine, A64_UPPER_PREFIX, number, 64)};
}

bool a64_register_named(Machine *machine, const char *name, A64Register *reg)
{
    static const struct {
        const char *prefix;
        unsigned width;
        bool is_float;
    } banks[] = {{"w", 32, false}, {"x", 64, false}, {"b", 8, true},  {"h", 16, true},
                 {"s", 32, true},  {"d", 64, true},  {"q", 128, true}};
    unsigned number;
    for (size_t i = 0; i < G_N_ELEMENTS(banks); i++) {
        bool is_float = banks[i].is_float;
        if (!asm_numbered_name(name, banks[i].prefix,
                               is_float ? FLOAT_REGISTERS : GENERAL_REGISTERS, &number))
            continue;
        *reg = is_float ? a64_vector_register(machine, number, banks[i].width)
                        : (A64Register){a64_general_register(machine, number), banks[i].width};
        return true;
    }
    *reg = (A64Register){.width = name[0] == 'w' ? 32 : 64};
    if (g_str_equal(name, "sp") || g_str_equal(name, "wsp"))
        reg->whole = machine_register(machine, "SP", 64);
    else if (g_str_equal(name, "lr") || g_str_equal(name, "fp"))
        reg->whole = a64_general_register(machine, A64_LINK_REGISTER - (name[0] == 'f'));
    return reg->whole || g_str_equal(name, "wzr") || g_str_equal(name, "xzr");
}

const Expr *a64_register_value(const Thread *thread, A64Register reg)
{
    if (reg.upper && reg.width > 64)
        return expr_concat(reg.upper, reg.whole);
    return reg.whole ? expr_resize(reg.whole, reg.width) : thread_constant(thread, reg.width, 0);
}

void a64_write(const A64Insn *insn, A64Register reg, const Expr *value)
{
    value = expr_resize(value, reg.width);
    if (reg.width > 64)
        value = machine_snapshot(insn->machine, value);
    if (reg.whole)
        machine_assign(insn->machine, reg.whole, expr_resize(value, 64));
    if (reg.upper)
        machine_assign(insn->machine, reg.upper,
                       reg.width > 64 ? expr_extract(value, 64, 64)
                                      : thread_constant(insn->thread, 64, 0));
}

void a64_write_operand(const A64Insn *insn, const A64Operand *operand, const Expr *value)
{
    unsigned half = operand->second.width;
    if (half)
        value = machine_snapshot(insn->machine, value);
    a64_write(insn, operand->reg, value);
    if (half)
        a64_write(insn, operand->second, expr_extract(value, half, half));
}

static char *expect_lower_name(Scanner *scanner, const char *what)
{
    return g_ascii_strdown(scanner_expect_name(scanner, what), -1);
}

static bool is_vector_register(const char *name)
{
    return name[0] && strchr("vqzp", name[0]) && g_ascii_isdigit(name[1]);
}

/* herd's symbolic registers are "%x", "X%x" and "W%x". */
static A64Register read_register(A64Insn *insn)
{
    Scanner *scanner = &insn->statement->operands;
    Position position = scanner_position(scanner);
    g_autofree char *name =
        scanner_peek(scanner) == '%' ? g_strdup("x") : expect_lower_name(scanner, "a register");
    A64Register reg = {.width = name[0] == 'w' ? 32 : 64};
    if ((g_str_equal(name, "w") || g_str_equal(name, "x")) && scanner_accept(scanner, "%")) {
        g_autofree char *symbolic = g_strconcat("%", scanner_expect_name(scanner, "a name"), NULL);
        reg.whole = thread_register(insn->thread, symbolic, 64);
    } else if (is_vector_register(name) && (name[0] != 'q' || !insn->machine->call)) {
        scanner_fail_at(scanner, ERROR_UNSUPPORTED, position, "vectors are out of scope");
    } else if (!a64_register_named(insn->machine, name, &reg)) {
        scanner_fail_at(scanner, ERROR_INPUT, position, "'%s' is not an AArch64 register", name);
    }
    return reg;
}

/* After a failure the operand still has the width asked for, so expressions can be built on it. */
static A64Operand register_operand(A64Insn *insn, char letter)
{
    Scanner *scanner = &insn->statement->operands;
    Position position = scanner_position(scanner);
    A64Register reg = read_register(insn);
    if (letter != 'a') {
        bool is_sized = letter == 'w' || letter == 'x';
        if (!is_sized && !insn->width)
            insn->width = CLAMP(reg.width, letter == 'f' ? 16 : 32, 64);
        unsigned width = is_sized ? (letter == 'w' ? 32 : 64) : insn->width;
        if (reg.width != width || reg.is_float != (letter == 'f'))
            scanner_fail_at(scanner, ERROR_INPUT, position, "expected a %u-bit %s register", width,
                            letter == 'f' ? "floating-point" : "general");
        reg.width = width;
    }
    return (A64Operand){reg, a64_register_value(insn->thread, reg)};
}

static A64Operand pair_operand(A64Insn *insn)
{
    A64Operand pair = register_operand(insn, 'r');
    scanner_expect(&insn->statement->operands, ",");
    A64Operand second = register_operand(insn, 'r');
    pair.second = second.reg;
    pair.value = expr_concat(second.value, pair.value);
    return pair;
}

static bool sees_immediate(const A64Insn *insn)
{
    char next = scanner_peek(&insn->statement->operands);
    return next == '#' || next == '-' || g_ascii_isdigit(next) || a64_sees_relocation(insn);
}

static A64Operand immediate_operand(A64Insn *insn, unsigned width)
{
    Scanner *scanner = &insn->statement->operands;
    A64Operand operand = {0};
    scanner_accept(scanner, "#");
    if (a64_sees_relocation(insn)) {
        operand.value = expr_resize(a64_scan_relocation(insn), width);
        return operand;
    }
    operand.number = scanner_expect_integer(scanner, "an immediate");
    operand.value = thread_constant(insn->thread, width, operand.number);
    return operand;
}

/* Applies what follows a comma, as in "lsl #3" or "sxtw", and gives the operand `width`. */
static void read_modifier(A64Insn *insn, A64Operand *operand, unsigned width)
{
    static const struct Modifier {
        const char *name;
        Operator shift;
        unsigned extends_from;
        bool is_signed;
    } modifiers[] = {
        {"lsl", OP_SHL},
        {"lsr", OP_LSHR},
        {"asr", OP_ASHR},
        {"ror", OP_CONSTANT},
        {"uxtb", OP_SHL, 8},
        {"uxth", OP_SHL, 16},
        {"uxtw", OP_SHL, 32},
        {"uxtx", OP_SHL, 64},
        {"sxtb", OP_SHL, 8, true},
        {"sxth", OP_SHL, 16, true},
        {"sxtw", OP_SHL, 32, true},
        {"sxtx", OP_SHL, 64, true},
    };
    Scanner *scanner = &insn->statement->operands;
    Position position = scanner_position(scanner);
    g_autofree char *name = expect_lower_name(scanner, "a shift or an extension");
    const struct Modifier *modifier = ASM_FIND_ROW(modifiers, name);
    const Expr *value = operand->value;
    operand->value = expr_resize(value, width);
    if (!modifier) {
        scanner_fail_at(scanner, ERROR_INPUT, position, "'%s' is no shift or extension", name);
        return;
    }
    if (modifier->extends_from) {
        value = expr_resize(value, modifier->extends_from);
        value = modifier->is_signed ? expr_resize_signed(value, width) : expr_resize(value, width);
    }
    uint64_t amount =
        !modifier->extends_from || sees_immediate(insn) ? immediate_operand(insn, 64).number : 0;
    if (amount >= width) {
        scanner_fail_at(scanner, ERROR_INPUT, position, "the shift must be below %u", width);
        return;
    }
    value = expr_resize(value, width);
    operand->shift = (unsigned)amount;
    if (amount > 0 && modifier->shift == OP_CONSTANT)
        value = expr_rotate_left(value, expr_constant_like(value, width - amount));
    else if (amount > 0)
        value = expr_with_constant(modifier->shift, value, amount);
    operand->value = value;
}

static A64Operand flexible_operand(A64Insn *insn, unsigned width)
{
    Scanner *scanner = &insn->statement->operands;
    Position position = scanner_position(scanner);
    A64Operand operand =
        sees_immediate(insn) ? immediate_operand(insn, width) : register_operand(insn, 'a');
    if (scanner_accept(scanner, ","))
        read_modifier(insn, &operand, width);
    if (operand.value->width != width || operand.reg.is_float)
        scanner_fail_at(scanner, ERROR_INPUT, position,
                        "expected a %u-bit general register, or an extension such as SXTW", width);
    operand.value = expr_resize(operand.value, width);
    return operand;
}

/* The immediate of FMOV or FCMP is a decimal fraction. */
static A64Operand move_source(A64Insn *insn)
{
    Scanner *scanner = &insn->statement->operands;
    unsigned width = insn->operands[0].reg.width;
    if (!sees_immediate(insn))
        return register_operand(insn, 'a');
    if (insn->row->mnemonic[0] != 'f' || width < 16 || width > 64)
        return flexible_operand(insn, width);
    Literal literal = {0};
    scanner_accept(scanner, "#");
    if (!literal_accept(scanner, &literal))
        scanner_fail_expected(scanner, "a number");
    uint64_t bits = float_to_bits(literal_as_double(&literal), width);
    return (A64Operand){.value = thread_constant(insn->thread, width, bits)};
}

/* Operating systems have the processor check SP whenever it is the base of an address. */
static void check_stack_alignment(const A64Insn *insn, const Expr *base)
{
    Machine *machine = insn->machine;
    if (machine->stack && base == thread_find_register(insn->thread, machine->stack_pointer))
        call_fault(machine->call, insn->position,
                   machine_stack_is_misaligned(machine, base, machine->abi->stack_alignment),
                   "SP is the base of this address and is not aligned to 16 bytes, so it traps");
}

static A64Operand address_operand(A64Insn *insn, bool is_base_alone)
{
    Scanner *scanner = &insn->statement->operands;
    Position position = scanner_position(scanner);
    scanner_expect(scanner, "[");
    A64Operand address = register_operand(insn, 'x');
    check_stack_alignment(insn, address.reg.whole);
    if (scanner_accept(scanner, ",")) {
        A64Operand offset = flexible_operand(insn, 64);
        if (is_base_alone && (offset.value->op != OP_CONSTANT || offset.value->value != 0))
            scanner_fail_at(scanner, ERROR_INPUT, position, "this instruction takes no offset");
        address.value = expr_binary(OP_ADD, address.value, offset.value);
    }
    scanner_expect(scanner, "]");
    if (!is_base_alone && scanner_accept(scanner, "!"))
        address.written_back = address.value;
    else if (!is_base_alone && scanner_accept(scanner, ","))
        address.written_back = expr_binary(OP_ADD, address.value, flexible_operand(insn, 64).value);
    return address;
}

static A64Operand condition_operand(A64Insn *insn)
{
    Scanner *scanner = &insn->statement->operands;
    Position position = scanner_position(scanner);
    g_autofree char *name = expect_lower_name(scanner, "a condition");
    const Expr *holds = a64_condition(a64_flags(insn->machine), name);
    if (!holds)
        scanner_fail_at(scanner, ERROR_INPUT, position, "'%s' is not a condition", name);
    return (A64Operand){.value = holds};
}

A64Operand a64_read_operand(A64Insn *insn, char letter)
{
    switch (letter) {
    case 'o':
        return flexible_operand(insn, insn->width);
    case 'u':
        return sees_immediate(insn) ? immediate_operand(insn, insn->width)
                                    : register_operand(insn, 'r');
    case 'p':
        return pair_operand(insn);
    case 'v':
        return move_source(insn);
    case 'i':
        return immediate_operand(insn, insn->width ? insn->width : 64);
    case 'c':
        return condition_operand(insn);
    case 'm':
    case 'b':
        return address_operand(insn, letter == 'b');
    case 'l':
        return (A64Operand){.label = machine_read_label(insn->machine)};
    default:
        return register_operand(insn, letter);
    }
}

void a64_read_operands(A64Insn *insn)
{
    const char *letters = insn->row->operands;
    bool needs_comma = false;
    for (unsigned i = 0; letters[i] && letters[i] != '*'; i++) {
        if (letters[i] == '=')
            insn->operands[i] = insn->operands[i - 1];
        if (letters[i] == '=' || letters[i] == '0')
            continue;
        if (needs_comma)
            scanner_expect(&insn->statement->operands, ",");
        insn->operands[i] = a64_read_operand(insn, letters[i]);
        needs_comma = true;
    }
    for (unsigned i = 0; letters[i]; i++) {
        A64Register zero = {.width = insn->width};
        if (letters[i] == '0')
            insn->operands[i] = (A64Operand){zero, a64_register_value(insn->thread, zero)};
    }
}
