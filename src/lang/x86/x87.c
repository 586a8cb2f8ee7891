/* The x87 stack, through which 32-bit code moves eight bytes at once and returns floats.
 *
 * A register has 80 bits, and holds any integer, float or double exactly. So it is kept here as the
 * bits that were loaded, and their format. A use that needs more than that is not modelled. */
#include "lang/x86/decoder.h"

#include "program/arithmetic.h"

/* The bits of a format, which is 0 for an empty register. */
enum {
    INTEGER = 1 << 0,
    SINGLE = 1 << 1,
    DOUBLE = 1 << 2,
    /* It is the result of arithmetic, and the register holds it more precisely than the bits. */
    ROUNDED = 1 << 3,
    FORMAT_BITS = 8,
};

typedef struct {
    const Expr *format;
    /* 64 of them. */
    const Expr *bits;
} Real;

/* The stack is empty on entry, so these start at zero. */
static Real st(Machine *machine, unsigned depth)
{
    g_autofree char *format = g_strdup_printf("st%u format", depth);
    g_autofree char *bits = g_strdup_printf("st%u", depth);
    return (Real){thread_register(machine->thread, format, FORMAT_BITS),
                  thread_register(machine->thread, bits, 64)};
}

static void assign(Machine *machine, unsigned depth, Real value)
{
    machine_assign(machine, st(machine, depth).format, value.format);
    machine_assign(machine, st(machine, depth).bits, value.bits);
}

static Real real_of(const Expr *value, unsigned format)
{
    return (Real){expr_constant(value->arena, FORMAT_BITS, format), expr_resize(value, 64)};
}

static Real float_of(const Expr *value)
{
    return real_of(value, value->width == 32 ? SINGLE : DOUBLE);
}

static const Expr *has(Real value, unsigned format)
{
    return expr_with_constant(OP_EQ, expr_with_constant(OP_AND, value.format, format), format);
}

static Real choose(const Expr *condition, Real if_true, Real if_false)
{
    return (Real){expr_select(condition, if_true.format, if_false.format),
                  expr_select(condition, if_true.bits, if_false.bits)};
}

static Real copy_of(Machine *machine, Real value)
{
    return (Real){machine_snapshot(machine, value.format), machine_snapshot(machine, value.bits)};
}

static Real read_register(Machine *machine, unsigned depth)
{
    Real value = st(machine, depth);
    x86_fault_if(machine, expr_is_zero(value.format), "an empty x87 register is read");
    return copy_of(machine, value);
}

static void push(Machine *machine, Real value)
{
    x86_fault_if(machine, expr_is_nonzero(st(machine, X86_X87_COUNT - 1).format),
                 "the x87 stack overflows");
    for (unsigned depth = X86_X87_COUNT - 1; depth > 0; depth--)
        assign(machine, depth, st(machine, depth - 1));
    assign(machine, 0, value);
}

static void pop(Machine *machine)
{
    for (unsigned depth = 1; depth < X86_X87_COUNT; depth++)
        assign(machine, depth - 1, st(machine, depth));
    assign(machine, X86_X87_COUNT - 1, real_of(machine_constant(machine, 0), 0));
}

static void pop_if_told(const X86Insn *insn)
{
    if (x86_has_trait(insn, X86_POPS))
        pop(insn->machine);
}

static const Expr *as_float(Machine *machine, Real value, unsigned width)
{
    x86_unsupported_if(machine, has(value, INTEGER),
                       "the x87's conversion of an integer to a float is not modelled");
    return expr_select(has(value, SINGLE), expr_float_convert(expr_resize(value.bits, 32), width),
                       expr_float_convert(value.bits, width));
}

/* The register's 64 bits of precision are more than twice a float's, so rounding a result to a
 * float from there gives what one rounding would. Any other use sees the further bits. */
static void refuse_excess_precision(Machine *machine, Real value)
{
    x86_unsupported_if(machine, has(value, SINGLE | ROUNDED),
                       "the x87 keeps this float with excess precision, which is not modelled");
}

/* Loading a signalling NaN makes it quiet. Only a store shows that, so it is done there. */
static const Expr *quieted(const Expr *value)
{
    unsigned fraction = value->width == 32 ? 23 : 52;
    Bits magnitude = width_mask(value->width - 1);
    const Expr *is_nan =
        expr_binary(OP_ULT, expr_constant_like(value, magnitude & ~width_mask(fraction)),
                    expr_with_constant(OP_AND, value, magnitude));
    return expr_select(is_nan, expr_with_constant(OP_OR, value, sign_bit_of(fraction)), value);
}

void x87_push_float(Machine *machine, const Expr *value)
{
    push(machine, float_of(value));
}

const Expr *x87_pop_float(Machine *machine, unsigned width)
{
    Real value = read_register(machine, 0);
    if (width > 32)
        refuse_excess_precision(machine, value);
    pop(machine);
    return as_float(machine, value, width);
}

void x87_require_empty(Machine *machine, Position position)
{
    call_fault(machine->call, position, expr_is_nonzero(st(machine, 0).format),
               "the x87 stack holds more than the ABI allows here");
}

static bool is_quadword(const X86Insn *insn)
{
    if (x86_has_trait(insn, X86_QUADWORD) ? insn->width != 64 : insn->width < 32)
        asm_unsupported(insn->machine->statement, "this size of x87 operand is not modelled");
    return x86_has_trait(insn, X86_QUADWORD);
}

static Real read_operand(const X86Insn *insn, const X86Operand *operand)
{
    if (operand->kind == X86_X87)
        return read_register(insn->machine, operand->number);
    const Expr *loaded = x86_read(insn, operand, insn->width);
    return is_quadword(insn) ? real_of(loaded, INTEGER) : float_of(loaded);
}

void x87_lift_load(X86Insn *insn)
{
    push(insn->machine, read_operand(insn, &insn->operands[0]));
}

void x87_lift_load_constant(X86Insn *insn)
{
    double number = g_str_has_suffix(insn->row->mnemonic, "1");
    x87_push_float(insn->machine, thread_constant(insn->thread, 32, float_to_bits(number, 32)));
}

static const Expr *as_stored(const X86Insn *insn, Real value)
{
    Machine *machine = insn->machine;
    if (is_quadword(insn)) {
        x86_unsupported_if(machine, expr_not(has(value, INTEGER)),
                           "the x87's conversion of a float to an integer is not modelled");
        return value.bits;
    }
    if (insn->width > 32)
        refuse_excess_precision(machine, value);
    const Expr *bits = as_float(machine, value, MAX(insn->width, 32));
    return expr_select(has(value, ROUNDED), bits, quieted(bits));
}

void x87_lift_store(X86Insn *insn)
{
    const X86Operand *destination = &insn->operands[0];
    Real value = read_register(insn->machine, 0);
    if (destination->kind == X86_X87)
        assign(insn->machine, destination->number, value);
    else
        x86_write(insn, destination, as_stored(insn, value));
    pop_if_told(insn);
}

/* The operand that is not the top of the stack. With none, it is the register below. */
static X86Operand other_operand(const X86Insn *insn)
{
    if (insn->operand_count == 0)
        return (X86Operand){X86_X87, .number = 1};
    return insn->operands[insn->operand_count == 2 && insn->operands[0].number == 0];
}

void x87_lift_exchange(X86Insn *insn)
{
    unsigned depth = other_operand(insn).number;
    Real top = read_register(insn->machine, 0);
    assign(insn->machine, 0, read_register(insn->machine, depth));
    assign(insn->machine, depth, top);
}

/* With its precision set to 64 bits, the x87 rounds a double twice, which now and then changes the
 * last bit. */
static const Expr *double_result(Machine *machine, const Expr *rounded_once)
{
    if (!machine->call)
        return rounded_once;
    machine->call->assumption = "the verdict rests on the x87 rounding to the precision of a "
                                "double, which is not the default on Linux";
    return machine->call->is_strict ? machine_undefined(machine, 64) : rounded_once;
}

/* Without its "r", an instruction takes the source from the destination in Intel's syntax, but
 * always the other operand from the top of the stack in AT&T's. */
void x87_lift_arithmetic(X86Insn *insn)
{
    Machine *machine = insn->machine;
    X86Operand other = other_operand(insn);
    if (insn->operand_count == 0 && !x86_has_trait(insn, X86_POPS))
        asm_unsupported(machine->statement, "this instruction needs its operands");
    bool writes_other =
        x86_has_trait(insn, X86_POPS) || (insn->operand_count == 2 && insn->operands[0].number);
    bool is_other_first = x86_has_trait(insn, X86_INVERTS) != (insn->is_intel && writes_other);
    Real values[2];
    values[is_other_first] = read_register(machine, 0);
    values[!is_other_first] = read_operand(insn, &other);
    const Expr *singles[2];
    const Expr *doubles[2];
    for (unsigned i = 0; i < 2; i++) {
        refuse_excess_precision(machine, values[i]);
        singles[i] = expr_resize(values[i].bits, 32);
        doubles[i] = as_float(machine, values[i], 64);
    }
    Operator op = insn->row->op;
    assign(machine, writes_other ? other.number : 0,
           choose(expr_binary(OP_AND, has(values[0], SINGLE), has(values[1], SINGLE)),
                  real_of(expr_binary(op, singles[0], singles[1]), SINGLE | ROUNDED),
                  real_of(double_result(machine, expr_binary(op, doubles[0], doubles[1])),
                          DOUBLE | ROUNDED)));
    pop_if_told(insn);
}

/* FCHS and FABS. */
void x87_lift_change_sign(X86Insn *insn)
{
    Real value = read_register(insn->machine, 0);
    x86_unsupported_if(insn->machine, has(value, INTEGER),
                       "the x87's arithmetic on an integer is not modelled");
    const Expr *sign =
        expr_select(has(value, SINGLE), expr_constant_like(value.bits, sign_bit_of(32)),
                    expr_constant_like(value.bits, sign_bit_of(64)));
    Operator op = insn->row->op;
    value.bits = expr_binary(op, value.bits, op == OP_AND ? expr_not(sign) : sign);
    assign(insn->machine, 0, value);
}

void x87_lift_conditional_move(X86Insn *insn)
{
    Real other = read_register(insn->machine, other_operand(insn).number);
    assign(insn->machine, 0, choose(insn->condition, other, read_register(insn->machine, 0)));
}

/* C0, C2 and C3, where SAHF finds the carry, parity and zero flags. */
static const Expr *condition_codes(Machine *machine)
{
    return machine_register(machine, "x87 condition codes", 8);
}

enum { CARRY_BIT = 0, PARITY_BIT = 2, ZERO_BIT = 6, SIGN_BIT = 7 };

/* With X86_DISCARDS it sets the processor's flags, and otherwise the x87's own. */
void x87_lift_compare(X86Insn *insn)
{
    Machine *machine = insn->machine;
    X86Operand operand = other_operand(insn);
    Real values[] = {read_register(machine, 0), read_operand(insn, &operand)};
    refuse_excess_precision(machine, values[0]);
    refuse_excess_precision(machine, values[1]);
    const Expr *are_singles = expr_binary(OP_AND, has(values[0], SINGLE), has(values[1], SINGLE));
    X86Flags singles =
        x86_float_flags(expr_resize(values[0].bits, 32), expr_resize(values[1].bits, 32));
    const Expr *top = as_float(machine, values[0], 64);
    X86Flags flags = x86_float_flags(top, as_float(machine, values[1], 64));
    flags.carry = expr_select(are_singles, singles.carry, flags.carry);
    flags.zero = expr_select(are_singles, singles.zero, flags.zero);
    flags.parity_byte = expr_select(are_singles, singles.parity_byte, flags.parity_byte);
    if (x86_has_trait(insn, X86_DISCARDS)) {
        x86_set_flags(insn, flags, NULL);
    } else {
        const Expr *codes = expr_insert(machine_undefined(machine, 8), flags.carry, CARRY_BIT);
        codes = expr_insert(codes, expr_is_zero(flags.parity_byte), PARITY_BIT);
        machine_assign(machine, condition_codes(machine), expr_insert(codes, flags.zero, ZERO_BIT));
    }
    pop_if_told(insn);
    if (g_str_has_suffix(insn->row->mnemonic, "pp"))
        pop(machine);
}

void x87_lift_store_status(X86Insn *insn)
{
    x86_write(insn, &insn->operands[0],
              expr_concat(condition_codes(insn->machine), machine_undefined(insn->machine, 8)));
}

/* GCC saves the environment round an atomic update of a float, and puts it back as it was. That is
 * all that is modelled. The environment has the stack's tags too, so that must be empty. */
static void move_environment(const X86Insn *insn, bool is_store)
{
    enum { ENVIRONMENT_WORDS = 7 };
    static const char message[] = "a change to the x87's environment is not modelled";
    Machine *machine = insn->machine;
    x86_unsupported_if(machine, expr_is_nonzero(st(machine, 0).format), message);
    for (unsigned i = 0; i < ENVIRONMENT_WORDS; i++) {
        X86Operand word = {X86_MEMORY,
                           expr_with_constant(OP_ADD, insn->operands[0].value, (Bits)4 * i)};
        const Expr *own = machine_numbered_register(machine, "x87 environment", i, 32);
        if (is_store)
            x86_write(insn, &word, own);
        else
            x86_unsupported_if(machine, expr_differ(x86_read(insn, &word, 32), own), message);
    }
}

void x87_lift_store_environment(X86Insn *insn)
{
    move_environment(insn, true);
}

void x87_lift_load_environment(X86Insn *insn)
{
    move_environment(insn, false);
}

void x86_lift_store_ah(X86Insn *insn)
{
    const Expr *ah = expr_extract(x86_word(insn->machine, X86_RAX), 8, 8);
    x86_set_flags(insn,
                  (X86Flags){expr_extract(ah, CARRY_BIT, 1), expr_extract(ah, ZERO_BIT, 1),
                             expr_extract(ah, SIGN_BIT, 1), NULL,
                             expr_resize(expr_not(expr_extract(ah, PARITY_BIT, 1)), 8)},
                  NULL);
}
