/* Instructions and constant expressions that only compute. Poison is not modelled: an operation
 * that would give it gives the value that it would without its flags. */
#include "lang/llvm/importer.h"

enum {
    BFLOAT_SHIFT = 16,
    BFLOAT_QUIET_NAN = 0x7FC0,
    DOUBLE_FRACTION_BITS = 52,
    DOUBLE_EXPONENT_BITS = 11,
    /* The biased exponent of the doubles whose last bit is worth 1. */
    DOUBLE_INTEGER_EXPONENT = 1075,
};

const Expr *bfloat_to_float(const Expr *value)
{
    return expr_with_constant(OP_SHL, expr_resize(value, 32), BFLOAT_SHIFT);
}

/* A float has more than twice a bfloat's precision, so for one sum, product or quotient, rounding
 * to a float first changes nothing. */
static const Expr *float_to_bfloat(const Expr *value)
{
    const Expr *is_odd = expr_resize(expr_extract(value, BFLOAT_SHIFT, 1), 32);
    const Expr *rounded = expr_binary(
        OP_ADD, expr_with_constant(OP_ADD, value, width_mask(BFLOAT_SHIFT - 1)), is_odd);
    return expr_select(expr_is_nan(value), expr_constant(value->arena, 16, BFLOAT_QUIET_NAN),
                       expr_extract(rounded, BFLOAT_SHIFT, 16));
}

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
    if (!rmw_is_floating(operation))
        return rmw_apply(operation, old, operand);
    return from_ieee(kind, rmw_apply(operation, to_ieee(kind, old), to_ieee(kind, operand)));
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
    bool is_big_endian = ir_module_is_big_endian(importer->module);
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
    if (to.kind == SCALAR_BFLOAT || (value->width > 32 && to.width < 64))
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
    case LLVMFreeze:
        return expr_resize(value, to.width);
    case LLVMSExt:
        return expr_resize_signed(value, to.width);
    case LLVMFNeg:
        return expr_with_constant(OP_XOR, value, UINT64_C(1) << (to.width - 1));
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
        return float_to_integer(to_ieee(from.kind, value), to.width);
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
        return from_ieee(kind, expr_binary(rows[i].op, to_ieee(kind, left), to_ieee(kind, right)));
    }
    return NULL;
}

/* One part of an operation that treats all parts alike. */
static const Expr *compute_part(Importer *importer, const IrOperation *operation, LLVMOpcode opcode,
                                unsigned part)
{
    const Value *operands = operation->operands;
    if (opcode == LLVMSelect)
        return expr_select(operands[0].parts[operands[0].count > 1 ? part : 0],
                           operands[1].parts[part], operands[2].parts[part]);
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

static bool compute_address(Importer *importer, const IrOperation *operation, Value *result)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(operation->llvm);
    if (operation->type.shape != SHAPE_SCALAR || !LLVMTypeIsSized(type) ||
        LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind)
        return import_unsupported_instruction(importer);
    const Expr *address = operation->operands[0].parts[0];
    for (unsigned i = 1; i < operation->operand_count; i++) {
        const Expr *index = operation->operands[i].parts[0];
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            address = expr_with_constant(
                OP_ADD, address, member_offset(importer->module, type, (unsigned)index->value));
            type = member_type(type, (unsigned)index->value);
            continue;
        }
        type = i > 1 ? member_type(type, 0) : type;
        const Expr *offset = expr_with_constant(OP_MUL, expr_resize_signed(index, address->width),
                                                LLVMABISizeOfType(importer->module->layout, type));
        address = expr_binary(OP_ADD, address, offset);
    }
    *result = scalar_value(address);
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

/* One part of an operation that moves parts about; NULL for any other. */
static const Expr *move_part(const Importer *importer, const IrOperation *operation,
                             LLVMOpcode opcode, unsigned part)
{
    const Value *operands = operation->operands;
    switch (opcode) {
    case LLVMExtractValue:
        return operands[0].parts[first_part_of_member(importer, operation->llvm) + part];
    case LLVMInsertValue: {
        unsigned first = first_part_of_member(importer, operation->llvm);
        return part >= first && part < first + operands[1].count ? operands[1].parts[part - first]
                                                                 : operands[0].parts[part];
    }
    case LLVMExtractElement: {
        const Expr *chosen = operands[0].parts[0];
        for (unsigned lane = 1; lane < operands[0].count; lane++)
            chosen = expr_select(is_lane(&operands[1], lane), operands[0].parts[lane], chosen);
        return chosen;
    }
    case LLVMInsertElement:
        return expr_select(is_lane(&operands[2], part), operands[1].parts[0],
                           operands[0].parts[part]);
    case LLVMShuffleVector: {
        if (!LLVMIsAInstruction(operation->llvm))
            return NULL;
        unsigned lane = (unsigned)MAX(LLVMGetMaskValue(operation->llvm, part), 0);
        return operands[lane / operands[0].count].parts[lane % operands[0].count];
    }
    default:
        return NULL;
    }
}

static bool compute_bitcast(Importer *importer, const IrOperation *operation, Value *result)
{
    if (operation->operands[0].count == operation->type.part_count)
        *result = operation->operands[0];
    else if (type_bits(&operation->type) <= 64)
        *result =
            unpack_value(importer, pack_value(importer, &operation->operands[0]), &operation->type);
    else
        return import_unsupported_instruction(importer);
    return true;
}

bool compute(Importer *importer, const IrOperation *operation, Value *result)
{
    LLVMOpcode opcode = LLVMIsAInstruction(operation->llvm)
                            ? LLVMGetInstructionOpcode(operation->llvm)
                            : LLVMGetConstOpcode(operation->llvm);
    if (opcode == LLVMGetElementPtr)
        return compute_address(importer, operation, result);
    if (opcode == LLVMBitCast)
        return compute_bitcast(importer, operation, result);
    result->count = operation->type.part_count;
    for (unsigned part = 0; part < result->count; part++) {
        const Expr *moved = move_part(importer, operation, opcode, part);
        result->parts[part] = moved ? moved : compute_part(importer, operation, opcode, part);
        if (!result->parts[part])
            return import_unsupported_instruction(importer);
    }
    return result->count || import_unsupported_instruction(importer);
}
