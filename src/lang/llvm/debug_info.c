#include "lang/llvm/debug_info.h"

#include "base/limits.h"
#include "base/lock.h"
#include "lang/llvm/cxx_api.h"
#include "lang/llvm/members.h"
#include "lang/llvm/parsed.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

/* Debug information is never verified, so each node may be of any kind. */
static bool is_a(LLVMMetadataRef node, LLVMMetadataKind kind)
{
    return node && LLVMGetMetadataKind(node) == kind;
}

static void record_line(IrModule *module, LLVMValueRef value, LLVMMetadataRef scope, unsigned line)
{
    bool is_scope = is_a(scope, LLVMDISubprogramMetadataKind) ||
                    is_a(scope, LLVMDILexicalBlockMetadataKind) ||
                    is_a(scope, LLVMDILexicalBlockFileMetadataKind);
    LLVMMetadataRef file = is_scope && line ? LLVMDIScopeGetFile(scope) : NULL;
    if (!is_a(file, LLVMDIFileMetadataKind))
        return;
    unsigned length = 0;
    const char *name = LLVMDIFileGetFilename(file, &length);
    g_hash_table_insert(module->source_lines, value,
                        (char *)arena_printf(module->arena, "%.*s:%u", (int)length, name, line));
}

static void record_instruction(IrModule *module, LLVMValueRef instruction)
{
    LLVMMetadataRef place = LLVMInstructionGetDebugLoc(instruction);
    for (unsigned depth = 0; depth < MAX_NESTING && is_a(place, LLVMDILocationMetadataKind);
         depth++) {
        if (!LLVMDILocationGetInlinedAt(place))
            record_line(module, instruction, LLVMDILocationGetScope(place),
                        LLVMDILocationGetLine(place));
        place = LLVMDILocationGetInlinedAt(place);
    }
}

void record_debug_info(IrModule *module)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(module->llvm); global;
         global = LLVMGetNextGlobal(global)) {
        LlvmText name;
        LLVMMetadataRef type;
        if (llvm_variable(global, &name, &type))
            g_hash_table_insert(module->variable_types, global, type);
    }
    for (LLVMValueRef body = LLVMGetFirstFunction(module->llvm); body;
         body = LLVMGetNextFunction(body)) {
        LLVMMetadataRef scope = LLVMGetSubprogram(body);
        if (!is_a(scope, LLVMDISubprogramMetadataKind))
            continue;
        record_line(module, body, scope, LLVMDISubprogramGetLine(scope));
        FOR_EACH_INSTRUCTION(instruction, body)
        {
            record_instruction(module, instruction);
        }
    }
}

static LLVMValueRef value_at(const IrModule *module, size_t offset)
{
    for (unsigned i = 0; i < module->bodies->len; i++) {
        Span whole = ((const Definition *)module->outline->definitions->pdata[i])->whole;
        if (offset == whole.begin)
            return module->bodies->pdata[i];
        if (offset < whole.begin || offset >= whole.end)
            continue;
        FOR_EACH_INSTRUCTION(instruction, module->bodies->pdata[i])
        {
            if (instruction_position(module, instruction).offset == offset)
                return instruction;
        }
    }
    return NULL;
}

const char *ir_source_line(const IrModule *module, Position position)
{
    if (position.source != module->source || !g_hash_table_size(module->source_lines))
        return NULL;
    LOCK_FOR_SCOPE(module->lock);
    return g_hash_table_lookup(module->source_lines, value_at(module, position.offset));
}

/* Rust's older mangling is C++'s, with a hash at the end and with punctuation spelled out. */
static void unescape_rust(GString *name)
{
    static const char *const escapes[][2] = {
        {"::_$", "::$"}, {"..", "::"},   {"$LT$", "<"},  {"$GT$", ">"},  {"$LP$", "("},
        {"$RP$", ")"},   {"$RF$", "&"},  {"$BP$", "*"},  {"$C$", ","},   {"$u20$", " "},
        {"$u5b$", "["},  {"$u5d$", "]"}, {"$u7b$", "{"}, {"$u7d$", "}"}, {"$u3b$", ";"},
        {"$u2b$", "+"},  {"$u27$", "'"}};
    if (!g_regex_match_simple("::h[0-9a-f]{16}$", name->str, G_REGEX_RAW, 0))
        return;
    g_string_truncate(name, (size_t)(g_strrstr(name->str, "::h") - name->str));
    g_string_erase(name, 0, g_str_has_prefix(name->str, "_$"));
    for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++)
        g_string_replace(name, escapes[i][0], escapes[i][1], 0);
}

char *ir_demangled(const char *symbol)
{
    char *demangled = llvm_demangle(symbol);
    if (!demangled)
        return NULL;
    GString *name = g_string_new(demangled);
    free(demangled);
    unescape_rust(name);
    return g_string_free(name, false);
}
