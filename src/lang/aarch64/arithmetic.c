#include "lang/aarch64/decoder.h"

#include "program/bits.h"

static void write_result(const A64Insn *insn, const Expr *value)
{
    a64_write(insn, insn->operands[0].reg, value);
}

static const Expr *extend(const A64Insn *insn, const Expr *value)
{
    return insn->row->is_signed ? expr_resize_signed(value, insn->width)
                                : expr_resize(value, insn->width);
}

void a64_lift_move(A64Insn *insn)
{
    const A64Operand *source = &insn->operands[1];
    bool is_general = !insn->operands[0].reg.is_float && !source->reg.is_float;
    if (is_general && source->value->width != insn->operands[0].reg.width)
        scanner_fail_at(&insn->statement->operands, ERROR_INPUT, insn->position,
                        "the registers differ in size");
    write_result(insn, insn->row->inverts ? expr_not(source->value) : source->value);
}

void a64_lift_move_keep(A64Insn *insn)
{
    const A64Operand *part = &insn->operands[1];
    if (part->value->width < part->shift + 16 || part->shift % 16 || part->reg.width) {
        scanner_fail_at(&insn->statement->operands, ERROR_INPUT, insn->position,
                        "expected an immediate, shifted by a multiple of 16");
        return;
    }
    write_result(insn, expr_insert(insn->operands[0].value,
                                   thread_constant(insn->thread, 16, part->number), part->shift));
}

void a64_lift_binary(A64Insn *insn)
{
    const A64Row *row = insn->row;
    const Expr *left = insn->operands[1].value;
    const Expr *right = row->inverts ? expr_not(insn->operands[2].value) : insn->operands[2].value;
    if (row->sets_flags)
        a64_set_flags(insn, a64_flags_after(row->op, left, right));
    write_result(insn, expr_binary(row->op, left, right));
}

static const Expr *shift_amount(const A64Insn *insn)
{
    return expr_with_constant(OP_AND, insn->operands[2].value, insn->width - 1);
}

void a64_lift_shift(A64Insn *insn)
{
    write_result(insn, expr_binary(insn->row->op, insn->operands[1].value, shift_amount(insn)));
}

void a64_lift_rotate(A64Insn *insn)
{
    const Expr *right = insn->operands[2].value;
    write_result(insn, expr_rotate_left(insn->operands[1].value,
                                        expr_binary(OP_SUB, expr_constant_like(right, 0), right)));
}

void a64_lift_extract_pair(A64Insn *insn)
{
    uint64_t low_bit = insn->operands[3].number;
    if (low_bit >= insn->width)
        scanner_fail_at(&insn->statement->operands, ERROR_INPUT, insn->position,
                        "the shift must be below %u", insn->width);
    write_result(insn, expr_binary(OP_OR,
                                   expr_with_constant(OP_SHL, insn->operands[1].value,
                                                      insn->width - low_bit),
                                   expr_with_constant(OP_LSHR, insn->operands[2].value, low_bit)));
}

void a64_lift_count(A64Insn *insn)
{
    write_result(insn, insn->row->count(insn->operands[1].value));
}

void a64_lift_add_with_carry(A64Insn *insn)
{
    const Expr *left = insn->operands[1].value;
    const Expr *right =
        insn->row->inverts ? expr_not(insn->operands[2].value) : insn->operands[2].value;
    const Expr *carry = machine_snapshot(insn->machine, a64_flags(insn->machine).carry);
    const Expr *sum =
        expr_binary(OP_ADD, expr_binary(OP_ADD, left, right), expr_resize(carry, insn->width));
    const Expr *wrong_sign =
        expr_binary(OP_AND, expr_binary(OP_XOR, sum, left), expr_binary(OP_XOR, sum, right));
    if (insn->row->sets_flags)
        a64_set_flags(insn, (A64Flags){expr_with_constant(OP_SLT, sum, 0), expr_is_zero(sum),
                                       expr_select(expr_binary(OP_EQ, sum, left), carry,
                                                   expr_binary(OP_ULT, sum, left)),
                                       expr_with_constant(OP_SLT, wrong_sign, 0)});
    write_result(insn, sum);
}

void a64_lift_multiply_high(A64Insn *insn)
{
    write_result(insn, expr_high_product(insn->operands[1].value, insn->operands[2].value,
                                         insn->row->is_signed));
}

void a64_lift_multiply(A64Insn *insn)
{
    const Expr *product = expr_binary(OP_MUL, extend(insn, insn->operands[1].value),
                                      extend(insn, insn->operands[2].value));
    write_result(insn, expr_binary(insn->row->op, insn->operands[3].value, product));
}

void a64_lift_divide(A64Insn *insn)
{
    const Expr *divisor = insn->operands[2].value;
    write_result(insn, expr_select(expr_is_zero(divisor), divisor,
                                   expr_binary(insn->row->op, insn->operands[1].value, divisor)));
}

void a64_lift_absolute(A64Insn *insn)
{
    const Expr *value = insn->operands[1].value;
    write_result(insn,
                 expr_select(expr_with_constant(OP_SLT, value, 0),
                             expr_binary(OP_SUB, expr_constant_like(value, 0), value), value));
}

void a64_lift_extend(A64Insn *insn)
{
    write_result(insn, extend(insn, expr_resize(insn->operands[1].value, 8 * insn->row->bytes)));
}

/* Swapping neighbours of every size in turn reverses the pieces of each unit. */
void a64_lift_reverse(A64Insn *insn)
{
    unsigned unit = insn->row->bytes ? MIN(8 * insn->row->bytes, insn->width) : insn->width;
    const Expr *value = insn->operands[1].value;
    for (unsigned bits = insn->row->piece_bits; bits < unit; bits *= 2) {
        uint64_t evens = UINT64_MAX / ((UINT64_C(1) << bits) + 1);
        const Expr *up = expr_with_constant(OP_SHL, expr_with_constant(OP_AND, value, evens), bits);
        const Expr *down =
            expr_with_constant(OP_AND, expr_with_constant(OP_LSHR, value, bits), evens);
        value = emit_snapshot(insn->thread, insn->position, expr_binary(OP_OR, up, down));
    }
    write_result(insn, value);
}

/* A row whose operator is OP_OR keeps the rest of the destination. */
static void move_field(A64Insn *insn, uint64_t from_bit, uint64_t to_bit, uint64_t bits)
{
    unsigned width = insn->width;
    if (bits == 0 || bits > width || from_bit > width - bits || to_bit > width - bits) {
        scanner_fail_at(&insn->statement->operands, ERROR_INPUT, insn->position,
                        "the bit field does not fit in %u bits", width);
        return;
    }
    const Expr *field = expr_extract(insn->operands[1].value, (unsigned)from_bit, (unsigned)bits);
    if (insn->row->op == OP_OR)
        write_result(insn, expr_insert(insn->operands[0].value, field, (unsigned)to_bit));
    else
        write_result(insn, expr_with_constant(OP_SHL, extend(insn, field), to_bit));
}

void a64_lift_bitfield(A64Insn *insn)
{
    uint64_t rotation = insn->operands[2].number;
    uint64_t top_bit = insn->operands[3].number;
    if (top_bit >= rotation)
        move_field(insn, rotation, 0, top_bit - rotation + 1);
    else
        move_field(insn, 0, insn->width - rotation, top_bit + 1);
}

void a64_lift_extract_field(A64Insn *insn)
{
    move_field(insn, insn->operands[2].number, 0, insn->operands[3].number);
}

void a64_lift_place_field(A64Insn *insn)
{
    move_field(insn, 0, insn->operands[2].number, insn->operands[3].number);
}

void a64_lift_like_rmw(A64Insn *insn)
{
    write_result(insn, rmw_apply(insn->row->rmw, insn->operands[1].value, insn->operands[2].value));
}

void a64_lift_float_convert(A64Insn *insn)
{
    const A64Operand *source = &insn->operands[1];
    if (!source->reg.is_float || source->reg.width < 16 || source->reg.width > 64)
        scanner_fail_at(&insn->statement->operands, ERROR_INPUT, insn->position,
                        "expected an H, S or D register to convert");
    else
        write_result(insn, expr_float_convert(source->value, insn->width));
}

void a64_lift_bfloat_convert(A64Insn *insn)
{
    const A64Operand *source = &insn->operands[1];
    if (insn->width != 16 || !source->reg.is_float || source->reg.width != 32)
        scanner_fail_at(&insn->statement->operands, ERROR_INPUT, insn->position,
                        "expected an H register and an S register");
    else
        write_result(insn, float_to_bfloat(source->value));
}

void a64_lift_float_sign(A64Insn *insn)
{
    uint64_t sign = UINT64_C(1) << (insn->width - 1);
    write_result(insn, expr_with_constant(insn->row->op, insn->operands[1].value,
                                          insn->row->inverts ? ~sign : sign));
}
