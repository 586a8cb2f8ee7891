/* Poison, undef and the bits of a NaN: which instructions make them, and how they spread.
 *
 * Each value has bits and a ValueState. The bits are those that the instruction would give without
 * its flags. Where a state cannot be carried on, it becomes arbitrary bits: the usual ones, changed
 * by a havoc. So a havoc of zero is always one of the values that the language allows. */
#include "lang/llvm/cxx_api.h"
#include "lang/llvm/importer.h"
#include "program/arithmetic.h"
#include "program/bits.h"

#include <math.h>

enum { ANY_COMPUTED = STATE_COMPUTED_FLOAT | STATE_COMPUTED_BFLOAT };

const Expr *state_of(const Importer *importer, const Value *value, unsigned part)
{
    return value->states[part] ? value->states[part]
                               : thread_constant(importer->thread, STATE_WIDTH, 0);
}

const Expr *state_has(const Importer *importer, const Value *value, unsigned part, unsigned states)
{
    return expr_is_nonzero(expr_with_constant(OP_AND, state_of(importer, value, part), states));
}

static const Expr *either(const Expr *left, const Expr *right)
{
    return left && right ? expr_binary(OP_OR, left, right) : left ? left : right;
}

static void add_state(Importer *importer, Value *value, unsigned part, const Expr *state)
{
    value->states[part] =
        emit_snapshot(importer->thread, importer->position, either(value->states[part], state));
}

void poison_if(Importer *importer, Value *value, unsigned part, const Expr *condition)
{
    G_STATIC_ASSERT(STATE_POISON == 1);
    if (importer->call && condition)
        add_state(importer, value, part, expr_resize(condition, STATE_WIDTH));
}

void require_defined(Importer *importer, const Value *value, const char *message)
{
    for (unsigned i = 0; i < value->count; i++) {
        if (value->states[i])
            import_fault(importer, state_has(importer, value, i, STATE_POISON | STATE_UNDEF),
                         message);
    }
}

static const Expr *havoc_if(Importer *importer, const Expr *condition, unsigned width)
{
    Instr *havoc = emit_instr(importer->thread, INSTR_HAVOC, importer->position);
    havoc->result = thread_temporary(importer->thread, width);
    havoc->condition = condition;
    return expr_select(condition, havoc->result, expr_constant_like(havoc->result, 0));
}

static const Expr *is_nan_of(ScalarKind kind, const Expr *bits)
{
    return expr_is_nan(kind == SCALAR_BFLOAT ? bfloat_to_float(bits) : bits);
}

static uint64_t infinity_of(ScalarKind kind, unsigned width)
{
    unsigned fraction = kind == SCALAR_BFLOAT ? 7 : width == 16 ? 10 : width == 32 ? 23 : 52;
    return width_mask(width - 1) & ~width_mask(fraction);
}

/* A computed NaN is quiet, so it stays a NaN when its sign and its lower bits change. Only the
 * source is given this freedom: the output is taken to compute the NaN that the source may. */
static const Expr *other_nan(Importer *importer, const Value *value, unsigned part)
{
    const Expr *bits = value->parts[part];
    uint64_t infinity = infinity_of(SCALAR_FLOAT, bits->width);
    uint64_t quiet_bit = (infinity & -infinity) >> 1;
    const Expr *is_free =
        expr_binary(OP_AND, state_has(importer, value, part, ANY_COMPUTED), expr_is_nan(bits));
    return expr_with_constant(OP_AND, havoc_if(importer, is_free, bits->width),
                              ~(infinity | quiet_bit));
}

Value with_arbitrary_bits(Importer *importer, Value value, unsigned states)
{
    for (unsigned i = 0; i < value.count; i++) {
        const Expr *bits = value.parts[i];
        if (!value.states[i])
            continue;
        const Expr *is_free = state_has(importer, &value, i, states & ~(unsigned)ANY_COMPUTED);
        const Expr *change = havoc_if(importer, is_free, bits->width);
        if (states & ANY_COMPUTED && importer->call->is_source && bits->width >= 16 &&
            bits->width <= 64 && is_access_width(bits->width))
            change = expr_binary(OP_OR, change, other_nan(importer, &value, i));
        value.parts[i] =
            emit_snapshot(importer->thread, importer->position, expr_binary(OP_XOR, bits, change));
        value.states[i] = expr_with_constant(OP_AND, value.states[i], ~states);
    }
    return value;
}

void fix_operands(Importer *importer, IrOperation *operation, unsigned states)
{
    for (unsigned i = 0; importer->call && i < operation->operand_count; i++) {
        bool is_number = operation->operand_types[i].parts[0].kind == SCALAR_INTEGER;
        operation->operands[i] = with_arbitrary_bits(importer, operation->operands[i],
                                                     is_number ? states | ANY_COMPUTED : states);
    }
}

const Expr *state_of_packed(Importer *importer, Value *value)
{
    if (value->count == 1 || !importer->call)
        return state_of(importer, value, 0);
    const Expr *state = state_of(importer, value, 0);
    for (unsigned i = 1; i < value->count; i++)
        state = expr_binary(OP_AND, state, state_of(importer, value, i));
    *value = with_arbitrary_bits(importer, *value, STATE_POISON | STATE_UNDEF | ANY_COMPUTED);
    return expr_with_constant(OP_AND, state, STATE_POISON | STATE_UNDEF);
}

void mark_computed(Importer *importer, Value *value, unsigned part, ScalarKind kind)
{
    if (importer->call && (kind == SCALAR_FLOAT || kind == SCALAR_BFLOAT))
        add_state(
            importer, value, part,
            thread_constant(importer->thread, STATE_WIDTH,
                            kind == SCALAR_FLOAT ? STATE_COMPUTED_FLOAT : STATE_COMPUTED_BFLOAT));
}

void inherit_poison(Importer *importer, const IrOperation *operation, Value *result)
{
    for (unsigned part = 0; importer->call && part < result->count; part++) {
        const Expr *is_poison = NULL;
        for (const Value *operand = operation->operands;
             operand < operation->operands + operation->operand_count; operand++) {
            for (unsigned i = 0; i < operand->count; i++) {
                if (operand->states[i] && (i == part || operand->count != result->count))
                    is_poison = either(is_poison, state_has(importer, operand, i, STATE_POISON));
            }
        }
        poison_if(importer, result, part, is_poison);
    }
}

static const Expr *is_negative(const Expr *value)
{
    return expr_with_constant(OP_SLT, value, 0);
}

/* What nuw, or nsw, rules out. */
static const Expr *wraps(LLVMOpcode opcode, const Expr *left, const Expr *right, const Expr *result,
                         bool is_signed)
{
    switch (opcode) {
    case LLVMAdd:
    case LLVMSub:
        return expr_sum_wraps(left, right, opcode == LLVMAdd ? OP_ADD : OP_SUB, is_signed);
    case LLVMMul:
        return expr_product_wraps(left, right, is_signed);
    case LLVMShl:
        return expr_differ(expr_binary(is_signed ? OP_ASHR : OP_LSHR, result, right), left);
    default:
        return expr_differ((is_signed ? expr_resize_signed : expr_resize)(result, left->width),
                           left);
    }
}

/* The bounds are doubles just outside the integer's range, or its least value where a double cannot
 * tell that from the one below. */
static const Expr *is_out_of_range(const Expr *value, ScalarKind kind, unsigned width,
                                   bool is_signed)
{
    const Expr *wide =
        expr_float_convert(kind == SCALAR_BFLOAT ? bfloat_to_float(value) : value, 64);
    double above = ldexp(1, (int)width - is_signed);
    double below = is_signed ? MIN(-above - 1, nextafter(-above, -INFINITY)) : -1;
    return expr_not(expr_binary(
        OP_AND, expr_binary(OP_FLT, expr_constant_like(wide, float_to_bits(below, 64)), wide),
        expr_with_constant(OP_FLT, wide, float_to_bits(above, 64))));
}

/* When one part of the result is poison although the operands are not; NULL for never. A constant
 * expression's flags are left aside. */
static const Expr *makes_poison(const IrOperation *operation, LLVMOpcode opcode, unsigned part,
                                const Expr *result)
{
    LLVMValueRef instruction = LLVMIsAInstruction(operation->llvm);
    const Expr *left = operation->operands[0].parts[part];
    const Expr *right = operation->operands[operation->operand_count - 1].parts[part];
    const Expr *is_poison = NULL;
    if (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr)
        is_poison = expr_not(expr_with_constant(OP_ULT, right, right->width));
    switch (instruction ? opcode : 0) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMTrunc:
        if (LLVMGetNUW(instruction))
            is_poison = either(is_poison, wraps(opcode, left, right, result, false));
        return either(is_poison,
                      LLVMGetNSW(instruction) ? wraps(opcode, left, right, result, true) : NULL);
    case LLVMLShr:
    case LLVMAShr:
        return either(is_poison, LLVMGetExact(instruction)
                                     ? expr_differ(expr_binary(OP_SHL, result, right), left)
                                     : NULL);
    case LLVMUDiv:
    case LLVMSDiv:
        return LLVMGetExact(instruction) ? expr_differ(expr_binary(OP_MUL, result, right), left)
                                         : NULL;
    case LLVMOr:
        return LLVMGetIsDisjoint(instruction) ? expr_is_nonzero(expr_binary(OP_AND, left, right))
                                              : NULL;
    case LLVMZExt:
    case LLVMUIToFP:
        return LLVMGetNNeg(instruction) ? is_negative(left) : NULL;
    case LLVMICmp:
        return llvm_has_same_sign(instruction) ? is_negative(expr_binary(OP_XOR, left, right))
                                               : NULL;
    case LLVMFPToSI:
    case LLVMFPToUI:
        return is_out_of_range(left, operation->operand_types[0].parts[part].kind, result->width,
                               opcode == LLVMFPToSI);
    default:
        return is_poison;
    }
}

void derive_states(Importer *importer, const IrOperation *operation, LLVMOpcode opcode,
                   Value *result)
{
    inherit_poison(importer, operation, result);
    for (unsigned part = 0; importer->call && part < result->count; part++) {
        const Expr *is_poison = makes_poison(operation, opcode, part, result->parts[part]);
        if (is_poison && importer->call->is_from_c)
            import_fault(importer, is_poison, "an operation overflows, or shifts too far");
        else
            poison_if(importer, result, part, is_poison);
        if (opcode == LLVMFNeg)
            result->states[part] = operation->operands[0].states[part];
        else
            mark_computed(importer, result, part, operation->type.parts[part].kind);
    }
}

/* The classes are numbered as in llvm.is.fpclass: the two kinds of NaN, then from negative infinity
 * up through normal, subnormal and zero, and so on to positive infinity. */
const Expr *is_in_float_class(const Expr *bits, ScalarKind kind, uint64_t classes)
{
    enum { NEGATIVE_ZERO = 5, POSITIVE_ZERO = 6 };
    uint64_t infinity = infinity_of(kind, bits->width);
    uint64_t least_normal = infinity & -infinity;
    const uint64_t firsts[] = {0,
                               1,
                               least_normal,
                               infinity,
                               infinity + 1,
                               infinity + least_normal / 2,
                               sign_bit_of(bits->width)};
    const Expr *magnitude = expr_with_constant(OP_AND, bits, ~sign_bit_of(bits->width));
    const Expr *is_in = expr_constant(bits->arena, 1, 0);
    for (unsigned i = 0; i + 1 < G_N_ELEMENTS(firsts); i++) {
        bool is_nan = firsts[i] > infinity;
        const Expr *if_negative =
            expr_constant_like(is_in, classes >> (is_nan ? i - 4 : NEGATIVE_ZERO - i));
        const Expr *if_positive =
            expr_constant_like(is_in, classes >> (is_nan ? i - 4 : POSITIVE_ZERO + i));
        const Expr *is_of_size = expr_with_constant(
            OP_ULT, expr_with_constant(OP_SUB, magnitude, firsts[i]), firsts[i + 1] - firsts[i]);
        is_in =
            either(is_in, expr_binary(OP_AND, is_of_size,
                                      expr_select(is_negative(bits), if_negative, if_positive)));
    }
    return is_in;
}

static const Expr *is_ruled_out(LLVMFastMathFlags flags, const Expr *bits, ScalarType type)
{
    if (type.kind != SCALAR_FLOAT && type.kind != SCALAR_BFLOAT)
        return NULL;
    const Expr *magnitude = expr_with_constant(OP_AND, bits, ~sign_bit_of(bits->width));
    return either(flags & LLVMFastMathNoNaNs ? is_nan_of(type.kind, bits) : NULL,
                  flags & LLVMFastMathNoInfs
                      ? expr_with_constant(OP_EQ, magnitude, infinity_of(type.kind, bits->width))
                      : NULL);
}

void allow_either_zero(Importer *importer, Value *value, unsigned part)
{
    const Expr *bits = value->parts[part];
    const Expr *is_zero = expr_is_zero(expr_with_constant(OP_AND, bits, ~sign_bit_of(bits->width)));
    const Expr *flips = expr_resize(havoc_if(importer, is_zero, 1), bits->width);
    value->parts[part] =
        expr_binary(OP_XOR, bits, expr_with_constant(OP_SHL, flips, bits->width - 1));
}

/* A flag that lets a result be approximate makes it arbitrary in the source. In the output it is
 * left to ir_unchecked_promise. */
void apply_fast_math(Importer *importer, const IrOperation *operation, Value *result)
{
    LLVMValueRef instruction = LLVMIsAInstruction(operation->llvm);
    LLVMFastMathFlags flags =
        importer->call && instruction && LLVMCanValueUseFastMathFlags(instruction)
            ? LLVMGetFastMathFlags(instruction)
            : 0;
    for (unsigned part = 0; flags && part < result->count; part++) {
        ScalarType type = operation->type.parts[part];
        const Expr *is_poison = is_ruled_out(flags, result->parts[part], type);
        for (unsigned i = 0; !LLVMIsASelectInst(instruction) && i < operation->operand_count; i++) {
            if (part < operation->operands[i].count)
                is_poison =
                    either(is_poison, is_ruled_out(flags, operation->operands[i].parts[part],
                                                   operation->operand_types[i].parts[part]));
        }
        poison_if(importer, result, part, is_poison);
        if (type.kind == SCALAR_INTEGER)
            continue;
        if (flags & LLVMFastMathNoSignedZeros)
            allow_either_zero(importer, result, part);
        if (flags & APPROXIMATING_FLAGS && importer->call->is_source)
            result->parts[part] =
                expr_binary(OP_XOR, result->parts[part],
                            emit_havoc(importer->thread, importer->position, type.width));
    }
}
