#include "lang/x86/convention.h"

#include "lang/isa/processor.h"
#include "lang/x86/decoder.h"

#include <inttypes.h>
#include <string.h>

static const unsigned argument_registers[] = {X86_RDI, X86_RSI, X86_RDX, X86_RCX, X86_R8, X86_R9};
static const X86Register result_registers[] = {X86_RAX, X86_RDX};
static const X86Register saved_registers[] = {X86_R12, X86_R13, X86_R14, X86_R15, X86_RBX, X86_RBP};

/* From the System V psABI for AMD64. */
static const Abi abis[] = {
    {"sysv", .arguments = argument_registers, .argument_count = G_N_ELEMENTS(argument_registers),
     .word_bits = 64, .float_bits = 64,
     .saved = (const RegisterRun[]){{"r", 12, 15}, {"rbx"}, {"rbp"}, {0}}, .stack_pointer = "rsp",
     .stack_alignment = 16, .pushed_bytes = 8, .red_zone_bytes = 128},
    {"x32", "*x32"},
    {"i386", "i?86*"},
    {0},
};

/* Before version 15, LLVM passed a half as an unsigned short. */
static bool is_in_xmm(ScalarType type, bool has_old_half)
{
    return type.kind == SCALAR_FLOAT && (type.width > 16 || !has_old_half);
}

static void pass_arguments(Machine *machine, bool has_old_half)
{
    unsigned general_count = 0;
    unsigned xmm_count = 0;
    for (unsigned i = 0; i < machine->call->signature->parameter_count; i++) {
        Argument argument = call_argument(machine->call, i);
        X86Operand place = is_in_xmm(argument.type, has_old_half)
                               ? x86_xmm(machine, xmm_count++)
                               : x86_general(machine, machine->abi->arguments[general_count++], 64);
        machine_assign(machine, place.value, call_passed(machine->call, argument, 32, 64));
    }
}

/* The ABI extends a bool that is returned to 8 bits, and nothing else at all. */
bool x86_lift_function(const void *output, Call *call, GError **error)
{
    const Abi *abi = abi_choose(abis, "sysv", call, error);
    if (!abi)
        return false;
    Machine machine = machine_for_call(call, output, abi, x86_decode);
    bool has_old_half = processor_has_old_half(&machine, "call");
    pass_arguments(&machine, has_old_half);
    if (!machine_decode_function(&machine, error))
        return false;
    const PassedType *result = &call->signature->result;
    for (unsigned i = 0; i < MIN(result->part_count, G_N_ELEMENTS(result_registers)); i++) {
        X86Operand place = is_in_xmm(result->parts[i], has_old_half)
                               ? x86_xmm(&machine, 0)
                               : x86_general(&machine, result_registers[i], 64);
        call->results[i] = expr_resize(place.value, MAX(result->parts[i].width, 8));
    }
    return true;
}

static void list_argument(Listing *listing, unsigned index)
{
    const PassedType *type = &listing->signature->parameters[index];
    ListedArgument argument = listing->arguments[index];
    const char *target = x86_register_name(argument_registers[index]);
    if (!argument.location) {
        listing_add_cell(listing, "movq $%" PRId64 ", %%%s",
                         sign_extend(argument.value, type->is_signext ? type->parts[0].width : 64),
                         target);
        return;
    }
    g_autofree char *holder = processor_hold_address(listing, index);
    listing_add_cell(listing, "movq %s, %%%s", holder, target);
    if (argument.value)
        listing_add_cell(listing, "addq $%" PRIu64 ", %%%s", argument.value, target);
}

/* Code without a stack leaves the callee-saved registers alone. NULL if all hold results. */
static const X86Register *free_saved_register(const Listing *listing)
{
    for (size_t i = 0; i < G_N_ELEMENTS(saved_registers); i++) {
        bool is_taken = false;
        for (unsigned cell = 0; cell < listing->cells->len; cell++) {
            for (unsigned width = 8; width <= 64; width *= 2)
                is_taken |= g_str_has_suffix(g_ptr_array_index(listing->cells, cell),
                                             x86_part_name(saved_registers[i], width));
        }
        if (!is_taken)
            return &saved_registers[i];
    }
    return NULL;
}

static bool list_result(Listing *listing, unsigned index, GError **error)
{
    const X86Register *saved = free_saved_register(listing);
    unsigned width = listing->signature->result.parts[index].width;
    if (!saved || index >= G_N_ELEMENTS(result_registers))
        return fail_in(error, ERROR_LIMIT, NULL, "no register is left to keep a result in");
    /* The saved register is still zero, and herd has neither MOVZX nor AND. */
    unsigned moved = MAX(1U << g_bit_storage(width - 1), 8);
    listing_add_cell(listing, "mov%c %%%s, %%%s", "bwlq"[g_bit_storage(moved / 8) - 1],
                     x86_part_name(result_registers[index], moved), x86_part_name(*saved, moved));
    if (moved != width)
        listing_add_cell(listing, "andq $%" PRIu64 ", %%%s", (uint64_t)width_mask(width),
                         x86_register_name(*saved));
    listing->results[index] = g_strdup(x86_register_name(*saved));
    return true;
}

bool x86_list_function(const void *output, Listing *listing, GError **error)
{
    const Signature *signature = listing->signature;
    if (!abi_check_signature(abis, signature, error))
        return false;
    for (unsigned i = 0; i < signature->parameter_count; i++)
        list_argument(listing, i);
    bool listed =
        processor_list_body(x86_decode, x86_register_name(X86_RSP), output, listing, error);
    for (unsigned i = 0; listed && i < signature->result.part_count; i++)
        listed = list_result(listing, i, error);
    return listed;
}
