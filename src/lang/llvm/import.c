/* Functions and control flow. Blocks are emitted in the order of the text. */
#include "base/limits.h"
#include "lang/callees.h"
#include "lang/llvm/cxx_api.h"
#include "lang/llvm/importer.h"

#include <llvm/Config/llvm-config.h>
#include <string.h>

bool import_unsupported(Importer *importer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_at_va(&importer->error, ERROR_UNSUPPORTED, importer->position, format, arguments);
    va_end(arguments);
    return false;
}

bool import_unsupported_instruction(Importer *importer)
{
    if (!importer->instruction)
        return import_unsupported(importer, "this constant expression is not supported");
    const char *printed = instruction_printed(importer->module, importer->instruction);
    return import_unsupported(importer, "unsupported instruction '%.*s'",
                              (int)strcspn(printed, "\n"), printed);
}

bool import_type(Importer *importer, LLVMTypeRef type, PassedType *passed)
{
    if (passed_type_of(importer->module, type, passed))
        return true;
    char *name = LLVMPrintTypeToString(type);
    import_unsupported(importer, "the type '%s' is not supported", name);
    LLVMDisposeMessage(name);
    return false;
}

Value new_registers(Importer *importer, const PassedType *type)
{
    Value value = {type->part_count};
    for (unsigned i = 0; i < value.count; i++) {
        value.parts[i] = thread_temporary(importer->thread, type->parts[i].width);
        value.states[i] = importer->call ? thread_temporary(importer->thread, STATE_WIDTH) : NULL;
    }
    return value;
}

void assign_value(Importer *importer, const Value *registers, const Value *value)
{
    for (unsigned i = 0; importer->call && i < registers->count; i++)
        emit_assign(importer->thread, importer->position, registers->states[i],
                    state_of(importer, value, i));
    for (unsigned i = 0; i < registers->count; i++)
        emit_assign(importer->thread, importer->position, registers->parts[i], value->parts[i]);
}

void import_fault(Importer *importer, const Expr *condition, const char *message)
{
    Instr *fault = emit_instr(importer->thread, INSTR_FAULT, importer->position);
    fault->condition = condition;
    fault->message = message;
}

static void remember(Importer *importer, GHashTable *table, LLVMValueRef llvm, const Value *value)
{
    Value *copy = ARENA_NEW(importer->thread->arena, Value, 1);
    *copy = *value;
    g_hash_table_insert(table, llvm, copy);
}

/* Registers are made on first mention, since a use may stand before its definition. */
static bool registers_in(Importer *importer, GHashTable *table, LLVMValueRef llvm, Value *value)
{
    const Value *known = g_hash_table_lookup(table, llvm);
    if (known) {
        *value = *known;
        return true;
    }
    PassedType type;
    if (!import_type(importer, LLVMTypeOf(llvm), &type))
        return false;
    *value = new_registers(importer, &type);
    remember(importer, table, llvm, value);
    return true;
}

bool import_value(Importer *importer, LLVMValueRef llvm, Value *value)
{
    if (LLVMIsAInstruction(llvm) || LLVMIsAArgument(llvm))
        return registers_in(importer, importer->frame->values, llvm, value);
    if (LLVMIsAFunction(llvm) && !g_ptr_array_find(importer->named_functions, llvm, NULL))
        g_ptr_array_add(importer->named_functions, llvm);
    return import_constant(importer, llvm, value);
}

bool import_operation(Importer *importer, LLVMValueRef llvm, unsigned operand_count,
                      IrOperation *operation)
{
    Value *operands = ARENA_NEW(importer->thread->arena, Value, operand_count);
    PassedType *types = ARENA_NEW(importer->thread->arena, PassedType, operand_count);
    *operation = (IrOperation){
        .llvm = llvm, .operand_count = operand_count, .operands = operands, .operand_types = types};
    for (unsigned i = 0; i < operand_count; i++) {
        LLVMValueRef operand = LLVMGetOperand(llvm, i);
        if (!import_type(importer, LLVMTypeOf(operand), &types[i]) ||
            !import_value(importer, operand, &operands[i]))
            return false;
    }
    return import_type(importer, LLVMTypeOf(llvm), &operation->type);
}

static Label block_label(const Importer *importer, LLVMBasicBlockRef block)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(importer->frame->labels, block));
}

/* A phi reads its incoming registers only on entry to its block, and every predecessor sets them,
 * so it does no harm to set them for a successor that is not taken. */
static bool feed_phis(Importer *importer, LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    for (LLVMValueRef phi = LLVMGetFirstInstruction(to); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        unsigned index = 0;
        while (LLVMGetIncomingBlock(phi, index) != from)
            index++;
        Value incoming;
        Value value;
        if (!registers_in(importer, importer->frame->incoming, phi, &incoming) ||
            !import_value(importer, LLVMGetIncomingValue(phi, index), &value))
            return false;
        assign_value(importer, &incoming, &value);
    }
    return true;
}

Bits case_value(LLVMValueRef instruction, unsigned successor)
{
#if LLVM_VERSION_MAJOR >= 22
    return llvm_integer_bits(LLVMGetSwitchCaseValue(instruction, successor));
#else
    return llvm_integer_bits(LLVMGetOperand(instruction, 2 * successor));
#endif
}

/* An `invoke` unwinds from within its call. */
static unsigned successor_count(LLVMValueRef terminator)
{
    return LLVMIsAInvokeInst(terminator) ? 1 : LLVMGetNumSuccessors(terminator);
}

/* A `br`, a `switch`, or the end of an `invoke`. */
static bool import_jump(Importer *importer, LLVMValueRef jump)
{
    unsigned successors = successor_count(jump);
    for (unsigned i = 0; i < successors; i++) {
        if (!feed_phis(importer, LLVMGetInstructionParent(jump), LLVMGetSuccessor(jump, i)))
            return false;
    }
    bool is_switch = LLVMIsASwitchInst(jump);
    Value tested = {0};
    if (successors > 1 &&
        !import_value(importer, is_switch ? LLVMGetOperand(jump, 0) : LLVMGetCondition(jump),
                      &tested))
        return false;
    require_defined(importer, &tested, "an execution branches on undef or poison");
    /* Successor 0 is a switch's default, and a branch's target for true. */
    for (unsigned i = 1; i < successors; i++) {
        Bits value = is_switch ? case_value(jump, i) : 0;
        emit_branch(importer->thread, importer->position,
                    expr_with_constant(OP_EQ, tested.parts[0], value),
                    block_label(importer, LLVMGetSuccessor(jump, i)));
    }
    emit_branch(importer->thread, importer->position, NULL,
                block_label(importer, LLVMGetSuccessor(jump, 0)));
    return true;
}

static bool import_return(Importer *importer, LLVMValueRef instruction)
{
    Value value = {0};
    if (LLVMGetNumOperands(instruction) &&
        !import_value(importer, LLVMGetOperand(instruction, 0), &value))
        return false;
    LLVMValueRef function = importer->frame->function;
    for (unsigned i = 0; importer->call && value.count == 1 && i < LLVMCountParams(function); i++) {
        Value promised;
        if (attribute_at(function, i + 1, "returned") &&
            import_value(importer, LLVMGetParam(function, i), &promised))
            import_fault(
                importer,
                expr_not(expr_binary(OP_EQ, promised.parts[0],
                                     expr_resize(value.parts[0], promised.parts[0]->width))),
                "the function does not return the parameter that is marked 'returned'");
    }
    assign_value(importer, &importer->frame->result, &value);
    emit_branch(importer->thread, importer->position, NULL, importer->frame->exit);
    return true;
}

/* `result` stays empty if there is nothing to assign. */
static bool evaluate(Importer *importer, LLVMValueRef instruction, Value *result)
{
    IrOperation operation;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMBr:
    case LLVMSwitch:
        return import_jump(importer, instruction);
    case LLVMRet:
        return import_return(importer, instruction);
    case LLVMUnreachable:
        import_fault(importer, NULL, "an execution reaches 'unreachable'");
        return true;
    case LLVMPHI:
        if (!registers_in(importer, importer->frame->incoming, instruction, result) ||
            !import_operation(importer, instruction, 0, &operation))
            return false;
        apply_fast_math(importer, &operation, result);
        return true;
    case LLVMCall:
    case LLVMInvoke:
        return import_call(importer, instruction, result);
    case LLVMLandingPad:
        return import_landing_pad(importer, instruction, result);
    case LLVMResume:
        import_resume(importer);
        return true;
    case LLVMAlloca:
        return true;
    case LLVMLoad:
    case LLVMStore:
    case LLVMFence:
    case LLVMAtomicCmpXchg:
    case LLVMAtomicRMW:
        return import_access(importer, instruction, result);
    default:
        if (LLVMIsATerminatorInst(instruction))
            return import_unsupported_instruction(importer);
        return import_operation(importer, instruction, (unsigned)LLVMGetNumOperands(instruction),
                                &operation) &&
               compute(importer, &operation, result);
    }
}

static void move_to(Importer *importer, LLVMValueRef instruction)
{
    importer->instruction = instruction;
    importer->position = instruction_position(importer->module, instruction);
}

static bool import_effect(Importer *importer, LLVMValueRef instruction)
{
    Value result = {0};
    Value registers = {0};
    if (!evaluate(importer, instruction, &result) ||
        (result.count && !import_value(importer, instruction, &registers)))
        return false;
    assign_value(importer, &registers, &result);
    if (!LLVMIsAInvokeInst(instruction))
        return true;
    if (!import_jump(importer, instruction))
        return false;
    if (!lands_in_cleanup(importer, instruction))
        return true;
    LLVMBasicBlockRef pad = LLVMGetUnwindDest(instruction);
    emit_label(importer->thread,
               GPOINTER_TO_UINT(g_hash_table_lookup(importer->frame->labels, instruction)));
    bool is_fed = feed_phis(importer, LLVMGetInstructionParent(instruction), pad);
    emit_branch(importer->thread, importer->position, NULL, block_label(importer, pad));
    return is_fed;
}

/* Much of a callee, and any cleanup, may never run. So in the gate, what is not modelled there
 * counts only if it is reached. */
static bool postpone_error(Importer *importer, unsigned first)
{
    if (!importer->call || !importer->call->callees || importer->error->code != ERROR_UNSUPPORTED ||
        !(importer->frame->caller || LLVMHasPersonalityFn(importer->frame->function)))
        return false;
    g_ptr_array_set_size(importer->thread->instructions, (int)first);
    call_postpone_error(importer->call, importer->error);
    g_clear_error(&importer->error);
    return true;
}

static bool import_instruction(Importer *importer, LLVMValueRef instruction)
{
    move_to(importer, instruction);
    if (importer->thread->instructions->len > MAX_STEPS)
        return fail_at(&importer->error, ERROR_LIMIT, importer->position,
                       "with its calls inlined, the function has more than %d instructions",
                       MAX_STEPS);
    LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
    if (instruction == LLVMGetFirstInstruction(block))
        emit_label(importer->thread, block_label(importer, block));
    unsigned first = importer->thread->instructions->len;
    return import_effect(importer, instruction) || postpone_error(importer, first);
}

/* The name of an alloca that no other thread can reach stands for what it holds, as it did in C. */
static void record_name(Importer *importer, LLVMValueRef instruction)
{
    const InstructionText *text = g_hash_table_lookup(importer->module->texts, instruction);
    const Value *value = g_hash_table_lookup(importer->frame->variables, instruction);
    Storage storage =
        LLVMIsAAllocaInst(instruction) ? alloca_storage(importer, instruction) : STORAGE_SHARED;
    LLVMTypeRef type =
        storage == STORAGE_SHARED ? LLVMTypeOf(instruction) : LLVMGetAllocatedType(instruction);
    if (!value)
        value = g_hash_table_lookup(importer->frame->values, instruction);
    const char *name = *value_name(instruction) || !text ? value_name(instruction) : text->name;
    if (!value || !name)
        return;
    Observable *observable = ARENA_NEW(importer->thread->arena, Observable, 1);
    ScalarType scalar;
    if (scalar_type_of(importer->module, type, &scalar)) {
        describe_scalar(scalar, observable);
        observable->value = value->parts[0];
        if (storage == STORAGE_PRIVATE && is_access_width(stored_width(scalar.width)))
            observable->value =
                access_load(importer, &(Access){ORDER_NON_ATOMIC, .address = value->parts[0]},
                            scalar.width)
                    .parts[0];
        if (scalar.kind == SCALAR_BFLOAT) {
            observable->value = bfloat_to_float(observable->value);
            observable->format = FORMAT_FLOAT;
        }
    }
    g_hash_table_insert(importer->names, (char *)name, observable);
}

/* Landing pads get none, and are left out, unless the gate follows exceptions to them. */
static void label_blocks(Importer *importer)
{
    Frame *frame = importer->frame;
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(frame->function); block;
         block = LLVMGetNextBasicBlock(block)) {
        if (!LLVMGetFirstUse(LLVMBasicBlockAsValue(block)))
            g_ptr_array_add(pending, block);
    }
    while (pending->len) {
        LLVMBasicBlockRef block = g_ptr_array_steal_index(pending, pending->len - 1);
        if (g_hash_table_contains(frame->labels, block))
            continue;
        g_hash_table_insert(frame->labels, block,
                            GUINT_TO_POINTER(thread_new_label(importer->thread)));
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < successor_count(terminator); i++)
            g_ptr_array_add(pending, LLVMGetSuccessor(terminator, i));
        if (lands_in_cleanup(importer, terminator)) {
            g_hash_table_insert(frame->labels, terminator,
                                GUINT_TO_POINTER(thread_new_label(importer->thread)));
            g_ptr_array_add(pending, LLVMGetUnwindDest(terminator));
        }
    }
}

static bool import_body(Importer *importer)
{
    Frame *frame = importer->frame;
    label_blocks(importer);
    FOR_EACH_INSTRUCTION(instruction, frame->function)
    {
        move_to(importer, instruction);
        if (LLVMIsAAllocaInst(instruction) && !import_alloca(importer, instruction))
            return false;
    }
    FOR_EACH_INSTRUCTION(instruction, frame->function)
    {
        if (!g_hash_table_contains(frame->labels, LLVMGetInstructionParent(instruction)))
            continue;
        if (!import_instruction(importer, instruction))
            return false;
    }
    emit_label(importer->thread, frame->exit);
    for (LLVMValueRef instruction = next_instruction(frame->function, NULL);
         instruction && g_hash_table_size(frame->locals);
         instruction = LLVMGetNextInstruction(instruction))
        set_alloca_alive(importer, instruction, false);
    if (importer->names && !frame->caller) {
        FOR_EACH_INSTRUCTION(instruction, frame->function)
        record_name(importer, instruction);
    }
    return true;
}

/* Nothing in the callee assigns to the caller's registers, so the arguments need no copies, and
 * those that are constants remain so. */
bool run_function(Importer *importer, LLVMValueRef function, const Value *arguments, Value *result)
{
    PassedType type;
    if (!import_type(importer, LLVMGetReturnType(LLVMGlobalGetValueType(function)), &type))
        return false;
    if (importer->depth >= MAX_NESTING)
        return fail_at(&importer->error, ERROR_LIMIT, importer->position,
                       "calls are nested more than %d deep", MAX_NESTING);
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) incoming = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) locals = g_hash_table_new(NULL, NULL);
    Unwinding unwinding = importer->unwinding;
    Frame frame = {
        .caller = importer->frame,
        .function = function,
        .values = values,
        .incoming = incoming,
        .variables = variables,
        .labels = labels,
        .locals = locals,
        .result = new_registers(importer, &type),
        .exit = thread_new_label(importer->thread),
        .unwinding = unwinding,
    };
    frame.unwinding.is_judged &= !attribute_at(function, WHOLE_FUNCTION, "nounwind");
    const IrFunction *known = ir_module_find_function(importer->module, value_name(function));
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        Value argument = arguments[i];
        if (known && known->signature.parameters[i].is_byval &&
            !import_byval(importer, &known->signature.parameters[i], frame.caller, &argument))
            return false;
        PassedType passed;
        passed_type_of(importer->module, LLVMTypeOf(LLVMGetParam(function, i)), &passed);
        apply_attributes(importer, function, i + 1, &passed, &argument);
        remember(importer, values, LLVMGetParam(function, i), &argument);
    }

    LLVMValueRef call = importer->instruction;
    importer->frame = &frame;
    importer->depth++;
    bool is_imported = import_body(importer);
    importer->depth--;
    importer->frame = frame.caller;
    importer->unwinding = unwinding;
    if (call)
        move_to(importer, call);
    *result = frame.result;
    apply_attributes(importer, function, LLVMAttributeReturnIndex, &type, result);
    return is_imported;
}

static Value *group_arguments(Importer *importer, const Signature *signature)
{
    const Call *call = importer->call;
    Value *values = ARENA_NEW(importer->thread->arena, Value, signature->parameter_count);
    for (unsigned i = 0, next = 0; i < signature->parameter_count; i++) {
        const PassedType *type = &signature->parameters[i];
        for (unsigned part = 0; part < type->part_count; part++, next++)
            append_part(&values[i],
                        (Value){1,
                                {expr_resize(call->arguments[next], type->parts[part].width)},
                                {call->argument_states ? call->argument_states[next] : NULL}});
    }
    return values;
}

/* A run that stops has no result, so any will do. */
static void finish_calls(Importer *importer, Value *result)
{
    Call *call = importer->call;
    if (call->callees && call->is_source)
        callees_finish_source(call);
    call_place_stop(call);
    for (unsigned i = 0; i < result->count; i++)
        poison_if(importer, result, i, call->has_stopped);
}

bool import_function(Importer *importer, const IrFunction *function, GError **error)
{
    if (function->unsupported)
        return fail_at(error, ERROR_UNSUPPORTED, function->position, "%s", function->unsupported);
    g_autoptr(GHashTable) sites = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) constants = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) named_functions = g_ptr_array_new();
    importer->named_functions = named_functions;
    importer->unwinding.is_judged = importer->call && importer->call->callees;
    importer->sites = sites;
    importer->constants = constants;
    importer->position = function->position;
    const GPtrArray *instructions = importer->thread->instructions;
    for (unsigned i = 0; i < instructions->len; i++)
        importer->last_site = MAX(importer->last_site, ((Instr *)instructions->pdata[i])->site);

    Value result = {0};
    g_mutex_lock(importer->module->lock);
    bool is_imported = run_function(importer, importer->module->bodies->pdata[function->index],
                                    group_arguments(importer, &function->signature), &result);
    g_mutex_unlock(importer->module->lock);
    if (!is_imported) {
        g_propagate_error(error, g_steal_pointer(&importer->error));
        return false;
    }
    if (importer->call)
        finish_calls(importer, &result);
    for (unsigned i = 0; importer->call && i < result.count; i++) {
        importer->call->results[i] = result.parts[i];
        importer->call->result_states[i] = result.states[i];
    }
    return true;
}

bool ir_import(const IrModule *module, const IrFunction *function, Call *call, GError **error)
{
    Importer importer = {module, call->program, call->thread, .call = call};
    return import_function(&importer, function, error);
}
