/* The part of SSE and AVX that moves, rearranges and compares whole vectors. The width of an
 * instruction is that of a lane. */
#include "lang/x86/decoder.h"

enum { HALF_BITS = 64, VECTOR_BITS = 128, VECTOR_BYTES = 16 };

typedef struct {
    const Expr *halves[2];
} Vector;

/* On a processor that has AVX, both vendors promise that an aligned move of sixteen bytes is
 * atomic. Any other access of that size may be made of several, of any sizes. */
static bool is_aligned_move(const X86Insn *insn)
{
    return insn->row->lift == x86_lift_move_whole && !x86_has_trait(insn, X86_UNALIGNED) &&
           insn->width != X86_YMM_BITS;
}

static bool is_one_access(const X86Insn *insn)
{
    Call *call = insn->machine->call;
    if (!is_aligned_move(insn))
        return false;
    if (insn->is_vex)
        return !call || call->widest_atomic_bytes >= VECTOR_BYTES;
    return call && call_is_atomic_with(call, "avx", VECTOR_BYTES);
}

/* Without AVX, memory must be aligned but for a MOVUPS or its like. */
static void check_alignment(const X86Insn *insn, const X86Operand *memory)
{
    bool is_move = insn->row->lift == x86_lift_move_whole;
    if (is_move ? !x86_has_trait(insn, X86_UNALIGNED) : !insn->is_vex)
        x86_require_alignment(insn, memory->value, MAX(insn->width, VECTOR_BITS) / 8);
}

static X86Operand memory_at(const X86Operand *memory, unsigned offset)
{
    return (X86Operand){X86_MEMORY, expr_with_constant(OP_ADD, memory->value, offset)};
}

static X86Operand half_of(const X86Operand *operand, unsigned half)
{
    if (operand->kind == X86_MEMORY)
        return memory_at(operand, half * HALF_BITS / 8);
    return (X86Operand){X86_XMM, half ? operand->high : operand->value};
}

static Vector split(const Expr *whole)
{
    return (Vector){{expr_resize(whole, HALF_BITS), expr_extract(whole, HALF_BITS, HALF_BITS)}};
}

static const Expr *whole_of(Vector vector)
{
    return expr_concat(vector.halves[1], vector.halves[0]);
}

/* Tags the access that was emitted last. */
static void note_tearing(const X86Insn *insn, const X86Operand *half)
{
    const GPtrArray *instructions = insn->thread->instructions;
    if (half->kind == X86_MEMORY && insn->machine->call && !(insn->is_vex && is_aligned_move(insn)))
        tags_add(&((Instr *)instructions->pdata[instructions->len - 1])->tags, TEARING_TAG);
}

static Vector read_halves(const X86Insn *insn, const X86Operand *operand)
{
    Vector vector;
    for (unsigned i = 0; i < 2; i++) {
        X86Operand half = half_of(operand, i);
        const Expr *value = x86_read(insn, &half, HALF_BITS);
        note_tearing(insn, &half);
        vector.halves[i] = machine_snapshot(insn->machine, value);
    }
    return vector;
}

static void write_halves(const X86Insn *insn, const X86Operand *operand, Vector vector)
{
    for (unsigned i = 0; i < 2; i++) {
        X86Operand half = half_of(operand, i);
        x86_write(insn, &half, vector.halves[i]);
        note_tearing(insn, &half);
    }
}

static Vector read_vector(const X86Insn *insn, unsigned index)
{
    const X86Operand *operand = &insn->operands[index];
    if (operand->kind != X86_MEMORY)
        return read_halves(insn, operand);
    check_alignment(insn, operand);
    return is_one_access(insn) ? split(x86_read(insn, operand, VECTOR_BITS))
                               : read_halves(insn, operand);
}

static void write_vector(const X86Insn *insn, Vector vector)
{
    const X86Operand *operand = &insn->operands[0];
    if (operand->kind == X86_MEMORY)
        check_alignment(insn, operand);
    if (operand->kind == X86_MEMORY && is_one_access(insn))
        x86_write(insn, operand, whole_of(vector));
    else
        write_halves(insn, operand, vector);
}

static unsigned lane_count(const X86Insn *insn)
{
    return VECTOR_BITS / insn->width;
}

static const Expr *lane(const X86Insn *insn, Vector vector, unsigned index)
{
    unsigned low_bit = index * insn->width;
    return expr_extract(vector.halves[low_bit / HALF_BITS], low_bit % HALF_BITS, insn->width);
}

static const Expr *join(const Expr *const *lanes, unsigned count)
{
    return count == 1 ? lanes[0]
                      : expr_concat(join(lanes + count / 2, count / 2), join(lanes, count / 2));
}

static void write_lanes(const X86Insn *insn, const Expr *const *lanes)
{
    unsigned half = lane_count(insn) / 2;
    write_vector(insn, (Vector){{join(lanes, half), join(lanes + half, half)}});
}

static unsigned immediate(const X86Insn *insn)
{
    const Expr *value = insn->operands[insn->operand_count - 1].value;
    if (value->op != OP_CONSTANT)
        asm_unsupported(insn->machine->statement, "this operand must be a number");
    return (uint8_t)value->value;
}

static void move_upper_ymm(const X86Insn *insn)
{
    const X86Operand *to = &insn->operands[0];
    const X86Operand *from = &insn->operands[1];
    X86Operand memory = memory_at(to->kind == X86_MEMORY ? to : from, VECTOR_BYTES);
    Vector upper = from->kind == X86_MEMORY ? read_halves(insn, &memory)
                                            : split(x86_upper_ymm(insn->machine, from->number));
    if (to->kind == X86_MEMORY)
        write_halves(insn, &memory, upper);
    else
        machine_assign(insn->machine, x86_upper_ymm(insn->machine, to->number), whole_of(upper));
}

void x86_lift_move_whole(X86Insn *insn)
{
    insn->width = MAX(insn->operands[0].width, insn->operands[1].width);
    write_vector(insn, read_vector(insn, 1));
    if (insn->width == X86_YMM_BITS)
        move_upper_ymm(insn);
}

/* MOVLPS and MOVHPS name the register's half, and MOVLHPS and MOVHLPS the destination's. */
void x86_lift_move_half(X86Insn *insn)
{
    X86Operand to = insn->operands[0];
    X86Operand from = insn->operands[1];
    bool is_high = x86_has_trait(insn, X86_HIGH);
    if (from.kind == X86_XMM)
        from = half_of(&from, to.kind == X86_XMM ? !is_high : is_high);
    if (to.kind == X86_XMM)
        to = half_of(&to, is_high);
    x86_write(insn, &to, x86_read(insn, &from, HALF_BITS));
}

void x86_lift_zero_upper(X86Insn *insn)
{
    for (unsigned number = 0; number < X86_XMM_COUNT; number++)
        machine_assign(insn->machine, x86_upper_ymm(insn->machine, number),
                       thread_constant(insn->thread, VECTOR_BITS, 0));
}

/* A comparison fills the lane, and asks whether the destination is the greater. */
void x86_lift_lanes(X86Insn *insn)
{
    Operator op = insn->row->op;
    if (op == OP_AND || op == OP_OR || op == OP_XOR)
        insn->width = HALF_BITS;
    Vector own = read_vector(insn, 0);
    Vector other = read_vector(insn, 1);
    const Expr *lanes[VECTOR_BYTES];
    for (unsigned i = 0; i < lane_count(insn); i++) {
        const Expr *left = lane(insn, own, i);
        const Expr *right = lane(insn, other, i);
        if (operator_is_comparison(op))
            lanes[i] = expr_resize_signed(expr_binary(op, right, left), insn->width);
        else
            lanes[i] =
                expr_binary(op, x86_has_trait(insn, X86_INVERTS) ? expr_not(left) : left, right);
    }
    write_lanes(insn, lanes);
}

void x86_lift_shift_lanes(X86Insn *insn)
{
    Vector own = read_vector(insn, 0);
    const Expr *lanes[VECTOR_BYTES];
    for (unsigned i = 0; i < lane_count(insn); i++)
        lanes[i] = expr_with_constant(insn->row->op, lane(insn, own, i), immediate(insn));
    write_lanes(insn, lanes);
}

void x86_lift_shift_bytes(X86Insn *insn)
{
    const Expr *whole = whole_of(read_vector(insn, 0));
    write_vector(insn, split(expr_with_constant(insn->row->op, whole, (Bits)8 * immediate(insn))));
}

/* A lane is chosen by a bit of the immediate, or by the sign of the mask's lane. */
void x86_lift_blend(X86Insn *insn)
{
    Vector own = read_vector(insn, 0);
    Vector other = read_vector(insn, 1);
    if (insn->operand_count == 2)
        insn->operands[2] = x86_xmm(insn->machine, 0);
    bool is_fixed = insn->operands[2].kind == X86_IMMEDIATE;
    Vector mask = is_fixed ? own : read_vector(insn, 2);
    const Expr *lanes[VECTOR_BYTES];
    for (unsigned i = 0; i < lane_count(insn); i++) {
        const Expr *takes_other = is_fixed ? thread_constant(insn->thread, 1, immediate(insn) >> i)
                                           : expr_extract(lane(insn, mask, i), insn->width - 1, 1);
        lanes[i] = expr_select(takes_other, lane(insn, other, i), lane(insn, own, i));
    }
    write_lanes(insn, lanes);
}

void x86_lift_unpack(X86Insn *insn)
{
    Vector sources[] = {read_vector(insn, 0), read_vector(insn, 1)};
    unsigned first = x86_has_trait(insn, X86_HIGH) ? lane_count(insn) / 2 : 0;
    const Expr *lanes[VECTOR_BYTES];
    for (unsigned i = 0; i < lane_count(insn); i++)
        lanes[i] = lane(insn, sources[i % 2], first + i / 2);
    write_lanes(insn, lanes);
}

/* The immediate chooses up to four lanes, the lower half of them from `low`. */
static void shuffle(const X86Insn *insn, Vector low, Vector high)
{
    unsigned count = MIN(lane_count(insn), 4);
    unsigned first = x86_has_trait(insn, X86_HIGH) ? count : 0;
    const Expr *lanes[VECTOR_BYTES];
    for (unsigned i = 0; i < lane_count(insn); i++)
        lanes[i] = lane(insn, high, i);
    for (unsigned i = 0; i < count; i++)
        lanes[first + i] = lane(insn, i < count / 2 ? low : high,
                                first + (immediate(insn) >> (i * count / 2)) % count);
    write_lanes(insn, lanes);
}

void x86_lift_shuffle(X86Insn *insn)
{
    Vector source = read_vector(insn, 1);
    shuffle(insn, source, source);
}

void x86_lift_shuffle_two(X86Insn *insn)
{
    Vector own = read_vector(insn, 0);
    shuffle(insn, own, read_vector(insn, 1));
}

void x86_lift_broadcast(X86Insn *insn)
{
    const Expr *value = x86_source(insn);
    const Expr *lanes[VECTOR_BYTES];
    for (unsigned i = 0; i < lane_count(insn); i++)
        lanes[i] = value;
    write_lanes(insn, lanes);
}

static X86Operand numbered_lane(const X86Insn *insn, const X86Operand *xmm)
{
    unsigned low_bit = immediate(insn) % lane_count(insn) * insn->width;
    X86Operand half = half_of(xmm, low_bit / HALF_BITS);
    half.low_bit = low_bit % HALF_BITS;
    return half;
}

void x86_lift_extract_lane(X86Insn *insn)
{
    X86Operand from = numbered_lane(insn, &insn->operands[1]);
    const X86Operand *to = &insn->operands[0];
    x86_write(insn, to,
              expr_resize(x86_read(insn, &from, insn->width),
                          to->kind == X86_GENERAL ? to->width : insn->width));
}

void x86_lift_insert_lane(X86Insn *insn)
{
    X86Operand to = numbered_lane(insn, &insn->operands[0]);
    x86_write(insn, &to, x86_read(insn, &insn->operands[1], insn->width));
}

void x86_lift_sign_mask(X86Insn *insn)
{
    Vector source = read_vector(insn, 1);
    const Expr *signs[VECTOR_BYTES];
    for (unsigned i = 0; i < lane_count(insn); i++)
        signs[i] = expr_extract(lane(insn, source, i), insn->width - 1, 1);
    x86_write(insn, &insn->operands[0], expr_resize(join(signs, lane_count(insn)), 32));
}

void x86_lift_test_vector(X86Insn *insn)
{
    const Expr *own = whole_of(read_vector(insn, 0));
    const Expr *other = whole_of(read_vector(insn, 1));
    X86Flags flags = x86_flags_of(thread_constant(insn->thread, 8, 1));
    flags.zero = expr_is_zero(expr_binary(OP_AND, own, other));
    flags.carry = expr_is_zero(expr_binary(OP_AND, expr_not(own), other));
    x86_set_flags(insn, flags, NULL);
}
