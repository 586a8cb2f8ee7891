/* target.c: armv7, and its reference mapping. */
#include "lang/arm/arm.h"
#include "lang/arm/convention.h"
#include "lang/arm/decoder.h"
#include "lang/isa/processor.h"

#define BARRIER "dmb ish; "
#define RETURN "bx lr"

/* Sewell and Sevcik's mapping, as LLVM and GCC have it: the barrier of a seq_cst store follows it.
 */
/* clang-format off */
#define MAPPING(load, store, exchange) {                                                           \
    {OPERATION_LOAD, ORDER_MONOTONIC, load RETURN},                                                \
    {OPERATION_LOAD, ORDER_ACQUIRE, load BARRIER RETURN},                                          \
    {OPERATION_LOAD, ORDER_SEQ_CST, load BARRIER RETURN},                                          \
    {OPERATION_STORE, ORDER_MONOTONIC, store RETURN},                                              \
    {OPERATION_STORE, ORDER_RELEASE, BARRIER store RETURN},                                        \
    {OPERATION_STORE, ORDER_SEQ_CST, BARRIER store BARRIER RETURN},                                \
    {OPERATION_EXCHANGE, ORDER_MONOTONIC, exchange RETURN},                                        \
    {OPERATION_EXCHANGE, ORDER_ACQUIRE, exchange BARRIER RETURN},                                  \
    {OPERATION_EXCHANGE, ORDER_RELEASE, BARRIER exchange RETURN},                                  \
    {OPERATION_EXCHANGE, ORDER_ACQ_REL, BARRIER exchange BARRIER RETURN},                          \
    {OPERATION_EXCHANGE, ORDER_SEQ_CST, BARRIER exchange BARRIER RETURN},                          \
    {OPERATION_FENCE, ORDER_ACQUIRE, BARRIER RETURN},                                              \
    {OPERATION_FENCE, ORDER_RELEASE, BARRIER RETURN},                                              \
    {OPERATION_FENCE, ORDER_ACQ_REL, BARRIER RETURN},                                              \
    {OPERATION_FENCE, ORDER_SEQ_CST, BARRIER RETURN},                                              \
    {0}}
/* clang-format on */

#define EXCHANGE_WORD                                                                              \
    "1: ldrex{0} r2, [r0]; strex{0} r3, r1, [r0]; cmp r3, #0; bne 1b; mov r0, r2; "
#define EXCHANGE_PAIR                                                                              \
    "push {r4, r5}; mov r12, r0; 1: ldrexd r0, r1, [r12]; strexd r4, r2, r3, [r12]; cmp r4, #0; "  \
    "bne 1b; pop {r4, r5}; "

static const MappingRow word_mapping[] =
    MAPPING("ldr{0} r0, [r0]; ", "str{0} r1, [r0]; ", EXCHANGE_WORD);
/* Only the exclusives access 64 bits at once. */
static const MappingRow pair_mapping[] =
    MAPPING("ldrexd r0, r1, [r0]; ", EXCHANGE_PAIR, EXCHANGE_PAIR);

static const Weakening weakenings[] = {
    {"^\\s*dmb.*$", "", NULL}, {"dmb ish$", "dmb ishst", NULL}, {"dmb ish$", "dmb nsh", NULL},
    {"dmb ish$", "isb", NULL}, {"^\\s*bne.*$", "", NULL},       {0},
};

static char *reference(const Target *target G_GNUC_UNUSED,
                       const TargetOptions *options G_GNUC_UNUSED, const Operation *operation,
                       const char *name)
{
    static const char *const sizes[][2] = {{"b", ""}, {"h", ""}, {"", ""}, {"", ""}};
    return processor_reference(operation->bytes > ARM_WORD / 8 ? pair_mapping : word_mapping,
                               operation, name, sizes);
}

static bool recognises(const Target *target G_GNUC_UNUSED, const Source *output)
{
    return g_regex_match_simple("^\\s*(\\.eabi_attribute|\\.syntax\\s+unified|bx\\s+lr)",
                                output->text, G_REGEX_MULTILINE, 0);
}

static char *prepare_assembly(const void *file G_GNUC_UNUSED, GString *text G_GNUC_UNUSED)
{
    return g_strdup("-mattr=+neon,+vfp4,+mp,+hwdiv,+hwdiv-arm");
}

static void *open_output(const Target *target G_GNUC_UNUSED,
                         const TargetOptions *options G_GNUC_UNUSED, const Source *output,
                         GError **error)
{
    return asm_file_new(output, &arm_syntax, error);
}

const Target armv7_target = {
    .name = "armv7",
    .triple = "armv7a-unknown-linux-gnueabihf",
    .architectures = (const char *const[]){"arm", "armv7", "armv7a", "armv7l", "armv7ve", "thumb",
                                           "thumbv7", "thumbv7a", "thumbv7ve", NULL},
    .recognises = recognises,
    .suffix = ".s",
    .prepare_assembly = prepare_assembly,
    .has_signal_handlers = true,
    .data_layout = "e-p:32:32-i64:64",
    .spaces = &processor_space_32,
    .space_count = 1,
    .model = "armv7",
    .vocabulary = &arm_vocabulary,
    .scopes = {[SCOPE_SYSTEM] = ""},
    .open = open_output,
    .close = processor_close,
    .lift = arm_lift_function,
    .function_text = processor_function_text,
    .reference = reference,
    .weakenings = weakenings,
    .event_syntax = &arm_event_syntax,
    .litmus_header = "ARM",
    .list = arm_list_function,
};
