/* target.c: ppc64le and ppc64, and their reference mappings. */
#include "lang/isa/processor.h"
#include "lang/ppc/convention.h"
#include "lang/ppc/decoder.h"
#include "lang/ppc/ppc.h"
#include "lang/ppc/spelling.h"

#include <string.h>

/* {0} is the size of a load, and {1} that of any other access. */
#define LOAD "l{0} 3, 0(3); "
#define STORE "st{1} 4, 0(3); "
#define EXCHANGE "1: l{1}arx 5, 0, 3; st{1}cx. 4, 0, 3; bne- 1b; mr 3, 5; "
/* A branch on the value loaded, and an isync, hold back all that follows. */
#define BRANCH_ISYNC "cmpw 3, 3; bne- 1f; 1: isync; "

#define WEAKER_ROWS                                                                                \
    {OPERATION_LOAD, ORDER_MONOTONIC, LOAD "blr"},                                                 \
        {OPERATION_LOAD, ORDER_ACQUIRE, LOAD BRANCH_ISYNC "blr"},                                  \
        {OPERATION_STORE, ORDER_MONOTONIC, STORE "blr"},                                           \
        {OPERATION_STORE, ORDER_RELEASE, "lwsync; " STORE "blr"},                                  \
        {OPERATION_EXCHANGE, ORDER_MONOTONIC, EXCHANGE "blr"},                                     \
        {OPERATION_EXCHANGE, ORDER_ACQUIRE, EXCHANGE "lwsync; blr"},                               \
        {OPERATION_EXCHANGE, ORDER_RELEASE, "lwsync; " EXCHANGE "blr"},                            \
        {OPERATION_EXCHANGE, ORDER_ACQ_REL, "lwsync; " EXCHANGE "lwsync; blr"},                    \
        {OPERATION_FENCE, ORDER_ACQUIRE, "lwsync; blr"},                                           \
        {OPERATION_FENCE, ORDER_RELEASE, "lwsync; blr"},                                           \
        {OPERATION_FENCE, ORDER_ACQ_REL, "lwsync; blr"},                                           \
    {                                                                                              \
        OPERATION_FENCE, ORDER_SEQ_CST, "sync; blr"                                                \
    }

/* Two seq_cst accesses need a sync between them. Either one may bring it, but all code that is
 * linked together must agree on which. */
static const MappingRow leading_sync[] = {
    WEAKER_ROWS,
    {OPERATION_LOAD, ORDER_SEQ_CST, "sync; " LOAD BRANCH_ISYNC "blr"},
    {OPERATION_STORE, ORDER_SEQ_CST, "sync; " STORE "blr"},
    {OPERATION_EXCHANGE, ORDER_SEQ_CST, "sync; " EXCHANGE "lwsync; blr"},
    {0},
};

static const MappingRow trailing_sync[] = {
    WEAKER_ROWS,
    {OPERATION_LOAD, ORDER_SEQ_CST, LOAD "sync; blr"},
    {OPERATION_STORE, ORDER_SEQ_CST, "lwsync; " STORE "sync; blr"},
    {OPERATION_EXCHANGE, ORDER_SEQ_CST, "lwsync; " EXCHANGE "sync; blr"},
    {0},
};

/* The same rows serve for a quadword, whose halves are moved between the ABI's registers and an
 * even pair. The first of the ABI's has the half at the lower address. */
static char *widen_to_quadword(const char *doubleword, bool is_big_endian)
{
    const char *take = is_big_endian ? "mr 8, 4\n\tmr 9, 5\n\t" : "mr 8, 5\n\tmr 9, 4\n\t";
    const char *give = is_big_endian ? "mr 4, 7\n\tmr 3, 6" : "mr 4, 6\n\tmr 3, 7";
    g_autofree char *load = g_strconcat("lq 6, 0(3)\n\t", give, NULL);
    g_autofree char *store = g_strconcat(take, "stq 8, 0(3)", NULL);
    g_autofree char *reserve = g_strconcat(take, "1: lqarx 6,", NULL);
    GString *text = g_string_new(doubleword);
    g_string_replace(text, "ld 3, 0(3)", load, 0);
    g_string_replace(text, "std 4, 0(3)", store, 0);
    g_string_replace(text, "1: ldarx 5,", reserve, 0);
    g_string_replace(text, "stdcx. 4,", "stqcx. 8,", 0);
    g_string_replace(text, "mr 3, 5", give, 0);
    return g_string_free(text, FALSE);
}

static const char *const mapping_names[] = {"leading-sync", "trailing-sync", NULL};

#define AFTER_EXCHANGE "mr 3, 5\\n\\t"

static const Weakening weakenings[] = {
    {"1: isync$", "1:", NULL},
    {"\\bbne- 1f$", "", NULL},
    {"\\bbne- 1b$", "", NULL},
    {"\\b(sync|lwsync)$", "", NULL},
    {"\\bsync$", "lwsync", NULL},
    {"\\blwsync$", "eieio", NULL},
    {"(?<!" AFTER_EXCHANGE ")lwsync$", "isync", NULL},
    /* With the branch that retries, an isync acquires as well as an lwsync does. */
    {"(?<=" AFTER_EXCHANGE ")lwsync$", "isync", "exchange"},
    {0},
};

static char *reference(const Target *target, const TargetOptions *options,
                       const Operation *operation, const char *name)
{
    static const char *const sizes[][2] = {{"bz", "b"}, {"hz", "h"}, {"wz", "w"}, {"d", "d"}};
    g_autofree char *text = processor_reference(options->mapping ? trailing_sync : leading_sync,
                                                operation, name, sizes);
    return text && operation->bytes > 8 ? widen_to_quadword(text, target->is_big_endian)
                                        : g_steal_pointer(&text);
}

/* LLVM can print "r3", but reads only "%r3". In a branch or a directive such a name is a symbol. */
static void mark_register_names(GString *text)
{
    g_autoptr(GRegex) name = g_regex_new("^\\h*(?:b(?!perm|r[dhw])|\\.).*(*SKIP)(*FAIL)|"
                                         "(?<=[\\h,(])(?:r|f|vs?)\\d+(?=\\h*(?:[,)#]|$))",
                                         G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *marked = g_regex_replace(name, text->str, -1, 0, "%\\0", 0, NULL);
    g_string_assign(text, marked);
}

/* GCC writes mfocrf as mfcr with a field. LLVM lacks the prefixed quadword instructions, whose
 * operands are those of the doubleword ones. */
static char *prepare_assembly(const void *file G_GNUC_UNUSED, GString *text)
{
    g_autoptr(GRegex) with_field = g_regex_new("\\bmfcr(?=\\h+[%\\w]+\\h*,)", G_REGEX_RAW, 0, NULL);
    g_autofree char *respelled =
        g_regex_replace_literal(with_field, text->str, -1, 0, "mfocrf", 0, NULL);
    g_string_assign(text, respelled);
    g_string_replace(text, "\tplq ", "\tpld ", 0);
    g_string_replace(text, "\tpstq ", "\tpstd ", 0);
    mark_register_names(text);
    return g_strdup("-mcpu=pwr10");
}

static void *open_output(const Target *target G_GNUC_UNUSED,
                         const TargetOptions *options G_GNUC_UNUSED, const Source *output,
                         GError **error)
{
    return asm_file_new(output, &ppc_syntax, error);
}

static void save_result(Listing *listing, const char *target, const char *source, unsigned width)
{
    listing_add_cell(listing, "clrldi %s,%s,%u", target, source, 64 - width);
}

static bool list(const void *file, Listing *listing, bool is_big_endian, GError **error)
{
    ListingStyle style = {.decode = ppc_decode,
                          .stack_pointer = "r1",
                          .prefix = "r",
                          .first_argument = 3,
                          .first_saved = 14,
                          .save = save_result,
                          .is_big_endian = is_big_endian};
    unsigned first = listing->cells->len;
    if (!processor_list(&style, file, listing, error))
        return false;
    ppc_spell_for_herd(listing->cells, first);
    return true;
}

static bool list_big_endian(const void *file, Listing *listing, GError **error)
{
    return list(file, listing, true, error);
}

static bool list_little_endian(const void *file, Listing *listing, GError **error)
{
    return list(file, listing, false, error);
}

/* The first ABI, with its function descriptors, is big-endian. The second has both byte orders, so
 * only a triple can choose between them. */
static bool recognises(const Target *target, const Source *output)
{
    const char *pattern = target->is_big_endian ? "^\\s*\\.(abiversion\\s|section\\s+\"?\\.opd)"
                                                : "^\\s*\\.abiversion\\s+2";
    return g_regex_match_simple(pattern, output->text, G_REGEX_MULTILINE, 0);
}

#define PPC_TARGET                                                                                 \
    .recognises = recognises, .suffix = ".s", .prepare_assembly = prepare_assembly,                \
    .has_signal_handlers = true, .has_i128 = true, .model = "power",                               \
    .vocabulary = &ppc_vocabulary, .scopes = {[SCOPE_SYSTEM] = ""}, .open = open_output,           \
    .close = processor_close, .lift = ppc_lift_function, .function_text = processor_function_text, \
    .reference = reference, .mappings = mapping_names, .weakenings = weakenings,                   \
    .event_syntax = &ppc_event_syntax, .litmus_header = "PPC"

const Target ppc64_target = {
    .name = "ppc64",
    .triple = "powerpc64-unknown-linux-gnu",
    .architectures = (const char *const[]){"powerpc64", "ppc64", NULL},
    .is_big_endian = true,
    .list = list_big_endian,
    .data_layout = PROCESSOR_DATA_LAYOUT("E"),
    PPC_TARGET,
};

const Target ppc64le_target = {
    .name = "ppc64le",
    .triple = "powerpc64le-unknown-linux-gnu",
    .architectures = (const char *const[]){"powerpc64le", "ppc64le", NULL},
    .data_layout = PROCESSOR_DATA_LAYOUT("e"),
    .list = list_little_endian,
    PPC_TARGET,
};
