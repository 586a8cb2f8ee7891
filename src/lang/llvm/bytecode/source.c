#include "lang/llvm/bytecode/source.h"

#include "base/limits.h"
#include "lang/llvm/debug_info.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static const char *file_name(Linker *linker, const char *text, size_t length)
{
    g_autofree char *name = g_strndup(text, length);
    const char *known = g_hash_table_lookup(linker->files, name);
    if (!known) {
        known = arena_strdup(linker->code->arena, name);
        g_hash_table_add(linker->files, (char *)known);
    }
    return known;
}

/* Debug information does not say which headers are the system's, so their folders must. */
static CodeOrigin origin_of(const char *file)
{
    static const char *const folders[] = {"/usr/include/", "/include/c++/", "/lib/clang/"};
    static const char *const atomic_headers[] = {"/atomic", "/atomic_base.h", "/stdatomic.h"};
    if (g_str_has_prefix(file, DEVICE_HEADERS))
        return ORIGIN_ATOMIC_HEADER;
    bool is_system = false;
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        is_system |= strstr(file, folders[i]) != NULL;
    for (size_t i = 0; is_system && i < G_N_ELEMENTS(atomic_headers); i++) {
        if (g_str_has_suffix(file, atomic_headers[i]))
            return ORIGIN_ATOMIC_HEADER;
    }
    return is_system ? ORIGIN_LIBRARY : ORIGIN_PROGRAM;
}

CodeLine source_line_of(Linker *linker, const IrModule *module, LLVMValueRef instruction,
                        CodeLine otherwise)
{
    if (module != linker->program)
        return (CodeLine){"library", 0, ORIGIN_LIBRARY};
    if (!LLVMGetSubprogram(LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction)))) {
        if (LLVMGetFirstNamedMetadata(module->llvm) &&
            LLVMGetNamedMetadataNumOperands(module->llvm, "llvm.dbg.cu"))
            return (CodeLine){"library", 0, ORIGIN_LIBRARY};
        const char *path = module->source->path;
        return (CodeLine){file_name(linker, path, strlen(path)),
                          position_line(instruction_position(module, instruction))};
    }
    CodeLine line = otherwise;
    for (LLVMMetadataRef place = LLVMInstructionGetDebugLoc(instruction); place;
         place = LLVMDILocationGetInlinedAt(place)) {
        LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMDILocationGetScope(place));
        if (!file || !LLVMDILocationGetLine(place))
            continue;
        unsigned length = 0;
        const char *text = LLVMDIFileGetFilename(file, &length);
        const char *name = file_name(linker, text, length);
        line = (CodeLine){name, LLVMDILocationGetLine(place), origin_of(name)};
        if (line.origin == ORIGIN_PROGRAM)
            break;
    }
    return line;
}

static const DebugType *describe_type(Linker *linker, LLVMMetadataRef metadata, unsigned depth);

/* Names that start with an underscore and a capital or another underscore are the library's. */
static bool is_reserved(LlvmText name)
{
    return name.length > 1 && name.text[0] == '_' &&
           (name.text[1] == '_' || g_ascii_isupper(name.text[1]));
}

static void describe_members(Linker *linker, LLVMMetadataRef metadata, unsigned count,
                             DebugType *type, unsigned depth)
{
    Arena *arena = linker->code->arena;
    DebugMember *members = ARENA_NEW(arena, DebugMember, count);
    for (unsigned i = 0; i < count; i++) {
        LlvmText name = {0};
        uint64_t offset = 0;
        LLVMMetadataRef member = llvm_member(metadata, i, &name, &offset);
        if (member)
            members[type->member_count++] = (DebugMember){
                name.length && !is_reserved(name) ? arena_strndup(arena, name.text, name.length)
                                                  : "",
                offset, describe_type(linker, member, depth + 1)};
    }
    type->members = members;
}

static const DebugType *describe_type(Linker *linker, LLVMMetadataRef metadata, unsigned depth)
{
    static const DebugKind kinds[] = {
        [LLVM_TYPE_SIGNED] = DEBUG_SIGNED, [LLVM_TYPE_UNSIGNED] = DEBUG_UNSIGNED,
        [LLVM_TYPE_FLOAT] = DEBUG_FLOAT,   [LLVM_TYPE_POINTER] = DEBUG_POINTER,
        [LLVM_TYPE_STRUCT] = DEBUG_STRUCT, [LLVM_TYPE_ARRAY] = DEBUG_ARRAY};
    DebugType *type = metadata ? g_hash_table_lookup(linker->types, metadata) : NULL;
    if (type || !metadata || depth > MAX_NESTING)
        return type;
    LlvmType given = llvm_type(metadata);
    type = ARENA_NEW(linker->code->arena, DebugType, 1);
    *type = (DebugType){kinds[given.kind], given.bytes};
    if (type->kind == DEBUG_STRUCT)
        describe_members(linker, metadata, given.count, type, depth);
    if (type->kind == DEBUG_ARRAY)
        type->element = describe_type(linker, given.base, depth + 1);
    for (unsigned i = given.count; type->element && i-- > 1;) {
        DebugType *row = ARENA_NEW(linker->code->arena, DebugType, 1);
        *row = (DebugType){DEBUG_ARRAY, type->element->bytes * llvm_dimension(metadata, i),
                           type->element};
        type->element = row;
    }
    g_hash_table_insert(linker->types, metadata, type);
    return type;
}

DebugVariable source_variable_of(Linker *linker, LLVMValueRef storage)
{
    Arena *arena = linker->code->arena;
    LlvmText name = {0};
    LLVMMetadataRef type = NULL;
    if (llvm_variable(storage, &name, &type) && name.length)
        return (DebugVariable){arena_strndup(arena, name.text, name.length),
                               describe_type(linker, type, 0)};
    return (DebugVariable){*value_name(storage) ? arena_strdup(arena, value_name(storage)) : NULL};
}

const DebugType *source_pointee_of(Linker *linker, LLVMValueRef storage)
{
    LlvmText name = {0};
    LLVMMetadataRef type = NULL;
    return llvm_variable(storage, &name, &type) && llvm_type(type).kind == LLVM_TYPE_POINTER
               ? describe_type(linker, llvm_type(type).base, 0)
               : NULL;
}

DebugVariable source_variable_given(Linker *linker, LLVMValueRef call)
{
    for (LLVMUseRef use = LLVMGetFirstUse(call); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef store = LLVMIsAStoreInst(LLVMGetUser(use));
        LLVMValueRef place = store ? LLVMGetOperand(store, 1) : NULL;
        LlvmText name = {0};
        LLVMMetadataRef type = NULL;
        if (place && place != call && (LLVMIsAAllocaInst(place) || LLVMIsAGlobalVariable(place)) &&
            llvm_variable(place, &name, &type) && llvm_type(type).kind == LLVM_TYPE_POINTER &&
            name.length && !is_reserved(name))
            return (DebugVariable){arena_strndup(linker->code->arena, name.text, name.length),
                                   describe_type(linker, llvm_type(type).base, 0)};
    }
    return (DebugVariable){0};
}

const char *source_function_name(Linker *linker, LLVMValueRef function)
{
    LlvmText name = llvm_source_name(function);
    if (name.length && !LLVMIsDeclaration(function))
        return arena_strndup(linker->code->arena, name.text, name.length);
    g_autofree char *demangled = ir_demangled(value_name(function));
    return arena_strdup(linker->code->arena, demangled ? demangled : value_name(function));
}
