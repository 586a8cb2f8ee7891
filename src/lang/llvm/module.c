/* Reading and verifying a module, and tying its instructions to their text. */
#include "lang/llvm/builtins.h"
#include "lang/llvm/cxx_api.h"
#include "lang/llvm/importer.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

const char *value_name(LLVMValueRef value)
{
    size_t length = 0;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

LLVMValueRef called_function(LLVMValueRef instruction)
{
    bool is_call = LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction);
    return is_call ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
}

LLVMValueRef without_casts(LLVMValueRef pointer)
{
    while (LLVMIsABitCastInst(pointer) || LLVMIsAAddrSpaceCastInst(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

LLVMValueRef next_instruction(LLVMValueRef function, LLVMValueRef instruction)
{
    LLVMValueRef next = instruction ? LLVMGetNextInstruction(instruction) : NULL;
    if (next)
        return next;
    LLVMBasicBlockRef block = instruction
                                  ? LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction))
                                  : LLVMGetFirstBasicBlock(function);
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

Position instruction_position(const IrModule *module, LLVMValueRef instruction)
{
    const InstructionText *text = g_hash_table_lookup(module->texts, instruction);
    return (Position){module->source, text ? text->offset : 0};
}

const char *instruction_printed(const IrModule *module, LLVMValueRef instruction)
{
    char *printed = g_hash_table_lookup(module->printed, instruction);
    if (!printed) {
        printed = LLVMPrintValueToString(instruction);
        g_hash_table_insert(module->printed, instruction, printed);
    }
    return printed + strspn(printed, " ");
}

/* Left to itself, the parser verifies a module that has debug information, and aborts the process
 * if it is broken. */
static void keep_parser_from_aborting(void)
{
    static gsize is_done;
    if (g_once_init_enter(&is_done)) {
        const char *const arguments[] = {"fenceline", "-disable-auto-upgrade-debug-info"};
        LLVMParseCommandLineOptions(G_N_ELEMENTS(arguments), arguments, NULL);
        g_once_init_leave(&is_done, 1);
    }
}

/* Without a handler LLVM prints its warnings. Errors come back from the parser as well. */
static void ignore_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context)
{
    (void)diagnostic;
    (void)context;
}

/* `message` is "ir:LINE:COLUMN: error: CAUSE" and then the line; for bitcode it has no place. */
static bool fail_to_parse(const Source *source, const char *message, GError **error)
{
    const char *cause = strstr(message, "error: ");
    cause = cause ? cause + strlen("error: ") : message;
    int length = (int)strcspn(cause, "\n");
    const char *place = strchr(message, ':');
    if (!place || !g_ascii_isdigit(place[1]))
        return fail_in(error, ERROR_INPUT, source->path, "cannot read the bitcode: %.*s", length,
                       cause);
    char *rest = NULL;
    unsigned line = (unsigned)g_ascii_strtoull(place + 1, &rest, 10);
    unsigned column = *rest ? (unsigned)g_ascii_strtoull(rest + 1, NULL, 10) : 1;
    Position position = position_at(source, line, 1);
    position.offset += MIN(column - 1, strcspn(source->text + position.offset, "\n"));
    return fail_at(error, ERROR_INPUT, position, "%.*s", length, cause);
}

static bool parse(IrModule *module, const Source *source, const char *bytes, size_t length,
                  GError **error)
{
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes, length, "ir");
    char *message = NULL;
    if (!LLVMParseIRInContext(module->context, buffer, &module->llvm, &message)) {
        if (module->options.keeps_debug_info)
            return true;
        record_debug_info(module);
        LLVMStripModuleDebugInfo(module->llvm);
        return true;
    }
    fail_to_parse(source, message ? message : "this is not LLVM IR", error);
    LLVMDisposeMessage(message);
    return false;
}

bool ir_is_bitcode(const Source *source)
{
    size_t length = 0;
    const void *bytes = g_bytes_get_data(source->bytes, &length);
    return length >= 4 &&
           (memcmp(bytes, "BC\xC0\xDE", 4) == 0 || memcmp(bytes, "\xDE\xC0\x17\x0B", 4) == 0);
}

/* Damaged bitcode can crash LLVM's reader, so a child process goes first. If the child finds a
 * lock that another thread held at the fork, the alarm ends it and nothing is learnt. */
static bool crashes_reader(IrModule *module, const char *bytes, size_t length)
{
    enum { PATIENCE_SECONDS = 10 };
    pid_t child = fork();
    if (child == 0) {
        close(STDERR_FILENO);
        alarm(PATIENCE_SECONDS);
        LLVMModuleRef llvm = NULL;
        LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes, length, "");
        if (!LLVMParseIRInContext(module->context, buffer, &llvm, NULL)) {
            LLVMStripModuleDebugInfo(llvm);
            LLVMPrintModuleToString(llvm);
            llvm_verify(llvm);
        }
        _exit(0);
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status != 0 &&
           !(WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM);
}

static bool parse_bitcode(IrModule *module, const Source *source, GError **error)
{
    size_t length = 0;
    const char *bytes = g_bytes_get_data(source->bytes, &length);
    if (crashes_reader(module, bytes, length))
        return fail_in(error, ERROR_INPUT, source->path, "cannot read the bitcode: it is damaged");
    if (!parse(module, source, bytes, length, error))
        return false;
    char *text = LLVMPrintModuleToString(module->llvm);
    module->source = source_from_text(source->path, text);
    LLVMDisposeMessage(text);
    module->outline = outline_read(module->source, error);
    return module->outline;
}

static bool parse_text(IrModule *module, const Source *source, GError **error)
{
    module->source = source_ref(source);
    if (!source_require_text(source, error))
        return false;
    module->outline = outline_read(source, error);
    return module->outline && parse(module, source, source->text, source->length, error);
}

/* Instructions and their texts come in the same order, but the parser may have rewritten an old
 * intrinsic as several instructions or none, so each named one sets the count right again. */
static void locate_instructions(IrModule *module, LLVMValueRef body, const Definition *definition)
{
    GArray *texts = definition->instructions;
    if (!texts->len)
        return;
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    InstructionText *first = &g_array_index(texts, InstructionText, 0);
    for (InstructionText *text = first; text < first + texts->len; text++) {
        if (text->name)
            g_hash_table_insert(by_name, (char *)text->name, text);
    }
    InstructionText *next = first;
    FOR_EACH_INSTRUCTION(instruction, body)
    {
        InstructionText *named = g_hash_table_lookup(by_name, value_name(instruction));
        InstructionText *text = named ? named : MIN(next, first + texts->len - 1);
        g_hash_table_insert(module->texts, instruction, text);
        next = text + 1;
    }
}

static bool is_internal(LLVMValueRef body)
{
    LLVMLinkage linkage = LLVMGetLinkage(body);
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage ||
           linkage == LLVMAvailableExternallyLinkage;
}

static bool is_address_taken(LLVMValueRef body)
{
    for (LLVMUseRef use = LLVMGetFirstUse(body); use; use = LLVMGetNextUse(use)) {
        if (called_function(LLVMGetUser(use)) != body)
            return true;
    }
    return false;
}

static bool list_functions(IrModule *module, GError **error)
{
    const GPtrArray *definitions = module->outline->definitions;
    for (LLVMValueRef body = LLVMGetFirstFunction(module->llvm); body;
         body = LLVMGetNextFunction(body)) {
        if (!LLVMIsDeclaration(body))
            g_ptr_array_add(module->bodies, body);
    }
    g_autoptr(GHashTable) unclaimed = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < module->bodies->len; i++)
        g_hash_table_add(unclaimed, module->bodies->pdata[i]);
    g_autoptr(GPtrArray) listed = g_ptr_array_copy(module->bodies, NULL, NULL);

    for (unsigned i = 0; i < definitions->len && definitions->len == listed->len; i++) {
        const Definition *definition = definitions->pdata[i];
        if (!definition->whole.end)
            break;
        LLVMValueRef body = LLVMGetNamedFunction(module->llvm, definition->name);
        module->bodies->pdata[i] = body = body ? body : listed->pdata[i];
        g_hash_table_remove(unclaimed, body);
        IrFunction *function = ARENA_NEW(module->arena, IrFunction, 1);
        *function = (IrFunction){
            .index = i,
            .signature.name = definition->name,
            .position = {module->source, definition->whole.begin},
            .text = arena_strndup(module->arena, module->source->text + definition->whole.begin,
                                  definition->whole.end - definition->whole.begin),
            .is_internal = is_internal(body),
            .is_inline = LLVMGetLinkage(body) == LLVMLinkOnceODRLinkage,
            .is_address_taken = is_address_taken(body),
        };
        g_ptr_array_add(module->functions, function);
        g_hash_table_insert(module->functions_by_name, (char *)definition->name, function);
        locate_instructions(module, body, definition);
    }
    return !g_hash_table_size(unclaimed) ||
           fail_in(error, ERROR_INPUT, module->source->path,
                   "cannot tell where each function's text begins and ends");
}

/* The verifier prints the instructions at fault, the one that it was looking at last. */
static Position locate_complaint(const IrModule *module, const char *complaint)
{
    for (unsigned i = 0; i < module->bodies->len; i++) {
        LLVMValueRef body = module->bodies->pdata[i];
        if (!llvm_is_broken(body))
            continue;
        Position position = ir_module_function(module, i)->position;
        const char *latest = complaint;
        FOR_EACH_INSTRUCTION(instruction, body)
        {
            const char *quoted = strstr(complaint, instruction_printed(module, instruction));
            if (quoted && quoted > latest) {
                latest = quoted;
                position = instruction_position(module, instruction);
            }
        }
        return position;
    }
    return (Position){module->source, 0};
}

static bool verify(const IrModule *module, GError **error)
{
    char *message = llvm_verify(module->llvm);
    if (!message)
        return true;
    /* What is quoted under the first complaint is indented, or a type or a value. */
    char *end = strchr(message, '\n');
    while (end && !g_ascii_isupper(end[1]))
        end = strchr(end + 1, '\n');
    if (end)
        *end = '\0';
    fail_at(error, ERROR_INPUT, locate_complaint(module, message), "invalid IR: %.*s",
            (int)strcspn(message, "\n"), message);
    LLVMDisposeMessage(message);
    return false;
}

static bool is_atomic(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
        return LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
    LLVMValueRef callee = called_function(instruction);
    Builtin builtin;
    if (LLVMIsACallBrInst(instruction) ||
        (LLVMIsACallInst(instruction) && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction))))
        return !is_annotation(instruction);
    if (callee)
        return LLVMIsDeclaration(callee) &&
               (strstr(value_name(callee), "atomic") || builtin_find(callee, &builtin));
    return LLVMIsAFenceInst(instruction) || LLVMIsAAtomicRMWInst(instruction) ||
           LLVMIsAAtomicCmpXchgInst(instruction);
}

static void add_calls_of(LLVMValueRef callee, GPtrArray *calls)
{
    for (LLVMUseRef use = LLVMGetFirstUse(callee); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGlobalAlias(user))
            add_calls_of(user, calls);
        else if ((LLVMIsACallInst(user) || LLVMIsAInvokeInst(user)) &&
                 LLVMGetCalledValue(user) == callee)
            g_ptr_array_add(calls, user);
    }
}

static void mark_functions_with_atomics(IrModule *module)
{
    g_autoptr(GHashTable) marked = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    for (unsigned i = 0; i < module->bodies->len; i++) {
        FOR_EACH_INSTRUCTION(instruction, module->bodies->pdata[i])
        {
            if (is_atomic(instruction))
                g_ptr_array_add(pending, instruction);
        }
    }
    while (pending->len) {
        LLVMValueRef instruction = g_ptr_array_steal_index(pending, pending->len - 1);
        LLVMValueRef body = LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
        if (g_hash_table_add(marked, body))
            add_calls_of(body, pending);
    }
    for (unsigned i = 0; i < module->bodies->len; i++) {
        IrFunction *function = module->functions->pdata[i];
        function->has_atomics = g_hash_table_contains(marked, module->bodies->pdata[i]);
    }
}

static void list_aliases(IrModule *module)
{
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module->llvm); alias;
         alias = LLVMGetNextGlobalAlias(alias)) {
        LLVMValueRef body = alias;
        while (LLVMIsAGlobalAlias(body))
            body = LLVMAliasGetAliasee(body);
        unsigned index = 0;
        if (is_internal(alias) || !g_ptr_array_find(module->bodies, body, &index))
            continue;
        IrFunction *function = ARENA_NEW(module->arena, IrFunction, 1);
        *function = *ir_module_function(module, index);
        function->signature.name = arena_strdup(module->arena, value_name(alias));
        function->is_internal = function->is_inline = false;
        function->is_alias = true;
        g_ptr_array_add(module->aliases, function);
        g_hash_table_insert(module->functions_by_name, (char *)function->signature.name, function);
    }
}

static const char *read_abi(IrModule *module)
{
    static const char key[] = "target-abi";
    LLVMMetadataRef flag = LLVMGetModuleFlag(module->llvm, key, strlen(key));
    unsigned length = 0;
    const char *name =
        flag ? LLVMGetMDString(LLVMMetadataAsValue(module->context, flag), &length) : NULL;
    return name ? arena_strndup(module->arena, name, length) : "";
}

static void dispose_message(void *message)
{
    LLVMDisposeMessage(message);
}

IrModule *ir_module_read(const Source *source, const IrOptions *options, GError **error)
{
    keep_parser_from_aborting();
    g_autoptr(IrModule) module = g_new(IrModule, 1);
    *module = (IrModule){
        .arena = arena_new(),
        .options = options ? *options : (IrOptions){0},
        .lock = g_new0(GMutex, 1),
        .context = LLVMContextCreate(),
        .functions = g_ptr_array_new(),
        .bodies = g_ptr_array_new(),
        .aliases = g_ptr_array_new(),
        .functions_by_name = g_hash_table_new(g_str_hash, g_str_equal),
        .source_lines = g_hash_table_new(NULL, NULL),
        .variable_types = g_hash_table_new(NULL, NULL),
        .texts = g_hash_table_new(NULL, NULL),
        .printed = g_hash_table_new_full(NULL, NULL, NULL, dispose_message),
    };
    g_mutex_init(module->lock);
    LLVMContextSetDiagnosticHandler(module->context, ignore_diagnostic, NULL);
    if (!(ir_is_bitcode(source) ? parse_bitcode : parse_text)(module, source, error) ||
        !list_functions(module, error) || !verify(module, error))
        return NULL;

    const char *layout = LLVMGetDataLayoutStr(module->llvm);
    module->layout = LLVMCreateTargetData(
        !*layout && module->options.data_layout ? module->options.data_layout : layout);
    for (unsigned i = 0; i < module->functions->len; i++) {
        IrFunction *function = module->functions->pdata[i];
        function->unsupported =
            signature_of(module, module->bodies->pdata[i], &function->signature);
    }
    mark_functions_with_atomics(module);
    list_aliases(module);
    module->abi = read_abi(module);
    return g_steal_pointer(&module);
}

void ir_module_free(IrModule *module)
{
    if (!module)
        return;
    g_hash_table_unref(module->printed);
    g_hash_table_unref(module->texts);
    g_hash_table_unref(module->source_lines);
    g_hash_table_unref(module->variable_types);
    g_hash_table_unref(module->functions_by_name);
    g_ptr_array_unref(module->bodies);
    g_ptr_array_unref(module->aliases);
    g_ptr_array_unref(module->functions);
    g_clear_pointer(&module->layout, LLVMDisposeTargetData);
    g_clear_pointer(&module->llvm, LLVMDisposeModule);
    LLVMContextDispose(module->context);
    g_mutex_clear(module->lock);
    g_free(module->lock);
    outline_free(module->outline);
    g_clear_pointer(&module->source, source_unref);
    arena_free(module->arena);
    g_free(module);
}

const Source *ir_module_source(const IrModule *module)
{
    return module->source;
}

const char *ir_module_triple(const IrModule *module)
{
    return LLVMGetTarget(module->llvm);
}

const char *ir_module_abi(const IrModule *module)
{
    return module->abi;
}

const char *ir_module_narrow_layout(const IrModule *module)
{
    const char *layout = LLVMGetDataLayoutStr(module->llvm);
    return *layout && LLVMPointerSize(module->layout) < sizeof(uint64_t) ? layout : NULL;
}

bool ir_module_is_big_endian(const IrModule *module)
{
    return LLVMByteOrder(module->layout) == LLVMBigEndian;
}

unsigned ir_module_function_count(const IrModule *module)
{
    return module->functions->len;
}

const IrFunction *ir_module_function(const IrModule *module, unsigned index)
{
    return g_ptr_array_index(module->functions, index);
}

const GPtrArray *ir_module_aliases(const IrModule *module)
{
    return module->aliases;
}

const IrFunction *ir_module_find_function(const IrModule *module, const char *name)
{
    return g_hash_table_lookup(module->functions_by_name, name);
}

char *ir_module_extract(const IrModule *module, const IrFunction *const *functions, unsigned count)
{
    g_autofree unsigned *indices = g_new(unsigned, count);
    for (unsigned i = 0; i < count; i++)
        indices[i] = functions[i]->index;
    return outline_extract(module->outline, indices, count);
}
