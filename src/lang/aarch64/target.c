/* target.c: aarch64, and its reference mapping. */
#include "lang/aarch64/aarch64.h"
#include "lang/aarch64/convention.h"
#include "lang/aarch64/decoder.h"
#include "lang/arm/arm.h"
#include "lang/isa/processor.h"

#include <inttypes.h>

#define EXCHANGE(load, store)                                                                      \
    "1: " load "{0} {1}8, [x0]; " store "{0} w9, {1}1, [x0]; cbnz w9, 1b; mov {1}0, {1}8; ret"

/* Where Arm's atomics ABI gives a choice, this has the weaker code, since other code has to work
 * beside both: LDAPR for an acquire load, and an exclusive pair, which is no full barrier. */
static const MappingRow mapping[] = {
    {OPERATION_LOAD, ORDER_MONOTONIC, "ldr{0} {1}0, [x0]; ret"},
    {OPERATION_LOAD, ORDER_ACQUIRE, "ldapr{0} {1}0, [x0]; ret"},
    {OPERATION_LOAD, ORDER_SEQ_CST, "ldar{0} {1}0, [x0]; ret"},
    {OPERATION_STORE, ORDER_MONOTONIC, "str{0} {1}1, [x0]; ret"},
    {OPERATION_STORE, ORDER_RELEASE, "stlr{0} {1}1, [x0]; ret"},
    {OPERATION_STORE, ORDER_SEQ_CST, "stlr{0} {1}1, [x0]; ret"},
    {OPERATION_EXCHANGE, ORDER_MONOTONIC, EXCHANGE("ldxr", "stxr")},
    {OPERATION_EXCHANGE, ORDER_ACQUIRE, EXCHANGE("ldaxr", "stxr")},
    {OPERATION_EXCHANGE, ORDER_RELEASE, EXCHANGE("ldxr", "stlxr")},
    {OPERATION_EXCHANGE, ORDER_ACQ_REL, EXCHANGE("ldaxr", "stlxr")},
    {OPERATION_EXCHANGE, ORDER_SEQ_CST, EXCHANGE("ldaxr", "stlxr")},
    {OPERATION_FENCE, ORDER_ACQUIRE, "dmb ishld; ret"},
    {OPERATION_FENCE, ORDER_RELEASE, "dmb ish; ret"},
    {OPERATION_FENCE, ORDER_ACQ_REL, "dmb ish; ret"},
    {OPERATION_FENCE, ORDER_SEQ_CST, "dmb ish; ret"},
    {0},
};

#define PAIR(load, loaded, store, stored)                                                          \
    "1: " load " x8, x9, [x0]; " store " w10, " stored ", [x0]; cbnz w10, 1b; " loaded "ret"
#define OLD_PAIR "mov x0, x8; mov x1, x9; "

/* Without features, only an exclusive pair that succeeds is atomic, so even a load has to write. */
static const MappingRow quadword_mapping[] = {
    {OPERATION_LOAD, ORDER_MONOTONIC, PAIR("ldxp", OLD_PAIR, "stxp", "x8, x9")},
    {OPERATION_LOAD, ORDER_ACQUIRE, PAIR("ldaxp", OLD_PAIR, "stxp", "x8, x9")},
    {OPERATION_LOAD, ORDER_SEQ_CST, PAIR("ldaxp", OLD_PAIR, "stxp", "x8, x9")},
    {OPERATION_STORE, ORDER_MONOTONIC, PAIR("ldxp", "", "stxp", "x2, x3")},
    {OPERATION_STORE, ORDER_RELEASE, PAIR("ldxp", "", "stlxp", "x2, x3")},
    {OPERATION_STORE, ORDER_SEQ_CST, PAIR("ldaxp", "", "stlxp", "x2, x3")},
    {OPERATION_EXCHANGE, ORDER_MONOTONIC, PAIR("ldxp", OLD_PAIR, "stxp", "x2, x3")},
    {OPERATION_EXCHANGE, ORDER_ACQUIRE, PAIR("ldaxp", OLD_PAIR, "stxp", "x2, x3")},
    {OPERATION_EXCHANGE, ORDER_RELEASE, PAIR("ldxp", OLD_PAIR, "stlxp", "x2, x3")},
    {OPERATION_EXCHANGE, ORDER_ACQ_REL, PAIR("ldaxp", OLD_PAIR, "stlxp", "x2, x3")},
    {OPERATION_EXCHANGE, ORDER_SEQ_CST, PAIR("ldaxp", OLD_PAIR, "stlxp", "x2, x3")},
    {0},
};

static const Weakening weakenings[] = {
    {"^\\s*dmb.*$", "", NULL},
    {"dmb ish$", "dmb ishld", NULL},
    {"dmb ish(ld)?$", "dmb ishst", NULL},
    {"dmb ish", "dmb nsh", NULL},
    {"\\bldar\\b", "ldapr", NULL},
    {"\\bldap?r\\b", "ldr", NULL},
    {"\\bstlr\\b", "str", NULL},
    {"\\bldaxr\\b", "ldxr", NULL},
    {"\\bstlxr\\b", "stxr", NULL},
    {"^\\s*cbnz.*$", "", NULL},
    {0},
};

static char *reference(const Target *target G_GNUC_UNUSED,
                       const TargetOptions *options G_GNUC_UNUSED, const Operation *operation,
                       const char *name)
{
    static const char *const sizes[][2] = {{"b", "w"}, {"h", "w"}, {"", "w"}, {"", "x"}};
    return processor_reference(operation->bytes > 8 ? quadword_mapping : mapping, operation, name,
                               sizes);
}

/* llc's output has no directive that names the target, but nothing else addresses "[x0]". 32-bit
 * Arm has the same barriers. */
static bool recognises(const Target *target G_GNUC_UNUSED, const Source *output)
{
    return !armv7_target.recognises(&armv7_target, output) &&
           g_regex_match_simple(
               "^\\s*(\\.arch\\s+armv[89]|dmb\\s+ish|\\w+\\s+[wx]\\w+, .*\\[x\\d+\\])",
               output->text, G_REGEX_MULTILINE, 0);
}

static char *prepare_assembly(const void *file, GString *text G_GNUC_UNUSED)
{
    return g_strdup(asm_file_syntax(file)->is_mach_o ? "-triple=arm64-apple-macosx -mattr=+all"
                                                     : "-mattr=+all");
}

static void *open_output(const Target *target G_GNUC_UNUSED,
                         const TargetOptions *options G_GNUC_UNUSED, const Source *output,
                         GError **error)
{
    return asm_file_new(output, asm_is_mach_o(output) ? &a64_apple_syntax : &a64_syntax, error);
}

static void save_result(Listing *listing, const char *target, const char *source, unsigned width)
{
    if (width == 32 || width == 64)
        listing_add_cell(listing, width == 32 ? "mov W%s,W%s" : "mov X%s,X%s", target + 1,
                         source + 1);
    else
        listing_add_cell(listing, "and %s,%s,#%" PRIu64, target, source,
                         (uint64_t)width_mask(width));
}

static bool list(const void *file, Listing *listing, GError **error)
{
    ListingStyle style = {.decode = a64_decode,
                          .stack_pointer = "SP",
                          .prefix = "X",
                          .first_saved = 19,
                          .save = save_result,
                          .is_arm = true,
                          .has_even_pairs = !asm_file_syntax(file)->is_mach_o};
    return processor_list(&style, file, listing, error);
}

const Target aarch64_target = {
    .name = "aarch64",
    .triple = "aarch64-unknown-linux-gnu",
    .architectures = (const char *const[]){"aarch64", "arm64", NULL},
    .recognises = recognises,
    .suffix = ".s",
    .prepare_assembly = prepare_assembly,
    .has_signal_handlers = true,
    .has_i128 = true,
    .data_layout = PROCESSOR_DATA_LAYOUT("e"),
    .model = "aarch64",
    .vocabulary = &a64_vocabulary,
    .scopes = {[SCOPE_SYSTEM] = ""},
    .open = open_output,
    .close = processor_close,
    .lift = a64_lift_function,
    .function_text = processor_function_text,
    .proof_variant = "ordered-updates",
    .proof_assumption =
        "the proof assumes that an atomic update does not take its value early from "
        "an update of the same thread; Arm's model allows that, and the usual "
        "mapping then loses a release sequence",
    .reference = reference,
    .weakenings = weakenings,
    .event_syntax = &a64_event_syntax,
    .litmus_header = "AArch64",
    .list = list,
};
