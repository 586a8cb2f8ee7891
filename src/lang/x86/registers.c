#include "lang/x86/decoder.h"

enum { NAMED_WIDTHS = 4 };

/* Each at 64, 32, 16 and 8 bits. */
static const char *const general_names[X86_REGISTER_COUNT][NAMED_WIDTHS] = {
    {"rax", "eax", "ax", "al"},      {"rcx", "ecx", "cx", "cl"},
    {"rdx", "edx", "dx", "dl"},      {"rbx", "ebx", "bx", "bl"},
    {"rsp", "esp", "sp", "spl"},     {"rbp", "ebp", "bp", "bpl"},
    {"rsi", "esi", "si", "sil"},     {"rdi", "edi", "di", "dil"},
    {"r8", "r8d", "r8w", "r8b"},     {"r9", "r9d", "r9w", "r9b"},
    {"r10", "r10d", "r10w", "r10b"}, {"r11", "r11d", "r11w", "r11b"},
    {"r12", "r12d", "r12w", "r12b"}, {"r13", "r13d", "r13w", "r13b"},
    {"r14", "r14d", "r14w", "r14b"}, {"r15", "r15d", "r15w", "r15b"},
};

const char *x86_part_name(X86Register number, unsigned width)
{
    return general_names[number][g_bit_storage(64 / width) - 1];
}

const Expr *x86_word(Machine *machine, unsigned number)
{
    unsigned word = machine_word_bits(machine);
    return machine_register(machine, x86_part_name(number, word), word);
}

X86Operand x86_general(Machine *machine, X86Register number, unsigned width)
{
    if (machine_word_bits(machine) == 32 && (width > 32 || number >= X86_R8))
        asm_unsupported(machine->statement, "32-bit code has no register %s",
                        x86_part_name(number, width));
    return (X86Operand){X86_GENERAL, x86_word(machine, number), .width = width,
                        .is_in_frame = number == X86_RSP || number == X86_RBP};
}

X86Operand x86_xmm(Machine *machine, unsigned number)
{
    return (X86Operand){X86_XMM, machine_numbered_register(machine, "xmm", number, 64),
                        machine_numbered_register(machine, "high xmm", number, 64),
                        .number = number};
}

const Expr *x86_upper_ymm(Machine *machine, unsigned number)
{
    return machine_numbered_register(machine, "upper ymm", number, X86_YMM_BITS / 2);
}

bool x86_find_general(const char *name, X86Register *number, X86Operand *part)
{
    static const char *const second_bytes[] = {"ah", "ch", "dh", "bh"};
    for (*number = 0; *number < X86_REGISTER_COUNT; ++*number) {
        for (unsigned i = 0; i < NAMED_WIDTHS; i++) {
            *part = (X86Operand){X86_GENERAL, .width = 64U >> i};
            if (g_str_equal(name, general_names[*number][i]))
                return true;
        }
        part->low_bit = 8;
        if (*number < G_N_ELEMENTS(second_bytes) && g_str_equal(name, second_bytes[*number]))
            return true;
    }
    return false;
}

/* The scanner is past the name, which for an x87 register may go on: "st(1)". */
static bool register_named(Machine *machine, Scanner *scanner, const char *written,
                           X86Operand *operand)
{
    g_autofree char *name = g_ascii_strdown(written, -1);
    X86Register general;
    X86Operand part;
    unsigned number;
    if (x86_find_general(name, &general, &part)) {
        *operand = x86_general(machine, general, part.width);
        operand->low_bit = part.low_bit;
    } else if (asm_numbered_name(name, "xmm", X86_XMM_COUNT, &number) ||
               asm_numbered_name(name, "ymm", X86_XMM_COUNT, &number)) {
        *operand = x86_xmm(machine, number);
        operand->width = name[0] == 'y' ? X86_YMM_BITS : 0;
    } else if (g_str_equal(name, "st")) {
        *operand = (X86Operand){X86_X87, machine_constant(machine, 0)};
        if (scanner_accept(scanner, "(")) {
            uint64_t depth = scanner_expect_integer(scanner, "a number");
            if (depth >= X86_X87_COUNT)
                scanner_fail(scanner, "the x87 stack has eight registers");
            operand->number = depth % X86_X87_COUNT;
            scanner_expect(scanner, ")");
        }
    } else {
        return false;
    }
    return true;
}

/* After its '%'. A name that is no register's is one of herd's symbolic registers. */
static X86Operand read_marked_register(const X86Insn *insn)
{
    Machine *machine = insn->machine;
    Scanner *scanner = &machine->statement->operands;
    Position position = scanner_position(scanner);
    const char *name = scanner_expect_name(scanner, "a register");
    unsigned word = machine_word_bits(machine);
    X86Operand operand = {X86_GENERAL, thread_temporary(machine->thread, word), .width = word};
    if (register_named(machine, scanner, name, &operand))
        return operand;
    g_autofree char *marked = g_strconcat("%", name, NULL);
    const Expr *symbolic = thread_find_register(machine->thread, marked);
    if (symbolic)
        return (X86Operand){X86_GENERAL, symbolic, .width = insn->is_intel ? 32 : 64};
    if (g_pattern_match_simple("*mm*", name) || g_pattern_match_simple("k?", name))
        scanner_fail_at(scanner, ERROR_UNSUPPORTED, position, "MMX and AVX-512 are out of scope");
    else
        scanner_fail_at(scanner, ERROR_INPUT, position, "'%s' is not an x86 register", marked);
    return operand;
}

bool x86_accept_register(const X86Insn *insn, X86Operand *operand)
{
    Scanner *scanner = &insn->machine->statement->operands;
    Scanner ahead = *scanner;
    bool is_marked = scanner_accept(&ahead, "%");
    const char *name = scanner_accept_name(&ahead);
    /* That is a segment. */
    if (name && scanner_sees(&ahead, ":"))
        return false;
    if (is_marked) {
        scanner_expect(scanner, "%");
        *operand = read_marked_register(insn);
        return true;
    }
    if (!insn->is_intel || !name || !register_named(insn->machine, &ahead, name, operand))
        return false;
    *scanner = ahead;
    return true;
}
