/* opcodes.c: the instructions that are understood. Any other is refused. */
#include "lang/spirv/lifter.h"
#include "syntax/asm.h"

/* What may also stand outside a function. */
static const OpcodeRow values[] = {
    {"OpConstant", .lift = spirv_lift_constant},
    {"OpConstantTrue", .lift = spirv_lift_constant},
    {"OpConstantFalse", .lift = spirv_lift_constant},
    {"OpConstantNull", .lift = spirv_lift_null},
    {"OpConstantComposite", .lift = spirv_lift_construct},
    {"OpSpecConstantComposite", .lift = spirv_lift_construct},
    {"OpUndef", .lift = spirv_lift_undefined},
    {"OpVariable", .lift = spirv_lift_variable},

    {"OpIAdd", spirv_lift_binary, .op = OP_ADD},
    {"OpISub", spirv_lift_binary, .op = OP_SUB},
    {"OpIMul", spirv_lift_binary, .op = OP_MUL},
    {"OpUDiv", spirv_lift_binary, .op = OP_UDIV},
    {"OpSDiv", spirv_lift_binary, .op = OP_SDIV},
    {"OpUMod", spirv_lift_binary, .op = OP_UREM},
    {"OpSRem", spirv_lift_binary, .op = OP_SREM},
    {"OpBitwiseAnd", spirv_lift_binary, .op = OP_AND},
    {"OpBitwiseOr", spirv_lift_binary, .op = OP_OR},
    {"OpBitwiseXor", spirv_lift_binary, .op = OP_XOR},
    {"OpLogicalAnd", spirv_lift_binary, .op = OP_AND},
    {"OpLogicalOr", spirv_lift_binary, .op = OP_OR},
    {"OpFAdd", spirv_lift_binary, .op = OP_FADD},
    {"OpFSub", spirv_lift_binary, .op = OP_FSUB},
    {"OpFMul", spirv_lift_binary, .op = OP_FMUL},
    {"OpFDiv", spirv_lift_binary, .op = OP_FDIV},
    {"OpShiftLeftLogical", spirv_lift_shift, .op = OP_SHL},
    {"OpShiftRightLogical", spirv_lift_shift, .op = OP_LSHR},
    {"OpShiftRightArithmetic", spirv_lift_shift, .op = OP_ASHR},
    {"OpNot", .lift = spirv_lift_not},
    {"OpLogicalNot", .lift = spirv_lift_not},
    {"OpSNegate", .lift = spirv_lift_negate},
    {"OpFNegate", spirv_lift_sign_bit, .op = OP_XOR},
    {"OpSelect", .lift = spirv_lift_select},

    {"OpIEqual", spirv_lift_comparison, .op = OP_EQ},
    {"OpINotEqual", spirv_lift_comparison, OP_EQ, .inverts = true},
    {"OpLogicalEqual", spirv_lift_comparison, .op = OP_EQ},
    {"OpLogicalNotEqual", spirv_lift_comparison, OP_EQ, .inverts = true},
    {"OpPtrEqual", spirv_lift_comparison, .op = OP_EQ},
    {"OpPtrNotEqual", spirv_lift_comparison, OP_EQ, .inverts = true},
    {"OpULessThan", spirv_lift_comparison, .op = OP_ULT},
    {"OpUGreaterThan", spirv_lift_comparison, OP_ULT, .swaps = true},
    {"OpUGreaterThanEqual", spirv_lift_comparison, OP_ULT, .inverts = true},
    {"OpULessThanEqual", spirv_lift_comparison, OP_ULT, .swaps = true, .inverts = true},
    {"OpSLessThan", spirv_lift_comparison, .op = OP_SLT},
    {"OpSGreaterThan", spirv_lift_comparison, OP_SLT, .swaps = true},
    {"OpSGreaterThanEqual", spirv_lift_comparison, OP_SLT, .inverts = true},
    {"OpSLessThanEqual", spirv_lift_comparison, OP_SLT, .swaps = true, .inverts = true},
    {"OpFOrdEqual", spirv_lift_comparison, .op = OP_FEQ},
    {"OpFUnordNotEqual", spirv_lift_comparison, OP_FEQ, .inverts = true},
    {"OpFOrdLessThan", spirv_lift_comparison, .op = OP_FLT},
    {"OpFOrdGreaterThan", spirv_lift_comparison, OP_FLT, .swaps = true},
    {"OpFUnordGreaterThanEqual", spirv_lift_comparison, OP_FLT, .inverts = true},
    {"OpFUnordLessThanEqual", spirv_lift_comparison, OP_FLT, .swaps = true, .inverts = true},
    {"OpFOrdLessThanEqual", spirv_lift_float_inequality, .op = OP_FEQ},
    {"OpFOrdGreaterThanEqual", spirv_lift_float_inequality, OP_FEQ, .swaps = true},
    {"OpFUnordGreaterThan", spirv_lift_float_inequality, OP_FEQ, .inverts = true},
    {"OpFUnordLessThan", spirv_lift_float_inequality, OP_FEQ, .swaps = true, .inverts = true},
    {"OpFOrdNotEqual", spirv_lift_float_inequality, .op = OP_FLT},
    {"OpFUnordEqual", spirv_lift_float_inequality, OP_FLT, .inverts = true},
    {"OpUnordered", spirv_lift_unordered, .op = OP_FEQ},
    {"OpOrdered", spirv_lift_unordered, OP_FEQ, .inverts = true},
    {"OpIsNan", spirv_lift_is_nan, .op = OP_FEQ},

    {"OpUConvert", spirv_lift_convert, .op = OP_ZEXT},
    {"OpSConvert", spirv_lift_convert, .op = OP_SEXT},
    {"OpFConvert", spirv_lift_convert, .op = OP_FCONVERT},
    {"OpConvertPtrToU", spirv_lift_convert, .op = OP_ZEXT},
    {"OpConvertUToPtr", spirv_lift_convert, .op = OP_ZEXT},
    {"OpBitcast", .lift = spirv_lift_bitcast},
    {"OpCopyObject", .lift = spirv_lift_bitcast},
    {"OpCompositeConstruct", .lift = spirv_lift_construct},
    {"OpCompositeExtract", .lift = spirv_lift_extract},
    {"OpCompositeInsert", .lift = spirv_lift_insert},

    {"OpPtrCastToGeneric", .lift = spirv_lift_class_cast},
    {"OpGenericCastToPtr", .lift = spirv_lift_class_cast},
    {"OpAccessChain", .lift = spirv_lift_access_chain},
    {"OpInBoundsAccessChain", .lift = spirv_lift_access_chain},
    {"OpPtrAccessChain", .lift = spirv_lift_pointer_chain},
    {"OpInBoundsPtrAccessChain", .lift = spirv_lift_pointer_chain},
};

/* What has both an effect and a result. */
static const OpcodeRow actions[] = {
    {"OpLoad", .lift = spirv_lift_load},
    {"OpAtomicLoad", .lift = spirv_lift_atomic_load},
    {"OpAtomicExchange", spirv_lift_atomic_update, .rmw = RMW_XCHG},
    {"OpAtomicIAdd", spirv_lift_atomic_update, .rmw = RMW_ADD},
    {"OpAtomicISub", spirv_lift_atomic_update, .rmw = RMW_SUB},
    {"OpAtomicAnd", spirv_lift_atomic_update, .rmw = RMW_AND},
    {"OpAtomicOr", spirv_lift_atomic_update, .rmw = RMW_OR},
    {"OpAtomicXor", spirv_lift_atomic_update, .rmw = RMW_XOR},
    {"OpAtomicSMin", spirv_lift_atomic_update, .rmw = RMW_MIN},
    {"OpAtomicSMax", spirv_lift_atomic_update, .rmw = RMW_MAX},
    {"OpAtomicUMin", spirv_lift_atomic_update, .rmw = RMW_UMIN},
    {"OpAtomicUMax", spirv_lift_atomic_update, .rmw = RMW_UMAX},
    {"OpAtomicFAddEXT", spirv_lift_atomic_update, .rmw = RMW_FADD},
    {"OpAtomicFMinEXT", spirv_lift_atomic_update, .rmw = RMW_FMIN},
    {"OpAtomicFMaxEXT", spirv_lift_atomic_update, .rmw = RMW_FMAX},
    {"OpAtomicIIncrement", spirv_lift_atomic_count, .rmw = RMW_ADD},
    {"OpAtomicIDecrement", spirv_lift_atomic_count, .rmw = RMW_SUB},
    {"OpAtomicCompareExchange", spirv_lift_compare_exchange, .rmw = RMW_XCHG},
    {"OpAtomicCompareExchangeWeak", spirv_lift_compare_exchange, .rmw = RMW_XCHG},
    {"OpAtomicFlagTestAndSet", spirv_lift_flag_set, .rmw = RMW_XCHG},
    {"OpFunctionCall", .lift = spirv_lift_call},
};

static const OpcodeRow statements[] = {
    {"OpStore", .lift = spirv_lift_store},
    {"OpAtomicStore", .lift = spirv_lift_atomic_store},
    {"OpAtomicFlagClear", .lift = spirv_lift_flag_clear},
    {"OpMemoryBarrier", .lift = spirv_lift_memory_barrier},
    {"OpControlBarrier", .lift = spirv_lift_control_barrier},
    {"OpLifetimeStart", .lift = spirv_lift_lifetime},
    {"OpLifetimeStop", .lift = spirv_lift_lifetime},
    {"OpBranch", .lift = spirv_lift_branch},
    {"OpBranchConditional", .lift = spirv_lift_conditional_branch},
    {"OpSwitch", .lift = spirv_lift_switch},
    {"OpReturn", .lift = spirv_lift_return},
    {"OpReturnValue", .lift = spirv_lift_return},
    {"OpUnreachable", .lift = spirv_lift_unreachable},
    {"OpLoopMerge", .lift = spirv_lift_hint},
    {"OpSelectionMerge", .lift = spirv_lift_hint},
    {"OpNop", .lift = spirv_lift_hint},
};

static const OpcodeRow opencl_instructions[] = {
    {"s_min", spirv_lift_combination, .rmw = RMW_MIN},
    {"s_max", spirv_lift_combination, .rmw = RMW_MAX},
    {"u_min", spirv_lift_combination, .rmw = RMW_UMIN},
    {"u_max", spirv_lift_combination, .rmw = RMW_UMAX},
    {"u_sub_sat", spirv_lift_combination, .rmw = RMW_USUB_SAT},
    {"fmin", spirv_lift_combination, .rmw = RMW_FMIN},
    {"fmax", spirv_lift_combination, .rmw = RMW_FMAX},
    {"fabs", spirv_lift_sign_bit, .op = OP_AND},
};

static const OpcodeRow *read_extended_opcode(Step *step)
{
    const SpirvInstruction *set = spirv_definition(step->lifter->module, spirv_read_word(step));
    const char *name = spirv_read_word(step);
    bool is_opencl =
        spirv_is(set, "OpExtInstImport") && g_str_equal(spirv_operand(set, 0), "OpenCL.std");
    const OpcodeRow *row = is_opencl ? ASM_FIND_ROW(opencl_instructions, name) : NULL;
    if (!row)
        spirv_fail(step, ERROR_UNSUPPORTED, "unsupported extended instruction '%s'", name);
    return row;
}

static bool is_debug_information(const SpirvModule *module, const SpirvInstruction *instruction)
{
    const SpirvInstruction *set = spirv_definition(module, spirv_operand(instruction, 1));
    if (!spirv_is(instruction, "OpExtInst") || !spirv_is(set, "OpExtInstImport"))
        return false;
    const char *name = spirv_operand(set, 0);
    return g_str_has_prefix(name, "NonSemantic.") || g_str_equal(name, "OpenCL.DebugInfo.100");
}

/* Reads the result's type too. NULL if the instruction is not understood where it stands. */
static const OpcodeRow *read_opcode(Step *step)
{
    const SpirvInstruction *instruction = step->instruction;
    const char *opcode = instruction->opcode;
    if (!instruction->result)
        return ASM_FIND_ROW(statements, opcode);
    const OpcodeRow *row = ASM_FIND_ROW(values, opcode);
    if (!row && step->activation->function)
        row = ASM_FIND_ROW(actions, opcode);
    if (!row && !spirv_is(instruction, "OpExtInst") && !spirv_is(instruction, "OpSpecConstantOp"))
        return NULL;
    step->result = spirv_zero(step->lifter, spirv_read_type(step));
    if (row)
        return row;
    if (spirv_is(instruction, "OpExtInst"))
        return read_extended_opcode(step);
    g_autofree char *wrapped = g_strconcat("Op", spirv_read_word(step), NULL);
    return ASM_FIND_ROW(values, wrapped);
}

static void check_result(Step *step)
{
    const char *decoration =
        spirv_annotations(step->lifter->module, step->instruction->result).unknown_decoration;
    if (decoration)
        spirv_fail(step, ERROR_UNSUPPORTED, "the decoration '%s' is not supported", decoration);
    const SpirvType *type = step->result.type;
    for (unsigned i = 0; i < type->part_count; i++)
        spirv_require(step, step->result.parts[i]->width == type->parts[i].width);
    if (step->lifter->error)
        step->result = spirv_zero(step->lifter, type);
}

SpirvValue spirv_lift_instruction(Activation *activation, const SpirvInstruction *instruction)
{
    Step step = {activation, activation->lifter, .instruction = instruction};
    if (activation->function && is_debug_information(step.lifter->module, instruction))
        return step.result;
    step.row = read_opcode(&step);
    if (!step.row)
        spirv_fail(&step, ERROR_UNSUPPORTED, "unsupported instruction '%s'", instruction->opcode);
    else if (!step.lifter->error)
        step.row->lift(&step);
    if (spirv_has_operand(&step))
        spirv_fail(&step, ERROR_INPUT, "this %s has too many operands", instruction->opcode);
    if (step.result.type)
        check_result(&step);
    return step.result;
}
