#include "lang/riscv/convention.h"

#include "lang/isa/arguments.h"
#include "lang/riscv/decoder.h"

#include <string.h>

enum { RETURN_ADDRESS = 1, FIRST_ARGUMENT = 10 };

static void clobber_temporaries(Machine *machine)
{
    machine_assign(machine, riscv_gpr(machine, RETURN_ADDRESS),
                   machine_undefined(machine, machine_word_bits(machine)));
    machine_clobber(machine, "x", 5, 7);
    machine_clobber(machine, "f", 0, 7);
    for (const char *const *file = (const char *const[]){"x", "f", NULL}; *file; file++) {
        machine_clobber(machine, *file, 10, 17);
        machine_clobber(machine, *file, 28, 31);
    }
}

/* A half is boxed only as far as a float: LLVM moves it as one. */
static const Expr *read_float(Machine *machine, unsigned index, unsigned width)
{
    return expr_resize(riscv_unbox(riscv_fpr(machine, FIRST_ARGUMENT + index), MAX(width, 32)),
                       width);
}

static void write_float(Machine *machine, unsigned index, const Expr *value)
{
    machine_assign(machine, riscv_fpr(machine, FIRST_ARGUMENT + index), riscv_box(value));
}

static const unsigned argument_registers[] = {10, 11, 12, 13, 14, 15, 16, 17};
/* Only the ABI that passes doubles in floating-point registers saves all their bits. */
static const RegisterRun saved_with_doubles[] = {
    {"f", 8, 9}, {"f", 18, 27}, {"x1"}, {"x", 8, 9}, {"x", 18, 27}, {0},
};
static const char *const global_and_thread_pointers[] = {"x3", "x4", NULL};

static const Passing passing = {
    riscv_gpr,
    read_float,
    write_float,
    .clobber = clobber_temporaries,
    .results = argument_registers,
    .result_count = 2,
    .float_argument_count = 8,
    .has_floats_in_general_registers = true,
    .has_wide_scalars_by_reference = true,
    .has_byval_by_reference = true,
    .has_signed_words = true,
    .has_bfloats = true,
    .link_register = "x1",
};

#define PSABI(word, floats)                                                                        \
    .arguments = argument_registers, .argument_count = G_N_ELEMENTS(argument_registers),           \
    .word_bits = (word), .pairs = PAIRS_ALIGNED_ON_STACK, .has_stack_arguments = true,             \
    .passing = &passing, .float_bits = (floats),                                                   \
    .saved = saved_with_doubles + ((floats) == 64 ? 0 : 2), .stack_pointer = "x2",                 \
    .reserved = global_and_thread_pointers, .thread_pointer = "x4", .stack_alignment = 16,         \
    .is_stack_always_aligned = true, .reservation = RESERVATION_CONSTRAINED

/* From the RISC-V ELF psABI, which has no red zone. Each table starts in this order. */
enum { SOFT_FLOAT, SINGLE_FLOAT, DOUBLE_FLOAT };

static const Abi abis_32[] = {
    {"ilp32", PSABI(32, 0)},       {"ilp32f", PSABI(32, 32)},           {"ilp32d", PSABI(32, 64)},
    {"64-bit RISC-V", "riscv64*"}, {"big-endian RISC-V", "riscv32be*"}, {0},
};

static const Abi abis_64[] = {
    {"lp64", PSABI(64, 0)},
    {"lp64f", PSABI(64, 32)},
    {"lp64d", PSABI(64, 64)},
    {"32-bit RISC-V", "riscv32*"},
    {"big-endian RISC-V", "riscv64be*"},
    {0},
};

/* The attribute lists extensions with their versions: "rv64i2p1_m2p0_ztso1p0". */
static bool has_extension(const AsmFile *file, const char *extension)
{
    const char *architecture = asm_file_symbol_directive(file, ".attribute", "5");
    architecture =
        architecture ? architecture : asm_file_symbol_directive(file, ".attribute", "arch");
    g_auto(GStrv) listed = g_strsplit(architecture ? architecture : "", "_", -1);
    for (char **entry = listed; *entry; entry++) {
        if (g_str_has_prefix(*entry, extension) && g_ascii_isdigit((*entry)[strlen(extension)]))
            return true;
    }
    return false;
}

/* Unless it is told otherwise, LLVM takes the widest floats that the processor has. Version 14 took
 * none. */
static bool lift_function(const Abi *abis, const AsmFile *file, Call *call, GError **error)
{
    if (has_extension(file, "ztso"))
        return fail_in(error, ERROR_UNSUPPORTED, NULL,
                       "the output is for Ztso, and Fenceline has only the model RVWMO");
    unsigned usual = has_extension(file, "d")   ? DOUBLE_FLOAT
                     : has_extension(file, "f") ? SINGLE_FLOAT
                                                : SOFT_FLOAT;
    const Abi *abi = abi_choose(abis, abis[usual].name, call, error);
    if (!abi)
        return false;
    if (!*call->abi && signature_widest_float(call->signature))
        call->other_abi = abis[abi->float_bits ? SOFT_FLOAT : DOUBLE_FLOAT].name;
    Machine machine = machine_for_call(call, file, abi, riscv_decode);
    return machine_lift_function(&machine, false, error);
}

bool riscv32_lift_function(const void *file, Call *call, GError **error)
{
    return lift_function(abis_32, file, call, error);
}

bool riscv64_lift_function(const void *file, Call *call, GError **error)
{
    return lift_function(abis_64, file, call, error);
}
