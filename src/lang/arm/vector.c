/* vector.c: NEON's integer lanes, as far as compilers use them to copy and fill data. */
#include "lang/arm/decoder.h"

enum { MAX_WORDS = 4 };

/* A logical operation has no type, or one that does not matter. */
static unsigned lane_width(ArmInsn *insn)
{
    const char *digits = insn->type + (insn->type[0] == 'i');
    guint64 width = ARM_WORD;
    if (*insn->type &&
        (!g_ascii_string_to_unsigned(digits, 10, 8, 64, &width, NULL) || width & (width - 1))) {
        asm_unsupported(insn->statement, "Fenceline does not model vectors of this type");
        return ARM_WORD;
    }
    return (unsigned)width;
}

/* Unless `like` is NULL, the register must be of its size. */
static ArmFloat read_vector(ArmInsn *insn, const ArmFloat *like)
{
    arm_next_operand(insn);
    ArmFloat reg = arm_scan_vector(insn);
    if (reg.words > 1 && (!like || reg.words == like->words))
        return reg;
    scanner_fail(insn->operands, "expected D registers, or Q registers");
    return (ArmFloat){0, like ? like->words : 2};
}

static const Expr *lane_of(const ArmInsn *insn, ArmFloat reg, unsigned bit, unsigned width)
{
    ArmFloat holder = {reg.first + bit / ARM_WORD, width > ARM_WORD ? 2 : 1};
    return expr_extract(arm_float_value(insn->machine, holder), bit % ARM_WORD, width);
}

/* Makes the lane that starts at `bit`. */
typedef const Expr *LaneMaker(const ArmInsn *insn, const void *context, unsigned bit,
                              unsigned width);

static void write_lanes(ArmInsn *insn, ArmFloat reg, unsigned width, LaneMaker *make,
                        const void *context)
{
    const Expr *words[MAX_WORDS];
    for (unsigned word = 0; word < reg.words; word++) {
        unsigned first = word * ARM_WORD;
        const Expr *value = make(insn, context, first - first % width, width);
        for (unsigned bit = width; bit < ARM_WORD; bit += width)
            value = expr_concat(make(insn, context, first + bit, width), value);
        words[word] = machine_snapshot(insn->machine, expr_extract(value, first % width, ARM_WORD));
    }
    for (unsigned word = 0; word < reg.words; word++)
        arm_write(insn, arm_float_word(insn->machine, reg.first + word), words[word]);
}

static const Expr *repeat(const ArmInsn *insn, const void *value, unsigned bit G_GNUC_UNUSED,
                          unsigned width)
{
    const Expr *lane = expr_resize(value, width);
    return arm_has(insn, ARM_INVERTS) ? expr_not(lane) : lane;
}

static const Expr *copy(const ArmInsn *insn, const void *source, unsigned bit, unsigned width)
{
    return repeat(insn, lane_of(insn, *(const ArmFloat *)source, bit, width), bit, width);
}

static const Expr *combine(const ArmInsn *insn, const void *context, unsigned bit, unsigned width)
{
    const ArmFloat *sources = context;
    return expr_binary(insn->row->op, lane_of(insn, sources[0], bit, width),
                       copy(insn, &sources[1], bit, width));
}

void arm_lift_vector_move(ArmInsn *insn)
{
    unsigned width = lane_width(insn);
    ArmFloat target = read_vector(insn, NULL);
    Scanner ahead = *insn->operands;
    if (scanner_accept(&ahead, ",") && scanner_sees(&ahead, "#")) {
        arm_next_operand(insn);
        uint64_t number = arm_scan_immediate(insn, INT64_MIN, INT64_MAX);
        write_lanes(insn, target, width, repeat, thread_constant(insn->thread, 64, number));
    } else {
        ArmFloat source = read_vector(insn, &target);
        write_lanes(insn, target, ARM_WORD, copy, &source);
    }
}

void arm_lift_duplicate(ArmInsn *insn)
{
    unsigned width = lane_width(insn);
    ArmFloat target = read_vector(insn, NULL);
    if (arm_sees_register(insn, *arm_next_operand(insn))) {
        write_lanes(insn, target, width, repeat, arm_value(insn, arm_scan_register(insn)));
        return;
    }
    ArmFloat source = arm_scan_float(insn);
    scanner_expect(insn->operands, "[");
    unsigned index = (unsigned)machine_scan_number(insn->machine, 0, 64 / width - 1);
    scanner_expect(insn->operands, "]");
    write_lanes(insn, target, width, repeat, lane_of(insn, source, index * width, width));
}

void arm_lift_lanes(ArmInsn *insn)
{
    unsigned width = lane_width(insn);
    ArmFloat target = read_vector(insn, NULL);
    ArmFloat sources[2] = {read_vector(insn, &target)};
    sources[1] = read_vector(insn, &target);
    ArmRow row = *insn->row;
    row.op = row.op == OP_FADD ? OP_ADD : row.op == OP_FSUB ? OP_SUB : row.op;
    ArmInsn on_integers = *insn;
    on_integers.row = &row;
    if (operator_is_floating(row.op))
        asm_unknown_instruction(insn->statement);
    else
        write_lanes(&on_integers, target, width, combine, sources);
}
