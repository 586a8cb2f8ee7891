/* Calls, and the functions that are operations of the bytecode. The library is made of these. */
#include "lang/llvm/bytecode/source.h"

#include "lang/llvm/bytecode/device.h"
#include "lang/llvm/importer.h"
#include "lang/llvm/triple.h"

#include <string.h>

enum { MAX_ARGUMENTS = 4, MALLOC_ALIGNMENT = 16 };

typedef struct PrimitiveFunction PrimitiveFunction;

typedef struct {
    Compiler *compiler;
    const PrimitiveFunction *function;
    /* Zero where the call gives none. */
    CodeOperand arguments[MAX_ARGUMENTS];
    /* The call, or NULL if it goes through a pointer. */
    LLVMValueRef instruction;
} PrimitiveCall;

struct PrimitiveFunction {
    /* Separated by spaces. One that ends in '*' is a prefix. */
    const char *names;
    /* Returns the result. */
    CodeOperand (*compile)(const PrimitiveCall *call);
    CodeKind kind;
    unsigned arity;
    const char *text;
    /* Otherwise a program may define the function for itself. */
    bool replaces_definition;
};

static CodeOperand zero(const PrimitiveCall *call)
{
    return code_constant(call->compiler, 0);
}

static CodeOperand one(const PrimitiveCall *call)
{
    return code_constant(call->compiler, 1);
}

static CodeOperand third_argument(const PrimitiveCall *call)
{
    return call->arguments[2];
}

static void emit_return(Compiler *compiler, CodeOperand value)
{
    CodeOperand *result = ARENA_NEW(compiler->linker->code->arena, CodeOperand, 1);
    *result = value;
    CodeOp *op = code_emit(compiler, CODE_RETURN, CODE_NONE, CODE_NONE, CODE_NONE);
    op->arguments = result;
    op->argument_count = 1;
}

/* std::__detail::__atomic_spin gives up after its first try. */
static CodeOperand stop_spinning(const PrimitiveCall *call)
{
    LLVMValueRef caller = call->instruction
                              ? LLVMGetBasicBlockParent(LLVMGetInstructionParent(call->instruction))
                              : NULL;
    if (caller && g_str_has_prefix(value_name(caller), "_ZNSt8__detail13__atomic_spin"))
        emit_return(call->compiler, zero(call));
    return zero(call);
}

static CodeOperand first_argument(const PrimitiveCall *call)
{
    return call->arguments[0];
}

static CodeOp *emit_row(const PrimitiveCall *call)
{
    unsigned arity = call->function->arity;
    CodeOp *op = code_emit(
        call->compiler, call->function->kind, arity > 0 ? call->arguments[0] : CODE_NONE,
        arity > 1 ? call->arguments[1] : CODE_NONE, arity > 2 ? call->arguments[2] : CODE_NONE);
    op->text = call->function->text;
    return op;
}

static CodeOperand perform(const PrimitiveCall *call)
{
    emit_row(call);
    return call->arguments[0];
}

static CodeOperand end_process(const PrimitiveCall *call)
{
    code_emit(call->compiler, CODE_EXIT_STATUS, call->arguments[0], CODE_NONE, CODE_NONE);
    return perform(call);
}

static CodeOperand move_bytes(const PrimitiveCall *call)
{
    CodeOp *op = emit_row(call);
    for (unsigned i = 0; call->instruction && i < G_N_ELEMENTS(op->alignments); i++) {
        LLVMAttributeRef alignment = attribute_at(call->instruction, i + 1, "align");
        op->alignments[i] = alignment ? (unsigned)LLVMGetEnumAttributeValue(alignment) : 0;
    }
    return call->arguments[0];
}

static CodeOperand ask(const PrimitiveCall *call)
{
    return code_result(call->compiler, emit_row(call), CODE_NONE, POINTER_WIDTH);
}

static CodeOperand define(const PrimitiveCall *call)
{
    CodeOp *op = emit_row(call);
    op->flags = CODE_ZEROES;
    return code_result(call->compiler, op, CODE_NONE, POINTER_WIDTH);
}

static CodeOperand choose_truth(const PrimitiveCall *call)
{
    CodeOp *op = code_emit(call->compiler, CODE_CHOOSE, code_constant(call->compiler, 2), CODE_NONE,
                           CODE_NONE);
    return code_result(call->compiler, op, CODE_NONE, POINTER_WIDTH);
}

static CodeOperand check(const PrimitiveCall *call)
{
    Compiler *compiler = call->compiler;
    CodeOperand fails =
        code_operate(compiler, OP_EQ, POINTER_WIDTH, call->arguments[0], zero(call));
    unsigned branch = code_skip_if_zero(compiler, fails, 1);
    emit_row(call);
    code_land(compiler, branch);
    return zero(call);
}

static CodeOperand allocate(const PrimitiveCall *call, CodeOperand bytes, CodeOperand alignment,
                            unsigned flags)
{
    Compiler *compiler = call->compiler;
    CodeOp *op = code_emit(compiler, CODE_MALLOC, bytes, alignment, CODE_NONE);
    op->flags = flags;
    if (call->instruction)
        op->variable = source_variable_given(compiler->linker, call->instruction);
    return code_result(compiler, op, CODE_NONE, POINTER_WIDTH);
}

static CodeOperand call_malloc(const PrimitiveCall *call)
{
    return allocate(call, call->arguments[0], code_constant(call->compiler, MALLOC_ALIGNMENT), 0);
}

static CodeOperand call_calloc(const PrimitiveCall *call)
{
    CodeOperand bytes =
        code_operate(call->compiler, OP_MUL, MAX_WIDTH, call->arguments[0], call->arguments[1]);
    return allocate(call, bytes, code_constant(call->compiler, MALLOC_ALIGNMENT), CODE_ZEROES);
}

static CodeOperand call_aligned_alloc(const PrimitiveCall *call)
{
    return allocate(call, call->arguments[1], call->arguments[0], 0);
}

static CodeOperand call_aligned_new(const PrimitiveCall *call)
{
    return allocate(call, call->arguments[0], call->arguments[1], 0);
}

/* The handle is stored before the thread starts, as the C library does it. */
static CodeOperand create_thread(const PrimitiveCall *call)
{
    Compiler *compiler = call->compiler;
    CodeOperand handle = ask(call);
    code_store(compiler, call->arguments[0], handle, POINTER_WIDTH);
    code_emit(compiler, CODE_SPAWN, handle, call->arguments[2], call->arguments[3]);
    return zero(call);
}

static CodeOperand join_thread(const PrimitiveCall *call)
{
    Compiler *compiler = call->compiler;
    CodeOperand result = ask(call);
    unsigned branch = code_skip_if_zero(compiler, call->arguments[1], POINTER_WIDTH);
    code_store(compiler, call->arguments[1], result, POINTER_WIDTH);
    code_land(compiler, branch);
    return zero(call);
}

static CodeOp *emit_atomic(const PrimitiveCall *call, CodeOperand b, CodeOperand c,
                           Ordering ordering, unsigned flags)
{
    CodeOp *op = code_emit(call->compiler, call->function->kind, call->arguments[0], b, c);
    op->ordering = ordering;
    op->failure_ordering = ORDER_MONOTONIC;
    op->scope = SCOPE_SYSTEM;
    op->flags = flags;
    op->width = 32;
    return op;
}

static CodeOperand lock_word(const PrimitiveCall *call)
{
    Compiler *compiler = call->compiler;
    CodeOp *op = emit_atomic(call, zero(call), code_constant(compiler, 1), ORDER_ACQUIRE,
                             CODE_LOCKS | CODE_NEEDS_VALUE);
    op->result = code_temporaries(compiler, 2);
    op->result_count = 2;
    return op->result;
}

static CodeOperand try_lock_word(const PrimitiveCall *call)
{
    CodeOperand found = lock_word(call);
    g_array_index(call->compiler->ops, CodeOp, call->compiler->ops->len - 1).flags |= CODE_TRIES;
    return found;
}

/* An empty variable marks the top of the stack. */
static CodeOperand save_stack(const PrimitiveCall *call)
{
    return code_result(call->compiler,
                       code_emit(call->compiler, CODE_ALLOCA, zero(call), zero(call), CODE_NONE),
                       CODE_NONE, POINTER_WIDTH);
}

static CodeOperand restore_stack(const PrimitiveCall *call)
{
    emit_row(call)->flags = CODE_ENDS_LATER;
    return zero(call);
}

static CodeOperand unlock_word(const PrimitiveCall *call)
{
    emit_atomic(call, zero(call), CODE_NONE, ORDER_RELEASE, CODE_UNLOCKS);
    return zero(call);
}

/* The System V ABI for x86-64: with no registers left, every argument comes from the stack. */
static CodeOperand start_variadic(const PrimitiveCall *call)
{
    enum { NO_REGISTERS_LEFT_LOW = 48, NO_REGISTERS_LEFT_HIGH = 304, STACK_OFFSET = 8 };
    Compiler *compiler = call->compiler;
    if (!g_str_has_prefix(ir_module_triple(compiler->module), "x86_64"))
        code_refuse(compiler, "va_start is supported only for x86-64");
    Bits offsets = (Bits)NO_REGISTERS_LEFT_HIGH << 32 | NO_REGISTERS_LEFT_LOW;
    code_store(compiler, call->arguments[0], code_constant(compiler, offsets), POINTER_WIDTH);
    CodeOperand field = code_operate(compiler, OP_ADD, POINTER_WIDTH, call->arguments[0],
                                     code_constant(compiler, STACK_OFFSET));
    code_store(compiler, field, ask(call), POINTER_WIDTH);
    return zero(call);
}

static CodeOperand copy_variadic(const PrimitiveCall *call)
{
    enum { LIST_BYTES = 24 };
    code_emit(call->compiler, CODE_COPY, call->arguments[0], call->arguments[1],
              code_constant(call->compiler, LIST_BYTES));
    return zero(call);
}

static CodeOperand unknown_size(const PrimitiveCall *call)
{
    bool is_lower_bound = !LLVMIsNull(LLVMGetOperand(call->instruction, 1));
    return code_constant(
        call->compiler,
        is_lower_bound ? 0 : width_mask(scalar_width(call->compiler, call->instruction)));
}

static CodeOperand full_fence(const PrimitiveCall *call)
{
    CodeOp *op = code_emit(call->compiler, CODE_FENCE, CODE_NONE, CODE_NONE, CODE_NONE);
    op->ordering = ORDER_SEQ_CST;
    op->scope = SCOPE_SYSTEM;
    return zero(call);
}

static CodeOperand name_architecture(const PrimitiveCall *call)
{
    const char *triple = ir_module_triple(call->compiler->linker->program);
    const char *name = *triple ? triple_parse(triple).architecture : "x86_64";
    return code_constant(call->compiler, g_str_equal(name, "x86_64")        ? 0
                                         : g_str_equal(name, "powerpc64le") ? 1
                                                                            : 2);
}

static const PrimitiveFunction primitives[] = {
    {"pthread_create", create_thread, CODE_NEW_THREAD},
    {"pthread_join", join_thread, CODE_JOIN, 1},
    {"pthread_self thrd_current", ask, CODE_SELF},
    {"__fenceline_end_thread", perform, CODE_END_THREAD, 1},
    {"exit _exit _Exit quick_exit", end_process, CODE_END_PROCESS},
    {"__VERIFIER_assume _Z17__VERIFIER_assume*", perform, CODE_ASSUME, 1},
    {"__VERIFIER_nondet_bool", choose_truth},
    {"__VERIFIER_assert", check, CODE_FAIL, 0, "assertion failed"},
    {"__assert_fail __assertfail __fenceline_fail", perform, CODE_FAIL, 1, "assertion failed"},
    {"abort reach_error __VERIFIER_error", perform, CODE_FAIL, 0, "the program aborts"},
    {"_ZSt9terminatev __cxa_pure_virtual", perform, CODE_FAIL, 0, "std::terminate is called"},
    {"_ZSt21__glibcxx_assert_fail*", perform, CODE_FAIL, 0,
     "an assertion of the C++ library fails"},
    {"llvm.trap llvm.debugtrap llvm.ubsantrap", perform, CODE_FAIL, 0, "the program traps"},
    {"__cxa_allocate_exception _ZSt17rethrow_exception* _ZSt24__throw_out_of_range_fmt* "
     "_ZSt20__throw_out_of_range* _ZSt20__throw_length_error* _ZSt19__throw_logic_error* "
     "_ZSt24__throw_invalid_argument* _ZSt20__throw_system_error* _ZSt20__throw_future_error* "
     "_ZSt25__throw_bad_function_call* _ZSt17__throw_bad_alloc* "
     "_ZSt28__throw_bad_array_new_length*",
     perform, CODE_REFUSE, 0, "an exception is thrown, which is not supported"},

    {"malloc _Znwm _Znam _ZnwmRKSt9nothrow_t _ZnamRKSt9nothrow_t", call_malloc},
    {"calloc", call_calloc},
    {"aligned_alloc memalign", call_aligned_alloc},
    {"_ZnwmSt11align_val_t* _ZnamSt11align_val_t*", call_aligned_new},
    {"free _ZdlPv* _ZdaPv*", perform, CODE_FREE, 1},
    {"malloc_usable_size", ask, CODE_SIZE_OF, 1},
    {"memcpy memmove llvm.memcpy.* llvm.memmove.*", move_bytes, CODE_COPY, 3},
    {"memset llvm.memset.*", move_bytes, CODE_FILL, 3},

    {"__fenceline_defined", define, CODE_MOVE, 1},
    {"__fenceline_architecture", name_architecture},
    {"__fenceline_choose", ask, CODE_CHOOSE, 1},
    {"__fenceline_spurious", ask, CODE_SPURIOUS},
    {"__fenceline_side_word", ask, CODE_SIDE_WORD, 2},
    {"__fenceline_visitors", ask, CODE_VISITORS, 1},
    {"__fenceline_lock", lock_word, CODE_COMPARE_EXCHANGE},
    {"__fenceline_try_lock", try_lock_word, CODE_COMPARE_EXCHANGE},
    {"__fenceline_unlock", unlock_word, CODE_STORE},
    {"__fenceline_refuse", perform, CODE_REFUSE, 1, "this is not supported"},

    /* std::atomic::wait is a futex here. libstdc++ first spins for a while, which adds nothing; and
     * it counts its waiters to save a call, which can lose a wake-up that the standard promises. */
    {"_ZNSt8__detail14__thread_relaxEv", stop_spinning, .replaces_definition = true},
    {"_ZNKSt8__detail18__waiter_pool_base10_M_waitingEv", one, .replaces_definition = true},
    {"_ZNSt8__detail18__waiter_pool_base13_M_enter_waitEv "
     "_ZNSt8__detail18__waiter_pool_base13_M_leave_waitEv",
     zero, .replaces_definition = true},

    {"llvm.x86.sse2.mfence", full_fence},
    {"llvm.va_start*", start_variadic, CODE_VARIADIC},
    {"llvm.stacksave*", save_stack},
    {"llvm.stackrestore*", restore_stack, CODE_END_VARIABLE, 1},
    {"llvm.va_copy*", copy_variadic},
    {"llvm.objectsize.*", unknown_size},
    {"llvm.expect.* llvm.threadlocal.address* llvm.launder.invariant.group* "
     "llvm.strip.invariant.group* llvm.ptr.annotation* llvm.annotation*",
     first_argument},
    {"llvm.va_end*  llvm.is.constant* llvm.assume llvm.dbg.* "
     "llvm.invariant.* llvm.var.annotation* llvm.aarch64.hint",
     zero},

    /* Output, and what only bears on timing or on the end of the process. */
    {"printf fprintf vprintf vfprintf dprintf puts fputs __printf_chk __fprintf_chk __vfprintf_chk",
     one},
    {"putchar putc fputc", first_argument},
    {"fwrite", third_argument},
    {"fflush perror setbuf setvbuf pthread_mutexattr_setpshared pthread_mutexattr_setprotocol "
     " sched_yield thrd_yield "
     "pthread_yield "
     "usleep sleep nanosleep clock_nanosleep thrd_sleep atexit __cxa_atexit srand pthread_detach "
     "thrd_detach pthread_attr_* pthread_condattr_* pthread_barrierattr_* pthread_rwlockattr_* "
     "pthread_setaffinity_np pthread_setname_np _ZNSt8ios_base4Init* _ZSt21ios_base_library_initv",
     zero},
    {"_ZNSols* _ZNSo3put* _ZNSo5write* _ZNSo5flush* _ZNSo9_M_insert* _ZSt16__ostream_insert* "
     "_ZStlsISt11char_traitsIcEERSt13basic_ostream* _ZSt4endl* _ZSt5flush* "
     "_ZStlsIcSt11char_traitsIcEERSt13basic_ostream* "
     "_ZStlsIcSt11char_traitsIcESaIcEERSt13basic_ostream*",
     first_argument},
};

static const PrimitiveFunction *find_primitive(LLVMValueRef function)
{
    bool is_defined =
        !LLVMIsDeclaration(function) && LLVMGetLinkage(function) != LLVMAvailableExternallyLinkage;
    const char *name = value_name(function);
    for (const PrimitiveFunction *row = primitives; row < primitives + G_N_ELEMENTS(primitives);
         row++) {
        for (const char *word = is_defined && !row->replaces_definition ? "" : row->names; *word;
             word += strspn(word, " ")) {
            size_t length = strcspn(word, " *");
            bool is_prefix = word[length] == '*';
            if (strncmp(name, word, length) == 0 && (is_prefix || !name[length]))
                return row;
            word += length + is_prefix;
        }
    }
    return NULL;
}

bool is_primitive_function(LLVMValueRef declaration)
{
    return find_primitive(declaration) != NULL;
}

bool compile_primitive_function(Linker *linker, LLVMValueRef declaration, CodeFunction *function)
{
    const PrimitiveFunction *row = find_primitive(declaration);
    if (!row)
        return false;
    Compiler compiler = compiler_begin(linker, linker->program, function);
    PrimitiveCall call = {&compiler, row};
    for (unsigned i = 0; i < MAX_ARGUMENTS; i++)
        call.arguments[i] = code_temporaries(&compiler, 1);
    function->parameter_count = MAX_ARGUMENTS;
    emit_return(&compiler, row->compile(&call));
    compiler_finish(&compiler);
    return true;
}

static void compile_primitive(Compiler *compiler, const PrimitiveFunction *row)
{
    LLVMValueRef instruction = compiler->instruction;
    PrimitiveCall call = {compiler, row, .instruction = instruction};
    /* A number that is only printed need not be compiled, nor even be supported. */
    unsigned used = row->compile == zero || row->compile == one ? 0
                    : row->compile == first_argument            ? 1
                                                                : MAX_ARGUMENTS;
    for (unsigned i = 0; i < MAX_ARGUMENTS; i++)
        call.arguments[i] = i < MIN(used, LLVMGetNumArgOperands(instruction))
                                ? code_operand(compiler, i)
                                : zero(&call);
    CodeOperand result = row->compile(&call);
    if (LLVMGetFirstUse(instruction))
        code_move(compiler, code_register(compiler, instruction), result);
}

/* If nobody asks which thread is the barrier's serial one, the library need not try each. */
static LLVMValueRef cheaper_callee(const Compiler *compiler, LLVMValueRef callee)
{
    const IrModule *library = compiler->linker->library;
    if (library && LLVMGetGlobalParent(callee) == library->llvm && compiler->module != library &&
        !LLVMGetFirstUse(compiler->instruction) &&
        g_str_equal(value_name(callee), "pthread_barrier_wait"))
        return LLVMGetNamedFunction(library->llvm, "__fenceline_barrier_pass");
    return callee;
}

static void compile_ordinary_call(Compiler *compiler, LLVMValueRef callee)
{
    LLVMValueRef instruction = compiler->instruction;
    g_autoptr(GArray) arguments = g_array_new(false, false, sizeof(CodeOperand));
    unsigned fixed = LLVMCountParamTypes(LLVMGetCalledFunctionType(instruction));
    for (unsigned i = 0; i < LLVMGetNumArgOperands(instruction); i++) {
        LLVMValueRef argument = LLVMGetOperand(instruction, i);
        if (i >= fixed && attribute_at(instruction, i + 1, "byval"))
            code_refuse(compiler, "a structure as a variadic argument is not supported");
        for (unsigned j = 0, count = scalars_of(compiler, LLVMTypeOf(argument)).count; j < count;
             j++) {
            CodeOperand operand = code_scalar(compiler, argument, j);
            g_array_append_val(arguments, operand);
        }
    }
    code_call(compiler, code_scalar(compiler, callee, 0), (CodeOperand *)arguments->data,
              arguments->len, code_register(compiler, instruction),
              scalars_of(compiler, LLVMTypeOf(instruction)).count);
}

/* What compilers themselves emit for a seq_cst fence. Without the clobber it would order nothing
 * that the compiler can move. */
static bool is_full_barrier(LLVMValueRef assembly)
{
    static const char *const barriers[] = {"mfence", "dmb ish",     "dmb sy",       "sync",
                                           "hwsync", "fence rw,rw", "fence rw, rw", NULL};
    size_t length = 0;
    const char *text = LLVMGetInlineAsmAsmString(assembly, &length);
    g_autofree char *instruction = g_strndup(text, length);
    text = LLVMGetInlineAsmConstraintString(assembly, &length);
    g_autofree char *list = g_strndup(text, length);
    g_auto(GStrv) constraints = g_strsplit(list, ",", 0);
    return g_strv_contains(barriers, g_strstrip(instruction)) &&
           g_strv_contains((const char *const *)constraints, "~{memory}");
}

void compile_call(Compiler *compiler)
{
    LLVMValueRef callee = LLVMGetCalledValue(compiler->instruction);
    const char *name = LLVMIsAFunction(callee) ? value_name(callee) : "";
    const PrimitiveFunction *row = LLVMIsAFunction(callee) ? find_primitive(callee) : NULL;
    if (g_str_has_prefix(name, "llvm.lifetime.")) {
        compile_lifetime(compiler);
    } else if (row) {
        compile_printed_strings(compiler, name);
        compile_primitive(compiler, row);
    } else if (is_annotation(compiler->instruction) ||
               (compiler->linker->request && compile_device_call(compiler))) {
        return;
    } else if (LLVMIsAInlineAsm(callee) && is_full_barrier(callee) &&
               !LLVMGetFirstUse(compiler->instruction)) {
        full_fence(&(PrimitiveCall){compiler});
    } else if (LLVMIsAInlineAsm(callee)) {
        code_refuse(compiler, "inline assembly is not supported");
    } else if (g_str_has_prefix(name, "llvm.")) {
        if (!compile_arithmetic_intrinsic(compiler, name + strlen("llvm.")) &&
            !compile_math_call(compiler, callee))
            code_refuse(compiler, "the intrinsic '%s' is not supported", name);
    } else if (!compile_math_call(compiler, callee)) {
        if (LLVMIsAFunction(callee))
            callee = cheaper_callee(compiler, linker_resolve(compiler->linker, callee));
        compile_ordinary_call(compiler, callee);
    }
}
