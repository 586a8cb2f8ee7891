#include "lang/ppc/convention.h"

#include "lang/isa/arguments.h"
#include "lang/isa/processor.h"
#include "lang/ppc/decoder.h"

enum { FIRST_GPR = 3, FIRST_FPR = 1 };

static const unsigned argument_registers[] = {3, 4, 5, 6, 7, 8, 9, 10};
static const RegisterRun saved_registers[] = {
    {"r", 14, 31},
    {"f", 14, 31},
    {"f", 52, 63},
    {PPC_SECOND_DOUBLEWORD, 52, 63},
    {"cr.", 2 * CR_FIELD_BITS, 5 * CR_FIELD_BITS - 1},
    {"lr", .shown = "the link register"},
    {0},
};

static const char *const thread_pointer[] = {"r13", NULL};

/* A callee saves the condition and link registers in its caller's frame, and under the first ABI
 * its parameters too. The TOC's slot between them is the caller's. */
static void clobber_linkage_area(Machine *machine)
{
    enum { LINK_SLOTS_END = 24, FIRST_PARAMETER_SLOT = 48 };
    const Abi *abi = machine->abi;
    const Expr *pointer = machine_register(machine, abi->stack_pointer, 64);
    for (unsigned offset = abi->caller_frame_first; offset < abi->caller_frame_end; offset += 8) {
        if (offset < LINK_SLOTS_END || offset >= FIRST_PARAMETER_SLOT)
            emit_store(machine->thread, machine_position(machine),
                       expr_with_constant(OP_ADD, pointer, offset), machine_undefined(machine, 64));
    }
}

static void clobber_volatile_registers(Machine *machine)
{
    clobber_linkage_area(machine);
    machine_assign(machine, machine_register(machine, "lr", 64), machine_undefined(machine, 64));
    machine_clobber(machine, "r", 0, 0);
    machine_clobber(machine, "r", 3, 12);
    machine_clobber(machine, "cr.", 0 * CR_FIELD_BITS, 2 * CR_FIELD_BITS - 1);
    machine_clobber(machine, "cr.", 5 * CR_FIELD_BITS, 8 * CR_FIELD_BITS - 1);
    ppc_clobber_fprs(machine, 0, 13);
    ppc_clobber_fprs(machine, 32, 51);
    machine_clobber(machine, PPC_SECOND_DOUBLEWORD, 0, 51);
}

/* LLVM passes a half as an integer from version 22, and before that as a float. */
static const Expr *read_float(Machine *machine, unsigned index, unsigned width)
{
    const Expr *value = ppc_fpr(machine, FIRST_FPR + index, MAX(width, 32));
    return width == 16 ? expr_float_convert(value, 16) : value;
}

static void write_float(Machine *machine, unsigned index, const Expr *value)
{
    ppc_set_fpr(machine, FIRST_FPR + index,
                value->width == 16 ? expr_float_convert(value, 32) : value);
}

/* A callee of another module has its own TOC. The linker reloads r2 in place of a "nop" after "bl";
 * after any other call, that is up to the caller. */
static bool keeps_toc_pointer(const Machine *machine, const Signature *callee)
{
    const Statement *statement = machine->statement;
    if (g_str_has_prefix(statement->mnemonic, "bctr"))
        return false;
    return (callee->name && asm_file_has_function(machine->file, callee->name)) ||
           (!machine->is_tail_call && g_strcmp0(asm_mnemonic_at(statement, 1), "nop") == 0);
}

static void begin_call(const ArgumentPlaces *arguments, const Signature *callee)
{
    Machine *machine = arguments->machine;
    if (!keeps_toc_pointer(machine, callee))
        machine_assign(machine, ppc_gpr(machine, 2), machine_undefined(machine, 64));
    if (!callee->variadic_count || machine->is_tail_call)
        return;
    const Expr *end =
        machine_stack_offset(machine, expr_with_constant(OP_ADD, ppc_gpr(machine, 1),
                                                         machine->abi->stack_arguments_offset));
    call_fault(machine->call, machine_position(machine),
               expr_binary(OP_SLT, expr_constant_like(end, 0), end),
               "the frame has no room for the parameter save area of this variadic call");
}

static const Passing passing = {
    ppc_gpr,
    read_float,
    write_float,
    .clobber = clobber_volatile_registers,
    .results = argument_registers,
    .result_count = 4,
    .float_argument_count = 13,
    .floats_skip_general_registers = true,
    .float_result_count = 8,
    .has_rules_for_aggregates = true,
    .splits_aggregates = true,
    .link_register = "lr",
    .begin_call = begin_call,
};

#define ELF(frame_end, first_on_stack)                                                             \
    .arguments = argument_registers, .argument_count = G_N_ELEMENTS(argument_registers),           \
    .word_bits = 64, .has_stack_arguments = true, .stack_arguments_offset = (first_on_stack),      \
    .passing = &passing, .float_bits = 64, .saved = saved_registers, .stack_pointer = "r1",        \
    .stack_alignment = 16, .red_zone_bytes = 288, .caller_frame_first = 8,                         \
    .caller_frame_end = (frame_end), .reserved = thread_pointer, .thread_pointer = "r13",          \
    .is_stack_always_aligned = true, .reservation = RESERVATION_ALLOWS_LOADS

/* From the two ELF ABIs for 64-bit Power. A function may use its caller's linkage area, but for the
 * back chain. Only the first ABI also gives every call a parameter save area. */
static const Abi abis[] = {
    {"elfv1", ELF(112, 112)},
    {"elfv2", ELF(32, 96)},
    {"AIX", "*-aix*"},
    {"32-bit PowerPC", "powerpc-*"},
    {"32-bit PowerPC", "powerpcle-*"},
    {0},
};

/* Under the first ABI, r2 always holds the function's TOC, as it is taken to in a fragment that
 * names no ABI. Under the second, a function with a local entry finds its TOC and must leave it in
 * r2; one whose local entry is "1" may change r2; and any other must leave it as it was. */
static void follow_toc_pointer(Machine *machine, bool is_first_abi)
{
    const char *entry =
        asm_file_symbol_directive(machine->file, ".localentry", machine->call->signature->name);
    const Object *toc = program_find_object(machine->call->program, ".TOC.");
    const Expr *pointer = thread_find_register(machine->thread, "r2");
    const Expr *base = toc ? object_address(toc, machine->thread, 64) : NULL;
    if (pointer && base &&
        (is_first_abi || !(entry || asm_file_directive(machine->file, ".abiversion"))))
        machine_assign_on_entry(machine, pointer, base);
    if (pointer && base && entry && !is_first_abi)
        call_fault(machine->call, machine->last_return, expr_not(expr_binary(OP_EQ, pointer, base)),
                   "the function does not leave the TOC pointer in r2 for its caller");
    else if (g_strcmp0(entry, "1") != 0)
        machine_require_restored(machine, "r2", "r2");
}

bool ppc_lift_function(const void *file, Call *call, GError **error)
{
    bool is_second =
        !call->is_big_endian || g_strcmp0(asm_file_directive(file, ".abiversion"), "2") == 0;
    const Abi *abi = abi_choose(abis, is_second ? "elfv2" : "elfv1", call, error);
    if (!abi)
        return false;
    Machine machine = machine_for_call(call, file, abi, ppc_decode);
    machine.runtime_has_integer_halves = true;
    if (!machine_lift_function(&machine, !processor_has_old_half(&machine, "bl"), error))
        return false;
    follow_toc_pointer(&machine, abi == &abis[0]);
    return true;
}
