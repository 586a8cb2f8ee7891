/* register.c: the values of operands. */
#include "lang/amdgpu/decoder.h"

enum { APERTURE_BITS = 2 };

static const Expr *constant(const Decoder *decoder, unsigned width, uint64_t value)
{
    return thread_constant(decoder->machine.thread, width, value);
}

static const Expr *scalar_part(Decoder *decoder, const Expr **known, const char *part,
                               unsigned number, unsigned width, bool starts_as_zero)
{
    g_assert(number < FIRST_VGPR);
    if (known[number])
        return known[number];
    char name[32];
    g_snprintf(name, sizeof name, "%s.%u", part, number);
    return known[number] = starts_as_zero ? thread_register(decoder->machine.thread, name, width)
                                          : machine_register(&decoder->machine, name, width);
}

const Expr *amdgpu_lane(Decoder *decoder, unsigned number)
{
    return scalar_part(decoder, decoder->lanes, "lane", number, 1, number >= EXEC);
}

static const Expr *other_bits(Decoder *decoder, unsigned number)
{
    return scalar_part(decoder, decoder->other_bits, "others", number, 31, number >= EXEC);
}

static const Expr *aperture_in(Decoder *decoder, unsigned number)
{
    return scalar_part(decoder, decoder->apertures, "aperture", number, APERTURE_BITS, true);
}

const Expr *amdgpu_scc(Decoder *decoder)
{
    return machine_register(&decoder->machine, "scc", 1);
}

const Expr *amdgpu_register_value(Decoder *decoder, unsigned number)
{
    if (number < FIRST_VGPR)
        return expr_concat(other_bits(decoder, number), amdgpu_lane(decoder, number));
    unsigned vector = number - FIRST_VGPR;
    g_assert(vector < VGPR_COUNT);
    if (!decoder->vectors[vector])
        decoder->vectors[vector] = machine_numbered_register(&decoder->machine, "v", vector, 32);
    return decoder->vectors[vector];
}

static bool is_scalar_register(const Operand *operand)
{
    return operand->kind == OPERAND_REGISTER && operand->first < FIRST_VGPR;
}

static bool refuse(Decoder *decoder, const Operand *operand, const char *complaint)
{
    return scanner_fail_at(&decoder->machine.statement->operands, ERROR_INPUT, operand->position,
                           "%s", complaint);
}

static bool expect_registers(Decoder *decoder, const Operand *operand, unsigned width)
{
    if (operand->kind == OPERAND_REGISTER && operand->count == (width + 31) / 32)
        return true;
    return refuse(decoder, operand,
                  width > 32 ? "expected a pair of registers" : "expected one register");
}

static void touch(Decoder *decoder, const Operand *operand)
{
    if (decoder->pending && operand->kind == OPERAND_REGISTER)
        pending_touch(decoder->pending, (RegisterRange){operand->first, operand->count});
}

static const Expr *read_register(Decoder *decoder, const Operand *operand, unsigned width)
{
    if (!expect_registers(decoder, operand, width))
        return constant(decoder, width, 0);
    touch(decoder, operand);
    const Expr *low = amdgpu_register_value(decoder, operand->first);
    return width > 32 ? expr_concat(amdgpu_register_value(decoder, operand->first + 1), low) : low;
}

static const Expr *read_unmodified(Decoder *decoder, const Operand *operand, DataType type)
{
    unsigned width = MAX(type.width, 32);
    int64_t integer = (int64_t)operand->value;
    switch (operand->kind) {
    case OPERAND_REGISTER:
        return read_register(decoder, operand, width);
    case OPERAND_FLOAT:
        return expr_resize(expr_float_convert(constant(decoder, 64, operand->value), type.width),
                           width);
    case OPERAND_INTEGER:
        if (operand->relocated)
            return expr_resize(operand->relocated, width);
        /* A literal has 32 bits, which are the upper ones of a double. */
        if (type.kind == 'f' && width == 64 && integer > 64 && integer <= UINT32_MAX)
            return constant(decoder, 64, operand->value << 32);
        return constant(decoder, width, operand->value);
    default:
        /* A flat pointer to LDS has the value of the LDS pointer. */
        return constant(decoder, width, 0);
    }
}

const Expr *amdgpu_read(Decoder *decoder, const Operand *operand, DataType type)
{
    const Expr *value = read_unmodified(decoder, operand, type);
    if (operand->field.width) {
        value = expr_extract(value, operand->field.low_bit, operand->field.width);
        if (operand->is_sign_extended)
            value = expr_resize_signed(value, 32);
    }
    value = expr_resize(value, type.width);
    if ((operand->is_negated || operand->is_absolute) && type.kind != 'f')
        refuse(decoder, operand, "only a floating-point operand can have this modifier");
    uint64_t sign = UINT64_C(1) << (type.width - 1);
    if (operand->is_absolute)
        value = expr_with_constant(OP_AND, value, sign - 1);
    return operand->is_negated ? expr_with_constant(OP_XOR, value, sign) : value;
}

const Expr *amdgpu_read_bits(Decoder *decoder, const Operand *operand, unsigned width)
{
    return amdgpu_read(decoder, operand, (DataType){'b', width});
}

static Mask split(const Expr *value)
{
    return (Mask){expr_resize(value, 1), expr_extract(value, 1, value->width - 1)};
}

Mask amdgpu_read_mask(Decoder *decoder, const Operand *operand, unsigned width)
{
    if (operand->kind == OPERAND_REGISTER && !is_scalar_register(operand))
        refuse(decoder, operand, "expected a scalar operand");
    Mask mask = split(amdgpu_read_bits(decoder, operand, width));
    if (!is_scalar_register(operand) || operand->count != width / 32)
        return mask;
    mask = (Mask){amdgpu_lane(decoder, operand->first), other_bits(decoder, operand->first)};
    if (width == 64)
        mask.others = expr_concat(amdgpu_register_value(decoder, operand->first + 1), mask.others);
    return mask;
}

const Expr *amdgpu_mask_is_nonzero(Mask mask)
{
    return expr_binary(OP_OR, mask.lane, expr_is_nonzero(mask.others));
}

static void set_scalar(Decoder *decoder, unsigned number, Mask mask)
{
    Machine *machine = &decoder->machine;
    if (number >= EXEC)
        amdgpu_unsupported_if(
            decoder, number == EXEC ? expr_is_nonzero(mask.others) : amdgpu_mask_is_nonzero(mask),
            "several active lanes");
    if (number <= EXEC)
        machine_assign(machine, amdgpu_lane(decoder, number), mask.lane);
    if (number < EXEC) {
        machine_assign(machine, other_bits(decoder, number), mask.others);
        machine_assign(machine, aperture_in(decoder, number),
                       constant(decoder, APERTURE_BITS, APERTURE_NONE));
    }
}

static void fill_mask(Decoder *decoder, const Operand *operand, Mask mask)
{
    if (operand->kind == OPERAND_NOTHING ||
        !expect_registers(decoder, operand, mask.others->width + 1))
        return;
    if (!is_scalar_register(operand)) {
        refuse(decoder, operand, "expected a scalar register");
        return;
    }
    const Expr *lane = machine_snapshot(&decoder->machine, mask.lane);
    const Expr *others = machine_snapshot(&decoder->machine, mask.others);
    set_scalar(decoder, operand->first, (Mask){lane, expr_resize(others, 31)});
    if (operand->count == 2)
        set_scalar(decoder, operand->first + 1, split(expr_extract(others, 31, 32)));
}

void amdgpu_write_mask(Decoder *decoder, const Operand *operand, Mask mask)
{
    touch(decoder, operand);
    fill_mask(decoder, operand, mask);
}

void amdgpu_write_condition(Decoder *decoder, const Operand *operand, const Expr *condition)
{
    amdgpu_write_mask(decoder, operand,
                      (Mask){expr_binary(OP_AND, amdgpu_lane(decoder, EXEC), condition),
                             constant(decoder, operand->count == 2 ? 63 : 31, 0)});
}

const Expr *amdgpu_read_condition(Decoder *decoder, const Operand *operand)
{
    return amdgpu_read_mask(decoder, operand, operand->count == 2 ? 64 : 32).lane;
}

void amdgpu_fill(Decoder *decoder, const Operand *operand, const Expr *value)
{
    if (operand->kind != OPERAND_REGISTER || is_scalar_register(operand)) {
        fill_mask(decoder, operand, split(expr_resize(value, MAX(value->width, 32))));
        return;
    }
    if (!expect_registers(decoder, operand, value->width))
        return;
    if (operand->count > 1)
        value = machine_snapshot(&decoder->machine, value);
    for (unsigned i = 0; i < operand->count; i++) {
        const Expr *old = amdgpu_register_value(decoder, operand->first + i);
        const Expr *word = i ? expr_extract(value, 32, 32) : expr_resize(value, 32);
        if (operand->field.width)
            word =
                expr_insert(old, expr_resize(word, operand->field.width), operand->field.low_bit);
        machine_assign(&decoder->machine, old, expr_select(amdgpu_lane(decoder, EXEC), word, old));
    }
}

void amdgpu_write(Decoder *decoder, const Operand *operand, const Expr *value)
{
    touch(decoder, operand);
    amdgpu_fill(decoder, operand, value);
}

void amdgpu_copy_aperture(Decoder *decoder, const Operand *target, const Operand *source)
{
    if (source->kind == OPERAND_APERTURE && is_scalar_register(target) && target->count == 2)
        machine_assign(&decoder->machine, aperture_in(decoder, target->first + 1),
                       constant(decoder, APERTURE_BITS, source->value));
}

const Expr *amdgpu_holds_aperture(Decoder *decoder, const Operand *operand, Aperture aperture)
{
    if (!is_scalar_register(operand) || operand->count != 1)
        return constant(decoder, 1, 0);
    return expr_with_constant(OP_EQ, aperture_in(decoder, operand->first), aperture);
}

bool amdgpu_is_mentioned(const Decoder *decoder, unsigned number)
{
    return decoder->lanes[number] != NULL;
}
