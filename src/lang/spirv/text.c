/* text.c: a function as a report shows it. Its scopes and semantics are ids of constants that stand
 * elsewhere in the module, so a comment spells them out. */
#include "lang/spirv/module.h"
#include "lang/spirv/semantics.h"
#include "lang/spirv/spirv.h"
#include "lang/spirv/vulkan.h"

static void append_meaning(GString *text, const SpirvModule *module,
                           const SpirvInstruction *instruction)
{
    bool is_atomic = g_str_has_prefix(instruction->opcode, "OpAtomic");
    if (!is_atomic && !spirv_is(instruction, "OpMemoryBarrier"))
        return;
    unsigned first = is_atomic + (instruction->result != NULL);
    unsigned last = first + 1 + g_str_has_prefix(instruction->opcode, "OpAtomicCompareExchange");
    uint64_t bits;
    for (unsigned i = first; spirv_is_for_vulkan(module) && i <= last; i++) {
        if (spirv_constant(module, spirv_operand(instruction, i), &bits))
            g_string_append_printf(text, i == first ? " ; scope %u" : ", semantics 0x%x",
                                   (unsigned)bits);
    }
    Scope scope;
    if (spirv_is_for_vulkan(module) ||
        !spirv_constant(module, spirv_operand(instruction, first), &bits) ||
        !spirv_decode_scope(bits, &scope))
        return;
    g_string_append_printf(text, " ; %s", spirv_scope_name(scope));
    Semantics semantics;
    for (unsigned i = first + 1; i <= last; i++) {
        if (!spirv_constant(module, spirv_operand(instruction, i), &bits) ||
            !spirv_decode_semantics(bits, &semantics))
            return;
        g_string_append(text, ", ");
        spirv_append_semantics(text, semantics);
    }
}

static void append_instruction(GString *text, const SpirvModule *module,
                               const SpirvInstruction *instruction)
{
    if (instruction->result)
        g_string_append_printf(text, "%s = ", instruction->result);
    g_string_append(text, instruction->opcode);
    for (unsigned i = 0; i < instruction->operand_count; i++)
        g_string_append_printf(text, " %s", instruction->operands[i]);
    append_meaning(text, module, instruction);
    g_string_append_c(text, '\n');
}

/* The functions that it calls follow it: the translator's kernels do nothing but call one. */
char *spirv_function_text(const void *file, const char *name)
{
    const SpirvModule *module = file;
    const SpirvInstruction *function = spirv_function(module, name);
    if (!function)
        return NULL;
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    g_ptr_array_add(functions, (void *)function);
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < functions->len; i++) {
        for (const SpirvInstruction *next = functions->pdata[i];
             next && !spirv_is(next, "OpFunctionEnd"); next = spirv_next(module, next)) {
            append_instruction(text, module, next);
            const SpirvInstruction *callee = spirv_definition(module, spirv_operand(next, 1));
            if (spirv_is(next, "OpFunctionCall") && spirv_is(callee, "OpFunction") &&
                !g_ptr_array_find(functions, callee, NULL))
                g_ptr_array_add(functions, (void *)callee);
        }
    }
    return g_string_free(text, FALSE);
}
