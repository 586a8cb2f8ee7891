/* The one table of x86 instructions, for both litmus dialects and for compiler output. */
#include "lang/x86/decoder.h"

#include "program/bits.h"

#include <string.h>

static const char *const prefixes[] = {"lock", "rep", "notrack", "data16", "rex64", NULL};
/* GCC pads the call that finds a thread-local variable with prefixes, written as data. */
static const char *const padding[] = {".value", ".byte", NULL};

#define X86_SYNTAX                                                                                 \
    .comments = COMMENT_HASH | COMMENT_C, .name_extras = ".", .folds_case = true, .word_bytes = 2, \
    .prefixes = prefixes, .decoded_directives = padding

const AsmSyntax x86_syntax = {X86_SYNTAX, .aligns_to_bytes = true};
const AsmSyntax x86_apple_syntax = {X86_SYNTAX, .is_mach_o = true};

const Vocabulary x86_vocabulary = {"x86",
                                   (const char *const[]){"X", "MFENCE", "LFENCE", "SFENCE", NULL}};

enum { UPDATES = X86_SIZED | X86_LOCKABLE, COMPARES = X86_SIZED | X86_DISCARDS };

#define X87_ROWS(name, traits, op)                                                                 \
    {name, "?f?t", x87_lift_arithmetic, X86_REAL | (traits), op},                                  \
    {                                                                                              \
        name "p", "?t?t", x87_lift_arithmetic, X86_POPS | (traits), op                             \
    }

/* The first row that fits a mnemonic is taken. */
static const X86Row rows[] = {
    {"movd", "aa", x86_lift_move_bits, .width = 32},
    {"movq", "aa", x86_lift_move_bits, .width = 64},
    {"mov", "ds", x86_lift_move, X86_SIZED},
    {"movabs", "ds", x86_lift_move, X86_SIZED},
    {"movzb", "re", x86_lift_extend, X86_SIZED, .source_width = 8},
    {"movzw", "re", x86_lift_extend, X86_SIZED, .source_width = 16},
    {"movsb", "re", x86_lift_extend, X86_SIZED | X86_SIGNED, .source_width = 8},
    {"movsw", "re", x86_lift_extend, X86_SIZED | X86_SIGNED, .source_width = 16},
    {"movsl", "re", x86_lift_extend, X86_SIZED | X86_SIGNED, .source_width = 32},
    {"movzx", "re", x86_lift_extend},
    {"movsx", "re", x86_lift_extend, X86_SIGNED},
    {"movsxd", "re", x86_lift_extend, X86_SIGNED, .source_width = 32},
    {"movbe", "dd", x86_lift_move_swapped, X86_SIZED},
    {"cbtw", "", x86_lift_widen_accumulator, X86_SIGNED, .width = 16, .source_width = 8},
    {"cwtl", "", x86_lift_widen_accumulator, X86_SIGNED, .width = 32, .source_width = 16},
    {"cltq", "", x86_lift_widen_accumulator, X86_SIGNED, .width = 64, .source_width = 32},
    {"cwtd", "", x86_lift_sign_to_rdx, .width = 16},
    {"cltd", "", x86_lift_sign_to_rdx, .width = 32},
    {"cqto", "", x86_lift_sign_to_rdx, .width = 64},
    {"lea", "rm", x86_lift_address, X86_SIZED},
    {"cmov", "rd", x86_lift_conditional_move, X86_CONDITIONAL | X86_SIZED},
    {"set", "d", x86_lift_set, X86_CONDITIONAL, .width = 8},

    {"add", "ds", x86_lift_binary, UPDATES, OP_ADD},
    {"adc", "ds", x86_lift_binary, UPDATES | X86_CARRIES, OP_ADD},
    {"sub", "ds", x86_lift_binary, UPDATES, OP_SUB},
    {"sbb", "ds", x86_lift_binary, UPDATES | X86_CARRIES, OP_SUB},
    {"and", "ds", x86_lift_binary, UPDATES, OP_AND},
    {"or", "ds", x86_lift_binary, UPDATES, OP_OR},
    {"xor", "ds", x86_lift_binary, UPDATES, OP_XOR},
    {"cmp", "ds", x86_lift_binary, COMPARES, OP_SUB},
    {"test", "ds", x86_lift_binary, COMPARES, OP_AND},
    {"inc", "d", x86_lift_step, UPDATES, OP_ADD},
    {"dec", "d", x86_lift_step, UPDATES, OP_SUB},
    {"neg", "d", x86_lift_negate, UPDATES},
    {"not", "d", x86_lift_not, UPDATES},
    {"imul", "d?s?i", x86_lift_multiply, X86_SIZED | X86_SIGNED},
    {"mul", "d", x86_lift_multiply, X86_SIZED},
    {"idiv", "d", x86_lift_divide, X86_SIZED | X86_SIGNED},
    {"div", "d", x86_lift_divide, X86_SIZED},
    {"blsr", "rd", x86_lift_lowest_bit, X86_SIZED, OP_AND},
    {"blsi", "rd", x86_lift_lowest_bit, X86_SIZED | X86_INVERTS, OP_AND},
    {"blsmsk", "rd", x86_lift_lowest_bit, X86_SIZED, OP_XOR},
    {"bzhi", "rdr", x86_lift_zero_high_bits, X86_SIZED},
    {"rorx", "rdi", x86_lift_quiet_rotate, X86_SIZED},
    {"shld", "dr?c", x86_lift_double_shift, X86_SIZED, OP_SHL},
    {"shrd", "dr?c", x86_lift_double_shift, X86_SIZED, OP_LSHR},
    {"andn", "rrd", x86_lift_and_not, X86_SIZED},
    {"shlx", "rdr", x86_lift_quiet_shift, X86_SIZED, OP_SHL},
    {"shrx", "rdr", x86_lift_quiet_shift, X86_SIZED, OP_LSHR},
    {"sarx", "rdr", x86_lift_quiet_shift, X86_SIZED, OP_ASHR},
    {"lzcnt", "rd", x86_lift_count, X86_SIZED, .count = expr_leading_zeros},
    {"tzcnt", "rd", x86_lift_count, X86_SIZED, .count = expr_trailing_zeros},
    {"popcnt", "rd", x86_lift_count, X86_SIZED, .count = expr_count_ones},
    {"bsr", "rd", x86_lift_bit_scan, X86_SIZED, .count = expr_leading_zeros},
    {"bsf", "rd", x86_lift_bit_scan, X86_SIZED, .count = expr_trailing_zeros},
    {"bswap", "r", x86_lift_swap_bytes, X86_SIZED},
    {"shl", "d?c", x86_lift_shift, X86_SIZED, OP_SHL},
    {"sal", "d?c", x86_lift_shift, X86_SIZED, OP_SHL},
    {"shr", "d?c", x86_lift_shift, X86_SIZED, OP_LSHR},
    {"sar", "d?c", x86_lift_shift, X86_SIZED, OP_ASHR},
    {"rol", "d?c", x86_lift_rotate, X86_SIZED, OP_SHL},
    {"ror", "d?c", x86_lift_rotate, X86_SIZED, OP_LSHR},
    {"bt", "ds", x86_lift_bit_test, COMPARES},
    {"bts", "ds", x86_lift_bit_test, UPDATES, OP_OR},
    {"btr", "ds", x86_lift_bit_test, UPDATES | X86_INVERTS, OP_AND},
    {"btc", "ds", x86_lift_bit_test, UPDATES, OP_XOR},

    {"xchg", "dd", x86_lift_exchange, UPDATES},
    {"xadd", "dr", x86_lift_exchange_add, UPDATES},
    {"cmpxchg", "dr", x86_lift_compare_exchange, UPDATES},
    {"cmpxchg8b", "m", x86_lift_compare_exchange_pair, X86_LOCKABLE, .width = 64},
    {"cmpxchg16b", "m", x86_lift_compare_exchange_pair, X86_LOCKABLE, .width = 128},
    {"mfence", "", x86_lift_fence, .tags = "MFENCE"},
    {"lfence", "", x86_lift_fence, .tags = "LFENCE"},
    {"sfence", "", x86_lift_fence, .tags = "SFENCE"},

    {"jmp", "*", x86_lift_jump, X86_SIZED},
    {"j", "*", x86_lift_jump, X86_CONDITIONAL},
    {"call", "*", x86_lift_call, X86_SIZED},
    {"ret", "?i", x86_lift_return, X86_SIZED},
    {"push", "s", x86_lift_push, X86_SIZED | X86_WORD},
    {"pop", "r", x86_lift_pop, X86_SIZED | X86_WORD},
    {"leave", "", x86_lift_leave, X86_SIZED | X86_WORD},
    {"nop", "*", x86_lift_nothing, X86_SIZED},
    {"pause", "", x86_lift_nothing},
    {"endbr64", "", x86_lift_nothing},
    {"endbr32", "", x86_lift_nothing},
    {"prefetchw", "m", x86_lift_nothing},
    {"prefetchnta", "m", x86_lift_nothing},
    {"prefetcht0", "m", x86_lift_nothing},
    {"prefetcht1", "m", x86_lift_nothing},
    {"prefetcht2", "m", x86_lift_nothing},
    {"data16", "", x86_lift_padding},
    {".value", "*", x86_lift_padding},
    {".byte", "*", x86_lift_padding},
    {"ud2", "", x86_lift_trap},
    {"int3", "", x86_lift_trap},

    {"movss", "yy", x86_lift_move_scalar, .width = 32},
    {"movsd", "yy", x86_lift_move_scalar, .width = 64},
    {"mova", "ww", x86_lift_move_whole, X86_PACKED},
    {"movu", "ww", x86_lift_move_whole, X86_PACKED | X86_UNALIGNED},
    {"movdqa", "ww", x86_lift_move_whole},
    {"movdqu", "ww", x86_lift_move_whole, X86_UNALIGNED},
    {"movl", "yy", x86_lift_move_half, X86_PACKED},
    {"movh", "yy", x86_lift_move_half, X86_PACKED | X86_HIGH},
    {"movhlps", "xx", x86_lift_move_half},
    {"movlhps", "xx", x86_lift_move_half, X86_HIGH},
    {"vzeroupper", "", x86_lift_zero_upper},
    {"pextr", "exi", x86_lift_extract_lane, X86_LANES},
    {"extractps", "exi", x86_lift_extract_lane, .width = 32},
    {"pinsr", "xei", x86_lift_insert_lane, X86_LANES},
    {"punpcklbw", "xy", x86_lift_unpack, .width = 8},
    {"punpcklwd", "xy", x86_lift_unpack, .width = 16},
    {"punpckldq", "xy", x86_lift_unpack, .width = 32},
    {"punpcklqdq", "xy", x86_lift_unpack, .width = 64},
    {"punpckhdq", "xy", x86_lift_unpack, X86_HIGH, .width = 32},
    {"punpckhqdq", "xy", x86_lift_unpack, X86_HIGH, .width = 64},
    {"unpckl", "xy", x86_lift_unpack, X86_PACKED},
    {"unpckh", "xy", x86_lift_unpack, X86_PACKED | X86_HIGH},
    {"pshufd", "xyi", x86_lift_shuffle, .width = 32},
    {"pshuflw", "xyi", x86_lift_shuffle, .width = 16},
    {"pshufhw", "xyi", x86_lift_shuffle, X86_HIGH, .width = 16},
    {"permil", "xyi", x86_lift_shuffle, X86_PACKED},
    {"shuf", "xyi", x86_lift_shuffle_two, X86_PACKED},
    {"movddup", "xy", x86_lift_broadcast, .width = 64},
    {"broadcastss", "xy", x86_lift_broadcast, .width = 32},
    {"pbroadcast", "xy", x86_lift_broadcast, X86_LANES},
    {"blend", "xyi", x86_lift_blend, X86_PACKED},
    {"pblend", "xyi", x86_lift_blend, X86_LANES},
    {"blendv", "xy?x", x86_lift_blend, X86_PACKED},
    {"and", "xy", x86_lift_lanes, X86_PACKED, OP_AND},
    {"andn", "xy", x86_lift_lanes, X86_PACKED | X86_INVERTS, OP_AND},
    {"or", "xy", x86_lift_lanes, X86_PACKED, OP_OR},
    {"xor", "xy", x86_lift_lanes, X86_PACKED, OP_XOR},
    {"pand", "xy", x86_lift_lanes, 0, OP_AND},
    {"pandn", "xy", x86_lift_lanes, X86_INVERTS, OP_AND},
    {"por", "xy", x86_lift_lanes, 0, OP_OR},
    {"pxor", "xy", x86_lift_lanes, 0, OP_XOR},
    {"padd", "xy", x86_lift_lanes, X86_LANES, OP_ADD},
    {"psub", "xy", x86_lift_lanes, X86_LANES, OP_SUB},
    {"pcmpeq", "xy", x86_lift_lanes, X86_LANES, OP_EQ},
    {"pcmpgt", "xy", x86_lift_lanes, X86_LANES, OP_SLT},
    {"add", "xy", x86_lift_lanes, X86_PACKED, OP_FADD},
    {"sub", "xy", x86_lift_lanes, X86_PACKED, OP_FSUB},
    {"psll", "xi", x86_lift_shift_lanes, X86_LANES, OP_SHL},
    {"psrl", "xi", x86_lift_shift_lanes, X86_LANES, OP_LSHR},
    {"psra", "xi", x86_lift_shift_lanes, X86_LANES, OP_ASHR},
    {"pslldq", "xi", x86_lift_shift_bytes, 0, OP_SHL},
    {"psrldq", "xi", x86_lift_shift_bytes, 0, OP_LSHR},
    {"pmovmskb", "ex", x86_lift_sign_mask, .width = 8},
    {"movmsk", "ex", x86_lift_sign_mask, X86_PACKED},
    {"ptest", "xy", x86_lift_test_vector, X86_DISCARDS},
    {"add", "xy", x86_lift_float_binary, X86_SCALAR, OP_FADD},
    {"sub", "xy", x86_lift_float_binary, X86_SCALAR, OP_FSUB},
    {"mul", "xy", x86_lift_float_binary, X86_SCALAR, OP_FMUL},
    {"div", "xy", x86_lift_float_binary, X86_SCALAR, OP_FDIV},
    {"min", "xy", x86_lift_float_extreme, X86_SCALAR},
    {"max", "xy", x86_lift_float_extreme, X86_SCALAR | X86_INVERTS},
    {"cmpeq", "xy", x86_lift_float_mask, X86_SCALAR, OP_FEQ},
    {"cmpneq", "xy", x86_lift_float_mask, X86_SCALAR | X86_INVERTS, OP_FEQ},
    {"cmplt", "xy", x86_lift_float_mask, X86_SCALAR, OP_FLT},
    {"cmpnlt", "xy", x86_lift_float_mask, X86_SCALAR | X86_INVERTS, OP_FLT},
    {"cmpunord", "xy", x86_lift_float_mask, X86_SCALAR},
    {"cmpord", "xy", x86_lift_float_mask, X86_SCALAR | X86_INVERTS},
    {"ucomi", "xy", x86_lift_float_compare, X86_SCALAR | X86_DISCARDS},
    {"comi", "xy", x86_lift_float_compare, X86_SCALAR | X86_DISCARDS},
    {"cvtss2sd", "xy", x86_lift_float_convert, .width = 64, .source_width = 32},
    {"cvtsd2ss", "xy", x86_lift_float_convert, .width = 32, .source_width = 64},

    {"fld", "f", x87_lift_load, X86_REAL},
    {"fild", "m", x87_lift_load, X86_QUADWORD},
    {"fldz", "", x87_lift_load_constant},
    {"fld1", "", x87_lift_load_constant},
    {"fst", "f", x87_lift_store, X86_REAL},
    {"fstp", "f", x87_lift_store, X86_REAL | X86_POPS},
    {"fistp", "m", x87_lift_store, X86_QUADWORD | X86_POPS},
    {"fxch", "?t", x87_lift_exchange},
    {"fchs", "", x87_lift_change_sign, 0, OP_XOR},
    {"fabs", "", x87_lift_change_sign, 0, OP_AND},
    {"fcmov", "t?t", x87_lift_conditional_move, X86_CONDITIONAL},
    X87_ROWS("fadd", 0, OP_FADD),
    X87_ROWS("fsub", 0, OP_FSUB),
    X87_ROWS("fsubr", X86_INVERTS, OP_FSUB),
    X87_ROWS("fmul", 0, OP_FMUL),
    X87_ROWS("fdiv", 0, OP_FDIV),
    X87_ROWS("fdivr", X86_INVERTS, OP_FDIV),
    {"fucom", "?t", x87_lift_compare},
    {"fucomp", "?t", x87_lift_compare, X86_POPS},
    {"fucompp", "", x87_lift_compare, X86_POPS},
    {"fucomi", "?t?t", x87_lift_compare, X86_DISCARDS},
    {"fucomip", "?t?t", x87_lift_compare, X86_DISCARDS | X86_POPS},
    {"fucompi", "?t?t", x87_lift_compare, X86_DISCARDS | X86_POPS},
    {"fcomi", "?t?t", x87_lift_compare, X86_DISCARDS},
    {"fcomip", "?t?t", x87_lift_compare, X86_DISCARDS | X86_POPS},
    {"fcompi", "?t?t", x87_lift_compare, X86_DISCARDS | X86_POPS},
    {"fnstsw", "d", x87_lift_store_status, .width = 16},
    {"fnstenv", "m", x87_lift_store_environment},
    {"fldenv", "m", x87_lift_load_environment},
    {"fnclex", "", x86_lift_nothing},
    {"stmxcsr", "m", x86_lift_store_mxcsr},
    {"ldmxcsr", "m", x86_lift_load_mxcsr},
    {"sahf", "", x86_lift_store_ah},
};

/* What Intel calls the instructions that widen the accumulator. */
static const struct Synonym {
    const char *intel;
    const char *att;
} synonyms[] = {{"cbw", "cbtw"}, {"cwde", "cwtl"}, {"cdqe", "cltq"},
                {"cwd", "cwtd"}, {"cdq", "cltd"},  {"cqo", "cqto"}};

static const OutOfScope out_of_scope[] = {
    {"movnt", "non-temporal accesses"},
    {"(clflush|clwb)", "cache maintenance"},
    {"invlpg", "virtual memory"},
    {"(fn?stcw|fldcw)", "the floating-point environment"},
    {"k", "AVX-512"},
    {"f(ld|stp)t", "long doubles"},
    {"(movs|stos)[bwlq]?$", "string instructions"},
    {"(v|.*p[sd]$|p(add|sub|mul|shuf|unpck|cmp|s[lr]))", "such operations on vectors"},
    {0},
};

static bool read_size_suffix(X86Insn *insn, unsigned traits, const char *suffix)
{
    static const struct Suffix {
        const char *text;
        X86Trait trait;
        unsigned width;
    } suffixes[] = {{"b", X86_SIZED, 8},    {"w", X86_SIZED, 16},     {"l", X86_SIZED, 32},
                    {"q", X86_SIZED, 64},   {"ss", X86_SCALAR, 32},   {"sd", X86_SCALAR, 64},
                    {"ps", X86_PACKED, 32}, {"pd", X86_PACKED, 64},   {"s", X86_REAL, 32},
                    {"l", X86_REAL, 64},    {"ll", X86_QUADWORD, 64}, {"q", X86_QUADWORD, 64},
                    {"b", X86_LANES, 8},    {"w", X86_LANES, 16},     {"d", X86_LANES, 32},
                    {"q", X86_LANES, 64}};
    if (!*suffix)
        return !(traits & (X86_SCALAR | X86_PACKED | X86_LANES));
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        if (traits & suffixes[i].trait && g_str_equal(suffixes[i].text, suffix)) {
            insn->width = suffixes[i].width;
            return true;
        }
    }
    return false;
}

/* In "cmovl" the l is the condition, and in "cmovel" the size. */
static bool read_suffixes(X86Insn *insn, const X86Row *row, const char *suffixes)
{
    insn->width = row->width;
    insn->condition = NULL;
    if (!(row->traits & X86_CONDITIONAL))
        return read_size_suffix(insn, row->traits, suffixes);
    for (size_t length = strlen(suffixes); length > 0; length--) {
        g_autofree char *name = g_strndup(suffixes, length);
        insn->condition = x86_condition(insn->machine, name);
        if (insn->condition)
            return read_size_suffix(insn, row->traits, suffixes + length);
    }
    return false;
}

static const X86Row *find_row(X86Insn *insn, const char *mnemonic)
{
    const struct Synonym *synonym = ASM_FIND_ROW(synonyms, mnemonic);
    mnemonic = synonym ? synonym->att : mnemonic;
    insn->is_vex = mnemonic[0] == 'v' && !ASM_FIND_ROW(rows, mnemonic);
    mnemonic += insn->is_vex;
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        if ((!insn->is_vex || strpbrk(rows[i].operands, "xyaw") ||
             g_str_has_suffix(mnemonic, "mxcsr")) &&
            g_str_has_prefix(mnemonic, rows[i].mnemonic) &&
            read_suffixes(insn, &rows[i], mnemonic + strlen(rows[i].mnemonic)))
            return &rows[i];
    }
    return NULL;
}

/* "rep nop" is PAUSE, "rep ret" a plain return, and "rep bsf" may be TZCNT. A 64-bit operand
 * overrides "data16". */
static bool is_prefix_harmless(const X86Insn *insn, const char *prefix)
{
    X86Lifter *lift = insn->row->lift;
    if (g_str_equal(prefix, "rep"))
        return lift == x86_lift_nothing || lift == x86_lift_return || lift == x86_lift_bit_scan;
    if (g_str_equal(prefix, "data16"))
        return lift == x86_lift_padding || (lift == x86_lift_address && insn->width == 64);
    return lift == x86_lift_call || lift == x86_lift_jump;
}

static void check_prefix(X86Insn *insn)
{
    Statement *statement = insn->machine->statement;
    const X86Row *row = insn->row;
    insn->is_locked = g_strcmp0(statement->prefix, "lock") == 0;
    bool updates_memory = insn->operands[0].kind == X86_MEMORY ||
                          (row->lift == x86_lift_exchange && insn->operands[1].kind == X86_MEMORY);
    if (insn->is_locked && !(row->traits & X86_LOCKABLE && updates_memory))
        scanner_fail_at(&statement->operands, ERROR_INPUT, insn->position,
                        "LOCK needs an instruction that both reads and writes memory");
    if (statement->prefix && !insn->is_locked && !is_prefix_harmless(insn, statement->prefix))
        asm_unsupported(statement, "'%s' is not supported before '%s'", statement->prefix,
                        statement->mnemonic);
}

/* A listing keeps the operands as they are, but for labels. A locked OR of zero into the stack
 * becomes the fence that it is used for, so that it needs no stack. */
static bool spell_as_written(const X86Insn *insn)
{
    Machine *machine = insn->machine;
    Statement *statement = machine->statement;
    Scanner ahead = statement->operands;
    const char *text = scanner_take_until(&ahead, "#");
    if (g_strcmp0(statement->prefix, "lock") == 0 && insn->row->op == OP_OR &&
        insn->row->lift == x86_lift_binary && g_pattern_match_simple("$0,*(%rsp)", text)) {
        machine->spelled_mnemonic = "mfence";
        scanner_take_until(&statement->operands, "");
        return false;
    }
    if (statement->prefix)
        machine->spelled_mnemonic =
            arena_printf(machine->thread->arena, "%s %s", statement->prefix, statement->mnemonic);
    if (!g_str_equal(insn->row->operands, "*") && insn->row->lift != x86_lift_return)
        machine_spell(machine, "%s", text);
    return true;
}

void x86_decode(Machine *machine)
{
    Statement *statement = machine->statement;
    X86Insn insn = {machine, machine->thread, statement->position,
                    .is_intel = x86_is_intel(machine)};
    insn.row = find_row(&insn, statement->mnemonic);
    if (!insn.row) {
        machine_refuse(machine, out_of_scope);
        return;
    }
    if (machine->listing && !spell_as_written(&insn))
        return;
    x86_read_operands(&insn);
    check_prefix(&insn);
    if (scanner_failed(&statement->operands))
        return;
    insn.row->lift(&insn);
    const X86Operand *destination = &insn.operands[0];
    if (insn.is_vex && destination->kind == X86_XMM && destination->width != X86_YMM_BITS &&
        !x86_has_trait(&insn, X86_DISCARDS))
        machine_assign(machine, x86_upper_ymm(machine, destination->number),
                       thread_constant(insn.thread, X86_YMM_BITS / 2, 0));
}
