/* Constants and addresses, in AT&T's syntax and in Intel's. */
#include "lang/isa/symbols.h"
#include "lang/x86/decoder.h"
#include "syntax/asm_data.h"

/* An operand, as far as it has been read. */
typedef struct {
    const X86Insn *insn;
    Machine *machine;
    Scanner *scanner;
    const Expr *sum;
    /* One that has no modifier. */
    const Expr *symbol;
    /* A modifier makes sense only relative to the instruction; and the address is so. */
    bool needs_rip;
    bool has_rip;
    bool has_register;
    bool has_narrow_register;
    bool is_in_frame;
    bool is_tls_call;
} Sum;

static Sum sum_new(const X86Insn *insn)
{
    return (Sum){insn, insn->machine, &insn->machine->statement->operands};
}

static void add(Sum *sum, Operator op, const Expr *term)
{
    const Expr *left = sum->sum ? sum->sum : machine_constant(sum->machine, 0);
    if (left->op == OP_CONSTANT && term->op == OP_CONSTANT)
        sum->sum = expr_constant_like(left, op == OP_ADD ? left->value + term->value
                                                         : left->value - term->value);
    else
        sum->sum = sum->sum || op == OP_SUB ? expr_binary(op, left, term) : term;
}

static const Expr *total(const Sum *sum)
{
    return sum->sum ? sum->sum : machine_constant(sum->machine, 0);
}

static const Expr *offset_table(Machine *machine)
{
    return machine_pseudo_symbol(machine, ASM_OFFSET_TABLE);
}

static const Expr *negated_thread_offset(Machine *machine, const Expr *variable)
{
    return expr_binary(OP_SUB, machine_constant(machine, 0),
                       machine_local_exec_offset(machine, variable));
}

/* On Windows no thread-local variable lies in another module. */
static const Expr *block_offset(Machine *machine, const Expr *variable)
{
    return expr_binary(OP_SUB, variable, machine_tls_block(machine));
}

static const Expr *itself(Machine *machine G_GNUC_UNUSED, const Expr *address)
{
    return address;
}

/* What a modifier's value is relative to. An entry of the global offset table is reached from the
 * instruction in 64-bit code, and from the table's start in 32-bit code. */
typedef enum { FROM_ZERO, FROM_TABLE } Origin;

typedef struct {
    const char *name;
    const Expr *(*value)(Machine *machine, const Expr *address);
    Origin origin;
    bool is_thread_local;
    /* The one width of code in which it means this, or 0. */
    unsigned word_bits;
} Modifier;

/* From the two psABIs, and Drepper's "ELF Handling For Thread-Local Storage". */
static const Modifier modifiers[] = {
    {"gotpcrel", machine_table_entry, FROM_TABLE, false, 64},
    {"got", machine_table_entry, FROM_TABLE, false, 32},
    {"gotoff", itself, FROM_TABLE, false, 32},
    {"tpoff", machine_local_exec_offset, FROM_ZERO, true, 64},
    {"tpoff", negated_thread_offset, FROM_ZERO, true, 32},
    {"ntpoff", machine_local_exec_offset, FROM_ZERO, true, 32},
    {"gottpoff", machine_thread_offset_entry, FROM_TABLE, true, 64},
    {"gotntpoff", machine_thread_offset_entry, FROM_TABLE, true, 32},
    {"indntpoff", machine_thread_offset_entry, FROM_ZERO, true, 32},
    {"tlsgd", machine_tls_index, FROM_TABLE, true, 0},
    {"tlsld", machine_tls_module_index, FROM_TABLE, true, 64},
    {"tlsldm", machine_tls_module_index, FROM_TABLE, true, 32},
    {"dtpoff", machine_offset_in_block, FROM_ZERO, true, 0},
    {"secrel32", block_offset, FROM_ZERO, true, 64},
    {"tlsdesc", machine_tls_descriptor, FROM_TABLE, true, 0},
};

/* After the '@'. */
static const Expr *read_modified_symbol(Sum *sum, const char *symbol)
{
    Machine *machine = sum->machine;
    unsigned word = machine_word_bits(machine);
    const char *name = scanner_expect_name(sum->scanner, "a relocation");
    if (g_ascii_strcasecmp(name, "tlscall") == 0) {
        sum->is_tls_call = true;
        return machine_constant(machine, 0);
    }
    for (const Modifier *row = modifiers; row < modifiers + G_N_ELEMENTS(modifiers); row++) {
        if (g_ascii_strcasecmp(row->name, name) != 0 || (row->word_bits && row->word_bits != word))
            continue;
        const Expr *value =
            row->value(machine, row->is_thread_local ? machine_thread_local(machine, symbol, 0)
                                                     : machine_symbol(machine, symbol, 0));
        sum->needs_rip |= row->origin == FROM_TABLE && word == 64;
        return row->origin == FROM_TABLE && word == 32
                   ? expr_binary(OP_SUB, value, offset_table(machine))
                   : value;
    }
    asm_unsupported(machine->statement, "the relocation '@%s' is not supported", name);
    return machine_constant(machine, 0);
}

static const Expr *read_symbol(Sum *sum)
{
    Machine *machine = sum->machine;
    if (machine->litmus)
        return machine_scan_symbol(machine);
    const char *name = machine_scan_name(machine);
    if (scanner_failed(sum->scanner))
        return machine_constant(machine, 0);
    if (machine->call && g_str_equal(name, "_tls_index") && asm_file_is_coff(machine->file))
        return sum->symbol = machine_windows_tls_index(machine);
    if (scanner_accept(sum->scanner, "@"))
        return read_modified_symbol(sum, name);
    /* The assembler makes it the distance from the instruction to the table. */
    if (machine_word_bits(machine) == 32 && g_str_equal(name, ASM_OFFSET_TABLE))
        return expr_binary(OP_SUB, offset_table(machine),
                           machine_code_address(machine, asm_own_label(machine->statement)));
    /* 32-bit code names labels only to find the table, and never jumps to what it gets. */
    Label label;
    if (machine_word_bits(machine) == 32 && asm_find_label(machine->statement, name, &label))
        return machine_code_address(machine, label);
    return sum->symbol = machine_symbol(machine, name, 0);
}

static uint64_t scale_as_shift(Scanner *scanner, uint64_t scale)
{
    if (scale != 1 && scale != 2 && scale != 4 && scale != 8)
        scanner_fail(scanner, "a scale is 1, 2, 4 or 8");
    return (uint64_t)MAX(g_bit_nth_lsf(scale, -1), 0);
}

/* `before_scale` is what would bring in a scale after the register. */
static bool accept_address_register(Sum *sum, uint64_t scale, const char *before_scale)
{
    X86Operand term;
    if (scanner_accept(sum->scanner, sum->insn->is_intel ? "rip" : "%rip")) {
        sum->has_rip = true;
        return true;
    }
    if (!x86_accept_register(sum->insn, &term))
        return false;
    if (term.kind != X86_GENERAL || term.width < 32) {
        scanner_fail(sum->scanner, "an address needs a 32-bit or 64-bit general register");
        return true;
    }
    if (before_scale && scanner_accept(sum->scanner, before_scale))
        scale = scanner_expect_integer(sum->scanner, "a scale");
    uint64_t shift = scale_as_shift(sum->scanner, scale);
    const Expr *value = shift ? expr_with_constant(OP_SHL, term.value, shift) : term.value;
    sum->is_in_frame |= term.is_in_frame && !sum->has_register;
    sum->sum = sum->has_register || !sum->sum ? expr_binary(OP_ADD, total(sum), value)
                                              : expr_binary(OP_ADD, value, sum->sum);
    sum->has_register = true;
    sum->has_narrow_register |= term.width < value->width;
    return true;
}

static void read_terms(Sum *sum, Operator op, bool has_registers);

static void read_term(Sum *sum, Operator op, bool has_registers)
{
    Scanner *scanner = sum->scanner;
    uint64_t number = 0;
    has_registers &= op == OP_ADD;
    if (has_registers && accept_address_register(sum, 1, "*"))
        return;
    if (scanner_accept(scanner, "(")) {
        if (scanner_enter(scanner)) {
            read_terms(sum, op, false);
            scanner_leave(scanner);
        }
        scanner_expect(scanner, ")");
    } else if (!scanner_accept_integer(scanner, &number)) {
        add(sum, op, read_symbol(sum));
    } else if (!has_registers || !scanner_accept(scanner, "*")) {
        add(sum, op, machine_constant(sum->machine, number));
    } else if (!accept_address_register(sum, number, NULL)) {
        scanner_fail_expected(scanner, "a register");
    }
}

static void read_terms(Sum *sum, Operator op, bool has_registers)
{
    read_term(sum, op, has_registers);
    for (char sign; (sign = scanner_peek(sum->scanner)) == '+' || sign == '-';) {
        scanner_expect(sum->scanner, sign == '+' ? "+" : "-");
        read_term(sum, (sign == '+') == (op == OP_ADD) ? OP_ADD : OP_SUB, has_registers);
    }
}

/* Only MOVABS has room for a whole address. */
static void check_symbols(const Sum *sum)
{
    Machine *machine = sum->machine;
    if (sum->needs_rip && !sum->has_rip)
        scanner_fail_expected(sum->scanner, sum->insn->is_intel ? "rip" : "(%rip)");
    else if (sum->has_rip && machine->call &&
             (sum->has_register || !(sum->symbol || sum->needs_rip)))
        asm_unsupported(machine->statement, "an address relative to the code needs a symbol");
    else if (sum->symbol && !sum->has_rip &&
             !g_str_has_prefix(machine->statement->mnemonic, "movabs"))
        machine_assume_absolute(machine, sum->symbol);
}

const Expr *x86_read_immediate(const X86Insn *insn)
{
    Sum sum = sum_new(insn);
    read_terms(&sum, OP_ADD, false);
    check_symbols(&sum);
    return total(&sum);
}

/* "x[rip]", "8[rsp]", "[rdi + 4*rsi]", or a constant alone. */
static void read_intel_address(Sum *sum)
{
    if (!scanner_sees(sum->scanner, "["))
        read_terms(sum, OP_ADD, false);
    if (scanner_accept(sum->scanner, "[")) {
        read_terms(sum, OP_ADD, true);
        scanner_expect(sum->scanner, "]");
    }
}

/* "8(%rdi,%rsi,4)" with any part left out, "x(%rip)", or herd's "(x)". Returns whether there were
 * parentheses. */
static bool read_att_address(Sum *sum)
{
    Scanner *scanner = sum->scanner;
    if (!scanner_sees(scanner, "("))
        read_terms(sum, OP_ADD, false);
    if (!scanner_accept(scanner, "("))
        return false;
    if (!scanner_sees(scanner, ",") && !accept_address_register(sum, 1, NULL))
        read_terms(sum, OP_ADD, false);
    if (scanner_accept(scanner, ",") && !accept_address_register(sum, 1, ","))
        scanner_fail_expected(scanner, "a register");
    scanner_expect(scanner, ")");
    return true;
}

static bool accept_thread_segment(Sum *sum)
{
    Machine *machine = sum->machine;
    Scanner ahead = *sum->scanner;
    scanner_accept(&ahead, "%");
    const char *name = scanner_accept_name(&ahead);
    if (!name || !scanner_accept(&ahead, ":"))
        return false;
    *sum->scanner = ahead;
    /* GCC writes it before an absolute address in Intel's syntax. It starts at 0. */
    if (g_str_equal(name, "ds"))
        return false;
    const char *own = machine->abi ? machine->abi->thread_pointer : NULL;
    if (g_strcmp0(name, own) != 0 || sum->insn->row->lift == x86_lift_address)
        asm_unsupported(machine->statement, "segments are out of scope");
    return !scanner_failed(sum->scanner);
}

/* The thread's control block starts with its own address, and its sixth word is the stack guard.
 * Windows has a block of its own. */
static const Expr *in_thread_segment(Machine *machine, const Expr *offset)
{
    enum { STACK_GUARD_WORD = 5, WINDOWS_TLS_ARRAY = 88 };
    if (asm_file_is_coff(machine->file)) {
        if (offset->op != OP_CONSTANT || offset->value != WINDOWS_TLS_ARRAY)
            asm_unsupported(machine->statement, "this part of the thread's block is not modelled");
        return machine_windows_tls_array(machine);
    }
    if (offset->op == OP_CONSTANT && offset->value == 0)
        return machine_table_entry(machine, machine_thread_pointer(machine));
    if (offset->op == OP_CONSTANT && offset->value == STACK_GUARD_WORD * offset->width / 8)
        return machine_stack_guard(machine);
    return expr_binary(OP_ADD, machine_thread_pointer(machine), offset);
}

X86Operand x86_read_memory(const X86Insn *insn)
{
    Sum sum = sum_new(insn);
    bool is_in_segment = accept_thread_segment(&sum);
    char first = scanner_peek(sum.scanner);
    if (insn->is_intel)
        read_intel_address(&sum);
    else if (!read_att_address(&sum) && sum.machine->litmus &&
             (first == '-' || g_ascii_isdigit(first)))
        return (X86Operand){X86_IMMEDIATE, total(&sum)};
    check_symbols(&sum);
    const Expr *address = total(&sum);
    if (sum.has_narrow_register)
        address = expr_resize(expr_resize(address, 32), address->width);
    return (X86Operand){X86_MEMORY,
                        is_in_segment ? in_thread_segment(sum.machine, address) : address,
                        .is_in_frame = sum.is_in_frame, .is_tls_call = sum.is_tls_call};
}
