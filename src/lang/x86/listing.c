/* A call as cells of an X86_64 litmus test. 32-bit code runs there unchanged, since it names only
 * the low halves of the registers. */
#include "lang/isa/arguments.h"
#include "lang/isa/processor.h"
#include "lang/x86/convention.h"
#include "lang/x86/decoder.h"

#include <inttypes.h>

/* A stack is an array, of which so much lies below the arguments. */
enum { STACK_BYTES = 384, FRAME_BYTES = 320, FIRST_KEPT_XMM = X86_XMM_COUNT - MAX_LISTED_CALLS };

typedef struct {
    Listing *listing;
    const Abi *abi;
    unsigned words_passed;
} Caller;

static const char *name_of(X86Register number)
{
    return x86_part_name(number, 64);
}

static void look_for_stack(Statement *statement, void *is_used)
{
    const char *operands = scanner_take_until(&statement->operands, "");
    *(bool *)is_used |= g_str_has_prefix(statement->mnemonic, "push") ||
                        (g_pattern_match_simple("*%?sp*", operands) &&
                         !g_pattern_match_simple("$0,*(%rsp)*", operands));
}

/* Only its own thread touches it, so under TSO it changes no outcome but as a real stack does. */
static void list_stack(const Caller *caller)
{
    Listing *listing = caller->listing;
    unsigned word = caller->abi->word_bits;
    g_autofree char *name = g_strdup_printf("stack%uc%u", listing->thread, listing->index);
    g_ptr_array_add(listing->initial,
                    g_strdup_printf("uint%u_t %s[%u]", word, name, STACK_BYTES * 8 / word));
    g_ptr_array_add(listing->initial, g_strdup_printf("%%%s=%s", name, name));
    listing_add_cell(listing, "movq %%%s, %%rsp", name);
    listing_add_cell(listing, "addq $%u, %%rsp", FRAME_BYTES - caller->abi->pushed_bytes);
}

/* `source` is an immediate or a register. */
static void list_word(Caller *caller, const char *source, uint64_t addend)
{
    const Abi *abi = caller->abi;
    unsigned index = caller->words_passed++;
    X86Register target = index < abi->argument_count ? abi->arguments[index] : X86_RAX;
    listing_add_cell(caller->listing, "movq %s, %%%s", source, name_of(target));
    if (addend)
        listing_add_cell(caller->listing, "addq $%" PRIu64 ", %%%s", addend, name_of(target));
    if (target == X86_RAX)
        listing_add_cell(caller->listing, "mov%c %%%s, %u(%%rsp)", abi->word_bits == 32 ? 'l' : 'q',
                         x86_part_name(target, abi->word_bits),
                         abi->pushed_bytes + abi->shadow_bytes +
                             (index - abi->argument_count) * abi->word_bits / 8);
}

static void list_argument(Caller *caller, unsigned index)
{
    Listing *listing = caller->listing;
    const PassedType *type = &listing->signature->parameters[index];
    ListedArgument argument = listing->arguments[index];
    if (argument.location) {
        g_autofree char *holder = processor_hold_address(listing, index);
        list_word(caller, holder, (uint64_t)argument.value);
        return;
    }
    unsigned width = type->parts[0].width;
    Bits value = type->is_signext ? (Bits)signed_bits(argument.value, width) : argument.value;
    for (unsigned low_bit = 0; low_bit < width; low_bit += caller->abi->word_bits) {
        g_autofree char *immediate = g_strdup_printf("$%" PRId64, (int64_t)(value >> low_bit));
        list_word(caller, immediate, 0);
    }
}

/* The callee restores these, or has no such register. NULL if all hold results. */
static const X86Register *free_saved_register(const Caller *caller)
{
    enum { COUNT = 6 };
    static const X86Register saved[][COUNT] = {
        {X86_R12, X86_R13, X86_R14, X86_R15, X86_RBX, X86_RBP},
        {X86_R12, X86_R13, X86_R14, X86_R15, X86_R8, X86_R9}};
    const X86Register *each = saved[caller->abi->word_bits == 32];
    const GPtrArray *cells = caller->listing->cells;
    for (size_t i = 0; i < COUNT; i++) {
        bool is_taken = false;
        for (unsigned cell = 0; cell < cells->len; cell++) {
            for (unsigned width = 8; width <= 64; width *= 2)
                is_taken |= g_str_has_suffix(cells->pdata[cell], x86_part_name(each[i], width));
        }
        if (!is_taken)
            return &each[i];
    }
    return NULL;
}

/* `source` points to the registers that hold the part. */
static bool list_result(const Caller *caller, unsigned index, const unsigned *source,
                        GError **error)
{
    Listing *listing = caller->listing;
    unsigned width = listing->signature->result.parts[index].width;
    if (width > 64) {
        unsigned kept = FIRST_KEPT_XMM + listing->index;
        listing_add_cell(listing, "movq %%%s, %%xmm%u", name_of(source[0]), kept);
        listing_add_cell(listing, "pinsrq $1, %%%s, %%xmm%u", name_of(source[1]), kept);
        listing->results[index] = g_strdup_printf("xmm%u", kept);
        return true;
    }
    const X86Register *saved = free_saved_register(caller);
    if (!saved)
        return fail_in(error, ERROR_LIMIT, NULL, "no register is left to keep a result in");
    /* The saved register is still zero, and herd has neither MOVZX nor AND. */
    unsigned moved = CLAMP(1U << g_bit_storage(width - 1), 8, caller->abi->word_bits);
    listing_add_cell(listing, "mov%c %%%s, %%%s", "bwlq"[g_bit_storage(moved / 8) - 1],
                     x86_part_name(source[0], moved), x86_part_name(*saved, moved));
    if (width > moved) {
        listing_add_cell(listing, "shlq $%u, %%%s", moved, name_of(source[1]));
        listing_add_cell(listing, "orq %%%s, %%%s", name_of(source[1]), name_of(*saved));
    }
    if (width != moved && width != 64)
        listing_add_cell(listing, "andq $%" PRIu64 ", %%%s", (uint64_t)width_mask(width),
                         name_of(*saved));
    listing->results[index] = g_strdup(name_of(*saved));
    return true;
}

static unsigned words_of(const Abi *abi, ScalarType type)
{
    return (type.width + abi->word_bits - 1) / abi->word_bits;
}

static bool list_function(const Abi *abi, const AsmFile *output, Listing *listing, GError **error)
{
    const Signature *signature = listing->signature;
    if (!abi_check_signature(abi, signature, error))
        return false;
    bool has_structure = passing_returns_in_memory(abi, &signature->result);
    for (unsigned i = 0; i < signature->parameter_count; i++)
        has_structure |= signature->parameters[i].shape != SHAPE_SCALAR;
    if (has_structure)
        return fail_in(error, ERROR_UNSUPPORTED, NULL, "a litmus test passes no structures");
    if (asm_file_directive(output, ".intel_syntax"))
        return fail_in(error, ERROR_UNSUPPORTED, NULL, "an X86_64 test is in AT&T's syntax");
    Caller caller = {listing, abi};
    unsigned words = 0;
    for (unsigned i = 0; i < signature->parameter_count; i++)
        words += words_of(abi, signature->parameters[i].parts[0]);
    bool has_stack = words > abi->argument_count;
    machine_visit_function(output, signature->name, look_for_stack, &has_stack);
    if (has_stack)
        list_stack(&caller);
    for (unsigned i = 0; i < signature->parameter_count; i++)
        list_argument(&caller, i);
    bool is_listed =
        processor_list_body(x86_decode, has_stack ? "" : "rsp", output, listing, error);
    const unsigned *source = abi->passing->results;
    for (unsigned i = 0; is_listed && i < signature->result.part_count; i++) {
        is_listed = list_result(&caller, i, source, error);
        source += words_of(abi, signature->result.parts[i]);
    }
    return is_listed;
}

bool i686_list_function(const void *output, Listing *listing, GError **error)
{
    return list_function(x86_usual_abi(output, 32), output, listing, error);
}

bool x86_64_list_function(const void *output, Listing *listing, GError **error)
{
    return list_function(x86_usual_abi(output, 64), output, listing, error);
}
