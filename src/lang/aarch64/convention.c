#include "lang/aarch64/convention.h"

#include "lang/aarch64/decoder.h"
#include "lang/isa/arguments.h"

enum { FIRST_SAVED = 19 };

static const char stack_pointer[] = "SP";

static const unsigned arguments[] = {0, 1, 2, 3, 4, 5, 6, 7};
static const RegisterRun saved_registers[] = {
    {"X", FIRST_SAVED, A64_LINK_REGISTER},
    {"V", A64_FIRST_SAVED_FLOAT, A64_LAST_SAVED_FLOAT},
    {0},
};

static const char *const platform_register[] = {"X18", NULL};

static const Expr *read_float(Machine *machine, unsigned index, unsigned width)
{
    return a64_register_value(machine->thread, a64_vector_register(machine, index, width));
}

static void write_float(Machine *machine, unsigned index, const Expr *value)
{
    machine_assign(machine, a64_float_register(machine, index),
                   call_dirty(machine->call, value, 64));
    if (value->width > 64)
        machine_assign(machine, a64_vector_register(machine, index, 128).upper,
                       expr_extract(value, 64, 64));
}

#define PASSING                                                                                    \
    a64_general_register, read_float, write_float,                                                 \
        .clobber = a64_clobber_temporaries, .results = arguments,                                  \
        .result_count = G_N_ELEMENTS(arguments), .float_argument_count = 8,                        \
        .float_result_count = 8, .has_bfloats = true, .has_vector_arguments = true,                \
        .has_vector_results = true, .argument_extension_bits = 32, .result_extension_bits = 32,    \
        .has_byte_bools = true, .has_rules_for_aggregates = true, .result_pointer_register = 8,    \
        .link_register = "X30", .call_helper = a64_call_outline_atomic

static const Passing standard_passing = {PASSING, .has_plain_variadics = true,
                                         .has_unextended_results = true};
static const Passing apple_passing = {PASSING, .has_variadics_on_stack = true};

#define ARM64                                                                                      \
    .arguments = arguments, .argument_count = G_N_ELEMENTS(arguments), .word_bits = 64,            \
    .float_bits = 64, .saved = saved_registers, .stack_pointer = stack_pointer,                    \
    .stack_alignment = 16, .reservation = RESERVATION_ALLOWS_NO_ACCESS
#define AAPCS64                                                                                    \
    ARM64, .passing = &standard_passing, .pairs = PAIRS_EVEN, .has_stack_arguments = true
#define APPLE ARM64, .passing = &apple_passing, .reserved = platform_register, .red_zone_bytes = 128

/* From Arm's procedure call standard, which has no red zone. gcc calls it lp64. Apple's is
 * from "Writing ARM64 code for Apple platforms". */
static const Abi abis[] = {
    {"aapcs", AAPCS64},
    {"lp64", AAPCS64},
    {"big-endian AArch64", "aarch64_be*"},
    {"ILP32", "aarch64_32-*"},
    {"ILP32", "*ilp32*"},
    {"darwinpcs", "*-apple-*", APPLE},
    {"darwinpcs", "*-darwin*", APPLE},
    {"android", "*-android*", AAPCS64, .reserved = platform_register},
    {"fuchsia", "*-fuchsia*", AAPCS64, .reserved = platform_register},
    {0},
};

bool a64_lift_function(const void *file, Call *call, GError **error)
{
    /* A reference mapping is written for one ABI. */
    const Abi *abi =
        call->is_inline ? abis
                        : abi_choose(abis, asm_file_syntax(file)->is_mach_o ? "darwinpcs" : "aapcs",
                                     call, error);
    if (!abi)
        return false;
    Machine machine = machine_for_call(call, file, abi, a64_decode);
    return machine_lift_function(&machine, false, error);
}
