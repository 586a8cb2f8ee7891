/* instructions.c: the table of instructions, and how a mnemonic finds its row. */
#include "lang/arm/decoder.h"

#include <string.h>

const AsmSyntax arm_syntax = {.comments = COMMENT_C | COMMENT_AT,
                              .folds_case = true,
                              .word_bytes = 4,
                              .has_literal_pools = true,
                              .decoded_directives =
                                  (const char *const[]){".inst", ".inst.n", ".inst.w", NULL}};

/* As in herd, a barrier whose option is SY has none in its tag. */
const Vocabulary arm_vocabulary = {
    "ARM",
    (const char *const[]){"X",         "EX",        "ISB",     "DMB",       "DMB.ST",
                          "DMB.ISH",   "DMB.ISHST", "DMB.OSH", "DMB.OSHST", "DMB.NSH",
                          "DMB.NSHST", "DSB",       "DSB.ST",  "DSB.ISH",   "DSB.ISHST",
                          "DSB.OSH",   "DSB.OSHST", "DSB.NSH", "DSB.NSHST", NULL},
};

enum { S = ARM_MAY_SET_FLAGS, PUSHES = ARM_DESCENDS | ARM_BEFORE };

static const ArmRow rows[] = {
    {"mov", arm_lift_move, S},
    {"mvn", arm_lift_move, S | ARM_INVERTS},
    {"movw", arm_lift_move_wide},
    {"movt", arm_lift_move_top},
    {"and", arm_lift_logical, S, OP_AND},
    {"bic", arm_lift_logical, S | ARM_INVERTS, OP_AND},
    {"orr", arm_lift_logical, S, OP_OR},
    {"orn", arm_lift_logical, S | ARM_INVERTS, OP_OR},
    {"eor", arm_lift_logical, S, OP_XOR},
    /* herd's other name for it. */
    {"xor", arm_lift_logical, 0, OP_XOR},
    {"tst", arm_lift_logical, ARM_COMPARES, OP_AND},
    {"teq", arm_lift_logical, ARM_COMPARES, OP_XOR},
    {"add", arm_lift_sum, S, OP_ADD},
    {"addw", arm_lift_sum, 0, OP_ADD},
    {"adc", arm_lift_sum, S | ARM_USES_CARRY, OP_ADD},
    {"cmn", arm_lift_sum, ARM_COMPARES, OP_ADD},
    {"sub", arm_lift_sum, S, OP_SUB},
    {"subw", arm_lift_sum, 0, OP_SUB},
    {"sbc", arm_lift_sum, S | ARM_USES_CARRY, OP_SUB},
    {"rsb", arm_lift_sum, S | ARM_REVERSES, OP_SUB},
    {"rsc", arm_lift_sum, S | ARM_REVERSES | ARM_USES_CARRY, OP_SUB},
    {"cmp", arm_lift_sum, ARM_COMPARES, OP_SUB},
    {"neg", arm_lift_negate, S, OP_SUB},
    {"lsl", arm_lift_shift, S, OP_SHL},
    {"lsr", arm_lift_shift, S, OP_LSHR},
    {"asr", arm_lift_shift, S, OP_ASHR},
    {"ror", arm_lift_shift, S, OP_OR},
    {"rrx", arm_lift_rotate_with_carry, S},
    {"mul", arm_lift_multiply, S},
    {"mla", arm_lift_multiply, ARM_ACCUMULATES},
    {"mls", arm_lift_multiply, ARM_ACCUMULATES | ARM_INVERTS},
    {"umull", arm_lift_multiply_long},
    {"smull", arm_lift_multiply_long, ARM_SIGNED},
    {"umlal", arm_lift_multiply_long, ARM_ACCUMULATES},
    {"smlal", arm_lift_multiply_long, ARM_ACCUMULATES | ARM_SIGNED},
    {"udiv", arm_lift_divide, 0, OP_UDIV},
    {"sdiv", arm_lift_divide, 0, OP_SDIV},
    {"uxtb", arm_lift_extend, .bits = 8},
    {"uxth", arm_lift_extend, .bits = 16},
    {"sxtb", arm_lift_extend, ARM_SIGNED, .bits = 8},
    {"sxth", arm_lift_extend, ARM_SIGNED, .bits = 16},
    {"uxtab", arm_lift_extend, ARM_ACCUMULATES, .bits = 8},
    {"uxtah", arm_lift_extend, ARM_ACCUMULATES, .bits = 16},
    {"sxtab", arm_lift_extend, ARM_ACCUMULATES | ARM_SIGNED, .bits = 8},
    {"sxtah", arm_lift_extend, ARM_ACCUMULATES | ARM_SIGNED, .bits = 16},
    {"ubfx", arm_lift_extract_field},
    {"sbfx", arm_lift_extract_field, ARM_SIGNED},
    {"bfi", arm_lift_insert_field},
    {"bfc", arm_lift_clear_field},
    {"clz", arm_lift_count_zeros},
    {"rev", arm_lift_reverse_bytes, .bits = 32},
    {"rev16", arm_lift_reverse_bytes, .bits = 16},
    {"revsh", arm_lift_reverse_bytes, ARM_SIGNED, .bits = 16},
    {"rbit", arm_lift_reverse_bits},
    {"uqadd8", arm_lift_saturate, 0, OP_ADD, 8},
    {"uqadd16", arm_lift_saturate, 0, OP_ADD, 16},
    {"uqsub8", arm_lift_saturate, 0, OP_SUB, 8},
    {"uqsub16", arm_lift_saturate, 0, OP_SUB, 16},

    {"ldr", arm_lift_load, .bits = 32},
    {"ldrb", arm_lift_load, .bits = 8},
    {"ldrh", arm_lift_load, .bits = 16},
    {"ldrsb", arm_lift_load, ARM_SIGNED, .bits = 8},
    {"ldrsh", arm_lift_load, ARM_SIGNED, .bits = 16},
    {"ldrd", arm_lift_load, .bits = 64},
    {"str", arm_lift_store, .bits = 32},
    {"strb", arm_lift_store, .bits = 8},
    {"strh", arm_lift_store, .bits = 16},
    {"strd", arm_lift_store, .bits = 64},
    {"ldm", arm_lift_load_multiple},
    {"ldmia", arm_lift_load_multiple},
    {"ldmfd", arm_lift_load_multiple},
    {"ldmib", arm_lift_load_multiple, ARM_BEFORE},
    {"ldmda", arm_lift_load_multiple, ARM_DESCENDS},
    {"ldmdb", arm_lift_load_multiple, PUSHES},
    {"pop", arm_lift_load_multiple, ARM_ON_STACK},
    {"stm", arm_lift_store_multiple},
    {"stmia", arm_lift_store_multiple},
    {"stmib", arm_lift_store_multiple, ARM_BEFORE},
    {"stmda", arm_lift_store_multiple, ARM_DESCENDS},
    {"stmdb", arm_lift_store_multiple, PUSHES},
    {"stmfd", arm_lift_store_multiple, PUSHES},
    {"push", arm_lift_store_multiple, PUSHES | ARM_ON_STACK},
    {"ldrex", arm_lift_load_exclusive, .bits = 32},
    {"ldrexb", arm_lift_load_exclusive, .bits = 8},
    {"ldrexh", arm_lift_load_exclusive, .bits = 16},
    {"ldrexd", arm_lift_load_exclusive, .bits = 64},
    {"strex", arm_lift_store_exclusive, .bits = 32},
    {"strexb", arm_lift_store_exclusive, .bits = 8},
    {"strexh", arm_lift_store_exclusive, .bits = 16},
    {"strexd", arm_lift_store_exclusive, .bits = 64},
    {"clrex", arm_lift_clear_exclusive},
    {"dmb", arm_lift_barrier},
    {"dsb", arm_lift_barrier},
    {"isb", arm_lift_barrier},
    {"mcr", arm_lift_write_coprocessor},

    {"vldr", arm_lift_load, ARM_FLOAT},
    {"vstr", arm_lift_store, ARM_FLOAT},
    {"vldm", arm_lift_load_multiple, ARM_FLOAT},
    {"vldmia", arm_lift_load_multiple, ARM_FLOAT},
    {"vldmdb", arm_lift_load_multiple, ARM_FLOAT | PUSHES},
    {"vpop", arm_lift_load_multiple, ARM_FLOAT | ARM_ON_STACK},
    {"vstm", arm_lift_store_multiple, ARM_FLOAT},
    {"vstmia", arm_lift_store_multiple, ARM_FLOAT},
    {"vstmdb", arm_lift_store_multiple, ARM_FLOAT | PUSHES},
    {"vpush", arm_lift_store_multiple, ARM_FLOAT | PUSHES | ARM_ON_STACK},
    {"vmov", arm_lift_float_move, ARM_FLOAT},
    {"vadd", arm_lift_float_binary, ARM_FLOAT, OP_FADD},
    {"vsub", arm_lift_float_binary, ARM_FLOAT, OP_FSUB},
    {"vmul", arm_lift_float_binary, ARM_FLOAT, OP_FMUL},
    {"vdiv", arm_lift_float_binary, ARM_FLOAT, OP_FDIV},
    {"vnmul", arm_lift_float_binary, ARM_FLOAT | ARM_INVERTS, OP_FMUL},
    {"vmla", arm_lift_float_binary, ARM_FLOAT | ARM_ACCUMULATES, OP_FMUL},
    {"vmls", arm_lift_float_binary, ARM_FLOAT | ARM_ACCUMULATES | ARM_INVERTS, OP_FMUL},
    {"vabs", arm_lift_float_sign, ARM_FLOAT},
    {"vneg", arm_lift_float_sign, ARM_FLOAT | ARM_INVERTS},
    {"vcvt", arm_lift_float_convert, ARM_FLOAT},
    {"vand", arm_lift_lanes, ARM_FLOAT, OP_AND},
    {"vorr", arm_lift_lanes, ARM_FLOAT, OP_OR},
    {"veor", arm_lift_lanes, ARM_FLOAT, OP_XOR},
    {"vbic", arm_lift_lanes, ARM_FLOAT | ARM_INVERTS, OP_AND},
    {"vmvn", arm_lift_vector_move, ARM_FLOAT | ARM_INVERTS},
    {"vdup", arm_lift_duplicate, ARM_FLOAT},
    {"vld1", arm_lift_load_vector, ARM_FLOAT},
    {"vst1", arm_lift_store_vector, ARM_FLOAT},
    {"vcmp", arm_lift_float_compare, ARM_FLOAT},
    {"vcmpe", arm_lift_float_compare, ARM_FLOAT},
    {"vmrs", arm_lift_read_float_flags},

    {"mrc", arm_lift_read_coprocessor},
    {"tbb", arm_lift_table_branch, .bits = 8},
    {"tbh", arm_lift_table_branch, .bits = 16},
    {"adr", arm_lift_address},
    {"bl", arm_lift_call},
    {"blx", arm_lift_call},
    {"b", arm_lift_branch},
    {"bx", arm_lift_branch_to_register},
    {"cbz", arm_lift_compare_and_branch},
    {"cbnz", arm_lift_compare_and_branch, ARM_INVERTS},
    {"it", arm_lift_if_then},
    {"nop", arm_lift_hint},
    {"yield", arm_lift_hint},
    {"sev", arm_lift_hint},
    {"wfe", arm_lift_hint},
    {"pld", arm_lift_preload},
    {"pldw", arm_lift_preload},
    {"udf", arm_lift_trap},
    {"trap", arm_lift_trap},
    {"bkpt", arm_lift_trap},
};

static const OutOfScope out_of_scope[] = {
    {"lda|stl", "ARMv8's acquire and release instructions in AArch32"},
    {"m[cr]{2,3}|mrs|msr|vmsr|cps|svc|setend", "system registers, coprocessors and exceptions"},
    {"swp", "the deprecated swap"},
    {"v", "vectors, or this floating-point instruction"},
    {0},
};

static bool is_condition(const char *text)
{
    return g_strv_contains((const char *const[]){"eq", "ne", "cs", "hs", "cc", "lo", "mi", "pl",
                                                 "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le",
                                                 "al", NULL},
                           text);
}

typedef struct {
    const ArmRow *row;
    bool sets_flags;
    char condition[3];
} Mnemonic;

/* A mnemonic is its row's, then "s", a condition, and a type after a dot. No two rows fit one. */
static Mnemonic split(const char *mnemonic)
{
    g_autofree char *stem = g_strndup(mnemonic, strcspn(mnemonic, "."));
    for (const ArmRow *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        if (!g_str_has_prefix(stem, row->mnemonic))
            continue;
        const char *rest = stem + strlen(row->mnemonic);
        Mnemonic found = {row, (row->traits & ARM_MAY_SET_FLAGS) && *rest == 's'};
        rest += found.sets_flags;
        if (row->lift == arm_lift_if_then) {
            if (strlen(rest) <= 3 && !rest[strspn(rest, "te")])
                return found;
        } else if (!*rest || is_condition(rest)) {
            g_strlcpy(found.condition, g_str_equal(rest, "al") ? "" : rest, sizeof found.condition);
            return found;
        }
    }
    return (Mnemonic){0};
}

bool arm_condition_of(const char *mnemonic, char condition[3])
{
    Mnemonic parts = split(mnemonic);
    memcpy(condition, parts.condition, sizeof parts.condition);
    return parts.row != NULL;
}

/* A litmus test reads operands as compilers write them, so a listing copies those that the lifter
 * has not spelled. */
static void spell_operands(Machine *machine, Scanner operands)
{
    if (machine->listing && machine->spelled_mnemonic == machine->statement->mnemonic &&
        machine->spelled_operands->len == 0)
        machine_spell(machine, "%s", scanner_take_until(&operands, ""));
}

void arm_decode(Machine *machine)
{
    Statement *statement = machine->statement;
    Mnemonic parts = split(statement->mnemonic);
    const char *dot = strchr(statement->mnemonic, '.');
    ArmInsn insn = {.machine = machine,
                    .statement = statement,
                    .operands = &statement->operands,
                    .thread = machine->thread,
                    .position = statement->position,
                    .row = parts.row,
                    .type = dot ? dot + 1 : ""};
    if (statement->mnemonic[0] == '.') {
        arm_lift_encoding(&insn);
        return;
    }
    /* ".w" and ".n" choose only between encodings. */
    if (!parts.row ||
        (dot && !arm_has(&insn, ARM_FLOAT) && !g_str_equal(dot, ".w") && !g_str_equal(dot, ".n"))) {
        machine_refuse(machine, out_of_scope);
        return;
    }
    insn.sets_flags = parts.sets_flags || arm_has(&insn, ARM_COMPARES);
    arm_begin_condition(&insn, parts.condition);
    Scanner written = statement->operands;
    parts.row->lift(&insn);
    arm_end_condition(&insn);
    spell_operands(machine, written);
}
