/* Calls. One of a function that the module defines is inlined, and one of a builtin or an intrinsic
 * is its operation. In the gate any other is a step of its own: see lang/callees.h. */
#include "lang/callees.h"
#include "lang/llvm/builtins.h"
#include "lang/llvm/importer.h"
#include "lang/llvm/library.h"
#include "lang/llvm/processors.h"
#include "lang/locals.h"

#include <string.h>

/* No ABI extends an argument further. */
enum { EXTENDED_WIDTH = 64 };

static Callees *callees_of(const Importer *importer)
{
    return importer->call ? importer->call->callees : NULL;
}

/* A name that starts with this byte is the linker's as it stands. */
static const char *linker_name(const Importer *importer, LLVMValueRef function)
{
    const char *name = value_name(function);
    return arena_strdup(importer->program->arena, name + (name[0] == '\1'));
}

static LLVMValueRef function_behind(LLVMValueRef value)
{
    while (LLVMIsAGlobalAlias(value))
        value = LLVMAliasGetAliasee(value);
    return LLVMIsAFunction(value);
}

/* The linker may put another definition in the place of a weak one. */
static bool is_followed(const Importer *importer, LLVMValueRef callee)
{
    const Callees *callees = callees_of(importer);
    LLVMLinkage linkage = LLVMGetLinkage(callee);
    return !LLVMIsDeclaration(callee) &&
           (!callees || (linkage != LLVMWeakAnyLinkage && linkage != LLVMLinkOnceAnyLinkage &&
                         !LLVMIsFunctionVarArg(LLVMGlobalGetValueType(callee)) &&
                         !g_hash_table_contains(callees->unfollowed, value_name(callee)) &&
                         !callees_have_type(callees, value_name(callee))));
}

/* Libatomic takes objects of any size, and the gate only those of one access. */
static bool find_builtin(const Importer *importer, LLVMValueRef call, LLVMValueRef callee,
                         Builtin *builtin)
{
    if (!LLVMIsDeclaration(callee) || !builtin_find(callee, builtin))
        return false;
    LLVMValueRef size = builtin->parameters[0] == PARAMETER_SIZE ? LLVMGetOperand(call, 0) : NULL;
    return !size || !callees_of(importer) ||
           (LLVMIsAConstantInt(size) && LLVMConstIntGetZExtValue(size) <= MAX_WIDTH &&
            is_access_width(8 * (unsigned)LLVMConstIntGetZExtValue(size)));
}

/* For an intrinsic that copies or fills too many bytes to import each access, the C function. */
static const char *long_fill_name(LLVMValueRef call, LLVMValueRef callee)
{
    static const char *const names[] = {"memcpy", "memmove", "memset"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *stem = g_strdup_printf("llvm.%s.p", names[i]);
        LLVMValueRef length =
            g_str_has_prefix(value_name(callee), stem) ? LLVMGetOperand(call, 2) : NULL;
        if (length &&
            (!LLVMIsAConstantInt(length) || LLVMConstIntGetZExtValue(length) > MAX_FILLED_BYTES))
            return names[i];
    }
    return NULL;
}

bool is_unknown_call(const Importer *importer, LLVMValueRef call)
{
    LLVMValueRef callee = called_function(call);
    Builtin builtin;
    return callees_of(importer) && !is_annotation(call) &&
           (!callee || long_fill_name(call, callee) ||
            (!is_followed(importer, callee) && !LLVMGetIntrinsicID(callee) &&
             !find_builtin(importer, call, callee, &builtin)));
}

bool import_function_address(Importer *importer, LLVMValueRef constant, unsigned width,
                             Value *value)
{
    LLVMValueRef function = function_behind(constant);
    if (!function || !callees_of(importer))
        return import_unsupported(importer, "the address of a function, an alias or a block is "
                                            "not supported as a value");
    if (LLVMGetLinkage(function) == LLVMExternalWeakLinkage)
        return import_unsupported(importer,
                                  "the address of @%s, which may be null, is not supported",
                                  value_name(function));
    *value = scalar_value(call_function_address(importer->call, linker_name(importer, function),
                                                width, &importer->error));
    return value->parts[0];
}

/* How deep a compiler unrolls a recursion is its own affair, so neither side follows one. */
static bool inline_call(Importer *importer, LLVMValueRef callee, const IrOperation *call,
                        Value *result)
{
    const char *name = value_name(callee);
    Callees *callees = callees_of(importer);
    const IrFunction *function = ir_module_find_function(importer->module, name);
    for (const Frame *frame = importer->frame; frame; frame = frame->caller) {
        if (frame->function != callee)
            continue;
        if (callees)
            g_hash_table_add(callees->unfollowed, (char *)g_intern_string(name));
        return import_unsupported(importer, "@%s is recursive, which is not supported", name);
    }
    if (function && function->unsupported)
        return import_unsupported(importer, "in the call of @%s, %s", name, function->unsupported);
    if (callees && importer->call->is_source)
        g_hash_table_add(callees->followed, (char *)linker_name(importer, callee));
    return run_function(importer, callee, call->operands, result);
}

/* `callee` may be NULL. */
static bool has_attribute(LLVMValueRef call, LLVMValueRef callee, LLVMAttributeIndex index,
                          const char *name)
{
    return attribute_at(call, index, name) || (callee && attribute_at(callee, index, name));
}

static bool touches_no_memory(LLVMValueRef owner)
{
    return attribute_at(owner, WHOLE_FUNCTION, "memory") &&
           !attribute_number(owner, WHOLE_FUNCTION, "memory");
}

static bool is_known_to_compiler(const Importer *importer, LLVMValueRef call, LLVMValueRef callee)
{
    bool is_known = has_attribute(call, callee, WHOLE_FUNCTION, "memory") ||
                    has_attribute(call, callee, LLVMAttributeReturnIndex, "noalias");
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        is_known |= has_attribute(call, callee, i + 1, "returned") ||
                    has_attribute(call, callee, i + 1, "captures") ||
                    has_attribute(call, callee, i + 1, "readonly") ||
                    has_attribute(call, callee, i + 1, "readnone") ||
                    has_attribute(call, callee, i + 1, "writeonly");
    return is_known || (callee && (!LLVMIsDeclaration(callee) ||
                                   library_is_standard(linker_name(importer, callee))));
}

static bool read_call_type(Importer *importer, LLVMValueRef call, LLVMValueRef callee,
                           CallType *type)
{
    *type = (CallType){.signature.name = callee ? linker_name(importer, callee) : NULL};
    const char *objection = signature_of_call(importer->module, importer->program->arena, call,
                                              callee, &type->signature);
    if (objection)
        return import_unsupported(importer, "in a call that is not followed, %s", objection);
    /* The intrinsic's last argument says whether it is volatile. */
    if (callee && LLVMGetIntrinsicID(callee)) {
        type->signature.name = long_fill_name(call, callee);
        type->signature.parameter_count--;
    }
    if (has_attribute(call, callee, WHOLE_FUNCTION, "returns_twice"))
        return import_unsupported(importer, "a call that may return twice is not supported");
    LLVMValueRef next = LLVMGetNextInstruction(call);
    type->is_noreturn = has_attribute(call, callee, WHOLE_FUNCTION, "noreturn") ||
                        (next && LLVMIsAUnreachableInst(next));
    type->is_constant = callee && !type->is_noreturn && !LLVMGetNumArgOperands(call) &&
                        has_attribute(call, callee, WHOLE_FUNCTION, "willreturn") &&
                        (touches_no_memory(call) || touches_no_memory(callee));
    type->is_known_to_compiler = is_known_to_compiler(importer, call, callee);
    type->may_unwind = importer->unwinding.is_judged && importer->unwinding.has_cleanup;
    return true;
}

typedef struct {
    Importer *importer;
    const IrOperation *call;
    /* The call's own type, where the source's may be another. */
    const CallType *own_type;
    const Expr *target;
    Value result;
} Site;

/* The source gives all the bits that a convention may ask for. */
static const Expr *extended(const Importer *importer, const PassedType *type, const Expr *value)
{
    if (!importer->call->is_source || !(type->is_signext || type->is_zeroext))
        return value;
    return (type->is_signext ? expr_resize_signed : expr_resize)(value,
                                                                 MAX(value->width, EXTENDED_WIDTH));
}

/* A call that is marked `tail` does not use the variables of the function that makes it. */
static const Expr *held_places(const Importer *importer, LLVMValueRef call)
{
    Bits own = 0;
    GHashTableIter locals;
    g_hash_table_iter_init(&locals, importer->frame->locals);
    for (void *index = NULL; LLVMIsACallInst(call) && LLVMIsTailCall(call) &&
                             g_hash_table_iter_next(&locals, NULL, &index);)
        own |= call_places_of(importer->call, GPOINTER_TO_UINT(index));
    return expr_with_constant(OP_AND, call_living_locals(importer->call), ~own);
}

static void lift_site(const CallType *type, void *context)
{
    const Site *site = context;
    Importer *importer = site->importer;
    Call *call = importer->call;
    if (!signatures_pass_alike(&type->signature, &site->own_type->signature)) {
        call_unsupported_if(call, importer->position, NULL,
                            "this call passes its arguments in another way than the source's");
        return;
    }
    unsigned count = signature_part_count(&type->signature);
    const Expr **arguments = ARENA_NEW(importer->thread->arena, const Expr *, count);
    const Expr **states = ARENA_NEW(importer->thread->arena, const Expr *, count);
    for (unsigned i = 0, next = 0; i < type->signature.parameter_count; i++) {
        const Value *operand = &site->call->operands[i];
        for (unsigned part = 0; part < operand->count; part++, next++) {
            arguments[next] =
                extended(importer, &type->signature.parameters[i], operand->parts[part]);
            states[next] = operand->states[part];
        }
    }
    UnknownCall unknown = {type,         importer->position,
                           site->target, arguments,
                           states,       held_places(importer, site->call->llvm)};
    call_unknown(call, &unknown);
    Value result = {site->result.count};
    memcpy(result.parts, unknown.results, sizeof result.parts);
    assign_value(importer, &site->result, &result);
    const Unwinding *unwinding = &importer->unwinding;
    Label label = unwinding->has_cleanup ? unwinding->label : call_stop_label(call);
    call_catch(call, importer->position, type, unknown.throws,
               unwinding->is_judged ? &label : NULL);
    if (type->is_noreturn)
        emit_branch(importer->thread, importer->position, NULL, call_stop_label(call));
}

/* A compiler may change how a function that is not exported takes its arguments. Neither that nor
 * an inline one is judged by itself, unless it is the one at hand. */
static bool can_leave_unfollowed(Importer *importer, LLVMValueRef callee)
{
    const IrFunction *function = ir_module_find_function(importer->module, value_name(callee));
    const Frame *outermost = importer->frame;
    while (outermost->caller)
        outermost = outermost->caller;
    if (!function || !importer->call->is_source || outermost->function == callee ||
        !(function->is_internal || (function->is_inline && function->has_atomics)))
        return true;
    return import_unsupported(importer,
                              "@%s is static or inline, and is recursive, variadic or missing from "
                              "the output, so its call is not followed; give it external linkage",
                              value_name(callee));
}

/* Either `callee` or `target` is set. */
static bool call_unknown_function(Importer *importer, LLVMValueRef callee, const Expr *target,
                                  const IrOperation *operation, Value *result)
{
    Call *call = importer->call;
    CallType own;
    if ((callee && !can_leave_unfollowed(importer, callee)) ||
        !read_call_type(importer, operation->llvm, callee, &own))
        return false;
    if (callee)
        target =
            call_function_address(call, own.signature.name,
                                  8 * LLVMPointerSize(importer->module->layout), &importer->error);
    if (!target)
        return false;
    Site site = {importer, operation, &own, target, new_registers(importer, &operation->type)};
    *result = site.result;
    if (!call->is_source) {
        call_each_type(call, importer->position, own.signature.name, lift_site, &site);
        return true;
    }
    const CallType *type = callees_add_type(call, &own);
    call_claim_type(call, importer->position, type);
    lift_site(type, &site);
    return true;
}

/* The bits of a builtin's arguments are all that its operation takes. */
static bool call_function(Importer *importer, LLVMValueRef callee, IrOperation *call, Value *result)
{
    const char *name = value_name(callee);
    Builtin builtin;
    if (is_followed(importer, callee))
        return inline_call(importer, callee, call, result);
    if (find_builtin(importer, call->llvm, callee, &builtin)) {
        for (unsigned i = 0; importer->call && importer->call->is_source && i < call->operand_count;
             i++)
            require_defined(importer, &call->operands[i], "a builtin is given undef or poison");
        fix_operands(importer, call, STATE_POISON | STATE_UNDEF);
        return import_builtin(importer, &builtin, call, result);
    }
    bool is_long_fill = callees_of(importer) && long_fill_name(call->llvm, callee) &&
                        (call->operands[2].parts[0]->op != OP_CONSTANT ||
                         call->operands[2].parts[0]->value > MAX_FILLED_BYTES);
    if (is_processor_intrinsic(importer, name))
        return import_processor_intrinsic(importer, name, call, result);
    if (LLVMGetIntrinsicID(callee) && !is_long_fill)
        return import_intrinsic(importer, name, call, result);
    if (callees_of(importer))
        return call_unknown_function(importer, callee, NULL, call, result);
    return import_unsupported(
        importer, "call of @%s, which is neither defined in the module nor a known builtin", name);
}

/* A pointer that is plainly one of the functions named so far calls that, as it may in the output.
 */
static bool call_through_pointer(Importer *importer, IrOperation *call, Value *result)
{
    Thread *thread = importer->thread;
    Value target;
    if (!import_value(importer, LLVMGetCalledValue(call->llvm), &target))
        return false;
    require_defined(importer, &target, "an execution calls undef or poison");
    *result = new_registers(importer, &call->type);
    Label done = thread_new_label(thread);
    Value own = {0};
    for (unsigned i = 0, count = importer->named_functions->len; i < count; i++) {
        LLVMValueRef callee = importer->named_functions->pdata[i];
        Value address;
        if (LLVMGlobalGetValueType(callee) != LLVMGetCalledFunctionType(call->llvm) ||
            !import_constant(importer, callee, &address))
            continue;
        Label is_callee = thread_new_label(thread);
        Label next = thread_new_label(thread);
        emit_branch(thread, importer->position,
                    expr_binary(OP_EQ, target.parts[0], address.parts[0]), is_callee)
            ->needs_certainty = true;
        emit_branch(thread, importer->position, NULL, next);
        emit_label(thread, is_callee);
        if (!call_function(importer, callee, call, &own))
            return false;
        assign_value(importer, result, &own);
        emit_branch(thread, importer->position, NULL, done);
        emit_label(thread, next);
    }
    if (!call_unknown_function(importer, NULL, target.parts[0], call, &own))
        return false;
    assign_value(importer, result, &own);
    emit_label(thread, done);
    return true;
}

static LLVMValueRef pad_of(LLVMValueRef invoke)
{
    LLVMValueRef pad = LLVMGetFirstInstruction(LLVMGetUnwindDest(invoke));
    while (LLVMIsAPHINode(pad))
        pad = LLVMGetNextInstruction(pad);
    return pad;
}

/* Clang catches everything that leaves a `noexcept` function, only to end the program. */
static bool lands_in_handler(LLVMValueRef invoke)
{
    LLVMValueRef pad = pad_of(invoke);
    return !LLVMIsALandingPadInst(pad) ||
           (LLVMGetNumClauses(pad) > 0 &&
            !LLVMIsAUnreachableInst(LLVMGetBasicBlockTerminator(LLVMGetUnwindDest(invoke))));
}

bool lands_in_cleanup(const Importer *importer, LLVMValueRef invoke)
{
    if (!LLVMIsAInvokeInst(invoke) || !importer->frame->unwinding.is_judged)
        return false;
    LLVMValueRef pad = pad_of(invoke);
    return LLVMIsALandingPadInst(pad) && LLVMGetNumClauses(pad) == 0;
}

static Unwinding unwinding_from(const Importer *importer, LLVMValueRef call, LLVMValueRef callee)
{
    if (has_attribute(call, callee, WHOLE_FUNCTION, "nounwind"))
        return (Unwinding){false};
    if (!LLVMIsAInvokeInst(call))
        return importer->frame->unwinding;
    return (Unwinding){lands_in_cleanup(importer, call), true,
                       GPOINTER_TO_UINT(g_hash_table_lookup(importer->frame->labels, call))};
}

bool import_call(Importer *importer, LLVMValueRef instruction, Value *result)
{
    LLVMValueRef called = LLVMGetCalledValue(instruction);
    LLVMValueRef callee = function_behind(called);
    if (is_annotation(instruction))
        return !callee || import_lifetime(importer, instruction, value_name(callee));
    if (LLVMIsAInlineAsm(called))
        return import_unsupported(importer, "inline assembly is not supported%s",
                                  importer->call ? "; state what it means with --spec" : "");
    if (!callee && !callees_of(importer))
        return import_unsupported(importer, "indirect calls are not supported");
    if (callee && LLVMGetCalledFunctionType(instruction) != LLVMGlobalGetValueType(callee) &&
        (is_followed(importer, callee) || !is_unknown_call(importer, instruction)))
        return fail_at(&importer->error, ERROR_INPUT, importer->position,
                       "this call does not match the type of @%s", value_name(callee));
    IrOperation call;
    if (!import_operation(importer, instruction, LLVMGetNumArgOperands(instruction), &call))
        return false;
    for (unsigned i = 0; i < call.operand_count; i++)
        apply_attributes(importer, instruction, i + 1, &call.operand_types[i], &call.operands[i]);
    if (callees_of(importer) && LLVMIsAInvokeInst(instruction) && lands_in_handler(instruction))
        callees_of(importer)->has_handler = true;
    importer->unwinding = unwinding_from(importer, instruction, callee);
    if (!(callee ? call_function(importer, callee, &call, result)
                 : call_through_pointer(importer, &call, result)))
        return false;
    apply_attributes(importer, instruction, LLVMAttributeReturnIndex, &call.type, result);
    apply_fast_math(importer, &call, result);
    return true;
}

/* A cleanup does nothing with the exception but pass it on. */
bool import_landing_pad(Importer *importer, LLVMValueRef pad, Value *result)
{
    const Expr *is_unwinding = call_is_unwinding(importer->call);
    emit_assign(importer->thread, importer->position, is_unwinding,
                expr_constant_like(is_unwinding, true));
    return import_constant(importer, LLVMGetUndef(LLVMTypeOf(pad)), result);
}

void import_resume(Importer *importer)
{
    const Unwinding *unwinding = &importer->frame->unwinding;
    emit_branch(importer->thread, importer->position, NULL,
                unwinding->has_cleanup ? unwinding->label : call_stop_label(importer->call));
}
