/* float.c: scalar floating point, as far as atomics need it.
 *
 * The hardware keeps a single as the double of the same value. Here a register keeps the single
 * itself, and a flag that says so. Operations on two singles are then done in single precision,
 * which gives the same result and spares the solver a proof about double rounding. */
#include "lang/ppc/decoder.h"

enum {
    /* Its operands are numbered as VSX registers. */
    VSX = 1 << 0,
    SIGNED = 1 << 1,
};

/* Both conversions keep a NaN's payload, as loads and stores do. */
static const Expr *widen(const Expr *single)
{
    const Expr *sign = expr_extract(single, 31, 1);
    const Expr *nan = expr_constant(single->arena, 64, UINT64_C(0x7ff) << 52);
    nan = expr_insert(expr_insert(nan, sign, 63), expr_resize(single, 23), 29);
    return expr_select(expr_is_nan(single), nan, expr_float_convert(single, 64));
}

/* It selects bits and does not round, unless the single is denormal. */
static const Expr *narrow(const Expr *wide)
{
    enum { LARGEST_DENORMAL_EXPONENT = 896 };
    const Expr *is_tiny =
        expr_with_constant(OP_ULT, expr_extract(wide, 52, 11), LARGEST_DENORMAL_EXPONENT + 1);
    return expr_select(is_tiny, expr_float_convert(wide, 32),
                       expr_concat(expr_extract(wide, 62, 2), expr_extract(wide, 29, 30)));
}

static const Expr *holds_single(Machine *machine, unsigned number)
{
    g_autofree char *name = g_strdup_printf("single.%u", number);
    /* It starts clear: a double can hold any bits that the register may start with. */
    return thread_register(machine->thread, name, 1);
}

static const Expr *contents(Machine *machine, unsigned number)
{
    return machine_numbered_register(machine, "f", number, 64);
}

static const Expr *kept_single(Machine *machine, unsigned number)
{
    return expr_resize(contents(machine, number), 32);
}

const Expr *ppc_fpr(Machine *machine, unsigned number, unsigned width)
{
    const Expr *single = kept_single(machine, number);
    const Expr *wide = contents(machine, number);
    const Expr *is_single = holds_single(machine, number);
    return machine_snapshot(machine, width == 32 ? expr_select(is_single, single, narrow(wide))
                                                 : expr_select(is_single, widen(single), wide));
}

const Expr *ppc_second_doubleword(Machine *machine, unsigned number)
{
    return machine_numbered_register(machine, PPC_SECOND_DOUBLEWORD, number, 64);
}

static void forget_second_doubleword(Machine *machine, unsigned number)
{
    machine_assign(machine, ppc_second_doubleword(machine, number), machine_undefined(machine, 64));
}

/* Sets the register to `single` if `is_single`, and otherwise to `wide`. */
static void set_either(Machine *machine, unsigned number, const Expr *is_single, const Expr *single,
                       const Expr *wide)
{
    machine_assign(machine, contents(machine, number),
                   expr_select(is_single, expr_resize(single, 64), wide));
    machine_assign(machine, holds_single(machine, number), is_single);
    forget_second_doubleword(machine, number);
}

void ppc_set_fpr(Machine *machine, unsigned number, const Expr *value)
{
    machine_assign(machine, contents(machine, number), expr_resize(value, 64));
    machine_assign(machine, holds_single(machine, number),
                   thread_constant(machine->thread, 1, value->width == 32));
    forget_second_doubleword(machine, number);
}

void ppc_clobber_fprs(Machine *machine, unsigned first, unsigned last)
{
    for (unsigned number = first; number <= last; number++) {
        g_autofree char *name = g_strdup_printf("f%u", number);
        if (thread_find_register(machine->thread, name))
            ppc_set_fpr(machine, number, machine_undefined(machine, 64));
    }
}

static unsigned read_fpr(Machine *machine, const PpcRow *row)
{
    return row->flags & VSX ? ppc_read_register_number(machine, "vs", 64)
                            : ppc_read_register_number(machine, "f", 32);
}

typedef struct {
    const Expr *are_single;
    const Expr *singles[2];
    const Expr *doubles[2];
} Sources;

static Sources read_sources(Machine *machine, const PpcRow *row)
{
    unsigned left = read_fpr(machine, row);
    unsigned right = read_fpr(machine, row);
    Sources sources = {.are_single = expr_binary(OP_AND, holds_single(machine, left),
                                                 holds_single(machine, right))};
    sources.singles[0] = kept_single(machine, left);
    sources.singles[1] = kept_single(machine, right);
    sources.doubles[0] = ppc_fpr(machine, left, 64);
    sources.doubles[1] = ppc_fpr(machine, right, 64);
    return sources;
}

static void lift_arithmetic(Machine *machine, const PpcRow *row)
{
    unsigned target = read_fpr(machine, row);
    Sources sources = read_sources(machine, row);
    const Expr *result = expr_binary(row->op, sources.doubles[0], sources.doubles[1]);
    if (row->bits == 32)
        result = expr_select(sources.are_single,
                             expr_binary(row->op, sources.singles[0], sources.singles[1]),
                             expr_float_convert(result, 32));
    ppc_set_fpr(machine, target, result);
}

/* `bits` is the RmwOperation. */
static void lift_extreme(Machine *machine, const PpcRow *row)
{
    unsigned target = read_fpr(machine, row);
    Sources sources = read_sources(machine, row);
    set_either(machine, target, sources.are_single,
               rmw_apply(row->bits, sources.singles[0], sources.singles[1]),
               rmw_apply(row->bits, sources.doubles[0], sources.doubles[1]));
}

static const Expr *relation(unsigned bit, const Expr *const values[2])
{
    if (bit == CR_OVERFLOW)
        return expr_binary(OP_OR, expr_is_nan(values[0]), expr_is_nan(values[1]));
    if (bit == CR_GREATER)
        return expr_binary(OP_FLT, values[1], values[0]);
    return expr_binary(bit == CR_LESS ? OP_FLT : OP_FEQ, values[0], values[1]);
}

static void lift_compare(Machine *machine, const PpcRow *row)
{
    unsigned field = ppc_read_register_number(machine, "cr", 8);
    Sources sources = read_sources(machine, row);
    const Expr *bits[CR_FIELD_BITS];
    for (unsigned bit = 0; bit < CR_FIELD_BITS; bit++)
        bits[bit] = expr_select(sources.are_single, relation(bit, sources.singles),
                                relation(bit, sources.doubles));
    ppc_set_cr_field(machine, field, bits);
}

void ppc_copy_vsr(Machine *machine, unsigned target, unsigned source)
{
    machine_assign(machine, contents(machine, target), contents(machine, source));
    machine_assign(machine, holds_single(machine, target), holds_single(machine, source));
    machine_assign(machine, ppc_second_doubleword(machine, target),
                   ppc_second_doubleword(machine, source));
}

static void lift_move(Machine *machine, const PpcRow *row)
{
    unsigned target = read_fpr(machine, row);
    ppc_copy_vsr(machine, target, read_fpr(machine, row));
    forget_second_doubleword(machine, target);
}

/* Compilers give it one source twice, to copy that. */
static void lift_copy_sign(Machine *machine, const PpcRow *row)
{
    unsigned target = read_fpr(machine, row);
    unsigned sign = read_fpr(machine, row);
    unsigned source = read_fpr(machine, row);
    if (sign == source)
        ppc_copy_vsr(machine, target, source);
    else
        ppc_set_fpr(machine, target,
                    expr_concat(expr_extract(ppc_fpr(machine, sign, 64), 63, 1),
                                expr_resize(ppc_fpr(machine, source, 64), 63)));
    forget_second_doubleword(machine, target);
}

/* `op` is OP_XOR to flip the sign, OP_AND to clear it, and OP_OR to set it. */
static void lift_sign(Machine *machine, const PpcRow *row)
{
    unsigned target = read_fpr(machine, row);
    unsigned source = read_fpr(machine, row);
    const Expr *values[] = {kept_single(machine, source), contents(machine, source)};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        Bits sign = sign_bit_of(values[i]->width);
        values[i] = expr_with_constant(row->op, values[i], row->op == OP_AND ? ~sign : sign);
    }
    set_either(machine, target, holds_single(machine, source), values[0], values[1]);
}

static void lift_round_to_single(Machine *machine, const PpcRow *row)
{
    unsigned target = read_fpr(machine, row);
    const Expr *wide = ppc_fpr(machine, read_fpr(machine, row), 64);
    ppc_set_fpr(machine, target, expr_float_convert(wide, 32));
}

/* Since version 3.0 the ISA promises the single in both words, as earlier processors did too. */
static void lift_to_single_format(Machine *machine, const PpcRow *row)
{
    unsigned target = read_fpr(machine, row);
    const Expr *single = ppc_fpr(machine, read_fpr(machine, row), 32);
    ppc_set_fpr(machine, target, expr_concat(single, single));
}

static void lift_from_single_format(Machine *machine, const PpcRow *row)
{
    unsigned target = read_fpr(machine, row);
    ppc_set_fpr(machine, target,
                expr_extract(ppc_fpr(machine, read_fpr(machine, row), 64), 32, 32));
}

static void lift_move_from_gpr(Machine *machine, const PpcRow *row)
{
    unsigned target = read_fpr(machine, row);
    const Expr *value = expr_resize(ppc_read_gpr(machine), row->bits);
    ppc_set_fpr(machine, target,
                row->flags & SIGNED ? expr_resize_signed(value, 64) : expr_resize(value, 64));
}

static void lift_move_to_gpr(Machine *machine, const PpcRow *row)
{
    const Expr *target = ppc_read_gpr(machine);
    const Expr *value = expr_resize(ppc_fpr(machine, read_fpr(machine, row), 64), row->bits);
    machine_assign(machine, target, expr_resize(value, 64));
}

static const PpcRow rows[] = {
    {"fadds", lift_arithmetic, OP_FADD, .bits = 32},
    {"fadd", lift_arithmetic, OP_FADD, .bits = 64},
    {"fsubs", lift_arithmetic, OP_FSUB, .bits = 32},
    {"fsub", lift_arithmetic, OP_FSUB, .bits = 64},
    {"xsaddsp", lift_arithmetic, OP_FADD, 32, .flags = VSX},
    {"xsadddp", lift_arithmetic, OP_FADD, 64, .flags = VSX},
    {"xssubsp", lift_arithmetic, OP_FSUB, 32, .flags = VSX},
    {"xssubdp", lift_arithmetic, OP_FSUB, 64, .flags = VSX},
    {"fmuls", lift_arithmetic, OP_FMUL, .bits = 32},
    {"fmul", lift_arithmetic, OP_FMUL, .bits = 64},
    {"fdivs", lift_arithmetic, OP_FDIV, .bits = 32},
    {"fdiv", lift_arithmetic, OP_FDIV, .bits = 64},
    {"xsmulsp", lift_arithmetic, OP_FMUL, 32, .flags = VSX},
    {"xsmuldp", lift_arithmetic, OP_FMUL, 64, .flags = VSX},
    {"xsdivsp", lift_arithmetic, OP_FDIV, 32, .flags = VSX},
    {"xsdivdp", lift_arithmetic, OP_FDIV, 64, .flags = VSX},
    {"xsmaxdp", lift_extreme, .bits = RMW_FMAX, .flags = VSX},
    {"xsmindp", lift_extreme, .bits = RMW_FMIN, .flags = VSX},
    {"fcmpu", .lift = lift_compare},
    {"xscmpudp", lift_compare, .flags = VSX},

    {"fmr", .lift = lift_move},
    {"xscpsgndp", lift_copy_sign, .flags = VSX},
    {"fcpsgn", .lift = lift_copy_sign},
    {"fneg", lift_sign, .op = OP_XOR},
    {"fabs", lift_sign, .op = OP_AND},
    {"fnabs", lift_sign, .op = OP_OR},
    {"xsnegdp", lift_sign, OP_XOR, .flags = VSX},
    {"xsabsdp", lift_sign, OP_AND, .flags = VSX},
    {"xsnabsdp", lift_sign, OP_OR, .flags = VSX},
    {"frsp", .lift = lift_round_to_single},
    {"xsrsp", lift_round_to_single, .flags = VSX},
    {"xscvdpspn", lift_to_single_format, .flags = VSX},
    {"xscvspdpn", lift_from_single_format, .flags = VSX},

    {"mtfprd", lift_move_from_gpr, .bits = 64},
    {"mtfprwz", lift_move_from_gpr, .bits = 32},
    {"mtfprwa", lift_move_from_gpr, .bits = 32, .flags = SIGNED},
    {"mtvsrd", lift_move_from_gpr, .bits = 64, .flags = VSX},
    {"mtvsrwz", lift_move_from_gpr, .bits = 32, .flags = VSX},
    {"mtvsrwa", lift_move_from_gpr, .bits = 32, .flags = VSX | SIGNED},
    {"mffprd", lift_move_to_gpr, .bits = 64},
    {"mffprwz", lift_move_to_gpr, .bits = 32},
    {"mfvsrd", lift_move_to_gpr, .bits = 64, .flags = VSX},
    {"mfvsrwz", lift_move_to_gpr, .bits = 32, .flags = VSX},
};

const PpcRow *ppc_float_row(const char *mnemonic)
{
    return ASM_FIND_ROW(rows, mnemonic);
}
