/* mapping.c: the reference mapping. Each operation is one instruction with the source's scope and
 * ordering, and whatever orders names both storage classes. */
#include "lang/spirv/semantics.h"
#include "lang/spirv/spirv.h"

typedef struct {
    const char *result_type;
    bool takes_pointer, takes_value;
    const char *plain, *atomic;
} MappingRow;

static const MappingRow rows[] = {
    [OPERATION_LOAD] = {"%number", true, false, "%result = OpLoad %number %address",
                        "%result = OpAtomicLoad %number %address %scope %semantics"},
    [OPERATION_STORE] = {"%void", true, true, "OpStore %address %value",
                         "OpAtomicStore %address %scope %semantics %value"},
    [OPERATION_EXCHANGE] = {"%number", true, true, NULL,
                            "%result = OpAtomicExchange %number %address %scope %semantics %value"},
    [OPERATION_FENCE] = {"%void", false, false, NULL, "OpMemoryBarrier %scope %semantics"},
};

static void append_declarations(GString *text, const Operation *operation, const char *name,
                                const Spelling *spelling)
{
    g_string_append_printf(text,
                           "OpMemoryModel %s\n"
                           "OpDecorate %%function LinkageAttributes \"%s\" Export\n"
                           "%%void = OpTypeVoid\n"
                           "%%uint = OpTypeInt 32 0\n"
                           "%%number = OpTypeInt %u 0\n"
                           "%%pointer = OpTypePointer %s %%number\n",
                           spelling->memory_model, name, 8 * MAX(operation->bytes, 1),
                           operation->memory == MEMORY_LOCAL ? "Workgroup"
                                                             : spelling->global_class);
    if (!ordering_is_atomic(operation->ordering))
        return;

    g_string_append_printf(
        text, "%%scope = OpConstant %%uint %u\n%%semantics = OpConstant %%uint 0x%03x\n",
        spelling->scope, spelling->semantics);
}

char *spirv_write_operation(const Operation *operation, const char *name, const Spelling *spelling)
{
    const MappingRow *row = &rows[operation->kind];
    GString *text = g_string_new(NULL);
    append_declarations(text, operation, name, spelling);
    g_string_append_printf(text, "%%type = OpTypeFunction %s%s%s\n", row->result_type,
                           row->takes_pointer ? " %pointer" : "",
                           row->takes_value ? " %number" : "");
    g_string_append_printf(text, "%%function = OpFunction %s None %%type\n", row->result_type);
    if (row->takes_pointer)
        g_string_append(text, "%address = OpFunctionParameter %pointer\n");
    if (row->takes_value)
        g_string_append(text, "%value = OpFunctionParameter %number\n");
    g_string_append_printf(text, "%%entry = OpLabel\n%s%s\n%s\nOpFunctionEnd\n",
                           ordering_is_atomic(operation->ordering) ? row->atomic : row->plain,
                           ordering_is_atomic(operation->ordering) ? "" : spelling->memory_operands,
                           g_str_equal(row->result_type, "%void") ? "OpReturn"
                                                                  : "OpReturnValue %result");
    return g_string_free(text, FALSE);
}

char *spirv_reference(G_GNUC_UNUSED const Target *target,
                      G_GNUC_UNUSED const TargetOptions *options, const Operation *operation,
                      const char *name)
{
    bool orders = operation->ordering > ORDER_MONOTONIC;
    const Spelling spelling = {
        "Physical64 OpenCL", "CrossWorkgroup", "", spirv_encode_scope(operation->scope),
        spirv_encode_semantics((Semantics){operation->ordering, {orders, orders}})};
    return spirv_write_operation(operation, name, &spelling);
}

/* One thread needs no ordering, all that can reach local memory are in one workgroup, and an atomic
 * orders its own class without naming it. */
#define ONE_THREAD "singlethread"
#define ACCESS_TO(memory) "(load|store|exchange|xchg) .* " memory

const Weakening spirv_weakenings[] = {
    {"0x310$", "0x308", ONE_THREAD},
    {"0x308$", "0x302", ONE_THREAD},
    {"0x308$", "0x304", ONE_THREAD},
    {"0x30[24]$", "0x300", ONE_THREAD},
    {"0x3", "0x2", ONE_THREAD "|" ACCESS_TO("local")},
    {"0x3", "0x1", ONE_THREAD "|" ACCESS_TO("global")},
    {"%uint 0$", "%uint 1", ACCESS_TO("local")},
    {"%uint 1$", "%uint 2", ACCESS_TO("local")},
    {"%uint 2$", "%uint 3", NULL},
    {"%uint 3$", "%uint 4", NULL},
    {"OpAtomicLoad .*", "OpLoad %number %address", ONE_THREAD},
    {"OpAtomicStore .*", "OpStore %address %value", ONE_THREAD},
    {0},
};
