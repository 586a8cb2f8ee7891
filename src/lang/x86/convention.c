#include "lang/x86/convention.h"

#include "lang/isa/arguments.h"
#include "lang/isa/processor.h"
#include "lang/isa/symbols.h"
#include "lang/llvm/triple.h"
#include "lang/x86/decoder.h"

#include <string.h>

enum { FIRST_SAVED_XMM_OF_WINDOWS = 6 };

static const Expr *read_xmm(Machine *machine, unsigned index, unsigned width)
{
    X86Operand xmm = x86_xmm(machine, index);
    return expr_resize(width > 64 ? expr_concat(xmm.high, xmm.value) : xmm.value, width);
}

static void write_xmm(Machine *machine, unsigned index, const Expr *value)
{
    X86Operand xmm = x86_xmm(machine, index);
    machine_assign(machine, xmm.value, call_dirty(machine->call, value, 64));
    if (value->width > 64)
        machine_assign(machine, xmm.high,
                       expr_extract(call_dirty(machine->call, value, 128), 64, 64));
}

/* 32-bit code has floats in registers only as results: a half in XMM0, and others on the x87. */
static const Expr *read_result_32(Machine *machine, unsigned index, unsigned width)
{
    return width == 16 ? read_xmm(machine, index, width) : x87_pop_float(machine, width);
}

static void write_result_32(Machine *machine, unsigned index, const Expr *value)
{
    if (value->width == 16)
        write_xmm(machine, index, value);
    else
        x87_push_float(machine, value);
}

static void clobber(Machine *machine, const X86Register *scratch, unsigned count,
                    unsigned first_saved_xmm)
{
    for (unsigned i = 0; i < count; i++)
        machine_assign(machine, x86_word(machine, scratch[i]),
                       machine_undefined(machine, machine_word_bits(machine)));
    machine_clobber(machine, "xmm", 0, first_saved_xmm - 1);
    machine_clobber(machine, "high xmm", 0, first_saved_xmm - 1);
    machine_clobber(machine, "upper ymm", 0, X86_XMM_COUNT - 1);
    x86_set_flags(&(X86Insn){machine, machine->thread, machine_position(machine)},
                  x86_undefined_flags(machine), NULL);
    x87_require_empty(machine, machine_position(machine));
}

/* Each ABI lets a callee change the first so many of these. */
static const X86Register scratch[] = {X86_RAX, X86_RCX, X86_RDX, X86_R8, X86_R9,
                                      X86_R10, X86_R11, X86_RSI, X86_RDI};

static void clobber_i386(Machine *machine)
{
    clobber(machine, scratch, 3, X86_XMM_COUNT);
}

static void clobber_windows(Machine *machine)
{
    clobber(machine, scratch, 7, FIRST_SAVED_XMM_OF_WINDOWS);
}

static void clobber_system_v(Machine *machine)
{
    clobber(machine, scratch, G_N_ELEMENTS(scratch), X86_XMM_COUNT);
}

/* Libatomic's function raises floating-point exceptions, which are ignored. */
static bool call_helper(Machine *machine, const char *name)
{
    if (!g_str_equal(name, "__atomic_feraiseexcept"))
        return false;
    ArgumentPlaces places = places_of_arguments(machine);
    places_take(&places, machine_word_bits(machine));
    places_give_results(&places, &(Signature){0}, NULL);
    return true;
}

/* GNU's form of __tls_get_addr takes its argument in EAX. */
static bool call_helper_32(Machine *machine, const char *name)
{
    if (!g_str_equal(name, "___tls_get_addr"))
        return call_helper(machine, name);
    const Expr *accumulator = x86_word(machine, X86_RAX);
    const Expr *address = machine_snapshot(machine, machine_tls_get_addr(accumulator));
    machine_leave_to_callee(machine);
    clobber_i386(machine);
    machine_assign(machine, accumulator, address);
    return true;
}

/* The third is LLVM's own. A bool that is returned is extended to 8 bits, and nothing else at all.
 */
#define X86_PASSING                                                                                \
    .general_register = x86_word, .results = (const unsigned[]){X86_RAX, X86_RDX, X86_RCX},        \
    .result_count = 3, .argument_extension_bits = 32, .result_extension_bits = 8,                  \
    .returns_result_pointer = true, .has_bfloats = true

#define I386_PASSING                                                                               \
    X86_PASSING, .read_float = read_result_32, .write_float = write_result_32,                     \
                 .clobber = clobber_i386, .call_helper = call_helper_32,                           \
                 .has_plain_variadics = true

static const Passing i386_passing = {I386_PASSING, .has_aligned_quadwords = true};
static const Passing old_i386_passing = {I386_PASSING};

/* A variadic callee saves the vector registers only if AL says that some are used. */
static void require_vector_count(const ArgumentPlaces *arguments, const Signature *callee)
{
    Machine *machine = arguments->machine;
    if (!callee->variadic_count || !arguments->floats_used)
        return;
    const Expr *count = expr_resize(x86_word(machine, X86_RAX), 8);
    x86_fault_if(machine,
                 expr_binary(OP_OR, expr_with_constant(OP_ULT, count, arguments->floats_used),
                             expr_not(expr_with_constant(OP_ULT, count, 9))),
                 "AL does not count the vector registers of this variadic call");
}

static const Passing system_v_passing = {X86_PASSING,
                                         .read_float = read_xmm,
                                         .write_float = write_xmm,
                                         .clobber = clobber_system_v,
                                         .begin_call = require_vector_count,
                                         .call_helper = call_helper,
                                         .float_argument_count = 8,
                                         .has_plain_variadics = true,
                                         .has_vector_arguments = true,
                                         .has_vector_results = true};

/* The ABI passes an __int128 by reference, but clang has made that explicit in the IR. LLVM takes
 * an i128 for two integers. */
static const Passing windows_passing = {X86_PASSING,
                                        .read_float = read_xmm,
                                        .write_float = write_xmm,
                                        .clobber = clobber_windows,
                                        .call_helper = call_helper,
                                        .float_argument_count = 4,
                                        .is_positional = true,
                                        .has_byval_by_reference = true,
                                        .has_vector_results = true};

static const unsigned system_v_arguments[] = {X86_RDI, X86_RSI, X86_RDX, X86_RCX, X86_R8, X86_R9};
static const unsigned windows_arguments[] = {X86_RCX, X86_RDX, X86_R8, X86_R9};

static const RegisterRun saved_by_i386[] = {{"ebx"}, {"ebp"}, {"esi"}, {"edi"}, {0}};
/* System V leaves out the first four rows. */
static const RegisterRun saved_by_windows[] = {
    {"xmm", FIRST_SAVED_XMM_OF_WINDOWS, X86_XMM_COUNT - 1},
    {"high xmm", FIRST_SAVED_XMM_OF_WINDOWS, X86_XMM_COUNT - 1},
    {"rsi"},
    {"rdi"},
    {"r", 12, 15},
    {"rbx"},
    {"rbp"},
    {0},
};

#define I386(rules, alignment)                                                                     \
    .arguments = system_v_arguments, .argument_count = 0, .word_bits = 32,                         \
    .has_stack_arguments = true, .passing = &(rules), .float_bits = 64, .saved = saved_by_i386,    \
    .stack_pointer = "esp", .thread_pointer = "gs", .stack_alignment = (alignment),                \
    .pushed_bytes = 4

#define X86_64                                                                                     \
    .word_bits = 64, .has_stack_arguments = true, .float_bits = 64, .stack_pointer = "rsp",        \
    .stack_alignment = 16, .pushed_bytes = 8

#define SYSTEM_V                                                                                   \
    X86_64, .arguments = system_v_arguments, .argument_count = G_N_ELEMENTS(system_v_arguments),   \
            .passing = &system_v_passing, .saved = saved_by_windows + 4, .red_zone_bytes = 128

#define WINDOWS                                                                                    \
    X86_64, .arguments = windows_arguments, .argument_count = G_N_ELEMENTS(windows_arguments),     \
            .passing = &windows_passing, .saved = saved_by_windows, .shadow_bytes = 32,            \
            .thread_pointer = "gs"

#define OLD_I128_ABI "old-i128"

/* From the System V psABI for the Intel386. Only Linux has raised the alignment of the stack. An
 * i128 is LLVM's own, and its older versions did not align one. */
static const Abi abis_32[] = {
    {"sysv", I386(i386_passing, 16)},
    {"sysv4", I386(i386_passing, 4)},
    {OLD_I128_ABI, I386(old_i386_passing, 16)},
    {"x86-64", "x86_64*"},
    {0},
};

/* From the System V psABI for AMD64, and Microsoft's x64 calling convention. Before version 18,
 * LLVM let an i128 straddle the last register and the stack. */
static const Abi abis_64[] = {
    {"sysv", SYSTEM_V, .pairs = PAIRS_UNSPLIT, .thread_pointer = "fs"},
    {"ms", WINDOWS},
    {OLD_I128_ABI, SYSTEM_V, .thread_pointer = "fs"},
    {"x32", "*x32"},
    {"i386", "i386-*"},
    {"ms", "*-windows*", WINDOWS},
    {"ms", "*-uefi*", WINDOWS},
    {"apple", "*-apple-*", SYSTEM_V, .pairs = PAIRS_UNSPLIT},
    {"apple", "*-darwin*", SYSTEM_V, .pairs = PAIRS_UNSPLIT},
    {0},
};

const Abi *x86_usual_abi(const AsmFile *file, unsigned word_bits)
{
    return word_bits == 32 ? abis_32 : &abis_64[asm_file_is_coff(file)];
}

static bool has_wide_parameter(const Signature *signature)
{
    for (unsigned i = 0; i < signature->parameter_count; i++)
        if (signature->parameters[i].parts[0].width > 64)
            return true;
    return false;
}

/* A row of the reference mapping is written for the usual ABI. Before version 15, LLVM passed a
 * half as an unsigned short. */
static bool lift_function(const Abi *abis, const Abi *usual, const AsmFile *file, Call *call,
                          GError **error)
{
    const Abi *abi = call->is_inline ? abis : abi_choose(abis, usual->name, call, error);
    if (!abi)
        return false;
    if (abi == abis && !*call->abi && has_wide_parameter(call->signature))
        call->other_abi = OLD_I128_ABI;
    Machine machine = machine_for_call(call, file, abi, x86_decode);
    machine.runtime_has_integer_halves = asm_file_syntax(file)->is_mach_o;
    if (!machine_lift_function(&machine, processor_has_old_half(&machine, "call"), error))
        return false;
    x87_require_empty(&machine, machine.last_return);
    return true;
}

bool i686_lift_function(const void *output, Call *call, GError **error)
{
    bool is_linux = !*call->triple || g_str_equal(triple_parse(call->triple).system, "linux");
    return lift_function(abis_32, &abis_32[!is_linux], output, call, error);
}

bool x86_64_lift_function(const void *output, Call *call, GError **error)
{
    return lift_function(abis_64, x86_usual_abi(output, 64), output, call, error);
}
