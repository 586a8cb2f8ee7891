/* relocations.c: operands that the linker fills in, as in "x@got@tprel@ha". */
#include "lang/isa/calls.h"
#include "lang/isa/symbols.h"
#include "lang/ppc/decoder.h"
#include "syntax/asm_lexer.h"

#include <string.h>

/* The address that r2 must hold for offsets from the TOC to work. */
static const Expr *toc_base(Machine *machine)
{
    const Expr *base = machine_pseudo_symbol(machine, ".TOC.");
    /* The TOC is aligned to a doubleword, so compilers add small offsets to a low half alone. */
    if (machine->call && !scanner_failed(&machine->statement->operands))
        program_find_object(machine->call->program, ".TOC.")->alignment = sizeof(uint64_t);
    return base;
}

/* ".TOC.-LABEL", with which a function finds its TOC from its own address. A caller from another
 * module leaves that in r12. One from the same module skips this code, having the same TOC. */
static const Expr *scan_distance_to_toc(Machine *machine)
{
    Scanner ahead = machine->statement->operands;
    if (machine->call && g_strcmp0(scanner_accept_name(&ahead), machine->frame->name) == 0)
        machine->statement->operands = ahead;
    else if (asm_expect_label(machine->statement) != asm_entry_label(machine->statement))
        asm_unsupported(machine->statement, "the TOC must be found from the function's entry");
    const Expr *own = ppc_gpr(machine, 12);
    bool is_followed = machine->frame && machine->frame->caller;
    return expr_binary(OP_SUB, toc_base(machine),
                       is_followed ? own : machine_value_on_entry(machine, own));
}

typedef struct {
    /* In lower case, without "@ha", "@l" or "@pcrel". */
    const char *name;
    /* Given the symbol's address. NULL for that address. */
    const Expr *(*value)(Machine *machine, const Expr *address);
    bool is_thread_local;
    /* The value is an offset already, and not an address to be reached from the TOC or the PC. */
    bool is_offset;
} Relocator;

static const Relocator relocators[] = {
    {""},
    {"@toc"},
    {"@got", machine_table_entry},
    {"@got@tprel", machine_thread_offset_entry, true},
    {"@got@tlsgd", machine_tls_index, true},
    {"@got@tlsld", machine_tls_module_index, true},
    {"@tprel", machine_local_exec_offset, true, true},
    {"@dtprel", machine_offset_in_block, true, true},
};

/* The operators after a symbol, joined and in lower case. The caller frees the result. */
static GString *scan_operators(Scanner *operands)
{
    GString *operators = g_string_new(NULL);
    while (scanner_accept(operands, "@"))
        g_string_append_printf(operators, "@%s", scanner_expect_name(operands, "an operator"));
    return g_string_ascii_down(operators);
}

static bool drop_suffix(GString *operators, const char *suffix)
{
    bool has = g_str_has_suffix(operators->str, suffix);
    g_string_truncate(operators, operators->len - (has ? strlen(suffix) : 0));
    return has;
}

typedef struct {
    const Relocator *relocator;
    const Expr *value;
    /* Whether it had the suffix that was asked about. */
    bool has_suffix;
} Relocated;

static Relocated scan_relocated(Machine *machine, const char *suffix)
{
    const char *name = machine_scan_name(machine);
    uint64_t offset = machine_scan_offset(machine);
    g_autoptr(GString) operators = scan_operators(&machine->statement->operands);
    offset += machine_scan_offset(machine);
    Relocated result = {.has_suffix = drop_suffix(operators, suffix)};
    result.relocator = ASM_FIND_ROW(relocators, operators->str);
    if (!result.relocator) {
        asm_unsupported(machine->statement, "the relocation '%s' is not supported here",
                        operators->str);
        result.relocator = relocators;
    }
    result.value = (result.relocator->is_thread_local ? machine_thread_local
                                                      : machine_symbol)(machine, name, offset);
    if (result.relocator->value && !scanner_failed(&machine->statement->operands))
        result.value = result.relocator->value(machine, result.value);
    return result;
}

bool ppc_sees_symbol(Machine *machine)
{
    char next = scanner_peek(&machine->statement->operands);
    return !machine->litmus && (next == '.' || next == '_' || g_ascii_isalpha(next));
}

/* The linker puts the two halves of a distance into an `addis` and the instruction after it. */
const Expr *ppc_scan_relocation(Machine *machine, bool is_upper)
{
    enum { HALF_BITS = 16 };
    Scanner *operands = &machine->statement->operands;
    const char *half = is_upper ? "@ha" : "@l";
    Relocated distance = {0};
    if (scanner_accept(operands, ".TOC.-")) {
        distance.value = scan_distance_to_toc(machine);
        distance.has_suffix = scanner_expect(operands, half);
    } else {
        distance = scan_relocated(machine, half);
        if (!*distance.relocator->name || (is_upper && !distance.has_suffix))
            asm_unsupported(machine->statement, "this use of a symbol is not supported");
        if (!distance.relocator->is_offset)
            distance.value = expr_binary(OP_SUB, distance.value, toc_base(machine));
    }
    return !distance.has_suffix
               ? distance.value
               : (is_upper ? address_high_part : address_low_part)(distance.value, HALF_BITS, true);
}

/* The instruction adds its own address to a distance from itself, so a symbol is its address. */
const Expr *ppc_scan_prefixed_relocation(Machine *machine, bool *is_relative)
{
    Relocated relocated = scan_relocated(machine, "@pcrel");
    *is_relative = relocated.has_suffix;
    if (*is_relative == relocated.relocator->is_offset ||
        g_str_equal(relocated.relocator->name, "@toc"))
        asm_unsupported(machine->statement, "this use of a symbol is not supported");
    return relocated.value;
}

bool ppc_accept_thread_marker(Machine *machine)
{
    Scanner ahead = machine->statement->operands;
    if (!machine->call || !asm_accept_symbol(&ahead) || !scanner_accept(&ahead, "@tls"))
        return false;
    scanner_accept(&ahead, "@pcrel");
    machine->statement->operands = ahead;
    return true;
}
