/* target.c: i686 and x86_64, and their reference mapping. */
#include "lang/isa/processor.h"
#include "lang/x86/convention.h"
#include "lang/x86/decoder.h"
#include "lang/x86/x86.h"

/* A seq_cst store pays for the order of stores before loads, so that loads need not. */
/* clang-format off */
#define MAPPING(load, store, exchange) {                                                           \
    {OPERATION_LOAD, ORDER_MONOTONIC, load "; ret"},                                               \
    {OPERATION_LOAD, ORDER_ACQUIRE, load "; ret"},                                                 \
    {OPERATION_LOAD, ORDER_SEQ_CST, load "; ret"},                                                 \
    {OPERATION_STORE, ORDER_MONOTONIC, store "; ret"},                                             \
    {OPERATION_STORE, ORDER_RELEASE, store "; ret"},                                               \
    {OPERATION_STORE, ORDER_SEQ_CST, exchange "; ret"},                                            \
    {OPERATION_EXCHANGE, ORDER_MONOTONIC, exchange "; ret"},                                       \
    {OPERATION_EXCHANGE, ORDER_ACQUIRE, exchange "; ret"},                                         \
    {OPERATION_EXCHANGE, ORDER_RELEASE, exchange "; ret"},                                         \
    {OPERATION_EXCHANGE, ORDER_ACQ_REL, exchange "; ret"},                                         \
    {OPERATION_EXCHANGE, ORDER_SEQ_CST, exchange "; ret"},                                         \
    {OPERATION_FENCE, ORDER_ACQUIRE, "ret"},                                                       \
    {OPERATION_FENCE, ORDER_RELEASE, "ret"},                                                       \
    {OPERATION_FENCE, ORDER_ACQ_REL, "ret"},                                                       \
    {OPERATION_FENCE, ORDER_SEQ_CST, "mfence; ret"},                                               \
    {0}}
/* clang-format on */

/* Each gets the address in the same register and the value in the accumulator. */
#define WORD_MAPPING(address, take_address, take_value)                                            \
    MAPPING(take_address "mov{0} (" address "), %{1}",                                             \
            take_address take_value "mov{0} %{1}, (" address ")",                                  \
            take_address take_value "xchg{0} %{1}, (" address ")")

static const MappingRow mapping_32[] =
    WORD_MAPPING("%ecx", "movl 4(%esp), %ecx; ", "movl 8(%esp), %eax; ");
static const MappingRow mapping_64[] = WORD_MAPPING("%rdi", "", "movq %rsi, %rax; ");

/* SSE moves eight bytes at once, and with AVX sixteen. A loop that starts from any guess ends. */
static const MappingRow pair_mapping_32[] =
    MAPPING("movl 4(%esp), %ecx; movq (%ecx), %xmm0; movd %xmm0, %eax; pextrd $1, %xmm0, %edx",
            "movl 4(%esp), %ecx; movd 8(%esp), %xmm0; pinsrd $1, 12(%esp), %xmm0; "
            "movq %xmm0, (%ecx)",
            "movl 4(%esp), %esi; movl 8(%esp), %ebx; movl 12(%esp), %ecx; "
            "1: lock cmpxchg8b (%esi); jne 1b");
static const MappingRow pair_mapping_64[] =
    MAPPING("vmovdqa (%rdi), %xmm0; vmovq %xmm0, %rax; vpextrq $1, %xmm0, %rdx",
            "vmovq %rsi, %xmm0; vpinsrq $1, %rdx, %xmm0, %xmm0; vmovdqa %xmm0, (%rdi)",
            "movq %rsi, %rbx; movq %rdx, %rcx; 1: lock cmpxchg16b (%rdi); jne 1b");

static const Weakening weakenings[] = {
    {"^\\s*mfence$", "", NULL},
    {"mfence$", "sfence", NULL},
    {"mfence$", "lfence", NULL},
    {"xchgl %eax, (\\(%...\\))$", "movl %eax, %edx\n\tmovl \\1, %eax\n\tmovl %edx, \\1", NULL},
    {0},
};

static char *reference(const Target *target, const TargetOptions *options G_GNUC_UNUSED,
                       const Operation *operation, const char *name)
{
    static const char *const sizes[][2] = {{"b", "al"}, {"w", "ax"}, {"l", "eax"}, {"q", "rax"}};
    static const MappingRow *const mappings[2][2] = {{mapping_32, pair_mapping_32},
                                                     {mapping_64, pair_mapping_64}};
    unsigned word_bytes = target_pointer_width(target) / 8;
    if (operation->bytes > 2 * word_bytes)
        return NULL;
    return processor_reference(mappings[word_bytes == 8][operation->bytes > word_bytes], operation,
                               name, sizes);
}

/* No directive names the target, but nothing else has these registers or these returns. */
static bool recognises(const Target *target, const Source *output)
{
    return g_regex_match_simple(target == &i686_target
                                    ? "(\\(%|\\[)e[sb]p\\b|^\\s*retl\\b"
                                    : "(\\(%|\\[)r(di|si|cx|sp|bp|ip)\\b|^\\s*retq\\b",
                                output->text, G_REGEX_MULTILINE, 0);
}

/* In Intel's syntax, GCC writes MOVSXD as MOVSX, names the flat segment, and puts an indirect
 * target in more brackets. */
static void respell_intel_forms(GString *text)
{
    static const char *const rows[][2] = {
        {"\\bmovsx(?=\\h+r\\w+,\\h*(e\\w\\w|r\\d+d|DWORD)\\b)", "movsxd"},
        {"OFFSET FLAT:", "offset "},
        {"\\[([DQ]WORD PTR .*)\\]", "\\1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GRegex) form = g_regex_new(rows[i][0], G_REGEX_RAW, 0, NULL);
        g_autofree char *respelled = g_regex_replace(form, text->str, -1, 0, rows[i][1], 0, NULL);
        g_string_assign(text, respelled);
    }
}

static char *prepare_assembly(const void *file, GString *text)
{
    if (asm_file_directive(file, ".intel_syntax"))
        respell_intel_forms(text);
    return g_strdup(asm_file_syntax(file)->is_mach_o ? "-triple=x86_64-apple-macosx"
                    : asm_file_is_coff(file)         ? "-triple=x86_64-pc-windows-gnu"
                                                     : "");
}

static void *open_output(const Target *target G_GNUC_UNUSED,
                         const TargetOptions *options G_GNUC_UNUSED, const Source *output,
                         GError **error)
{
    return asm_file_new(output, asm_is_mach_o(output) ? &x86_apple_syntax : &x86_syntax, error);
}

#define X86_TARGET                                                                                 \
    .recognises = recognises, .suffix = ".s", .prepare_assembly = prepare_assembly,                \
    .has_signal_handlers = true, .model = "tso", .vocabulary = &x86_vocabulary,                    \
    .scopes = {[SCOPE_SYSTEM] = ""}, .open = open_output, .close = processor_close,                \
    .function_text = processor_function_text, .reference = reference, .weakenings = weakenings,    \
    .event_syntax = &x86_event_syntax, .litmus_header = "X86_64"

const Target i686_target = {
    .name = "i686",
    .triple = "i686-unknown-linux-gnu",
    .architectures = (const char *const[]){"i386", "i486", "i586", "i686", NULL},
    .data_layout = "e-p:32:32-i64:32:64-f64:32:64-i128:128",
    .spaces = &processor_space_32,
    .space_count = 1,
    .changes_returned_nans = true,
    .lift = i686_lift_function,
    .list = i686_list_function,
    X86_TARGET,
};

const Target x86_64_target = {
    .name = "x86_64",
    .triple = "x86_64-unknown-linux-gnu",
    .architectures = (const char *const[]){"x86_64", "amd64", NULL},
    .data_layout = PROCESSOR_DATA_LAYOUT("e"),
    .has_i128 = true,
    .lift = x86_64_lift_function,
    .list = x86_64_list_function,
    X86_TARGET,
};
