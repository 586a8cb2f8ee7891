/* float.c: scalar floating point, as far as atomics need it. Rounding is to nearest even. */
#include "lang/riscv/decoder.h"

#include "program/arithmetic.h"
#include "program/rmw.h"

#include <math.h>

const Expr *riscv_box(const Expr *value)
{
    if (value->width == 64)
        return value;
    return expr_concat(expr_constant(value->arena, 64 - value->width, UINT64_MAX), value);
}

const Expr *riscv_unbox(const Expr *fpr, unsigned width)
{
    if (width == 64)
        return fpr;
    const Expr *is_boxed =
        expr_with_constant(OP_EQ, expr_extract(fpr, width, 64 - width), UINT64_MAX);
    return expr_select(is_boxed, expr_resize(fpr, width),
                       expr_constant(fpr->arena, width, float_to_bits(NAN, width)));
}

static const Expr *read_value(Machine *machine, unsigned width)
{
    return machine_snapshot(machine, riscv_unbox(riscv_read_fpr(machine), width));
}

static void read_rounding_mode(Machine *machine)
{
    Scanner *operands = &machine->statement->operands;
    if (scanner_accept(operands, ",") && !scanner_accept(operands, "rne") &&
        !scanner_accept(operands, "dyn"))
        asm_unsupported(machine->statement, "only rounding to nearest even is modelled");
}

static void lift_arithmetic(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_fpr(machine);
    const Expr *left = read_value(machine, row->bits);
    const Expr *right = read_value(machine, row->bits);
    read_rounding_mode(machine);
    machine_assign(machine, target, riscv_box(rmw_apply(row->op, left, right)));
}

static void lift_operator(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_fpr(machine);
    const Expr *left = read_value(machine, row->bits);
    const Expr *right = read_value(machine, row->bits);
    read_rounding_mode(machine);
    machine_assign(machine, target, riscv_box(expr_binary(row->op, left, right)));
}

static void lift_compare(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_gpr(machine);
    const Expr *left = read_value(machine, row->bits);
    const Expr *right = read_value(machine, row->bits);
    riscv_assign_unsigned(machine, target, expr_binary(row->op, left, right));
}

static void lift_move(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_fpr(machine);
    machine_assign(machine, target, riscv_box(read_value(machine, row->bits)));
}

static void lift_move_from_gpr(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_fpr(machine);
    machine_assign(machine, target, riscv_box(expr_resize(riscv_read_gpr(machine), row->bits)));
}

/* `op` is the lowest bit that is moved. */
static void lift_move_to_gpr(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_gpr(machine);
    riscv_assign_signed(machine, target, expr_extract(riscv_read_fpr(machine), row->op, row->bits));
}

static void lift_move_from_pair(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_fpr(machine);
    const Expr *low = expr_resize(riscv_read_gpr(machine), row->bits);
    machine_assign(machine, target,
                   expr_concat(expr_resize(riscv_read_gpr(machine), row->bits), low));
}

/* FNEG and FABS. */
static void lift_change_sign(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_fpr(machine);
    uint64_t sign = UINT64_C(1) << (row->bits - 1);
    machine_assign(machine, target,
                   riscv_box(expr_with_constant(row->op, read_value(machine, row->bits),
                                                row->op == OP_AND ? ~sign : sign)));
}

/* `op` is the width of the source. */
static void lift_convert(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_fpr(machine);
    const Expr *value = read_value(machine, row->op);
    read_rounding_mode(machine);
    machine_assign(machine, target, riscv_box(expr_float_convert(value, row->bits)));
}

/* Exceptions are ignored, so their flags may be anything. */
static void lift_read_flags(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_gpr(machine);
    riscv_assign_unsigned(machine, target, machine_undefined(machine, row->bits));
}

static void lift_write_flags(Machine *machine, const RiscvRow *row)
{
    if (machine_operands_left(machine) > 1)
        lift_read_flags(machine, row);
    riscv_read_gpr(machine);
}

#define FORMAT_ROWS(name, lift, op)                                                                \
    {name ".h", lift, op, 16, 0}, {name ".s", lift, op, 32, 0},                                    \
    {                                                                                              \
        name ".d", lift, op, 64, 0                                                                 \
    }

static const RiscvRow rows[] = {
    FORMAT_ROWS("fadd", lift_arithmetic, RMW_FADD),
    FORMAT_ROWS("fsub", lift_arithmetic, RMW_FSUB),
    FORMAT_ROWS("fmax", lift_arithmetic, RMW_FMAX),
    FORMAT_ROWS("fmin", lift_arithmetic, RMW_FMIN),
    FORMAT_ROWS("fmaxm", lift_arithmetic, RMW_FMAXIMUM),
    FORMAT_ROWS("fminm", lift_arithmetic, RMW_FMINIMUM),
    FORMAT_ROWS("feq", lift_compare, OP_FEQ),
    FORMAT_ROWS("flt", lift_compare, OP_FLT),
    FORMAT_ROWS("fmul", lift_operator, OP_FMUL),
    FORMAT_ROWS("fdiv", lift_operator, OP_FDIV),
    FORMAT_ROWS("fneg", lift_change_sign, OP_XOR),
    FORMAT_ROWS("fabs", lift_change_sign, OP_AND),
    FORMAT_ROWS("fmv", lift_move, 0),
    {"fmv.h.x", lift_move_from_gpr, .bits = 16},
    {"fmv.w.x", lift_move_from_gpr, .bits = 32},
    {"fmv.s.x", lift_move_from_gpr, .bits = 32},
    {"fmv.d.x", lift_move_from_gpr, .bits = 64},
    {"fmv.x.h", lift_move_to_gpr, .bits = 16},
    {"fmv.x.w", lift_move_to_gpr, .bits = 32},
    {"fmv.x.s", lift_move_to_gpr, .bits = 32},
    {"fmv.x.d", lift_move_to_gpr, .bits = 64},
    {"fmvh.x.d", lift_move_to_gpr, 32, 32, 0},
    {"fmvp.d.x", lift_move_from_pair, .bits = 32},
    {"frflags", lift_read_flags, .bits = 5},
    {"fsflags", lift_write_flags, .bits = 5},
    {"fcvt.s.h", lift_convert, 16, 32, 0},
    {"fcvt.h.s", lift_convert, 32, 16, 0},
    {"fcvt.d.s", lift_convert, 32, 64, 0},
    {"fcvt.s.d", lift_convert, 64, 32, 0},
};

bool riscv_lift_float(Machine *machine)
{
    const RiscvRow *row = ASM_FIND_ROW(rows, machine->statement->mnemonic);
    if (!row)
        return false;
    machine_endanger_reservation(machine);
    row->lift(machine, row);
    return true;
}
