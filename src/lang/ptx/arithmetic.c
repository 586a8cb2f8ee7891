#include "lang/ptx/instruction.h"
#include "program/bits.h"

/* Rounding to nearest even is the default, and the only mode that expressions have. */
static PtxType take_arithmetic_type(Instruction *instruction)
{
    PtxType type = ptx_take_type(instruction);
    if (type.kind == TYPE_FLOAT)
        ptx_take(instruction, "rn");
    return type;
}

static Operator operator_for(Instruction *instruction, PtxType type)
{
    const Row *row = instruction->row;
    Operator op = row->on_unsigned;
    if (type.kind == TYPE_FLOAT)
        op = row->on_float;
    else if (type.kind == TYPE_SIGNED)
        op = row->on_signed;
    if (op != OP_CONSTANT)
        return op;
    ptx_malformed(instruction, "has no form for this type");
    return OP_ADD;
}

static void lift_binary(Instruction *instruction, PtxType type)
{
    Operator op = operator_for(instruction, type);
    const Expr *destination = ptx_read_destination(instruction);
    const Expr *left = ptx_read_source(instruction, type);
    const Expr *right = ptx_read_source(instruction, type);
    ptx_write(instruction, destination,
              type.is_bfloat
                  ? rmw_apply_to_bfloats(op == OP_FADD ? RMW_FADD : RMW_FSUB, left, right)
                  : expr_binary(op, left, right),
              type);
}

void ptx_lift_binary(Instruction *instruction)
{
    lift_binary(instruction, take_arithmetic_type(instruction));
}

static const Expr *carry_flag(Instruction *instruction)
{
    Decoder *decoder = instruction->decoder;
    if (!decoder->carry) {
        /* A havoc of one bit would be a choice, and not an unknown. */
        decoder->carry = thread_temporary(instruction->thread, 8);
        if (decoder->host->call)
            g_ptr_array_add(decoder->registers, (Expr *)decoder->carry);
    }
    return decoder->carry;
}

/* After a subtraction the flag is the borrow. */
void ptx_lift_sum(Instruction *instruction)
{
    PtxType type = take_arithmetic_type(instruction);
    bool sets_carry = type.kind != TYPE_FLOAT && ptx_take(instruction, "cc");
    if (!sets_carry && !instruction->row->takes_carry) {
        lift_binary(instruction, type);
        return;
    }
    Operator op = operator_for(instruction, type);
    const Expr *destination = ptx_read_destination(instruction);
    const Expr *left = ptx_read_source(instruction, type);
    const Expr *right = ptx_read_source(instruction, type);
    const Expr *flag = carry_flag(instruction);
    const Expr *extra = instruction->row->takes_carry
                            ? expr_resize(expr_resize(flag, 1), type.width)
                            : expr_constant_like(left, 0);
    const Expr *partial = expr_binary(op, left, right);
    const Expr *sum =
        emit_snapshot(instruction->thread, instruction->position, expr_binary(op, partial, extra));
    const Expr *wraps = expr_binary(OP_OR, expr_sum_wraps(left, right, op, false),
                                    expr_sum_wraps(partial, extra, op, false));
    if (sets_carry)
        emit_assign(instruction->thread, instruction->position, flag,
                    expr_resize(wraps, flag->width));
    ptx_write(instruction, destination, sum, type);
}

static const Expr *read_factor(Instruction *instruction, PtxType type, unsigned width)
{
    const Expr *factor = ptx_read_source(instruction, type);
    return type.kind == TYPE_SIGNED ? expr_resize_signed(factor, width)
                                    : expr_resize(factor, width);
}

static void lift_product(Instruction *instruction, PtxType type, bool adds)
{
    bool is_wide = type.width <= 32 && ptx_take(instruction, "wide");
    if (!is_wide)
        ptx_take(instruction, "lo");
    unsigned width = is_wide ? 2 * type.width : type.width;
    const Expr *destination = ptx_read_destination(instruction);
    const Expr *left = read_factor(instruction, type, width);
    const Expr *value = expr_binary(OP_MUL, left, read_factor(instruction, type, width));
    if (adds)
        value = expr_binary(OP_ADD, value, ptx_read_bits(instruction, width));
    ptx_write(instruction, destination, value, type);
}

void ptx_lift_multiply(Instruction *instruction)
{
    PtxType type = take_arithmetic_type(instruction);
    if (type.kind == TYPE_FLOAT)
        lift_binary(instruction, type);
    else
        lift_product(instruction, type, false);
}

void ptx_lift_multiply_add(Instruction *instruction)
{
    PtxType type = ptx_take_type(instruction);
    if (type.kind == TYPE_FLOAT)
        ptx_unsupported_form(instruction);
    else
        lift_product(instruction, type, true);
}

/* Before sm_90 this is how bfloats are added and subtracted. Other factors give any result. */
void ptx_lift_fused_multiply_add(Instruction *instruction)
{
    enum { ONE = 0x3F80, MINUS_ONE = 0xBF80 };
    PtxType type = take_arithmetic_type(instruction);
    if (!type.is_bfloat) {
        ptx_unsupported_form(instruction);
        return;
    }
    const Expr *destination = ptx_read_destination(instruction);
    const Expr *left = ptx_read_source(instruction, type);
    const Expr *factor = ptx_read_source(instruction, type);
    const Expr *addend = ptx_read_source(instruction, type);
    const Expr *unless_sum = expr_select(
        expr_with_constant(OP_EQ, factor, MINUS_ONE), rmw_apply_to_bfloats(RMW_FSUB, addend, left),
        emit_havoc(instruction->thread, instruction->position, type.width));
    ptx_write(instruction, destination,
              expr_select(expr_with_constant(OP_EQ, factor, ONE),
                          rmw_apply_to_bfloats(RMW_FADD, left, addend), unless_sum),
              type);
}

void ptx_lift_shift(Instruction *instruction)
{
    PtxType type = ptx_take_type(instruction);
    Operator op = operator_for(instruction, type);
    const Expr *destination = ptx_read_destination(instruction);
    const Expr *value = ptx_read_source(instruction, type);
    const Expr *amount = ptx_read_bits(instruction, 32);
    /* The amount is clamped, so it must not wrap as it is narrowed. */
    if (type.width < amount->width)
        amount = rmw_apply(RMW_UMIN, amount, expr_constant_like(amount, type.width));
    ptx_write(instruction, destination, expr_binary(op, value, expr_resize(amount, type.width)),
              type);
}

typedef struct {
    RmwOperation on_unsigned, on_signed, ignoring_nan, keeping_nan;
} Extreme;

static void lift_extreme(Instruction *instruction, Extreme extreme)
{
    PtxType type = ptx_take_type(instruction);
    RmwOperation operation = type.kind == TYPE_SIGNED ? extreme.on_signed : extreme.on_unsigned;
    if (type.kind == TYPE_FLOAT)
        operation = ptx_take(instruction, "NaN") ? extreme.keeping_nan : extreme.ignoring_nan;
    const Expr *destination = ptx_read_destination(instruction);
    const Expr *left = ptx_read_source(instruction, type);
    const Expr *right = ptx_read_source(instruction, type);
    ptx_write(instruction, destination, ptx_combine(type, operation, left, right), type);
}

void ptx_lift_minimum(Instruction *instruction)
{
    lift_extreme(instruction, (Extreme){RMW_UMIN, RMW_MIN, RMW_FMIN, RMW_FMINIMUM});
}

void ptx_lift_maximum(Instruction *instruction)
{
    lift_extreme(instruction, (Extreme){RMW_UMAX, RMW_MAX, RMW_FMAX, RMW_FMAXIMUM});
}

static const Expr *negated(const Expr *value, PtxType type)
{
    if (type.kind == TYPE_FLOAT)
        return expr_with_constant(OP_XOR, value, UINT64_C(1) << (type.width - 1));
    return expr_binary(OP_SUB, expr_constant_like(value, 0), value);
}

static const Expr *absolute(const Expr *value, PtxType type)
{
    return expr_select(expr_with_constant(OP_SLT, value, 0), negated(value, type), value);
}

static const Expr *inverted(const Expr *value, G_GNUC_UNUSED PtxType type)
{
    return expr_not(value);
}

static void lift_unary(Instruction *instruction, const Expr *(*apply)(const Expr *, PtxType))
{
    PtxType type = ptx_take_type(instruction);
    const Expr *destination = ptx_read_destination(instruction);
    ptx_write(instruction, destination, apply(ptx_read_source(instruction, type), type), type);
}

void ptx_lift_negate(Instruction *instruction)
{
    lift_unary(instruction, negated);
}

void ptx_lift_absolute(Instruction *instruction)
{
    lift_unary(instruction, absolute);
}

void ptx_lift_not(Instruction *instruction)
{
    lift_unary(instruction, inverted);
}

void ptx_lift_select(Instruction *instruction)
{
    PtxType type = ptx_take_type(instruction);
    const Expr *destination = ptx_read_destination(instruction);
    const Expr *if_true = ptx_read_source(instruction, type);
    const Expr *if_false = ptx_read_source(instruction, type);
    const Expr *condition = ptx_read_predicate(instruction);
    ptx_write(instruction, destination, expr_select(condition, if_true, if_false), type);
}
