/* target.c: riscv32 and riscv64, and their reference mapping. */
#include "lang/isa/processor.h"
#include "lang/riscv/convention.h"
#include "lang/riscv/decoder.h"
#include "lang/riscv/riscv.h"

#include <string.h>

/* The manual's mapping, in which a seq_cst load leads with a full fence and a seq_cst store has
 * none after it. Code that follows it is everywhere, so new code has to work beside it. */
static const MappingRow mapping[] = {
    {OPERATION_LOAD, ORDER_MONOTONIC, "l{0} a0, 0(a0); ret"},
    {OPERATION_LOAD, ORDER_ACQUIRE, "l{0} a0, 0(a0); fence r, rw; ret"},
    {OPERATION_LOAD, ORDER_SEQ_CST, "fence rw, rw; l{0} a0, 0(a0); fence r, rw; ret"},
    {OPERATION_STORE, ORDER_MONOTONIC, "s{1} a1, 0(a0); ret"},
    {OPERATION_STORE, ORDER_RELEASE, "fence rw, w; s{1} a1, 0(a0); ret"},
    {OPERATION_STORE, ORDER_SEQ_CST, "fence rw, w; s{1} a1, 0(a0); ret"},
    {OPERATION_EXCHANGE, ORDER_MONOTONIC, "amoswap.{1} a0, a1, (a0); ret"},
    {OPERATION_EXCHANGE, ORDER_ACQUIRE, "amoswap.{1}.aq a0, a1, (a0); ret"},
    {OPERATION_EXCHANGE, ORDER_RELEASE, "amoswap.{1}.rl a0, a1, (a0); ret"},
    {OPERATION_EXCHANGE, ORDER_ACQ_REL, "amoswap.{1}.aqrl a0, a1, (a0); ret"},
    {OPERATION_EXCHANGE, ORDER_SEQ_CST, "amoswap.{1}.aqrl a0, a1, (a0); ret"},
    {OPERATION_FENCE, ORDER_ACQUIRE, "fence r, rw; ret"},
    {OPERATION_FENCE, ORDER_RELEASE, "fence rw, w; ret"},
    {OPERATION_FENCE, ORDER_ACQ_REL, "fence.tso; ret"},
    {OPERATION_FENCE, ORDER_SEQ_CST, "fence rw, rw; ret"},
    {0},
};

/* Only Zacas accesses two words at once. Its compare-and-swap does not release when it fails, so a
 * seq_cst load needs its leading fence here too. */
#define PAIR_LOAD(bits) "li a4, 0; li a5, 0; amocas.{1}" bits " a4, a4, (a0); " PAIR_RETURN
#define PAIR_EXCHANGE(bits)                                                                        \
    "mv a6, a1; mv a7, a2; li a4, 0; li a5, 0; 1: mv a2, a4; mv a3, a5; amocas.{1}" bits           \
    " a4, a6, (a0); bne a2, a4, 1b; bne a3, a5, 1b; " PAIR_RETURN
#define PAIR_RETURN "mv a0, a4; mv a1, a5; ret"

static const MappingRow pair_mapping[] = {
    {OPERATION_LOAD, ORDER_MONOTONIC, PAIR_LOAD("")},
    {OPERATION_LOAD, ORDER_ACQUIRE, PAIR_LOAD(".aq")},
    {OPERATION_LOAD, ORDER_SEQ_CST, "fence rw, rw; " PAIR_LOAD(".aq")},
    {OPERATION_STORE, ORDER_MONOTONIC, PAIR_EXCHANGE("")},
    {OPERATION_STORE, ORDER_RELEASE, PAIR_EXCHANGE(".rl")},
    {OPERATION_STORE, ORDER_SEQ_CST, PAIR_EXCHANGE(".rl")},
    {OPERATION_EXCHANGE, ORDER_MONOTONIC, PAIR_EXCHANGE("")},
    {OPERATION_EXCHANGE, ORDER_ACQUIRE, PAIR_EXCHANGE(".aq")},
    {OPERATION_EXCHANGE, ORDER_RELEASE, PAIR_EXCHANGE(".rl")},
    {OPERATION_EXCHANGE, ORDER_ACQ_REL, PAIR_EXCHANGE(".aqrl")},
    {OPERATION_EXCHANGE, ORDER_SEQ_CST, PAIR_EXCHANGE(".aqrl")},
    {0},
};

static const Weakening weakenings[] = {
    {"^\\s*fence.*$", "", NULL},
    {"fence rw, rw$", "fence.tso", NULL},
    {"fence r, rw$", "fence r, r", NULL},
    {"fence r, rw$", "fence r, w", NULL},
    {"fence rw, w$", "fence r, w", NULL},
    {"fence rw, w$", "fence w, w", NULL},
    {"fence\\.tso$", "fence r, rw", NULL},
    {"fence\\.tso$", "fence rw, w", NULL},
    {"\\.(aq|rl) ", " ", NULL},
    {"\\.aqrl ", ".aq ", NULL},
    {"\\.aqrl ", ".rl ", NULL},
    {0},
};

static char *reference(const Target *target, const TargetOptions *options G_GNUC_UNUSED,
                       const Operation *operation, const char *name)
{
    static const char *const sizes[][2] = {{"bu", "b"}, {"hu", "h"}, {"w", "w"}, {"d", "d"}};
    static const char *const quadword[4][2] = {[3] = {"q", "q"}};
    unsigned word_bytes = target_pointer_width(target) / 8;
    if (operation->bytes > 2 * word_bytes)
        return NULL;
    return processor_reference(operation->bytes > word_bytes ? pair_mapping : mapping, operation,
                               name, operation->bytes > 8 ? quadword : sizes);
}

static bool recognises(const Target *target, const Source *output)
{
    g_autofree char *pattern =
        g_strdup_printf("^\\s*\\.attribute\\s+(5|arch),\\s*\"rv%u", target_pointer_width(target));
    return g_regex_match_simple(pattern, output->text, G_REGEX_MULTILINE, 0);
}

/* The attribute would replace these extensions, and llvm-mc finds no atomics in LLVM 14's "a2p0".
 */
static char *prepare_assembly(const void *file G_GNUC_UNUSED, GString *text)
{
    g_autoptr(GRegex) attribute =
        g_regex_new("\\.attribute\\h+(5|arch)\\h*,\\h*\"\\w*\"", G_REGEX_RAW, 0, NULL);
    g_autofree char *without = g_regex_replace_literal(attribute, text->str, -1, 0, "", 0, NULL);
    g_string_assign(text, without);
    return g_strdup("-mattr=+m,+a,+d,+c,+zfh,+zfa,+zba,+zbb,+zbs,+zicond,+zihintpause,+zacas,+"
                    "zabha,+zalasr,+experimental-zalasr");
}

static void *open_output(const Target *target G_GNUC_UNUSED,
                         const TargetOptions *options G_GNUC_UNUSED, const Source *output,
                         GError **error)
{
    return asm_file_new(output, &riscv_syntax, error);
}

static void save_result(Listing *listing, const char *target, const char *source, unsigned width)
{
    listing_add_cell(listing, "slli %s,%s,%u", target, source, 64 - width);
    listing_add_cell(listing, "srli %s,%s,%u", target, target, 64 - width);
}

#define LISTING_STYLE(decoder)                                                                     \
    {                                                                                              \
        .decode = (decoder), .stack_pointer = "x2", .prefix = "x", .first_argument = 10,           \
        .first_saved = 18, .save = save_result                                                     \
    }

static bool list_64(const void *output, Listing *listing, GError **error)
{
    static const ListingStyle style = LISTING_STYLE(riscv_decode);
    return processor_list(&style, output, listing, error);
}

/* A litmus test runs on RV64, which does what RV32 does if each register is kept sign-extended. */
static void decode_on_words(Machine *machine)
{
    static const char *const with_word_form[] = {
        "add", "addi", "sub", "neg",  "sll", "slli", "srl",  "srli", "sra", "srai", "mul",
        "div", "divu", "rem", "remu", "clz", "ctz",  "cpop", "rol",  "ror", "rori", NULL};
    if (g_strv_contains(with_word_form, machine->statement->mnemonic))
        machine->spelled_mnemonic =
            arena_printf(machine->thread->arena, "%sw", machine->statement->mnemonic);
    riscv_decode(machine);
}

static bool list_32(const void *output, Listing *listing, GError **error)
{
    static const ListingStyle style = LISTING_STYLE(decode_on_words);
    const Signature *own = listing->signature;
    Signature extended = *own;
    g_autofree PassedType *parameters =
        g_memdup2(own->parameters, own->parameter_count * sizeof *parameters);
    bool has_pair = own->result.parts[0].width > 32;
    for (unsigned i = 0; i < own->parameter_count; i++) {
        parameters[i].is_signext |= parameters[i].parts[0].width == 32;
        has_pair |= parameters[i].parts[0].width > 32;
    }
    if (has_pair)
        return fail_in(error, ERROR_UNSUPPORTED, NULL,
                       "a litmus test has no pairs of 32-bit registers");
    extended.parameters = parameters;
    listing->signature = &extended;
    bool is_listed = processor_list(&style, output, listing, error);
    listing->signature = own;
    return is_listed;
}

#define RISCV_TARGET                                                                               \
    .recognises = recognises, .suffix = ".s", .prepare_assembly = prepare_assembly,                \
    .has_signal_handlers = true, .model = "riscv", .vocabulary = &riscv_vocabulary,                \
    .scopes = {[SCOPE_SYSTEM] = ""}, .open = open_output, .close = processor_close,                \
    .function_text = processor_function_text, .reference = reference, .weakenings = weakenings,    \
    .event_syntax = &riscv_event_syntax, .litmus_header = "RISCV"

const Target riscv32_target = {
    .name = "riscv32",
    .triple = "riscv32-unknown-linux-gnu",
    .architectures = (const char *const[]){"riscv32", NULL},
    .data_layout = "e-p:32:32-i64:64",
    .spaces = &processor_space_32,
    .space_count = 1,
    .lift = riscv32_lift_function,
    .list = list_32,
    RISCV_TARGET,
};

const Target riscv64_target = {
    .name = "riscv64",
    .triple = "riscv64-unknown-linux-gnu",
    .architectures = (const char *const[]){"riscv64", NULL},
    .data_layout = PROCESSOR_DATA_LAYOUT("e"),
    .has_i128 = true,
    .lift = riscv64_lift_function,
    .list = list_64,
    RISCV_TARGET,
};
