#include "lang/ppc/convention.h"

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

#define ELF(frame_end)                                                                             \
    .arguments = argument_registers, .argument_count = G_N_ELEMENTS(argument_registers),           \
    .word_bits = 64, .float_bits = 64, .saved = saved_registers, .stack_pointer = "r1",            \
    .stack_alignment = 16, .red_zone_bytes = 288, .caller_frame_first = 8,                         \
    .caller_frame_end = (frame_end), .reserved = thread_pointer, .is_stack_always_aligned = true,  \
    .reservation = RESERVATION_ALLOWS_LOADS

/* From the two ELF ABIs for 64-bit Power. A function may use its caller's linkage area, but for the
 * back chain. Only the first ABI also gives every call a parameter save area. */
static const Abi abis[] = {
    {"elfv1", ELF(112)},
    {"elfv2", ELF(32)},
    {"AIX", "*-aix*"},
    {"32-bit PowerPC", "powerpc-*"},
    {"32-bit PowerPC", "powerpcle-*"},
    {0},
};

static void clobber_volatile_registers(Machine *machine)
{
    machine_assign(machine, machine_register(machine, "lr", 64), machine_undefined(machine, 64));
    machine_clobber(machine, "r", 0, 0);
    machine_clobber(machine, "r", 3, 12);
    machine_clobber(machine, "cr.", 0 * CR_FIELD_BITS, 2 * CR_FIELD_BITS - 1);
    machine_clobber(machine, "cr.", 5 * CR_FIELD_BITS, 8 * CR_FIELD_BITS - 1);
    ppc_clobber_fprs(machine, 0, 13);
    ppc_clobber_fprs(machine, 32, 51);
    machine_clobber(machine, PPC_SECOND_DOUBLEWORD, 0, 51);
}

/* The runtime takes and returns a half as an unsigned integer. */
void ppc_lift_call(Machine *machine, const PpcRow *row G_GNUC_UNUSED)
{
    const RuntimeCall *callee = machine_read_callee(machine);
    if (!callee)
        return;
    const Expr *arguments[MAX_RUNTIME_PARAMETERS];
    for (unsigned i = 0; i < callee->parameter_count; i++)
        arguments[i] = callee->parameter_width == 16
                           ? expr_resize(ppc_gpr(machine, FIRST_GPR + i), 16)
                           : ppc_fpr(machine, FIRST_FPR + i, callee->parameter_width);
    const Expr *result = machine_snapshot(machine, runtime_call_apply(callee, arguments));
    clobber_volatile_registers(machine);
    if (result->width == 16)
        machine_assign(machine, ppc_gpr(machine, FIRST_GPR), expr_resize(result, 64));
    else
        ppc_set_fpr(machine, FIRST_FPR, result);
}

/* LLVM passes a half as an integer from version 22, and before that as a float. */
static bool is_in_fpr(ScalarType type, bool has_old_half)
{
    return type.kind == SCALAR_FLOAT && (type.width > 16 || has_old_half);
}

/* A floating-point argument uses up an integer register as well. */
static void pass_arguments(Machine *machine, bool has_old_half)
{
    Call *call = machine->call;
    unsigned next_fpr = FIRST_FPR;
    for (unsigned i = 0, next = FIRST_GPR; i < call->signature->parameter_count; i++, next++) {
        Argument argument = call_argument(call, i);
        if (argument.type.width > 64) {
            const Expr *value = call_passed(call, argument, 128, 128);
            machine_assign(machine, ppc_gpr(machine, next + call->is_big_endian),
                           expr_resize(value, 64));
            machine_assign(machine, ppc_gpr(machine, next + !call->is_big_endian),
                           expr_extract(value, 64, 64));
            next++;
        } else if (!is_in_fpr(argument.type, has_old_half))
            machine_assign(machine, ppc_gpr(machine, next), call_passed(call, argument, 64, 64));
        else if (argument.type.width == 16)
            ppc_set_fpr(machine, next_fpr++, expr_float_convert(argument.value, 32));
        else
            ppc_set_fpr(machine, next_fpr++, argument.value);
    }
}

static void collect_results(Machine *machine, bool has_old_half)
{
    const PassedType *result = &machine->call->signature->result;
    bool is_big_endian = machine->call->is_big_endian;
    for (unsigned i = 0, next = FIRST_GPR; i < result->part_count; i++, next++) {
        ScalarType type = result->parts[i];
        const Expr **value = &machine->call->results[i];
        if (type.width > 64) {
            *value = expr_concat(ppc_gpr(machine, next + !is_big_endian),
                                 ppc_gpr(machine, next + is_big_endian));
            next++;
        } else if (!is_in_fpr(type, has_old_half))
            *value = ppc_gpr(machine, next);
        else if (type.width == 16)
            *value = expr_float_convert(ppc_fpr(machine, FIRST_FPR, 32), 16);
        else
            *value = ppc_fpr(machine, FIRST_FPR, type.width);
    }
}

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
    bool has_old_half = processor_has_old_half(&machine, "bl");
    pass_arguments(&machine, has_old_half);
    if (!machine_decode_function(&machine, error))
        return false;
    follow_toc_pointer(&machine, abi == &abis[0]);
    collect_results(&machine, has_old_half);
    return true;
}
