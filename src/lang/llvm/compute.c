/* Instructions and constant expressions that only compute. */
#include "lang/llvm/importer.h"
#include "program/bits.h"

enum {
    DOUBLE_FRACTION_BITS = 52,
    DOUBLE_EXPONENT_BITS = 11,
    /* The biased exponent of the doubles whose last bit is worth 1. */
    DOUBLE_INTEGER_EXPONENT = 1075,
};

static const Expr *to_ieee(ScalarKind kind, const Expr *value)
{
    return kind == SCALAR_BFLOAT ? bfloat_to_float(value) : value;
}

static const Expr *from_ieee(ScalarKind kind, const Expr *value)
{
    return kind == SCALAR_BFLOAT ? float_to_bfloat(value) : value;
}

const Expr *apply_rmw(RmwOperation operation, ScalarKind kind, const Expr *old, const Expr *operand)
{
    return (kind == SCALAR_BFLOAT && rmw_is_floating(operation) ? rmw_apply_to_bfloats : rmw_apply)(
        operation, old, operand);
}

unsigned type_bits(const PassedType *type)
{
    unsigned bits = 0;
    for (unsigned i = 0; i < type->part_count; i++)
        bits += type->parts[i].width;
    return bits;
}

const Expr *pack_value(const Importer *importer, const Value *value)
{
    bool is_big_endian = value->count > 1 && ir_module_is_big_endian(importer->module);
    const Expr *bits = value->parts[0];
    for (unsigned i = 1; i < value->count; i++)
        bits =
            is_big_endian ? expr_concat(bits, value->parts[i]) : expr_concat(value->parts[i], bits);
    return bits;
}

Value unpack_value(const Importer *importer, const Expr *bits, const PassedType *type)
{
    if (type->part_count == 1)
        return scalar_value(bits);
    Value value = {type->part_count};
    for (unsigned i = 0; i < value.count; i++) {
        unsigned lane = ir_module_is_big_endian(importer->module) ? value.count - 1 - i : i;
        value.parts[i] = expr_extract(bits, lane * type->parts[i].width, type->parts[i].width);
    }
    return value;
}

static const Expr *compare_integers(LLVMIntPredicate predicate, const Expr *left, const Expr *right)
{
    static const struct {
        Operator op;
        bool is_swapped;
        bool is_negated;
    } rows[] = {
        [LLVMIntEQ] = {OP_EQ, false, false},   [LLVMIntNE] = {OP_EQ, false, true},
        [LLVMIntULT] = {OP_ULT, false, false}, [LLVMIntUGE] = {OP_ULT, false, true},
        [LLVMIntUGT] = {OP_ULT, true, false},  [LLVMIntULE] = {OP_ULT, true, true},
        [LLVMIntSLT] = {OP_SLT, false, false}, [LLVMIntSGE] = {OP_SLT, false, true},
        [LLVMIntSGT] = {OP_SLT, true, false},  [LLVMIntSLE] = {OP_SLT, true, true},
    };
    bool is_swapped = rows[predicate].is_swapped;
    const Expr *holds =
        expr_binary(rows[predicate].op, is_swapped ? right : left, is_swapped ? left : right);
    return rows[predicate].is_negated ? expr_not(holds) : holds;
}

/* A predicate's number has one bit for each of the four ways in which floats can compare. */
static const Expr *compare_floats(LLVMRealPredicate predicate, const Expr *left, const Expr *right)
{
    const Expr *const ways[] = {
        expr_binary(OP_FEQ, left, right),
        expr_binary(OP_FLT, right, left),
        expr_binary(OP_FLT, left, right),
        expr_binary(OP_OR, expr_is_nan(left), expr_is_nan(right)),
    };
    const Expr *holds = expr_constant(left->arena, 1, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        if ((unsigned)predicate >> i & 1)
            holds = expr_binary(OP_OR, holds, ways[i]);
    }
    return holds;
}

/* Exactly `word` * 2^scale: the word goes into the fraction of a power of two, which is then taken
 * away. A signed word is biased by 2^31 first. */
static const Expr *word_to_double(const Expr *word, bool is_signed, unsigned scale)
{
    uint64_t offset = (uint64_t)(DOUBLE_INTEGER_EXPONENT + scale) << DOUBLE_FRACTION_BITS |
                      (uint64_t)is_signed << 31;
    return expr_with_constant(OP_FSUB, expr_with_constant(OP_XOR, expr_resize(word, 64), offset),
                              offset);
}

/* NULL where going through a double would round twice. */
static const Expr *integer_to_float(const Expr *value, bool is_signed, ScalarType to)
{
    if (to.kind == SCALAR_BFLOAT || value->width > (to.width < 64 ? 32 : 64))
        return NULL;
    const Expr *(*extend)(const Expr *, unsigned) = is_signed ? expr_resize_signed : expr_resize;
    if (value->width <= 32)
        return expr_float_convert(word_to_double(extend(value, 32), is_signed, 0), to.width);
    value = extend(value, 64);
    return expr_binary(OP_FADD, word_to_double(expr_extract(value, 32, 32), is_signed, 32),
                       word_to_double(expr_resize(value, 32), false, 0));
}

static const Expr *float_to_integer(const Expr *value, unsigned width)
{
    const Expr *bits = expr_float_convert(value, 64);
    const Expr *significand = expr_with_constant(
        OP_OR, expr_with_constant(OP_AND, bits, width_mask(DOUBLE_FRACTION_BITS)),
        UINT64_C(1) << DOUBLE_FRACTION_BITS);
    const Expr *scale = expr_with_constant(
        OP_SUB, expr_resize(expr_extract(bits, DOUBLE_FRACTION_BITS, DOUBLE_EXPONENT_BITS), 64),
        DOUBLE_INTEGER_EXPONENT);
    const Expr *zero = expr_constant_like(bits, 0);
    /* The shift by a negative amount gives 0. */
    const Expr *magnitude =
        expr_binary(OP_OR, expr_binary(OP_SHL, significand, scale),
                    expr_binary(OP_LSHR, significand, expr_binary(OP_SUB, zero, scale)));
    return expr_resize(
        expr_select(expr_extract(bits, 63, 1), expr_binary(OP_SUB, zero, magnitude), magnitude),
        width);
}

/* NULL if it is not supported. */
static const Expr *compute_unary(LLVMOpcode opcode, const Expr *value, ScalarType from,
                                 ScalarType to)
{
    switch (opcode) {
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMAddrSpaceCast:
        return expr_resize(value, to.width);
    case LLVMSExt:
        return expr_resize_signed(value, to.width);
    case LLVMFNeg:
        return expr_with_constant(OP_XOR, value, sign_bit_of(to.width));
    case LLVMFPExt:
    case LLVMFPTrunc:
        if (to.kind == SCALAR_BFLOAT)
            return from.width == 32 ? float_to_bfloat(value) : NULL;
        return expr_float_convert(to_ieee(from.kind, value), to.width);
    case LLVMSIToFP:
    case LLVMUIToFP:
        return integer_to_float(value, opcode == LLVMSIToFP, to);
    case LLVMFPToSI:
    case LLVMFPToUI:
        return to.width > 64 ? NULL : float_to_integer(to_ieee(from.kind, value), to.width);
    default:
        return NULL;
    }
}

static const Expr *compute_binary(Importer *importer, LLVMOpcode opcode, ScalarKind kind,
                                  const Expr *left, const Expr *right)
{
    static const struct {
        LLVMOpcode opcode;
        Operator op;
        bool divides;
    } rows[] = {
        {LLVMAdd, OP_ADD},         {LLVMSub, OP_SUB},         {LLVMMul, OP_MUL},
        {LLVMUDiv, OP_UDIV, true}, {LLVMSDiv, OP_SDIV, true}, {LLVMURem, OP_UREM, true},
        {LLVMSRem, OP_SREM, true}, {LLVMAnd, OP_AND},         {LLVMOr, OP_OR},
        {LLVMXor, OP_XOR},         {LLVMShl, OP_SHL},         {LLVMLShr, OP_LSHR},
        {LLVMAShr, OP_ASHR},       {LLVMFAdd, OP_FADD},       {LLVMFSub, OP_FSUB},
        {LLVMFMul, OP_FMUL},       {LLVMFDiv, OP_FDIV},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (rows[i].opcode != opcode)
            continue;
        if (rows[i].divides)
            import_fault(importer, expr_is_zero(right), "an execution divides by zero");
        if (importer->call && (rows[i].op == OP_SDIV || rows[i].op == OP_SREM))
            import_fault(importer,
                         expr_binary(OP_AND, expr_with_constant(OP_EQ, right, ALL_ONES),
                                     expr_with_constant(OP_EQ, left, sign_bit_of(left->width))),
                         "a signed division overflows");
        return from_ieee(kind, expr_binary(rows[i].op, to_ieee(kind, left), to_ieee(kind, right)));
    }
    return NULL;
}

/* One part of an operation that treats all parts alike. */
static const Expr *compute_part(Importer *importer, const IrOperation *operation, LLVMOpcode opcode,
                                unsigned part)
{
    const Value *operands = operation->operands;
    if (!operation->operand_count || operation->operand_count > 2)
        return NULL;
    ScalarType from = operation->operand_types[0].parts[part];
    const Expr *left = operands[0].parts[part];
    if (operation->operand_count == 1)
        return compute_unary(opcode, left, from, operation->type.parts[part]);
    const Expr *right = operands[1].parts[part];
    if (opcode == LLVMICmp)
        return compare_integers(LLVMGetICmpPredicate(operation->llvm), left, right);
    if (opcode == LLVMFCmp)
        return compare_floats(LLVMGetFCmpPredicate(operation->llvm), to_ieee(from.kind, left),
                              to_ieee(from.kind, right));
    return compute_binary(importer, opcode, from.kind, left, right);
}

/* When adding `offset` takes an address round the end of memory, in a way that the flags forbid. */
static const Expr *address_wraps(LLVMGEPNoWrapFlags flags, const Expr *address, const Expr *index,
                                 uint64_t stride)
{
    const Expr *size = expr_constant_like(address, stride);
    const Expr *offset = expr_binary(OP_MUL, index, size);
    const Expr *carries = expr_sum_wraps(address, offset, OP_ADD, false);
    const Expr *wraps = expr_constant_like(carries, 0);
    if (flags & LLVMGEPFlagNUW)
        wraps = expr_binary(OP_OR, carries, expr_product_wraps(index, size, false));
    if (flags & (LLVMGEPFlagInBounds | LLVMGEPFlagNUSW))
        wraps = expr_binary(
            OP_OR, wraps,
            expr_binary(OP_OR, expr_product_wraps(index, size, true),
                        expr_binary(OP_XOR, carries, expr_with_constant(OP_SLT, offset, 0))));
    if (flags & LLVMGEPFlagInBounds)
        wraps = expr_binary(OP_OR, wraps,
                            expr_binary(OP_AND, expr_is_zero(address), expr_is_nonzero(offset)));
    return wraps;
}

static bool compute_address(Importer *importer, const IrOperation *operation, Value *result)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(operation->llvm);
    if (operation->type.shape != SHAPE_SCALAR || !LLVMTypeIsSized(type) ||
        LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind)
        return import_unsupported_instruction(importer);
    LLVMGEPNoWrapFlags flags =
        LLVMIsAInstruction(operation->llvm) ? LLVMGEPGetNoWrapFlags(operation->llvm) : 0;
    *result = scalar_value(operation->operands[0].parts[0]);
    for (unsigned i = 1; i < operation->operand_count; i++) {
        const Expr *address = result->parts[0];
        const Expr *index = operation->operands[i].parts[0];
        uint64_t stride = 1;
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned field = (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(operation->llvm, i));
            index = expr_constant_like(address, member_offset(importer->module, type, field));
            type = member_type(type, field);
        } else {
            type = i > 1 ? member_type(type, 0) : type;
            index = expr_resize_signed(index, address->width);
            stride = LLVMABISizeOfType(importer->module->layout, type);
        }
        if (flags && stride)
            poison_if(importer, result, 0, address_wraps(flags, address, index, stride));
        result->parts[0] = expr_binary(OP_ADD, address, expr_with_constant(OP_MUL, index, stride));
    }
    inherit_poison(importer, operation, result);
    return true;
}

/* Where the member that an extractvalue or insertvalue names starts among the parts. */
static unsigned first_part_of_member(const Importer *importer, LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    unsigned first = 0;
    for (unsigned level = 0; level < LLVMGetNumIndices(instruction); level++) {
        unsigned index = LLVMGetIndices(instruction)[level];
        for (unsigned i = 0; i < index; i++) {
            PassedType skipped;
            passed_type_of(importer->module, member_type(type, i), &skipped);
            first += skipped.part_count;
        }
        type = member_type(type, index);
    }
    return first;
}

static const Expr *is_lane(const Value *index, unsigned lane)
{
    return expr_with_constant(OP_EQ, expr_resize(index->parts[0], 64), lane);
}

static Value choose(const Importer *importer, const Expr *condition, Value if_true, Value if_false)
{
    Value chosen = scalar_value(expr_select(condition, if_true.parts[0], if_false.parts[0]));
    if (importer->call)
        chosen.states[0] = expr_select(condition, state_of(importer, &if_true, 0),
                                       state_of(importer, &if_false, 0));
    return chosen;
}

static void poison_by_index(Importer *importer, Value *chosen, const Value *index, unsigned lanes)
{
    poison_if(importer, chosen, 0, state_has(importer, index, 0, STATE_POISON));
    poison_if(importer, chosen, 0,
              expr_not(expr_with_constant(OP_ULT, expr_resize(index->parts[0], 64), lanes)));
}

static Value shuffle_part(Importer *importer, const IrOperation *operation, unsigned part)
{
    const Value *operands = operation->operands;
    int mask = LLVMGetMaskValue(operation->llvm, part);
    unsigned lane = (unsigned)MAX(mask, 0);
    Value moved = part_of(&operands[lane / operands[0].count], lane % operands[0].count);
    if (mask < 0)
        poison_if(importer, &moved, 0, thread_constant(importer->thread, 1, 1));
    return moved;
}

/* One part, with its state, of an operation that moves parts about; nothing for any other. */
static Value move_part(Importer *importer, const IrOperation *operation, LLVMOpcode opcode,
                       unsigned part)
{
    const Value *operands = operation->operands;
    Value moved = {0};
    switch (opcode) {
    case LLVMExtractValue:
        return part_of(&operands[0], first_part_of_member(importer, operation->llvm) + part);
    case LLVMInsertValue: {
        unsigned first = first_part_of_member(importer, operation->llvm);
        return part >= first && part < first + operands[1].count
                   ? part_of(&operands[1], part - first)
                   : part_of(&operands[0], part);
    }
    case LLVMExtractElement:
        moved = part_of(&operands[0], 0);
        for (unsigned lane = 1; lane < operands[0].count; lane++)
            moved =
                choose(importer, is_lane(&operands[1], lane), part_of(&operands[0], lane), moved);
        poison_by_index(importer, &moved, &operands[1], operands[0].count);
        return moved;
    case LLVMInsertElement:
        moved =
            choose(importer, is_lane(&operands[2], part), operands[1], part_of(&operands[0], part));
        poison_by_index(importer, &moved, &operands[2], operands[0].count);
        return moved;
    case LLVMShuffleVector:
        return LLVMIsAInstruction(operation->llvm) ? shuffle_part(importer, operation, part)
                                                   : moved;
    case LLVMSelect: {
        Value condition = with_arbitrary_bits(
            importer, part_of(&operands[0], operands[0].count > 1 ? part : 0), STATE_UNDEF);
        moved = choose(importer, condition.parts[0], part_of(&operands[1], part),
                       part_of(&operands[2], part));
        poison_if(importer, &moved, 0, state_has(importer, &condition, 0, STATE_POISON));
        return moved;
    }
    case LLVMFreeze:
        return with_arbitrary_bits(importer, part_of(&operands[0], part),
                                   STATE_POISON | STATE_UNDEF);
    default:
        return moved;
    }
}

static bool compute_bitcast(Importer *importer, IrOperation *operation, Value *result)
{
    if (operation->operands[0].count == operation->type.part_count) {
        *result = operation->operands[0];
        return true;
    }
    if (type_bits(&operation->type) > MAX_WIDTH)
        return import_unsupported_instruction(importer);
    fix_operands(importer, operation, STATE_UNDEF | STATE_COMPUTED_FLOAT | STATE_COMPUTED_BFLOAT);
    *result =
        unpack_value(importer, pack_value(importer, &operation->operands[0]), &operation->type);
    inherit_poison(importer, operation, result);
    return true;
}

bool compute(Importer *importer, IrOperation *operation, Value *result)
{
    LLVMOpcode opcode = LLVMIsAInstruction(operation->llvm)
                            ? LLVMGetInstructionOpcode(operation->llvm)
                            : LLVMGetConstOpcode(operation->llvm);
    if (opcode == LLVMBitCast)
        return compute_bitcast(importer, operation, result);
    *result = (Value){0};
    for (Value moved; result->count < operation->type.part_count &&
                      (moved = move_part(importer, operation, opcode, result->count)).count;)
        append_part(result, moved);
    if (result->count == 0) {
        if (opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem)
            require_defined(importer, &operation->operands[1],
                            "an execution divides by undef or poison");
        fix_operands(importer, operation, STATE_UNDEF);
        if (opcode == LLVMGetElementPtr)
            return compute_address(importer, operation, result);
        for (unsigned part = 0; part < operation->type.part_count; part++) {
            append_part(result, scalar_value(compute_part(importer, operation, opcode, part)));
            if (!result->parts[part])
                return import_unsupported_instruction(importer);
        }
        derive_states(importer, operation, opcode, result);
    }
    apply_fast_math(importer, operation, result);
    return result->count || import_unsupported_instruction(importer);
}
