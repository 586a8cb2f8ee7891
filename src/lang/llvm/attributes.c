#include "lang/llvm/attributes.h"

#include "base/lock.h"
#include "lang/llvm/builtins.h"
#include "lang/llvm/cxx_api.h"
#include "lang/llvm/parsed.h"

#include <inttypes.h>
#include <string.h>

LLVMAttributeRef attribute_at(LLVMValueRef owner, LLVMAttributeIndex index, const char *name)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    if (!kind)
        return NULL;
    return LLVMIsAFunction(owner) ? LLVMGetEnumAttributeAtIndex(owner, index, kind)
                                  : LLVMGetCallSiteEnumAttribute(owner, index, kind);
}

uint64_t attribute_number(LLVMValueRef owner, LLVMAttributeIndex index, const char *name)
{
    LLVMAttributeRef attribute = attribute_at(owner, index, name);
    return attribute ? LLVMGetEnumAttributeValue(attribute) : 0;
}

LLVMValueRef metadata_of(LLVMValueRef instruction, const char *kind)
{
    if (!LLVMHasMetadata(instruction))
        return NULL;
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
    return LLVMGetMetadata(instruction,
                           LLVMGetMDKindIDInContext(context, kind, (unsigned)strlen(kind)));
}

uint64_t metadata_number(LLVMValueRef node, unsigned index)
{
    return LLVMConstIntGetZExtValue(LLVMGetOperand(node, index));
}

static void read_initialised(LLVMAttributeRef attribute, Arena *arena, ParameterPromises *promises)
{
    unsigned __int128 bounds[2];
    unsigned count = 0;
    while (attribute && llvm_attribute_interval(attribute, count, bounds))
        count++;
    ByteRange *ranges = ARENA_NEW(arena, ByteRange, count);
    for (unsigned i = 0; i < count && llvm_attribute_interval(attribute, i, bounds); i++)
        ranges[i] = (ByteRange){(uint64_t)bounds[0], (uint64_t)bounds[1]};
    promises->initialised = ranges;
    promises->initialised_count = count;
}

static ParameterPromises read_parameter(LLVMValueRef body, unsigned number, Arena *arena)
{
    LLVMAttributeIndex index = number + 1;
    uint64_t bytes = attribute_number(body, index, "dereferenceable");
    ParameterPromises promises = {
        .dereferenceable_bytes =
            bytes ? bytes : attribute_number(body, index, "dereferenceable_or_null"),
        .may_be_null = !bytes,
        .is_noalias = attribute_at(body, index, "noalias"),
        .is_dead_on_return = attribute_at(body, index, "dead_on_return"),
    };
    Effects *effects = &promises.effects;
    llvm_memory_effects(body, true, &effects->may_read, &effects->may_write);
    bool is_untouched = attribute_at(body, index, "readnone");
    effects->may_read &= !is_untouched && !attribute_at(body, index, "writeonly");
    effects->may_write &= !is_untouched && !attribute_at(body, index, "readonly");
    llvm_captures(LLVMGetParam(body, number), &promises.may_be_stored, &promises.may_be_returned,
                  &promises.may_be_revealed);
    read_initialised(attribute_at(body, index, "initializes"), arena, &promises);
    return promises;
}

FunctionPromises ir_function_promises(const IrModule *module, const IrFunction *function,
                                      Arena *arena)
{
    LOCK_FOR_SCOPE(module->lock);
    LLVMValueRef body = module->bodies->pdata[function->index];
    const Signature *signature = &function->signature;
    ParameterPromises *next = ARENA_NEW(arena, ParameterPromises, signature_part_count(signature));
    FunctionPromises promises = {
        .is_nosync = attribute_at(body, WHOLE_FUNCTION, "nosync"),
        .is_noreturn = attribute_at(body, WHOLE_FUNCTION, "noreturn"),
        .will_return = attribute_at(body, WHOLE_FUNCTION, "willreturn"),
        .must_progress = attribute_at(body, WHOLE_FUNCTION, "mustprogress"),
        .is_null_valid = attribute_at(body, WHOLE_FUNCTION, "null_pointer_is_valid"),
        .has_noundef_result = attribute_at(body, LLVMAttributeReturnIndex, "noundef"),
        .parameters = next,
    };
    llvm_memory_effects(body, false, &promises.other_effects.may_read,
                        &promises.other_effects.may_write);
    for (unsigned i = 0; i < signature->parameter_count; i++) {
        for (unsigned part = 0; part < signature->parameters[i].part_count; part++)
            *next++ = read_parameter(body, i, arena);
    }
    return promises;
}

/* The attributes that the import or FunctionPromises gives a meaning to; then those that no
 * function breaks unless it calls an unknown one; then those that only advise. */
static const char *const understood_attributes[] = {
    "align",           "captures",  "dereferenceable", "dereferenceable_or_null",
    "initializes",     "inreg",     "memory",          "mustprogress",
    "noalias",         "nocapture", "nofpclass",       "nonnull",
    "noreturn",        "nosync",    "noundef",         "range",
    "readnone",        "readonly",  "returned",        "signext",
    "willreturn",      "writeonly", "zeroext",

    "nocallback",      "nofree",    "norecurse",       "nounwind",

    "alwaysinline",    "cold",      "convergent",      "hot",
    "inlinehint",      "minsize",   "nobuiltin",       "noduplicate",
    "noimplicitfloat", "noinline",  "nomerge",         "nonlazybind",
    "noredzone",       "optnone",   "optsize",         "ssp",
    "sspreq",          "sspstrong", "uwtable",         NULL,
};

/* Those that the import cannot judge at a call, or on a result. */
static const char *const whole_function_attributes[] = {
    "captures", "initializes", "memory",   "noalias",    "nocapture", "noreturn", "nosync",
    "readnone", "readonly",    "returned", "willreturn", "writeonly", NULL,
};

static const char *const understood_metadata[] = {
    "alias.scope",
    "align",
    "dereferenceable",
    "dereferenceable_or_null",
    "mmra",
    "noalias",
    "nofpclass",
    "nonnull",
    "noundef",
    "range",
    "tbaa",

    "annotation",
    "llvm.loop",
    "nontemporal",
    "pcsections",
    "prof",
    "srcloc",
    "unpredictable",
    NULL,
};

/* `names` counts how often each is used. It takes `name`. */
static void count_use(GHashTable *names, char *name)
{
    g_hash_table_insert(names, name,
                        GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(names, name)) + 1));
}

static void add_attributes(GHashTable *names, LLVMValueRef owner, LLVMAttributeIndex index)
{
    bool is_call = !LLVMIsAFunction(owner);
    unsigned count = is_call ? LLVMGetCallSiteAttributeCount(owner, index)
                             : LLVMGetAttributeCountAtIndex(owner, index);
    g_autofree LLVMAttributeRef *attributes = g_new(LLVMAttributeRef, count);
    (is_call ? LLVMGetCallSiteAttributes : LLVMGetAttributesAtIndex)(owner, index, attributes);
    for (unsigned i = 0; i < count; i++) {
        const char *name =
            LLVMIsStringAttribute(attributes[i]) ? NULL : llvm_attribute_name(attributes[i]);
        bool is_of_value = is_call || index == LLVMAttributeReturnIndex;
        if (name && (!g_strv_contains(understood_attributes, name) ||
                     (is_of_value && g_strv_contains(whole_function_attributes, name))))
            count_use(names, g_strdup(name));
    }
}

static void add_metadata(GHashTable *names, LLVMContextRef context, LLVMValueRef instruction)
{
    size_t count = 0;
    LLVMValueMetadataEntry *entries =
        LLVMInstructionGetAllMetadataOtherThanDebugLoc(instruction, &count);
    for (unsigned i = 0; i < count; i++) {
        size_t length = 0;
        const char *kind =
            llvm_metadata_kind_name(context, LLVMValueMetadataEntriesGetKind(entries, i), &length);
        g_autofree char *name = g_strdup_printf("!%.*s", (int)length, kind);
        if (!g_strv_contains(understood_metadata, name + 1))
            count_use(names, g_steal_pointer(&name));
    }
    LLVMDisposeValueMetadataEntries(entries);
}

static GHashTable *unchecked_promises(const IrModule *module, const IrFunction *function)
{
    LOCK_FOR_SCOPE(module->lock);
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    LLVMValueRef body = module->bodies->pdata[function->index];
    add_attributes(names, body, WHOLE_FUNCTION);
    for (unsigned index = 0; index <= LLVMCountParams(body); index++)
        add_attributes(names, body, index);
    FOR_EACH_INSTRUCTION(instruction, body)
    {
        add_metadata(names, module->context, instruction);
        if (LLVMCanValueUseFastMathFlags(instruction) &&
            LLVMGetFastMathFlags(instruction) & APPROXIMATING_FLAGS)
            count_use(names, g_strdup("reassoc, contract, arcp or afn"));
        LLVMValueRef callee = called_function(instruction);
        if (callee && !LLVMIsDeclaration(callee))
            add_attributes(names, instruction, WHOLE_FUNCTION);
        if (callee && LLVMGetNumOperandBundles(instruction))
            count_use(names, g_strdup("an operand bundle"));
    }
    return names;
}

char *ir_unchecked_promise(const IrModule *source_module, const IrFunction *source,
                           const IrModule *output_module, const IrFunction *output)
{
    g_autoptr(GHashTable) made = unchecked_promises(output_module, output);
    if (g_hash_table_size(made) == 0)
        return NULL;
    g_autoptr(GHashTable) given = unchecked_promises(source_module, source);
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(made), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next) {
        if (GPOINTER_TO_UINT(g_hash_table_lookup(made, name->data)) >
            GPOINTER_TO_UINT(g_hash_table_lookup(given, name->data)))
            return g_strdup(name->data);
    }
    return NULL;
}

uint64_t ir_dereferenceable_bytes(const IrModule *module, const Instr *load)
{
    LOCK_FOR_SCOPE(module->lock);
    LLVMValueRef bytes = metadata_of((LLVMValueRef)load->origin, "dereferenceable");
    bytes = bytes ? bytes : metadata_of((LLVMValueRef)load->origin, "dereferenceable_or_null");
    return bytes ? metadata_number(bytes, 0) : 0;
}

bool ir_has_metadata(const IrModule *module, const Instr *access, const char *kind)
{
    LOCK_FOR_SCOPE(module->lock);
    return metadata_of((LLVMValueRef)access->origin, kind);
}

bool ir_is_in_noalias_callee(const IrModule *module, const IrFunction *function,
                             const Instr *access)
{
    LOCK_FOR_SCOPE(module->lock);
    LLVMValueRef body =
        LLVMGetBasicBlockParent(LLVMGetInstructionParent((LLVMValueRef)access->origin));
    bool has_noalias = false;
    for (unsigned index = 1; index <= LLVMCountParams(body); index++)
        has_noalias |= attribute_at(body, index, "noalias") != NULL;
    return has_noalias && body != module->bodies->pdata[function->index];
}

bool ir_is_frozen(const IrModule *module, const Instr *load)
{
    LOCK_FOR_SCOPE(module->lock);
    bool is_frozen = false;
    for (LLVMUseRef use = LLVMGetFirstUse((LLVMValueRef)load->origin); use;
         use = LLVMGetNextUse(use))
        is_frozen |= LLVMIsAFreezeInst(LLVMGetUser(use)) != NULL;
    return is_frozen;
}

const char *ir_rmw_name(const Instr *access)
{
    LLVMValueRef instruction = LLVMIsAAtomicRMWInst((LLVMValueRef)access->origin);
    return instruction ? llvm_rmw_operation_name(instruction) : NULL;
}

/* Those that an unknown callee may break, for its caller too. */
static const char *const callee_attributes[] = {
    "allockind",   "captures",     "dereferenceable", "dereferenceable_or_null",
    "initializes", "memory",       "noalias",         "nocallback",
    "nocapture",   "nofree",       "norecurse",       "noreturn",
    "nosync",      "nounwind",     "readnone",        "readonly",
    "returned",    "speculatable", "willreturn",      "writeonly",
    NULL,
};

static void add_callee_promises(GHashTable *promises, LLVMValueRef owner, unsigned count,
                                const char *name)
{
    for (unsigned i = 0; i < count + 2; i++) {
        LLVMAttributeIndex index = i <= count ? i : WHOLE_FUNCTION;
        for (const char *const *kind = callee_attributes; *kind; kind++) {
            LLVMAttributeRef attribute = attribute_at(owner, index, *kind);
            if (attribute)
                g_hash_table_insert(promises,
                                    g_strdup_printf("%s %u %s %" PRIu64, name, index, *kind,
                                                    LLVMIsEnumAttribute(attribute)
                                                        ? LLVMGetEnumAttributeValue(attribute)
                                                        : 0),
                                    (char *)*kind);
        }
    }
}

/* From a key for each promise to the name of its attribute. */
static GHashTable *promises_about_calls(const IrModule *module, const IrFunction *function)
{
    LOCK_FOR_SCOPE(module->lock);
    GHashTable *promises = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) bodies = g_ptr_array_new();
    g_ptr_array_add(bodies, module->bodies->pdata[function->index]);
    for (unsigned i = 0; i < bodies->len; i++) {
        LLVMValueRef body = bodies->pdata[i];
        add_callee_promises(promises, body, LLVMCountParams(body), value_name(body));
        FOR_EACH_INSTRUCTION(instruction, body)
        {
            LLVMValueRef callee = called_function(instruction);
            if ((!LLVMIsACallInst(instruction) && !LLVMIsAInvokeInst(instruction)) ||
                (callee && (LLVMGetIntrinsicID(callee) || builtin_find(callee, &(Builtin){0}))))
                continue;
            add_callee_promises(promises, instruction, LLVMGetNumArgOperands(instruction),
                                callee ? value_name(callee) : "");
            if (callee && !g_ptr_array_find(bodies, callee, NULL))
                g_ptr_array_add(bodies, callee);
        }
    }
    return promises;
}

const char *ir_promise_about_calls(const IrModule *source_module, const IrFunction *source,
                                   const IrModule *output_module, const IrFunction *output)
{
    g_autoptr(GHashTable) made = promises_about_calls(output_module, output);
    g_autoptr(GHashTable) given = promises_about_calls(source_module, source);
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(made), (GCompareFunc)strcmp);
    for (const GList *key = keys; key; key = key->next) {
        if (!g_hash_table_contains(given, key->data))
            return g_hash_table_lookup(made, key->data);
    }
    return NULL;
}
