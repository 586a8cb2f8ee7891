#include "lang/aarch64/convention.h"

#include "lang/aarch64/decoder.h"
#include "lang/isa/processor.h"

#include <inttypes.h>

/* Code without a stack leaves the ten callee-saved registers alone. */
enum { FIRST_SAVED = 19, RESULT_REGISTERS = 2 };

/* A bool is passed as a byte that holds 0 or 1, with no attribute to say so. */
enum { BOOL_WIDTH = 8 };

static const char stack_pointer[] = "SP";

#define AAPCS64                                                                                    \
    .arguments = arguments, .argument_count = G_N_ELEMENTS(arguments), .word_bits = 64,            \
    .float_bits = 64, .saved = saved_registers, .stack_pointer = stack_pointer,                    \
    .stack_alignment = 16, .reservation = RESERVATION_ALLOWS_NO_ACCESS

static const unsigned arguments[] = {0, 1, 2, 3, 4, 5, 6, 7};
static const RegisterRun saved_registers[] = {
    {"X", FIRST_SAVED, A64_LINK_REGISTER},
    {"V", A64_FIRST_SAVED_FLOAT, A64_LAST_SAVED_FLOAT},
    {0},
};

static const char *const platform_register[] = {"X18", NULL};

/* From Arm's procedure call standard, which has no red zone. gcc calls it lp64. Apple's is
 * from "Writing ARM64 code for Apple platforms". */
static const Abi abis[] = {
    {"aapcs", AAPCS64},
    {"lp64", AAPCS64},
    {"big-endian AArch64", "aarch64_be*"},
    {"ILP32", "a*64_32*"},
    {"ILP32", "*ilp32*"},
    {"darwinpcs", "*-apple-*", AAPCS64, .reserved = platform_register, .red_zone_bytes = 128},
    {"darwinpcs", "*-darwin*", AAPCS64, .reserved = platform_register, .red_zone_bytes = 128},
    {"android", "*-android*", AAPCS64, .reserved = platform_register},
    {"fuchsia", "*-fuchsia*", AAPCS64, .reserved = platform_register},
    {0},
};

static const Expr *register_for(Machine *machine, ScalarType type, unsigned number)
{
    return type.kind == SCALAR_FLOAT ? a64_float_register(machine, number)
                                     : a64_general_register(machine, number);
}

bool a64_lift_function(const void *file, Call *call, GError **error)
{
    const Signature *signature = call->signature;
    /* A reference mapping is written for one ABI. */
    const Abi *abi =
        call->is_inline ? abis
                        : abi_choose(abis, asm_file_syntax(file)->is_mach_o ? "darwinpcs" : "aapcs",
                                     call, error);
    if (!abi)
        return false;
    Machine machine = machine_for_call(call, file, abi, a64_decode);
    unsigned general_count = 0;
    unsigned float_count = 0;
    for (unsigned i = 0; i < signature->parameter_count; i++) {
        Argument argument = call_argument(call, i);
        if (argument.type.width > 64) {
            general_count += general_count % 2 && !g_str_equal(abi->name, "darwinpcs");
            for (unsigned bit = 0; bit < 128; bit += 64)
                machine_assign(&machine, a64_general_register(&machine, general_count++),
                               expr_extract(call_passed(call, argument, 128, 128), bit, 64));
            continue;
        }
        unsigned number = argument.type.kind == SCALAR_FLOAT ? float_count++ : general_count++;
        argument.value =
            expr_resize(argument.value, argument.type.width == 1 && !argument.parameter->is_signext
                                            ? BOOL_WIDTH
                                            : argument.type.width);
        machine_assign(&machine, register_for(&machine, argument.type, number),
                       call_passed(call, argument, 32, 64));
    }
    if (general_count > abi->argument_count)
        return fail_in(error, ERROR_UNSUPPORTED, NULL, "the arguments do not fit in registers");
    if (!machine_decode_function(&machine, error))
        return false;
    for (unsigned i = 0, next = 0; i < signature->result.part_count; i++) {
        ScalarType type = signature->result.parts[i];
        const Expr *value = register_for(&machine, type, next++);
        if (type.width > 64)
            value = expr_concat(a64_general_register(&machine, next++), value);
        call->results[i] = expr_resize(value, MAX(type.width, 32));
        if (type.width == 1 && !signature->result.is_signext && !signature->result.is_zeroext)
            call_fault(call, machine.last_return,
                       expr_is_nonzero(expr_extract(call->results[i], 1, BOOL_WIDTH - 1)),
                       "a bool is returned in a byte that is neither 0 nor 1");
    }
    return true;
}

static void list_argument(Listing *listing, unsigned index)
{
    const PassedType *type = &listing->signature->parameters[index];
    ListedArgument argument = listing->arguments[index];
    if (!argument.location) {
        listing_add_cell(listing, "mov x%u, #%" PRId64, index,
                         sign_extend(argument.value, type->is_signext ? type->parts[0].width : 64));
        return;
    }
    g_autofree char *holder = processor_hold_address(listing, index);
    listing_add_cell(listing, "add x%u, %s, #%" PRIu64, index, holder, argument.value);
}

bool a64_list_function(const void *file, Listing *listing, GError **error)
{
    for (unsigned i = 0; i < listing->signature->parameter_count; i++)
        list_argument(listing, i);
    if (!processor_list_body(a64_decode, stack_pointer, file, listing, error))
        return false;
    const PassedType *result = &listing->signature->result;
    for (unsigned i = 0; i < result->part_count; i++) {
        unsigned saved = FIRST_SAVED + RESULT_REGISTERS * listing->index + i;
        unsigned width = result->parts[i].width;
        listing->results[i] = g_strdup_printf("X%u", saved);
        if (width == 32 || width == 64)
            listing_add_cell(listing, width == 32 ? "mov w%u, w%u" : "mov x%u, x%u", saved, i);
        else
            listing_add_cell(listing, "and x%u, x%u, #%" PRIu64, saved, i,
                             (uint64_t)width_mask(width));
    }
    return true;
}
