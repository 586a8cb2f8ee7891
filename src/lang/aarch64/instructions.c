/* The one table of AArch64 instructions, for litmus tests and for compiler output. */
#include "lang/aarch64/decoder.h"

#include "program/bits.h"

#include <string.h>

const AsmSyntax a64_syntax = {
    .comments = COMMENT_C, .folds_case = true, .instruction_bytes = 4, .word_bytes = 4};

const AsmSyntax a64_apple_syntax = {.comments = COMMENT_C | COMMENT_SEMICOLON,
                                    .folds_case = true,
                                    .instruction_bytes = 4,
                                    .word_bytes = 4,
                                    .is_mach_o = true};

const Vocabulary a64_vocabulary = {
    "AArch64",
    (const char *const[]){"A",         "Q",         "L",       "X",         "NoRet",     "CAS",
                          "LDOP",      "ISB",       "DMB.SY",  "DMB.LD",    "DMB.ST",    "DMB.ISH",
                          "DMB.ISHLD", "DMB.ISHST", "DMB.OSH", "DMB.OSHLD", "DMB.OSHST", "DMB.NSH",
                          "DMB.NSHLD", "DMB.NSHST", "DSB.SY",  "DSB.LD",    "DSB.ST",    "DSB.ISH",
                          "DSB.ISHLD", "DSB.ISHST", "DSB.OSH", "DSB.OSHLD", "DSB.OSHST", "DSB.NSH",
                          "DSB.NSHLD", "DSB.NSHST", NULL},
};

enum { FETCHES = A64_ACQUIRE | A64_RELEASE | A64_SIZE, UPDATES = A64_RELEASE | A64_SIZE };

/* The first row that fits a mnemonic is taken. */
static const A64Row rows[] = {
    {"ldr", "am", a64_lift_load, A64_SIZE},
    {"ldur", "am", a64_lift_load, A64_SIZE},
    {"ldrs", "rm", a64_lift_load, A64_SIZE, .is_signed = true},
    {"ldrsw", "xm", a64_lift_load, .bytes = 4, .is_signed = true},
    {"ldurs", "rm", a64_lift_load, A64_SIZE, .is_signed = true},
    {"ldursw", "xm", a64_lift_load, .bytes = 4, .is_signed = true},
    {"ldar", "rb", a64_lift_load, A64_SIZE, .tags = "A"},
    {"ldapr", "rm", a64_lift_load, A64_SIZE, .tags = "Q"},
    {"ldapur", "am", a64_lift_load, A64_SIZE, .tags = "Q"},
    {"ldapurs", "rm", a64_lift_load, A64_SIZE, .tags = "Q", .is_signed = true},
    {"ldapursw", "xm", a64_lift_load, .tags = "Q", .bytes = 4, .is_signed = true},
    {"str", "am", a64_lift_store, A64_SIZE},
    {"stur", "am", a64_lift_store, A64_SIZE},
    {"stlr", "rm", a64_lift_store, A64_SIZE, .tags = "L"},
    {"stlur", "am", a64_lift_store, A64_SIZE, .tags = "L"},
    {"ldp", "aam", a64_lift_load_pair},
    {"ldnp", "aam", a64_lift_load_pair},
    {"ldpsw", "xxm", a64_lift_load_pair, .bytes = 4, .is_signed = true},
    {"ldiapp", "rrm", a64_lift_load_pair, .tags = "Q"},
    {"stilp", "rrm", a64_lift_store_pair, .tags = "L"},
    {"ldap", "xxb", a64_lift_load_pair, .tags = "A", .is_unordered = true},
    {"ldapp", "xxb", a64_lift_load_pair, .tags = "Q", .is_unordered = true},
    {"stlp", "xxb", a64_lift_store_pair, .tags = "L", .is_unordered = true},
    {"stp", "aam", a64_lift_store_pair},
    {"stnp", "aam", a64_lift_store_pair},

    {"ldxr", "rb", a64_lift_load_exclusive, A64_SIZE, .tags = "X"},
    {"ldaxr", "rb", a64_lift_load_exclusive, A64_SIZE, .tags = "X A"},
    {"stxr", "wrb", a64_lift_store_exclusive, A64_SIZE, .tags = "X"},
    {"stlxr", "wrb", a64_lift_store_exclusive, A64_SIZE, .tags = "X L"},
    {"ldxp", "pb", a64_lift_load_exclusive, .tags = "X"},
    {"ldaxp", "pb", a64_lift_load_exclusive, .tags = "X A", .is_unordered = true},
    {"stxp", "wpb", a64_lift_store_exclusive, .tags = "X"},
    {"stlxp", "wpb", a64_lift_store_exclusive, .tags = "X L"},
    {"clrex", "", a64_lift_clear_exclusive},
    {"cas", "rrb", a64_lift_compare_and_swap, FETCHES, .tags = "CAS"},
    {"casp", "ppb", a64_lift_compare_and_swap, A64_ACQUIRE | A64_RELEASE, .tags = "CAS"},
    {"swpp", "p=b", a64_lift_atomic, A64_ACQUIRE | A64_RELEASE, .rmw = RMW_XCHG},
    {"ldclrp", "p=b", a64_lift_atomic, A64_ACQUIRE | A64_RELEASE, .rmw = RMW_AND, .tags = "LDOP",
     .inverts = true},
    {"ldsetp", "p=b", a64_lift_atomic, A64_ACQUIRE | A64_RELEASE, .rmw = RMW_OR, .tags = "LDOP"},
    {"swp", "rrb", a64_lift_atomic, FETCHES, .rmw = RMW_XCHG},
    {"ldadd", "rrb", a64_lift_atomic, FETCHES, .rmw = RMW_ADD, .tags = "LDOP"},
    {"ldclr", "rrb", a64_lift_atomic, FETCHES, .rmw = RMW_AND, .tags = "LDOP", .inverts = true},
    {"ldeor", "rrb", a64_lift_atomic, FETCHES, .rmw = RMW_XOR, .tags = "LDOP"},
    {"ldset", "rrb", a64_lift_atomic, FETCHES, .rmw = RMW_OR, .tags = "LDOP"},
    {"ldsmax", "rrb", a64_lift_atomic, FETCHES, .rmw = RMW_MAX, .tags = "LDOP"},
    {"ldsmin", "rrb", a64_lift_atomic, FETCHES, .rmw = RMW_MIN, .tags = "LDOP"},
    {"ldumax", "rrb", a64_lift_atomic, FETCHES, .rmw = RMW_UMAX, .tags = "LDOP"},
    {"ldumin", "rrb", a64_lift_atomic, FETCHES, .rmw = RMW_UMIN, .tags = "LDOP"},
    {"stadd", "r0b", a64_lift_atomic, UPDATES, .rmw = RMW_ADD, .tags = "LDOP"},
    {"stclr", "r0b", a64_lift_atomic, UPDATES, .rmw = RMW_AND, .tags = "LDOP", .inverts = true},
    {"steor", "r0b", a64_lift_atomic, UPDATES, .rmw = RMW_XOR, .tags = "LDOP"},
    {"stset", "r0b", a64_lift_atomic, UPDATES, .rmw = RMW_OR, .tags = "LDOP"},
    {"stsmax", "r0b", a64_lift_atomic, UPDATES, .rmw = RMW_MAX, .tags = "LDOP"},
    {"stsmin", "r0b", a64_lift_atomic, UPDATES, .rmw = RMW_MIN, .tags = "LDOP"},
    {"stumax", "r0b", a64_lift_atomic, UPDATES, .rmw = RMW_UMAX, .tags = "LDOP"},
    {"stumin", "r0b", a64_lift_atomic, UPDATES, .rmw = RMW_UMIN, .tags = "LDOP"},
    {"ldfadd", "ffb", a64_lift_atomic, A64_ACQUIRE | A64_RELEASE, .rmw = RMW_FADD, .tags = "LDOP"},
    {"ldfmaxnm", "ffb", a64_lift_atomic, A64_ACQUIRE | A64_RELEASE, .rmw = RMW_FMAX,
     .tags = "LDOP"},
    {"ldfminnm", "ffb", a64_lift_atomic, A64_ACQUIRE | A64_RELEASE, .rmw = RMW_FMIN,
     .tags = "LDOP"},
    {"ldfmax", "ffb", a64_lift_atomic, A64_ACQUIRE | A64_RELEASE, .rmw = RMW_FMAXIMUM,
     .tags = "LDOP"},
    {"ldfmin", "ffb", a64_lift_atomic, A64_ACQUIRE | A64_RELEASE, .rmw = RMW_FMINIMUM,
     .tags = "LDOP"},
    {"stfadd", "f0b", a64_lift_atomic, A64_RELEASE, .rmw = RMW_FADD, .tags = "LDOP"},
    {"stfmaxnm", "f0b", a64_lift_atomic, A64_RELEASE, .rmw = RMW_FMAX, .tags = "LDOP"},
    {"stfminnm", "f0b", a64_lift_atomic, A64_RELEASE, .rmw = RMW_FMIN, .tags = "LDOP"},
    {"stfmax", "f0b", a64_lift_atomic, A64_RELEASE, .rmw = RMW_FMAXIMUM, .tags = "LDOP"},
    {"stfmin", "f0b", a64_lift_atomic, A64_RELEASE, .rmw = RMW_FMINIMUM, .tags = "LDOP"},
    {"dmb", "*", a64_lift_barrier},
    {"dsb", "*", a64_lift_barrier},
    {"isb", "*", a64_lift_isb},

    {"mov", "av", a64_lift_move},
    {"movz", "ro", a64_lift_move},
    {"movn", "ro", a64_lift_move, .inverts = true},
    {"mvn", "ro", a64_lift_move, .inverts = true},
    {"movk", "ro", a64_lift_move_keep},
    {"add", "rro", a64_lift_binary, .op = OP_ADD},
    {"adds", "rro", a64_lift_binary, .op = OP_ADD, .sets_flags = true},
    {"cmn", "0ro", a64_lift_binary, .op = OP_ADD, .sets_flags = true},
    {"sub", "rro", a64_lift_binary, .op = OP_SUB},
    {"subs", "rro", a64_lift_binary, .op = OP_SUB, .sets_flags = true},
    {"cmp", "0ro", a64_lift_binary, .op = OP_SUB, .sets_flags = true},
    {"neg", "r0o", a64_lift_binary, .op = OP_SUB},
    {"negs", "r0o", a64_lift_binary, .op = OP_SUB, .sets_flags = true},
    {"adc", "rrr", a64_lift_add_with_carry},
    {"adcs", "rrr", a64_lift_add_with_carry, .sets_flags = true},
    {"sbc", "rrr", a64_lift_add_with_carry, .inverts = true},
    {"sbcs", "rrr", a64_lift_add_with_carry, .sets_flags = true, .inverts = true},
    {"ngc", "r0r", a64_lift_add_with_carry, .inverts = true},
    {"ngcs", "r0r", a64_lift_add_with_carry, .sets_flags = true, .inverts = true},
    {"smax", "rru", a64_lift_like_rmw, .rmw = RMW_MAX},
    {"smin", "rru", a64_lift_like_rmw, .rmw = RMW_MIN},
    {"umax", "rru", a64_lift_like_rmw, .rmw = RMW_UMAX},
    {"umin", "rru", a64_lift_like_rmw, .rmw = RMW_UMIN},
    {"and", "rro", a64_lift_binary, .op = OP_AND},
    {"ands", "rro", a64_lift_binary, .op = OP_AND, .sets_flags = true},
    {"tst", "0ro", a64_lift_binary, .op = OP_AND, .sets_flags = true},
    {"bic", "rro", a64_lift_binary, .op = OP_AND, .inverts = true},
    {"bics", "rro", a64_lift_binary, .op = OP_AND, .sets_flags = true, .inverts = true},
    {"orr", "rro", a64_lift_binary, .op = OP_OR},
    {"orn", "rro", a64_lift_binary, .op = OP_OR, .inverts = true},
    {"eor", "rro", a64_lift_binary, .op = OP_XOR},
    {"eon", "rro", a64_lift_binary, .op = OP_XOR, .inverts = true},
    {"lsl", "rro", a64_lift_shift, .op = OP_SHL},
    {"lsr", "rro", a64_lift_shift, .op = OP_LSHR},
    {"asr", "rro", a64_lift_shift, .op = OP_ASHR},
    {"ror", "rro", a64_lift_rotate},
    {"extr", "rrri", a64_lift_extract_pair},
    {"clz", "rr", a64_lift_count, .count = expr_leading_zeros},
    {"ctz", "rr", a64_lift_count, .count = expr_trailing_zeros},
    {"cnt", "rr", a64_lift_count, .count = expr_count_ones},
    {"abs", "rr", a64_lift_absolute},
    {"madd", "rrrr", a64_lift_multiply, .op = OP_ADD},
    {"msub", "rrrr", a64_lift_multiply, .op = OP_SUB},
    {"mul", "rrr0", a64_lift_multiply, .op = OP_ADD},
    {"mneg", "rrr0", a64_lift_multiply, .op = OP_SUB},
    {"umaddl", "rwwr", a64_lift_multiply, .op = OP_ADD},
    {"umsubl", "rwwr", a64_lift_multiply, .op = OP_SUB},
    {"umull", "rww0", a64_lift_multiply, .op = OP_ADD},
    {"umnegl", "rww0", a64_lift_multiply, .op = OP_SUB},
    {"smaddl", "rwwr", a64_lift_multiply, .op = OP_ADD, .is_signed = true},
    {"smsubl", "rwwr", a64_lift_multiply, .op = OP_SUB, .is_signed = true},
    {"smull", "rww0", a64_lift_multiply, .op = OP_ADD, .is_signed = true},
    {"smnegl", "rww0", a64_lift_multiply, .op = OP_SUB, .is_signed = true},
    {"umulh", "xxx", a64_lift_multiply_high},
    {"smulh", "xxx", a64_lift_multiply_high, .is_signed = true},
    {"udiv", "rrr", a64_lift_divide, .op = OP_UDIV},
    {"sdiv", "rrr", a64_lift_divide, .op = OP_SDIV},
    {"uxtb", "rw", a64_lift_extend, .bytes = 1},
    {"uxth", "rw", a64_lift_extend, .bytes = 2},
    {"uxtw", "rw", a64_lift_extend, .bytes = 4},
    {"sxtb", "rw", a64_lift_extend, .bytes = 1, .is_signed = true},
    {"sxth", "rw", a64_lift_extend, .bytes = 2, .is_signed = true},
    {"sxtw", "rw", a64_lift_extend, .bytes = 4, .is_signed = true},
    {"rbit", "rr", a64_lift_reverse, .piece_bits = 1},
    {"rev", "rr", a64_lift_reverse, .piece_bits = 8},
    {"rev16", "rr", a64_lift_reverse, .bytes = 2, .piece_bits = 8},
    {"rev32", "rr", a64_lift_reverse, .bytes = 4, .piece_bits = 8},
    {"rev64", "rr", a64_lift_reverse, .piece_bits = 8},
    {"ubfm", "rrii", a64_lift_bitfield},
    {"sbfm", "rrii", a64_lift_bitfield, .is_signed = true},
    {"bfm", "rrii", a64_lift_bitfield, .op = OP_OR},
    {"ubfx", "rrii", a64_lift_extract_field},
    {"sbfx", "rrii", a64_lift_extract_field, .is_signed = true},
    {"bfxil", "rrii", a64_lift_extract_field, .op = OP_OR},
    {"ubfiz", "rrii", a64_lift_place_field},
    {"sbfiz", "rrii", a64_lift_place_field, .is_signed = true},
    {"bfi", "rrii", a64_lift_place_field, .op = OP_OR},

    {"csel", "rrrc", a64_lift_select},
    {"csinc", "rrrc", a64_lift_select, .increments = true},
    {"cinc", "rr=c", a64_lift_select, .increments = true},
    {"cset", "r00c", a64_lift_select, .increments = true},
    {"csinv", "rrrc", a64_lift_select, .inverts = true},
    {"cinv", "rr=c", a64_lift_select, .inverts = true},
    {"csetm", "r00c", a64_lift_select, .inverts = true},
    {"csneg", "rrrc", a64_lift_select, .inverts = true, .increments = true},
    {"cneg", "rr=c", a64_lift_select, .inverts = true, .increments = true},
    {"ccmp", "ruic", a64_lift_conditional_compare, .op = OP_SUB},
    {"ccmn", "ruic", a64_lift_conditional_compare, .op = OP_ADD},

    {"b", "l", a64_lift_branch, A64_CONDITION},
    {"cbz", "rl", a64_lift_compare_and_branch},
    {"cbnz", "rl", a64_lift_compare_and_branch, .inverts = true},
    {"cb", "rul", a64_lift_branch_on_comparison, A64_CONDITION},
    {"cbb", "wwl", a64_lift_branch_on_comparison, A64_CONDITION, .bytes = 1},
    {"cbh", "wwl", a64_lift_branch_on_comparison, A64_CONDITION, .bytes = 2},
    {"tbz", "ril", a64_lift_test_and_branch},
    {"tbnz", "ril", a64_lift_test_and_branch, .inverts = true},
    {"bl", "*", a64_lift_call},
    {"blr", "x", a64_lift_call_register},
    {"br", "x", a64_lift_jump_to_register},
    {"ret", "*", a64_lift_return},
    {"adr", "x*", a64_lift_address},
    {"adrp", "x*", a64_lift_page_address},
    {"nop", "", a64_lift_hint},
    {"yield", "", a64_lift_hint},
    {"wfe", "", a64_lift_hint},
    {"sev", "", a64_lift_hint},
    {"sevl", "", a64_lift_hint},
    {"hint", "i", a64_lift_numbered_hint},
    {"paciasp", "", a64_lift_sign_link},
    {"autiasp", "", a64_lift_sign_link},
    {"pacibsp", "", a64_lift_sign_link},
    {"autibsp", "", a64_lift_sign_link},
    {"retaa", "", a64_lift_return},
    {"retab", "", a64_lift_return},
    {"mrs", "x*", a64_lift_read_system_register},
    {"prfum", "*", a64_lift_hint},
    {"brk", "i", a64_lift_trap},
    {"bti", "*", a64_lift_hint},
    {"prfm", "*", a64_lift_hint},

    {"fmov", "av", a64_lift_move},
    {"fadd", "fff", a64_lift_like_rmw, .rmw = RMW_FADD},
    {"fsub", "fff", a64_lift_like_rmw, .rmw = RMW_FSUB},
    {"fmaxnm", "fff", a64_lift_like_rmw, .rmw = RMW_FMAX},
    {"fminnm", "fff", a64_lift_like_rmw, .rmw = RMW_FMIN},
    {"fmax", "fff", a64_lift_like_rmw, .rmw = RMW_FMAXIMUM},
    {"fmin", "fff", a64_lift_like_rmw, .rmw = RMW_FMINIMUM},
    {"fmul", "fff", a64_lift_binary, .op = OP_FMUL},
    {"fdiv", "fff", a64_lift_binary, .op = OP_FDIV},
    {"fneg", "ff", a64_lift_float_sign, .op = OP_XOR},
    {"fabs", "ff", a64_lift_float_sign, .op = OP_AND, .inverts = true},
    {"bfcvt", "fa", a64_lift_bfloat_convert},
    {"fcvt", "fa", a64_lift_float_convert},
    {"fcmp", "fv", a64_lift_float_compare},
    {"fcsel", "fffc", a64_lift_select},
};

static const OutOfScope out_of_scope[] = {
    {"(tlbi|at)$", "virtual memory"},
    {"(ic|dc)$", "instruction fetch or cache maintenance"},
    {"(ldg|stz?2?g|irg|addg|subg|gmi)", "memory tagging"},
    {"(pac|aut|xpac)", "pointer authentication"},
    {"(gcs|chkfeat)", "guarded control stacks"},
    {"align[du]$", "capabilities"},
    {"(msr|svc|eret|udf)$", "exceptions or system registers"},
    {"((ld|st)(nt|ap|l)?[1-4]|dup|ptrue|while|index|smst|addv|cnt[bhwd]|rdvl|cterm)", "vectors"},
    {0},
};

static bool accept_suffix(const A64Row *row, A64Suffix kind, char letter, const char **suffixes)
{
    bool is_there = row->suffixes & kind && **suffixes == letter;
    *suffixes += is_there;
    return is_there;
}

static bool read_suffixes(A64Insn *insn, const A64Row *row, const char *suffixes)
{
    if (row->suffixes & A64_CONDITION && *suffixes) {
        insn->condition = a64_condition(a64_flags(insn->machine), suffixes + (*suffixes == '.'));
        return insn->condition != NULL;
    }
    insn->acquires = accept_suffix(row, A64_ACQUIRE, 'a', &suffixes);
    insn->releases = accept_suffix(row, A64_RELEASE, 'l', &suffixes);
    insn->bytes = row->bytes;
    if (accept_suffix(row, A64_SIZE, 'b', &suffixes))
        insn->bytes = 1;
    else if (accept_suffix(row, A64_SIZE, 'h', &suffixes))
        insn->bytes = 2;
    else if (row->suffixes & A64_SIZE && row->is_signed)
        return false;
    return !*suffixes;
}

static const A64Row *find_row(A64Insn *insn, const char *mnemonic)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (g_str_has_prefix(mnemonic, rows[i].mnemonic) &&
            read_suffixes(insn, &rows[i], mnemonic + strlen(rows[i].mnemonic)))
            return &rows[i];
    }
    return NULL;
}

/* Compilers write operands as herd does. A label is last, and is spelled when it is read. */
static void spell_operands(const A64Insn *insn)
{
    Scanner ahead = insn->statement->operands;
    g_autofree char *text = g_strdup(scanner_take_until(&ahead, "/;"));
    if (strchr(insn->row->operands, 'l')) {
        char *comma = strrchr(text, ',');
        *(comma ? comma : text) = '\0';
    }
    machine_spell(insn->machine, "%s", text);
}

void a64_decode(Machine *machine)
{
    Statement *statement = machine->statement;
    A64Insn insn = {machine, statement, machine->thread, statement->position};
    if (a64_decode_vector(&insn))
        return;
    insn.row = find_row(&insn, statement->mnemonic);
    if (!insn.row) {
        machine_refuse(machine, out_of_scope);
        return;
    }
    if (machine->listing && insn.row->lift != a64_lift_numbered_hint)
        spell_operands(&insn);
    a64_read_operands(&insn);
    if (!scanner_failed(&statement->operands))
        insn.row->lift(&insn);
}
