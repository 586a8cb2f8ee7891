/* launched.c: the instructions that only a thread which is really run can have. */
#include "lang/grid.h"
#include "lang/ptx/instruction.h"
#include "lang/ptx/kernel.h"
#include "program/bits.h"

enum { WORD = 32, LAST_LANE = 31, SEGMENT_SHIFT = 8 };
/* runtime/device/cuda.h numbers these alike, and the modes of a shuffle too. */
typedef enum { VOTE_BALLOT, VOTE_ANY, VOTE_ALL, VOTE_UNIFORM } VoteMode;

static const PtxType predicate = {"pred", TYPE_BITS, 1};
static const PtxType word = {"b32", TYPE_BITS, WORD};

static Instr *emit(const Instruction *instruction, const char *name, unsigned width,
                   const Expr *first, const Expr *second, const Expr *third)
{
    return ptx_emit_operation(instruction->thread, instruction->position, name,
                              thread_temporary(instruction->thread, width), first, second, third);
}

static const Expr *meet(const Instruction *instruction, Scope extent, const char *tag,
                        const Expr *lanes, const Expr *vote, const Expr *number)
{
    Instr *instr = emit(instruction, PTX_BARRIER, WORD, lanes, vote, number);
    instr->scope = extent;
    instr->tags = tags_of(tag);
    return instr->result;
}

static bool is_next_to(const Instruction *instruction, int distance, const char *prefix)
{
    const char *mnemonic = asm_mnemonic_at(instruction->statement, distance);
    return mnemonic && g_str_has_prefix(mnemonic, prefix);
}

/* With nothing between its halves, it is an ordinary barrier. */
static void lift_cluster_barrier(Instruction *instruction)
{
    bool arrives = ptx_take(instruction, "arrive");
    ptx_take(instruction, arrives ? "release" : "acquire");
    if (arrives && is_next_to(instruction, 1, "barrier.cluster.wait"))
        meet(instruction, SCOPE_CLUSTER, ptx_take(instruction, "relaxed") ? "RLX" : NULL, NULL,
             NULL, NULL);
    else if (!ptx_take(instruction, "wait") ||
             !is_next_to(instruction, -1, "barrier.cluster.arrive"))
        asm_unsupported(
            instruction->statement,
            "a cluster's barrier is supported only if its wait directly follows its arrival");
}

static void lift_barrier(Instruction *instruction)
{
    bool is_aligned =
        ptx_take(instruction, "aligned") || g_str_equal(instruction->row->mnemonic, "bar");
    ptx_take(instruction, "cta");
    if (ptx_take(instruction, "cluster")) {
        lift_cluster_barrier(instruction);
        return;
    }
    bool in_warp = ptx_take(instruction, "warp"), reduces = ptx_take(instruction, "red");
    bool counts = ptx_take(instruction, "popc"), needs_all = ptx_take(instruction, "and");
    if (!reduces && !ptx_take(instruction, "sync"))
        asm_unsupported(instruction->statement,
                        "a barrier that is left before it is waited at is not supported");
    if (reduces && !counts && !needs_all && !ptx_take(instruction, "or"))
        ptx_malformed(instruction, "needs .popc, .and or .or");
    PtxType type = ptx_take_type(instruction);
    const Expr *destination = reduces ? ptx_read_destination(instruction) : NULL;
    const Expr *number = ptx_read_bits(instruction, WORD);
    const Expr *vote = reduces ? ptx_read_predicate(instruction) : NULL;
    if (scanner_sees(instruction->operands, ","))
        asm_unsupported(instruction->statement,
                        "a barrier that counts its threads is not supported");
    const Expr *sum = in_warp ? meet(instruction, SCOPE_WAVEFRONT, NULL, number, NULL, NULL)
                              : meet(instruction, SCOPE_WORKGROUP, is_aligned ? "ALIGNED" : NULL,
                                     NULL, vote && needs_all ? expr_not(vote) : vote, number);
    if (reduces)
        ptx_write(instruction, destination,
                  counts      ? sum
                  : needs_all ? expr_is_zero(sum)
                              : expr_is_nonzero(sum),
                  type);
}

static const Expr *own_lane(const Instruction *instruction)
{
    return grid_value(instruction->thread, grid_quantity("laneid"), 0, WORD);
}

static void lift_vote(Instruction *instruction)
{
    bool is_ballot = ptx_take(instruction, "ballot"), is_any = ptx_take(instruction, "any");
    bool is_uniform = ptx_take(instruction, "uni");
    if (!ptx_take(instruction, "sync") ||
        !(is_ballot || is_any || is_uniform || ptx_take(instruction, "all")))
        ptx_unsupported_form(instruction);
    PtxType type = ptx_take_type(instruction);
    const Expr *destination = ptx_read_destination(instruction);
    const Expr *holds = ptx_read_predicate(instruction);
    const Expr *lanes = ptx_read_bits(instruction, WORD);
    /* The lanes that say yes are counted in the low half, and the others in the high half. */
    const Expr *vote = is_ballot
                           ? expr_binary(OP_SHL, expr_resize(holds, WORD), own_lane(instruction))
                           : expr_select(holds, expr_constant_like(lanes, 1),
                                         expr_constant_like(lanes, 1 << WORD / 2));
    VoteMode mode = is_ballot    ? VOTE_BALLOT
                    : is_any     ? VOTE_ANY
                    : is_uniform ? VOTE_UNIFORM
                                 : VOTE_ALL;
    const Expr *sum =
        emit(instruction, PTX_VOTE, WORD, lanes, vote, expr_constant_like(lanes, mode))->result;
    const Expr *any = expr_is_nonzero(expr_resize(sum, WORD / 2)),
               *all = expr_is_zero(expr_extract(sum, WORD / 2, WORD / 2));
    ptx_write(instruction, destination,
              is_ballot    ? sum
              : is_any     ? any
              : is_uniform ? expr_binary(OP_OR, all, expr_not(any))
                           : all,
              type);
}

/* The last operand but one has the segment's mask in its second byte, and the bound in its first.
 */
static void lift_shuffle(Instruction *instruction)
{
    static const struct Mode {
        const char *name;
        Operator op;
    } modes[] = {{"up", OP_SUB}, {"down", OP_ADD}, {"bfly", OP_XOR}, {"idx", OP_OR}};
    const struct Mode *mode = PTX_TAKE_ROW(instruction, modes);
    if (!mode || !ptx_take(instruction, "sync") || !ptx_take(instruction, "b32")) {
        ptx_unsupported_form(instruction);
        return;
    }
    const Expr *destination = ptx_read_destination(instruction), *says_if_valid = NULL;
    if (scanner_accept(instruction->operands, "|")) {
        instruction->operands_read = 0;
        says_if_valid = ptx_read_destination(instruction);
    }
    const Expr *value = ptx_read_bits(instruction, WORD);
    const Expr *operand = expr_with_constant(OP_AND, ptx_read_bits(instruction, WORD), LAST_LANE);
    const Expr *bounds = ptx_read_bits(instruction, WORD);
    const Expr *lanes = ptx_read_bits(instruction, WORD);
    const Expr *lane = own_lane(instruction);
    const Expr *segment =
        expr_with_constant(OP_AND, expr_with_constant(OP_LSHR, bounds, SEGMENT_SHIFT), LAST_LANE);
    const Expr *within = expr_with_constant(OP_XOR, segment, LAST_LANE);
    const Expr *first = expr_binary(OP_AND, lane, segment);
    const Expr *bound = expr_binary(OP_OR, first, expr_binary(OP_AND, bounds, within));
    const Expr *other = mode->op == OP_OR
                            ? expr_binary(OP_OR, first, expr_binary(OP_AND, operand, within))
                            : expr_binary(mode->op, lane, operand);
    const Expr *is_valid =
        emit_snapshot(instruction->thread, instruction->position,
                      expr_not(mode->op == OP_SUB ? expr_binary(OP_SLT, other, bound)
                                                  : expr_binary(OP_SLT, bound, other)));
    const Expr *source =
        expr_with_constant(OP_OR, expr_resize(expr_select(is_valid, other, lane), 2 * WORD),
                           (Bits)(mode - modes) << WORD);
    ptx_write(instruction, destination,
              emit(instruction, PTX_SHUFFLE, WORD, lanes, value, source)->result, word);
    if (says_if_valid)
        ptx_write(instruction, says_if_valid, is_valid, predicate);
}

static void lift_stop(Instruction *instruction)
{
    emit(instruction, instruction->row->detail, 1, NULL, NULL, NULL);
}

static void lift_sleep(Instruction *instruction)
{
    ptx_read_source(instruction, ptx_take_type(instruction));
}

static void lift_multiply(Instruction *instruction)
{
    if (!ptx_take(instruction, "hi")) {
        ptx_lift_multiply(instruction);
        return;
    }
    PtxType type = ptx_take_type(instruction);
    const Expr *destination = ptx_read_destination(instruction);
    const Expr *left = ptx_read_source(instruction, type),
               *right = ptx_read_source(instruction, type);
    const Expr *(*widen)(const Expr *, unsigned) =
        type.kind == TYPE_SIGNED ? expr_resize_signed : expr_resize;
    const Expr *product =
        expr_binary(OP_MUL, widen(left, 2 * type.width), widen(right, 2 * type.width));
    ptx_write(instruction, destination, expr_extract(product, type.width, type.width), type);
}

/* The product of two floats is exact as a double. */
static void lift_fused_multiply_add(Instruction *instruction)
{
    if (!ptx_take(instruction, "rn") || !ptx_take(instruction, "f32"))
        ptx_unsupported_form(instruction);
    const PtxType type = {"f32", TYPE_FLOAT, WORD};
    const Expr *destination = ptx_read_destination(instruction), *operands[3];
    for (size_t i = 0; i < G_N_ELEMENTS(operands); i++)
        operands[i] = expr_float_convert(ptx_read_source(instruction, type), 2 * WORD);
    const Expr *sum =
        expr_binary(OP_FADD, expr_binary(OP_FMUL, operands[0], operands[1]), operands[2]);
    ptx_write(instruction, destination, expr_float_convert(sum, WORD), type);
}

static void lift_count(Instruction *instruction)
{
    PtxType type = ptx_take_type(instruction);
    const Expr *destination = ptx_read_destination(instruction),
               *value = ptx_read_source(instruction, type);
    bool counts_ones = g_str_equal(instruction->row->mnemonic, "popc");
    ptx_write(instruction, destination,
              expr_resize(counts_ones ? expr_count_ones(value) : expr_leading_zeros(value), WORD),
              word);
}

static void lift_convert(Instruction *instruction)
{
    const GPtrArray *qualifiers = instruction->qualifiers;
    unsigned count = qualifiers->len;
    bool to_float = count > 2 && *(char *)qualifiers->pdata[count - 2] == 'f';
    bool from_float = count > 2 && *(char *)qualifiers->pdata[count - 1] == 'f';
    if (to_float == from_float || !ptx_take(instruction, to_float ? "rn" : "rzi")) {
        ptx_lift_convert(instruction);
        return;
    }
    PtxType to = ptx_take_type(instruction), from = ptx_take_type(instruction);
    const Expr *destination = ptx_read_destination(instruction);
    Instr *instr = emit(instruction, to_float ? PTX_TO_FLOAT : PTX_FROM_FLOAT, to.width,
                        ptx_read_source(instruction, from), NULL, NULL);
    instr->tags = tags_of(to.kind == TYPE_SIGNED || from.kind == TYPE_SIGNED ? "SIGNED" : NULL);
    ptx_write(instruction, destination, instr->result, to);
}

const Row *ptx_find_launched_row(const char *mnemonic)
{
    static const Row rows[] = {
        {"bar", lift_barrier},
        {"barrier", lift_barrier},
        {"vote", lift_vote},
        {"shfl", lift_shuffle},
        {"exit", lift_stop, .detail = PTX_EXIT},
        {"trap", lift_stop, .detail = PTX_FAIL},
        {"nanosleep", lift_sleep},
        {"mul", lift_multiply, OP_MUL, OP_MUL, OP_FMUL},
        {"fma", lift_fused_multiply_add},
        {"popc", lift_count},
        {"clz", lift_count},
        {"cvt", lift_convert},
    };
    return ASM_FIND_ROW(rows, mnemonic);
}
