#include "lang/arm/convention.h"

#include "lang/arm/decoder.h"
#include "lang/isa/arguments.h"
#include "lang/isa/processor.h"
#include "lang/llvm/triple.h"

#include <inttypes.h>

enum { ARGUMENT_REGISTERS = 4, FIRST_SAVED = 4, LAST_SAVED = 11, IP = 12, KEPT_PER_CALL = 2 };
/* In words of the floating-point registers: D8 to D15 are saved, and those below pass arguments. */
enum { FIRST_SAVED_FLOAT = 16, LAST_SAVED_FLOAT = 31, LAST_FLOAT = 63 };

static const char stack_pointer[] = "SP";
static const unsigned argument_registers[ARGUMENT_REGISTERS] = {0, 1, 2, 3};
static const RegisterRun saved_registers[] = {
    {"R", FIRST_SAVED, LAST_SAVED},
    {"LR", .shown = "the return address"},
    {"S", FIRST_SAVED_FLOAT, LAST_SAVED_FLOAT},
    {0},
};

static const Expr *general_register(Machine *machine, unsigned number)
{
    return arm_register(machine, number).whole;
}

static ArmFloat float_at(unsigned first_word, unsigned width)
{
    return (ArmFloat){first_word, width > ARM_WORD ? 2 : 1};
}

/* A float takes the first free register of its size, which may be the half of a D register that an
 * earlier double passed over. Once one has gone to the stack, all later ones do. */
static bool allocate_float(unsigned *taken, unsigned width, unsigned *first_word)
{
    unsigned words = float_at(0, width).words;
    for (*first_word = 0; *first_word < FIRST_SAVED_FLOAT; *first_word += words) {
        unsigned mask = (unsigned)width_mask(words) << *first_word;
        if (!(*taken & mask)) {
            *taken |= mask;
            return true;
        }
    }
    *taken = UINT_MAX;
    return false;
}

static const Expr *read_float(Machine *machine, unsigned first_word, unsigned width)
{
    return expr_resize(arm_float_value(machine, float_at(first_word, width)), width);
}

static void write_float(Machine *machine, unsigned first_word, const Expr *value)
{
    ArmFloat reg = float_at(first_word, value->width);
    value = call_dirty(machine->call, value, ARM_WORD * reg.words);
    for (unsigned i = 0; i < reg.words; i++)
        machine_assign(machine, arm_float_word(machine, reg.first + i).whole,
                       expr_extract(value, ARM_WORD * i, ARM_WORD));
}

static void clobber_flags(Machine *machine, A64Flags flags)
{
    const Expr *each[] = {flags.negative, flags.zero, flags.carry, flags.overflow};
    for (size_t i = 0; i < G_N_ELEMENTS(each); i++)
        machine_assign(machine, each[i], machine_undefined(machine, 1));
}

static void clobber_temporaries(Machine *machine)
{
    static const unsigned general[] = {0, 1, 2, 3, IP, ARM_LR};
    for (size_t i = 0; i < G_N_ELEMENTS(general); i++)
        machine_assign(machine, general_register(machine, general[i]),
                       machine_undefined(machine, ARM_WORD));
    machine_clobber(machine, "S", 0, FIRST_SAVED_FLOAT - 1);
    machine_clobber(machine, "S", LAST_SAVED_FLOAT + 1, LAST_FLOAT);
    clobber_flags(machine, a64_flags(machine));
    clobber_flags(machine, arm_float_flags(machine));
}

static const Passing passing = {
    general_register,
    read_float,
    write_float,
    allocate_float,
    clobber_temporaries,
    .results = argument_registers,
    .result_count = ARGUMENT_REGISTERS,
    .float_argument_count = FIRST_SAVED_FLOAT,
    .has_soft_float_helpers = true,
    .float_result_count = 4,
    .has_rules_for_aggregates = true,
    .splits_aggregates = true,
    .has_bfloats = true,
    .link_register = "LR",
};

#define AAPCS(bits)                                                                                \
    .word_bits = ARM_WORD, .arguments = argument_registers, .argument_count = ARGUMENT_REGISTERS,  \
    .passing = &passing, .pairs = PAIRS_EVEN, .has_stack_arguments = true, .float_bits = (bits),   \
    .saved = saved_registers, .stack_pointer = stack_pointer, .stack_alignment = 8,                \
    .reservation = RESERVATION_ALLOWS_LOADS_ONCE

/* From Arm's procedure call standard, which has no red zone: its base, and its variant for VFP. */
static const Abi abis[] = {
    {"soft", AAPCS(0)},
    {"hard", AAPCS(64)},
    {"big-endian Arm", "armeb*"},
    {"big-endian Arm", "thumbeb*"},
    {0},
};

static bool states_vfp_arguments(const AsmDirective *attribute)
{
    g_auto(GStrv) operands = g_strsplit(attribute->operands, ",", 2);
    return g_strv_length(operands) == 2 &&
           g_strv_contains((const char *const[]){"28", "Tag_ABI_VFP_args", NULL},
                           g_strstrip(operands[0])) &&
           g_str_equal(g_strstrip(operands[1]), "1");
}

/* Compilers state the variant for VFP in the attribute Tag_ABI_VFP_args, and the base by leaving it
 * out. Output without attributes goes by its triple. */
static bool passes_floats_in_vfp(const AsmFile *file, const char *triple)
{
    bool has_attributes = false;
    for (const AsmDirective *directive = asm_file_directives(file); directive->name; directive++) {
        if (!g_str_equal(directive->name, ".eabi_attribute"))
            continue;
        if (states_vfp_arguments(directive))
            return true;
        has_attributes = true;
    }
    return !has_attributes &&
           (!*triple || g_str_has_suffix(triple_parse(triple).environment, "hf"));
}

/* "aapcs", as -mabi and the module's flag have it, does not say where floats go. */
static const Abi *choose_abi(const AsmFile *file, Call *call, GError **error)
{
    if (g_str_equal(call->abi, "aapcs") || g_str_equal(call->abi, "aapcs-linux"))
        call->abi = "";
    bool is_hard = !call->signature->uses_soft_float && passes_floats_in_vfp(file, call->triple);
    if (!*call->abi && signature_widest_float(call->signature))
        call->other_abi = is_hard ? "soft" : "hard";
    return abi_choose(abis, is_hard ? "hard" : "soft", call, error);
}

bool arm_lift_function(const void *file, Call *call, GError **error)
{
    const Abi *abi = choose_abi(file, call, error);
    if (!abi)
        return false;
    ArmCallMachine self = {machine_for_call(call, file, abi, arm_decode)};
    return machine_lift_function(&self.machine, false, error);
}

/* Returns the next free register. */
static unsigned list_argument(Listing *listing, unsigned index, unsigned next)
{
    const PassedType *type = &listing->signature->parameters[index];
    ListedArgument argument = listing->arguments[index];
    if (argument.location) {
        g_autofree char *holder = processor_hold_address(listing, index);
        listing_add_cell(listing, "add r%u, %s, #%" PRId32, next, holder, (int32_t)argument.value);
        return next + 1;
    }
    uint64_t value =
        (uint64_t)sign_extend(argument.value, type->is_signext ? type->parts[0].width : 64);
    unsigned words = type->parts[0].width > ARM_WORD ? 2 : 1;
    next += next % words;
    for (unsigned i = 0; i < words; i++)
        listing_add_cell(listing, "mov r%u, #%" PRId32, next + i, (int32_t)(value >> ARM_WORD * i));
    return next + words;
}

/* Only a D register holds 64 bits. The last call that a thread may make finds no general register
 * to spare, and none is needed. Returns the next register that holds a result. */
static unsigned list_result(Listing *listing, unsigned part, unsigned next)
{
    unsigned width = listing->signature->result.parts[part].width;
    unsigned slot = KEPT_PER_CALL * listing->index + part;
    if (width > ARM_WORD) {
        next += next % 2;
        if (width % ARM_WORD)
            listing_add_cell(listing, "ubfx r%u, r%u, #0, #%u", next + 1, next + 1,
                             width % ARM_WORD);
        listing_add_cell(listing, "vmov d%u, r%u, r%u", slot, next, next + 1);
        listing->results[part] = g_strdup_printf("D%u", slot);
        return next + 2;
    }
    unsigned kept = FIRST_SAVED + slot <= LAST_SAVED ? FIRST_SAVED + slot : next;
    if (width < ARM_WORD)
        listing_add_cell(listing, "and r%u, r%u, #%" PRIu64, kept, next,
                         (uint64_t)width_mask(width));
    else
        listing_add_cell(listing, "mov r%u, r%u", kept, next);
    listing->results[part] = g_strdup_printf("R%u", kept);
    return next + 1;
}

static void look_for_push(Statement *statement, void *pushes)
{
    *(bool *)pushes |= g_str_has_prefix(statement->mnemonic, "push");
    scanner_take_until(&statement->operands, "");
}

/* A listing leaves out PUSH and POP, so the results of earlier calls need another place meanwhile.
 */
static unsigned count_endangered_results(const AsmFile *file, const Listing *listing)
{
    bool pushes = false;
    machine_visit_function(file, listing->signature->name, look_for_push, &pushes);
    return pushes ? KEPT_PER_CALL * listing->index : 0;
}

bool arm_list_function(const void *file, Listing *listing, GError **error)
{
    unsigned endangered = FIRST_SAVED + count_endangered_results(file, listing);
    unsigned next = 0;
    for (unsigned i = 0; i < listing->signature->parameter_count; i++)
        next = list_argument(listing, i, next);
    if (next > ARGUMENT_REGISTERS)
        return fail_in(error, ERROR_UNSUPPORTED, NULL, "a litmus test has no stack");
    for (unsigned number = FIRST_SAVED; number < endangered; number++)
        listing_add_cell(listing, "mov %%p%ur%u, r%u", listing->thread, number, number);
    if (!processor_list_body(arm_decode, stack_pointer, file, listing, error))
        return false;
    for (unsigned number = FIRST_SAVED; number < endangered; number++)
        listing_add_cell(listing, "mov r%u, %%p%ur%u", number, listing->thread, number);
    next = 0;
    for (unsigned i = 0; i < listing->signature->result.part_count; i++)
        next = list_result(listing, i, next);
    return true;
}
