/* vector.c: the vector ALU. */
#include "lang/amdgpu/decoder.h"

#include <string.h>

typedef struct VectorRow VectorRow;

/* One instruction, with its sources read. */
typedef struct {
    Decoder *decoder;
    const VectorRow *row;
    DataType type;
    const Expr *in[3];
} Computation;

enum {
    /* The first two sources change places. */
    REVERSED = 1 << 0,
    /* The second source, once in place, has 32 bits whatever the type. */
    SHIFTS = 1 << 1,
};

struct VectorRow {
    const char *stem;
    const char *types;
    unsigned source_count;
    const Expr *(*compute)(const Computation *computation);
    /* `second` combines the result of `first` with a third source. */
    Operator first;
    Operator second;
    unsigned flags;
};

/* A shift takes only as many bits of its amount as it needs. */
static const Expr *apply(Operator op, const Expr *left, const Expr *right)
{
    right = expr_resize(right, left->width);
    if (op == OP_SHL || op == OP_LSHR || op == OP_ASHR)
        right = expr_with_constant(OP_AND, right, left->width - 1);
    return expr_binary(op, left, right);
}

static const Expr *copy(const Computation *c)
{
    return c->in[0];
}

static const Expr *complement(const Computation *c)
{
    return expr_not(c->in[0]);
}

static const Expr *chain(const Computation *c)
{
    const Expr *value = apply(c->row->first, c->in[0], c->in[1]);
    return c->row->source_count == 3 ? apply(c->row->second, value, c->in[2]) : value;
}

static const Expr *inverted(const Computation *c)
{
    return expr_not(chain(c));
}

static const Expr *add_or_subtract(const Computation *c)
{
    bool adds = c->row->first == OP_ADD;
    /* This is how llc subtracts doubles, and IEEE 754 defines subtraction so. */
    if (c->type.kind == 'f' && adds && c->decoder->operands.at[2].is_negated)
        return expr_binary(
            OP_FSUB, c->in[0],
            expr_with_constant(OP_XOR, c->in[1], UINT64_C(1) << (c->type.width - 1)));
    if (c->type.kind == 'f')
        return expr_binary(adds ? OP_FADD : OP_FSUB, c->in[0], c->in[1]);
    const Expr *value = chain(c);
    if (c->type.kind != 'u' || !amdgpu_take_flag(c->decoder, "clamp"))
        return value;
    if (!adds)
        return rmw_apply(RMW_USUB_SAT, c->in[0], c->in[1]);
    return expr_select(expr_binary(OP_ULT, value, c->in[0]), expr_constant_like(value, UINT64_MAX),
                       value);
}

static const Expr *extreme(const Computation *c)
{
    bool is_maximum = g_str_has_prefix(c->row->stem, "max");
    RmwOperation operation = is_maximum ? RMW_UMAX : RMW_UMIN;
    if (g_str_has_suffix(c->row->stem, "imum"))
        operation = is_maximum ? RMW_FMAXIMUM : RMW_FMINIMUM;
    else if (c->type.kind == 'f')
        operation = is_maximum ? RMW_FMAX : RMW_FMIN;
    else if (c->type.kind == 'i')
        operation = is_maximum ? RMW_MAX : RMW_MIN;
    /* This is how llc quiets a NaN, and NaNs are not told apart. */
    return expr_equal(c->in[0], c->in[1]) ? c->in[0] : rmw_apply(operation, c->in[0], c->in[1]);
}

static const Expr *extract_field(const Computation *c)
{
    const Expr *width = expr_with_constant(OP_AND, c->in[2], 31);
    const Expr *spare = expr_binary(OP_SUB, expr_constant_like(width, 32), width);
    Operator right = c->type.kind == 'i' ? OP_ASHR : OP_LSHR;
    return expr_binary(right, expr_binary(OP_SHL, apply(right, c->in[0], c->in[1]), spare), spare);
}

static const Expr *insert_field(const Computation *c)
{
    return expr_binary(OP_OR, expr_binary(OP_AND, c->in[0], c->in[1]),
                       expr_binary(OP_AND, expr_not(c->in[0]), c->in[2]));
}

static const Expr *align_bits(const Computation *c)
{
    const Expr *amount = expr_with_constant(OP_AND, c->in[2], 31);
    return expr_resize(apply(OP_LSHR, expr_concat(c->in[0], c->in[1]), amount), 32);
}

static const Expr *multiply_24(const Computation *c)
{
    const Expr *product = expr_binary(OP_MUL, expr_with_constant(OP_AND, c->in[0], 0xffffff),
                                      expr_with_constant(OP_AND, c->in[1], 0xffffff));
    return c->row->source_count == 3 ? expr_binary(OP_ADD, product, c->in[2]) : product;
}

static const Expr *multiply_high(const Computation *c)
{
    return expr_extract(apply(OP_MUL, expr_resize(c->in[0], 64), c->in[1]), 32, 32);
}

static const Expr *convert_float(const Computation *c)
{
    return expr_float_convert(c->in[0], c->type.width == 16 ? 32 : 16);
}

/* No lane comes before lane 0. */
static const Expr *count_earlier_lanes(const Computation *c)
{
    return c->in[1];
}

#define BITS "b16 b32"
#define INTEGERS "u16 u32 i16 i32"
#define FLOATS "f16 f32 f64"

static const VectorRow rows[] = {
    {"mov", "b16 b32 b64", 1, copy},
    {"not", BITS, 1, complement},
    {"and", BITS, 2, chain, OP_AND},
    {"or", BITS, 2, chain, OP_OR},
    {"xor", BITS, 2, chain, OP_XOR},
    {"xnor", "b32", 2, inverted, OP_XOR},
    {"add", INTEGERS " " FLOATS, 2, add_or_subtract, OP_ADD},
    {"add_nc", INTEGERS, 2, add_or_subtract, OP_ADD},
    {"sub", INTEGERS " " FLOATS, 2, add_or_subtract, OP_SUB},
    {"sub_nc", INTEGERS, 2, add_or_subtract, OP_SUB},
    {"subrev", INTEGERS " " FLOATS, 2, add_or_subtract, OP_SUB, .flags = REVERSED},
    {"subrev_nc", INTEGERS, 2, add_or_subtract, OP_SUB, .flags = REVERSED},
    {"mul", FLOATS, 2, chain, OP_FMUL},
    {"mul_lo", "u16 u32", 2, chain, OP_MUL},
    {"mul_hi", "u32", 2, multiply_high},
    {"mul_u32", "u24", 2, multiply_24},
    {"mad_u32", "u24", 3, multiply_24},
    {"min", INTEGERS " " FLOATS, 2, extreme},
    {"max", INTEGERS " " FLOATS, 2, extreme},
    {"min_num", FLOATS, 2, extreme},
    {"max_num", FLOATS, 2, extreme},
    {"minimum", FLOATS, 2, extreme},
    {"maximum", FLOATS, 2, extreme},
    {"lshlrev", "b16 b32 b64", 2, chain, OP_SHL, .flags = REVERSED | SHIFTS},
    {"lshrrev", "b16 b32 b64", 2, chain, OP_LSHR, .flags = REVERSED | SHIFTS},
    {"ashrrev", "i16 i32 i64", 2, chain, OP_ASHR, .flags = REVERSED | SHIFTS},
    {"and_or", "b32", 3, chain, OP_AND, OP_OR},
    {"or3", "b32", 3, chain, OP_OR, OP_OR},
    {"xor3", "b32", 3, chain, OP_XOR, OP_XOR},
    {"add3", "u32", 3, chain, OP_ADD, OP_ADD},
    {"xad", "u32", 3, chain, OP_XOR, OP_ADD},
    {"lshl_or", "b32", 3, chain, OP_SHL, OP_OR},
    {"lshl_add", "u32 u64", 3, chain, OP_SHL, OP_ADD, SHIFTS},
    {"add_lshl", "u32", 3, chain, OP_ADD, OP_SHL},
    {"bfe", "u32 i32", 3, extract_field},
    {"bfi", "b32", 3, insert_field},
    {"alignbit", "b32", 3, align_bits},
    {"cvt_f32", "f16", 1, convert_float},
    {"cvt_f16", "f32", 1, convert_float},
    {"mbcnt_lo_u32", "b32", 2, count_earlier_lanes},
    {"mbcnt_hi_u32", "b32", 2, count_earlier_lanes},
};

/* What an instruction leaves to be written. Both halves of a dual one read before either writes. */
typedef struct {
    Operand target;
    const Expr *value;
} Result;

static Result compute_row(Decoder *decoder, const VectorRow *row, DataType type)
{
    const Operand *at = decoder->operands.at;
    if (!amdgpu_expect_operands(decoder, 1 + row->source_count))
        return (Result){0};
    type.width = type.width == 24 ? 32 : type.width;
    Computation computation = {decoder, row, type};
    for (unsigned i = 0; i < row->source_count; i++) {
        const Operand *source = &at[1 + (row->flags & REVERSED ? 1 - i : i)];
        bool is_amount = i == 1 && (row->flags & SHIFTS);
        computation.in[i] =
            is_amount ? amdgpu_read_bits(decoder, source, 32) : amdgpu_read(decoder, source, type);
    }
    return (Result){at[0], row->compute(&computation)};
}

/* Half of a dual instruction leaves out its vcc_lo. */
static Result select_by_mask(Decoder *decoder, DataType type)
{
    Operands *operands = &decoder->operands;
    if (operands->count == 3)
        operands->at[operands->count++] = amdgpu_register_operand(VCC, 1);
    if (!amdgpu_expect_operands(decoder, 4))
        return (Result){0};
    type.kind = 'f';
    return (Result){operands->at[0], expr_select(amdgpu_read_condition(decoder, &operands->at[3]),
                                                 amdgpu_read(decoder, &operands->at[2], type),
                                                 amdgpu_read(decoder, &operands->at[1], type))};
}

/* The one form that llc uses copies a pair of registers. */
static Result move_pair(Decoder *decoder)
{
    const Operand *at = decoder->operands.at;
    if (!amdgpu_expect_operands(decoder, 3))
        return (Result){0};
    const Expr *low = amdgpu_read_bits(decoder, &at[1], 64);
    const Expr *high = amdgpu_read_bits(decoder, &at[2], 64);
    bool takes_upper = amdgpu_take_flag(decoder, "op_sel:[0,1]");
    if (takes_upper && at[2].kind != OPERAND_REGISTER)
        asm_unsupported(decoder->machine.statement,
                        "the upper half of a constant is not supported");
    return (Result){
        at[0], expr_concat(expr_extract(high, takes_upper ? 32 : 0, 32), expr_resize(low, 32))};
}

typedef struct {
    const char *stem;
    Operator op;
    bool takes_carry;
    bool is_reversed;
} CarryRow;

static const CarryRow carry_rows[] = {
    {"add_co", OP_ADD},
    {"sub_co", OP_SUB},
    {"subrev_co", OP_SUB, .is_reversed = true},
    {"addc_co", OP_ADD, true},
    {"add_co_ci", OP_ADD, true},
    {"subb_co", OP_SUB, true},
    {"sub_co_ci", OP_SUB, true},
    {"subbrev_co", OP_SUB, true, true},
    {"subrev_co_ci", OP_SUB, true, true},
};

/* The operands of the latest addition or subtraction that took no carry. */
static const Expr *lower_operand(Decoder *decoder, Operator op, unsigned index)
{
    static const char *const names[][2] = {{"added.0", "added.1"},
                                           {"subtracted.0", "subtracted.1"}};
    return thread_register(decoder->machine.thread, names[op == OP_SUB][index], 32);
}

static const Expr *carry_of(Operator op, const Expr *left, const Expr *right)
{
    return op == OP_SUB ? expr_binary(OP_ULT, left, right)
                        : expr_binary(OP_ULT, expr_binary(OP_ADD, left, right), left);
}

/* If the carry is the one that those operands give, this is the upper half of one operation on 64
 * bits. It is the same value either way, but a proof then finds the source's own operation. */
static const Expr *continue_sum(Decoder *decoder, Operator op, const Expr *const in[2],
                                const Expr *carry)
{
    const Expr *lower[] = {lower_operand(decoder, op, 0), lower_operand(decoder, op, 1)};
    const Expr *wide = expr_binary(op, expr_concat(in[0], lower[0]), expr_concat(in[1], lower[1]));
    return expr_select(expr_binary(OP_EQ, carry, carry_of(op, lower[0], lower[1])),
                       expr_extract(wide, 32, 32), apply(op, apply(op, in[0], in[1]), carry));
}

static Result compute_with_carry(Decoder *decoder, const CarryRow *row)
{
    Machine *machine = &decoder->machine;
    const Operand *at = decoder->operands.at;
    if (!amdgpu_expect_operands(decoder, 4 + row->takes_carry))
        return (Result){0};
    const Expr *in[] = {amdgpu_read_bits(decoder, &at[2 + row->is_reversed], 32),
                        amdgpu_read_bits(decoder, &at[3 - row->is_reversed], 32)};
    const Expr *sum = apply(row->op, in[0], in[1]);
    const Expr *carry_out = carry_of(row->op, in[0], in[1]);
    if (row->takes_carry) {
        const Expr *carry = amdgpu_read_condition(decoder, &at[4]);
        carry_out = expr_binary(OP_OR, carry_out, carry_of(row->op, sum, expr_resize(carry, 32)));
        sum = continue_sum(decoder, row->op, in, carry);
    } else {
        for (unsigned i = 0; i < 2; i++)
            machine_assign(machine, lower_operand(decoder, row->op, i), in[i]);
    }
    sum = machine_snapshot(machine, sum);
    amdgpu_write_condition(decoder, &at[1], carry_out);
    return (Result){at[0], sum};
}

static Result multiply_wide(Decoder *decoder)
{
    const Operand *at = decoder->operands.at;
    if (!amdgpu_expect_operands(decoder, 5))
        return (Result){0};
    const Expr *product = apply(OP_MUL, expr_resize(amdgpu_read_bits(decoder, &at[2], 32), 64),
                                amdgpu_read_bits(decoder, &at[3], 32));
    const Expr *sum = machine_snapshot(
        &decoder->machine, expr_binary(OP_ADD, product, amdgpu_read_bits(decoder, &at[4], 64)));
    amdgpu_write_condition(decoder, &at[1], expr_binary(OP_ULT, sum, product));
    return (Result){at[0], sum};
}

/* v_cmpx writes exec: before gfx10 as well as its first operand, and since then in its place. */
static void compare(Decoder *decoder, const char *stem, DataType type)
{
    const Operand *at = decoder->operands.at;
    bool writes_exec = g_str_has_prefix(stem, "cmpx_");
    bool has_target = !writes_exec || decoder->generation->major < 10;
    if (!amdgpu_expect_operands(decoder, 2 + has_target))
        return;
    const Expr *holds =
        amdgpu_compare(decoder, strchr(stem, '_') + 1, &at[has_target], &at[has_target + 1], type);
    if (!holds) {
        asm_unknown_instruction(decoder->machine.statement);
        return;
    }
    holds = machine_snapshot(&decoder->machine, holds);
    Operand exec = amdgpu_register_operand(EXEC, 2);
    if (has_target)
        amdgpu_write_condition(decoder, &at[0], holds);
    if (writes_exec)
        amdgpu_write_condition(decoder, &exec, holds);
}

/* These ignore exec. With no lane on, the first lane is lane 0 too. */
static void move_lane(Decoder *decoder, const char *stem)
{
    const Operand *at = decoder->operands.at;
    bool names_lane = !g_str_equal(stem, "readfirstlane");
    if (!amdgpu_expect_operands(decoder, 2 + names_lane))
        return;
    if (names_lane)
        amdgpu_unsupported_if(decoder, expr_is_nonzero(amdgpu_read_bits(decoder, &at[2], 32)),
                              "the exchange of data between lanes");
    const Expr *value = amdgpu_read_bits(decoder, &at[1], 32);
    if (g_str_equal(stem, "writelane"))
        amdgpu_unsupported_if(decoder, expr_not(amdgpu_lane(decoder, EXEC)),
                              "a write to a lane that is off");
    amdgpu_write(decoder, &at[0], value);
}

typedef struct {
    const char *name;
    Field field;
} Selector;

static const Selector selectors[] = {
    {"BYTE_0", {0, 8}},  {"BYTE_1", {8, 8}},   {"BYTE_2", {16, 8}}, {"BYTE_3", {24, 8}},
    {"WORD_0", {0, 16}}, {"WORD_1", {16, 16}}, {"DWORD", {0, 32}},
};

static Field take_selector(Decoder *decoder, const char *prefix)
{
    const char *name = amdgpu_take_value(decoder, prefix);
    const Selector *selector = ASM_FIND_ROW(selectors, name ? name : "DWORD");
    if (!selector)
        asm_unsupported(decoder->machine.statement, "there is no selector '%s'", name);
    return selector ? selector->field : (Field){0};
}

static void select_sources(Decoder *decoder, unsigned first)
{
    for (unsigned i = 0; i < 2 && first + i < decoder->operands.count; i++)
        decoder->operands.at[first + i].field =
            take_selector(decoder, i ? "src1_sel:" : "src0_sel:");
}

static Result select_target(Decoder *decoder, Result result)
{
    Field field = take_selector(decoder, "dst_sel:");
    if (amdgpu_take_flag(decoder, "dst_unused:UNUSED_PAD"))
        return (Result){result.target,
                        expr_with_constant(OP_SHL,
                                           expr_resize(expr_resize(result.value, field.width), 32),
                                           field.low_bit)};
    amdgpu_take_flag(decoder, "dst_unused:UNUSED_PRESERVE");
    result.target.field = field;
    return result;
}

static Result compute(Decoder *decoder, const char *stem, DataType type, bool is_sdwa)
{
    const VectorRow *row = ASM_FIND_ROW(rows, stem);
    const CarryRow *carry_row = ASM_FIND_ROW(carry_rows, stem);
    bool is_word = type.width == 32 && type.kind != 'f';
    if (is_sdwa)
        select_sources(decoder, carry_row ? 2
                                          : !g_str_has_prefix(stem, "cmpx_") ||
                                                decoder->generation->major < 10);
    if (row && amdgpu_type_is_among(type, row->types))
        return compute_row(decoder, row, type);
    if (carry_row && is_word)
        return compute_with_carry(decoder, carry_row);
    if (g_str_equal(stem, "cndmask") && amdgpu_type_is_among(type, BITS))
        return select_by_mask(decoder, type);
    if (g_str_equal(stem, "pk_mov") && is_word)
        return move_pair(decoder);
    if ((g_str_equal(stem, "mad_u64") || g_str_equal(stem, "mad_co_u64")) && is_word)
        return multiply_wide(decoder);

    if ((g_str_has_prefix(stem, "cmp_") || g_str_has_prefix(stem, "cmpx_")) &&
        amdgpu_type_is_among(type, INTEGERS " u64 i64 " FLOATS))
        compare(decoder, stem, type);
    else if (g_strv_contains((const char *const[]){"readfirstlane", "readlane", "writelane", NULL},
                             stem) &&
             is_word)
        move_lane(decoder, stem);
    else
        asm_unknown_instruction(decoder->machine.statement);
    return (Result){0};
}

static bool strip_suffix(char *text, const char *suffix)
{
    bool has_it = g_str_has_suffix(text, suffix);
    if (has_it)
        text[strlen(text) - strlen(suffix)] = '\0';
    return has_it;
}

/* Returns false, and reads nothing, if the mnemonic does not end with a type. */
static bool decode_one(Decoder *decoder, const char *mnemonic, const char *prefix, Result *result)
{
    g_autofree char *bare = g_strdup(mnemonic);
    bool is_sdwa = strip_suffix(bare, "_sdwa");
    if (!strip_suffix(bare, "_e32"))
        strip_suffix(bare, "_e64");
    DataType type;
    const char *stem = amdgpu_split_mnemonic(decoder, bare, prefix, &type);
    if (!stem)
        return false;
    amdgpu_read_operands(decoder);
    *result = compute(decoder, stem, type, is_sdwa);
    if (result->value && is_sdwa)
        *result = select_target(decoder, *result);
    /* A result of 16 bits clears the rest of its register on gfx9, and since then leaves it. */
    if (result->value && result->value->width == 16 && !result->target.field.width &&
        decoder->generation->major >= 10)
        result->target.field = (Field){0, 16};
    amdgpu_finish_operands(decoder);
    return true;
}

bool amdgpu_decode_vector(Decoder *decoder, const char *mnemonic)
{
    Statement *statement = decoder->machine.statement;
    bool is_dual = g_str_has_prefix(mnemonic, "v_dual_");
    Result first = {0};
    Result second = {0};
    if (!decode_one(decoder, mnemonic, is_dual ? "v_dual_" : "v_", &first))
        return false;
    if (is_dual && scanner_expect(&statement->operands, "::")) {
        if (!decode_one(decoder, scanner_expect_name(&statement->operands, "an instruction"),
                        "v_dual_", &second))
            asm_unknown_instruction(statement);
        if (second.value)
            second.value = machine_snapshot(&decoder->machine, second.value);
    }
    if (first.value)
        amdgpu_write(decoder, &first.target, first.value);
    if (second.value)
        amdgpu_write(decoder, &second.target, second.value);
    return true;
}
