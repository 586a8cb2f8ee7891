/* scalar.c: the scalar ALU, which also computes lane masks. */
#include "lang/amdgpu/decoder.h"

#include <string.h>

static void set_scc(Decoder *decoder, const Expr *value)
{
    machine_assign(&decoder->machine, amdgpu_scc(decoder), value);
}

typedef struct {
    const char *stem;
    Operator op;
    bool inverts_second;
    bool inverts_result;
} LogicRow;

static const LogicRow logic_rows[] = {
    {"and", OP_AND},
    {"or", OP_OR},
    {"xor", OP_XOR},
    {"andn2", OP_AND, .inverts_second = true},
    {"and_not1", OP_AND, .inverts_second = true},
    {"orn2", OP_OR, .inverts_second = true},
    {"or_not1", OP_OR, .inverts_second = true},
    {"nand", OP_AND, .inverts_result = true},
    {"nor", OP_OR, .inverts_result = true},
    {"xnor", OP_XOR, .inverts_result = true},
};

static const Expr *apply_logic(Decoder *decoder, const LogicRow *row, const Expr *left,
                               const Expr *right)
{
    const Expr *value = expr_binary(row->op, left, row->inverts_second ? expr_not(right) : right);
    return machine_snapshot(&decoder->machine, row->inverts_result ? expr_not(value) : value);
}

static Mask combine(Decoder *decoder, const LogicRow *row, Mask left, Mask right)
{
    Mask result = {apply_logic(decoder, row, left.lane, right.lane),
                   apply_logic(decoder, row, left.others, right.others)};
    set_scc(decoder, amdgpu_mask_is_nonzero(result));
    return result;
}

static bool is_exec(const Operand *operand)
{
    return operand->kind == OPERAND_REGISTER && operand->first == EXEC;
}

static void decode_logic(Decoder *decoder, const LogicRow *row, unsigned width)
{
    const Operand *at = decoder->operands.at;
    if (!amdgpu_expect_operands(decoder, 3))
        return;
    Mask left = amdgpu_read_mask(decoder, &at[1], width);
    Mask right = amdgpu_read_mask(decoder, &at[2], width);
    if (row->op == OP_AND && row->inverts_second && is_exec(&at[0]) && is_exec(&at[1]) &&
        right.lane->op == OP_VARIABLE && !is_exec(&at[2])) {
        decoder->retired_lane = right.lane;
        decoder->lane_before_retiring = machine_snapshot(&decoder->machine, left.lane);
    }
    amdgpu_write_mask(decoder, &at[0], combine(decoder, row, left, right));
}

static void decode_saveexec(Decoder *decoder, const LogicRow *row, unsigned width)
{
    const Operand *at = decoder->operands.at;
    if (!amdgpu_expect_operands(decoder, 2))
        return;
    Operand exec = amdgpu_register_operand(EXEC, width / 32);
    Mask saved = amdgpu_read_mask(decoder, &exec, width);
    Mask result = combine(decoder, row, amdgpu_read_mask(decoder, &at[1], width), saved);
    amdgpu_write_mask(decoder, &at[0], saved);
    amdgpu_write_mask(decoder, &exec, result);
}

typedef struct ScalarRow ScalarRow;

struct ScalarRow {
    const char *stem;
    const char *types;
    unsigned operand_count;
    void (*lift)(Decoder *decoder, const ScalarRow *row, DataType type);
    Operator op;
    bool takes_carry;
};

static const Expr *source(Decoder *decoder, unsigned index, unsigned width)
{
    return amdgpu_read_bits(decoder, &decoder->operands.at[index], width);
}

static void set_result(Decoder *decoder, const Expr *value)
{
    amdgpu_write(decoder, &decoder->operands.at[0], value);
}

static void set_result_and_test(Decoder *decoder, const Expr *value)
{
    set_scc(decoder, expr_is_nonzero(value));
    set_result(decoder, value);
}

static void lift_move(Decoder *decoder, const ScalarRow *row G_GNUC_UNUSED, DataType type)
{
    const Operand *at = decoder->operands.at;
    amdgpu_write_mask(decoder, &at[0], amdgpu_read_mask(decoder, &at[1], type.width));
    amdgpu_copy_aperture(decoder, &at[0], &at[1]);
}

static void lift_select(Decoder *decoder, const ScalarRow *row G_GNUC_UNUSED, DataType type)
{
    const Operand *at = decoder->operands.at;
    Mask set = amdgpu_read_mask(decoder, &at[1], type.width);
    Mask clear = amdgpu_read_mask(decoder, &at[2], type.width);
    amdgpu_write_mask(decoder, &at[0],
                      (Mask){expr_select(amdgpu_scc(decoder), set.lane, clear.lane),
                             expr_select(amdgpu_scc(decoder), set.others, clear.others)});
}

static void lift_not(Decoder *decoder, const ScalarRow *row G_GNUC_UNUSED, DataType type)
{
    set_result_and_test(decoder, expr_not(source(decoder, 1, type.width)));
}

/* s_movk_i32 extends 16 bits; s_sext_i32 as many as its type has. */
static void lift_extend(Decoder *decoder, const ScalarRow *row G_GNUC_UNUSED, DataType type)
{
    set_result(decoder, expr_resize_signed(source(decoder, 1, MIN(type.width, 16)), 32));
}

/* scc is the carry of an unsigned operation, and the overflow of a signed one. The "k" form adds
 * 16 bits to its target. */
static void lift_add(Decoder *decoder, const ScalarRow *row, DataType type)
{
    bool is_short = row->operand_count == 2;
    const Expr *(*extend)(const Expr *, unsigned) =
        type.kind == 'i' ? expr_resize_signed : expr_resize;
    const Expr *wide = expr_binary(row->op, extend(source(decoder, !is_short, 32), 33),
                                   extend(source(decoder, 2 - is_short, is_short ? 16 : 32), 33));
    if (row->takes_carry)
        wide = expr_binary(row->op, wide, expr_resize(amdgpu_scc(decoder), 33));
    wide = machine_snapshot(&decoder->machine, wide);
    set_scc(decoder, expr_not(expr_binary(OP_EQ, wide, extend(expr_resize(wide, 32), 33))));
    set_result(decoder, expr_resize(wide, 32));
}

static void lift_plain(Decoder *decoder, const ScalarRow *row, DataType type)
{
    set_result(decoder, expr_binary(row->op, source(decoder, 1, type.width),
                                    source(decoder, 2, type.width)));
}

static void lift_multiply_high(Decoder *decoder, const ScalarRow *row, DataType type G_GNUC_UNUSED)
{
    const Expr *product = expr_binary(row->op, expr_resize(source(decoder, 1, 32), 64),
                                      expr_resize(source(decoder, 2, 32), 64));
    set_result(decoder, expr_extract(product, 32, 32));
}

static void lift_shift(Decoder *decoder, const ScalarRow *row, DataType type)
{
    const Expr *amount = expr_with_constant(OP_AND, source(decoder, 2, 32), type.width - 1);
    set_result_and_test(decoder, expr_binary(row->op, source(decoder, 1, type.width),
                                             expr_resize(amount, type.width)));
}

/* scc says whether the first source was chosen. */
static void lift_extreme(Decoder *decoder, const ScalarRow *row, DataType type)
{
    const Operand *at = decoder->operands.at;
    set_scc(decoder, amdgpu_compare(decoder, g_str_equal(row->stem, "min") ? "lt" : "gt", &at[1],
                                    &at[2], type));
    set_result(decoder,
               expr_select(amdgpu_scc(decoder), source(decoder, 1, 32), source(decoder, 2, 32)));
}

/* These two are used on masks, so they need to know only the active lane. */
static const Expr *only_lane(Decoder *decoder, DataType type)
{
    Mask mask = amdgpu_read_mask(decoder, &decoder->operands.at[1], type.width);
    amdgpu_unsupported_if(decoder, expr_is_nonzero(mask.others), "several active lanes");
    return mask.lane;
}

static void lift_count_lanes(Decoder *decoder, const ScalarRow *row G_GNUC_UNUSED, DataType type)
{
    set_result_and_test(decoder, expr_resize(only_lane(decoder, type), 32));
}

static void lift_first_lane(Decoder *decoder, const ScalarRow *row G_GNUC_UNUSED, DataType type)
{
    set_result(decoder, expr_resize_signed(expr_not(only_lane(decoder, type)), 32));
}

/* Relocations are read to suit. */
static void lift_getpc(Decoder *decoder, const ScalarRow *row G_GNUC_UNUSED,
                       DataType type G_GNUC_UNUSED)
{
    set_result(decoder, machine_constant(&decoder->machine, 0));
}

#define BITS "b32 b64"

static const ScalarRow rows[] = {
    {"mov", BITS, 2, lift_move},
    {"movk", "i32", 2, lift_extend},
    {"sext_i32", "i8 i16", 2, lift_extend},
    {"cselect", BITS, 3, lift_select},
    {"not", BITS, 2, lift_not},
    {"add", "u32 i32", 3, lift_add, OP_ADD},
    {"add_co", "u32 i32", 3, lift_add, OP_ADD},
    {"addk", "i32", 2, lift_add, OP_ADD},
    {"addk_co", "i32", 2, lift_add, OP_ADD},
    {"addc", "u32", 3, lift_add, OP_ADD, true},
    {"add_co_ci", "u32", 3, lift_add, OP_ADD, true},
    {"sub", "u32 i32", 3, lift_add, OP_SUB},
    {"sub_co", "u32 i32", 3, lift_add, OP_SUB},
    {"subb", "u32", 3, lift_add, OP_SUB, true},
    {"sub_co_ci", "u32", 3, lift_add, OP_SUB, true},
    {"add_nc", "u64", 3, lift_plain, OP_ADD},
    {"sub_nc", "u64", 3, lift_plain, OP_SUB},
    {"mul", "i32 u64", 3, lift_plain, OP_MUL},
    {"mul_hi", "u32", 3, lift_multiply_high, OP_MUL},
    {"lshl", BITS, 3, lift_shift, OP_SHL},
    {"lshr", BITS, 3, lift_shift, OP_LSHR},
    {"ashr", "i32 i64", 3, lift_shift, OP_ASHR},
    {"min", "u32 i32", 3, lift_extreme},
    {"max", "u32 i32", 3, lift_extreme},
    {"bcnt1_i32", BITS, 2, lift_count_lanes},
    {"ff1_i32", BITS, 2, lift_first_lane},
    {"ctz_i32", BITS, 2, lift_first_lane},
    {"getpc", "b64", 1, lift_getpc},
};

static void decode_comparison(Decoder *decoder, const char *predicate, DataType type)
{
    const Operand *at = decoder->operands.at;
    if (!amdgpu_expect_operands(decoder, 2))
        return;
    const Expr *holds = amdgpu_compare(decoder, predicate, &at[0], &at[1], type);
    if (holds)
        set_scc(decoder, holds);
    else
        asm_unknown_instruction(decoder->machine.statement);
}

bool amdgpu_decode_scalar(Decoder *decoder, const char *mnemonic)
{
    DataType type;
    const char *stem = amdgpu_split_mnemonic(decoder, mnemonic, "s_", &type);
    if (!stem)
        return false;
    bool saves_exec = g_str_has_suffix(stem, "_saveexec");
    g_autofree char *logic = g_strndup(stem, strlen(stem) - (saves_exec ? strlen("_saveexec") : 0));
    const LogicRow *logic_row = ASM_FIND_ROW(logic_rows, logic);
    const ScalarRow *row = ASM_FIND_ROW(rows, stem);
    bool compares = g_str_has_prefix(stem, "cmp_");
    const char *types = row ? row->types : compares ? "u32 i32 u64" : logic_row ? BITS : "";
    if (!amdgpu_type_is_among(type, types))
        return false;

    amdgpu_read_operands(decoder);
    if (compares)
        decode_comparison(decoder, stem + strlen("cmp_"), type);
    else if (logic_row)
        (saves_exec ? decode_saveexec : decode_logic)(decoder, logic_row, type.width);
    else if (row && amdgpu_expect_operands(decoder, row->operand_count))
        row->lift(decoder, row, type);
    return true;
}
