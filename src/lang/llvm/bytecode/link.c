/* The program as a whole: what each symbol stands for, constants, and where execution starts. */
#include "lang/llvm/bytecode/source.h"

#include "base/limits.h"
#include "lang/llvm/bytecode/device.h"
#include "lang/llvm/cxx_api.h"

#include <string.h>

enum { LEAST_ALIGNMENT = 16, EXTERNAL_BYTES = 4096 };

static LLVMValueRef definition_in(const IrModule *module, const char *name)
{
    if (!module)
        return NULL;
    LLVMValueRef alias = LLVMGetNamedGlobalAlias(module->llvm, name, strlen(name));
    LLVMValueRef symbol =
        alias ? LLVMAliasGetAliasee(alias) : LLVMGetNamedFunction(module->llvm, name);
    symbol = symbol ? LLVMIsAGlobalValue(symbol) : LLVMGetNamedGlobal(module->llvm, name);
    return symbol && !LLVMIsDeclaration(symbol) ? symbol : NULL;
}

LLVMValueRef linker_library_symbol(Linker *linker, const char *name)
{
    if (!linker->library && !linker->error && !linker->request)
        linker->library = linker->load_library(linker->context, &linker->error);
    return definition_in(linker->library, name);
}

LLVMValueRef linker_resolve(Linker *linker, LLVMValueRef symbol)
{
    while (LLVMIsAGlobalAlias(symbol) && LLVMIsAGlobalValue(LLVMAliasGetAliasee(symbol)))
        symbol = LLVMAliasGetAliasee(symbol);
    if (LLVMIsAGlobalAlias(symbol) || !LLVMIsDeclaration(symbol) ||
        (LLVMIsAFunction(symbol) && is_primitive_function(symbol)))
        return symbol;
    LLVMValueRef definition = linker_library_symbol(linker, value_name(symbol));
    return definition && LLVMGetLinkage(definition) != LLVMInternalLinkage ? definition : symbol;
}

CodeFunction *linker_add_function(Linker *linker, const char *name)
{
    CodeFunction *function = ARENA_NEW(linker->code->arena, CodeFunction, 1);
    function->name = name;
    g_ptr_array_add(linker->code->functions, function);
    return function;
}

uint64_t linker_function_address(Linker *linker, LLVMValueRef function)
{
    function = linker_resolve(linker, function);
    if (!g_hash_table_contains(linker->functions, function)) {
        linker_add_function(linker, source_function_name(linker, function));
        g_hash_table_insert(linker->functions, function,
                            GUINT_TO_POINTER(linker->code->functions->len));
        g_queue_push_tail(&linker->pending, function);
    }
    unsigned index = GPOINTER_TO_UINT(g_hash_table_lookup(linker->functions, function)) - 1;
    return FIRST_FUNCTION_ADDRESS + (uint64_t)index * FUNCTION_SPACING;
}

CodeGlobal *linker_add_global(Linker *linker, uint64_t bytes, unsigned alignment)
{
    CodeGlobal *global = ARENA_NEW(linker->code->arena, CodeGlobal, 1);
    global->alignment = MAX(alignment, LEAST_ALIGNMENT);
    global->address = align_up(linker->next_address, global->alignment);
    global->bytes = bytes;
    linker->next_address = global->address + object_spacing(bytes);
    g_ptr_array_add(linker->code->globals, global);
    return global;
}

const CodeGlobal *linker_global(Linker *linker, LLVMValueRef variable)
{
    variable = linker_resolve(linker, variable);
    CodeGlobal *global = g_hash_table_lookup(linker->globals, variable);
    if (global)
        return global;
    bool is_external = LLVMIsDeclaration(variable);
    bool is_local =
        linker->request && LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == LOCAL_ADDRESS_SPACE;
    if (is_local && is_external)
        return launch_dynamic_shared(linker, source_variable_of(linker, variable));
    uint64_t bytes =
        is_external ? EXTERNAL_BYTES
                    : LLVMABISizeOfType(linker->program->layout, LLVMGlobalGetValueType(variable));
    if (bytes > MAX_ALLOCATION_BYTES) {
        fail_in(&linker->error, ERROR_LIMIT, linker->program->source->path,
                "'%s' has more than %d bytes", value_name(variable), MAX_ALLOCATION_BYTES);
        bytes = 0;
    }
    global = linker_add_global(linker, bytes, LLVMGetAlignment(variable));
    global->variable = source_variable_of(linker, variable);
    global->is_constant = LLVMIsGlobalConstant(variable);
    global->is_thread_local = LLVMIsThreadLocal(variable);
    global->is_external = is_external;
    global->is_local = is_local;
    /* A __constant__ that starts as all zeroes is there for the host to set. */
    if (linker->request && !is_external && LLVMIsExternallyInitialized(variable) &&
        LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == CONSTANT_ADDRESS_SPACE) {
        global->is_constant = true;
        global->is_unset = LLVMIsNull(LLVMGetInitializer(variable));
    }
    g_hash_table_insert(linker->globals, variable, global);
    if (!is_external && !is_local)
        g_queue_push_tail(&linker->pending, variable);
    return global;
}

static bool evaluate_offset(Linker *linker, LLVMValueRef gep, Datum *datum)
{
    const IrModule *module = linker->program;
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        if (!LLVMIsAConstantInt(LLVMGetOperand(gep, (unsigned)i)))
            return false;
        int64_t index = LLVMConstIntGetSExtValue(LLVMGetOperand(gep, (unsigned)i));
        bool is_field = i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind;
        if (is_field)
            datum->bits += member_offset(module, type, (unsigned)index);
        type = i > 1 ? member_type(type, (unsigned)index) : type;
        if (!is_field)
            datum->bits += (Bits)index * LLVMABISizeOfType(module->layout, type);
    }
    return true;
}

static bool evaluate_expression(Linker *linker, LLVMValueRef constant, Datum *datum)
{
    Datum right = {0};
    if (!linker_evaluate(linker, LLVMGetOperand(constant, 0), datum))
        return false;
    LLVMOpcode opcode = LLVMGetConstOpcode(constant);
    switch (opcode) {
    case LLVMGetElementPtr:
        return evaluate_offset(linker, constant, datum);
    case LLVMAdd:
    case LLVMSub:
    case LLVMXor:
        if (!linker_evaluate(linker, LLVMGetOperand(constant, 1), &right))
            return false;
        datum->bits = opcode == LLVMAdd   ? datum->bits + right.bits
                      : opcode == LLVMSub ? datum->bits - right.bits
                                          : datum->bits ^ right.bits;
        return true;
    default:
        return opcode == LLVMTrunc || opcode == LLVMPtrToInt || opcode == LLVMIntToPtr ||
               opcode == LLVMBitCast || opcode == LLVMAddrSpaceCast;
    }
}

static bool evaluate_symbol(Linker *linker, LLVMValueRef symbol, Datum *datum)
{
    symbol = linker_resolve(linker, symbol);
    if (LLVMIsAGlobalAlias(symbol))
        return linker_evaluate(linker, LLVMAliasGetAliasee(symbol), datum);
    /* A weak reference that nothing defines is null, which is how C++ asks whether a thread-local
     * has a constructor. */
    if (LLVMGetLinkage(symbol) == LLVMExternalWeakLinkage &&
        !(LLVMIsAFunction(symbol) && is_primitive_function(symbol)))
        return true;
    if (LLVMIsAFunction(symbol))
        datum->bits = linker_function_address(linker, symbol);
    else if (LLVMIsAGlobalVariable(symbol) && !LLVMIsThreadLocal(symbol))
        datum->bits = linker_global(linker, symbol)->address;
    return datum->bits != 0;
}

bool linker_evaluate(Linker *linker, LLVMValueRef constant, Datum *datum)
{
    ScalarType type;
    *datum = (Datum){0};
    if (!scalar_type_of(linker->program, LLVMTypeOf(constant), &type))
        return false;
    bool is_known = true;
    if (LLVMIsUndef(constant))
        datum->undefined = width_mask(type.width);
    else if (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant))
        datum->bits = llvm_integer_bits(LLVMConstBitCast(
            constant, LLVMIntTypeInContext(LLVMGetTypeContext(LLVMTypeOf(constant)), type.width)));
    else if (LLVMIsAGlobalValue(constant))
        is_known = evaluate_symbol(linker, constant, datum);
    else if (LLVMIsAConstantExpr(constant))
        is_known = evaluate_expression(linker, constant, datum);
    else
        is_known = LLVMIsNull(constant);
    datum->bits &= width_mask(type.width);
    return is_known;
}

static bool lay_out_constant(Linker *linker, LLVMValueRef constant, uint8_t *bytes)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMIsNull(constant) || LLVMIsUndef(constant))
        return true;
    for (unsigned i = 0; i < member_count(type); i++) {
        if (!lay_out_constant(linker, LLVMGetAggregateElement(constant, i),
                              bytes + member_offset(linker->program, type, i)))
            return false;
    }
    Datum datum;
    if (member_count(type))
        return true;
    if (!linker_evaluate(linker, constant, &datum))
        return false;
    for (unsigned i = 0; i < LLVMStoreSizeOfType(linker->program->layout, type); i++)
        bytes[i] = (uint8_t)(datum.bits >> (8 * i));
    return true;
}

static void compile_symbol(Linker *linker, LLVMValueRef symbol)
{
    if (LLVMIsAFunction(symbol)) {
        CodeFunction *function = (CodeFunction *)bytecode_function_at(
            linker->code, linker_function_address(linker, symbol));
        if (LLVMIsDeclaration(symbol))
            compile_primitive_function(linker, symbol, function);
        else
            compile_function(linker, symbol, function);
        return;
    }
    CodeGlobal *global = g_hash_table_lookup(linker->globals, symbol);
    if (LLVMIsNull(LLVMGetInitializer(symbol)) || linker->error)
        return;
    uint8_t *initial = ARENA_NEW(linker->code->arena, uint8_t, global->bytes);
    global->initial = initial;
    /* What cannot be laid out is an error only for an execution that reads it. */
    global->is_external = !lay_out_constant(linker, LLVMGetInitializer(symbol), initial);
}

static void compile_pending(Linker *linker)
{
    while (!g_queue_is_empty(&linker->pending))
        compile_symbol(linker, g_queue_pop_head(&linker->pending));
}

static int compare_priorities(const void *left, const void *right)
{
    uint64_t one =
        LLVMConstIntGetZExtValue(LLVMGetAggregateElement(*(LLVMValueRef const *)left, 0));
    uint64_t other =
        LLVMConstIntGetZExtValue(LLVMGetAggregateElement(*(LLVMValueRef const *)right, 0));
    return (one > other) - (one < other);
}

static void call_constructors(Compiler *compiler)
{
    LLVMValueRef list = definition_in(compiler->module, "llvm.global_ctors");
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (unsigned i = 0; list && i < member_count(LLVMGlobalGetValueType(list)); i++)
        g_ptr_array_add(entries, LLVMGetAggregateElement(LLVMGetInitializer(list), i));
    g_ptr_array_sort(entries, compare_priorities);
    for (unsigned i = 0; i < entries->len; i++)
        code_call(compiler, code_scalar(compiler, LLVMGetAggregateElement(entries->pdata[i], 1), 0),
                  NULL, 0, CODE_NONE, 0);
}

/* argv is {"program", NULL}, and the environment is empty. */
static const CodeFunction *compile_process_entry(Linker *linker, LLVMValueRef main)
{
    static const char name[] = "program";
    enum { POINTER_BYTES = POINTER_WIDTH / 8, NAME_OFFSET = 2 * POINTER_BYTES };
    CodeGlobal *argv = linker_add_global(linker, NAME_OFFSET + sizeof name, 0);
    uint8_t *initial = ARENA_NEW(linker->code->arena, uint8_t, argv->bytes);
    for (unsigned i = 0; i < POINTER_BYTES; i++)
        initial[i] = (uint8_t)((argv->address + NAME_OFFSET) >> (8 * i));
    memcpy(initial + NAME_OFFSET, name, sizeof name);
    argv->initial = initial;
    argv->variable.name = "argv";

    Compiler compiler =
        compiler_begin(linker, linker->program, linker_add_function(linker, "_start"));
    call_constructors(&compiler);
    const CodeOperand arguments[] = {code_constant(&compiler, 1),
                                     code_constant(&compiler, argv->address),
                                     code_constant(&compiler, argv->address + POINTER_BYTES)};
    LLVMTypeRef returned = LLVMGetReturnType(LLVMGlobalGetValueType(main));
    bool has_status = LLVMGetTypeKind(returned) == LLVMIntegerTypeKind;
    uint32_t status = has_status ? code_temporaries(&compiler, 1) : CODE_NONE;
    code_call(&compiler, code_scalar(&compiler, main, 0), arguments, G_N_ELEMENTS(arguments),
              status, has_status);
    if (has_status)
        code_emit(&compiler, CODE_EXIT_STATUS, status, CODE_NONE, CODE_NONE);
    code_emit(&compiler, CODE_END_THREAD, code_constant(&compiler, 0), CODE_NONE, CODE_NONE);
    compiler_finish(&compiler);
    return compiler.function;
}

/* The library has destructors to run only if the program has registered some through it. */
static const CodeFunction *compile_thread_entry(Linker *linker)
{
    Compiler compiler =
        compiler_begin(linker, linker->program, linker_add_function(linker, "start"));
    compiler.function->parameter_count = 2;
    uint32_t function = code_temporaries(&compiler, 2);
    uint32_t result = code_temporaries(&compiler, 1);
    code_call(&compiler, function, &(CodeOperand){function + 1}, 1, result, 1);
    LLVMValueRef registers = definition_in(linker->library, "__cxa_thread_atexit");
    if (registers && g_hash_table_contains(linker->functions, registers)) {
        LLVMValueRef runs = definition_in(linker->library, "__fenceline_run_destructors");
        code_call(&compiler, code_scalar(&compiler, runs, 0), NULL, 0, CODE_NONE, 0);
    }
    code_emit(&compiler, CODE_END_THREAD, result, CODE_NONE, CODE_NONE);
    compiler_finish(&compiler);
    return compiler.function;
}

Bytecode *ir_compile_program(const IrModule *module, const char *path, const LaunchRequest *request,
                             LibraryFunction library, void *context, GError **error)
{
    LLVMValueRef main = definition_in(module, "main");
    if (!request && (!main || !LLVMIsAFunction(main))) {
        fail_in(error, ERROR_INPUT, path,
                "it defines no 'main'; a kernel needs --grid, and a litmus test is for 'fenceline "
                "check'");
        return NULL;
    }
    if (LLVMPointerSize(module->layout) * 8 != POINTER_WIDTH || ir_module_is_big_endian(module)) {
        fail_in(error, ERROR_UNSUPPORTED, path,
                "only programs for little-endian targets with 64-bit pointers are supported");
        return NULL;
    }
    g_autoptr(Bytecode) code = bytecode_new();
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) globals = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) types = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    Linker linker = {code,    module,       NULL,
                     library, context,      functions,
                     globals, G_QUEUE_INIT, FIRST_GLOBAL_ADDRESS,
                     types,   files};
    if (request)
        compile_ir_launch(&linker, request, path);
    else
        code->process_entry = compile_process_entry(&linker, main);
    compile_pending(&linker);
    if (!request)
        code->thread_entry = compile_thread_entry(&linker);
    else if (!linker.error)
        launch_finish(&linker, path);
    compile_pending(&linker);
    if (linker.error) {
        g_propagate_error(error, linker.error);
        return NULL;
    }
    return g_steal_pointer(&code);
}
