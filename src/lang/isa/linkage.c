#include "lang/isa/linkage.h"

#include "lang/callees.h"
#include "lang/isa/symbols.h"
#include "lang/llvm/linkage.h"
#include "syntax/asm_lexer.h"

#include <string.h>

static const IrModule *source_module(const Machine *machine)
{
    const Call *call = machine->call;
    return call && call->callees && !call->is_inline ? call->callees->module : NULL;
}

typedef struct {
    const char *const *symbols;
    bool is_found;
} Mention;

static void look_for_mention(Statement *statement, void *context)
{
    Mention *mention = context;
    while (!scanner_at_end(&statement->operands)) {
        const char *word = asm_accept_symbol(&statement->operands);
        if (word)
            mention->is_found |= g_strv_contains(mention->symbols, word);
        else
            asm_skip_token(&statement->operands);
    }
}

static bool mentions(const Machine *machine, const char *function, const char *const *symbols)
{
    Mention mention = {symbols};
    machine_visit_function(machine->file, function, look_for_mention, &mention);
    return mention.is_found;
}

static void refuse_resolver(Machine *machine, const char *name, Position position)
{
    const char *type = asm_file_symbol_directive(machine->file, ".type", name);
    if (type && (g_str_equal(type, "STT_GNU_IFUNC") ||
                 (*type && g_str_equal(type + 1, "gnu_indirect_function"))))
        call_unsupported_if(
            machine->call, position, NULL,
            "the output makes '%s' an ifunc, so this code only chooses the function that runs",
            name);
}

void linkage_check_callee(Machine *machine, const char *name)
{
    refuse_resolver(machine, name, machine_position(machine));
}

/* Code that is written by hand often has no directives at all, so only a symbol with a type is held
 * to its binding. */
static bool is_local(const AsmFile *file, const char *name)
{
    return asm_file_symbol_directive(file, ".type", name) &&
           !asm_file_symbol_directive(file, ".globl", name) &&
           !asm_file_symbol_directive(file, ".weak", name);
}

/* The guard never changes here, so no run reaches the handler. The second name is that of 32-bit
 * x86's position-independent code, and the third is Mach-O's. */
static bool has_stack_protector(const Machine *machine, const char *name)
{
    static const char *const handlers[] = {"__stack_chk_fail", "__stack_chk_fail_local",
                                           "___stack_chk_fail", NULL};
    return program_find_object(machine->call->program, STACK_GUARD_NAME) &&
           mentions(machine, name, handlers);
}

void linkage_check_function(Machine *machine)
{
    const IrModule *module = source_module(machine);
    const char *name = machine->call->signature->name;
    const IrFunction *function = module ? ir_module_find_function(module, name) : NULL;
    if (!function)
        return;
    refuse_resolver(machine, name, machine->last_return);
    if (!function->is_internal && !function->is_inline && is_local(machine->file, name))
        call_unsupported_if(machine->call, machine->last_return, NULL,
                            "the output does not export '%s', as the source does; add .globl",
                            name);
    if (ir_function_needs_stack_protector(module, name) && !has_stack_protector(machine, name))
        call_fault(machine->call, machine->last_return, NULL,
                   "the function returns with no stack protector, which 'sspreq' asks for");
}

const Signature *linkage_replaceable_callee(const Machine *machine, const char *name)
{
    const IrModule *module = source_module(machine);
    const IrFunction *function = module ? ir_module_find_function(module, name) : NULL;
    if (!function || function->unsupported || function->is_internal)
        return NULL;
    return ir_function_is_replaceable(module, name) ||
                   asm_file_symbol_directive(machine->file, ".weak", name)
               ? &function->signature
               : NULL;
}

/* A static variable "f.x" is "x.0" to GCC, with any number. So the label is taken for another
 * function's variable of that name too, if that function uses it, and does not merely hold a copy
 * of the owner. */
static const char *find_other_owner(const Machine *machine, const Object *variable,
                                    const char *label)
{
    const IrModule *module = source_module(machine);
    const char *suffix = strrchr(variable->name, '.');
    if (!suffix || g_strcmp0(variable->label, label) != 0)
        return NULL;
    g_autofree char *owner = g_strndup(variable->name, (size_t)(suffix - variable->name));
    for (unsigned i = 0; i < ir_module_function_count(module); i++) {
        const char *function = ir_module_function(module, i)->signature.name;
        const char *other = arena_printf(machine->thread->arena, "%s%s", function, suffix);
        if (!g_str_equal(function, owner) && ir_is_writable_variable(module, other) &&
            !ir_function_callee_with_prefix(module, function, owner) &&
            mentions(machine, function, (const char *const[]){label, NULL}))
            return other;
    }
    return NULL;
}

void linkage_check_variable(Machine *machine, const Object *variable, const char *label)
{
    const IrModule *module = source_module(machine);
    if (!module || !ir_is_writable_variable(module, variable->name))
        return;
    const char *other = asm_file_twin(machine->file, label);
    if (!other || !(variable->label || ir_is_writable_variable(module, other)))
        other = find_other_owner(machine, variable, label);
    if (other)
        asm_unsupported(machine->statement,
                        "the output gives '%s' and '%s' one address, and the source does not",
                        variable->name, other);
}

void linkage_check_thread_local(Machine *machine, const Expr *address, bool is_in_executable)
{
    const IrModule *module = source_module(machine);
    while (address->op == OP_ADD)
        address = address->operands[0];
    const Object *variable =
        module && address->op == OP_SYMBOL
            ? program_object_at(machine->call->program, (uint64_t)address->value)
            : NULL;
    if (variable && ir_thread_local_may_be_elsewhere(module, variable->name, is_in_executable))
        asm_unsupported(machine->statement,
                        "the %s model is right only if '%s' lies in this module, and the source "
                        "does not say so; mark it dso_local",
                        is_in_executable ? "local-exec" : "local-dynamic", variable->name);
}
