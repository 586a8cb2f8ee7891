/* The instructions and intrinsics that only compute. */
#include "lang/llvm/bytecode/compiler.h"

#include "program/bits.h"
#include "program/math_functions.h"
#include "program/rmw.h"

#include <string.h>

static const Operator binary_operators[] = {
    [LLVMAdd] = OP_ADD,   [LLVMSub] = OP_SUB,   [LLVMMul] = OP_MUL,   [LLVMUDiv] = OP_UDIV,
    [LLVMSDiv] = OP_SDIV, [LLVMURem] = OP_UREM, [LLVMSRem] = OP_SREM, [LLVMAnd] = OP_AND,
    [LLVMOr] = OP_OR,     [LLVMXor] = OP_XOR,   [LLVMShl] = OP_SHL,   [LLVMLShr] = OP_LSHR,
    [LLVMAShr] = OP_ASHR, [LLVMFAdd] = OP_FADD, [LLVMFSub] = OP_FSUB, [LLVMFMul] = OP_FMUL,
    [LLVMFDiv] = OP_FDIV,
};

/* One lane of a vector, or a scalar. */
typedef struct {
    Compiler *compiler;
    unsigned index;
    unsigned width;
    unsigned operand_width;
} Lane;

static CodeOperand lane_operand(const Lane *lane, unsigned operand)
{
    LLVMValueRef value = LLVMGetOperand(lane->compiler->instruction, operand);
    return code_scalar(lane->compiler, value, member_count(LLVMTypeOf(value)) ? lane->index : 0);
}

static const Expr *variable(const Lane *lane, unsigned index)
{
    return expr_register(lane->compiler->linker->code->arena, lane->operand_width, index);
}

static CodeOperand apply(const Lane *lane, const Expr *formula, unsigned arity)
{
    CodeOperand operands[3] = {CODE_NONE, CODE_NONE, CODE_NONE};
    for (unsigned i = 0; i < arity; i++)
        operands[i] = lane_operand(lane, i);
    CodeOp *op = code_emit(lane->compiler, CODE_FORMULA, operands[0], operands[1], operands[2]);
    op->formula = formula;
    return code_result(lane->compiler, op, CODE_NONE, formula->width);
}

static CodeOperand compare_integers(const Lane *lane, LLVMIntPredicate predicate)
{
    static const struct {
        Operator operator;
        bool swaps;
        bool negates;
    } forms[] = {
        [LLVMIntEQ] = {OP_EQ},         [LLVMIntNE] = {OP_EQ, false, true},
        [LLVMIntULT] = {OP_ULT},       [LLVMIntUGE] = {OP_ULT, false, true},
        [LLVMIntUGT] = {OP_ULT, true}, [LLVMIntULE] = {OP_ULT, true, true},
        [LLVMIntSLT] = {OP_SLT},       [LLVMIntSGE] = {OP_SLT, false, true},
        [LLVMIntSGT] = {OP_SLT, true}, [LLVMIntSLE] = {OP_SLT, true, true},
    };
    Compiler *compiler = lane->compiler;
    CodeOperand left = lane_operand(lane, forms[predicate].swaps);
    CodeOperand right = lane_operand(lane, !forms[predicate].swaps);
    CodeOperand holds =
        code_operate(compiler, forms[predicate].operator, lane->operand_width, left, right);
    return forms[predicate].negates
               ? code_operate(compiler, OP_XOR, 1, holds, code_constant(compiler, 1))
               : holds;
}

/* A predicate's four bits say whether it holds if equal, greater, less and unordered. */
static const Expr *float_comparison(const Expr *left, const Expr *right, unsigned predicate)
{
    const Expr *cases[] = {expr_binary(OP_FEQ, left, right), expr_binary(OP_FLT, right, left),
                           expr_binary(OP_FLT, left, right),
                           expr_binary(OP_OR, expr_is_nan(left), expr_is_nan(right))};
    const Expr *holds = expr_constant_like(cases[0], 0);
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++)
        holds = predicate >> i & 1 ? expr_binary(OP_OR, holds, cases[i]) : holds;
    return holds;
}

static CodeOperand convert(const Lane *lane, CodeKind kind, bool is_signed)
{
    CodeOp *op = code_emit(lane->compiler, kind, lane_operand(lane, 0), CODE_NONE, CODE_NONE);
    op->operand_width = lane->operand_width;
    op->flags = is_signed ? CODE_IS_SIGNED : 0;
    return code_result(lane->compiler, op, CODE_NONE, lane->width);
}

static CodeOperand apply_math(const Lane *lane, const MathFunction *function)
{
    CodeOp *op = code_emit(lane->compiler, CODE_MATH, lane_operand(lane, 0),
                           function->binary ? lane_operand(lane, 1) : CODE_NONE, CODE_NONE);
    op->target = (uint32_t)(function - math_functions);
    return code_result(lane->compiler, op, CODE_NONE, lane->width);
}

/* CODE_NONE if the instruction is of another kind. */
static CodeOperand compute_lane(const Lane *lane)
{
    Compiler *compiler = lane->compiler;
    LLVMValueRef instruction = compiler->instruction;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode < G_N_ELEMENTS(binary_operators) && binary_operators[opcode])
        return code_operate(compiler, binary_operators[opcode], lane->width, lane_operand(lane, 0),
                            lane_operand(lane, 1));
    switch (opcode) {
    case LLVMICmp:
        return compare_integers(lane, LLVMGetICmpPredicate(instruction));
    case LLVMFCmp:
        return apply(lane,
                     float_comparison(variable(lane, 0), variable(lane, 1),
                                      LLVMGetFCmpPredicate(instruction)),
                     2);
    case LLVMFRem:
        return apply_math(lane, &math_functions[MATH_FMOD]);
    case LLVMFNeg:
        return code_operate(compiler, OP_XOR, lane->width, lane_operand(lane, 0),
                            code_constant(compiler, sign_bit_of(lane->width)));
    case LLVMSelect:
        return code_result(compiler,
                           code_emit(compiler, CODE_SELECT, lane_operand(lane, 0),
                                     lane_operand(lane, 1), lane_operand(lane, 2)),
                           CODE_NONE, lane->width);
    case LLVMBitCast:
        return lane->width == lane->operand_width ? lane_operand(lane, 0) : CODE_NONE;
    case LLVMFreeze:
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr:

        return code_resize(compiler, lane_operand(lane, 0), lane->operand_width, lane->width,
                           opcode == LLVMSExt);
    /* An object has one address in every space, however few bits a pointer is said to have. */
    case LLVMAddrSpaceCast:
        return lane_operand(lane, 0);
    case LLVMFPExt:
    case LLVMFPTrunc:
        return apply(lane, expr_float_convert(variable(lane, 0), lane->width), 1);
    case LLVMUIToFP:
    case LLVMSIToFP:
        return convert(lane, CODE_TO_FLOAT, opcode == LLVMSIToFP);
    case LLVMFPToUI:
    case LLVMFPToSI:
        return convert(lane, CODE_FROM_FLOAT, opcode == LLVMFPToSI);
    default:
        return CODE_NONE;
    }
}

/* Where the part that an extraction or an insertion names starts, among the whole's scalars. */
static bool find_part(const Compiler *compiler, unsigned *first)
{
    LLVMValueRef instruction = compiler->instruction;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind) {
        LLVMValueRef index = LLVMIsAConstantInt(
            LLVMGetOperand(instruction, (unsigned)LLVMGetNumOperands(instruction) - 1));
        *first = index ? (unsigned)LLVMConstIntGetZExtValue(index) : 0;
        return index && *first < member_count(type);
    }
    *first = 0;
    for (unsigned i = 0; i < LLVMGetNumIndices(instruction); i++) {
        unsigned index = LLVMGetIndices(instruction)[i];
        for (unsigned member = 0; member < index; member++)
            *first += scalars_of(compiler, member_type(type, member)).count;
        type = member_type(type, index);
    }
    return true;
}

static bool move_part(Compiler *compiler, unsigned count, bool inserts)
{
    LLVMValueRef whole = LLVMGetOperand(compiler->instruction, 0);
    LLVMValueRef part = inserts ? LLVMGetOperand(compiler->instruction, 1) : NULL;
    unsigned part_count = part ? scalars_of(compiler, LLVMTypeOf(part)).count : 0;
    unsigned first = 0;
    if (!find_part(compiler, &first))
        return false;
    for (unsigned i = 0; i < count; i++) {
        CodeOperand value = i >= first && i - first < part_count
                                ? code_scalar(compiler, part, i - first)
                                : code_scalar(compiler, whole, inserts ? i : first + i);
        code_move(compiler, code_register(compiler, compiler->instruction) + i, value);
    }
    return true;
}

bool compile_computation(Compiler *compiler)
{
    LLVMValueRef instruction = compiler->instruction;
    Scalars results = scalars_of(compiler, LLVMTypeOf(instruction));
    if (!results.count || !LLVMGetNumOperands(instruction))
        return false;
    Scalars operands = scalars_of(compiler, LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    if (!operands.count || operands.leaves[0].type.kind == SCALAR_BFLOAT ||
        results.leaves[0].type.kind == SCALAR_BFLOAT)
        return false;
    bool inserts = LLVMIsAInsertValueInst(instruction) || LLVMIsAInsertElementInst(instruction);
    if (inserts || LLVMIsAExtractValueInst(instruction) || LLVMIsAExtractElementInst(instruction))
        return move_part(compiler, results.count, inserts);
    for (unsigned i = 0; i < results.count; i++) {
        Lane lane = {compiler, i, results.leaves[i].type.width,
                     operands.leaves[MIN(i, operands.count - 1)].type.width};
        CodeOperand value = compute_lane(&lane);
        if (value == CODE_NONE)
            return false;
        code_move(compiler, code_register(compiler, instruction) + i, value);
    }
    return true;
}

static bool is_named(const char *name, const char *stem)
{
    return g_str_has_prefix(name, stem) && name[strlen(stem)] == '.';
}

static const Expr *funnel_shift(const Lane *lane, bool is_left)
{
    const Expr *amount = expr_with_constant(OP_UREM, variable(lane, 2), lane->width);
    const Expr *rest = expr_binary(OP_SUB, expr_constant_like(amount, lane->width), amount);
    return expr_binary(OP_OR, expr_binary(OP_SHL, variable(lane, 0), is_left ? amount : rest),
                       expr_binary(OP_LSHR, variable(lane, 1), is_left ? rest : amount));
}

static const Expr *unary_intrinsic(const char *name, const Expr *value)
{
    const Expr *zero = expr_constant_like(value, 0);
    if (is_named(name, "abs"))
        return expr_select(expr_binary(OP_SLT, value, zero), expr_binary(OP_SUB, zero, value),
                           value);
    return is_named(name, "bswap")   ? expr_swap_bytes(value)
           : is_named(name, "ctpop") ? expr_count_ones(value)
           : is_named(name, "ctlz")  ? expr_leading_zeros(value)
           : is_named(name, "cttz")  ? expr_trailing_zeros(value)
           : is_named(name, "fabs")
               ? expr_with_constant(OP_AND, value, width_mask(value->width - 1))
               : NULL;
}

static bool compile_checked_arithmetic(const Lane *lane, const char *name)
{
    static const struct {
        const char *stem;
        Operator operator;
    } forms[] = {{"add.with.overflow", OP_ADD},
                 {"sub.with.overflow", OP_SUB},
                 {"mul.with.overflow", OP_MUL}};
    const Expr *left = variable(lane, 0), *right = variable(lane, 1);
    uint32_t result = code_register(lane->compiler, lane->compiler->instruction);
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        Operator operator= forms[i].operator;
        if (!is_named(name + 1, forms[i].stem))
            continue;
        const Expr *wraps = operator== OP_MUL
                                ? expr_product_wraps(left, right, *name == 's')
                                : expr_sum_wraps(left, right, operator, * name == 's');
        code_move(lane->compiler, result, apply(lane, expr_binary(operator, left, right), 2));
        code_move(lane->compiler, result + 1, apply(lane, wraps, 2));
        return true;
    }
    return false;
}

bool compile_arithmetic_intrinsic(Compiler *compiler, const char *name)
{
    static const struct {
        const char *stem;
        RmwOperation operation;
    } binary[] = {{"smax", RMW_MAX},         {"smin", RMW_MIN},    {"umax", RMW_UMAX},
                  {"umin", RMW_UMIN},        {"maxnum", RMW_FMAX}, {"minnum", RMW_FMIN},
                  {"usub.sat", RMW_USUB_SAT}};
    ScalarType type;
    if (!LLVMGetNumArgOperands(compiler->instruction) ||
        !scalar_type_of(compiler->module, LLVMTypeOf(LLVMGetOperand(compiler->instruction, 0)),
                        &type))
        return false;
    Lane lane = {compiler, 0, type.width, type.width};
    const Expr *first = variable(&lane, 0), *second = variable(&lane, 1);
    const Expr *formula = unary_intrinsic(name, first);
    if (is_named(name, "is.fpclass"))
        formula = is_in_float_class(
            first, type.kind, LLVMConstIntGetZExtValue(LLVMGetOperand(compiler->instruction, 1)));
    unsigned arity = formula ? 1 : 2;
    for (size_t i = 0; i < G_N_ELEMENTS(binary); i++)
        formula = is_named(name, binary[i].stem) ? rmw_apply(binary[i].operation, first, second)
                                                 : formula;
    if (is_named(name, "fshl") || is_named(name, "fshr") || is_named(name, "fmuladd")) {
        arity = 3;
        formula =
            is_named(name, "fmuladd")
                ? expr_binary(OP_FADD, expr_binary(OP_FMUL, first, second), variable(&lane, 2))
                : funnel_shift(&lane, is_named(name, "fshl"));
    }
    if (!formula)
        return compile_checked_arithmetic(&lane, name);
    code_move(compiler, code_register(compiler, compiler->instruction),
              apply(&lane, formula, arity));
    return true;
}

/* As C, LLVM or OpenCL C spells it. */
static bool names_function(const char *name, const MathFunction *function, bool is_float)
{
    if (!strstr(name, function->name))
        return false;
    const char *letters = is_float ? "ff" : "dd";
    g_autofree char *in_c = g_strconcat(function->name, is_float ? "f" : "", NULL);
    g_autofree char *in_llvm = g_strdup_printf("llvm.%s.f%d", function->name, is_float ? 32 : 64);
    g_autofree char *in_opencl = g_strdup_printf("_Z%zu%s%s", strlen(function->name),
                                                 function->name, letters + !function->binary);
    return g_strv_contains((const char *const[]){in_c, in_llvm, in_opencl, NULL}, name);
}

bool compile_math_call(Compiler *compiler, LLVMValueRef callee)
{
    LLVMValueRef call = compiler->instruction;
    LLVMTypeRef type = LLVMTypeOf(call);
    bool is_float = LLVMGetTypeKind(type) == LLVMFloatTypeKind;
    if ((!is_float && LLVMGetTypeKind(type) != LLVMDoubleTypeKind) || !LLVMIsAFunction(callee) ||
        !LLVMIsDeclaration(callee))
        return false;
    const MathFunction *function = math_functions;
    while (function->name && !names_function(value_name(callee), function, is_float))
        function++;
    unsigned arity = function->binary ? 2 : 1;
    if (!function->name || LLVMGetNumArgOperands(call) != arity)
        return false;
    if (LLVMTypeOf(LLVMGetOperand(call, 0)) != type ||
        LLVMTypeOf(LLVMGetOperand(call, arity - 1)) != type)
        return false;
    Lane lane = {compiler, 0, is_float ? 32 : 64};
    code_move(compiler, code_register(compiler, call), apply_math(&lane, function));
    return true;
}
